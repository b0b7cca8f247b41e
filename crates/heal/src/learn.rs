//! Decides what an ordinary run learns, and turns what its workers read into memory.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use serde_json::{Value, json};
use truegreen_evidence::{Location, TestId};

use crate::call::{Call, Purpose};
use crate::effects::Effects;
use crate::locator::{Chain, Dialect};
use crate::memory::{Sighting, mark};
use crate::questions::{LearnedUse, LearnerQuestion, Need, Wants};
use crate::{Memory, Scrubber, Site};

/// A worker may spend this many milliseconds, and this share of its time, on what is new and on what is stale.
/// A read also waits for a page that the test would have waited for, so a run slows by less than the share.
const BUDGET_FOR_NEW: (f64, f64) = (2_000.0, 0.25);
const BUDGET_FOR_STALE: (f64, f64) = (500.0, 0.02);

/// A locator that is made of a test's data would be new in every run.
const MOST_SELECTORS_A_PLACE: usize = 100;
const MOST_MARKS: usize = 600;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Freshness {
    /// Other source has run since it was learned.
    Stale,
    Fresh,
}

pub struct Learner {
    root: std::path::PathBuf,
    known: HashMap<Site, Freshness>,
    has_budget: bool,
    selectors: HashMap<Location, HashSet<String>>,
    /// What each running test has read. It is kept only if the test's pass stands.
    pending: HashMap<TestId, Vec<(Site, Memory)>>,
}

impl Learner {
    pub fn new(root: &Path, known: HashMap<Site, Freshness>, has_budget: bool) -> Self {
        Self { root: root.to_owned(), known, has_budget, selectors: HashMap::new(), pending: HashMap::new() }
    }

    pub fn answer(&mut self, test: &TestId, question: Value, scrubber: &mut Scrubber) -> Value {
        match serde_json::from_value(question) {
            Ok(LearnerQuestion::WorthLearning { call, spent_ms, age_ms }) => {
                return json!(self.is_worth_learning(&call, spent_ms, age_ms).then(|| lesson(&call)));
            }
            Ok(LearnerQuestion::Learned { uses, log }) => {
                let mut met = BTreeSet::new();
                let remember = |used: LearnedUse| {
                    let site = Site::of(&used.call, &self.root)?;
                    let effects = used.span.as_ref().map(|span| Effects::of(span, &log, scrubber));
                    let method = (used.call.dialect == Dialect::Selenium).then(|| used.call.method.clone());
                    Some((
                        site,
                        Memory { test: test.clone(), steps: sightings(used, &mut met, scrubber), effects, method },
                    ))
                };
                let memories = uses.into_iter().filter_map(remember).collect();
                self.pending.insert(test.clone(), memories);
            }
            // Learning is no part of a verdict, so a page that garbles the reader costs its memory and nothing else.
            Err(error) => tracing::debug!(%error, "nothing learned"),
        }
        Value::Null
    }

    fn is_worth_learning(&mut self, call: &Call, spent_ms: f64, age_ms: f64) -> bool {
        let Some(site) = Site::of(call, &self.root).filter(|_| call.purpose() != Purpose::Glance) else { return false };
        let (allowance, share) = match self.known.get(&site) {
            None => BUDGET_FOR_NEW,
            Some(Freshness::Stale) => BUDGET_FOR_STALE,
            Some(Freshness::Fresh) => return false,
        };
        let selectors = self.selectors.entry(site.location).or_default();
        selectors.insert(site.selector);
        selectors.len() <= MOST_SELECTORS_A_PLACE && (!self.has_budget || spent_ms <= allowance + share * age_ms)
    }

    /// What to store of an attempt that has ended.
    pub fn finish(&mut self, test: &TestId, is_green: bool) -> Vec<(Site, Memory)> {
        let memories = self.pending.remove(test).filter(|_| is_green).unwrap_or_default();
        self.known.extend(memories.iter().map(|(site, _)| (site.clone(), Freshness::Fresh)));
        memories
    }
}

/// Of a negative assertion, only whether the page has elements of its kind can be learned.
pub fn chain_to_read(call: &Call, mut chain: Chain) -> Chain {
    if let Some(last) = chain.0.last_mut().filter(|_| call.purpose() == Purpose::Negative) {
        last.parts.truncate(1);
    }
    chain
}

fn lesson(call: &Call) -> Vec<Need> {
    let chain = chain_to_read(call, Chain::parse(&call.selector));
    let need = |step: usize| {
        let is_last_in_document = step == chain.last() || chain.0[step].enters.is_some();
        Need { selector: chain.through(step), wants: if is_last_in_document { Wants::Page } else { Wants::Paths } }
    };
    (0..chain.0.len()).map(need).collect()
}

/// From the last step back, since each outer step's element is the one that holds the next.
fn sightings(mut used: LearnedUse, met: &mut BTreeSet<u32>, scrubber: &mut Scrubber) -> Vec<Option<Sighting>> {
    for page in used.steps.iter_mut().filter_map(|read| read.page.as_mut()) {
        scrubber.scrub_page(page);
        if met.len() > MOST_MARKS {
            met.clear();
        }
        met.extend(page.elements.iter().map(mark));
    }
    let (mut page, mut inner, mut steps) = (None, None, Vec::new());
    for read in used.steps.iter().rev() {
        if let Some(own) = &read.page {
            (page, inner) = (Some(own), read.paths.first().and_then(|path| own.element(path)));
        }
        let holder = read.paths.iter().rev().find(|path| inner.is_some_and(|inner| inner.is_within(path)));
        let sighting = page
            .zip(holder)
            .and_then(|(page, path)| Some(Sighting::new(page.element(path)?, read.paths.len(), page, met)));
        steps.insert(0, sighting);
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    fn click(selector: &str) -> Call {
        let stack = json!([{ "file": "/app/a.spec.ts", "line": 3, "column": 5 }]);
        serde_json::from_value(json!({ "method": "click", "acts": true, "selector": selector, "stack": stack }))
            .unwrap()
    }

    fn learner(known: Option<Freshness>, has_budget: bool) -> Learner {
        let root = Path::new("/app");
        let known = known.map(|freshness| (Site::of(&click("#a"), root).unwrap(), freshness));
        Learner::new(root, known.into_iter().collect(), has_budget)
    }

    #[test]
    fn a_worker_learns_until_its_budget_is_spent() {
        for (known, most_ms) in [(None, 27_000.0), (Some(Freshness::Stale), 2_500.0)] {
            let learns =
                |has_budget, spent_ms| learner(known, has_budget).is_worth_learning(&click("#a"), spent_ms, 100_000.0);
            assert!(learns(true, most_ms));
            assert!(!learns(true, most_ms + 1.0));
            assert!(learns(false, most_ms + 1.0));
        }
    }

    #[test]
    fn what_is_fresh_is_not_learned_again() {
        assert!(!learner(Some(Freshness::Fresh), true).is_worth_learning(&click("#a"), 0.0, 0.0));
    }

    #[test]
    fn a_locator_made_of_data_is_learned_only_so_often() {
        let mut learner = learner(None, true);
        let learned = (0..150).filter(|row| learner.is_worth_learning(&click(&format!("#row{row}")), 0.0, 0.0));
        assert_eq!(learned.count(), MOST_SELECTORS_A_PLACE);
    }
}
