//! Adds up runs, oldest first. The latest word on a test stands. Any run can fail it, and only one that earns can pass it.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use truegreen_evidence::gate::Showing;
use truegreen_evidence::{
    AppServer, CheckEnding, ClaimCheck, FailureClass, Links, Location, PlannedTest, RunId, SuiteRef, Tally, TestId,
    TestStatus,
};

use crate::{Catalog, ClaimRef};

/// A run of the present source.
pub struct Run<'a> {
    pub id: &'a RunId,
    pub suite: &'a SuiteRef,
    pub tally: &'a Tally,
    /// Whether its passes count.
    pub earns: bool,
    /// The position of the required suite that it is a run of.
    pub required: Option<usize>,
    /// It is about a deployed app, so it speaks only for the claims that name its profile.
    pub is_elsewhere: bool,
    /// The positions of the requirements that had another text then.
    pub outdated: Vec<usize>,
}

/// What qualifies a pass. A test or a claim has a mark only if each of its passes has it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Marks {
    pub warm: bool,
    pub reused_server: bool,
    pub accepted: bool,
    pub gap: bool,
}

impl Marks {
    pub fn or_better(self, other: Self) -> Self {
        Self {
            warm: self.warm && other.warm,
            reused_server: self.reused_server && other.reused_server,
            accepted: self.accepted && other.accepted,
            gap: self.gap && other.gap,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Word {
    Nothing,
    /// It passed, or was skipped on purpose.
    Covered(Marks),
    Doubted,
    Failed,
}

pub(crate) struct Sighting<'a> {
    pub claim: ClaimRef,
    pub check: &'a ClaimCheck,
    pub run: &'a Run<'a>,
    pub showing: Showing,
    pub marks: Marks,
}

/// One test of one suite, under one profile.
pub(crate) struct Standing<'a> {
    pub test: &'a PlannedTest,
    pub word: Word,
    /// The run whose word that is.
    pub run: &'a Run<'a>,
    pub has_failed: bool,
    pub sightings: Vec<Sighting<'a>>,
}

/// A link that names nothing, with the links of its test. A claim's has its check.
pub(crate) type Stray<'a> = (&'a Links, Option<&'a ClaimCheck>);

#[derive(Default)]
pub(crate) struct Standings<'a> {
    pub all: Vec<Standing<'a>>,
    pub strays: BTreeMap<(&'a Location, &'a str), Stray<'a>>,
    /// Each suite with the position of the required one that it is, and its tests' positions in `all`.
    suites: Vec<(&'a SuiteRef, Option<usize>, FxHashMap<&'a TestId, usize>)>,
}

impl<'a> Standing<'a> {
    fn see(&mut self, mut new: Sighting<'a>, earlier: &mut Vec<Sighting<'a>>) {
        let Some(position) = earlier.iter().position(|old| old.claim == new.claim) else {
            return self.sightings.push(new);
        };
        let old = earlier.swap_remove(position);
        match (old.showing, new.showing) {
            (Showing::Passed, Showing::Passed) => new.marks = new.marks.or_better(old.marks),
            (Showing::Failed, Showing::Passed) => self.has_failed = true,
            // Only a proof takes a failure back, and only a failure a proof.
            (Showing::Passed | Showing::Failed, other) if other != Showing::Failed => new = old,
            _ => {}
        }
        self.sightings.push(new);
    }
}

