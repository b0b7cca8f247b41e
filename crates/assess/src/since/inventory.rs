//! What each test checks, with helpers and tables written out, in a form that refactoring does not change.

use rayon::prelude::*;
use truegreen_evidence::Location;
use truegreen_evidence::text::shorten;
use truegreen_source::{Kind, Node, Workspace};

use super::strength::{Strength, strength};
use crate::model::{Analysis, Assertion, Bindings, Fate, GuardKind, Item, Mark, Reads, Spec, Test, Value};
use crate::survey::BATCH;

const DEEPEST_HELPER: usize = 8;
const MOST_CHECKS: usize = 2_000;

#[derive(Debug, Clone)]
pub struct Check {
    pub subject: String,
    /// With `not.` in front when it is negated.
    pub matcher: String,
    pub expected: String,
    pub strength: Strength,
    /// The conditions that it runs under, without those whose other arm asserts too.
    pub guards: usize,
    /// Its failure would not fail the test.
    pub is_muted: bool,
    pub location: Location,
    /// As it is written.
    pub text: String,
}

impl Check {
    pub fn key(&self) -> (&str, &str, &str) {
        (&self.subject, &self.matcher, &self.expected)
    }
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub title: String,
    pub tags: String,
    pub location: Location,
    pub checks: Vec<Check>,
    /// Each skip or expected failure that applies, with how many alternatives its condition has.
    pub skips: Vec<(Location, usize)>,
    /// The condition of each skip that has one.
    pub skip_conditions: Vec<(Location, String)>,
    pub retries: Option<(Location, u32)>,
}

pub fn take(workspace: &Workspace, files: &[String]) -> Vec<Entry> {
    let batch = |files: &[String]| {
        let analysis = Analysis::new(workspace);
        let mut entries = Vec::new();
        for module in files.iter().filter_map(|file| workspace.module(file).ok()) {
            let spec = analysis.spec(module);
            for test in &spec.tests {
                let rows = callers(test.call).into_iter().flat_map(|(caller, function)| match caller {
                    Some(call) => analysis
                        .rows(call, module.root(), &Bindings::default())
                        .iter()
                        .flat_map(|outer| analysis.rows(test.call, function, &outer.entering(function, call)))
                        .collect(),
                    None => analysis.rows(test.call, module.root(), &Bindings::default()),
                });
                entries.extend(rows.map(|row| entry(&analysis, &spec, test, &row)));
            }
        }
        entries
    };
    files.par_chunks(BATCH).flat_map_iter(batch).collect()
}

/// A test that stands in a named function is declared once for each call of it in the file.
fn callers(test: Node<'_>) -> Vec<(Option<Node<'_>>, Node<'_>)> {
    let name_of = |function: Node<'_>| -> bool {
        function.head().is(Kind::Binding) || function.parent().is_some_and(|parent| parent.is(Kind::Declarator))
    };
    let Some(function) = test.ancestors().find(|node| node.is_function() && name_of(*node)) else {
        return vec![(None, test)];
    };
    let name = function.parent().filter(|parent| parent.is(Kind::Declarator)).unwrap_or(function).head();
    let calls: Vec<_> =
        name.references().filter_map(crate::model::call_of).map(|call| (Some(call), function)).collect();
    if calls.is_empty() { vec![(None, test)] } else { calls }
}

fn entry<'a>(analysis: &Analysis<'a>, spec: &Spec<'a>, test: &Test<'a>, row: &Bindings<'a>) -> Entry {
    let lineage = || spec.groups_of(test.call).chain([test]);
    let declared = lineage().filter(|it| matches!(it.mark, Mark::Skip | Mark::Fail)).map(|it| it.call);
    let mut walk = Walk {
        analysis,
        checks: Vec::new(),
        skip_conditions: Vec::new(),
        skips: declared.map(|call| (call.location(), usize::MAX)).collect(),
        stack: Vec::new(),
    };
    for (call, _) in spec.modifiers_around(test) {
        walk.skip(call, row);
    }
    let around = analysis.guards(test.call, test.call.module.root());
    let guards = around
        .iter()
        .filter(|guard| {
            matches!(guard.kind, GuardKind::Branch | GuardKind::Exit)
                && analysis.guard_reads(guard, test.call) != Reads::Parameter
        })
        .count();
    for function in test
        .body
        .into_iter()
        .chain(analysis.surroundings(test).iter().filter(|hook| !hook.repeats_its_twin()).map(|hook| hook.function))
    {
        walk.function(function, row, guards, false);
    }
    let applies = |call: &&Node<'a>| call.enclosing_function().is_none_or(|scope| scope.contains(test.call));
    let retries = spec.configures.iter().filter(applies).filter_map(|call| analysis.option(call.child(1)?, "retries"));
    let tags = lineage()
        .filter_map(|it| analysis.option(it.details()?, "tag"))
        .flat_map(Node::subtree)
        .filter(|node| node.is(Kind::String));
    Entry {
        title: lineage()
            .filter_map(Test::title)
            .map(|title| analysis.words(title, row))
            .collect::<Vec<_>>()
            .join(" › "),
        tags: tags.map(|tag| format!(" {}", tag.name())).collect(),
        location: test.call.location(),
        checks: walk.checks,
        skips: walk.skips,
        skip_conditions: walk.skip_conditions,
        retries: retries.last().map(|node| (node.location(), highest_number(analysis, node))),
    }
}

