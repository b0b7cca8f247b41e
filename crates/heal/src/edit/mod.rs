//! Changes one part of a locator where it is written, and nothing else.

mod in_case;
mod in_python;
mod literal;
mod recorded;
#[cfg(test)]
mod tests;

use std::ops::Range;

use truegreen_evidence::Location;
use truegreen_source::{Kind, Node, Origin, Workspace, literal};

use self::in_case::InCase;
use self::in_python::InPython;
pub use self::literal::quote_for;
use self::literal::retemplated;
use self::recorded::Recorded;
use crate::locator::{By, Query, parts};

/// A change to one file's text, in bytes of that text without its byte order mark.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Splice {
    pub location: Location,
    pub range: Range<usize>,
    pub text: String,
}

#[derive(Debug, Clone)]
pub struct Rewrite {
    pub splice: Splice,
    /// The call, or the literal where that stands elsewhere.
    pub before: String,
    pub after: String,
    /// A selector string has become something that only Playwright reads, which a helper may not expect.
    pub is_last_resort: bool,
}

/// Where one link of a locator is written.
pub enum Written<'a> {
    InCode(InCode<'a>),
    InCase(InCase),
    InPython(InPython<'a>),
    Recorded(Recorded),
}

impl<'a> Written<'a> {
    /// `stack` starts at the call of `method`. A step of a goal or of a case has the method `recorded`.
    pub fn find(workspace: &'a Workspace, method: &str, stack: &[Location]) -> Option<Self> {
        match method {
            _ if stack.first()?.file.ends_with(".py") => InPython::find(workspace, method, stack).map(Self::InPython),
            "recorded" if !stack.first()?.file.ends_with(".json") => {
                InCase::find(workspace, &stack[0]).map(Self::InCase)
            }
            "recorded" => Recorded::find(workspace, stack.first()?).map(Self::Recorded),
            _ => InCode::find(workspace, method, stack).map(Self::InCode),
        }
    }

    pub fn location(&self) -> Location {
        match self {
            Self::InCode(code) => code.location(),
            Self::InCase(case) => case.location.clone(),
            Self::InPython(python) => python.location(),
            Self::Recorded(recorded) => recorded.location.clone(),
        }
    }

    /// Whether that change would change what this link finds.
    pub fn is_changed_by(&self, splice: &Splice) -> bool {
        match self {
            Self::InCode(code) => code.is_changed_by(splice),
            Self::InCase(case) => case.is_changed_by(splice),
            Self::InPython(python) => python.is_changed_by(splice),
            Self::Recorded(recorded) => recorded.is_changed_by(splice),
        }
    }

    /// `added` are the parts that this link adds to the selector, and `old` is the one to replace. `files` are those
    /// that the tests load.
    pub fn rewrite(&self, added: &[&str], old: &str, new: &[Query], files: &[String]) -> Option<Rewrite> {
        match self {
            Self::InCode(code) => code.rewrite(added, old, new, files),
            Self::InCase(case) => case.rewrite(old, new),
            Self::InPython(python) => python.rewrite(new),
            Self::Recorded(recorded) => recorded.rewrite(old, new),
        }
    }
}

pub struct InCode<'a> {
    workspace: &'a Workspace,
    call: Node<'a>,
    /// Of each argument, and of each option in one.
    origins: Vec<(Node<'a>, Origin<'a>)>,
}

