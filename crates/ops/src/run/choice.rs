//! Picks a run's tests by their requirements and their defects, and says why each was picked.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use truegreen_evidence::text::{some_of, word};
use truegreen_evidence::{Chosen, Digest, Link, Outcome, Problem, Result, SuiteRef, Tally, TestId};
use truegreen_gate::{Catalog, Defect};
use truegreen_runner::playwright::Launch;
use truegreen_source::{Workspace, git};

use super::narrow;
use crate::Context;
use crate::assess::links;
use crate::plan::list;
use crate::project::Project;
use crate::requirements::Requirements;
use crate::suite::Suite;

/// What is asked for, each with the words for why.
#[derive(Default)]
pub(crate) struct Choice {
    /// By their positions.
    requirements: BTreeMap<usize, String>,
    pub tests: Vec<(TestId, String)>,
}

pub(super) struct Chooser<'a> {
    pub context: &'a Context,
    pub project: &'a Project,
    pub suite: &'a Suite,
    pub requirements: &'a Requirements,
}

fn requirements_of<'a>(catalog: &Catalog, named: &[Link], claims: impl Iterator<Item = &'a str>) -> BTreeSet<usize> {
    let by_claim = claims.filter_map(|id| Some(catalog.claim(id, named)?.requirement));
    named.iter().filter_map(|link| catalog.position(&link.id)).chain(by_claim).collect()
}

impl Chooser<'_> {
    fn last_full_run(&self, must_have_passed: bool) -> Result<Option<Tally>> {
        let is_of_it =
            |it: &SuiteRef| (&it.name, &it.config) == (&self.suite.reference.name, &self.suite.reference.config);
        let mut runs = self
            .project
            .store
            .history()?
            .into_iter()
            .filter(|run| run.full && run.suite.as_ref().is_some_and(is_of_it));
        let run =
            runs.find(|run| run.outcome == Outcome::Passed || (!must_have_passed && run.outcome == Outcome::Failed));
        Ok(run.map(|run| self.project.store.examine(&run.run_id)).transpose()?.map(|run| run.tally))
    }

    /// With `regression`, requirements are compared with `since`, or else with the last full run that passed.
    pub fn asked(&self, ids: &[String], regression: bool, since: Option<&str>) -> Result<Choice> {
        let mut choice = Choice::default();
        if regression {
            let (before, when): (BTreeMap<String, Digest>, _) = match since {
                Some(since) => {
                    (self.requirements.at(self.project, &git::base(&self.project.root, since)?)?.digests(), since)
                }
                None => (
                    self.last_full_run(true)?.and_then(|it| it.requirements).unwrap_or_default(),
                    "the last full run that passed",
                ),
            };
            for (position, it) in self.requirements.catalog.requirements.iter().enumerate() {
                let what = match before.get(&it.id) {
                    Some(digest) if *digest == it.digest => continue,
                    Some(_) => "has changed",
                    None => "is new",
                };
                choice.requirements.insert(position, format!("requirement {} {what} since {when}", it.id));
            }
            for defect in Defect::all(&self.project.root)?.into_iter().map(|it| it.content) {
                let why = format!("it showed defect {}, which is {}", defect.id, word(defect.status));
                choice.tests.extend(defect.tests.into_iter().map(|test| (test.id, why.clone())));
            }
        }
        for id in ids.iter().flat_map(|list| list.split(',')).map(str::trim) {
            choice.requirements.insert(self.requirements.find(id)?, format!("it links to requirement {id}"));
        }
        Ok(choice)
    }

    /// Narrows the launch to them. Where the suite cannot be listed it leaves the launch alone, and the run says why.
    pub fn pick(&self, choice: &Choice, launch: &mut Launch, workspace: &Workspace) -> Result<Vec<Chosen>> {
        let (plan, catalog) = (list(self.context, self.project, self.suite)?, &self.requirements.catalog);
        if !plan.failures.is_empty() {
            return Ok(Vec::new());
        }
        let (mut by_place, mut by_id) = (HashMap::new(), HashMap::<TestId, BTreeSet<usize>>::new());
        if !choice.requirements.is_empty() {
            let survey = links::of_project(self.project, workspace)?;
            for test in survey.tests {
                let linked =
                    requirements_of(catalog, &test.requirements, test.claims.iter().map(|link| link.id.as_str()));
                by_place.entry((test.location.file, test.location.line)).or_insert_with(BTreeSet::new).extend(linked);
            }
            // Only a run can tell an id that is computed.
            for (test, .., links) in self.last_full_run(false)?.iter().flat_map(Tally::endings) {
                let linked = links.map(|it| {
                    requirements_of(catalog, &it.requirements, it.claims.iter().map(|check| check.claim.as_str()))
                });
                by_id.extend(linked.map(|linked| (test.id.clone(), linked)));
            }
        }
        let (mut tests, mut chosen, mut found) = (Vec::new(), Vec::new(), BTreeSet::new());
        for test in &plan.tests {
            let linked =
                by_place.get(&(test.location.file.clone(), test.location.line)).into_iter().chain(by_id.get(&test.id));
            let linked: BTreeSet<usize> = linked.flatten().copied().collect();
            let of_defects = choice.tests.iter().filter(|(id, _)| *id == test.id).map(|(_, why)| why);
            let why: Vec<String> =
                linked.iter().filter_map(|it| choice.requirements.get(it)).chain(of_defects).cloned().collect();
            found.extend(linked);
            if !why.is_empty() {
                tests.push(test);
                chosen.push(Chosen { test: test.id.clone(), why });
            }
        }
        let untested: Vec<&String> = choice
            .requirements
            .keys()
            .filter(|it| !found.contains(it))
            .map(|it| &catalog.requirements[*it].id)
            .collect();
        let no_link = format!("No test links to {}.", some_of(&untested));
        if tests.is_empty() {
            let (message, help) = match (untested.is_empty(), choice.tests.is_empty()) {
                (false, _) => (no_link, "Put `// @requirement ID` before its tests."),
                (true, true) => (
                    "No requirement has changed, and no defect has a test.".into(),
                    "Run the whole suite with `truegreen run`.",
                ),
                (true, false) => (
                    "No test of a defect is in the suite any more.".into(),
                    "Put it back under its title. `truegreen defect list` names them.",
                ),
            };
            return Err(Problem::new("nothing-chosen", message, help));
        }
        if !untested.is_empty() {
            (self.context.notify)(crate::Notice::Note(no_link));
        }
        narrow(launch, &tests, plan.tests.iter(), workspace, false);
        Ok(chosen)
    }
}
