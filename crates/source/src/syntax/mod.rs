//! JavaScript and TypeScript as one small, owned tree with names already bound.
//!
//! oxc parses and binds. Its tree is then copied into this one, which can be kept, shared between threads and walked
//! upwards, and in which types, casts and parentheses are gone.

mod lower;
mod parse;

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use truegreen_evidence::Location;

pub use parse::{Unreadable, is_script};

/// Each comment gives the node's children in order, and what `name` is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Program,
    Block,
    /// expression
    Statement,
    /// condition, then, else?; for the statement and for `?:` alike
    If,
    /// subject, cases
    Switch,
    /// value?, statements
    Case,
    /// pattern, what is iterated, body
    ForEach,
    /// Any other loop: its head, then its body. A `do` loop, which always runs, is a `Block`.
    Loop,
    /// block, catch?, finally?
    Try,
    /// pattern?, block
    Catch,
    Return,
    Throw,
    /// `break` or `continue`
    Jump,
    /// pattern, type?, value?
    Declarator,
    /// pattern, type?, default?
    Parameter,
    /// A name where it is declared.
    Binding,
    ObjectPattern,
    ArrayPattern,
    /// name: the key. pattern
    PatternProperty,
    /// pattern, default
    WithDefault,
    /// The name of a type, as an `Identifier`.
    Type,
    /// binding?, parameters, type?, body
    Function,
    AsyncFunction,
    /// binding?, the class that it extends?, members
    Class,
    /// name: the key. A property, method or field: type?, value?
    Property,
    /// name: the key. function
    Getter,
    Identifier,
    This,
    Super,
    /// name: the property. object
    Member,
    /// object, index
    Index,
    /// callee, arguments
    Call,
    New,
    Await,
    /// name: the operator
    Unary,
    Binary,
    Logical,
    /// name: the operator. target, value; `++` and `--` have no value
    Assignment,
    Array,
    Object,
    Spread,
    /// name: the value
    String,
    /// Strings and expressions, in turn.
    Template,
    /// A number, `true`, `false` or `null`.
    Literal,
    Regex,
    /// name: the specifier. Its children are `ImportName`s.
    Import,
    /// name: what is imported, or `*`. binding
    ImportName,
    /// name: the specifier of `import(…)`
    DynamicImport,
    Other,
}

#[derive(Debug, Clone, Copy)]
struct Entry {
    kind: Kind,
    start: u32,
    end: u32,
    parent: u32,
    /// Entries are in source order, so a node's descendants are those up to here.
    subtree_end: u32,
    /// A symbol, the length of a member's name, or an index into `strings`.
    detail: u32,
}

const NONE: u32 = u32::MAX;

/// What a module exports under one name.
#[derive(Debug, Clone)]
pub enum Export<N, S> {
    Local(N),
    /// The specifier, and the name there or `*`.
    From(S, S),
}

#[derive(Debug, Default)]
struct Symbol {
    binding: Option<u32>,
    references: Vec<u32>,
}

#[derive(Debug, Default)]
pub struct Module {
    /// From the project's root.
    pub file: String,
    text: String,
    entries: Vec<Entry>,
    strings: Vec<Box<str>>,
    symbols: Vec<Symbol>,
    exports: FxHashMap<String, Export<u32, String>>,
    /// The specifiers of `export * from`.
    pub star_exports: Vec<String>,
    comments: Vec<(u32, u32)>,
    line_starts: OnceLock<Vec<u32>>,
}

