//! Joins what the pytest plugin saw to what the Python source says.

use truegreen_evidence::{AttemptStatus, Link, Location, PlannedTest, Reason};
use truegreen_runner::{CheckState, ObservedAttempt, Phase};
use truegreen_source::Workspace;
use truegreen_source::python::{Kind, Node, Script};

use super::python_shapes::{cannot_fail, is_assertion, is_dropped_answer, reads_the_app, reads_the_page, swallower};
use super::{Claim, reason};
use crate::links::LinkedTest;

fn statement_at<'a>(workspace: &'a Workspace, at: &Location) -> Option<Node<'a>> {
    workspace.python(&at.file)?.statement_at(at.line)
}

fn about(code: &str, node: Node, message: &str, help: &str) -> Reason {
    let anchor =
        format!("{} {}", node.function().map_or("", Node::name), node.text().lines().next().unwrap_or_default());
    reason(code, node.location(), &anchor, message, help)
}

fn test_function<'a>(workspace: &'a Workspace, planned: &PlannedTest) -> Option<Node<'a>> {
    let statement = statement_at(workspace, &planned.location)?;
    Some(statement).filter(|it| it.is(Kind::Function)).or(statement.function())
}

/// Less those of the functions within it.
fn own_statements(function: Node) -> impl Iterator<Item = Node> + Clone {
    function.subtree().filter(move |it| it.is_statement() && it.function() == Some(function))
}

/// Tests that a later one of the same name has replaced.
pub fn shadowed(script: &Script) -> Vec<Reason> {
    let is_a_test = |it: &Node| {
        (it.is(Kind::Function) && it.name().starts_with("test"))
            || (it.is(Kind::Class) && it.name().starts_with("Test"))
    };
    let mut found = Vec::new();
    for scope in script.root().subtree().filter(|it| matches!(it.kind(), Kind::Module | Kind::Class)) {
        let mut earlier = std::collections::HashMap::new();
        let replaced = scope.children().filter(is_a_test).filter_map(|test| earlier.insert(test.name(), test));
        found.extend(replaced.map(|it| {
            about("tests-left-out", it, "This test never runs, since a later one has its name.", "Rename one of them.")
        }));
    }
    found
}

fn of_skip(workspace: &Workspace, seen: &ObservedAttempt, planned: &PlannedTest) -> Option<Reason> {
    let skip = seen.modifiers.first()?;
    let at = skip.location.clone().unwrap_or(planned.location.clone());
    let guards = statement_at(workspace, &at).filter(|_| skip.phase.is_some()).into_iter().flat_map(Node::ancestors);
    let is_observed = |guard: Node| match guard.kind() {
        Kind::Handler => guard.parent().is_some_and(|it| {
            it.subtree().any(|part| is_assertion(part) || matches!(part.callee(), "find_element" | "until"))
        }),
        Kind::If | Kind::Else => reads_the_page(guard),
        _ => false,
    };
    if guards.take_while(|it| !it.is(Kind::Function)).any(is_observed) {
        let message = "This test skipped itself because of what it found in the app.";
        return Some(reason(
            "observed-skip",
            at,
            &planned.title,
            message,
            "Assert that instead, or set the app up so that it holds.",
        ));
    }
    (!skip.has_reason).then(|| {
        reason(
            "unexplained-skip",
            at,
            &planned.title,
            "This skip gives no reason.",
            "Give it one, as in `reason=\"…\"`, or mend the test.",
        )
    })
}

