//! The supervisor's half of every call to a model. It alone holds the keys, keeps the budgets and saves the recordings.

pub mod answer;
mod budget;
mod call;
mod provider;
mod script;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};
use truegreen_evidence::paths::relative;
use truegreen_evidence::text::shorten;
use truegreen_evidence::{
    Decision, Fact, GoalOutcome, GoalResult, ModelCall, Problem, Redactor, Result, RunId, TestId,
};
use truegreen_providers::{Choice, Reply};
use truegreen_runner::Question;
use truegreen_store::{Store, write_file};

use self::budget::Account;
pub use self::budget::Budget;
use self::call::Call;
pub use self::provider::ProviderName;
pub(crate) use self::provider::{Provider, choosing};
use crate::project::Project;
use crate::{Context, Notice};

/// A prompt has at most this many bytes. An agent's must fit twice into a reply of the MCP server.
const ROOM: usize = 12_000;
const ROOM_FOR_AN_AGENT: usize = 2_300;

/// What `js/playwright/models.ts` asks. Each answer is a `Result`.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
enum Request {
    /// Answer: the errand's id, and the room for a prompt.
    Begin {
        about: String,
        is_goal: bool,
        max_actions: Option<u64>,
        timeout_ms: Option<u64>,
    },
    Ask {
        id: usize,
        choice: Choice,
    },
    /// Answer: the reply, or null while there is none.
    Poll {
        id: usize,
    },
    /// It fails if the budget has no room for an action that would follow.
    Decided {
        id: usize,
        action: Option<String>,
        target: String,
        why: String,
        acts: bool,
    },
    /// Answer: for each text, whether it holds nothing that the redactor would hide.
    Vet {
        texts: Vec<String>,
    },
    GoalEnded(EndedGoal),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EndedGoal {
    goal: String,
    is_reached: bool,
    file: Option<PathBuf>,
    /// What to save there, unless it was replayed from there.
    recording: Option<String>,
}

/// The calls for one goal, or for one broken locator.
struct Errand {
    test: TestId,
    about: String,
    is_goal: bool,
    account: Account,
    /// Up to when its time has been charged.
    charged: Instant,
    call: Option<Call>,
    /// A call that has ended, and whose reply the worker is checking.
    unbooked: Option<ModelCall>,
}

pub struct Models<'a> {
    context: &'a Context,
    project: &'a Project,
    store: &'a Store,
    run: RunId,
    provider: Option<Provider>,
    account: Account,
    errands: HashMap<usize, Errand>,
    begun: usize,
    ended: HashMap<TestId, Vec<EndedGoal>>,
    /// For the run's log.
    pub facts: Vec<Fact>,
}

impl<'a> Models<'a> {
    pub fn new(
        context: &'a Context,
        project: &'a Project,
        store: &'a Store,
        run: RunId,
        provider: Option<Provider>,
    ) -> Self {
        let account = Account::of_run(&project.config.goals.per_run);
        let (errands, ended, facts) = Default::default();
        Self { context, project, store, run, provider, account, errands, begun: 0, ended, facts }
    }

    pub fn answer(&mut self, Question { test, body, redactor, .. }: Question) -> Value {
        let answer =
            serde_json::from_value(body).map_err(Problem::internal).and_then(|it| self.take(test, it, redactor));
        json!(answer.map_err(|problem| Problem { message: redactor.redact(&problem.message), ..problem }))
    }

    fn take(&mut self, test: &TestId, request: Request, redactor: &mut Redactor) -> Result<Value> {
        match request {
            Request::Begin { about, is_goal, max_actions, timeout_ms } => {
                let is_agent = self.provider.as_ref().is_some_and(|it| it.name == ProviderName::Agent);
                let account = Account::of_goal(&self.project.config.goals.per_goal, max_actions, timeout_ms);
                let (test, charged) = (test.clone(), Instant::now());
                self.begun += 1;
                self.errands
                    .insert(self.begun, Errand { test, about, is_goal, account, charged, call: None, unbooked: None });
                return Ok(json!({ "id": self.begun, "room": if is_agent { ROOM_FOR_AN_AGENT } else { ROOM } }));
            }
            Request::Ask { id, choice } => self.ask(id, choice, redactor)?,
            Request::Poll { id } => return self.poll(id, redactor).map(Value::from),
            Request::Decided { id, action, target, why, acts } => {
                self.book(id, action, &target, &why, redactor);
                let errand = self.errands.get_mut(&id).ok_or_else(unknown_errand)?;
                if acts {
                    errand.account.act().and_then(|()| self.account.act())?;
                }
            }
            Request::Vet { texts } => return Ok(texts.iter().map(|text| redactor.redact(text) == *text).collect()),
            Request::GoalEnded(goal) => {
                let goal = EndedGoal { goal: redactor.redact(&goal.goal), ..goal };
                self.ended.entry(test.clone()).or_default().push(goal);
            }
        }
        Ok(Value::Null)
    }

