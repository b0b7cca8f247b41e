//! What `confirm` concludes from the runs before and after a fix.

use schemars::JsonSchema;
use serde::Serialize;
use truegreen_evidence::{Failure, Level, PlannedTest, Reason, TestId, TestStatus, Verdict};
use truegreen_runner::ObservedAttempt;
use truegreen_source::{Kind, Workspace};

/// In order of weight: of the tests' answers, the first in this list is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ConfirmOutcome {
    Inconclusive,
    /// It passed before, and fails after.
    Regressed,
    /// It fails on both sides.
    FixIneffective,
    /// It failed on an assertion before, and passes after.
    Confirmed,
    /// It passes on both sides.
    NotReproduced,
}

/// What a test did in all runs of one side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SideResult {
    Passed,
    FailedAssertion,
    /// In an action, a wait or its own code.
    FailedElsewhere,
    /// Its surroundings failed, or it is declared to fail.
    NoAnswer,
    /// Its runs disagree.
    Unsteady,
    Skipped,
    NotRun,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ComparedTest {
    pub id: TestId,
    pub title: String,
    pub file: String,
    pub project: String,
    pub before: SideResult,
    pub after: SideResult,
    /// Null for one that has no say, such as one that is skipped on both sides.
    pub outcome: Option<ConfirmOutcome>,
}

/// One run of one side.
pub struct SideRun {
    pub verdict: Verdict,
    results: Vec<(PlannedTest, SideResult)>,
}

impl SideRun {
    pub fn new<'a>(
        plan: impl Iterator<Item = &'a PlannedTest>,
        verdict: Verdict,
        attempts: &[ObservedAttempt],
        workspace: &Workspace,
    ) -> Self {
        let result = |(test, status): (&PlannedTest, TestStatus)| {
            let attempt = attempts.iter().rfind(|attempt| attempt.test == test.id);
            let failure = verdict.failures.iter().find(|failure| failure.test.as_ref() == Some(&test.id));
            let is_of_a_check = attempt.and_then(|it| it.raised.first()).is_some_and(|raised| raised.check.is_some());
            let result = match (status, failure) {
                _ if attempt.is_some_and(|attempt| attempt.expects_failure) => SideResult::NoAnswer,
                (TestStatus::Passed, _) => SideResult::Passed,
                (TestStatus::Flaky, _) => SideResult::Unsteady,
                (TestStatus::Skipped, _) => SideResult::Skipped,
                (_, None) => SideResult::NotRun,
                (_, Some(failure)) if !failure.class.is_an_answer() || test.support => SideResult::NoAnswer,
                (_, Some(failure)) if is_of_a_check || is_thrown_by_the_test(failure, workspace) => {
                    SideResult::FailedAssertion
                }
                _ => SideResult::FailedElsewhere,
            };
            (test.clone(), result)
        };
        Self { results: plan.zip(verdict.tests.iter().map(|test| test.status)).map(result).collect(), verdict }
    }

    /// Why this run as a whole says nothing. `side` is "before" or "after".
    pub fn doubts(&self, side: &str) -> Vec<Reason> {
        let is_of_the_run = |reason: &&Reason| reason.blocks() && reason.test.is_none();
        let mut doubts: Vec<Reason> = self.verdict.reasons.iter().filter(is_of_the_run).cloned().collect();
        if self.verdict.failures.iter().any(|failure| failure.test.is_none() || !failure.class.is_an_answer()) {
            let message = format!("The tests could not do their work {side} the fix, so they say nothing of the bug.");
            let help = "Mend what is shown above. A checkout has no ignored files: `--build COMMAND` makes those that it needs.";
            doubts.push(Reason::new("could-not-run", Level::Block, message, help));
        }
        doubts
    }
}

/// A conditional `throw` in the spec is a check too.
fn is_thrown_by_the_test(failure: &Failure, workspace: &Workspace) -> bool {
    let place = failure.location.as_ref().filter(|place| truegreen_source::is_spec(&place.file));
    let node = place.and_then(|place| workspace.module(&place.file).ok()?.node_at(place));
    node.is_some_and(|node| node.with_ancestors().any(|node| node.is(Kind::Throw)))
}

fn result_of(runs: &[SideRun], test: &TestId) -> SideResult {
    let of_run = |run: &SideRun| {
        run.results.iter().find(|(it, _)| it.id == *test).map_or(SideResult::NotRun, |(_, result)| *result)
    };
    runs.iter().map(of_run).reduce(|a, b| if a == b { a } else { SideResult::Unsteady }).unwrap_or(SideResult::NotRun)
}

