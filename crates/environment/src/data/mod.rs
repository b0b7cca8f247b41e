//! Test data: resources that the config's hooks make, and that a ledger remembers until they are gone.

mod hook;
mod ledger;
mod resource;
mod scopes;

pub use hook::Hook;
pub use ledger::Resource;
pub use resource::remove_leftover;
pub use scopes::{Leftover, TestData};
