//! What `python/truegreen_pytest` and `js/cypress` send.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use truegreen_evidence::{AttemptStatus, CheckedPlace, Failure, Slot, TestId};

use crate::playwright::{Place, Printed};
use crate::{
    Check, CheckFacts, CheckState, Framework, Modifier, ModifierKind, ObservedAttempt, Phase, Raised, SubjectKind,
};

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Message {
    Tools {
        versions: BTreeMap<String, String>,
    },
    /// Answer: whether the tests may start, or null to ask again.
    Ready {
        is_late: bool,
    },
    /// Cypress tells of a test only as it comes to it, so its plan is whole at its end.
    Tests {
        tests: Vec<Test>,
    },
    Planned {
        files: Vec<PathBuf>,
        outputs: Vec<PathBuf>,
        dropped: Vec<Place>,
    },
    Loaded {
        files: Vec<PathBuf>,
    },
    NotObserved {
        what: String,
    },
    /// The framework would not start.
    Refused {
        message: String,
    },
    Error(Thrown),
    Began {},
    Locators {
        typed: Vec<String>,
        question: Value,
    },
    /// Answer: false to have it taken again.
    Screenshot {
        typed: Vec<String>,
        shot: Value,
        is_last_try: bool,
    },
    Ended(Box<Ended>),
    Finished,
}

#[derive(Debug, Deserialize)]
pub struct Test {
    pub key: String,
    pub file: PathBuf,
    pub titles: Vec<String>,
    /// Where it is declared.
    pub line: Option<Place>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Thrown {
    /// Its class and those that it extends.
    pub types: Vec<String>,
    pub message: String,
    pub at: Option<Place>,
    /// It ended a wait whose last look found no element.
    pub found_nothing: bool,
}

/// The runs of one assertion.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Checked {
    at: Place,
    matcher: String,
    phase: Phase,
    nested: bool,
    passed: u64,
    failed: u64,
    /// The last of them failed.
    ends_failed: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skip {
    at: Option<Place>,
    has_reason: bool,
    /// The test had begun.
    is_late: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ended {
    pub key: String,
    pub status: AttemptStatus,
    pub duration_ms: u64,
    #[serde(default)]
    pub retriable: bool,
    #[serde(default)]
    pub expects_failure: bool,
    /// As it was raised, whatever the status says.
    pub error: Option<Thrown>,
    pub skip: Option<Skip>,
    /// None where they could not be watched.
    pub checks: Option<Vec<Checked>>,
    /// What it waited for or found, with success, after its last action.
    #[serde(default)]
    pub waits: Vec<Place>,
    #[serde(default)]
    pub typed: Vec<String>,
    #[serde(default)]
    pub output: Printed,
    #[serde(default)]
    pub trail: Value,
    pub slot: Option<Slot>,
}

impl Ended {
    pub fn checked_places(&self, root: &Path) -> Vec<CheckedPlace> {
        let place = |it: &Checked| CheckedPlace {
            location: it.at.within(root),
            matcher: Some(it.matcher.clone()),
            passed: it.passed,
            failed: it.failed,
            pending: 0,
            nested: it.nested,
        };
        self.checks.iter().flatten().map(place).collect()
    }

    pub fn observed(
        &self,
        test: TestId,
        attempt: u32,
        framework: Framework,
        raised: &Failure,
        root: &Path,
    ) -> ObservedAttempt {
        let check = |it: &Checked| Check {
            location: it.at.within(root),
            failed_in: Vec::new(),
            via: Vec::new(),
            empty_lists: Vec::new(),
            facts: CheckFacts {
                matcher: Some(it.matcher.clone()),
                negated: false,
                phase: it.phase,
                state: if it.ends_failed { CheckState::Failed } else { CheckState::Passed },
                floating: false,
                outlived_body: false,
                nested: it.nested,
                oracle: false,
                annotations: Vec::new(),
                subject_kind: SubjectKind::Value,
                subject: None,
                first: 0,
                last: 0,
                times: it.passed + it.failed,
            },
        };
        let skip = |it: &Skip| Modifier {
            kind: ModifierKind::Skip,
            location: it.at.as_ref().map(|place| place.within(root)),
            has_reason: it.has_reason,
            phase: it.is_late.then_some(Phase::Body),
            order: 0,
        };
        let raised = Raised {
            phase: Phase::Body,
            order: 0,
            class: raised.class,
            location: raised.location.clone(),
            check: None,
        };
        ObservedAttempt {
            framework,
            expects_failure: self.expects_failure,
            checks_are_known: self.checks.is_some(),
            checks: self.checks.iter().flatten().map(check).collect(),
            raised: self.error.iter().map(|_| raised.clone()).collect(),
            modifiers: self.skip.iter().map(skip).collect(),
            waits: self.waits.iter().map(|place| place.within(root)).collect(),
            ..ObservedAttempt::blank(test, attempt, self.status)
        }
    }
}
