//! The supervisor's half of a probing run. It lets each test go on past a broken locator with the best candidate.

mod advice;
mod conclude;
mod found_first;
mod wait;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use truegreen_evidence::{Location, TestId};
use truegreen_providers::Choice;
use truegreen_source::Workspace;

pub use self::wait::Activity;
use self::wait::{Sight, Wait};
use crate::call::{Call, Purpose};
use crate::edit::{Rewrite, Written};
use crate::effects::{self, Effects};
use crate::find::{Facts, Fix, Inquiry, Pick, Stop};
use crate::learn::chain_to_read;
use crate::locator::{Chain, Query, parts};
use crate::questions::{Decided, Opening, ProbeQuestion, Read, When};
use crate::{Memory, Refusal, RefusalCode, Scrubber, Site};

/// Gives what is remembered of a site, for the test that asks.
pub type Recall<'a> = &'a mut dyn FnMut(&Site) -> Option<Memory>;

/// A link of a locator: its method, and the frames that made it.
type LinkPlace = (String, Vec<Location>);

struct Repair {
    fix: Fix,
    /// Where the link is made.
    place: Option<Location>,
    /// For each action through it: the test, whether memory is of that very test, and how its effects differed.
    effects: Vec<(TestId, bool, Option<String>)>,
    was_acted_on: bool,
}

/// What one test did in its latest attempt.
#[derive(Default)]
struct Trail {
    links: HashSet<LinkPlace>,
    repairs: BTreeSet<usize>,
    /// The selectors, up to the broken step, that this test has had repaired.
    carried: HashMap<String, usize>,
    /// It waited for a new repair, and that wait may have let something else go by.
    was_held_up: bool,
    /// Why the last locator that could not be repaired was not.
    gave_up: Option<Refusal>,
    /// A fault that the test passes over: a negative assertion with nothing to look at, or an action that now goes wrong.
    overlooked: Option<Refusal>,
    expected_texts: Vec<String>,
}

/// One use of a locator.
struct Use {
    test: TestId,
    call: Call,
    /// The path of the page.
    page: String,
    /// With the repairs that are known.
    chain: Chain,
    repairs: Vec<(usize, usize)>,
    memory: Option<Memory>,
    facts: Facts,
    wait: Wait,
    looks: usize,
    latest: Option<Result<Vec<Fix>, Refusal>>,
    /// A candidate that an earlier look found, as a toast that has gone again.
    earlier: Option<Vec<Fix>>,
    /// What a model is being asked, and what it has picked.
    asked: Option<Choice>,
    picks: Vec<Pick>,
}

pub struct Probe<'a> {
    workspace: &'a Workspace,
    root: PathBuf,
    /// The project's files that the tests load.
    pub files: Vec<String>,
    test_id_attribute: String,
    repairs: Vec<Repair>,
    trails: HashMap<TestId, Trail>,
    uses: HashMap<usize, Use>,
    next_use: usize,
    /// By page, the selectors and the parts of them that a test has waited for to the end.
    waited_out: HashMap<String, HashSet<String>>,
    /// The pages and selectors for which a model has picked nothing.
    unsettled: HashMap<(String, String), String>,
}

/// The link that adds the part at `position`, with all the parts that it adds.
fn link_at<'c>(call: &'c Call, position: usize, root: &Path) -> Option<(LinkPlace, Vec<&'c str>)> {
    let mut known = 0;
    for link in &call.chain {
        let parts = parts(&link.selector);
        if parts.len() > position {
            let stack = link.stack.iter().map(|frame| frame.within(root)).collect();
            return Some(((link.method.clone(), stack), parts[known.min(position)..].to_vec()));
        }
        known = parts.len();
    }
    None
}

impl<'a> Probe<'a> {
    pub fn new(workspace: &'a Workspace, root: &Path) -> Self {
        Self {
            workspace,
            root: root.to_owned(),
            files: Vec::new(),
            test_id_attribute: String::new(),
            repairs: Vec::new(),
            trails: HashMap::new(),
            uses: HashMap::new(),
            next_use: 0,
            waited_out: HashMap::new(),
            unsettled: HashMap::new(),
        }
    }

    /// Before a test is probed again.
    pub fn forget(&mut self, test: &TestId) {
        self.trails.remove(test);
        self.repairs.iter_mut().for_each(|repair| repair.effects.retain(|(seen_in, ..)| seen_in != test));
    }

    pub fn attempt_ended(&mut self, test: &TestId) {
        self.uses.retain(|_, used| used.test != *test);
    }

