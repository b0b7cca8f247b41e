use rustc_hash::FxHashSet;
use truegreen_evidence::Level;
use truegreen_source::{Kind, Node};

use super::{Function, Role, Rule};
use crate::judge::Attempt;
use crate::model::{
    Analysis, Assertion, Bindings, Guard, GuardKind, Item, Reads, Value, among, callee_name, definition, is_truthy,
    literal, own_nodes, receiver,
};
use crate::report::Report;

pub const RULE: Rule = Rule {
    flags: &[
        "const remove = page.getByText('Delete');\nif (await remove.isVisible()) {\n  await remove.click();\n  await expect(page.getByRole('dialog')).toBeVisible();\n}",
        "const rows = await page.locator('tr').count(); if (rows === 0) return; await expect(page.locator('tr')).toContainText('Tea');",
        "await expect(page).toHaveTitle('Shop'); return; await expect(page.locator('b')).toBeVisible();",
        "if (false) await expect(page).toHaveTitle('Shop');",
        "const verify = async () => { await expect(page).toHaveTitle('Shop'); }; await page.waitForURL('/');",
        "try { await page.request.get('/admin', { failOnStatusCode: true }); } catch (error) { expect(error.message).toContain('403'); }",
    ],
    allows: &[
        "if (isMobile) {\n  await expect(page.getByLabel('Menu')).toBeVisible();\n}\nawait expect(page).toHaveTitle('Shop');",
        "if (await page.locator('a').isVisible()) await expect(page).toHaveURL('/a'); else await expect(page).toHaveURL('/b');",
        "const banner = page.locator('#cookies'); if (await banner.isVisible()) { await banner.click(); await expect(banner).toBeHidden(); } await expect(page).toHaveTitle('Shop');",
        "const box = await page.locator('a').boundingBox(); expect(box).not.toBeNull(); if (box) expect(box.x).toBe(0);",
        "if (await page.locator('a').isVisible()) await expect(page).toHaveURL('/a'); else throw new Error('no link');",
        "try { await page.goto('/'); throw new Error('loaded'); } catch (error) { expect(error.message).toContain('403'); }",
        "const row = page.locator('li'); if (!(await row.isVisible())) { await page.click('summary'); await expect(row).toBeVisible(); } await row.click();",
        "let names = []; if (await page.locator('a').count()) { await page.click('a'); await expect(page.locator('ul')).toBeVisible(); names = ['a']; } expect(names).toEqual(['a']);",
    ],
    in_function: Some(in_function),
    in_attempt: Some(in_attempt),
    ..Rule::new(
        "unreached-assertion",
        Level::Block,
        "An assertion did not run, as behind a condition on the page, in an empty loop, or in a handler that was never called. \
         It is no reason when the condition reads only configuration or a helper's arguments, or when another arm asserted. \
         A condition that cannot be followed warns, and so does a branch that only opens or closes something. \
         `assess` flags only what the source alone makes plain.",
        "Assert the condition instead of branching on it, so that the test fails when it does not hold.",
    )
};

const PROBES: &str = "isVisible isHidden isEnabled isDisabled isChecked isEditable count $ $$";

/// The places in a function that assert: assertions, and calls of helpers that do nothing but check.
fn checks<'a>(function: &Function<'a, '_>) -> Vec<(Item<'a>, Vec<Assertion<'a>>)> {
    let analysis = function.analysis;
    let all =
        function.items.iter().filter(|item| !analysis.acts(item)).map(|item| (*item, analysis.assertions_of(item)));
    let is_real = |assertion: &Assertion| assertion.matcher.is_some() && assertion.foregone() != Some(false);
    all.filter(|(_, assertions)| assertions.iter().any(is_real)).collect()
}

fn place<'a>(item: &Item<'a>) -> Node<'a> {
    item.assertion().map_or(item.node(), |assertion| assertion.end)
}

/// The calls in a condition that ask the page whether something is there.
fn probes<'a>(analysis: &Analysis<'a>, condition: Node<'a>) -> Vec<Node<'a>> {
    let parts = condition
        .subtree()
        .flat_map(|part| if part.is(Kind::Identifier) { definition(part).subtree() } else { part.subtree() }.take(40));
    parts
        .filter(|part| {
            part.is(Kind::Call) && among(PROBES, callee_name(*part)) && analysis.reads(*part) == Reads::Observed
        })
        .collect()
}

