//! A run of cases with no Playwright. One child process plays them, on some threads.

mod child;
mod executor;
mod selection;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use truegreen_runner::Account;

pub use self::child::{Orders, serve};
pub use self::executor::Alone;
pub use self::selection::is_named;

/// The private command of that process.
pub const COMMAND: &str = "__cases";

/// What the child is told of its run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Terms {
    pub root: PathBuf,
    pub base_url: Option<String>,
    pub guard: Option<Value>,
    pub may_run_commands: bool,
    pub time_ms: Option<u64>,
    workers: usize,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Message {
    /// Answer: whether the tests may start, or null to ask again.
    Ready,
    /// Answer: a job, or null when there is no more. `last` is how this worker's last job went.
    Next {
        worker: u32,
        last: Option<Box<Done>>,
    },
    Finished,
}

#[derive(Debug, Serialize, Deserialize)]
struct Job {
    file: String,
    texts: std::collections::BTreeMap<String, String>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Done {
    account: Account,
    duration_ms: u64,
    was_stopped: bool,
}
