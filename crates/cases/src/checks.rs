//! The types of assertions and conditions: each is a subject and a test of it.

use std::sync::LazyLock;

use crate::grammar::{ELEMENT, Key, Kind, SELECTOR, TIMEOUT, may, must};
use crate::tree::{Node, switch};

pub const EXPECTED: &str = "expected|pattern|value|expected_code";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    ExitCode,
    Stdout,
    Stderr,
    Output,
    Screen,
    File,
    Status,
    Header,
    Body,
    Json,
    Variable,
    Url,
    Title,
    Text,
    Value,
    Visible,
    Count,
    Clock,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Equals,
    Contains,
    Matches,
    Empty,
    Exists,
}

const PATH: Key = must("path", Kind::Text, "The file, from where commands run.");
const HEADER: Key = must("header|name", Kind::Text, "The header's name.");
const POINTER: Key = may("pointer", Kind::Pointer, "A JSON Pointer into the answer, as in `/items/0/id`.");
const VARIABLE: Key = must("variable", Kind::Variable, "The variable's name.");
const NAMED_ELEMENT: Key = Key { is_required: true, ..ELEMENT };

/// Each with its name, the words for it, and the key that says which one is meant.
pub const SUBJECTS: &[(&str, Subject, &str, Option<Key>)] = &[
    ("exit_code", Subject::ExitCode, "the exit code", None),
    ("stdout", Subject::Stdout, "the standard output", None),
    ("stderr", Subject::Stderr, "the standard error", None),
    ("output", Subject::Output, "the output", None),
    ("screen", Subject::Screen, "the screen", None),
    ("file", Subject::File, "the file", Some(PATH)),
    ("status", Subject::Status, "the status", None),
    ("header", Subject::Header, "the header", Some(HEADER)),
    ("body", Subject::Body, "the body", None),
    ("json", Subject::Json, "the JSON", Some(POINTER)),
    ("var", Subject::Variable, "the variable", Some(VARIABLE)),
    ("url", Subject::Url, "the page's address", None),
    ("title", Subject::Title, "the page's title", None),
    ("text", Subject::Text, "the text", Some(ELEMENT)),
    ("value", Subject::Value, "the value", Some(NAMED_ELEMENT)),
    ("element_count", Subject::Count, "the count", Some(NAMED_ELEMENT)),
];

/// The keys of a capture that is written in full.
pub const CAPTURE: &[Key] = &[
    must("from", Kind::Words, "What to read."),
    Key { is_required: false, ..PATH },
    Key { is_required: false, ..HEADER },
    POINTER,
    Key { is_required: false, ..VARIABLE },
    ELEMENT,
    may("pattern", Kind::Pattern, "Keep only its first group, or with none, what it matches."),
];

impl Subject {
    pub fn named(name: &str) -> Option<Self> {
        SUBJECTS.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    pub fn is_of_the_page(self) -> bool {
        matches!(self, Self::Url | Self::Title | Self::Text | Self::Value | Self::Visible | Self::Count)
    }

    pub fn key(self) -> Option<Key> {
        SUBJECTS.iter().find(|it| it.1 == self).map_or((self == Self::Visible).then_some(NAMED_ELEMENT), |it| it.3)
    }

    /// With which one it is, as `node` spells that.
    pub fn words(self, node: &Node) -> String {
        let words = SUBJECTS.iter().find(|it| it.1 == self).map_or("the element", |it| it.2);
        match self.key().and_then(|key| Some((key.names, node.text(key.names)?))) {
            Some((SELECTOR, which)) if self != Self::Visible => format!("{words} of {which}"),
            Some(("pointer", which)) => format!("{words} at {which}"),
            Some((_, which)) => format!("{words} {which}"),
            None => words.to_owned(),
        }
    }
}

#[derive(Debug)]
pub struct Check {
    pub name: String,
    pub subject: Subject,
    pub test: Test,
    is_inverse: bool,
}

pub static CHECKS: LazyLock<Vec<Check>> = LazyLock::new(|| {
    let check = |name: &str, subject, test, is_inverse| Check { name: name.to_owned(), subject, test, is_inverse };
    let mut all = Vec::new();
    for &(name, subject, ..) in SUBJECTS {
        let tests = [
            ("equals", Test::Equals),
            ("contains", Test::Contains),
            ("matches", Test::Matches),
            ("empty", Test::Empty),
        ];
        let can_be_missing = matches!(subject, Subject::File | Subject::Header | Subject::Json);
        match subject {
            Subject::ExitCode | Subject::Status | Subject::Count => all.push(check(name, subject, Test::Equals, false)),
            _ => all.extend(
                (tests.into_iter().chain(can_be_missing.then_some(("exists", Test::Exists))))
                    .filter(|(_, test)| *test != Test::Empty || !subject.is_of_the_page())
                    .map(|(word, test)| check(&format!("{name}_{word}"), subject, test, false)),
            ),
        }
    }
    all.extend([
        check("element_visible", Subject::Visible, Test::Exists, false),
        check("element_hidden", Subject::Visible, Test::Exists, true),
        check("element_contains_text", Subject::Text, Test::Contains, false),
        check("var_not_equals", Subject::Variable, Test::Equals, true),
        check("var_not_empty", Subject::Variable, Test::Empty, true),
        check("duration", Subject::Clock, Test::Equals, false),
    ]);
    all
});

impl Check {
    pub fn of(node: &Node) -> Option<&'static Self> {
        let name = node.text("type")?;
        CHECKS.iter().find(|check| check.name == name)
    }

