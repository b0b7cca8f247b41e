//! The source that is here now: which suites must pass on it, and which runs speak for it.

use std::collections::BTreeSet;
use std::path::Path;

use truegreen_evidence::paths::{is_within, relative};
use truegreen_evidence::{Digest, PlannedTest, Result, SuiteRef};
use truegreen_runner::Framework;
use truegreen_runner::playwright::{config_in, is_config_name};
use truegreen_source::Tree;
use truegreen_store::{Examined, RunSummary};

use crate::Context;
use crate::config::DEFAULT_SUITE;
use crate::frameworks::of_config;
use crate::plan::{PlanOutcome, list};
use crate::project::Project;
use crate::suite::Suite;

pub(crate) struct Present<'a> {
    pub context: &'a Context,
    pub project: &'a Project,
    pub source: &'a Tree,
    pub digest: Digest,
    /// Newest first.
    pub history: Vec<RunSummary>,
}

impl<'a> Present<'a> {
    pub fn of(context: &'a Context, project: &'a Project, source: &'a Tree) -> Result<Self> {
        let mut history = project.store.history()?;
        // Merging old shards again must not bury a failure that came after them.
        history.sort_by_cached_key(|run| {
            std::cmp::Reverse(run.shards_started_at.clone().unwrap_or(run.started_at.clone()))
        });
        Ok(Self { context, project, source, digest: source.digest(), history })
    }

    /// A run against a deployed app says nothing of the code that is here, unless the suite itself names that profile.
    pub fn is_of(&self, run: Option<&SuiteRef>, suite: &SuiteRef) -> bool {
        let is_here = |suite| self.project.config.is_of_this_code(suite);
        run.is_some_and(|own| {
            (&own.name, &own.config) == (&suite.name, &suite.config)
                && (own.profile == suite.profile || (is_here(own) && is_here(suite)))
        })
    }

    /// Asks the run itself, since the index is not signed. The error has the files outside the source that have changed.
    pub fn is_spoken_for(&self, run: &Examined) -> std::result::Result<(), Vec<String>> {
        let end = run.tally.end.as_ref();
        let is_this_source = run.tally.start.as_ref().is_some_and(|start| start.source == self.digest)
            || end.is_some_and(|end| end.stands_for_end && end.source == self.digest);
        let has_changed = |(file, digest): &(&String, &Digest)| {
            Digest::of_file(&self.project.root.join(file)).ok().as_ref() != Some(digest)
        };
        let changed: Vec<String> =
            end.iter().flat_map(|end| &end.inputs).filter(has_changed).map(|it| it.0.clone()).collect();
        if is_this_source && changed.is_empty() { Ok(()) } else { Err(changed) }
    }

    /// The suites that must have passed, each under its usual profile unless `profile` names one.
    pub fn required(&self, name: Option<&str>, profile: Option<&str>) -> Result<Vec<Suite>> {
        let (project, cwd) = (self.project, self.context.host.cwd.as_path());
        let config = &project.config;
        let names: Vec<&str> = match name {
            Some(name) => vec![name],
            None if !config.fresh.suites.is_empty() => config.fresh.suites.iter().map(String::as_str).collect(),
            None if config.suites.contains_key(DEFAULT_SUITE) => vec![DEFAULT_SUITE],
            None if config_in(cwd).is_none() && cwd == project.root => {
                config.suites.keys().map(String::as_str).collect()
            }
            None => Vec::new(),
        };
        if !names.is_empty() {
            return names
                .into_iter()
                .map(|name| Suite::resolve(project, cwd, Some(name), &[])?.under(project, profile))
                .collect();
        }
        self.playwright_configs(cwd)
            .into_iter()
            .map(|config| Suite::at(project, &config, None)?.under(project, profile))
            .collect()
    }

    /// With nothing named: the config here, or at a monorepo's root every package's. Also any other config below
    /// this folder that was run on this source, since its failure would be a failure of the code that is here.
    fn playwright_configs(&self, cwd: &Path) -> BTreeSet<String> {
        let root = &self.project.root;
        let here = relative(cwd, root);
        let in_tree = self
            .source
            .files
            .keys()
            .filter(|path| is_within(path, &here) && path.rsplit('/').next().is_some_and(is_config_name));
        let mut configs: BTreeSet<String> = match config_in(cwd) {
            Some(own) => [relative(&own, root)].into(),
            None => in_tree.cloned().collect(),
        };
        let is_of_another = |config: &String| {
            of_config(config) != Framework::Playwright && root.join(config).parent().is_some_and(Path::exists)
        };
        let ran = |is_wanted: &dyn Fn(&RunSummary) -> bool| -> Vec<String> {
            let suites = self.history.iter().filter(|run| is_wanted(run)).filter_map(|run| run.suite.as_ref());
            let suites = suites.filter(|suite| suite.name == DEFAULT_SUITE && is_within(&suite.config, &here));
            suites
                .map(|suite| suite.config.clone())
                .filter(|config| root.join(config).exists() || is_of_another(config))
                .collect()
        };
        // A run in a folder with no config is a suite only where there is nothing better.
        configs.extend(
            ran(&|run| run.sources.contains(&self.digest))
                .into_iter()
                .filter(|config| root.join(config).is_file() || is_of_another(config)),
        );
        if configs.is_empty() {
            configs.extend(
                cwd.ancestors()
                    .take_while(|folder| folder.starts_with(root))
                    .find_map(config_in)
                    .map(|file| relative(&file, root)),
            );
        }
        if configs.is_empty() {
            configs.extend(ran(&|_| true));
        }
        if configs.is_empty() {
            configs.insert(here);
        }
        configs
    }

    pub fn listed(&self, suite: &Suite) -> std::result::Result<Vec<PlannedTest>, String> {
        let plan = list(self.context, self.project, suite).map_err(|problem| problem.message)?;
        match plan.failures.first() {
            None if !plan.full => Err("an argument or a variable such as PYTEST_ADDOPTS narrows it.".to_owned()),
            _ if plan.outcome == PlanOutcome::Ready => Ok(plan.tests),
            Some(failure) => Err(failure.message.lines().next().unwrap_or_default().to_owned()),
            None => Err("it has no tests.".to_owned()),
        }
    }

    pub fn command_for(&self, suite: &Suite) -> String {
        let (name, config) = (&suite.reference.name, self.project.root.join(&suite.reference.config));
        if self.project.config.suites.contains_key(name) {
            return if name == DEFAULT_SUITE {
                "`truegreen run`".to_owned()
            } else {
                format!("`truegreen run --suite {name}`")
            };
        }
        let is_usual = config.is_dir() || config_in(&suite.folder).as_ref() == Some(&config);
        let flag = match suite.args().framework() {
            Framework::Playwright if is_usual => String::new(),
            Framework::Playwright => format!(" -c {}", relative(&config, &suite.folder)),
            _ => suite.args().stored().iter().map(|word| format!(" {word}")).collect(),
        };
        match relative(&suite.folder, &self.context.host.cwd).as_str() {
            "." => format!("`truegreen run{flag}`"),
            folder => format!("`truegreen run{flag}` in {folder}"),
        }
    }
}
