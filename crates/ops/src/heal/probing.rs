//! The probing runs, which gather every broken locator.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::Value;
use truegreen_evidence::text::count;
use truegreen_evidence::{Digest, Failure, PlannedTest, Purpose, Reason, Result, TestId, TestResult, TestStatus};
use truegreen_heal::{Ledger, Probe, Scrubber, Site};
use truegreen_runner::playwright::{Launch, LocatorWork};
use truegreen_runner::{Framework, Question};
use truegreen_source::Workspace;

use super::inner::{Inner, Ran};
use crate::memory::Recollection;
use crate::plan;
use crate::run::{Locators, Supervised};

/// A test is probed again when it may have failed only because a repair came too late for it.
const MOST_RETRIES: usize = 2;

/// How a test ended in its latest probe.
pub struct Probed {
    pub plan: PlannedTest,
    pub result: TestResult,
    pub failure: Option<Failure>,
    pub reasons: Vec<Reason>,
}

#[derive(Default)]
pub struct Findings {
    pub tests: BTreeMap<TestId, Probed>,
    /// Of the runs as a whole.
    pub failures: Vec<Failure>,
    pub reasons: Vec<Reason>,
    /// A run was stopped, or the tests changed under it. Nothing that it saw can be built on.
    pub is_void: bool,
}

impl Findings {
    /// Takes what belongs to no one test.
    pub fn take_whole(&mut self, ran: &Ran) {
        self.is_void |= ran.is_void;
        for failure in ran.verdict.failures.iter().filter(|failure| failure.test.is_none()) {
            if !self.failures.contains(failure) {
                self.failures.push(failure.clone());
            }
        }
        for reason in ran.verdict.reasons.iter().filter(|reason| reason.test.is_none()) {
            if !self.reasons.iter().any(|known| known.code == reason.code && known.location == reason.location) {
                self.reasons.push(reason.clone());
            }
        }
    }

    fn take(&mut self, ran: Ran) {
        self.take_whole(&ran);
        let failures = ran.verdict.failures.into_iter().filter_map(|failure| Some((failure.test.clone()?, failure)));
        let (mut failures, mut reasons): (HashMap<_, _>, HashMap<_, Vec<_>>) = (failures.collect(), HashMap::new());
        for reason in ran.verdict.reasons {
            reasons.entry(reason.test.clone()).or_default().push(reason);
        }
        for (plan, result) in ran.plan.into_iter().zip(ran.verdict.tests) {
            if result.status != TestStatus::NotRun || !self.tests.contains_key(&plan.id) {
                let (failure, reasons) =
                    (failures.remove(&plan.id), reasons.remove(&Some(plan.id.clone())).unwrap_or_default());
                self.tests.insert(plan.id.clone(), Probed { plan, result, failure, reasons });
            }
        }
    }

    pub fn plans(&self) -> impl Iterator<Item = &PlannedTest> {
        self.tests.values().map(|test| &test.plan)
    }
}

struct Probing<'a> {
    workspace: &'a Workspace,
    probe: Probe<'a>,
    memory: Recollection,
    files: HashSet<String>,
    /// The tests that have been heard from in this run.
    heard: HashSet<TestId>,
    findings: Findings,
}

impl Locators for Probing<'_> {
    fn start(&mut self, _source: &Digest) -> LocatorWork {
        self.heard.clear();
        LocatorWork::Probe
    }

    fn loaded(&mut self, files: &[String]) {
        self.probe.files.extend(files.iter().filter(|file| self.files.insert((*file).clone())).cloned());
    }

    fn answer(&mut self, test: &PlannedTest, question: Question) -> Result<Value> {
        if self.heard.insert(test.id.clone()) {
            self.probe.forget(&test.id);
        }
        let mut trouble = None;
        let mut recall =
            |site: &Site| self.memory.recall(test, site).map_err(|problem| trouble = Some(problem)).ok()?;
        let answer = self.probe.answer(
            &test.id,
            question.body,
            &mut recall,
            &mut Scrubber::new(question.redactor, question.typed),
        );
        // A page that garbles the reader fails its own test, and no other.
        let answer = answer.inspect_err(|error| tracing::debug!(%error, "question refused")).unwrap_or_default();
        trouble.map_or(Ok(answer), Err)
    }

    fn attempt_ended(&mut self, test: &PlannedTest, _is_green: bool) {
        self.probe.attempt_ended(&test.id);
    }
}

