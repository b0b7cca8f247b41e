//! `doctor`: can this machine run this project's tests? It reads files and loads no project code.

mod environment;
mod frameworks;

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::paths::relative;
use truegreen_evidence::{IoContext, Problem, Result};
use truegreen_providers::Service;
use truegreen_runner::Framework;
use truegreen_runner::playwright::{Args, Install, browsers, config_in};
use truegreen_store::{FOLDER, keys};

use crate::bounds::BROWSER_VARIABLE;
use crate::cases::suite::run_alone;
use crate::config::{CONFIG_FILE, Config};
use crate::models::Provider;
use crate::project::Project;
use crate::suite::is_outside_any_project;
use crate::table::schema_name;
use crate::{Context, Effect, Operation, root_of};

const OLDEST_NODE: u32 = 20;

schema_name!(DoctorSchema, "truegreen.doctor/1");

/// Check the set-up, and give the command that mends each problem. Loads no project code.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DoctorInput {
    /// Also reach this profile's app and make its readiness checks.
    #[schemars(extend("x-value" = "NAME"))]
    pub profile: Option<String>,
    /// The default goes by the project.
    #[schemars(extend("x-value" = "NAME"))]
    pub framework: Option<Framework>,
    /// Also check Java, the Android SDK, emulators, devices and Appium.
    pub android: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Readiness {
    NotReady,
    ReadyWithRisks,
    Ready,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "DoctorCheck")]
pub struct Check {
    pub name: &'static str,
    pub outcome: Readiness,
    pub message: String,
    /// The mend, unless the outcome is `ready`.
    pub help: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct DoctorDocument {
    pub schema: DoctorSchema,
    pub outcome: Readiness,
    pub checks: Vec<Check>,
}

impl Check {
    fn of(name: &'static str, found: Result<String>) -> Self {
        match found {
            Ok(message) => Self { name, outcome: Readiness::Ready, message, help: None },
            Err(Problem { message, help, location, .. }) => {
                let message = location.map_or(message.clone(), |location| format!("{location}: {message}"));
                Self { name, outcome: Readiness::NotReady, message, help: Some(help) }
            }
        }
    }

    fn risk(name: &'static str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { name, outcome: Readiness::ReadyWithRisks, message: message.into(), help: Some(help.into()) }
    }
}

pub struct Doctor;

impl Operation for Doctor {
    const NAME: &str = "doctor";
    const EFFECT: Effect = Effect::Reads;
    type Input = DoctorInput;
    type Output = DoctorDocument;

