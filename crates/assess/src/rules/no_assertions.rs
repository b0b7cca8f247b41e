use truegreen_evidence::Level;
use truegreen_runner::{Check, Phase};
use truegreen_source::{Kind, Node};

use super::Rule;
use crate::judge::Attempt;
use crate::model::{
    Analysis, Assertion, Guard, GuardKind, Item, Mark, OtherChecks, Reads, Spec, Test, Value, among, callee_name,
    definition, words_of,
};
use crate::report::Report;

pub const RULE: Rule = Rule {
    flags: &[
        "await page.goto('/cart');\nawait page.getByText('Pay').click();",
        "await page.goto('/'); await page.waitForLoadState(); await page.waitForTimeout(50); await page.locator('a').isVisible();",
        "await page.locator('a').waitFor().catch(() => {});",
        "async function open(page) { await page.goto('/'); await page.waitForSelector('main'); }\ntest('a', async ({ page }) => { await open(page); });",
        "async function press(page, it) { await page.waitForSelector(it); await page.click(it); }\ntest('a', ({ page }) => press(page, 'a'));",
        "test.beforeEach(({ page }) => expect(page).toHaveTitle('Shop'));\ntest('a', async ({ page }) => { await page.click('a'); });",
        "if (!process.env.URL) throw new Error('no URL'); await page.goto('/');",
        "async function mock(page, file) { await page.route('**', (it) => { if (!file) throw new Error('no file'); it.abort(); }); }\ntest('a', async ({ page }) => { await mock(page, 'a'); });",
        "const expect = (value) => ({ toBe() {} }); expect(await page.title()).toBe('Shop');",
        "test.beforeEach(({ page }) => expect(page).toHaveTitle('Shop'));\ntest('a', () => {});\ntest('b', ({ page }) => expect(page).toHaveURL('/'));",
        "await page.click('a'); await page.waitForFunction(() => true);",
        "await page.click('a'); await page.waitForFunction(async () => document.title === 'Saved');",
        "await page.click('a'); await page.locator('body').waitFor();",
        "const link = page.getByText('Pay'); if (!link) throw new Error('no link');",
        "if (!page.getByText('Pay').isVisible()) throw new Error('no link');",
    ],
    allows: &[
        "await page.getByText('Pay').click();\nawait page.waitForURL('/thanks');",
        "if ((await page.title()) !== 'Shop') throw new Error('wrong page');",
        "await new Promise((resolve, reject) => page.on('response', (it) => (it.ok() ? resolve() : reject())));",
        "class Cart { constructor(private page) {} shows(n) { return expect(this.page.locator('b')).toHaveText(n); } }\ntest('a', ({ page }) => new Cart(page).shows('1'));",
        "const it = test.extend({ log: async ({}, use) => { const log = []; await use(log); expect(log).toEqual([1]); } });\nit('a', ({ log }) => { log.push(1); }); // test(",
        "import { checkPage } from 'some-package';\ntest('a', ({ page }) => checkPage(page));",
        "test.skip('a', { annotation: { type: 'issue', description: 'later' } }, () => {}); // test(",
        "await page.click('a'); await page.waitForFunction(() => window.saved === true);",
        "const link = await page.$('a'); if (!link) throw new Error('no link');",
        "const shown = await page.getByText('Pay').isVisible(); if (!shown) throw new Error('no link');",
    ],
    in_spec: Some(in_spec),
    in_attempt: Some(in_attempt),
    ..Rule::new(
        "no-assertions",
        Level::Block,
        "A test checked nothing. A check is an assertion, an awaited `waitFor…` on a condition, or a conditional throw, where the condition can go either way. Waits \
         in hooks and in helpers that navigate or act are none, and a check before the body covers neither several tests nor what the body then \
         does. Set-up and teardown projects need no check. Returning on configuration before any check only warns.",
        "Assert on what should have happened, as in `await expect(page.getByRole('status')).toHaveText('Saved')`.",
    )
};

/// Without a config to ask, only the names tell.
fn is_set_up(test: &Test) -> bool {
    let name = test.call.module.file.rsplit('/').next().unwrap_or_default();
    let is_such = |word: &str| matches!(word, "setup" | "teardown" | "cleanup" | "seed");
    name.split(['.', '-', '_']).any(is_such) || is_such(callee_name(test.call))
}

/// A wait that looks like a check would make the finding look wrong, so it is explained.
fn about_an_idle_wait<'a>(analysis: &Analysis<'a>, body: Node<'a>) -> String {
    let items = analysis.reach(body).functions.clone().into_iter().flat_map(|it| analysis.items(it).to_vec());
    let mut waits = items.filter(Item::waits).map(|item| item.node());
    let Some(wait) = waits.find(|wait| analysis.waits_for_nothing(*wait)) else { return String::new() };
    let is_async = wait.child(1).is_some_and(|script| definition(script).is(Kind::AsyncFunction));
    let why = if is_async { ": an `async` function gives a promise, which is always truthy" } else { "" };
    let at = wait.location();
    format!(" The `{}` at {}:{} is met at once{why}.", callee_name(wait), at.file, at.line)
}

