//! The little that we ask of git.

use std::path::Path;
use std::process::{Command, Stdio};

use rayon::prelude::*;
use truegreen_evidence::{Problem, Result};

use crate::Overlay;

/// None where there is no git, no repository, or no answer.
fn git_bytes(root: &Path, args: &[&str]) -> Option<Vec<u8>> {
    root.ancestors().find(|folder| folder.join(".git").exists())?;
    let output = Command::new("git").args(args).current_dir(root).stdin(Stdio::null()).output().ok()?;
    output.status.success().then_some(output.stdout)
}

pub(crate) fn git(root: &Path, args: &[&str]) -> Option<String> {
    git_bytes(root, args).map(|bytes| String::from_utf8_lossy(&bytes).trim_end_matches('\n').to_owned())
}

pub(crate) fn paths(root: &Path, args: &[&str]) -> Option<Vec<String>> {
    git(root, args).map(|listing| listing.split_terminator('\0').map(str::to_owned).collect())
}

/// The path from the repository's root to `root`, with a slash at its end unless it is empty.
pub fn prefix(root: &Path) -> String {
    git(root, &["rev-parse", "--show-prefix"]).unwrap_or_default()
}

pub fn commit(root: &Path) -> Option<String> {
    git(root, &["rev-parse", "--verify", "--quiet", "HEAD"])
}

pub fn user(root: &Path) -> Option<String> {
    git(root, &["config", "user.name"])
}

/// Files that are in the repository although an ignore rule matches them.
pub(crate) fn tracked_but_ignored(root: &Path) -> Vec<String> {
    paths(root, &["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]).unwrap_or_default()
}

const DEEPEN: &str =
    "This clone is shallow. Run `git fetch --unshallow`; on GitHub Actions, check out with `fetch-depth: 0`.";

fn unknown(message: impl Into<String>, help: impl Into<String>) -> Problem {
    Problem::new("unknown-revision", message, help)
}

fn is_shallow(root: &Path) -> Option<bool> {
    git(root, &["rev-parse", "--is-shallow-repository"]).map(|answer| answer == "true")
}

/// The commit that `reference` names. `flag` is where the user gave it.
pub fn resolve(root: &Path, reference: &str, flag: &str) -> Result<String> {
    let Some(is_shallow) = is_shallow(root) else {
        return Err(unknown(format!("{flag} needs git and a git repository."), "Run it in a clone of the project."));
    };
    let revision = format!("{reference}^{{commit}}");
    let Some(named) = git(root, &["rev-parse", "--verify", "--quiet", "--end-of-options", &revision]) else {
        let branch = reference.strip_prefix("origin/").unwrap_or(reference);
        let fetch = format!("Check the name, or run `git fetch origin {branch}` and use `origin/{branch}`.");
        let help = if is_shallow { format!("{DEEPEN} {fetch}") } else { fetch };
        return Err(unknown(format!("This clone has no revision {reference:?}."), help));
    };
    Ok(named)
}

/// The commit where the present work left `reference`, so that what others added there since is not taken for lost.
pub fn base(root: &Path, reference: &str) -> Result<String> {
    let named = resolve(root, reference, "--since")?;
    match git(root, &["merge-base", &named, "HEAD"]) {
        Some(base) => Ok(base),
        None if is_shallow(root) == Some(true) => {
            Err(unknown(format!("This clone lacks the history between {reference:?} and HEAD."), DEEPEN))
        }
        None => Ok(named),
    }
}

fn unreadable(what: &str, commit: &str) -> Problem {
    unknown(format!("git could not read {what} at {commit}."), "Run `git fetch`, then try again.")
}

/// The files that differ between `commit` and the working tree, and those that git does not know yet.
pub fn changed_files(root: &Path, commit: &str) -> Result<Vec<String>> {
    let (changed, untracked) = rayon::join(
        || paths(root, &["diff", "-z", "--name-only", "--no-renames", "--relative", commit, "--"]),
        || paths(root, &["ls-files", "-z", "--others", "--exclude-standard"]),
    );
    changed.zip(untracked).map(|both| <[_; 2]>::from(both).concat()).ok_or_else(|| unreadable("the files", commit))
}

pub fn file_at(root: &Path, commit: &str, file: &str) -> Option<Vec<u8>> {
    git_bytes(root, &["cat-file", "blob", &format!("{commit}:./{file}")])
}

/// The changed files, as they were at `commit`. Only the `wanted` are read.
pub fn earlier_files(root: &Path, commit: &str, wanted: impl Fn(&str) -> bool + Sync) -> Result<Overlay> {
    let existed = paths(root, &["ls-tree", "-z", "-r", "--name-only", commit]);
    let existed: std::collections::HashSet<String> =
        existed.ok_or_else(|| unreadable("the files", commit))?.into_iter().collect();
    let read = |file: String| match existed.contains(&file) {
        true => file_at(root, commit, &file).ok_or_else(|| unreadable(&file, commit)).map(|bytes| (file, Some(bytes))),
        false => Ok((file, None)),
    };
    changed_files(root, commit)?.into_par_iter().filter(|file| wanted(file)).map(read).collect()
}
