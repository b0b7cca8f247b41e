//! The refusal for a failure whose locator did find its element, from the words that Playwright uses for it.

use truegreen_evidence::text::shorten;
use truegreen_evidence::{Failure, FailureClass};

use crate::{Refusal, RefusalCode};

const MOST_LINES: usize = 4;

pub fn refusal_of(failure: &Failure) -> Refusal {
    let (summary, log) = failure.message.split_once("Call log:").unwrap_or((&failure.message, ""));
    let lines: Vec<&str> = summary.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let has_line =
        |start: &str| lines.iter().any(|line| line.split_whitespace().collect::<Vec<_>>().join(" ").starts_with(start));
    let logged = |words: &str| {
        log.lines().rev().find(|line| line.contains(words)).map(|line| line.trim_start_matches([' ', '-']))
    };
    let is_on_locator = |matcher: &str| summary.contains(&format!("expect(locator).{matcher}"));
    let is_negative = is_on_locator("not.")
        || is_on_locator("toBeHidden")
        || (is_on_locator("toHaveCount") && lines.contains(&"Expected: 0"))
        || log.contains("to be hidden")
        || log.contains("to be detached");

    let telling = lines.iter().filter(|line| !line.starts_with("Timeout:")).take(MOST_LINES);
    let quoted = shorten(&telling.copied().collect::<Vec<_>>().join(" · "), 400);
    let (code, message) = match logged("intercepts pointer events") {
        Some(cover) => {
            (RefusalCode::Covered, format!("The element is there, and is covered: {}.", shorten(cover, 200)))
        }
        _ if ["ElementClickInterceptedException", "is being covered by another element"]
            .iter()
            .any(|it| summary.contains(it)) =>
        {
            (RefusalCode::Covered, format!("The element is there, and is covered. {quoted}"))
        }
        _ if ["ElementNotInteractableException", "this element is not visible"]
            .iter()
            .any(|it| summary.contains(it)) =>
        {
            (RefusalCode::Hidden, "The element is there, and is hidden.".to_owned())
        }
        _ if is_negative => {
            (RefusalCode::NegativeAssertion, format!("What should be gone or different is still there. {quoted}"))
        }
        _ if logged("element is not enabled").or(logged("element is not editable")).is_some()
            || has_line("Received: disabled") =>
        {
            (RefusalCode::Disabled, "The element is there, and is disabled.".to_owned())
        }
        _ if logged("element is not visible").or(logged("resolved to hidden")).is_some()
            || has_line("Received: hidden") =>
        {
            (RefusalCode::Hidden, "The element is there, and is hidden.".to_owned())
        }
        _ if summary.contains("strict mode violation") => (RefusalCode::Tie, quoted),
        _ if failure.class == FailureClass::Locator => (RefusalCode::NotFound, quoted),
        _ if summary.contains("expect(") || summary.contains("AssertionError") => (RefusalCode::WrongValue, quoted),
        _ => (RefusalCode::NotALocator, quoted),
    };
    Refusal { location: failure.location.clone(), ..Refusal::new(code, message) }
}

#[cfg(test)]
mod tests {
    use truegreen_evidence::Location;

    use super::*;

    fn refusal(class: FailureClass, message: &str) -> Refusal {
        refusal_of(&Failure { test: None, class, message: message.into(), location: Some(Location::start_of("a.ts")) })
    }

    #[test]
    fn an_action_that_failed_is_named_for_what_a_user_would_meet() {
        use RefusalCode::*;
        for (message, code) in [
            ("locator.click: Timeout\nCall log:\n  - <div></div> intercepts pointer events", Covered),
            ("ElementClickInterceptedException: element click intercepted", Covered),
            ("`cy.click()` failed because this element is being covered by another element", Covered),
            ("ElementNotInteractableException: element not interactable", Hidden),
            ("`cy.click()` failed because this element is not visible", Hidden),
            ("locator.click: Timeout\nCall log:\n  - element is not visible", Hidden),
            ("locator.waitFor: Timeout\nCall log:\n  - locator resolved to hidden <p></p>", Hidden),
            ("locator.click: Timeout\nCall log:\n  - element is not enabled", Disabled),
            ("locator.fill: Timeout\nCall log:\n  - element is not editable", Disabled),
            ("locator.waitFor: Timeout\nCall log:\n  - waiting for locator('p') to be hidden", NegativeAssertion),
            ("locator.waitFor: Timeout\nCall log:\n  - waiting for locator('p') to be detached", NegativeAssertion),
            ("locator.click: Error: strict mode violation: locator('a') resolved to 2 elements", Tie),
            ("locator.click: Timeout\nCall log:\n  - waiting for locator('a')", NotFound),
        ] {
            assert_eq!(refusal(FailureClass::Locator, message).code, code, "{message}");
        }
    }

    #[test]
    fn a_check_that_failed_is_named_for_what_it_found() {
        use RefusalCode::*;
        for (message, code) in [
            ("expect(locator).not.toBeVisible() failed", NegativeAssertion),
            ("expect(locator).not.toBeDisabled() failed\nReceived: disabled", NegativeAssertion),
            ("expect(locator).toBeHidden() failed\nReceived: visible", NegativeAssertion),
            ("expect(locator).toHaveCount(expected) failed\nExpected: 0\nReceived: 1", NegativeAssertion),
            ("expect(locator).toHaveCount(expected) failed\nExpected: 2\nReceived: 1", WrongValue),
            ("expect(received).toBe(expected)\nExpected: 0\nReceived: 1", WrongValue),
            ("expect(locator).toBeEnabled() failed\nReceived:  disabled", Disabled),
            ("expect(locator).toBeVisible() failed\nReceived:  hidden", Hidden),
            ("expect(locator).toHaveText(expected) failed\nReceived: \"hidden\"", WrongValue),
            ("AssertionError: assert 1 == 2", WrongValue),
            ("TypeError: total is not a function", NotALocator),
        ] {
            assert_eq!(refusal(FailureClass::Assertion, message).code, code, "{message}");
        }
    }

    #[test]
    fn a_refusal_quotes_the_telling_lines_and_keeps_the_place() {
        let message =
            "expect(locator).toHaveText() failed\n\n  Expected: 1\nTimeout: 5000ms\nReceived: 2\nCall log:\n  - a";
        let refusal = refusal(FailureClass::Assertion, message);
        assert_eq!(refusal.message, "expect(locator).toHaveText() failed · Expected: 1 · Received: 2");
        assert_eq!(refusal.location, Some(Location::start_of("a.ts")));
    }

    #[test]
    fn a_covered_element_names_what_covered_it_last() {
        let message = "Timeout\nCall log:\n  - <a> intercepts pointer events\n  - <dialog> intercepts pointer events";
        assert_eq!(
            refusal(FailureClass::Locator, message).message,
            "The element is there, and is covered: <dialog> intercepts pointer events."
        );
    }
}
