use truegreen_evidence::{AttemptStatus, Level};
use truegreen_runner::ObservedAttempt;

use super::Rule;
use crate::judge::Attempt;
use crate::report::Report;

pub const RULE: Rule = Rule {
    in_attempt: Some(in_attempt),
    ..Rule::new(
        "flaky-pass",
        Level::Warn,
        "A test failed and then passed on a retry.",
        "The first failure may be a real bug that comes and goes. The reporter's output shows it.",
    )
};

pub fn message(seen: &ObservedAttempt) -> String {
    format!("This test passed only on retry {}.", seen.attempt)
}

fn in_attempt<'a>(attempt: &Attempt<'a, '_>, report: &mut Report<'a, '_>) {
    if attempt.had_failed && attempt.seen.status == AttemptStatus::Passed {
        report.at_either(attempt.call, &attempt.planned.location, &attempt.planned.title, message(attempt.seen));
    }
}
