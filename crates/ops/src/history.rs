//! `history` and `prune`: the stored runs.

use std::time::SystemTime;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::{Result, RunId};
use truegreen_store::{RunStatus, RunSummary};

use crate::project::store_of;
use crate::table::{duration, schema_name};
use crate::{Context, Effect, Operation};

const SHOWN: u32 = 20;
const KEPT: u32 = 100;

schema_name!(HistorySchema, "truegreen.history/1");
schema_name!(PruneSchema, "truegreen.prune/1");

/// List the runs, newest first.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HistoryInput {
    /// Only the runs of this suite.
    #[schemars(extend("x-value" = "NAME"))]
    pub suite: Option<String>,
    /// How many to list. The default is 20.
    #[schemars(extend("x-value" = "N"))]
    pub limit: Option<u32>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct HistoryDocument {
    pub schema: HistorySchema,
    pub runs: Vec<RunSummary>,
    /// How many there are before the limit.
    pub total: usize,
}

pub struct History;

impl Operation for History {
    const NAME: &str = "history";
    const EFFECT: Effect = Effect::Reads;
    type Input = HistoryInput;
    type Output = HistoryDocument;

    fn perform(context: &Context, input: HistoryInput) -> Result<HistoryDocument> {
        let mut runs = store_of(context).history()?;
        if let Some(name) = input.suite {
            runs.retain(|run| run.suite.as_ref().is_some_and(|suite| suite.name == name));
        }
        let total = runs.len();
        runs.truncate(input.limit.unwrap_or(SHOWN) as usize);
        Ok(HistoryDocument { schema: HistorySchema::Current, runs, total })
    }
}

/// Remove old runs. One that is going is never removed.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct PruneInput {
    /// Keep this many of the newest. The default is 100, unless an age is given.
    #[schemars(extend("x-value" = "N"))]
    pub keep: Option<u32>,
    /// Remove only runs that are older than this, as in `30d`.
    #[schemars(extend("x-value" = "TIME"))]
    pub older_than: Option<String>,
    /// Say what would be removed, and remove nothing.
    pub dry_run: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PruneDocument {
    pub schema: PruneSchema,
    pub removed: Vec<RunId>,
    pub kept: usize,
    pub freed_bytes: u64,
    pub dry_run: bool,
}

pub struct Prune;

impl Operation for Prune {
    const NAME: &str = "prune";
    const EFFECT: Effect = Effect::Removes;
    type Input = PruneInput;
    type Output = PruneDocument;

    fn perform(context: &Context, input: PruneInput) -> Result<PruneDocument> {
        let store = store_of(context);
        let age = input.older_than.as_deref().map(|text| duration("--older-than", text)).transpose()?;
        let keep = input.keep.unwrap_or(if age.is_some() { 0 } else { KEPT });
        let is_old = |run: &RunSummary| {
            let since =
                humantime::parse_rfc3339(&run.started_at).ok().and_then(|at| SystemTime::now().duration_since(at).ok());
            age.is_none_or(|age| since.is_some_and(|since| since > age))
        };
        let runs = store.history()?;
        // Oldest first: if this is cut short, no pass is left without the failure that came after it.
        let old = runs.iter().skip(keep as usize).rev().filter(|run| run.status != RunStatus::Running && is_old(run));
        let removed: Vec<RunId> = old.map(|run| run.run_id.clone()).collect();
        let sizes = removed.iter().map(|id| if input.dry_run { Ok(store.size(id)) } else { store.remove(id) });
        let freed_bytes = sizes.sum::<Result<u64>>()?;
        let kept = runs.len() - removed.len();
        Ok(PruneDocument { schema: PruneSchema::Current, removed, kept, freed_bytes, dry_run: input.dry_run })
    }
}