fn in_spec<'a>(analysis: &Analysis<'a>, spec: &Spec<'a>, report: &mut Report<'a, '_>) {
    for test in spec.tests.iter().filter(|test| !is_set_up(test)) {
        let Some(body) = test.body else { continue };
        let reach = analysis.reach(body);
        if !reach.assertions.is_empty()
            || !matches!(analysis.checks_without_asserting(body), OtherChecks::NoneBut(calls) if calls.is_empty())
        {
            continue;
        }
        let is_declared_otherwise =
            spec.groups_of(test.call).chain([test]).any(|it| matches!(it.mark, Mark::Skip | Mark::Fail));
        let never_runs = spec.modifiers.iter().any(|(call, _)| {
            call.enclosing_function() == Some(body) && analysis.skip_condition(*call) == Reads::Constant
        });
        let is_checked_around = analysis.surroundings(test).iter().any(|hook| {
            let counts =
                |node| (!reach.acts && !spec.is_shared_set_up(node)) || analysis.comes_after_the_body(hook, node);
            analysis
                .items(hook.function)
                .iter()
                .any(|item| counts(item.node()) && !analysis.assertions_of(item).is_empty())
        });
        if !is_declared_otherwise && !never_runs && !is_checked_around {
            let why = about_an_idle_wait(analysis, body);
            report.at(test.call, format!("This test checks nothing, so it passes whatever the app does.{why}"));
        }
    }
}

/// A call that we cannot follow, and whose name or package says that it checks by throwing.
fn may_check<'a>(analysis: &Analysis<'a>, call: Node<'a>) -> bool {
    let is_library = |package: &str| {
        words_of(package).iter().any(|word| among("chai should expect assert axe zod ajv joi yup supertest", word))
    };
    says_that_it_checks(callee_name(call))
        || matches!(analysis.value(call.head()), Value::Package(package) if is_library(package))
}

fn says_that_it_checks(name: &str) -> bool {
    let words = words_of(name);
    words.iter().enumerate().any(|(at, word)| match word.as_str() {
        "check" | "checks" => {
            !words.get(at + 1).is_some_and(|next| among("out box", next) || words[at + 1..] == ["in"])
        }
        "exec" | "execa" | "must" => true,
        _ => ["assert", "expect", "verif", "should", "ensure", "validat"].iter().any(|start| word.starts_with(start)),
    })
}

/// It fails whenever it is reached, so it checks that it is not. A branch that nothing decides checks nothing.
fn is_sentinel<'a>(analysis: &Analysis<'a>, assertion: &Assertion<'a>) -> bool {
    let is_dead = |function| {
        let is_fixed = |guard: &Guard<'a>| matches!(guard.conditions[..], [only] if only.is(Kind::Literal));
        analysis.guards(assertion.start, function).iter().any(|it| it.kind == GuardKind::Branch && is_fixed(it))
    };
    assertion.foregone() == Some(false) && !assertion.start.enclosing_function().is_some_and(is_dead)
}

fn in_attempt<'a>(attempt: &Attempt<'a, '_>, report: &mut Report<'a, '_>) {
    let (analysis, seen) = (attempt.analysis, attempt.seen);
    let counts = |(check, assertion): &(&Check, Option<Assertion<'a>>)| {
        let is_shared = || {
            let spec = attempt.call.map(|call| analysis.spec(call.module));
            let hooks =
                spec.iter().flat_map(|spec| spec.hooks.iter().filter(|hook| spec.is_shared_set_up(hook.function)));
            hooks
                .into_iter()
                .any(|hook| assertion.is_some_and(|it| analysis.reach(hook.function).assertions.contains(&it)))
        };
        check.facts.phase != Phase::Before || (seen.actions == 0 && !is_shared())
    };
    // One that failed or was left pending has a reason of its own.
    let has_checked = attempt.checks.iter().any(counts);
    if has_checked || !attempt.passed_outright() || attempt.planned.support {
        return;
    }
    let (Some(test), Some(body)) = (attempt.call, attempt.body) else {
        if seen.waits.is_empty() {
            let message = "No assertion ran in this test, and its source could not be followed to see whether it checks in another way.";
            report.at_place(attempt.planned.location.clone(), &attempt.planned.title, message).warns(true);
        }
        return;
    };
    let reach = analysis.reach(body);
    let OtherChecks::NoneBut(unfollowed) = analysis.checks_without_asserting(body) else { return };
    let waited_out_of_sight = seen.waits.iter().any(|wait| {
        attempt.call_at(wait).is_none_or(|call| !reach.functions.iter().any(|function| function.contains(call)))
    });
    if waited_out_of_sight
        || unfollowed.iter().any(|call| may_check(analysis, *call))
        || reach.assertions.iter().any(|assertion| is_sentinel(analysis, assertion))
    {
        return;
    }
    let items = analysis.items(body);
    let mut checking = items.iter().filter(|item| !analysis.assertions_of(item).is_empty()).peekable();
    let is_by_config = |item: &Item<'a>| {
        let is_config = |node, function| {
            analysis.guards(node, function).iter().any(|guard| analysis.guard_reads(guard, function) == Reads::Config)
        };
        let in_helper = |assertion: &Assertion<'a>| {
            assertion.start.enclosing_function().is_some_and(|function| is_config(assertion.start, function))
        };
        is_config(item.node(), body) || analysis.assertions_of(item).iter().all(in_helper)
    };
    if checking.peek().is_some() && checking.all(is_by_config) {
        report.at(test, "In this configuration the test passes without checking anything. A `test.skip(condition, reason)` would say so.").warns(true);
    } else if !report.findings.iter().any(|finding| finding.reason.blocks()) {
        report.at(test, format!("This test passed without checking anything.{}", about_an_idle_wait(analysis, body)));
    }
}

#[cfg(test)]
mod tests {
    use super::says_that_it_checks;

    #[test]
    fn a_name_checks_by_its_whole_words() {
        assert!(
            ["checkPage", "cart_verify", "runAssertions", "execSync", "checkInStock", "shouldShow"]
                .into_iter()
                .all(says_that_it_checks)
        );
        assert!(
            !["checkout", "checkOut", "checkIn", "uncheckAll", "tickCheckbox", "executeOrder"]
                .into_iter()
                .any(says_that_it_checks)
        );
    }
}
