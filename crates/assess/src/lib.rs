//! The reasons to doubt a green. There are two witnesses: what the source says, and what the run saw.
//!
//! [`assess`] hears the source alone. A [`Judge`] joins both for a run. [`since`] compares the source with an earlier
//! revision, and a [`Policy`] gives each reason its level.

mod judge;
pub mod links;
mod model;
mod others;
mod policy;
mod report;
mod rules;
pub mod since;
mod survey;

pub use judge::Judge;
pub use policy::{ACCEPTED_FILE, Accepted, AcceptedReason, Levels, Override, Policy};
pub use rules::others::{
    DANGLING_LINK, EXPECTATION_CHANGED, FILES_CHANGED, PASSES_BY_EDIT, POLICY_LOOSENED, REQUIREMENT_LOOSENED,
    SNAPSHOT_CHANGED, SNAPSHOTS_UPDATED, SNAPSHOTS_WRITTEN, UNKNOWN_CLAIM, UNKNOWN_REQUIREMENT, UNLINKED_CLAIM,
};
pub use rules::{RULES, Rule, rule};
pub use survey::{Assessment, Limit, assess, may_hold_tests};

/// The threads that read source get this much stack, which its limits on nesting are set against.
const STACK_BYTES: usize = 64 << 20;

fn in_parallel<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}
