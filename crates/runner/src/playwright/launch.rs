//! How one `playwright test` process is started.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use truegreen_evidence::{Problem, Result, Selection};

use super::{Args, Install, Part};
use crate::channel::CHANNEL_VARIABLE;
use crate::process::own_stdin;
use crate::variables::loads_at_start;
use crate::{Cases, Surroundings};

/// What the workers do about locators.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum LocatorWork {
    Learn,
    Probe,
}

/// What the workers do about the network.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum NetworkWork {
    Faults,
    /// They only note which servers the tests visit.
    Origins,
}

/// `replay` calls no model, `record` works every goal out afresh, and `auto` those that have no recording.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum GoalMode {
    Replay,
    Record,
    Auto,
}

/// Where Playwright's standard output goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Inherit,
    /// Standard output is kept for our own document.
    Stderr,
    Discard,
}

/// How a headless Chromium was started, less its profile's folder.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BrowserStart {
    pub command: String,
    pub args: Vec<String>,
    /// None where they were those that its worker started with.
    pub variables: Option<BTreeMap<String, String>>,
}

/// What to start before the config has been read. Each is used only if the run then asks for the very same.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Spares {
    pub workers: usize,
    pub browser: Option<BrowserStart>,
}

#[derive(Debug, Clone)]
pub struct Launch {
    pub node: PathBuf,
    pub preload: PathBuf,
    /// None for another framework, and where the suite is only cases that need no Playwright.
    pub install: Option<Install>,
    pub root: PathBuf,
    pub folder: PathBuf,
    pub args: Args,
    pub selection: Selection,
    /// Whether it would be the whole suite if it were not split into shards.
    pub is_full_unsplit: bool,
    /// Which files its shard has, where a plan says so.
    pub part: Option<Part>,
    pub spares: Spares,
    /// The whole environment of the process.
    pub variables: Vec<(String, String)>,
    pub browser_path: Option<PathBuf>,
    pub output: Output,
    pub locators: Option<LocatorWork>,
    pub network: Option<NetworkWork>,
    pub goals: GoalMode,
    /// The user has chosen a provider.
    pub has_model: bool,
    /// Other contents for some files, by their real paths.
    pub overlay: BTreeMap<String, String>,
    pub surroundings: Surroundings,
    pub cases: Cases,
    /// It is a run of ours, which none of the user's reporters hears of.
    pub is_inner: bool,
}

impl Launch {
    /// Playwright in the foreground and unwatched, for its UI, its debugger and its list.
    pub fn hand_over(&self) -> Result<ExitStatus> {
        let mut command = self.command();
        command.env("TRUEGREEN_SETTINGS", self.settings().to_string());
        command.status().map_err(|error| Problem::io("start", &self.node, &error))
    }

    /// Whether its processes load nothing of the user's before they are told of their run.
    pub fn can_start_early(&self) -> bool {
        let loads = self.variables.iter().any(|(name, value)| name == "NODE_OPTIONS" && loads_at_start(value));
        // Our loader hooks have to come before Playwright's.
        !loads && self.overlay.is_empty() && self.install.as_ref().is_some_and(|it| !it.is_borrowed)
    }

    pub fn supervised(&self, channel: &str) -> Command {
        let mut command = self.command();
        command.env(CHANNEL_VARIABLE, channel);
        if self.can_start_early() {
            command.env("TRUEGREEN_SPARES", json!(self.spares).to_string());
        }
        // Given a terminal, the HTML reporter would serve its report until Ctrl-C, and the verdict would wait behind it.
        if self.output != Output::Inherit || std::io::stdin().is_terminal() {
            command.stdin(Stdio::null());
        }
        command
    }

    pub fn cli(&self) -> Option<PathBuf> {
        Some(self.install.as_ref()?.folder.join("cli.js"))
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.node);
        command.arg("--require").arg(&self.preload).args(self.cli()).arg("test");
        command.args(self.args.words()).current_dir(&self.folder).env_clear().envs(self.variables.iter().cloned());
        self.print_through(&mut command);
        command
    }

    pub(crate) fn print_through(&self, command: &mut Command) {
        // Node marks its standard streams to be closed in children, so each is passed on by name.
        command.stdin(own_stdin()).stderr(std::io::stderr());
        match self.output {
            Output::Inherit => command.stdout(std::io::stdout()),
            Output::Stderr => command.stdout(std::io::stderr()),
            Output::Discard => command.stdout(Stdio::null()).stderr(Stdio::null()),
        };
    }

    pub(super) fn settings(&self) -> Value {
        json!({
            "args": self.args.words(),
            "browserPath": self.browser_path,
            "borrowedFrom": self.install.as_ref().filter(|it| it.is_borrowed).map(|it| &it.folder),
            "locators": self.locators,
            "network": self.network,
            "goals": self.goals,
            "hasModel": self.has_model,
            "overlay": self.overlay,
            "surroundings": self.surroundings,
            "cases": (!self.cases.files.is_empty()).then(|| json!({
                "root": self.root,
                "files": self.cases.files,
                "mayRunCommands": self.cases.may_run_commands,
                "projects": self.args.values("--project"),
                "timeMs": self.args.value("--timeout").and_then(|it| it.parse::<u32>().ok()).filter(|it| *it > 0),
            })),
        })
    }
}
