//! Joins what a run saw to what the source says.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use truegreen_evidence::{AttemptStatus, Links, Location, PlannedTest, Reason, TestId};
use truegreen_runner::{Account, Check, CheckState, Framework, ObservedAttempt, ObservedPlan};
use truegreen_source::{Kind, Node, Workspace};

use crate::model::{Analysis, Assertion, Fate, Handler, Value};
use crate::others;
use crate::report::{Finding, Report};
use crate::rules::{Function, RULES, Rule, flaky_pass};

/// Their order matters: a rule for the general case stays quiet once a more telling one has spoken.
const LAST_TO_SPEAK: [&str; 2] = ["unexplained-skip", "no-assertions"];

pub struct Judge<'a> {
    analysis: Analysis<'a>,
    snapshots_waived: bool,
    in_source: FxHashMap<Node<'a>, Rc<[Finding<'a>]>>,
    failed: FxHashSet<TestId>,
    /// Test files whose source could not be read, so that only the run speaks for them.
    pub unread: std::collections::BTreeSet<String>,
}

pub struct Plan<'a, 'r> {
    pub analysis: &'r Analysis<'a>,
    pub seen: &'r ObservedPlan,
}

/// One attempt, with each thing that it did tied to its place in the source.
pub struct Attempt<'a, 'r> {
    pub analysis: &'r Analysis<'a>,
    pub seen: &'r ObservedAttempt,
    pub planned: &'r PlannedTest,
    /// The call that declares the test, and its function.
    pub call: Option<Node<'a>>,
    pub body: Option<Node<'a>>,
    pub checks: Vec<(&'r Check, Option<Assertion<'a>>)>,
    /// Every assertion that ran in the project's files was found in the source, so one that was not seen did not run.
    pub places_are_known: bool,
    /// An earlier attempt of this test failed.
    pub had_failed: bool,
    pub snapshots_waived: bool,
    ran: FxHashSet<Node<'a>>,
}

impl<'a> Judge<'a> {
    pub fn new(workspace: &'a Workspace, snapshots_waived: bool) -> Self {
        Self {
            analysis: Analysis::new(workspace),
            snapshots_waived,
            in_source: Default::default(),
            failed: Default::default(),
            unread: Default::default(),
        }
    }

    pub fn plan(&self, seen: &ObservedPlan) -> Vec<Reason> {
        let (plan, mut findings) = (Plan { analysis: &self.analysis, seen }, Vec::new());
        for &rule in RULES {
            rule.in_plan.inspect(|check| check(&plan, &mut Report { rule, findings: &mut findings }));
        }
        findings.into_iter().map(|finding| finding.reason).chain(others::of_plan(&self.analysis, seen)).collect()
    }

    pub fn links(&self, seen: &ObservedAttempt, planned: &PlannedTest) -> Option<Links> {
        let has_ended = matches!(seen.status, AttemptStatus::Passed | AttemptStatus::Failed | AttemptStatus::Skipped);
        if let Some(Account { requirements, claims, .. }) = &seen.account {
            let links = Links { test: seen.test.clone(), requirements: requirements.clone(), claims: claims.clone() };
            return (has_ended && requirements.len() + claims.len() > 0).then_some(links);
        }
        if seen.framework != Framework::Playwright {
            return has_ended.then(|| others::links_of_attempt(&self.analysis, seen, planned))?;
        }
        has_ended.then(|| crate::links::links_of_attempt(&self.analysis, seen, planned))?
    }

