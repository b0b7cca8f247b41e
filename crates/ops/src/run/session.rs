//! The journal of one run: it joins the executor to the store, the source and the caller.

use std::time::{Duration, Instant};

use serde_json::Value;
use truegreen_assess::{ACCEPTED_FILE, Judge, Policy};
use truegreen_evidence::{AttemptStatus, Digest, Fact, Interruption, PlannedTest, Reason, Result, TestId, Witness};
use truegreen_runner::playwright::LocatorWork;
use truegreen_runner::schedule::{Timings, Unit};
use truegreen_runner::{
    Journal, Keeping, ObservedAttempt, ObservedPlan, Outset, Question, ServerFiles, Trials, Unredacted, WebServer,
    refuse,
};
use truegreen_standby::TestFiles;
use truegreen_store::{NewRun, Store, TestOutput};

use super::app_ports::AppPorts;
use super::captures::Captures;
use super::dealings::Dealings;
use super::source_watch::{SourceAfter, SourceWatch};
use crate::models::Models;
use crate::timings::add_history;
use crate::{Caller, Context, Notice, Progress};

const FIRST_PROGRESS: Duration = Duration::from_secs(10);
const BETWEEN_PROGRESS: Duration = Duration::from_secs(30);
/// It keeps a client from timing out, and is not shown to the model.
const BETWEEN_PROGRESS_FOR_AGENTS: Duration = Duration::from_secs(2);

/// What gives a run its reasons.
pub struct Judging<'a> {
    pub judge: Judge<'a>,
    pub watch: SourceWatch<'a>,
    pub policy: Policy,
}

/// Answers what a run's workers ask about locators.
pub trait Locators {
    fn start(&mut self, source: &Digest) -> LocatorWork;

    fn loaded(&mut self, _files: &[String]) {}

    fn answer(&mut self, test: &PlannedTest, question: Question) -> Result<Value>;

    /// It is green if it passed and no reason blocks it.
    fn attempt_ended(&mut self, test: &PlannedTest, is_green: bool);
}

/// Which files a run starts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ordering {
    Playwrights,
    /// With several workers: the longest, and before them those that failed last if a failure may end the run.
    Fastest,
    /// Those that failed last, with any number of workers.
    FailedFirst,
}

pub struct Session<'a> {
    pub context: &'a Context,
    pub store: &'a Store,
    pub locators: Option<&'a mut dyn Locators>,
    pub trials: Option<&'a mut dyn Trials>,
    pub attempts: Option<&'a mut Vec<ObservedAttempt>>,
    pub run: NewRun,
    pub deadline: Option<Instant>,
    pub ports: AppPorts,
    pub ordering: Ordering,
    dealings: Dealings,
    timings: Option<Timings>,
    judging: Judging<'a>,
    models: Models<'a>,
    relies_on_accepted: bool,
    started: Instant,
    next_progress: Duration,
    reporter_redraws: bool,
    is_announced: bool,
    has_waited_for_ports: bool,
}

impl<'a> Session<'a> {
    pub fn new(
        context: &'a Context,
        store: &'a Store,
        run: NewRun,
        judging: Judging<'a>,
        models: Models<'a>,
        dealings: Dealings,
        started: Instant,
    ) -> Self {
        Self {
            context,
            store,
            locators: None,
            trials: None,
            attempts: None,
            run,
            deadline: None,
            dealings,
            judging,
            models,
            relies_on_accepted: false,
            started,
            next_progress: if context.caller == Caller::Agent { Duration::ZERO } else { FIRST_PROGRESS },
            reporter_redraws: false,
            is_announced: false,
            has_waited_for_ports: false,
            ports: AppPorts::default(),
            ordering: Ordering::Playwrights,
            timings: None,
        }
    }

    pub fn announce(&mut self) {
        if !std::mem::replace(&mut self.is_announced, true) {
            (self.context.notify)(Notice::Started(self.run.id().clone()));
        }
    }

