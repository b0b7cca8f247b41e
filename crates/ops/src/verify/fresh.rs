//! `verify --fresh`: do passed runs of this very source, added up, cover what is required?

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;
use truegreen_evidence::paths::{is_within, relative};
use truegreen_evidence::text::{count, some_of};
use truegreen_evidence::{Digest, Outcome, PlannedTest, Problem, Result, SuiteRef, TestId, TestStatus, Tier};
use truegreen_runner::playwright::{config_in, is_config_name};
use truegreen_source::Tree;
use truegreen_store::{Examined, RunStatus, RunSummary};

use super::coverage::{Coverage, Standing};
use super::{Signers, VerifiedRun, VerifyDocument, VerifyOutcome, VerifySchema};
use crate::Context;
use crate::config::DEFAULT_SUITE;
use crate::plan::{PlanOutcome, list};
use crate::project::Project;
use crate::suite::Suite;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct NamedTest {
    pub id: TestId,
    pub title: String,
    pub file: String,
    pub project: String,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FreshSuite {
    pub suite: SuiteRef,
    pub outcome: VerifyOutcome,
    /// How many of its tests passed runs cover.
    pub covered: usize,
    /// The files that changed since its last run.
    pub changed_files: Vec<String>,
    pub failed_tests: Vec<NamedTest>,
    /// The tests that are still to run.
    pub missing_tests: Vec<NamedTest>,
}

pub fn verify(context: &Context, project: &Project, suite: Option<&str>) -> Result<VerifyDocument> {
    inquire(context, project, &project.source()?, suite, false)
}

/// The same outcome. Where no run is of this source, it does not start Playwright only to name the tests.
pub fn verify_in_haste(context: &Context, project: &Project, source: &Tree) -> Result<VerifyDocument> {
    inquire(context, project, source, None, true)
}

fn inquire(
    context: &Context,
    project: &Project,
    source: &Tree,
    suite: Option<&str>,
    is_in_haste: bool,
) -> Result<VerifyDocument> {
    let mut history = project.store.history()?;
    // Merging old shards again must not bury a failure that came after them.
    history
        .sort_by_cached_key(|run| std::cmp::Reverse(run.shards_started_at.clone().unwrap_or(run.started_at.clone())));
    let mut inquiry = Inquiry {
        is_in_haste,
        context,
        project,
        signers: Signers::new(context, project),
        digest: source.digest(),
        source,
        history,
        runs: Vec::new(),
        problems: Vec::new(),
    };
    let suites = inquiry.required(suite)?.iter().map(|suite| inquiry.judge(suite)).collect::<Result<Vec<_>>>()?;
    Ok(VerifyDocument {
        schema: VerifySchema::Current,
        record: None,
        outcome: suites.iter().map(|suite| suite.outcome).min().unwrap_or(VerifyOutcome::Unproven),
        runs: inquiry.runs,
        problems: inquiry.problems,
        suites: Some(suites),
    })
}

struct Inquiry<'a> {
    context: &'a Context,
    project: &'a Project,
    signers: Signers<'a>,
    source: &'a Tree,
    digest: Digest,
    history: Vec<RunSummary>,
    runs: Vec<VerifiedRun>,
    problems: Vec<Problem>,
    is_in_haste: bool,
}

/// What the runs of one suite on the present source add up to.
#[derive(Default)]
struct Sum {
    coverage: Coverage,
    /// The plans of its full runs.
    whole: BTreeMap<TestId, PlannedTest>,
    /// Every test that any of the runs had.
    seen: BTreeMap<TestId, PlannedTest>,
    runs: usize,
    changed_inputs: BTreeSet<String>,
    damage: Vec<Problem>,
}

/// A run against a deployed app says nothing of the code that is here, unless the suite itself names that profile.
fn is_of(project: &Project, run: &RunSummary, suite: &SuiteRef) -> bool {
    let is_of_this_code = |suite: &SuiteRef| {
        let is_here =
            |name| project.config.profiles.get(name).is_some_and(|it| !it.tier.is_some_and(Tier::is_deployed));
        suite.profile.as_ref().is_none_or(is_here)
    };
    run.suite.as_ref().is_some_and(|own| {
        (&own.name, &own.config) == (&suite.name, &suite.config)
            && (own.profile == suite.profile || (is_of_this_code(own) && is_of_this_code(suite)))
    })
}

