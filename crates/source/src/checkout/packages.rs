//! A checkout's packages: the working tree's own where they are what its lock file names, and otherwise an install.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::Value;
use truegreen_evidence::{IoContext, Result, text};

use super::{Checkout, link, mirrored};

const PACKAGES: &str = "node_modules";
const NPM_CI: &str = "npm ci --include=dev --prefer-offline --no-audit --no-fund";

const LOCK_FILES: [(&str, &str); 6] = [
    ("pnpm-lock.yaml", "pnpm install --frozen-lockfile --prefer-offline"),
    ("yarn.lock", "yarn install --frozen-lockfile"),
    ("bun.lock", "bun install --frozen-lockfile"),
    ("bun.lockb", "bun install --frozen-lockfile"),
    ("npm-shrinkwrap.json", NPM_CI),
    ("package-lock.json", NPM_CI),
];
const WITHOUT_A_LOCK: &str = "npm install --include=dev --prefer-offline --no-audit --no-fund";

const DEPENDENCIES: [&str; 4] = ["dependencies", "devDependencies", "optionalDependencies", "overrides"];

/// What has to be run for a checkout to have its packages.
pub struct Install {
    pub folder: PathBuf,
    pub command: &'static str,
}

fn read_json(path: &Path) -> Value {
    fs::read(path).ok().and_then(|bytes| serde_json::from_str(&text::decode(&bytes)).ok()).unwrap_or_default()
}

fn lock_in(folder: &Path) -> Option<(&'static str, &'static str)> {
    LOCK_FILES.into_iter().find(|(name, _)| folder.join(name).is_file())
}

impl Checkout {
    /// Gives it the working tree's packages, whatever its lock files say.
    pub fn borrow_packages(&self) -> Result<()> {
        self.link_what_lies_above()?;
        self.package_folders().iter().try_for_each(|folder| self.borrow(folder))
    }

    /// Borrows what it can. `tests` is the folder in the checkout where Playwright runs.
    pub fn provide_packages(&self, tests: &Path) -> Result<Vec<Install>> {
        self.link_what_lies_above()?;
        let owner_of = |folder: &Path| {
            folder.ancestors().find(|it| lock_in(&self.top.join(it)).is_some()).unwrap_or(folder).to_owned()
        };
        let mut owners: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        self.package_folders().into_iter().for_each(|folder| owners.entry(owner_of(&folder)).or_default().push(folder));
        let nearest = tests.ancestors().find(|folder| folder.join("package.json").is_file());
        let of_the_tests = nearest.and_then(|folder| folder.strip_prefix(&self.top).ok()).map(owner_of);

        let mut installs = Vec::new();
        for (owner, members) in owners {
            let is_in_use = members.iter().any(|member| self.original.join(member).join(PACKAGES).exists());
            if self.can_borrow(&owner, &members) {
                members.iter().try_for_each(|member| self.borrow(member))?;
            } else if is_in_use || Some(&owner) == of_the_tests.as_ref() {
                members.iter().try_for_each(|member| self.link_local_packages(member))?;
                let folder = self.top.join(owner);
                // A link that was committed leads to packages that an install would empty.
                let _ = fs::remove_file(folder.join(PACKAGES));
                installs
                    .push(Install { command: lock_in(&folder).map_or(WITHOUT_A_LOCK, |(_, command)| command), folder });
            }
        }
        Ok(installs)
    }

    /// From the top.
    fn package_folders(&self) -> BTreeSet<PathBuf> {
        let manifests = self.files.iter().map(Path::new).filter(|file| file.ends_with("package.json"));
        let own = manifests.filter(|file| !file.iter().any(|name| name == PACKAGES)).filter_map(Path::parent);
        own.chain(self.root.strip_prefix(&self.top).into_iter().flat_map(Path::ancestors)).map(Path::to_owned).collect()
    }

