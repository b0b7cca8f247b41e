//! `run`: supervise a suite, judge it, and sign the result.

mod detach;
mod document;
mod session;
mod source_watch;

use std::collections::BTreeMap;
use std::time::{Duration, Instant, SystemTime};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_assess::{ACCEPTED_FILE, Judge};
use truegreen_evidence::paths::relative;
use truegreen_evidence::{
    AppServer, Digest, Fact, Failure, FailureClass, Interruption, LOG_VERSION, Problem, Purpose, Redactor, Result,
    RunEnd, RunPolicy, RunStart, Witness,
};
use truegreen_runner::playwright::{Args, Launch, Playwright, browsers};
use truegreen_runner::{AppUrl, Journal, Waited, supervise};
use truegreen_source::{Overlay, Workspace};
use truegreen_store::{Claim, NewRun, keys};

pub use self::detach::DETACHED_COMMAND;
pub use self::document::{Phases, RunDocument};
use self::session::{Judging, Session};
use self::source_watch::SourceWatch;
use crate::assess::since::weakenings;
use crate::config::CONFIG_FILE;
use crate::project::Project;
use crate::suite::Suite;
use crate::table::duration;
use crate::{Context, Effect, Notice, Operation, VERSION};

const WAIT_WITHOUT_DEADLINE: Duration = Duration::from_secs(60);

/// Run the Playwright suite, say whether its green is real, and sign a receipt.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct RunInput {
    /// The filters and flags of `playwright test`.
    #[schemars(extend("x-positional" = "playwright"))]
    pub args: Vec<String>,
    /// A suite that truegreen.config.yaml names.
    #[schemars(extend("x-value" = "NAME"))]
    pub suite: Option<String>,
    /// Stop after this long, as in `90s` or `10m`, and leave the run unproven.
    #[schemars(extend("x-value" = "TIME"))]
    pub deadline: Option<String>,
    /// Start only once this address answers. Waits until the deadline, or for a minute.
    #[schemars(extend("x-value" = "URL"))]
    pub wait_for: Option<String>,
    /// Use this Chromium in place of the configured one. The receipt says so.
    #[schemars(extend("x-value" = "PATH"))]
    pub browser_path: Option<String>,
    /// Make warnings block.
    pub strict: bool,
    /// Also ask whether the tests were weakened since this git revision.
    #[schemars(extend("x-value" = "REF"))]
    pub since: Option<String>,
    /// Exit as Playwright does. The verdict and the receipt still tell the truth.
    pub report_only: bool,
    /// Return once the run has started, and let it go on in the background.
    pub detach: bool,
}

impl RunInput {
    /// `--ui`, `--debug` and `--list` belong to Playwright alone and make no receipt.
    pub fn hands_over(&self) -> bool {
        Args::new(&self.args).hand_over()
    }

    pub fn only_lists(&self) -> bool {
        Args::new(&self.args).has("--list")
    }

    fn launch(&self, context: &Context, project: &Project) -> Result<(Suite, Launch)> {
        let suite = Suite::resolve(project, &context.host.cwd, self.suite.as_deref(), &self.args)?;
        let mut launch = suite.launch(context, project)?;
        launch.browser_path =
            self.browser_path.as_deref().map(|path| browsers::resolve(path, &context.host.cwd)).transpose()?;
        Ok((suite, launch))
    }
}

/// Gives the terminal to Playwright, and returns its exit code.
pub fn hand_over(context: &Context, input: &RunInput) -> Result<i32> {
    let (_, launch) = input.launch(context, &Project::open(context)?)?;
    // From here on Playwright hears Ctrl-C itself, and we wait for it.
    if context.stop.requested().is_some() {
        return Ok(130);
    }
    Ok(launch.hand_over()?.code().unwrap_or(1))
}

pub struct Run;

impl Operation for Run {
    const NAME: &str = "run";
    const EFFECT: Effect = Effect::RunsProjectCode;
    type Input = RunInput;
    type Output = RunDocument;

    fn perform(context: &Context, input: RunInput) -> Result<RunDocument> {
        let started = (Instant::now(), SystemTime::now());
        let project = Project::open(context)?;
        let deadline = input.deadline.as_deref().map(|text| duration("--deadline", text)).transpose()?;
        let app = input.wait_for.as_deref().map(AppUrl::parse).transpose()?;
        let (suite, mut launch) = input.launch(context, &project)?;
        if launch.args.hand_over() {
            let message = "--ui, --debug and --list hand over to Playwright and make no run.";
            return Err(Problem::new(
                "bad-argument",
                message,
                "Use them on the command line, without `--format json`.",
            ));
        }
        let policy = project.policy(input.strict)?;
        if input.detach {
            return detach::start(context, &project, RunInput { detach: false, ..input });
        }
        let key = keys::signing_key(context.key_from_environment())?;
        project.store.create()?;
        let watch = SourceWatch::start(&project, launch.args.updates_snapshots())?;
        let mut redactor = context.redactor();
        redactor.learn_environment(launch.variables.iter().map(|(name, value)| (name.as_str(), value.as_str())));
        let start = start_record(context, &project, &suite, &launch, &watch, started.1, &mut redactor);

        let workspace = Workspace::new(&project.root, Overlay::new());
        let weakened =
            input.since.as_deref().map(|reference| weakenings(&project, &workspace, reference, &policy)).transpose()?;
        let digest_of = |file: &str| Some((file.to_owned(), Digest::of_file(&project.root.join(file)).ok()?));
        let files = [CONFIG_FILE, ACCEPTED_FILE].into_iter().filter_map(digest_of).collect();
        let stated = RunPolicy { strict: input.strict, report_only: input.report_only, since: input.since, files };
        let judging = Judging { judge: Judge::new(&workspace, launch.selection.snapshots_waived), policy, watch };

        let run = NewRun::create(&project.store, started.0)?;
        let mut session = Session::new(context, &project, run, judging, started.0, deadline);
        let finished = session.record(Witness::Supervisor, Fact::RunStarted(Box::new(start))).and_then(|()| {
            session.record(Witness::Supervisor, Fact::Policy(stated))?;
            weakened
                .into_iter()
                .flatten()
                .try_for_each(|reason| session.record(Witness::Source, Fact::Reason(reason)))?;
            let _output = claim_output(&mut session, &suite, &mut launch)?;
            execute(&mut session, launch, app, redactor)?;
            session.run.seal(&key)
        });
        match finished {
            Ok(()) => {
                session.announce();
                Ok(RunDocument::of_sealed(context, &project.store, &session.run))
            }
            // Until a test is planned nothing has run, so there is nothing to keep.
            Err(problem) if session.run.tally().planned_at_ms.is_none() => {
                session.run.discard();
                Err(problem)
            }
            Err(problem) => Err(problem),
        }
    }
}