impl Probing<'_> {
    fn run(&mut self, inner: &mut Inner, launch: Launch) -> Result<()> {
        let supervised =
            Supervised::new(inner.context, inner.project, inner.suite, self.workspace, launch, Purpose::Probe);
        let ran = inner.run(Supervised { locators: Some(self), ..supervised })?;
        self.findings.take(ran);
        Ok(())
    }

    fn run_tests(&mut self, inner: &mut Inner, tests: &[PlannedTest]) -> Result<()> {
        let launch = inner.launch_of(&Vec::from_iter(tests), self.findings.plans(), self.workspace, false)?;
        self.run(inner, launch)
    }

    fn retry(&mut self, inner: &mut Inner) -> Result<()> {
        for _ in 0..MOST_RETRIES {
            let deserves = |test: &Probed| test.failure.is_some() && self.probe.deserves_another_try(&test.plan.id);
            if self.findings.is_void || !self.findings.tests.values().any(deserves) {
                break;
            }
            let again =
                self.findings.tests.values().filter(|test| deserves(test) || test.result.status == TestStatus::NotRun);
            let (again, known): (Vec<PlannedTest>, _) =
                (again.map(|test| test.plan.clone()).collect(), self.probe.repairs_known());
            inner.note(format!("Probing {} again, with what was found.", count(again.len(), "test")));
            self.run_tests(inner, &again)?;
            if self.probe.repairs_known() == known {
                break;
            }
        }
        Ok(())
    }

    /// The tests of the suite that were not asked for, and that load an edited file. None where any may.
    fn others_in_reach(&self, inner: &Inner) -> Result<Option<Vec<PlannedTest>>> {
        let edited: HashSet<&str> = self.probe.edited_places().into_iter().map(|place| place.file.as_str()).collect();
        if edited.is_empty() || self.findings.is_void {
            return Ok(Some(Vec::new()));
        }
        // Fixtures and support files reach a test through no import of its own, so all may share an edit.
        if inner.suite.args().framework() != Framework::Playwright {
            return Ok(None);
        }
        let mut tests = plan::list(inner.context, inner.project, &inner.suite.widened())?.tests;
        let mut reaches: HashMap<String, bool> = HashMap::new();
        tests.retain(|test| {
            let is_reached = || {
                let recordings = format!("{}{}/", test.file, truegreen_goals::FOLDER_ENDING);
                !self.workspace.reach(&test.file).is_disjoint(&edited)
                    || edited.iter().any(|it| it.starts_with(&recordings))
            };
            !self.findings.tests.contains_key(&test.id) && *reaches.entry(test.file.clone()).or_insert_with(is_reached)
        });
        Ok(Some(tests))
    }
}

pub fn probe(inner: &mut Inner, workspace: &Workspace, only: Option<Vec<PlannedTest>>) -> Result<(Findings, Ledger)> {
    let mut probing = Probing {
        workspace,
        probe: Probe::new(workspace, &inner.project.root),
        memory: Recollection::open(inner.project, inner.suite)?,
        files: HashSet::new(),
        heard: HashSet::new(),
        findings: Findings::default(),
    };
    let launch = inner.launch(inner.suite, inner.project)?;
    let is_full = only.is_none() && launch.args == inner.launch(&inner.suite.widened(), inner.project)?.args;
    inner.note("Running the tests, and going on past each broken locator.");
    match only {
        Some(tests) => probing.run_tests(inner, &tests)?,
        None => probing.run(inner, launch)?,
    }
    probing.retry(inner)?;

    let others = if is_full { Some(Vec::new()) } else { probing.others_in_reach(inner)? };
    if others.as_ref().is_none_or(|others| !others.is_empty()) {
        let asked: BTreeSet<TestId> = probing.findings.tests.keys().cloned().collect();
        let which = others.as_ref().map_or("all tests".to_owned(), |others| count(others.len(), "other test"));
        inner.note(format!("Probing {which} that may share an edited line."));
        match others {
            Some(others) => probing.run_tests(inner, &others)?,
            None => probing.run(inner, inner.launch(&inner.suite.widened(), inner.project)?)?,
        }
        probing.retry(inner)?;
        let kept = probing.probe.keep_to(&asked);
        probing.findings.tests.retain(|test, _| kept.contains(test));
    }
    let failures: Vec<Failure> = probing.findings.tests.values().filter_map(|test| test.failure.clone()).collect();
    let ledger = if probing.findings.is_void { Ledger::default() } else { probing.probe.ledger(&failures) };
    Ok((probing.findings, ledger))
}
