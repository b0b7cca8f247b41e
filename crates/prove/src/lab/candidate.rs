//! A test of the baseline, with its requests and the tests that have to run with it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use truegreen_evidence::{AttemptStatus, Digest, TestId};
use truegreen_runner::{Grouped, ObservedAttempt, Phase, TrialAttempt};
use url::Url;

use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::noise::{Choice, LeftOut, WhyLeftOut};
use crate::plan::Target;
use crate::subject::{Care, Ending, Step, Subject, Went};
use crate::traffic::{Call, Order, Traffic, Way};

#[derive(Debug, Default)]
pub struct Baseline {
    targets: Vec<Target>,
    /// Also in its set-up and clean-up, and to requests that are left alone.
    writes: bool,
    slowest_ms: u64,
    duration_ms: u64,
    /// It passed, and not by failing as declared.
    has_passed: bool,
    has_assertions: bool,
}

fn is_real_write(call: &Call) -> bool {
    !call.is_mocked && Endpoint::of(call).is_some_and(|endpoint| endpoint.is_write)
}

impl Baseline {
    pub fn new(targets: Vec<Target>, traffic: &Traffic) -> Self {
        let writes = traffic.has_other_writes || traffic.calls.iter().any(|call| call.is_aside && is_real_write(call));
        Self { targets, writes, slowest_ms: traffic.slowest_ms, ..Self::default() }
    }

    pub fn ended(&mut self, attempt: &ObservedAttempt, duration_ms: u64) {
        self.duration_ms = duration_ms;
        self.has_passed = attempt.status == AttemptStatus::Passed && !attempt.expects_failure;
        self.has_assertions = attempt.checks.iter().any(|check| check.facts.phase == Phase::Body);
    }

    pub fn leave_out(&mut self, choice: &Choice, polled: &HashSet<Endpoint>, app_urls: &[Url]) -> Vec<LeftOut> {
        let mut left_out = Vec::new();
        self.targets.retain(|target| {
            let why = choice.leaves_out(&target.name, &target.calls[0], polled.contains(&target.endpoint), app_urls);
            let is_harmless = matches!(why, Some(WhyLeftOut::Telemetry));
            self.writes |= target.endpoint.is_write && !is_harmless && target.calls.iter().any(|call| !call.is_mocked);
            left_out.extend(why.map(|why| LeftOut { request: target.name.clone(), why }));
            why.is_none()
        });
        left_out
    }
}

/// Tests that run together.
#[derive(Debug, Default)]
struct Party {
    tests: Vec<TestId>,
    writes: bool,
    duration_ms: u64,
}

#[derive(Debug)]
pub struct Candidate {
    pub test: TestId,
    pub job: usize,
    pub targets: Vec<Target>,
    pub subject: Subject,
    /// How many trials had written to the backend when it last ran.
    pub writings: Option<u64>,
    /// Itself, or the serial group that it is in.
    chain: Arc<Party>,
    whole_job: Arc<Party>,
    is_rationed: bool,
    has_assertions: bool,
}

impl Candidate {
    pub fn all(tests: &[Grouped], mut baselines: HashMap<TestId, Baseline>) -> Vec<Self> {
        let parties = |key: &dyn Fn(usize, &Grouped) -> (usize, bool)| -> Vec<Arc<Party>> {
            let mut parties: HashMap<_, Party> = HashMap::new();
            for (position, grouped) in tests.iter().enumerate() {
                let (party, baseline) =
                    (parties.entry(key(position, grouped)).or_default(), baselines.get(&grouped.test));
                party.tests.push(grouped.test.clone());
                party.writes |= baseline.is_some_and(|baseline| baseline.writes);
                party.duration_ms += baseline.map_or(0, |baseline| baseline.duration_ms);
            }
            let parties: HashMap<_, _> = parties.into_iter().map(|(key, party)| (key, Arc::new(party))).collect();
            tests.iter().enumerate().map(|(position, grouped)| parties[&key(position, grouped)].clone()).collect()
        };
        let chains = parties(&|position, grouped| grouped.chain.map_or((position, false), |chain| (chain, true)));
        let jobs = parties(&|_, grouped| (grouped.job, true));
        let candidate = |(grouped, (chain, whole_job)): (&Grouped, (Arc<Party>, Arc<Party>))| {
            let baseline = baselines.remove(&grouped.test).filter(|baseline| baseline.has_passed)?;
            let of_target =
                |(at, target): (usize, &Target)| target.faults.clone().into_iter().map(move |fault| (at, fault));
            let faults = baseline.targets.iter().enumerate().flat_map(of_target).collect();
            let has_company = whole_job.tests.len() > chain.tests.len();
            Some(Self {
                test: grouped.test.clone(),
                job: grouped.job,
                subject: Subject::new(faults, baseline.slowest_ms, chain.writes, has_company),
                targets: baseline.targets,
                writings: None,
                chain,
                whole_job,
                is_rationed: grouped.is_rationed,
                has_assertions: baseline.has_assertions,
            })
        };
        tests.iter().zip(chains.into_iter().zip(jobs)).filter_map(candidate).collect()
    }

