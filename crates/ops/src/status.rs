//! `status` and `cancel`: a run as another process sees it.

use std::time::{Duration, Instant, SystemTime};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::{Counts, Outcome, PlannedTest, Problem, Result, RunId};
use truegreen_standby::StandbyStatus;
use truegreen_store::{OpenQuestion, RunStatus, Store};

use crate::project::store_of;
use crate::table::schema_name;
use crate::{Context, Effect, Operation, root_of};

/// A little longer than a run gets for its teardown.
const TIME_TO_CANCEL: Duration = Duration::from_secs(20);

schema_name!(StatusSchema, "truegreen.status/1");

/// Show how far a run is, which other runs are going, and the standby.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StatusInput {
    /// A run's id, a prefix of it, or `last` (the default).
    #[schemars(extend("x-positional" = true))]
    pub run: Option<String>,
}

/// Stop a run with all that it started. The tests that finished are kept.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CancelInput {
    /// A run's id, a prefix of it, or `last`. The default is the latest run that is going.
    #[schemars(extend("x-positional" = true))]
    pub run: Option<String>,
    /// Stop no run, but the standby and the servers that it keeps.
    pub standby: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StatusDocument {
    pub schema: StatusSchema,
    pub run_id: RunId,
    pub outcome: Outcome,
    pub status: RunStatus,
    pub counts: Counts,
    pub duration_ms: u64,
    /// The tests that are running now.
    pub running: Vec<PlannedTest>,
    /// The other runs of this project that are going.
    pub others: Vec<RunId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standby: Option<StandbyStatus>,
    /// After `cancel --standby`: whether there was one. The rest is of the last run, whose id is zeros if there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standby_stopped: Option<bool>,
}

fn live_runs(store: &Store) -> Result<Vec<RunId>> {
    Ok(store.history()?.into_iter().filter(|run| run.status == RunStatus::Running).map(|run| run.run_id).collect())
}

fn status(context: &Context, store: &Store, id: RunId) -> Result<StatusDocument> {
    let run = store.examine(&id)?;
    let is_running = run.status == RunStatus::Running;
    let started = run.tally.start.as_ref().and_then(|start| humantime::parse_rfc3339(&start.started_at).ok());
    let age = started.filter(|_| is_running).and_then(|started| SystemTime::now().duration_since(started).ok());
    Ok(StatusDocument {
        schema: StatusSchema::Current,
        outcome: run.verdict().outcome,
        status: run.status,
        counts: run.tally.counts(),
        duration_ms: age.map_or(run.tally.last_at_ms, |age| age.as_millis() as u64),
        running: run.tally.running().filter(|_| is_running).cloned().collect(),
        others: live_runs(store)?.into_iter().filter(|other| *other != id).collect(),
        run_id: id,
        standby: truegreen_standby::status(&root_of(&context.host.cwd)),
        standby_stopped: None,
    })
}

fn stop_standby(context: &Context, store: &Store) -> StatusDocument {
    let standby_stopped = Some(truegreen_standby::stop(&root_of(&context.host.cwd)));
    let last = store.find("last").and_then(|id| status(context, store, id)).unwrap_or_else(|_| StatusDocument {
        schema: StatusSchema::Current,
        run_id: RunId::none(),
        outcome: Outcome::Unproven,
        status: RunStatus::Finished,
        counts: Counts::default(),
        duration_ms: 0,
        running: Vec::new(),
        others: Vec::new(),
        standby: None,
        standby_stopped,
    });
    StatusDocument { standby_stopped, ..last }
}

/// Returns when `goes_on` is false, the time is up, or the caller has stopped waiting.
fn wait_while(context: &Context, until: Option<Instant>, goes_on: impl Fn() -> bool) {
    while goes_on() && until.is_none_or(|until| Instant::now() < until) && context.stop.requested().is_none() {
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub(crate) fn question_of(store: &Store, id: &RunId) -> Option<OpenQuestion> {
    store.open_questions().into_iter().find(|question| question.run_id == *id)
}

/// Until the run has ended, or has a question.
pub(crate) fn wait_for_news(
    context: &Context,
    store: &Store,
    id: &RunId,
    until: Option<Instant>,
) -> Option<OpenQuestion> {
    wait_while(context, until, || store.is_live(id) && question_of(store, id).is_none());
    question_of(store, id)
}

pub struct Status;

impl Operation for Status {
    const NAME: &str = "status";
    const EFFECT: Effect = Effect::Reads;
    type Input = StatusInput;
    type Output = StatusDocument;

    fn perform(context: &Context, input: StatusInput) -> Result<StatusDocument> {
        let store = store_of(context);
        status(context, &store, store.find(input.run.as_deref().unwrap_or("last"))?)
    }
}

pub struct Cancel;

impl Operation for Cancel {
    const NAME: &str = "cancel";
    const EFFECT: Effect = Effect::Writes;
    type Input = CancelInput;
    type Output = StatusDocument;

    fn perform(context: &Context, input: CancelInput) -> Result<StatusDocument> {
        let store = store_of(context);
        let id = match input.run {
            Some(_) if input.standby => {
                let help = "Use `cancel [RUN]`, or `cancel --standby`.";
                return Err(Problem::bad_argument("--standby stops no run, so it takes none.", help));
            }
            None if input.standby => return Ok(stop_standby(context, &store)),
            Some(name) => store.find(&name)?,
            None => live_runs(&store)?.into_iter().next().map_or_else(|| store.find("last"), Ok)?,
        };
        if store.is_live(&id) {
            store.request_cancel(&id)?;
            wait_while(context, Some(Instant::now() + TIME_TO_CANCEL), || store.is_live(&id));
        }
        status(context, &store, id)
    }
}
