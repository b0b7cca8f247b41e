//! Records: what is signed of work that rests on several runs. This is a stored format: add, never change.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::statement::Statement;
use crate::{Digest, EvidenceFile, PublicKey, Result, RunId, SigningKey};

const PREDICATE_TYPE: &str = "urn:truegreen:receipt:record:1";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RecordKind {
    Heal,
    Prove,
    Confirm,
    Cleanup,
    Triage,
    Gate,
}

impl RecordKind {
    /// The command that makes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Heal => "heal",
            Self::Prove => "prove",
            Self::Confirm => "confirm",
            Self::Cleanup => "cleanup",
            Self::Triage => "triage",
            Self::Gate => "gate",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub id: RunId,
    pub kind: RecordKind,
    pub outcome: String,
    /// RFC 3339 in UTC, with microseconds.
    pub created_at: String,
    /// The source digest before the work.
    pub source: Digest,
    pub runs: Vec<NamedRun>,
    pub evidence: Vec<EvidenceFile>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NamedRun {
    pub run_id: RunId,
    /// Of the run's receipt.
    pub sha256: Digest,
}

impl Record {
    pub fn seal(&self, key: &SigningKey) -> Vec<u8> {
        Statement::seal(PREDICATE_TYPE, &self.source, self, key)
    }

    pub fn open(bytes: &[u8]) -> Result<(Self, PublicKey)> {
        let statement = Statement::open(bytes)?;
        Ok((Self::of(&statement)?, statement.signer))
    }

    pub(crate) fn of(statement: &Statement) -> Result<Self> {
        statement.predicate(PREDICATE_TYPE, |record: &Self| &record.source)
    }
}