/// The guard that kept an assertion from running, where that depended on the app and nothing else stood in for it.
fn unreached<'a>(assertion: Node<'a>, function: Node<'a>, ran: &[Node<'a>]) -> Option<Node<'a>> {
    let outers: Vec<Node> = assertion.ancestors().take_while(|it| *it != function).collect();
    let any_ran_in = |part: Node| ran.iter().any(|it| part.contains(*it));
    let only_fails = assertion.head().text() == "False";
    if only_fails || outers.iter().any(|it| it.is(Kind::Handler) || (it.is(Kind::With) && is_assertion(*it))) {
        return None;
    }
    // What a loop goes through may be asserted to be empty, or to be all there is.
    let is_looked_at = |guard: Node| {
        let names = guard.heading().filter(|it| it.is(Kind::Name) && it.parent() == Some(guard));
        names.into_iter().any(|name| {
            ran.iter().any(|it| !guard.contains(*it) && it.heading().any(|part| part.name() == name.name()))
        })
    };
    let is_a_guard = |it: &&Node| {
        matches!(it.kind(), Kind::If | Kind::For) && reads_the_app(**it) && !any_ran_in(**it) && !is_looked_at(**it)
    };
    let is_in_a_loop_that_ran = outers.iter().any(|it| matches!(it.kind(), Kind::For | Kind::While) && any_ran_in(*it));
    let leaves = |it: &Node| {
        let guard =
            it.parent().filter(|guard| (guard.is(Kind::If) && reads_the_app(*guard)) || guard.is(Kind::Handler));
        it.is(Kind::Return) && it.span().start < assertion.span().start && guard.is_some_and(|guard| !any_ran_in(guard))
    };
    let nothing_ran_later = !ran.iter().any(|it| function.contains(*it) && it.span().start > assertion.span().start);
    let early_return = own_statements(function).find(leaves).filter(|_| nothing_ran_later && outers.is_empty());
    outers.iter().find(is_a_guard).copied().filter(|_| !is_in_a_loop_that_ran).or(early_return)
}

pub fn of_attempt(workspace: &Workspace, seen: &ObservedAttempt, planned: &PlannedTest) -> Vec<Reason> {
    if seen.status == AttemptStatus::Skipped {
        return Vec::from_iter(of_skip(workspace, seen, planned));
    }
    let mut found = Vec::new();
    let ran: Vec<Node> = seen.checks.iter().filter_map(|check| statement_at(workspace, &check.location)).collect();
    let is_real = |statement: &Node| cannot_fail(*statement).is_none();
    let has_a_real_one = seen.checks.iter().any(|it| {
        it.facts.phase != Phase::Before && statement_at(workspace, &it.location).as_ref().is_none_or(is_real)
    });
    for check in seen.checks.iter().filter(|check| !check.facts.nested) {
        let Some(statement) = statement_at(workspace, &check.location) else { continue };
        let has_failed = check.facts.state == CheckState::Failed;
        let has_a_fallback = statement
            .ancestors()
            .filter(|it| it.is(Kind::Try))
            .flat_map(Node::children)
            .any(|it| it.is(Kind::Handler) && ran.iter().any(|other| it.contains(*other)));
        let is_retried = statement.ancestors().any(|it| {
            matches!(it.kind(), Kind::For | Kind::While)
                && ran.iter().any(|other| *other != statement && other.span().start > it.span().end)
        });
        let help = "Take it out of the `try`. To try again, use `WebDriverWait`.";
        if has_failed && !has_a_fallback && !is_retried {
            found.push(about(
                "swallowed-assertion",
                statement,
                "This assertion failed, the failure was caught, and the test passed.",
                help,
            ));
        } else if let Some(handler) = swallower(statement) {
            let message = format!(
                "If this assertion failed, line {} would catch that, and the test would pass.",
                handler.location().line
            );
            found.push(about("swallowed-assertion", statement, &message, help));
        } else if let Some(why) =
            cannot_fail(statement).filter(|_| !(has_a_real_one && statement.head().is(Kind::Constant)))
        {
            found.push(about(
                "cannot-fail",
                statement,
                &format!("This assertion cannot fail: {why}."),
                "Assert something that only the right result has.",
            ));
        }
    }
    let function = test_function(workspace, planned).filter(|_| seen.checks_are_known);
    for statement in function.into_iter().flat_map(own_statements) {
        if is_dropped_answer(statement) {
            found.push(about(
                "missing-matcher",
                statement,
                "This works out an answer, and nothing looks at it.",
                "Put `assert` before it.",
            ));
        } else if statement.head().callee() == "sleep" && statement.parent() == function {
            found.push(about(
                "fixed-sleep",
                statement,
                "This waits for a fixed time.",
                "Wait for a condition, with `WebDriverWait`.",
            ));
        }
    }
    let missed = function.into_iter().flat_map(own_statements).filter(|it| is_assertion(*it) && !ran.contains(it));
    // A call to a helper of the project's own is counted by the assertions within it.
    let mut missed = missed.filter(|it| {
        it.is(Kind::Assert) || it.head().head().text().starts_with("self.assert") || it.text().starts_with("expect(")
    });
    if let Some((assertion, guard)) = missed.find_map(|it| Some((it, unreached(it, function?, &ran)?))) {
        let message =
            format!("This assertion never ran: the code on line {} did not get to it.", guard.location().line);
        found.push(about(
            "unreached-assertion",
            assertion,
            &message,
            "Assert the condition itself, and before a loop, how many there are.",
        ));
    }
    let is_a_wait = |at: &Location| {
        let is_bare_find = |it: Node| it.is(Kind::Bare) && it.head().callee() == "find_element";
        statement_at(workspace, at).is_none_or(|it| {
            is_bare_find(it)
                || it.heading().any(|part| part.callee().starts_with("until") || part.callee().starts_with("wait_for"))
        })
    };
    let has_a_check = seen.checks.iter().any(|it| it.facts.phase != Phase::Before) || seen.waits.iter().any(is_a_wait);
    if seen.checks_are_known && !has_a_check && !found.iter().any(Reason::blocks) {
        found.push(reason(
            "no-assertions",
            planned.location.clone(),
            planned.title.split('[').next().unwrap_or_default(),
            "This test passed without asserting anything.",
            "End it with an `assert` on the outcome.",
        ));
    }
    found
}