    pub fn answer(
        &mut self,
        test: &TestId,
        question: Value,
        recall: Recall,
        scrubber: &mut Scrubber,
    ) -> Result<Value, serde_json::Error> {
        Ok(match serde_json::from_value(question)? {
            ProbeQuestion::Used { call, own_ms, test_id_attribute, address } => {
                self.test_id_attribute = test_id_attribute;
                let call = match call.method.as_str() {
                    "find" | "find-all" => found_first::settle(*call, test, self.workspace, &self.root, recall),
                    _ => *call,
                };
                json!(self.open(test, call, own_ms, effects::split(&address).1, recall, scrubber))
            }
            ProbeQuestion::Waited { id, waited_ms, activity } => {
                self.uses.get_mut(&id).is_some_and(|used| used.wait.round(waited_ms, activity)).into()
            }
            ProbeQuestion::IsOver { id, waited_ms } => {
                self.uses.get_mut(&id).is_none_or(|used| used.wait.is_over(waited_ms)).into()
            }
            ProbeQuestion::Look { id, reads } => {
                self.look(id, reads, scrubber).unwrap_or(json!({ "sight": Sight::Nothing }))
            }
            ProbeQuestion::IsInDoubt { id } => self.doubt(id).is_some().into(),
            ProbeQuestion::Doubt { id, room } => json!(self.question(id, room)),
            ProbeQuestion::Advised { id, reply } => json!(self.advised(id, reply)),
            ProbeQuestion::Decide { id, waited_ms } => {
                let late = self.uses.get(&id).and_then(|used| used.wait.late_by_ms(waited_ms));
                let error =
                    late.map(|late| format!("The element appeared {late:.0} ms after the time for it had run out."));
                json!(Decided { selector: self.decide(id, late, scrubber), error })
            }
            ProbeQuestion::Caused { spans, log } => {
                for action in spans {
                    self.compare_effects(action.id, &Effects::of(&action.span, &log, scrubber));
                }
                Value::Null
            }
        })
    }

    fn rewrite(&self, call: &Call, position: usize, old: &str, new: &[Query]) -> Option<Rewrite> {
        let ((method, stack), added) = link_at(call, position, &self.root)?;
        Written::find(self.workspace, &method, &stack)?.rewrite(&added, old, new, &self.files)
    }

    /// The repair that this fix is, which is a new one unless its edit is already known.
    fn adopt(&mut self, mut fix: Fix, call: &Call, position: usize, scrubber: &mut Scrubber) -> usize {
        let link = link_at(call, position, &self.root).map(|(link, _)| link);
        let written = link.as_ref().and_then(|(method, stack)| Written::find(self.workspace, method, stack));
        let place = written.map(|written| written.location()).or(link.and_then(|(_, stack)| stack.into_iter().next()));
        let range = |fix: &Fix| fix.rewrite.as_ref().map(|rewrite| rewrite.splice.location.clone());
        let is_it = |known: &Repair| {
            known.fix.old == fix.old
                && range(&known.fix) == range(&fix)
                && (fix.rewrite.is_some() || known.place == place)
        };
        if let Some(known) = self.repairs.iter().position(is_it) {
            return known;
        }
        fix.pin.iter_mut().chain([&mut fix.why]).for_each(|text| scrubber.redact(text));
        for rewrite in &mut fix.rewrite.iter_mut() {
            scrubber.redact(&mut rewrite.before);
            scrubber.redact(&mut rewrite.after);
        }
        self.repairs.push(Repair { fix, place, effects: Vec::new(), was_acted_on: false });
        self.repairs.len() - 1
    }

    /// The known repair that applies to a step, as its edit would.
    fn known_repair(
        &mut self,
        test: &TestId,
        call: &Call,
        chain: &Chain,
        at: usize,
        scrubber: &mut Scrubber,
    ) -> Option<usize> {
        let step = &chain.0[at];
        let has_part = |repair: &Repair| step.parts.get(repair.fix.offset) == Some(&repair.fix.old);
        let same_text =
            |repair: &Repair| {
                let ((method, stack), _) = link_at(call, step.first + repair.fix.offset, &self.root)?;
                let written = Written::find(self.workspace, &method, &stack)?;
                Some(
                    repair.fix.rewrite.as_ref().map_or(Some(written.location()) == repair.place, |rewrite| {
                        written.is_changed_by(&rewrite.splice)
                    }),
                )
            };
        if let Some(known) = self.repairs.iter().position(|repair| has_part(repair) && same_text(repair) == Some(true))
        {
            return Some(known);
        }
        let carried = *self.trails.get(test)?.carried.get(&chain.through(at))?;
        let fix = self.repairs[carried].fix.clone();
        let position = step.first + fix.offset;
        match self.rewrite(call, position, &fix.old, &fix.new) {
            // Left alone, this check would pass from now on, whatever the page did.
            Some(rewrite) if matches!(call.purpose(), Purpose::Negative | Purpose::Glance) => {
                let why = format!("The same test uses this locator where it must find something. {}", fix.why);
                Some(self.adopt(Fix { rewrite: Some(rewrite), why, ..fix }, call, position, scrubber))
            }
            // One that `all()` made has no link of its own.
            None if call.chain.first().is_none_or(|link| link.method == "nth") => Some(carried),
            _ => None,
        }
    }

