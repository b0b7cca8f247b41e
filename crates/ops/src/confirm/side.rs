//! One side of a `confirm`: its checkout, with today's reproduction and its own packages, and its runs.

use std::collections::BTreeSet;
use std::net::TcpStream;
use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use truegreen_evidence::address::is_loopback;
use truegreen_evidence::text::some_of;
use truegreen_evidence::{AppServer, Digest, Failure, Level, Problem, Purpose, Reason, Result, RunId};
use truegreen_prove::{SideRun, reproduction};
use truegreen_runner::playwright::{Install, Launch, NetworkWork};
use truegreen_source::{Overlay, Workspace};
use url::Url;

use super::command;
use crate::project::Project;
use crate::revision::Revision;
use crate::run::Supervised;
use crate::suite::Suite;
use crate::{Context, Notice};

/// A git hook sets these, and they would lead git in a checkout to the user's repository.
const OF_THE_REPOSITORY: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];

/// What both sides start from.
pub struct Today<'a> {
    pub context: &'a Context,
    pub project: &'a Project,
    pub suite: &'a Suite,
    pub launch: Launch,
    pub files: Vec<&'a str>,
    pub specs: Vec<&'a str>,
    pub browser_path: Option<PathBuf>,
    pub build: Option<&'a str>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "ConfirmSide")]
pub struct Side {
    /// As it was named. Null for the working tree.
    pub revision: Option<String>,
    pub commit: Option<String>,
    /// Today's files that were put in the place of its own.
    pub carried: Vec<String>,
    /// Its packages differ from the working tree's, and were installed.
    pub installed: bool,
    pub runs: Vec<RunId>,
    pub failures: Vec<Failure>,
}

pub struct Prepared<'a> {
    pub side: Side,
    pub runs: Vec<SideRun>,
    /// What its first run ran on.
    pub source: Option<Digest>,
    /// "before" or "after".
    word: &'static str,
    today: &'a Today<'a>,
    revision: Revision,
    launch: Launch,
}

impl<'a> Prepared<'a> {
    /// `named` is a reference and its commit.
    pub fn new(today: &'a Today, word: &'static str, named: Option<(&str, String)>) -> Result<Self> {
        let Today { context, project, .. } = *today;
        let (reference, commit) = named.unzip();
        let name = reference.unwrap_or("the working tree");
        let revision = Revision::check_out(project, today.suite, name, commit.as_deref())?;
        let (then, checkout) = (&revision.project.root, &revision.checkout);

        let workspace = Workspace::new(&project.root, Overlay::new());
        let mut files = reproduction::carried(&today.specs, &project.root, &workspace, &today.files, |file| {
            !then.join(file).exists()
        });
        // The revision's own config knows how to start that revision's server.
        let config = &today.suite.reference.config;
        files.extend((project.root.join(config).is_file() && !then.join(config).exists()).then(|| config.clone()));
        let uses_our_fixtures =
            files.iter().any(|file| workspace.text(file).is_ok_and(|text| text.contains("truegreen/playwright")));
        files.retain(|file| std::fs::read(then.join(file)).ok() != workspace.bytes(file));
        files.iter().try_for_each(|file| checkout.put(&project.root.join(file), &then.join(file)))?;

        let mut variables = today.launch.variables.clone();
        variables.retain(|(name, _)| !OF_THE_REPOSITORY.contains(&name.as_str()) && name != "PWD");
        let note = |note: String| (context.notify)(Notice::Note(note));
        let installs = checkout.provide_packages(&revision.suite.folder)?;
        for install in &installs {
            note(format!("Installing the packages of {name}, which differ from those installed here."));
            command::run(context, checkout, &install.folder, install.command, &variables)?.map_err(|why| {
                let help =
                    "Name a revision that installs, or mend what that command needs, such as access to a registry.";
                Problem::new("install-failed", format!("The packages of {name} could not be installed. {why}"), help)
            })?;
        }
        if let Some(build) = today.build {
            note(format!("Building {name}."));
            command::run(context, checkout, &revision.suite.folder, build, &variables)?.map_err(|why| {
                Problem::new(
                    "build-failed",
                    format!("The build of {name} failed. {why}"),
                    "Mend the `--build` command, or name another revision.",
                )
            })?;
        }

        let install = today.launch.install.clone().map(|todays| match Install::find(&revision.suite.folder, None) {
            Ok(own) => {
                let has_us =
                    revision.suite.folder.ancestors().any(|folder| folder.join("node_modules/truegreen").exists());
                Install { is_borrowed: uses_our_fixtures && !has_us, ..own }
            }
            Err(_) => {
                note(format!(
                    "Running {name} with today's Playwright, {}, since it has none that truegreen can run.",
                    todays.version
                ));
                Install { is_borrowed: true, ..todays }
            }
        });
        let launch = Launch {
            install,
            root: then.clone(),
            folder: revision.suite.folder.clone(),
            args: revision.suite.args().clone(),
            variables,
            browser_path: today.browser_path.clone(),
            network: Some(NetworkWork::Origins),
            ..today.launch.clone()
        };
        let (carried, installed) = (files.into_iter().collect(), !installs.is_empty());
        let side = Side {
            revision: reference.map(str::to_owned),
            commit,
            carried,
            installed,
            runs: Vec::new(),
            failures: Vec::new(),
        };
        Ok(Self { side, runs: Vec::new(), source: None, word, today, revision, launch })
    }

