//! A revision, or the working tree, in a temporary folder. The repository, its index and its work tree stay as they are.

mod packages;
mod scratch;

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use truegreen_evidence::{IoContext, Problem, Result};

pub use self::packages::Install;
use self::scratch::Scratch;
use crate::git::{commit, git, paths, prefix};

/// Removed when it is dropped, or when this process dies.
pub struct Checkout {
    scratch: Scratch,
    /// The repository's top folder, and what stands for it.
    original: PathBuf,
    top: PathBuf,
    /// From the top.
    files: Vec<String>,
    /// What stands for the project's root.
    pub root: PathBuf,
}

impl Checkout {
    /// With no commit, it is a copy of the working tree. It has the working tree's `.env` files, and no packages.
    pub fn of(root: &Path, revision: Option<&str>) -> Result<Self> {
        let scratch = Scratch::create()?;
        let original = git(root, &["rev-parse", "--show-toplevel"]).and_then(|top| dunce::canonicalize(top).ok());
        let original = original.unwrap_or_else(|| root.to_owned());
        let top = mirrored(&scratch, &original);
        let files = match revision {
            Some(revision) => check_out(&original, revision, &top)?,
            None => copy_working_tree(&original, &top)?,
        };
        for untracked in paths(&original, &["ls-files", "-z", "--others", "--directory"]).unwrap_or_default() {
            let (from, to) = (original.join(&untracked), top.join(&untracked));
            let is_settings = from.file_name().is_some_and(|name| name.to_string_lossy().starts_with(".env"));
            if is_settings && from.is_file() && to.parent().is_some_and(Path::is_dir) && !to.exists() {
                fs::copy(&from, &to).could_not("create", &to)?;
            }
        }
        let root = dunce::canonicalize(top.join(prefix(root))).map_err(|_| {
            let message = format!("This project is not in {}.", revision.unwrap_or("the working tree"));
            Problem::new("unknown-revision", message, "Name a later revision.")
        })?;
        Ok(Self { scratch, original, top, files, root })
    }

    /// Puts a file of the working tree in. Both paths are whole.
    pub fn put(&self, from: &Path, to: &Path) -> Result<()> {
        let folder = to.parent().unwrap_or(to);
        fs::create_dir_all(folder).could_not("create", folder)?;
        // Through a link that leads out, the copy would land in the user's own files.
        if !dunce::canonicalize(folder).could_not("read", folder)?.starts_with(&self.top) {
            return Ok(());
        }
        let _ = fs::remove_file(to);
        fs::copy(from, to).map(drop).could_not("create", to)
    }

    /// Should we be killed, this process group is ended before the folder is removed.
    pub fn guard(&self, group: Option<u32>) {
        self.scratch.guard(group);
    }
}

/// The whole path is repeated in the scratch folder, so that there is room for what lies above the repository.
fn mirrored(scratch: &Scratch, path: &Path) -> PathBuf {
    let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
    scratch.path.join("tree").join(names.collect::<PathBuf>())
}

fn check_out(repository: &Path, revision: &str, to: &Path) -> Result<Vec<String>> {
    read_tree(repository, revision, to)?;
    with_own_index(repository, to, &["checkout-index", "--all", &format!("--prefix={}/", to.display())])?;
    let mut files = Vec::new();
    for entry in paths(repository, &["ls-tree", "-z", "-r", "--full-tree", revision]).unwrap_or_default() {
        let Some((about, path)) = entry.split_once('\t') else { continue };
        let submodule = about.split_once(" commit ").filter(|_| repository.join(path).join(".git").exists());
        match submodule {
            Some((_, commit)) => files.extend(below(path, check_out(&repository.join(path), commit, &to.join(path))?)),
            None => files.push(path.to_owned()),
        }
    }
    Ok(files)
}

fn below(folder: &str, files: Vec<String>) -> impl Iterator<Item = String> {
    files.into_iter().map(move |file| format!("{folder}/{file}"))
}

fn copy_working_tree(repository: &Path, to: &Path) -> Result<Vec<String>> {
    fs::create_dir_all(to).could_not("create", to)?;
    commit(repository).map(|head| read_tree(repository, &head, to)).transpose()?;
    let tracked = paths(repository, &["ls-files", "-z", "--deduplicate"]);
    let listed = tracked.zip(paths(repository, &["ls-files", "-z", "--others", "--exclude-standard"]));
    let unlisted =
        || Problem::new("unknown-revision", "git could not list the working tree.", "See what `git status` says.");
    let (tracked, untracked) = listed.ok_or_else(unlisted)?;
    let is_installed = |path: &String| path.split('/').any(|name| name == "node_modules");
    let mut files = Vec::new();
    for path in tracked.into_iter().chain(untracked.into_iter().filter(|path| !is_installed(path))) {
        let (from, to) = (repository.join(&path), to.join(&path));
        let Ok(kind) = fs::symlink_metadata(&from).map(|meta| meta.file_type()) else { continue };
        to.parent().map(fs::create_dir_all).transpose().could_not("create", &to)?;
        if kind.is_symlink() {
            fs::read_link(&from).and_then(|target| link(&target, &to)).could_not("create", &to)?;
        } else if kind.is_file() {
            fs::copy(&from, &to).could_not("create", &to)?;
        } else if from.join(".git").exists() {
            files.extend(below(path.trim_end_matches('/'), copy_working_tree(&from, &to)?));
        }
        files.push(path);
    }
    Ok(files)
}

/// Makes `to` a repository that reads the original's objects, since a build may ask git for its commit.
fn read_tree(repository: &Path, revision: &str, to: &Path) -> Result<()> {
    let own = to.join(".git");
    let common = repository.join(git(repository, &["rev-parse", "--git-common-dir"]).unwrap_or_default());
    let made = ["objects/info", "refs"].iter().try_for_each(|folder| fs::create_dir_all(own.join(folder)));
    made.and_then(|()| fs::write(own.join("HEAD"), format!("{revision}\n")))
        .and_then(|()| {
            fs::write(own.join("objects/info/alternates"), format!("{}\n", common.join("objects").display()))
        })
        .could_not("create", &own)?;
    let _ = fs::copy(common.join("shallow"), own.join("shallow"));
    with_own_index(repository, to, &["read-tree", revision])
}

fn with_own_index(repository: &Path, checkout: &Path, args: &[&str]) -> Result<()> {
    let mut command = Command::new("git");
    command.args(["-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"]).args(args);
    command.current_dir(repository).env("GIT_INDEX_FILE", checkout.join(".git/index")).stdin(Stdio::null());
    let output = command.output().could_not("start", Path::new("git"))?;
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let message = format!("git could not check out a revision of {}: {}", repository.display(), said.trim());
    Err(Problem::new("unknown-revision", message, "Run `git fetch` there, then try again."))
}

#[cfg(unix)]
fn link(original: &Path, link: &Path) -> std::io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}

#[cfg(windows)]
fn link(original: &Path, link: &Path) -> std::io::Result<()> {
    if link.with_file_name(original).is_file() {
        std::os::windows::fs::symlink_file(original, link)
    } else {
        std::os::windows::fs::symlink_dir(original, link)
    }
}
