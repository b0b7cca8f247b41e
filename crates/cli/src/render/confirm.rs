//! A confirmation: what failed on each side, and what that means.

use truegreen_evidence::text::{count, shorten, some_of};
use truegreen_ops::confirm::{ConfirmDocument, ConfirmOutcome, Confirmation, Side, SideResult};

use super::findings::Titles;
use super::run::full_title;
use super::{BOLD, DIM, GREEN, Page, RED, YELLOW, safe, word};

const MOST_TESTS: usize = 20;

fn name(side: &Side) -> String {
    match side.revision.as_ref().zip(side.commit.as_ref()) {
        Some((revision, commit)) if commit.starts_with(revision) => commit[..8].to_owned(),
        Some((revision, commit)) => format!("{} ({})", safe(revision), &commit[..8]),
        None => "the working tree".to_owned(),
    }
}

fn did(result: SideResult) -> String {
    match result {
        SideResult::FailedAssertion => "failed".to_owned(),
        other => word(other).replace('-', " "),
    }
}

impl Page {
    pub(super) fn confirmed(&mut self, confirmed: &ConfirmDocument) {
        let Confirmation { outcome, before, after, tests, reasons } = &confirmed.confirmation;
        let titles: Titles = tests.iter().map(|test| (&test.id, full_title(&test.project, &test.title))).collect();
        self.line("");
        for (heading, side) in
            [("Before", before), ("After", after)].into_iter().filter(|(_, side)| !side.failures.is_empty())
        {
            self.line(self.paint(BOLD, &format!("{heading}, in {}:", name(side))));
            self.failures(&side.failures, &titles, false);
        }
        let mut weighed: Vec<_> = tests.iter().filter(|test| test.outcome.is_some()).collect();
        weighed.sort_by_key(|test| test.outcome);
        for test in weighed.iter().take(MOST_TESTS) {
            let change = format!("{} → {}", did(test.before), did(test.after));
            self.line(format!("  {change:<15}  {}", safe(&shorten(&titles[&test.id], 100))));
        }
        if weighed.len() > MOST_TESTS {
            self.line(format!("  … and {}", count(weighed.len() - MOST_TESTS, "more test")));
        }
        if !weighed.is_empty() {
            self.line("");
        }
        self.reasons(reasons, &titles);

        let (was, is) = (name(before), name(after));
        let (style, summary) = match outcome {
            ConfirmOutcome::Confirmed => (GREEN, format!("It fails in {was} and passes in {is}")),
            ConfirmOutcome::NotReproduced => (RED, format!("It passes in {was} too, so it does not show the bug")),
            ConfirmOutcome::FixIneffective => (RED, format!("It fails in {was}, and still fails in {is}")),
            ConfirmOutcome::Regressed => (RED, format!("It passes in {was} and fails in {is}")),
            ConfirmOutcome::Inconclusive => (YELLOW, "The runs gave no answer".to_owned()),
        };
        let label = self.paint(style, &word(outcome).replace('-', " ").to_uppercase());
        self.line(format!(
            "{} {label}  {summary} · {}",
            self.paint(BOLD, "truegreen:"),
            count(confirmed.runs.len(), "run")
        ));
        let carried = (!before.carried.is_empty()).then(|| format!("today's  {}", some_of(&before.carried)));
        for remark in carried.into_iter().chain([format!("report   {}", confirmed.report)]) {
            self.line(format!("  {}", self.paint(DIM, &safe(&remark))));
        }
    }
}
