use truegreen_evidence::Level;

use super::{Function, Rule};
use crate::report::Report;

pub const RULE: Rule = Rule {
    flags: &["await page.getByText('Pay').click({ force: true });"],
    allows: &[
        "await page.getByText('Pay').click({ force: false });",
        "const cache = { clear(options) {} };\ncache.clear({ force: true });",
    ],
    in_function: Some(in_function),
    ..Rule::new(
        "forced-action",
        Level::Warn,
        "Advice from `assess`: `force` acts on an element that a user could not.",
        "Remove `force`, and wait for whatever covers or disables the element.",
    )
};

fn in_function<'a>(function: &Function<'a, '_>, report: &mut Report<'a, '_>) {
    for (call, _) in function.api_calls() {
        if call
            .arguments()
            .filter_map(|options| function.analysis.option(options, "force"))
            .any(|force| force.text() == "true")
        {
            report.at(call, "With `force`, this works even when the element is covered or disabled.");
        }
    }
}
