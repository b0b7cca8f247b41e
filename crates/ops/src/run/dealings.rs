//! A run's dealings with its environment.

use std::sync::Arc;

use truegreen_environment::{Environment, Leftover, TestData};
use truegreen_evidence::{Level, Reason, Redactor, RunId};
use truegreen_store::Store;

use super::captures::Captures;
use super::preflight::Preflight;

pub struct Dealings {
    pub preflight: Preflight,
    pub test_data: TestData,
    /// An inner run keeps none.
    pub captures: Option<Captures>,
    /// For reasons, which quote the source.
    pub redactor: Redactor,
}

impl Dealings {
    pub fn new(environment: Environment, store: &Store, run: &RunId, suite: &str, applies_fixes: bool) -> Self {
        let environment = Arc::new(environment);
        Self {
            captures: None,
            redactor: environment.secrets.redactor(),
            preflight: Preflight::new(environment.clone(), applies_fixes),
            test_data: TestData::new(environment, store.clone(), run.clone(), suite.to_owned()),
        }
    }

    /// Those that test data has given since the last call.
    pub fn take_reasons(&mut self) -> Vec<Reason> {
        let reason = |code, level, help| {
            move |Leftover { test, hook, message, location }| Reason {
                test,
                ..Reason::new(code, level, message, help).at(location, &hook)
            }
        };
        let denied =
            reason("effect-denied", Level::Block, "Leave this test out there, or make its data in another way.");
        let left = reason(
            "cleanup-failed",
            Level::Warn,
            "It stays in the ledger. Mend the cause, then run `truegreen cleanup`.",
        );
        self.test_data.denials.drain(..).map(denied).chain(self.test_data.leftovers.drain(..).map(left)).collect()
    }
}
