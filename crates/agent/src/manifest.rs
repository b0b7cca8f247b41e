//! What the installer wrote, so that it can tell its own from the user's. This is a stored format: add, never change.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use truegreen_evidence::text::decode;
use truegreen_evidence::{Digest, Problem, Result};

use crate::Agent;

const VERSION: u64 = 1;

/// Where in a file something of ours is. The lists are keys, from the top of a JSON file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Slot {
    File,
    /// Between our markers in a TOML file.
    Block,
    Key(Vec<String>),
    /// The item of that list which calls our hook.
    Hook(Vec<String>),
    /// A key that the file must have, whatever its value.
    Default(Vec<String>),
    /// An object or a list that was made to hold another slot.
    Holder(Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Owned {
    pub slot: Slot,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub digest: String,
    /// White space that was written beside it, and goes with it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub padding: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct OwnedFile {
    /// There was no such file before.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub created: bool,
    /// The white space that was all that it held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blank: Option<String>,
    pub parts: Vec<Owned>,
}

/// Its paths are from the project's root, or from the user's home folder.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    version: u64,
    pub agents: BTreeSet<Agent>,
    /// Where the tests are, unless that is the root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    pub(crate) files: BTreeMap<String, OwnedFile>,
    /// Those that were made for the files.
    pub(crate) folders: BTreeSet<String>,
}

impl Default for Manifest {
    fn default() -> Self {
        Self {
            version: VERSION,
            agents: BTreeSet::new(),
            folder: None,
            files: BTreeMap::new(),
            folders: BTreeSet::new(),
        }
    }
}

impl Manifest {
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = match std::fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            other => other.map_err(|error| Problem::io("read", path, &error))?,
        };
        let damaged = |error: serde_json::Error| {
            let message = format!("{} cannot be read: {error}.", path.display());
            Problem::new(
                "bad-manifest",
                message,
                "Restore it from git. Without it, what was installed counts as yours.",
            )
        };
        let value: Value = serde_json::from_str(&decode(&bytes)).map_err(damaged)?;
        if let Some(version) = value["version"].as_u64().filter(|version| *version > VERSION) {
            return Err(Problem::newer_format(path.display(), version, VERSION));
        }
        serde_json::from_value(value).map_err(damaged)
    }
}

/// The same whatever git does to line ends, and a formatter to the order of keys.
pub(crate) fn digest(value: &Value) -> String {
    let mut value = value.clone();
    value.sort_all_objects();
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.replace("\r\n", "\n"));
    Digest::of(text).short().to_owned()
}
