//! Who is calling, from where, and how they hear of progress.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use truegreen_environment::Secrets;
use truegreen_evidence::KEY_VARIABLE;
use truegreen_evidence::{Counts, Redactor, RunId};
use truegreen_runner::Stop;
use truegreen_runner::playwright::{Install, Output};
use truegreen_store::OpenQuestion;

use crate::config::Config;
use crate::demo::Scene;
use crate::heal::HealDocument;
use crate::root_of;
use crate::run::RunDocument;

pub(crate) const OUR_SECRETS: [&str; 2] = [KEY_VARIABLE, "TRUEGREEN_TOKEN"];

/// What only the Node process that hosts us knows.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Host {
    pub node: PathBuf,
    pub node_version: String,
    /// The folder of the truegreen package.
    pub package: PathBuf,
    pub cwd: PathBuf,
    pub variables: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    Cli,
    Api,
    /// Over MCP. It is offered only the tools, and is kept inside the project.
    Agent,
}

/// What an operation says before it has its answer.
#[derive(Debug, Clone)]
pub enum Notice {
    /// The run exists and its arguments were accepted.
    Started(RunId),
    Progress(Progress),
    Note(String),
    /// The run waits for `answer`.
    Question(Box<OpenQuestion>),
    Scene(Box<Scene>),
    /// `watch` has done one of its runs.
    Ran(Box<RunDocument>),
    /// `watch` has done a heal. Edits may be applied before this returns.
    Healed(Box<HealDocument>),
}

#[derive(Debug, Clone)]
pub struct Progress {
    pub elapsed: Duration,
    /// None until the tests are planned.
    pub counts: Option<Counts>,
    /// Once trials have begun: the faults that were tried, and all of them.
    pub faults: Option<(usize, usize)>,
    /// A reporter of the user's is already showing progress on the terminal.
    pub is_shown_by_reporter: bool,
}

#[derive(Clone)]
pub struct Context {
    pub host: Host,
    pub caller: Caller,
    pub output: Output,
    pub stop: Stop,
    pub notify: Arc<dyn Fn(Notice) + Send + Sync>,
    /// The Playwright for a project of our own making.
    pub(crate) lent_playwright: Option<Install>,
}

impl Context {
    pub fn new(host: Host, caller: Caller, stop: Stop) -> Self {
        let cwd = dunce::canonicalize(&host.cwd).unwrap_or(host.cwd);
        let notify = Arc::new(|_| {});
        Self { host: Host { cwd, ..host }, caller, output: Output::Stderr, stop, notify, lent_playwright: None }
    }

    pub fn is_ci(&self) -> bool {
        self.host.variables.get("CI").is_some_and(|value| !matches!(value.as_str(), "" | "0" | "false"))
    }

    pub(crate) fn key_from_environment(&self) -> Option<&str> {
        self.host.variables.get(KEY_VARIABLE).map(String::as_str)
    }

    /// For a program that is not ours, which must be able neither to sign nor to call our server.
    pub(crate) fn variables_for_others(&self) -> BTreeMap<String, String> {
        let mut variables = self.host.variables.clone();
        variables.retain(|name, _| !OUR_SECRETS.iter().any(|ours| name.eq_ignore_ascii_case(ours)));
        variables
    }

    /// It knows today's secrets. With a config that cannot be read, those are the ones that their names give away.
    pub(crate) fn redactor(&self) -> Redactor {
        let root = root_of(&self.host.cwd);
        Secrets::find(&Config::load(&root).unwrap_or_default().declared(), &root, &self.host.variables).redactor()
    }
}
