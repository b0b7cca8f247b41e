//! Carries the talk of trials between Playwright's runner and the journal.

use serde_json::{Value, json};
use truegreen_evidence::{Fact, Result, Witness};

use super::Playwright;
use crate::playwright::attempt::{observation, settle};
use crate::playwright::messages::{Ended, GroupedTest};
use crate::{Grouped, Grouping, Journal, NextTrial, TrialAttempt};

impl Playwright {
    pub(super) fn begin_trials(
        &mut self,
        tests: Vec<GroupedTest>,
        workers: usize,
        app_urls: Vec<String>,
        journal: &mut dyn Journal,
    ) -> Value {
        let grouped = |GroupedTest { key, job, chain, is_rationed }| {
            let test = self.tests.get(&key)?.0.clone();
            self.trial_keys.insert(test.clone(), key);
            Some(Grouped { test, job, chain, is_rationed })
        };
        let grouping = Grouping { tests: tests.into_iter().filter_map(grouped).collect(), workers, app_urls };
        journal.trials().filter(|_| !self.is_red).map_or(0, |trials| trials.begin(grouping)).into()
    }

    pub(super) fn next_trial(&self, lane: usize, journal: &mut dyn Journal) -> Value {
        match journal.trials().map_or(NextTrial::Done, |trials| trials.next(lane)) {
            NextTrial::Run { tests, needs_new_worker } => {
                let keys: Vec<&String> = tests.iter().filter_map(|test| self.trial_keys.get(test)).collect();
                json!({ "keys": keys, "needsNewWorker": needs_new_worker })
            }
            NextTrial::Wait => "wait".into(),
            NextTrial::Done => "done".into(),
        }
    }

    pub(super) fn end_trial(
        &mut self,
        lane: usize,
        attempts: Vec<Ended>,
        was_worker_new: bool,
        journal: &mut dyn Journal,
    ) -> Result<()> {
        let attempt = |ended: Ended| {
            let ((test, declared), root) = (self.tests.get(&ended.key)?, &self.launch.root);
            let (settled, mut spare) = (settle(&ended), None);
            let redactor = self.redactor.with_typed(&ended.typed, &mut spare);
            Some(TrialAttempt {
                failure: settled.failure(&ended, (test, declared), root, redactor),
                duration_ms: ended.duration_ms,
                observed: observation(ended, test.clone(), settled.status, root),
            })
        };
        let attempts = attempts.into_iter().filter_map(attempt).collect();
        let trial = journal.trials().and_then(|trials| trials.ended(lane, attempts, was_worker_new));
        trial.map_or(Ok(()), |trial| journal.record(Witness::Worker, Fact::TrialEnded(Box::new(trial))))
    }
}
