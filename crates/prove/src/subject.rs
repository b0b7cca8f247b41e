//! One test under trial: what to run next, and which failures can be laid to a fault.
//!
//! A failure counts only where a control, the same rerun without the fault, passed just before it or passes after it.
//! When a control fails, the shortcuts are given up one by one, and what failed under them is tried again.

use std::collections::HashSet;

use truegreen_evidence::{Failure, Location};

use crate::fault::{Fault, FaultKind};

/// What a wait is given beyond three times the slowest that passed.
const LEEWAY_MS: u64 = 600;
/// For a trial whose page was still at work when its wait was cut.
const LONG_PATIENCE_MS: u64 = 12_000;

/// Each gives up one more shortcut.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Care {
    Quick,
    NewWorker,
    OwnTimeouts,
    /// With the tests that it ran with.
    Company,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Ending {
    Passed,
    Skipped,
    /// With the assertion and its matcher, if one failed.
    Failed(Failure, Option<(Location, String)>),
    /// It crashed, or a test before it failed.
    NotRun,
}

/// How one trial went.
#[derive(Debug, Clone)]
pub struct Went {
    pub ending: Ending,
    pub delivered: bool,
    pub slowest_ms: u64,
    pub was_busy: bool,
    pub was_worker_new: bool,
    /// Some of its usual writes reached the server and others did not.
    pub is_half_done: bool,
    /// It was given a made-up answer and never asked the server again, so that answer may be all that it failed on.
    pub may_have_seen_through: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum State {
    Pending,
    /// The fault was delivered.
    Tried(Ending),
    NotDelivered,
    /// The made-up answer of a lost write fails the test even when the write is not lost.
    NotImitable,
}

#[derive(Debug, Clone)]
pub struct Planned {
    /// Its position among the test's requests.
    pub target: usize,
    pub fault: Fault,
    pub state: State,
    /// No control stands for its failure yet.
    in_doubt: bool,
    needs_long_patience: bool,
    misfires: u8,
    /// A failure that stands only if the test passes with the same made-up answer and a write that goes through.
    pub on_probation: Option<Ending>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Control,
    Fault(usize),
}

/// Why a test was given up, with its last failure.
#[derive(Debug, Clone, PartialEq)]
pub enum Halt {
    Flaky(Ending),
    /// It no longer passes, even without a fault.
    Stuck(Ending),
}

#[derive(Debug, Clone)]
pub struct Subject {
    pub faults: Vec<Planned>,
    pub care: Care,
    pub halt: Option<Halt>,
    has_company: bool,
    slowest_ms: u64,
    has_passed_a_control: bool,
    controls_due: u8,
    /// Its last trial was a control that passed.
    is_clean: bool,
    /// A fault, or another test, may have left the backend in another state.
    is_disturbed: bool,
    /// Since a control failed, each fault gets one of its own.
    pub is_wary: bool,
    has_stumbled: bool,
    has_given_up_a_shortcut: bool,
    /// How a control ended that took no shortcut.
    plain_failure: Option<Ending>,
    /// Failures that were the same with a long wait: the request, whether it was held, and the place.
    confirmed: HashSet<(usize, bool, Option<Location>)>,
}

impl Subject {
    pub fn new(faults: Vec<(usize, Fault)>, slowest_ms: u64, writes: bool, has_company: bool) -> Self {
        let planned = |(target, fault)| Planned {
            target,
            fault,
            state: State::Pending,
            in_doubt: false,
            needs_long_patience: false,
            misfires: 0,
            on_probation: None,
        };
        Self {
            faults: faults.into_iter().map(planned).collect(),
            care: Care::Quick,
            halt: None,
            has_company,
            slowest_ms,
            has_passed_a_control: false,
            // The second shows that it can write again from one worker, whose modules may hold a made-up name.
            controls_due: if writes { 2 } else { 1 },
            is_clean: false,
            is_disturbed: false,
            is_wary: false,
            has_stumbled: false,
            has_given_up_a_shortcut: false,
            plain_failure: None,
            confirmed: HashSet::new(),
        }
    }

    pub fn next(&self) -> Option<Step> {
        let pending = self.faults.iter().position(|fault| fault.state == State::Pending);
        let has_work = self.halt.is_none() && (pending.is_some() || self.faults.iter().any(|fault| fault.in_doubt));
        has_work.then(|| pending.filter(|_| self.controls_due == 0).map_or(Step::Control, Step::Fault))
    }

    pub fn has_caught(&self) -> bool {
        self.faults.iter().any(|fault| matches!(fault.state, State::Tried(Ending::Failed(_, Some(_)))))
    }