impl<'a> Standings<'a> {
    pub fn of(runs: &'a [Run<'a>], catalog: &Catalog) -> Self {
        let mut standings = Self::default();
        runs.iter().for_each(|run| standings.add(run, catalog));
        standings
    }

    /// The best marks of its passes in a required suite. None where it has none.
    pub fn covered(&self, required: usize, test: &TestId) -> Option<Marks> {
        let suites = self.suites.iter().filter(|(_, its, _)| *its == Some(required));
        let words = suites.filter_map(|(.., tests)| Some(self.all[*tests.get(test)?].word));
        words
            .filter_map(|word| if let Word::Covered(marks) = word { Some(marks) } else { None })
            .reduce(Marks::or_better)
    }

    /// One for each claim: a failure of any assertion that links to it, or else the best of them.
    fn resolve(&mut self, links: &'a Links, run: &Run, catalog: &Catalog) -> Vec<(ClaimRef, &'a ClaimCheck)> {
        for link in links.requirements.iter().filter(|link| catalog.position(&link.id).is_none()) {
            self.strays.insert((&link.location, &link.id), (links, None));
        }
        let mut found = Vec::new();
        for check in &links.claims {
            match catalog.claim(&check.claim, &links.requirements) {
                Some(claim) => found.push((claim, check)),
                None => _ = self.strays.insert((&check.location, &check.claim), (links, Some(check))),
            }
        }
        let names_its_profile =
            |claim| run.suite.profile.as_ref().is_some_and(|it| catalog.at(claim).1.profiles.contains(it));
        found.retain(|(claim, _)| !run.is_elsewhere || names_its_profile(*claim));
        found.sort_by_key(|(claim, it)| {
            (*claim, it.ending != CheckEnding::Failed, it.ending != CheckEnding::Passed, !it.oracle)
        });
        found.dedup_by_key(|(claim, _)| *claim);
        found
    }

    fn add(&mut self, run: &'a Run<'a>, catalog: &Catalog) {
        let tally = run.tally;
        let suite = self.suites.iter().position(|(other, ..)| *other == run.suite).unwrap_or(self.suites.len());
        self.suites.extend((suite == self.suites.len()).then(|| (run.suite, run.required, FxHashMap::default())));
        let reasons = || tally.reasons().iter();
        let blocked: FxHashSet<&TestId> = reasons().filter(|it| it.blocks()).flat_map(|it| &it.test).collect();
        let accepted: FxHashSet<Option<&TestId>> =
            reasons().filter(|it| it.accepted).map(|it| it.test.as_ref()).collect();
        let gaps: FxHashSet<&TestId> = tally.captures.iter().filter(|it| it.gap.is_some()).map(|it| &it.test).collect();
        let of_run = tally.end.as_ref().map_or(Marks::default(), |end| Marks {
            warm: end.warm,
            reused_server: end.app_server == AppServer::Reused,
            accepted: accepted.contains(&None),
            gap: !end.not_observed.is_empty(),
        });
        for (test, status, failure, links) in tally.endings() {
            let checks = links.map(|links| self.resolve(links, run, catalog)).unwrap_or_default();
            if run.is_elsewhere && checks.is_empty() {
                continue;
            }
            let position = *self.suites[suite].2.entry(&test.id).or_insert(self.all.len());
            if position == self.all.len() {
                self.all.push(Standing { test, word: Word::Nothing, run, has_failed: false, sightings: Vec::new() });
            }
            let standing = &mut self.all[position];
            let (accepted, gap) =
                (of_run.accepted || accepted.contains(&Some(&test.id)), of_run.gap || gaps.contains(&test.id));
            let marks = Marks { accepted, gap, ..of_run };
            let class = failure.filter(|_| status == TestStatus::Failed).map(|failure| failure.class);
            let (word, otherwise) = match (status, standing.word) {
                _ if class.is_some_and(FailureClass::is_an_answer) => (Some(Word::Failed), Some(Showing::TestFailed)),
                _ if class == Some(FailureClass::Crash) || blocked.contains(&test.id) => {
                    (Some(Word::Doubted), Some(Showing::Doubted))
                }
                (TestStatus::Failed | TestStatus::Interrupted | TestStatus::NotRun, _) => {
                    (None, Some(Showing::NotReached))
                }
                _ if !run.earns => (None, Some(Showing::NotCounted)),
                // A skip buries no failure.
                (TestStatus::Skipped, Word::Failed | Word::Doubted) => (None, Some(Showing::Skipped)),
                (_, before) => {
                    let marks = if let Word::Covered(earlier) = before { marks.or_better(earlier) } else { marks };
                    (Some(Word::Covered(marks)), (status == TestStatus::Skipped).then_some(Showing::Skipped))
                }
            };
            if matches!(word, Some(Word::Failed | Word::Doubted)) {
                standing.sightings.retain(|it| it.showing == Showing::Failed);
            }
            standing.has_failed |= matches!(word, Some(Word::Failed)) || status == TestStatus::Flaky;
            word.into_iter().for_each(|word| (standing.word, standing.run) = (word, run));
            let mut earlier = std::mem::take(&mut standing.sightings);
            for (claim, check) in checks {
                let showing = match (check.ending, otherwise) {
                    // Such a test fails for what is no fault of the app's, such as a server that is down.
                    (CheckEnding::Failed, Some(Showing::NotReached)) => Showing::NotReached,
                    (CheckEnding::Failed, _) => Showing::Failed,
                    (_, Some(other)) => other,
                    (CheckEnding::InExpectedFailure, None) => Showing::TestFailed,
                    (CheckEnding::NotReached, None) => Showing::NotReached,
                    _ if catalog.at(claim).1.needs_oracle && !check.oracle => Showing::NoOracle,
                    _ if run.outdated.binary_search(&claim.requirement).is_ok() => Showing::Outdated,
                    _ => Showing::Passed,
                };
                standing.see(Sighting { claim, check, run, showing, marks }, &mut earlier);
            }
            standing.sightings.append(&mut earlier);
        }
    }
}
