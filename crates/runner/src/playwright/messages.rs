//! What the preload sends. `js/playwright/messages.ts` is the same list in TypeScript.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use truegreen_evidence::paths::relative;
use truegreen_evidence::{Location, Slot};

use super::BrowserStart;
use crate::schedule::Unit;
use crate::{Account, Annotation, Attachment, CheckFacts, ModifierKind, ObservedSnapshot, Phase, WebServer};

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Message {
    /// Playwright is about to print this and exit, before it has any reporter. Answer: "print" to let it.
    StartupError(Thrown),
    Configured(Configured),
    /// Answer: false while another run has one of the ports, and then whether to ask for the reusable servers.
    ClaimPorts {
        ports: Vec<u16>,
        reusable: Vec<WebServer>,
    },
    /// With no tags, the tests are not yet known. Answer: whether the run may go on, or "wait".
    Readiness {
        tags: Option<BTreeSet<String>>,
    },
    Stopped(Stopped),
    ProfileNotApplied,
    Device {
        device: truegreen_evidence::Device,
    },
    NotObserved {
        what: String,
    },
    TestData {
        key: String,
        question: serde_json::Value,
    },
    /// Answer: false to have it taken again.
    Screenshot {
        key: String,
        attempt: u32,
        typed: Vec<String>,
        shot: serde_json::Value,
        is_last_try: bool,
    },
    /// Answer: its files, or null.
    Serve(WebServer),
    /// Some of the tests of all shards.
    Unsplit {
        tests: Vec<Test>,
    },
    /// Those were all. Answer: the keys of this shard's tests, or null to leave the choice to Playwright.
    Split,
    /// The files of one project. Answer: their positions in the order to start them, or null.
    Order {
        units: Vec<Unit>,
        workers: usize,
        stops_early: bool,
    },
    /// The first headless Chromium of a worker.
    Launched(BrowserStart),
    Tests {
        tests: Vec<Test>,
    },
    Planned(Planned),
    Began {
        key: String,
        attempt: u32,
    },
    Ended(Box<Ended>),
    Step {
        key: String,
        attempt: u32,
        name: String,
        passed: bool,
        duration_ms: u64,
        typed: Vec<String>,
    },
    Locators {
        key: String,
        typed: Vec<String>,
        question: serde_json::Value,
    },
    Models {
        key: String,
        typed: Vec<String>,
        question: serde_json::Value,
    },
    Network {
        key: String,
        typed: Vec<String>,
        question: serde_json::Value,
    },
    /// Answer: the number of lanes.
    BeginTrials {
        tests: Vec<GroupedTest>,
        workers: usize,
        app_urls: Vec<String>,
    },
    /// Answer: the tests to run, "wait" or "done".
    NextTrial {
        lane: usize,
    },
    TrialEnded {
        lane: usize,
        attempts: Vec<Ended>,
        was_worker_new: bool,
    },
    Loaded {
        files: Vec<PathBuf>,
    },
    /// An error outside any test.
    Error(Thrown),
    Finished {
        status: String,
        output: Printed,
    },
}

#[derive(Debug, Clone, Deserialize)]
pub struct Place {
    pub file: PathBuf,
    pub line: u32,
    pub column: u32,
}

