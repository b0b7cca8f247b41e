//! Finds the project's Playwright and its config, without loading either.

use std::fs;
use std::path::{Path, PathBuf};

use semver::Version;
use truegreen_evidence::{Problem, Result, text};

const OLDEST: (u64, u64) = (1, 56);
const QUALIFIED: std::ops::Range<(u64, u64, u64)> = (1, 61, 1)..(1, 67, 0);

/// In the order that Playwright tries them.
const CONFIG_EXTENSIONS: [&str; 6] = ["ts", "js", "mts", "mjs", "cts", "cjs"];

pub fn config_in(folder: &Path) -> Option<PathBuf> {
    CONFIG_EXTENSIONS
        .iter()
        .map(|extension| folder.join(format!("playwright.config.{extension}")))
        .find(|file| file.is_file())
}

pub fn is_config_name(name: &str) -> bool {
    name.strip_prefix("playwright.config.").is_some_and(|extension| CONFIG_EXTENSIONS.contains(&extension))
}

#[derive(Debug, Clone)]
pub struct Install {
    /// The real folder of `@playwright/test`, or of `playwright` where the project uses that alone.
    pub folder: PathBuf,
    pub version: Version,
    /// It lies beside truegreen, and the specs cannot find it by themselves.
    pub is_borrowed: bool,
}

impl Install {
    /// `spare` is where to look when `folder` belongs to no project.
    pub fn find(folder: &Path, spare: Option<&Path>) -> Result<Self> {
        let runner_from = |start: &Path| package(start, "@playwright/test").or_else(|| package(start, "playwright"));
        let own = runner_from(folder);
        let is_borrowed = own.is_none();
        let found = own.or_else(|| runner_from(spare?)).ok_or_else(|| missing(folder))?;
        let version = version_of(&found).ok_or_else(|| {
            let message = format!("The Playwright in {} has no readable version.", found.display());
            Problem::new("no-playwright", message, "Install the project's packages again.")
        })?;
        if (version.major, version.minor) < OLDEST {
            return Err(Problem::new(
                "playwright-too-old",
                format!(
                    "This project has Playwright {version}, and truegreen needs {}.{} or later.",
                    OLDEST.0, OLDEST.1
                ),
                format!("Update it: `{} @playwright/test@latest`.", add_command(folder)),
            ));
        }
        Ok(Self { folder: found, version, is_borrowed })
    }

    pub fn is_qualified(&self) -> bool {
        self.version.pre.is_empty() && QUALIFIED.contains(&(self.version.major, self.version.minor, self.version.patch))
    }

    /// The packages that a runner and its workers load before anything of the user's.
    pub fn packages(&self) -> Vec<PathBuf> {
        [Some(self.folder.clone()), package(&self.folder, "playwright"), self.core_folder()]
            .into_iter()
            .flatten()
            .collect()
    }

    pub fn core_folder(&self) -> Option<PathBuf> {
        package(&package(&self.folder, "playwright")?, "playwright-core")
    }
}

/// As Node resolves a package.
pub fn package(start: &Path, name: &str) -> Option<PathBuf> {
    let mut candidates = start.ancestors().map(|folder| folder.join("node_modules").join(name));
    dunce::canonicalize(candidates.find(|folder| folder.join("package.json").is_file())?).ok()
}

pub fn version_of(package: &Path) -> Option<Version> {
    let manifest: serde_json::Value =
        serde_json::from_str(&text::decode(&fs::read(package.join("package.json")).ok()?)).ok()?;
    Version::parse(manifest["version"].as_str()?).ok()
}

fn has_above(folder: &Path, name: &str) -> bool {
    folder.ancestors().any(|folder| folder.join(name).exists())
}

pub fn add_command(folder: &Path) -> &'static str {
    let managers = [("pnpm-lock.yaml", "pnpm add -D"), ("yarn.lock", "yarn add -D"), ("bun.lock", "bun add -d")];
    managers.iter().find(|(lock, _)| has_above(folder, lock)).map_or("npm install -D", |(_, command)| command)
}

fn missing(folder: &Path) -> Problem {
    let help = if has_above(folder, ".pnp.cjs") {
        "Yarn's Plug'n'Play is not supported. Set `nodeLinker: node-modules` in .yarnrc.yml and run `yarn`.".to_owned()
    } else {
        format!("Install it with `{} @playwright/test`, or go to the folder that has it.", add_command(folder))
    };
    Problem::new("no-playwright", format!("Playwright is not installed for {}.", folder.display()), help)
}
