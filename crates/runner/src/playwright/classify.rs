//! The class of a failure, from the words that Playwright and Node use for it.

use std::sync::LazyLock;

use regex::Regex;
use truegreen_evidence::FailureClass;
use truegreen_evidence::text::plain;

use super::messages::{BrowserEnd, Thrown};

macro_rules! pattern {
    ($name:ident, $($source:expr),+) => {
        static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new(concat!($($source),+)).expect("the pattern is valid"));
    };
}

pattern!(WORKER_CRASH, r"^(Error: )?worker process exited unexpectedly");
pattern!(PAGE_CRASH, r"(?m)^.{0,80}(Page crashed|Target crashed|page crashed)");
pattern!(CLOSED, r"has been closed|Target closed|session closed|Browser closed|Connection closed");
pattern!(CHECK, r"(?m)^(Error: )?(expect\(|expect\.)|^AssertionError|^Expected|^Received");
pattern!(
    SURROUNDINGS,
    r"^(\w+: )?(browserType|electron)\.(launch|connect)|Executable doesn't exist|Missing X server",
    r"|net::ERR_(CONNECTION_(REFUSED|TIMED_OUT)|UNSAFE_PORT|NAME_NOT_RESOLVED|ADDRESS_UNREACHABLE|INTERNET_DISCONNECTED|PROXY_CONNECTION_FAILED)",
    r"|NS_ERROR_(CONNECTION_REFUSED|UNKNOWN_HOST)|Could not connect to|Connection refused",
    r"|\b(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|EADDRINUSE|ENOSPC)\b",
    r"|(config|\])\.webServer\b|is already used, make sure|truegreen cannot guard"
);
pattern!(
    NO_ELEMENT,
    r"(?m)^.{0,80}strict mode violation|^(Error: |Received: <)element\(s\) not found",
    r"|^.{0,80}(Element is not (attached|visible|an? )|Not a checkbox or radio|did not change its state)",
    r"|^.{0,80}(Element is outside of the viewport|while parsing (css )?selector|Unknown engine)"
);
pattern!(NONE_COUNTED, r"(?s)\.toHaveCount\(.*\nReceived: 0\n");
pattern!(WAITED_FOR_ELEMENT, r"(?m)^\s*- (waiting for (locator\(|getBy|frameLocator\()|attempting \w+ action)");
pattern!(WAITED_FOR_ABSENCE, r"(?m)^\s*- waiting for .* to be (hidden|detached)$");
pattern!(WAITED_AFTER_ACTING, r"(?s)action done.*waiting for scheduled navigations");
pattern!(
    TIME_RAN_OUT,
    r"^(TimeoutError|.{0,80}[Tt]imeout of \d+ms exceeded|Timed out waiting|Tearing down .* exceeded)"
);
pattern!(
    NOT_LOADED,
    r"^SyntaxError|^(Error: )?Cannot find (module|package)|^Test not found in the worker process|has unknown parameter"
);

/// `errors` are an attempt's, in order.
pub fn of_attempt(errors: &[Thrown], browser_ended: Option<BrowserEnd>) -> FailureClass {
    let messages: Vec<_> = errors.iter().map(|error| plain(&error.message)).collect();
    let Some(first) = messages.first() else { return FailureClass::Assertion };
    let class = of_message(first);
    let lost_its_page = messages.iter().any(|message| CLOSED.is_match(message))
        || (browser_ended == Some(BrowserEnd::ByItself)
            && matches!(class, FailureClass::Locator | FailureClass::Timeout));
    if browser_ended.is_some() && lost_its_page && class != FailureClass::Environment {
        return FailureClass::Crash;
    }
    // When a test's time runs out, the call that it was waiting in comes as a second error.
    match messages.get(1) {
        Some(wait) if class == FailureClass::Timeout && waited_for_element(wait) => FailureClass::Locator,
        _ => class,
    }
}

