//! Works out every change before it makes one, so that a file that cannot be read stops it with nothing written.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;
use truegreen_evidence::paths::relative;
use truegreen_evidence::{IoContext, Location, Problem, Result};
use truegreen_store::{replace, write_atomically};

use crate::draft::Draft;
use crate::manifest::Slot;
use crate::{Malformed, Manifest, Setting};

const BOM: &str = "\u{feff}";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    Added,
    Updated,
    Unchanged,
    Removed,
    /// The user wrote or edited it, so it stays as it is.
    Left,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(rename = "AgentChange")]
pub struct Change {
    /// From the project's root, or with `--user` from the home folder.
    pub file: String,
    /// The key or the table. Null for a whole file.
    pub part: Option<String>,
    pub change: ChangeKind,
}

/// A file's text before and after. None where there is no file.
type Write = (Option<String>, Option<String>);

pub struct Plan {
    pub changes: Vec<Change>,
    /// As it will be.
    pub manifest: Manifest,
    home: PathBuf,
    writes: BTreeMap<String, Write>,
}

fn read(path: &Path, name: &str) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Ok(text) => Ok(Some(text)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) if error.kind() == ErrorKind::InvalidData => Err(Problem::new(
            "bad-agent-config",
            format!("{name} is not UTF-8, so the agent cannot read it either. Nothing was written."),
            "Save it as UTF-8.",
        )),
        Err(error) => Err(Problem::io("read", path, &error)),
    }
}

fn write(path: &Path, text: Option<&str>) -> Result<()> {
    match text {
        // Two of the paths may be one file, through a link.
        None if !path.exists() => Ok(()),
        None => fs::remove_file(path).could_not("remove", path),
        Some(text) if path.exists() => replace(path, text.as_bytes()),
        Some(text) => {
            path.parent().map_or(Ok(()), fs::create_dir_all).could_not("create", path)?;
            write_atomically(path, text.as_bytes())
        }
    }
}

impl Plan {
    pub fn new(home: &Path, manifest: Manifest) -> Self {
        Self { changes: Vec::new(), manifest, home: home.to_owned(), writes: BTreeMap::new() }
    }

    pub fn put(&mut self, Setting { path, slot, value }: &Setting) -> Result<()> {
        self.edit(relative(path, &self.home), |draft| Ok(vec![(slot.clone(), draft.put(slot, value)?)]))
    }

    /// Takes our parts out of every file that none of the settings is in.
    pub fn keep_only(&mut self, kept: &[Setting]) -> Result<()> {
        let is_kept = |name: &&String| kept.iter().any(|setting| relative(&setting.path, &self.home) == **name);
        let others: Vec<String> = self.manifest.files.keys().filter(|name| !is_kept(name)).cloned().collect();
        others.into_iter().try_for_each(|name| self.edit(name, Draft::clear))
    }

    /// All the files and folders that it may touch.
    pub fn places(&self) -> impl Iterator<Item = &String> {
        self.writes.keys().chain(&self.manifest.folders)
    }

    fn edit(
        &mut self,
        name: String,
        work: impl FnOnce(&mut Draft) -> std::result::Result<Vec<(Slot, ChangeKind)>, Malformed>,
    ) -> Result<()> {
        let (before, now) = match self.writes.remove(&name) {
            Some(known) => known,
            None => read(&self.home.join(&name), &name).map(|text| (text.clone(), text))?,
        };
        let bom = if before.as_ref().is_some_and(|text| text.starts_with(BOM)) { BOM } else { "" };
        let text = now.map(|text| text.trim_start_matches(BOM).to_owned());
        let mut draft = Draft { text: text.clone(), owned: self.manifest.files.remove(&name).unwrap_or_default() };
        let changes = work(&mut draft).map_err(|Malformed { offset, what }| {
            let lead = draft.text.as_deref().and_then(|text| text.get(..offset)).unwrap_or_default();
            let column = lead.rsplit('\n').next().unwrap_or_default().chars().count() as u32 + 1;
            Problem::new("bad-agent-config", format!("{what}. Nothing was written."), "Mend that file, then try again.")
                .at(Location { file: name.clone(), line: lead.matches('\n').count() as u32 + 1, column })
        })?;
        for (slot, change) in changes {
            let part = match slot {
                Slot::File => None,
                Slot::Block => Some("mcp_servers.truegreen".to_owned()),
                Slot::Key(path) | Slot::Hook(path) => Some(path.join(".")),
                Slot::Default(_) | Slot::Holder(_) => continue,
            };
            // Several agents read the same skills.
            if !self.changes.iter().any(|known| known.file == name && known.part == part) {
                self.changes.push(Change { file: name.clone(), part, change });
            }
        }
        if !draft.owned.parts.is_empty() {
            self.manifest.files.insert(name.clone(), draft.owned);
        }
        self.writes.insert(name, (before, draft.text.map(|text| format!("{bom}{text}"))));
        Ok(())
    }

    /// If one write fails, those before it are taken back.
    pub fn apply(mut self, manifest_path: &Path) -> Result<()> {
        let own_name = relative(manifest_path, &self.home);
        let is_over = self.manifest.agents.is_empty();
        let written = self.writes.iter().filter(|(_, (_, after))| after.is_some()).map(|(name, _)| name);
        for name in written.chain([&own_name].into_iter().filter(|_| !is_over)) {
            let missing = Path::new(name).ancestors().skip(1).take_while(|it| !self.home.join(it).exists());
            self.manifest.folders.extend(missing.map(|folder| folder.to_string_lossy().into_owned()));
        }
        let record = serde_json::to_string_pretty(&self.manifest).map_err(Problem::internal)? + "\n";
        let (before, is_same) = (read(manifest_path, &own_name)?, Manifest::load(manifest_path)? == self.manifest);
        let own = (own_name, (before, (!is_over).then_some(record)));
        let writes = self.writes.into_iter().chain([own].into_iter().filter(|_| is_over || !is_same));
        let writes: Vec<(PathBuf, Write)> = writes
            .filter(|(_, (before, after))| before != after)
            .map(|(name, it)| (self.home.join(name), it))
            .collect();
        let result = writes.iter().enumerate().try_for_each(|(done, (path, (_, after)))| {
            write(path, after.as_deref()).inspect_err(|_| {
                writes[..done].iter().for_each(|(path, (before, _))| _ = write(path, before.as_deref()));
            })
        });
        // Only a folder that is empty can be removed.
        self.manifest.folders.iter().rev().for_each(|folder| _ = fs::remove_dir(self.home.join(folder)));
        result
    }
}
