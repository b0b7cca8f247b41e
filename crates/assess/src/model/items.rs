//! What a function does that matters to a test, and all that it reaches through helpers.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use truegreen_source::{Kind, Node};

use super::{
    Analysis, Assertion, Fate, GuardKind, Mark, Reads, Thing, Value, among, call_taking, callee_name, is_global,
};

const ACTIONS: &str = "click dblclick tap fill clear type press pressSequentially insertText check uncheck setChecked selectOption \
    setInputFiles dragTo dragAndDrop hover focus dispatchEvent down up wheel post put patch delete";
const NAVIGATIONS: &str = "goto reload goBack goForward setContent";
const RUNS_IN_PAGE: &str = "evaluate evaluateAll evaluateHandle $eval $$eval addInitScript waitForFunction";
const WAITS_FOR_NOTHING: &str = "waitForTimeout waitForLoadState waitForNavigation";

/// Methods of arrays, strings and promises, and Playwright's queries. On an unknown object they hide no check.
const HARMLESS: &str = "map filter find findIndex forEach some every reduce includes indexOf push pop slice splice join split sort \
    concat flat flatMap keys values entries at get set has add trim replace replaceAll match test startsWith endsWith toString \
    toLowerCase toUpperCase then catch finally json text url status ok headers method postData postDataJSON first last nth \
    isVisible isHidden isEnabled isChecked count textContent innerText inputValue getAttribute screenshot close on once \
    fulfill continue abort accept dismiss";

#[derive(Debug, Clone, Copy)]
pub enum Item<'a> {
    Assertion(Assertion<'a>),
    /// `at` calls one of the project's functions, or hands it to something that will.
    Call {
        at: Node<'a>,
        target: Node<'a>,
    },
    /// A call of Playwright's, or of a method that has the name of one on an object that we cannot follow.
    Api {
        call: Node<'a>,
        on: Option<Thing>,
        name: &'a str,
    },
    /// A `throw`, or the rejection of a promise.
    Throw(Node<'a>),
    /// A call of `skip`, `fixme` or `fail`.
    Modifier(Node<'a>),
    /// A call that we cannot follow.
    Opaque(Node<'a>),
}

impl<'a> Item<'a> {
    pub fn node(&self) -> Node<'a> {
        match *self {
            Self::Assertion(assertion) => assertion.start,
            Self::Call { at: node, .. }
            | Self::Api { call: node, .. }
            | Self::Throw(node)
            | Self::Modifier(node)
            | Self::Opaque(node) => node,
        }
    }

    /// The whole of it, where `node` is only the start of an assertion.
    pub fn place(&self) -> Node<'a> {
        self.assertion().map_or(self.node(), |assertion| assertion.end)
    }

    pub fn assertion(&self) -> Option<Assertion<'a>> {
        if let Self::Assertion(assertion) = self { Some(*assertion) } else { None }
    }

    fn is_api(&self, names: &str) -> bool {
        matches!(self, Self::Api { name, .. } if among(names, name))
    }

    pub fn runs_in_page(&self) -> bool {
        self.is_api(RUNS_IN_PAGE)
    }

    fn acts(&self) -> bool {
        self.is_api(ACTIONS) || self.is_api(NAVIGATIONS)
    }

    /// A wait on a condition, as opposed to a sleep or a load state.
    pub fn waits(&self) -> bool {
        matches!(self, Self::Api { name, .. } if name.starts_with("waitFor") && !among(WAITS_FOR_NOTHING, name))
    }

    pub fn waits_for_an_event(&self) -> bool {
        self.is_api("waitForResponse waitForRequest waitForEvent")
    }
}

/// A function with all the helpers that it calls, however far down.
#[derive(Debug, Default)]
pub struct Reach<'a> {
    pub functions: Vec<Node<'a>>,
    pub assertions: Vec<Assertion<'a>>,
    pub acts: bool,
}

pub enum OtherChecks<'a> {
    Found,
    /// There is none, unless one of these calls, which we cannot follow, has it.
    NoneBut(Vec<Node<'a>>),
}

