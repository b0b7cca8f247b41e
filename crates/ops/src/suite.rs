//! From a suite's name and the user's arguments to the Playwright process that they mean.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use truegreen_evidence::paths::relative;
use truegreen_evidence::{Problem, Result, SuiteRef};
use truegreen_runner::playwright::{Args, GoalMode, Install, Launch, Spares, config_in};
use truegreen_store::keys::KEY_VARIABLE;

use crate::Context;
use crate::config::{CONFIG_FILE, DEFAULT_SUITE, SuiteConfig};
use crate::models::Provider;
use crate::project::Project;

#[derive(Clone)]
pub(crate) struct Suite {
    pub reference: SuiteRef,
    pub folder: PathBuf,
    config: SuiteConfig,
    /// What the user added to the suite's own arguments.
    added: Args,
    args: Args,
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
        let mut args = Args::new(&config.args);
        args.append(added);
        if let Some(home) = home_of_lone_spec(&folder, &args) {
            args.append(&["--config".to_owned(), home.to_string_lossy().into_owned()]);
        }
        let place = folder.join(args.value("--config").unwrap_or_default());
        let place = dunce::canonicalize(&place).unwrap_or(place);
        let reference =
            SuiteRef { name: name.to_owned(), config: relative(&config_in(&place).unwrap_or(place), &project.root) };
        Ok(Self { reference, folder, config, added: Args::new(added), args })
    }

    /// The suite's own arguments and those of the user's that do not narrow it.
    pub fn widened(&self) -> Self {
        let added = self.added.widened();
        let mut args = Args::new(&self.config.args);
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
        Self { folder: moved(&self.folder), args: Args::new(&words), ..self.clone() }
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
        let wrong = |message: String, help| Err(Problem::new("bad-argument", message, help));
        if self.args.hand_over() {
            let message = format!("--ui, --debug and --list hand over to Playwright, so {command} would see nothing.");
            return wrong(message, "Leave them out.");
        }
        if self.args.has("--last-failed") {
            let help = if command == "heal" { "Use `truegreen heal --from last`." } else { "Name the tests' files." };
            return wrong(format!("--last-failed reads a folder that {command} does not use."), help);
        }
        self.launch(context, project)
    }

    pub fn launch(&self, context: &Context, project: &Project) -> Result<Launch> {
        let host = &context.host;
        context.check_args(&self.added, &self.folder)?;
        let install = match &context.lent_playwright {
            Some(install) => install.clone(),
            None => Install::find(
                &self.folder,
                is_outside_any_project(&self.folder, &project.root).then_some(&host.package),
            )?,
        };
        let mut variables = host.variables.clone();
        variables.extend(self.config.env.clone());
        let provider = Provider::chosen(context, project)?;
        let keys = provider.iter().filter_map(|it| it.name.service()).flat_map(|service| service.key_variables());
        let ours: Vec<&&str> = keys.chain(&[KEY_VARIABLE, "TRUEGREEN_TOKEN"]).collect();
        variables.retain(|name, _| !ours.iter().any(|ours| name.eq_ignore_ascii_case(ours)));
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
            selection: self.added.selection(&Args::new(&self.config.args)),
            is_full_unsplit: self.added.without(&["--shard"]).selection(&Args::new(&self.config.args)).full,
            part: None,
            spares: Spares::default(),
            variables: variables.into_iter().collect(),
            browser_path: None,
            output: context.output,
            locators: None,
            network: None,
            goals: GoalMode::Replay,
            has_model: provider.is_some(),
            overlay: BTreeMap::new(),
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
