use truegreen_evidence::Level;
use truegreen_source::Kind;

use super::{Function, Rule};
use crate::model::Value;
use crate::report::Report;

pub const RULE: Rule = Rule {
    flags: &[
        "expect(await page.getByText('Saved').isVisible()).toBe(true);",
        "expect(await page.locator('li').count()).toBe(3);",
    ],
    allows: &[
        "await expect(page.getByText('Saved')).toBeVisible();",
        "await expect.poll(() => page.locator('li').count()).toBe(3);",
        "await expect(async () => expect(await page.title()).toBe('Shop')).toPass();",
    ],
    in_function: Some(in_function),
    ..Rule::new(
        "one-shot-assertion",
        Level::Warn,
        "Advice from `assess`: an assertion on a value that was read once does not wait for the page.",
        "Use the matcher that retries, as in `await expect(locator).toBeVisible()`.",
    )
};

fn retrying_matcher(query: &str) -> Option<&'static str> {
    Some(match query {
        "isVisible" => "toBeVisible",
        "isHidden" => "toBeHidden",
        "isEnabled" => "toBeEnabled",
        "isDisabled" => "toBeDisabled",
        "isChecked" => "toBeChecked",
        "isEditable" => "toBeEditable",
        "textContent" | "innerText" | "allTextContents" | "allInnerTexts" => "toHaveText",
        "inputValue" => "toHaveValue",
        "getAttribute" => "toHaveAttribute",
        "count" => "toHaveCount",
        "title" => "toHaveTitle",
        _ => return None,
    })
}

fn in_function<'a>(function: &Function<'a, '_>, report: &mut Report<'a, '_>) {
    for assertion in function
        .assertions()
        .filter(|it| !it.is_async && it.is("toBe toEqual toStrictEqual toBeTruthy toBeFalsy toContain toMatch"))
    {
        let read = assertion
            .subject
            .filter(|subject| subject.is(Kind::Await) && subject.head().is(Kind::Call))
            .map(|subject| subject.head().head());
        let Some(Value::Method(_, query)) = read.map(|callee| function.analysis.value(callee)) else { continue };
        let is_retried =
            function.assertions().any(|outer| outer.start != assertion.start && outer.start.contains(assertion.start));
        if let Some(matcher) = retrying_matcher(query).filter(|_| !is_retried) {
            report.at(assertion.end, format!("This reads the page once. `{matcher}` would wait for it."));
        }
    }
}
