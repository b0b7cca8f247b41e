//! Locators that drifted: remembering what they found, finding it again, and refusing when it is really gone.
//!
//! A [`Learner`] answers the workers of an ordinary run, and gives [`Memory`]. A [`Probe`] answers those of a probing
//! run, and gives a [`Ledger`] of mends and refusals. Running and storing are the caller's.

mod call;
mod diagnosis;
mod edit;
mod effects;
mod find;
mod learn;
mod ledger;
pub mod locator;
mod memory;
pub mod patch;
mod probe;
mod questions;
mod refusal;
mod scrub;
mod suggest;

pub use diagnosis::refusal_of;
pub use edit::Splice;
pub use learn::{Freshness, Learner};
pub use ledger::{Ledger, Mend};
pub use memory::{Memory, Site};
pub use probe::{Probe, Recall};
pub use refusal::{Refusal, RefusalCode};
pub use scrub::Scrubber;
pub use suggest::{PossibleBug, suggest};
