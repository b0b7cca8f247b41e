//! Did a change weaken the tests? Compares what each test checks at two revisions.

mod compare;
mod inventory;
mod selection;
mod strength;

use std::collections::BTreeSet;

use truegreen_evidence::text::{decode, shorten};
use truegreen_evidence::{Digest, Location, Reason};
use truegreen_source::{Overlay, Workspace, is_snapshot};

use crate::may_hold_tests;
use crate::rules::others::SNAPSHOT_CHANGED;

pub struct Revisions<'a> {
    pub before: &'a Workspace,
    pub now: &'a Workspace,
    /// The files that differ, as they were before.
    pub changed: &'a Overlay,
    /// The files that there are now.
    pub files: &'a [String],
}

pub fn weakenings(revisions: &Revisions) -> Vec<Reason> {
    let Revisions { before, now, changed, files } = *revisions;
    let mut reasons = Vec::new();
    if changed.keys().any(|file| truegreen_source::is_script(file)) {
        let earlier_files: BTreeSet<&String> = files
            .iter()
            .filter(|file| !changed.contains_key(*file))
            .chain(changed.iter().filter(|(_, old)| old.is_some()).map(|(file, _)| file))
            .collect();
        let earlier_files: Vec<String> = earlier_files.into_iter().cloned().collect();
        let tests = |workspace, files: &[String]| {
            inventory::take(workspace, &files.iter().filter(|file| may_hold_tests(file)).cloned().collect::<Vec<_>>())
        };
        let (old, new) = crate::in_parallel(|| (tests(before, &earlier_files), tests(now, files)));
        // The tests of a file that does not parse are not known to be gone.
        let present: BTreeSet<&String> = files.iter().collect();
        let old: Vec<_> = old
            .into_iter()
            .filter(|test| !present.contains(&test.location.file) || now.module(&test.location.file).is_ok())
            .collect();
        let pairs = compare::pair(&old, &new);
        reasons.extend(compare::weakenings(&old, &new, &pairs));
        reasons.extend(selection::narrowings(
            (before, &earlier_files),
            (now, files),
            pairs.iter().map(|&(a, b)| (&old[a], &new[b])),
        ));
    }
    reasons.extend(changed_snapshots(revisions));
    reasons.sort_by(|a, b| (&a.location, &a.code).cmp(&(&b.location, &b.code)));
    let mut said = std::collections::HashSet::new();
    reasons.retain(|reason| said.insert(reason.id.clone()));
    reasons
}

/// Of the tests that were declared at these places. A check that moved to another test is lost to them.
pub fn weakenings_of_tests(before: &Workspace, now: &Workspace, places: &[Location]) -> Vec<Reason> {
    let files = Vec::from_iter(BTreeSet::from_iter(places.iter().map(|place| place.file.clone())));
    let (old, new) = crate::in_parallel(|| (inventory::take(before, &files), inventory::take(now, &files)));
    let stands_at =
        |test: &inventory::Entry, at: &Location| (&test.location.file, test.location.line) == (&at.file, at.line);
    // Where a test cannot be found, any in its file may be it.
    let is_meant = |test: &inventory::Entry| {
        let is_lost = |at: &Location| at.file == test.location.file && !old.iter().any(|other| stands_at(other, at));
        places.iter().any(|at| stands_at(test, at) || is_lost(at))
    };
    let pairs = compare::pair(&old, &new);
    let of_one = |(position, test): (usize, &inventory::Entry)| match pairs.iter().find(|pair| pair.0 == position) {
        Some(&(_, partner)) => compare::weakenings(std::slice::from_ref(test), &new[partner..=partner], &[(0, 0)]),
        None => compare::weakenings(std::slice::from_ref(test), &[], &[]),
    };
    old.iter().enumerate().filter(|(_, test)| is_meant(test)).flat_map(of_one).collect()
}

fn changed_snapshots(revisions: &Revisions) -> Vec<Reason> {
    let snapshots = || revisions.changed.iter().filter(|(file, _)| is_snapshot(file));
    let added: Vec<Vec<u8>> =
        snapshots().filter(|(_, old)| old.is_none()).filter_map(|(file, _)| revisions.now.bytes(file)).collect();
    let describe = |(file, old): (&String, &Option<Vec<u8>>)| {
        let (old, new) = (old.as_ref()?, revisions.now.bytes(file));
        let (line, message) = match &new {
            None if added.contains(old) => return None,
            None => (1, format!("The snapshot {file} is gone.")),
            Some(new) if old.contains(&0) || new.contains(&0) => {
                (1, format!("The snapshot {file} changed, from {} to {} bytes.", old.len(), new.len()))
            }
            Some(new) => {
                let (old, new) = (decode(old), decode(new));
                let padded = |text| str::lines(text).map(Some).chain([None]);
                let (line, (old, new)) =
                    (1..).zip(padded(&old).zip(padded(&new))).find(|(_, (old, new))| old != new)?;
                let shown = |line: Option<&str>| {
                    line.map_or("nothing".to_owned(), |line| format!("`{}`", shorten(line.trim(), 120)))
                };
                (line, format!("The snapshot {file} changed. Was: {}. Now: {}.", shown(old), shown(new)))
            }
        };
        Some(
            SNAPSHOT_CHANGED
                .reason(message)
                .at(Location { file: file.clone(), line, column: 1 }, Digest::of(new.unwrap_or_default()).short()),
        )
    };
    snapshots().filter_map(describe).collect()
}
