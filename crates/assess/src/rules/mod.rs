//! The rules. Each is one file with its cases and near misses, from which the manual's list is made.

mod brittle_selector;
mod cannot_fail;
mod expected_failure_elsewhere;
mod fixed_sleep;
pub(crate) mod flaky_pass;
mod focused_test;
mod forced_action;
mod missing_matcher;
mod network_idle;
mod no_assertions;
mod observed_skip;
mod one_shot_assertion;
pub mod others;
mod snapshots_ignored;
mod swallowed_assertion;
mod tests_left_out;
mod unawaited_assertion;
mod unchecked_goal;
mod unexplained_skip;
mod unreached_assertion;
mod value_written_by_test;

use std::cell::OnceCell;
use std::rc::Rc;

use serde::Serialize;
use truegreen_evidence::{Level, Reason};
use truegreen_source::Node;

use crate::judge::{Attempt, Plan};
use crate::model::{Analysis, Assertion, Item, Spec, Value, call_taking};
use crate::report::Report;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub code: &'static str,
    pub level: Level,
    /// When it is given, for the manual.
    pub about: &'static str,
    pub help: &'static str,
    /// Source that it must flag, and near misses that it must not. Each is the body of a test, unless it calls
    /// `test` itself.
    pub flags: &'static [&'static str],
    pub allows: &'static [&'static str],
    /// What it finds in a function's source also holds in a run that reaches the function.
    pub source_holds_in_run: bool,
    /// It comes from `--since`.
    pub compares_revisions: bool,
    #[serde(skip)]
    pub(crate) in_function: Option<for<'a> fn(&Function<'a, '_>, &mut Report<'a, '_>)>,
    #[serde(skip)]
    pub(crate) in_spec: Option<for<'a> fn(&Analysis<'a>, &Spec<'a>, &mut Report<'a, '_>)>,
    #[serde(skip)]
    pub(crate) in_plan: Option<for<'a> fn(&Plan<'a, '_>, &mut Report<'a, '_>)>,
    #[serde(skip)]
    pub(crate) in_attempt: Option<for<'a> fn(&Attempt<'a, '_>, &mut Report<'a, '_>)>,
}

impl Rule {
    const fn new(code: &'static str, level: Level, about: &'static str, help: &'static str) -> Self {
        Self {
            code,
            level,
            about,
            help,
            flags: &[],
            allows: &[],
            source_holds_in_run: false,
            compares_revisions: false,
            in_function: None,
            in_spec: None,
            in_plan: None,
            in_attempt: None,
        }
    }

    const fn since(code: &'static str, level: Level, about: &'static str, help: &'static str) -> Self {
        Self { compares_revisions: true, ..Self::new(code, level, about, help) }
    }

    pub fn reason(&self, message: impl Into<String>) -> Reason {
        Reason::new(self.code, self.level, message, self.help)
    }
}

/// Every reason whose level can be set, and that can be accepted.
pub const RULES: &[&Rule] = &[
    &no_assertions::RULE,
    &unchecked_goal::RULE,
    &unreached_assertion::RULE,
    &unawaited_assertion::RULE,
    &missing_matcher::RULE,
    &cannot_fail::RULE,
    &value_written_by_test::RULE,
    &swallowed_assertion::RULE,
    &expected_failure_elsewhere::RULE,
    &unexplained_skip::RULE,
    &observed_skip::RULE,
    &focused_test::RULE,
    &tests_left_out::RULE,
    &snapshots_ignored::RULE,
    &others::SNAPSHOTS_WRITTEN,
    &others::SNAPSHOTS_UPDATED,
    &others::FILES_CHANGED,
    &flaky_pass::RULE,
    &others::NOT_ASSESSED,
    &fixed_sleep::RULE,
    &forced_action::RULE,
    &network_idle::RULE,
    &brittle_selector::RULE,
    &one_shot_assertion::RULE,
    &others::UNKNOWN_REQUIREMENT,
    &others::UNKNOWN_CLAIM,
    &others::DANGLING_LINK,
    &others::UNLINKED_CLAIM,
    &others::PASSES_BY_EDIT,
    &others::TEST_REMOVED,
    &others::ASSERTION_REMOVED,
    &others::MATCHER_LOOSENED,
    &others::SKIP_ADDED,
    &others::CATCH_ADDED,
    &others::GUARD_ADDED,
    &others::SELECTION_NARROWED,
    &others::POLICY_LOOSENED,
    &others::REQUIREMENT_LOOSENED,
    &others::EXPECTATION_CHANGED,
    &others::SNAPSHOT_CHANGED,
    &others::RETRIES_RAISED,
];

pub fn rule(code: &str) -> Option<&'static Rule> {
    RULES.iter().copied().find(|rule| rule.code == code)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Test,
    Hook,
    Helper,
}

/// A function that a test reaches.
pub struct Function<'a, 'r> {
    pub analysis: &'r Analysis<'a>,
    pub node: Node<'a>,
    pub role: Role,
    pub items: Rc<[Item<'a>]>,
    closing_checks: OnceCell<Vec<Item<'a>>>,
}

impl<'a, 'r> Function<'a, 'r> {
    pub fn new(analysis: &'r Analysis<'a>, node: Node<'a>) -> Self {
        let role = match call_taking(node).map(|call| analysis.value(call.head())) {
            Some(Value::Test { .. }) => Role::Test,
            Some(Value::Hook { .. }) => Role::Hook,
            _ => Role::Helper,
        };
        Self { analysis, node, role, items: analysis.items(node), closing_checks: OnceCell::new() }
    }

    pub fn assertions(&self) -> impl Iterator<Item = Assertion<'a>> {
        self.items.iter().filter_map(Item::assertion)
    }

    /// See [`Analysis::closing_checks`]. Only a test has any.
    pub fn is_closing_check(&self, item: &Item<'a>) -> bool {
        self.role == Role::Test
            && (self.closing_checks.get_or_init(|| self.analysis.closing_checks(self.node)).iter())
                .any(|check| check.node() == item.node())
    }

    /// Whether a helper that acts is also one of the test's checks, and no mere set-up or clean-up.
    pub fn checks_by(&self, helper: &Item<'a>) -> bool {
        self.is_closing_check(helper) || (self.role == Role::Test && self.analysis.states_an_outcome(helper, self.node))
    }

    pub fn items_in(&self, part: Node<'a>) -> impl Iterator<Item = &Item<'a>> {
        self.items.iter().filter(move |item| part.contains(item.node()))
    }

    /// The calls of Playwright's own methods, with their names.
    pub fn api_calls(&self) -> impl Iterator<Item = (Node<'a>, &'a str)> {
        self.items.iter().filter_map(|item| {
            if let Item::Api { call, on: Some(_), name } = *item { Some((call, name)) } else { None }
        })
    }
}
