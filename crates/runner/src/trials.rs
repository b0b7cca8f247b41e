//! Trials: once the baseline has run, tests are run again in the same process, with a fault or as a control.

use serde_json::Value;
use truegreen_evidence::{Failure, Result, TestId, Trial};

use crate::{ObservedAttempt, Question};

/// How the framework ran a test with others.
#[derive(Debug, Clone)]
pub struct Grouped {
    pub test: TestId,
    /// Tests of one job ran one after the other.
    pub job: usize,
    /// Tests of one chain were declared to need each other.
    pub chain: Option<usize>,
    /// The user limited what may run beside it.
    pub is_rationed: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Grouping {
    /// All but those that are skipped, or that set up or clean up for others.
    pub tests: Vec<Grouped>,
    pub workers: usize,
    /// Where the config says that the app is.
    pub app_urls: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum NextTrial {
    /// They belong to one job.
    Run {
        tests: Vec<TestId>,
        needs_new_worker: bool,
    },
    /// Ask again when another lane's trial has ended.
    Wait,
    Done,
}

#[derive(Debug, Clone)]
pub struct TrialAttempt {
    pub observed: ObservedAttempt,
    pub duration_ms: u64,
    pub failure: Option<Failure>,
}

/// Decides what is tried. A lane runs one trial at a time.
pub trait Trials {
    /// An attempt of the baseline has ended.
    fn observed(&mut self, attempt: &ObservedAttempt, duration_ms: u64);

    /// What a worker asks about its attempt and its requests.
    fn answer(&mut self, question: Question) -> Result<Value>;

    /// The baseline is over. Gives the number of lanes, which is 0 where nothing is to be tried.
    fn begin(&mut self, grouping: Grouping) -> usize;

    /// The faults that have been tried, and all of them.
    fn progress(&self) -> (usize, usize);

    fn next(&mut self, lane: usize) -> NextTrial;

    /// Gives what to record.
    fn ended(&mut self, lane: usize, attempts: Vec<TrialAttempt>, was_worker_new: bool) -> Option<Trial>;
}
