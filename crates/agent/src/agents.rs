//! What each agent needs, and in which of its files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use truegreen_evidence::{Problem, Result};

use crate::manifest::Slot;

const SKILLS: [(&str, &str); 5] = [
    ("truegreen", include_str!("../../../skills/truegreen/SKILL.md")),
    ("truegreen-plan", include_str!("../../../skills/truegreen-plan/SKILL.md")),
    ("truegreen-author", include_str!("../../../skills/truegreen-author/SKILL.md")),
    ("truegreen-triage", include_str!("../../../skills/truegreen-triage/SKILL.md")),
    ("truegreen-repair", include_str!("../../../skills/truegreen-repair/SKILL.md")),
];

/// Codex hands a server only a few variables, and those that are named.
const CODEX_VARIABLES: [&str; 7] =
    ["CI", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "PLAYWRIGHT_BROWSERS_PATH"];

const HOOK_SECONDS: u32 = 120;
const TOOL_SECONDS: u32 = 3_600;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "AgentName")]
pub enum Agent {
    Claude,
    Codex,
    Cursor,
    Opencode,
}

/// Whose settings are meant.
pub enum Home<'a> {
    Project(&'a Path),
    User { folder: PathBuf, variables: &'a BTreeMap<String, String> },
}

/// How an agent starts truegreen.
pub struct Launcher {
    /// What `node` runs: from the project's root, or absolute.
    pub script: String,
    /// Where the tests are, from the root, unless that is the root.
    pub folder: Option<String>,
    /// The root's path from the top of its git repository, if it has one.
    pub in_repository: Option<String>,
}

/// One thing that is ours in one file.
#[derive(Debug, Clone)]
pub struct Setting {
    pub path: PathBuf,
    pub(crate) slot: Slot,
    /// A text for a whole file and for a block.
    pub(crate) value: Value,
}

impl Setting {
    pub fn file(path: PathBuf, text: &str) -> Self {
        Self { path, slot: Slot::File, value: text.into() }
    }
}

fn keys(path: &[&str]) -> Vec<String> {
    path.iter().map(|key| (*key).to_owned()).collect()
}

/// Between double quotes, for a shell.
fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| "\"$`\\".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

impl Agent {
    pub const ALL: [Self; 4] = [Self::Claude, Self::Codex, Self::Cursor, Self::Opencode];

    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Cursor => "cursor",
            Self::Opencode => "opencode",
        }
    }

    pub fn named(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|agent| agent.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            Problem::bad_argument(format!("There is no agent {name:?}."), "Name claude, codex, cursor or opencode.")
        })
    }

    /// What its user has to do, or to know, after an install.
    pub fn remark(self) -> &'static str {
        match self {
            Self::Claude => "Start Claude Code anew, and approve the server `truegreen` if it asks.",
            Self::Codex => {
                "Start Codex anew. It reads a project's settings once the project is trusted, and skips new hooks until you trust them in /hooks."
            }
            Self::Cursor => "Reload Cursor, and turn on the server `truegreen` if it asks.",
            Self::Opencode => "Start opencode anew. It has no stop hook, so nothing holds it to a fresh receipt.",
        }
    }

    fn folder(self, home: &Home) -> PathBuf {
        let own = format!(".{}", self.name());
        match home {
            Home::Project(root) => root.join(own),
            Home::User { folder, variables } => {
                let variable = |name: &str| variables.get(name).filter(|it| !it.is_empty()).map(PathBuf::from);
                let configs = variable("XDG_CONFIG_HOME").unwrap_or(folder.join(".config"));
                match self {
                    Self::Claude => variable("CLAUDE_CONFIG_DIR"),
                    Self::Codex => variable("CODEX_HOME"),
                    Self::Cursor => None,
                    Self::Opencode => variable("OPENCODE_CONFIG_DIR").or(Some(configs.join("opencode"))),
                }
                .unwrap_or(folder.join(own))
            }
        }
    }

    /// Whether its files show that it is used here. `AGENTS.md` is shared, and tells nothing.
    pub fn is_in(self, home: &Home) -> bool {
        let signs: &[&str] = match self {
            Self::Claude => &["CLAUDE.md", "CLAUDE.local.md", ".claude.json", ".mcp.json"],
            Self::Codex => &["AGENTS.override.md"],
            Self::Cursor => &[".cursorrules", ".cursorignore"],
            Self::Opencode => &["opencode.json", "opencode.jsonc"],
        };
        self.folder(home).is_dir() || signs.iter().any(|sign| home.folder().join(sign).exists())
    }

    fn server(self, home: &Home, launcher: &Launcher) -> Setting {
        let folder = self.folder(home);
        // Cursor does not promise to start a server in the project.
        let placed = |path: &str| match self {
            Self::Cursor if Path::new(path).is_relative() => format!("${{workspaceFolder}}/{path}"),
            _ => path.to_owned(),
        };
        let mut args = vec![placed(&launcher.script), "mcp".to_owned()];
        let tests = launcher.folder.as_deref().or((self == Self::Cursor).then_some("."));
        args.extend(tests.into_iter().flat_map(|tests| ["--folder".to_owned(), placed(tests)]));
        let on_stdio = |path| Setting {
            path,
            slot: Slot::Key(keys(&["mcpServers", "truegreen"])),
            value: json!({ "type": "stdio", "command": "node", "args": args }),
        };
        match (self, home) {
            (Self::Claude, Home::Project(root)) => on_stdio(root.join(".mcp.json")),
            (Self::Claude, Home::User { variables, .. }) => {
                let is_moved = variables.get("CLAUDE_CONFIG_DIR").is_some_and(|it| !it.is_empty());
                on_stdio(if is_moved { &folder } else { home.folder() }.join(".claude.json"))
            }
            (Self::Cursor, _) => on_stdio(folder.join("mcp.json")),
            (Self::Codex, _) => {
                // A JSON list of strings is TOML too.
                let (args, variables) = (json!(args), json!(CODEX_VARIABLES));
                let table = format!(
                    "[mcp_servers.truegreen]\ncommand = \"node\"\nargs = {args}\nenv_vars = {variables}\ntool_timeout_sec = {TOOL_SECONDS}\n"
                );
                Setting { path: folder.join("config.toml"), slot: Slot::Block, value: table.into() }
            }
            (Self::Opencode, _) => {
                let usual = if let Home::Project(root) = home { root } else { folder.as_path() };
                let mut files = [&folder, usual]
                    .into_iter()
                    .flat_map(|it| ["opencode.jsonc", "opencode.json"].map(|name| it.join(name)));
                let command = [vec!["node".to_owned()], args].concat();
                Setting {
                    path: files.find(|file| file.exists()).unwrap_or(usual.join("opencode.json")),
                    slot: Slot::Key(keys(&["mcp", "truegreen"])),
                    value: json!({ "type": "local", "command": command, "enabled": true, "timeout": TOOL_SECONDS * 1_000 }),
                }
            }
        }
    }

    fn hook_command(self, event: &str, launcher: &Launcher) -> String {
        // Claude and Codex run a hook in the folder that they are in at the time.
        let root = match (self, launcher.in_repository.as_deref()) {
            _ if Path::new(&launcher.script).is_absolute() => String::new(),
            (Self::Claude, _) => "${CLAUDE_PROJECT_DIR:-.}/".to_owned(),
            (Self::Codex, Some(prefix)) => format!("$(git rev-parse --show-toplevel)/{}", escaped(prefix)),
            _ => String::new(),
        };
        let folder = launcher.folder.as_ref().map(|folder| format!(" --folder \"{}\"", escaped(folder)));
        format!(
            "node \"{root}{}\" agent hook {event} {}{}",
            escaped(&launcher.script),
            self.name(),
            folder.unwrap_or_default()
        )
    }

    fn hooks(self, home: &Home, launcher: &Launcher) -> Vec<Setting> {
        let (file, events) = match self {
            Self::Claude => ("settings.json", ["SessionStart", "Stop"]),
            Self::Codex => ("hooks.json", ["SessionStart", "Stop"]),
            Self::Cursor => ("hooks.json", ["sessionStart", "stop"]),
            Self::Opencode => return Vec::new(),
        };
        let path = self.folder(home).join(file);
        let hook = |(theirs, ours): (&str, &str)| {
            let command = self.hook_command(ours, launcher);
            let value = match self {
                Self::Cursor => json!({ "command": command, "timeout": HOOK_SECONDS }),
                _ => json!({ "hooks": [{ "type": "command", "command": command, "timeout": HOOK_SECONDS }] }),
            };
            Setting { path: path.clone(), slot: Slot::Hook(keys(&["hooks", theirs])), value }
        };
        let version = Setting { path: path.clone(), slot: Slot::Default(keys(&["version"])), value: 1.into() };
        let hooks = events.into_iter().zip(["start", "stop"]).rev().map(hook);
        hooks.chain((self == Self::Cursor).then_some(version)).collect()
    }

    pub fn settings(self, home: &Home, launcher: &Launcher) -> Vec<Setting> {
        let skills =
            if self == Self::Claude { self.folder(home) } else { home.folder().join(".agents") }.join("skills");
        let skills = SKILLS.map(|(name, text)| Setting::file(skills.join(name).join("SKILL.md"), text));
        [self.server(home, launcher)].into_iter().chain(self.hooks(home, launcher)).chain(skills).collect()
    }
}

impl Home<'_> {
    pub fn folder(&self) -> &Path {
        match self {
            Self::Project(root) => root,
            Self::User { folder, .. } => folder,
        }
    }
}
