//! What an executor saw beyond the stored facts. It names no framework, and reasons are drawn from it.

use serde::Deserialize;
use truegreen_evidence::{AttemptStatus, Location, TestId};

use crate::{Account, Framework};

#[derive(Debug, Clone, Default)]
pub struct ObservedPlan {
    pub framework: Framework,
    /// The specs, their imports and the config.
    pub loaded_files: Vec<String>,
    /// The files and folders that the framework and its reporters write.
    pub outputs: Vec<String>,
    /// Where `.only` stands, and how many declared tests are not in the plan beside it.
    pub focused: Vec<Location>,
    pub unfocused: usize,
    /// The tests that a reporter took out of the plan.
    pub dropped: Vec<Location>,
    /// Where tests were declared, whether or not they are in the plan. None where that could not be watched.
    pub declared: Option<Vec<Location>>,
    /// Specs that the user named, and that no loaded file answers to.
    pub missing_files: Vec<String>,
    /// A reporter of the user's redraws the terminal, so lines of ours would garble it.
    pub redraws_terminal: bool,
    /// Each of the app's servers has answered.
    pub servers_are_up: bool,
}

#[derive(Debug, Clone)]
pub struct ObservedAttempt {
    pub test: TestId,
    pub attempt: u32,
    pub status: AttemptStatus,
    /// It was declared to fail, or became so as it ran.
    pub expects_failure: bool,
    /// False where the executor could not watch assertions, so that having none means nothing.
    pub checks_are_known: bool,
    pub checks: Vec<Check>,
    pub raised: Vec<Raised>,
    pub modifiers: Vec<Modifier>,
    /// Waits on a condition in the body.
    pub waits: Vec<Location>,
    /// Those of them that failed the last time that they ran.
    pub failed_waits: Vec<Location>,
    pub goals: Vec<ObservedGoal>,
    /// How often the body acted on a page or a server.
    pub actions: u64,
    /// The snapshot files that it compared with.
    pub snapshots: Vec<ObservedSnapshot>,
    pub ignores_snapshots: bool,
    /// The servers that it visited, where the run was asked to note them.
    pub origins: Vec<String>,
    /// Those that name a requirement or a claim.
    pub annotations: Vec<Annotation>,
    /// Of a YAML case, which speaks for itself.
    pub account: Option<Account>,
    /// Whose language its source is in.
    pub framework: Framework,
}

impl ObservedAttempt {
    pub fn of_case(test: TestId, attempt: u32, status: AttemptStatus, account: Account) -> Self {
        Self { account: Some(account), ..Self::blank(test, attempt, status) }
    }

    pub(crate) fn blank(test: TestId, attempt: u32, status: AttemptStatus) -> Self {
        Self {
            test,
            attempt,
            status,
            expects_failure: false,
            checks_are_known: false,
            checks: Vec::new(),
            raised: Vec::new(),
            modifiers: Vec::new(),
            waits: Vec::new(),
            failed_waits: Vec::new(),
            goals: Vec::new(),
            actions: 0,
            snapshots: Vec::new(),
            ignores_snapshots: false,
            origins: Vec::new(),
            annotations: Vec::new(),
            account: None,
            framework: Framework::default(),
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Annotation {
    pub is_claim: bool,
    pub text: String,
    /// The test had it from its start. One that is added later is about the next assertion.
    pub is_declared: bool,
}

/// `Before` and `After` are the hooks and fixtures around the test's body.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    Before,
    Body,
    After,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckState {
    Passed,
    Failed,
    Pending,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SubjectKind {
    Locator,
    Promise,
    Error,
    Value,
}

/// The runs of one assertion that went the same way.
#[derive(Debug, Clone)]
pub struct Check {
    pub location: Location,
    /// The project's frames when it first failed, innermost first.
    pub failed_in: Vec<Location>,
    /// The project's calls that led to it.
    pub via: Vec<Location>,
    /// Where `every` was called on an empty list since it last ran.
    pub empty_lists: Vec<Location>,
    pub facts: CheckFacts,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CheckFacts {
    /// None when `expect(value)` was never given one.
    pub matcher: Option<String>,
    pub negated: bool,
    pub phase: Phase,
    pub state: CheckState,
    /// It returned a promise that nothing waited for.
    pub floating: bool,
    /// It was still going when the test's body returned.
    pub outlived_body: bool,
    /// It ran inside another assertion, which decides what its result means.
    pub nested: bool,
    #[serde(default)]
    pub oracle: bool,
    /// The positions of the annotations that were added just before it.
    #[serde(default)]
    pub annotations: Vec<usize>,
    pub subject_kind: SubjectKind,
    /// The same for assertions on the same element or page. Never stored: it may hold page text.
    pub subject: Option<String>,
    /// Positions in the attempt's order of events.
    pub first: u64,
    pub last: u64,
    pub times: u64,
}

/// An error that reached the framework.
#[derive(Debug, Clone)]
pub struct Raised {
    pub phase: Phase,
    pub order: u64,
    pub class: truegreen_evidence::FailureClass,
    pub location: Option<Location>,
    /// The assertion that it is the failure of, and its matcher.
    pub check: Option<(Location, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ModifierKind {
    Skip,
    Fixme,
    Fail,
}

#[derive(Debug, Clone)]
pub struct ObservedGoal {
    pub location: Option<Location>,
    pub phase: Phase,
    /// When it ended, in the attempt's order of events. None if the test did not wait for that.
    pub order: Option<u64>,
}

/// A skip or an expected failure that took effect.
#[derive(Debug, Clone)]
pub struct Modifier {
    pub kind: ModifierKind,
    pub location: Option<Location>,
    pub has_reason: bool,
    /// None when it was declared before the attempt began.
    pub phase: Option<Phase>,
    pub order: u64,
}

#[derive(Debug, Clone, Deserialize)]
pub struct ObservedSnapshot {
    pub file: String,
    pub written: bool,
}
