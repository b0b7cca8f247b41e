//! Expressions in a form that renaming, reformatting and extracting a helper do not change.

use std::fmt::Write;

use truegreen_source::{Kind, Node};

use super::{Analysis, Value, call_taking, callee_name, constant_value, definition, property, receiver, results};

const LONGEST_TEXT: usize = 20_000;
const DEEPEST_INLINING: u32 = 12;
const MOST_ROWS: usize = 200;

/// What parameters and loop variables stand for in one call or one row: an expression, with its own bindings.
#[derive(Debug, Clone, Default)]
pub struct Bindings<'a>(Option<std::rc::Rc<Binding<'a>>>);

#[derive(Debug)]
struct Binding<'a> {
    pattern: Node<'a>,
    value: Node<'a>,
    of_value: Bindings<'a>,
    rest: Bindings<'a>,
}

impl<'a> Bindings<'a> {
    fn with(&self, pattern: Node<'a>, value: Node<'a>, of_value: &Self) -> Self {
        Self(Some(Binding { pattern, value, of_value: of_value.clone(), rest: self.clone() }.into()))
    }

    /// Those of `function` when `call` calls it.
    pub fn entering(&self, function: Node<'a>, call: Node<'a>) -> Self {
        let mut arguments = call.arguments().filter(|_| call.is(Kind::Call));
        function.parameters().fold(self.clone(), |bindings, parameter| {
            match arguments.next().or(parameter.initial_value()) {
                Some(value) => bindings.with(parameter.head(), value, self),
                None => bindings,
            }
        })
    }

    fn find(&self, binding: Node<'a>) -> Option<&Binding<'a>> {
        std::iter::successors(self.0.as_deref(), |entry| entry.rest.0.as_deref())
            .find(|entry| entry.pattern.contains(binding))
    }
}

impl<'a> Analysis<'a> {
    /// One set of bindings for each row of the tables that are spelt out around `node`, inside `top`.
    pub fn rows(&self, node: Node<'a>, top: Node<'a>, outer: &Bindings<'a>) -> Vec<Bindings<'a>> {
        let loops: Vec<(Node, Node)> =
            node.ancestors().take_while(|ancestor| *ancestor != top).filter_map(loop_over).collect();
        loops.into_iter().rev().fold(vec![outer.clone()], |all, (pattern, iterated)| {
            let expand = |bindings: Bindings<'a>| match self.resolve(iterated, &bindings, 0) {
                (table, of_table) if table.is(Kind::Array) && !table.children().any(|row| row.is(Kind::Spread)) => {
                    table.children().map(|row| bindings.with(pattern, row, &of_table)).collect()
                }
                _ => vec![bindings],
            };
            all.into_iter().flat_map(expand).take(MOST_ROWS).collect()
        })
    }

    /// Looks through names, properties of literals, and helpers that only return something.
    pub fn resolve(&self, node: Node<'a>, bindings: &Bindings<'a>, depth: u32) -> (Node<'a>, Bindings<'a>) {
        let next = if depth < DEEPEST_INLINING { self.resolve_once(node, bindings, depth + 1) } else { None };
        next.map_or((node, bindings.clone()), |(next, bindings)| self.resolve(next, &bindings, depth + 1))
    }

