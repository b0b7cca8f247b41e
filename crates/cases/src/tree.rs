//! YAML as a tree that knows its places. Every scalar is text until its key says what is meant.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::Value;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, ScanError, Span};
use truegreen_evidence::{Location, Problem, Result};

pub const LARGEST_FILE: usize = 5 << 20;
/// With its aliases written out.
const MOST_WEIGHT: usize = 4 * LARGEST_FILE;
const WEIGHT_OF_A_NODE: usize = 64;
const DEEPEST: usize = 64;

#[derive(Debug, Clone)]
pub struct Node {
    pub at: Location,
    pub shape: Shape,
}

#[derive(Debug, Clone)]
pub enum Shape {
    Text { text: String, is_bare: bool, bytes: Range<usize> },
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

pub fn mistake(at: &Location, message: impl Into<String>, help: impl Into<String>) -> Problem {
    Problem::new("bad-case", message, help).at(at.clone())
}

impl Node {
    pub fn parse(file: &str, text: &str) -> Result<Self> {
        let start = Location::start_of(file);
        if text.len() > LARGEST_FILE {
            let message = format!("The file is larger than the limit of {} MB.", LARGEST_FILE >> 20);
            return Err(mistake(&start, message, "Split it into several cases."));
        }
        let mut reader = Reader { file, events: Parser::new_from_str(text), anchors: HashMap::new(), weight: 0 };
        let mut documents = Vec::new();
        while let Some(node) = reader.node(0)? {
            documents.extend(Some(node).filter(|node| !node.is_empty()));
        }
        match documents.get(1) {
            Some(second) => Err(mistake(&second.at, "A second document starts here.", "Give each case its own file.")),
            None => Ok(documents.pop().unwrap_or(Self { at: start, shape: Shape::Map(Vec::new()) })),
        }
    }

    /// A key with nothing after it.
    pub fn is_empty(&self) -> bool {
        matches!(&self.shape, Shape::Text { text, is_bare: true, .. } if text.is_empty())
    }

