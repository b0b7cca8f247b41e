//! What a check found.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::Location;
pub use truegreen_evidence::Severity;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "PageCheck")]
pub enum Check {
    Console,
    Links,
    Accessibility,
    Performance,
    Seo,
    SecurityHeaders,
    Cookies,
    MixedContent,
    Weight,
}

impl Check {
    pub const ALL: [(&str, Self); 9] = [
        ("console", Self::Console),
        ("links", Self::Links),
        ("accessibility", Self::Accessibility),
        ("performance", Self::Performance),
        ("seo", Self::Seo),
        ("security-headers", Self::SecurityHeaders),
        ("cookies", Self::Cookies),
        ("mixed-content", Self::MixedContent),
        ("weight", Self::Weight),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum BaselineStatus {
    New,
    Unchanged,
    Fixed,
}

/// A saved scan is read again as a baseline and by `repro`, so this is a stored format: add, never change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PageFinding {
    /// Stays the same across ports, hashed file names and unrelated edits.
    pub id: String,
    pub check: Check,
    /// For `accessibility`, the id of axe-core's rule.
    pub code: String,
    pub severity: Severity,
    /// Its `file` is the address of the page, the frame or the script.
    pub location: Location,
    /// The element, as CSS.
    pub selector: Option<String>,
    /// What it is about: an address, a message, a cookie's name, or an element's markup.
    pub subject: Option<String>,
    pub message: String,
    /// How to see it.
    pub steps: Vec<String>,
    /// The mend.
    pub help: String,
    /// The addresses of the pages that have it.
    pub pages: Vec<String>,
    /// How often it occurs on the first of them.
    pub count: usize,
    /// How long after the page was asked for it happened, or was seen.
    pub seen_at_ms: Option<u64>,
    /// With `--baseline`.
    pub status: Option<BaselineStatus>,
}
