//! Runs as folders outside the store: writing one to upload, and finding those that were downloaded.

use std::fs;
use std::path::{Path, PathBuf};

use truegreen_evidence::{EVENTS_FILE, IoContext, Problem, RECEIPT_FILE, Result, RunId};
use truegreen_source::is_receipt;
use truegreen_store::{EVIDENCE_FOLDER, FOLDER, Store, write_file};
use walkdir::WalkDir;

use crate::Context;
use crate::project::Project;

/// Either file will do, so that a run that has lost the other is still found and named.
fn holds_a_run(folder: &Path) -> bool {
    let starts_a_log = |mut file: fs::File| {
        let mut head = [0; 9];
        std::io::Read::read_exact(&mut file, &mut head).is_ok() && head == *br#"{"seq":1,"#
    };
    is_receipt(&folder.join(RECEIPT_FILE)) || fs::File::open(folder.join(EVENTS_FILE)).is_ok_and(starts_a_log)
}

/// The folders of the runs at or below `path`, in order. A file stands for the run that it belongs to.
pub fn runs_in(path: &Path) -> Vec<PathBuf> {
    if path.is_file() {
        let is_of_a_run = path.ends_with(RECEIPT_FILE) || path.ends_with(EVENTS_FILE);
        return path.parent().filter(|_| is_of_a_run).map(Path::to_owned).into_iter().collect();
    }
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| {
        entry.file_type().is_dir() && ![".git", "node_modules"].iter().any(|name| entry.file_name() == *name)
    });
    entries.flatten().map(|entry| entry.path().to_owned()).filter(|folder| holds_a_run(folder)).collect()
}

pub struct OutFolder(PathBuf);

impl OutFolder {
    /// Takes an earlier run out at once, so that it is not uploaded for this one if this one is killed.
    pub fn clear(context: &Context, project: &Project, given: &str) -> Result<Self> {
        let folder = context.path(given)?;
        let refuse = |why: &str| Err(Problem::bad_argument(format!("{given} {why}."), "Give `--out` a new folder."));
        if dunce::canonicalize(&folder).is_ok_and(|real| real.starts_with(project.root.join(FOLDER).join("runs"))) {
            return refuse("is where the project's runs are stored");
        }
        // The log is the last to go and the first to come, so that what a kill leaves is still known for a run.
        let names = [RECEIPT_FILE, EVIDENCE_FOLDER, EVENTS_FILE];
        if let Some(name) = names.iter().find(|name| folder.join(name).exists()).filter(|_| !holds_a_run(&folder)) {
            return refuse(&format!("holds {name}, which is no run's and would be lost"));
        }
        fs::create_dir_all(&folder).could_not("create", &folder)?;
        for path in names.map(|name| folder.join(name)).iter().filter(|path| path.exists()) {
            if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.could_not("remove", path)?;
        }
        Ok(Self(folder))
    }

    /// The receipt goes last, so a folder that has one is whole.
    pub fn fill(self, store: &Store, run: &RunId) -> Result<()> {
        let from = store.run_folder(run);
        let entries = WalkDir::new(&from).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        let mut files: Vec<PathBuf> = entries.map(|entry| entry.path().to_owned()).collect();
        files.sort_by_key(|file| (file.ends_with(RECEIPT_FILE), !file.ends_with(EVENTS_FILE)));
        for file in files {
            let copy = self.0.join(file.strip_prefix(&from).map_err(Problem::internal)?);
            let copied = fs::read(&file).could_not("read", &file).and_then(|bytes| write_file(&copy, &bytes));
            copied.map_err(|it| Problem { message: format!("Run {run} is stored, but not its copy. {it}"), ..it })?;
        }
        Ok(())
    }
}
