//! The answer about shipping, as it is signed and shown. This is a stored format: add, never change.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::count;
use crate::{Digest, Location, RunId, Severity, SuiteRef, TestId};

/// The worst first. `waiting` needs a person's approval.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum GateOutcome {
    NotReady,
    Waiting,
    ReadyWithRisks,
    Ready,
}

/// What something does to the gate: `block` makes it not ready, `approve` has it wait for a person, `risk` makes it
/// ready with risks, and `allow` is only shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "GateWeight")]
pub enum Weight {
    Block,
    Approve,
    Risk,
    Allow,
}

impl Weight {
    pub fn outcome(self) -> GateOutcome {
        match self {
            Self::Block => GateOutcome::NotReady,
            Self::Approve => GateOutcome::Waiting,
            Self::Risk => GateOutcome::ReadyWithRisks,
            Self::Allow => GateOutcome::Ready,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GateReason {
    /// Its code, and for some what it is about, as in `defect:1a2b3c4d`.
    pub id: String,
    pub code: String,
    /// After any waiver.
    pub weight: Weight,
    pub location: Option<Location>,
    pub message: String,
    pub help: String,
    /// What a person runs to approve, attest or waive it.
    pub command: Option<String>,
    /// When its waiver runs out.
    pub waived_until: Option<String>,
    /// What a waiver of it would cover.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<String>,
}

impl GateReason {
    pub fn digest(&self) -> Digest {
        Digest::of_parts([&self.id].into_iter().chain(&self.items))
    }
}

/// A manual claim is `waiting` or `attested`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ClaimStatus {
    Failed,
    Unproven,
    Waiting,
    Attested,
    Proven,
}

/// What a test showed of a claim. Only `passed` proves it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "ClaimShowing")]
pub enum Showing {
    Failed,
    Passed,
    /// The test failed elsewhere.
    TestFailed,
    /// A reason blocks the test.
    Doubted,
    /// The claim needs an oracle, and the assertion is none.
    NoOracle,
    /// The requirement had another text then.
    Outdated,
    /// The run earns nothing.
    NotCounted,
    NotReached,
    Skipped,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClaimEvidence {
    pub test: TestId,
    pub title: String,
    pub project: String,
    pub profile: Option<String>,
    pub run_id: RunId,
    /// Of the assertion.
    pub location: Location,
    pub oracle: bool,
    pub showing: Showing,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GateClaim {
    pub requirement: String,
    pub id: String,
    pub description: String,
    pub status: ClaimStatus,
    /// The most telling few.
    pub evidence: Vec<ClaimEvidence>,
    /// How many tests link to it.
    pub tests: usize,
}

/// `approved` is an assumed requirement whose present text a person has approved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "RequirementStatus")]
pub enum Authority {
    Authoritative,
    Approved,
    Assumed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GateRequirement {
    pub id: String,
    pub title: Option<String>,
    pub reference: Option<String>,
    pub revision: Option<String>,
    pub priority: Severity,
    pub status: Authority,
    pub location: Location,
    pub digest: Digest,
}

/// A run, or something that was handed in as one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GateRun {
    /// Its id, or the path that was given.
    pub name: String,
    pub run_id: Option<RunId>,
    pub suite: Option<SuiteRef>,
    pub receipt_digest: Option<Digest>,
    /// Whether the config lists the key that signed it.
    pub trusted: bool,
    /// Why its passes earn nothing. Null where they count.
    pub set_aside: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ClaimCounts {
    pub requirements: usize,
    pub claims: usize,
    pub proven: usize,
    pub attested: usize,
    pub failed: usize,
    pub unproven: usize,
    pub waiting: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GateAnswer {
    pub outcome: GateOutcome,
    pub counts: ClaimCounts,
    /// The heaviest first.
    pub reasons: Vec<GateReason>,
    pub requirements: Vec<GateRequirement>,
    pub claims: Vec<GateClaim>,
    pub runs: Vec<GateRun>,
    /// The digests of the config, the requirements, the approvals and the defects that it read, by path.
    pub files: std::collections::BTreeMap<String, Digest>,
}

impl GateAnswer {
    /// In one line.
    pub fn summary(&self) -> String {
        let ClaimCounts { requirements, claims, proven, attested, .. } = self.counts;
        let coverage = match (requirements, attested) {
            (0, _) => "no requirements".to_owned(),
            (_, 0) => format!("{proven} of {} proven", count(claims, "claim")),
            _ => format!("{proven} of {} proven, {attested} attested", count(claims, "claim")),
        };
        let numbered = |weight, word: &dyn Fn(usize) -> String| {
            Some(self.reasons.iter().filter(|it| it.weight == weight).count()).filter(|it| *it > 0).map(word)
        };
        let parts = [
            Some(coverage),
            numbered(Weight::Block, &|number| format!("{number} blocking")),
            numbered(Weight::Approve, &|number| format!("{number} for a person")),
            numbered(Weight::Risk, &|number| count(number, "risk")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }
}
