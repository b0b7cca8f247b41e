//! The operations over REST. Its callers have an agent's bounds. The HTTP itself is in `js/server`.

mod openapi;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;
use serde_json::{Value, json};
use truegreen_evidence::{Problem, Result};
use truegreen_ops::{Caller, Context, Document, Host, Notice, Output, Stop, invoke, live};

pub use self::openapi::openapi;

#[derive(Serialize)]
pub struct Reply {
    status: u16,
    body: String,
}

type Tell = Arc<dyn Fn(Reply) + Send + Sync>;

fn reply(result: Result<String>) -> Reply {
    result.map(|body| Reply { status: 200, body }).unwrap_or_else(|problem| {
        let status = match problem.code.as_str() {
            "bad-argument" | "ambiguous-run" => 400,
            "outside-project" | "exec-not-allowed" => 403,
            "unknown-run" | "no-runs" | "no-case" => 404,
            "internal" => 500,
            _ => 409,
        };
        Reply { status, body: json!({ "schema": "truegreen.error/1", "error": problem }).to_string() }
    })
}

fn operate(operation: &str, input: Value, context: &Context) -> Result<String> {
    invoke(operation, input, context).map(|document| Document::to_json(&*document))
}

/// A run goes on in the server's own process, where it keeps its caller's bounds and ends with the server.
fn run(mut input: Value, mut context: Context, tell: &Tell) -> Result<String> {
    let detach = input.as_object_mut().and_then(|fields| fields.remove("detach")).unwrap_or(false.into());
    if detach.as_bool().ok_or_else(|| Problem::bad_argument("`detach` is true or false.", "Give one of them."))? {
        let (tell, quiet) = (tell.clone(), context.clone());
        context.notify = Arc::new(move |notice| {
            if let Notice::Started(id) = notice {
                tell(reply(operate("result", json!({ "run": id }), &quiet)));
            }
        });
    }
    operate("run", input, &context)
}

/// `route` is an operation's name, or one of ours with a `/` before it. `tell` hears one reply, and work that was
/// detached goes on after it.
pub fn call(route: &str, input: Value, host: Host, stop: Stop, tell: Tell) {
    let has_replied = AtomicBool::new(false);
    let tell: Tell = Arc::new(move |reply| _ = (!has_replied.swap(true, Ordering::SeqCst)).then(|| tell(reply)));
    let mut context = Context::new(host, Caller::Agent, stop);
    context.output = Output::Discard;
    let named = input["run"].as_str().unwrap_or_default();
    tell(reply(match route {
        "/live" => Ok(json!(live::overview(&context)).to_string()),
        "/log" => live::log_of(&context, named).map(|(id, file)| json!({ "id": id, "file": file }).to_string()),
        "/report" => live::report_of(&context, named),
        "/repairs" => live::last_heal(&context).and_then(|id| operate("heal", json!({ "from": id }), &context)),
        "/rerun" => live::same_again(&context, named).and_then(|(folder, mut input)| {
            (context.host.cwd, input["detach"]) = (folder, true.into());
            run(input, context, &tell)
        }),
        "run" => run(input, context, &tell),
        operation => operate(operation, input, &context),
    }));
}
