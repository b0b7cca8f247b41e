//! From a suite's name and the user's arguments to the Playwright process that they mean.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;
use truegreen_environment::Environment;
use truegreen_evidence::paths::relative;
use truegreen_evidence::text::word;
use truegreen_evidence::{Problem, Result, SuiteRef};
use truegreen_runner::adapter::config_of;
use truegreen_runner::playwright::{Args, GoalMode, Install, Launch, Spares, config_in};
use truegreen_runner::{Cases, Framework, Surroundings};

use crate::cases::suite::run_alone;
use crate::config::{CONFIG_FILE, DEFAULT_SUITE, SuiteConfig};
use crate::frameworks::{detect, of_config};
use crate::models::Provider;
use crate::project::Project;
use crate::variables::{Narrowing, without_our_keys};
use crate::{Context, root_of};

#[derive(Clone)]
pub(crate) struct Suite {
    pub reference: SuiteRef,
    pub folder: PathBuf,
    config: SuiteConfig,
    /// What the user added to the suite's own arguments.
    added: Args,
    args: Args,
    pub narrowing: Option<Narrowing>,
}

impl Suite {
    pub fn resolve(project: &Project, cwd: &Path, name: Option<&str>, added: &[String]) -> Result<Self> {
        let name = name.unwrap_or(DEFAULT_SUITE);
        let config = project.config.suite(name)?;
        let folder = match &config.folder {
            Some(folder) => dunce::canonicalize(project.root.join(folder)).map_err(|_| {
                let message = format!("The folder {folder:?} of the suite {name:?} does not exist.");
                Problem::new("bad-config", message, format!("In {CONFIG_FILE}, give it from the project's root."))
            })?,
            // A suite means the same from wherever it is called, unless the caller stands at a config of their own.
            None if project.config.suites.contains_key(name) && config_in(cwd).is_none() => project.root.clone(),
            None => cwd.to_owned(),
        };
        let (mut args, added) = (Args::new(&config.args), Args::new(added));
        let mut both = args.clone();
        both.append(added.words());
        let framework =
            added.named_framework().or(config.framework).unwrap_or_else(|| detect(&project.root, &folder, &both));
        args = args.of(framework);
        args.append(added.words());
        if let Some(home) = home_of_lone_spec(&folder, &args).filter(|_| framework == Framework::Playwright) {
            args.append(&["--config".to_owned(), home.to_string_lossy().into_owned()]);
        }
        let place = match (framework, args.value("--config-file")) {
            (Framework::Playwright, _) => folder.join(args.value("--config").unwrap_or_default()),
            (_, Some(file)) => folder.join(file),
            // With no such file it is still another suite than Playwright's in that folder.
            _ => config_of(framework, &folder).unwrap_or(folder.join(word(framework))),
        };
        let place = dunce::canonicalize(&place).unwrap_or(place);
        let reference = SuiteRef {
            name: name.to_owned(),
            config: relative(&config_in(&place).unwrap_or(place), &project.root),
            profile: project.config.profile_of(&config, None)?,
        };
        Ok(Self { reference, folder, config, added: added.of(framework), args, narrowing: None })
    }

    /// The suite of the config at this path from the root, or of the folder that has none.
    pub fn at(project: &Project, config: &str, name: Option<&str>) -> Result<Self> {
        let path = project.root.join(config);
        let other = Some(of_config(config)).filter(|it| *it != Framework::Playwright);
        let folder = if path.is_dir() && other.is_none() { &path } else { path.parent().unwrap_or(&project.root) };
        let folder = dunce::canonicalize(folder).unwrap_or(folder.to_owned());
        let suite = Self::resolve(project, &folder, name, &Framework::with(other, &[]))?;
        if suite.reference.config == config || (path.is_dir() && suite.args.framework() != Framework::Playwright) {
            return Ok(suite);
        }
        let flag = if other.is_some() { "--config-file" } else { "--config" };
        Self::resolve(
            project,
            &suite.folder,
            name,
            &Framework::with(other, &[flag.to_owned(), relative(&path, &suite.folder)]),
        )
    }

    /// With None, it stays under its usual profile.
    pub fn under(mut self, project: &Project, profile: Option<&str>) -> Result<Self> {
        self.reference.profile = project.config.profile_of(&self.config, profile)?;
        Ok(self)
    }

    /// It is that of the user's own project, also where the suite runs in a checkout.
    pub fn environment(&self, context: &Context, project: &Project) -> Result<Environment> {
        let given = without_our_keys(context, project, context.host.variables.clone())?;
        let (root, profile) = (root_of(&context.host.cwd), self.reference.profile.as_deref());
        Environment::resolve(&project.config.declared(), &root, &given, &self.config.env, profile)?.with_permits(false)
    }

    /// The suite's own arguments and those of the user's that do not narrow it.
    pub fn widened(&self) -> Self {
        let added = self.added.widened();
        let mut args = self.own_args();
        args.append(added.words());
        if let Some(config) = self.args.value("--config").filter(|_| !args.has("--config")) {
            args.append(&["--config".to_owned(), config.to_owned()]);
        }
        Self { added, args, ..self.clone() }
    }

