//! Whether two things that a test does have anything to do with each other, judged by their subjects and their words.

use truegreen_source::{Kind, Node};

use super::{Analysis, Assertion, Bindings, Item, among, call_taking, callee_name};

/// The first letters of words that are in any selector or title, and so tie nothing together.
const COMMON_STEMS: &str =
    "butt link head text stat aler data test role aria name labe inpu div span main the and not you with when shou";

/// What a page shows whatever was done to it.
const FURNITURE: &str = "body html main nav header footer h1 heading navigation banner contentinfo #app #root";

impl<'a> Analysis<'a> {
    /// Whether `other` may be a check of the same action as `check`: it is on the same thing, its text has a word
    /// in common with that check or with the actions that led to it, or the two are layouts of which either will do.
    pub fn is_about_the_same(&self, check: &Item<'a>, other: &Item<'a>, function: Node<'a>) -> bool {
        let subjects = |item: &Item<'a>| -> Vec<String> {
            let subjects = self.assertions_of(item).into_iter().filter_map(|it| Some((it.subject?, it.matcher?)));
            let named = |(subject, matcher): (Node<'a>, &str)| match self.plain(subject) {
                page if page == "page" => matcher.to_owned(),
                subject => subject,
            };
            subjects.map(named).collect()
        };
        let names_no_outcome = |it: Assertion<'a>| {
            it.asserts_presence() && it.subject.is_some_and(|subject| !self.plain(subject).contains("getByText"))
        };
        let is_another_layout = check.assertion().is_some_and(names_no_outcome) && !self.is_on_furniture(other);
        let said = [self.stems(check), self.stems_of_actions_before(check, function)].concat();
        subjects(other).iter().any(|subject| subjects(check).contains(subject))
            || (!self.held_before(other, function)
                && (is_another_layout || self.stems(other).iter().any(|stem| said.contains(stem))))
    }

    /// It would hold had the test's last action done nothing.
    pub fn is_background(&self, check: &Item<'a>, function: Node<'a>) -> bool {
        let done = self.stems_of_actions_before(check, function);
        check.assertion().is_some_and(|it| it.is_token())
            || self.held_before(check, function)
            || (self.is_on_furniture(check) && !self.stems(check).iter().any(|stem| done.contains(stem)))
    }

    /// Its words are those of the test's title, or of the actions that led to it.
    pub fn is_the_point(&self, item: &Item<'a>, body: Node<'a>) -> bool {
        let said = [stems_of(&self.title_of(body)), self.stems_of_actions_before(item, body)].concat();
        self.stems(item).iter().any(|stem| said.contains(stem))
    }

    pub(super) fn title_of(&self, body: Node<'a>) -> String {
        let title = call_taking(body).and_then(|call| call.child(1)).filter(|title| *title != body);
        title.map(|title| self.words(title, &Bindings::default())).unwrap_or_default()
    }

    /// The strings and patterns in an item, and in the assertions that it calls.
    pub(super) fn texts(&self, item: &Item<'a>) -> Vec<&'a str> {
        let nodes = self.assertions_of(item).into_iter().map(|it| it.end).chain([item.place()]);
        nodes.flat_map(|node| self.texts_in(node)).collect()
    }

    fn texts_in(&self, node: Node<'a>) -> Vec<&'a str> {
        let parts = node.subtree().map(|part| self.resolve(part, &Bindings::default(), 0).0);
        let parts = parts.filter(|part| !part.is_function()).flat_map(|part| part.subtree().take(50));
        let text = |part: Node<'a>| match part.kind() {
            Kind::String => Some(part.name()),
            kind => (kind == Kind::Regex).then(|| part.text()),
        };
        parts.filter_map(text).collect()
    }

    /// It repeats an earlier assertion, or only finds again what the test has acted on.
    fn held_before(&self, check: &Item<'a>, function: Node<'a>) -> bool {
        let assertions = self.assertions_of(check);
        let items = self.items(function);
        let mut earlier = items
            .iter()
            .filter(|item| item.place().precedes(check.node()) && self.handler(item.place(), function).is_none());
        let shows = |item: &Item<'a>, it: &Assertion<'a>| match item {
            Item::Api { call, .. } if self.acts(item) && it.asserts_presence() => {
                let (found, used) = (it.subject.map(|it| self.texts_in(it)), self.texts_in(*call));
                found.is_some_and(|found| !found.is_empty() && found.iter().all(|text| used.contains(text)))
            }
            _ => self.assertions_of(item).iter().any(|before| {
                // A helper that is given other values is another check.
                before.start == it.start && self.plain(item.place()) == self.plain(check.place())
                    || (before.start != it.start && self.plain(before.end) == self.plain(it.end))
            }),
        };
        matches!(assertions[..], [it] if earlier.any(|item| shows(item, &it)))
    }

    fn is_on_furniture(&self, check: &Item<'a>) -> bool {
        let is_so = |it: &Assertion<'a>| {
            it.is("toHaveTitle")
                || it.subject.is_some_and(|subject| {
                    among("page.title() page.url()", &self.plain(subject))
                        || matches!(self.texts_in(subject).first(), Some(selector) if among(FURNITURE, selector))
                })
        };
        let assertions = self.assertions_of(check);
        !assertions.is_empty() && assertions.iter().all(is_so)
    }

    fn stems_of_actions_before(&self, check: &Item<'a>, function: Node<'a>) -> Vec<String> {
        let items = self.items(function);
        let before = items.iter().rev().filter(|item| item.node().precedes(check.node()));
        let actions = before
            .skip_while(|item| !self.acts(item))
            .take_while(|item| item.assertion().is_none())
            .filter(|item| self.acts(item) && !among("goto setContent", callee_name(item.node())));
        actions.flat_map(|item| self.stems(item)).collect()
    }

    fn stems(&self, item: &Item<'a>) -> Vec<String> {
        let helper = if let Item::Call { at, .. } = *item { callee_name(at) } else { "" };
        self.texts(item).into_iter().chain([helper]).flat_map(stems_of).collect()
    }
}

/// In lower case, with `camelCase` taken apart.
pub fn words_of(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in [' '].into_iter().chain(text.chars()).zip(text.chars()) {
        spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
    }
    spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

pub(super) fn stems_of(text: &str) -> Vec<String> {
    let stems = words_of(text).into_iter().filter(|word| word.len() > 2).map(|word| word.chars().take(4).collect());
    stems.filter(|stem: &String| !among(COMMON_STEMS, stem)).collect()
}
