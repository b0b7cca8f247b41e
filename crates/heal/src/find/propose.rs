//! The locator to write for an element: by role, label or test id where it can be, and never by position.

use truegreen_page::meaning::states;
use truegreen_page::words::{is_generated, likeness, squashed, stable_words, words};
use truegreen_page::{Basis, Element};

use super::{Inquiry, Search, Stop, are_one_kind, refuse};
use crate::RefusalCode;
use crate::call::Purpose;
use crate::edit::Rewrite;
use crate::locator::{By, Chain, Hints, Query, Text, in_quotes};
use crate::refusal::sentence;
use crate::scrub::has_gap;

const LONGEST_NAME: usize = 80;
const MOST_SCOPES: usize = 5;
const MOST_IN_A_SCOPE: usize = 5;

fn is_css_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        && !is_generated(name)
}

struct Proposer<'a> {
    search: &'a Search<'a>,
    test_id_attribute: &'a str,
}

impl Proposer<'_> {
    /// The exact form is for when the other finds too much.
    fn forms(&self, words: &str) -> Vec<Text> {
        let was_exact = self.search.query.text().is_some_and(|text| text.exact);
        let is_usable = !words.is_empty() && words.chars().count() <= LONGEST_NAME && !has_gap(words);
        [was_exact, !was_exact].into_iter().filter(|_| is_usable).map(|exact| Text::new(words, exact)).collect()
    }

    /// By its names in the source, those most like the old locator's first.
    fn by_css(&self, element: &Element, as_a_kind: bool) -> Vec<Query> {
        let is_lasting = |(name, value): &(&String, &String)| {
            let is_state = value.as_str() == "true" && !states(name).is_empty();
            let is_a_name = name.starts_with("data-") && !name.ends_with("2-id")
                || matches!(name.as_str(), "name" | "value" | "type");
            is_state
                || is_a_name
                    && !value.is_empty()
                    && value.len() < 60
                    && !is_generated(value)
                    && !has_gap(value)
                    && is_css_name(name)
        };
        let attributes = element
            .attributes
            .iter()
            .filter(is_lasting)
            .map(|(name, value)| format!("{}[{name}={}]", element.tag, in_quotes(value)));
        let is_for_layout = |class: &str| {
            class.rsplit('-').next().is_some_and(|end| end.starts_with(|first: char| first.is_ascii_digit()))
        };
        let classes: Vec<String> = element
            .classes
            .iter()
            .filter(|class| is_css_name(class) && !is_for_layout(class))
            .map(|class| format!(".{class}"))
            .collect();
        let together = Some(classes.concat()).filter(|_| (2..=4).contains(&classes.len()));
        // A class with a hash on its end still has its start.
        let stems = element
            .classes
            .iter()
            .filter_map(|class| class.rsplit_once("__").filter(|(stem, _)| is_generated(class) && is_css_name(stem)));
        let stems = stems.map(|(stem, _)| format!("[class*=\"{stem}__\"]"));
        let has_a_label = element.is_command() && (1..LONGEST_NAME).contains(&element.text.len());
        let by_text = Some(format!("{}:has-text({})", element.tag, in_quotes(&element.text)))
            .filter(|_| has_a_label && !as_a_kind && !has_gap(&element.text));
        let mut selectors: Vec<String> = attributes.chain(by_text).chain(classes).chain(stems).collect();
        let old = self.search.hints.names.iter().flat_map(|name| stable_words(name)).collect::<Vec<_>>().join(" ");
        selectors.sort_by(|a, b| likeness(b, &old).total_cmp(&likeness(a, &old)));
        selectors.into_iter().chain(together).map(Query::Css).collect()
    }

    /// `as_a_kind` leaves out what only this one element has.
    fn own(&self, element: &Element, as_a_kind: bool) -> Vec<Query> {
        let by = |by: By, words: &str| self.forms(words).into_iter().map(|text| Query::Text(by, text)).collect();
        // A select box that is named by its content is named by its value.
        let has_a_name = !element.role.is_empty()
            && element.attribute("type") != "password"
            && !(element.role == "combobox" && element.name == element.text);
        let queries = |basis| match basis {
            Basis::TestId if !element.test_id.is_empty() && !has_gap(&element.test_id) => {
                vec![Query::TestId {
                    attribute: self.test_id_attribute.to_owned(),
                    id: Text::new(&element.test_id, true),
                }]
            }
            Basis::Markup => self.by_css(element, as_a_kind),
            _ if as_a_kind => Vec::new(),
            Basis::Role if has_a_name => {
                self.forms(&element.name).into_iter().map(|name| Query::role(&element.role, Some(name))).collect()
            }
            Basis::Id if is_css_name(&element.id) => vec![Query::Css(format!("#{}", element.id))],
            Basis::Label => by(By::Label, &element.label),
            Basis::Placeholder => by(By::Placeholder, element.attribute("placeholder")),
            Basis::Alt => by(By::Alt, element.attribute("alt")),
            Basis::Title => by(By::Title, element.attribute("title")),
            Basis::Text => by(By::Text, &element.text),
            Basis::TestId | Basis::Role | Basis::Id => Vec::new(),
        };
        let role = Some(Query::role(&element.role, None)).filter(|_| !element.role.is_empty());
        Basis::ranked(element).into_iter().flat_map(queries).chain(role).collect()
    }

    fn for_target(&self, element: &Element) -> Vec<Query> {
        let Search { query: old, step, hints, .. } = self.search;
        let as_a_kind = hints.text.is_none() && (self.search.takes_many() || step.narrowers().next().is_some());
        let mut queries = self.own(element, as_a_kind);
        if !matches!(element.tag.as_str(), "div" | "span") && is_css_name(&element.tag) {
            queries.push(Query::Css(element.tag.clone()));
        }
        if let Query::Role { rest: options, .. } = old
            && !options.is_empty()
        {
            let with_options = queries.iter().filter_map(|query| match query {
                Query::Role { role, name, .. } => {
                    Some(Query::Role { role: role.clone(), name: name.clone(), rest: options.clone() })
                }
                _ => None,
            });
            let is_only_a_level = options.starts_with("[level=") && options.matches('[').count() == 1;
            queries = with_options.chain(queries.iter().filter(|_| is_only_a_level).cloned()).collect();
        }
        let is_same_form = |query: &Query| match (old, query) {
            (Query::Role { name: old, .. }, Query::Role { name, .. }) => old.is_some() == name.is_some(),
            (Query::Text(old, _), Query::Text(by, _)) => old == by,
            (Query::TestId { .. }, Query::TestId { .. }) => true,
            _ => false,
        };
        // A name that holds its row's words would not serve the same line for another row.
        let is_of_one_row = |query: &Query| {
            let row = words(&element.row);
            self.search.scopes.is_some()
                && query
                    .text()
                    .is_some_and(|text| words(&text.value).iter().filter(|word| row.contains(word)).count() > 1)
        };
        // `.alert-success` should not become `getByRole('alert')`.
        let told = states(&hints.names.join(" "));
        let tells_less =
            |query: &Query| self.search.purpose() != Some(Purpose::Action) && !states(&query.selector()).includes(told);
        queries.sort_by_key(|query| (is_of_one_row(query), tells_less(query), !is_same_form(query)));
        queries
    }

    /// What tells the part of the page that `element` is in from the others.
    fn scopes(&self, element: &Element) -> Vec<Vec<Query>> {
        let inside: Vec<&Element> = self.search.in_scope().collect();
        let ancestors = self
            .search
            .page
            .ancestors_of(element)
            .filter(|outer| inside.iter().any(|other| std::ptr::eq(*other, *outer)));
        let scope = |outer: &Element| -> Vec<Vec<Query>> {
            let is_row = matches!(outer.role.as_str(), "row" | "listitem" | "article");
            let key = element.row.split(' ').take(2).collect::<Vec<_>>().join(" ");
            let holds_the_row = outer.text.contains(&key);
            let kind = match outer.classes.iter().find(|class| is_css_name(class)) {
                _ if is_row => Some(Query::role(&outer.role, None)),
                Some(class) if holds_the_row => Some(Query::Css(format!(".{class}"))),
                _ => None,
            };
            let by_row = kind.map(|kind| vec![kind, Query::Text(By::HasText, Text::new(&key, false))]);
            let is_by_content = |query: &Query| query.text().is_some_and(|text| text.value == outer.text);
            let own = self
                .own(outer, false)
                .into_iter()
                .filter(|query| !is_by_content(query) && !query.text().is_some_and(|text| text.exact));
            let own: Vec<Vec<Query>> = own.map(|query| vec![query]).collect();
            let has_state = |scope: &&Vec<Query>| !Hints::of(&scope[0]).states.is_empty();
            let by_state = own.iter().filter(has_state).filter(|_| !self.search.hints.states.is_empty());
            own.iter()
                .filter(|scope| !has_state(scope))
                .take(2)
                .chain(by_state)
                .cloned()
                .chain(by_row.filter(|_| !key.is_empty() && !has_gap(&key)))
                .collect()
        };
        ancestors.map(scope).filter(|scopes| !scopes.is_empty()).take(MOST_SCOPES).flatten().collect()
    }

    /// A value with no name of its own is the one that follows its caption.
    fn by_caption(&self, element: &Element) -> Option<Query> {
        let parent = element.path.rsplit_once('/')?.0;
        let is_it = |other: &&Element| {
            other.text == element.caption && other.path.rsplit_once('/').is_some_and(|(above, _)| above == parent)
        };
        let caption = self.search.in_scope().find(is_it).filter(|it| !it.text.is_empty() && !has_gap(&it.text))?;
        Some(Query::Css(format!("{}:text-is({}) + {}", caption.tag, in_quotes(&caption.text), element.tag)))
    }

    /// It would find the element by the very text that the test then checks.
    fn is_circular(&self, query: &Query, element: &Element) -> bool {
        let call = self.search.call;
        let value = match query {
            _ if !self.search.is_last
                || query
                    .text()
                    .is_some_and(|text| Some(&text.value) == self.search.query.text().map(|old| &old.value)) =>
            {
                return false;
            }
            Query::Css(selector) => {
                selector.split('"').nth(1).filter(|_| !selector.starts_with("[class")).unwrap_or_default()
            }
            _ => query.text().map_or("", |text| &text.value),
        };
        let value = squashed(value);
        let overlaps = |text: &String| {
            let text = squashed(text);
            !text.is_empty() && (text.contains(&value) || value.contains(&text))
        };
        !value.is_empty() && (call.expected_texts.iter().any(overlaps) || call.reads_text() && overlaps(&element.text))
    }

    /// Each with the offset of the part of the step that it replaces.
    fn proposals(&self, element: &Element) -> Vec<(usize, Vec<Query>)> {
        let Search { css_scope, hints, step, .. } = self.search;
        let mut own = self.for_target(element);
        own.retain(|query| !self.is_circular(query, element));
        let mut scopes = self.scopes(element);
        scopes.retain(|scope| !scope.iter().any(|query| self.is_circular(query, element)));
        let last_resorts = own.iter().skip(MOST_IN_A_SCOPE).rev().take(2);
        let in_a_scope: Vec<&Query> = own.iter().take(MOST_IN_A_SCOPE).chain(last_resorts).collect();
        let scoped = scopes
            .iter()
            .flat_map(|scope| in_a_scope.iter().map(|query| [scope.clone(), vec![(*query).clone()]].concat()));
        let by_caption = self.by_caption(element).filter(|query| !self.is_circular(query, element));
        let mut all: Vec<Vec<Query>> =
            own.iter().cloned().chain(by_caption).map(|query| vec![query]).chain(scoped).collect();
        if !self.search.duplicates.is_empty() {
            // The test chose its kind of locator, which now only needs a scope.
            let is_by_words = |queries: &Vec<Query>| !matches!(queries.last(), Some(Query::Css(_)));
            all.sort_by_key(|queries| !is_by_words(queries));
        }
        let keeps_state = |queries: &Vec<Query>| {
            let selector = queries
                .iter()
                .filter(|query| matches!(query, Query::Css(_)))
                .map(Query::selector)
                .collect::<Vec<_>>()
                .join(" ");
            Hints::of_css(&selector).states.includes(hints.states)
        };
        all.retain(keeps_state);
        let in_css_scope = |queries: Vec<Query>| {
            joined(css_scope.map(|scope| Query::Css(scope.to_owned())).into_iter().chain(queries))
        };
        let by_filter = step.has_text().filter(|_| !element.text.is_empty() && !has_gap(&element.text));
        let by_filter =
            by_filter.map(|(offset, _)| (offset, vec![Query::Text(By::HasText, Text::new(&element.text, false))]));
        let by_filter =
            by_filter.filter(|(_, queries)| element.is_command() && !self.is_circular(&queries[0], element));
        all.into_iter().map(|queries| (0, in_css_scope(queries))).chain(by_filter).collect()
    }

    /// Whether a proposal finds what the step used to. `kind` is what it finds before the step narrows that.
    fn finds_it(&self, element: &Element, found: &[String], kind: &[String]) -> bool {
        let search = self.search;
        let its_kind = || search.in_scope().filter(|other| are_one_kind(element, other));
        let has_all_its_kind = || its_kind().all(|other| other.hidden || kind.contains(&other.path));
        let has_only_its_kind = || kind.iter().all(|path| its_kind().any(|other| other.path == *path));
        let is_a_subset = search.hints.text.is_some() || !search.hints.states.is_empty();
        match () {
            () if search.takes_many() => {
                found.contains(&element.path) && has_only_its_kind() && (is_a_subset || has_all_its_kind())
            }
            () if search.step.narrowers().next().is_none() => found == [element.path.clone()],
            () => {
                let count = search.sighting.map_or(1, |sighting| sighting.count);
                found.contains(&element.path)
                    && (found.len() == 1 || count > 1 || search.call.takes_many())
                    && (is_a_subset || has_all_its_kind())
                    && (has_only_its_kind() || !search.step.picks_by_position())
            }
        }
    }
}

