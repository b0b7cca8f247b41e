//! Groups failures that belong together, and says whether the app, the test or the environment is at fault.
//!
//! `drift` and `flaky` excuse a failure, so each needs a pass that was seen. Reading and running are the caller's.

mod cause;
mod doubts;
mod signs;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use truegreen_evidence::pack::Pack;
use truegreen_evidence::text::{grouped, word};
use truegreen_evidence::{Cause, Confidence, Digest, Failure, Group, RunId};

pub use self::doubts::groups_of_reasons;
use self::signs::Signs;

/// One failure, with all that is known of it.
pub struct Case<'a> {
    pub failure: &'a Failure,
    pub pack: Option<&'a Pack>,
    /// What the error's own words say.
    pub diagnosis: Diagnosis,
    pub passed_on_retry: bool,
    /// A later run in which it passed, on the same source.
    pub passed_later: Option<RunId>,
    pub last_pass: Option<LastPass>,
    pub rerun: Option<Rerun>,
}

/// What holds for all the failures of a run.
pub struct Setting {
    /// The signatures of the requests and errors that tests also had when they passed.
    pub tolerated: HashSet<String>,
    /// The app's server may be serving other code than the source.
    pub is_app_elsewhere: bool,
    /// What to do for a rerun, where there was none.
    pub how_to_rerun: String,
}

/// The latest earlier run in which the test passed.
#[derive(Clone)]
pub struct LastPass {
    pub run: RunId,
    /// None where they are no longer known.
    pub changes: Option<Changes>,
}

/// The files that changed since then.
#[derive(Clone, Default)]
pub struct Changes {
    pub of_the_app: Vec<String>,
    /// Only those that this test rests on.
    pub of_the_test: Vec<String>,
}

#[derive(Clone)]
pub struct Diagnosis {
    pub finding: Finding,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finding {
    /// A user would run into it too.
    Broken,
    /// The locator finds no element or several, and none is surely the one.
    Lost,
    /// The element is there under another name, and the test has not been seen to pass with it.
    Renamed,
    Nothing,
}

/// How the test fared when it was run again, going on past locators that drifted.
#[derive(Clone)]
pub enum Rerun {
    Passed,
    /// It passed with these edits, in words.
    Repaired {
        heal: RunId,
        edits: Vec<String>,
    },
    Failed(Diagnosis),
}

impl Case<'_> {
    /// Whether running it again could change its cause.
    pub fn needs_a_rerun(&self, setting: &Setting) -> bool {
        let has_passed = self.passed_on_retry || self.passed_later.is_some();
        self.rerun.is_none()
            && self.failure.class.is_an_answer()
            && !has_passed
            && !cause::is_settled(self, &Signs::of(self, setting))
    }
}

/// The positions of the cases that seem to have one cause, the largest set first.
pub fn kin(cases: &[Case], setting: &Setting) -> Vec<Vec<usize>> {
    let keys: Vec<String> = cases.iter().map(|case| Signs::of(case, setting).key(case)).collect();
    grouped(0..cases.len(), |at| &keys[*at])
}

/// The largest first, and flaky ones last.
pub fn groups(cases: &[Case], setting: &Setting) -> Vec<Group> {
    let mut groups = Vec::new();
    for kin in kin(cases, setting) {
        // A test that was not run again takes after one that failed again.
        let mut reruns = kin.iter().filter_map(|at| cases[*at].rerun.as_ref());
        let common =
            reruns.next().filter(|first| [*first].into_iter().chain(reruns).all(|it| matches!(it, Rerun::Failed(_))));
        let judged = kin.iter().map(|at| {
            let (case, signs) = (&cases[*at], Signs::of(&cases[*at], setting));
            (case, cause::judge(case, case.rerun.as_ref().or(common), &signs, setting), signs)
        });
        for mut same in grouped(judged, |(_, judgement, _)| judgement.cause) {
            let tests = same.iter().filter_map(|(case, ..)| case.failure.test.clone()).collect();
            let confidence = same.iter().map(|(_, it, _)| it.confidence).min().unwrap_or(Confidence::Low);
            let message = same[0].2.headline(same[0].0, same.len());
            let (case, judgement, signs) = same.swap_remove(0);
            groups.push(Group {
                id: Digest::of_parts([signs.key(case), word(judgement.cause)]).short().to_owned(),
                cause: judgement.cause,
                confidence,
                code: word(case.failure.class),
                location: case.failure.location.clone(),
                message,
                help: judgement.help,
                tests,
                not_run: 0,
                because: judgement.because,
                missing: judgement.missing,
                heal_id: judgement.heal,
                opinions: Vec::new(),
            });
        }
    }
    groups.sort_by_key(|group| (group.cause == Cause::Flaky, std::cmp::Reverse(group.tests.len())));
    groups
}