    pub fn attempt(&mut self, seen: &ObservedAttempt, planned: &PlannedTest) -> Vec<Reason> {
        let had_failed = self.failed.contains(&seen.test);
        if seen.status == AttemptStatus::Failed {
            self.failed.insert(seen.test.clone());
        }
        let is_green = matches!(seen.status, AttemptStatus::Passed | AttemptStatus::Skipped);
        if seen.account.is_some() || seen.framework != Framework::Playwright {
            let of_source = || if is_green { others::of_attempt(&self.analysis, seen, planned) } else { Vec::new() };
            let own = seen.account.as_ref().map_or_else(of_source, |account| account.reasons.clone());
            let flaky = (had_failed && seen.status == AttemptStatus::Passed).then(|| {
                flaky_pass::RULE.reason(flaky_pass::message(seen)).at(planned.location.clone(), &planned.title)
            });
            let mut said = FxHashSet::default();
            return own
                .into_iter()
                .chain(flaky)
                .filter(|it| said.insert(it.id.clone()))
                .map(|it| it.of_test(&seen.test))
                .collect();
        }
        if !is_green {
            return Vec::new();
        }
        if self.analysis.workspace.module(&planned.location.file).is_err() {
            self.unread.insert(planned.location.file.clone());
        }
        let attempt = Attempt::new(&self.analysis, seen, planned, had_failed, self.snapshots_waived);
        let mut findings = Vec::new();
        if attempt.passed_outright() {
            for function in attempt.functions() {
                let found = self
                    .in_source
                    .entry(function)
                    .or_insert_with(|| in_function(&self.analysis, function, |rule| rule.source_holds_in_run).into());
                findings.extend(
                    found
                        .iter()
                        .filter(|finding| finding.if_it_ran.is_none_or(|start| attempt.ran.contains(&start)))
                        .cloned(),
                );
            }
        }
        let (last, first): (Vec<&Rule>, Vec<&Rule>) = RULES.iter().partition(|rule| LAST_TO_SPEAK.contains(&rule.code));
        for rule in first.into_iter().chain(last) {
            rule.in_attempt.inspect(|check| check(&attempt, &mut Report { rule, findings: &mut findings }));
        }
        let mut said = FxHashSet::default();
        findings
            .into_iter()
            .map(|finding| finding.reason.of_test(&seen.test))
            .filter(|reason| said.insert(reason.id.clone()))
            .collect()
    }
}

pub fn in_function<'a>(analysis: &Analysis<'a>, node: Node<'a>, is_wanted: impl Fn(&Rule) -> bool) -> Vec<Finding<'a>> {
    let (function, mut findings) = (Function::new(analysis, node), Vec::new());
    for &rule in RULES.iter().filter(|rule| is_wanted(rule)) {
        rule.in_function.inspect(|check| check(&function, &mut Report { rule, findings: &mut findings }));
    }
    findings
}

impl<'a, 'r> Attempt<'a, 'r> {
    fn new(
        analysis: &'r Analysis<'a>,
        seen: &'r ObservedAttempt,
        planned: &'r PlannedTest,
        had_failed: bool,
        snapshots_waived: bool,
    ) -> Self {
        // The run says that this call declared the test, also where we could not follow its name to Playwright.
        let call = analysis.call_at(&planned.location);
        let body = call
            .and_then(Node::last)
            .and_then(|last| if let Value::Function(body) = analysis.value(last) { Some(body) } else { None });
        let locate = |check: &Check| {
            let call = analysis.call_at(&check.location)?;
            let is_expect = !check.facts.matcher.as_deref().is_some_and(|matcher| matcher.starts_with("assert."));
            analysis.assertion(call).or_else(|| is_expect.then(|| Assertion::of_expect(call, false)))
        };
        let checks: Vec<_> = seen.checks.iter().map(|check| (check, locate(check))).collect();
        let agrees = |(check, assertion): &(&Check, Option<Assertion>)| match (
            assertion.and_then(|it| it.matcher),
            &check.facts.matcher,
        ) {
            _ if check.location.file.contains("node_modules/") => true,
            (Some(written), Some(called)) => called.starts_with("assert.") || called.ends_with(written),
            _ => assertion.is_some(),
        };
        Self {
            analysis,
            seen,
            planned,
            call,
            body,
            places_are_known: checks.iter().all(agrees),
            had_failed,
            snapshots_waived,
            ran: checks.iter().filter_map(|(_, assertion)| Some(assertion.as_ref()?.start)).collect(),
            checks,
        }
    }

    /// It passed in the plain sense, not by failing as declared, and we could watch it.
    pub fn passed_outright(&self) -> bool {
        self.seen.status == AttemptStatus::Passed && !self.seen.expects_failure && self.seen.checks_are_known
    }

