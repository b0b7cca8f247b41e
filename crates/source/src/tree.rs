//! The source digest: the content of the working tree, less what cannot affect a test.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::path::Path;
use std::time::{Duration, SystemTime};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use truegreen_evidence::paths::{is_within, relative};
use truegreen_evidence::{Digest, Problem, Result};

use crate::git;
use crate::records::{PLAN_SCHEMA, is_of_run, is_plan, run_folders};

const MOST_FILES: usize = 500_000;

/// Left out at any depth, ignored or not: packages, and what git, Playwright, Allure and we write.
const NEVER_SOURCE: [&str; 11] = [
    "__pycache__",
    ".pytest_cache",
    ".git",
    "node_modules",
    ".truegreen",
    "test-results",
    "playwright-report",
    "blob-report",
    "allure-results",
    "allure-report",
    ".DS_Store",
];

/// The records that a team shares, which receipts bind apart from the source, and the settings of coding agents.
const NOT_SOURCE_AT_THE_ROOT: [&str; 9] = [
    "truegreen",
    ".agents",
    ".claude",
    ".codex",
    ".cursor",
    ".opencode",
    ".mcp.json",
    "opencode.json",
    "opencode.jsonc",
];

/// A file system's clock can be this coarse, so a file written more recently may change again under the same time.
const SETTLING_TIME: Duration = Duration::from_secs(2);

fn extension(path: &str) -> String {
    Path::new(path).extension().map(|extension| extension.to_string_lossy().to_lowercase()).unwrap_or_default()
}

pub fn is_snapshot(path: &str) -> bool {
    let is_snapshot_folder = |name: &str| name.trim_matches('_').ends_with("snapshots") || name == "__screenshots__";
    path.rsplit('/').skip(1).any(is_snapshot_folder)
}

pub fn is_case(path: &str) -> bool {
    path.ends_with(".case.yaml") || path.ends_with(".case.yml")
}

pub fn is_of_pytest(path: &str) -> bool {
    let stem = path.rsplit('/').next().and_then(|name| name.strip_suffix(".py"));
    stem.is_some_and(|stem| stem.starts_with("test_") || stem.ends_with("_test"))
}

pub fn is_of_cypress(path: &str) -> bool {
    crate::is_script(path) && path.rsplit('/').next().is_some_and(|name| name.contains(".cy."))
}

/// A case, or named as a framework expects its tests to be.
pub fn is_spec(path: &str) -> bool {
    let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
    is_case(path)
        || is_of_pytest(path)
        || is_of_cypress(path)
        || ((stem.ends_with(".spec") || stem.ends_with(".test")) && is_code(path))
}

/// Also one that is only found through `--config`, such as `playwright.e2e.config.ts`.
pub fn is_playwright_config(path: &str) -> bool {
    path.rsplit('/').next().is_some_and(|name| name.starts_with("playwright") && name.contains("config"))
        && crate::is_script(path)
}

/// Program text, markup or styles, as opposed to data that a test might write.
pub fn is_code(path: &str) -> bool {
    const EXTENSIONS: &str = "js jsx mjs cjs ts tsx mts cts vue svelte astro mdx html htm css scss sass less hbs ejs pug \
        njk erb haml liquid twig jinja j2 py rb php go rs java kt scala cs cshtml razor fs swift dart ex exs heex elm \
        clj cljs c h cc cpp hpp lua pl sh sql graphql gql prisma";
    let extension = extension(path);
    is_case(path) || EXTENSIONS.split_whitespace().any(|known| known == extension)
}

fn is_documentation(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_notice = ["LICENSE", "LICENCE", "NOTICE", "COPYING", "AUTHORS", "README", "CHANGELOG"]
        .contains(&name.trim_end_matches(".txt"));
    (is_notice || ["md", "markdown", "rst", "adoc"].contains(&extension(path).as_str())) && !is_snapshot(path)
}

/// How the config narrows the source.
#[derive(Debug, Clone, Default)]
pub struct Scope {
    include: GlobSet,
    exclude: GlobSet,
    documentation: bool,
}

impl Scope {
    /// Fails with the pattern at fault and what is wrong with it.
    pub fn new(
        include: &[String],
        exclude: &[String],
        documentation: bool,
    ) -> std::result::Result<Self, (String, String)> {
        Ok(Self { include: globs(include)?, exclude: globs(exclude)?, documentation })
    }

    pub fn covers(&self, path: &str) -> bool {
        // Our config always counts, or narrowing it would be a way to hide a change.
        path == "truegreen.config.yaml"
            || ((self.include.is_empty() || self.include.is_match(path))
                && !self.exclude.is_match(path)
                && (self.documentation || !is_documentation(path))
                && !NOT_SOURCE_AT_THE_ROOT.iter().any(|name| is_within(path, name))
                && !path.split('/').any(|name| NEVER_SOURCE.contains(&name)))
    }
}