    /// Records the reasons that need the whole run.
    pub fn conclude(&mut self) -> Result<SourceAfter> {
        self.dealings.test_data.finish();
        self.record_data_reasons()?;
        if let Some(fact) = self.dealings.captures.take().and_then(Captures::finish) {
            self.record(Witness::Supervisor, fact)?;
        }
        self.models.end_calls(None);
        self.record_decisions()?;
        let (mut after, reasons) = self.judging.watch.finish()?;
        self.doubt(Witness::Supervisor, reasons)?;
        // The file is no part of the source, yet taking an acceptance back must make this run stale.
        let accepted = self.run.tally().policy.files.get_key_value(ACCEPTED_FILE).filter(|_| self.relies_on_accepted);
        after.inputs.extend(accepted.map(|(file, digest)| (file.clone(), digest.clone())));
        Ok(after)
    }

    pub fn unread_source(&self) -> impl Iterator<Item = String> {
        self.judging.judge.unread.iter().map(|file| format!("the source of {file}"))
    }

    pub fn test_files(&self) -> TestFiles {
        self.judging.watch.test_files(self.run.tally().plan().map(|test| test.file.as_str()).collect())
    }

    fn record_decisions(&mut self) -> Result<()> {
        std::mem::take(&mut self.models.facts).into_iter().try_for_each(|fact| self.record(Witness::Supervisor, fact))
    }

    fn record_data_reasons(&mut self) -> Result<()> {
        let reasons = self.dealings.take_reasons();
        self.doubt(Witness::Supervisor, reasons).map(drop)
    }

    /// Returns whether any of them blocks.
    fn doubt(&mut self, witness: Witness, reasons: Vec<Reason>) -> Result<bool> {
        let mut blocks = false;
        for reason in reasons {
            let reason = self.judging.policy.apply(reason).without_secrets(&self.dealings.redactor);
            self.relies_on_accepted |= reason.accepted;
            blocks |= reason.blocks();
            self.record(witness, Fact::Reason(reason))?;
        }
        Ok(blocks)
    }
}

