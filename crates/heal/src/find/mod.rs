//! Looks for what a broken locator meant. It is a pure function of what was read from the page, and says what else
//! it needs to have read.

mod doubt;
mod guards;
mod guess;
mod identity;
mod propose;
mod recall;
#[cfg(test)]
mod tests;
mod whereabouts;

use std::collections::HashMap;

use truegreen_page::{Element, Page};

pub use self::doubt::{Doubt, Pick};
use crate::call::{Call, Purpose};
use crate::edit::{Rewrite, calls};
use crate::effects::Effects;
use crate::locator::{Chain, Dialect, Hints, Query, Step, scopes_of};
use crate::memory::{Sighting, mark};
use crate::questions::{Need, Read, Wants};
use crate::{Memory, Refusal, RefusalCode, Scrubber};

/// What has been read of the page during one look.
#[derive(Default)]
pub struct Facts {
    paths: HashMap<String, Vec<String>>,
    /// As it is, and scrubbed as memory is.
    pages: HashMap<String, (Page, Page)>,
}

impl Facts {
    pub fn add(&mut self, selector: String, read: Read, scrubber: &mut Scrubber) {
        if selector.ends_with("css=html") {
            let page = read.page.unwrap_or_default();
            let mut scrubbed = page.clone();
            scrubber.scrub_page(&mut scrubbed);
            self.pages.insert(selector.clone(), (page, scrubbed));
        }
        self.paths.insert(selector, read.paths);
    }

    fn all_paths(&self, selectors: impl IntoIterator<Item = String>) -> Result<Vec<&[String]>, Stop> {
        let (mut found, mut needs) = (Vec::new(), Vec::new());
        for selector in selectors {
            match self.paths.get(&selector) {
                Some(paths) => found.push(paths.as_slice()),
                None => needs.push(Need { selector, wants: Wants::Paths }),
            }
        }
        if needs.is_empty() { Ok(found) } else { Err(Stop::Needs(needs)) }
    }

    pub fn paths(&self, selector: String) -> Result<&[String], Stop> {
        Ok(self.all_paths([selector])?[0])
    }

    fn page(&self, selector: String) -> Result<&(Page, Page), Stop> {
        self.pages.get(&selector).ok_or_else(|| Stop::Needs(vec![Need { selector, wants: Wants::Page }]))
    }
}

pub enum Stop {
    Needs(Vec<Need>),
    Refused(Box<Refusal>),
}

pub fn refuse<T>(code: RefusalCode, message: impl Into<String>) -> Result<T, Stop> {
    Err(Stop::Refused(Box::new(Refusal::new(code, message))))
}

/// One part of a locator, and what should stand in its place.
#[derive(Debug, Clone)]
pub struct Fix {
    pub step: usize,
    /// Of the part in its step.
    pub offset: usize,
    pub old: String,
    pub new: Vec<Query>,
    /// None where the source has no one place for it.
    pub rewrite: Option<Rewrite>,
    pub why: String,
    /// A locator by what this change left as it was.
    pub pin: Option<String>,
    /// The element reads differently now, in the same language.
    pub is_relabelled: bool,
    /// Only its presence was checked, under a name that it no longer has. That stands if the test also acts on it.
    pub needs_an_action: bool,
    pub dialect: Dialect,
}

impl Fix {
    pub fn apply(&self, step: &mut Step) {
        step.parts[self.offset] = self.new.iter().map(Query::selector).collect::<Vec<_>>().join(" >> ");
    }

    pub fn suggestion(&self) -> String {
        let spelt = || match self.dialect {
            Dialect::Playwright => calls(&self.new, '\''),
            _ => self.new.iter().map(|it| it.text().map_or(it.selector(), |text| text.value.clone())).collect(),
        };
        self.rewrite.as_ref().map_or_else(spelt, |rewrite| rewrite.after.clone())
    }
}

/// Gives the edit for a part, by its position in the selector.
pub type Rewriter<'a> = &'a dyn Fn(usize, &str, &[Query]) -> Option<Rewrite>;

pub struct Inquiry<'a> {
    pub call: &'a Call,
    pub memory: Option<&'a Memory>,
    pub facts: &'a Facts,
    pub test_id_attribute: &'a str,
    pub rewriter: Rewriter<'a>,
    pub picks: &'a [Pick],
}

