//! What the gate weighs besides runs: git, the ledger, and what `prove` found.

use std::collections::{BTreeSet, HashSet};

use truegreen_environment::Resource;
use truegreen_evidence::{RecordKind, Result};
use truegreen_gate::{Item, Run};
use truegreen_source::{Overlay, Workspace, git, is_script, is_snapshot, is_spec};
use truegreen_store::Store;

use crate::signed::{Signed, records_where};
use crate::verify::Present;

/// The files of the tests that differ from the last commit. None where there is none.
pub fn uncommitted(present: &Present, runs: &[Run]) -> Option<Vec<String>> {
    let root = &present.project.root;
    let changed = git::changed_files(root, "HEAD").ok()?;
    let mut own: HashSet<&str> = runs.iter().map(|run| run.suite.config.as_str()).filter(|it| is_script(it)).collect();
    own.extend(runs.iter().flat_map(|run| run.tally.plan()).map(|test| test.file.as_str()));
    let (plain, others): (Vec<&String>, Vec<&String>) =
        changed.iter().partition(|file| own.contains(file.as_str()) || is_spec(file) || is_snapshot(file));
    let mut files: BTreeSet<&str> = plain.into_iter().map(String::as_str).collect();
    let scripts: Vec<&String> =
        others.into_iter().filter(|file| is_script(file) && present.source.files.contains_key(*file)).collect();
    let workspace = Workspace::new(root, Overlay::new());
    if !scripts.is_empty() {
        let loaded = workspace.reach_of(own.iter().copied());
        files.extend(scripts.into_iter().map(String::as_str).filter(|file| loaded.contains(file)));
    }
    // Git says nothing of what it ignores.
    let scope = present.project.config.scope();
    files.extend(own.iter().filter(|file| scope.covers(file) && !present.source.files.contains_key(**file)));
    Some(files.into_iter().map(str::to_owned).collect())
}

pub fn leftovers(store: &Store) -> Result<Vec<Item>> {
    let item = |it: Resource| Item { words: format!("{} {}", it.hook, it.id), id: it.id, location: None };
    Ok(Resource::all(store)?.into_iter().filter(|it| !store.is_live(&it.run)).map(item).collect())
}

/// On this source, by the latest word on each fault.
pub fn survivors(present: &Present) -> Result<Vec<Item>> {
    let records =
        records_where(&present.project.store, |it| it.kind == RecordKind::Prove && it.source == present.digest)?;
    let (mut told, mut survivors) = (HashSet::new(), Vec::new());
    for proof in records.filter_map(|record| Signed::read(&record)) {
        for fault in proof["faults"].as_array().into_iter().flatten().filter(|it| it["result"] != "not-delivered") {
            let text = |name: &str| fault[name].as_str().unwrap_or_default();
            if told.insert(text("id").to_owned()) && text("result") == "survived" {
                let location = serde_json::from_value(fault["location"].clone()).ok();
                survivors.push(Item {
                    id: text("id").to_owned(),
                    words: format!("a test {}", text("message")),
                    location,
                });
            }
        }
    }
    Ok(survivors)
}