    pub fn takes_a_value(&self) -> bool {
        !matches!(self.test, Test::Empty | Test::Exists)
    }

    pub fn is_negated(&self, node: &Node) -> bool {
        let expects_no = !self.takes_a_value() && node.text(EXPECTED).and_then(switch) == Some(false);
        self.is_inverse ^ node.is_on("not") ^ expects_no
    }

    /// Besides `type`.
    pub fn keys(&self) -> Vec<Key> {
        let expected = match (self.subject, self.test) {
            (Subject::Clock, _) => return vec![must("value|expected", Kind::Time, "How long.")],
            (Subject::ExitCode, _) => must(EXPECTED, Kind::Count(0, u32::MAX as u64), "The exit code."),
            (Subject::Status, _) => must(EXPECTED, Kind::Count(100, 599), "The status."),
            (Subject::Count, _) => must(EXPECTED, Kind::Count(0, u32::MAX as u64), "How many elements."),
            (Subject::Json, Test::Equals | Test::Contains) => must(EXPECTED, Kind::Json, "Any JSON."),
            (_, Test::Matches) => must(EXPECTED, Kind::Pattern, "A regular expression."),
            (_, Test::Equals | Test::Contains) => must(EXPECTED, Kind::Text, "The text."),
            _ => may(EXPECTED, Kind::Switch, "With `false`, the opposite."),
        };
        let others = [expected, may("not", Kind::Switch, "The opposite must hold."), TIMEOUT];
        self.subject.key().into_iter().chain(others).collect()
    }

    pub fn about(&self) -> String {
        let subject = SUBJECTS.iter().find(|it| it.1 == self.subject).map_or("the element", |it| it.2);
        match self.subject {
            Subject::Clock => "Only for `wait`: a fixed pause.".into(),
            _ if self.takes_a_value() => format!("Expect {subject} {} `expected`.", self.verb(self.is_inverse)),
            _ => format!("Expect {subject} {}.", self.verb(self.is_inverse)),
        }
    }

    /// Completes "expected the output …", less the value.
    pub fn verb(&self, is_negated: bool) -> String {
        let verb = match self.test {
            Test::Equals => "be",
            Test::Contains => "contain",
            Test::Matches => "match",
            Test::Empty => "be empty",
            Test::Exists if self.subject == Subject::Visible => "be visible",
            Test::Exists => "exist",
        };
        format!("{}to {verb}", if is_negated { "not " } else { "" })
    }
}

/// Each variable's name, what it is read from, and the node that says more.
pub fn captures(step: &Node) -> impl Iterator<Item = (&str, Option<Subject>, &Node)> {
    let listed = step.list("capture").iter().filter_map(|item| Some((item.as_text()?, item)));
    let all = listed.chain(step.get("capture").into_iter().flat_map(Node::named));
    all.map(|(name, node)| {
        let from = node.as_text().or(node.text("from")).unwrap_or_default();
        (name, if from.starts_with('/') { Some(Subject::Json) } else { Subject::named(from) }, node)
    })
}
