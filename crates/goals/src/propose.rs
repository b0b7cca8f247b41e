//! The locators that might find a control, the most lasting first. Playwright itself says which of them does.

use truegreen_page::words::is_generated;
use truegreen_page::{Basis, Element};

use crate::Params;
use crate::controls::Closeup;
use crate::locator::{Argument, Locator};
use crate::mask::{Mask, Masked, Piece};

const LONGEST_NAME: usize = 80;
const MOST_SCOPES: usize = 6;
const MOST_IN_A_SCOPE: usize = 4;

pub struct Proposer<'a> {
    pub mask: &'a Mask,
    pub params: &'a Params,
}

fn text(text: &str) -> Argument {
    Argument::Text(Masked::plain(text))
}

fn css(selector: &str) -> Locator {
    Locator::call("locator", vec![text(selector)])
}

impl Proposer<'_> {
    /// The words with their parameters or, where that cannot be, the longest part that holds no value.
    fn words(&self, shown: &str) -> Option<Argument> {
        let masked = Some(self.mask.apply(shown)).filter(|_| (1..=LONGEST_NAME).contains(&shown.chars().count()))?;
        // A value as short as "2" is there by chance as often as not.
        let is_sure = |piece: &Piece| match piece {
            Piece::Text(_) => true,
            Piece::Param(name) => self.params[name].chars().count() > 2,
            Piece::Hidden => false,
        };
        if masked.0.iter().all(is_sure) {
            return Some(Argument::Text(masked));
        }
        let parts = masked.0.iter().filter_map(|it| if let Piece::Text(text) = it { Some(text.trim()) } else { None });
        parts.max_by_key(|part| part.len()).filter(|part| part.chars().count() > 2).map(text)
    }

    fn name<'n>(&self, name: &'n str) -> Option<&'n str> {
        let is_plain = name.chars().all(|it| it.is_alphanumeric() || "-_[]. ".contains(it));
        Some(name).filter(|_| {
            !name.is_empty() && is_plain && !is_generated(name) && self.mask.apply(name).as_plain().is_some()
        })
    }

    fn own(&self, element: &Element) -> Vec<Locator> {
        let exact = || ("exact".to_owned(), Argument::Other(true.into()));
        let by = |method: &str, shown: &str| {
            let forms = |words: Argument| [vec![words.clone()], vec![words, Argument::Options(vec![exact()])]];
            self.words(shown).into_iter().flat_map(forms).map(|it| Locator::call(method, it)).collect::<Vec<_>>()
        };
        let by_role = |words: Argument| {
            let name = ("name".to_owned(), words);
            [vec![name.clone()], vec![name, exact()]]
                .map(|options| Locator::call("getByRole", vec![text(&element.role), Argument::Options(options)]))
        };
        let is_css_id = |id: &&str| id.starts_with(char::is_alphabetic) && !id.contains(['[', ']', '.', ' ']);
        let is_a_leaf = element.is_command() || element.role.is_empty() && !element.is_field();
        let locators = |basis| match basis {
            Basis::Label if element.is_field() => by("getByLabel", &element.label),
            Basis::Role if !element.role.is_empty() => {
                self.words(&element.name).into_iter().flat_map(by_role).collect()
            }
            Basis::TestId => {
                Vec::from_iter(self.name(&element.test_id).map(|id| Locator::call("getByTestId", vec![text(id)])))
            }
            Basis::Placeholder => by("getByPlaceholder", element.attribute("placeholder")),
            Basis::Alt => by("getByAltText", element.attribute("alt")),
            Basis::Title => by("getByTitle", element.attribute("title")),
            Basis::Id => Vec::from_iter(self.name(&element.id).filter(is_css_id).map(|id| css(&format!("#{id}")))),
            Basis::Markup => Vec::from_iter(
                self.name(element.attribute("name")).map(|it| css(&format!("{}[name=\"{it}\"]", element.tag))),
            ),
            Basis::Text if is_a_leaf => by("getByText", &element.text),
            Basis::Label | Basis::Role | Basis::Text => Vec::new(),
        };
        Basis::ranked(element).into_iter().flat_map(locators).collect()
    }

    /// What tells its row, card, dialog or form from the others.
    fn scopes(&self, Closeup { control, ancestors }: &Closeup) -> Vec<Locator> {
        let row: Vec<&str> = control.element.row.split(' ').collect();
        let params = self.mask.apply(&control.element.row).0.into_iter().filter_map(|piece| match &piece {
            Piece::Param(name) if self.params[name].chars().count() > 2 => Some(Argument::Text(Masked(vec![piece]))),
            _ => None,
        });
        // A short text is the row's name. A longer one goes on to what changes, such as a state or a date.
        let lengths = [if row.len() == 3 { 3 } else { 2 }, 4, 8];
        let starts = lengths.into_iter().filter_map(|length| self.words(&row[..length.min(row.len())].join(" ")));
        let mut keys: Vec<Argument> = params.chain(starts).collect();
        keys.dedup();
        let scope = |outer: &Element| -> Vec<Locator> {
            let class = outer.classes.iter().find_map(|class| self.name(class).filter(|it| !it.contains(['[', '.'])));
            let kind = match (outer.role.as_str(), class) {
                ("row" | "listitem" | "article", _) => Some(Locator::call("getByRole", vec![text(&outer.role)])),
                ("", Some(class)) if !control.element.row.is_empty() && outer.text.contains(row[0]) => {
                    Some(css(&format!(".{class}")))
                }
                _ => None,
            };
            let filter = |key: &Argument| {
                Locator::call("filter", vec![Argument::Options(vec![("hasText".into(), key.clone())])])
            };
            let by_row = kind.iter().flat_map(|kind| keys.iter().map(|key| kind.then(&filter(key))));
            let unnamed = Element { name: outer.label.clone(), text: String::new(), ..outer.clone() };
            let named = if outer.role == "group" { self.own(outer) } else { self.own(&unnamed) };
            let is_landmark = matches!(
                outer.role.as_str(),
                "dialog" | "alertdialog" | "main" | "navigation" | "banner" | "contentinfo"
            );
            let by_role = is_landmark.then(|| Locator::call("getByRole", vec![text(&outer.role)]));
            by_row.chain(named.into_iter().take(1)).chain(by_role).collect()
        };
        ancestors.iter().map(scope).filter(|scopes| !scopes.is_empty()).take(MOST_SCOPES).flatten().collect()
    }

    /// The last finds all of its tag, so a position can always be added to one of them.
    pub fn locators(&self, closeup: &Closeup) -> Vec<Locator> {
        let element = &closeup.control.element;
        let mut own = self.own(element);
        let kind =
            Some(&element.role).filter(|role| !role.is_empty()).map(|it| Locator::call("getByRole", vec![text(it)]));
        let kinds: Vec<Locator> = kind.into_iter().chain([css(&element.tag)]).collect();
        let inner: Vec<&Locator> = own.iter().take(MOST_IN_A_SCOPE).chain(&kinds[..1]).collect();
        let scopes = self.scopes(closeup);
        let scoped: Vec<Locator> = scopes.iter().flat_map(|scope| inner.iter().map(|it| scope.then(it))).collect();
        // The only "Edit" of today is one of many tomorrow.
        let is_of_a_named_row = |it: &Locator| it.to_string().contains("hasText: params");
        let (first, rest): (Vec<Locator>, Vec<Locator>) = scoped.into_iter().partition(is_of_a_named_row);
        let at = own.iter().take_while(|it| it.to_string().contains("params")).count();
        own.splice(at..at, first);
        own.into_iter().chain(rest).chain(kinds).collect()
    }
}
