//! The addon: it converts between JavaScript and the core, and decides nothing. Its exports are private.

pub mod cases;
pub mod environment;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use napi::bindgen_prelude::{Env, Object};
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi_derive::napi;
use serde_json::json;
use truegreen_cli::tools::{self, Event};
use truegreen_evidence::{Interruption, Problem};
use truegreen_ops::{Caller, Context, Document, Host, Stop};
use truegreen_runner::channel::ChildChannel;

const STACK_BYTES: usize = 16 << 20;

type Listener = ThreadsafeFunction<String, (), String, napi::Status, false>;

fn to_js(error: impl ToString) -> napi::Error {
    napi::Error::from_reason(error.to_string())
}

/// Does the work on a thread of its own, so that Node stays free to hear signals.
fn promise<T>(env: &Env, work: impl FnOnce() -> T + Send + 'static) -> napi::Result<Object<'_>>
where
    T: napi::bindgen_prelude::ToNapiValue + Send + 'static,
{
    let (deferred, promise) = env.create_deferred()?;
    let run = move || {
        let result = catch_unwind(AssertUnwindSafe(work));
        deferred.resolve(move |_| result.map_err(|_| to_js(Problem::internal("the core panicked"))));
    };
    std::thread::Builder::new().name("truegreen".into()).stack_size(STACK_BYTES).spawn(run).map_err(to_js)?;
    Ok(promise)
}

/// One call into the core.
#[napi]
pub struct Call {
    host: Host,
    stop: Stop,
}

#[napi]
impl Call {
    #[napi(constructor, catch_unwind)]
    pub fn new(host: String) -> napi::Result<Self> {
        Ok(Self { host: serde_json::from_str(&host).map_err(to_js)?, stop: Stop::default() })
    }

    /// Resolves to what comes next, such as the exit code, as JSON text.
    #[napi(catch_unwind)]
    pub fn cli<'env>(&self, env: &'env Env, words: Vec<String>) -> napi::Result<Object<'env>> {
        let (host, stop) = (self.host.clone(), self.stop.clone());
        promise(env, move || json!(truegreen_cli::main(&words, host, stop)).to_string())
    }

    /// Resolves to the document, or to `{"error": …}`, as JSON text.
    #[napi(catch_unwind)]
    pub fn invoke<'env>(&self, env: &'env Env, operation: String, input: String) -> napi::Result<Object<'env>> {
        let context = Context::new(self.host.clone(), Caller::Api, self.stop.clone());
        let input = serde_json::from_str(&input).map_err(to_js)?;
        promise(env, move || match truegreen_ops::invoke(&operation, input, &context) {
            Ok(document) => Document::to_json(&*document),
            Err(problem) => json!({ "error": problem }).to_string(),
        })
    }

    /// `hear` gets `{"progress": …}`, then one `{"reply": …}`, as JSON text. Resolves when the work is over.
    #[napi(catch_unwind)]
    pub fn tool<'env>(
        &self,
        env: &'env Env,
        name: String,
        input: String,
        hear: Listener,
    ) -> napi::Result<Object<'env>> {
        let (host, stop, input) = (self.host.clone(), self.stop.clone(), serde_json::from_str(&input).map_err(to_js)?);
        let tell = move |event| {
            let event = match event {
                Event::Progress(words) => json!({ "progress": words }),
                Event::Reply(reply) => json!({ "reply": reply }),
            };
            hear.call(event.to_string(), ThreadsafeFunctionCallMode::NonBlocking);
        };
        promise(env, move || tools::call(&name, input, host, stop, Arc::new(tell)))
    }

    /// `hear` gets one `{"status": …, "body": …}`, as JSON text. Resolves when the work is over.
    #[napi(catch_unwind)]
    pub fn rest<'env>(
        &self,
        env: &'env Env,
        route: String,
        input: String,
        hear: Listener,
    ) -> napi::Result<Object<'env>> {
        let (host, stop, input) = (self.host.clone(), self.stop.clone(), serde_json::from_str(&input).map_err(to_js)?);
        let tell = move |reply| _ = hear.call(json!(reply).to_string(), ThreadsafeFunctionCallMode::NonBlocking);
        promise(env, move || truegreen_cli::rest::call(&route, input, host, stop, Arc::new(tell)))
    }

    /// Resolves to the resource, or with no `uri` to their list, or to `{"error": …}`, as JSON text.
    #[napi(catch_unwind)]
    pub fn resource<'env>(&self, env: &'env Env, uri: Option<String>) -> napi::Result<Object<'env>> {
        let host = self.host.clone();
        promise(env, move || {
            let found = match uri {
                Some(uri) => tools::resources::read(&uri, host),
                None => tools::resources::list(host),
            };
            found.unwrap_or_else(|problem| json!({ "error": problem })).to_string()
        })
    }

    #[napi(catch_unwind)]
    pub fn stop(&self, by_signal: bool) -> bool {
        self.stop.request(if by_signal { Interruption::Signal } else { Interruption::Cancel })
    }
}