/// A branch that only brings the app into a state, so that not taking it leaves nothing unchecked.
fn is_optional<'a>(function: &Function<'a, '_>, guard: &Guard<'a>) -> bool {
    let analysis = function.analysis;
    let canonical = |node| analysis.canonical(node, &Bindings::default());
    let inside = || function.items_in(guard.arm).filter_map(Item::assertion);
    let Some(&condition) = guard.conditions.first().filter(|_| guard.kind == GuardKind::Branch) else { return false };
    let acts = function.items_in(guard.arm).any(|item| analysis.acts(item));
    let asked: Vec<String> = probes(analysis, condition).into_iter().filter_map(receiver).map(canonical).collect();
    let is_unless = definition(condition).name() == "!" || condition.subtree().any(|part| part.name() == "isHidden");

    let closes_it = acts && inside().all(|it| it.asserts_absence());
    let opens_it =
        acts && is_unless && inside().all(|it| it.subject.is_some_and(|subject| asked.contains(&canonical(subject))));
    let finds_a_value = acts
        && guard.arm.subtree().any(|node| {
            node.is(Kind::Assignment) && node.head().binding().is_some_and(|binding| !guard.at.contains(binding))
        });
    // What is not there does not say the wrong thing either.
    let only_denies = inside().next().is_some()
        && inside().all(|it| it.negated && it.is("toContain toContainText toHaveText toMatch"));
    let checks_elsewhere =
        function.items.iter().any(|item| !guard.at.contains(item.node()) && !analysis.assertions_of(item).is_empty());
    opens_it || ((closes_it || finds_a_value || only_denies) && checks_elsewhere)
}

/// The condition is the opposite of the assertion, which is then only a way to word the failure.
fn is_bound_to_fail<'a>(condition: Node<'a>, it: &Assertion<'a>) -> bool {
    let (subject, expected) = (it.subject.map_or("", Node::text), it.expected().map_or("", Node::text));
    let compares = condition.is(Kind::Binary)
        && condition.head().text() == subject
        && condition.last().is_some_and(|value| value.text() == expected);
    match condition.name() {
        _ if it.negated => false,
        "!==" | "!=" => compares && it.is("toBe toEqual"),
        ">=" | ">" => compares && it.is("toBeLessThan toBeLessThanOrEqual"),
        "<=" | "<" => compares && it.is("toBeGreaterThan toBeGreaterThanOrEqual"),
        "!" => {
            condition.text().trim_end_matches("()").ends_with(".ok")
                && subject.trim_end_matches("()").ends_with(".status")
                && expected.starts_with('2')
        }
        _ => false,
    }
}

/// A loop over what must be empty only says more of each thing that should not be there.
fn is_asserted_empty<'a>(function: &Function<'a, '_>, list: Node<'a>) -> bool {
    let is_none =
        |it: &Assertion<'a>| !it.negated && it.expected().is_some_and(|expected| among("0 []", expected.text()));
    let is_the_list = |subject: Node<'a>| subject.text().trim_end_matches(".length") == list.text();
    function.assertions().any(|it| {
        is_none(&it) && it.is("toHaveLength toEqual toStrictEqual toBe") && it.subject.is_some_and(is_the_list)
    })
}

/// Going on for as long as there is more, cleaning up, and making ready for a retry.
fn is_housekeeping(guard: &Guard<'_>) -> bool {
    let is_in_finally = guard
        .at
        .with_ancestors()
        .any(|block| block.is(Kind::Block) && block.parent().is_some_and(|it| it.is(Kind::Try) && it.head() != block));
    is_in_finally
        || (guard.at.is(Kind::Loop) && guard.at.text().starts_with("while"))
        || guard.conditions.iter().any(|it| it.text().contains(".retry"))
}

/// An assertion that is there for the case that something goes wrong.
fn is_alarm<'a>(function: &Function<'a, '_>, item: &Item<'a>, guard: &Guard<'a>) -> bool {
    let is_about_no_error = item.assertion().is_some_and(|it| {
        it.is("toBeNull toBeUndefined toBeFalsy") != it.negated
            && it.is("toBeNull toBeUndefined toBeFalsy toBeDefined toBeTruthy")
    });
    match guard.kind {
        GuardKind::Callback => guard.is_alarm() || callee_name(guard.at) == "addLocatorHandler",
        GuardKind::Branch => guard
            .conditions
            .first()
            .zip(item.assertion())
            .is_some_and(|(condition, it)| is_bound_to_fail(*condition, &it)),
        GuardKind::Loop => guard.conditions.first().is_some_and(|list| is_asserted_empty(function, *list)),
        GuardKind::Catch => {
            is_about_no_error || function.items_in(guard.arm).any(|item| matches!(item, Item::Throw(_)))
        }
        _ => false,
    }
}

