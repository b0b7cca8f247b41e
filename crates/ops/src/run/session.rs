//! The journal of one run: it joins the executor to the store, the source and the caller.

use std::time::{Duration, Instant};

use truegreen_evidence::{Fact, Interruption, Reason, Result, TestId, Witness};
use truegreen_runner::{Journal, ObservedAttempt, ObservedPlan, refuse};
use truegreen_store::{Claim, NewRun, TestOutput};

use super::source_watch::{SourceAfter, SourceWatch};
use crate::project::Project;
use crate::{Context, Notice, Progress};

const FIRST_PROGRESS: Duration = Duration::from_secs(10);
const BETWEEN_PROGRESS: Duration = Duration::from_secs(30);

pub struct Session<'a> {
    pub context: &'a Context,
    pub project: &'a Project,
    pub run: NewRun,
    pub deadline: Option<Instant>,
    watch: SourceWatch<'a>,
    started: Instant,
    next_progress: Duration,
    reporter_redraws: bool,
    is_announced: bool,
    has_waited_for_ports: bool,
    ports: Vec<Claim>,
}

impl<'a> Session<'a> {
    pub fn new(
        context: &'a Context,
        project: &'a Project,
        run: NewRun,
        watch: SourceWatch<'a>,
        started: Instant,
        deadline: Option<Duration>,
    ) -> Self {
        Self {
            context,
            project,
            run,
            deadline: deadline.map(|deadline| started + deadline),
            watch,
            started,
            next_progress: FIRST_PROGRESS,
            reporter_redraws: false,
            is_announced: false,
            has_waited_for_ports: false,
            ports: Vec::new(),
        }
    }

    pub fn announce(&mut self) {
        if !std::mem::replace(&mut self.is_announced, true) {
            (self.context.notify)(Notice::Started(self.run.id().clone()));
        }
    }

    /// Records the reasons that need the whole run.
    pub fn conclude(&mut self) -> Result<SourceAfter> {
        let (after, reasons) = self.watch.finish()?;
        reasons.into_iter().try_for_each(|reason| self.doubt(Witness::Supervisor, reason))?;
        Ok(after)
    }

    fn doubt(&mut self, witness: Witness, reason: Reason) -> Result<()> {
        self.record(witness, Fact::Reason(reason))
    }
}

impl Journal for Session<'_> {
    fn record(&mut self, witness: Witness, fact: Fact) -> Result<()> {
        if let Fact::AttemptStarted { test, .. } = &fact
            && let Some(test) = self.run.tally().planned(test)
        {
            self.watch.look_at(&test.file);
        }
        match self.run.record(witness, fact)? {
            Some(why) if self.run.tally().end.is_none() && self.run.tally().start.is_some() => refuse(self, &why),
            _ => Ok(()),
        }
    }

    fn tick(&mut self) -> Option<Interruption> {
        let elapsed = self.started.elapsed();
        if elapsed >= self.next_progress {
            self.next_progress = elapsed + BETWEEN_PROGRESS;
            let tally = self.run.tally();
            let counts = tally.planned_at_ms.map(|_| tally.counts());
            (self.context.notify)(Notice::Progress(Progress {
                elapsed,
                counts,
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

    /// Two runs cannot share a server: the first to end would take it away from the other.
    fn claim_ports(&mut self, ports: &[u16]) -> Result<bool> {
        self.announce();
        let claims = ports.iter().map(|port| self.project.store.claim(&format!("port {port}")));
        if let Some(claims) = claims.collect::<Result<Option<Vec<Claim>>>>()? {
            self.ports = claims;
            return Ok(true);
        }
        if !std::mem::replace(&mut self.has_waited_for_ports, true) {
            (self.context.notify)(Notice::Note("Waiting for another run that has the app's port.".into()));
        }
        Ok(false)
    }

    fn planned(&mut self, plan: &ObservedPlan) -> Result<()> {
        self.reporter_redraws = plan.redraws_terminal;
        self.watch.planned(plan);
        Ok(())
    }

    fn loaded(&mut self, files: Vec<String>) {
        self.watch.loaded(files);
    }

    fn observed(&mut self, attempt: ObservedAttempt) -> Result<()> {
        self.watch.compared(&attempt.snapshots);
        Ok(())
    }
}
