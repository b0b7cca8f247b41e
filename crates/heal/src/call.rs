//! One use of a locator, and what the test wants of it.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use truegreen_evidence::Location;
use truegreen_evidence::paths::relative;
use truegreen_page::Element;

use crate::locator::Dialect;

#[derive(Debug, Clone, Deserialize)]
pub struct Frame {
    file: PathBuf,
    line: u32,
    column: u32,
}

impl Frame {
    pub fn within(&self, root: &Path) -> Location {
        Location { file: relative(&self.file, root), line: self.line, column: self.column }
    }
}

/// One call in a chain such as `page.getByRole('row').first()`.
#[derive(Debug, Clone, Deserialize)]
pub struct Link {
    /// Up to and with this link.
    pub selector: String,
    pub method: String,
    pub stack: Vec<Frame>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Call {
    /// As Playwright's protocol names it.
    pub method: String,
    pub acts: bool,
    pub selector: String,
    /// Where it is used, innermost first.
    pub stack: Vec<Frame>,
    pub strict: bool,
    /// An assertion's expression, or the state that is waited for.
    pub check: String,
    pub negated: bool,
    pub expected_texts: Vec<String>,
    pub expected_count: Option<f64>,
    pub chain: Vec<Link>,
    pub dialect: Dialect,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Action,
    /// That the element is there is all that is checked, so the locator itself is the expected value.
    Presence,
    /// Something about the element is checked or read.
    Content,
    /// It would pass on almost any other element, or on none.
    Negative,
    /// All that it finds now is counted or read, with no wait.
    Listing,
    /// Finding nothing is an ordinary answer.
    Glance,
}

impl Call {
    pub fn purpose(&self) -> Purpose {
        let presence_unless = |is_negative: bool| if is_negative { Purpose::Negative } else { Purpose::Presence };
        match (self.method.as_str(), self.check.as_str()) {
            _ if self.acts => Purpose::Action,
            ("waitForSelector", state) => presence_unless(matches!(state, "hidden" | "detached")),
            ("expect", "to.be.visible" | "to.be.attached" | "to.be.in.viewport") => presence_unless(self.negated),
            ("expect", "to.be.hidden" | "to.be.detached") => presence_unless(!self.negated),
            ("expect", "to.have.count") => presence_unless(self.negated != (self.expected_count == Some(0.0))),
            ("expect", check) if self.negated || (check.ends_with(".array") && self.expected_texts.is_empty()) => {
                Purpose::Negative
            }
            ("queryCount" | "evalOnSelectorAll" | "querySelectorAll", _) => Purpose::Listing,
            (
                "expect" | "textContent" | "innerText" | "innerHTML" | "getAttribute" | "inputValue" | "isChecked"
                | "isEnabled" | "isDisabled" | "isEditable" | "ariaSnapshot",
                _,
            ) => Purpose::Content,
            _ => Purpose::Glance,
        }
    }

    /// It is about all that the locator finds.
    pub fn takes_many(&self) -> bool {
        self.purpose() == Purpose::Listing
            || self.check == "to.have.count"
            || self.check.ends_with(".array")
            || self.check == "to.have.values"
    }

    /// Finding more than one is an error.
    pub fn needs_one(&self) -> bool {
        self.strict || (self.method == "expect" && !self.takes_many())
    }

    /// A locator that named the element by its text would then find the expected value itself.
    pub fn reads_text(&self) -> bool {
        matches!(self.method.as_str(), "textContent" | "innerText" | "innerHTML" | "ariaSnapshot" | "evalOnSelectorAll")
            || [".text", ".aria", ".accessible"].iter().any(|part| self.check.contains(part))
    }

    /// Whether the call could be made on that element at all.
    pub fn suits(&self, element: &Element) -> bool {
        match self.method.as_str() {
            "fill" => element.editable,
            "selectOption" => element.tag == "select",
            "setInputFiles" => element.attribute("type") == "file" || element.tag == "label",
            "check" | "uncheck" => element.is_control() && element.role != "button" || element.tag == "label",
            _ => true,
        }
    }

    pub fn place(&self, root: &Path) -> Option<Location> {
        self.stack.first().map(|frame| frame.within(root))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_negatives_check_presence() {
        let purpose = |check: &str, negated, expected_count| {
            Call { method: "expect".into(), check: check.into(), negated, expected_count, ..Call::default() }.purpose()
        };
        assert_eq!(purpose("to.be.hidden", true, None), Purpose::Presence);
        assert_eq!(purpose("to.have.count", true, Some(0.0)), Purpose::Presence);
        assert_eq!(purpose("to.have.count", false, Some(0.0)), Purpose::Negative);
        assert_eq!(purpose("to.have.count", true, Some(2.0)), Purpose::Negative);
        assert_eq!(purpose("to.have.text", true, None), Purpose::Negative);
        assert_eq!(purpose("to.have.text.array", false, None), Purpose::Negative);
    }
}
