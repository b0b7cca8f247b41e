//! Rewrites a Playwright trace. Its text is redacted, and all that is not text is left out.

mod events;
mod markup;

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Write};
use std::path::Path;

use serde_json::Value;
use truegreen_evidence::text::count;
use truegreen_evidence::{Digest, Redactor, RunId};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use self::events::{Scrubber, learn_from};
use crate::{Made, Safe};

const LARGEST_ENTRY: u64 = 64 << 20;
const LARGEST_TRACE: u64 = 512 << 20;

enum Entry {
    /// One JSON value a line.
    Events(Vec<Value>),
    Json(Value),
    Text(String),
}

/// None for what is not text, or is too large.
fn read(archive: &mut ZipArchive<BufReader<File>>, name: &str) -> Option<Entry> {
    let mut text = String::new();
    archive.by_name(name).ok()?.take(LARGEST_ENTRY).read_to_string(&mut text).ok()?;
    if text.len() as u64 == LARGEST_ENTRY || text.contains('\0') {
        return None;
    }
    Some(if name.ends_with(".trace") || name.ends_with(".network") {
        Entry::Events(text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect())
    } else {
        serde_json::from_str(&text)
            .ok()
            .filter(|json: &Value| json.is_object() || json.is_array())
            .map_or(Entry::Text(text), Entry::Json)
    })
}

/// A resource is named by the hash of its contents, from which a short secret in it could be guessed.
fn new_names(names: &[String]) -> HashMap<String, String> {
    let salt = RunId::random();
    let renamed = |name: &str| {
        let hash = name.get(..40).filter(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
        Some((name.to_owned(), name.replace(hash, Digest::of_parts([salt.as_str(), hash]).short())))
    };
    names.iter().filter_map(|name| renamed(name.strip_prefix("resources/")?)).collect()
}

/// `typed` is what the test typed, which is also looked for in base64.
pub fn redact_trace(path: &Path, redactor: &Redactor, typed: &[String]) -> Made {
    let unreadable = |error: &dyn ToString| format!("it could not be read: {}", error.to_string());
    let file = File::open(path).map_err(|error| unreadable(&error))?;
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|error| unreadable(&error))?;
    if archive.decompressed_size().is_some_and(|size| size > LARGEST_TRACE.into()) {
        return Err(format!("it is larger than the limit of {} MB", LARGEST_TRACE >> 20));
    }
    let names: Vec<String> = archive.file_names().flatten().map(String::from).collect();

    // A cookie or a token is given away in one place, and then hidden in all.
    let mut redactor = redactor.clone();
    typed
        .iter()
        .filter(|value| value.len() >= events::SHORTEST_LEARNED)
        .for_each(|it| redactor.learn_value(it, "[typed]"));
    for name in &names {
        match read(&mut archive, name) {
            Some(Entry::Events(events)) => events.iter().for_each(|event| learn_from(event, "", &mut redactor)),
            Some(Entry::Json(json)) => learn_from(&json, "", &mut redactor),
            Some(Entry::Text(_)) | None => {}
        }
    }

    let scrubber = Scrubber { redactor: &redactor, new_names: &new_names(&names) };
    let is_safe = |text: &String| !markup::shows_a_secret(text, &redactor);
    let (mut written, mut left_out) = (ZipWriter::new(Cursor::new(Vec::new())), 0);
    for name in &names {
        let text = match read(&mut archive, name) {
            Some(Entry::Events(events)) => {
                Some(events.into_iter().filter_map(|event| Some(format!("{}\n", scrubber.event(event)?))).collect())
            }
            Some(Entry::Json(mut json)) => {
                scrubber.scrub(&mut json, "");
                Some(json.to_string()).filter(is_safe)
            }
            Some(Entry::Text(text)) => Some(scrubber.resource(name, &text)).filter(is_safe),
            None => None,
        };
        let Some(text) = text else {
            left_out += 1;
            continue;
        };
        let name = scrubber.renamed(name).unwrap_or_else(|| redactor.hide_values(name));
        written.start_file(name, SimpleFileOptions::default()).map_err(|error| error.to_string())?;
        written.write_all(text.as_bytes()).map_err(|error| error.to_string())?;
    }
    let gap = (left_out > 0)
        .then(|| format!("it lacks {} that could not be redacted, such as pictures", count(left_out, "file")));
    Ok(Safe { bytes: written.finish().map_err(|error| error.to_string())?.into_inner(), gap })
}
