use truegreen_evidence::Level;
use truegreen_source::Kind;

use super::{Function, Rule};
use crate::judge::Attempt;
use crate::model::Assertion;
use crate::report::Report;

pub const RULE: Rule = Rule {
    flags: &[
        "expect((await page.title()) === 'Shop');",
        "await expect(page.locator('a')).toBeVisible;",
        "await expect(async () => {});",
    ],
    allows: &[
        "expect(await page.title()).toBe('Shop');",
        "const title = expect(await page.title()); title.toBe('Shop');",
        "await expect(page.locator('a'))[isMobile ? 'toBeHidden' : 'toBeVisible']();",
    ],
    in_function: Some(in_function),
    in_attempt: Some(in_attempt),
    ..Rule::new(
        "missing-matcher",
        Level::Block,
        "`expect(value)` is given no matcher, or the matcher is not called.",
        "Add a matcher and call it, as in `expect(total).toBe(10)`.",
    )
};

const MESSAGE: &str = "No matcher is called on this `expect`, so it checks nothing.";

fn stands_alone(assertion: &Assertion) -> bool {
    assertion.matcher.is_none()
        && assertion
            .end
            .ancestors()
            .find(|node| !node.is(Kind::Await))
            .is_some_and(|user| user.is(Kind::Statement) || user.is_function())
}

fn in_function<'a>(function: &Function<'a, '_>, report: &mut Report<'a, '_>) {
    // A helper may return the `expect` for its caller to finish.
    let is_returned = |assertion: &Assertion<'a>| {
        assertion.end.parent() == Some(function.node) && function.role == super::Role::Helper
    };
    for assertion in function.assertions().filter(|assertion| stands_alone(assertion) && !is_returned(assertion)) {
        report.at(assertion.end, MESSAGE);
    }
}

fn in_attempt<'a>(attempt: &Attempt<'a, '_>, report: &mut Report<'a, '_>) {
    for (check, assertion) in
        attempt.checks.iter().filter(|(check, _)| check.facts.matcher.is_none() && attempt.passed_outright())
    {
        // With a matcher in the source, it is the matcher's argument that threw.
        if assertion.is_none_or(|assertion| assertion.matcher.is_none()) {
            report.at_either(
                assertion.map(|assertion| assertion.end),
                &check.location,
                &attempt.planned.title,
                MESSAGE,
            );
        }
    }
}
