//! The `.truegreen` folder: run folders, their index, the state, locks and caches. Also the user's signing key.

mod examine;
mod files;
mod index;
pub mod keys;
mod new_run;
mod output;
mod questions;
mod record;
mod scans;
mod state;

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use truegreen_evidence::{Digest, IoContext, Problem, RECEIPT_FILE, Result, RunId};

pub use examine::{Examined, RunStatus, examine_folder};
pub use files::{replace, write_atomically, write_file, write_new};
pub use index::RunSummary;
pub use new_run::NewRun;
pub use output::{EVIDENCE_FOLDER, TestOutput, read_output};
pub use questions::OpenQuestion;
pub use record::{ExaminedRecord, NewRecord};
pub use state::{MemoryKey, MemoryRow, RepairRow, State};

pub const FOLDER: &str = ".truegreen";

#[derive(Debug, Clone)]
pub struct Store {
    folder: PathBuf,
}

/// A lock on something that runs share. It is free again when this is dropped or the process ends.
pub struct Claim {
    _file: File,
}

impl Store {
    /// Touches nothing, so that reading works in a read-only project.
    pub fn of_project(root: &Path) -> Self {
        Self { folder: root.join(FOLDER) }
    }

    pub fn create(&self) -> Result<()> {
        for folder in ["runs", "live", "cache"].map(|name| self.folder.join(name)) {
            fs::create_dir_all(&folder).could_not("create", &folder)?;
        }
        let ignore = self.folder.join(".gitignore");
        if ignore.exists() { Ok(()) } else { write_atomically(&ignore, b"*\n") }
    }

    pub fn run_folder(&self, run: &RunId) -> PathBuf {
        self.folder.join("runs").join(run.as_str())
    }

    /// What a record names a run by.
    pub fn receipt_digest(&self, run: &RunId) -> Result<Digest> {
        let receipt = self.run_folder(run).join(RECEIPT_FILE);
        Digest::of_file(&receipt).could_not("read", &receipt)
    }

    /// Where a report or an export goes when no place is named.
    pub fn export_path(&self, name: &str) -> PathBuf {
        self.folder.join("exports").join(name)
    }

    /// Where a run's framework writes its files when it cannot have the usual folder. They are not redacted, so they stay
    /// out of the store.
    pub fn output_folder(&self, run: &RunId) -> PathBuf {
        std::env::temp_dir().join(format!("truegreen-output-{run}"))
    }

    /// The command that makes a resource holds a lock on this.
    pub fn resource_lock(&self, id: &str) -> PathBuf {
        self.live_file(Digest::of(id).short(), "making")
    }

    fn live_file(&self, name: &str, extension: &str) -> PathBuf {
        self.folder.join("live").join(format!("{name}.{extension}"))
    }

