//! The outcome of a run, as one fold over its events.
//!
//! This fold is frozen: `verify` repeats it on old receipts, so new rules arrive as reason events, never here.

use std::collections::{BTreeMap, HashMap};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{count, some_of};
use crate::{
    Attempt, AttemptStatus, Capture, Chosen, Decision, Digest, Event, Fact, Failure, GoalResult, Interruption, Level,
    Links, MergedShard, PlannedTest, Reason, RunEnd, RunPolicy, RunStart, Selection, Shard, TestId,
};

/// A run's answer. `waiting` means that it is still going.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Passed,
    Failed,
    Unproven,
    Waiting,
}

/// How a test ended, after its retries. An expected failure that failed has `passed`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum TestStatus {
    Passed,
    Failed,
    Flaky,
    Skipped,
    Interrupted,
    NotRun,
}

impl TestStatus {
    pub fn is_pass(self) -> bool {
        matches!(self, Self::Passed | Self::Flaky)
    }
}

/// Each test is counted once.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Counts {
    pub passed: usize,
    pub failed: usize,
    /// Tests that passed on a retry.
    pub flaky: usize,
    pub skipped: usize,
    /// Tests that were interrupted or did not run.
    pub unfinished: usize,
    /// Assertions that ran in each test's last attempt.
    pub assertions: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TestResult {
    pub id: TestId,
    pub title: String,
    pub file: String,
    pub project: String,
    pub status: TestStatus,
    pub attempts: u32,
    pub assertions: u64,
    /// Of all its attempts.
    pub duration_ms: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    pub outcome: Outcome,
    pub counts: Counts,
    pub failures: Vec<Failure>,
    pub reasons: Vec<Reason>,
    pub tests: Vec<TestResult>,
}

struct TestState {
    plan: PlannedTest,
    started: u32,
    ended: u32,
    status: TestStatus,
    /// The latest failure, kept through later attempts.
    failure: Option<Failure>,
    awaits_retry: bool,
    /// Those of the last attempt that passed or failed.
    links: Option<Box<Links>>,
    assertions: u64,
    duration_ms: u64,
}

impl TestState {
    fn end(&mut self, attempt: &Attempt) {
        self.ended += 1;
        self.duration_ms += attempt.duration_ms;
        self.awaits_retry = attempt.retriable && attempt.status != AttemptStatus::Passed;
        if matches!(attempt.status, AttemptStatus::Passed | AttemptStatus::Failed) {
            (self.assertions, self.links) = (attempt.assertions, None);
        }
        self.status = match (attempt.status, self.status) {
            (AttemptStatus::Failed, _) => {
                self.failure.clone_from(&attempt.failure);
                TestStatus::Failed
            }
            (AttemptStatus::Passed, _) if self.failure.is_some() => TestStatus::Flaky,
            (AttemptStatus::Passed, _) => TestStatus::Passed,
            (AttemptStatus::Interrupted, _) => TestStatus::Interrupted,
            (AttemptStatus::Skipped, TestStatus::NotRun) => TestStatus::Skipped,
            // Skipping a retry takes back neither a failure nor a pass.
            (AttemptStatus::Skipped | AttemptStatus::NotRun, before) => before,
        };
    }
}

/// The state of a run after the events so far.
#[derive(Default)]
pub struct Tally {
    pub start: Option<RunStart>,
    pub policy: RunPolicy,
    pub selection: Selection,
    pub end: Option<RunEnd>,
    /// When the plan was whole, the last attempt ended, and the last event came.
    pub planned_at_ms: Option<u64>,
    pub tested_at_ms: Option<u64>,
    pub last_at_ms: u64,
    /// These are no part of the outcome.
    pub shard: Option<Shard>,
    pub shards: Vec<MergedShard>,
    pub decisions: Vec<Decision>,
    pub goals: Vec<GoalResult>,
    pub captures: Vec<Capture>,
    pub tolerated: Vec<String>,
    pub requirements: Option<BTreeMap<String, Digest>>,
    pub chosen: Vec<Chosen>,
    pub devices: Vec<crate::Device>,
    tests: Vec<TestState>,
    positions: HashMap<TestId, usize>,
    run_failures: Vec<Failure>,
    reasons: Vec<Reason>,
    executor_ended: bool,
}

