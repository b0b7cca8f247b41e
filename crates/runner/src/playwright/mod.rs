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
pub(crate) use attempt::{LONGEST_MESSAGE, Relabeller};
pub(crate) use classify::of_message;
pub use executor::Playwright;
pub(crate) use executor::{keep_output, relabelled};
pub use install::{Install, config_in, is_config_name};
pub use install::{add_command, package, version_of};
pub use launch::{BrowserStart, GoalMode, Launch, LocatorWork, NetworkWork, Output, Spares};
pub(crate) use messages::{Place, Printed};
pub use sharding::Part;
