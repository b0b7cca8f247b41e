//! What the trials showed: each fault's result, the scores, and the outcome.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use truegreen_evidence::text::{count, shorten};
use truegreen_evidence::{Failure, Level, Location, Outcome, PlannedTest, Reason, Redactor, Tally, TestId};

use crate::fault::FaultKind;
use crate::lab::{Candidate, Lab};
use crate::noise::LeftOut;
use crate::subject::{Ending, Halt, State};
use crate::traffic::NotMutated;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FaultResult {
    /// An assertion failed.
    Caught,
    /// The test died elsewhere.
    Broke,
    Survived,
    /// It counts for nothing.
    NotDelivered,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct TriedFault {
    pub id: String,
    pub test: TestId,
    /// Its method, its path with `:id` for ids, and its operation, as in `POST /graphql (AddItem)`.
    pub request: String,
    pub kind: FaultKind,
    /// Which status, or which value and what was done to it.
    pub variant: Option<String>,
    pub result: FaultResult,
    /// The assertion that caught it, or where the test broke. Otherwise the test.
    pub location: Location,
    /// That assertion's matcher.
    pub assertion: Option<String>,
    /// A sentence whose subject is the test.
    pub message: String,
    /// For a survivor: how the test would catch it.
    pub help: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "ProveScore")]
pub struct Score {
    pub caught: usize,
    pub broke: usize,
    pub survived: usize,
    pub not_delivered: usize,
    /// The share of the delivered faults that were caught, from 0 to 1. Null when none was delivered.
    pub score: Option<f64>,
}

impl Score {
    pub fn delivered(&self) -> usize {
        self.caught + self.broke + self.survived
    }

