//! Real runs and records in a temporary project, read back after their files were changed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use tempfile::TempDir;
use truegreen_evidence::AttemptStatus::{Failed, Passed};
use truegreen_evidence::*;
use truegreen_store::{Examined, ExaminedRecord, NewRecord, NewRun, RunStatus, Store, examine_folder};

const SHOT: &str = "evidence/shot.png";

struct Project {
    root: TempDir,
    store: Store,
    key: SigningKey,
}

impl Project {
    fn new() -> Self {
        let root = TempDir::new().unwrap();
        Self {
            store: Store::of_project(root.path()),
            key: SigningKey::parse(&SigningKey::generate_pem()).unwrap(),
            root,
        }
    }

    /// A run of one test with one file of evidence, which has not ended.
    fn start(&self, status: AttemptStatus) -> NewRun {
        let test = TestId::new("any", "", "a.spec.ts", &["pays".into()], 0);
        let failure =
            Failure { test: Some(test.clone()), class: FailureClass::Assertion, message: "red".into(), location: None };
        let mut run = NewRun::create(&self.store, Instant::now()).unwrap();
        for fact in [
            Fact::RunStarted(Box::new(RunStart {
                version: LOG_VERSION,
                purpose: Purpose::Test,
                started_at: "2026-01-01T00:00:00.000000Z".into(),
                suite: SuiteRef { name: "default".into(), config: ".".into(), profile: None },
                folder: ".".into(),
                args: vec![],
                commit: None,
                source: Digest::of("source"),
                tools: BTreeMap::new(),
                browser_path: None,
                profile: None,
            })),
            Fact::TestPlanned(PlannedTest {
                id: test.clone(),
                title: "pays".into(),
                file: "a.spec.ts".into(),
                project: String::new(),
                location: Location::start_of("a.spec.ts"),
                support: false,
            }),
            Fact::PlanEnded,
            Fact::AttemptStarted { test: test.clone(), attempt: 0 },
            Fact::AttemptEnded(Attempt {
                test,
                attempt: 0,
                status,
                retriable: false,
                duration_ms: 1,
                assertions: 1,
                failure: (status == Failed).then_some(failure),
                checks: vec![],
                slot: None,
            }),
            Fact::Reason(Reason::new("odd", Level::Warn, "It is odd.", "Mend it.")),
            Fact::ExecutorEnded,
        ] {
            assert_eq!(run.record(Witness::Runner, fact), Ok(None));
        }
        run.keep_file(SHOT, b"pixels").unwrap();
        run
    }

    fn seal(&self, run: &mut NewRun) {
        let end = RunEnd {
            interruption: None,
            source: Digest::of("source"),
            stands_for_end: true,
            inputs: BTreeMap::new(),
            app_server: AppServer::None,
            runner_exit: Some(0),
            not_observed: vec![],
            warm: false,
        };
        assert_eq!(run.record(Witness::Supervisor, Fact::RunEnded(Box::new(end))), Ok(None));
        run.seal(&self.key).unwrap();
    }

    fn run(&self, status: AttemptStatus) -> (RunId, PathBuf) {
        let mut run = self.start(status);
        self.seal(&mut run);
        (run.id().clone(), self.store.run_folder(run.id()))
    }

    /// As anyone can who reads the local key.
    fn sign_again(&self, folder: &Path, change: impl Fn(&mut Predicate)) {
        let path = folder.join(RECEIPT_FILE);
        let mut predicate = Receipt::open(&fs::read(&path).unwrap()).unwrap().predicate;
        change(&mut predicate);
        fs::write(path, Receipt::seal(&predicate, &self.key)).unwrap();
    }

    fn record(&self, runs: &[RunId]) -> Result<ExaminedRecord> {
        let files = vec![("report.json", b"{}".to_vec())];
        let new =
            NewRecord { kind: RecordKind::Gate, outcome: "ready".into(), source: Digest::of("source"), runs, files };
        self.store.keep_record(new, &self.key)
    }
}

fn edit(path: PathBuf, from: &str, to: &str) {
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains(from), "{from} is not in {text}");
    fs::write(path, text.replace(from, to)).unwrap();
}

/// The outcome, and the codes of the reasons that block.
fn answer(run: &Examined) -> (Outcome, String) {
    let verdict = run.verdict();
    let codes: Vec<&str> = verdict.reasons.iter().filter(|it| it.blocks()).map(|it| it.code.as_str()).collect();
    (verdict.outcome, codes.join(" "))
}

fn refusal(examined: Result<Examined>) -> String {
    examined.err().expect("it is refused").code
}

#[test]
fn an_untouched_run_reads_as_it_ended() {
    let project = Project::new();
    for (status, outcome) in [(Passed, Outcome::Passed), (Failed, Outcome::Failed)] {
        let (id, _) = project.run(status);
        let run = project.store.examine(&id).unwrap();
        assert_eq!((run.status, answer(&run)), (RunStatus::Finished, (outcome, String::new())));
        assert_eq!(run.receipt.unwrap().signer, project.key.public());
        assert_eq!(project.store.attempts(&id).unwrap().iter().map(|it| it.status).collect::<Vec<_>>(), [status]);
    }
}

