//! Whose fault a failure is. An `Opinion` is a stored format: add, never change.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Digest, Location, RunId, TestId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum Cause {
    ProductBug,
    TestBug,
    Drift,
    Flaky,
    Environment,
    Undecided,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum Confidence {
    Low,
    Medium,
    High,
}

/// One fact that a cause rests on.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "TriageGround")]
pub struct Ground {
    /// An id in the pack of the group's first test, or `history` or `rerun`.
    pub evidence: String,
    pub message: String,
}

/// Failures, or blocking reasons, that belong together.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "TriageGroup")]
pub struct Group {
    pub id: String,
    pub cause: Cause,
    pub confidence: Confidence,
    /// The failure's class, or the reason's code.
    pub code: String,
    pub location: Option<Location>,
    /// What went wrong, in one line.
    pub message: String,
    pub help: String,
    /// None where it belongs to the run as a whole.
    pub tests: Vec<TestId>,
    /// The tests that did not run, where this is a failure of a set-up.
    pub not_run: usize,
    pub because: Vec<Ground>,
    /// What would decide it, or make it surer.
    pub missing: Vec<String>,
    /// The heal that has verified edits for it.
    pub heal_id: Option<RunId>,
    /// What agents have said of its tests. It changes nothing above.
    pub opinions: Vec<Opinion>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "OpinionAuthor")]
pub enum Author {
    Agent,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Opinion {
    pub by: Author,
    pub test: TestId,
    pub cause: Cause,
    pub confidence: Confidence,
    pub why: String,
    /// Ids in the test's pack.
    pub cites: Vec<String>,
    /// Of the run's receipt.
    pub run_digest: Digest,
    /// Of the test's id and the source that it ran on.
    pub test_digest: Digest,
    pub pack_digest: Digest,
}