/// Err has the code, the message and the help of why there is no answer.
fn weigh(before: SideResult, after: SideResult) -> Result<Option<ConfirmOutcome>, [&'static str; 3]> {
    use SideResult::*;
    match (before, after) {
        (Unsteady, _) | (_, Unsteady) => Err([
            "unsteady-result",
            "This test's result changed from one run to the next, on the same code.",
            "Make the reproduction fail every time, then confirm again.",
        ]),
        (FailedAssertion, Passed) => Ok(Some(ConfirmOutcome::Confirmed)),
        (FailedAssertion | NotRun, FailedAssertion | FailedElsewhere) => Ok(Some(ConfirmOutcome::FixIneffective)),
        (Passed, Passed) => Ok(Some(ConfirmOutcome::NotReproduced)),
        (Passed, FailedAssertion | FailedElsewhere) => Ok(Some(ConfirmOutcome::Regressed)),
        // In a serial group, the tests behind a failure do not run.
        (Skipped | NotRun, Skipped | NotRun) | (NotRun, Passed) | (Passed | FailedAssertion, NotRun) => Ok(None),
        (FailedElsewhere, _) => Err([
            "no-assertion-failed",
            "Before the fix, this test died in an action, a wait or its own code, which need not be because of the bug.",
            "Assert on the bug before that line, as in `await expect(button).toBeEnabled()` before a click.",
        ]),
        (Skipped, _) | (_, Skipped) => Err([
            "skipped-on-one-side",
            "This test was skipped on one side only.",
            "Have it run on both sides, or leave it out with `--grep`.",
        ]),
        (NoAnswer, _) | (_, NoAnswer) => Err([
            "no-answer",
            "This test is declared to fail, or it is a set-up that failed.",
            "Remove `test.fail()` from the reproduction, or mend the set-up.",
        ]),
    }
}

pub struct Comparison {
    pub outcome: ConfirmOutcome,
    pub tests: Vec<ComparedTest>,
    pub reasons: Vec<Reason>,
}

/// `reasons` are the doubts about whole runs. With any, the tests are not weighed.
pub fn compare(before: &[SideRun], after: &[SideRun], mut reasons: Vec<Reason>) -> Comparison {
    let (mut tests, is_weighed) = (Vec::new(), reasons.is_empty());
    for (test, _) in after.first().or(before.first()).iter().flat_map(|run| &run.results) {
        let [was, is] = [before, after].map(|runs| result_of(runs, &test.id));
        if test.support && ![was, is].contains(&SideResult::NoAnswer) {
            continue;
        }
        let mut outcome = if is_weighed { weigh(was, is) } else { Ok(None) }.unwrap_or_else(|[code, message, help]| {
            reasons.push(
                Reason::new(code, Level::Block, message, help)
                    .at(test.location.clone(), test.id.as_str())
                    .of_test(&test.id),
            );
            Some(ConfirmOutcome::Inconclusive)
        });
        // A pass that `run` would doubt confirms nothing.
        let doubts = after.iter().take(1).flat_map(|run| &run.verdict.reasons);
        for doubt in doubts.filter(|it| it.blocks() && it.test.as_ref() == Some(&test.id) && is == SideResult::Passed) {
            reasons.push(doubt.clone());
            outcome = Some(ConfirmOutcome::Inconclusive);
        }
        let PlannedTest { id, title, file, project, .. } = test.clone();
        tests.push(ComparedTest { id, title, file, project, before: was, after: is, outcome });
    }
    let outcome = tests.iter().filter_map(|test| test.outcome).min();
    if outcome.is_none() && reasons.is_empty() {
        let help = "Check that each revision's Playwright config finds the spec, and does not skip it.";
        reasons.push(Reason::new("nothing-compared", Level::Block, "No test ran on both sides.", help));
    }
    Comparison {
        outcome: outcome.filter(|_| reasons.is_empty()).unwrap_or(ConfirmOutcome::Inconclusive),
        tests,
        reasons,
    }
}

#[cfg(test)]
mod tests {
    use super::SideResult::*;
    use super::*;

    #[test]
    fn only_a_failed_assertion_and_then_a_pass_confirms() {
        let all = [Passed, FailedAssertion, FailedElsewhere, NoAnswer, Unsteady, Skipped, NotRun];
        let pairs = all.into_iter().flat_map(|before| all.map(|after| (before, after)));
        let confirming: Vec<_> =
            pairs.filter(|&(before, after)| weigh(before, after) == Ok(Some(ConfirmOutcome::Confirmed))).collect();
        assert_eq!(confirming, [(FailedAssertion, Passed)]);
    }
}
