use truegreen_evidence::Level;

use super::Rule;
use crate::judge::Attempt;
use crate::model::among;
use crate::report::Report;

pub const RULE: Rule = Rule {
    in_attempt: Some(in_attempt),
    ..Rule::new(
        "snapshots-ignored",
        Level::Block,
        "A snapshot assertion passed without comparing, because of `ignoreSnapshots` in the config. With `--ignore-snapshots` \
         on the command line this warns, and the run is never fresh.",
        "Take `ignoreSnapshots` out of the config.",
    )
};

fn in_attempt<'a>(attempt: &Attempt<'a, '_>, report: &mut Report<'a, '_>) {
    let compares = |matcher: &str| among("toMatchSnapshot toHaveScreenshot toMatchAriaSnapshot", matcher);
    for (check, assertion) in
        attempt.checks.iter().filter(|_| attempt.seen.ignores_snapshots && attempt.passed_outright())
    {
        if check.facts.matcher.as_deref().is_some_and(compares) {
            let message = "Snapshots are ignored in this run, so this assertion compared nothing.";
            report
                .at_either(assertion.map(|it| it.end), &check.location, &attempt.planned.title, message)
                .warns(attempt.snapshots_waived);
        }
    }
}