    fn party(&self) -> &Party {
        if self.subject.care == Care::Company { &self.whole_job } else { &self.chain }
    }

    /// The tests of one of its trials, itself among them.
    pub fn company(&self) -> &[TestId] {
        &self.party().tests
    }

    pub fn writes(&self) -> bool {
        self.party().writes
    }

    /// One whose control has failed may have met another test through something that we cannot see.
    pub fn runs_alone(&self) -> bool {
        self.writes() || self.is_rationed || self.subject.is_wary
    }

    /// Supposes that two faults in three end in a wait that runs out.
    pub fn estimate_ms(&self) -> u64 {
        let faults = self.subject.faults.len() as u64;
        let waiting = self.subject.patience_ms(Step::Control).unwrap_or_default() * 2 / 3;
        (faults + if self.writes() { 4 } else { 2 }) * self.party().duration_ms + faults * waiting
    }

    pub fn fault_id(&self, position: usize) -> String {
        let planned = &self.subject.faults[position];
        let target = &self.targets[planned.target];
        let what = format!("{:?} {:?} {}", planned.fault.kind(), planned.fault.variant(), target.is_of_a_page());
        Digest::of_parts([self.test.as_str(), &target.name, &what]).short().to_owned()
    }

    /// `met` has the calls that the fault was for so far.
    pub fn order(&self, step: Step, call: &Call, way: Way, met: &mut Vec<u32>) -> Order {
        let Step::Fault(position) = step else {
            // A lost write needs the real answer, which a page that goes on at once never lets us read.
            let lacks_its_body = |target: &Target| {
                let is_unread = target
                    .calls
                    .iter()
                    .any(|it| it.answer.as_ref().is_none_or(|it| it.body.is_none() && it.unread.is_none()));
                is_unread && target.faults.contains(&Fault::LostWrite) && target.has(call)
            };
            let can_learn = way == Way::Network && call.can_be_relayed && self.targets.iter().any(lacks_its_body);
            return if can_learn { Order::Relay } else { Order::Pass };
        };
        let planned = &self.subject.faults[position];
        let target = &self.targets[planned.target];
        if !target.has(call) {
            return Order::Pass;
        }
        if !met.contains(&call.id) {
            met.push(call.id);
        }
        match planned.fault.order(call, way, target.usual(nth(call, met))) {
            Order::Answer { .. } if planned.on_probation.is_some() && call.can_be_relayed => Order::Relay,
            order => order,
        }
    }

    /// The body to put in place of the one that `call` was answered with.
    pub fn body(&mut self, step: Step, call: Call, met: &[u32], typed: &[String]) -> Option<String> {
        let Step::Fault(position) = step else {
            let target = self.targets.iter_mut().find(|target| target.has(&call))?;
            *target.calls.iter_mut().find(|usual| usual.answer_body().is_none())? = call;
            return None;
        };
        let (planned, nth) = (&self.subject.faults[position], nth(&call, met));
        if planned.on_probation.is_some() {
            let order = planned.fault.order(&call, Way::Network, self.targets[planned.target].usual(nth));
            return if let Order::Answer { body, .. } = order { Some(body) } else { None };
        }
        // Another status means that sending it again went wrong, so a failure would not be the fault's.
        let is_as_usual = self.targets[planned.target].calls.iter().any(|usual| usual.status() == call.status());
        planned.fault.body(call.answer_body().filter(|_| is_as_usual)?, nth, typed)
    }