    /// Runs the reproduction once more. Gives the reasons why that run says nothing.
    pub fn run(&mut self) -> Result<Vec<Reason>> {
        let (Today { context, project, .. }, Revision { project: then, suite, .. }) = (self.today, &self.revision);
        let (workspace, mut attempts) = (Workspace::new(&then.root, Overlay::new()), Vec::new());
        let supervised = Supervised::new(context, then, suite, &workspace, self.launch.clone(), Purpose::Revision);
        let run = Supervised { store: &project.store, attempts: Some(&mut attempts), ..supervised }.run()?;
        let tally = run.tally();
        let ran = SideRun::new(tally.plan(), tally.verdict(), &attempts, &workspace);

        let app_server = tally.end.as_ref().map(|end| end.app_server).unwrap_or_default();
        let origins: BTreeSet<&str> =
            attempts.iter().flat_map(|attempt| &attempt.origins).map(String::as_str).collect();
        let doubts = shared_server(app_server, &origins).map_or_else(|| ran.doubts(self.word), |reason| vec![reason]);
        self.side.runs.push(run.id().clone());
        if self.side.failures.is_empty() {
            // A checkout's paths would lead nowhere once it is gone.
            let place = format!("{}{}", then.root.display(), std::path::MAIN_SEPARATOR);
            let local = |failure: &Failure| Failure { message: failure.message.replace(&place, ""), ..failure.clone() };
            self.side.failures = ran.verdict.failures.iter().map(local).collect();
        }
        self.source = self.source.take().or(tally.start.as_ref().map(|start| start.source.clone()));
        self.runs.push(ran);
        Ok(doubts)
    }
}

/// A server that the run started has ended with it, so one that still answers serves the same code to both sides.
fn shared_server(app_server: AppServer, origins: &BTreeSet<&str>) -> Option<Reason> {
    let outlives_the_run = |url: Url| {
        let answers = |address| TcpStream::connect_timeout(&address, Duration::from_secs(2)).is_ok();
        (!is_loopback(&url) && app_server != AppServer::Started)
            || url.socket_addrs(|| None).into_iter().flatten().any(answers)
    };
    let (message, help) = if app_server == AppServer::Reused {
        (
            "A `webServer` was already running and was reused, so both sides would talk to the same code.".to_owned(),
            "Stop that server, so that each checkout starts its own.",
        )
    } else if !origins.is_empty() && origins.iter().all(|origin| Url::parse(origin).is_ok_and(outlives_the_run)) {
        let origins = some_of(&Vec::from_iter(origins));
        (
            format!(
                "The tests talk to {origins}, which the run did not start, so both sides would meet the same code."
            ),
            "Have Playwright start the app, with `webServer` in its config, and stop the one that is running.",
        )
    } else {
        return None;
    };
    Some(Reason::new("shared-server", Level::Block, message, help))
}
