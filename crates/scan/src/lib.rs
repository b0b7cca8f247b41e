//! Judges a page from what a browser saw of it, and writes specs that show what was found.

mod checks;
pub mod facts;
mod finding;
pub mod net;
mod report;
pub mod repro;
mod stable;
pub mod testability;

pub use checks::links::LinkChecker;
pub use checks::{Judged, Subject, judge};
pub use finding::{BaselineStatus, Check, PageFinding, Severity};
pub use report::{BaselineCounts, CheckResult, CheckStatus, Grade, Report, ScannedPage, Vitals};
