use truegreen_evidence::Level;
use truegreen_evidence::text::count;

use super::Rule;
use crate::judge::Plan;
use crate::model::{Analysis, Mark, Spec};
use crate::report::Report;

pub const RULE: Rule = Rule {
    flags: &["test.only('a', () => {}); // test(", "test.describe.only('a', () => {}); // test("],
    allows: &["const queue = { only() {} };\nqueue.only('a', () => {});"],
    in_spec: Some(in_spec),
    in_plan: Some(in_plan),
    ..Rule::new(
        "focused-test",
        Level::Block,
        "`.only` kept other tests from running.",
        "Remove `.only`. To run one test, filter on the command line, as in `truegreen run cart.spec.ts:12`.",
    )
};

fn in_spec<'a>(_: &Analysis<'a>, spec: &Spec<'a>, report: &mut Report<'a, '_>) {
    for focused in spec.tests.iter().chain(&spec.groups).filter(|it| it.mark == Mark::Only) {
        report.at(focused.call, "`.only` keeps every other test from running.");
    }
}

fn in_plan<'a>(plan: &Plan<'a, '_>, report: &mut Report<'a, '_>) {
    let mut places: Vec<_> = plan.seen.focused.iter().filter(|_| plan.seen.unfocused > 0).collect();
    places.sort();
    places.dedup();
    for place in places {
        let message = format!("Because of `.only`, {} did not run.", count(plan.seen.unfocused, "declared test"));
        report.at_either(plan.analysis.call_at(place), place, "", message);
    }
}
