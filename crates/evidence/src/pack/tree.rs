//! Choosing among the lines of an accessibility tree.

use std::collections::{BTreeSet, HashSet};

/// Stands where lines were left out.
pub const GAP: &str = "…";

/// A page says with these what went wrong.
const SPEAKING_ROLES: [&str; 6] = ["alert", "alertdialog", "dialog", "status", "progressbar", "log"];
const MOST_SPEAKING: usize = 5;
const NEIGHBOURS: usize = 3;

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn role(line: &str) -> &str {
    line.trim_start_matches([' ', '-', '\'']).split([' ', ':']).next().unwrap_or_default()
}

/// The positions of all lines: the nearest and what holds it, what the page announces, and then the rest by distance.
pub fn most_telling(lines: &[String], near: Option<usize>) -> Vec<usize> {
    let centre = near.or_else(|| lines.iter().position(|line| role(line) == "main")).unwrap_or(0);
    let mut by_distance: Vec<usize> = (0..lines.len()).filter(|at| lines[*at] != GAP).collect();
    // With no element to go by, a page is read from its start.
    by_distance.sort_by_key(|at| (near.is_none() && *at < centre, at.abs_diff(centre)));

    let mut depth = lines.get(centre).map_or(0, |line| indent(line));
    let holders = (0..centre).rev().filter(|at| {
        lines[*at] != GAP && indent(&lines[*at]) < depth && {
            depth = indent(&lines[*at]);
            true
        }
    });
    let speaking = by_distance.iter().filter(|at| SPEAKING_ROLES.contains(&role(&lines[**at]))).take(MOST_SPEAKING);
    let with_content = |at: &usize| *at..(*at + if lines[*at].ends_with(':') { 3 } else { 1 }).min(lines.len());
    let heading = lines.iter().position(|line| role(line) == "heading");

    let order = (by_distance.iter().copied().take(1))
        .chain(speaking.flat_map(with_content))
        .chain(by_distance.iter().copied().take(1 + 2 * NEIGHBOURS))
        .chain(heading)
        .chain(holders)
        .chain(by_distance.iter().copied());
    let mut seen = HashSet::new();
    order.filter(|at| lines[*at] != GAP && seen.insert(*at)).collect()
}

/// Those lines in their order, and where `near` now is.
pub fn excerpt(lines: &[String], kept: &[usize], near: Option<usize>) -> (Vec<String>, Option<usize>) {
    let (mut shown, mut place, mut next) = (Vec::new(), None, 0);
    for &at in kept.iter().collect::<BTreeSet<_>>() {
        shown.extend((at > next).then(|| GAP.to_owned()));
        place = place.or((Some(at) == near).then_some(shown.len()));
        shown.push(lines[at].clone());
        next = at + 1;
    }
    shown.extend((next > 0 && next < lines.len()).then(|| GAP.to_owned()));
    (shown, place)
}
