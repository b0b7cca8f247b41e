//! The gate on made-up runs: less evidence, or one more failure, never gives a better answer.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::SystemTime;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use truegreen_evidence::gate::{GateAnswer, GateOutcome, Weight};
use truegreen_evidence::*;
use truegreen_gate::*;

const TESTS: usize = 3;
const PROFILES: [Option<&str>; 3] = [None, Some("german"), Some("staging")];
const REQUIREMENTS: &str = "
- { id: a, status: authoritative, claims: [{ id: c0, description: X, oracle: true }, { id: hand, description: X, manual: true }] }
- { id: b, priority: low, claims: [{ id: c1, description: X }, { id: c2, description: X, profiles: [staging] }] }";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Ending {
    Absent,
    Passed,
    /// Without reaching its claim's assertion, and with one that is no oracle's.
    PassedAround,
    PassedPlainly,
    Accepted,
    Skipped,
    Flaky,
    Doubted,
    Failed,
    FailedAtClaim,
    /// As it was declared to.
    ExpectedFailure,
    Unreachable,
}

const ADVERSE: [Ending; 5] =
    [Ending::Flaky, Ending::Doubted, Ending::Failed, Ending::FailedAtClaim, Ending::ExpectedFailure];

#[derive(Debug, Clone)]
struct Made {
    endings: [Ending; TESTS],
    profile: usize,
    is_required: bool,
    is_warm: bool,
    earns: bool,
    is_outdated: bool,
}

#[derive(Debug, Clone)]
struct World {
    runs: Vec<Made>,
    weights: [Weight; 4],
    /// The requirement, the manual claim, and waivers of all that was open at the start.
    approved: [bool; 3],
    defect: Option<Severity>,
}

fn planned(number: usize) -> PlannedTest {
    let (title, location) = (number.to_string(), Location::start_of("a.spec.ts"));
    static IDS: LazyLock<[TestId; TESTS]> =
        LazyLock::new(|| std::array::from_fn(|it| TestId::new("any", "", "", &[], it as u32)));
    let id = IDS[number].clone();
    PlannedTest { id, title, file: "a.spec.ts".into(), project: String::new(), location, support: false }
}

fn facts_of(number: usize, ending: Ending) -> Vec<Fact> {
    let PlannedTest { id: test, location, .. } = planned(number);
    let statuses: &[AttemptStatus] = match ending {
        Ending::Skipped => &[AttemptStatus::Skipped],
        Ending::Flaky => &[AttemptStatus::Failed, AttemptStatus::Passed],
        Ending::Failed | Ending::FailedAtClaim | Ending::Unreachable => &[AttemptStatus::Failed],
        _ => &[AttemptStatus::Passed],
    };
    let mut facts = Vec::new();
    for (attempt, &status) in (0..).zip(statuses) {
        let class = if ending == Ending::Unreachable { FailureClass::Environment } else { FailureClass::Assertion };
        let failure = (status == AttemptStatus::Failed).then(|| Failure {
            test: Some(test.clone()),
            class,
            message: String::new(),
            location: None,
        });
        let (test, checks) = (test.clone(), Vec::new());
        facts.push(Fact::AttemptStarted { test: test.clone(), attempt });
        facts.push(Fact::AttemptEnded(Attempt {
            test,
            attempt,
            status,
            retriable: false,
            duration_ms: 1,
            assertions: 1,
            failure,
            checks,
            slot: None,
        }));
    }
    let reason = Reason::new("any", Level::Block, "", "").of_test(&test);
    facts.extend((ending == Ending::Doubted).then(|| Fact::Reason(reason.clone())));
    facts.extend((ending == Ending::Accepted).then_some(Fact::Reason(Reason {
        level: Level::Off,
        accepted: true,
        ..reason
    })));
    let how = match ending {
        Ending::FailedAtClaim | Ending::ExpectedFailure => CheckEnding::Failed,
        Ending::PassedAround | Ending::Skipped | Ending::Failed | Ending::Unreachable => CheckEnding::NotReached,
        _ => CheckEnding::Passed,
    };
    let check =
        ClaimCheck { claim: format!("c{number}"), location, ending: how, oracle: ending != Ending::PassedPlainly };
    facts.push(Fact::Linked(Links { test, requirements: Vec::new(), claims: vec![check] }));
    facts
}