/// Patterns are from the root, and one that names a folder takes all that is in it.
pub fn globs(patterns: &[String]) -> std::result::Result<GlobSet, (String, String)> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let forward = pattern.replace('\\', "/");
        let bare = forward.trim_start_matches("./").trim_matches('/');
        for form in [bare, &format!("{bare}/**")] {
            let glob = GlobBuilder::new(form).literal_separator(true).build();
            set.add(glob.map_err(|error| (pattern.clone(), error.kind().to_string()))?);
        }
    }
    set.build().map_err(|error| (String::new(), error.to_string()))
}

/// Digests of files by what the file system says of them, so that unchanged files are not read again.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct HashCache(HashMap<String, (String, Digest)>);

/// None for a file that was written too recently to be sure of.
fn stamp(meta: &Metadata, now: SystemTime) -> Option<String> {
    let modified = meta.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()?;
    // Unlike the time of modification, the time of change cannot be set back.
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        Duration::new(meta.ctime().try_into().ok()?, meta.ctime_nsec().try_into().ok()?)
    };
    #[cfg(not(unix))]
    let changed = modified;
    let is_settled = SystemTime::UNIX_EPOCH + changed + SETTLING_TIME < now;
    is_settled.then(|| format!("{}:{}:{}", meta.len(), modified.as_nanos(), changed.as_nanos()))
}

/// The source files and the digest of each.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    pub files: BTreeMap<String, Digest>,
}

impl Tree {
    /// Also returns the cache for next time, if that is another one.
    pub fn read(
        root: &Path,
        scope: &Scope,
        load_cache: impl FnOnce() -> HashCache + Send,
    ) -> Result<(Self, Option<HashCache>)> {
        let (walked, tracked, cache) = std::thread::scope(|threads| {
            let (tracked, cache) = (threads.spawn(|| git::tracked_but_ignored(root)), threads.spawn(load_cache));
            (files_in(root, root), tracked.join().unwrap_or_default(), cache.join().unwrap_or_default())
        });
        let now = SystemTime::now();
        let walked = walked?;
        let runs = run_folders(root, &walked);
        let mut hashed: Vec<_> = (walked.into_par_iter().chain(tracked))
            .filter(|path| scope.covers(path) && !runs.iter().any(|folder| is_of_run(path, folder)))
            .filter_map(|path| hash(root, &path, &cache, now).map(|(stamp, digest)| (path, stamp, digest)))
            .collect();
        hashed.par_sort_unstable_by(|a, b| a.0.cmp(&b.0));
        hashed.dedup_by(|a, b| a.0 == b.0);
        let settled = hashed.iter().filter_map(|(path, stamp, digest)| Some((path, stamp.as_ref()?, digest)));
        let is_known = |(path, stamp, _): (&String, &String, _)| cache.0.get(path).is_some_and(|it| it.0 == *stamp);
        let is_same = settled.clone().count() == cache.0.len() && settled.clone().all(is_known);
        let remembered = settled.map(|(path, stamp, digest)| (path.clone(), (stamp.clone(), digest.clone())));
        let cache = (!is_same).then(|| HashCache(remembered.collect()));
        let of_a_plan = Digest::of(PLAN_SCHEMA);
        let files = hashed.into_iter().map(|(path, _, digest)| (path, digest));
        Ok((Self { files: files.filter(|(_, digest)| *digest != of_a_plan).collect() }, cache))
    }

    pub fn digest(&self) -> Digest {
        Digest::of_parts(self.files.iter().flat_map(|(path, digest)| [path.as_str(), digest.as_str()]))
    }

    /// The files that were added, removed or changed since `before`, in order.
    pub fn changes_since(&self, before: &Self) -> Vec<String> {
        // Both are in order, and the stop hook has no time to look each file up.
        let (mut paths, mut earlier) = (Vec::new(), before.files.iter().peekable());
        for (path, digest) in &self.files {
            while let Some((removed, _)) = earlier.next_if(|(other, _)| *other < path) {
                paths.push(removed.clone());
            }
            if earlier.next_if(|(other, _)| *other == path).is_none_or(|(_, then)| then != digest) {
                paths.push(path.clone());
            }
        }
        paths.extend(earlier.map(|(removed, _)| removed.clone()));
        paths
    }
}

