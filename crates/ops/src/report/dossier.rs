//! Gathers what a report or an export tells, from a run that passes `verify`.

use std::collections::{HashMap, HashSet};

use truegreen_evidence::paths::relative;
use truegreen_evidence::text::{count, grouped};
use truegreen_evidence::{AppServer, Level, RECEIPT_FILE, Result, RunId, TestId};
use truegreen_report::{Dossier, Heading, SignedGate, Standing, Test, Trend};
use truegreen_store::{Examined, RunSummary, Store};

use crate::Context;
use crate::packs::Packs;
use crate::project::Project;
use crate::run::RunDocument;
use crate::triage::{Subject, earlier_runs};
use crate::verify::{Signers, Trust, require_valid};

const RUNS_IN_A_TREND: usize = 30;
const RUNS_OF_A_TEST: usize = 9;

#[derive(PartialEq)]
pub enum Depth {
    Results,
    /// With causes, history and records.
    Explained,
}

pub fn with_dossier<T>(
    context: &Context,
    project: &Project,
    id: &RunId,
    depth: Depth,
    tell: impl FnOnce(&Dossier) -> Result<T>,
) -> Result<T> {
    let (store, run) = (&project.store, project.store.examine(id)?);
    require_valid(&run)?;
    let (document, packs) = (RunDocument::of_stored(context, store, &run), Packs::of(context, store, &run));
    let subject = Subject { context, project, run: &run, document: &document, packs: &packs };
    let gate = crate::gate::latest(context, store, |_, runs| runs.iter().any(|it| it.run_id == *id))?;
    let mut dossier = Dossier {
        heading: heading(&subject)?,
        tests: tests(&subject)?,
        failures: document.failures.iter().filter(|it| it.test.is_none()).cloned().collect(),
        reasons: document.reasons.iter().filter(|it| it.test.is_none() && it.level != Level::Off).cloned().collect(),
        groups: Vec::new(),
        trends: Vec::new(),
        records: Vec::new(),
        gate: gate.map(|(it, answer)| SignedGate {
            receipt: relative(&store.run_folder(&it.record.id).join(RECEIPT_FILE), &project.root),
            id: it.record.id,
            created_at: it.record.created_at,
            answer,
        }),
        pack: &|test| Some(packs.of_test(test)?.0),
        file: &|path| packs.file(path),
    };
    if depth == Depth::Explained {
        dossier.groups = subject.groups(false)?;
        dossier.records = super::records::cards(context, store, &dossier.heading.source)?;
        add_history(&mut dossier, store, &run)?;
    }
    tell(&dossier)
}

fn by_test<T>(items: impl IntoIterator<Item = T>, test: impl Fn(&T) -> Option<TestId>) -> HashMap<TestId, Vec<T>> {
    grouped(items, &test).into_iter().filter_map(|same| Some((test(&same[0])?, same))).collect()
}

fn tests(subject: &Subject) -> Result<Vec<Test>> {
    let Subject { run, document, .. } = subject;
    let mut attempts = by_test(subject.project.store.attempts(&run.id)?, |it| Some(it.test.clone()));
    let mut failures = by_test(document.failures.iter().cloned().chain(subject.retried()), |it| it.test.clone());
    let mut reasons =
        by_test(document.reasons.iter().filter(|it| it.level != Level::Off).cloned(), |it| it.test.clone());
    let tests = run.tally.plan().cloned().zip(document.tests.iter().cloned()).map(|(plan, result)| Test {
        attempts: attempts.remove(&plan.id).unwrap_or_default(),
        failure: failures.remove(&plan.id).and_then(|mut it| it.pop()),
        reasons: reasons.remove(&plan.id).unwrap_or_default(),
        past: Vec::new(),
        plan,
        result,
    });
    Ok(tests.collect())
}

fn heading(subject: &Subject) -> Result<Heading> {
    let Subject { context, project, run, document, .. } = *subject;
    let (start, folder) = (require_valid(run)?, project.store.run_folder(&run.id));
    let receipt = folder.join(RECEIPT_FILE);
    let signer = match Signers::new(context, project).describe(run).signer.map(|it| (it.trust, it.name)) {
        Some((Trust::Trusted, name)) => format!("Signed by the trusted key {}", name.unwrap_or_default()),
        Some((Trust::Local, _)) => "Signed with a local key".to_owned(),
        _ => "Signed with an unknown key".to_owned(),
    };
    let waived = document.reasons.iter().filter(|reason| reason.level == Level::Off).count();
    let is_elsewhere = matches!(document.app_server, AppServer::Reused | AppServer::External);
    let remarks = [
        is_elsewhere.then(|| "The run did not start the app's server, so that may be serving other code.".to_owned()),
        (waived > 0).then(|| format!("Accepted or turned off: {}.", count(waived, "reason"))),
        (!document.not_observed.is_empty()).then(|| format!("Not observed: {}.", document.not_observed.join(", "))),
    ];
    Ok(Heading {
        project: project.root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        run_id: run.id.clone(),
        outcome: document.outcome,
        suite: start.suite.clone(),
        is_full: document.full,
        commit: start.commit.clone(),
        started_at: start.started_at.clone(),
        duration_ms: document.duration_ms,
        assertions: document.counts.assertions,
        tools: start.tools.clone(),
        folder: relative(&folder, &project.root) + "/",
        receipt: relative(&receipt, &project.root),
        receipt_digest: project.store.receipt_digest(&run.id)?,
        source: start.source.clone(),
        signer,
        remarks: remarks.into_iter().flatten().collect(),
    })
}

fn add_history(dossier: &mut Dossier, store: &Store, run: &Examined) -> Result<()> {
    let (earlier, heading) = (earlier_runs(store, run)?, &dossier.heading);
    let trend = |it: &RunSummary| Trend {
        run_id: it.run_id.clone(),
        outcome: it.outcome,
        started_at: it.started_at.clone(),
        duration_ms: it.duration_ms,
        counts: it.counts,
    };
    // A filtered run among full ones would look like lost tests.
    dossier.trends =
        earlier.iter().filter(|it| it.full || !heading.is_full).take(RUNS_IN_A_TREND - 1).map(trend).collect();
    dossier.trends.reverse();
    let (run_id, started_at, counts) = (run.id.clone(), heading.started_at.clone(), run.tally.counts());
    dossier.trends.push(Trend {
        run_id,
        outcome: heading.outcome,
        started_at,
        duration_ms: heading.duration_ms,
        counts,
    });

    let others = earlier.iter().take(RUNS_OF_A_TEST).rev().filter_map(|it| store.examine(&it.run_id).ok());
    for other in others.filter(|other| other.problems.is_empty()) {
        let verdict = other.verdict();
        let blocked: HashSet<&TestId> =
            verdict.reasons.iter().filter(|it| it.blocks()).flat_map(|it| &it.test).collect();
        let standing = |id, status| Standing::of(status, other.tally.latest_failure(id), blocked.contains(id));
        let standings: HashMap<&TestId, Standing> =
            verdict.tests.iter().map(|it| (&it.id, standing(&it.id, it.status))).collect();
        dossier.tests.iter_mut().for_each(|test| test.past.extend(standings.get(&test.plan.id)));
    }
    Ok(())
}
