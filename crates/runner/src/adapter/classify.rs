//! The class of a failure, from the names and words that Selenium, Python and Cypress use for it.

use truegreen_evidence::FailureClass::{self, *};

use super::Tool;
use super::messages::Thrown;
use crate::Framework;
use crate::playwright::of_message;

const DRIVER_HELP: &str =
    "\nInstall a browser and its driver, as with `sudo apt-get install chromium chromium-driver`.";

const BY_TYPE: [(FailureClass, &str); 5] = [
    (Crash, "InvalidSessionIdException WorkerCrash"),
    (Environment, "NoSuchDriverException SessionNotCreatedException ConnectionRefusedError gaierror"),
    (
        Locator,
        "NoSuchElementException NoSuchFrameException NoSuchShadowRootException InvalidSelectorException \
         StaleElementReferenceException ElementNotInteractableException ElementClickInterceptedException \
         InvalidElementStateException",
    ),
    (Load, "FixtureLookupError ImportError SyntaxError"),
    (Timeout, "TimeoutException"),
];

const DRIVER_LOST: [&str; 6] = [
    "chrome not reachable",
    "not connected to DevTools",
    "tab crashed",
    "page crash",
    "url: /session/",
    "Failed to decode response from marionette",
];
const NO_DRIVER: [&str; 3] = ["executable needs to be in PATH", "cannot find Chrome binary", "no chrome binary"];

/// Cypress raises most of these as assertion errors.
const OF_CYPRESS: [(FailureClass, &[&str]); 5] = [
    (Crash, &["process just crashed", "browser process closed unexpectedly", "tab running Cypress tests closed"]),
    (
        Environment,
        &[
            "failed trying to load",
            "could not verify that this server is running",
            "ECONNREFUSED",
            "is not installed on your system",
            "was not found on your system",
        ],
    ),
    (
        Load,
        &[
            "Webpack Compilation Error",
            "error preparing this test file",
            "detected outside of a test",
            "configFile is invalid",
        ],
    ),
    (
        Locator,
        &[
            "Expected to find element",
            "Expected to find content",
            "failed because this element",
            "can only be called on a single element",
            "because the page updated",
        ],
    ),
    (Timeout, &["`cy.wait()` timed out", "for your remote page to load", "Cypress test timed out", "Timed out after"]),
];

/// With what to add to its message.
pub fn of(error: &Thrown, is_of_a_test: bool, tool: &Tool) -> (FailureClass, String) {
    let is = |names: &str| names.split_whitespace().any(|name| error.types.iter().any(|it| it == name));
    let says = |words: &[&str]| words.iter().any(|it| error.message.contains(it));
    let first_line = error.message.lines().next().unwrap_or_default();
    let class = match () {
        // A check quotes the app's own text, which may say anything.
        () if tool.framework == Framework::Cypress => {
            let own = error.message.split(": expected ").next().unwrap_or_default();
            OF_CYPRESS.iter().find(|(_, all)| all.iter().any(|it| own.contains(it))).map_or(Assertion, |it| it.0)
        }
        // The plugin's own mark on an expected failure that never got to a check.
        () if is("NeverChecked") => Load,
        () if is("AssertionError")
            && error.message.contains("Call log:")
            && error.message.contains("element(s) not found") =>
        {
            Locator
        }
        () if is("AssertionError") => Assertion,
        () if is("Failed") && first_line.contains("Timeout") => Timeout,
        () if is("Failed") && first_line.contains("async def functions are not") => Load,
        () if is("Failed") => Assertion,
        () if is("NoSuchDriverException") || says(&NO_DRIVER) => return (Environment, DRIVER_HELP.into()),
        () if says(&DRIVER_LOST) || (is("ProtocolError ConnectionError") && is("DriverCall")) => Crash,
        () if is("TimeoutException") && error.found_nothing => Locator,
        () => BY_TYPE.iter().find(|(_, names)| is(names)).map_or_else(|| of_message(&error.message), |it| it.0),
    };
    let missing = error.message.split_once("No module named '").and_then(|(_, rest)| rest.split(['\'', '.']).next());
    let help = missing
        .filter(|name| ["selenium", "playwright"].contains(name))
        .map(|name| format!("\n{}", tool.how_to_install(name)));
    (if is_of_a_test || !class.is_an_answer() { class } else { Load }, help.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_by_name_and_never_by_what_a_check_quotes() {
        for (framework, types, message, expected) in [
            (Framework::Pytest, "AssertionError", "assert 'ECONNREFUSED' == 'chrome not reachable'", Assertion),
            (Framework::Pytest, "WebDriverException", "unknown error: net::ERR_CONNECTION_REFUSED", Environment),
            (
                Framework::Pytest,
                "MaxRetryError",
                "Max retries exceeded with url: /session/1/url (Connection refused)",
                Crash,
            ),
            (
                Framework::Pytest,
                "TimeoutError Error",
                "TimeoutError: Locator.click: Timeout 30000ms exceeded.\nCall log:\n  - waiting for locator(\"a\")",
                Locator,
            ),
            (Framework::Pytest, "KeyError", "KeyError: 'a'", Assertion),
            (
                Framework::Cypress,
                "AssertionError",
                "Timed out retrying after 4000ms: Expected to find element: `a`, but never found it.",
                Locator,
            ),
            (
                Framework::Cypress,
                "AssertionError",
                "Timed out retrying after 4000ms: expected '<p>' to have text 'ECONNREFUSED'",
                Assertion,
            ),
            (
                Framework::Cypress,
                "CypressError",
                "`cy.visit()` failed trying to load:\n\nhttp://localhost:1/",
                Environment,
            ),
        ] {
            let error = Thrown {
                types: types.split(' ').map(str::to_owned).collect(),
                message: message.into(),
                ..Thrown::default()
            };
            assert_eq!(
                of(&error, true, &Tool { framework, path: "x".into(), folder: ".".into() }).0,
                expected,
                "{message}"
            );
        }
    }
}
