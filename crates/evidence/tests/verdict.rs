//! The fold, the log and the receipt, on made-up runs.

use std::collections::BTreeMap;
use std::time::Instant;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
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

#[test]
fn outcomes() {
    type Case<'a> = (&'a [Vec<AttemptStatus>], Outcome, &'a [&'a str]);
    let cases: [Case; 9] = [
        (&[vec![Passed], vec![Skipped]], Outcome::Passed, &[]),
        (&[vec![Failed, Passed]], Outcome::Passed, &[]),
        (&[vec![Passed], vec![Failed]], Outcome::Failed, &[]),
        (&[vec![Passed], vec![Failed, Skipped]], Outcome::Failed, &[]),
        (&[vec![Passed, Failed]], Outcome::Failed, &[]),
        (&[], Outcome::Unproven, &["no-tests"]),
        (&[vec![Skipped]], Outcome::Unproven, &["nothing-passed"]),
        (&[vec![Passed], vec![]], Outcome::Unproven, &["tests-not-run"]),
        (&[vec![Passed], vec![NotRun]], Outcome::Unproven, &["tests-not-run"]),
    ];
    for (tests, outcome, codes) in cases {
        let (got, reasons) = judge(facts(tests, FailureClass::Assertion));
        assert_eq!(
            (got, reasons.iter().map(String::as_str).collect::<Vec<_>>().as_slice()),
            (outcome, codes),
            "{tests:?}"
        );
    }
}

#[test]
fn a_failure_of_the_surroundings_is_no_answer() {
    for class in [FailureClass::Environment, FailureClass::Load, FailureClass::Crash] {
        assert_eq!(judge(facts(&[vec![Passed], vec![Failed]], class)).0, Outcome::Unproven);
    }
}

#[test]
fn a_failure_whose_retry_was_cut_off_is_no_answer() {
    let mut facts = facts(&[vec![Failed, Passed]], FailureClass::Assertion);
    facts.truncate(5);
    assert_eq!(judge(facts), (Outcome::Unproven, vec!["interrupted".into()]));
}

#[test]
fn a_set_up_test_alone_proves_nothing() {
    let mut facts = facts(&[vec![Passed], vec![Skipped]], FailureClass::Assertion);
    let Fact::TestPlanned(first) = &mut facts[1] else { panic!() };
    first.support = true;
    assert_eq!(judge(facts), (Outcome::Unproven, vec!["nothing-passed".into()]));
}

#[test]
fn refuses_what_belongs_to_no_test_or_attempt() {
    let mut log = log(facts(&[vec![Failed]], FailureClass::Assertion).into_iter().take(5));
    let [start_of_stranger, _] = attempt(7, 0, Passed, FailureClass::Assertion, false);
    let [start_again, end_again] = attempt(0, 0, Passed, FailureClass::Assertion, false);
    let [_, end_without_start] = attempt(0, 1, Passed, FailureClass::Assertion, false);
    for fact in [start_of_stranger, start_again, end_again, end_without_start, Fact::PlanEnded] {
        assert!(matches!(log.record(Witness::Worker, fact), Err(RecordError::Refused(_))));
    }
    assert_eq!(log.tally().counts().failed, 1);
}

#[test]
fn reads_past_a_kind_from_a_later_version_and_refuses_a_later_format() {
    let mut facts = facts(&[vec![Passed]], FailureClass::Assertion);
    facts.insert(1, Fact::Unknown);
    let text = String::from_utf8(log(facts).output().clone()).unwrap().replace("\"unknown\"", "\"novel\",\"more\":[1]");
    let read = read_log(&run_id(), text.as_bytes()).unwrap().unwrap();
    assert_eq!((read.damage, read.tally.verdict().outcome), (None, Outcome::Passed));

    let newer = text.replace("\"version\":1", "\"version\":2");
    assert_eq!(read_log(&run_id(), newer.as_bytes()).unwrap().err().unwrap().code, "newer-format");
}

#[test]
fn no_byte_of_a_receipt_can_change() {
    let log = log(facts(&[vec![Passed]], FailureClass::Assertion));
    let predicate = Predicate::of(&run_id(), log.tally(), log.digest(), vec![]).unwrap();
    let bytes = Receipt::seal(&predicate, &SigningKey::parse(&SigningKey::generate_pem()).unwrap());
    assert_eq!(Receipt::open(&bytes).unwrap().predicate, predicate);
    for position in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[position] ^= 1;
        assert_eq!(Receipt::open(&changed).unwrap_err().code, "receipt-changed", "byte {position}");
    }
    assert!(Receipt::open(&[&bytes[..], b" "].concat()).is_err());
}

fn any_tests() -> impl Strategy<Value = Vec<Vec<AttemptStatus>>> {
    let status = prop::sample::select(vec![Passed, Passed, Passed, Passed, Failed, Skipped, NotRun, Interrupted]);
    prop::collection::vec(prop::collection::vec(status, 0..3), 0..4)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_unproven_run_says_why(tests in any_tests(), kept in 0..30usize) {
        let verdict = log(facts(&tests, FailureClass::Crash).into_iter().take(kept)).tally().verdict();
        let says_why = !verdict.failures.is_empty() || verdict.reasons.iter().any(Reason::blocks);
        prop_assert_eq!(verdict.outcome == Outcome::Unproven, says_why);
    }

    #[test]
    fn a_log_that_breaks_off_never_passes(tests in any_tests(), cut in any::<prop::sample::Index>()) {
        let bytes = log(facts(&tests, FailureClass::Assertion)).output().clone();
        let read = read_log(&run_id(), &bytes[..cut.index(bytes.len() - 1)]).unwrap().unwrap();
        prop_assert_ne!(read.tally.verdict().outcome, Outcome::Passed);
    }

    #[test]
    fn a_pass_means_that_each_test_passed_last_or_was_skipped(tests in any_tests()) {
        if judge(facts(&tests, FailureClass::Assertion)).0 == Outcome::Passed {
            for statuses in &tests {
                let decisive = statuses.iter().rfind(|status| !matches!(status, Skipped | NotRun));
                prop_assert!(decisive == Some(&Passed) || (decisive.is_none() && statuses.contains(&Skipped)));
            }
        }
    }

    #[test]
    fn reading_gives_the_verdict_of_writing(tests in any_tests()) {
        let written = log(facts(&tests, FailureClass::Locator));
        let read = read_log(&run_id(), written.output().as_slice()).unwrap().unwrap();
        prop_assert_eq!((read.tally.verdict(), read.digest), (written.tally().verdict(), written.digest()));
    }
}
