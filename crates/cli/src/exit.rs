//! Exit codes. Scripts branch on them, so they are part of the contract.

use std::any::Any;

use truegreen_evidence::Outcome;
use truegreen_evidence::text::{among, word};
use truegreen_ops::agent::AgentDocument;
use truegreen_ops::answer::AnswerDocument;
use truegreen_ops::assess::AssessDocument;
use truegreen_ops::cases::CaseDocument;
use truegreen_ops::cleanup::CleanupDocument;
use truegreen_ops::confirm::ConfirmDocument;
use truegreen_ops::defect::DefectDocument;
use truegreen_ops::demo::DemoDocument;
use truegreen_ops::doctor::DoctorDocument;
use truegreen_ops::gate::GateDocument;
use truegreen_ops::heal::HealDocument;
use truegreen_ops::pages::inspect::InspectDocument;
use truegreen_ops::pages::scan::ScanDocument;
use truegreen_ops::plan::PlanDocument;
use truegreen_ops::prove::ProveDocument;
use truegreen_ops::run::RunDocument;
use truegreen_ops::update::UpdateDocument;
use truegreen_ops::verify::VerifyDocument;

pub const YES: i32 = 0;
const NO: i32 = 1;
pub const WRONG_CALL: i32 = 2;
const NO_ANSWER: i32 = 3;

/// An outcome's word means the same on every command.
fn of_outcome(outcome: &str) -> i32 {
    const YESES: &str = "passed healed nothing-to-heal confirmed ready ready-with-risks valid reported current updated";
    const NOES: &str =
        "failed proposed partial refused not-reproduced fix-ineffective regressed not-ready invalid stale available";
    match () {
        () if among(YESES, outcome) => YES,
        () if among(NOES, outcome) => NO,
        () => NO_ANSWER,
    }
}

/// None for a document that answers no question.
fn answer_in(document: &dyn Any) -> Option<String> {
    fn of<T: 'static>(document: &dyn Any, answer: fn(&T) -> Option<String>) -> Option<String> {
        document.downcast_ref().and_then(answer)
    }
    let answers = [
        of(document, |it: &RunDocument| Some(word(it.outcome))),
        of(document, |it: &AssessDocument| Some(word(it.outcome))),
        of(document, |it: &AnswerDocument| Some(word(it.outcome))),
        of(document, |it: &DemoDocument| Some(word(it.outcome))),
        of(document, |it: &VerifyDocument| Some(word(it.outcome))),
        of(document, |it: &HealDocument| Some(word(it.outcome))),
        of(document, |it: &ProveDocument| Some(word(it.proof.outcome))),
        of(document, |it: &ConfirmDocument| Some(word(it.confirmation.outcome))),
        of(document, |it: &GateDocument| Some(word(it.answer.outcome))),
        of(document, |it: &ScanDocument| Some(word(it.outcome))),
        of(document, |it: &PlanDocument| Some(word(it.outcome))),
        of(document, |it: &CleanupDocument| Some(word(it.outcome))),
        of(document, |it: &DoctorDocument| Some(word(it.outcome))),
        of(document, |it: &AgentDocument| Some(word(it.outcome))),
        of(document, |it: &DefectDocument| it.outcome.map(word)),
        of(document, |it: &CaseDocument| it.outcome.map(word)),
        of(document, |it: &UpdateDocument| it.check.then(|| word(it.outcome))),
        of(document, |it: &InspectDocument| {
            (it.problem.is_some() || it.testability.is_none()).then(|| word(Outcome::Unproven))
        }),
    ];
    answers.into_iter().flatten().next()
}

/// A document that answers no question exits 0, as does a detached run once it has started.
pub fn of(document: &dyn Any, is_detached: bool) -> i32 {
    match document.downcast_ref::<RunDocument>() {
        Some(RunDocument { report_only: true, runner_exit: Some(code), .. }) => *code,
        Some(RunDocument { outcome: Outcome::Waiting, .. }) if is_detached => YES,
        _ => answer_in(document).map_or(YES, |outcome| of_outcome(&outcome)),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::Value;

    fn words_in(schema: &Value, whole: &Value) -> Vec<String> {
        let named = schema["$ref"].as_str().and_then(|path| whole.pointer(&path[1..]));
        let inner = ["oneOf", "anyOf"].iter().filter_map(|key| schema[key].as_array()).flatten().chain(named);
        let own = schema["enum"].as_array().into_iter().flatten().chain([&schema["const"]]);
        own.filter_map(Value::as_str).map(str::to_owned).chain(inner.flat_map(|it| words_in(it, whole))).collect()
    }

    #[test]
    fn each_outcome_exits_as_was_decided() {
        let table = truegreen_ops::describe();
        let outputs = table["operations"].as_array().unwrap().iter().map(|operation| &operation["output"]);
        let words = outputs.flat_map(|output| words_in(&output["properties"]["outcome"], output));
        let lines: BTreeSet<String> = words.map(|word| format!("{} {word}", super::of_outcome(&word))).collect();
        let decided = include_str!("../../../tests/surface/exit-codes.txt");
        assert_eq!(Vec::from_iter(lines), Vec::from_iter(decided.lines()));
    }
}
