//! Settles what happened in an attempt from its witnesses. The one nearest to the test is believed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use truegreen_evidence::paths::relative;
use truegreen_evidence::text::shorten;
use truegreen_evidence::{AttemptStatus, CheckedPlace, Failure, Location, Redactor, TestId};

use super::classify;
use super::messages::{Ended, Place, SeenCheck, SeenError, SeenGoal, SeenModifier, Status, Thrown, Word};
use crate::{Check, CheckState, Modifier, ObservedAttempt, ObservedGoal, ObservedSnapshot, Raised};

pub const LONGEST_MESSAGE: usize = 8_000;

/// Who changed a result after the fact.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relabeller {
    TestCode,
    Reporter,
}

pub struct Settled {
    pub status: AttemptStatus,
    pub errors: Vec<Thrown>,
    pub relabelled_by: Option<Relabeller>,
}

fn status_of(word: &Word) -> AttemptStatus {
    match word.status {
        Status::Interrupted => AttemptStatus::Interrupted,
        Status::Skipped if word.expected == Status::Skipped => AttemptStatus::Skipped,
        Status::Skipped | Status::Unknown => AttemptStatus::NotRun,
        Status::Passed | Status::Failed if word.status == word.expected => AttemptStatus::Passed,
        Status::Passed | Status::Failed | Status::TimedOut => AttemptStatus::Failed,
    }
}

pub fn settle(ended: &Ended) -> Settled {
    let reported = status_of(&ended.reported);
    let Some(sent) = &ended.sent else {
        // Only a worker can pass a test, and only an error can have ended one that has errors.
        let is_false = match reported {
            AttemptStatus::Passed => ended.hears_workers,
            AttemptStatus::Skipped => !ended.reported.errors.is_empty(),
            _ => false,
        };
        return Settled {
            status: if is_false { AttemptStatus::Failed } else { reported },
            errors: ended.reported.errors.clone(),
            relabelled_by: is_false.then_some(Relabeller::Reporter),
        };
    };
    let raised: Vec<Thrown> =
        ended.seen.iter().flat_map(|seen| &seen.raised).map(|raised| raised.error.clone()).collect();
    let errors = if raised.is_empty() { &sent.errors } else { &raised }.clone();
    if !raised.is_empty() && matches!(sent.status, Status::Passed | Status::Skipped) {
        return Settled { status: AttemptStatus::Failed, errors, relabelled_by: Some(Relabeller::TestCode) };
    }
    match (status_of(sent), reported) {
        // Playwright sets aside what ends after `--max-failures` was reached.
        (_, AttemptStatus::Interrupted) if !matches!(sent.status, Status::Failed | Status::TimedOut) => {
            Settled { status: AttemptStatus::Interrupted, errors, relabelled_by: None }
        }
        (AttemptStatus::Failed, AttemptStatus::Passed | AttemptStatus::Skipped) => {
            Settled { status: AttemptStatus::Failed, errors, relabelled_by: Some(Relabeller::Reporter) }
        }
        (status, _) => Settled { status, errors, relabelled_by: None },
    }
}

impl Settled {
    /// `declared` stands in where no error names a line of the project's.
    pub fn failure(
        &self,
        ended: &Ended,
        (test, declared): (&TestId, &Location),
        root: &Path,
        redactor: &mut Redactor,
    ) -> Option<Failure> {
        (self.status == AttemptStatus::Failed).then(|| Failure {
            test: Some(test.clone()),
            class: classify::of_attempt(&self.errors, ended.seen.as_ref().and_then(|seen| seen.browser_ended)),
            message: match describe(&self.errors, redactor) {
                message if !message.is_empty() => message,
                _ if ended.reported.status != ended.reported.expected && ended.reported.errors.is_empty() => {
                    "The test did not end as it was declared to. One that is expected to fail must fail.".to_owned()
                }
                _ => "The test failed and left no error.".to_owned(),
            },
            location: Some(self.errors.iter().find_map(origin).map_or(declared.clone(), |place| place.within(root))),
        })
    }
}

pub fn describe(errors: &[Thrown], redactor: &mut Redactor) -> String {
    // `expect.poll` says its own message twice.
    let once = |message: &str| match message.splitn(3, "\n\n").collect::<Vec<_>>()[..] {
        [first, second, rest] if first.strip_prefix("Error: ") == Some(second) => format!("{first}\n\n{rest}"),
        _ => message.to_owned(),
    };
    let messages: Vec<String> = errors.iter().map(|error| once(redactor.redact(&error.message).trim())).collect();
    shorten(&messages.join("\n\n"), LONGEST_MESSAGE)
}

