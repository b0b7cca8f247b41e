//! Receipts: an in-toto statement about the source, in a DSSE envelope.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    AppServer, Counts, Digest, Level, Outcome, Problem, PublicKey, Purpose, RunId, RunPolicy, SigningKey, SuiteRef,
    Tally,
};

pub const RECEIPT_FILE: &str = "receipt.json";
pub const EVENTS_FILE: &str = "events.jsonl";

const PAYLOAD_TYPE: &str = "application/vnd.in-toto+json";
const STATEMENT_TYPE: &str = "https://in-toto.io/Statement/v1";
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
    pub full: bool,
    pub snapshots_waived: bool,
    pub folder: String,
    pub args: Vec<String>,
    pub tools: BTreeMap<String, String>,
    pub browser_path: Option<String>,
    pub app_server: AppServer,
    pub not_observed: Vec<String>,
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
            full: tally.selection.full,
            snapshots_waived: tally.selection.snapshots_waived,
            folder: start.folder,
            args: start.args,
            tools: start.tools,
            browser_path: start.browser_path,
            app_server: end.app_server,
            not_observed: end.not_observed,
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

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope {
    payload_type: String,
    payload: String,
    signatures: [Signature; 1],
}

#[derive(Serialize, Deserialize)]
struct Signature {
    keyid: Digest,
    sig: String,
}

impl Envelope {
    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = serde_json::to_vec(self).expect("an envelope is plain data");
        bytes.push(b'\n');
        bytes
    }
}

/// DSSE's pre-authentication encoding: the bytes that are signed.
fn signed_bytes(payload: &[u8]) -> Vec<u8> {
    [format!("DSSEv1 {} {PAYLOAD_TYPE} {} ", PAYLOAD_TYPE.len(), payload.len()).as_bytes(), payload].concat()
}

impl Receipt {
    /// The bytes of the receipt's file.
    pub fn seal(predicate: &Predicate, key: &SigningKey) -> Vec<u8> {
        let mut statement = json!({
            "_type": STATEMENT_TYPE,
            "subject": [{ "name": "source", "digest": { "sha256": predicate.source.start } }],
            "predicateType": PREDICATE_TYPE,
            "predicate": predicate,
        });
        statement["predicate"]["signer"] = json!({ "publicKey": key.public().to_pem() });
        let payload = statement.to_string().into_bytes();
        let sig = BASE64_STANDARD.encode(key.sign(&signed_bytes(&payload)));
        Envelope {
            payload_type: PAYLOAD_TYPE.to_owned(),
            payload: BASE64_STANDARD.encode(payload),
            signatures: [Signature { keyid: key.public().id(), sig }],
        }
        .to_bytes()
    }

    /// Fails with `receipt-changed`, or with `newer-format` for a sound receipt that we cannot read.
    pub fn open(bytes: &[u8]) -> Result<Self, Problem> {
        let changed = |what: &str| {
            let help = "Restore the file from where the run was made, or run the tests again.";
            Problem::new("receipt-changed", format!("{RECEIPT_FILE} was changed: {what}."), help)
        };
        let envelope: Envelope = serde_json::from_slice(bytes).map_err(|_| changed("it is not a DSSE envelope"))?;
        // The signature covers the payload alone, so the bytes around it are held to the one form that we write.
        if envelope.to_bytes() != bytes || envelope.payload_type != PAYLOAD_TYPE {
            return Err(changed("its envelope is not as it was written"));
        }
        let unreadable = || changed("its statement cannot be read");
        let payload = BASE64_STANDARD.decode(&envelope.payload).map_err(|_| unreadable())?;
        let mut statement: Value = serde_json::from_slice(&payload).map_err(|_| unreadable())?;
        let key = statement["predicate"]["signer"]["publicKey"].as_str();
        let signer = key.and_then(PublicKey::parse).ok_or_else(unreadable)?;
        let [Signature { keyid, sig }] = &envelope.signatures;
        let holds = BASE64_STANDARD.decode(sig).is_ok_and(|sig| signer.has_signed(&signed_bytes(&payload), &sig));
        if !holds || *keyid != signer.id() {
            return Err(changed("its signature does not match"));
        }
        if statement["predicateType"] != PREDICATE_TYPE {
            let message =
                format!("{RECEIPT_FILE} is a {}, which this truegreen cannot read.", statement["predicateType"]);
            return Err(Problem::new("newer-format", message, "Update truegreen."));
        }
        let predicate: Predicate = serde_json::from_value(statement["predicate"].take()).map_err(|_| unreadable())?;
        if statement["subject"][0]["digest"]["sha256"] != predicate.source.start.as_str() {
            return Err(changed("its subject is not the source that ran"));
        }
        Ok(Self { predicate, signer })
    }
}