/// The ids of its `# @NAME` comments, each with the statement that it stands on or before.
fn tags<'a>(script: &'a Script, name: &'a str) -> impl Iterator<Item = (Link, Node<'a>)> {
    script.comments().flat_map(move |(at, text)| {
        let ids =
            text.trim().strip_prefix(name).map(|rest| Link::ids_in(rest.trim_start_matches(':'))).unwrap_or_default();
        let (location, is_alone) =
            (script.location(at), script.text[..at].rsplit('\n').next().is_some_and(|it| it.trim().is_empty()));
        let next = || script.root().subtree().find(|it| it.is_statement() && it.span().start > at);
        let subject = if is_alone { next() } else { script.statement_at(location.line) };
        ids.into_iter().filter_map(move |id| Some((Link { id: id.to_owned(), location: location.clone() }, subject?)))
    })
}

fn requirements_of(test: Node) -> Vec<Link> {
    // Before the imports it is about the whole file.
    let covers = |subject: Node| {
        subject.contains(test)
            || test.contains(subject)
            || (subject.parent().is_some_and(|it| it.is(Kind::Module))
                && matches!(subject.kind(), Kind::Import | Kind::Bare))
    };
    tags(test.script, "@requirement").filter(|(_, subject)| covers(*subject)).map(|(link, _)| link).collect()
}

pub fn links(workspace: &Workspace, seen: &ObservedAttempt, planned: &PlannedTest) -> Option<(Vec<Link>, Vec<Claim>)> {
    let test = test_function(workspace, planned)?;
    let files: std::collections::BTreeSet<&String> =
        seen.checks.iter().map(|it| &it.location.file).chain([&test.script.file]).collect();
    let all = files.into_iter().filter_map(|file| workspace.python(file)).flat_map(|script| tags(script, "@claim"));
    let claim = |(link, subject): (Link, Node)| {
        let lines = subject.location().line..=subject.last_line();
        let has_run =
            seen.checks.iter().any(|it| it.location.file == link.location.file && lines.contains(&it.location.line));
        (has_run || test.contains(subject)).then_some((link, lines))
    };
    Some((requirements_of(test), all.filter_map(claim).collect()))
}

/// A helper's claims stand for the tests that call it.
pub fn linked_tests(script: &Script) -> Vec<LinkedTest> {
    let linked = |function: Node| {
        let claims: Vec<Link> =
            tags(script, "@claim").filter(|(_, it)| it.function() == Some(function)).map(|it| it.0).collect();
        let requirements = if function.name().starts_with("test") { requirements_of(function) } else { Vec::new() };
        (claims.len() + requirements.len() > 0).then(|| LinkedTest {
            location: function.location(),
            requirements,
            claims,
        })
    };
    script.root().subtree().filter(|it| it.is(Kind::Function) && script.text.contains('@')).filter_map(linked).collect()
}