/// All that the worker saw, with paths from the project's root.
pub fn observation(ended: Ended, test: TestId, status: AttemptStatus, root: &Path) -> ObservedAttempt {
    let checks_are_known = ended
        .seen
        .as_ref()
        .is_some_and(|seen| !seen.not_observed.iter().any(|what| what == "assertions" || what == "skips"));
    let seen = ended.seen.unwrap_or_default();
    let check = |check: SeenCheck| Check {
        location: check.at.within(root),
        failed_in: own_frames(&check.stack).map(|place| place.within(root)).collect(),
        via: check.via.iter().map(|place| place.within(root)).collect(),
        empty_lists: check.empty_lists.iter().map(|place| place.within(root)).collect(),
        facts: check.facts,
    };
    let raised = |SeenError { error, phase, order, check }: SeenError| Raised {
        check: check.map(|check| (check.at.within(root), check.matcher)),
        phase,
        order,
        location: origin(&error).map(|place| place.within(root)),
        class: classify::of_attempt(&[error], seen.browser_ended),
    };
    let modifier = |SeenModifier { kind, at, has_reason, phase, order }: SeenModifier| Modifier {
        kind,
        location: at.map(|place| place.within(root)),
        has_reason,
        phase,
        order,
    };
    let goal = |SeenGoal { at, phase, order }| ObservedGoal { location: at.map(|it| it.within(root)), phase, order };
    let snapshot =
        |snapshot: ObservedSnapshot| ObservedSnapshot { file: relative(Path::new(&snapshot.file), root), ..snapshot };
    ObservedAttempt {
        test,
        attempt: ended.attempt,
        status,
        expects_failure: ended.sent.as_ref().unwrap_or(&ended.reported).expected == Status::Failed,
        checks_are_known,
        checks: seen.checks.into_iter().map(check).collect(),
        raised: seen.raised.into_iter().map(raised).collect(),
        modifiers: seen.modifiers.into_iter().chain(ended.declared).map(modifier).collect(),
        waits: seen.waits.iter().map(|place| place.within(root)).collect(),
        failed_waits: seen.failed_waits.iter().map(|place| place.within(root)).collect(),
        goals: seen.goals.into_iter().map(goal).collect(),
        actions: seen.actions,
        snapshots: seen.snapshots.into_iter().map(snapshot).collect(),
        ignores_snapshots: seen.ignores_snapshots,
        origins: seen.origins,
        annotations: seen.annotations,
        account: None,
        framework: crate::Framework::Playwright,
    }
}

/// The assertions as they are stored: by place, with nothing of their subjects.
pub fn checked_places(ended: &Ended, root: &Path) -> Vec<CheckedPlace> {
    let mut places: BTreeMap<_, CheckedPlace> = BTreeMap::new();
    for SeenCheck { at, facts, .. } in ended.seen.iter().flat_map(|seen| &seen.checks) {
        let (location, nested) = (at.within(root), facts.nested);
        let matcher =
            facts.matcher.as_ref().map(|matcher| format!("{}{matcher}", if facts.negated { "not." } else { "" }));
        let fresh = CheckedPlace {
            location: location.clone(),
            matcher: matcher.clone(),
            passed: 0,
            failed: 0,
            pending: 0,
            nested,
        };
        let place = places.entry((location, matcher, nested)).or_insert(fresh);
        *match facts.state {
            CheckState::Passed => &mut place.passed,
            CheckState::Failed => &mut place.failed,
            CheckState::Pending => &mut place.pending,
        } += facts.times;
    }
    places.into_values().collect()
}

fn is_own(place: &Place) -> bool {
    place.file.is_absolute() && !place.file.components().any(|part| part.as_os_str() == "node_modules")
}

/// The innermost frame in the project's own code.
pub fn origin(error: &Thrown) -> Option<Place> {
    error.location.clone().filter(is_own).or_else(|| own_frames(&error.stack).next())
}

fn own_frames(stack: &str) -> impl Iterator<Item = Place> {
    static FRAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^\s+at (?:async )?(?:[^/\\\n]*? \()?(.+):(\d+):(\d+)\)?$").expect("valid"));
    let frames = FRAME.captures_iter(stack).filter_map(|frame| {
        let file = match reqwest::Url::parse(&frame[1]) {
            Ok(url) if url.scheme() == "file" => url.to_file_path().ok()?,
            _ => PathBuf::from(&frame[1]),
        };
        Some(Place { file, line: frame[2].parse().ok()?, column: frame[3].parse().ok()? })
    });
    frames.filter(is_own)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn finds_the_line_behind_odd_paths_and_packages() {
        for (frames, file) in [
            ("at /p/(shop) a/b (copy).ts:4:2", "/p/(shop) a/b (copy).ts"),
            ("at Cart.add (/p/(shop) a/b.ts:4:2)", "/p/(shop) a/b.ts"),
            (
                "at f (/p/node_modules/x/i.js:1:1)\n    at node:internal/a:1:1\n    at async file:///p/a%20b.ts:4:2",
                "/p/a b.ts",
            ),
        ] {
            let place = origin(&Thrown { stack: format!("Error: x\n    {frames}"), ..Thrown::default() }).unwrap();
            assert_eq!((place.file.to_str().unwrap(), place.line, place.column), (file, 4, 2));
        }
    }
}
