//! Packs, pictures and traces, kept or left out. This is a stored format: add, never change.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::TestId;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CaptureKind {
    Screenshot,
    Trace,
    Pack,
    /// A screenshot with an element marked, or an image of a comparison.
    Picture,
    #[serde(other)]
    Other,
}

/// A file of evidence about one attempt. It has a `file`, a `gap`, or both.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Capture {
    pub test: TestId,
    /// Counts from 0.
    pub attempt: u32,
    pub what: CaptureKind,
    /// From the run's folder.
    pub file: Option<String>,
    /// What was left out, and why.
    pub gap: Option<String>,
}
