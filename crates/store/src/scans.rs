//! The last few scans, for `repro` and `--baseline last`.

use std::fs;
use std::path::PathBuf;

use truegreen_evidence::{IoContext, Result};

use crate::{Store, write_atomically};

const SCANS_KEPT: usize = 20;

impl Store {
    /// Newest first.
    pub fn scans(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.folder.join("scans")).into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> =
            entries.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|it| it == "json")).collect();
        paths.sort_by(|a, b| b.cmp(a));
        paths
    }

    /// Where the next one goes. Its name is the time.
    pub fn next_scan(&self) -> PathBuf {
        self.folder.join("scans").join(format!("{}.json", crate::now().replace([':', '-', '.'], "")))
    }

    pub fn keep_scan(&self, path: &std::path::Path, json: &str) -> Result<()> {
        self.create()?;
        fs::create_dir_all(self.folder.join("scans")).could_not("create", path)?;
        write_atomically(path, json.as_bytes())?;
        self.scans().iter().skip(SCANS_KEPT).for_each(|old| drop(fs::remove_file(old)));
        Ok(())
    }
}
