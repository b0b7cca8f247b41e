//! Python source, from Ruff's parser, as a small tree that can be walked upwards. That parser is unstable, so only this
//! file names it.

use std::ops::Range;

use ruff_python_ast::AnyNodeRef as Any;
use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};
use ruff_text_size::Ranged;
use truegreen_evidence::Location;

const DEEPEST: usize = 1_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Module,
    Function,
    Class,
    Assert,
    /// An expression as a statement.
    Bare,
    Assign,
    Return,
    Raise,
    /// `break` or `continue`.
    Jump,
    If,
    /// An `elif` or an `else` of an `if`.
    Else,
    For,
    While,
    Try,
    Handler,
    With,
    Import,
    /// Any other statement.
    Statement,
    Call,
    Keyword,
    Attribute,
    Name,
    Parameter,
    String,
    /// A number, a boolean or None.
    Constant,
    Tuple,
    List,
    /// A generator expression or a lambda, which does nothing until it is used.
    Lazy,
    Compare,
    And,
    Or,
    Not,
    Other,
}

#[derive(Debug)]
struct Entry {
    kind: Kind,
    is_statement: bool,
    span: Range<usize>,
    /// What it defines or refers to. Of a string, its value, and of a comparison, its operator.
    name: String,
    parent: usize,
    /// The position after its last descendant.
    end: usize,
}

#[derive(Debug)]
pub struct Script {
    pub file: String,
    pub text: String,
    entries: Vec<Entry>,
    line_starts: Vec<usize>,
}

#[derive(Default)]
struct Lowering {
    entries: Vec<Entry>,
    open: Vec<usize>,
}

fn describe(node: Any) -> (Kind, String) {
    let path = |dotted: &str| dotted.replace('.', "/");
    let kind = match node {
        Any::StmtFunctionDef(it) => return (Kind::Function, it.name.to_string()),
        Any::StmtClassDef(it) => return (Kind::Class, it.name.to_string()),
        Any::ExprAttribute(it) => return (Kind::Attribute, it.attr.to_string()),
        Any::ExprName(it) => return (Kind::Name, it.id.to_string()),
        Any::Parameter(it) => return (Kind::Parameter, it.name.to_string()),
        Any::ExprStringLiteral(it) => return (Kind::String, it.value.to_str().to_owned()),
        Any::Keyword(it) => return (Kind::Keyword, it.arg.as_ref().map(ToString::to_string).unwrap_or_default()),
        Any::ExprCompare(it) => return (Kind::Compare, it.ops.iter().map(|op| op.as_str()).collect()),
        Any::StmtImport(it) => {
            return (Kind::Import, Vec::from_iter(it.names.iter().map(|it| path(&it.name))).join(" "));
        }
        Any::StmtImportFrom(it) => {
            let module = path(it.module.as_deref().unwrap_or_default());
            let inner =
                it.names.iter().map(|alias| format!("{module}/{}", alias.name).trim_start_matches('/').to_owned());
            return (Kind::Import, Vec::from_iter(inner.chain([module.clone()])).join(" "));
        }
        Any::ExceptHandlerExceptHandler(_) => Kind::Handler,
        Any::StmtAssert(_) => Kind::Assert,
        Any::StmtExpr(_) => Kind::Bare,
        Any::StmtAssign(_) | Any::StmtAnnAssign(_) | Any::StmtAugAssign(_) => Kind::Assign,
        Any::StmtReturn(_) => Kind::Return,
        Any::StmtRaise(_) => Kind::Raise,
        Any::StmtBreak(_) | Any::StmtContinue(_) => Kind::Jump,
        Any::StmtIf(_) => Kind::If,
        Any::ElifElseClause(_) => Kind::Else,
        Any::StmtFor(_) => Kind::For,
        Any::StmtWhile(_) => Kind::While,
        Any::StmtTry(_) => Kind::Try,
        Any::StmtWith(_) => Kind::With,
        Any::ExprCall(_) => Kind::Call,
        Any::ExprNumberLiteral(_) | Any::ExprBooleanLiteral(_) | Any::ExprNoneLiteral(_) => Kind::Constant,
        Any::ExprTuple(_) => Kind::Tuple,
        Any::ExprGenerator(_) | Any::ExprLambda(_) => Kind::Lazy,
        Any::ExprList(_) => Kind::List,
        Any::ExprBoolOp(it) if it.op.is_or() => Kind::Or,
        Any::ExprBoolOp(_) => Kind::And,
        Any::ExprUnaryOp(it) if it.op.is_not() => Kind::Not,
        _ if node.is_statement() => Kind::Statement,
        _ => Kind::Other,
    };
    (kind, String::new())
}

/// So that a call's children are what it calls, and then its arguments.
fn is_left_out(node: Any) -> bool {
    matches!(node, Any::Arguments(_) | Any::Identifier(_) | Any::StringLiteral(_))
}

impl<'a> SourceOrderVisitor<'a> for Lowering {
    fn enter_node(&mut self, node: Any<'a>) -> TraversalSignal {
        if !is_left_out(node) {
            let ((kind, name), parent) = (describe(node), self.open.last().copied().unwrap_or(0));
            self.open.push(self.entries.len());
            self.entries.push(Entry {
                kind,
                is_statement: node.is_statement(),
                span: node.range().into(),
                name,
                parent,
                end: 0,
            });
        }
        if self.open.len() < DEEPEST { TraversalSignal::Traverse } else { TraversalSignal::Skip }
    }

