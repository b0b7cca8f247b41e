//! All that is told of a run.

use std::collections::BTreeMap;
use std::time::UNIX_EPOCH;

use serde::Serialize;
use truegreen_evidence::gate::GateAnswer;
use truegreen_evidence::pack::Pack;
use truegreen_evidence::text::word;
use truegreen_evidence::{
    Attempt, Counts, Digest, Failure, Group, Outcome, PlannedTest, Reason, RunId, SuiteRef, TestId, TestResult,
    TestStatus,
};

pub struct Dossier<'a> {
    pub heading: Heading,
    pub tests: Vec<Test>,
    /// These two belong to the run as a whole.
    pub failures: Vec<Failure>,
    pub reasons: Vec<Reason>,
    pub groups: Vec<Group>,
    /// The oldest first, up to this run.
    pub trends: Vec<Trend>,
    pub records: Vec<RecordCard>,
    /// The latest that weighed this run.
    pub gate: Option<SignedGate>,
    pub pack: &'a dyn Fn(&TestId) -> Option<Pack>,
    /// A file that a pack names.
    pub file: &'a dyn Fn(&str) -> Option<Vec<u8>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Heading {
    pub project: String,
    pub run_id: RunId,
    pub outcome: Outcome,
    pub suite: SuiteRef,
    pub is_full: bool,
    pub commit: Option<String>,
    pub started_at: String,
    pub duration_ms: u64,
    pub assertions: u64,
    pub tools: BTreeMap<String, String>,
    /// The run's folder from the project's root, with a slash at its end.
    pub folder: String,
    pub receipt: String,
    pub receipt_digest: Digest,
    pub source: Digest,
    /// Who signed, in words.
    pub signer: String,
    /// What qualifies the verdict, such as a server that the run did not start.
    pub remarks: Vec<String>,
}

impl Heading {
    pub(crate) fn started_at_ms(&self) -> u64 {
        let since = humantime::parse_rfc3339(&self.started_at).ok().and_then(|at| at.duration_since(UNIX_EPOCH).ok());
        since.unwrap_or_default().as_millis() as u64
    }
}

pub struct SignedGate {
    pub id: RunId,
    pub created_at: String,
    /// From the project's root.
    pub receipt: String,
    pub answer: GateAnswer,
}

pub struct Test {
    pub plan: PlannedTest,
    pub result: TestResult,
    pub attempts: Vec<Attempt>,
    /// Also of one that then passed on a retry.
    pub failure: Option<Failure>,
    /// Those that block or warn.
    pub reasons: Vec<Reason>,
    /// In the runs before, the oldest first.
    pub past: Vec<Standing>,
}

/// A test's status, once the reasons to doubt it are counted in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Failed,
    Unproven,
    Flaky,
    Passed,
    Skipped,
}

impl Standing {
    pub const ALL: [Self; 5] = [Self::Failed, Self::Unproven, Self::Flaky, Self::Passed, Self::Skipped];

    pub fn of(status: TestStatus, failure: Option<&Failure>, is_blocked: bool) -> Self {
        match status {
            TestStatus::Failed if failure.is_some_and(|it| it.class.is_an_answer()) => Self::Failed,
            TestStatus::Failed | TestStatus::Interrupted | TestStatus::NotRun => Self::Unproven,
            _ if is_blocked => Self::Unproven,
            TestStatus::Flaky => Self::Flaky,
            TestStatus::Passed => Self::Passed,
            TestStatus::Skipped => Self::Skipped,
        }
    }
}

impl Test {
    pub fn standing(&self) -> Standing {
        Standing::of(self.result.status, self.failure.as_ref(), self.reasons.iter().any(Reason::blocks))
    }
}

impl Dossier<'_> {
    /// What ties an export to its receipt, and to its gate.
    pub(crate) fn provenance(&self) -> Vec<(&'static str, String)> {
        let of_run = [
            ("runId", self.heading.run_id.to_string()),
            ("outcome", word(self.heading.outcome)),
            ("receipt", self.heading.receipt.clone()),
            ("receiptSha256", self.heading.receipt_digest.as_str().to_owned()),
        ];
        let of_gate =
            self.gate.iter().flat_map(|it| [("gate", word(it.answer.outcome)), ("gateReceipt", it.receipt.clone())]);
        of_run.into_iter().chain(of_gate).collect()
    }

    pub(crate) fn number(&self, standing: Standing) -> usize {
        self.tests.iter().filter(|test| test.standing() == standing).count()
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Trend {
    pub run_id: RunId,
    pub outcome: Outcome,
    pub started_at: String,
    pub duration_ms: u64,
    pub counts: Counts,
}

/// A heal, prove or confirm record.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RecordCard {
    pub kind: &'static str,
    pub id: RunId,
    pub outcome: String,
    pub tone: Tone,
    pub created_at: String,
    pub is_of_this_source: bool,
    pub summary: String,
    pub notes: Vec<Note>,
}

#[derive(Serialize)]
pub struct Note {
    pub tone: Tone,
    pub place: String,
    pub text: String,
    /// Before and after.
    pub edit: Option<[String; 2]>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tone {
    Good,
    Bad,
    Open,
}
