//! What a run says of each test, and what the gate and the live views read from it.

use super::*;

fn links(requirement: &str) -> Links {
    let link = Link { id: requirement.into(), location: Location::start_of("a.spec.ts") };
    Links { test: test_id(0), requirements: vec![link], claims: vec![] }
}

#[test]
fn a_test_ends_as_its_attempts_add_up() {
    for (attempts, status, is_pass) in [
        (vec![Passed], TestStatus::Passed, true),
        (vec![Passed, Passed], TestStatus::Passed, true),
        (vec![Passed, Skipped], TestStatus::Passed, true),
        (vec![Passed, NotRun], TestStatus::Passed, true),
        (vec![Failed, Passed], TestStatus::Flaky, true),
        (vec![Failed, Skipped, Passed], TestStatus::Flaky, true),
        (vec![Failed, NotRun], TestStatus::Failed, false),
        (vec![Failed, Passed, Failed], TestStatus::Failed, false),
        (vec![NotRun, Skipped], TestStatus::Skipped, false),
        (vec![Passed, Interrupted], TestStatus::Interrupted, false),
        (vec![Interrupted, Skipped], TestStatus::Interrupted, false),
        (vec![], TestStatus::NotRun, false),
    ] {
        let test = log(run(std::slice::from_ref(&attempts))).tally().verdict().tests.remove(0);
        assert_eq!((test.status, test.status.is_pass()), (status, is_pass), "{attempts:?}");
        assert_eq!(test.attempts as usize, attempts.len());
    }
}

#[test]
fn each_test_is_counted_once() {
    let tests = [
        vec![Passed],
        vec![Passed],
        vec![Failed, Failed],
        vec![Failed, Passed],
        vec![Skipped],
        vec![],
        vec![Interrupted],
    ];
    assert_eq!(
        log(run(&tests)).tally().verdict().counts,
        Counts { passed: 2, failed: 1, flaky: 1, skipped: 1, unfinished: 2, assertions: 4 }
    );
}

#[test]
fn a_test_has_the_time_of_all_its_attempts_and_the_assertions_of_the_last_that_ran() {
    let mut facts = run(&[vec![Failed, Passed, Skipped]]);
    for fact in &mut facts {
        if let Fact::AttemptEnded(end) = fact {
            (end.duration_ms, end.assertions) = [(100, 2), (20, 5), (3, 0)][end.attempt as usize];
        }
    }
    let test = log(facts).tally().verdict().tests.remove(0);
    assert_eq!((test.duration_ms, test.assertions), (123, 5));
}

#[test]
fn a_flaky_test_keeps_its_failure_though_the_run_has_none() {
    let log = log(run(&[vec![Failed, Passed], vec![Passed]]));
    let failure_of = |test| log.tally().latest_failure(&test_id(test)).map(|failure| failure.message.as_str());
    assert_eq!([0, 1, 7].map(failure_of), [Some("red"), None, None]);
    assert_eq!(log.tally().verdict().failures, []);
}

#[test]
fn claims_are_those_of_the_last_attempt_that_ran() {
    for (retry, linked_again, expected) in
        [(Passed, true, Some("second")), (Passed, false, None), (Skipped, true, Some("first"))]
    {
        let mut facts = with(run(&[vec![Failed, retry]]), linked_again.then(|| Fact::Linked(links("second"))));
        facts.insert(5, Fact::Linked(links("first")));
        let log = log(facts);
        let kept: Vec<Option<Links>> = log.tally().endings().map(|(.., links)| links.cloned()).collect();
        assert_eq!(kept, [expected.map(links)], "{retry:?}");
    }
}

#[test]
fn a_live_run_shows_its_plan_and_what_is_running() {
    let log = log(run(&[vec![Passed], vec![Passed], vec![]]).into_iter().take(8));
    let (tally, title) = (log.tally(), |test: &PlannedTest| test.title.clone());
    assert_eq!(tally.plan().map(title).collect::<Vec<_>>(), ["0", "1", "2"]);
    assert_eq!(tally.running().map(title).collect::<Vec<_>>(), ["1"]);
    assert_eq!([2, 7].map(|test| tally.planned(&test_id(test)).map(title)), [Some("2".into()), None]);
}

#[test]
fn the_reason_for_a_log_that_breaks_off_is_not_among_the_recorded_ones() {
    let mut facts = with(run(&[vec![Passed]]), [Fact::Reason(reason("odd", Level::Warn))]);
    facts.pop();
    assert_eq!(log(facts.clone()).tally().reasons(), [reason("odd", Level::Warn)]);
    assert_eq!(judge(facts).1, ["interrupted", "odd"]);
}

#[test]
fn only_trouble_of_the_whole_run_keeps_every_pass_from_counting() {
    let green = || run(&[vec![Passed], vec![Passed]]);
    let odd = |level| reason("odd", level);
    for (facts, trouble) in [
        (green(), None),
        (run(&[vec![Passed], vec![Failed]]), None),
        (run(&[vec![Passed], vec![Failed], vec![NotRun]]), None),
        (run(&[vec![Failed], vec![NotRun]]), None),
        (with(green(), [Fact::Reason(odd(Level::Warn))]), None),
        (with(green(), [Fact::Reason(odd(Level::Block).of_test(&test_id(0)))]), None),
        (with(green(), [Fact::Reason(odd(Level::Block))]), Some("It is odd.")),
        (run(&[vec![Passed], vec![NotRun]]), Some("1 planned test ended with no result: 1.")),
        (stopped(green(), Interruption::Cancel), Some("The run was cancelled.")),
        (with(green(), [run_failure(FailureClass::Load, "No such module\n  at a.ts")]), Some("No such module")),
        (
            with(green(), [Fact::Selection(Selection { full: true, snapshots_waived: true })]),
            Some("It rewrote or ignored its snapshots."),
        ),
    ] {
        assert_eq!(log(facts.clone()).tally().trouble().as_deref(), trouble, "{facts:?}");
    }
}

#[test]
fn a_merged_run_holds_only_the_requirements_that_its_shards_agree_on() {
    let digests = |texts: &[(&str, &str)]| -> BTreeMap<String, Digest> {
        texts.iter().map(|(id, text)| (id.to_string(), Digest::of(text))).collect()
    };
    let shards =
        [digests(&[("same", "a"), ("edited", "b"), ("gone", "c")]), digests(&[("same", "a"), ("edited", "x")])];
    let log = log(with(run(&[vec![Passed]]), shards.map(|digests| Fact::Requirements { digests })));
    assert_eq!(log.tally().requirements, Some(digests(&[("same", "a")])));
}

#[test]
fn a_device_is_listed_once_however_many_tests_ran_on_it() {
    let device = |name: &str| Device { name: name.into(), ..Device::default() };
    let log = log(with(run(&[vec![Passed]]), ["phone", "phone", "tablet"].map(device).map(Fact::Device)));
    assert_eq!(log.tally().devices, ["phone", "tablet"].map(device));
}
