//! What the source of a Cypress spec says, alone and beside what our support code saw.

use truegreen_evidence::text::among;
use truegreen_evidence::{AttemptStatus, Link, PlannedTest, Reason};
use truegreen_runner::{CheckState, ObservedAttempt, Phase};
use truegreen_source::{Kind, Module, Node, Workspace};

use super::{Claim, reason};
use crate::links::LinkedTest;
use crate::model::{Analysis, TagKind};

const QUERIES: &str = "get find contains first last eq children parent filter";
/// They act or steer, and check nothing.
const PLAIN_COMMANDS: &str = "visit click dblclick rightclick type clear check uncheck select submit trigger focus blur \
    scrollTo scrollIntoView selectFile go reload viewport log screenshot intercept fixture as then each within wrap its invoke \
    url title location window document clearCookies clearLocalStorage setCookie clock tick on wait text length forEach";

fn method(call: Node<'_>) -> &str {
    if call.is(Kind::Call) { call.head().name() } else { "" }
}

fn about(code: &str, node: Node, message: &str, help: &str) -> Reason {
    reason(code, node.location(), node.text().lines().next().unwrap_or_default(), message, help)
}

/// Whether it declares a test, and its `only` or `skip`.
fn declaration(call: Node<'_>) -> Option<(bool, &str)> {
    let head = Some(call.head()).filter(|_| call.is(Kind::Call))?;
    let (name, mark) = if head.is(Kind::Member) { (head.head(), head.name()) } else { (head, "") };
    let (name, mark) = match name.name().strip_prefix('x').filter(|_| name.is(Kind::Identifier)) {
        Some(rest) => (rest, "skip"),
        None => (Some(name).filter(|it| it.is(Kind::Identifier))?.name(), mark),
    };
    let is_test = among("it specify", name);
    (is_test || among("describe context", name)).then_some((is_test, mark))
}

pub fn tests(module: &Module) -> impl Iterator<Item = Node<'_>> {
    module.root().subtree().filter(|it| declaration(*it).is_some_and(|(is_test, _)| is_test))
}

fn marked<'a>(test: Node<'a>, mark: &str) -> Option<Node<'a>> {
    test.with_ancestors().find(|it| declaration(*it).is_some_and(|(_, own)| own == mark))
}

pub fn focused(module: &Module) -> Vec<Reason> {
    let first = module.root().subtree().find(|it| declaration(*it).is_some_and(|(_, mark)| mark == "only"));
    let leaves_out = tests(module).any(|test| marked(test, "only").is_none());
    Vec::from_iter(
        first
            .filter(|_| leaves_out)
            .map(|it| about("focused-test", it, "`.only` leaves the other tests of this spec out.", "Remove it.")),
    )
}

fn is_assertion(call: Node) -> bool {
    let is_of_assert = call.is(Kind::Call) && call.head().is(Kind::Member) && call.head().head().text() == "assert";
    among("should and expect assert", method(call)) || is_of_assert
}

/// A line that fails if it is reached is a check, where something else decides whether it is.
fn is_meant_to_be_missed(call: Node) -> bool {
    call.ancestors().any(|it| matches!(it.kind(), Kind::If | Kind::Try) || among("on once catch", method(it)))
}

fn cannot_fail(call: Node) -> Option<&'static str> {
    let is_literal = |it: Node| matches!(it.kind(), Kind::Literal | Kind::String);
    let arguments: Vec<Node> = call.arguments().collect();
    let whole = call.ancestors().take_while(|it| matches!(it.kind(), Kind::Member | Kind::Call)).last();
    let expected: Vec<Node> = whole.filter(|it| it.is(Kind::Call)).into_iter().flat_map(Node::arguments).collect();
    let wraps_a_literal = method(call.head().head()) == "wrap" && call.head().head().arguments().all(is_literal);
    match (method(call), &arguments[..]) {
        ("expect", [subject])
            if is_literal(*subject) && expected.iter().all(|it| is_literal(*it)) && !is_meant_to_be_missed(call) =>
        {
            Some("it is about a constant")
        }
        ("expect", [subject]) if matches!(expected[..], [same] if same.text() == subject.text() && !same.is(Kind::Call)) => {
            Some("it compares a value with itself")
        }
        ("should" | "and", [_, ..]) if wraps_a_literal && arguments.iter().all(|it| is_literal(*it)) => {
            Some("it is about a constant")
        }
        ("should" | "and", [chainer, value])
            if among("contain contain.text include include.text", chainer.name())
                && value.is(Kind::String)
                && value.name().is_empty() =>
        {
            Some("every text contains the empty one")
        }
        _ => None,
    }
}

