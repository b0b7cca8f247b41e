//! The reasons and the links of pytest's and Cypress's tests. They have the codes that Playwright's get.

pub mod cypress;
mod python;
mod python_shapes;

use std::ops::RangeInclusive;

use truegreen_evidence::{CheckEnding, ClaimCheck, FailureClass, Link, Links, Location, PlannedTest, Reason};
use truegreen_runner::{CheckState, Framework, ObservedAttempt, ObservedPlan};
use truegreen_source::is_of_cypress;

pub use self::python::linked_tests;
use crate::model::Analysis;

/// A link to a claim, and the lines of the statement that it stands before.
type Claim = (Link, RangeInclusive<u32>);

/// The rules' own help speaks Playwright's language.
fn reason(code: &str, at: Location, anchor: &str, message: &str, help: &str) -> Reason {
    let reason = crate::rule(code).expect("it is a rule").reason(message).at(at, anchor);
    Reason { help: help.to_owned(), ..reason }
}

pub fn of_plan(analysis: &Analysis, plan: &ObservedPlan) -> Vec<Reason> {
    let files = plan.loaded_files.iter();
    match plan.framework {
        Framework::Playwright => Vec::new(),
        Framework::Pytest => files
            .filter(|it| truegreen_source::is_of_pytest(it))
            .filter_map(|it| analysis.workspace.python(it))
            .flat_map(python::shadowed)
            .collect(),
        Framework::Cypress => files
            .filter(|it| is_of_cypress(it))
            .filter_map(|it| analysis.workspace.module(it).ok())
            .flat_map(cypress::focused)
            .collect(),
    }
}

/// For an attempt that passed or was skipped.
pub fn of_attempt(analysis: &Analysis, seen: &ObservedAttempt, planned: &PlannedTest) -> Vec<Reason> {
    if seen.expects_failure {
        let elsewhere =
            seen.raised.iter().find(|it| !matches!(it.class, FailureClass::Assertion | FailureClass::Timeout));
        let message = "This test is expected to fail, and it failed before any check could.";
        let help = "Mend what keeps it from its check, and name the error in `xfail(raises=…)`.";
        return Vec::from_iter(elsewhere.map(|it| {
            reason(
                "expected-failure-elsewhere",
                it.location.clone().unwrap_or(planned.location.clone()),
                &planned.title,
                message,
                help,
            )
        }));
    }
    match seen.framework {
        Framework::Cypress => cypress::of_attempt(analysis.workspace, seen, planned),
        _ => python::of_attempt(analysis.workspace, seen, planned),
    }
}

pub fn links_of_attempt(analysis: &Analysis, seen: &ObservedAttempt, planned: &PlannedTest) -> Option<Links> {
    let (requirements, claims) = match seen.framework {
        Framework::Cypress => cypress::links(analysis, planned),
        _ => python::links(analysis.workspace, seen, planned),
    }?;
    let ending = |(link, lines): Claim| {
        let mut under = seen
            .checks
            .iter()
            .filter(|it| {
                it.location.file == link.location.file && lines.contains(&it.location.line) && !it.facts.nested
            })
            .peekable();
        let location = under.peek().map_or(link.location.clone(), |it| it.location.clone());
        let ending = match under.map(|it| it.facts.state == CheckState::Passed).min() {
            None => CheckEnding::NotReached,
            Some(false) => CheckEnding::Failed,
            Some(true) if seen.expects_failure => CheckEnding::InExpectedFailure,
            Some(true) => CheckEnding::Passed,
        };
        ClaimCheck { claim: link.id, location, ending, oracle: false }
    };
    let links = Links { test: seen.test.clone(), requirements, claims: claims.into_iter().map(ending).collect() };
    (links.requirements.len() + links.claims.len() > 0).then_some(links)
}
