//! The fold, the log and the receipt, on made-up runs.

mod log;
mod receipt;
mod tally;
mod verdict;

use std::collections::BTreeMap;
use std::time::Instant;

use truegreen_evidence::AttemptStatus::{Failed, Interrupted, NotRun, Passed, Skipped};
use truegreen_evidence::*;

fn run_id() -> RunId {
    RunId::parse("0123456789abcdef").unwrap()
}

fn test_id(number: usize) -> TestId {
    TestId::new("any", "", "a.spec.ts", &[number.to_string()], 0)
}

fn attempt(test: usize, attempt: u32, status: AttemptStatus, class: FailureClass, retriable: bool) -> [Fact; 2] {
    let test = test_id(test);
    let failure =
        (status == Failed).then(|| Failure { test: Some(test.clone()), class, message: "red".into(), location: None });
    [
        Fact::AttemptStarted { test: test.clone(), attempt },
        Fact::AttemptEnded(Attempt {
            slot: None,
            test,
            attempt,
            status,
            retriable,
            duration_ms: 1,
            assertions: 1,
            failure,
            checks: vec![],
        }),
    ]
}

/// A whole run, given each test's attempts.
fn facts(tests: &[Vec<AttemptStatus>], class: FailureClass) -> Vec<Fact> {
    let mut facts = vec![Fact::RunStarted(Box::new(RunStart {
        version: LOG_VERSION,
        purpose: Purpose::Test,
        started_at: "2026-01-01T00:00:00.000000Z".into(),
        suite: SuiteRef { name: "default".into(), config: ".".into(), profile: None },
        profile: None,
        folder: ".".into(),
        args: vec![],
        commit: None,
        source: Digest::of("source"),
        tools: BTreeMap::new(),
        browser_path: None,
    }))];
    facts.extend((0..tests.len()).map(|number| {
        Fact::TestPlanned(PlannedTest {
            id: test_id(number),
            title: number.to_string(),
            file: "a.spec.ts".into(),
            project: String::new(),
            location: Location::start_of("a.spec.ts"),
            support: false,
        })
    }));
    facts.push(Fact::PlanEnded);
    for (test, statuses) in tests.iter().enumerate() {
        for (number, &status) in statuses.iter().enumerate() {
            facts.extend(attempt(test, number as u32, status, class, number + 1 < statuses.len()));
        }
    }
    facts.push(Fact::ExecutorEnded);
    facts.push(Fact::RunEnded(Box::new(RunEnd {
        warm: false,
        interruption: None,
        source: Digest::of("source"),
        stands_for_end: true,
        inputs: BTreeMap::new(),
        app_server: AppServer::None,
        runner_exit: Some(0),
        not_observed: vec![],
    })));
    facts
}

fn log(facts: impl IntoIterator<Item = Fact>) -> LogWriter<Vec<u8>> {
    let mut log = LogWriter::new(run_id(), Instant::now(), Vec::new());
    for fact in facts {
        let _ = log.record(Witness::Runner, fact);
    }
    log
}

fn judge(facts: Vec<Fact>) -> (Outcome, Vec<String>) {
    let verdict = log(facts).tally().verdict();
    (verdict.outcome, verdict.reasons.into_iter().map(|reason| reason.code).collect())
}

/// A whole run whose failures are of assertions.
fn run(tests: &[Vec<AttemptStatus>]) -> Vec<Fact> {
    facts(tests, FailureClass::Assertion)
}

/// `more` come just before the run's end.
fn with(mut facts: Vec<Fact>, more: impl IntoIterator<Item = Fact>) -> Vec<Fact> {
    let end = facts.pop();
    facts.into_iter().chain(more).chain(end).collect()
}

fn stopped(mut facts: Vec<Fact>, interruption: Interruption) -> Vec<Fact> {
    let Some(Fact::RunEnded(end)) = facts.last_mut() else { panic!("the run has no end") };
    end.interruption = Some(interruption);
    facts
}

fn reason(code: &str, level: Level) -> Reason {
    Reason::new(code, level, format!("It is {code}."), "Mend it.")
}

fn run_failure(class: FailureClass, message: &str) -> Fact {
    Fact::RunFailure(Failure { test: None, class, message: message.into(), location: None })
}
