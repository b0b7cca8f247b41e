//! Runs the trials of one `prove`: which test goes next, what its worker is told, and what is learned from it.

mod candidate;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use serde_json::{Value, json};
use truegreen_evidence::{AttemptStatus, Problem, Result, TestId, Trial};
use truegreen_runner::{Grouping, NextTrial, ObservedAttempt, Question, TrialAttempt, Trials};
use url::Url;

use self::candidate::Baseline;
pub(crate) use self::candidate::Candidate;
use crate::endpoint::Endpoint;
use crate::fault::FaultKind;
use crate::noise::{self, Choice, LeftOut};
use crate::plan;
use crate::subject::{Care, State, Step};
use crate::traffic::{Asked, Order, Traffic};

/// What starting and stopping a worker with its browser takes.
const WORKER_MS: u64 = 1_500;

/// A trial that is going.
struct Running {
    /// Its position among the candidates.
    candidate: usize,
    step: Step,
    /// The ids of the calls that the fault is for, in order.
    met: Vec<u32>,
    traffic: Traffic,
}

pub struct Lab<'a> {
    kinds: Vec<FaultKind>,
    choice: Choice,
    /// Hears of the plan, before the first trial.
    announce: &'a dyn Fn(&Lab),
    baselines: HashMap<TestId, Baseline>,
    polled: HashSet<Endpoint>,
    pub(crate) candidates: Vec<Candidate>,
    positions: HashMap<TestId, usize>,
    pub(crate) left_out: BTreeSet<LeftOut>,
    lanes: Vec<Option<Running>>,
    /// The candidate that each lane had last, whose worker it still has.
    last: Vec<Option<usize>>,
    /// How many trials have written to the backend.
    writings: u64,
    pub(crate) estimate: Duration,
}

impl<'a> Lab<'a> {
    pub fn new(kinds: Vec<FaultKind>, choice: Choice, announce: &'a dyn Fn(&Lab)) -> Self {
        Self {
            kinds,
            choice,
            announce,
            baselines: HashMap::new(),
            polled: HashSet::new(),
            candidates: Vec::new(),
            positions: HashMap::new(),
            left_out: BTreeSet::new(),
            lanes: Vec::new(),
            last: Vec::new(),
            writings: 0,
            estimate: Duration::ZERO,
        }
    }

    pub fn tests_to_try(&self) -> usize {
        self.candidates.iter().filter(|candidate| !candidate.subject.faults.is_empty()).count()
    }

    pub fn estimate(&self) -> Duration {
        self.estimate
    }

    /// The trial that `test` has a part in.
    fn running(&mut self, test: &TestId) -> Option<(&mut Running, &mut Candidate)> {
        let running =
            self.lanes.iter_mut().flatten().find(|it| self.candidates[it.candidate].company().contains(test))?;
        let candidate = &mut self.candidates[running.candidate];
        Some((running, candidate))
    }

    /// A test that writes runs alone, so that no other test meets what its fault did to the backend.
    fn may_start(&self, candidate: &Candidate) -> bool {
        let mut others = self.lanes.iter().flatten().map(|running| &self.candidates[running.candidate]);
        others.all(|other| !other.runs_alone() && !candidate.runs_alone() && other.job != candidate.job)
    }

    fn answer_in_baseline(&mut self, asked: Asked, question: Question) -> Value {
        match asked {
            Asked::Begin => return json!({ "isTrial": false, "patienceMs": null }),
            Asked::End(traffic) => {
                self.polled.extend(noise::polled(&traffic.calls));
                let targets = plan::targets(&traffic, question.typed, &self.kinds, question.redactor);
                self.baselines.insert(question.test.clone(), Baseline::new(targets, &traffic));
            }
            Asked::Leaving { .. } | Asked::Arrived { .. } => {}
        }
        Value::Null
    }
}