    fn ask(&mut self, id: usize, mut choice: Choice, redactor: &mut Redactor) -> Result<()> {
        let errand = self.errands.get_mut(&id).ok_or_else(unknown_errand)?;
        let provider =
            self.provider.as_ref().ok_or_else(|| Problem::internal("a model was asked, and none is chosen"))?;
        let spent = std::mem::replace(&mut errand.charged, Instant::now()).elapsed();
        [&mut errand.account, &mut self.account].into_iter().for_each(|account| account.spend(spent, 0));
        let time_left = errand.account.call()?.min(self.account.call()?);
        // Line by line, since what is secret by its form goes to the end of its line.
        choice.prompt = choice.prompt.lines().map(|line| redactor.redact(line) + "\n").collect();
        let call = call::Order {
            context: self.context,
            store: self.store,
            run: &self.run,
            id: format!("{}-{id}-{}", &self.run.as_str()[..8], errand.account.calls()),
            goal: Some(errand.about.as_str()).filter(|_| errand.is_goal),
            position: errand.account.calls() as usize - 1,
            time_left,
        };
        errand.call = Some(call.place(provider, choice));
        Ok(())
    }

    fn poll(&mut self, id: usize, redactor: &mut Redactor) -> Result<Option<String>> {
        let errand = self.errands.get_mut(&id).ok_or_else(unknown_errand)?;
        let Some(result) = errand.call.as_mut().ok_or_else(unknown_errand)?.result() else { return Ok(None) };
        self.close_call(id, result.as_ref().ok());
        result.map(|reply| Some(reply.text)).inspect_err(|problem| self.book(id, None, "", &problem.message, redactor))
    }

    fn close_call(&mut self, id: usize, reply: Option<&Reply>) {
        let Some((errand, provider)) = self.errands.get_mut(&id).zip(self.provider.as_ref()) else { return };
        let Some(call) = errand.call.take() else { return };
        let reply = reply.cloned().unwrap_or_default();
        let tokens = reply.input_tokens.unwrap_or(call.likely_tokens) + reply.output_tokens.unwrap_or_default();
        [&mut errand.account, &mut self.account].into_iter().for_each(|account| account.spend(Duration::ZERO, tokens));
        // The run is paused while its caller thinks.
        if provider.name == ProviderName::Agent {
            errand.charged = Instant::now();
        }
        errand.unbooked = Some(ModelCall {
            test: errand.test.clone(),
            action: None,
            provider: provider.name.name().to_owned(),
            model: reply
                .model
                .or(provider.model.clone())
                .map(|model| shorten(&self.context.redactor().redact(&model), 100)),
            input_tokens: reply.input_tokens,
            output_tokens: reply.output_tokens,
            cost_usd: reply.cost_usd,
            duration_ms: call.started.elapsed().as_millis() as u64,
        });
    }

    fn book(&mut self, id: usize, action: Option<String>, target: &str, why: &str, redactor: &mut Redactor) {
        let Some(errand) = self.errands.get_mut(&id) else { return };
        let Some(call) = errand.unbooked.take() else { return };
        let [about, target, why] = [&errand.about, target, why].map(|text| shorten(&redactor.redact(text), 400));
        self.facts.push(Fact::Decided(Box::new(Decision { call: ModelCall { action, ..call }, about, target, why })));
    }

    /// Ends the calls that are under way, of one test or of all. They may have cost something, so they are booked too.
    pub fn end_calls(&mut self, test: Option<&TestId>) {
        let is_over = |errand: &Errand| test.is_none_or(|test| *test == errand.test);
        let ids: Vec<usize> = self.errands.iter().filter(|(_, errand)| is_over(errand)).map(|(id, _)| *id).collect();
        for id in ids {
            self.close_call(id, None);
            self.book(id, None, "", "The test ended before the reply.", &mut self.context.redactor());
            self.errands.remove(&id);
        }
    }

    /// Returns the recordings that it saved.
    pub fn attempt_ended(&mut self, test: &TestId, is_green: bool) -> Vec<String> {
        self.end_calls(Some(test));
        let mut saved = Vec::new();
        for EndedGoal { goal, is_reached, file, recording } in self.ended.remove(test).unwrap_or_default() {
            let outcome = match (&file, &recording) {
                _ if !is_reached => GoalOutcome::Failed,
                (_, None) => GoalOutcome::Replayed,
                (Some(file), Some(text)) if is_green && self.save(file, text) => GoalOutcome::Recorded,
                _ => GoalOutcome::Unsaved,
            };
            let recording =
                file.filter(|_| outcome != GoalOutcome::Unsaved).map(|it| relative(&it, &self.project.root));
            saved.extend(recording.clone().filter(|_| outcome == GoalOutcome::Recorded));
            self.facts.push(Fact::GoalEnded(GoalResult { test: test.clone(), goal, outcome, recording }));
        }
        saved
    }

    fn save(&self, file: &std::path::Path, text: &str) -> bool {
        let text = self.context.redactor().hide_known_values(text);
        let saved = self.context.path(&file.to_string_lossy()).and_then(|_| write_file(file, text.as_bytes()));
        if let Err(Problem { message, help, .. }) = &saved {
            (self.context.notify)(Notice::Note(format!("A goal's recording was not saved. {message} {help}")));
        }
        saved.is_ok()
    }
}

fn unknown_errand() -> Problem {
    Problem::new("goal-outlived-test", "The test ended before its goal did.", "Write `await goal(…)`.")
}
