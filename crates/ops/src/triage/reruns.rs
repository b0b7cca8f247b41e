//! Tells drift from a bug and a flake by a heal of the failed tests, which changes no file.

use std::collections::HashMap;

use truegreen_evidence::{PlannedTest, Purpose, RecordKind, Result, TestId, TestStatus};
use truegreen_heal::{Refusal, RefusalCode};
use truegreen_store::ExaminedRecord;
use truegreen_triage::{Case, Diagnosis, Finding, Rerun, Setting, kin};

use super::Subject;
use crate::heal::{HealInput, Proposal, heal_of_run};
use crate::models::{ProviderName, choosing};
use crate::signed::records;

/// Of more failures than this, one of each kind is run first. If it fails again, the others are spared.
const MOST_RUN_AT_ONCE: usize = 12;
const HEALS_READ: usize = 10;

pub fn diagnosis(refusal: &Refusal) -> Diagnosis {
    let finding = match refusal.code {
        RefusalCode::NotFound | RefusalCode::Tie | RefusalCode::NotVerified => Finding::Lost,
        RefusalCode::ComputedLocator | RefusalCode::Withheld => Finding::Renamed,
        RefusalCode::NotALocator | RefusalCode::FileChanged => Finding::Nothing,
        // A person who rejected the repair has said that it is no drift.
        _ => Finding::Broken,
    };
    Diagnosis { finding, message: refusal.message.clone() }
}

fn of_heal(subject: &Subject, record: &ExaminedRecord) -> Option<HashMap<TestId, Rerun>> {
    let (start, heal) = (subject.run.tally.start.as_ref()?, Proposal::of_record(record).ok()?);
    if heal.is_void() {
        return None;
    }
    let mut reruns = HashMap::new();
    for probe in record.record.runs.iter().filter_map(|it| subject.project.store.examine(&it.run_id).ok()) {
        let its = probe.tally.start.as_ref().filter(|it| it.suite == start.suite && probe.problems.is_empty())?;
        let passed = probe.tally.verdict().tests.into_iter().filter(|test| test.status == TestStatus::Passed);
        reruns.extend(passed.filter(|_| its.purpose == Purpose::Probe).map(|test| (test.id, Rerun::Passed)));
    }
    for (test, edit) in heal.edits.iter().flat_map(|edit| edit.tests.iter().map(move |test| (test, edit))) {
        let mut edits = if let Some(Rerun::Repaired { edits, .. }) = reruns.remove(test) { edits } else { Vec::new() };
        edits.push(format!("{} in place of {}, at {}.", edit.after, edit.before, edit.location));
        reruns.insert(test.clone(), Rerun::Repaired { heal: record.record.id.clone(), edits });
    }
    // The gravest comes last, since a test with both is a bug.
    let mut refused: Vec<_> = heal.refusals.iter().filter_map(|it| Some((it.test.clone()?, diagnosis(it)))).collect();
    refused.sort_by_key(|(_, it)| (it.finding != Finding::Renamed, it.finding == Finding::Broken));
    let unanswered = heal.failures.iter().flat_map(|it| &it.test);
    unanswered.for_each(|test| _ = reruns.remove(test));
    reruns.extend(refused.into_iter().map(|(test, diagnosis)| (test, Rerun::Failed(diagnosis))));
    Some(reruns)
}

fn take(cases: &mut [Case], mut reruns: HashMap<TestId, Rerun>) {
    for case in cases.iter_mut().filter(|case| case.rerun.is_none()) {
        case.rerun = case.failure.test.as_ref().and_then(|test| reruns.remove(test));
    }
}

/// The tests that are still worth running again.
fn open(subject: &Subject, cases: &[Case], setting: &Setting) -> Vec<PlannedTest> {
    let is_open = |at: &usize| cases[*at].needs_a_rerun(setting);
    let are_few = (0..cases.len()).filter(is_open).count() <= MOST_RUN_AT_ONCE;
    let chosen = kin(cases, setting).into_iter().flat_map(|kin| {
        let reruns: Vec<&Rerun> = kin.iter().filter_map(|at| cases[*at].rerun.as_ref()).collect();
        let may_be_excused = |it: &&Rerun| !matches!(it, Rerun::Failed(it) if it.finding != Finding::Renamed);
        let most = if reruns.iter().any(may_be_excused) || (are_few && reruns.is_empty()) {
            kin.len()
        } else {
            usize::from(reruns.is_empty())
        };
        kin.into_iter().filter(is_open).take(most)
    });
    chosen.filter_map(|at| subject.run.tally.planned(cases[at].failure.test.as_ref()?).cloned()).collect()
}

pub fn add(subject: &Subject, cases: &mut [Case], setting: &mut Setting, may_rerun: bool) -> Result<()> {
    let Subject { context, project, run, .. } = *subject;
    let Some(start) = run.tally.start.as_ref().filter(|_| !cases.is_empty()) else { return Ok(()) };
    let end = run.tally.end.as_ref().filter(|end| end.stands_for_end).map(|end| &end.source);
    let is_its_source = |source: &_| *source == start.source || Some(source) == end;
    let since = records(&project.store, &[RecordKind::Heal])?.take_while(|it| it.record.created_at > start.started_at);
    for record in since.filter(|it| is_its_source(&it.record.source)).take(HEALS_READ) {
        take(cases, of_heal(subject, &record).unwrap_or_default());
    }
    if open(subject, cases, setting).is_empty() {
        return Ok(());
    }
    if !run.problems.is_empty() || !is_its_source(&project.source()?.digest()) {
        setting.how_to_rerun =
            "The source or the run's files have changed since. Run the tests again, and then `truegreen triage`."
                .into();
        return Ok(());
    }
    let context = &choosing(context, project, Some(ProviderName::None), None)?;
    for _ in 0..if may_rerun { 2 } else { 0 } {
        let tests = open(subject, cases, setting);
        if tests.is_empty() {
            break;
        }
        let reruns = match heal_of_run(context, project, run, tests, &HealInput::default()) {
            Ok(heal) => project.store.record(&heal.heal_id).and_then(|record| of_heal(subject, &record)),
            Err(problem) => {
                setting.how_to_rerun = format!("It could not be run again. {} {}", problem.message, problem.help);
                break;
            }
        };
        let Some(reruns) = reruns.filter(|reruns| !reruns.is_empty()) else {
            setting.how_to_rerun = "Running it again gave no answer. `truegreen heal --from last` says why.".into();
            break;
        };
        take(cases, reruns);
    }
    Ok(())
}