    /// The same suite in another copy of the project.
    pub fn moved(&self, root: &Path, other_root: &Path) -> Self {
        let moved =
            |path: &Path| path.strip_prefix(root).map_or_else(|_| path.to_owned(), |inside| other_root.join(inside));
        let words: Vec<String> =
            self.args.words().iter().map(|word| moved(Path::new(word)).to_string_lossy().into_owned()).collect();
        Self { folder: moved(&self.folder), args: Args::new(&words).of(self.args.framework()), ..self.clone() }
    }

    fn own_args(&self) -> Args {
        Args::new(&self.config.args).of(self.args.framework())
    }

    pub fn args(&self) -> &Args {
        &self.args
    }

    pub fn is_split(&self) -> bool {
        self.args.has("--shard")
    }

    /// Tells suites apart in the state.
    pub fn key(&self) -> String {
        format!("{} {}", self.reference.name, self.reference.config)
    }

    /// For a command whose runs are its own business.
    pub fn inner_launch(&self, context: &Context, project: &Project, command: &str) -> Result<Launch> {
        let wrong = |message: String, help| Err(Problem::bad_argument(message, help));
        if self.args.hand_over() {
            let message = format!("--ui, --debug and --list hand over to Playwright, so {command} would see nothing.");
            return wrong(message, "Leave them out.");
        }
        if self.args.has("--last-failed") {
            let help = if command == "heal" { "Use `truegreen heal --from last`." } else { "Name the tests' files." };
            return wrong(format!("--last-failed reads a folder that {command} does not use."), help);
        }
        let launch = self.launch(context, project)?;
        if launch.install.is_none() && command == "prove" {
            let message =
                "prove puts faults into what a page of Playwright's is sent, and these tests have none.".to_owned();
            return wrong(message, "Name tests that open one.");
        }
        Ok(launch)
    }

    pub fn launch(&self, context: &Context, project: &Project) -> Result<Launch> {
        let host = &context.host;
        context.check_args(&self.added, &self.folder)?;
        let install = match &context.lent_playwright {
            Some(install) => Ok(install.clone()),
            None => Install::find(
                &self.folder,
                is_outside_any_project(&self.folder, &project.root).then_some(&host.package),
            ),
        };
        let is_playwrights = self.args.framework() == Framework::Playwright;
        let is_alone = !is_playwrights || run_alone(&project.root, &self.folder, &self.args, install.is_ok())?;
        let install = if is_alone { None } else { Some(install?) };
        let mut variables = host.variables.clone();
        variables.retain(|name, _| self.narrowing.as_ref().is_none_or(|narrowing| narrowing.passes(name)));
        let environment = self.environment(context, project)?;
        if let Some(profile) = environment.profile.as_ref().filter(|it| it.read_only && !is_playwrights) {
            let message =
                format!("The profile {} is read-only, and only Playwright's writes can be stopped.", profile.name);
            return Err(Problem::bad_argument(message, "Run this suite under another profile."));
        }
        variables.extend(environment.added.clone());
        let mut variables = without_our_keys(context, project, variables)?;
        if let Some(pwd) =
            variables.get_mut("PWD").filter(|pwd| dunce::canonicalize(pwd).ok().as_ref() != Some(&self.folder))
        {
            *pwd = self.folder.to_string_lossy().into_owned();
        }
        Ok(Launch {
            node: host.node.clone(),
            preload: host.package.join("dist/playwright/preload.js"),
            install,
            root: project.root.clone(),
            folder: self.folder.clone(),
            args: self.args.clone(),
            selection: self.added.selection(&self.own_args()),
            is_full_unsplit: self.added.without(&["--shard"]).selection(&self.own_args()).full,
            part: None,
            spares: Spares::default(),
            variables: variables.into_iter().collect(),
            browser_path: None,
            output: context.output,
            locators: None,
            network: None,
            goals: GoalMode::Replay,
            has_model: Provider::chosen(context, project)?.is_some(),
            overlay: BTreeMap::new(),
            surroundings: Surroundings {
                suite: self.reference.name.clone(),
                profile: self.reference.profile.clone(),
                base_url: environment.base_url.clone(),
                guard: environment.guard.as_ref().map(|guard| json!(guard)),
                secrets: environment.secrets.has_declared().then(|| json!(environment.secrets)),
                has_checks: !environment.checks().is_empty(),
                masks: None,
                pictures_passes: false,
            },
            cases: Cases::default(),
            is_inner: false,
        })
    }
}

pub(crate) fn is_outside_any_project(folder: &Path, root: &Path) -> bool {
    let mut up_to_root = folder.ancestors().take_while(|folder| folder.starts_with(root));
    !up_to_root.any(|folder| folder.join("package.json").exists() || config_in(folder).is_some())
}

/// With no config, Playwright looks only below the current folder, and would not find a spec that lies elsewhere.
fn home_of_lone_spec(folder: &Path, args: &Args) -> Option<PathBuf> {
    let [filter] = args.filters()[..] else { return None };
    let spec = dunce::canonicalize(folder.join(filter)).ok()?;
    let is_lone = spec.is_file() && !spec.starts_with(folder) && !args.has("--config") && config_in(folder).is_none();
    spec.parent().filter(|_| is_lone).map(Path::to_owned)
}