impl<'a> InCode<'a> {
    fn find(workspace: &'a Workspace, method: &str, stack: &[Location]) -> Option<Self> {
        let (frame, callers) = stack.split_first()?;
        let is_it = |call: &Node| call.is(Kind::Call) && call.head().is(Kind::Member) && call.head().name() == method;
        // A bundler's map may be true only to the line.
        let alone_on_its_line = || {
            let module =
                workspace.module(&frame.file).ok().filter(|_| matches!(method, "get" | "find" | "contains"))?;
            let is_there = |call: &Node| module.location(call.head().span().end as u32).line == frame.line;
            let mut calls = module.root().subtree().filter(is_it).filter(is_there);
            calls.next().filter(|_| calls.next().is_none())
        };
        let call = workspace.call_at(frame).filter(is_it).or_else(alone_on_its_line)?;
        let values = |argument: Node<'a>| match argument.kind() {
            Kind::Object => argument.children().map(|option| option.initial_value().unwrap_or(option)).collect(),
            _ => vec![argument],
        };
        let origins =
            call.arguments().flat_map(values).map(|value| (value, workspace.origin(value, callers))).collect();
        Some(Self { workspace, call, origins })
    }

    /// From the method's name to the closing bracket.
    fn span(&self) -> Range<usize> {
        self.call.head().span().end - self.call.head().name().len()..self.call.span().end
    }

    fn location(&self) -> Location {
        self.call.module.location(self.span().start as u32)
    }

    fn is_changed_by(&self, splice: &Splice) -> bool {
        let is_hit = |file: &str, span: Range<usize>| {
            file == splice.location.file && span.start < splice.range.end && splice.range.start < span.end
        };
        let mut literals = self.origins.iter().filter_map(|(_, origin)| origin.literal);
        (splice.range == self.span() && is_hit(&self.call.module.file, self.span()))
            || literals.any(|literal| is_hit(&literal.module.file, literal.span()))
    }

    fn rewrite(&self, added: &[&str], old: &str, new: &[Query], files: &[String]) -> Option<Rewrite> {
        let query = Query::parse(old);
        let method = self.call.head().name();
        if method.starts_with("getBy")
            || matches!((&query, method), (Query::Text(By::HasText, _), _) | (Query::Text(..), "contains"))
        {
            let change = if let [only] = new { query.one_change(only) } else { None };
            let in_place = change.and_then(|(old, new)| {
                self.replace_value(old, files, |value, _| (value == old).then(|| new.to_owned()))
            });
            return in_place.or_else(|| self.replace_call(added, &query, new));
        }
        let as_string = || {
            let selector = new.iter().map(Query::public).collect::<Option<Vec<_>>>()?;
            let is_css = |query: &Query| !matches!(query, Query::Role { .. } | Query::Text(By::Text, _));
            let is_last_resort = !new.iter().all(is_css) && is_css(&query);
            let selector = selector.join(if new.iter().all(is_css) { " " } else { " >> " });
            let replace = |value: &str, quote: char| {
                let swaps_quotes = quote == '"' && !selector.contains(['\'', '\\']);
                let selector = if swaps_quotes { selector.replace('"', "'") } else { selector.clone() };
                let part = parts(value).into_iter().find(|part| *part == old)?;
                let start = part.as_ptr() as usize - value.as_ptr() as usize;
                Some(format!("{}{selector}{}", &value[..start], &value[start + old.len()..]))
            };
            let own: Vec<&str> = added.iter().copied().filter(|part| !part.starts_with("internal:")).collect();
            self.replace_value(&own.join(" >> "), files, replace).map(|rewrite| Rewrite { is_last_resort, ..rewrite })
        };
        match new {
            [Query::Css(_)] => as_string(),
            _ => self.replace_call(added, &query, new).or_else(as_string),
        }
    }

    /// `given` is the string that the call was given at run time.
    fn replace_value(
        &self,
        given: &str,
        files: &[String],
        change: impl Fn(&str, char) -> Option<String>,
    ) -> Option<Rewrite> {
        self.origins.iter().find_map(|(argument, origin)| {
            let node = origin.literal?;
            let text = match node.kind() {
                Kind::Template => retemplated(node, given, &change(given, '`')?)?,
                _ => literal(&change(node.name(), quote_for(node))?, quote_for(node)),
            };
            if node != *argument && self.is_also_a_value(origin, files) {
                return None;
            }
            let shown = if self.call.contains(node) && self.takes_only_a_locator() { self.span() } else { node.span() };
            Some(rewritten(node, node.span(), text, shown))
        })
    }

    /// Unlike `page.fill(selector, value)`.
    fn takes_only_a_locator(&self) -> bool {
        let method = self.call.head().name();
        method.starts_with("getBy")
            || matches!(method, "locator" | "frameLocator" | "filter" | "get" | "find" | "contains")
    }

    /// Only where the call is made of literals and says nothing that the new one would lose.
    fn replace_call(&self, added: &[&str], old: &Query, new: &[Query]) -> Option<Rewrite> {
        let method = self.call.head().name();
        let is_literal =
            |(value, _): &(Node, Origin)| matches!(value.kind(), Kind::String | Kind::Regex | Kind::Literal);
        let has_options = |query: &Query| matches!(query, Query::Role { rest, .. } if !rest.is_empty());
        let loses_options = matches!(old, Query::Role { rest, .. } if rest.split('[').any(|option| !option.is_empty() && !option.starts_with("level=")));
        let is_plain = (method.starts_with("getBy") || method == "locator")
            && added.iter().filter(|part| !part.starts_with("internal:control=")).count() == 1
            && self.origins.iter().all(is_literal)
            && !loses_options
            && !new.iter().any(has_options);
        is_plain.then(|| rewritten(self.call, self.span(), calls(new, quote_for(self.call)), self.span()))
    }

    /// Whether the string is also expected by an assertion, or typed, somewhere.
    fn is_also_a_value(&self, origin: &Origin<'a>, files: &[String]) -> bool {
        let takes_a_value = |call: &Node| {
            let name = if call.is(Kind::Call) && call.head().is(Kind::Member) { call.head().name() } else { "" };
            let is_matcher = ["toBe", "toHave", "toEqual", "toStrict", "toContain", "toMatch"]
                .iter()
                .any(|start| name.starts_with(start));
            is_matcher || matches!(name, "should" | "and" | "equal" | "strictEqual" | "deepEqual" | "deepStrictEqual")
        };
        let is_typing = |call: &Node| {
            call.is(Kind::Call) && matches!(call.head().name(), "fill" | "type" | "pressSequentially" | "selectOption")
        };
        let is_same = |node: Node<'a>| {
            let other = self.workspace.origin(node, &[]);
            other.literal == origin.literal
                || other.parameters.iter().any(|parameter| origin.parameters.contains(parameter))
        };
        let nodes =
            files.iter().filter_map(|file| self.workspace.module(file).ok()).flat_map(|module| module.root().subtree());
        let values = nodes.flat_map(|call| {
            let typed =
                call.arguments().filter(|argument| !argument.is(Kind::Object)).last().filter(|_| is_typing(&call));
            call.arguments().filter(move |_| takes_a_value(&call)).chain(typed)
        });
        let is_whole_name = |node: &Node| {
            matches!(node.kind(), Kind::Identifier | Kind::Member)
                && !node.parent().is_some_and(|outer| {
                    outer.is(Kind::Member)
                        && outer.parent().is_none_or(|call| !call.is(Kind::Call) || call.head() != outer)
                })
        };
        values.flat_map(Node::subtree).filter(is_whole_name).any(is_same)
    }
}

/// As source code, to follow a page or a locator.
pub fn calls(queries: &[Query], quote: char) -> String {
    queries.iter().map(|query| query.call(|text| literal(text, quote))).collect::<Vec<_>>().join(".")
}

fn rewritten(node: Node, range: Range<usize>, text: String, shown: Range<usize>) -> Rewrite {
    let source = node.module.text();
    Rewrite {
        before: source[shown.clone()].to_owned(),
        after: format!("{}{text}{}", &source[shown.start..range.start], &source[range.end..shown.end]),
        splice: Splice { location: node.module.location(shown.start as u32), range, text },
        is_last_resort: false,
    }
}
