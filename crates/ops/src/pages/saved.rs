//! Scans that were saved, by us or by the user.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use truegreen_evidence::text::decode;
use truegreen_evidence::{IoContext, Problem, Result};
use truegreen_scan::{PageFinding, Report};

use crate::Context;
use crate::project::Project;

/// `name` is a file, or `last`.
pub fn named(context: &Context, project: &Project, name: &str) -> Result<Report> {
    if name != "last" {
        return read(&context.path(name)?, name);
    }
    let none = || Problem::new("no-scans", "This project has no earlier scan.", "Start with `truegreen scan URL`.");
    read(&project.store.scans().into_iter().next().ok_or_else(none)?, name)
}

/// The finding whose id starts so, in the scan that `from` names or else in the recent ones.
pub fn finding(context: &Context, project: &Project, id: &str, from: Option<&str>) -> Result<(PageFinding, Report)> {
    let named = from.map(|name| named(context, project, name)).transpose()?;
    for scan in named.into_iter().chain(recent(project).take_while(|_| from.is_none())) {
        let all = [&scan.findings, &scan.fixed, &scan.set_aside].into_iter().flatten();
        match all.filter(|finding| finding.id.starts_with(id)).collect::<Vec<_>>()[..] {
            [] => {}
            [finding] => return Ok((finding.clone(), scan)),
            _ => {
                let message = format!("Several findings have an id that starts with {id:?}.");
                return Err(Problem::bad_argument(message, "Give more of the id."));
            }
        }
    }
    let place = from.unwrap_or("this project's recent scans");
    let message = format!("No finding in {place} has an id that starts with {id:?}.");
    Err(Problem::new("unknown-finding", message, "`truegreen scan URL` prints the ids."))
}

/// Ours, newest first.
fn recent(project: &Project) -> impl Iterator<Item = Report> {
    project.store.scans().into_iter().filter_map(|path: PathBuf| read(&path, "").ok())
}

fn read(path: &Path, name: &str) -> Result<Report> {
    let bytes = std::fs::read(path).could_not("read", path)?;
    let unfit = |why: String| {
        Problem::new(
            "bad-scan",
            format!("{name} is no saved scan: {why}."),
            "Save one with `truegreen scan URL --format json > FILE`.",
        )
    };
    let document: Value =
        serde_json::from_str(&decode(&bytes)).map_err(|error| unfit(format!("it is not JSON ({error})")))?;
    match document["schema"].as_str().and_then(|schema| schema.strip_prefix("truegreen.scan/")) {
        Some("1") if document["findings"].is_array() => {
            Report::deserialize(&document).map_err(|error| unfit(error.to_string()))
        }
        Some("1") => Err(unfit("it has no `findings`".to_owned())),
        Some(version) => Err(Problem::newer_format(name, version, 1)),
        None => Err(unfit("its `schema` is not that of a scan".to_owned())),
    }
}
