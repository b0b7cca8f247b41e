//! The steps that hold other steps, and what a step does about its own failure.

use std::time::Duration;

use truegreen_evidence::FailureClass;
use truegreen_evidence::text::count;

use super::variables::{Origin, Variable};
use super::{Played, Player, halt};
use crate::grammar::{BODY, INTERVAL, ITEMS, MOST_ROUNDS};
use crate::tree::Node;

impl<'a> Player<'a> {
    pub(super) fn with_its_policy(&mut self, step: &'a Node) -> Played {
        let (policy, retry) = (step.text("on_failure").unwrap_or_default().to_lowercase(), step.get("retry"));
        if policy != "ignore" && policy != "retry" && retry.is_none() {
            return self.act(step);
        }
        let once = |player: &mut Self| {
            player.act(step).and_then(|()| if player.examines(step) { Ok(()) } else { player.settle() })
        };
        let played = if policy == "retry" || retry.is_some() { self.retrying(retry, step, &once) } else { once(self) };
        played.or_else(|halt| if policy == "ignore" && !halt.is_final { Ok(()) } else { Err(halt) })
    }

    pub(super) fn retrying(&mut self, terms: Option<&Node>, step: &Node, work: &dyn Fn(&mut Self) -> Played) -> Played {
        let (mut tries, mut pause) = (3, Duration::from_secs(1));
        if let Some(terms) = terms {
            let bare = terms.as_text().map(|_| self.variables.plain(terms)).transpose()?.and_then(|it| it.parse().ok());
            tries = self.variables.count(terms, "count")?.or(bare).unwrap_or(tries).min(MOST_ROUNDS);
            pause = self.variables.time(terms, INTERVAL)?.unwrap_or(pause);
        }
        let grows = terms.and_then(|it| it.text("backoff")).is_some_and(|it| it.eq_ignore_ascii_case("exponential"));
        for _ in 0..tries {
            // Only the last try counts.
            let before = self.ledger.clone();
            match work(self) {
                Err(halt) if !halt.is_final => (self.ledger, self.unexamined) = (before, None),
                played => return played,
            }
            self.sleep(pause, step)?;
            pause = if grows { (pause * 2).min(self.time) } else { pause };
        }
        work(self)
    }

    pub(super) fn branch(&mut self, step: &'a Node) -> Played {
        let (holds, origin) = self.holds(step)?;
        let (taken, other) = if holds { ("then", "else") } else { ("else", "then") };
        let before = self.ledger.passed;
        self.steps(step.list(taken))?;
        if self.ledger.passed == before && origin != Origin::Configured {
            self.passed_over(step.list(other), "its `if` went the other way, where nothing is asserted");
        }
        Ok(())
    }

    pub(super) fn repeat(&mut self, step: &'a Node) -> Played {
        let most = self.variables.count(step, "max_iterations")?.unwrap_or(10).min(MOST_ROUNDS);
        let (pause, has_condition) = (self.variables.time(step, INTERVAL)?, step.get("condition").is_some());
        for round in 0.. {
            let (goes_on, origin) = if has_condition { self.holds(step)? } else { (round < most, Origin::Written) };
            if !goes_on {
                if round == 0 && origin != Origin::Configured {
                    self.passed_over(step.list(BODY), "its loop had no round");
                }
                break;
            }
            if round == most {
                let message = format!(
                    "The loop's condition still holds after its limit of {}. `max_iterations` sets that.",
                    count(most as usize, "round")
                );
                return Err(halt(FailureClass::Timeout, step, message));
            }
            self.sleep(pause.filter(|_| round > 0).unwrap_or_default(), step)?;
            self.go_on(step)?;
            self.steps(step.list(BODY))?;
        }
        Ok(())
    }

    pub(super) fn for_each(&mut self, step: &'a Node) -> Played {
        let list = step.get(ITEMS).unwrap_or(step);
        let (value, origin) = self.variables.evaluate(list)?;
        let wrong = || halt(FailureClass::Assertion, list, format!("Expected a list to go through, and got {value}."));
        let items = value.as_array().ok_or_else(wrong)?;
        if items.is_empty() {
            self.passed_over(step.list(BODY), "its list was empty");
        }
        let name = step.text("var").unwrap_or("item");
        items.iter().try_for_each(|item| self.within(vec![(name, (item.clone(), origin))], step.list(BODY)))
    }

    pub(super) fn call(&mut self, step: &'a Node) -> Played {
        let args = step.get("args").into_iter().flat_map(Node::named);
        let args = args.map(|(name, node)| Ok((name, self.variables.evaluate(node)?))).collect::<Played<_>>()?;
        self.within(args, self.case.flow(step).map_or(&[], |flow| flow.list("steps")))
    }

    /// Those variables last only as long as the steps.
    fn within(&mut self, variables: Vec<(&'a str, Variable)>, steps: &'a [Node]) -> Played {
        let outer: Vec<_> =
            variables.into_iter().map(|(name, it)| (name, self.variables.set(name, Some(it)))).collect();
        let played = self.steps(steps);
        outer.into_iter().for_each(|(name, it)| _ = self.variables.set(name, it));
        played
    }

    fn passed_over(&mut self, steps: &'a [Node], why: &'static str) {
        if self.part == super::Part::Steps {
            self.ledger.passed_over(self.case.reach(steps), why);
        }
    }
}
