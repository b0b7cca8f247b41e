//! Edits one value in the text of a JSON document. All other bytes stay, so a large number or an odd escape is not harmed.

use std::ops::Range;

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde_json::Value;

const MOST_SPOTS: usize = 20_000;

#[derive(Debug, Clone, PartialEq)]
pub enum Held {
    Text(String),
    /// As it is written.
    Number(String),
    Flag(bool),
    /// One that is not empty, and what to cut to lose its last item.
    List(Range<usize>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Spot {
    /// As in `items[2].name`.
    pub path: String,
    /// The same for all items of a list, as in `items[].name`.
    pub pattern: String,
    pub held: Held,
    pub range: Range<usize>,
    /// What to cut to lose it, where it has a key.
    pub member: Option<Range<usize>>,
}

/// None unless it is strict JSON.
pub fn parse(text: &str) -> Option<Value> {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()
}

/// In the order of the text.
pub fn spots(text: &str) -> Vec<Spot> {
    let mut walk = Walk { offset: text.len() - text.trim_start_matches('\u{feff}').len(), spots: Vec::new() };
    let tree = parse(text)
        .and_then(|_| parse_to_ast(&text[walk.offset..], &CollectOptions::default(), &ParseOptions::default()).ok());
    tree.and_then(|tree| tree.value).inspect(|root| walk.visit(root, String::new(), String::new(), None));
    walk.spots
}

struct Walk {
    offset: usize,
    spots: Vec<Spot>,
}

impl Walk {
    /// An item with one of the commas beside it.
    fn cut<T: Ranged>(&self, items: &[T], position: usize) -> Range<usize> {
        let item = &items[position];
        let (start, end) = match (position.checked_sub(1), items.get(position + 1)) {
            (_, Some(next)) => (item.start(), next.start()),
            (Some(before), None) => (items[before].end(), item.end()),
            (None, None) => (item.start(), item.end()),
        };
        self.offset + start..self.offset + end
    }

    fn visit(&mut self, node: &Node, path: String, pattern: String, member: Option<Range<usize>>) {
        if self.spots.len() >= MOST_SPOTS {
            return;
        }
        let held = match node {
            Node::StringLit(text) => Some(Held::Text(text.value.to_string())),
            Node::NumberLit(number) => Some(Held::Number(number.value.to_owned())),
            Node::BooleanLit(flag) => Some(Held::Flag(flag.value)),
            Node::Array(list) => {
                list.elements.len().checked_sub(1).map(|last| Held::List(self.cut(&list.elements, last)))
            }
            Node::Object(_) | Node::NullKeyword(_) => None,
        };
        let range = self.offset + node.start()..self.offset + node.end();
        self.spots.extend(held.map(|held| Spot { path: path.clone(), pattern: pattern.clone(), held, range, member }));
        for (position, item) in node.as_array().into_iter().flat_map(|list| &list.elements).enumerate() {
            self.visit(item, format!("{path}[{position}]"), format!("{pattern}[]"), None);
        }
        let members = node.as_object().map_or(&[][..], |object| &object.properties);
        for (position, member) in members.iter().enumerate() {
            let below =
                |above: &str| format!("{above}{}{}", if above.is_empty() { "" } else { "." }, member.name.as_str());
            self.visit(&member.value, below(&path), below(&pattern), Some(self.cut(members, position)));
        }
    }
}

pub fn spliced(text: &str, range: Range<usize>, with: &str) -> String {
    [&text[..range.start], with, &text[range.end..]].concat()
}

impl Held {
    /// JSON for another value of the same form, which does not contain the old one. None where there is none.
    pub fn changed(&self) -> Option<String> {
        match self {
            Self::Flag(flag) => Some((!flag).to_string()),
            Self::Number(number) => Some(changed_number(number)),
            Self::Text(text) => {
                Some(changed_text(text)).filter(|other| other != text).map(|it| Value::from(it).to_string())
            }
            Self::List(_) => None,
        }
    }
}

/// The first digit changes, so that rounding cannot hide it.
fn changed_number(number: &str) -> String {
    let Some(at) = number.find(|c: char| c.is_ascii_digit()) else { return number.to_owned() };
    let digit = number.as_bytes()[at];
    spliced(number, at..at + 1, &char::from(if digit == b'9' { b'8' } else { digit + 1 }).to_string())
}

fn changed_text(text: &str) -> String {
    let is_date = |date: &[u8]| {
        date.iter().enumerate().all(|(at, byte)| if at == 4 || at == 7 { *byte == b'-' } else { byte.is_ascii_digit() })
    };
    if text.as_bytes().get(..10).is_some_and(is_date) {
        return spliced(text, 0..10, if text[5..].starts_with("02-03") { "2002-04-05" } else { "2001-02-03" });
    }
    let next = |c: char| match c {
        'z' => 'a',
        'Z' => 'A',
        '9' => '1',
        _ if c.is_alphanumeric() => {
            char::from_u32(u32::from(c) + 1).filter(|next| next.is_alphanumeric()).unwrap_or('x')
        }
        _ => c,
    };
    text.chars().map(next).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn all_other_bytes_stay() {
        let text = "\u{feff}{ \"id\": 123456789012345678901234567890, \"é\": [1.50, {\"a\\/\": \"Tea 9\"}] }";
        let all = spots(text);
        assert_eq!(all.iter().map(|spot| spot.path.as_str()).collect::<Vec<_>>(), ["id", "é", "é[0]", "é[1].a/"]);
        let changed = spliced(text, all[3].range.clone(), &all[3].held.changed().unwrap());
        assert_eq!(changed, text.replace("Tea 9", "Ufb 1"));
    }

    #[test]
    fn a_date_stays_a_date() {
        assert_eq!(changed_text("2024-12-31T10:00:00Z"), "2001-02-03T10:00:00Z");
    }

    #[test]
    fn only_strict_json_has_spots() {
        for text in ["{a: 1}", "[1,]", ")]}',\n[1]", "", &"[".repeat(100_000)] {
            assert_eq!(spots(text), []);
        }
    }

    fn documents() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            Just(Value::Null),
            any::<bool>().prop_map(Value::from),
            any::<i32>().prop_map(Value::from),
            (-1e9..1e9).prop_map(Value::from),
            "\\PC{0,12}".prop_map(Value::from),
        ];
        leaf.prop_recursive(3, 24, 4, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::btree_map("[a-z\"é]{1,3}", inner, 0..4)
                    .prop_map(|members| members.into_iter().collect()),
            ]
        })
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn each_edit_gives_other_json(document in documents(), is_pretty: bool) {
            let text = if is_pretty { format!("{document:#}") } else { document.to_string() };
            for spot in spots(&text) {
                let shortened = if let Held::List(last) = &spot.held { Some(last.clone()) } else { None };
                let cuts = spot.member.into_iter().chain(shortened).map(|range| (range, String::new()));
                for (range, with) in cuts.chain(spot.held.changed().map(|with| (spot.range.clone(), with))) {
                    let edited = parse(&spliced(&text, range, &with));
                    prop_assert!(edited.is_some() && edited != parse(&text), "{} in {text}", spot.path);
                }
            }
        }
    }
}
