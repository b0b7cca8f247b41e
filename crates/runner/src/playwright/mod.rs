//! The Playwright executor. Its other half is the preload in `js/playwright`.

mod args;
mod attempt;
pub mod browsers;
mod classify;
mod executor;
mod install;
mod launch;
mod messages;
mod sharding;

pub use args::{Args, OwnFlag, split_args};
pub(crate) use attempt::LONGEST_MESSAGE;
pub use executor::Playwright;
pub use install::{Install, config_in, is_config_name};
pub use launch::{BrowserStart, GoalMode, Launch, LocatorWork, NetworkWork, Output, Spares};
pub use sharding::Part;
