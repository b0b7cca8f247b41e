//! The one error type: what happened, where, and what to try. It stays structured until it is rendered.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Location;

pub type Result<T> = std::result::Result<T, Problem>;

/// Something that is wrong with a call, the set-up or a record.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Problem {
    /// A stable name for this kind of problem.
    pub code: String,
    pub message: String,
    /// The next step.
    pub help: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

impl Problem {
    pub fn new(code: &str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { code: code.to_owned(), message: message.into(), help: help.into(), location: None }
    }

    pub fn at(mut self, location: Location) -> Self {
        self.location = Some(location);
        self
    }

    pub fn bad_argument(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::new("bad-argument", message, help)
    }

    /// `what` names a file that a later truegreen wrote.
    pub fn newer_format(what: impl Display, version: impl Display, known: impl Display) -> Self {
        let message = format!("{what} has format version {version}; this truegreen reads {known}.");
        Self::new("newer-format", message, "Update truegreen.")
    }

    /// A fault of ours, not of the caller.
    pub fn internal(cause: impl Display) -> Self {
        Self::new("internal", format!("truegreen hit an internal error: {cause}"), "Please report this as a bug.")
    }

    /// `action` completes "could not …", as in "write".
    pub fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        let (code, help) = match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                ("disk-full", "Free some space (`truegreen prune` removes old runs), then try again.")
            }
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
                ("no-access", "Give this user access to it, or work in a writable copy of the project.")
            }
            _ => ("io", "Check that path, then try again."),
        };
        Self::new(code, format!("Could not {action} {}: {error}.", path.display()), help)
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Problem {}

/// Names the path and the action in an I/O error.
pub trait IoContext<T> {
    fn could_not(self, action: &str, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn could_not(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|error| Problem::io(action, path, &error))
    }
}
