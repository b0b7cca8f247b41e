//! `prune`: removes old runs.

use std::time::SystemTime;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::{Result, RunId};
use truegreen_store::{RunStatus, RunSummary};

use crate::input::duration;
use crate::project::store_of;
use crate::table::schema_name;
use crate::{Context, Effect, Operation};

const KEPT: u32 = 100;

schema_name!(PruneSchema, "truegreen.prune/1");

/// Remove old runs, and by the same rule old heals with their inner runs. One that is going is never removed.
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
        let (runs, inner) = (store.history()?, store.inner_history()?);
        // Oldest first: if this is cut short, no pass is left without the failure that came after it.
        let old_of = |runs: &[RunSummary]| -> Vec<RunId> {
            let old =
                runs.iter().skip(keep as usize).rev().filter(|run| run.status != RunStatus::Running && is_old(run));
            old.map(|run| run.run_id.clone()).collect()
        };
        let mut old_inner = old_of(&inner);
        // A record that stays keeps the runs that it rests on.
        let staying: Vec<_> = inner
            .iter()
            .filter(|run| !old_inner.contains(&run.run_id))
            .filter_map(|run| store.record(&run.run_id))
            .collect();
        old_inner.retain(|id| !staying.iter().flat_map(|record| &record.record.runs).any(|run| run.run_id == *id));
        let removed = [old_of(&runs), old_inner].concat();
        let sizes = removed.iter().map(|id| if input.dry_run { Ok(store.size(id)) } else { store.remove(id) });
        let freed_bytes = sizes.sum::<Result<u64>>()?;
        let kept = runs.len() + inner.len() - removed.len();
        Ok(PruneDocument { schema: PruneSchema::Current, removed, kept, freed_bytes, dry_run: input.dry_run })
    }
}