impl Place {
    pub fn within(&self, root: &Path) -> Location {
        Location { file: relative(&self.file, root), line: self.line.max(1), column: self.column.max(1) }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Thrown {
    /// With the messages of its causes.
    pub message: String,
    pub stack: String,
    pub location: Option<Place>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Configured {
    /// As the config left them, since it may load a `.env` file.
    pub variables: BTreeMap<String, String>,
    pub global_hooks: Vec<String>,
    pub reporters: Vec<String>,
    pub outputs: Vec<PathBuf>,
    pub base_url: Option<String>,
    pub has_servers: bool,
    pub fails_on_flaky: bool,
    /// Its number and their count.
    pub shard: Option<(u32, u32)>,
}

/// A request that the guard stopped.
#[derive(Debug, Deserialize)]
pub struct Stopped {
    /// None outside any test.
    pub key: Option<String>,
    pub reach: Reach,
    pub typed: Vec<String>,
    pub request: String,
    pub why: String,
    pub help: String,
}

/// Which tests may have needed it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reach {
    Test,
    File,
    Run,
}

#[derive(Debug, Deserialize)]
pub struct Test {
    /// Playwright's own id.
    pub key: String,
    pub project: String,
    pub file: PathBuf,
    pub titles: Vec<String>,
    pub repeat: u32,
    pub location: Place,
    pub support: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GroupedTest {
    pub key: String,
    pub job: usize,
    pub chain: Option<usize>,
    pub is_rationed: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Planned {
    pub files: Vec<PathBuf>,
    /// Where `.only` narrowed the plan.
    pub focused: Vec<Place>,
    pub unfocused: usize,
    pub dropped: Vec<Place>,
    pub declared: Option<Vec<Place>>,
    pub servers: usize,
    pub servers_started: usize,
    /// How many can be at work at once.
    pub workers: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    Passed,
    Failed,
    TimedOut,
    Skipped,
    Interrupted,
    #[serde(other)]
    Unknown,
}

/// One witness's word on an attempt.
#[derive(Debug, Clone, Deserialize)]
pub struct Word {
    pub status: Status,
    pub expected: Status,
    pub errors: Vec<Thrown>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ended {
    pub key: String,
    pub attempt: u32,
    pub retriable: bool,
    pub duration_ms: u64,
    /// After the user's reporters have had it.
    pub reported: Word,
    /// As the worker sent it. There is none after a crash, or for a test that never reached a worker.
    pub sent: Option<Word>,
    /// Whether the runner could listen to its workers at all.
    pub hears_workers: bool,
    pub seen: Option<Seen>,
    /// The modifiers of a test that no worker saw.
    pub declared: Vec<SeenModifier>,
    pub typed: Vec<String>,
    pub output: Printed,
    #[serde(default)]
    pub is_serial: bool,
    #[serde(default)]
    pub traces: Vec<PathBuf>,
    #[serde(default)]
    pub trail: serde_json::Value,
    #[serde(default)]
    pub compared: Vec<Attachment>,
    pub slot: Option<Slot>,
}

/// What the worker saw while the attempt ran.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Seen {
    /// Every error as it was raised, before a hook or fixture could clear it.
    pub raised: Vec<SeenError>,
    pub checks: Vec<SeenCheck>,
    pub modifiers: Vec<SeenModifier>,
    pub waits: Vec<Place>,
    pub failed_waits: Vec<Place>,
    pub goals: Vec<SeenGoal>,
    pub actions: u64,
    pub browser_ended: Option<BrowserEnd>,
    pub snapshots: Vec<ObservedSnapshot>,
    pub ignores_snapshots: bool,
    pub not_observed: Vec<String>,
    #[serde(default)]
    pub origins: Vec<String>,
    #[serde(default)]
    pub annotations: Vec<Annotation>,
    #[serde(default)]
    pub account: Option<Account>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BrowserEnd {
    /// It died before anyone had asked it to close.
    ByItself,
    /// It died while it was being closed, or exited cleanly unasked, as an app that quits does.
    Unclear,
}

#[derive(Debug, Deserialize)]
pub struct SeenError {
    #[serde(flatten)]
    pub error: Thrown,
    pub phase: Phase,
    pub order: u64,
    pub check: Option<FailedCheck>,
}

#[derive(Debug, Deserialize)]
pub struct FailedCheck {
    pub at: Place,
    pub matcher: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SeenCheck {
    pub at: Place,
    #[serde(default)]
    pub via: Vec<Place>,
    pub empty_lists: Vec<Place>,
    pub stack: String,
    #[serde(flatten)]
    pub facts: CheckFacts,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SeenModifier {
    pub kind: ModifierKind,
    pub at: Option<Place>,
    pub has_reason: bool,
    pub phase: Option<Phase>,
    pub order: u64,
}

#[derive(Debug, Deserialize)]
pub struct SeenGoal {
    pub at: Option<Place>,
    pub phase: Phase,
    pub order: Option<u64>,
}

#[derive(Debug, Default, Deserialize)]
pub struct Printed {
    /// All of it, or its start when there is a `tail`.
    pub text: String,
    pub tail: Option<String>,
    pub omitted: u64,
}
