//! The `@requirement` and `@claim` comments of a file, each with the code that it is about.

use std::rc::Rc;

use truegreen_evidence::Link;
use truegreen_source::{Kind, Module, Node};

use super::{Analysis, Assertion, Item, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TagKind {
    Requirement,
    Claim,
}

impl TagKind {
    /// A tag's name, or an annotation's type.
    pub fn named(name: &str) -> Option<Self> {
        match name.trim_start_matches('@').to_ascii_lowercase().as_str() {
            "requirement" | "9l-requirement" => Some(Self::Requirement),
            "claim" | "9l-outcome" => Some(Self::Claim),
            _ => None,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Tag<'a> {
    pub kind: TagKind,
    pub link: Link,
    /// None where nothing follows it.
    pub subject: Option<Node<'a>>,
}

impl Tag<'_> {
    fn start(&self) -> Option<usize> {
        self.subject.map(|subject| subject.span().start)
    }
}

/// Each with its offset in the comment. A tag counts only on a line that starts with one, so that prose may mention it.
fn tags_in(comment: &str) -> Vec<(usize, TagKind, &str)> {
    let offset = |part: &str| part.as_ptr() as usize - comment.as_ptr() as usize;
    let lines = comment.trim_end_matches("*/").lines().map(|line| line.trim_start_matches(['/', '*', ' ', '\t']));
    let mut tags = Vec::new();
    for part in lines.filter_map(|line| line.strip_prefix('@')).flat_map(|line| line.split(" @")) {
        let (name, rest) = part.split_once([' ', '\t', ':']).unwrap_or((part, ""));
        let Some(kind) = TagKind::named(name) else { continue };
        let ids = Some(Link::ids_in(rest)).filter(|ids| !ids.is_empty()).unwrap_or(vec![""]);
        tags.extend(ids.into_iter().map(|id| (offset(part) - 1, kind, id)));
    }
    tags
}

/// In a helper's file, a claim belongs to the requirement that stands over it there, whichever test calls it.
fn name_owners(tags: &mut [Tag]) {
    let owners: Vec<(Node, String)> = tags
        .iter()
        .filter(|tag| tag.kind == TagKind::Requirement)
        .filter_map(|tag| Some((tag.subject?, tag.link.id.clone())))
        .collect();
    for tag in tags.iter_mut().filter(|tag| tag.kind == TagKind::Claim && !tag.link.id.contains('/')) {
        let mut over =
            owners.iter().rev().filter(|(part, _)| tag.subject.is_some_and(|subject| part.contains(subject)));
        if let Some((_, owner)) =
            over.next().filter(|(nearest, _)| over.next().is_none_or(|(other, _)| other != nearest))
        {
            tag.link.id = format!("{owner}/{}", tag.link.id);
        }
    }
}

impl<'a> Analysis<'a> {
    /// In the order of their subjects.
    pub fn tags(&self, module: &'a Module) -> Rc<[Tag<'a>]> {
        self.remembered(&self.tags, module.root(), Rc::default(), || {
            let mut tags = Vec::new();
            for (offset, comment) in module.comments().filter(|(_, comment)| comment.contains('@')) {
                for (within, kind, id) in tags_in(comment) {
                    let link = Link { id: id.to_owned(), location: module.location(offset + within as u32) };
                    let subject = module.subject_of_comment(offset, comment).map(|node| self.meant_by(kind, node));
                    tags.push(Tag { kind, link, subject });
                }
            }
            tags.sort_by_key(Tag::start);
            if !tags.is_empty() && self.spec(module).tests.is_empty() {
                name_owners(&mut tags);
            }
            tags.into()
        })
    }

    fn meant_by(&self, kind: TagKind, node: Node<'a>) -> Node<'a> {
        // It stands among the imports and the set-up of its file or group, before any test.
        let heads = |scope: &Node<'a>| {
            let is_helper = node.is_function() || node.is(Kind::Class) || node.last().is_some_and(Node::is_function);
            let is_hook = |part: Node<'a>| matches!(self.value(part.head().head()), Value::Hook { .. });
            let up_to_it = scope.children().take_while(|other| *other != node).chain([node]);
            !is_helper && up_to_it.into_iter().all(|part| is_hook(part) || !self.declares_a_test(part))
        };
        match kind {
            TagKind::Requirement => node.parent().filter(heads).unwrap_or(node),
            // The value that is to be checked is often read first.
            TagKind::Claim if node.is(Kind::Declarator) && node.enclosing_function().is_some() => {
                let rest = node.parent().into_iter().flat_map(Node::children).skip_while(|other| *other != node);
                rest.into_iter().find(|it| !it.is(Kind::Declarator) || self.may_check(*it)).unwrap_or(node)
            }
            _ => node,
        }
    }

    fn declares_a_test(&self, part: Node<'a>) -> bool {
        let declares = |call: Node<'a>| matches!(self.value(call.head()), Value::Test { .. } | Value::Function(_));
        let takes_a_body = |call: &Node<'a>| call.is(Kind::Call) && call.child(2).is_some();
        part.subtree().filter(takes_a_body).any(declares)
            || matches!(self.value(part.head().head()), Value::Test { is_group: true, .. })
    }

    /// Whether it holds or calls an assertion or a test, or something that we cannot follow and that is no mere reading.
    pub fn may_check(&self, part: Node<'a>) -> bool {
        let checks = |call: Node<'a>| match self.item_of(call) {
            Some(Item::Opaque(_)) => !part.is(Kind::Declarator),
            Some(item) => !self.assertions_of(&item).is_empty(),
            None => matches!(self.value(call.head()), Value::Test { .. }),
        };
        part.subtree().filter(|node| node.is(Kind::Call)).any(checks)
    }

    /// The assertions that a part of the source holds or calls.
    pub fn assertions_in(&self, part: Node<'a>) -> Vec<Assertion<'a>> {
        let items = part.subtree().filter(|node| node.is(Kind::Call)).filter_map(|call| self.item_of(call));
        items.flat_map(|item| self.assertions_of(&item)).collect()
    }

    /// The tags whose subjects start where `node` does or inside it.
    fn tags_from(&self, node: Node<'a>, end: usize) -> Vec<Tag<'a>> {
        let tags = self.tags(node.module);
        let first = tags.partition_point(|tag| tag.start() < Some(node.span().start));
        tags[first..].iter().take_while(|tag| tag.start() < Some(end)).cloned().collect()
    }

    pub fn tags_within(&self, node: Node<'a>) -> Vec<Tag<'a>> {
        let mut tags = self.tags_from(node, node.span().end);
        tags.retain(|tag| tag.subject.is_some_and(|subject| node.contains(subject)));
        tags
    }

    /// Those on the node itself, and on what it stands in.
    pub fn tags_around(&self, node: Node<'a>) -> Vec<Tag<'a>> {
        if self.tags(node.module).is_empty() {
            return Vec::new();
        }
        let on = |it: Node<'a>| {
            self.tags_from(it, it.span().start + 1).into_iter().filter(move |tag| tag.subject == Some(it))
        };
        node.with_ancestors().flat_map(on).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_spelling_and_passes_over_prose() {
        let ids = |comment| tags_in(comment).into_iter().map(|(_, _, id)| id).collect::<Vec<_>>();
        assert_eq!(ids("// @requirement A, B @claim: c is saved"), ["A", "B", "c"]);
        assert_eq!(ids("/**\r\n * Pays.\r\n * @9l-requirement A\r\n * @9l-outcome b*/"), ["A", "b"]);
        assert_eq!(ids("//@claim"), [""]);
        assert!(ids("// See @claim a\n// @claims b\n// @ts-ignore").is_empty());
    }
}
