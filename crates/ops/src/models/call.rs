//! One call to the provider. It never blocks the supervisor's loop, and ends when it is dropped.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use truegreen_evidence::{Problem, Result, RunId};
use truegreen_providers::{Choice, Reply, Request};
use truegreen_store::{OpenQuestion, Store};

use super::{Provider, ProviderName, script};
use crate::{Context, Notice};

const TIME_FOR_AN_AGENT: Duration = Duration::from_secs(600);
const BYTES_A_TOKEN: usize = 4;

pub struct Order<'a> {
    pub context: &'a Context,
    pub store: &'a Store,
    pub run: &'a RunId,
    pub id: String,
    /// None in a heal.
    pub goal: Option<&'a str>,
    /// How many calls its errand has made before.
    pub position: usize,
    pub time_left: Duration,
}

enum Waiting {
    No(Result<Reply>),
    Thread(JoinHandle<Result<Reply>>),
    Agent(Store, String),
}

pub struct Call {
    pub started: Instant,
    /// What is charged where the provider does not say.
    pub likely_tokens: u64,
    waiting: Option<Waiting>,
    is_cancelled: Arc<AtomicBool>,
}

fn saying(text: String) -> Reply {
    Reply { text, ..Reply::default() }
}

impl Order<'_> {
    pub fn place(self, provider: &Provider, choice: Choice) -> Call {
        let (started, is_cancelled) = (Instant::now(), Arc::new(AtomicBool::new(false)));
        let likely_tokens = ((choice.instructions.len() + choice.prompt.len()) / BYTES_A_TOKEN) as u64;
        let waiting = match provider.name.service() {
            Some(service) => {
                let (model, variables) = (provider.model.clone(), self.context.variables_for_others());
                let (deadline, is_cancelled) = (started + self.time_left, is_cancelled.clone());
                let ask = move || {
                    let (model, variables, question, is_cancelled) =
                        (model.as_deref(), &variables, &choice.question(), &*is_cancelled);
                    truegreen_providers::ask(&Request { service, model, variables, question, deadline, is_cancelled })
                };
                let thread = std::thread::Builder::new().name("truegreen-provider".into()).spawn(ask);
                thread.map_or_else(|error| Waiting::No(Err(Problem::internal(error))), Waiting::Thread)
            }
            None if provider.name == ProviderName::Agent => self.pose(choice),
            None => Waiting::No(script::reply(provider, self.goal, self.position, &choice.controls).map(saying)),
        };
        Call { started, likely_tokens, waiting: Some(waiting), is_cancelled }
    }

    fn pose(self, Choice { instructions, prompt, actions, controls }: Choice) -> Waiting {
        let (id, run_id, controls) = (self.id, self.run.clone(), controls.len());
        let question = OpenQuestion { id: id.clone(), run_id, instructions, prompt, actions, controls };
        if let Err(problem) = self.store.pose(&question) {
            return Waiting::No(Err(problem));
        }
        (self.context.notify)(Notice::Question(Box::new(question)));
        Waiting::Agent(self.store.clone(), id)
    }
}

impl Call {
    /// None while it is under way.
    pub fn result(&mut self) -> Option<Result<Reply>> {
        match self.waiting.as_ref()? {
            Waiting::Agent(store, id) => store.answer_to(id).map(|text| Ok(saying(text))).or_else(|| {
                let message = "The question was not answered within ten minutes.";
                let help = "Reply with `answer` while the run waits, or choose another provider.";
                (self.started.elapsed() > TIME_FOR_AN_AGENT)
                    .then(|| Err(Problem::new("provider-timeout", message, help)))
            }),
            Waiting::No(result) => Some(result.clone()),
            Waiting::Thread(thread) if !thread.is_finished() => None,
            Waiting::Thread(_) => self.end(),
        }
    }

    fn end(&mut self) -> Option<Result<Reply>> {
        self.is_cancelled.store(true, Ordering::SeqCst);
        match self.waiting.take()? {
            Waiting::No(result) => Some(result),
            Waiting::Thread(thread) => {
                Some(thread.join().unwrap_or_else(|_| Err(Problem::internal("a provider panicked"))))
            }
            Waiting::Agent(store, id) => {
                store.withdraw(&id);
                None
            }
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        self.end();
    }
}
