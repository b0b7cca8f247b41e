//! What a case has asserted, and the steps that it took.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::time::Instant;

use serde_json::{Value, json};
use truegreen_evidence::{CheckEnding, CheckedPlace, ClaimCheck, Location};
use truegreen_runner::Account;

use crate::case::{is_assertion, links};
use crate::grammar::CLAIMS;
use crate::tree::Node;
use crate::{Case, doubts};

const MOST_KEPT: usize = 100;

#[derive(Clone, Default)]
pub struct Ledger<'a> {
    /// The assertions of `steps` that passed.
    pub passed: u64,
    /// Each with whether it ran within `steps`.
    checks: BTreeMap<(&'a Location, bool), CheckedPlace>,
    passed_over: BTreeMap<&'a Location, (&'a Node, &'static str)>,
    /// Those that could not fail in any of the times that they ran, and why.
    hollow: BTreeMap<&'a Location, Option<(&'a Node, &'static str)>>,
}

impl<'a> Ledger<'a> {
    pub fn asserted(
        &mut self,
        step: &'a Node,
        matcher: &str,
        counts: bool,
        passed: bool,
        hollow: Option<&'static str>,
    ) {
        let (location, matcher) = (step.at.clone(), Some(matcher.to_owned()));
        let fresh = CheckedPlace { location, matcher, passed: 0, failed: 0, pending: 0, nested: false };
        let place = self.checks.entry((&step.at, counts)).or_insert(fresh);
        *(if passed { &mut place.passed } else { &mut place.failed }) += 1;
        if counts {
            self.passed += u64::from(passed);
            let known = self.hollow.entry(&step.at).or_insert(hollow.map(|why| (step, why)));
            known.take_if(|_| hollow.is_none());
        }
    }

    pub fn passed_over(&mut self, steps: Vec<&'a Node>, why: &'static str) {
        if let Some(first) = steps.into_iter().find(|step| is_assertion(step)) {
            self.passed_over.insert(&first.at, (first, why));
        }
    }

    pub fn settle(self, case: &Case, has_passed: bool, account: &mut Account) {
        let ran = |step: &'_ Node| self.checks.get(&(&step.at, true)).map(|place| place.failed == 0);
        let steps = case.reach(case.root().list("steps"));
        for step in &steps {
            let ending = ran(step).map_or(CheckEnding::NotReached, |passed| {
                if passed { CheckEnding::Passed } else { CheckEnding::Failed }
            });
            let claim = |link: truegreen_evidence::Link| ClaimCheck {
                claim: link.id,
                location: step.at.clone(),
                ending,
                oracle: false,
            };
            account.claims.extend(links(step, CLAIMS).into_iter().map(claim));
        }
        account.requirements = case.requirements();
        if has_passed {
            let unreached = self.passed_over.values().filter(|(step, _)| ran(step).is_none());
            account.reasons.extend(unreached.map(|(step, why)| doubts::unreached(step, why)));
            account
                .reasons
                .extend((self.passed == 0 && account.reasons.is_empty()).then(|| doubts::no_assertions(case)));
            account.reasons.extend(self.hollow.values().flatten().map(|(step, why)| doubts::cannot_fail(step, why)));
            account.reasons.extend(case.doubts().into_iter().filter(|reason| !reason.blocks()));
        }
        account.checks = self.checks.into_values().collect();
    }
}

/// The last steps and requests, in the form that packs are made from.
#[derive(Default)]
pub struct Trail {
    steps: VecDeque<(Value, Instant)>,
    steps_left_out: usize,
    depth: u32,
    requests: VecDeque<Value>,
    requests_left_out: usize,
}

impl Trail {
    fn next_position(&self) -> usize {
        self.steps_left_out + self.steps.len()
    }

    pub fn began(&mut self, title: String, at: &Location) -> usize {
        let position = self.next_position();
        self.steps.push_back((
            json!({ "id": position.to_string(), "title": title, "depth": self.depth, "at": at }),
            Instant::now(),
        ));
        self.steps_left_out += usize::from(self.steps.len() > MOST_KEPT && self.steps.pop_front().is_some());
        self.depth += 1;
        position
    }

    pub fn ended(&mut self, position: usize, failed: bool) {
        self.depth -= 1;
        if let Some((step, started)) = position.checked_sub(self.steps_left_out).and_then(|at| self.steps.get_mut(at)) {
            (step["durationMs"], step["failed"]) = ((started.elapsed().as_millis() as u64).into(), failed.into());
        }
    }

    pub fn sent(&mut self, method: &str, url: &str, answer: Result<u16, &str>) {
        let (step, status, error) = ((self.next_position() - 1).to_string(), answer.ok(), answer.err());
        self.requests.push_back(
            json!({ "step": step, "method": method, "url": url, "kind": "request", "status": status, "error": error }),
        );
        self.requests_left_out += usize::from(self.requests.len() > MOST_KEPT && self.requests.pop_front().is_some());
    }

    pub fn finish(self, root: &Path) -> Value {
        let with_whole_path = |(mut step, _): (Value, Instant)| {
            step["at"]["file"] = root.join(step["at"]["file"].as_str().unwrap_or_default()).to_string_lossy().into();
            step
        };
        json!({
            "steps": Vec::from_iter(self.steps.into_iter().map(with_whole_path)),
            "stepsLeftOut": self.steps_left_out,
            "heard": {
                "requests": self.requests,
                "requestsLeftOut": self.requests_left_out,
                "complaints": [],
                "complaintsLeftOut": 0,
                "hadPage": false,
            },
        })
    }
}
