//! Where reports and exports are written.

use std::fs;
use std::path::PathBuf;

use truegreen_evidence::paths::relative;
use truegreen_evidence::{Digest, IoContext, Problem, Result};
use truegreen_source::is_script;
use truegreen_store::{FOLDER, write_file};

use crate::project::Project;
use crate::{Context, is_inside};

pub fn named(context: &Context, project: &Project, given: &str) -> Result<PathBuf> {
    let path = context.path(given)?;
    let why = match () {
        () if given.is_empty() => "is no name",
        () if is_inside(&path, &project.root.join(FOLDER).join("runs")) => "is among the signed runs",
        () if is_script(given) => "is a script",
        () => return Ok(path),
    };
    Err(Problem::bad_argument(format!("Nothing is written to {given:?}, which {why}."), "Name another place."))
}

pub fn write(project: &Project, files: impl IntoIterator<Item = (PathBuf, impl AsRef<[u8]>)>) -> Result<()> {
    let mut written = Vec::new();
    for (path, bytes) in files {
        // A link or a device, such as /dev/stdout, is written through.
        match path.symlink_metadata().is_ok_and(|it| !it.is_file()) {
            true => fs::write(&path, &bytes).could_not("write", &path)?,
            false => write_file(&path, bytes.as_ref())?,
        }
        let place = dunce::canonicalize(&path).ok().filter(|path| path.starts_with(&project.root));
        written.extend(place.map(|path| (relative(&path, &project.root), Digest::of(bytes))));
    }
    project.remember_written(written);
    Ok(())
}
