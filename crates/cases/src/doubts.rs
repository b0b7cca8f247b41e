//! Why a case's green would be doubted. The codes are those that specs get.

use regex::Regex;
use truegreen_evidence::{Level, Location, Reason};

use crate::Case;
use crate::case::is_assertion;
use crate::checks::{Check, EXPECTED, Subject, Test};
use crate::placeholders::is_fixed;
use crate::tree::Node;

/// What a step says, wherever it stands.
pub(crate) fn anchor(node: &Node) -> String {
    let mut json = node.to_json(&|text| Ok::<_, ()>(text.into())).unwrap_or_default();
    json.sort_all_objects();
    json.to_string()
}

pub(crate) fn no_assertions(case: &Case) -> Reason {
    let help = "Add an `assert` step to `steps`. Those of `setup` and `teardown` prove nothing.";
    Reason::new("no-assertions", Level::Block, "This case asserts nothing.", help)
        .at(Location::start_of(&case.file), "")
}

pub(crate) fn unreached(step: &Node, why: &str) -> Reason {
    let help = "Assert on every way through the case, or assert the condition itself.";
    let message = format!("This assertion never ran: {why}.");
    Reason::new("unreached-assertion", Level::Block, message, help).at(step.at.clone(), &anchor(step))
}

pub(crate) fn cannot_fail(step: &Node, why: &str) -> Reason {
    let message = format!("This assertion cannot fail: {why}.");
    Reason::new("cannot-fail", Level::Block, message, "Expect something that only the right result has.")
        .at(step.at.clone(), &anchor(step))
}

/// Why every text passes this test, if it does.
pub(crate) fn holds_of_anything(test: Test, expected: &str) -> Option<&'static str> {
    let matches_all = |pattern: Regex| ["", "a", "Z 9\n", "\n\u{1}é-\n\n"].iter().all(|text| pattern.is_match(text));
    match test {
        Test::Contains if expected.is_empty() => Some("every text contains the empty one"),
        Test::Matches if Regex::new(expected).is_ok_and(matches_all) => Some("its pattern matches every text"),
        _ => None,
    }
}

pub(crate) fn fixed_sleep(step: &Node) -> Reason {
    let help = "Wait for a condition, such as `output_contains` or `element_visible`.";
    Reason::new("fixed-sleep", Level::Warn, "This waits for a fixed time.", help).at(step.at.clone(), &anchor(step))
}

impl Case {
    /// Those that its text alone shows.
    pub fn doubts(&self) -> Vec<Reason> {
        if self.skip().is_some() {
            return Vec::new();
        }
        let of_step = |step: &&Node| {
            let node = step.get("assertion").or(step.get("condition"))?;
            let check = Check::of(node)?;
            if check.subject == Subject::Clock {
                return Some(fixed_sleep(step));
            }
            let expected =
                node.text(EXPECTED).filter(|it| is_fixed(it) && is_assertion(step) && !check.is_negated(node))?;
            holds_of_anything(check.test, expected).map(|why| cannot_fail(step, why))
        };
        let steps = self.reach(self.root().list("steps"));
        let none = (!steps.iter().any(|step| is_assertion(step))).then(|| no_assertions(self));
        steps.iter().filter_map(of_step).chain(none).collect()
    }
}
