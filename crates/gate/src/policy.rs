//! How much each thing weighs at the gate.

use schemars::JsonSchema;
use serde::Deserialize;
use truegreen_evidence::Severity;
use truegreen_evidence::gate::Weight;
use truegreen_evidence::gate::Weight::{Block, Risk};

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BySeverity {
    /// What a critical one weighs.
    pub critical: Option<Weight>,
    /// What a high one weighs.
    pub high: Option<Weight>,
    /// What a medium one weighs.
    pub medium: Option<Weight>,
    /// What a low one weighs.
    pub low: Option<Weight>,
}

impl BySeverity {
    fn of(&self, severity: Severity, usual: [Weight; 4]) -> Weight {
        [self.critical, self.high, self.medium, self.low][severity as usize].unwrap_or(usual[severity as usize])
    }
}

/// What `gate` weighs, and how. A failed test, a failed claim and a suite that is not covered always block.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[schemars(rename = "GatePolicy")]
pub struct Policy {
    /// Count only runs that one of `signers` signed.
    pub trusted: bool,
    /// By the requirement's priority. The default is `block`, and `risk` for `low`.
    pub unproven_claims: BySeverity,
    /// Open ones. The default is `block` for `critical` and `high`, and `risk` below.
    pub defects: BySeverity,
    /// This and the rest are a `risk` by default.
    pub no_requirements: Weight,
    /// Tests that failed and then passed on the same source.
    pub flaky: Weight,
    /// Tests that pass on a reason that a person accepted.
    pub accepted: Weight,
    /// Tests with evidence that is missing, or that could not be watched in full.
    pub gaps: Weight,
    /// Faults that `prove` saw survive on this source.
    pub survivors: Weight,
    /// Test data that is still in the ledger.
    pub cleanup: Weight,
    /// Tests that passed only in a warm run.
    pub warm: Weight,
    /// Test files that differ from the last commit.
    pub uncommitted: Weight,
    /// Tests that passed only on a server that was already running.
    pub reused_server: Weight,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            trusted: false,
            unproven_claims: BySeverity::default(),
            defects: BySeverity::default(),
            no_requirements: Risk,
            flaky: Risk,
            accepted: Risk,
            gaps: Risk,
            survivors: Risk,
            cleanup: Risk,
            warm: Risk,
            uncommitted: Risk,
            reused_server: Risk,
        }
    }
}

impl Policy {
    pub(crate) fn of_claim(&self, priority: Severity) -> Weight {
        self.unproven_claims.of(priority, [Block, Block, Block, Risk])
    }

    pub(crate) fn of_defect(&self, severity: Severity) -> Weight {
        self.defects.of(severity, [Block, Block, Risk, Risk])
    }

    fn weights(&self) -> impl Iterator<Item = (String, Weight)> {
        let plain = [
            ("trusted", if self.trusted { Block } else { Weight::Allow }),
            ("noRequirements", self.no_requirements),
            ("flaky", self.flaky),
            ("accepted", self.accepted),
            ("gaps", self.gaps),
            ("survivors", self.survivors),
            ("cleanup", self.cleanup),
            ("warm", self.warm),
            ("uncommitted", self.uncommitted),
            ("reusedServer", self.reused_server),
        ];
        let graded = Severity::ALL.into_iter().flat_map(|(name, it)| {
            [(format!("unprovenClaims.{name}"), self.of_claim(it)), (format!("defects.{name}"), self.of_defect(it))]
        });
        plain.into_iter().map(|(key, weight)| (key.to_owned(), weight)).chain(graded)
    }

    /// The keys under which it asks for less than `before` did.
    pub fn lighter_than(&self, before: &Self) -> Vec<String> {
        self.weights().zip(before.weights()).filter(|(now, before)| now.1 > before.1).map(|(now, _)| now.0).collect()
    }
}
