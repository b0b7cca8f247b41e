//! `update`: asks the project's own package manager for a newer truegreen, and has it install that.

use std::path::Path;
use std::process::{Command, Stdio};

use schemars::JsonSchema;
use semver::Version;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use truegreen_evidence::text::{decode, shorten};
use truegreen_evidence::{Problem, Result};
use truegreen_runner::playwright::{add_command, package, version_of};

use crate::table::schema_name;
use crate::{Context, Effect, Operation, VERSION};

const NAME: &str = "truegreen";

schema_name!(UpdateSchema, "truegreen.update/1");

/// Look for a newer truegreen, through the project's package manager. Installs nothing without `--yes`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct UpdateInput {
    /// Exit 1 if there is a newer one.
    pub check: bool,
    /// Install it.
    pub yes: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum UpdateOutcome {
    Current,
    Available,
    Updated,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpdateDocument {
    pub schema: UpdateSchema,
    pub outcome: UpdateOutcome,
    /// The version from before this call.
    pub installed: String,
    pub latest: String,
    /// What installs it.
    pub command: String,
    pub check: bool,
}

pub struct Update;

fn manifest_in(folder: &Path) -> Option<Value> {
    serde_json::from_str(&decode(&std::fs::read(folder.join("package.json")).ok()?)).ok()
}

/// Gives what it printed.
fn run(context: &Context, folder: &Path, words: &[&str]) -> Result<String> {
    let (variables, line) = (&context.variables_for_others(), words.join(" "));
    let failed = |why: String| {
        Problem::new("package-manager", format!("`{line}` failed: {why}"), "Run it yourself to see all that it says.")
    };
    let path = variables.iter().find(|(name, _)| name.eq_ignore_ascii_case("PATH")).map(|(_, path)| path);
    let program =
        which::which_in(words[0], path, folder).map_err(|_| failed(format!("there is no `{}`.", words[0])))?;
    let mut command = Command::new(program);
    command.args(&words[1..]).current_dir(folder).env_clear().envs(variables).stdin(Stdio::null());
    let output = command.output().map_err(|error| failed(error.to_string()))?;
    let said = || context.redactor().redact(&decode(&[&output.stderr[..], &output.stdout].concat())).to_string();
    if output.status.success() {
        Ok(decode(&output.stdout).to_string())
    } else {
        Err(failed(shorten(said().trim(), 500)))
    }
}

/// Each manager wraps the version in its own way, and may print notices beside it.
fn version_in(printed: &str) -> Option<Version> {
    let of_line = |line: &str| {
        let said = serde_json::from_str(line).unwrap_or(Value::from(line.trim()));
        [&said, &said["data"], &said["version"]].into_iter().find_map(|it| Version::parse(it.as_str()?).ok())
    };
    of_line(printed).or_else(|| printed.lines().find_map(of_line))
}

impl Operation for Update {
    const NAME: &str = "update";
    const EFFECT: Effect = Effect::RunsProjectCode;
    type Input = UpdateInput;
    type Output = UpdateDocument;

    fn perform(context: &Context, UpdateInput { check, yes }: UpdateInput) -> Result<UpdateDocument> {
        if check && yes {
            return Err(Problem::bad_argument("`--check` installs nothing, and `--yes` does.", "Give one of them."));
        }
        let declared = |folder| {
            let manifest = manifest_in(folder)?;
            let is_in = |list: &&str| manifest[*list][NAME].is_string();
            let list = ["devDependencies", "dependencies"].into_iter().find(is_in)?;
            Some((folder, list == "devDependencies", manifest[list][NAME].as_str()?.to_owned()))
        };
        let (folder, is_for_development, range) = context.host.cwd.ancestors().find_map(declared).ok_or_else(|| {
            let help =
                format!("Go to the package that has it, or add it: `{} {NAME}`.", add_command(&context.host.cwd));
            Problem::new("package-manager", "No package.json here or above depends on truegreen.", help)
        })?;
        if range.contains([':', '/']) {
            let message = format!(
                "truegreen is installed from {:?}, and not from a registry.",
                context.redactor().redact(&range)
            );
            return Err(Problem::new("package-manager", message, "Update it there, and install again."));
        }

        let mut install: Vec<&str> = add_command(folder).split(' ').collect();
        let ask: &[&str] = match install[0] {
            "yarn" if folder.ancestors().any(|it| it.join(".yarnrc.yml").exists()) => {
                &["yarn", "npm", "info", NAME, "--fields", "version", "--json"]
            }
            "yarn" => &["yarn", "info", NAME, "version", "--json"],
            "bun" => &["bun", "info", NAME, "version"],
            manager => &[manager, "view", NAME, "version", "--json"],
        };
        let latest = version_in(&run(context, folder, ask)?).ok_or_else(|| {
            Problem::new(
                "package-manager",
                format!("`{}` gave no version.", ask.join(" ")),
                "Run it yourself to see what it says.",
            )
        })?;
        let present = || version_of(&package(folder, NAME)?);
        let installed = present().unwrap_or(Version::parse(VERSION).map_err(Problem::internal)?);
        let is_pinned = range.starts_with(|first: char| first.is_ascii_digit());
        let wanted = format!(
            "{NAME}@{}{latest}",
            if is_pinned {
                ""
            } else if range.starts_with('~') {
                "~"
            } else {
                "^"
            }
        );
        install.truncate(if is_for_development { 3 } else { 2 });
        install.extend(is_pinned.then_some("-E").into_iter().chain([wanted.as_str()]));

        let outcome = if latest <= installed {
            UpdateOutcome::Current
        } else if yes {
            UpdateOutcome::Updated
        } else {
            UpdateOutcome::Available
        };
        if outcome == UpdateOutcome::Updated {
            run(context, folder, &install)?;
            if present().is_none_or(|now| now < latest) {
                let message = format!("`{}` succeeded, and truegreen is still not at {latest}.", install.join(" "));
                return Err(Problem::new("package-manager", message, "Look for an override of it in package.json."));
            }
        }
        let (installed, latest, command) = (installed.to_string(), latest.to_string(), install.join(" "));
        Ok(UpdateDocument { schema: UpdateSchema::Current, outcome, installed, latest, command, check })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_each_manager_prints() {
        let yarn = "{\"type\":\"warning\",\"data\":\"No license\"}\n{\"type\":\"inspect\",\"data\":\"1.10.0\"}\n";
        for printed in ["\"1.10.0\"\r\n", "1.10.0\n", yarn, "{\n\"name\": \"truegreen\",\n\"version\": \"1.10.0\"\n}"] {
            assert_eq!(version_in(printed), Some(Version::new(1, 10, 0)), "{printed}");
        }
        assert_eq!(version_in("\"1.0.0; touch a\""), None);
    }
}
