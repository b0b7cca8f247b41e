//! The project that a command is about: its root, its config and its store.

use std::path::{Path, PathBuf};

use truegreen_evidence::{Problem, Result};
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
            return Err(Problem::new(
                "bad-argument",
                format!("{} is not a folder.", cwd.display()),
                "Name the project's folder.",
            ));
        }
        let root = root_of(cwd);
        Ok(Self { config: Config::load(&root)?, store: Store::of_project(&root), root })
    }
}

/// For commands that need no config, and so should work while it is broken.
pub(crate) fn store_of(context: &Context) -> Store {
    Store::of_project(&root_of(&context.host.cwd))
}