#[test]
fn a_green_run_whose_files_were_changed_is_unproven_and_says_which() {
    type Case = (fn(&Path), &'static str, &'static str);
    let cases: [Case; 9] = [
        (|run| edit(run.join(EVENTS_FILE), "pays", "buys"), "events-changed", "was changed after it was signed"),
        (|run| edit(run.join(EVENTS_FILE), "\"version\":1", "\"version\":2"), "events-changed interrupted", "changed"),
        (|run| fs::remove_file(run.join(EVENTS_FILE)).unwrap(), "events-changed interrupted", "is missing"),
        (|run| edit(run.join(RECEIPT_FILE), "\"sig\":\"", "\"sig\":\"AAAA"), "receipt-changed", "signature"),
        (|run| fs::write(run.join(RECEIPT_FILE), "").unwrap(), "receipt-changed", "not a DSSE envelope"),
        (|run| fs::remove_file(run.join(RECEIPT_FILE)).unwrap(), "no-receipt", "has no receipt"),
        (|run| edit(run.join(SHOT), "pixels", "others"), "evidence-changed", "evidence/shot.png was changed"),
        (|run| fs::remove_file(run.join(SHOT)).unwrap(), "evidence-changed", "evidence/shot.png is missing"),
        (|run| fs::write(run.join("evidence/more"), "").unwrap(), "evidence-changed", "evidence/more was added"),
    ];
    for (change, codes, words) in cases {
        let project = Project::new();
        let (id, folder) = project.run(Passed);
        change(&folder);
        for run in [project.store.examine(&id), examine_folder(&folder, None)].map(Result::unwrap) {
            assert_eq!((&run.id, answer(&run)), (&id, (Outcome::Unproven, codes.into())), "{words}");
            assert!(run.verdict().reasons[0].message.contains(words), "{:?}", run.verdict().reasons);
        }
    }
}

#[test]
fn changing_its_files_does_not_get_rid_of_a_failure() {
    let project = Project::new();
    let (id, folder) = project.run(Failed);
    fs::remove_file(folder.join(SHOT)).unwrap();
    assert_eq!(answer(&project.store.examine(&id).unwrap()), (Outcome::Failed, "evidence-changed".into()));
}

#[test]
fn looking_at_the_evidence_in_finder_changes_nothing() {
    let project = Project::new();
    let (id, folder) = project.run(Passed);
    fs::write(folder.join("evidence/.DS_Store"), "").unwrap();
    assert_eq!(project.store.examine(&id).unwrap().problems, []);
}

#[test]
fn a_receipt_that_was_signed_again_must_still_agree_with_the_events() {
    let project = Project::new();
    let (id, folder) = project.run(Failed);
    project.sign_again(&folder, |predicate| predicate.outcome = Outcome::Passed);
    assert_eq!(answer(&project.store.examine(&id).unwrap()), (Outcome::Failed, "receipt-contradicts-events".into()));
}

#[test]
fn signing_a_damaged_log_does_not_mend_it() {
    let project = Project::new();
    let (id, folder) = project.run(Passed);
    let events = fs::read_to_string(folder.join(EVENTS_FILE)).unwrap() + "more\n";
    fs::write(folder.join(EVENTS_FILE), &events).unwrap();
    project.sign_again(&folder, |predicate| predicate.events.sha256 = Digest::of(&events));
    let run = project.store.examine(&id).unwrap();
    assert_eq!(answer(&run), (Outcome::Unproven, "events-changed".into()));
    assert_eq!(run.problems[0].message, "events.jsonl is damaged at line 9: it is not an event.");
}

#[test]
fn a_receipt_vouches_for_no_file_outside_its_evidence() {
    let project = Project::new();
    let (id, folder) = project.run(Passed);
    fs::write(folder.join("outside"), "text").unwrap();
    let outside = EvidenceFile { path: "evidence/../outside".into(), sha256: Digest::of("text") };
    project.sign_again(&folder, |predicate| predicate.evidence.push(outside.clone()));
    assert_eq!(project.store.examine(&id).unwrap().problems[0].message, "evidence/../outside is missing.");
}

#[test]
fn a_green_run_cannot_take_the_place_of_a_red_one() {
    let project = Project::new();
    let ((green, green_folder), (red, red_folder)) = (project.run(Passed), project.run(Failed));
    fs::remove_dir_all(&red_folder).unwrap();
    fs::rename(green_folder, red_folder).unwrap();
    let run = project.store.examine(&red).unwrap();
    assert_eq!(run.verdict().outcome, Outcome::Unproven);
    assert_eq!(run.problems[0].message, format!("receipt.json belongs to run {green}."));
}

