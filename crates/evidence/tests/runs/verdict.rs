//! Which runs pass, which fail, and which give no answer.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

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
fn only_a_blocking_reason_takes_a_pass_away_and_none_takes_a_failure_away() {
    for (status, level, outcome) in [
        (Passed, Level::Block, Outcome::Unproven),
        (Passed, Level::Warn, Outcome::Passed),
        (Passed, Level::Off, Outcome::Passed),
        (Failed, Level::Block, Outcome::Failed),
    ] {
        let facts = with(run(&[vec![status]]), [Fact::Reason(reason("odd", level))]);
        assert_eq!(judge(facts), (outcome, vec!["odd".into()]), "{status:?} {level:?}");
    }
}

#[test]
fn a_failure_outside_any_test_is_no_answer_whatever_its_class() {
    let facts = with(run(&[vec![Passed]]), [run_failure(FailureClass::Assertion, "teardown threw")]);
    assert_eq!(judge(facts), (Outcome::Unproven, vec![]));
}

#[test]
fn a_failure_of_the_run_is_blamed_on_no_test() {
    let failure =
        Failure { test: Some(test_id(0)), class: FailureClass::Crash, message: "gone".into(), location: None };
    let verdict = log(with(run(&[vec![Passed]]), [Fact::RunFailure(failure.clone())])).tally().verdict();
    assert_eq!(verdict.failures, [Failure { test: None, ..failure }]);
}

#[test]
fn a_run_that_was_stopped_never_passes_and_says_how_it_was_stopped() {
    for (interruption, words) in [
        (Interruption::Signal, "was interrupted."),
        (Interruption::Cancel, "cancelled"),
        (Interruption::Deadline, "deadline"),
        (Interruption::Killed, "killed"),
    ] {
        let verdict = log(stopped(run(&[vec![Passed]]), interruption)).tally().verdict();
        assert_eq!((verdict.outcome, verdict.reasons[0].code.as_str()), (Outcome::Unproven, "interrupted"));
        assert!(verdict.reasons[0].message.contains(words), "{interruption:?}");
    }
}

#[test]
fn a_final_failure_stands_though_the_run_was_stopped_later() {
    assert_eq!(judge(stopped(run(&[vec![Failed], vec![]]), Interruption::Cancel)).0, Outcome::Failed);
}

#[test]
fn a_failure_stands_when_a_finished_run_never_retried_it() {
    let mut facts = run(&[vec![Failed, Passed]]);
    facts.drain(5..7);
    assert_eq!(judge(facts), (Outcome::Failed, vec![]));
}

#[test]
fn a_runner_that_exits_without_a_word_proves_nothing() {
    let mut facts = run(&[vec![Passed]]);
    facts.retain(|fact| *fact != Fact::ExecutorEnded);
    assert_eq!(judge(facts), (Outcome::Unproven, vec!["no-end-record".into()]));
}

#[test]
fn an_attempt_that_never_ended_takes_back_an_earlier_pass() {
    let facts = with(run(&[vec![Passed], vec![Passed]]), [Fact::AttemptStarted { test: test_id(1), attempt: 1 }]);
    let verdict = log(facts).tally().verdict();
    assert_eq!((verdict.outcome, verdict.tests[1].status), (Outcome::Unproven, TestStatus::Interrupted));
    assert_eq!(verdict.reasons[0].message, "1 planned test ended with no result: 1.");
}

#[test]
fn set_up_tests_pass_when_they_are_all_that_was_asked_for() {
    let mut facts = run(&[vec![Passed]]);
    let Fact::TestPlanned(only) = &mut facts[1] else { panic!() };
    only.support = true;
    assert_eq!(judge(facts), (Outcome::Passed, vec![]));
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