/// The files in `folder` that are not ignored, as paths from `root`. Links to folders are not followed.
pub fn files_in(folder: &Path, root: &Path) -> Result<Vec<String>> {
    let in_repository = root.ancestors().any(|folder| folder.join(".git").exists());
    let walker = ignore::WalkBuilder::new(folder)
        .hidden(false)
        .ignore(false)
        .require_git(in_repository)
        .parents(in_repository || folder != root)
        .filter_entry(|entry| entry.depth() == 0 || !NEVER_SOURCE.iter().any(|name| entry.file_name() == *name))
        .build();
    // A folder that we may not list is one that the tests may not read either.
    let files =
        walker.flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file() || kind.is_symlink()));
    let paths: Vec<String> = files.take(MOST_FILES + 1).map(|entry| relative(entry.path(), root)).collect();
    if paths.len() > MOST_FILES {
        return Err(Problem::new(
            "too-many-files",
            format!("{} holds more than the limit of {MOST_FILES} files that are not ignored.", folder.display()),
            "Run in the project's own folder, or add what is not source to .gitignore.",
        ));
    }
    Ok(paths)
}

/// None for a file that has gone. A link to a file counts as that file, and any other link as its text.
fn hash(root: &Path, path: &str, cache: &HashCache, now: SystemTime) -> Option<(Option<String>, Digest)> {
    let full = root.join(path);
    let Some(meta) = fs::metadata(&full).ok().filter(Metadata::is_file) else {
        return fs::read_link(&full).ok().map(|target| (None, Digest::of(target.as_os_str().as_encoded_bytes())));
    };
    let stamp = stamp(&meta, now);
    if let Some((_, digest)) = cache.0.get(path).filter(|(known, _)| Some(known) == stamp.as_ref()) {
        return Some((stamp, digest.clone()));
    }
    if is_plan(&full) {
        return Some((stamp, Digest::of(PLAN_SCHEMA)));
    }
    match Digest::of_file(&full) {
        Ok(digest) => Some((stamp, digest)),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(_) => Some((None, Digest::of(format!("unreadable, {} bytes", meta.len())))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source_of(files: &[(&str, &str)], scope: &Scope) -> Vec<String> {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Tree::read(root.path(), scope, HashCache::default).unwrap().0.files.into_keys().collect()
    }

    #[test]
    fn leaves_out_what_is_ignored_documentation_and_our_records() {
        let files = [
            (".gitignore", "dist\n"),
            (".env", ""),
            ("dist/app.js", ""),
            ("README.md", ""),
            ("docs/site.js", ""),
            ("a.spec.ts-snapshots/page.md", ""),
            ("truegreen/accepted.json", ""),
            (".claude/settings.local.json", ""),
            ("src/truegreen/a.ts", ""),
            ("ci/parts", r#"{ "schema": "truegreen.shards/1" }"#),
            ("out/1/receipt.json", r#"{"payloadType":"application/vnd.in-toto+json","#),
            ("out/1/events.jsonl", ""),
            ("out/1/evidence/output.jsonl", ""),
            ("out/1/app.js", ""),
            ("till/receipt.json", "{}"),
            ("packages/a/test-results/.last-run.json", ""),
        ];
        assert_eq!(
            source_of(&files, &Scope::default()),
            [
                ".env",
                ".gitignore",
                "a.spec.ts-snapshots/page.md",
                "docs/site.js",
                "out/1/app.js",
                "src/truegreen/a.ts",
                "till/receipt.json"
            ]
        );
    }

    #[test]
    fn names_each_file_that_was_added_removed_or_changed() {
        // Each of four files is absent, or has one of two contents.
        let state = |number: u32, at: u32| number / 3u32.pow(at) % 3;
        let tree = |number| {
            let present = (0..4).filter(|at| state(number, *at) > 0);
            Tree { files: present.map(|at| (at.to_string(), Digest::of(state(number, at).to_string()))).collect() }
        };
        for (now, before) in (0..81).flat_map(|now| (0..81).map(move |before| (now, before))) {
            let differing = (0..4).filter(|at| state(now, *at) != state(before, *at)).map(|at| at.to_string());
            assert_eq!(tree(now).changes_since(&tree(before)), Vec::from_iter(differing));
        }
    }

    #[test]
    fn the_config_narrows_it_but_cannot_leave_itself_out() {
        let files =
            [("src/a.ts", ""), ("src/gen/b.ts", ""), ("src/c.md", ""), ("x.ts", ""), ("truegreen.config.yaml", "")];
        let scope = Scope::new(&["./src/".into()], &["src\\gen".into()], true).unwrap();
        assert_eq!(source_of(&files, &scope), ["src/a.ts", "src/c.md", "truegreen.config.yaml"]);
    }
}
