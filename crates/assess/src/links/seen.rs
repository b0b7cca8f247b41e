//! The links of one attempt, each claim with how its own assertions went.

use std::collections::{BTreeMap, BTreeSet};

use truegreen_evidence::{CheckEnding, ClaimCheck, Link, Links, PlannedTest};
use truegreen_runner::{Check, CheckState, ObservedAttempt, Phase};
use truegreen_source::{Kind, Node};

use super::tags_of_functions;
use crate::model::{Analysis, Tag, TagKind, Value, callee_name};

/// What runs inside another assertion may fail and be tried again, so there only the last time counts.
fn conclude(link: Link, mut checks: Vec<&Check>) -> ClaimCheck {
    checks.retain(|check| check.facts.matcher.is_some());
    let oracle = checks.iter().any(|check| check.facts.oracle && check.facts.state == CheckState::Passed);
    let has_outer = checks.iter().any(|check| !check.facts.nested);
    let is_overtaken = |check: &Check| {
        has_outer || checks.iter().any(|other| other.location == check.location && other.facts.last > check.facts.last)
    };
    let counted: Vec<&Check> = checks.iter().copied().filter(|it| !it.facts.nested || !is_overtaken(it)).collect();
    let with = |state| {
        counted.iter().filter(|check| check.facts.state == state).max_by_key(|it| (it.facts.oracle, it.facts.last))
    };
    let (ending, telling) = match (with(CheckState::Failed), with(CheckState::Pending), with(CheckState::Passed)) {
        (Some(failed), ..) => (CheckEnding::Failed, Some(failed)),
        (None, None, Some(passed)) => (CheckEnding::Passed, Some(passed)),
        (None, pending, _) => (CheckEnding::NotReached, pending),
    };
    let oracle = oracle || telling.is_some_and(|check| check.facts.oracle);
    ClaimCheck { claim: link.id, location: telling.map_or(link.location, |it| it.location.clone()), ending, oracle }
}

/// A promise that is returned and not awaited leaves no frame of its caller.
fn returned_by<'a, 's>(analysis: &Analysis<'a>, part: Node<'a>, seen: &'s ObservedAttempt) -> Vec<&'s Check> {
    let Some(caller) = part.enclosing_function().filter(|_| part.is(Kind::Return)) else { return Vec::new() };
    let theirs = analysis.assertions_in(part);
    let is_theirs = |check: &Check| theirs.iter().any(|it| Some(it.start) == analysis.call_at(&check.location));
    let has_a_frame = |check: &Check| {
        check
            .via
            .iter()
            .filter_map(|at| analysis.workspace.module(&at.file).ok()?.node_at(at))
            .any(|it| caller.contains(it))
    };
    seen.checks
        .iter()
        .filter(|check| check.facts.phase == Phase::Body && is_theirs(check) && !has_a_frame(check))
        .collect()
}

/// A step that skips itself leaves its test passed, and its other assertions unrun.
fn skipped_some<'a>(analysis: &Analysis<'a>, part: Node<'a>, seen: &ObservedAttempt) -> bool {
    let skips_a_step = |call: Node<'a>| {
        call.is(Kind::Call)
            && callee_name(call) == "skip"
            && !matches!(analysis.value(call.head()), Value::Test { .. } | Value::Modifier(_))
    };
    let has_run = |start| seen.checks.iter().any(|check| analysis.call_at(&check.location) == Some(start));
    part.subtree().any(skips_a_step) && !analysis.assertions_in(part).iter().all(|it| has_run(it.start))
}

pub fn links_of_attempt(analysis: &Analysis, seen: &ObservedAttempt, planned: &PlannedTest) -> Option<Links> {
    let call = analysis.call_at(&planned.location);
    let body = call.and_then(Node::last).and_then(|last| match analysis.value(last) {
        Value::Function(body) => Some(body),
        _ => None,
    });
    let of_body = || seen.checks.iter().filter(|check| check.facts.phase == Phase::Body).collect::<Vec<_>>();
    let (mut requirements, mut claims) = (BTreeSet::new(), BTreeMap::<Link, Vec<&Check>>::new());
    let mut add = |kind, link, checks| match kind {
        TagKind::Requirement => _ = requirements.insert(link),
        TagKind::Claim => claims.entry(link).or_default().extend::<Vec<_>>(checks),
    };
    for Tag { kind, link, .. } in call.iter().flat_map(|call| analysis.tags_around(*call)) {
        add(kind, link, of_body());
    }
    // Known even where the test never got there, so that its failure is shown beside the claim.
    let mut cut_short = BTreeSet::new();
    for tag in body.iter().flat_map(|body| tags_of_functions(analysis, call, &analysis.reach(*body).functions)) {
        cut_short.extend(tag.subject.is_some_and(|it| skipped_some(analysis, it, seen)).then(|| tag.link.clone()));
        add(tag.kind, tag.link, tag.subject.map(|it| returned_by(analysis, it, seen)).unwrap_or_default());
    }
    for check in &seen.checks {
        let frames = check.via.iter().chain([&check.location]).filter(|at| !at.file.contains("node_modules/"));
        let nodes = frames.filter_map(|at| analysis.workspace.module(&at.file).ok()?.node_at(at));
        let is_below = |tag: &Tag| tag.subject.zip(call).is_none_or(|(subject, call)| !subject.contains(call));
        for tag in
            nodes.flat_map(|node| analysis.tags_around(node)).filter(|it| it.kind == TagKind::Claim).filter(is_below)
        {
            add(tag.kind, tag.link, vec![check]);
        }
    }
    for (position, annotation) in seen.annotations.iter().enumerate() {
        let next = || seen.checks.iter().filter(|check| check.facts.annotations.contains(&position)).collect();
        let kind = if annotation.is_claim { TagKind::Claim } else { TagKind::Requirement };
        for id in Link::ids_in(&annotation.text) {
            let link = Link { id: id.to_owned(), location: planned.location.clone() };
            add(kind, link, if annotation.is_declared { of_body() } else { next() });
        }
    }
    let concluded = |(link, checks): (Link, Vec<&Check>)| {
        let (is_cut_short, check) = (cut_short.contains(&link), conclude(link, checks));
        match check.ending {
            CheckEnding::Passed if is_cut_short => ClaimCheck { ending: CheckEnding::NotReached, ..check },
            CheckEnding::Passed if seen.expects_failure => {
                ClaimCheck { ending: CheckEnding::InExpectedFailure, ..check }
            }
            _ => check,
        }
    };
    (!requirements.is_empty() || !claims.is_empty()).then(|| Links {
        test: seen.test.clone(),
        requirements: requirements.into_iter().collect(),
        claims: claims.into_iter().map(concluded).collect(),
    })
}
