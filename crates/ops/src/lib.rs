//! The table of operations. The command line, MCP and the JS API all come in through [`invoke`].

pub mod agent;
pub mod approve;
pub mod assess;
mod bounds;
pub mod cases;
pub mod cleanup;
pub mod config;
pub mod confirm;
mod context;
pub mod defect;
pub mod demo;
pub mod doctor;
mod frameworks;
pub mod gate;
pub mod heal;
pub mod history;
pub mod init;
mod input;
pub mod live;
mod memory;
mod models;
mod packs;
pub mod pages;
pub mod plan;
mod project;
pub mod prove;
pub mod prune;
pub mod report;
mod requirements;
pub mod result;
mod revision;
pub mod run;
pub mod shards;
mod signed;
mod source_lines;
mod source_state;
pub mod status;
mod suite;
mod table;
mod test_data;
mod timings;
pub mod triage;
pub mod update;
mod variables;
pub mod verify;
pub mod watch;

pub use bounds::is_inside;
pub use context::{Caller, Context, Host, Notice, Progress};
pub use models::answer;
pub use project::root_of;
pub use source_lines::SourceLines;
pub use table::{Document, Effect, Entry, Operation, TABLE, describe, invoke};
pub use test_data::LoneTestData;
pub use truegreen_assess::RULES;
pub use truegreen_runner::playwright::{Output, OwnFlag, split_args};
pub use truegreen_runner::{Stop, write_patiently};
pub use truegreen_standby::{KEEPER_COMMAND, StandbyStatus, keep};
pub use truegreen_store::{OpenQuestion, RunStatus, RunSummary};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// How long a tool waits for work in the background. Many MCP clients give up on a call after a minute.
pub const AGENTS_PATIENCE: std::time::Duration = std::time::Duration::from_secs(45);
