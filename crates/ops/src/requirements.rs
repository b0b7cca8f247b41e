//! Finds and reads the files of requirements.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use truegreen_evidence::paths::{is_within, relative};
use truegreen_evidence::text::decode;
use truegreen_evidence::{Digest, IoContext, Problem, Result, Written};
use truegreen_gate::Catalog;
use truegreen_source::git;

use crate::Context;
use crate::project::Project;

const LARGEST_FILE: u64 = 10 << 20;

#[derive(Default)]
pub(crate) struct Requirements {
    pub catalog: Catalog,
    /// From the root, as are the paths that were named.
    pub files: BTreeMap<String, Digest>,
    named: Vec<String>,
    /// How a command names the same ones, with a space in front. Empty for the config's.
    pub flag: String,
}

fn holds_requirements(name: &str) -> bool {
    let name = name.rsplit('/').next().unwrap_or(name).to_lowercase();
    [".yaml", ".yml", ".json"].iter().any(|ending| name.ends_with(ending))
        && !name.starts_with('.')
        && !name.contains(".case.")
}

fn files_at(path: &Path) -> std::io::Result<Vec<std::path::PathBuf>> {
    let path = dunce::canonicalize(path)?;
    let is_kept = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules")
    };
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(path).follow_links(true).into_iter().filter_entry(is_kept) {
        let entry = entry?;
        let is_wanted = entry.depth() == 0 || holds_requirements(&entry.file_name().to_string_lossy());
        files.extend((entry.file_type().is_file() && is_wanted).then(|| entry.into_path()));
    }
    Ok(files)
}

fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

impl Requirements {
    /// Those at `given`, from the current folder, or else the config's.
    pub fn load(context: &Context, project: &Project, given: &[String]) -> Result<Self> {
        let (mut paths, mut named) = (BTreeSet::new(), Vec::new());
        for name in if given.is_empty() { project.config.requirements.all() } else { given } {
            let path =
                if given.is_empty() { project.root.join(name.replace('\\', "/")) } else { context.path(name)? };
            paths.extend(files_at(&path).map_err(|error| {
                let message = format!("The requirements at {name} cannot be read: {error}.");
                let help = "Name a YAML or JSON file, or a folder of them. `truegreen init requirement` prints one.";
                match given.is_empty() {
                    true => project.config.written.problem("bad-config", &["requirements", name], message, help),
                    false => Problem::bad_argument(message, help),
                }
            })?);
            named.push(relative(&dunce::canonicalize(&path).unwrap_or(path), &project.root));
        }
        let (mut files, mut texts) = (BTreeMap::new(), Vec::new());
        for path in paths {
            let file = relative(&path, &project.root);
            context.path(&path.to_string_lossy())?;
            if path.metadata().could_not("read", &path)?.len() > LARGEST_FILE {
                let message = format!("{file} is larger than the limit of {} MB.", LARGEST_FILE >> 20);
                return Err(Problem::new("bad-requirements", message, "Split it into a folder of files."));
            }
            let bytes = std::fs::read(&path).could_not("read", &path)?;
            files.insert(file.clone(), Digest::of(&bytes));
            texts.push(Written { file, text: decode(&bytes).into_owned() });
        }
        let flag = given.iter().map(|path| format!(" --requirements {}", quoted(path))).collect();
        let catalog = Catalog::parse(&texts)?;
        for claim in catalog.requirements.iter().flat_map(|it| &it.claims) {
            let wrong =
                |problem: Problem| Problem { code: "bad-requirements".into(), ..problem }.at(claim.location.clone());
            claim
                .profiles
                .iter()
                .try_for_each(|name| project.config.declared().profile(name).map(drop).map_err(wrong))?;
        }
        Ok(Self { catalog, files, named, flag })
    }

    /// None where neither the caller nor the config names any.
    pub fn if_named(context: &Context, project: &Project, given: &[String]) -> Result<Option<Self>> {
        let is_named = !given.is_empty() || !project.config.requirements.all().is_empty();
        is_named.then(|| Self::load(context, project, given)).transpose()
    }

    /// As they were at a commit. What could not be read then asked for nothing.
    pub fn at(&self, project: &Project, commit: &str) -> Result<Catalog> {
        let is_one = |file: &str| {
            self.named.iter().any(|path| file == path || (is_within(file, path) && holds_requirements(file)))
        };
        let mut earlier = git::earlier_files(&project.root, commit, is_one)?;
        for file in self.files.keys() {
            earlier.entry(file.clone()).or_insert_with(|| std::fs::read(project.root.join(file)).ok());
        }
        let written =
            |(file, bytes): (String, Option<Vec<u8>>)| Some(Written { file, text: decode(&bytes?).into_owned() });
        Ok(Catalog::parse(&Vec::from_iter(BTreeMap::from_iter(earlier).into_iter().filter_map(written)))
            .unwrap_or_default())
    }

    /// The position of the requirement that a person names.
    pub fn find(&self, id: &str) -> Result<usize> {
        self.catalog.position(id).ok_or_else(|| {
            let unknown = self.catalog.unknown_requirement(id);
            let none = "Name the files under `requirements` in truegreen.config.yaml, or with `--requirements`.";
            Problem::new("unknown-requirement", unknown.message, unknown.help.unwrap_or(none.into()))
        })
    }
}
