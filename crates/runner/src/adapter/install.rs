//! Finds the project's own pytest or Cypress, and its config, without loading either.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use truegreen_evidence::text::shorten;
use truegreen_evidence::{KEY_VARIABLE, Problem, Result};

use crate::Framework;
use crate::playwright::{add_command, package, version_of};

/// Queries, which healing hooks into, came with it.
const OLDEST_CYPRESS: u64 = 13;

/// The file that sets the framework up in this folder.
pub fn config_of(framework: Framework, folder: &Path) -> Option<PathBuf> {
    let candidates: &[(&str, &str)] = match framework {
        Framework::Playwright => return crate::playwright::config_in(folder),
        Framework::Cypress => &[
            ("cypress.config.ts", ""),
            ("cypress.config.js", ""),
            ("cypress.config.mjs", ""),
            ("cypress.config.cjs", ""),
        ],
        Framework::Pytest => &[
            ("pytest.toml", ""),
            ("pytest.ini", ""),
            (".pytest.ini", ""),
            ("pyproject.toml", "[tool.pytest"),
            ("tox.ini", "[pytest]"),
            ("setup.cfg", "[tool:pytest]"),
        ],
    };
    let fits = |(name, mark): &&(&str, &str)| {
        std::fs::read(folder.join(name)).is_ok_and(|it| String::from_utf8_lossy(&it).contains(mark))
    };
    candidates.iter().find(fits).map(|(name, _)| folder.join(name))
}

#[derive(Debug, Clone)]
pub struct Tool {
    pub framework: Framework,
    /// The Python, or the folder of the `cypress` package.
    pub path: PathBuf,
    pub(super) folder: PathBuf,
}

impl Tool {
    pub fn find(
        framework: Framework,
        folder: &Path,
        root: &Path,
        variables: &BTreeMap<String, String>,
    ) -> Result<Self> {
        let path = if framework == Framework::Pytest { python(folder, root, variables)? } else { cypress(folder)? };
        Ok(Self { framework, path, folder: folder.to_owned() })
    }

    pub(super) fn how_to_install(&self, package: &str) -> String {
        format!("Install it: `{} -m pip install {package}`.", self.path.display())
    }

    pub fn version(&self) -> Result<String> {
        if self.framework == Framework::Cypress {
            return Ok(version_of(&self.path).map(|it| it.to_string()).unwrap_or_default());
        }
        // From a folder that holds none of the project's modules.
        let asked = Command::new(&self.path)
            .args(["-c", "import pytest; print(pytest.__version__)"])
            .current_dir(self.path.parent().unwrap_or(&self.path))
            .env_remove(KEY_VARIABLE)
            .output();
        let version =
            asked.ok().filter(|it| it.status.success()).map(|it| String::from_utf8_lossy(&it.stdout).trim().to_owned());
        version.ok_or_else(|| {
            Problem::new("no-pytest", format!("{} has no pytest.", self.path.display()), self.how_to_install("pytest"))
        })
    }

    /// Whether Cypress's own command finds its binary.
    pub fn check_binary(&self, node: &Path, variables: &BTreeMap<String, String>) -> Result<()> {
        let mut command = Command::new(node);
        command.arg(self.path.join("bin/cypress")).args(["version", "--component", "binary"]).current_dir(&self.folder);
        let said = command.env_clear().envs(variables).output().ok().filter(|it| it.status.success());
        let is_there = said.is_some_and(|it| it.stdout.first().is_some_and(u8::is_ascii_digit));
        if is_there { Ok(()) } else { Err(self.refusal("No version of Cypress is installed")) }
    }

    /// For what Cypress says when it will not start.
    pub(super) fn refusal(&self, message: &str) -> Problem {
        let is_binary =
            ["No version of Cypress is installed", "binary is missing", "executable not found", "CYPRESS_RUN_BINARY"];
        if is_binary.iter().any(|words| message.contains(words)) {
            return Problem::new(
                "no-cypress",
                "Cypress's binary is not installed.",
                "Install it: `npx cypress install`.",
            );
        }
        let gist = shorten(&message.split_whitespace().collect::<Vec<_>>().join(" "), 500);
        Problem::bad_argument(
            format!("Cypress would not start: {gist}"),
            "`npx cypress run --help` lists its flags, and `npx cypress verify` checks it.",
        )
    }
}

/// The project's virtual environment, or else the active one, or else the first on the path.
fn python(folder: &Path, root: &Path, variables: &BTreeMap<String, String>) -> Result<PathBuf> {
    let own =
        folder.ancestors().take_while(|it| it.starts_with(root)).flat_map(|it| [it.join(".venv"), it.join("venv")]);
    let active = ["VIRTUAL_ENV", "CONDA_PREFIX"].iter().filter_map(|name| variables.get(*name)).map(PathBuf::from);
    let in_homes =
        own.chain(active).flat_map(|home| ["bin/python", "Scripts/python.exe", "python.exe"].map(|it| home.join(it)));
    let path = variables
        .iter()
        .filter(|(name, _)| name.eq_ignore_ascii_case("PATH"))
        .flat_map(|(_, it)| std::env::split_paths(it));
    let on_path = path.flat_map(|folder| ["python3", "python", "python.exe"].map(|name| folder.join(name)));
    in_homes.chain(on_path).find(|it| it.is_file()).ok_or_else(|| {
        let help = "Install it, as with `sudo apt-get install python3-venv`, and then `python3 -m venv .venv && .venv/bin/pip install pytest`.";
        Problem::new("no-python", format!("There is no Python for {}.", folder.display()), help)
    })
}

fn cypress(folder: &Path) -> Result<PathBuf> {
    let missing =
        |message| Problem::new("no-cypress", message, format!("Install it: `{} cypress@latest`.", add_command(folder)));
    let found = package(folder, "cypress")
        .ok_or_else(|| missing(format!("Cypress is not installed for {}.", folder.display())))?;
    match version_of(&found).filter(|version| version.major < OLDEST_CYPRESS) {
        Some(version) => {
            Err(missing(format!("This project has Cypress {version}, and truegreen needs {OLDEST_CYPRESS} or later.")))
        }
        None => Ok(found),
    }
}
