//! The reasons that block a run, as groups.

use truegreen_evidence::text::grouped;
use truegreen_evidence::{Cause, Confidence, Group, Reason};

fn cause_of(code: &str) -> (Cause, Option<&'static str>) {
    match code {
        "not-ready" | "profile-not-applied" | "request-stopped" | "effect-denied" | "interrupted" => {
            (Cause::Environment, None)
        }
        "tests-not-run" | "runner-failed" | "event-refused" | "source-changed" | "evidence-gap" | "no-tests" => {
            (Cause::Undecided, Some("A whole run, on source that holds still."))
        }
        "tests-doubled" | "tests-unaccounted" | "plan-incomplete" => (Cause::Undecided, Some("Each test, run once.")),
        _ if code.starts_with("shard")
            || matches!(code, "events-changed" | "evidence-changed")
            || code.contains("receipt") =>
        {
            (Cause::Undecided, Some("A whole run, with its receipt."))
        }
        _ => (Cause::TestBug, None),
    }
}

pub fn groups_of_reasons<'a>(reasons: impl Iterator<Item = &'a Reason>) -> Vec<Group> {
    let group = |same: Vec<&Reason>| {
        let (first, (cause, missing)) = (same[0], cause_of(&same[0].code));
        let mut tests: Vec<_> = same.iter().filter_map(|reason| reason.test.clone()).collect();
        tests.dedup();
        Group {
            id: first.id.clone(),
            cause,
            confidence: if missing.is_some() { Confidence::Low } else { Confidence::High },
            code: first.code.clone(),
            location: first.location.clone(),
            message: first.message.clone(),
            help: first.help.clone(),
            tests,
            not_run: 0,
            because: Vec::new(),
            missing: missing.into_iter().map(str::to_owned).collect(),
            heal_id: None,
            opinions: Vec::new(),
        }
    };
    grouped(reasons.filter(|reason| reason.blocks()), |reason| &reason.id).into_iter().map(group).collect()
}
