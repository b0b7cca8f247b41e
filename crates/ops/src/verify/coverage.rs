//! Adds up the runs of one suite on one source, newest first. The latest word on a test is the one that counts.

use std::collections::HashMap;

use truegreen_evidence::{FailureClass, Outcome, TestId, TestStatus, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Covered,
    Failed,
    /// Its latest pass was doubted, or it crashed since.
    Doubted,
}

#[derive(Default)]
pub struct Coverage(HashMap<TestId, Standing>);

impl Coverage {
    /// Takes a run that is older than all before it. Returns whether it had anything new to say.
    pub fn add_older(&mut self, run: &Verdict, may_cover: bool) -> bool {
        let known = self.0.len();
        let failed = run
            .failures
            .iter()
            .filter(|failure| failure.class.is_an_answer())
            .filter_map(|failure| failure.test.as_ref());
        let doubted = run.reasons.iter().filter(|reason| reason.blocks()).filter_map(|reason| reason.test.as_ref());
        let crashed = run.failures.iter().filter(|failure| failure.class == FailureClass::Crash);
        let doubted = doubted.chain(crashed.filter_map(|failure| failure.test.as_ref()));
        let covers = may_cover && run.outcome == Outcome::Passed;
        let covered = run.tests.iter().filter(|test| covers && test.status != TestStatus::Skipped).map(|test| &test.id);
        let standings = (failed.map(|test| (test, Standing::Failed)))
            .chain(doubted.map(|test| (test, Standing::Doubted)))
            .chain(covered.map(|test| (test, Standing::Covered)));
        for (test, standing) in standings {
            self.0.entry(test.clone()).or_insert(standing);
        }
        self.0.len() > known
    }

    /// Once all runs are in. A skip in a passed run covers a test only if nothing else was said of it, so that
    /// skipping cannot bury a failure.
    pub fn add_skipped(&mut self, skipped: impl IntoIterator<Item = TestId>) {
        for test in skipped {
            self.0.entry(test).or_insert(Standing::Covered);
        }
    }

    pub fn of(&self, test: &TestId) -> Option<Standing> {
        self.0.get(test).copied()
    }
}

#[cfg(test)]
mod tests {
    use truegreen_evidence::{Counts, Failure, Level, Reason, TestResult};

    use super::*;

    fn id(name: char) -> TestId {
        TestId::new("any", "", "a", &[name.to_string()], 0)
    }

    /// A letter for each test: lower case passed, upper case failed.
    fn run(tests: &str) -> Verdict {
        let result = |name: char| TestResult {
            id: id(name.to_ascii_lowercase()),
            title: String::new(),
            file: String::new(),
            project: String::new(),
            status: if name.is_lowercase() { TestStatus::Passed } else { TestStatus::Failed },
            attempts: 1,
            assertions: 1,
            duration_ms: 1,
        };
        let tests: Vec<TestResult> = tests.chars().map(result).collect();
        let failure = |test: &TestResult| Failure {
            test: Some(test.id.clone()),
            class: FailureClass::Assertion,
            message: String::new(),
            location: None,
        };
        let failures: Vec<Failure> =
            tests.iter().filter(|test| test.status == TestStatus::Failed).map(failure).collect();
        let outcome = if failures.is_empty() { Outcome::Passed } else { Outcome::Failed };
        Verdict { outcome, counts: Counts::default(), failures, reasons: vec![], tests }
    }

    #[test]
    fn the_latest_word_counts_and_only_passed_runs_cover() {
        use Standing::*;
        for (oldest_first, expected) in [
            (vec!["a", "b"], [Some(Covered), Some(Covered)]),
            (vec!["ab", "B"], [Some(Covered), Some(Failed)]),
            (vec!["ab", "B", "b"], [Some(Covered), Some(Covered)]),
            (vec!["aB", "b"], [None, Some(Covered)]),
        ] {
            let mut coverage = Coverage::default();
            for tests in oldest_first.iter().rev() {
                coverage.add_older(&run(tests), true);
            }
            assert_eq!(['a', 'b'].map(|name| coverage.of(&id(name))), expected, "{oldest_first:?}");
        }
    }

    #[test]
    fn a_skip_does_not_bury_a_failure() {
        let mut coverage = Coverage::default();
        coverage.add_older(&run("A"), true);
        coverage.add_skipped([id('a'), id('b')]);
        assert_eq!(['a', 'b'].map(|name| coverage.of(&id(name))), [Some(Standing::Failed), Some(Standing::Covered)]);
    }

    #[test]
    fn a_later_doubt_or_crash_takes_a_pass_back_and_a_warning_or_a_missing_browser_does_not() {
        let doubted = |level| Verdict {
            outcome: Outcome::Unproven,
            reasons: vec![Reason::new("odd", level, "", "").of_test(&id('a'))],
            ..run("a")
        };
        let broke = |class| {
            let mut run = Verdict { outcome: Outcome::Unproven, ..run("A") };
            run.failures[0].class = class;
            run
        };
        for (later, standing) in [
            (doubted(Level::Block), Standing::Doubted),
            (doubted(Level::Warn), Standing::Covered),
            (broke(FailureClass::Crash), Standing::Doubted),
            (broke(FailureClass::Environment), Standing::Covered),
        ] {
            let mut coverage = Coverage::default();
            coverage.add_older(&later, true);
            coverage.add_older(&run("a"), true);
            assert_eq!(coverage.of(&id('a')), Some(standing), "{later:?}");
        }
    }

    #[test]
    fn a_run_that_may_not_cover_still_tells_of_its_failures() {
        let mut coverage = Coverage::default();
        coverage.add_older(&run("a"), false);
        coverage.add_older(&run("B"), false);
        assert_eq!(['a', 'b'].map(|name| coverage.of(&id(name))), [None, Some(Standing::Failed)]);
    }

    #[test]
    fn only_a_run_with_something_new_to_say_counts() {
        let mut coverage = Coverage::default();
        assert_eq!(["a", "A", "ab"].map(|tests| coverage.add_older(&run(tests), true)), [true, false, true]);
    }
}
