//! Joins the player of cases to the profile's guard, in the two kinds of process that play them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use serde::Deserialize;
use serde_json::{Value, json};
use truegreen_cases::{Case, Host, Request, Ruling, Setting, alone, play};
use truegreen_environment::{Guard, Sent};
use truegreen_evidence::{Location, Problem, Result};
use truegreen_runner::channel::CHANNEL_VARIABLE;

use crate::Context;

fn guard_of(guard: Option<&Value>) -> Option<truegreen_cases::Guard> {
    let guard = serde_json::from_value::<Guard>(guard?.clone()).ok();
    Some(Arc::new(move |Request { method, url, headers, body }: &Request| {
        let sent = Sent { method: method.clone(), url: url.to_string(), headers: headers.clone(), body: body.clone() };
        match guard.as_ref().map(|guard| guard.judge(&sent, SystemTime::now())) {
            Some(truegreen_environment::Ruling::Pass { headers }) => Ruling::Pass(headers),
            Some(truegreen_environment::Ruling::Stop { request, why, help }) => Ruling::Stop { request, why, help },
            _ => Ruling::Stop {
                request: format!("{method} {}", url.path()),
                why: "the profile drops it".into(),
                help: "Leave this case out under that profile.".into(),
            },
        }
    }))
}

/// The child of a run that has no Playwright.
pub fn play_alone(context: &Context) -> Result<()> {
    let mut variables = context.host.variables.clone();
    let address = variables.remove(CHANNEL_VARIABLE).ok_or_else(|| Problem::internal("there is no run to play for"))?;
    alone::serve(&address, &context.stop, &|terms| Setting {
        root: terms.root.clone(),
        variables: variables.clone(),
        base_url: terms.base_url.clone(),
        may_run_commands: terms.may_run_commands,
        time: terms.time_ms.map(Duration::from_millis),
        guard: guard_of(terms.guard.as_ref()),
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Terms {
    root: PathBuf,
    variables: BTreeMap<String, String>,
    base_url: Option<String>,
    guard: Option<Value>,
    may_run_commands: bool,
    time_ms: Option<u64>,
}

/// A case in a Playwright worker. Its player has a thread, and hands each order over to JavaScript.
pub struct HostedCase(Arc<Case>);

pub struct Playing {
    orders: Mutex<Receiver<Value>>,
    replies: Sender<Value>,
    is_stopping: Arc<AtomicBool>,
}

struct Worker {
    orders: Sender<Value>,
    replies: Receiver<Value>,
    is_stopping: Arc<AtomicBool>,
}

impl Host for Worker {
    fn began(&mut self, title: &str, at: &Location) {
        let _ = self.orders.send(json!({ "kind": "began", "title": title, "at": at }));
    }

    fn ended(&mut self, failed: bool) {
        let _ = self.orders.send(json!({ "kind": "ended", "failed": failed }));
    }

    fn page(&mut self, step: Value) -> std::result::Result<Value, String> {
        let _ = self.orders.send(json!({ "kind": "page", "step": step }));
        let mut reply = self.replies.recv().map_err(|_| "The test has ended.")?;
        reply["error"].as_str().map(str::to_owned).map_or_else(|| Ok(reply["value"].take()), Err)
    }

    fn group(&mut self, group: u32, is_going: bool) {
        let _ = self.orders.send(json!({ "kind": "group", "group": group, "isGoing": is_going }));
    }

    fn is_stopping(&self) -> bool {
        self.is_stopping.load(Ordering::SeqCst)
    }
}

impl HostedCase {
    pub fn new(file: &str, texts: &BTreeMap<String, String>) -> Self {
        Self(Arc::new(Case::of_texts(file, texts)))
    }

    pub fn describe(&self) -> Value {
        let case = &self.0;
        json!({
            "title": case.title(),
            "tags": case.tags(),
            "skip": case.skip(),
            "timeMs": case.time().as_millis() as u64,
            "hasTeardown": case.has_teardown(),
            "mistakes": case.mistakes,
        })
    }

    pub fn play(&self, terms: &str) -> Result<Playing> {
        let Terms { root, variables, base_url, guard, may_run_commands, time_ms } =
            serde_json::from_str(terms).map_err(Problem::internal)?;
        let (time, guard) = (time_ms.map(Duration::from_millis), guard_of(guard.as_ref()));
        let setting = Setting { root, variables, base_url, may_run_commands, time, guard };
        let ((orders, heard), (answers, replies), is_stopping) = (channel(), channel(), Arc::<AtomicBool>::default());
        let (case, mut worker) = (self.0.clone(), Worker { orders, replies, is_stopping: is_stopping.clone() });
        let work = move || {
            let account = play(&case, &setting, &mut worker);
            let _ = worker.orders.send(json!({ "kind": "done", "account": account }));
        };
        std::thread::Builder::new().stack_size(16 << 20).spawn(work).map_err(Problem::internal)?;
        Ok(Playing { orders: Mutex::new(heard), replies: answers, is_stopping })
    }
}

impl Playing {
    /// Blocks. None if the player has died.
    pub fn next_order(&self) -> Option<Value> {
        self.orders.lock().unwrap_or_else(PoisonError::into_inner).recv().ok()
    }

    pub fn reply(&self, reply: Value) {
        let _ = self.replies.send(reply);
    }

    pub fn stop(&self) {
        self.is_stopping.store(true, Ordering::SeqCst);
    }
}
