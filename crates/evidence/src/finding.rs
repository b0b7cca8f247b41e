//! Failures, which went red, and reasons, which doubt a green.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Digest, Redactor, TestId};

/// A place in a file. The path is relative to the project's root; lines and columns start at 1.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl Location {
    pub fn start_of(file: &str) -> Self {
        Self { file: file.to_owned(), line: 1, column: 1 }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FailureClass {
    Assertion,
    Locator,
    Timeout,
    Environment,
    Load,
    Crash,
}

impl FailureClass {
    /// Whether such a failure says something about the software. The others only keep us from knowing.
    pub fn is_an_answer(self) -> bool {
        matches!(self, Self::Assertion | Self::Locator | Self::Timeout)
    }
}

/// Something that went red.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    /// The test's id, or null when the failure belongs to the run.
    pub test: Option<TestId>,
    pub class: FailureClass,
    pub message: String,
    pub location: Option<Location>,
}

/// What a reason does: `block` makes the run unproven.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Block,
    Warn,
    Off,
}

// The worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum Severity {
    Critical,
    High,
    Medium,
    Low,
}

impl Severity {
    pub const ALL: [(&str, Self); 4] =
        [("critical", Self::Critical), ("high", Self::High), ("medium", Self::Medium), ("low", Self::Low)];
}

/// Why a green is doubted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Reason {
    /// Stays the same when lines move. Reasons that have one cause share it.
    pub id: String,
    pub code: String,
    pub level: Level,
    /// The test's id, or null when the reason is about the run or the source.
    pub test: Option<TestId>,
    pub location: Option<Location>,
    pub message: String,
    /// The mend.
    pub help: String,
    /// A person accepted it, which is why its level is `off`.
    #[serde(default)]
    pub accepted: bool,
}

impl Reason {
    pub fn new(code: &str, level: Level, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            id: Digest::of_parts([code]).short().to_owned(),
            code: code.to_owned(),
            level,
            test: None,
            location: None,
            message: message.into(),
            help: help.into(),
            accepted: false,
        }
    }

    /// `anchor` tells this cause from others of its code in that file, and holds no line number.
    pub fn at(mut self, location: Location, anchor: &str) -> Self {
        self.id = Digest::of_parts([&self.code, &location.file, anchor]).short().to_owned();
        self.location = Some(location);
        self
    }

    pub fn of_test(mut self, test: &TestId) -> Self {
        self.test = Some(test.clone());
        self
    }

    /// Its words may quote source that spells a secret out.
    pub fn without_secrets(self, redactor: &Redactor) -> Self {
        Self { message: redactor.hide_values(&self.message), help: redactor.hide_values(&self.help), ..self }
    }

    pub fn blocks(&self) -> bool {
        self.level == Level::Block
    }
}
