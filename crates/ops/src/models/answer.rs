//! `answer`: the caller's reply to a run that was started with the `agent` provider.

use std::time::Instant;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use truegreen_evidence::{Outcome, Problem, Purpose, Result, RunId};
use truegreen_providers::Choice;
use truegreen_store::OpenQuestion;

use crate::project::store_of;
use crate::status::wait_for_news;
use crate::table::schema_name;
use crate::{AGENTS_PATIENCE, Caller, Context, Effect, Operation};

schema_name!(AnswerSchema, "truegreen.answer/1");

/// Reply to the question of a run whose provider is `agent`, and wait for its next question or its end.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AnswerInput {
    /// One of the question's actions.
    #[schemars(extend("x-positional" = true))]
    pub action: String,
    /// The number of a control in its list.
    #[schemars(extend("x-value" = "NUMBER"))]
    pub control: Option<u32>,
    /// A parameter's name, an option, a key, `on`, `off`, `up` or `down`.
    pub value: Option<String>,
    /// The reason, for the record.
    #[schemars(extend("x-value" = "TEXT"))]
    pub why: Option<String>,
    /// The question's id. It is needed only when several wait.
    #[schemars(extend("x-value" = "ID"))]
    pub question: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AnswerDocument {
    pub schema: AnswerSchema,
    pub run_id: RunId,
    /// That of the run. It is always `waiting` for a heal, whose own call gives its outcome.
    pub outcome: Outcome,
    /// The run is a part of a heal.
    pub of_heal: bool,
    /// The next one.
    pub question: Option<OpenQuestion>,
}

/// The question that has waited longest.
pub fn open_question(context: &Context) -> Option<OpenQuestion> {
    store_of(context).open_questions().into_iter().next()
}

pub struct Answer;

impl Operation for Answer {
    const NAME: &str = "answer";
    const EFFECT: Effect = Effect::RunsProjectCode;
    type Input = AnswerInput;
    type Output = AnswerDocument;

    fn perform(context: &Context, input: AnswerInput) -> Result<AnswerDocument> {
        let store = store_of(context);
        let mut open = store.open_questions();
        open.retain(|question| input.question.as_ref().is_none_or(|id| *id == question.id));
        let not_waiting = || {
            let help = "`result` shows a run's present question, or how it ended.";
            Problem::new("no-question", "No such question is waiting for an answer.", help)
        };
        let question = match &open[..] {
            [] => return Err(not_waiting()),
            [question] => question,
            _ => {
                let ids: Vec<&str> = open.iter().map(|question| question.id.as_str()).collect();
                let message = format!("Several questions are waiting: {}.", ids.join(", "));
                return Err(Problem::bad_argument(message, "Say which one you answer, with `--question ID`."));
            }
        };
        let reply = json!({ "action": input.action, "control": input.control, "value": input.value, "why": input.why });
        let (actions, controls) = (question.actions.clone(), vec![String::new(); question.controls]);
        let choice = Choice { instructions: String::new(), prompt: String::new(), actions, controls };
        let again = |it: Problem| Problem::bad_argument(it.message, "The question still waits. Answer it again.");
        choice.read(&reply.to_string()).map_err(again)?;
        if !store.answer(question, &reply.to_string())? {
            return Err(not_waiting());
        }

        let run_id = question.run_id.clone();
        let until = (context.caller == Caller::Agent).then(|| Instant::now() + AGENTS_PATIENCE);
        let question = wait_for_news(context, &store, &run_id, until);
        let run = store.examine(&run_id)?;
        let of_heal = run.tally.start.as_ref().is_some_and(|start| start.purpose != Purpose::Test);
        let outcome = if of_heal { Outcome::Waiting } else { run.verdict().outcome };
        Ok(AnswerDocument { schema: AnswerSchema::Current, run_id, outcome, of_heal, question })
    }
}