    pub fn patience_ms(&self, step: Step) -> Option<u64> {
        let is_long = matches!(step, Step::Fault(position) if self.faults[position].needs_long_patience);
        (self.care < Care::OwnTimeouts)
            .then_some(3 * self.slowest_ms + if is_long { LONG_PATIENCE_MS } else { LEEWAY_MS })
    }

    /// Another test has written to the backend since this one last ran.
    pub fn disturb(&mut self) {
        (self.controls_due, self.is_clean, self.is_disturbed) = (self.controls_due.max(1), false, true);
    }

    pub fn take(&mut self, step: Step, went: Went) {
        match step {
            Step::Control if went.ending == Ending::Passed => self.control_passed(&went),
            Step::Control => self.control_failed(went),
            Step::Fault(position) => self.fault_ended(position, went),
        }
    }

    fn was_cut(&self, step: Step, went: &Went) -> bool {
        self.patience_ms(step).is_some_and(|patience| went.slowest_ms * 10 >= patience * 8)
    }

    fn control_passed(&mut self, went: &Went) {
        if let Some(failure) = self.plain_failure.take() {
            self.faults.iter_mut().for_each(|fault| fault.state = State::Pending);
            self.halt = Some(Halt::Flaky(failure));
            return;
        }
        // The baseline also waited for a cold server, so a control's timing replaces it.
        let before = if std::mem::replace(&mut self.has_passed_a_control, true) { self.slowest_ms } else { 0 };
        self.slowest_ms = before.max(went.slowest_ms);
        for fault in &mut self.faults {
            let has_failed = matches!(fault.state, State::Tried(Ending::Failed(..)));
            if (has_failed && self.has_given_up_a_shortcut) || (fault.in_doubt && self.has_stumbled) {
                fault.state = State::Pending;
            }
            fault.on_probation.take_if(|_| self.has_stumbled);
            fault.in_doubt = false;
        }
        self.controls_due = self.controls_due.saturating_sub(1);
        (self.is_clean, self.is_disturbed) = (true, false);
        (self.has_stumbled, self.has_given_up_a_shortcut) = (false, false);
    }

    fn control_failed(&mut self, went: Went) {
        (self.controls_due, self.is_clean, self.is_wary, self.has_stumbled) =
            (self.controls_due.max(1), false, true, true);
        // A test often puts right what was left behind, even in a run that fails.
        if std::mem::take(&mut self.is_disturbed) {
            return;
        }
        let was_cut = self.was_cut(Step::Control, &went);
        self.care = match self.care {
            Care::Quick if !went.was_worker_new => Care::NewWorker,
            Care::Quick | Care::NewWorker if was_cut => Care::OwnTimeouts,
            _ if self.plain_failure.is_none() => return self.plain_failure = Some(went.ending),
            care if care < Care::Company && self.has_company => Care::Company,
            _ => {
                let in_doubt = self.faults.iter_mut().filter(|fault| fault.in_doubt);
                in_doubt.for_each(|fault| fault.state = State::Pending);
                return self.halt = Some(Halt::Stuck(went.ending));
            }
        };
        (self.controls_due, self.has_given_up_a_shortcut, self.plain_failure) = (2, true, None);
    }

