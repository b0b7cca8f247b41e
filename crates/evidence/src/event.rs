//! The facts of a run, as they are stored in its log. This is a released format: add, never change.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Capture, Chosen, Decision, Digest, Failure, GoalResult, Links, Location, MergedShard, ProfileRef, Reason, RunId,
    Shard, TestId,
};

/// The version of the log's format, stated by its first event.
pub const LOG_VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    /// Counts from 1, with no gap.
    pub seq: u64,
    pub run: RunId,
    /// Milliseconds since the run started.
    pub at_ms: u64,
    pub witness: Witness,
    #[serde(flatten)]
    pub fact: Fact,
}

/// Who saw a fact.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Witness {
    Supervisor,
    /// The framework's main process.
    Runner,
    /// The process that ran the test.
    Worker,
    /// The text of the tests.
    Source,
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Fact {
    RunStarted(Box<RunStart>),
    Policy(RunPolicy),
    /// What the executor was asked to run.
    Selection(Selection),
    /// The run is one part of a larger one.
    Shard(Shard),
    /// The run was put together from these.
    Merged {
        shards: Vec<MergedShard>,
    },
    /// The digests of the config's requirements, by id.
    Requirements {
        digests: BTreeMap<String, Digest>,
    },
    /// The tests were picked for their requirements or their defects.
    Chosen {
        tests: Vec<Chosen>,
    },
    /// Versions that are known only once the framework runs.
    Tools {
        versions: BTreeMap<String, String>,
    },
    /// A test ran on it.
    Device(Device),
    TestPlanned(PlannedTest),
    /// The plan is whole.
    PlanEnded,
    AttemptStarted {
        test: TestId,
        attempt: u32,
    },
    StepEnded {
        test: TestId,
        attempt: u32,
        name: String,
        passed: bool,
        duration_ms: u64,
    },
    Decided(Box<Decision>),
    GoalEnded(GoalResult),
    AttemptEnded(Attempt),
    /// It follows the end of its attempt.
    Linked(Links),
    Captured(Capture),
    /// Requests that failed and errors that came in tests that passed, which so explain no failure.
    Tolerated {
        signatures: Vec<String>,
    },
    /// A test was run again, with a fault or as a control. It is no part of the outcome.
    TrialEnded(Box<Trial>),
    /// A failure outside any test.
    RunFailure(Failure),
    Reason(Reason),
    /// The executor's own word that it came to its end. An exit code is no such word.
    ExecutorEnded,
    RunEnded(Box<RunEnd>),
    /// A kind from a later version.
    #[serde(other)]
    Unknown,
}

/// A phone or an emulator, as it was found before a test. What it did not tell is null.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Device {
    /// Its serial, or the name of the emulator.
    pub name: String,
    pub model: Option<String>,
    pub system: Option<String>,
    /// The run started it.
    pub owned: bool,
    /// As in `1080x2400 at 420 dpi`.
    pub display: Option<String>,
    pub posture: Option<String>,
    /// The app's package, with its installed version.
    pub build: Option<String>,
    /// It was driven by capabilities, and none of this was checked.
    pub experimental: bool,
}

/// Why a run exists. Only `test` runs count as results.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    Test,
    Probe,
    Verification,
    Fault,
    Revision,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunStart {
    pub version: u32,
    pub purpose: Purpose,
    /// RFC 3339 in UTC, with microseconds, so that it sorts as text.
    pub started_at: String,
    pub suite: SuiteRef,
    /// Where the executor ran, from the project's root.
    pub folder: String,
    pub args: Vec<String>,
    pub commit: Option<String>,
    pub source: Digest,
    /// Versions by name.
    pub tools: BTreeMap<String, String>,
    /// The browser that the user put in place of the configured one.
    pub browser_path: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile: Option<ProfileRef>,
}

/// How the run's reasons got their levels.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunPolicy {
    pub strict: bool,
    /// The caller exited with the framework's code, whatever the outcome.
    pub report_only: bool,
    /// The revision that the tests were compared with.
    pub since: Option<String>,
    /// The digests of the config, the accepted reasons and the permits, by path.
    pub files: BTreeMap<String, Digest>,
}

/// Which suite a run belongs to. Freshness and history keep suites apart.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct SuiteRef {
    /// Its name in truegreen's config, or `default`.
    pub name: String,
    /// The framework's config file, or the folder when there is none.
    pub config: String,
    /// The profile that it runs under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Selection {
    /// The plan is the whole suite.
    pub full: bool,
    /// Snapshots were rewritten or ignored on request, so a pass says nothing about them.
    pub snapshots_waived: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlannedTest {
    pub id: TestId,
    /// The titles of its groups and its own, joined by ` › `.
    pub title: String,
    pub file: String,
    pub project: String,
    /// Where it is declared, which may be in a helper.
    pub location: Location,
    /// It sets up or cleans up for other tests.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub support: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AttemptStatus {
    /// It ended as declared, which for an expected failure means that it failed.
    Passed,
    Failed,
    /// It was skipped on purpose.
    Skipped,
    /// It was passed over because something before it failed.
    NotRun,
    Interrupted,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attempt {
    pub test: TestId,
    /// Counts from 0.
    pub attempt: u32,
    pub status: AttemptStatus,
    /// The framework may try the test again after this attempt.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub retriable: bool,
    pub duration_ms: u64,
    pub assertions: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    /// Its assertions by position, as the worker saw them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<CheckedPlace>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slot: Option<Slot>,
}

/// Where and when an attempt ran.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Slot {
    /// Counts from 0.
    pub worker: u32,
    /// Since 1970, by its machine's clock.
    pub started_at_ms: u64,
    /// In a merged run. Counts from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Trial {
    pub test: TestId,
    /// The fault's id. None for a control.
    pub fault: Option<String>,
    /// How often the fault was handed to the page or the test.
    pub delivered: u32,
    /// The longest that any one wait could take. None where the test's own timeouts stood.
    pub patience_ms: Option<u64>,
    pub status: AttemptStatus,
    pub duration_ms: u64,
    pub failure: Option<Failure>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CheckedPlace {
    pub location: Location,
    /// None where the assertion was never given one.
    pub matcher: Option<String>,
    pub passed: u64,
    pub failed: u64,
    /// It had not ended when the test did.
    pub pending: u64,
    /// It ran inside another assertion, which decides what a failure of it means.
    pub nested: bool,
}

/// Why a run was stopped early.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Interruption {
    Signal,
    Cancel,
    Deadline,
    /// The executor's main process was killed from outside.
    Killed,
}

/// Who started the app's server. One that is `reused` or `external` may be serving other code. One that is `kept` was
/// started by an earlier warm run, and was found to be up to date.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AppServer {
    Started,
    Kept,
    Reused,
    External,
    #[default]
    None,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunEnd {
    pub interruption: Option<Interruption>,
    /// The source digest afterwards, without the files that the run created.
    pub source: Digest,
    /// Whether the result also holds for that digest: the run changed no code.
    pub stands_for_end: bool,
    /// Files that the tests loaded and that the source digest leaves out.
    pub inputs: BTreeMap<String, Digest>,
    pub app_server: AppServer,
    /// The exit code of the framework itself.
    pub runner_exit: Option<i32>,
    /// What could not be watched in this run.
    pub not_observed: Vec<String>,
    /// It ran in processes that were started ahead of it.
    #[serde(default)]
    pub warm: bool,
}
