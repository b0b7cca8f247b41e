//! The `@requirement` and `@claim` comments of a file, each with the code that it is about.

use std::rc::Rc;

use truegreen_evidence::Link;
use truegreen_source::{Kind, Module, Node};

use super::{Analysis, Item, Value};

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
            tags.into()
        })
    }

    fn meant_by(&self, kind: TagKind, node: Node<'a>) -> Node<'a> {
        let is_a_heading = node.module.root().child(0) == Some(node) && !self.may_check(node);
        match kind {
            TagKind::Requirement if is_a_heading => node.module.root(),
            // The value that is to be checked is often read first.
            TagKind::Claim if node.is(Kind::Declarator) && node.enclosing_function().is_some() => {
                let rest = node.parent().into_iter().flat_map(Node::children).skip_while(|other| *other != node);
                rest.into_iter().find(|it| !it.is(Kind::Declarator) || self.may_check(*it)).unwrap_or(node)
            }
            _ => node,
        }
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