impl Tally {
    /// Why this fact cannot belong to the run, if it cannot.
    pub fn refusal(&self, fact: &Fact) -> Option<String> {
        if self.end.is_some() {
            return Some("it came after the run's end".into());
        }
        if self.start.is_some() == matches!(fact, Fact::RunStarted(_)) {
            return Some("a run starts once, before anything else".into());
        }
        let misfit = |test: &TestId, attempt: u32, fits: fn(&TestState, u32) -> bool| match self.test(test) {
            None => Some(format!("test {test} is not in the plan")),
            Some(state) if fits(state, attempt) => None,
            Some(_) => Some(format!("attempt {attempt} of test {test} is out of turn")),
        };
        match fact {
            Fact::TestPlanned(_) | Fact::PlanEnded if self.planned_at_ms.is_some() => {
                Some("the plan was already whole".into())
            }
            Fact::TestPlanned(test) => self.test(&test.id).map(|_| format!("test {} is planned twice", test.id)),
            Fact::AttemptStarted { test, attempt } => {
                misfit(test, *attempt, |state, attempt| attempt == state.started && attempt == state.ended)
            }
            // A worker's word on a step can overtake the runner's word that the attempt began.
            Fact::StepEnded { test, attempt, .. } => misfit(test, *attempt, |state, attempt| attempt <= state.started),
            Fact::AttemptEnded(end) if (end.status == AttemptStatus::Failed) != end.failure.is_some() => {
                Some("an attempt has a failure exactly when it failed".into())
            }
            Fact::AttemptEnded(end) => {
                misfit(&end.test, end.attempt, |state, attempt| attempt == state.ended && attempt < state.started)
            }
            Fact::Reason(Reason { test: Some(test), .. }) | Fact::Linked(Links { test, .. }) => {
                misfit(test, 0, |_, _| true)
            }
            _ => None,
        }
    }

    /// Takes in an event that `refusal` let through.
    pub fn apply(&mut self, event: Event) {
        self.last_at_ms = event.at_ms;
        match event.fact {
            Fact::RunStarted(start) => self.start = Some(*start),
            Fact::Policy(policy) => self.policy = policy,
            Fact::Selection(selection) => self.selection = selection,
            Fact::Shard(shard) => self.shard = Some(shard),
            Fact::Merged { shards } => self.shards = shards,
            Fact::TestPlanned(plan) => {
                self.positions.insert(plan.id.clone(), self.tests.len());
                self.tests.push(TestState {
                    plan,
                    started: 0,
                    ended: 0,
                    status: TestStatus::NotRun,
                    failure: None,
                    awaits_retry: false,
                    links: None,
                    assertions: 0,
                    duration_ms: 0,
                });
            }
            Fact::PlanEnded => self.planned_at_ms = Some(event.at_ms),
            Fact::AttemptStarted { test, .. } => self.tests[self.positions[&test]].started += 1,
            Fact::AttemptEnded(attempt) => {
                self.tests[self.positions[&attempt.test]].end(&attempt);
                self.tested_at_ms = Some(event.at_ms);
            }
            Fact::RunFailure(failure) => self.run_failures.push(Failure { test: None, ..failure }),
            Fact::Reason(reason) => self.reasons.push(reason),
            Fact::ExecutorEnded => self.executor_ended = true,
            Fact::RunEnded(end) => self.end = Some(*end),
            Fact::Decided(decision) => self.decisions.push(*decision),
            Fact::GoalEnded(goal) => self.goals.push(goal),
            Fact::Captured(capture) => self.captures.push(capture),
            Fact::Tolerated { signatures } => self.tolerated.extend(signatures),
            // Each shard of a merged run states its own, and only what they agree on holds.
            Fact::Requirements { digests } => match &mut self.requirements {
                Some(known) => known.retain(|id, digest| digests.get(id) == Some(digest)),
                None => self.requirements = Some(digests),
            },
            Fact::Chosen { tests } => self.chosen = tests,
            Fact::Tools { versions } => self.start.iter_mut().for_each(|start| start.tools.extend(versions.clone())),
            Fact::Device(device) => self.devices.extend((!self.devices.contains(&device)).then_some(device)),
            Fact::Linked(links) => {
                let position = self.positions[&links.test];
                self.tests[position].links.get_or_insert(Box::new(links));
            }
            Fact::StepEnded { .. } | Fact::TrialEnded(_) | Fact::Unknown => {}
        }
    }

    fn test(&self, id: &TestId) -> Option<&TestState> {
        self.positions.get(id).map(|&position| &self.tests[position])
    }

    pub fn planned(&self, id: &TestId) -> Option<&PlannedTest> {
        self.test(id).map(|state| &state.plan)
    }

    /// Also of a test that then passed on a retry.
    pub fn latest_failure(&self, id: &TestId) -> Option<&Failure> {
        self.test(id)?.failure.as_ref()
    }

    pub fn plan(&self) -> impl Iterator<Item = &PlannedTest> {
        self.tests.iter().map(|state| &state.plan)
    }

    /// Each test, with how it ended, its latest failure and its links.
    pub fn endings(&self) -> impl Iterator<Item = (&PlannedTest, TestStatus, Option<&Failure>, Option<&Links>)> {
        self.tests.iter().map(|state| (&state.plan, self.status(state), state.failure.as_ref(), state.links.as_deref()))
    }

    /// Those that were recorded. A verdict may add one for a log that is no whole run.
    pub fn reasons(&self) -> &[Reason] {
        &self.reasons
    }

