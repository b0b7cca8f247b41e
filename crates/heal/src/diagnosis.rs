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
