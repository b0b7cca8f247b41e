use truegreen_evidence::{AttemptStatus, Level};
use truegreen_runner::ModifierKind;
use truegreen_source::{Kind, Node};

use super::Rule;
use crate::judge::Attempt;
use crate::model::{Analysis, Mark, Reads, Spec, TagKind, Test, Value, is_global};
use crate::report::Report;

pub const RULE: Rule = Rule {
    flags: &[
        "test.skip();",
        "test.fixme(true);",
        "test.skip('a', () => {}); // test(",
        "test.skip('a', { annotation: [{ type: 'requirement', description: 'cart' }] }, () => {}); // test(",
        "test.describe.skip('a', () => { test('b', () => {}); });",
        "test.skip(!!process.env.CI || true, 'not in CI');",
        "test.skip(browserName !== 'chrome', 'Chrome only');",
        "if (isMobile || !isMobile) test.skip();",
        "test.skip(browserName !== 'webkit' || browserName !== 'firefox');",
        "test.skip(process.platform !== 'windows');",
        "test.skip(new Date().getFullYear() > 2020);",
    ],
    allows: &[
        "test.skip(browserName === 'webkit');",
        "test.fixme(true, 'vouchers are not built yet');",
        "const isOld = () => process.env.BUNDLE === 'es5';\ntest('a', () => { if (isOld()) test.skip(); });",
        "test.skip(({ isMobile }) => isMobile); // test(",
        "test.skip('a', { annotation: { type: 'issue', description: 'The list is lost' } }, () => {}); // test(",
        "(process.env.CI ? test.skip : test)('a', () => {}); // test(",
        "test.skip(browserName !== 'webkit' && browserName !== 'firefox');",
        "test.skip(process.platform !== 'win32');",
        "test.skip(new Date().getDay() === 0, 'the exchange is shut on Sundays');",
        "test.skip(!!process.env.CI && true);",
    ],
    in_spec: Some(in_spec),
    in_attempt: Some(in_attempt),
    ..Rule::new(
        "unexplained-skip",
        Level::Block,
        "A `skip` or `fixme` has neither a stated reason nor a condition on the browser, the platform, variables or options. \
         The date is no such condition, and one that always holds blocks whatever its text. \
         An annotation counts as a reason. With only a comment beside it, this warns.",
        "Give the reason, as in `test.skip(true, 'why')`. A person can also pin it with `truegreen accept ID --note`.",
    )
};

const MESSAGE: &str = "This skip gives no reason and does not depend on the configuration.";

const DISGUISED: &str = "This condition looks like one on the configuration, but it always holds.";

/// Its text, if it has one, is about a condition that is not there.
fn is_disguised<'a>(analysis: &Analysis<'a>, call: Node<'a>) -> bool {
    let conditions = analysis.skip_conditions(call);
    !conditions.is_empty()
        && conditions.iter().all(|condition| analysis.truth(*condition) == Some(true))
        && analysis.skip_condition(call) == Reads::Config
}

fn depends_on_the_date<'a>(analysis: &Analysis<'a>, call: Node<'a>) -> bool {
    analysis.skip_conditions(call).iter().any(|it| analysis.mentions(*it, |part| is_global(part, "Date")))
}

fn report_at<'a>(analysis: &Analysis<'a>, call: Node<'a>, report: &mut Report<'a, '_>) {
    // One comment often speaks for the skipped tests that follow it.
    let spec = analysis.spec(call.module);
    let is_fellow = |test: &&Test<'a>| {
        test.mark == Mark::Skip
            && test.call.precedes(call)
            && test.call.enclosing_function() == call.enclosing_function()
    };
    let has_comment = call.has_comment() || spec.tests.iter().filter(is_fellow).any(|test| test.call.has_comment());
    report.at(call, MESSAGE).warns(has_comment);
}

fn in_spec<'a>(analysis: &Analysis<'a>, spec: &Spec<'a>, report: &mut Report<'a, '_>) {
    // A link to a requirement says what the test is for, and not why it is skipped.
    let is_link = |note: Node<'a>| analysis.option(note, "type").is_some_and(|it| TagKind::named(it.name()).is_some());
    let explains =
        |notes: Node<'a>| if notes.is(Kind::Array) { !notes.children().all(is_link) } else { !is_link(notes) };
    let is_annotated = |test: &Test<'a>| {
        test.details().is_some_and(|details| {
            !matches!(analysis.value(details), Value::Object(_))
                || analysis.option(details, "annotation").is_some_and(explains)
        })
    };
    for declared in spec.tests.iter().chain(&spec.groups).filter(|it| it.mark == Mark::Skip && !is_annotated(it)) {
        if analysis.skip_guards(declared.call) == Reads::Constant
            && !spec.groups_of(declared.call).any(|group| group.mark == Mark::Skip || is_annotated(group))
        {
            report_at(analysis, declared.call, report);
        }
    }
    for &(call, _) in spec.modifiers.iter().filter(|(_, mark)| *mark == Mark::Skip) {
        let has_reason = call.child(2).is_some()
            || call.child(1).is_some_and(|only| matches!(only.kind(), Kind::String | Kind::Template));
        match analysis.skip_condition(call) {
            Reads::Config if is_disguised(analysis, call) => _ = report.at(call, DISGUISED),
            Reads::Constant if !has_reason => report_at(analysis, call, report),
            Reads::Computed if !has_reason && depends_on_the_date(analysis, call) => report_at(analysis, call, report),
            _ => {}
        }
    }
}

fn in_attempt<'a>(attempt: &Attempt<'a, '_>, report: &mut Report<'a, '_>) {
    let analysis = attempt.analysis;
    let skips = || attempt.seen.modifiers.iter().filter(|modifier| modifier.kind != ModifierKind::Fail);
    if attempt.seen.status != AttemptStatus::Skipped || report.findings.iter().any(|finding| finding.reason.blocks()) {
        return;
    }
    let places = skips().filter_map(|skip| attempt.call_at(skip.location.as_ref()?));
    let mut modifiers = places.filter(|call| analysis.spec(call.module).modifiers.iter().any(|(it, _)| it == call));
    if let Some(call) = modifiers.find(|call| is_disguised(analysis, *call)) {
        report.at(call, DISGUISED);
        return;
    }
    if skips().any(|skip| skip.has_reason) {
        return;
    }
    // One skip with a condition on the configuration is enough, and so is one that we cannot follow.
    let unexplained = |call: Node<'a>| {
        let reads = match analysis.value(call.head()) {
            Value::Test { mark: Mark::Skip, .. }
                if call.last().is_some_and(|last| {
                    call.child(1) != Some(last) && matches!(analysis.value(last), Value::Function(_))
                }) =>
            {
                analysis.skip_guards(call)
            }
            Value::Test { mark: Mark::Skip, is_group: true, .. } => analysis.skip_guards(call),
            Value::Test { mark: Mark::Skip, .. } | Value::Modifier(_) => analysis.skip_condition(call),
            _ => Reads::Unknown,
        };
        matches!(reads, Reads::Constant | Reads::Computed).then_some(call)
    };
    let calls: Option<Vec<Node>> =
        skips().map(|skip| attempt.call_at(skip.location.as_ref()?).and_then(unexplained)).collect();
    if let Some(&call) = calls.as_ref().and_then(|calls| calls.first()) {
        report_at(analysis, call, report);
    }
}