    fn fault_ended(&mut self, position: usize, went: Went) {
        let was_cut_too_soon = went.was_busy && self.was_cut(Step::Fault(position), &went);
        let (was_clean, has_failed) =
            (std::mem::take(&mut self.is_clean), !matches!(went.ending, Ending::Passed | Ending::Skipped));
        self.is_disturbed = true;
        self.controls_due = u8::from(self.is_wary || went.is_half_done || (has_failed && !went.delivered));
        let fault = &mut self.faults[position];
        if let Some(failure) = fault.on_probation.take() {
            let is_genuine = went.ending == Ending::Passed;
            (fault.state, fault.in_doubt) =
                (if is_genuine { State::Tried(failure) } else { State::NotImitable }, is_genuine);
            return;
        }
        fault.state = match &went.ending {
            Ending::Passed | Ending::Skipped if !went.delivered => State::NotDelivered,
            Ending::Passed | Ending::Skipped => State::Tried(went.ending),
            Ending::Failed(failure, _) if went.delivered => {
                let sameness = (fault.target, fault.fault.kind() == FaultKind::Delay, failure.location.clone());
                if fault.needs_long_patience {
                    self.confirmed.insert(sameness);
                } else if was_cut_too_soon && !self.confirmed.contains(&sameness) {
                    return fault.needs_long_patience = true;
                }
                if went.may_have_seen_through {
                    return fault.on_probation = Some(went.ending);
                }
                fault.in_doubt = !was_clean;
                State::Tried(went.ending)
            }
            _ => {
                fault.misfires += 1;
                if fault.misfires < 2 { State::Pending } else { State::NotDelivered }
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use truegreen_evidence::FailureClass;

    use super::*;

    fn failed() -> Ending {
        let failure = Failure { test: None, class: FailureClass::Assertion, message: String::new(), location: None };
        Ending::Failed(failure, Some((Location::start_of("a.ts"), "toBe".into())))
    }

    fn went(passes: bool) -> Went {
        let ending = if passes { Ending::Passed } else { failed() };
        Went {
            ending,
            delivered: true,
            slowest_ms: 10,
            was_busy: false,
            was_worker_new: false,
            is_half_done: false,
            may_have_seen_through: false,
        }
    }

    /// Runs a test with three faults to its end. Gives it, and the steps that it took.
    fn tried(mut behave: impl FnMut(&Subject, Step) -> Went) -> (Subject, Vec<Step>) {
        let (mut subject, mut steps) = (Subject::new(vec![(0, Fault::Abort); 3], 10, true, true), Vec::new());
        while let Some(step) = subject.next() {
            let went = behave(&subject, step);
            subject.take(step, Went { was_worker_new: subject.care > Care::Quick, ..went });
            steps.push(step);
            assert!(steps.len() < 200, "it does not end");
        }
        (subject, steps)
    }

    fn failures(subject: &Subject) -> usize {
        subject.faults.iter().filter(|fault| fault.state == State::Tried(failed())).count()
    }

    #[test]
    fn a_steady_test_has_controls_only_at_both_ends() {
        let (subject, steps) = tried(|_, step| went(step == Step::Control));
        assert_eq!((failures(&subject), steps.iter().filter(|step| **step == Step::Control).count()), (3, 3));
    }

    #[test]
    fn what_a_shortcut_fails_is_not_laid_to_the_fault() {
        for needed in [Care::NewWorker, Care::OwnTimeouts, Care::Company] {
            let mut runs = 0;
            let (subject, _) = tried(|subject, _| {
                runs += 1;
                let passes = runs <= 2 || subject.care >= needed;
                Went { slowest_ms: if passes { 10 } else { 5_000 }, ..went(passes) }
            });
            assert_eq!((subject.care, failures(&subject), subject.halt), (needed, 0, None));
        }
    }

    #[test]
    fn what_an_earlier_fault_left_behind_is_not_caught_again() {
        let mut is_spoilt = false;
        let (subject, _) = tried(|_, step| {
            is_spoilt |= step == Step::Fault(0);
            went(!is_spoilt)
        });
        assert_eq!((failures(&subject), subject.halt), (1, Some(Halt::Stuck(failed()))));
    }

    #[test]
    fn a_test_that_fails_now_and_then_has_no_results() {
        let mut runs = 0;
        let (subject, _) = tried(|_, _| {
            runs += 1;
            went(runs % 2 == 0)
        });
        assert_eq!((failures(&subject), subject.halt), (0, Some(Halt::Flaky(failed()))));
    }

    #[test]
    fn a_page_that_recovers_is_waited_for() {
        let (subject, _) = tried(|subject, step| {
            let patience = subject.patience_ms(step).unwrap();
            let passes = step == Step::Control || patience > 3_000;
            Went { slowest_ms: if passes { 10 } else { patience }, was_busy: true, ..went(passes) }
        });
        assert!(subject.faults.iter().all(|fault| fault.state == State::Tried(Ending::Passed)));
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn it_ends_and_each_failure_has_a_control_beside_it(script in prop::collection::vec(any::<[bool; 5]>(), 200)) {
            let mut log = Vec::new();
            let (subject, _) = tried(|_, step| {
                let [a, b, delivered, is_slow, was_busy] = script[log.len()];
                let passes = a || (b && step == Step::Control);
                log.push((step, passes));
                Went { delivered, was_busy, slowest_ms: if is_slow && !passes { 99_000 } else { 10 }, ..went(passes) }
            });
            for (position, _) in subject.faults.iter().enumerate().filter(|(_, it)| it.state == State::Tried(failed())) {
                let at = log.iter().rposition(|(step, _)| *step == Step::Fault(position)).unwrap();
                let next_control = log[at..].iter().find(|(step, _)| *step == Step::Control);
                prop_assert!([Some(&log[at - 1]), next_control].contains(&Some(&(Step::Control, true))));
            }
        }
    }
}