    fn leave_node(&mut self, node: Any<'a>) {
        if let Some(at) = self.open.pop_if(|_| !is_left_out(node)) {
            self.entries[at].end = self.entries.len();
        }
    }
}

impl Script {
    pub fn parse(file: &str, text: String) -> Option<Self> {
        let lower = || {
            let (parsed, mut lowering) = (ruff_python_parser::parse_module(&text).ok()?, Lowering::default());
            let span = 0..text.len();
            lowering.entries.push(Entry {
                kind: Kind::Module,
                is_statement: false,
                span,
                name: String::new(),
                parent: 0,
                end: 0,
            });
            lowering.visit_body(&parsed.syntax().body);
            lowering.entries[0].end = lowering.entries.len();
            Some(lowering.entries)
        };
        // Dropping the parser's tree recurses, once for each byte at worst. Only the pages that are used cost memory.
        let thread = std::thread::Builder::new().stack_size((32 << 20) + text.len() * 256);
        let entries = std::thread::scope(|scope| thread.spawn_scoped(scope, lower).ok()?.join().ok()?)?;
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Some(Self { file: file.to_owned(), text, entries, line_starts })
    }

    pub fn root(&self) -> Node<'_> {
        Node { script: self, at: 0 }
    }

    pub fn location(&self, offset: usize) -> Location {
        let line = self.line_starts.partition_point(|start| *start <= offset);
        let column = self.text[self.line_starts[line - 1]..offset].chars().count() + 1;
        Location { file: self.file.clone(), line: line as u32, column: column as u32 }
    }

    /// The innermost that a line is part of.
    pub fn statement_at(&self, line: u32) -> Option<Node<'_>> {
        let start = *self.line_starts.get(line.checked_sub(1)? as usize)?;
        let end = self.line_starts.get(line as usize).copied().unwrap_or(self.text.len());
        let is_it = |entry: &Entry| entry.is_statement && entry.span.start < end && start < entry.span.end;
        self.entries.iter().rposition(is_it).map(|at| Node { script: self, at })
    }

    /// The modules that it may import, with `/` for each dot.
    pub fn imports(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter(|entry| entry.kind == Kind::Import).flat_map(|entry| entry.name.split_whitespace())
    }

    /// Each with the offset of its `#`.
    pub fn comments(&self) -> impl Iterator<Item = (usize, &str)> {
        let is_quoted = |at: usize| self.entries.iter().any(|it| it.kind == Kind::String && it.span.contains(&at));
        let marks =
            self.text.match_indices('#').map(|(at, _)| (at, self.text[at + 1..].lines().next().unwrap_or_default()));
        marks.filter(move |(at, text)| text.contains('@') && !is_quoted(*at))
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Node<'a> {
    pub script: &'a Script,
    at: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.at == other.at && std::ptr::eq(self.script, other.script)
    }
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.script.entries[self.at]
    }

    pub fn kind(self) -> Kind {
        self.entry().kind
    }

    pub fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    pub fn is_statement(self) -> bool {
        self.entry().is_statement
    }

    pub fn name(self) -> &'a str {
        &self.entry().name
    }

    pub fn span(self) -> Range<usize> {
        self.entry().span.clone()
    }

    pub fn text(self) -> &'a str {
        &self.script.text[self.span()]
    }

    pub fn location(self) -> Location {
        self.script.location(self.span().start)
    }

    pub fn last_line(self) -> u32 {
        self.script.location(self.span().end).line
    }

    pub fn parent(self) -> Option<Self> {
        (self.at > 0).then(|| Self { at: self.entry().parent, ..self })
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let within = move |at: usize| (at < self.entry().end).then_some(Self { at, ..self });
        std::iter::successors(within(self.at + 1), move |child| within(child.entry().end))
    }

    /// Its first child, or itself.
    pub fn head(self) -> Self {
        self.children().next().unwrap_or(self)
    }

    /// Itself first.
    pub fn subtree(self) -> impl Iterator<Item = Self> + Clone {
        (self.at..self.entry().end).map(move |at| Self { at, ..self })
    }

    pub fn contains(self, other: Self) -> bool {
        std::ptr::eq(self.script, other.script) && (self.at..self.entry().end).contains(&other.at)
    }

    /// What a statement says before the statements within it.
    pub fn heading(self) -> impl Iterator<Item = Self> + Clone {
        self.children().take_while(|child| !child.is_statement()).flat_map(Self::subtree)
    }

    pub fn function(self) -> Option<Self> {
        self.ancestors().find(|node| node.is(Kind::Function))
    }

    /// The name that a call calls.
    pub fn callee(self) -> &'a str {
        if self.is(Kind::Call) { self.head().name() } else { "" }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_statements_by_line_and_lives_through_deep_source() {
        let script =
            Script::parse("a.py", "def é():\r\n    if a:\r\n        b.c('#@x',\r\n  d=1)  # @y\r\n".into()).unwrap();
        let call = script.statement_at(4).unwrap().head();
        assert_eq!(Vec::from_iter(call.children().map(Node::name)), ["c", "#@x", "d"]);
        assert_eq!((call.function().unwrap().name(), call.location().line), ("é", 3));
        assert_eq!(Vec::from_iter(script.comments().map(|it| it.1)), [" @y"]);
        assert!(Script::parse("a.py", "a".to_owned() + &"+a".repeat(200_000)).is_some());
        assert!(Script::parse("a.py", "def (".into()).is_none());
    }
}
