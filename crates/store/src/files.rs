//! Writing a file so that no kill and no full disk leaves half of it.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use truegreen_evidence::{IoContext, Problem, Result};

/// The file is wholly old or wholly new, whenever the process ends.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let file = staged(path, bytes, 0o666)?;
    file.persist(path).map(drop).map_err(|failed| Problem::io("write", path, &failed.error))
}

/// Like `write_atomically`, for a file of the user's: its permissions stay, and so does a link to it.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let path = &fs::canonicalize(path).could_not("write", path)?;
    // Renaming would get round the file's own permissions.
    let permissions =
        File::options().append(true).open(path).and_then(|file| file.metadata()).could_not("write", path)?;
    let file = staged(path, bytes, 0o600)?;
    let settled = file.as_file().set_permissions(permissions.permissions()).and_then(|()| file.as_file().sync_all());
    settled.could_not("write", path)?;
    file.persist(path).map(drop).map_err(|failed| Problem::io("write", path, &failed.error))
}

/// A file in a place of the user's choosing, with its folder. One that is there is replaced as theirs.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).could_not("create", folder)?;
    if path.exists() { replace(path, bytes) } else { write_atomically(path, bytes) }
}

/// Like `write_atomically`, but leaves a file that is already there. Returns whether it wrote.
pub fn write_new(path: &Path, bytes: &[u8], mode: u32) -> Result<bool> {
    let file = staged(path, bytes, mode)?;
    // After a power cut, an empty signing key would stop every run.
    file.as_file().sync_data().could_not("write", path)?;
    match file.persist_noclobber(path) {
        Ok(_) => Ok(true),
        Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(failed) => Err(Problem::io("write", path, &failed.error)),
    }
}

fn staged(
    path: &Path,
    bytes: &[u8],
    #[cfg_attr(not(unix), allow(unused))] mode: u32,
) -> Result<tempfile::NamedTempFile> {
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new().make_in(folder, |path| options.open(path)).could_not("write", path)?;
    file.as_file_mut().write_all(bytes).could_not("write", path)?;
    Ok(file)
}
