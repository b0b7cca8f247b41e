//! The words that a report opens with.

use truegreen_evidence::text::{count, shorten};
use truegreen_evidence::{Cause, Group, Outcome};

use crate::{Dossier, Standing};

const MOST_STEPS: usize = 3;

pub fn label(group: &Group) -> &'static str {
    match group.cause {
        Cause::ProductBug => "Product bug",
        Cause::TestBug => "Test bug",
        Cause::Drift => "Drift",
        Cause::Flaky => "Flaky",
        Cause::Environment => "Environment",
        Cause::Undecided => "Undecided",
    }
}

impl Dossier<'_> {
    pub(crate) fn headline(&self) -> String {
        let [failed, unproven, flaky, passed, _] = Standing::ALL.map(|standing| self.number(standing));
        let all = count(self.tests.len(), "test");
        let scope = if self.heading.is_full { "" } else { " This was only a part of the suite." };
        let causes = self.groups.iter().filter(|group| group.cause != Cause::Flaky).count();
        let sentence = match self.heading.outcome {
            Outcome::Passed if flaky > 0 => {
                format!("{} passed, {flaky} only on a retry.", count(passed + flaky, "test"))
            }
            Outcome::Passed => format!(
                "{} passed, on {}.",
                count(passed, "test"),
                count(self.heading.assertions as usize, "assertion")
            ),
            Outcome::Failed if unproven > 0 => {
                format!("{failed} of {all} failed and {unproven} proved nothing, for {}.", count(causes, "cause"))
            }
            Outcome::Failed => format!("{failed} of {all} failed, for {}.", count(causes, "cause")),
            _ if unproven > 0 => format!("This is no pass: {unproven} of {all} proved nothing."),
            _ => "This is no pass: the run as a whole gave no answer.".to_owned(),
        };
        sentence + scope
    }

    /// Each with the position of its group. Backticks mark a command.
    pub(crate) fn next_steps(&self) -> Vec<(Option<usize>, String)> {
        let mut steps: Vec<(Option<usize>, String)> = Vec::new();
        for (at, group) in self.groups.iter().enumerate() {
            let is_said = steps.iter().any(|(_, help)| group.heal_id.is_some() && *help == group.help);
            if steps.len() < MOST_STEPS && !is_said {
                steps.push((Some(at), shorten(&group.help, 300)));
            }
        }
        let last = match self.heading.outcome {
            Outcome::Passed => {
                "Before you ship, check that this is still the code that passed: `truegreen verify --fresh`"
            }
            _ => "Then run the suite again: `truegreen run`",
        };
        steps.into_iter().chain([(None, last.to_owned())]).collect()
    }
}