/// Those that hold however the test went.
fn in_source(test: Node) -> Vec<Reason> {
    let hooks = test
        .ancestors()
        .filter(|it| matches!(it.kind(), Kind::Block | Kind::Program))
        .flat_map(Node::children)
        .map(Node::head);
    let around = hooks.filter(|it| among("on before beforeEach", method(*it)));
    let silences = |it: &Node| {
        method(*it) == "on"
            && it.child(1).is_some_and(|event| event.name() == "fail")
            && !it.subtree().any(|part| part.is(Kind::Throw) || is_assertion(part))
    };
    let silencer = around.chain([test]).flat_map(Node::subtree).find(silences);
    let mut found = Vec::from_iter(silencer.map(|it| {
        about(
            "swallowed-assertion",
            it,
            "This handler lets a test pass after it failed.",
            "Remove it, or throw the error again.",
        )
    }));
    for call in test.subtree().filter(|it| it.is(Kind::Call)) {
        let first = call.arguments().next();
        let is_forced = |it: Node| {
            it.is(Kind::Object)
                && it.children().any(|option| {
                    option.name() == "force" && option.initial_value().is_some_and(|it| it.text() == "true")
                })
        };
        found.extend(match method(call) {
            _ if let Some(why) = cannot_fail(call) => Some(about(
                "cannot-fail",
                call,
                &format!("This assertion cannot fail: {why}."),
                "Assert something that only the right result has.",
            )),
            "expect" if call.parent().is_some_and(|it| it.is(Kind::Statement)) => Some(about(
                "missing-matcher",
                call,
                "This `expect` is given no assertion.",
                "Add one, as in `.to.equal(…)`.",
            )),
            "wait" if first.is_some_and(|it| it.is(Kind::Literal)) => Some(about(
                "fixed-sleep",
                call,
                "This waits for a fixed time.",
                "Wait with an assertion, or for an alias.",
            )),
            _ if call.head().is(Kind::Member)
                && among(PLAIN_COMMANDS, method(call))
                && call.arguments().any(is_forced) =>
            {
                Some(about(
                    "forced-action",
                    call,
                    "`force` acts where a person could not.",
                    "Remove it, and mend what is in the way.",
                ))
            }
            _ => None,
        });
    }
    found
}

/// The assertions under an `if` on what the page holds, with none on its other side.
fn conditional(test: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    test.subtree().filter(|it| it.is(Kind::If)).filter_map(|guard| {
        let reads_the_page = (guard.head().text().contains('$')
            || guard.head().subtree().any(|it| among("find is text hasClass", method(it))))
            && !guard.head().text().contains("Cypress.env");
        let asserts = |side: Option<Node<'_>>| {
            side.is_some_and(|it| it.subtree().any(|part| is_assertion(part) || part.is(Kind::Throw)))
        };
        let assertion = guard.child(1)?.subtree().find(|it| is_assertion(*it))?;
        (reads_the_page && !asserts(guard.child(2))).then_some((guard, assertion))
    })
}

fn unreached(guard: Node, assertion: Node, tense: &str) -> Reason {
    let message = format!("This assertion {tense} on line {}, which depends on the page.", guard.location().line);
    about("unreached-assertion", assertion, &message, "Assert the condition itself.")
}

fn unexplained(skip: Node) -> Reason {
    let reason = about(
        "unexplained-skip",
        skip,
        "This skip gives no reason.",
        "Say why in a comment beside it, or mend the test.",
    );
    Reason { level: if skip.has_comment() { truegreen_evidence::Level::Warn } else { reason.level }, ..reason }
}