    /// Those that the body reaches, and any other in which an assertion was seen to run.
    fn functions(&self) -> Vec<Node<'a>> {
        let mut functions: Vec<Node> =
            self.body.iter().flat_map(|body| self.analysis.reach(*body).functions.clone()).collect();
        for assertion in self.checks.iter().filter_map(|(_, assertion)| *assertion) {
            if !functions.iter().any(|function| function.contains(assertion.start)) {
                functions.extend(self.function_of(assertion.start));
            }
        }
        functions
    }

    /// The function that a node is part of, looking through inline callbacks.
    fn function_of(&self, node: Node<'a>) -> Option<Node<'a>> {
        let is_whole = |function: &Node<'a>| match crate::model::call_taking(*function)
            .map(|call| self.analysis.value(call.head()))
        {
            Some(Value::Test { .. } | Value::Hook { .. }) | None => true,
            Some(_) => Some(*function) == self.body,
        };
        node.ancestors().filter(|node| node.is_function()).find(is_whole).or(node.enclosing_function())
    }

    pub fn call_at(&self, location: &Location) -> Option<Node<'a>> {
        self.analysis.call_at(location)
    }

    pub fn any_ran(&self, assertions: &[Assertion<'a>]) -> bool {
        assertions.iter().any(|assertion| self.ran.contains(&assertion.start))
    }

    /// Like `any_ran`, for assertions that could take the place of another.
    pub fn any_stood_in(&self, assertions: &[Assertion<'a>]) -> bool {
        assertions.iter().any(|assertion| self.ran.contains(&assertion.start) && !assertion.is_token())
    }

    pub fn waited_at(&self, call: Node<'a>) -> bool {
        self.is_among(&self.seen.waits, call)
    }

    pub fn wait_failed_at(&self, call: Node<'a>) -> bool {
        self.is_among(&self.seen.failed_waits, call)
    }

    pub fn is_among(&self, places: &[Location], call: Node<'a>) -> bool {
        places.iter().any(|place| place.file == call.module.file && self.call_at(place) == Some(call))
    }

    /// Whether an assertion failed in this part of the source, or in something that it called.
    pub fn failed_in(&self, part: Node<'a>) -> bool {
        let failed =
            self.seen.checks.iter().filter(|check| check.facts.state == CheckState::Failed && !check.facts.nested);
        failed
            .flat_map(|check| check.failed_in.iter().chain([&check.location]))
            .filter_map(|frame| self.call_at(frame))
            .any(|call| part.contains(call))
    }

    /// Whether the node stands in the subject of an assertion that expects an error, which is what cut it short.
    pub fn ran_inside_another(&self, node: Node<'a>, function: &Function<'a, '_>) -> bool {
        function.assertions().any(|outer| {
            outer.start != node && outer.start.contains(node) && (outer.rejects || outer.is("toThrow toThrowError"))
        })
    }

    /// The calls through which a failure went up, innermost first.
    fn calls_of(&self, failed: &Check) -> Vec<Node<'a>> {
        let mut calls: Vec<Node> = failed
            .failed_in
            .iter()
            .filter_map(|frame| self.analysis.workspace.module(&frame.file).ok()?.node_at(frame))
            .map(|node| {
                // An asynchronous frame points at its `await`.
                let node = crate::model::without_await(node);
                node.with_ancestors().find(|node| node.is(Kind::Call)).unwrap_or(node)
            })
            .collect();
        calls.dedup();
        calls
    }

    /// What caught a failure: the function, the handler, and the call that it protects.
    pub fn catcher_of(
        &self,
        failed: &Check,
        assertion: Option<Assertion<'a>>,
    ) -> Option<(Function<'a, 'r>, Handler<'a>, Node<'a>)> {
        // A promise that is returned and not awaited leaves no frame, so the body's own calls are tried last.
        let leading_there = self.body.into_iter().flat_map(|body| self.analysis.items(body).to_vec());
        let leading_there = leading_there
            .filter(|item| assertion.is_some_and(|it| self.analysis.assertions_of(item).contains(&it)))
            .map(|item| item.node());
        assertion.map(|it| it.end).into_iter().chain(self.calls_of(failed)).chain(leading_there).find_map(|call| {
            let function = self.function_of(call)?;
            Some((Function::new(self.analysis, function), self.analysis.handler(call, function)?, call))
        })
    }

    /// For a helper that turns a failure into a value: whether its caller looks at it.
    pub fn result_is_used(&self, function: &Function<'a, '_>, failed: &Check) -> bool {
        let calls_it =
            |call: &Node<'a>| call.is(Kind::Call) && self.analysis.value(call.head()) == Value::Function(function.node);
        let returns =
            crate::model::own_nodes(function.node).any(|node| node.is(Kind::Return) && node.child(0).is_some());
        let is_ignored = |call: Node<'a>| {
            self.analysis.fate(call.parent().filter(|parent| parent.is(Kind::Await)).unwrap_or(call)) == Fate::Dropped
        };
        !(returns
            && (Some(function.node) == self.body
                || self.calls_of(failed).into_iter().find(calls_it).is_some_and(is_ignored)))
    }
}
