//! `verify --fresh`: do passed runs of this very source, added up, cover what is required?

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;
use truegreen_evidence::text::{count, some_of};
use truegreen_evidence::{Outcome, PlannedTest, Problem, Result, RunId, SuiteRef, TestId, TestStatus};
use truegreen_source::Tree;
use truegreen_store::{RunStatus, RunSummary};

use super::coverage::{Coverage, Standing};
use super::{Present, Signers, VerifiedRun, VerifyDocument, VerifyOutcome, VerifySchema};
use crate::Context;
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
    let present = &Present::of(context, project, source)?;
    let mut inquiry = Inquiry {
        is_in_haste,
        project,
        signers: Signers::new(context, project),
        present,
        runs: Vec::new(),
        problems: Vec::new(),
    };
    let suites = present.required(suite, None)?.iter().map(|suite| inquiry.judge(suite)).collect::<Result<Vec<_>>>()?;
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
    project: &'a Project,
    signers: Signers<'a>,
    present: &'a Present<'a>,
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
    /// The latest of them, if it was unproven.
    unproven: Option<RunId>,
    changed_inputs: BTreeSet<String>,
    damage: Vec<Problem>,
}

impl Inquiry<'_> {
    fn add_up(&mut self, suite: &SuiteRef) -> Result<Sum> {
        let (mut sum, mut skipped) = (Sum::default(), Vec::new());
        // A finished run that cannot be read at all may be of any suite and any source.
        let is_unreadable = |run: &RunSummary| run.suite.is_none() && run.status != RunStatus::Running;
        let is_relevant = |run: &&RunSummary| {
            is_unreadable(run)
                || (self.present.is_of(run.suite.as_ref(), suite) && run.sources.contains(&self.present.digest))
        };
        for summary in self.present.history.iter().filter(is_relevant) {
            let run = self.project.store.examine(&summary.run_id)?;
            if !run.problems.is_empty() {
                // It may have been a failure, so nothing older can be relied on.
                let name =
                    |problem: Problem| Problem { message: format!("Run {}: {}", run.id, problem.message), ..problem };
                sum.damage = run.problems.iter().cloned().map(name).collect();
                break;
            }
            if let Err(changed) = self.present.is_spoken_for(&run) {
                sum.changed_inputs.extend(changed);
                continue;
            }
            let (verdict, tally) = (run.verdict(), &run.tally);
            let may_cover = !tally.selection.snapshots_waived;
            if sum.runs == 0 && verdict.outcome == Outcome::Unproven {
                sum.unproven = Some(summary.run_id.clone());
            }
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
        let run_it = format!("Run {}.", self.present.command_for(suite));
        let last = self.present.history.iter().find(|run| self.present.is_of(run.suite.as_ref(), &suite.reference));
        if let Some(last) = last.filter(|_| sum.runs == 0 && sum.damage.is_empty()) {
            let earlier = last.sources.last().and_then(|digest| self.project.earlier_tree(digest));
            fresh.changed_files =
                earlier.map(|earlier| self.present.source.changes_since(&earlier)).unwrap_or_default();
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

        let whole =
            if sum.whole.is_empty() { self.present.listed(suite) } else { Ok(sum.whole.into_values().collect()) };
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
                let message =
                    format!("Not yet passed on this source, {missing} of {all}: {}.", titles(&fresh.missing_tests));
                let help = match sum.unproven {
                    Some(run) => format!("Run {run} was unproven. Mend what `truegreen result {run}` names. {run_it}"),
                    None => run_it,
                };
                Problem::new("tests-to-run", message, help)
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
}
