//! The little that we ask of git. Each answer is empty where there is no git or no repository.

use std::path::Path;
use std::process::{Command, Stdio};

fn git(root: &Path, args: &[&str]) -> Option<String> {
    root.ancestors().find(|folder| folder.join(".git").exists())?;
    let output = Command::new("git").args(args).current_dir(root).stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

pub fn commit(root: &Path) -> Option<String> {
    git(root, &["rev-parse", "--verify", "--quiet", "HEAD"]).map(|text| text.trim().to_owned())
}

/// Files that are in the repository although an ignore rule matches them.
pub(crate) fn tracked_but_ignored(root: &Path) -> Vec<String> {
    let listing = git(root, &["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]).unwrap_or_default();
    listing.split_terminator('\0').map(str::to_owned).collect()
}