/// Of `process.env.CI ? 2 : 0`, that is 2.
pub fn highest_number<'a>(analysis: &Analysis<'a>, node: Node<'a>) -> u32 {
    let parts = analysis.resolve(node, &Bindings::default(), 0).0.subtree();
    parts.filter(|part| part.is(Kind::Literal)).filter_map(|part| part.text().parse().ok()).max().unwrap_or(0)
}

struct Walk<'a, 'r> {
    analysis: &'r Analysis<'a>,
    checks: Vec<Check>,
    skips: Vec<(Location, usize)>,
    skip_conditions: Vec<(Location, String)>,
    stack: Vec<Node<'a>>,
}

impl<'a> Walk<'a, '_> {
    fn skip(&mut self, call: Node<'a>, bindings: &Bindings<'a>) {
        let around = call.enclosing_function().map(|function| self.analysis.guards(call, function)).unwrap_or_default();
        let conditions = call.child(1).into_iter().chain(around.iter().flat_map(|guard| guard.conditions.clone()));
        let conditions: Vec<String> = conditions.map(|it| self.analysis.canonical(it, bindings)).collect();
        let alternatives = conditions.iter().map(|it| it.matches(" || ").count()).sum::<usize>() + 1;
        self.skip_conditions.extend(call.child(1).map(|_| (call.location(), conditions[0].clone())));
        let always = self.analysis.skip_condition(call) == Reads::Constant;
        self.skips.push((call.location(), if always { usize::MAX } else { alternatives }));
    }

    fn function(&mut self, function: Node<'a>, bindings: &Bindings<'a>, guards: usize, is_muted: bool) {
        if self.stack.len() >= DEEPEST_HELPER || self.stack.contains(&function) {
            return;
        }
        self.stack.push(function);
        let analysis = self.analysis;
        let items = analysis.items(function);
        let checks = |item: &Item<'a>| {
            item.waits() || matches!(item, Item::Throw(_)) || !analysis.assertions_of(item).is_empty()
        };
        let matters = |item: &&Item<'a>| match item {
            Item::Call { target, .. } => analysis.reach(*target).functions.iter().any(|inner| {
                analysis
                    .items(*inner)
                    .iter()
                    .any(|item| item.waits() || matches!(item, Item::Assertion(_) | Item::Modifier(..)))
            }),
            Item::Assertion(_) | Item::Modifier(..) => true,
            other => other.waits(),
        };
        for item in items.iter().filter(matters) {
            let node = item.place();
            let is_lopsided = |guard: &&crate::model::Guard<'a>| {
                matches!(guard.kind, GuardKind::Branch | GuardKind::Exit | GuardKind::Skipped)
                    && !guard
                        .others
                        .iter()
                        .any(|other| items.iter().any(|item| other.contains(item.node()) && checks(item)))
                    && analysis.guard_reads(guard, function) != Reads::Parameter
            };
            let guards = guards + analysis.guards(node, function).iter().filter(is_lopsided).count();
            let is_caught =
                analysis.handler(node, function).is_some_and(|handler| analysis.is_silent(&handler, function));
            let is_muted = is_muted || is_caught || (analysis.is_promise(node) && analysis.fate(node) == Fate::Dropped);
            for row in analysis.rows(node, function, bindings) {
                match *item {
                    _ if self.checks.len() >= MOST_CHECKS => {}
                    Item::Call { at, target } => self.function(target, &row.entering(target, at), guards, is_muted),
                    Item::Modifier(call) => self.skip(call, &row),
                    Item::Assertion(it) if it.matcher.is_none() => {}
                    Item::Assertion(it) => self.push(node, self.describe(&it, &row), guards, is_muted),
                    Item::Api { call, name, .. } => {
                        let list = |nodes: &mut dyn Iterator<Item = Node<'a>>| {
                            nodes.map(|node| analysis.canonical(node, &row)).collect::<Vec<_>>().join(", ")
                        };
                        let parts = (
                            list(&mut crate::model::receiver(call).into_iter()),
                            name.to_owned(),
                            list(&mut call.arguments()),
                            Strength::Wait,
                        );
                        self.push(node, parts, guards, is_muted);
                    }
                    _ => {}
                }
            }
        }
        self.stack.pop();
    }

    fn describe(&self, it: &Assertion<'a>, row: &Bindings<'a>) -> (String, String, String, Strength) {
        let analysis = self.analysis;
        let subject = it.subject.map(|subject| match analysis.value(subject) {
            Value::Function(_) if it.is("toPass") => "a block".to_owned(),
            _ => analysis.canonical(subject, row).trim_start_matches("() => ").to_owned(),
        });
        let arguments: Vec<String> =
            it.arguments().map(|argument| analysis.canonical(argument, row)).filter(|text| text != "{}").collect();
        let (matcher, expected) = (it.matcher.unwrap_or_default(), arguments.join(", "));
        let strength =
            if it.foregone() == Some(true) { Strength::Wait } else { strength(matcher, it.negated, &expected) };
        (subject.unwrap_or_default(), format!("{}{matcher}", if it.negated { "not." } else { "" }), expected, strength)
    }

    fn push(
        &mut self,
        node: Node<'a>,
        (subject, matcher, expected, strength): (String, String, String, Strength),
        guards: usize,
        is_muted: bool,
    ) {
        let text = shorten(&node.text().split_whitespace().collect::<Vec<_>>().join(" "), 140);
        self.checks.push(Check {
            subject,
            matcher,
            expected,
            strength,
            guards,
            is_muted,
            location: node.location(),
            text,
        });
    }
}
