//! Requests that the guard stopped, and the failures that they may have caused.

use std::collections::HashMap;

use truegreen_evidence::{Digest, Failure, FailureClass, Level, Location, Reason, Redactor, TestId};

use crate::playwright::messages::{Reach, Stopped};

/// A page that retries a write would otherwise fill the log.
const MOST_NAMED_A_TEST: usize = 10;

#[derive(Default)]
pub struct Stops {
    of_tests: HashMap<Option<TestId>, Vec<String>>,
    /// The first in each file, and whether it was in a hook that the file's tests share.
    of_files: HashMap<String, (String, bool)>,
    /// The first in a set-up of the whole run.
    of_run: Option<String>,
}

impl Stops {
    /// Gives its reason, unless it has been named.
    pub fn note(&mut self, stopped: Stopped, test: Option<&(TestId, Location)>, redactor: &Redactor) -> Option<Reason> {
        let Stopped { request, why, help, reach, .. } = stopped;
        let request = redactor.redact(&request);
        if reach == Reach::Run {
            self.of_run.get_or_insert(request.clone());
        }
        if let Some((_, declared)) = test {
            self.of_files.entry(declared.file.clone()).or_insert((request.clone(), false)).1 |= reach == Reach::File;
        }
        let named = self.of_tests.entry(test.map(|(test, _)| test.clone())).or_default();
        if named.contains(&request) || named.len() >= MOST_NAMED_A_TEST {
            return None;
        }
        named.push(request.clone());
        let message = format!("{request} was stopped before it left, because {}.", redactor.redact(&why));
        let reason = Reason::new("request-stopped", Level::Block, message, redactor.redact(&help));
        Some(match test {
            Some((test, declared)) => reason.at(declared.clone(), &request).of_test(test),
            None => Reason { id: Digest::of_parts([&reason.code, &request]).short().to_owned(), ..reason },
        })
    }

    /// A failure that comes after one says nothing of the app. `is_serial` tests build on those before them.
    pub fn excuse(&self, failure: Failure, file: &str, is_serial: bool) -> Failure {
        let own = self.of_tests.get(&failure.test).and_then(|named| named.first());
        let shared =
            self.of_files.get(file).filter(|(_, is_shared)| *is_shared || is_serial).map(|(request, _)| request);
        match own.or(shared).or(self.of_run.as_ref()).filter(|_| failure.class.is_an_answer()) {
            Some(request) => {
                let message = format!("It failed after {request} was stopped.\n{}", failure.message);
                Failure { class: FailureClass::Environment, message, ..failure }
            }
            None => failure,
        }
    }
}
