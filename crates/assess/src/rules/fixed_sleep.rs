use truegreen_evidence::Level;
use truegreen_source::Kind;

use super::{Function, Rule};
use crate::model::{Value, callee_name, is_global};
use crate::report::Report;

pub const RULE: Rule = Rule {
    flags: &["await page.waitForTimeout(500);", "await new Promise((resolve) => setTimeout(resolve, 500));"],
    allows: &[
        "const queue = { waitForTimeout() {} };\nawait queue.waitForTimeout(500);",
        "await new Promise((resolve) => page.once('load', resolve));",
    ],
    in_function: Some(in_function),
    ..Rule::new(
        "fixed-sleep",
        Level::Warn,
        "Advice from `assess`: a fixed sleep is too long on a fast machine and too short on a busy one.",
        "Wait for what should happen, as in `await expect(row).toBeVisible()`.",
    )
};

fn in_function<'a>(function: &Function<'a, '_>, report: &mut Report<'a, '_>) {
    let sleeps = function.api_calls().filter(|(_, name)| *name == "waitForTimeout").map(|(call, _)| call);
    let timers = function.node.descendants(|node| !node.is(Kind::Class)).filter(|new| {
        let only_call = || {
            new.subtree()
                .filter(|node| node.is(Kind::Call))
                .map(|call| (callee_name(call), function.analysis.value(call.head())))
        };
        new.is(Kind::New)
            && is_global(new.head(), "Promise")
            && only_call().eq([("setTimeout", Value::Builtin("setTimeout"))])
    });
    for sleep in sleeps.chain(timers.filter(|timer| timer.parent().is_some_and(|parent| parent.is(Kind::Await)))) {
        report.at(sleep, "This waits for the clock, not for the page.");
    }
}
