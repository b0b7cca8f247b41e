//! What the source means, as far as it can be followed. Rules ask their questions here.
//!
//! Whatever cannot be followed is [`Value::Unknown`], and no rule blocks on that.

mod assertion;
mod canonical;
mod fate;
mod guards;
mod heed;
mod items;
mod matchers;
mod outcome;
mod reads;
mod relation;
mod sorts;
mod spec;
mod tags;
mod truth;
mod value;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
pub use truegreen_evidence::text::among;
use truegreen_source::{Import, Kind, Module, Node, Workspace};

pub use self::assertion::Assertion;
pub(crate) use self::assertion::{is_truthy, literal};
pub use self::canonical::Bindings;
pub use self::fate::{Fate, Handler};
pub use self::guards::{Guard, GuardKind};
pub use self::items::{Item, OtherChecks, Reach};
pub use self::outcome::{is_in_catch_or_finally, promises_a_check};
pub use self::reads::Reads;
pub use self::relation::words_of;
pub use self::spec::{Spec, Test};
pub use self::tags::{Tag, TagKind};
pub use self::truth::{is_awaited, only_answer};
pub use self::value::{Mark, Thing, Value};

/// A chain of aliases or helpers that is longer than this is not followed to its end.
const DEEPEST_INQUIRY: u32 = 100;

type Memo<'a, T> = RefCell<FxHashMap<Node<'a>, T>>;

/// Remembers its answers, so it belongs to one thread.
pub struct Analysis<'a> {
    pub workspace: &'a Workspace,
    depth: Cell<u32>,
    values: Memo<'a, Value<'a>>,
    reads: Memo<'a, Reads>,
    items: Memo<'a, Rc<[Item<'a>]>>,
    reaches: Memo<'a, Rc<Reach<'a>>>,
    exits: Memo<'a, Rc<[Node<'a>]>>,
    extensions: Memo<'a, Rc<[Node<'a>]>>,
    environment_writes: Memo<'a, Rc<[Node<'a>]>>,
    specs: Memo<'a, Rc<Spec<'a>>>,
    tags: Memo<'a, Rc<[Tag<'a>]>>,
    imports: RefCell<FxHashMap<(Node<'a>, String), Import<'a>>>,
}

impl<'a> Analysis<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            depth: Cell::new(0),
            values: Memo::default(),
            reads: Memo::default(),
            items: Memo::default(),
            reaches: Memo::default(),
            exits: Memo::default(),
            extensions: Memo::default(),
            environment_writes: Memo::default(),
            specs: Memo::default(),
            tags: Memo::default(),
            imports: RefCell::default(),
        }
    }

    /// `meanwhile` is the answer for a question that leads back to itself, or too deep.
    fn remembered<T: Clone>(&self, memo: &Memo<'a, T>, node: Node<'a>, meanwhile: T, answer: impl FnOnce() -> T) -> T {
        if let Some(known) = memo.borrow().get(&node) {
            return known.clone();
        }
        if self.depth.get() >= DEEPEST_INQUIRY {
            return meanwhile;
        }
        memo.borrow_mut().insert(node, meanwhile);
        self.depth.set(self.depth.get() + 1);
        let answer = answer();
        self.depth.set(self.depth.get() - 1);
        memo.borrow_mut().insert(node, answer.clone());
        answer
    }

    pub fn import(&self, from: &'a Module, specifier: &str) -> Import<'a> {
        let mut imports = self.imports.borrow_mut();
        *imports.entry((from.root(), specifier.to_owned())).or_insert_with(|| self.workspace.import(from, specifier))
    }
}

/// `b` for `a.b(…)`, and `f` for `f(…)`.
pub fn callee_name(call: Node<'_>) -> &str {
    let callee = call.head();
    if matches!(callee.kind(), Kind::Member | Kind::Identifier) { callee.name() } else { "" }
}

/// `a` for `a.b(…)`.
pub fn receiver(call: Node<'_>) -> Option<Node<'_>> {
    Some(call.head()).filter(|callee| call.is(Kind::Call) && callee.is(Kind::Member)).map(Node::head)
}

/// The call `node.name(…)`, if that is how the node is used.
pub fn method_call_on(node: Node<'_>) -> Option<Node<'_>> {
    node.parent().filter(|member| member.is(Kind::Member)).and_then(call_of)
}

/// The call whose callee this is.
pub fn call_of(callee: Node<'_>) -> Option<Node<'_>> {
    callee.parent().filter(|call| call.is(Kind::Call) && call.head() == callee)
}

/// The call or `new` that has this node as an argument.
pub fn call_taking(argument: Node<'_>) -> Option<Node<'_>> {
    argument.parent().filter(|call| matches!(call.kind(), Kind::Call | Kind::New) && call.head() != argument)
}

pub fn without_await(mut node: Node<'_>) -> Node<'_> {
    while node.is(Kind::Await) && node.head() != node {
        node = node.head();
    }
    node
}

pub fn is_global(node: Node<'_>, name: &str) -> bool {
    node.is(Kind::Identifier) && node.name() == name && node.binding().is_none()
}

/// The last of that name in an object literal or a class.
pub fn property<'a>(object: Node<'a>, name: &str) -> Option<Node<'a>> {
    let has_value =
        |member: &Node| !member.initial_value().is_some_and(|value| value.is_function() && body(value).is_none());
    object
        .children()
        .filter(|member| matches!(member.kind(), Kind::Property | Kind::Getter) && member.name() == name)
        .filter(has_value)
        .last()
}

/// None for a mere signature.
pub fn body(function: Node<'_>) -> Option<Node<'_>> {
    function.last().filter(|last| !matches!(last.kind(), Kind::Parameter | Kind::Binding | Kind::Type))
}

/// The nodes of a function that are not in a function of their own.
pub fn own_nodes(function: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    function.descendants(|node| !node.is_function())
}

/// What a function may return.
pub fn results(function: Node<'_>) -> Vec<Node<'_>> {
    match body(function) {
        Some(body) if !body.is(Kind::Block) => vec![body],
        _ => own_nodes(function).filter(|node| node.is(Kind::Return)).filter_map(|node| node.child(0)).collect(),
    }
}

/// The assignments to a variable.
pub fn assignments(variable: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    variable.references().filter_map(|reference| {
        reference.parent().filter(|parent| parent.is(Kind::Assignment) && parent.head() == reference)
    })
}

/// What a variable was set to where it is declared, if it is never set again.
pub fn constant_value(variable: Node<'_>) -> Option<Node<'_>> {
    let binding = variable.binding()?;
    let is_set_again = binding.references().any(|reference| {
        let is_in_target = |ancestor: Node| ancestor.is(Kind::Assignment) && ancestor.head().contains(reference);
        let mut around =
            reference.ancestors().skip_while(|node| matches!(node.kind(), Kind::Array | Kind::Object | Kind::Spread));
        around.next().is_some_and(is_in_target)
    });
    binding.parent().filter(|parent| parent.is(Kind::Declarator) && !is_set_again)?.initial_value()
}

/// The expression itself, looking through `await` and through constants.
pub fn definition(node: Node<'_>) -> Node<'_> {
    let next = |node: &Node<'_>| node.is(Kind::Identifier);
    let steps = std::iter::successors(Some(without_await(node)), |node| {
        Some(*node).filter(next).and_then(constant_value).map(without_await)
    });
    steps.take(8).last().unwrap_or(node)
}