    fn open(
        &mut self,
        test: &TestId,
        call: Call,
        own_ms: f64,
        page: String,
        recall: Recall,
        scrubber: &mut Scrubber,
    ) -> Opening {
        let written = Chain::parse(&call.selector);
        let mut chain = written.clone();
        let known =
            (0..chain.0.len()).filter_map(|at| Some((at, self.known_repair(test, &call, &written, at, scrubber)?)));
        let repairs: Vec<(usize, usize)> = known.collect();
        let memory = Site::of(&call, &self.root).and_then(|site| recall(&site));

        let trail = self.trails.entry(test.clone()).or_default();
        let stack_of = |link: &crate::call::Link| link.stack.iter().map(|frame| frame.within(&self.root)).collect();
        trail.links.extend(call.chain.iter().map(|link| (link.method.clone(), stack_of(link))));
        trail.expected_texts.extend(call.expected_texts.iter().cloned());
        for &(at, repair) in &repairs {
            self.repairs[repair].fix.apply(&mut chain.0[at]);
            self.repairs[repair].was_acted_on |= call.acts;
            trail.repairs.insert(repair);
            trail.carried.insert(written.through(at), repair);
        }
        let look = match call.purpose() {
            Purpose::Action | Purpose::Presence | Purpose::Content => When::Waiting,
            Purpose::Listing if memory.is_some() => When::Once,
            Purpose::Negative if memory.is_some() => When::Afterwards,
            _ => When::Never,
        };
        let is_familiar = self.waited_out.get(&page).is_some_and(|waited_out| {
            written.0.iter().flat_map(|step| &step.parts).chain([&call.selector]).any(|it| waited_out.contains(it))
        });
        let id = self.next_use;
        self.next_use += 1;
        let wait = Wait::new(own_ms, is_familiar, memory.is_some() || call.method == "expect");
        let opening = Opening {
            id,
            selector: if repairs.is_empty() { call.selector.clone() } else { chain.selector() },
            is_repaired: !repairs.is_empty(),
            look,
            horizon_ms: wait.horizon_ms(),
            blind_ms: wait.blind_ms(),
        };
        let test = test.clone();
        self.uses.insert(
            id,
            Use {
                test,
                call,
                page,
                chain,
                repairs,
                memory,
                facts: Facts::default(),
                wait,
                looks: 0,
                latest: None,
                earlier: None,
                asked: None,
                picks: Vec::new(),
            },
        );
        opening
    }

    fn look(&mut self, id: usize, reads: Option<Vec<(String, Read)>>, scrubber: &mut Scrubber) -> Option<Value> {
        let used = self.uses.get_mut(&id)?;
        match reads {
            Some(reads) => reads.into_iter().for_each(|(selector, read)| used.facts.add(selector, read, scrubber)),
            None => used.looks += 1,
        }
        let used = &self.uses[&id];
        let rewriter = |position: usize, old: &str, new: &[Query]| self.rewrite(&used.call, position, old, new);
        let inquiry = Inquiry {
            call: &used.call,
            memory: used.memory.as_ref(),
            facts: &used.facts,
            test_id_attribute: &self.test_id_attribute,
            rewriter: &rewriter,
            picks: &used.picks,
        };
        let result = match used.call.purpose() {
            Purpose::Negative => hollowness(used),
            _ => inquiry.examine(used.chain.clone(), &used.repairs.iter().map(|(at, _)| *at).collect::<Vec<_>>()),
        };
        let latest = match result {
            Err(Stop::Needs(needs)) => return Some(json!({ "needs": needs })),
            Err(Stop::Refused(refusal)) => Err(*refusal),
            Ok(fixes) => Ok(fixes),
        };
        let finds_something = used.facts.paths(used.chain.selector()).is_ok_and(|paths| !paths.is_empty());
        let sight = match &latest {
            Ok(fixes) if fixes.is_empty() => Sight::Fine,
            _ if finds_something => Sight::TooMany,
            Ok(_) => Sight::Candidate,
            Err(_) => Sight::Nothing,
        };
        let used = self.uses.get_mut(&id)?;
        used.facts = Facts::default();
        used.wait.saw(sight);
        if let (Purpose::Negative, Err(refusal)) = (used.call.purpose(), &latest) {
            self.trails.get_mut(&used.test)?.overlooked =
                Some(refusal.clone().of(&used.test, used.call.place(&self.root)));
        }
        if let Some(Ok(fixes)) = used.latest.replace(latest) {
            used.earlier = Some(fixes).filter(|fixes| !fixes.is_empty() && used.memory.is_some());
        }
        Some(json!({ "sight": sight }))
    }

