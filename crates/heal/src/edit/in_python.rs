//! A Selenium locator in Python: a strategy and a string, as arguments or as a tuple, at the call or under a name.

use std::ops::Range;

use truegreen_evidence::Location;
use truegreen_source::Workspace;
use truegreen_source::python::{Kind, Node, Script};

use super::{Rewrite, Splice};
use crate::locator::Query;

/// Each one's name in `By`, and its value.
const STRATEGIES: [(&str, &str); 8] = [
    ("ID", "id"),
    ("NAME", "name"),
    ("CLASS_NAME", "class name"),
    ("TAG_NAME", "tag name"),
    ("CSS_SELECTOR", "css selector"),
    ("XPATH", "xpath"),
    ("LINK_TEXT", "link text"),
    ("PARTIAL_LINK_TEXT", "partial link text"),
];

pub struct InPython<'a> {
    by: String,
    /// None where a helper has it, and is given only the string.
    strategy: Option<Node<'a>>,
    value: Node<'a>,
}

/// Looks through `by=` and `value=`.
fn bare(node: Node) -> Node {
    if node.is(Kind::Keyword) { node.head() } else { node }
}

fn strategy_of(node: Node) -> Option<&'static str> {
    let is_it = |(name, value): &&(&str, &str)| match node.kind() {
        Kind::Attribute => node.name() == *name,
        kind => kind == Kind::String && node.name() == *value,
    };
    STRATEGIES.iter().find(is_it).map(|it| it.1)
}

/// The strategy that stands beside a string.
fn beside(value: Node) -> Option<Node> {
    let own = value.parent().filter(|it| it.is(Kind::Keyword)).unwrap_or(value);
    let holder = own.parent().filter(|it| matches!(it.kind(), Kind::Call | Kind::Tuple | Kind::List))?;
    let before = holder.children().take_while(|it| *it != own).last().map(bare);
    let by_keyword = holder.children().find(|it| it.is(Kind::Keyword) && it.name() == "by").map(bare);
    by_keyword.or(before).filter(|it| strategy_of(*it).is_some())
}

/// The name that the statement of a string gives to it, or the function that returns it.
fn name_of<'a>(value: Node<'a>) -> Option<&'a str> {
    let statement = value.ancestors().find(|it| it.is_statement())?;
    match statement.kind() {
        Kind::Assign => Some(statement.head().name()),
        Kind::Return => statement.function().map(Node::name),
        _ => None,
    }
}

fn literal(text: &str, old: &str) -> String {
    let quote = if old.ends_with('\'') { '\'' } else { '"' };
    let other = if quote == '"' { '\'' } else { '"' };
    // In CSS and XPath either quote will do.
    let can_swap = text.contains(['[', '(']) && !text.contains([other, '\\']) && quote == '"';
    let text = if can_swap { text.replace(quote, "'") } else { text.to_owned() };
    format!("{quote}{}{quote}", text.replace('\\', r"\\").replace(quote, &format!("\\{quote}")).replace('\n', r"\n"))
}