    fn run_ids(&self) -> Result<Vec<RunId>> {
        let folder = self.folder.join("runs");
        match fs::read_dir(&folder) {
            Ok(entries) => {
                Ok(entries.flatten().filter_map(|entry| RunId::parse(entry.file_name().to_str()?)).collect())
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            Err(error) => Err(Problem::io("read", &folder, &error)),
        }
    }

    /// `name` is an id, a prefix of one, or `last`.
    pub fn find(&self, name: &str) -> Result<RunId> {
        if name == "last" {
            let none = || Problem::new("no-runs", "This project has no runs yet.", "Start one with `truegreen run`.");
            return self.history()?.into_iter().next().map(|run| run.run_id).ok_or_else(none);
        }
        let mut ids = self.run_ids()?;
        ids.retain(|id| !name.is_empty() && id.as_str().starts_with(name));
        let (code, message) = match ids.len() {
            1 => return Ok(ids.remove(0)),
            0 => ("unknown-run", format!("No run has an id that starts with {name:?}.")),
            several => ("ambiguous-run", format!("{several} runs have an id that starts with {name:?}.")),
        };
        Err(Problem::new(code, message, "`truegreen history` lists the runs and their ids."))
    }

    /// Whether the run's supervisor is alive: it holds a lock for as long as it is.
    pub fn is_live(&self, run: &RunId) -> bool {
        File::open(self.live_file(run.as_str(), "lock"))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// Of any purpose. It reads no log, so it can be asked often.
    pub fn live_ids(&self) -> Vec<RunId> {
        let names =
            fs::read_dir(self.folder.join("live")).into_iter().flatten().flatten().map(|entry| entry.file_name());
        let mut ids: Vec<RunId> =
            names.filter_map(|name| RunId::parse(name.to_str()?.strip_suffix(".lock")?)).collect();
        ids.retain(|id| self.is_live(id));
        ids.sort();
        ids
    }

    /// When a run or a record was last added or removed.
    pub fn changed_at(&self) -> Option<std::time::SystemTime> {
        self.folder.join("runs").metadata().and_then(|it| it.modified()).ok()
    }

    /// Where a server of this project says how it is reached.
    pub fn server_file(&self) -> PathBuf {
        self.folder.join("serve.json")
    }

    /// Makes an id live, until the file is closed or the process ends.
    pub fn go_live(&self, run: &RunId) -> Result<File> {
        self.create()?;
        let path = self.live_file(run.as_str(), "lock");
        File::create(&path).and_then(|file| file.lock().map(|()| file)).could_not("lock", &path)
    }

    pub fn request_cancel(&self, run: &RunId) -> Result<()> {
        write_atomically(&self.live_file(run.as_str(), "cancel"), b"")
    }

    /// None while another run has it.
    pub fn claim(&self, resource: &str) -> Result<Option<Claim>> {
        let path = self.live_file(Digest::of(resource).short(), "claim");
        let file = File::create(&path).could_not("create", &path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Claim { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(Problem::io("lock", &path, &error)),
        }
    }

    /// Returns the bytes freed. The folder is renamed first, so that half a run is never taken for a run.
    pub fn remove(&self, run: &RunId) -> Result<u64> {
        let size = self.size(run);
        let (folder, trash) = (self.run_folder(run), self.folder.join("trash"));
        fs::create_dir_all(&trash).could_not("create", &trash)?;
        fs::rename(&folder, trash.join(run.as_str())).could_not("remove", &folder)?;
        fs::remove_dir_all(&trash).could_not("remove", &trash)?;
        let _ = fs::remove_dir_all(self.output_folder(run));
        self.remove_live_files(run);
        Ok(size)
    }

    pub fn remove_live_files(&self, run: &RunId) {
        for extension in ["lock", "cancel"] {
            let _ = fs::remove_file(self.live_file(run.as_str(), extension));
        }
    }

    pub fn size(&self, run: &RunId) -> u64 {
        let folders = [self.run_folder(run), self.output_folder(run)];
        let entries = folders.into_iter().flat_map(walkdir::WalkDir::new).flatten();
        entries.filter_map(|entry| entry.metadata().ok()).filter(|meta| meta.is_file()).map(|meta| meta.len()).sum()
    }

    /// A cache that is missing, damaged or of another version is simply not there.
    pub fn cached<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.cache_file(name)).ok()?).ok()
    }

    /// A cache that cannot be written costs time later, and nothing else.
    pub fn cache<T: Serialize>(&self, name: &str, value: &T) {
        let bytes = serde_json::to_vec(value).map_err(Problem::internal);
        if let Err(problem) = bytes.and_then(|bytes| write_atomically(&self.cache_file(name), &bytes)) {
            tracing::debug!(%problem, "cache not written");
        }
    }

    /// Of the caches whose names start with `prefix`, keeps the `kept` that were written last.
    pub fn trim_caches(&self, prefix: &str, kept: usize) {
        let entries = fs::read_dir(self.folder.join("cache")).into_iter().flatten().flatten();
        let mut entries: Vec<_> =
            entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix)).collect();
        entries.sort_by_cached_key(|entry| std::cmp::Reverse(entry.metadata().and_then(|meta| meta.modified()).ok()));
        for entry in entries.into_iter().skip(kept) {
            let _ = fs::remove_file(entry.path());
        }
    }

    fn cache_file(&self, name: &str) -> PathBuf {
        self.folder.join("cache").join(format!("{name}.v1.json"))
    }
}

fn now() -> String {
    humantime::format_rfc3339_micros(std::time::SystemTime::now()).to_string()
}
