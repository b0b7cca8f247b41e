//! A temporary folder that goes away even when this process is killed.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;
use truegreen_evidence::{IoContext, Result};

const PREFIX: &str = "truegreen-revision-";
const LOCK_FILE: &str = "lock";

/// It waits for its input to close, which the system does when we end in any way. The last line names a process group
/// that is still at work in the folder. A server that is being ended may write there for a moment more.
const JANITOR: &str = r#"while read -r line; do group=$line; done
[ -n "$group" ] && kill -s KILL -- "-$group"
[ -e "$1" ] || exit 0
for pause in 1 1 3; do rm -rf -- "$1"; sleep "$pause"; done; rm -rf -- "$1""#;

pub struct Scratch {
    pub path: PathBuf,
    lock: Option<File>,
    folder: Option<TempDir>,
    janitor: Option<Child>,
}

impl Scratch {
    pub fn create() -> Result<Self> {
        let temporary = std::env::temp_dir();
        sweep(&temporary);
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir().could_not("create", &temporary)?;
        let path = dunce::canonicalize(folder.path()).could_not("read", folder.path())?;
        // It gets its name only once it is held, so that no sweep takes it for an abandoned one.
        let unnamed = path.join("new");
        let lock = File::create(&unnamed).and_then(|lock| lock.lock().map(|()| lock)).could_not("create", &unnamed)?;
        fs::rename(&unnamed, path.join(LOCK_FILE)).could_not("create", &path)?;
        Ok(Self { janitor: janitor(&path), path, lock: Some(lock), folder: Some(folder) })
    }

    /// Names the process group to end before the folder is removed.
    pub fn guard(&self, group: Option<u32>) {
        if let Some(mut input) = self.janitor.as_ref().and_then(|janitor| janitor.stdin.as_ref()) {
            let _ = writeln!(input, "{}", group.map(|group| group.to_string()).unwrap_or_default());
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        drop((self.lock.take(), self.folder.take()));
        self.janitor.iter_mut().for_each(|janitor| drop(janitor.wait()));
    }
}

fn janitor(folder: &Path) -> Option<Child> {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", JANITOR, "truegreen-janitor"]).arg(folder).current_dir("/");
    // Outside our group, it outlives a Ctrl-C and a kill of the whole job.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
}

/// Removes what was left where the janitor was killed too, or where there is no shell for one.
fn sweep(temporary: &Path) {
    let entries = fs::read_dir(temporary).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
        if File::open(entry.path().join(LOCK_FILE)).is_ok_and(|lock| lock.try_lock().is_ok()) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