fn in_function<'a>(function: &Function<'a, '_>, report: &mut Report<'a, '_>) {
    if function.role != Role::Test {
        return;
    }
    let (analysis, mut reported) = (function.analysis, FxHashSet::default());
    let ends_or_checks = |item: &Item<'a>| {
        matches!(item, Item::Throw(_) | Item::Modifier(..) | Item::Opaque(_))
            || item.waits()
            || !analysis.assertions_of(item).is_empty()
    };
    for (item, _) in checks(function) {
        for guard in analysis.guards(item.node(), function.node).iter().rev() {
            if guard.others.iter().any(|other| function.items_in(*other).any(ends_or_checks))
                || is_alarm(function, &item, guard)
            {
                continue;
            }
            let message = match (guard.kind, guard.conditions.as_slice()) {
                (GuardKind::Exit, []) => "This assertion comes after a `return`, so it never runs.",
                (GuardKind::Branch, [condition])
                    if guard.at.child(1) == Some(guard.arm)
                        && guard.at.name() != "||"
                        && literal(*condition).is_some_and(|value| !is_truthy(&value)) =>
                {
                    "The condition around this assertion never holds."
                }
                (GuardKind::Catch, _) if !function.assertions().any(|other| guard.at.precedes(other.start)) => {
                    "This assertion runs only if the code before it throws. If it does not, the test passes."
                }
                (GuardKind::Branch | GuardKind::Exit, conditions) if !is_optional(function, guard) => {
                    let asked: Vec<Node> =
                        conditions.iter().flat_map(|condition| probes(analysis, *condition)).collect();
                    if asked.is_empty()
                        || asked.iter().any(|probe| was_asserted(function, *probe, guard.at))
                        || repeats(function, guard)
                    {
                        continue;
                    }
                    "This assertion runs only if the page already looks right. If it does not, the test passes."
                }
                _ => continue,
            };
            if reported.insert(guard.at) {
                report.at(place(&item), message);
            }
            break;
        }
    }
    never_called(function, report);
}

/// In a loop, a condition picks among several, and skipping one of them is the point.
fn repeats<'a>(function: &Function<'a, '_>, guard: &Guard<'a>) -> bool {
    function.analysis.guards(guard.at, function.node).iter().any(|outer| outer.kind == GuardKind::Loop)
}

/// Whether an earlier assertion is about the same element, so that the condition only narrows a type.
fn was_asserted<'a>(function: &Function<'a, '_>, probe: Node<'a>, before: Node<'a>) -> bool {
    let canonical = |node| function.analysis.canonical(node, &Bindings::default());
    let about: Vec<String> =
        receiver(probe).into_iter().chain([probe]).map(canonical).filter(|text| text != "page").collect();
    function
        .assertions()
        .filter(|assertion| assertion.start.precedes(before))
        .filter_map(|assertion| assertion.subject)
        .any(|subject| about.contains(&canonical(subject)))
}

fn never_called<'a>(function: &Function<'a, '_>, report: &mut Report<'a, '_>) {
    for inner in own_nodes(function.node).filter(|node| node.is_function()) {
        let is_unused = match inner.parent() {
            Some(parent) if parent.is(Kind::Declarator) => {
                parent.head().is(Kind::Binding) && parent.head().references().next().is_none()
            }
            Some(parent) if parent.is(Kind::Block) => inner.head().references().next().is_none(),
            parent => parent.is_some_and(|parent| parent.is(Kind::Statement)),
        };
        if let Some(assertion) =
            is_unused.then(|| function.analysis.items(inner).iter().find_map(Item::assertion)).flatten()
        {
            report.at(assertion.end, "This assertion is in a function that is never called.");
        }
    }
}