fn tally_of(made: &Made) -> Tally {
    let name = if made.is_required { "default" } else { "other" };
    let suite = SuiteRef { name: name.into(), config: ".".into(), profile: PROFILES[made.profile].map(Into::into) };
    let (source, tools) = (Digest::of(""), BTreeMap::new());
    let start = RunStart {
        version: 1,
        purpose: Purpose::Test,
        started_at: String::new(),
        suite,
        folder: ".".into(),
        args: vec![],
        commit: None,
        source: source.clone(),
        tools,
        browser_path: None,
        profile: None,
    };
    let end = RunEnd {
        interruption: None,
        source,
        stands_for_end: true,
        inputs: BTreeMap::new(),
        app_server: AppServer::Started,
        runner_exit: None,
        not_observed: vec![],
        warm: made.is_warm,
    };
    let present = || made.endings.into_iter().enumerate().filter(|(_, ending)| *ending != Ending::Absent);
    let facts = ([Fact::RunStarted(Box::new(start))].into_iter())
        .chain(present().map(|(number, _)| Fact::TestPlanned(planned(number))))
        .chain(present().flat_map(|(number, ending)| facts_of(number, ending)))
        .chain([Fact::ExecutorEnded, Fact::RunEnded(Box::new(end))]);
    let mut tally = Tally::default();
    facts.for_each(|fact| {
        tally.apply(Event { seq: 0, run: RunId::none(), at_ms: 0, witness: Witness::Supervisor, fact })
    });
    tally
}

fn shared<T>(content: T) -> Shared<T> {
    Shared { file: String::new(), digest: Digest::of(""), content }
}

fn answer(world: &World, waivers: &[Approval]) -> GateAnswer {
    static CATALOG: LazyLock<Catalog> =
        LazyLock::new(|| Catalog::parse(&[Written { file: "r.yaml".into(), text: REQUIREMENTS.into() }]).unwrap());
    let catalog = &*CATALOG;
    let (id, source, tallies) = (RunId::none(), Digest::of(""), Vec::from_iter(world.runs.iter().map(tally_of)));
    let runs = world.runs.iter().zip(&tallies).map(|(made, tally)| Run {
        id: &id,
        suite: &tally.start.as_ref().unwrap().suite,
        tally,
        earns: made.earns,
        required: (made.is_required && made.profile < 2).then_some(0),
        is_elsewhere: made.profile == 2,
        outdated: if made.is_outdated { vec![0, 1] } else { vec![] },
    });
    let attested = catalog.attested_digest(catalog.claim("hand", &[]).unwrap(), &source);
    let words = [
        vec![Approval::new(Subject::Requirement, "b".into(), catalog.requirements[1].digest.clone(), vec![])],
        vec![Approval::new(Subject::Claim, "a/hand".into(), attested, vec![])],
        waivers.to_vec(),
    ];
    let approvals =
        words.into_iter().zip(world.approved).filter(|(_, is_given)| *is_given).flat_map(|it| it.0).map(shared);
    let defect =
        world.defect.map(|severity| shared(Defect { severity, ..Defect::new(Origin::Note, String::new(), &source) }));
    let ([flaky, warm, accepted, low], tests) = (world.weights, Vec::from_iter((0..TESTS).map(planned)));
    let mut policy = Policy { flaky, warm, accepted, ..Policy::default() };
    policy.unproven_claims.low = Some(low);
    weigh(&Facts {
        policy: &policy,
        catalog,
        requirements_flag: "",
        source: &source,
        now: SystemTime::now(),
        runs: &Vec::from_iter(runs),
        suites: &[RequiredSuite { tests: Ok(tests.iter().collect()), help: String::new() }],
        damaged: &[],
        approvals: &Vec::from_iter(approvals),
        defects: defect.as_slice(),
        survivors: &[],
        leftovers: &[],
        uncommitted: Some(&[]),
    })
}

fn waivers_for(world: &World) -> Vec<Approval> {
    let waive = |reason: gate::GateReason| Approval {
        expires_at: Some("2999-01-01T00:00:00Z".into()),
        items: reason.items.clone(),
        ..Approval::new(Subject::Waiver, reason.id.clone(), reason.digest(), vec![])
    };
    answer(world, &[]).reasons.into_iter().map(waive).collect()
}

fn run(endings: [Ending; TESTS], profile: usize) -> Made {
    Made { endings, profile, is_required: true, is_warm: false, earns: true, is_outdated: false }
}

fn any_run() -> impl Strategy<Value = Made> {
    use Ending::*;
    let others = vec![Absent, PassedAround, PassedPlainly, Accepted, Skipped, Unreachable];
    let ending = prop_oneof![20 => Just(Passed), 6 => proptest::sample::select(others), 1 => proptest::sample::select(&ADVERSE[..])];
    let often = || proptest::bool::weighted(0.85);
    (proptest::array::uniform3(ending), prop_oneof![3 => Just(0), 2 => 0..3usize], often(), often(), often(), often())
        .prop_map(|(endings, profile, is_required, is_cold, earns, is_current)| Made {
            endings,
            profile,
            is_required,
            is_warm: !is_cold,
            earns,
            is_outdated: !is_current,
        })
}

