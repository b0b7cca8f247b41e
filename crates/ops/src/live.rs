//! What the panel needs besides the operations. All of it comes from the store, so it shows runs whoever started them.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use truegreen_evidence::{EVENTS_FILE, Problem, Purpose, Result, RunId};
use truegreen_runner::playwright::Args;
use truegreen_store::OpenQuestion;

use crate::project::{Project, store_of};
use crate::{Context, root_of};

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// The runs that are going, inner ones too.
    pub running: Vec<RunId>,
    pub questions: Vec<OpenQuestion>,
    /// When a run was last added or removed.
    pub changed_at: Option<String>,
}

pub fn overview(context: &Context) -> Overview {
    let store = store_of(context);
    let changed_at = store.changed_at().map(|time| humantime::format_rfc3339_nanos(time).to_string());
    Overview { running: store.live_ids(), questions: store.open_questions(), changed_at }
}

pub fn log_of(context: &Context, run: &str) -> Result<(RunId, PathBuf)> {
    let store = store_of(context);
    store.find(run).map(|id| (id.clone(), store.run_folder(&id).join(EVENTS_FILE)))
}

pub fn report_of(context: &Context, run: &str) -> Result<String> {
    let project = Project::open(context)?;
    crate::report::page(context, &project, &project.store.find(run)?)
}

pub fn last_heal(context: &Context) -> Result<RunId> {
    crate::heal::last_id(&store_of(context))
}

/// The folder to call `run` from, and its input.
pub fn same_again(context: &Context, run: &str) -> Result<(PathBuf, Value)> {
    let store = store_of(context);
    let tally = store.examine(&store.find(run)?)?.tally;
    let start = tally.start.as_ref().filter(|start| start.purpose == Purpose::Test);
    let start =
        start.ok_or_else(|| Problem::bad_argument("That is no run of tests.", "`truegreen history` lists those."))?;
    // The suite has its own arguments, and giving them again would make the run a filtered one.
    let own = Project::open(context)?.config.suite(&start.suite.name)?.args;
    let all = Args::new(&start.args);
    let args = all.words().strip_prefix(&own[..]).unwrap_or(all.words());
    let input = json!({
        "args": args,
        "framework": all.framework(),
        "suite": start.suite.name,
        "profile": start.suite.profile,
        "browserPath": start.browser_path,
        "strict": tally.policy.strict,
        "since": tally.policy.since,
    });
    Ok((context.path(&root_of(&context.host.cwd).join(&start.folder).to_string_lossy())?, input))
}

/// Makes the store, so that the file is kept out of git.
pub fn server_file(context: &Context) -> PathBuf {
    let store = store_of(context);
    let _ = store.create();
    store.server_file()
}
