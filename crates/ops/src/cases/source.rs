//! What the text of the cases says, for `assess`, `--since` and the links to requirements.

use std::path::Path;

use truegreen_assess::links::LinkedTest;
use truegreen_assess::rule;
use truegreen_cases::Case;
use truegreen_evidence::{Location, Problem, Reason};
use truegreen_source::{Overlay, Workspace, files_in, is_case};

use super::suite::load;

pub(crate) fn load_all<'a>(
    workspace: &Workspace,
    root: &Path,
    files: impl IntoIterator<Item = &'a String>,
) -> Vec<Case> {
    files.into_iter().filter(|file| is_case(file)).map(|file| load(workspace, root, file)).collect()
}

pub(crate) fn findings(case: &Case) -> Vec<Reason> {
    let unread = |Problem { message, help, location, .. }: &Problem| {
        let reason = rule("not-assessed")?.reason(message).at(location.clone()?, message);
        Some(Reason { help: help.clone(), ..reason })
    };
    if case.mistakes.is_empty() { case.doubts() } else { case.mistakes.iter().filter_map(unread).collect() }
}

pub(crate) fn linked(case: &Case) -> Option<LinkedTest> {
    let test = LinkedTest {
        location: Location::start_of(&case.file),
        requirements: case.requirements(),
        claims: case.claims(),
    };
    (test.requirements.len() + test.claims.len() > 0).then_some(test)
}

/// A case, or a file that one may call.
pub(crate) fn may_hold_steps(file: &str) -> bool {
    (file.ends_with(".yaml") || file.ends_with(".yml")) && !file.ends_with("lock.yaml")
}

/// `changed` has the files that differ, as they were.
pub(crate) fn weakenings(root: &Path, before: &Workspace, now: &Workspace, changed: &Overlay) -> Vec<Reason> {
    let has_flows = changed.keys().any(|file| may_hold_steps(file) && !is_case(file));
    let mut files = if has_flows { files_in(root, root).unwrap_or_default() } else { Vec::new() };
    files.extend(changed.keys().cloned());
    files.sort();
    files.dedup();
    let [old, new] = [before, now]
        .map(|it| load_all(it, root, files.iter().filter(|file| is_case(file) && it.bytes(file).is_some())));
    let reason = |(code, at, message): (&str, Location, String)| Some(rule(code)?.reason(&message).at(at, &message));
    truegreen_cases::weakenings(&old, &new).into_iter().filter_map(reason).collect()
}
