//! What closes a defect, and what opens it again.

use std::collections::{BTreeMap, HashSet};

use truegreen_evidence::text::{shorten, word};
use truegreen_evidence::{
    Digest, Level, Location, Outcome, Problem, Reason, Result, RunId, SuiteRef, TestId, TestStatus,
};
use truegreen_gate::{Defect, DefectStatus, DefectTest, Happening, Shared, to_json};
use truegreen_runner::Framework;
use truegreen_store::{Examined, NewRun};

use super::baseline::Baseline;
use super::{DefectChange, DefectDocument, DefectInput, shown};
use crate::project::Project;
use crate::run::{Choice, RunInput, run_of};
use crate::suite::Suite;
use crate::{Context, Notice};

fn signed(project: &Project, run: &RunId) -> Option<(RunId, Digest)> {
    project.store.receipt_digest(run).ok().map(|digest| (run.clone(), digest))
}

fn block(code: &str, message: String, help: impl Into<String>, it: &Shared<Defect>) -> Reason {
    Reason::new(code, Level::Block, message, help).at(Location::start_of(&it.file), "")
}

/// What keeps its tests from being worth running.
fn obstacles(context: &Context, project: &Project, it: &Shared<Defect>) -> Result<Vec<Reason>> {
    let Defect { id, tests, .. } = &it.content;
    if tests.is_empty() {
        let help = format!(
            "Write one that fails (`truegreen repro` can), run it, and add it with `truegreen defect open {id} --test TITLE`."
        );
        return Ok(vec![block("no-test", format!("Defect {id} has no test, and only a test can close it."), help, it)]);
    }
    Baseline::obstacles(context, project, &it.file, &Vec::from_iter(tests.iter().map(|test| &test.id)))
}

/// A cold run with no retries, of the suite and under the profile in which they failed.
fn run(
    context: &Context,
    project: &Project,
    suite: &SuiteRef,
    choice: Choice,
    browser_path: Option<String>,
) -> Result<Examined> {
    let found = Suite::at(project, &suite.config, Some(&suite.name))?;
    let mut context = context.clone();
    context.host.cwd.clone_from(&found.folder);
    let config = found.args().value("--config").map(|path| format!("--config={path}"));
    let args = match found.args().framework() {
        Framework::Playwright => config.into_iter().chain(["--retries=0".to_owned()]).collect(),
        other => Framework::with(Some(other), &[]),
    };
    let (name, profile) = (Some(suite.name.clone()), suite.profile.clone());
    let input = RunInput { args, suite: name, profile, browser_path, warm: Some(false), ..RunInput::default() };
    project.store.examine(&run_of(&context, input, false, Some(choice))?.run_id)
}

/// None for a proven pass.
fn objection(it: &Shared<Defect>, test: &DefectTest, run: &Examined) -> Option<Reason> {
    let (title, id) = (shorten(&test.title, 100), &run.id);
    let ending = run.tally.endings().find(|(planned, ..)| planned.id == test.id);
    let doubt = run.tally.reasons().iter().find(|reason| reason.test.as_ref() == Some(&test.id) && reason.blocks());
    let help = format!("`truegreen result {id} --test {}` shows it.", &test.id.as_str()[..8]);
    let message = match (ending, run.tally.trouble()) {
        (Some((_, TestStatus::Failed, Some(failure), _)), _) if failure.class.is_an_answer() => {
            return Some(Reason {
                location: failure.location.clone(),
                ..block("still-fails", format!("“{title}” still fails."), help, it)
            });
        }
        (_, Some(trouble)) => format!("The run gave no answer. {trouble}"),
        (None, _) => format!("“{title}” is not in the suite any more."),
        (Some((_, TestStatus::Passed, ..)), _) => return doubt.cloned(),
        (Some((_, status, ..)), _) => format!("“{title}” is {}, which is no proven pass.", word(status)),
    };
    Some(block("not-proven", message, help, it))
}