fn any_world() -> impl Strategy<Value = World> {
    let weight =
        proptest::sample::select(vec![Weight::Block, Weight::Approve, Weight::Risk, Weight::Allow, Weight::Allow]);
    let defect = proptest::option::weighted(0.1, Just(Severity::Low));
    let approved = (proptest::bool::weighted(0.95), proptest::bool::weighted(0.95), any::<bool>());
    (proptest::collection::vec(any_run(), 1..5), proptest::array::uniform4(weight), approved, defect)
        .prop_map(|(runs, weights, approved, defect)| World { runs, weights, approved: approved.into(), defect })
}

/// Each way to take one piece of evidence away. A failure is no evidence for shipping, so it stays.
fn with_less(world: &World) -> Vec<World> {
    let changed = |change: &dyn Fn(&mut World)| {
        let mut other = world.clone();
        change(&mut other);
        other
    };
    let mut all: Vec<World> = (0..3).map(|which| changed(&|it| it.approved[which] = false)).collect();
    for (at, made) in world.runs.iter().enumerate() {
        all.push(changed(&|it| it.runs[at].earns = false));
        all.push(changed(&|it| it.runs[at].is_outdated = true));
        all.push(changed(&|it| it.runs[at].is_warm = true));
        all.extend(
            (!made.endings.iter().any(|it| ADVERSE.contains(it))).then(|| changed(&|it| _ = it.runs.remove(at))),
        );
        for test in (0..TESTS).filter(|test| made.endings[*test] == Ending::Passed) {
            let lesser = [
                Ending::Absent,
                Ending::PassedAround,
                Ending::PassedPlainly,
                Ending::Accepted,
                Ending::Skipped,
                Ending::Unreachable,
            ];
            all.extend(
                lesser.into_iter().chain(ADVERSE).map(|ending| changed(&|it| it.runs[at].endings[test] = ending)),
            );
        }
    }
    all
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn taking_evidence_away_never_improves_the_answer(world in any_world()) {
        let waivers = waivers_for(&world);
        let before = answer(&world, &waivers).outcome;
        for other in with_less(&world) {
            prop_assert!(answer(&other, &waivers).outcome <= before, "{before:?}, and then {other:?}");
        }
    }

    #[test]
    fn adding_a_failure_never_improves_the_answer(world in any_world(), mut added in any_run(), test in 0..TESTS) {
        let waivers = waivers_for(&world);
        let before = answer(&world, &waivers).outcome;
        for (at, ending) in (0..=world.runs.len()).flat_map(|at| ADVERSE[1..4].iter().map(move |ending| (at, *ending))) {
            added.endings = std::array::from_fn(|number| if number == test { ending } else { Ending::Absent });
            let mut other = world.clone();
            other.runs.insert(at, added.clone());
            prop_assert!(answer(&other, &waivers).outcome <= before, "{before:?}, and then {other:?}");
        }
        let worse = World { defect: Some(Severity::Medium), ..world.clone() };
        prop_assert!(answer(&worse, &waivers).outcome <= before);
    }
}

#[test]
fn each_answer_can_be_had() {
    let green = || vec![run([Ending::Passed; TESTS], 0), run([Ending::Passed; TESTS], 2)];
    let world = |runs, approved| World { runs, weights: [Weight::Risk; 4], approved, defect: None };
    let after = |first: Made| answer(&world([vec![first], green()].concat(), [true; 3]), &[]).outcome;
    let before = |last: Made| answer(&world([green(), vec![last]].concat(), [true; 3]), &[]).outcome;
    let red = [Ending::Failed, Ending::Absent, Ending::Absent];
    assert_eq!(answer(&world(green(), [true; 3]), &[]).outcome, GateOutcome::Ready);
    assert_eq!(answer(&world(green(), [true, false, true]), &[]).outcome, GateOutcome::Waiting);
    assert_eq!(after(run(red, 0)), GateOutcome::ReadyWithRisks);
    assert_eq!(before(Made { earns: false, ..run(red, 1) }), GateOutcome::NotReady);
    assert_eq!(before(run([Ending::ExpectedFailure; TESTS], 0)), GateOutcome::NotReady);
    // No claim of that test names staging, which runs other code.
    assert_eq!(before(run(red, 2)), GateOutcome::Ready);
}

#[test]
fn a_waiver_covers_what_was_seen_until_it_runs_out() {
    let flaky = |endings| World {
        runs: vec![run(endings, 0), run([Ending::Passed; TESTS], 2)],
        weights: [Weight::Approve; 4],
        approved: [true; 3],
        defect: None,
    };
    let (one, two) =
        (flaky([Ending::Flaky, Ending::Passed, Ending::Passed]), flaky([Ending::Flaky, Ending::Flaky, Ending::Passed]));
    let waivers = waivers_for(&one);
    let expired = [Approval { expires_at: Some("2020-01-01T00:00:00Z".into()), ..waivers[0].clone() }];
    assert_eq!(
        [answer(&one, &waivers), answer(&two, &waivers), answer(&one, &expired)].map(|it| it.outcome),
        [GateOutcome::ReadyWithRisks, GateOutcome::Waiting, GateOutcome::Waiting]
    );
}
