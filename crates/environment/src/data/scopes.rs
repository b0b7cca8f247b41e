//! Answers the `testData` fixture. Each use of it has a thread, which makes what it is asked for and then removes it all.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use truegreen_evidence::{Location, RunId, TestId};
use truegreen_store::Store;
use url::Url;

use super::Resource;
use super::resource::Keeper;
use crate::Environment;
use crate::action::Trouble;

/// `js/playwright/test-data.ts` asks these. Null means "ask again".
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "kebab-case", rename_all_fields = "camelCase")]
enum Question {
    /// Answer: the scope's number.
    Open {
        base_url: Option<String>,
        attempt: u32,
    },
    Create {
        scope: usize,
        hook: String,
        params: Map<String, Value>,
    },
    /// Answer: `{ id, result }` or `{ error }`, for the oldest `create` that has had none.
    Created {
        scope: usize,
    },
    /// Answer: what could not be removed, in words.
    Close {
        scope: usize,
    },
}

type Created = (String, Result<(String, Value), Trouble>);

struct Scope {
    attempt: Option<(TestId, u32)>,
    /// Dropping it starts the removal.
    orders: Option<Sender<(String, Map<String, Value>)>>,
    created: Receiver<Created>,
    thread: JoinHandle<Vec<Resource>>,
}

/// A resource that stays in the ledger, or a hook that was denied.
pub struct Leftover {
    pub test: Option<TestId>,
    pub hook: String,
    pub message: String,
    pub location: Location,
}

pub struct TestData {
    environment: Arc<Environment>,
    store: Store,
    owner: (RunId, String),
    scopes: HashMap<usize, Scope>,
    opened: usize,
    pub leftovers: Vec<Leftover>,
    pub denials: Vec<Leftover>,
}

impl TestData {
    /// `cleanup` leaves its resources alone for as long as `run` is live.
    pub fn new(environment: Arc<Environment>, store: Store, run: RunId, suite: String) -> Self {
        Self {
            environment,
            store,
            owner: (run, suite),
            scopes: HashMap::new(),
            opened: 0,
            leftovers: Vec::new(),
            denials: Vec::new(),
        }
    }

    pub fn answer(&mut self, test: Option<&TestId>, question: Value) -> Value {
        match serde_json::from_value(question) {
            Err(_) => json!({ "error": "testData takes the name of a hook, and its parameters as an object." }),
            Ok(Question::Open { base_url, attempt }) => {
                self.open(base_url, test.map(|test| (test.clone(), attempt))).into()
            }
            Ok(Question::Create { scope, hook, params }) => {
                let orders = self.scopes.get(&scope).and_then(|scope| scope.orders.as_ref());
                orders.and_then(|orders| orders.send((hook, params)).ok()).map_or_else(ended, |()| json!({}))
            }
            Ok(Question::Created { scope }) => match self.scopes.get(&scope).map(|scope| scope.created.try_recv()) {
                Some(Ok((_, Ok((id, result))))) => json!({ "id": id, "result": result }),
                Some(Ok((hook, Err(trouble)))) => self.refuse(test, &hook, &trouble),
                Some(Err(mpsc::TryRecvError::Empty)) => Value::Null,
                _ => ended(),
            },
            Ok(Question::Close { scope: number }) => {
                let Some(scope) = self.scopes.get_mut(&number) else { return json!([]) };
                scope.orders = None;
                let (is_done, known) = (scope.thread.is_finished(), self.leftovers.len());
                if !is_done {
                    return Value::Null;
                }
                self.join(number);
                self.leftovers[known..].iter().map(|leftover| leftover.message.clone()).collect()
            }
        }
    }

    /// A worker that crashed has closed nothing.
    pub fn attempt_ended(&mut self, test: &TestId, attempt: u32) {
        let scopes = self.scopes.values_mut().filter(|scope| scope.attempt == Some((test.clone(), attempt)));
        scopes.for_each(|scope| scope.orders = None);
    }

    /// Removes all that is left, and waits for that.
    pub fn finish(&mut self) {
        self.scopes.values_mut().for_each(|scope| scope.orders = None);
        self.scopes.keys().copied().collect::<Vec<_>>().into_iter().for_each(|number| self.join(number));
    }

    fn open(&mut self, base_url: Option<String>, attempt: Option<(TestId, u32)>) -> usize {
        let ((orders, ordered), (tell, created)) = (mpsc::channel::<(String, Map<String, Value>)>(), mpsc::channel());
        let (environment, store, (run, suite)) = (self.environment.clone(), self.store.clone(), self.owner.clone());
        let thread = std::thread::spawn(move || {
            let base = environment.base.clone().or_else(|| Url::parse(&base_url?).ok());
            let (keeper, mut all) = (Keeper { environment: &environment, store: &store, base }, Vec::new());
            for (hook, params) in ordered {
                let made = keeper.create((&run, &suite), &hook, &params, &mut all);
                let _ = tell.send((hook, made));
            }
            all.into_iter().rev().filter_map(|held| keeper.remove(held)).collect()
        });
        self.opened += 1;
        self.scopes.insert(self.opened, Scope { attempt, orders: Some(orders), created, thread });
        self.opened
    }

    fn note(&self, test: Option<&TestId>, hook: &str, message: &str) -> Leftover {
        let (message, location) =
            (self.environment.redactor.redact(message), self.environment.written.place(&["testData", hook]));
        Leftover { test: test.cloned(), hook: hook.to_owned(), message, location }
    }

    fn refuse(&mut self, test: Option<&TestId>, hook: &str, trouble: &Trouble) -> Value {
        let words = trouble.words();
        let end = if words.ends_with('?') { "" } else { "." };
        let note = self.note(test, hook, &format!("testData could not make a `{hook}`, because {words}{end}"));
        let answer = json!({ "error": note.message });
        self.denials.extend(matches!(trouble, Trouble::Denied(_)).then_some(note));
        answer
    }

    fn join(&mut self, number: usize) {
        let Some(Scope { attempt, thread, .. }) = self.scopes.remove(&number) else { return };
        for Resource { id, hook, error, .. } in thread.join().unwrap_or_default() {
            let message = format!("The `{hook}` {id} was not removed, because {}.", error.unwrap_or_default());
            self.leftovers.push(self.note(attempt.as_ref().map(|(test, _)| test), &hook, &message));
        }
    }
}

fn ended() -> Value {
    json!({ "error": "testData was used after its test had ended." })
}

impl Drop for TestData {
    fn drop(&mut self) {
        self.finish();
    }
}