/// `is_loading` means that the error came before the plan, and from no global set-up.
pub fn of_run(message: &str, is_loading: bool) -> FailureClass {
    let message = plain(message);
    match of_message(&message) {
        FailureClass::Assertion if is_loading => FailureClass::Load,
        FailureClass::Assertion if !CHECK.is_match(&message) => FailureClass::Environment,
        class => class,
    }
}

pub fn of_message(message: &str) -> FailureClass {
    if WORKER_CRASH.is_match(message) {
        return FailureClass::Crash;
    }
    // A goal that could not be worked out, data that could not be made, or a device that is not fit, says nothing of the app.
    if ["GoalError: ", "TestDataError: ", "DeviceError: "].iter().any(|name| message.starts_with(name)) {
        return FailureClass::Environment;
    }
    if message.starts_with("ControlError: ") {
        return FailureClass::Locator;
    }
    // A check quotes the app's own text, which may say anything.
    if CHECK.is_match(message) {
        return if found_no_element(message) { FailureClass::Locator } else { FailureClass::Assertion };
    }
    let summary = message.split("Call log:").next().unwrap_or(message);
    match () {
        () if PAGE_CRASH.is_match(summary) => FailureClass::Crash,
        () if SURROUNDINGS.is_match(summary) => FailureClass::Environment,
        () if NO_ELEMENT.is_match(summary) => FailureClass::Locator,
        () if TIME_RAN_OUT.is_match(summary) && waited_for_element(message) => FailureClass::Locator,
        () if TIME_RAN_OUT.is_match(summary) => FailureClass::Timeout,
        () if NOT_LOADED.is_match(summary) && !summary.contains("JSON") => FailureClass::Load,
        // The test's own code threw, which is a way of checking too.
        () => FailureClass::Assertion,
    }
}

fn found_no_element(check: &str) -> bool {
    let resolved_nothing =
        WAITED_FOR_ELEMENT.is_match(check) && !check.contains("resolved to") && !check.contains("Screenshot");
    NO_ELEMENT.is_match(check) || NONE_COUNTED.is_match(check) || resolved_nothing
}

fn waited_for_element(message: &str) -> bool {
    if CHECK.is_match(message) {
        return found_no_element(message);
    }
    WAITED_FOR_ELEMENT.is_match(message)
        && !WAITED_FOR_ABSENCE.is_match(message)
        && !WAITED_AFTER_ACTING.is_match(message)
}

#[cfg(test)]
mod tests {
    use FailureClass::*;

    use super::*;

    fn class(messages: &[&str], browser_ended: Option<BrowserEnd>) -> FailureClass {
        let errors: Vec<_> =
            messages.iter().map(|text| Thrown { message: text.to_string(), ..Thrown::default() }).collect();
        of_attempt(&errors, browser_ended)
    }

    #[test]
    fn the_apps_own_words_do_not_change_the_class() {
        let check =
            "Error: expect(received).toBe(expected)\n\nExpected: \"ok\"\nReceived: \"ECONNREFUSED, Page crashed\"";
        assert_eq!(class(&[check], None), Assertion);
        let click =
            "TimeoutError: locator.click: Timeout 5ms exceeded.\nCall log:\n  - waiting for getByText('ECONNREFUSED')";
        assert_eq!(class(&[click], None), Locator);
        assert_eq!(class(&["SyntaxError: Unexpected token '<', \"<html>\" is not valid JSON"], None), Assertion);
    }

    #[test]
    fn a_closed_page_is_a_crash_only_when_the_browser_ended_by_itself() {
        let closed = ["Error: page.title: Target page, context or browser has been closed"];
        assert_eq!((class(&closed, Some(BrowserEnd::Unclear)), class(&closed, None)), (Crash, Assertion));
    }

    #[test]
    fn errors_outside_tests() {
        assert_eq!(of_run("ReferenceError: x is not defined", true), Load);
        assert_eq!(of_run("Error: could not seed", false), Environment);
        assert_eq!(of_run("Error: Timed out waiting 5ms from config.webServer.", true), Environment);
        assert_eq!(of_run("Timed out waiting 1s for the test suite to run", false), Timeout);
    }
}
