//! What `case` takes and gives.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_cases::Case;
use truegreen_cases::templates::Template;
use truegreen_evidence::paths::relative;
use truegreen_evidence::{Problem, Reason};
use truegreen_runner::playwright::config_in;

use crate::table::schema_name;

schema_name!(CaseSchema, "truegreen.case/1");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum CaseAction {
    Validate,
    List,
    Show,
    Save,
    Delete,
    New,
}

/// Keep YAML test cases (`*.case.yaml`) for commands, APIs, pages and terminals. `run` runs them.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CaseInput {
    /// `validate`, `list`, `show`, `save`, `delete` or `new`.
    #[schemars(extend("x-positional" = true))]
    pub action: CaseAction,
    /// A case, a folder of them, or a folder's cases.md.
    #[schemars(extend("x-positional" = true))]
    pub path: Option<String>,
    /// The YAML to validate or save. On the command line, `-` reads standard input.
    pub text: Option<String>,
    /// As `show` gave it. To replace a file needs it.
    #[schemars(extend("x-value" = "DIGEST"))]
    pub version: Option<String>,
    /// For `new`: `command`, `api`, `page`, `terminal` or the project's own.
    #[schemars(extend("x-value" = "NAME"))]
    pub template: Option<String>,
    /// For `new`, as NAME=VALUE.
    #[serde(default)]
    #[schemars(extend("x-value" = "NAME=VALUE"))]
    pub param: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CaseOutcome {
    Valid,
    /// Nothing was written.
    Invalid,
    /// The file has changed since that version, so it was left alone.
    Stale,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ShownCase {
    /// From the project's root.
    pub file: String,
    pub title: String,
    pub tags: Vec<String>,
    pub needs_page: bool,
    pub runs_commands: bool,
    pub mistakes: usize,
    /// The Playwright config that it runs under, if there is one.
    pub config: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct CaseFolder {
    pub folder: String,
    /// Its cases.md.
    pub description: Option<String>,
    pub cases: usize,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct CaseDocument {
    pub schema: CaseSchema,
    pub action: CaseAction,
    /// A list has none, nor has what holds no case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<CaseOutcome>,
    /// The one that the call was about, from the project's root.
    pub file: Option<String>,
    /// A digest of that file as it is now.
    pub version: Option<String>,
    /// From `show` and `new`.
    pub text: Option<String>,
    pub cases: Vec<ShownCase>,
    pub folders: Vec<CaseFolder>,
    pub mistakes: Vec<Problem>,
    /// Why a green of them would be doubted.
    pub findings: Vec<Reason>,
    /// From `new` with no path.
    pub templates: Vec<Template>,
}

impl CaseDocument {
    pub(super) fn new(action: CaseAction, file: Option<String>) -> Self {
        Self {
            schema: CaseSchema::Current,
            action,
            outcome: None,
            file,
            version: None,
            text: None,
            cases: Vec::new(),
            folders: Vec::new(),
            mistakes: Vec::new(),
            findings: Vec::new(),
            templates: Vec::new(),
        }
    }
}

impl ShownCase {
    pub(super) fn of(case: &Case, root: &Path) -> Self {
        let path = root.join(&case.file);
        let config = path.ancestors().skip(1).take_while(|folder| folder.starts_with(root)).find_map(config_in);
        Self {
            file: case.file.clone(),
            title: case.title(),
            tags: case.tags(),
            needs_page: case.needs_a_page(),
            runs_commands: case.first_command().is_some(),
            mistakes: case.mistakes.len(),
            config: config.map(|config| relative(&config, root)),
        }
    }
}
