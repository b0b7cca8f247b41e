//! The source as it was when an agent began. It is a cache: without it, the last commit stands in.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use truegreen_assess::{ACCEPTED_FILE, may_hold_tests};
use truegreen_evidence::{Digest, Result};
use truegreen_source::{Overlay, Tree, git, is_snapshot};

use crate::assess::since::is_compared;
use crate::cases::source::may_hold_steps;
use crate::project::Project;

const BASELINES: &str = "agent-start-";
const SESSIONS_KEPT: usize = 20;
const LARGEST_COPY: u64 = 5 << 20;

#[derive(Serialize, Deserialize)]
pub struct Baseline {
    commit: Option<String>,
    tree: Tree,
    /// The files that git could not give back, in base64. None for those that the commit has, and that were gone.
    copies: BTreeMap<String, Option<String>>,
}

/// How the source differs from where the agent began.
pub struct Changes {
    pub files: BTreeSet<String>,
    /// Those of them that `--since` compares, as they were.
    pub earlier: Overlay,
}

fn name_of(session: &str) -> String {
    format!("{BASELINES}{}", Digest::of(session).short())
}

impl Baseline {
    /// A session that is resumed or compacted keeps the one that it has.
    pub fn keep(project: &Project, session: &str) -> Result<()> {
        if !session.is_empty() && project.store.cached::<Self>(&name_of(session)).is_some() {
            return Ok(());
        }
        project.store.create()?;
        let (commit, tree) = (git::commit(&project.root), project.source()?);
        let files = match &commit {
            Some(commit) => git::changed_files(&project.root, commit)?,
            None => {
                let is_of_tests = |file: &&String| {
                    may_hold_tests(file) || may_hold_steps(file) || is_snapshot(file) || file.contains(".config.")
                };
                tree.files.keys().filter(is_of_tests).cloned().chain([ACCEPTED_FILE.to_owned()]).collect()
            }
        };
        let is_small = |file: &String| project.root.join(file).metadata().map_or(0, |it| it.len()) <= LARGEST_COPY;
        let copy = |file: String| {
            let bytes = std::fs::read(project.root.join(&file)).ok();
            (file, bytes.map(|bytes| STANDARD.encode(bytes)))
        };
        let copies = files.into_iter().filter(|file| is_compared(file) && is_small(file)).map(copy).collect();
        project.store.cache(&name_of(session), &Self { commit, tree, copies });
        project.store.trim_caches(BASELINES, SESSIONS_KEPT);
        Ok(())
    }

    pub fn load(project: &Project, session: &str) -> Option<Self> {
        project.store.cached(&name_of(session))
    }

    fn earlier(&self, project: &Project, file: &str) -> Option<Option<Vec<u8>>> {
        match (self.copies.get(file), &self.commit) {
            (Some(copy), _) => Some(copy.as_ref().and_then(|copy| STANDARD.decode(copy).ok())),
            (None, Some(commit)) => Some(git::file_at(&project.root, commit, file)),
            (None, None) => (!self.tree.files.contains_key(file)).then_some(None),
        }
    }

    /// None where there is neither a baseline nor a commit to compare with.
    pub fn changes(baseline: Option<Self>, project: &Project, source: &Tree) -> Result<Option<Changes>> {
        let root = &project.root;
        let Some(baseline) = baseline else {
            let Some(commit) = git::commit(root) else { return Ok(None) };
            let (earlier, scope) = (git::earlier_files(root, &commit, is_compared)?, project.config.scope());
            let counts = |file: &String| {
                earlier.contains_key(file)
                    || source.files.contains_key(file)
                    || (scope.covers(file) && !root.join(file).exists())
            };
            let files = git::changed_files(root, &commit)?.into_iter().filter(counts).collect();
            return Ok(Some(Changes { files, earlier }));
        };
        let mut files = BTreeSet::from_iter(source.changes_since(&baseline.tree));
        // What the digest leaves out may be a test all the same.
        let mut beside = vec![ACCEPTED_FILE.to_owned()];
        if !project.config.source.include.is_empty() || !project.config.source.exclude.is_empty() {
            beside
                .extend(baseline.commit.iter().flat_map(|commit| git::changed_files(root, commit).unwrap_or_default()));
            beside.extend(baseline.copies.keys().cloned());
        }
        let compared = files.iter().chain(&beside).filter(|file| is_compared(file));
        let earlier = compared.filter_map(|file| Some((file.clone(), baseline.earlier(project, file)?)));
        let earlier: Overlay = earlier.filter(|(file, then)| std::fs::read(root.join(file)).ok() != *then).collect();
        files.extend(earlier.keys().filter(|file| *file == ACCEPTED_FILE || may_hold_tests(file)).cloned());
        Ok(Some(Changes { files, earlier }))
    }
}