/// Neighbouring CSS becomes one selector.
fn joined(queries: impl Iterator<Item = Query>) -> Vec<Query> {
    let mut joined = Vec::new();
    for query in queries {
        match (joined.last_mut(), query) {
            (Some(Query::Css(outer)), Query::Css(inner)) => *outer = format!("{outer} {inner}"),
            (_, query) => joined.push(query),
        }
    }
    joined
}

/// By a name that is the element's alone, and that it had before too where that is known.
pub fn pin(search: &Search, element: &Element, test_id_attribute: &str) -> Option<Query> {
    let has_lasted = |name: fn(&Element) -> &String| {
        let value = name(element);
        let is_alone =
            search.page.elements.iter().filter(|other| name(other) == value && other.role == element.role).count() == 1;
        is_alone
            && !value.is_empty()
            && !has_gap(value)
            && search.sighting.is_none_or(|old| name(&old.element) == value)
    };
    if has_lasted(|it| &it.test_id) {
        Some(Query::TestId { attribute: test_id_attribute.to_owned(), id: Text::new(&element.test_id, true) })
    } else if search.sighting.is_some() && element.is_control() && !element.role.is_empty() && has_lasted(|it| &it.name)
    {
        Some(Query::role(&element.role, Some(Text::new(&element.name, false))))
    } else {
        (search.sighting.is_some() && has_lasted(|it| &it.id) && is_css_name(&element.id))
            .then(|| Query::Css(format!("#{}", element.id)))
    }
}