    fn decide(&mut self, id: usize, late_by_ms: Option<f64>, scrubber: &mut Scrubber) -> Option<String> {
        let used = self.uses.get_mut(&id)?;
        let (test, call, page, looks) = (used.test.clone(), used.call.clone(), used.page.clone(), used.looks);
        let (verdict, has_gone) = match (used.latest.take()?, used.earlier.take(), late_by_ms) {
            (.., Some(late)) => {
                let message = format!(
                    "The element is only slow: it appeared {:.1} s after the time for it had run out.",
                    late / 1000.0
                );
                (Err(Refusal::new(RefusalCode::Slow, message)), false)
            }
            (Err(refusal), Some(fixes), _) if matches!(refusal.code, RefusalCode::NotFound | RefusalCode::Hidden) => {
                (Ok(fixes), true)
            }
            (Err(mut refusal), ..) => {
                let said = self.unsettled.get(&(page.clone(), call.selector.clone()));
                refusal.message.extend(said.filter(|_| refusal.doubt.is_some()).map(String::as_str));
                (Err(refusal), false)
            }
            (latest, ..) => (latest, false),
        };
        let fixes = match verdict {
            Ok(fixes) if fixes.is_empty() => return None,
            Ok(fixes) => fixes,
            Err(mut refusal) => {
                refusal.controls.iter_mut().chain([&mut refusal.message]).for_each(|text| scrubber.redact(text));
                if refusal.code != RefusalCode::Slow {
                    self.waited_out.entry(page).or_default().insert(call.selector.clone());
                }
                self.trails.get_mut(&test)?.gave_up = Some(refusal.of(&test, call.place(&self.root)));
                return None;
            }
        };
        let written = Chain::parse(&call.selector);
        for fix in fixes {
            let at = fix.step;
            self.waited_out.entry(page.clone()).or_default().insert(fix.old.clone());
            let repair = self.adopt(fix.clone(), &call, written.0[at].first + fix.offset, scrubber);
            self.repairs[repair].was_acted_on |= call.acts;
            let (used, trail) = (self.uses.get_mut(&id)?, self.trails.get_mut(&test)?);
            self.repairs[repair].fix.apply(&mut used.chain.0[at]);
            used.repairs.push((at, repair));
            trail.repairs.insert(repair);
            trail.carried.insert(written.through(at), repair);
            trail.was_held_up |= has_gone || looks > 3;
        }
        Some(self.uses.get(&id)?.chain.selector()).filter(|_| !has_gone)
    }

    fn compare_effects(&mut self, id: usize, now: &Effects) {
        let Some(Use { test, call, repairs, memory, .. }) = self.uses.get(&id) else { return };
        // Another test may have arranged the failure, or not have arranged it.
        let own = memory.as_ref().filter(|memory| memory.test == *test).and_then(|memory| memory.effects.as_ref());
        let trouble = now.new_trouble(own).filter(|_| own.is_some() || memory.is_none() && !repairs.is_empty());
        if let Some((trouble, trail)) = trouble.zip(self.trails.get_mut(test)) {
            let refusal = Refusal::new(RefusalCode::DifferentEffect, format!("After this action {trouble}."));
            trail.overlooked = Some(refusal.of(test, call.place(&self.root)));
        }
        let Some((memory, then)) = memory.as_ref().and_then(|it| Some((it, it.effects.as_ref()?))) else { return };
        for (_, repair) in repairs {
            let repair = &mut self.repairs[*repair];
            repair.effects.push((test.clone(), memory.test == *test, then.difference(now, repair.fix.is_relabelled)));
        }
    }
}

/// A negative assertion is hollow when the page used to have elements of its kind, and the locator now finds none.
fn hollowness(used: &Use) -> Result<Vec<Fix>, Stop> {
    if !used.facts.paths(chain_to_read(&used.call, used.chain.clone()).selector())?.is_empty() {
        return Ok(Vec::new());
    }
    let message = "This check used to look at elements that were there. It now finds none of their kind, so it would pass whatever the page did.";
    crate::find::refuse(RefusalCode::NegativeAssertion, message)
}