    fn add(&mut self, result: FaultResult) {
        *match result {
            FaultResult::Caught => &mut self.caught,
            FaultResult::Broke => &mut self.broke,
            FaultResult::Survived => &mut self.survived,
            FaultResult::NotDelivered => &mut self.not_delivered,
        } += 1;
        self.score = (self.delivered() > 0).then(|| self.caught as f64 / self.delivered() as f64);
    }
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TestScore {
    pub id: TestId,
    pub title: String,
    pub file: String,
    pub project: String,
    pub location: Location,
    #[serde(flatten)]
    pub counts: Score,
    /// All of its faults were tried, some were delivered, and it caught none.
    pub caught_nothing: bool,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EndpointScore {
    pub request: String,
    #[serde(flatten)]
    pub counts: Score,
    pub not_mutated: Option<NotMutated>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Proof {
    /// `failed` when a test caught nothing, or the score is too low. `unproven` when there is no answer.
    pub outcome: Outcome,
    pub counts: Score,
    /// The score that `--min-caught` asked for.
    pub min_caught: Option<f64>,
    pub faults: Vec<TriedFault>,
    /// Those that passed in the baseline, the weakest first.
    pub tests: Vec<TestScore>,
    pub endpoints: Vec<EndpointScore>,
    pub left_out: Vec<LeftOut>,
    /// What failed with no fault.
    pub failures: Vec<Failure>,
    /// What keeps the baseline, or the trials, from being an answer.
    pub reasons: Vec<Reason>,
}

impl Candidate {
    fn tried(&self, position: usize, test: &PlannedTest, redactor: &mut Redactor) -> TriedFault {
        let planned = &self.subject.faults[position];
        let target = &self.targets[planned.target];
        let happening = planned.fault.happening(&target.name);
        let (mut location, mut assertion) = (test.location.clone(), None);
        let (result, message) = match &planned.state {
            State::Tried(Ending::Failed(_, Some((place, matcher)))) => {
                (location, assertion) = (place.clone(), Some(matcher.clone()));
                (FaultResult::Caught, format!("fails at `{matcher}` when {happening}"))
            }
            State::Tried(Ending::Failed(failure, None)) => {
                location = failure.location.clone().unwrap_or(location);
                let error = shorten(failure.message.lines().next().unwrap_or_default(), 200);
                (FaultResult::Broke, format!("dies outside any assertion when {happening}: {error}"))
            }
            State::Tried(Ending::Skipped) => (FaultResult::Survived, format!("skips itself when {happening}")),
            State::Tried(_) => (FaultResult::Survived, format!("passes although {happening}")),
            State::NotDelivered => {
                (FaultResult::NotDelivered, format!("had no `{}` that this fault could be put into", target.name))
            }
            State::NotImitable => (
                FaultResult::NotDelivered,
                format!("fails on a made-up answer to `{}` even when the write is not lost", target.name),
            ),
            State::Pending if self.subject.halt.is_some() => {
                (FaultResult::NotDelivered, "was not tried with it, since it fails without a fault too".to_owned())
            }
            State::Pending => {
                (FaultResult::NotDelivered, "was not tried with it before the run was stopped".to_owned())
            }
        };
        TriedFault {
            id: self.fault_id(position),
            test: self.test.clone(),
            request: target.name.clone(),
            kind: planned.fault.kind(),
            variant: planned.fault.variant().map(|variant| redactor.redact(&variant)),
            result,
            location,
            assertion,
            message: redactor.redact(&message),
            help: (result == FaultResult::Survived)
                .then(|| planned.fault.mend(target.is_of_a_page(), &target.faults).to_owned()),
        }
    }

    /// Why it was given up, and its failure.
    fn doubt(&self, test: &PlannedTest, score: &Score) -> Option<(Reason, Option<Failure>)> {
        let (code, level, message, help, ending) = match self.subject.halt.as_ref()? {
            Halt::Flaky(ending) => (
                "flaky-test",
                Level::Block,
                "With no fault, this test sometimes passes and sometimes fails, so a failure of it shows nothing.",
                "Mend what makes it flaky, or leave it out with a filter.",
                ending,
            ),
            Halt::Stuck(ending) if score.delivered() == 0 => (
                "not-repeatable",
                Level::Block,
                "This test passed in the baseline, and fails when it is run again with no fault.",
                "Have it set up the data that it needs, or leave it out with a filter.",
                ending,
            ),
            Halt::Stuck(ending) => (
                "not-repeatable",
                if score.caught > 0 { Level::Warn } else { Level::Block },
                "After a fault this test kept failing without one, so its other faults were not tried.",
                "Move its clean-up into `afterEach` or a fixture, which also run after a failure.",
                ending,
            ),
        };
        let reason = Reason::new(code, level, message, help).at(test.location.clone(), test.id.as_str());
        let failure = if let Ending::Failed(failure, _) = ending { Some(failure.clone()) } else { None };
        Some((reason.of_test(&test.id), failure))
    }
}

impl Lab<'_> {
    /// `run` is the one that the trials were part of.
    pub fn conclude(&self, run: &Tally, min_caught: Option<f64>, redactor: &mut Redactor) -> Proof {
        let verdict = run.verdict();
        let (mut failures, mut reasons) = (verdict.failures, verdict.reasons);
        reasons.retain(Reason::blocks);
        for reason in reasons.iter_mut().filter(|reason| reason.code == "no-tests") {
            reason.help =
                "`truegreen plan` lists the tests. Where none is fine, as with `--only-changed`, accept exit 3.".into();
        }
        let (mut counts, mut faults, mut tests, mut untried) = (Score::default(), Vec::new(), Vec::new(), 0);
        let mut endpoints: BTreeMap<&str, EndpointScore> = BTreeMap::new();
        let mut is_unsteady = !failures.is_empty();
        for (candidate, test) in self.candidates.iter().filter_map(|it| Some((it, run.planned(&it.test)?))) {
            let mut own = Score::default();
            for target in &candidate.targets {
                let fresh = EndpointScore {
                    request: target.name.clone(),
                    counts: Score::default(),
                    not_mutated: target.not_mutated,
                };
                let endpoint = endpoints.entry(&target.name).or_insert(fresh);
                endpoint.not_mutated = target.not_mutated.and(endpoint.not_mutated);
            }
            for position in 0..candidate.subject.faults.len() {
                let fault = candidate.tried(position, test, redactor);
                let endpoint = endpoints.get_mut(fault.request.as_str()).map(|endpoint| &mut endpoint.counts);
                [&mut own, &mut counts].into_iter().chain(endpoint).for_each(|score| score.add(fault.result));
                faults.push(fault);
            }
            if let Some((reason, failure)) = candidate.doubt(test, &own) {
                is_unsteady |= own.delivered() == 0;
                failures.extend(failure);
                reasons.push(reason);
            }
            let pending = candidate.subject.faults.iter().filter(|fault| fault.state == State::Pending).count();
            untried += pending;
            let PlannedTest { id, title, file, project, location, .. } = test.clone();
            let caught_nothing = pending == 0 && own.caught == 0 && own.delivered() > 0;
            tests.push(TestScore { id, title, file, project, location, counts: own, caught_nothing });
        }
        let rank = |test: &TestScore| test.counts.score.unwrap_or(f64::INFINITY);
        tests.sort_by(|a, b| rank(a).total_cmp(&rank(b)));

        // The faults that were not tried could have gone either way.
        let is_below = |caught: usize| {
            min_caught.is_some_and(|least| (caught as f64) < least * (counts.delivered() + untried) as f64 - 1e-9)
        };
        let is_weak = tests.iter().any(|test| test.caught_nothing)
            || (counts.delivered() > 0 && is_below(counts.caught + untried));
        if !is_weak && !is_unsteady && !reasons.iter().any(Reason::blocks) {
            reasons.extend(self.gap(&counts, untried, is_below(counts.caught)));
        }
        let outcome = match () {
            () if is_weak && !is_unsteady => Outcome::Failed,
            () if is_unsteady || reasons.iter().any(Reason::blocks) => Outcome::Unproven,
            () => Outcome::Passed,
        };
        let (endpoints, left_out) = (endpoints.into_values().collect(), self.left_out.iter().cloned().collect());
        Proof { outcome, counts, min_caught, faults, tests, endpoints, left_out, failures, reasons }
    }

    /// What is still missing for a pass.
    fn gap(&self, counts: &Score, untried: usize, may_be_too_low: bool) -> Option<Reason> {
        let is_unfinished = self.candidates.iter().any(|candidate| candidate.subject.next().is_some());
        if untried > 0 && (is_unfinished || may_be_too_low) {
            let message = format!("{} could not be tried, and the answer depends on them.", count(untried, "fault"));
            return Some(Reason::new(
                "faults-not-tried",
                Level::Block,
                message,
                "Mend what stopped them, then prove again.",
            ));
        }
        let (message, help) = match () {
            () if counts.delivered() > 0 => return None,
            () if self.candidates.iter().flat_map(|it| &it.subject.faults).any(|it| it.state == State::NotImitable) => {
                ("The answers to these writes cannot be imitated.", "Name other kinds with `--faults`.")
            }
            () if counts.not_delivered > 0 => (
                "No fault reached a page or a test.",
                "The tests did not make the same requests again. Have each wait for what it asks for.",
            ),
            () if self.candidates.iter().any(|candidate| !candidate.targets.is_empty()) => {
                ("No fault of these kinds fits the requests that the tests make.", "Name other kinds with `--faults`.")
            }
            () if !self.left_out.is_empty() => (
                "Every request that the tests make is left out.",
                "Name those that are the app's own with `--include`.",
            ),
            () => (
                "The tests make no fetch, XHR or `request` call, so there is nothing to break.",
                "Choose tests that talk to a backend. If a service worker answers for it, set `serviceWorkers: 'block'`.",
            ),
        };
        Some(Reason::new("nothing-delivered", Level::Block, message, help))
    }
}