impl<'a> InPython<'a> {
    /// `method` is the strategy, `=`, and the string. `stack` has the lines that led to the call, innermost first.
    pub fn find(workspace: &'a Workspace, method: &str, stack: &[Location]) -> Option<Self> {
        let (by, value) = method.split_once('=')?;
        let statements: Vec<Node> =
            stack.iter().filter_map(|at| workspace.python(&at.file)?.statement_at(at.line)).collect();
        let is_it = |node: &Node| {
            node.is(Kind::String) && node.name() == value && beside(*node).is_none_or(|it| strategy_of(it) == Some(by))
        };
        let found = |value: Node<'a>| Self { by: by.to_owned(), strategy: beside(value), value };
        let only = |mut all: Vec<Node<'a>>| {
            all.iter().any(|it| beside(*it).is_some()).then(|| all.retain(|it| beside(*it).is_some()));
            if let [only] = all[..] { Some(only) } else { None }
        };
        let is_an_argument =
            |it: &Node| it.parent().is_some_and(|it| matches!(it.kind(), Kind::Call | Kind::Keyword | Kind::Tuple));
        if let Some(own) = statements
            .iter()
            .map(|it| Vec::from_iter(it.heading().filter(is_it).filter(is_an_argument)))
            .find(|it| !it.is_empty())
        {
            return only(own).map(found);
        }
        let scripts: Vec<&Script> = workspace.python_reach(stack.iter().map(|at| at.file.as_str()));
        let mentions = |name: &str| {
            statements.iter().flat_map(|it| it.heading()).any(|it| !it.is(Kind::String) && it.name() == name)
        };
        let all = scripts.iter().flat_map(|script| script.root().subtree().filter(is_it));
        let named: Vec<Node> =
            all.filter(|it| name_of(*it).is_some_and(|name| mentions(name) || beside(*it).is_some())).collect();
        let within = |scope: fn(Node) -> Option<Node>| {
            Vec::from_iter(
                named
                    .iter()
                    .copied()
                    .filter(|it| scope(*it).is_some() && statements.iter().any(|used| scope(*used) == scope(*it))),
            )
        };
        let by_name = Vec::from_iter(named.iter().copied().filter(|it| name_of(*it).is_some_and(mentions)));
        let nearby = [within(|it| it.function()), within(|it| it.ancestors().find(|outer| outer.is(Kind::Class)))];
        [by_name].into_iter().chain(nearby).chain([named.clone()]).find_map(only).map(found)
    }

    fn range(&self) -> Range<usize> {
        let spans = self.strategy.iter().chain([&self.value]).map(|it| it.span());
        spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
    }

    pub fn location(&self) -> Location {
        self.value.script.location(self.range().start)
    }

    pub fn is_changed_by(&self, splice: &Splice) -> bool {
        splice.location.file == self.value.script.file && splice.range == self.range()
    }

    /// Under its name the string may also be what a test expects or types.
    fn is_also_a_value(&self) -> bool {
        let Some(name) = name_of(self.value).filter(|_| self.strategy.is_none()) else { return false };
        let is_a_value = |it: Node| {
            it.parent().is_some_and(|outer| {
                outer.is(Kind::Compare) || matches!(outer.callee(), "send_keys" | "assertEqual" | "assertIn")
            })
        };
        self.value.script.root().subtree().any(|it| !it.is(Kind::String) && it.name() == name && is_a_value(it))
    }

    pub fn rewrite(&self, new: &[Query]) -> Option<Rewrite> {
        let simple =
            |rest: &str| Some(rest.to_owned()).filter(|it| it.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)));
        let ways: Vec<(&str, String)> = match new {
            [Query::Role { name: Some(name), .. }] => {
                vec![("link text", name.value.clone()), ("partial link text", name.value.clone())]
            }
            [Query::Css(it)] if it.starts_with("xpath=") => vec![("xpath", it["xpath=".len()..].to_owned())],
            [Query::Css(it)] => {
                let name = it
                    .split_once("[name=\"")
                    .filter(|(tag, _)| simple(tag).is_some())
                    .and_then(|(_, rest)| simple(rest.strip_suffix("\"]")?));
                let own = [
                    ("id", it.strip_prefix('#').and_then(simple)),
                    ("class name", it.strip_prefix('.').and_then(simple)),
                    ("name", name.filter(|_| self.by == "name")),
                ];
                own.into_iter()
                    .filter_map(|(by, value)| Some((by, value?)))
                    .chain([("css selector", it.clone())])
                    .collect()
            }
            _ => return None,
        };
        let kept = ways.iter().find(|(by, _)| *by == self.by);
        let (by, value) =
            kept.or(ways.first().filter(|_| self.strategy.is_some())).filter(|_| !self.is_also_a_value())?;
        let mut edits = vec![(self.value.span(), literal(value, self.value.text()))];
        if let Some(old) = self.strategy.filter(|_| *by != self.by) {
            let name = STRATEGIES.iter().find(|it| it.1 == *by)?.0;
            let text =
                if old.is(Kind::String) { literal(by, old.text()) } else { format!("{}.{name}", old.head().text()) };
            edits.push((old.span(), text));
        }
        edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
        let range = self.range();
        let before = self.value.script.text[range.clone()].to_owned();
        let mut after = before.clone();
        edits
            .iter()
            .for_each(|(span, text)| after.replace_range(span.start - range.start..span.end - range.start, text));
        Some(Rewrite {
            splice: Splice { location: self.location(), range, text: after.clone() },
            before,
            after,
            is_last_resort: false,
        })
    }
}

#[cfg(test)]
mod tests {
    use truegreen_source::Overlay;

    use super::*;

    #[test]
    fn finds_where_a_locator_is_written() {
        let page = "class A:\n  SAVE = (By.ID, 'a')\n  OTHER = (By.ID, 'a')\n  TEXT = 'a'";
        for (test, new, expected) in [
            (
                "d.find_element(By.ID, \"a\").send_keys('a')",
                "[data-testid=\"b\"]",
                Some(("t.py", 2, "By.CSS_SELECTOR, \"[data-testid='b']\"")),
            ),
            ("w.until(EC.x((By.ID,  # why\n 'a')))", "#b", Some(("t.py", 2, "By.ID,  # why\n 'b'"))),
            (
                "d.find_element(value='a', by='id')",
                "xpath=//p[.=\"it's\"]",
                Some(("t.py", 2, r#"'//p[.="it\'s"]', by='xpath'"#)),
            ),
            ("d.find_element(*A.OTHER)", ".b", Some(("pages/a.py", 3, "By.CLASS_NAME, 'b'"))),
            ("by_id(A.TEXT)", "#b", Some(("pages/a.py", 4, "'b'"))),
            ("by_id('a')", ".b", None),
            ("d.find_element(*chosen)", "#b", None),
            ("d.find_element(By.ID, f'{x}')", "#b", None),
        ] {
            let files = [("t.py", format!("from pages.a import A\n{test}")), ("pages/a.py", page.into())];
            let workspace = Workspace::new(
                "absent".as_ref(),
                Overlay::from(files.map(|(name, text)| (name.into(), Some(text.into())))),
            );
            let found = InPython::find(&workspace, "id=a", &[Location { file: "t.py".into(), line: 2, column: 1 }]);
            let splice = found.and_then(|it| it.rewrite(&[Query::parse(new)])).map(|it| it.splice);
            assert_eq!(
                splice.as_ref().map(|it| (it.location.file.as_str(), it.location.line, it.text.as_str())),
                expected,
                "{test}"
            );
        }
    }
}