impl Inquiry<'_> {
    fn required(&self, name: Option<&str>) -> Result<Vec<Suite>> {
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
            return names.into_iter().map(|name| Suite::resolve(project, cwd, Some(name), &[])).collect();
        }
        let at_config = |config: String| {
            let path = project.root.join(config);
            let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(cwd) };
            let is_usual = path.is_dir() || config_in(folder).as_ref() == Some(&path);
            let args = if is_usual { vec![] } else { vec!["--config".to_owned(), relative(&path, folder)] };
            Suite::resolve(project, &dunce::canonicalize(folder).unwrap_or(folder.to_owned()), None, &args)
        };
        self.playwright_configs(cwd).into_iter().map(at_config).collect()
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
        let ran = |is_wanted: &dyn Fn(&RunSummary) -> bool| -> Vec<String> {
            let suites = self.history.iter().filter(|run| is_wanted(run)).filter_map(|run| run.suite.as_ref());
            let suites = suites.filter(|suite| suite.name == DEFAULT_SUITE && is_within(&suite.config, &here));
            suites.map(|suite| suite.config.clone()).filter(|config| root.join(config).exists()).collect()
        };
        // A run in a folder with no config is a suite only where there is nothing better.
        configs.extend(
            ran(&|run| run.sources.contains(&self.digest)).into_iter().filter(|config| root.join(config).is_file()),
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

    fn add_up(&mut self, suite: &SuiteRef) -> Result<Sum> {
        let (mut sum, mut skipped) = (Sum::default(), Vec::new());
        // A finished run that cannot be read at all may be of any suite and any source.
        let is_unreadable = |run: &RunSummary| run.suite.is_none() && run.status != RunStatus::Running;
        let is_relevant = |run: &&RunSummary| {
            is_unreadable(run) || (is_of(self.project, run, suite) && run.sources.contains(&self.digest))
        };
        for summary in self.history.iter().filter(is_relevant) {
            let run = self.project.store.examine(&summary.run_id)?;
            if !run.problems.is_empty() {
                // It may have been a failure, so nothing older can be relied on.
                let name =
                    |problem: Problem| Problem { message: format!("Run {}: {}", run.id, problem.message), ..problem };
                sum.damage = run.problems.iter().cloned().map(name).collect();
                break;
            }
            if !self.speaks_for_now(&run, &mut sum) {
                continue;
            }
            let (verdict, tally) = (run.verdict(), &run.tally);
            let may_cover = !tally.selection.snapshots_waived;
            sum.runs += 1;
            sum.seen.extend(tally.plan().map(|test| (test.id.clone(), test.clone())));
            let is_pass = may_cover && verdict.outcome == Outcome::Passed;
            if tally.selection.full && verdict.failures.iter().all(|failure| failure.test.is_some()) {
                sum.whole.extend(tally.plan().map(|test| (test.id.clone(), test.clone())));
            }
            skipped.extend(
                verdict
                    .tests
                    .iter()
                    .filter(|test| is_pass && test.status == TestStatus::Skipped)
                    .map(|test| test.id.clone()),
            );
            if sum.coverage.add_older(&verdict, may_cover) {
                self.runs.push(self.signers.describe(&run));
            }
        }
        sum.coverage.add_skipped(skipped);
        Ok(sum)
    }

    /// Asks the run itself, since the index is not signed.
    fn speaks_for_now(&self, run: &Examined, sum: &mut Sum) -> bool {
        let end = run.tally.end.as_ref();
        let is_this_source = run.tally.start.as_ref().is_some_and(|start| start.source == self.digest)
            || end.is_some_and(|end| end.stands_for_end && end.source == self.digest);
        let has_changed = |(file, digest): &(&String, &Digest)| {
            Digest::of_file(&self.project.root.join(file)).ok().as_ref() != Some(digest)
        };
        let changed: Vec<&String> =
            end.iter().flat_map(|end| &end.inputs).filter(has_changed).map(|(file, _)| file).collect();
        sum.changed_inputs.extend(changed.iter().map(|file| file.to_string()));
        is_this_source && changed.is_empty()
    }

    fn judge(&mut self, suite: &Suite) -> Result<FreshSuite> {
        let sum = self.add_up(&suite.reference)?;
        let mut fresh = FreshSuite {
            suite: suite.reference.clone(),
            outcome: VerifyOutcome::Unproven,
            covered: 0,
            changed_files: Vec::new(),
            failed_tests: Vec::new(),
            missing_tests: Vec::new(),
        };
        let run_it = format!("Run {}.", self.command_for(suite));
        let last = self.history.iter().find(|run| is_of(self.project, run, &suite.reference));
        if let Some(last) = last.filter(|_| sum.runs == 0 && sum.damage.is_empty()) {
            let earlier = last.sources.last().and_then(|digest| self.project.earlier_tree(digest));
            fresh.changed_files = earlier.map(|earlier| self.source.changes_since(&earlier)).unwrap_or_default();
            fresh.changed_files.extend(sum.changed_inputs);
            fresh.outcome = VerifyOutcome::Stale;
            let message = match fresh.changed_files.as_slice() {
                [] => format!("The source has changed since run {}.", last.run_id),
                files => {
                    format!("{} changed since run {}: {}.", count(files.len(), "file"), last.run_id, some_of(files))
                }
            };
            self.problems.push(Problem::new("source-changed", message, run_it));
            return Ok(fresh);
        }

        if self.is_in_haste && sum.runs == 0 && sum.damage.is_empty() {
            self.problems.push(Problem::new("tests-to-run", "The tests have not been run on this code.", run_it));
            return Ok(fresh);
        }

        let named = |test: &PlannedTest| NamedTest {
            id: test.id.clone(),
            title: test.title.clone(),
            file: test.file.clone(),
            project: test.project.clone(),
        };
        let titles = |tests: &[NamedTest]| {
            some_of(&tests.iter().map(|test| format!("{} › {}", test.file, test.title)).collect::<Vec<_>>())
        };
        let in_order = |tests: &mut Vec<NamedTest>| tests.sort_by(|a, b| (&a.file, &a.title).cmp(&(&b.file, &b.title)));
        fresh.failed_tests =
            sum.seen.values().filter(|test| sum.coverage.of(&test.id) == Some(Standing::Failed)).map(named).collect();
        in_order(&mut fresh.failed_tests);
        if !fresh.failed_tests.is_empty() {
            fresh.outcome = VerifyOutcome::Failed;
            let message = format!(
                "{} failed on this source: {}.",
                count(fresh.failed_tests.len(), "test"),
                titles(&fresh.failed_tests)
            );
            self.problems.push(Problem::new("tests-failed", message, "`truegreen result` shows the latest run."));
            return Ok(fresh);
        }

        let whole = if sum.whole.is_empty() { self.listed(suite) } else { Ok(sum.whole.into_values().collect()) };
        let problem = match whole {
            Ok(whole) => {
                fresh.missing_tests = whole
                    .iter()
                    .filter(|test| sum.coverage.of(&test.id) != Some(Standing::Covered))
                    .map(named)
                    .collect();
                in_order(&mut fresh.missing_tests);
                fresh.covered = whole.len() - fresh.missing_tests.len();
                if fresh.missing_tests.is_empty() {
                    fresh.outcome = VerifyOutcome::Valid;
                    return Ok(fresh);
                }
                let (missing, all) = (fresh.missing_tests.len(), count(whole.len(), "test"));
                Problem::new(
                    "tests-to-run",
                    format!(
                        "No passed run of this source covers {missing} of {all}: {}.",
                        titles(&fresh.missing_tests)
                    ),
                    run_it,
                )
            }
            Err(why) => Problem::new(
                "suite-not-listed",
                format!("No full run has passed, and the suite cannot be listed: {why}"),
                run_it,
            ),
        };
        if !sum.damage.is_empty() {
            fresh.outcome = VerifyOutcome::Invalid;
            self.problems.extend(sum.damage);
        }
        self.problems.push(problem);
        Ok(fresh)
    }

    fn listed(&self, suite: &Suite) -> std::result::Result<Vec<PlannedTest>, String> {
        let plan = list(self.context, self.project, suite).map_err(|problem| problem.message)?;
        match plan.failures.first() {
            _ if plan.outcome == PlanOutcome::Ready => Ok(plan.tests),
            Some(failure) => Err(failure.message.lines().next().unwrap_or_default().to_owned()),
            None => Err("it has no tests.".to_owned()),
        }
    }

    fn command_for(&self, suite: &Suite) -> String {
        let (name, config) = (&suite.reference.name, self.project.root.join(&suite.reference.config));
        if self.project.config.suites.contains_key(name) {
            return if name == DEFAULT_SUITE {
                "`truegreen run`".to_owned()
            } else {
                format!("`truegreen run --suite {name}`")
            };
        }
        let is_usual = config.is_dir() || config_in(&suite.folder).as_ref() == Some(&config);
        let flag = if is_usual { String::new() } else { format!(" -c {}", relative(&config, &suite.folder)) };
        match relative(&suite.folder, &self.context.host.cwd).as_str() {
            "." => format!("`truegreen run{flag}`"),
            folder => format!("`truegreen run{flag}` in {folder}"),
        }
    }
}
