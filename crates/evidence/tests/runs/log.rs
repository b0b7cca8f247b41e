//! What may be written to a run's log, and what is believed when it is read back.

use super::*;

fn lines_of(facts: Vec<Fact>) -> Vec<String> {
    str::from_utf8(log(facts).output()).unwrap().split_inclusive('\n').map(str::to_owned).collect()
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
fn takes_each_fact_only_in_its_turn() {
    // Start, two plans, the plan's end, two attempts of test 0, one of test 1, and the two ends.
    let whole = run(&[vec![Failed, Passed], vec![Passed]]);
    let start = |test, attempt| Fact::AttemptStarted { test: test_id(test), attempt };
    let end = |number, status, has_failure: bool| {
        let [_, Fact::AttemptEnded(end)] = attempt(0, number, Failed, FailureClass::Assertion, false) else { panic!() };
        Fact::AttemptEnded(Attempt { status, failure: end.failure.filter(|_| has_failure), ..end })
    };
    let step = |test, attempt| Fact::StepEnded {
        test: test_id(test),
        attempt,
        name: "a".into(),
        passed: true,
        duration_ms: 1,
    };
    let doubt = |test| Fact::Reason(reason("odd", Level::Warn).of_test(&test_id(test)));
    let links = |test| Fact::Linked(Links { test: test_id(test), requirements: vec![], claims: vec![] });
    let late_test = run(&[vec![], vec![], vec![]]).remove(3);
    for (after, fact, refusal) in [
        (0, Fact::PlanEnded, Some("starts once")),
        (1, whole[0].clone(), Some("starts once")),
        (2, whole[1].clone(), Some("planned twice")),
        (3, late_test.clone(), None),
        (4, late_test, Some("already whole")),
        (4, start(0, 1), Some("out of turn")),
        (4, end(0, Passed, false), Some("out of turn")),
        (5, start(0, 0), Some("out of turn")),
        (5, start(0, 1), Some("out of turn")),
        (5, start(1, 0), None),
        (5, end(0, Passed, true), Some("exactly when it failed")),
        (5, end(0, Failed, false), Some("exactly when it failed")),
        (7, end(0, Passed, false), Some("out of turn")),
        (4, step(0, 0), None),
        (5, step(0, 0), None),
        (4, step(0, 1), Some("out of turn")),
        (4, step(7, 0), Some("not in the plan")),
        (4, doubt(0), None),
        (4, doubt(7), Some("not in the plan")),
        (6, links(0), None),
        (6, links(7), Some("not in the plan")),
        (whole.len(), doubt(0), Some("after the run's end")),
    ] {
        let mut log = log(whole[..after].to_vec());
        let before = log.output().clone();
        match (log.record(Witness::Worker, fact.clone()), refusal) {
            (Ok(()), None) => assert!(log.output().len() > before.len()),
            (Err(RecordError::Refused(why)), Some(words)) if why.contains(words) => assert_eq!(*log.output(), before),
            (got, _) => panic!("after {after} facts, {fact:?} gave {got:?}"),
        }
    }
}

#[test]
fn believes_a_log_only_up_to_its_first_bad_line() {
    let lines = lines_of(run(&[vec![Passed]]));
    for (bad_end_of_attempt, why) in [
        ("{\"seq\":5,\"ru\n".to_owned(), "it is not an event"),
        (lines[4].replace(run_id().as_str(), RunId::none().as_str()), "it belongs to another run"),
        (String::new(), "it is numbered 6"),
        (lines[3].clone(), "it is numbered 4"),
        (lines[4].replace("\"attempt\":0", "\"attempt\":1"), "is out of turn"),
        // Only the first line states the format.
        ("{\"version\":2}\n".to_owned(), "it is not an event"),
    ] {
        let text = [&lines[..4], &[bad_end_of_attempt], &lines[5..]].concat().concat();
        let read = read_log(&run_id(), text.as_bytes()).unwrap().unwrap();
        let (damage, verdict) = (read.damage.unwrap(), read.tally.verdict());
        assert!(damage.starts_with("line 5: ") && damage.ends_with(why), "{damage}");
        assert_eq!((verdict.outcome, verdict.counts.unfinished), (Outcome::Unproven, 1), "{why}");
        assert_eq!(read.digest, Digest::of(&text), "the digest is of every byte");
    }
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