/// A function that is written where it is handed over, and so is part of the function around it.
fn is_inline(function: Node<'_>) -> bool {
    let holder = function
        .with_ancestors()
        .take_while(|node| *node == function || matches!(node.kind(), Kind::Array | Kind::Object | Kind::Property))
        .last();
    holder.and_then(call_taking).is_some() || super::call_of(function).is_some()
}

/// Whether what lies below the node is part of the function around it.
pub(super) fn is_part_of(node: Node<'_>) -> bool {
    !node.is(Kind::Class) && (!node.is_function() || is_inline(node))
}

impl<'a> Analysis<'a> {
    /// In source order, with those of its inline callbacks.
    pub fn items(&self, function: Node<'a>) -> Rc<[Item<'a>]> {
        if let Some(items) = self.items.borrow().get(&function) {
            return items.clone();
        }
        let mut items = Vec::new();
        for node in function.descendants(is_part_of) {
            match node.kind() {
                Kind::Throw => items.push(Item::Throw(node)),
                Kind::Call => items.extend(self.item_of(node)),
                Kind::Identifier | Kind::Member if call_taking(node).is_some() => {
                    if let Value::Function(target) = self.value(node) {
                        items.push(Item::Call { at: node, target });
                    }
                }
                _ => {}
            }
        }
        let items: Rc<[Item<'a>]> = items.into();
        self.items.borrow_mut().insert(function, items.clone());
        items
    }

    pub(super) fn item_of(&self, call: Node<'a>) -> Option<Item<'a>> {
        let name = callee_name(call);
        let callee = call.head();
        let is_method = callee.is(Kind::Member);
        match self.value(callee) {
            Value::Expect { .. } | Value::Assert(_) => self.assertion(call).map(Item::Assertion),
            Value::Function(target) => (target != callee).then_some(Item::Call { at: call, target }),
            Value::Method(thing, name) => Some(Item::Api { call, on: Some(thing), name }),
            Value::Test { mark: Mark::Skip | Mark::Fail, is_group: false, .. } | Value::Modifier(_) => {
                Some(Item::Modifier(call))
            }
            // These throw when the command fails.
            Value::Builtin("child_process") if among("execSync execFileSync", name) => Some(Item::Opaque(call)),
            Value::Builtin("Promise") if name == "reject" => Some(Item::Throw(call)),
            Value::Unknown if is_promise_parameter(callee, 1) => Some(Item::Throw(call)),
            Value::Unknown | Value::Data
                if is_method
                    && (name.starts_with("waitFor")
                        || [ACTIONS, NAVIGATIONS, RUNS_IN_PAGE, "route"].iter().any(|names| among(names, name))) =>
            {
                Some(Item::Api { call, on: None, name })
            }
            Value::Unknown if (is_method && among(HARMLESS, name)) || is_promise_parameter(callee, 0) => None,
            // A function that declares tests is given their bodies.
            Value::Unknown if self.is_given_to_its_test(call) => Some(Item::Opaque(call)),
            // What a parameter stands for is counted where it is handed over.
            Value::Unknown
                if callee.binding().and_then(Node::parent).is_some_and(|parent| parent.is(Kind::Parameter)) =>
            {
                None
            }
            Value::Unknown | Value::Package(_) => Some(Item::Opaque(call)),
            _ => None,
        }
    }

    fn is_given_to_its_test(&self, call: Node<'a>) -> bool {
        let parameter = call.head().binding().and_then(Node::parent).filter(|parent| parent.is(Kind::Parameter));
        let mut between =
            call.ancestors().take_while(|around| parameter.is_some_and(|it| Some(*around) != it.parent()));
        between.any(|around| around.is(Kind::Call) && matches!(self.value(around.head()), Value::Test { .. }))
    }

    pub fn reach(&self, function: Node<'a>) -> Rc<Reach<'a>> {
        self.remembered(&self.reaches, function, Rc::default(), || {
            let (mut reach, mut seen) =
                (Reach { functions: vec![function], ..Reach::default() }, FxHashSet::from_iter([function]));
            let mut next = 0;
            while let Some(&current) = reach.functions.get(next) {
                next += 1;
                for item in self.items(current).iter() {
                    match *item {
                        Item::Assertion(assertion)
                            if assertion.matcher.is_some()
                                || !assertion.end.parent().is_some_and(|parent| parent.is(Kind::Statement)) =>
                        {
                            reach.assertions.push(assertion);
                        }
                        Item::Call { target, .. } if seen.insert(target) => reach.functions.push(target),
                        _ => reach.acts |= item.acts(),
                    }
                }
            }
            Rc::new(reach)
        })
    }

    /// Whether the item acts on the app, by itself or in a helper.
    pub fn acts(&self, item: &Item<'a>) -> bool {
        item.acts() || matches!(item, Item::Call { target, .. } if self.reach(*target).acts)
    }

    /// The assertions that the item is or calls.
    pub fn assertions_of(&self, item: &Item<'a>) -> Vec<Assertion<'a>> {
        match item {
            Item::Call { target, .. } => self.reach(*target).assertions.clone(),
            other => other.assertion().into_iter().collect(),
        }
    }

    /// Whether a function checks by waiting on a condition or by throwing on one, itself or in a helper.
    pub fn checks_without_asserting(&self, top: Node<'a>) -> OtherChecks<'a> {
        let mut unfollowed = Vec::new();
        let (mut pending, mut seen) = (vec![top], FxHashSet::from_iter([top]));
        while let Some(function) = pending.pop() {
            let items = self.items(function);
            let is_heard = |node| {
                self.fate(node) != Fate::Dropped
                    && !self.handler(node, function).is_some_and(|handler| self.is_silent(&handler, function))
            };
            // A helper waits and throws in order to navigate, to mock or to act. Only what it waits for afterwards is a check.
            let navigates =
                function != top && items.iter().any(|item| item.is_api(NAVIGATIONS) || item.is_api("route"));
            let last_action = items.iter().rposition(|item| function != top && self.acts(item));
            for (position, item) in items.iter().enumerate() {
                let is_set_up = navigates || last_action.is_some_and(|last| position < last);
                // A wait for an event is begun before the action that causes it.
                let is_a_checking_wait = item.waits() && (!is_set_up || (item.waits_for_an_event() && !navigates));
                match *item {
                    Item::Api { call, .. } if is_a_checking_wait && is_heard(call) && !self.waits_for_nothing(call) => {
                        return OtherChecks::Found;
                    }
                    Item::Throw(throw) if !is_set_up && self.is_conditional_throw(throw, function) => {
                        return OtherChecks::Found;
                    }
                    Item::Call { at, target }
                        if !is_set_up && (!self.is_promise(at) || is_heard(at)) && seen.insert(target) =>
                    {
                        pending.push(target)
                    }
                    Item::Opaque(call) if !navigates => unfollowed.push(call),
                    _ => {}
                }
            }
        }
        OtherChecks::NoneBut(unfollowed)
    }

    fn is_conditional_throw(&self, throw: Node<'a>, function: Node<'a>) -> bool {
        let guards = self.guards(throw, function);
        // A loop that throws once it has run out of tries depends on what it tried.
        let depends_on_the_app = |guard: &super::Guard<'a>| match guard.kind {
            GuardKind::Catch | GuardKind::Try => false,
            GuardKind::Callback => !guard.at.is(Kind::New),
            _ if matches!(guard.conditions[..], [only] if self.truth(only).is_some())
                && guard.kind != GuardKind::Loop =>
            {
                false
            }
            _ => !matches!(self.guard_reads(guard, function), Reads::Constant | Reads::Config),
        };
        guards.iter().any(depends_on_the_app)
            && !self.handler(throw, function).is_some_and(|handler| self.is_silent(&handler, function))
    }
}

/// `resolve` is at position 0 and `reject` at 1.
fn is_promise_parameter(callee: Node<'_>, position: usize) -> bool {
    let parameter = callee.binding().and_then(Node::parent).filter(|parent| parent.is(Kind::Parameter));
    let executor = parameter.and_then(Node::parent).filter(|function| function.parameters().nth(position) == parameter);
    executor.and_then(call_taking).is_some_and(|new| new.is(Kind::New) && is_global(new.head(), "Promise"))
}
