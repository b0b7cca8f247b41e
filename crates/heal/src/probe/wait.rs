//! How long a probe waits for a locator, in every framework. A slow element must not be taken for one that is gone. So
//! the wait ends early only on a page where nothing can happen any more, and goes into overtime while something is known
//! to be on its way.

use serde::{Deserialize, Serialize};

/// The halves ask about this often, so no lateness is known more exactly.
const POLL_MS: f64 = 150.0;
/// An element that comes this much after its time is still recognised as slow.
const LONGEST_OVERTIME_MS: f64 = 15_000.0;
const RESTLESS_OVERTIME_MS: f64 = 3_000.0;
const FAMILIAR_WAIT_MS: f64 = 2_000.0;

/// What the latest look made of the page.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sight {
    Fine,
    Candidate,
    #[default]
    Nothing,
    TooMany,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Activity {
    pub is_there: bool,
    /// Above zero while a request or a timer is still to come.
    pub due: f64,
    /// Something goes on that has no known end.
    pub restless: bool,
}

#[derive(Debug, Default)]
pub struct Wait {
    /// The time that the test itself gives it.
    own_ms: f64,
    /// This locator was already waited out on this page, in another test or at another line.
    is_familiar: bool,
    /// The test is known to need the element, so a longer wait cannot disturb a test that would have passed.
    is_needed: bool,
    sight: Option<Sight>,
    has_seen_candidate: bool,
    idle_rounds: u32,
    waited_ms: f64,
    next_look_ms: f64,
    is_out_of_time: bool,
}

impl Wait {
    pub fn new(own_ms: f64, is_familiar: bool, is_needed: bool) -> Self {
        Self { own_ms, is_familiar, is_needed, ..Self::default() }
    }

    /// What is due later than this does not count.
    pub fn horizon_ms(&self) -> f64 {
        self.own_ms + LONGEST_OVERTIME_MS
    }

    /// The whole wait, for a half that cannot tell what the page is doing.
    pub fn blind_ms(&self) -> f64 {
        if self.is_familiar { self.own_ms.min(FAMILIAR_WAIT_MS) } else { self.own_ms + RESTLESS_OVERTIME_MS }
    }

    fn is_idle(&self) -> bool {
        self.idle_rounds >= 2
    }

    /// Begins a round. Returns whether to look at the page in it.
    pub fn round(&mut self, waited_ms: f64, Activity { is_there, due, restless }: Activity) -> bool {
        self.idle_rounds = if due > 0.0 || restless { 0 } else { self.idle_rounds + 1 };
        // A call that does not wait at all is out of time before the first look could find a candidate.
        let may_overrun = !self.is_familiar && (self.has_seen_candidate || self.is_needed || self.sight.is_none());
        let overtime = match () {
            () if !may_overrun || self.is_idle() => 0.0,
            () if due > 0.0 => LONGEST_OVERTIME_MS,
            () => RESTLESS_OVERTIME_MS,
        };
        (self.waited_ms, self.is_out_of_time) = (waited_ms, waited_ms >= self.own_ms + overtime);
        is_there || self.is_out_of_time || self.idle_rounds == 2 || waited_ms >= self.next_look_ms
    }

    pub fn saw(&mut self, sight: Sight) {
        self.has_seen_candidate |= sight == Sight::Candidate;
        (self.sight, self.next_look_ms) = (Some(sight), f64::INFINITY);
    }

    /// Ends a round. Looks grow rarer, and the time that they take counts towards that.
    pub fn is_over(&mut self, now_ms: f64) -> bool {
        if self.next_look_ms.is_infinite() {
            self.next_look_ms = 1.5 * now_ms;
        }
        let is_sure = match self.is_familiar {
            true => self.is_idle() || (self.sight == Some(Sight::Candidate) && self.waited_ms > FAMILIAR_WAIT_MS),
            false => self.is_idle() && self.has_seen_candidate,
        };
        matches!(self.sight, Some(Sight::Fine | Sight::TooMany)) || self.is_out_of_time || is_sure
    }

    /// Of an element that did come, after `waited_ms`.
    pub fn late_by_ms(&self, waited_ms: f64) -> Option<f64> {
        Some(waited_ms - self.own_ms).filter(|late| *late > POLL_MS && self.sight == Some(Sight::Fine))
    }
}

#[cfg(test)]
mod tests {
    use super::Sight::*;
    use super::*;

    /// When the wait ends, on a page that is busy and shows `sight` until the element comes, and how late that is.
    fn ends(mut wait: Wait, (due, restless): (f64, bool), sight: Sight, comes_at: f64) -> (f64, Option<f64>) {
        let is_over = |ms: &f64| {
            let is_there = *ms >= comes_at;
            if wait.round(*ms, Activity { is_there, due, restless }) {
                wait.saw(if is_there { Fine } else { sight });
            }
            wait.is_over(*ms)
        };
        let end = (0..).map(|round| f64::from(round) * 100.0).find(is_over).unwrap();
        (end, wait.late_by_ms(end))
    }

    #[test]
    fn waits_for_as_long_as_the_element_may_still_come() {
        let [at_rest, restless, loading] = [(0.0, false), (0.0, true), (1.0, false)];
        let [first, needed, familiar] = [(false, false), (false, true), (true, true)];
        for (own, (is_familiar, is_needed), page, sight, comes_at, expected) in [
            (5e3, first, at_rest, Candidate, 1e9, (100.0, None)),
            (5e3, first, at_rest, Nothing, 1e9, (5e3, None)),
            (5e3, first, loading, Nothing, 1e9, (5e3, None)),
            (5e3, needed, restless, Nothing, 1e9, (8e3, None)),
            (5e3, first, loading, Candidate, 1e9, (20e3, None)),
            (5e3, first, loading, Candidate, 4e3, (4e3, None)),
            (5e3, first, loading, Candidate, 7e3, (7e3, Some(2e3))),
            (0.0, first, loading, Candidate, 1e3, (1e3, Some(1e3))),
            (5e3, first, loading, TooMany, 1e9, (0.0, None)),
            (5e3, familiar, at_rest, Nothing, 1e9, (100.0, None)),
            (5e3, familiar, loading, Candidate, 1e9, (2_100.0, None)),
        ] {
            let wait = Wait::new(own, is_familiar, is_needed);
            assert_eq!(
                ends(wait, page, sight, comes_at),
                expected,
                "{own} {is_familiar} {is_needed} {page:?} {sight:?}"
            );
        }
    }
}
