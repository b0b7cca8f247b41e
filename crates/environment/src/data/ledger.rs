//! What the ledger holds of a resource. This is a stored format: add, never change.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use truegreen_evidence::{Digest, Problem, Result, RunId};
use truegreen_store::Store;

/// It names a hook, and never holds a command or a secret.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Resource {
    pub id: String,
    pub hook: String,
    /// The run that made it, or the process under plain Playwright.
    pub run: RunId,
    pub suite: String,
    pub profile: Option<String>,
    /// Of the app, redacted.
    pub(super) origin: Option<String>,
    pub(super) origin_digest: Option<Digest>,
    /// RFC 3339 in UTC.
    pub began_at: String,
    /// Its `create` has ended, well or not.
    pub(super) is_settled: bool,
    /// What removing it takes, by placeholder.
    pub(super) values: BTreeMap<String, Value>,
    /// Why it could not be removed.
    pub error: Option<String>,
}

impl Resource {
    /// Oldest first.
    pub fn all(store: &Store) -> Result<Vec<Self>> {
        let bodies = store.state_to_read()?.map(|state| state.resources()).transpose()?.unwrap_or_default();
        let read = |body: &String| {
            serde_json::from_str(body).map_err(|error| {
                Problem::new(
                    "newer-format",
                    format!("An entry of the ledger cannot be read: {error}."),
                    "Update truegreen.",
                )
            })
        };
        bodies.iter().map(read).collect()
    }

    pub(super) fn write(&self, store: &Store) -> Result<()> {
        store.state()?.keep_resource(&self.id, &serde_json::to_string(self).map_err(Problem::internal)?)
    }

    pub fn forget(&self, store: &Store) -> Result<()> {
        store.state()?.forget_resource(&self.id)?;
        let _ = std::fs::remove_file(store.resource_lock(&self.id));
        Ok(())
    }
}