/// One broken step, on the page as it is.
struct Search<'a> {
    call: &'a Call,
    step: &'a Step,
    /// Its position in the chain.
    at: usize,
    picks: &'a [Pick],
    query: Query,
    /// Of the part of the step that is not `css_scope`.
    hints: Hints,
    /// The start of a CSS selector, which still finds something.
    css_scope: Option<&'a str>,
    is_last: bool,
    sighting: Option<&'a Sighting>,
    /// What the action causes will show whether a candidate is the one.
    has_telling_effects: bool,
    raw: &'a Page,
    page: &'a Page,
    /// The paths of what the step looks in. None for the whole document.
    scopes: Option<&'a [String]>,
    /// The elements that it finds, where that is more than one.
    duplicates: &'a [String],
}

/// The element that a step meant.
struct Found<'a> {
    element: &'a Element,
    why: String,
}

impl<'a> Search<'a> {
    fn settle(&self) -> Result<(Found<'a>, guards::Standing), Stop> {
        whereabouts::same_page(self)?;
        let found = match self.sighting {
            Some(sighting) => recall::find(self, sighting),
            None => guess::find(self),
        };
        let found = found.or_else(|stop| doubt::settled(self, stop))?;
        let standing = guards::same_element(self, found.element)?;
        identity::same_subject(self, found.element)?;
        whereabouts::still_works(self, found.element)?;
        Ok((found, standing))
    }

    /// An outer step is only looked in, whatever the call does.
    fn purpose(&self) -> Option<Purpose> {
        self.is_last.then(|| self.call.purpose())
    }

    fn in_scope(&self) -> impl Iterator<Item = &'a Element> + Clone + use<'a> {
        let scopes = self.scopes;
        let holds = |element: &Element, scope: &String| element.is_within(scope) && element.path != *scope;
        self.page
            .elements
            .iter()
            .filter(move |element| scopes.is_none_or(|scopes| scopes.iter().any(|scope| holds(element, scope))))
    }

    fn candidates(&self) -> impl Iterator<Item = &'a Element> + Clone {
        self.in_scope().filter(|element| {
            (self.duplicates.is_empty() || self.duplicates.contains(&element.path))
                && (!self.is_last || self.call.suits(element))
                && (self.step.enters.is_none() || matches!(element.tag.as_str(), "iframe" | "frame"))
        })
    }

    /// With what the test typed still in it.
    fn as_shown(&self, element: &Element) -> &'a Element {
        &self.raw.elements[self.page.elements.element_offset(element).unwrap_or_default()]
    }

    /// It is to find every element of a kind, and not one of them.
    fn takes_many(&self) -> bool {
        let is_list = self.is_last && self.call.takes_many();
        self.step.narrowers().next().is_none() && (is_list || self.sighting.is_some_and(|sighting| sighting.count > 1))
    }

    fn is_among_its_kind(&self) -> bool {
        self.takes_many() || self.step.picks_by_position()
    }
}

/// As the items of a list are.
fn are_one_kind(a: &Element, b: &Element) -> bool {
    let tags = |element: &'_ Element| {
        element.path.split('/').map(|step| step.split('[').next().map(str::to_owned)).collect::<Vec<_>>()
    };
    let has_same_classes = a.classes.first() == b.classes.first()
        || a.classes.iter().all(|class| b.classes.contains(class)) && !a.classes.is_empty();
    a.role == b.role && has_same_classes && a.tag == b.tag && tags(a) == tags(b)
}