pub fn retest(
    context: &Context,
    project: &Project,
    all: Vec<Shared<Defect>>,
    named: Option<usize>,
    input: &DefectInput,
) -> Result<DefectDocument> {
    let is_meant = |(at, it): &(usize, Shared<Defect>)| {
        named.map_or(it.content.status == DefectStatus::Open, |named| named == *at)
    };
    let chosen =
        all.into_iter().enumerate().filter(is_meant).map(|(_, it)| Ok((obstacles(context, project, &it)?, it)));
    let chosen: Vec<(Vec<Reason>, Shared<Defect>)> = chosen.collect::<Result<_>>()?;
    if chosen.is_empty() {
        return Err(Problem::bad_argument("No defect is open.", "Name a closed one to retest it all the same."));
    }
    let mut choices = BTreeMap::<&SuiteRef, Choice>::new();
    for defect in chosen.iter().filter(|(obstacles, _)| obstacles.is_empty()).map(|(_, it)| &it.content) {
        let why = format!("it showed defect {}", defect.id);
        defect
            .tests
            .iter()
            .for_each(|test| choices.entry(&test.suite).or_default().tests.push((test.id.clone(), why.clone())));
    }
    // The browser's path belongs to this machine, so it is in the run and not in the defect.
    let earlier = chosen
        .iter()
        .flat_map(|(_, it)| &it.content.history)
        .filter_map(|event| RunId::parse(event.run_id.as_ref()?.as_str()));
    let mut browsers = earlier.filter_map(|id| project.store.examine(&id).ok()?.tally.start?.browser_path);
    let browser_path = input.browser_path.clone().or_else(|| browsers.next());
    let browser_path = context.browser(browser_path.as_deref())?.map(|path| path.to_string_lossy().into_owned());
    let runs = choices
        .into_iter()
        .map(|(suite, choice)| Ok((suite.clone(), run(context, project, suite, choice, browser_path.clone())?)));
    let runs: BTreeMap<SuiteRef, Examined> = runs.collect::<Result<_>>()?;

    let mut document =
        DefectDocument { runs: runs.values().map(|run| run.id.clone()).collect(), ..DefectDocument::default() };
    for (mut reasons, it) in chosen {
        // A run may have reopened it.
        let mut it: Shared<Defect> = truegreen_gate::read_json(&project.root, it.file, "defect")?;
        let ran: Vec<_> = it
            .content
            .tests
            .iter()
            .filter(|_| reasons.is_empty())
            .filter_map(|test| Some((test, runs.get(&test.suite)?)))
            .collect();
        let proof = ran.first().and_then(|(_, run)| signed(project, &run.id));
        reasons.extend(ran.into_iter().filter_map(|(test, run)| objection(&it, test, run)));
        if reasons.is_empty() {
            for (baseline, reason) in Baseline::with_edits(context, project, &it.file)? {
                let verdicts = runs.values().map(|run| baseline.still_passes(context, project, run));
                reasons.extend(verdicts.collect::<Result<Vec<_>>>()?.contains(&false).then_some(reason));
            }
        }
        let change = match reasons.iter().any(|reason| reason.code == "still-fails") {
            true => DefectChange::StillFails,
            false if reasons.is_empty() && proof.is_some() => DefectChange::Closed,
            false => DefectChange::Unproven,
        };
        if change == DefectChange::Closed && it.content.status == DefectStatus::Open {
            it.content.record(Happening::Closed, proof);
            project.write_shared(&it.file, &to_json(&it.content))?;
        }
        let redactor = context.redactor();
        document.reasons.extend(reasons.into_iter().map(|reason| reason.without_secrets(&redactor)));
        document.defects.push(shown(context, project, it, Some(change)));
    }
    let any = |change| document.defects.iter().any(|it| it.change == Some(change));
    let outcome = match () {
        () if any(DefectChange::StillFails) => Outcome::Failed,
        () if any(DefectChange::Unproven) => Outcome::Unproven,
        () => Outcome::Passed,
    };
    Ok(DefectDocument { outcome: Some(outcome), ..document })
}

/// Opens each closed defect whose test has just failed. The run's verdict stands, whatever becomes of that.
pub(crate) fn reopen(context: &Context, project: &Project, run: &NewRun) {
    let has_failed = |it: &(_, TestStatus, Option<&truegreen_evidence::Failure>, _)| {
        it.1 == TestStatus::Failed && it.2.is_some_and(|it| it.class.is_an_answer())
    };
    let failed: HashSet<&TestId> = run.tally().endings().filter(has_failed).map(|it| &it.0.id).collect();
    let Some(suite) = run.tally().start.as_ref().map(|start| &start.suite).filter(|_| !failed.is_empty()) else {
        return;
    };
    // A deployed app may not have the fix yet.
    let shows_it = |test: &DefectTest| {
        failed.contains(&test.id) && (test.suite.profile == suite.profile || project.config.is_of_this_code(suite))
    };
    let reopened = Defect::all(&project.root).and_then(|all| {
        for mut it in all
            .into_iter()
            .filter(|it| it.content.status == DefectStatus::Closed && it.content.tests.iter().any(shows_it))
        {
            it.content.record(Happening::Reopened, signed(project, run.id()));
            project.write_shared(&it.file, &to_json(&it.content))?;
            (context.notify)(Notice::Note(format!("Defect {} is open again: {}", it.content.id, it.content.title)));
        }
        Ok(())
    });
    if let Err(problem) = reopened {
        (context.notify)(Notice::Note(format!(
            "The defects could not be brought up to date. {} {}",
            problem.message, problem.help
        )));
    }
}