/// Resolves to a `Result`, as JSON text.
#[napi(catch_unwind)]
pub fn device(env: &Env, request: String) -> napi::Result<Object<'_>> {
    promise(env, move || json!(truegreen_device::answer(&request)).to_string())
}

/// The table of operations with its schemas, as JSON text.
#[napi(catch_unwind)]
pub fn describe() -> String {
    truegreen_ops::describe().to_string()
}

/// What the MCP server says of itself, as JSON text.
#[napi(catch_unwind)]
pub fn tools() -> String {
    tools::list().to_string()
}

#[napi(catch_unwind)]
pub fn openapi() -> String {
    truegreen_cli::rest::openapi().to_string()
}

/// Whether a process that has started would miss a change to this variable.
#[napi(catch_unwind)]
pub fn is_read_at_start(name: String) -> bool {
    truegreen_runner::variables::is_read_at_start(&name)
}

/// Whether a browser or a server is the same whatever this variable holds.
#[napi(catch_unwind)]
pub fn is_incidental(name: String) -> bool {
    truegreen_runner::variables::is_incidental(&name)
}

/// One goal of a test. Each answer is a `Result`, as JSON text.
#[napi]
pub struct Goal(Result<truegreen_goals::Goal, Problem>);

#[napi]
impl Goal {
    #[napi(constructor, catch_unwind)]
    pub fn new(task: String) -> Self {
        Self(truegreen_goals::Goal::new(&task))
    }

    #[napi(catch_unwind)]
    pub fn answer(&mut self, request: String) -> String {
        json!(self.0.as_mut().map_err(|problem| problem.clone()).and_then(|goal| goal.answer(&request))).to_string()
    }
}

/// A runner's or worker's line to its supervisor.
#[napi]
pub struct Channel(ChildChannel);

#[napi]
impl Channel {
    #[napi(constructor, catch_unwind)]
    pub fn new(address: String) -> napi::Result<Self> {
        ChildChannel::connect(&address).map(Self).map_err(to_js)
    }

    #[napi(catch_unwind)]
    pub fn handshake(&self) -> String {
        self.0.handshake()
    }

    #[napi(catch_unwind)]
    pub fn tell(&mut self, json: String) {
        self.0.tell(&json);
    }

    #[napi(catch_unwind)]
    pub fn ask(&mut self, json: String) -> String {
        self.0.ask(&json)
    }

    #[napi(catch_unwind)]
    pub fn group_started(&mut self, group: u32) {
        self.0.group_started(group);
    }

    #[napi(catch_unwind)]
    pub fn group_ended(&mut self, group: u32) {
        self.0.group_ended(group);
    }

    #[napi(catch_unwind)]
    pub fn exiting(&mut self, code: i32) {
        self.0.exiting(code);
    }

    #[napi(catch_unwind)]
    pub fn hang_up(&mut self) {
        self.0.hang_up();
    }

    #[napi(catch_unwind)]
    pub fn close(&mut self) {
        self.0.close();
    }
}
