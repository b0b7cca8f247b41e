//! The YAML cases of a suite whose framework cannot load them as tests.

use truegreen_cases::alone::Alone;
use truegreen_evidence::{Fact, Interruption, Redactor, Result, TestId, Witness};
use truegreen_runner::playwright::{Args, Launch};
use truegreen_runner::{
    Executor, Journal, Keeping, ObservedAttempt, ObservedPlan, Outset, Stage, Stop, Unredacted, WebServer,
};

/// Plays the cases of a full run of another framework, before that starts. Gives why the run stopped, if it did.
pub(crate) fn play_cases_first(
    launch: &Launch,
    args: Args,
    redactor: &Redactor,
    journal: &mut dyn Journal,
    stop: &Stop,
) -> Result<Option<Interruption>> {
    if launch.cases.files.is_empty() || !launch.selection.full {
        return Ok(None);
    }
    let mut cases = Alone::new(Launch { args, ..launch.clone() }, redactor.clone())?;
    let interruption = Stage::open()?.supervise(&mut cases, &mut NotLast(journal), stop)?.interruption;
    Ok(interruption.or((!cases.has_ended()).then_some(Interruption::Killed)))
}

/// The journal of an executor that another follows, which alone says that the plan and the work are whole.
struct NotLast<'a>(&'a mut dyn Journal);

impl Journal for NotLast<'_> {
    fn record(&mut self, witness: Witness, fact: Fact) -> Result<()> {
        match fact {
            Fact::Selection(_) | Fact::PlanEnded | Fact::ExecutorEnded => Ok(()),
            fact => self.0.record(witness, fact),
        }
    }

    fn tick(&mut self) -> Option<Interruption> {
        self.0.tick()
    }

    fn printed(&mut self, attempt: Option<(&TestId, u32)>, text: String, omitted: u64) -> Result<()> {
        self.0.printed(attempt, text, omitted)
    }

    fn claim_ports(&mut self, ports: &[u16], reusable: &[WebServer]) -> Result<Option<Keeping>> {
        self.0.claim_ports(ports, reusable)
    }

    fn planned(&mut self, plan: &ObservedPlan) -> Result<()> {
        self.0.planned(plan)
    }

    fn readiness(&mut self, outset: Outset) -> Result<Option<bool>> {
        self.0.readiness(outset)
    }

    fn capture(&mut self, unredacted: Unredacted) -> Result<bool> {
        self.0.capture(unredacted)
    }

    fn observed(&mut self, attempt: ObservedAttempt) -> Result<()> {
        self.0.observed(attempt)
    }
}