    pub fn as_text(&self) -> Option<&str> {
        match &self.shape {
            Shape::Text { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn items(&self) -> &[Self] {
        if let Shape::List(items) = &self.shape { items } else { &[] }
    }

    pub fn entries(&self) -> &[(Self, Self)] {
        if let Shape::Map(entries) = &self.shape { entries } else { &[] }
    }

    pub fn named(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.entries().iter().filter_map(|(key, value)| Some((key.as_text()?, value)))
    }

    /// `names` are one key's spellings, with `|` between them.
    pub fn get(&self, names: &str) -> Option<&Self> {
        self.named().find(|(key, value)| !value.is_empty() && names.split('|').any(|it| it == *key)).map(|it| it.1)
    }

    pub fn text(&self, names: &str) -> Option<&str> {
        self.get(names)?.as_text()
    }

    pub fn list(&self, names: &str) -> &[Self] {
        self.get(names).map_or(&[], Self::items)
    }

    /// Of a key that takes one text, or a list of them.
    pub fn each(&self, names: &str) -> impl Iterator<Item = (&str, &Location)> {
        let nodes = self.get(names).into_iter().chain(self.list(names));
        nodes.filter_map(|node| Some((node.as_text()?, &node.at)))
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.text(name).and_then(switch) == Some(true)
    }

    /// A number, a boolean or null, where JSON would spell it just so. `no`, `1.10` and `08` are none.
    pub fn literal(&self) -> Option<Value> {
        let Shape::Text { text, is_bare: true, .. } = &self.shape else { return None };
        let is_spelt_so =
            |value: &Value| !value.is_string() && serde_json::to_string(value).is_ok_and(|it| it == *text);
        if self.is_empty() { Some(Value::Null) } else { serde_json::from_str(text).ok().filter(is_spelt_so) }
    }

    pub fn to_json<E>(&self, text: &impl Fn(&str) -> std::result::Result<Value, E>) -> std::result::Result<Value, E> {
        match &self.shape {
            Shape::Text { text: own, .. } => self.literal().map_or_else(|| text(own), Ok),
            Shape::List(items) => items.iter().map(|item| item.to_json(text)).collect(),
            Shape::Map(_) => self.named().map(|(key, value)| Ok((key.to_owned(), value.to_json(text)?))).collect(),
        }
    }

    /// Its values that are text, at any depth.
    pub fn texts(&self) -> Vec<&Self> {
        match &self.shape {
            Shape::Text { .. } => vec![self],
            Shape::List(items) => items.iter().flat_map(Self::texts).collect(),
            Shape::Map(entries) => entries.iter().flat_map(|(_, value)| value.texts()).collect(),
        }
    }

    fn depth(&self) -> usize {
        let inner = self.items().iter().chain(self.entries().iter().map(|(_, value)| value));
        1 + inner.map(Self::depth).max().unwrap_or(0)
    }
}

pub fn switch(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

struct Reader<'a, I> {
    file: &'a str,
    events: I,
    /// Each with its weight.
    anchors: HashMap<usize, (Node, usize)>,
    weight: usize,
}

impl<'a, I: Iterator<Item = std::result::Result<(Event<'a>, Span), ScanError>>> Reader<'a, I> {
    fn place(&self, line: usize, column: usize) -> Location {
        Location { file: self.file.to_owned(), line: line.max(1) as u32, column: column as u32 + 1 }
    }

    fn weigh(&mut self, weight: usize, depth: usize, at: &Location) -> Result<()> {
        self.weight += weight;
        if depth > DEEPEST {
            let message = format!("The file is nested deeper than the limit of {DEEPEST} levels.");
            return Err(mistake(at, message, "Move the inner steps into a flow, and `call` it."));
        }
        if self.weight > MOST_WEIGHT {
            let message =
                format!("With its aliases written out, the file passes the limit of {} MB.", MOST_WEIGHT >> 20);
            return Err(mistake(at, message, "Use `call` or `for_each` for what repeats."));
        }
        Ok(())
    }

    /// None at the end of a list, a map or the file.
    fn node(&mut self, depth: usize) -> Result<Option<Node>> {
        loop {
            let Some(next) = self.events.next() else { return Ok(None) };
            let (event, span) = next.map_err(|error| {
                let help = "Indent with spaces, and quote text that holds `: `, ` #` or `${`.";
                let at = self.place(error.marker().line(), error.marker().col());
                mistake(&at, format!("This is not YAML: {}.", error.info()), help)
            })?;
            let (at, before) = (self.place(span.start.line(), span.start.col()), self.weight);
            self.weigh(WEIGHT_OF_A_NODE, depth, &at)?;
            let (anchor, shape) = match event {
                Event::Scalar { value, style, anchor_id, tag, .. } => {
                    self.weigh(value.len(), depth, &at)?;
                    let is_bare = matches!(style, ScalarStyle::Plain { .. }) && tag.is_none();
                    let is_empty = matches!(style, ScalarStyle::Plain { implicit: true, .. });
                    let text = if is_empty { String::new() } else { value.into_owned() };
                    (anchor_id, Shape::Text { text, is_bare, bytes: span.byte_range().unwrap_or_default() })
                }
                Event::SequenceStart { anchor_id, .. } => (anchor_id, Shape::List(self.nodes(depth + 1)?)),
                Event::MappingStart { anchor_id, .. } => (anchor_id, Shape::Map(merged(self.nodes(depth + 1)?))),
                Event::Alias { anchor_id, .. } => {
                    let within = || mistake(&at, "This alias stands within its own anchor.", "Take it out.");
                    let (node, weight) = self.anchors.get(&anchor_id).ok_or_else(within)?;
                    self.weigh(*weight, depth + node.depth(), &at)?;
                    return Ok(Some(self.anchors[&anchor_id].0.clone()));
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } | Event::StreamEnd { .. } => return Ok(None),
                _ => continue,
            };
            let node = Node { at, shape };
            if anchor != 0 {
                self.anchors.insert(anchor, (node.clone(), self.weight - before));
            }
            return Ok(Some(node));
        }
    }

    fn nodes(&mut self, depth: usize) -> Result<Vec<Node>> {
        std::iter::from_fn(|| self.node(depth).transpose()).collect()
    }
}

/// Pairs keys with values, and takes in what `<<` names.
fn merged(nodes: Vec<Node>) -> Vec<(Node, Node)> {
    let mut nodes = nodes.into_iter();
    let pairs = std::iter::from_fn(|| nodes.next().zip(nodes.next()));
    let (lenders, mut own): (Vec<_>, Vec<_>) = pairs.partition(|(key, _)| key.as_text() == Some("<<"));
    if !lenders.is_empty() {
        let name = |key: &Node| key.as_text().map(str::to_owned);
        let mut known: std::collections::HashSet<_> = own.iter().map(|(key, _)| name(key)).collect();
        let lent = lenders.iter().flat_map(|(_, it)| it.items().iter().chain([it])).flat_map(Node::entries);
        own.extend(lent.filter(|(key, _)| known.insert(name(key))).cloned());
    }
    own
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn json_of(text: &str) -> Value {
        Node::parse("a.yaml", text).unwrap().to_json(&|text| Ok::<_, ()>(text.into())).unwrap()
    }

    #[test]
    fn only_what_json_would_spell_so_is_no_text() {
        assert_eq!(
            json_of("[no, 1.10, 08, 1e3, 0x1F, '7', !!str 7, 7, 1.5, true, null]"),
            json!(["no", "1.10", "08", "1e3", "0x1F", "7", "7", 7, 1.5, true, null])
        );
    }

    #[test]
    fn takes_in_aliases_and_merges() {
        assert_eq!(json_of("---\na: &a { x: 1, y: 2 }\nb: { <<: *a, y: 3 }\n---\n")["b"], json!({ "y": 3, "x": 1 }));
    }

    #[test]
    fn refuses_bombs_by_their_limits() {
        let levels = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect::<String>();
        let tower = (1..200).map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1)).collect::<String>();
        for (text, limit) in [
            (format!("a0: &a0 x\n{levels}"), "20 MB"),
            (format!("a0: &a0 x\n{tower}"), "64 levels"),
            ("- ".repeat(100), "64 levels"),
            ("&a [*a]".into(), "own anchor"),
        ] {
            assert!(Node::parse("a.yaml", &text).unwrap_err().message.contains(limit), "{limit}");
        }
    }
}