    fn can_borrow(&self, owner: &Path, members: &[PathBuf]) -> bool {
        let (then, now) = (self.top.join(owner), self.original.join(owner));
        // patch-package changes what is installed, and no lock file says so.
        let patches = |folder: &Path| -> BTreeSet<Vec<u8>> {
            let entries = fs::read_dir(folder.join("patches")).into_iter().flatten().flatten();
            entries.filter_map(|entry| fs::read(entry.path()).ok()).collect()
        };
        if patches(&then) != patches(&now) {
            return false;
        }
        let Some((lock, _)) = lock_in(&then) else {
            return members.iter().all(|member| {
                let [then, now] =
                    [&self.top, &self.original].map(|top| read_json(&top.join(member).join("package.json")));
                then.is_null() || DEPENDENCIES.iter().all(|list| then[list] == now[list])
            });
        };
        if fs::read(then.join(lock)).ok() != fs::read(now.join(lock)).ok() {
            return false;
        }
        let Value::Object(named) = read_json(&then.join(lock))["packages"].take() else {
            return now.join(PACKAGES).exists();
        };
        // After a pull, what is installed is often behind the lock file.
        named.iter().filter(|(path, _)| path.contains(PACKAGES)).all(|(path, package)| {
            let installed = read_json(&now.join(path).join("package.json"));
            let may_be_absent = ["optional", "devOptional", "peer"].iter().any(|mark| package[mark] == true);
            if installed.is_null() {
                may_be_absent
            } else {
                package["link"] == true || installed["version"] == package["version"]
            }
        })
    }

    fn borrow(&self, folder: &Path) -> Result<()> {
        let (from, to) = (self.original.join(folder).join(PACKAGES), self.top.join(folder).join(PACKAGES));
        self.link_local_packages(folder)?;
        match fs::canonicalize(&from) {
            _ if to.exists() => Ok(()),
            Ok(real) if from.is_symlink() => link(&real, &to).could_not("create", &to),
            Ok(_) => self.replicate(&from, &to).could_not("copy", &from),
            Err(_) => Ok(()),
        }
    }

    /// One link to the whole folder would lead a workspace's own packages back to the working tree, and so to the fix.
    fn replicate(&self, from: &Path, to: &Path) -> std::io::Result<()> {
        fs::create_dir(to)?;
        let entries = fs::read_dir(from)?.collect::<std::io::Result<Vec<_>>>()?;
        entries.par_iter().try_for_each(|entry| {
            let (name, kind) = (entry.file_name(), entry.file_type()?);
            let (from, to) = (entry.path(), to.join(&name));
            let is_hidden = name.to_string_lossy().starts_with('.');
            match () {
                () if kind.is_symlink() => link(&self.target_of(&from)?, &to),
                // What tools made of the working tree's source.
                () if [".cache", ".vite", ".vite-temp", ".vitest", ".tmp"].iter().any(|cache| name == *cache) => Ok(()),
                () if kind.is_dir() => self.replicate(&from, &to),
                () if !kind.is_file() => Ok(()),
                // Generators rewrite files under hidden names in place, which a hard link would carry to the user's.
                () if is_hidden || from.parent().is_some_and(is_generated) => fs::copy(&from, &to).map(drop),
                () => fs::hard_link(&from, &to).or_else(|_| fs::copy(&from, &to).map(drop)),
            }
        })
    }

    /// Where the copy of a link should lead.
    fn target_of(&self, original: &Path) -> std::io::Result<PathBuf> {
        Ok(match dunce::canonicalize(original) {
            Ok(real) => real.strip_prefix(&self.original).map_or(real.clone(), |inside| self.top.join(inside)),
            Err(_) => fs::read_link(original)?,
        })
    }

    /// Node also looks for packages in the folders above a project.
    fn link_what_lies_above(&self) -> Result<()> {
        self.original.ancestors().skip(1).try_for_each(|folder| self.link_outside(&folder.join(PACKAGES)))
    }

    /// As in `"truegreen": "file:../truegreen-0.1.0.tgz"`.
    fn link_local_packages(&self, folder: &Path) -> Result<()> {
        let manifest = read_json(&self.top.join(folder).join("package.json"));
        let versions = DEPENDENCIES.iter().filter_map(|list| manifest[list].as_object()).flat_map(|list| list.values());
        let paths = versions
            .filter_map(|version| version.as_str()?.strip_prefix("file:").or(version.as_str()?.strip_prefix("link:")));
        let mut real = paths.filter_map(|path| dunce::canonicalize(self.original.join(folder).join(path)).ok());
        real.try_for_each(|path| self.link_outside(&path))
    }

    fn link_outside(&self, path: &Path) -> Result<()> {
        let copy = mirrored(&self.scratch, path);
        if path.starts_with(&self.original) || !path.exists() || copy.exists() {
            return Ok(());
        }
        copy.parent().map(fs::create_dir_all).transpose().and_then(|_| link(path, &copy)).could_not("create", &copy)
    }
}

/// As `node_modules/.prisma/client` is.
fn is_generated(folder: &Path) -> bool {
    let mut below_packages = folder.iter().rev().take_while(|name| *name != PACKAGES);
    below_packages.any(|name| name.to_string_lossy().starts_with('.'))
}
