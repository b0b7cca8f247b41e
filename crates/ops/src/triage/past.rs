//! What other runs say of the tests that failed.

use std::collections::{HashMap, HashSet};

use truegreen_evidence::{AppServer, Outcome, Result, RunId, TestId};
use truegreen_source::{Overlay, Workspace, is_playwright_config, is_snapshot, is_spec};
use truegreen_store::{Examined, RunSummary, Store};
use truegreen_triage::{Changes, LastPass};

use crate::project::Project;

const RUNS_READ: usize = 20;
const TEST_FOLDERS: [&str; 7] = ["test", "tests", "e2e", "spec", "specs", "playwright", "__tests__"];

#[derive(Default)]
pub struct Past {
    pub last_passes: HashMap<TestId, LastPass>,
    pub later_passes: HashMap<TestId, RunId>,
    pub tolerated: HashSet<String>,
}

/// The other runs of its suite, newest first: those after it, and those before.
fn around(store: &Store, run: &Examined) -> Result<(Vec<RunSummary>, Vec<RunSummary>)> {
    let Some(start) = &run.tally.start else { return Ok(Default::default()) };
    let others =
        store.history()?.into_iter().filter(|it| it.suite.as_ref() == Some(&start.suite) && it.run_id != run.id);
    Ok(others.partition(|other| other.started_at > start.started_at))
}

pub(crate) fn earlier_runs(store: &Store, run: &Examined) -> Result<Vec<RunSummary>> {
    around(store, run).map(|(_, earlier)| earlier)
}

fn is_of_the_tests(path: &str) -> bool {
    is_spec(path)
        || is_snapshot(path)
        || is_playwright_config(path)
        || path.rsplit('/').skip(1).any(|it| TEST_FOLDERS.contains(&it))
}

impl Past {
    pub fn of(project: &Project, run: &Examined, tests: &[&TestId]) -> Result<Self> {
        let mut past = Self { tolerated: run.tally.tolerated.iter().cloned().collect(), ..Self::default() };
        let Some(start) = run.tally.start.as_ref().filter(|_| !tests.is_empty()) else { return Ok(past) };
        let sound = |it: &RunSummary| project.store.examine(&it.run_id).ok().filter(|it| it.problems.is_empty());
        let wanted: HashSet<&TestId> = tests.iter().copied().collect();
        let passes = |other: &Examined| {
            let passed =
                other.tally.verdict().tests.into_iter().filter(|it| it.status.is_pass() && wanted.contains(&it.id));
            passed.collect::<Vec<_>>()
        };
        let (later, earlier) = around(&project.store, run)?;

        // A server that the run did not start may have been mended since.
        let is_own = |it: &Examined| {
            it.tally.end.as_ref().is_some_and(|end| !matches!(end.app_server, AppServer::Reused | AppServer::External))
        };
        let same_source = later.iter().filter(|it| is_own(run) && it.sources.first() == Some(&start.source));
        for other in same_source
            .take(RUNS_READ)
            .filter_map(sound)
            .filter(|it| is_own(it) && !it.tally.selection.snapshots_waived)
        {
            past.later_passes.extend(passes(&other).into_iter().map(|test| (test.id, other.id.clone())));
        }

        let (workspace, now) = (Workspace::new(&project.root, Overlay::new()), project.earlier_tree(&start.source));
        let last_green = earlier.iter().skip(RUNS_READ).find(|it| it.outcome == Outcome::Passed && it.full);
        for summary in earlier.iter().take(RUNS_READ).chain(last_green) {
            if past.last_passes.len() == wanted.len() {
                break;
            }
            let Some(other) = sound(summary) else { continue };
            let then = summary.sources.last().and_then(|digest| project.earlier_tree(digest));
            let changed = now.as_ref().zip(then).map(|(now, then)| now.changes_since(&then));
            let changed = changed.or(summary.sources.contains(&start.source).then(Vec::new));
            let changes_of = |spec: &str, changed: &[String]| {
                let (theirs, of_the_app): (Vec<String>, _) =
                    changed.iter().cloned().partition(|it| is_of_the_tests(it));
                let reach = workspace.reach(spec);
                let rests_on = |it: &String| {
                    it.starts_with(spec) || !is_spec(it) && (is_playwright_config(it) || reach.contains(it.as_str()))
                };
                Changes { of_the_app, of_the_test: theirs.into_iter().filter(rests_on).collect() }
            };
            let mut by_file = HashMap::new();
            for test in passes(&other) {
                let changes = by_file
                    .entry(test.file.clone())
                    .or_insert_with(|| changed.as_ref().map(|it| changes_of(&test.file, it)));
                past.last_passes
                    .entry(test.id)
                    .or_insert_with(|| LastPass { run: other.id.clone(), changes: changes.clone() });
            }
            if !by_file.is_empty() {
                past.tolerated.extend(other.tally.tolerated);
            }
        }
        Ok(past)
    }
}