impl Module {
    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    /// Without a byte order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    fn node(&self, id: u32) -> Node<'_> {
        Node { module: self, id }
    }

    /// `module.exports = value` stands under the empty name.
    pub fn export(&self, name: &str) -> Option<Export<Node<'_>, &str>> {
        self.exports.get(name).map(|export| match export {
            Export::Local(id) => Export::Local(self.node(*id)),
            Export::From(specifier, name) => Export::From(specifier.as_str(), name.as_str()),
        })
    }

    /// Of all that it imports, requires or exports from elsewhere.
    pub fn specifiers(&self) -> impl Iterator<Item = &str> {
        let imported = self.root().subtree().filter_map(|node| match node.kind() {
            Kind::Import | Kind::DynamicImport => Some(node.name()),
            Kind::Call if node.head().text() == "require" => node.arguments().next().map(Node::name),
            _ => None,
        });
        let passed_on = self.exports.values().filter_map(|export| match export {
            Export::From(specifier, _) => Some(specifier.as_str()),
            Export::Local(_) => None,
        });
        imported.chain(passed_on).chain(self.star_exports.iter().map(String::as_str))
    }

    /// Each with its offset, and with its marks.
    pub fn comments(&self) -> impl Iterator<Item = (u32, &str)> {
        self.comments.iter().map(|&(start, end)| (start, &self.text[start as usize..end as usize]))
    }

    /// What the comment at this offset is about: the statement that it ends the line of, or else what comes next.
    pub fn subject_of_comment(&self, offset: u32, comment: &str) -> Option<Node<'_>> {
        let (before, after) = (&self.text[..offset as usize], &self.text[offset as usize + comment.len()..]);
        let code = before.rsplit('\n').next().unwrap_or_default();
        let ends_its_line = after.lines().next().is_none_or(|rest| rest.trim().is_empty());
        if ends_its_line && !code.trim().is_empty() {
            let last = self.node_around(before.trim_end().trim_end_matches([';', ',']).len().checked_sub(1)? as u32)?;
            let is_whole = |node: &Node| {
                matches!(node.kind(), Kind::Statement | Kind::Return | Kind::Declarator)
                    || node
                        .parent()
                        .is_some_and(|it| matches!(it.kind(), Kind::Array | Kind::Block | Kind::Class | Kind::Program))
            };
            return last.with_ancestors().find(is_whole);
        }
        let next = self.entries.partition_point(|entry| entry.start < offset).max(1);
        let next = (next < self.entries.len()).then(|| self.node(next as u32))?;
        self.node_around(offset).is_none_or(|around| around.contains(next)).then_some(next)
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts
            .get_or_init(|| [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect())
    }

    /// Columns count UTF-16 units, as JavaScript's do.
    pub fn location(&self, offset: u32) -> Location {
        let line = self.line_starts().partition_point(|&start| start <= offset);
        let before = &self.text[self.line_starts()[line - 1] as usize..offset as usize];
        Location { file: self.file.clone(), line: line as u32, column: before.encode_utf16().count() as u32 + 1 }
    }

    fn offset(&self, location: &Location) -> Option<u32> {
        let start = *self.line_starts().get((location.line as usize).checked_sub(1)?)?;
        let mut units = 0;
        let mut characters = self.text[start as usize..].char_indices();
        let (within, _) = characters.find(|(_, character)| {
            units += character.len_utf16() as u32;
            units >= location.column || *character == '\n'
        })?;
        Some(start + within as u32)
    }

    /// The innermost node at a position from a stack trace.
    pub fn node_at(&self, location: &Location) -> Option<Node<'_>> {
        self.node_around(self.offset(location)?)
    }

    fn node_around(&self, offset: u32) -> Option<Node<'_>> {
        let last_started = self.entries.partition_point(|entry| entry.start <= offset).checked_sub(1)?;
        self.node(last_started as u32)
            .with_ancestors()
            .find(|node| node.entry().start <= offset && offset < node.entry().end)
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub module: &'a Module,
    id: u32,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.module, other.module)
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (std::ptr::from_ref(self.module), self.id).hash(state);
    }
}

