//! The project that a command is about: its root, its config and its store.

use std::path::{Path, PathBuf};

use truegreen_assess::{ACCEPTED_FILE, Accepted, Policy};
use truegreen_evidence::{IoContext, Problem, Result, text};
use truegreen_store::Store;

use crate::Context;
use crate::config::{CONFIG_FILE, Config};

/// The nearest folder upwards with our config, else the repository's root, else `folder` itself.
pub fn root_of(folder: &Path) -> PathBuf {
    let nearest_with = |name: &str| folder.ancestors().find(|folder| folder.join(name).exists());
    nearest_with(CONFIG_FILE).or_else(|| nearest_with(".git")).unwrap_or(folder).to_owned()
}

pub(crate) struct Project {
    pub root: PathBuf,
    pub config: Config,
    pub store: Store,
}

impl Project {
    pub fn open(context: &Context) -> Result<Self> {
        let cwd = &context.host.cwd;
        if !cwd.is_dir() {
            return Err(Problem::bad_argument(
                format!("{} is not a folder.", cwd.display()),
                "Name the project's folder.",
            ));
        }
        let root = root_of(cwd);
        Ok(Self { config: Config::load(&root)?, store: Store::of_project(&root), root })
    }

    pub fn accepted(&self) -> Result<Accepted> {
        let path = self.root.join(ACCEPTED_FILE);
        let bytes = if path.exists() { Some(std::fs::read(&path).could_not("read", &path)?) } else { None };
        Accepted::parse(bytes.as_deref().map(text::decode).as_deref())
    }

    /// Writes one of the records that a team commits. `file` is from the root.
    pub fn write_shared(&self, file: &str, text: &str) -> Result<PathBuf> {
        let path = self.root.join(file);
        truegreen_store::write_file(&path, text.as_bytes()).map(|()| path)
    }

    pub fn policy(&self, strict: bool) -> Result<Policy> {
        Ok(Policy::new(&self.config.levels, &self.config.overrides, &self.accepted()?, strict))
    }
}

/// For commands that need no config, and so should work while it is broken.
pub(crate) fn store_of(context: &Context) -> Store {
    Store::of_project(&root_of(&context.host.cwd))
}