fn start_record(
    context: &Context,
    project: &Project,
    suite: &Suite,
    launch: &Launch,
    watch: &SourceWatch,
    now: SystemTime,
    redactor: &mut Redactor,
) -> RunStart {
    let tools = [
        ("truegreen", VERSION.to_owned()),
        ("node", context.host.node_version.clone()),
        ("playwright", launch.install.version.to_string()),
    ];
    RunStart {
        version: LOG_VERSION,
        purpose: Purpose::Test,
        started_at: humantime::format_rfc3339_micros(now).to_string(),
        suite: suite.reference.clone(),
        folder: relative(&suite.folder, &project.root),
        args: launch.args.words().iter().map(|word| redactor.redact(word)).collect(),
        commit: truegreen_source::git::commit(&project.root),
        source: watch.digest().clone(),
        tools: BTreeMap::from(tools.map(|(name, version)| (name.to_owned(), version))),
        browser_path: launch.browser_path.as_ref().map(|path| path.to_string_lossy().into_owned()),
    }
}

/// Playwright empties its output folder when it starts, so a run beside another one gets a folder of its own.
fn claim_output(session: &mut Session, suite: &Suite, launch: &mut Launch) -> Result<Option<Claim>> {
    let (context, store) = (session.context, &session.project.store);
    let home = suite.reference.config.rsplit_once('/').map_or("", |(folder, _)| folder);
    let resource = format!("output {home} {}", launch.args.value("--output").unwrap_or_default());
    // The user's own folder cannot be moved, and `--last-failed` reads from the usual one.
    let must_wait = launch.args.has("--output") || launch.args.has("--last-failed");
    for attempt in 0.. {
        if let Some(claim) = store.claim(&resource)? {
            return Ok(Some(claim));
        }
        if !must_wait || context.stop.requested().or(session.tick()).is_some() {
            break;
        }
        if attempt == 0 {
            session.announce();
            (context.notify)(Notice::Note("Waiting for another run that uses the same output folder.".into()));
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    let own = store.output_folder(session.run.id());
    (context.notify)(Notice::Note(format!(
        "Another run is going, so Playwright writes to {}.",
        relative(&own, &context.host.cwd)
    )));
    launch.args.append(&["--output".to_owned(), own.to_string_lossy().into_owned()]);
    Ok(None)
}

/// Records everything up to and including the run's end.
fn execute(session: &mut Session, launch: Launch, app: Option<AppUrl>, mut redactor: Redactor) -> Result<()> {
    let stop = &session.context.stop;
    let waited = match &app {
        Some(app) => {
            session.announce();
            app.wait(session.deadline.unwrap_or_else(|| Instant::now() + WAIT_WITHOUT_DEADLINE), session, stop)?
        }
        None => Waited::Up,
    };
    let (mut app_server, mut not_observed, mut runner_exit) = (AppServer::None, Vec::new(), None);
    let interruption: Option<Interruption> = match waited {
        Waited::Interrupted(why) => Some(why),
        Waited::NeverUp(why) => {
            let url = app.as_ref().map_or("", AppUrl::as_str);
            let message = redactor.redact(&format!("The app at {url} never came up: {why}. No test was run."));
            let failure = Failure { test: None, class: FailureClass::Environment, message, location: None };
            session.record(Witness::Supervisor, Fact::RunFailure(failure))?;
            None
        }
        Waited::Up => {
            let mut playwright = Playwright::new(launch, redactor);
            let interruption = supervise(&mut playwright, session, stop)?;
            runner_exit = playwright.exit_code;
            (app_server, not_observed) = (playwright.app_server, playwright.not_observed.into_iter().collect());
            interruption
        }
    };
    if app.is_some() && app_server == AppServer::None {
        app_server = AppServer::External;
    }
    not_observed.extend(session.unread_source());
    let after = session.conclude()?;
    let (source, stands_for_end, inputs) = (after.digest, after.changed_no_code, after.inputs);
    let end = RunEnd { interruption, source, stands_for_end, inputs, app_server, runner_exit, not_observed };
    session.record(Witness::Supervisor, Fact::RunEnded(Box::new(end)))
}