impl std::fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?} at {}", self.kind(), self.location())
    }
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.module.entries[self.id as usize]
    }

    pub fn kind(self) -> Kind {
        self.entry().kind
    }

    pub fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    pub fn is_function(self) -> bool {
        matches!(self.kind(), Kind::Function | Kind::AsyncFunction)
    }

    /// In bytes of [`Module::text`].
    pub fn span(self) -> std::ops::Range<usize> {
        self.entry().start as usize..self.entry().end as usize
    }

    pub fn text(self) -> &'a str {
        &self.module.text[self.span()]
    }

    /// See [`Kind`]. Empty where there is none, as for a computed key.
    pub fn name(self) -> &'a str {
        let Entry { kind, detail, end, .. } = *self.entry();
        match kind {
            Kind::Identifier | Kind::Binding => self.text(),
            Kind::Member => &self.module.text[(end - detail) as usize..end as usize],
            _ => self.module.strings.get(detail as usize).map_or("", |name| name),
        }
    }

    pub fn location(self) -> Location {
        self.module.location(self.entry().start)
    }

    pub fn parent(self) -> Option<Self> {
        (self.id != 0).then(|| self.module.node(self.entry().parent))
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    pub fn with_ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let inside = move |id: u32| (id < self.entry().subtree_end).then(|| self.module.node(id));
        std::iter::successors(inside(self.id + 1), move |child| inside(child.entry().subtree_end))
    }

    pub fn child(self, position: usize) -> Option<Self> {
        self.children().nth(position)
    }

    /// The first child of a node that must have one, such as a call's callee or a member's object.
    pub fn head(self) -> Self {
        self.child(0).unwrap_or(self)
    }

    pub fn last(self) -> Option<Self> {
        self.children().last()
    }

    pub fn arguments(self) -> impl Iterator<Item = Self> + Clone {
        self.children().skip(1)
    }

    pub fn parameters(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.is(Kind::Parameter))
    }

    /// The value of a declarator or a property, or the default of a parameter.
    pub fn initial_value(self) -> Option<Self> {
        let first = usize::from(matches!(self.kind(), Kind::Declarator | Kind::Parameter));
        self.children().skip(first).last().filter(|last| !last.is(Kind::Type))
    }

    /// Itself and all below it, in source order.
    pub fn subtree(self) -> impl Iterator<Item = Self> + Clone {
        (self.id..self.entry().subtree_end).map(move |id| self.module.node(id))
    }

    /// Like `subtree` without itself, and without what lies below the nodes that `enters` turns down.
    pub fn descendants(self, mut enters: impl FnMut(Self) -> bool) -> impl Iterator<Item = Self> {
        let mut next = self.id + 1;
        std::iter::from_fn(move || {
            let node = (next < self.entry().subtree_end).then(|| self.module.node(next))?;
            next = if enters(node) { next + 1 } else { node.entry().subtree_end };
            Some(node)
        })
    }

    /// Also true of itself.
    pub fn contains(self, other: Self) -> bool {
        std::ptr::eq(self.module, other.module) && (self.id..self.entry().subtree_end).contains(&other.id)
    }

    /// Whether it ends before `other` starts, in the same file.
    pub fn precedes(self, other: Self) -> bool {
        std::ptr::eq(self.module, other.module) && self.entry().subtree_end <= other.id
    }

    pub fn enclosing_function(self) -> Option<Self> {
        self.ancestors().find(|node| node.is_function())
    }

    fn symbol(self) -> Option<&'a Symbol> {
        self.module
            .symbols
            .get(self.entry().detail as usize)
            .filter(|_| matches!(self.kind(), Kind::Identifier | Kind::Binding))
    }

    /// Where an identifier is declared. None for a global.
    pub fn binding(self) -> Option<Self> {
        self.symbol()?.binding.map(|id| self.module.node(id))
    }

    /// Every use of the same variable.
    pub fn references(self) -> impl Iterator<Item = Self> {
        self.symbol().into_iter().flat_map(|symbol| &symbol.references).map(move |&id| self.module.node(id))
    }

    /// Whether a comment ends within two lines above it, or starts on its first line or the one below.
    pub fn has_comment(self) -> bool {
        let line = self.location().line;
        let line_of = |offset| self.module.line_starts().partition_point(|&start| start <= offset) as u32;
        self.module.comments.iter().any(|&(start, end)| {
            (line_of(end) + 1..=line_of(end) + 2).contains(&line) || (line..=line + 1).contains(&line_of(start))
        })
    }
}