impl Trials for Lab<'_> {
    fn observed(&mut self, attempt: &ObservedAttempt, duration_ms: u64) {
        self.baselines.entry(attempt.test.clone()).and_modify(|baseline| baseline.ended(attempt, duration_ms));
    }

    fn answer(&mut self, question: Question) -> Result<Value> {
        let asked: Asked = serde::Deserialize::deserialize(&question.body).map_err(Problem::internal)?;
        let Some((running, candidate)) = self.running(question.test) else {
            return Ok(self.answer_in_baseline(asked, question));
        };
        let is_on_trial = candidate.test == *question.test;
        Ok(match asked {
            Asked::Begin if is_on_trial => {
                (running.met, running.traffic) = Default::default();
                json!({ "isTrial": true, "patienceMs": candidate.subject.patience_ms(running.step) })
            }
            Asked::Begin => {
                let is_cut = candidate.subject.care < Care::OwnTimeouts;
                let own = self.positions.get(question.test).filter(|_| is_cut).map(|&at| &self.candidates[at].subject);
                json!({ "isTrial": true, "patienceMs": own.and_then(|own| own.patience_ms(Step::Control)) })
            }
            Asked::Leaving { call, way } if is_on_trial => {
                json!(candidate.order(running.step, &call, way, &mut running.met))
            }
            Asked::Leaving { .. } => json!(Order::Pass),
            Asked::Arrived { call } => json!(candidate.body(running.step, call, &running.met, question.typed)),
            Asked::End(traffic) => {
                running.traffic = if is_on_trial { traffic } else { std::mem::take(&mut running.traffic) };
                Value::Null
            }
        })
    }

    fn begin(&mut self, grouping: Grouping) -> usize {
        let app_urls: Vec<Url> = grouping.app_urls.iter().filter_map(|url| Url::parse(url).ok()).collect();
        for baseline in self.baselines.values_mut() {
            self.left_out.extend(baseline.leave_out(&self.choice, &self.polled, &app_urls));
        }
        self.candidates = Candidate::all(&grouping.tests, std::mem::take(&mut self.baselines));
        self.positions =
            self.candidates.iter().enumerate().map(|(at, candidate)| (candidate.test.clone(), at)).collect();

        let busy = || self.candidates.iter().filter(|candidate| candidate.subject.next().is_some());
        let sharing: HashSet<usize> =
            busy().filter(|candidate| !candidate.runs_alone()).map(|candidate| candidate.job).collect();
        let lanes = grouping.workers.min(sharing.len()).max(1);
        let time =
            |candidate: &Candidate| candidate.estimate_ms() / if candidate.runs_alone() { 1 } else { lanes as u64 };
        self.estimate = Duration::from_millis(WORKER_MS + busy().map(time).sum::<u64>());
        if busy().next().is_none() {
            return 0;
        }
        self.lanes.resize_with(lanes, || None);
        self.last.resize(lanes, None);
        (self.announce)(self);
        lanes
    }

    fn progress(&self) -> (usize, usize) {
        let faults = || self.candidates.iter().flat_map(|candidate| &candidate.subject.faults);
        (faults().filter(|fault| fault.state != State::Pending).count(), faults().count())
    }

    fn next(&mut self, lane: usize) -> NextTrial {
        let Some(last) = self.last.get(lane).copied() else { return NextTrial::Done };
        let waiting = || self.candidates.iter().enumerate().filter(|(_, candidate)| candidate.subject.next().is_some());
        // Tests that have caught nothing yet come first, so that the weak ones are known by any deadline.
        let ready = waiting().filter(|(_, candidate)| self.may_start(candidate));
        let Some((position, _)) =
            ready.min_by_key(|(at, candidate)| (candidate.subject.has_caught(), Some(*at) != last))
        else {
            return if waiting().next().is_some() { NextTrial::Wait } else { NextTrial::Done };
        };
        let candidate = &mut self.candidates[position];
        if candidate.writings.replace(self.writings).is_some_and(|known| known != self.writings) {
            candidate.subject.disturb();
        }
        let Some(step) = candidate.subject.next() else { return NextTrial::Wait };
        self.last[lane] = Some(position);
        self.lanes[lane] = Some(Running { candidate: position, step, met: Vec::new(), traffic: Traffic::default() });
        NextTrial::Run {
            tests: candidate.company().to_vec(),
            needs_new_worker: candidate.subject.care >= Care::NewWorker,
        }
    }

    fn ended(&mut self, lane: usize, attempts: Vec<TrialAttempt>, was_worker_new: bool) -> Option<Trial> {
        let Running { candidate, step, traffic, .. } = self.lanes.get_mut(lane)?.take()?;
        let candidate = &mut self.candidates[candidate];
        let has_company_failed = attempts.iter().any(|it| it.observed.test != candidate.test && it.failure.is_some());
        let attempt = attempts.into_iter().find(|attempt| attempt.observed.test == candidate.test);
        let trial = Trial {
            test: candidate.test.clone(),
            fault: match step {
                Step::Fault(at) if candidate.subject.faults[at].on_probation.is_none() => Some(candidate.fault_id(at)),
                _ => None,
            },
            delivered: traffic.delivered,
            patience_ms: candidate.subject.patience_ms(step),
            status: attempt.as_ref().map_or(AttemptStatus::NotRun, |attempt| attempt.observed.status),
            duration_ms: attempt.as_ref().map_or(0, |attempt| attempt.duration_ms),
            failure: attempt.as_ref().and_then(|attempt| attempt.failure.clone()),
        };
        self.writings += u64::from(candidate.writes());
        candidate.writings = Some(self.writings);
        candidate.take(step, attempt, traffic, has_company_failed, was_worker_new);
        Some(trial)
    }
}