impl Journal for Session<'_> {
    fn record(&mut self, witness: Witness, fact: Fact) -> Result<()> {
        if let Fact::AttemptStarted { test, .. } = &fact
            && let Some(test) = self.run.tally().planned(test)
        {
            self.judging.watch.look_at(&test.file);
        }
        if let (Fact::Reason(reason), Some(captures)) = (&fact, &mut self.dealings.captures) {
            captures.doubted(reason);
        }
        match self.run.record(witness, fact)? {
            Some(why) if self.run.tally().end.is_none() && self.run.tally().start.is_some() => refuse(self, &why),
            _ => Ok(()),
        }
    }

    fn tick(&mut self) -> Option<Interruption> {
        let elapsed = self.started.elapsed();
        if elapsed >= self.next_progress {
            let is_for_an_agent = self.context.caller == Caller::Agent;
            self.next_progress = elapsed + if is_for_an_agent { BETWEEN_PROGRESS_FOR_AGENTS } else { BETWEEN_PROGRESS };
            let tally = self.run.tally();
            let counts = tally.planned_at_ms.map(|_| tally.counts());
            (self.context.notify)(Notice::Progress(Progress {
                elapsed,
                counts,
                faults: self.trials.as_ref().map(|trials| trials.progress()).filter(|(_, all)| *all > 0),
                is_shown_by_reporter: self.reporter_redraws,
            }));
        }
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Some(Interruption::Deadline);
        }
        self.run.cancel_requested().then_some(Interruption::Cancel)
    }

    fn printed(&mut self, attempt: Option<(&TestId, u32)>, text: String, omitted: u64) -> Result<()> {
        let (test, attempt) = attempt.map_or((None, 0), |(test, attempt)| (Some(test.clone()), attempt));
        self.run.keep_output(TestOutput { test, attempt, text, omitted })
    }

    fn claim_ports(&mut self, ports: &[u16], reusable: &[WebServer]) -> Result<Option<Keeping>> {
        self.announce();
        let keeping = self.ports.claim(self.store, ports, reusable)?;
        if keeping.is_none() && !std::mem::replace(&mut self.has_waited_for_ports, true) {
            (self.context.notify)(Notice::Note("Waiting for another run that has the app's port.".into()));
        }
        Ok(keeping)
    }

    fn serve(&mut self, server: WebServer) -> Option<ServerFiles> {
        self.ports.standby.as_mut()?.serve(server)
    }

    fn order(&mut self, units: &[Unit], workers: usize, stops_early: bool) -> Option<Vec<usize>> {
        let failed_first = match self.ordering {
            Ordering::FailedFirst => true,
            Ordering::Fastest if workers > 1 => stops_early,
            _ => return None,
        };
        let suite = &self.run.tally().start.as_ref()?.suite;
        let timings = self.timings.get_or_insert_with(|| {
            let mut timings = Timings::default();
            add_history(&mut timings, self.store, suite);
            timings
        });
        Some(timings.order(units, failed_first, workers > 1))
    }

    fn planned(&mut self, plan: &ObservedPlan) -> Result<()> {
        self.reporter_redraws = plan.redraws_terminal;
        if let Some(standby) = self.ports.standby.as_mut().filter(|_| plan.servers_are_up) {
            standby.servers_are_up();
        }
        self.judging.watch.planned(plan);
        self.locators.iter_mut().for_each(|locators| locators.loaded(&plan.loaded_files));
        self.doubt(Witness::Runner, self.judging.judge.plan(plan)).map(drop)
    }

    fn loaded(&mut self, files: Vec<String>) {
        self.locators.iter_mut().for_each(|locators| locators.loaded(&files));
        self.judging.watch.loaded(files);
    }

    fn answer(&mut self, question: Question) -> Result<Value> {
        match (&mut self.locators, self.run.tally().planned(question.test)) {
            (Some(locators), Some(test)) => locators.answer(test, question),
            _ => Ok(Value::Null),
        }
    }

    fn consult(&mut self, question: Question) -> Result<Value> {
        let answer = self.models.answer(question);
        self.record_decisions().map(|()| answer)
    }

    fn readiness(&mut self, outset: Outset) -> Result<Option<bool>> {
        self.announce();
        let is_stopping = self.context.stop.requested().or(self.tick()).is_some();
        let Some(facts) = self.dealings.preflight.facts(self.context, outset) else {
            return Ok(is_stopping.then_some(false));
        };
        let is_ready = facts.is_empty();
        facts.into_iter().try_for_each(|fact| self.record(Witness::Supervisor, fact)).map(|()| Some(is_ready))
    }

    fn test_data(&mut self, test: &TestId, question: Value) -> Result<Value> {
        let answer = self.dealings.test_data.answer(Some(test), question);
        self.record_data_reasons().map(|()| answer)
    }

    fn capture(&mut self, unredacted: Unredacted) -> Result<bool> {
        let Some(captures) = &mut self.dealings.captures else { return Ok(true) };
        let Some(facts) = captures.keep(&mut self.run, unredacted)? else { return Ok(false) };
        facts.into_iter().try_for_each(|fact| self.run.record(Witness::Supervisor, fact).map(drop)).map(|()| true)
    }

    fn trials(&mut self) -> Option<&mut dyn Trials> {
        self.trials.as_deref_mut().map(|trials| trials as _)
    }

    fn observed(&mut self, attempt: ObservedAttempt) -> Result<()> {
        self.dealings.test_data.attempt_ended(&attempt.test, attempt.attempt);
        self.judging.watch.compared(&attempt.snapshots);
        let links = self.run.tally().planned(&attempt.test).and_then(|test| self.judging.judge.links(&attempt, test));
        if let Some(mut links) = links {
            let claims = links.claims.iter_mut().map(|check| &mut check.claim);
            let ids = links.requirements.iter_mut().map(|link| &mut link.id).chain(claims);
            ids.for_each(|id| *id = self.dealings.redactor.hide_values(id));
            self.record(Witness::Worker, Fact::Linked(links))?;
        }
        let reasons =
            self.run.tally().planned(&attempt.test).map(|planned| self.judging.judge.attempt(&attempt, planned));
        let is_blocked = self.doubt(Witness::Worker, reasons.unwrap_or_default())?;
        let is_green = attempt.status == AttemptStatus::Passed && !is_blocked;
        let saved = self.models.attempt_ended(&attempt.test, is_green && !attempt.expects_failure);
        self.judging.watch.recorded(saved);
        self.record_decisions()?;
        if let Some((locators, test)) = self.locators.as_mut().zip(self.run.tally().planned(&attempt.test)) {
            locators.attempt_ended(test, is_green);
        }
        if let Some(attempts) = &mut self.attempts {
            attempts.push(attempt);
        }
        Ok(())
    }
}
