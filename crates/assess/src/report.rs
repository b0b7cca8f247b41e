//! Findings as the rules make them, and their ids.

use truegreen_evidence::{Level, Location, Reason};
use truegreen_source::{Kind, Node};

use crate::Rule;

#[derive(Debug, Clone)]
pub struct Finding<'a> {
    pub reason: Reason,
    /// In a run, the finding holds only for a test in which this assertion ran.
    pub if_it_ran: Option<Node<'a>>,
}

impl<'a> Finding<'a> {
    pub fn warns(&mut self, only_warns: bool) -> &mut Self {
        if only_warns {
            self.reason.level = Level::Warn;
        }
        self
    }

    pub fn if_it_ran(&mut self, assertion: Node<'a>) -> &mut Self {
        self.if_it_ran = Some(assertion);
        self
    }
}

pub struct Report<'a, 'f> {
    pub rule: &'static Rule,
    pub findings: &'f mut Vec<Finding<'a>>,
}

impl<'a> Report<'a, '_> {
    pub fn at(&mut self, node: Node<'a>, message: impl Into<String>) -> &mut Finding<'a> {
        self.at_place(node.location(), &anchor(node), message)
    }

    /// For a place that the source does not show us.
    pub fn at_place(&mut self, location: Location, anchor: &str, message: impl Into<String>) -> &mut Finding<'a> {
        self.findings.push_mut(Finding { reason: self.rule.reason(message).at(location, anchor), if_it_ran: None })
    }

    pub fn at_either(
        &mut self,
        node: Option<Node<'a>>,
        location: &Location,
        anchor: &str,
        message: impl Into<String>,
    ) -> &mut Finding<'a> {
        match node {
            Some(node) => self.at(node, message),
            None => self.at_place(location.clone(), anchor, message),
        }
    }
}

/// Its own words up to any function in it, without what a formatter would change.
fn words(node: Node<'_>) -> String {
    let text = node.text();
    let inner = node.descendants(|_| true).find(|node| node.is_function() || node.is(Kind::Block));
    let end = inner.map_or(text.len(), |inner| inner.text().as_ptr() as usize - text.as_ptr() as usize);
    text[..end].chars().filter(|c| !c.is_whitespace() && !"'\"`,;()".contains(*c)).take(300).collect()
}

/// What tells a place from the others in its file without a line number: the titles and names around it, its own
/// words, and how many like it come before it there.
fn anchor(node: Node<'_>) -> String {
    let name_of = |around: Node<'_>| match around.kind() {
        Kind::Call
            if around.child(1).is_some_and(|title| {
                matches!(title.kind(), Kind::String | Kind::Template) && !title.contains(node)
            }) =>
        {
            around.child(1).map(words)
        }
        Kind::Function | Kind::AsyncFunction | Kind::Declarator | Kind::Class if around.head().is(Kind::Binding) => {
            Some(around.head().name().to_owned())
        }
        Kind::Property => Some(around.name().to_owned()),
        _ => None,
    };

    // Tests differ by their titles, and counting for each of them would be quadratic in a large file.
    let owner = node
        .ancestors()
        .find(|around| name_of(*around).is_some())
        .filter(|_| !node.children().any(Node::is_function))
        .unwrap_or(node);
    let earlier = owner
        .subtree()
        .take_while(|other| *other != node)
        .filter(|other| other.kind() == node.kind() && other.text() == node.text());
    let names: Vec<String> = node.ancestors().filter_map(name_of).collect();
    format!("{}\n{}\n{}", names.join("\n"), words(node), earlier.count())
}