type Proposal = (usize, Vec<Query>, Option<Rewrite>);

/// The best that Playwright itself resolves to the element, and that can be written where the old one is.
pub fn locator_for(
    inquiry: &Inquiry,
    search: &Search,
    chain: &Chain,
    at: usize,
    element: &Element,
) -> Result<Proposal, Stop> {
    let proposer = Proposer { search, test_id_attribute: inquiry.test_id_attribute };
    let proposals = search.call.dialect.adapt(proposer.proposals(element), &search.step.parts, element, at > 0);
    let selectors = |(offset, queries): &(usize, Vec<Query>)| {
        let mut parts = search.step.parts.clone();
        parts[*offset] = queries.iter().map(Query::selector).collect::<Vec<_>>().join(" >> ");
        [chain.ending_in(at, &parts), chain.ending_in(at, &parts[..1])]
    };
    let found = inquiry.facts.all_paths(proposals.iter().flat_map(selectors))?;
    let sound =
        proposals.into_iter().zip(found.chunks(2)).filter(|(_, found)| proposer.finds_it(element, found[0], found[1]));
    let mut fallback: Option<Proposal> = None;
    for ((offset, queries), _) in sound {
        let rewrite = (inquiry.rewriter)(search.step.first + offset, &search.step.parts[offset], &queries);
        if rewrite.as_ref().is_some_and(|rewrite| !rewrite.is_last_resort) {
            return Ok((offset, queries, rewrite));
        }
        if fallback.as_ref().is_none_or(|(.., known)| known.is_none() && rewrite.is_some()) {
            fallback = Some((offset, queries, rewrite));
        }
    }
    let has_options = matches!(&search.query, Query::Role { rest, .. } if !rest.is_empty());
    match fallback {
        Some(proposal) => Ok(proposal),
        None if has_options || !search.hints.states.is_empty() => refuse(
            RefusalCode::WrongState,
            sentence(format!("{} is there, and is not in the state that the locator asks for.", element.describe())),
        ),
        None if search.step.narrowers().next().is_some() => refuse(
            RefusalCode::NotFound,
            sentence(format!(
                "{} is there, and is not what the locator's filter or position chooses.",
                element.describe()
            )),
        ),
        None => refuse(
            RefusalCode::Tie,
            sentence(format!(
                "{} looks like the one, and only its position or the expected text tells it from others.",
                element.describe()
            )),
        ),
    }
}
