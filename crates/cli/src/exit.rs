//! Exit codes. Scripts branch on them, so they are part of the contract.

use std::any::Any;

use truegreen_evidence::Outcome;
use truegreen_evidence::gate::GateOutcome;
use truegreen_ops::agent::AgentDocument;
use truegreen_ops::answer::AnswerDocument;
use truegreen_ops::assess::AssessDocument;
use truegreen_ops::cases::{CaseDocument, CaseOutcome};
use truegreen_ops::cleanup::{CleanupDocument, CleanupOutcome};
use truegreen_ops::confirm::{ConfirmDocument, ConfirmOutcome};
use truegreen_ops::defect::DefectDocument;
use truegreen_ops::demo::DemoDocument;
use truegreen_ops::doctor::{DoctorDocument, Readiness};
use truegreen_ops::gate::GateDocument;
use truegreen_ops::heal::{HealDocument, HealOutcome};
use truegreen_ops::pages::inspect::InspectDocument;
use truegreen_ops::pages::scan::{ScanDocument, ScanOutcome};
use truegreen_ops::plan::{PlanDocument, PlanOutcome};
use truegreen_ops::prove::ProveDocument;
use truegreen_ops::run::RunDocument;
use truegreen_ops::update::{UpdateDocument, UpdateOutcome};
use truegreen_ops::verify::{VerifyDocument, VerifyOutcome};

pub const YES: i32 = 0;
const NO: i32 = 1;
pub const WRONG_CALL: i32 = 2;
const NO_ANSWER: i32 = 3;

/// A document that answers no question exits 0, as does a detached run once it has started.
pub fn of(document: &dyn Any, is_detached: bool) -> i32 {
    let of_outcome = |outcome| match outcome {
        Outcome::Passed => YES,
        Outcome::Waiting if is_detached => YES,
        Outcome::Failed => NO,
        Outcome::Unproven | Outcome::Waiting => NO_ANSWER,
    };
    if let Some(run) = document.downcast_ref::<RunDocument>() {
        run.runner_exit.filter(|_| run.report_only).unwrap_or(of_outcome(run.outcome))
    } else if let Some(assessed) = document.downcast_ref::<AssessDocument>() {
        of_outcome(assessed.outcome)
    } else if let Some(answered) = document.downcast_ref::<AnswerDocument>() {
        of_outcome(answered.outcome)
    } else if let Some(demo) = document.downcast_ref::<DemoDocument>() {
        of_outcome(demo.outcome)
    } else if let Some(verified) = document.downcast_ref::<VerifyDocument>() {
        match verified.outcome {
            VerifyOutcome::Valid => YES,
            VerifyOutcome::Invalid | VerifyOutcome::Failed | VerifyOutcome::Stale => NO,
            VerifyOutcome::Unproven => NO_ANSWER,
        }
    } else if let Some(heal) = document.downcast_ref::<HealDocument>() {
        match heal.outcome {
            HealOutcome::Healed | HealOutcome::NothingToHeal => YES,
            HealOutcome::Proposed | HealOutcome::Partial | HealOutcome::Refused => NO,
            HealOutcome::Inconclusive => NO_ANSWER,
        }
    } else if let Some(proved) = document.downcast_ref::<ProveDocument>() {
        of_outcome(proved.proof.outcome)
    } else if let Some(confirmed) = document.downcast_ref::<ConfirmDocument>() {
        match confirmed.confirmation.outcome {
            ConfirmOutcome::Confirmed => YES,
            ConfirmOutcome::NotReproduced | ConfirmOutcome::FixIneffective | ConfirmOutcome::Regressed => NO,
            ConfirmOutcome::Inconclusive => NO_ANSWER,
        }
    } else if let Some(gate) = document.downcast_ref::<GateDocument>() {
        match gate.answer.outcome {
            GateOutcome::Ready | GateOutcome::ReadyWithRisks => YES,
            GateOutcome::NotReady => NO,
            GateOutcome::Waiting => NO_ANSWER,
        }
    } else if let Some(defects) = document.downcast_ref::<DefectDocument>() {
        defects.outcome.map_or(YES, of_outcome)
    } else if let Some(scanned) = document.downcast_ref::<ScanDocument>() {
        match scanned.outcome {
            ScanOutcome::Passed | ScanOutcome::Reported => YES,
            ScanOutcome::Failed => NO,
            ScanOutcome::Unproven => NO_ANSWER,
        }
    } else if let Some(inspected) = document.downcast_ref::<InspectDocument>() {
        if inspected.problem.is_some() || inspected.testability.is_none() { NO_ANSWER } else { YES }
    } else if let Some(cases) = document.downcast_ref::<CaseDocument>() {
        if matches!(cases.outcome, Some(CaseOutcome::Invalid | CaseOutcome::Stale)) { NO } else { YES }
    } else if let Some(plan) = document.downcast_ref::<PlanDocument>() {
        if plan.outcome == PlanOutcome::Ready { YES } else { NO_ANSWER }
    } else if let Some(cleaned) = document.downcast_ref::<CleanupDocument>() {
        if cleaned.outcome == CleanupOutcome::Passed { YES } else { NO }
    } else if let Some(doctor) = document.downcast_ref::<DoctorDocument>() {
        if doctor.outcome == Readiness::NotReady { NO } else { YES }
    } else if let Some(agent) = document.downcast_ref::<AgentDocument>() {
        if agent.outcome == Readiness::NotReady { NO } else { YES }
    } else if let Some(update) = document.downcast_ref::<UpdateDocument>() {
        if update.check && update.outcome == UpdateOutcome::Available { NO } else { YES }
    } else {
        YES
    }
}