/// What skips it on every run.
fn skip_of(test: Node<'_>) -> Option<Node<'_>> {
    let is_bare =
        |it: &Node| it.is(Kind::Call) && it.head().text() == "this.skip" && it.ancestors().nth(2) == test.last();
    marked(test, "skip").or(Some(test).filter(|it| it.child(2).is_none())).or(test.subtree().find(is_bare))
}

const NO_ASSERTIONS: (&str, &str) = ("This test asserts nothing.", "End it with `.should(…)` on the outcome.");

/// What `assess` finds.
pub fn assess(module: &Module) -> Vec<Reason> {
    let mut found = focused(module);
    for test in tests(module) {
        if let Some(skip) = skip_of(test) {
            found.push(unexplained(skip));
            continue;
        }
        let mut own = in_source(test);
        let is_guarded = |call: Node| conditional(test).any(|(guard, _)| guard.contains(call));
        let calls: Vec<Node> = test.subtree().skip(1).filter(|it| it.is(Kind::Call)).collect();
        // A query that ends a chain must find its element, and a command or a helper of the project's may assert.
        let ends_a_chain = |call: Node| call.parent().is_some_and(|it| it.is(Kind::Statement) || it.is_function());
        let waits_for_a_request =
            |call: Node| method(call) == "wait" && call.child(1).is_some_and(|it| !it.is(Kind::Literal));
        let may_check = |call: &Node| match method(*call) {
            name if among(QUERIES, name) => ends_a_chain(*call),
            name => !among(PLAIN_COMMANDS, name) || waits_for_a_request(*call),
        };
        let is_a_helpers =
            test.last().is_some_and(|body| !body.is_function()) || test.subtree().any(|it| it.is(Kind::Throw));
        if !is_a_helpers
            && !calls.iter().filter(|it| !is_guarded(**it)).any(may_check)
            && !own.iter().any(Reason::blocks)
        {
            own.push(conditional(test).next().map_or_else(
                || about("no-assertions", test, NO_ASSERTIONS.0, NO_ASSERTIONS.1),
                |(guard, it)| unreached(guard, it, "runs only by the `if`"),
            ));
        }
        found.extend(own);
    }
    found
}

/// By its line where that is known, and else by its title.
fn test_of<'a>(workspace: &'a Workspace, planned: &PlannedTest) -> Option<Node<'a>> {
    let module = workspace.module(&planned.file).ok()?;
    // Groups may have tests of the same title, and a group's own may be computed.
    let has_its_title = |test: &Node| {
        let titles = test.with_ancestors().filter(|it| declaration(*it).is_some()).filter_map(|it| it.child(1));
        let mut pairs = titles.zip(planned.title.rsplit(" › "));
        test.child(1).is_some_and(|it| it.is(Kind::String))
            && pairs.all(|(it, own)| !it.is(Kind::String) || it.name() == own)
    };
    tests(module)
        .find(|it| it.location().line == planned.location.line && planned.location.line > 1)
        .or_else(|| tests(module).find(has_its_title))
}

pub fn of_attempt(workspace: &Workspace, seen: &ObservedAttempt, planned: &PlannedTest) -> Vec<Reason> {
    let test = test_of(workspace, planned);
    if seen.status == AttemptStatus::Skipped {
        let skips_itself = |test: Node<'_>| {
            test.subtree()
                .find(|it| {
                    it.is(Kind::Call)
                        && it.head().text() == "this.skip"
                        && it.ancestors().any(|outer| method(outer) == "then")
                })
                .map(|it| {
                    about(
                        "observed-skip",
                        it,
                        "This test skipped itself because of what it found in the app.",
                        "Assert that instead, or set the app up so that it holds.",
                    )
                })
        };
        return Vec::from_iter(test.and_then(|it| skips_itself(it).or(skip_of(it).map(unexplained))));
    }
    let mut found = test.map(in_source).unwrap_or_default();
    if let Some(failed) =
        seen.checks.iter().find(|it| it.facts.state == CheckState::Failed).filter(|_| !found.iter().any(Reason::blocks))
    {
        let expects_it =
            test.is_some_and(|it| it.subtree().any(|call| method(call) == "on" && call.subtree().any(is_assertion)));
        let message = "This assertion failed, the failure was caught, and the test passed.";
        found.extend((!expects_it).then(|| {
            reason(
                "swallowed-assertion",
                failed.location.clone(),
                &planned.title,
                message,
                "Remove the handler of `fail`.",
            )
        }));
    }
    let lines_of = |node: Node| node.location().line..=node.module.location(node.span().end as u32).line;
    let knows_places = seen.checks.iter().all(|it| it.location.line > 1);
    let missed = test.into_iter().flat_map(conditional).find(|(guard, _)| {
        !seen.checks.iter().any(|it| it.location.file == planned.file && lines_of(*guard).contains(&it.location.line))
    });
    found.extend(
        missed
            .filter(|_| knows_places && seen.checks_are_known)
            .map(|(guard, it)| unreached(guard, it, "never ran, by the `if`")),
    );
    let has_a_check = seen.checks.iter().any(|it| it.facts.phase != Phase::Before)
        || !seen.waits.is_empty()
        || test.is_some_and(|it| it.subtree().any(|part| part.is(Kind::Throw)));
    if seen.checks_are_known && !has_a_check && !found.iter().any(Reason::blocks) {
        let (message, help) = NO_ASSERTIONS;
        found.push(test.map_or_else(
            || reason("no-assertions", planned.location.clone(), &planned.title, message, help),
            |it| about("no-assertions", it, message, help),
        ));
    }
    found
}