    fn resolve_once(&self, node: Node<'a>, bindings: &Bindings<'a>, depth: u32) -> Option<(Node<'a>, Bindings<'a>)> {
        let here = |node| Some((node, bindings.clone()));
        match node.kind() {
            Kind::Await => here(node.head()),
            Kind::Assignment => here(node.child(1)?),
            Kind::Property => here(node.initial_value()?),
            Kind::Getter => here(only_result(node.initial_value()?)?),
            Kind::Identifier | Kind::Binding => {
                let binding = node.binding()?;
                let declaration = binding
                    .ancestors()
                    .find(|node| matches!(node.kind(), Kind::Declarator | Kind::Parameter | Kind::ImportName))?;
                match (bindings.find(binding), declaration.kind()) {
                    (Some(entry), _) => {
                        self.destructure(entry.pattern, binding, (entry.value, entry.of_value.clone()), depth)
                    }
                    (None, Kind::ImportName) => match self.imported(node.module, declaration.parent()?.name()) {
                        Value::Module(root) => here(self.export(root.module, declaration.name()).ok()?),
                        _ => None,
                    },
                    (None, Kind::Declarator) if declaration.head() == binding => here(constant_value(binding)?),
                    (None, Kind::Declarator) if declaration.head().contains(binding) => self.destructure(
                        declaration.head(),
                        binding,
                        (declaration.initial_value()?, bindings.clone()),
                        depth,
                    ),
                    _ => None,
                }
            }
            Kind::Member => match (self.resolve(node.head(), bindings, depth), self.value(node.head())) {
                ((object, of_object), _) if object.is(Kind::Object) => {
                    Some((property(object, node.name())?, of_object))
                }
                (_, Value::Instance(class)) => here(
                    *self
                        .fields(class, node.name())
                        .first()
                        .filter(|field| !field.initial_value().is_some_and(Node::is_function))?,
                ),
                _ => None,
            },
            Kind::Call => match self.value(node.head()) {
                // Only what finds elements is looked into. Any other function may be the thing under test.
                Value::Function(function) if matches!(self.value(node), Value::Thing(_)) => {
                    Some((only_result(function)?, bindings.entering(function, node)))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn destructure(
        &self,
        pattern: Node<'a>,
        binding: Node<'a>,
        (value, of_value): (Node<'a>, Bindings<'a>),
        depth: u32,
    ) -> Option<(Node<'a>, Bindings<'a>)> {
        if pattern == binding {
            return Some((value, of_value));
        }
        let (position, part) = pattern.children().enumerate().find(|(_, part)| part.contains(binding))?;
        let (whole, of_whole) = self.resolve(value, &of_value, depth);
        let inner = match (pattern.kind(), whole.kind()) {
            (Kind::ObjectPattern, Kind::Object) => (property(whole, part.name())?, of_whole),
            (Kind::ArrayPattern, Kind::Array) => (whole.child(position)?, of_whole),
            (Kind::PatternProperty | Kind::WithDefault, _) => (value, of_value),
            _ => return None,
        };
        self.destructure(part, binding, inner, depth + 1)
    }

    pub fn canonical(&self, node: Node<'a>, bindings: &Bindings<'a>) -> String {
        let mut text = String::new();
        self.write(node, bindings, 0, &mut text);
        text
    }

    /// The canonical form outside any call or row.
    pub fn plain(&self, node: Node<'a>) -> String {
        self.canonical(node, &Bindings::default())
    }

    /// The text of a string, with what it interpolates where that is known.
    pub fn words(&self, node: Node<'a>, bindings: &Bindings<'a>) -> String {
        let (node, bindings) = self.resolve(node, bindings, 0);
        let part = |part: Node<'a>| match self.resolve(part, &bindings, 0).0 {
            part if part.is(Kind::String) => part.name().to_owned(),
            part if part.is(Kind::Literal) => part.text().to_owned(),
            _ => format!("${{{}}}", self.canonical(part, &bindings)),
        };
        match node.kind() {
            Kind::Template => node.children().map(part).collect(),
            Kind::Binary if node.name() == "+" => node.children().map(part).collect(),
            _ => part(node),
        }
    }

    fn write(&self, written: Node<'a>, bindings: &Bindings<'a>, depth: u32, out: &mut String) {
        if out.len() > LONGEST_TEXT || depth > 5 * DEEPEST_INLINING {
            return;
        }
        let (node, bindings) = self.resolve(written, bindings, 0);
        let list =
            |out: &mut String, open: &str, nodes: &mut dyn Iterator<Item = Node<'a>>, between: &str, close: &str| {
                out.push_str(open);
                for (position, node) in nodes.enumerate() {
                    out.push_str(if position > 0 { between } else { "" });
                    self.write(node, &bindings, depth + 1, out);
                }
                out.push_str(close);
            };
        let is_spelt_out =
            |part: Node<'a>| matches!(self.resolve(part, &bindings, 0).0.kind(), Kind::String | Kind::Literal);
        match node.kind() {
            _ if self.value(node) == Value::Thing(super::Thing::Page) => out.push_str("page"),
            Kind::String => _ = write!(out, "{:?}", node.name()),
            Kind::Template if node.children().all(is_spelt_out) => _ = write!(out, "{:?}", self.words(node, &bindings)),
            Kind::Literal => out.push_str(&node.text().replace('_', "")),
            // A variable's name is nobody's business, but a function's says what is called.
            Kind::Identifier | Kind::Binding
                if node.binding().is_some()
                    && !matches!(
                        self.value(node),
                        Value::Function(_) | Value::Class(_) | Value::Builtin(_) | Value::Package(_)
                    ) =>
            {
                out.push('_')
            }
            Kind::Member => list(out, "", &mut node.children(), "", &format!(".{}", node.name())),
            Kind::Call | Kind::New => {
                match node.head() {
                    callee if callee.is(Kind::Identifier) => out.push_str(callee.name()),
                    callee => self.write(callee, &bindings, depth + 1, out),
                }
                list(out, "(", &mut node.arguments(), ", ", ")");
            }
            Kind::Array => list(out, "[", &mut node.children(), ", ", "]"),
            Kind::Object => {
                // Written in place first, so that the limit on length also stops an object that holds itself.
                let start = out.len();
                let entry = |member: Node<'a>| {
                    let at = out.len();
                    _ = write!(out, "{}: ", member.name());
                    self.write(member, &bindings, depth + 1, out);
                    out[at..].to_owned()
                };
                let mut entries: Vec<String> =
                    node.children().filter(|member| member.name() != "timeout").map(entry).collect();
                entries.sort();
                out.truncate(start);
                _ = write!(out, "{{{}}}", entries.join(", "));
            }
            Kind::Binary | Kind::Logical => list(out, "(", &mut node.children(), &format!(" {} ", node.name()), ")"),
            Kind::Unary => list(out, node.name(), &mut node.children(), "", ""),
            Kind::Function | Kind::AsyncFunction => list(out, "() => ", &mut results(node).into_iter(), ", ", ""),
            _ if node.child(0).is_none() => out.push_str(node.text()),
            _ => list(out, "(", &mut node.children(), " ", ")"),
        }
    }
}

fn only_result(function: Node<'_>) -> Option<Node<'_>> {
    if let [result] = results(function)[..] { Some(result) } else { None }
}

/// The variable and what it goes through, for `for (… of …)` and for the callback of `forEach` or `map`.
fn loop_over(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    if node.is(Kind::ForEach) {
        return Some((node.head().head(), node.child(1)?));
    }
    let call =
        call_taking(node).filter(|call| node.is_function() && matches!(callee_name(*call), "forEach" | "map"))?;
    Some((node.parameters().next()?.head(), definition(receiver(call)?)))
}
