//! The small JSON files under `truegreen/` that a team commits.

use std::path::Path;
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use truegreen_evidence::text::decode;
use truegreen_evidence::{Digest, IoContext, Location, Problem, Result, Written};

pub(crate) const VERSION: u32 = 1;

pub struct Shared<T> {
    /// From the project's root.
    pub file: String,
    pub digest: Digest,
    pub content: T,
}

/// RFC 3339 in UTC, so that it sorts as text.
pub fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}

pub fn to_json(content: &impl Serialize) -> String {
    serde_json::to_string_pretty(content).expect("it is plain data") + "\n"
}

/// `noun` is what the file holds.
pub fn read_json<T: DeserializeOwned>(root: &Path, file: String, noun: &str) -> Result<Shared<T>> {
    let bytes = std::fs::read(root.join(&file)).could_not("read", &root.join(&file))?;
    let written = Written { file, text: decode(&bytes).into_owned() };
    let version = serde_json::from_str::<Value>(&written.text).ok().and_then(|it| it["version"].as_u64());
    written.check_version(version.map(|it| it.try_into().unwrap_or(u32::MAX)), VERSION)?;
    let content = serde_json::from_str(&written.text).map_err(|error| {
        let [line, column] = [error.line(), error.column()].map(|number| number.max(1) as u32);
        let help = "Mend that line, as after a merge conflict, or restore the file from git.";
        let problem = Problem::new(&format!("bad-{noun}"), format!("The {noun} cannot be read: {error}."), help);
        problem.at(Location { file: written.file.clone(), line, column })
    })?;
    Ok(Shared { file: written.file, digest: Digest::of(bytes), content })
}

/// In the order of their names. `is_wanted` gets a name less its `.json`.
pub(crate) fn read_folder<T: DeserializeOwned>(
    root: &Path,
    folder: &str,
    noun: &str,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Vec<Shared<T>>> {
    let entries = match std::fs::read_dir(root.join(folder)) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.could_not("read", &root.join(folder))?,
    };
    let mut names: Vec<String> = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| !name.starts_with('.') && name.strip_suffix(".json").is_some_and(&is_wanted));
    names.sort();
    names.iter().map(|name| read_json(root, format!("{folder}/{name}"), noun)).collect()
}
