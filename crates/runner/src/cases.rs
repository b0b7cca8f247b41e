//! What passes between a run and its YAML cases, whichever process plays them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use truegreen_evidence::text::shorten;
use truegreen_evidence::{
    CheckedPlace, ClaimCheck, Failure, FailureClass, Link, Location, Reason, Redactor, Result, TestId,
};

use crate::Journal;
use crate::playwright::LONGEST_MESSAGE;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cases {
    /// By their paths from the project's root.
    pub files: BTreeMap<String, CaseSource>,
    pub may_run_commands: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CaseSource {
    pub needs_a_page: bool,
    /// Of its own file and of those that it calls. They are read once, after the source digest is taken.
    pub texts: BTreeMap<String, String>,
}

/// A case's own word on one attempt. Nothing in it is redacted yet.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Account {
    pub fault: Option<Fault>,
    pub checks: Vec<CheckedPlace>,
    pub reasons: Vec<Reason>,
    pub requirements: Vec<Link>,
    pub claims: Vec<ClaimCheck>,
    pub typed: Vec<String>,
    pub output: String,
    pub omitted: u64,
    /// Its steps and requests.
    pub trail: Value,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fault {
    /// None where a page's own error tells.
    pub class: Option<FailureClass>,
    pub message: String,
    pub location: Location,
}

impl Account {
    pub fn assertions(&self) -> u64 {
        self.checks.iter().map(|check| check.passed + check.failed).sum()
    }

    /// `of_page` is the failure as the framework saw it.
    pub fn failure(&self, test: &TestId, of_page: Option<Failure>, redactor: &Redactor) -> Option<Failure> {
        let Some(Fault { class, message, location }) = &self.fault else { return of_page };
        let (test, location) = (Some(test.clone()), Some(location.clone()));
        Some(match of_page.filter(|_| class.is_none()) {
            Some(of_page) => Failure { location, ..of_page },
            None => {
                let message = shorten(&redactor.redact(message), LONGEST_MESSAGE);
                Failure { test, class: class.unwrap_or(FailureClass::Crash), message, location }
            }
        })
    }

    pub fn keep_output(&self, attempt: (&TestId, u32), redactor: &Redactor, journal: &mut dyn Journal) -> Result<()> {
        match self.output.is_empty() {
            true => Ok(()),
            false => journal.printed(Some(attempt), redactor.redact(&self.output), self.omitted),
        }
    }
}