    fn perform(context: &Context, input: DoctorInput) -> Result<DoctorDocument> {
        let cwd = &context.host.cwd;
        let root = root_of(cwd);
        let mut checks = vec![Check::of("node", node(&context.host.node_version))];
        let framework = input.framework.unwrap_or_else(|| crate::frameworks::detect(&root, cwd, &Args::default()));
        match Install::find(cwd, is_outside_any_project(cwd, &root).then_some(&context.host.package)) {
            _ if framework != Framework::Playwright => checks.extend(frameworks::checks(context, &root, framework)),
            Ok(install) => checks.extend([playwright(&install, cwd), browser(context, &install)]),
            Err(_) if run_alone(&root, cwd, &Args::default(), false) == Ok(true) => {
                checks.push(Check::of("playwright", Ok("There is none, and these cases need none.".into())));
            }
            Err(problem) => checks.push(Check::of("playwright", Err(problem))),
        }
        let config = Config::load(&root).map(|_| match root.join(CONFIG_FILE) {
            path if path.exists() => format!("{} is valid.", relative(&path, cwd)),
            _ => "There is none, and none is needed.".to_owned(),
        });
        let store = root.join(FOLDER);
        let store = can_write(&store).map(|()| format!("Runs are kept in {}.", relative(&store, cwd)));
        checks.extend([Check::of("config", config), Check::of("store", store), Check::of("signing-key", key(context))]);
        checks.push(providers(context));
        checks.extend(input.android.then(|| frameworks::android(context)).into_iter().flatten());
        if let Ok(project) = Project::open(context) {
            let profile = input.profile.as_deref();
            profile.iter().try_for_each(|name| project.config.declared().profile(name).map(drop))?;
            checks.extend(
                environment::checks(context, &project, profile).unwrap_or_else(|it| vec![Check::of("config", Err(it))]),
            );
        }
        let outcome = checks.iter().map(|check| check.outcome).min().unwrap_or(Readiness::Ready);
        Ok(DoctorDocument { schema: DoctorSchema::Current, outcome, checks })
    }
}

fn node(version: &str) -> Result<String> {
    if version.split('.').next().and_then(|major| major.parse::<u32>().ok()).is_some_and(|major| major < OLDEST_NODE) {
        let message = format!("Node {version} is older than {OLDEST_NODE}.");
        return Err(Problem::new("node-too-old", message, "Install a newer one, as with `nvm install --lts`."));
    }
    Ok(format!("Node {version}."))
}

fn playwright(install: &Install, cwd: &Path) -> Check {
    let version = &install.version;
    if !install.is_qualified() {
        let message = format!("Playwright {version} runs, but only 1.61.1 to 1.66 are qualified.");
        return Check::risk("playwright", message, "`npm install -D @playwright/test@1.66` installs one that is.");
    }
    let config = config_in(cwd).map_or("no config in this folder".to_owned(), |config| relative(&config, cwd));
    Check::of("playwright", Ok(format!("Playwright {version}, with {config}.")))
}

/// Only a risk: the config, which we do not load, may name a browser of its own or need none.
fn browser(context: &Context, install: &Install) -> Check {
    if let Some(named) = context.browser(None).transpose() {
        return Check::of("browser", named.map(|path| format!("{BROWSER_VARIABLE} names {}.", path.display())));
    }
    if browsers::has_own_chromium(install) {
        return Check::of("browser", Ok("Playwright's Chromium is installed.".to_owned()));
    }
    let mut help = "Run `npx playwright install chromium`".to_owned();
    if let Some(path) = browsers::system_chromium() {
        help += &format!(
            ", or use the one that is here, with `--browser-path {path:?}` or for every command: `export {BROWSER_VARIABLE}={path:?}`"
        );
    }
    Check::risk(
        "browser",
        "Playwright's Chromium is not installed, so no page opens unless your config names a browser.",
        help + ".",
    )
}

fn providers(context: &Context) -> Check {
    let variables = &context.host.variables;
    let found = Service::ALL.iter().filter_map(|it| Some(format!("{} ({})", it.name(), it.sign_in(variables)?)));
    let found = Some(found.collect::<Vec<_>>().join(", ")).filter(|found| !found.is_empty());
    let found = found.map_or(String::new(), |found| format!(" Found here: {found}."));
    // A config that cannot be read has its own check.
    match Project::open(context).ok().map_or(Ok(None), |project| Provider::chosen(context, &project)) {
        Ok(Some(Provider { name, .. })) if name.service().is_some_and(|it| it.sign_in(variables).is_none()) => {
            Check::risk(
                "provider",
                format!("{} is chosen, and its key or command is not here.{found}", name.name()),
                "Recordings still replay. To record, set its key or install its command.",
            )
        }
        Ok(Some(provider)) => Check::of("provider", Ok(format!("{} is chosen.{found}", provider.name.name()))),
        Ok(None) => Check::of("provider", Ok(format!("None is chosen, so no model is called.{found}"))),
        Err(problem) => Check::of("provider", Err(problem)),
    }
}

fn key(context: &Context) -> Result<String> {
    if context.key_from_environment().is_some_and(|key| !key.trim().is_empty()) {
        return keys::existing_key(context.key_from_environment())
            .map(|_| format!("From {}.", truegreen_evidence::KEY_VARIABLE));
    }
    let path = keys::local_key_path()?;
    match keys::existing_key(None)? {
        Some(_) => Ok(format!("Local, in {}.", path.display())),
        None => can_write(&path).map(|()| format!("The first run makes a local one, in {}.", path.display())),
    }
}

/// Tries the nearest folder that exists, and leaves nothing there.
fn can_write(path: &Path) -> Result<()> {
    let folder = path.ancestors().find(|folder| folder.exists()).unwrap_or(path);
    tempfile::tempfile_in(folder).map(drop).could_not("write to", folder)
}