    pub fn take(
        &mut self,
        step: Step,
        attempt: Option<TrialAttempt>,
        traffic: Traffic,
        has_company_failed: bool,
        was_worker_new: bool,
    ) {
        let ending = attempt.map_or(Ending::NotRun, |attempt| self.ending(attempt));
        let is_half_done = match step {
            Step::Fault(position) => has_company_failed || self.is_half_done(position, &traffic),
            Step::Control => false,
        };
        if step == Step::Control && ending == Ending::Passed {
            self.learn(&traffic);
        }
        let may_have_seen_through =
            matches!(step, Step::Fault(position) if self.may_have_seen_through(position, &traffic));
        let Traffic { delivered, slowest_ms, was_busy, .. } = traffic;
        self.subject.take(
            step,
            Went {
                ending,
                delivered: delivered > 0,
                slowest_ms,
                was_busy,
                was_worker_new,
                is_half_done,
                may_have_seen_through,
            },
        );
    }

    fn ending(&self, TrialAttempt { observed, failure, .. }: TrialAttempt) -> Ending {
        let Some(failure) = failure else {
            return match observed.status {
                // One that declares a failure on meeting the fault stays green too.
                AttemptStatus::Passed => Ending::Passed,
                AttemptStatus::Skipped => Ending::Skipped,
                _ => Ending::NotRun,
            };
        };
        // A test with no assertion checks by waiting.
        let wait =
            observed.failed_waits.iter().find(|wait| !self.has_assertions && failure.location.as_ref() == Some(wait));
        let check = observed.raised.first().and_then(|raised| raised.check.clone());
        let check = check.or(wait.map(|wait| (wait.clone(), "waitFor".to_owned())));
        Ending::Failed(failure, check)
    }

    fn may_have_seen_through(&self, position: usize, traffic: &Traffic) -> bool {
        let planned = &self.subject.faults[position];
        let is_lost = |call: &&Call| planned.fault == Fault::LostWrite && self.targets[planned.target].has(call);
        let is_a_read = |call: &Call| self.targets.iter().any(|target| !target.endpoint.is_write && target.has(call));
        traffic.calls.iter().find(is_lost).is_some_and(|lost| {
            traffic.visited_at_ms <= lost.at_ms
                && !traffic.calls.iter().any(|call| call.id > lost.id && is_a_read(call))
        })
    }

    /// All of a test's writes, or none, leave the backend as a control or no run would.
    fn is_half_done(&self, position: usize, traffic: &Traffic) -> bool {
        let planned = &self.subject.faults[position];
        let stops_it = matches!(planned.fault, Fault::Abort | Fault::Status(_) | Fault::LostWrite);
        let writing = || self.targets.iter().enumerate().filter(|(_, target)| target.endpoint.is_write);
        let usual: usize = writing().map(|(_, target)| target.calls.len()).sum();
        let let_through = writing().filter(|(at, _)| !(stops_it && *at == planned.target));
        let made: usize = let_through.map(|(_, it)| traffic.calls.iter().filter(|call| it.has(call)).count()).sum();
        traffic.has_other_writes || (made != usual && (made > 0 || self.company().len() > 1))
    }

    /// A control has the newest answers, and shows which parts of an address change from run to run.
    fn learn(&mut self, traffic: &Traffic) {
        let is_known = |call: &&Call| call.is_aside || self.targets.iter().any(|target| target.has(call));
        let new: Vec<Endpoint> = traffic.calls.iter().filter(|call| !is_known(call)).filter_map(Endpoint::of).collect();
        for target in &mut self.targets {
            if !traffic.calls.iter().any(|call| target.has(call))
                && let Some(joined) = new.iter().find_map(|other| target.endpoint.joined_with(other))
            {
                target.endpoint = joined;
            }
            let calls: Vec<Call> = traffic.calls.iter().filter(|call| target.has(call)).cloned().collect();
            if !calls.is_empty() && calls.iter().all(|call| call.answer_body().is_some()) {
                target.remember(calls);
            }
        }
    }
}

fn nth(call: &Call, met: &[u32]) -> usize {
    met.iter().position(|id| *id == call.id).unwrap_or_default()
}