#[test]
fn a_run_is_waiting_until_it_is_sealed() {
    let project = Project::new();
    let mut run = project.start(Passed);
    let live = project.store.examine(run.id()).unwrap();
    assert_eq!((live.status, answer(&live)), (RunStatus::Running, (Outcome::Waiting, String::new())));
    assert_eq!(live.verdict().reasons[0].code, "odd");
    project.seal(&mut run);
    let sealed = project.store.examine(run.id()).unwrap();
    assert_eq!((sealed.status, sealed.verdict().outcome), (RunStatus::Finished, Outcome::Passed));
}

#[test]
fn a_run_whose_supervisor_is_gone_was_interrupted_and_not_tampered_with() {
    let project = Project::new();
    let id = project.start(Passed).id().clone();
    let run = project.store.examine(&id).unwrap();
    assert_eq!((run.status, answer(&run)), (RunStatus::Interrupted, (Outcome::Unproven, "interrupted".into())));
}

#[test]
fn a_run_verifies_in_any_folder_and_with_its_receipt_elsewhere() {
    let project = Project::new();
    let (id, folder) = project.run(Passed);
    let [moved, receipt] = ["artifact", "signed.json"].map(|name| project.root.path().join(name));
    fs::rename(folder, &moved).unwrap();
    fs::rename(moved.join(RECEIPT_FILE), &receipt).unwrap();
    let run = examine_folder(&moved, Some(&receipt)).unwrap();
    assert_eq!((&run.id, answer(&run)), (&id, (Outcome::Passed, String::new())));
}

#[test]
fn an_empty_folder_is_no_run_but_a_lone_damaged_receipt_is_a_damaged_run() {
    let folder = TempDir::new().unwrap();
    assert_eq!(refusal(examine_folder(folder.path(), None)), "unknown-run");
    fs::write(folder.path().join(RECEIPT_FILE), "{}").unwrap();
    assert_eq!(examine_folder(folder.path(), None).unwrap().problems[0].code, "receipt-changed");
}

#[test]
fn an_unsigned_log_of_a_later_version_is_refused_by_name() {
    let project = Project::new();
    let id = project.start(Passed).id().clone();
    edit(project.store.run_folder(&id).join(EVENTS_FILE), "\"version\":1", "\"version\":2");
    assert_eq!(refusal(project.store.examine(&id)), "newer-format");
}

#[cfg(unix)]
#[test]
fn a_file_that_cannot_be_opened_is_not_taken_for_one_that_was_removed() {
    for name in [RECEIPT_FILE, EVENTS_FILE] {
        let project = Project::new();
        let (id, folder) = project.run(Passed);
        // A link to itself, since permissions do not hold for root.
        fs::remove_file(folder.join(name)).unwrap();
        std::os::unix::fs::symlink(name, folder.join(name)).unwrap();
        assert_eq!(refusal(project.store.examine(&id)), "io", "{name}");
    }
}

#[test]
fn a_record_reads_back_and_is_never_mistaken_for_a_run() {
    let project = Project::new();
    let (run, _) = project.run(Passed);
    let kept = project.record(std::slice::from_ref(&run)).unwrap().record;
    let read = project.store.record(&kept.id).unwrap();
    assert_eq!(fs::read(read.path("report.json")).unwrap(), b"{}");
    assert_eq!((&read.record, read.signer, read.problems), (&kept, project.key.public(), vec![]));
    assert_eq!(refusal(project.store.examine(&kept.id)), "not-a-run");
    assert!(project.store.record(&run).is_none());
    assert!(ExaminedRecord::if_wanted(&project.store.run_folder(&kept.id), |it| it.kind == RecordKind::Heal).is_none());
}

#[test]
fn a_record_tells_when_its_report_was_changed() {
    let project = Project::new();
    let kept = project.record(&[project.run(Passed).0]).unwrap();
    edit(kept.path("report.json"), "{}", "[]");
    assert_eq!(project.store.record(&kept.record.id).unwrap().problems[0].code, "evidence-changed");
}

#[test]
fn a_record_rests_on_the_very_runs_that_it_named() {
    let project = Project::new();
    let (id, folder) = project.run(Failed);
    let kept = project.record(&[id]).unwrap();
    let named_run = || kept.run_folder(&kept.record.runs[0]).map_err(|problem| problem.code);
    assert_eq!(named_run(), Ok(folder.clone()));
    project.sign_again(&folder, |predicate| predicate.outcome = Outcome::Passed);
    assert_eq!(named_run(), Err("receipt-changed".into()));
    fs::remove_dir_all(folder).unwrap();
    assert_eq!(named_run(), Err("no-receipt".into()));
}

#[test]
fn no_record_is_kept_of_a_run_that_has_no_receipt() {
    let project = Project::new();
    let id = project.start(Passed).id().clone();
    assert!(project.record(std::slice::from_ref(&id)).is_err());
    assert_eq!(project.store.run_folder(&id).parent().unwrap().read_dir().unwrap().count(), 1);
}
