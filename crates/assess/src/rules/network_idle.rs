use truegreen_evidence::Level;
use truegreen_source::Kind;

use super::{Function, Rule};
use crate::model::among;
use crate::report::Report;

pub const RULE: Rule = Rule {
    flags: &["await page.waitForLoadState('networkidle');", "await page.goto('/', { waitUntil: 'networkidle' });"],
    allows: &["await page.waitForLoadState('load');", "await page.getByText('networkidle').click();"],
    in_function: Some(in_function),
    ..Rule::new(
        "network-idle",
        Level::Warn,
        "Advice from `assess`: `networkidle` says nothing of whether the page is ready.",
        "Wait for what the test needs, with an assertion or `waitForResponse`.",
    )
};

fn in_function<'a>(function: &Function<'a, '_>, report: &mut Report<'a, '_>) {
    for (call, name) in function.api_calls() {
        let state = |argument| {
            if name == "waitForLoadState" { Some(argument) } else { function.analysis.option(argument, "waitUntil") }
        };
        let loads =
            among("waitForLoadState goto reload goBack goForward waitForURL waitForNavigation setContent", name);
        if loads
            && call.arguments().filter_map(state).any(|state| state.is(Kind::String) && state.name() == "networkidle")
        {
            report.at(
                call,
                "This waits for a quiet network, which a page that polls never has and a slow one has too early.",
            );
        }
    }
}