    /// What keeps every pass of the run from counting, whichever tests failed.
    pub fn trouble(&self) -> Option<String> {
        let has_failures = self.tests.iter().any(|state| self.status(state) == TestStatus::Failed);
        let of_run = self.reasons.iter().find(|reason| reason.test.is_none() && reason.blocks());
        let waived = self.selection.snapshots_waived.then(|| "It rewrote or ignored its snapshots.".to_owned());
        (self.run_failures.first().map(|failure| failure.message.lines().next().unwrap_or_default().to_owned()))
            .or(self.gap(has_failures).as_ref().or(of_run).map(|reason| reason.message.clone()))
            .or(waived)
    }

    /// The tests whose attempt has started and not ended.
    pub fn running(&self) -> impl Iterator<Item = &PlannedTest> {
        self.tests.iter().filter(|state| state.started > state.ended).map(|state| &state.plan)
    }

    /// The run was stopped, or its log breaks off.
    pub fn is_interrupted(&self) -> bool {
        self.end.as_ref().is_none_or(|end| end.interruption.is_some())
    }

    /// A failure counts only after the test's retries.
    fn status(&self, state: &TestState) -> TestStatus {
        let retry_was_cut_off = state.status == TestStatus::Failed && state.awaits_retry && self.is_interrupted();
        if state.started > state.ended || retry_was_cut_off { TestStatus::Interrupted } else { state.status }
    }

    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        for state in &self.tests {
            counts.assertions += state.assertions;
            *match self.status(state) {
                TestStatus::Passed => &mut counts.passed,
                TestStatus::Failed => &mut counts.failed,
                TestStatus::Flaky => &mut counts.flaky,
                TestStatus::Skipped => &mut counts.skipped,
                TestStatus::Interrupted | TestStatus::NotRun => &mut counts.unfinished,
            } += 1;
        }
        counts
    }

    pub fn verdict(&self) -> Verdict {
        let failed = self.tests.iter().filter(|state| self.status(state) == TestStatus::Failed);
        let mut failures: Vec<Failure> = failed.filter_map(|state| state.failure.clone()).collect();
        let has_an_answer = failures.iter().any(|failure| failure.class.is_an_answer());
        failures.extend(self.run_failures.iter().cloned());

        let mut reasons: Vec<Reason> = self.gap(!failures.is_empty()).into_iter().collect();
        reasons.extend(self.reasons.iter().cloned());

        let outcome = if has_an_answer {
            Outcome::Failed
        } else if !failures.is_empty() || reasons.iter().any(Reason::blocks) {
            Outcome::Unproven
        } else {
            Outcome::Passed
        };
        let result = |state: &TestState| TestResult {
            id: state.plan.id.clone(),
            title: state.plan.title.clone(),
            file: state.plan.file.clone(),
            project: state.plan.project.clone(),
            status: self.status(state),
            attempts: state.started,
            assertions: state.assertions,
            duration_ms: state.duration_ms,
        };
        Verdict { outcome, counts: self.counts(), failures, reasons, tests: self.tests.iter().map(result).collect() }
    }

    /// What keeps the log from being a whole run with a pass in it. No policy can turn these off.
    fn gap(&self, has_failures: bool) -> Option<Reason> {
        let block = |code, message: &str, help| Some(Reason::new(code, Level::Block, message, help));
        if self.is_interrupted() {
            let message = match self.end.as_ref().and_then(|end| end.interruption) {
                Some(Interruption::Signal) => "The run was interrupted.",
                Some(Interruption::Cancel) => "The run was cancelled.",
                Some(Interruption::Deadline) => "The run was stopped at its deadline.",
                Some(Interruption::Killed) => "The run was interrupted: the test runner was killed.",
                None => "The run was interrupted: its log has no end record.",
            };
            return block("interrupted", message, "The tests that finished are kept. Run again for an answer.");
        }
        if has_failures {
            return None;
        }
        if !self.executor_ended {
            return block(
                "no-end-record",
                "The test runner stopped without saying that it had finished.",
                "Look in the config, global set-up and reporters for `process.exit()` or a promise that never settles.",
            );
        }
        if self.tests.is_empty() {
            return block(
                "no-tests",
                "No test was selected.",
                "A run of nothing shows nothing. `truegreen plan` lists the tests; where none is fine, use `--report-only`.",
            );
        }
        let is_open = |state: &&TestState| matches!(self.status(state), TestStatus::Interrupted | TestStatus::NotRun);
        let open: Vec<&str> = self.tests.iter().filter(is_open).map(|state| state.plan.title.as_str()).collect();
        if !open.is_empty() {
            let message = format!("{} ended with no result: {}.", count(open.len(), "planned test"), some_of(&open));
            return block("tests-not-run", &message, "Find what stopped them in the runner's output, then run again.");
        }
        let only_support = self.tests.iter().all(|state| state.plan.support);
        if !self.tests.iter().any(|state| state.status.is_pass() && (only_support || !state.plan.support)) {
            return block(
                "nothing-passed",
                "Every test was skipped, so the run shows nothing.",
                "Run where the conditions of the skips do not hold, or select other tests.",
            );
        }
        None
    }
}
