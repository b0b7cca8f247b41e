//! What passes between a run's processes and its environment.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use truegreen_evidence::{AttemptStatus, Failure, Redactor, TestId};

/// What each process is told of the environment. It holds secrets.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Surroundings {
    pub suite: String,
    pub profile: Option<String>,
    pub base_url: Option<String>,
    pub guard: Option<Value>,
    /// To hide in what the framework prints.
    pub secrets: Option<Value>,
    pub has_checks: bool,
    /// The selectors to mask. None gathers no evidence.
    pub masks: Option<Vec<String>>,
    pub pictures_passes: bool,
}

/// What readiness checks need to know of a run that is about to start.
#[derive(Debug, Clone)]
pub struct Outset {
    /// Those that the tests will have.
    pub variables: BTreeMap<String, String>,
    pub base_url: Option<String>,
    pub has_servers: bool,
    /// Those of the planned tests. None before the servers are up and the plan is made.
    pub tags: Option<BTreeSet<String>>,
}

/// Evidence of an attempt that is not yet safe to keep.
pub struct Unredacted<'a> {
    pub test: &'a TestId,
    pub attempt: u32,
    pub material: Material,
    pub typed: &'a [String],
    pub redactor: &'a Redactor,
}

pub enum Material {
    /// Unless it is the last try, one that cannot be masked is taken again.
    Screenshot {
        shot: Value,
        is_last_try: bool,
    },
    Trace(PathBuf),
    /// It comes last, once the attempt has been judged.
    Ending {
        status: AttemptStatus,
        failure: Option<Box<Failure>>,
        /// Its steps, requests and errors.
        trail: Value,
        compared: Vec<Attachment>,
    },
}

#[derive(Debug, Deserialize)]
pub struct Attachment {
    pub name: String,
    pub path: PathBuf,
}
