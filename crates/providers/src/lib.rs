//! Puts one question to a model, through an HTTP API or a signed-in command, and returns its JSON as text.
//! What to ask, and whether the answer is valid, are the caller's business.

mod api;
mod choice;
mod command;
mod failure;
mod fence;
mod limits;
mod secrets;
mod service;
mod variables;

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use truegreen_evidence::{Problem, Result};

pub use api::client::http_client;
pub use choice::{Choice, Chosen, invalid};
pub use service::Service;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Question {
    pub instructions: String,
    pub prompt: String,
    /// The reply's JSON Schema: a flat object that requires all of its properties and allows no others.
    pub schema: serde_json::Value,
}

#[derive(Debug, Clone, Default)]
pub struct Reply {
    /// The model's JSON, not yet validated.
    pub text: String,
    pub model: Option<String>,
    /// Cached tokens included.
    pub input_tokens: Option<u64>,
    /// Reasoning included.
    pub output_tokens: Option<u64>,
    /// Only where the service states it; we keep no price list.
    pub cost_usd: Option<f64>,
}

pub struct Request<'a> {
    pub service: Service,
    pub model: Option<&'a str>,
    /// Stands in for the process's environment, here and in a command.
    pub variables: &'a BTreeMap<String, String>,
    pub question: &'a Question,
    pub deadline: Instant,
    pub is_cancelled: &'a AtomicBool,
}

/// Blocks until there is a reply, the deadline passes or the request is cancelled. Not for an async task's thread.
pub fn ask(request: &Request) -> Result<Reply> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Problem::internal)?;
    let answer = runtime.block_on(async {
        limits::check(request)?;
        match request.service {
            Service::Anthropic => api::anthropic::ask(request).await,
            Service::Openai => api::openai::ask(request).await,
            Service::Claude => command::claude::ask(request).await,
            Service::Codex => command::codex::ask(request).await,
            Service::Opencode => command::opencode::ask(request).await,
        }
    });
    // Dropping the runtime would wait for a name look-up, which cannot be cancelled.
    runtime.shutdown_background();
    match answer {
        Ok(reply) => Ok(secrets::without_keys(reply, request)),
        Err(failure) => Err(failure.into_problem(request)),
    }
}

/// The total of the counts that a service gave, if it gave any.
fn total<'a>(counts: impl IntoIterator<Item = &'a serde_json::Value>) -> Option<u64> {
    counts.into_iter().filter_map(serde_json::Value::as_u64).reduce(u64::saturating_add)
}