fn in_attempt<'a>(attempt: &Attempt<'a, '_>, report: &mut Report<'a, '_>) {
    let Some(body) = attempt.body.filter(|_| attempt.passed_outright() && attempt.places_are_known) else { return };
    // What nothing waited for may not have run either, and has its reason already.
    if report.findings.iter().any(|finding| finding.reason.code == "unawaited-assertion" && finding.if_it_ran.is_none())
    {
        return;
    }
    never_called(&Function::new(attempt.analysis, body), report);
    let (mut pending, mut seen) = (vec![body], FxHashSet::from_iter([body]));
    while let Some(node) = pending.pop() {
        let function = Function::new(attempt.analysis, node);
        // A helper that asserted something has done its job, and its branches are its own business.
        if node == body || !attempt.any_ran(&attempt.analysis.reach(node).assertions) {
            unreached_in(&function, node == body, attempt, report);
        }
        for item in function.items.iter() {
            if let Item::Call { at, target } = *item
                && at.is(Kind::Call)
                && attempt.analysis.guards(at, node).is_empty()
                && seen.insert(target)
            {
                pending.push(target);
            }
        }
    }
}

fn promises_a_check(function: Node<'_>) -> bool {
    let holder = function
        .parent()
        .filter(|parent| matches!(parent.kind(), Kind::Declarator | Kind::Property))
        .unwrap_or(function);
    let name = if holder.is(Kind::Property) { holder.name() } else { holder.head().name() };
    ["assert", "check", "expect", "should", "validate", "verify"].iter().any(|verb| {
        name.strip_prefix(verb).is_some_and(|rest| {
            rest.starts_with(char::is_uppercase) && !rest.starts_with("Out") && !rest.starts_with("Box")
        })
    })
}

fn unreached_in<'a>(
    function: &Function<'a, '_>,
    is_body: bool,
    attempt: &Attempt<'a, '_>,
    report: &mut Report<'a, '_>,
) {
    let (analysis, mut reported) = (function.analysis, FxHashSet::default());
    let has_run = |part: Node<'a>| {
        function
            .items_in(part)
            .any(|item| attempt.any_stood_in(&analysis.assertions_of(item)) || attempt.waited_at(item.node()))
    };
    for (item, assertions) in checks(function) {
        if attempt.any_ran(&assertions)
            || assertions.iter().any(Assertion::may_go_unseen)
            || attempt.ran_inside_another(item.node(), function)
        {
            continue;
        }
        // A guard whose arm was seen to run did not keep anything from running, unless it threw.
        let mut guards = analysis.guards(item.node(), function.node);
        guards.retain(|guard| guard.kind == GuardKind::Try || !has_run(guard.arm));
        let is_excused = |guard: &Guard<'a>| {
            matches!(analysis.guard_reads(guard, function.node), Reads::Config | Reads::Parameter)
                || guard.others.iter().any(|other| has_run(*other))
                || is_alarm(function, &item, guard)
                // What a caught failure cut short has that failure as its reason.
                || (guard.kind == GuardKind::Try && attempt.failed_in(guard.arm))
                // A helper that acts under a condition is bringing the app into a state, unless it says that it checks.
                || (!is_body && !promises_a_check(function.node) && function.items_in(if guard.kind == GuardKind::Exit { function.node } else { guard.arm }).any(|item| analysis.acts(item)))
        };
        let is_sure = |guard: &&Guard<'a>| analysis.guard_reads(guard, function.node) != Reads::Unknown;
        let Some(cause) =
            guards.iter().rev().find(is_sure).or(guards.last()).filter(|_| !guards.iter().any(is_excused))
        else {
            continue;
        };
        if !reported.insert(cause.at) {
            continue;
        }
        let line = cause.at.location().line;
        let why = match cause.kind {
            GuardKind::Branch => format!("the condition on line {line} went the other way"),
            GuardKind::Exit => format!("line {line} left before it"),
            GuardKind::Loop => format!("the loop on line {line} had nothing to go through"),
            GuardKind::Try => format!("an error in the `try` on line {line} was caught"),
            GuardKind::Catch => "the code that was meant to throw did not".to_owned(),
            GuardKind::Callback => format!("the function that line {line} hands over was never called"),
            GuardKind::Skipped => format!("the step on line {line} was skipped"),
        };
        let is_doubtful = !guards.iter().all(|guard| is_sure(&guard))
            || is_optional(function, cause)
            || is_housekeeping(cause)
            || (cause.kind == GuardKind::Skipped && cause.at.has_comment())
            || matches!(analysis.value(cause.at.head()), Value::Function(_));
        report.at(place(&item), format!("This assertion never ran: {why}.")).warns(is_doubtful);
    }
}
