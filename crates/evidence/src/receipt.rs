//! Receipts: what is signed of a run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::statement::Statement;
use crate::{
    AppServer, Counts, Digest, Level, MergedShard, ModelCall, Outcome, Problem, ProfileRef, PublicKey, Purpose, Record,
    RecordKind, RunId, RunPolicy, Shard, SigningKey, SuiteRef, Tally,
};

pub const RECEIPT_FILE: &str = "receipt.json";
pub const EVENTS_FILE: &str = "events.jsonl";

const PREDICATE_TYPE: &str = "urn:truegreen:receipt:run:1";

/// What a receipt says. It holds digests and counts; all that a test or a page said stays in the events.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Predicate {
    pub run_id: RunId,
    pub purpose: Purpose,
    pub outcome: Outcome,
    pub interrupted: bool,
    pub counts: Counts,
    /// How many reasons there were, by level and code.
    pub reasons: BTreeMap<Level, BTreeMap<String, usize>>,
    /// How many of those that are off were accepted. The config turned off the rest.
    pub accepted: usize,
    pub policy: RunPolicy,
    pub started_at: String,
    pub duration_ms: u64,
    pub commit: Option<String>,
    pub source: SourceState,
    pub suite: SuiteRef,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile: Option<ProfileRef>,
    pub full: bool,
    pub snapshots_waived: bool,
    pub folder: String,
    pub args: Vec<String>,
    pub tools: BTreeMap<String, String>,
    pub browser_path: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub devices: Vec<crate::Device>,
    pub app_server: AppServer,
    pub not_observed: Vec<String>,
    #[serde(default)]
    pub warm: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shards: Vec<MergedShard>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<ModelCall>,
    pub events: EvidenceFile,
    pub evidence: Vec<EvidenceFile>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceState {
    pub start: Digest,
    pub end: Digest,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct EvidenceFile {
    /// From the run's folder.
    pub path: String,
    pub sha256: Digest,
}

impl Predicate {
    /// None for a log that has no start or no end.
    pub fn of(run: &RunId, tally: &Tally, events: Digest, evidence: Vec<EvidenceFile>) -> Option<Self> {
        let (start, end, verdict) = (tally.start.clone()?, tally.end.clone()?, tally.verdict());
        let mut reasons: BTreeMap<Level, BTreeMap<String, usize>> = BTreeMap::new();
        let accepted = verdict.reasons.iter().filter(|reason| reason.accepted).count();
        for reason in verdict.reasons {
            *reasons.entry(reason.level).or_default().entry(reason.code).or_default() += 1;
        }
        Some(Self {
            run_id: run.clone(),
            purpose: start.purpose,
            outcome: verdict.outcome,
            interrupted: tally.is_interrupted(),
            counts: verdict.counts,
            reasons,
            accepted,
            policy: tally.policy.clone(),
            started_at: start.started_at,
            duration_ms: tally.last_at_ms,
            commit: start.commit,
            source: SourceState { start: start.source, end: end.source },
            suite: start.suite,
            profile: start.profile,
            full: tally.selection.full,
            snapshots_waived: tally.selection.snapshots_waived,
            folder: start.folder,
            args: start.args,
            tools: start.tools,
            browser_path: start.browser_path,
            devices: tally.devices.clone(),
            app_server: end.app_server,
            not_observed: end.not_observed,
            warm: end.warm,
            shard: tally.shard.clone(),
            shards: tally.shards.clone(),
            decisions: tally.decisions.iter().map(|decision| decision.call.clone()).collect(),
            events: EvidenceFile { path: EVENTS_FILE.to_owned(), sha256: events },
            evidence,
        })
    }
}

/// A receipt whose signature holds.
#[derive(Debug, Clone, PartialEq)]
pub struct Receipt {
    pub predicate: Predicate,
    pub signer: PublicKey,
}

impl Receipt {
    /// The bytes of the receipt's file.
    pub fn seal(predicate: &Predicate, key: &SigningKey) -> Vec<u8> {
        Statement::seal(PREDICATE_TYPE, &predicate.source.start, predicate, key)
    }

    /// Fails with `receipt-changed`, with `not-a-run` for a record, or with `newer-format` for a sound receipt that we
    /// cannot read.
    pub fn open(bytes: &[u8]) -> Result<Self, Problem> {
        let statement = Statement::open(bytes)?;
        if let Ok(record) = Record::of(&statement) {
            let message = format!("{} is the record of a {}, and no run.", record.id, record.kind.name());
            let help = match record.kind {
                RecordKind::Heal => format!("`truegreen heal --from {}` shows it.", record.id),
                _ => format!("`truegreen verify {}` checks it, and its `evidence` folder has the report.", record.id),
            };
            return Err(Problem::new("not-a-run", message, help));
        }
        let predicate = statement.predicate(PREDICATE_TYPE, |predicate: &Predicate| &predicate.source.start)?;
        Ok(Self { predicate, signer: statement.signer })
    }
}
