//! What a run leaves behind and how it is judged: ids, events, the verdict, receipts and redaction.
//! Nothing here names a test framework.

pub mod address;
mod capture;
mod decision;
mod digest;
mod event;
mod finding;
pub mod gate;
mod id;
mod link;
mod log;
pub mod pack;
pub mod paths;
mod problem;
mod profile;
mod receipt;
mod record;
mod redact;
mod shard;
mod signing;
mod statement;
pub mod text;
mod triage;
mod verdict;
mod written;
mod yaml;

pub use capture::{Capture, CaptureKind};
pub use decision::{Decision, GoalOutcome, GoalResult, ModelCall};
pub use digest::{Digest, HashingWriter};
pub use event::*;
pub use finding::{Failure, FailureClass, Level, Location, Reason, Severity};
pub use id::{RunId, TestId};
pub use link::{CheckEnding, Chosen, ClaimCheck, Link, Links};
pub use log::{LogWriter, ReadLog, RecordError, read_log};
pub use problem::{IoContext, Problem, Result};
pub use profile::{ProfileRef, Tier};
pub use receipt::{EVENTS_FILE, EvidenceFile, Predicate, RECEIPT_FILE, Receipt, SourceState};
pub use record::{NamedRun, Record, RecordKind};
pub use redact::{REDACTED, RedactedStream, Redactor, SHORTEST_DECLARED, is_secret_name};
pub use shard::{MergedShard, Shard, TestSet};
pub use signing::{KEY_VARIABLE, PublicKey, SigningKey};
pub use triage::{Author, Cause, Confidence, Ground, Group, Opinion};
pub use verdict::{Counts, Outcome, Tally, TestResult, TestStatus, Verdict};
pub use written::Written;
