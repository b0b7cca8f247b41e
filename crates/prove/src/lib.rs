//! Whether a test can fail, and whether a fix fixes.
//!
//! The [`Lab`] hears a baseline's traffic, plans faults from it, schedules their trials and scores them.
//! [`compare`] weighs the runs before and after a fix.

mod comparison;
mod endpoint;
mod fault;
mod field;
mod json;
mod lab;
mod noise;
mod plan;
mod report;
pub mod reproduction;
mod subject;
mod traffic;

pub use comparison::{ComparedTest, Comparison, ConfirmOutcome, SideResult, SideRun, compare};
pub use fault::FaultKind;
pub use lab::Lab;
pub use noise::{Choice, LeftOut, WhyLeftOut};
pub use report::{EndpointScore, FaultResult, Proof, Score, TestScore, TriedFault};
