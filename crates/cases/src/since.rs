//! Whether the cases ask for less than they did at an earlier revision.

use std::collections::HashMap;

use truegreen_evidence::Location;
use truegreen_evidence::text::shorten;

use crate::Case;
use crate::case::{branches, is_assertion};
use crate::checks::{Check, EXPECTED, Test};
use crate::doubts::anchor;
use crate::tree::Node;

/// A rule's code, where, and what happened.
type Weakening = (&'static str, Location, String);

struct Asserted<'a> {
    node: &'a Node,
    check: &'static Check,
    subject: String,
    /// It stands within an `if`.
    is_guarded: bool,
}

impl Asserted<'_> {
    fn says(&self) -> String {
        let expected = self.node.get(EXPECTED).map(|it| format!(" {}", anchor(it))).unwrap_or_default();
        format!("{} {}{expected}", self.subject, self.check.verb(self.check.is_negated(self.node)))
    }

    fn strength(&self) -> u8 {
        match self.check.test {
            _ if self.check.is_negated(self.node) && self.check.test != Test::Exists => 0,
            Test::Exists => 1,
            Test::Contains | Test::Matches => 2,
            Test::Equals | Test::Empty => 3,
        }
    }
}

fn asserted(case: &Case) -> Vec<Asserted<'_>> {
    let steps = case.reach(case.root().list("steps"));
    let conditions = steps.iter().filter(|step| step.get("condition").is_some());
    let guarded: std::collections::HashSet<&Location> =
        conditions.flat_map(|step| branches(step)).flat_map(|branch| case.reach(branch)).map(|step| &step.at).collect();
    let assertions = steps.iter().filter(|step| is_assertion(step)).filter_map(|step| {
        let node = step.get("assertion")?;
        let check = Check::of(node)?;
        Some(Asserted { node, check, subject: check.subject.words(node), is_guarded: guarded.contains(&step.at) })
    });
    assertions.collect()
}

/// `before` and `now` are all the cases whose files, or whose flows' files, differ.
pub fn weakenings(before: &[Case], now: &[Case]) -> Vec<Weakening> {
    let by_file: HashMap<&str, &Case> = now.iter().map(|case| (case.file.as_str(), case)).collect();
    let mut new: Vec<&Case> = now.iter().filter(|case| !before.iter().any(|old| old.file == case.file)).collect();
    let mut found = Vec::new();
    for old in before.iter().filter(|old| old.mistakes.is_empty() && old.skip().is_none()) {
        let is_it_moved = |case: &&Case| case.title() == old.title() || anchor(case.root()) == anchor(old.root());
        let same = by_file
            .get(old.file.as_str())
            .copied()
            .or_else(|| new.iter().position(is_it_moved).map(|at| new.remove(at)));
        match same {
            None => found.push((
                "test-removed",
                Location::start_of(&old.file),
                format!("The case {:?} is gone.", old.title()),
            )),
            // It fails to load, which speaks for itself.
            Some(case) if !case.mistakes.is_empty() => {}
            Some(case) if case.skip().is_some() => {
                found.push((
                    "skip-added",
                    Location::start_of(&case.file),
                    format!("The case {:?} is now skipped.", case.title()),
                ));
            }
            Some(case) => compare(asserted(old), asserted(case), &case.file, &mut found),
        }
    }
    found
}

fn compare<'a>(mut old: Vec<Asserted<'a>>, mut new: Vec<Asserted<'a>>, file: &str, found: &mut Vec<Weakening>) {
    let likenesses: [fn(&Asserted) -> String; 3] = [
        |it| it.says(),
        |it| it.subject.clone(),
        // A locator may have been mended.
        |it| format!("{} {:?}", it.check.name, it.node.get(EXPECTED).map(anchor)),
    ];
    for (round, likeness) in likenesses.into_iter().enumerate() {
        let mut open: HashMap<String, Vec<Asserted>> = HashMap::new();
        new.drain(..).rev().for_each(|it| open.entry(likeness(&it)).or_default().push(it));
        old.retain(|was| {
            let Some(is) = open.get_mut(&likeness(was)).and_then(Vec::pop) else { return true };
            let change = format!("It expected {}, and now {}.", shorten(&was.says(), 150), shorten(&is.says(), 150));
            let weakening = match () {
                () if is.is_guarded && !was.is_guarded => {
                    Some(("guard-added", "This assertion now stands within an `if`.".into()))
                }
                () if is.strength() < was.strength() => Some(("matcher-loosened", change)),
                () if round == 1 && is.strength() == was.strength() => Some(("expectation-changed", change)),
                () => None,
            };
            found.extend(weakening.map(|(code, message)| (code, is.node.at.clone(), message)));
            false
        });
        new.extend(open.into_values().flatten());
        new.sort_by(|a, b| a.node.at.cmp(&b.node.at));
    }
    let gone = |was: &Asserted| format!("The case no longer expects {}.", shorten(&was.says(), 200));
    found.extend(old.iter().map(|was| ("assertion-removed", Location::start_of(file), gone(was))));
}