fn links_of<'a>(analysis: &Analysis<'a>, test: Node<'a>) -> (Vec<Link>, Vec<Claim>) {
    let tags = [analysis.tags_around(test), analysis.tags_within(test)].concat();
    let requirements = tags.iter().filter(|tag| tag.kind == TagKind::Requirement).map(|tag| tag.link.clone());
    let claims = tags.iter().filter(|tag| tag.kind == TagKind::Claim).filter_map(|tag| {
        let subject = tag.subject?;
        Some((tag.link.clone(), subject.location().line..=subject.module.location(subject.span().end as u32).line))
    });
    (Vec::from_iter(std::collections::BTreeSet::from_iter(requirements)), claims.collect())
}

pub(super) fn links(analysis: &Analysis, planned: &PlannedTest) -> Option<(Vec<Link>, Vec<Claim>)> {
    test_of(analysis.workspace, planned).map(|test| links_of(analysis, test))
}

pub fn linked_tests<'a>(analysis: &Analysis<'a>, module: &'a Module) -> Vec<LinkedTest> {
    let linked = |test: Node<'a>| {
        let (requirements, claims) = links_of(analysis, test);
        let claims: Vec<Link> = claims.into_iter().map(|(link, _)| link).collect();
        (requirements.len() + claims.len() > 0).then(|| LinkedTest { location: test.location(), requirements, claims })
    };
    tests(module).filter_map(linked).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_spec() {
        for (body, expected) in [
            ("cy.get('a').click();", "no-assertions"),
            ("cy.get('a').click(); cy.contains('Saved');", ""),
            ("cy.checkout();", ""),
            (
                "cy.get('a').click({ force: true }); cy.wait(500); cy.url().should('include', 'x');",
                "forced-action fixed-sleep",
            ),
            ("cy.get('a').click(); cy.wait('@save');", ""),
            ("expect(true).to.equal(true);", "cannot-fail"),
            ("cy.title().then((title) => expect('Shop').to.equal(title));", ""),
            ("cy.wrap(1).should('eq', 1);", "cannot-fail"),
            ("cy.title().then((title) => { expect(title === 'x'); });", "missing-matcher"),
            ("cy.on('fail', () => false); cy.get('a').should('exist');", "swallowed-assertion"),
            ("cy.on('uncaught:exception', () => false); cy.get('a').should('exist');", ""),
            (
                "cy.get('body').then(($b) => { if ($b.find('a').length) cy.get('a').should('be.visible'); });",
                "unreached-assertion",
            ),
            ("}); it.only('b', () => { cy.contains('a');", "focused-test no-assertions"),
            ("this.skip(); cy.contains('a');", "unexplained-skip"),
            ("if (Cypress.env('SLOW')) this.skip(); cy.contains('a');", ""),
            ("cy.on('window:alert', () => expect(true).to.be.false); cy.contains('a');", ""),
            ("cy.contains('a'); }); xit('b', () => {", "unexplained-skip"),
        ] {
            let module =
                Module::parse("a.cy.js", format!("describe('g', () => {{ it('a', () => {{ {body} }}); }});")).unwrap();
            assert_eq!(Vec::from_iter(assess(&module).into_iter().map(|it| it.code)).join(" "), expected, "{body}");
        }
    }
}
