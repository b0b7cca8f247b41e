//! The operations as MCP tools and resources, made for a context window. The protocol itself is the SDK's.

mod advice;
mod background;
mod brief;
mod list;
mod release;
mod reply;
pub mod resources;

use std::any::Any;
use std::sync::Arc;

use serde_json::Value;
use truegreen_evidence::text::count;
use truegreen_evidence::{Counts, Problem, Result};
use truegreen_ops::answer::AnswerDocument;
use truegreen_ops::run::RunDocument;
use truegreen_ops::{Caller, Context, Host, Notice, OpenQuestion, Output, Stop, invoke};

pub use self::list::list;

/// No reply is larger, with the protocol's envelope around it.
const MOST_REPLY_BYTES: usize = 7_800;

pub enum Event {
    Progress(String),
    /// It comes once. Work that was detached, or that has a question, goes on after it.
    Reply(Value),
}

type Tell = Arc<dyn Fn(Event) + Send + Sync>;

/// Returns when the work is over.
pub fn call(tool: &str, mut input: Value, host: Host, stop: Stop, tell: Tell) {
    let mut context = Context::new(host, Caller::Agent, stop);
    context.output = Output::Discard;
    context.notify = {
        let tell = tell.clone();
        Arc::new(move |notice| progress(&notice).into_iter().for_each(|words| tell(Event::Progress(words))))
    };
    let offset = take(tool, &mut input, "offset", |value| value.as_u64().map(|offset| offset as usize));
    match (offset, take(tool, &mut input, "detach", Value::as_bool)) {
        (Err(problem), _) | (_, Err(problem)) => tell(Event::Reply(reply::of_problem(&problem))),
        (_, Ok(is_detached)) if tool == "run" => background::run(input, context, tell, is_detached),
        (Ok(offset), Ok(is_detached)) if list::is_a_job(tool) => {
            background::job(tool, input, offset, context, tell, is_detached);
        }
        (Ok(offset), Ok(_)) => tell(Event::Reply(answer(tool, input, offset, &context))),
    }
}

fn answer(tool: &str, input: Value, offset: usize, context: &Context) -> Value {
    match invoke(tool, input.clone(), context) {
        Ok(document) => match question_in(&*document as &dyn Any) {
            Some(question) => reply::of_question(question),
            None => reply::of_document(&brief::Brief::new(tool, &input, &*document, context), offset),
        },
        Err(problem) => reply::of_problem(&problem),
    }
}

fn question_in(document: &dyn Any) -> Option<&OpenQuestion> {
    let of_run = document.downcast_ref::<RunDocument>().and_then(|run| run.question.as_ref());
    of_run.or_else(|| document.downcast_ref::<AnswerDocument>()?.question.as_ref())
}

/// Takes out a field that only the tool has.
fn take<T: Default>(tool: &str, input: &mut Value, name: &str, read: impl Fn(&Value) -> Option<T>) -> Result<T> {
    let fields = input.as_object_mut().filter(|_| list::own_fields(tool).contains_key(name));
    let Some(value) = fields.and_then(|fields| fields.remove(name)) else { return Ok(T::default()) };
    let wrong = || Problem::bad_argument(format!("`{name}` cannot be {value}."), "See the tool's input schema.");
    read(&value).ok_or_else(wrong)
}

fn progress(notice: &Notice) -> Option<String> {
    match notice {
        Notice::Note(note) => Some(note.clone()),
        Notice::Progress(progress) => Some(match progress.counts {
            _ if let Some((tried, all)) = progress.faults => format!("{tried} of {} tried.", count(all, "fault")),
            Some(Counts { passed, failed, flaky, skipped, unfinished, .. }) => {
                let done = passed + failed + flaky + skipped;
                format!("{done} of {} done, {failed} failed.", count(done + unfinished, "test"))
            }
            None => "Setting up.".to_owned(),
        }),
        Notice::Started(_) | Notice::Question(_) | Notice::Scene(_) | Notice::Ran(_) | Notice::Healed(_) => None,
    }
}