impl Inquiry<'_> {
    /// No fixes means that the locator is fine. `repaired` are the steps that an earlier repair has already changed.
    pub fn examine(&self, mut chain: Chain, repaired: &[usize]) -> Result<Vec<Fix>, Stop> {
        let mut fixes: Vec<Fix> = Vec::new();
        loop {
            let found = self.facts.paths(chain.selector())?;
            let is_spent = |step: usize| repaired.contains(&step) || fixes.iter().any(|fix| fix.step == step);
            let (step, duplicates) = match found.len() {
                0 => {
                    let prefixes = self.facts.all_paths((0..chain.0.len()).map(|step| chain.through(step)))?;
                    (prefixes.iter().position(|paths| paths.is_empty()).unwrap_or(chain.last()), found)
                }
                2.. if self.call.needs_one() => (chain.last(), found),
                _ if is_spent(chain.last()) || !self.is_displaced(&chain, &found[0])? => return Ok(fixes),
                _ => match self.mend(&chain, chain.last(), &[]) {
                    Err(Stop::Refused(_)) => return Ok(fixes),
                    fix => return Ok(fixes.into_iter().chain([fix?]).collect()),
                },
            };
            if is_spent(step) {
                let finds = if found.is_empty() { "nothing" } else { "several elements" };
                return refuse(
                    RefusalCode::NotFound,
                    format!("The locator that would mend this line elsewhere finds {finds} here."),
                );
            }
            let fix = self.mend(&chain, step, duplicates)?;
            fix.apply(&mut chain.0[step]);
            fixes.push(fix);
        }
    }

    fn sighting(&self, step: usize) -> Option<&Sighting> {
        self.memory?.steps.get(step)?.as_ref()
    }

    /// A selector that counts its way to a control now ends at the control's neighbour. In a list, the order is the
    /// app's own doing, so that is never taken for drift.
    fn is_displaced(&self, chain: &Chain, found: &str) -> Result<bool, Stop> {
        let counts = self.call.acts && Hints::of(&Query::parse(chain.0[chain.last()].find())).is_positional;
        let is_lone_control = |sighting: &&Sighting| {
            sighting.element.is_control() && sighting.element.row.is_empty() && !sighting.element.path.contains("/li[")
        };
        let Some(sighting) = self.sighting(chain.last()).filter(is_lone_control).filter(|_| counts) else {
            return Ok(false);
        };
        let (_, page) = self.facts.page(chain.document_of(chain.last()))?;
        Ok(page.element(found).is_some_and(|element| sighting.others.contains(&mark(element))))
    }

    fn mend(&self, chain: &Chain, at: usize, duplicates: &[String]) -> Result<Fix, Stop> {
        let step = &chain.0[at];
        let query = Query::parse(step.find());
        let css_scopes = if matches!(query, Query::Css(_)) { scopes_of(step.find()) } else { Vec::new() };
        let found = self.facts.all_paths(css_scopes.iter().map(|scope| chain.ending_in(at, &[scope.to_string()])))?;
        let css_scope = css_scopes.into_iter().zip(found).find(|(_, paths)| !paths.is_empty());
        let scopes = match css_scope {
            Some((_, paths)) => Some(paths),
            None => chain.scope_of(at).map(|scope| self.facts.paths(scope)).transpose()?,
        };
        let (raw, page) = self.facts.page(chain.document_of(at))?;
        let search = Search {
            call: self.call,
            step,
            at,
            picks: self.picks,
            hints: css_scope.map_or_else(
                || Hints::of(&query),
                |(scope, _)| Hints::of_css(step.find()[scope.len()..].trim_start_matches([' ', '>'])),
            ),
            query,
            css_scope: css_scope.map(|(scope, _)| scope),
            is_last: at == chain.last(),
            sighting: self.sighting(at),
            has_telling_effects: at == chain.last()
                && self.memory.and_then(|memory| memory.effects.as_ref()).is_some_and(Effects::are_telling),
            raw,
            page,
            scopes,
            duplicates,
        };
        self.fix_for(&search, chain, at).map_err(|stop| match stop {
            Stop::Refused(refusal) => Stop::Refused(Box::new(whereabouts::explained(*refusal, &search))),
            needs => needs,
        })
    }

    fn fix_for(&self, search: &Search, chain: &Chain, at: usize) -> Result<Fix, Stop> {
        let (Found { element, why }, standing) = search.settle()?;
        let (offset, new, rewrite) = propose::locator_for(self, search, chain, at, element)?;
        Ok(Fix {
            step: at,
            offset,
            old: search.step.parts[offset].clone(),
            new,
            rewrite,
            why,
            pin: propose::pin(search, element, self.test_id_attribute)
                .filter(|_| self.call.dialect == Dialect::Playwright)
                .map(|query| calls(&[query], '\'')),
            is_relabelled: standing.is_relabelled,
            needs_an_action: standing.needs_an_action,
            dialect: self.call.dialect,
        })
    }
}
