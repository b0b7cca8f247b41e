//! `assess` and `accept`.

use truegreen_evidence::Outcome;
use truegreen_evidence::text::count;
use truegreen_ops::assess::AssessDocument;
use truegreen_ops::assess::accept::AcceptDocument;

use super::findings::Titles;
use super::run::style_of;
use super::{BOLD, DIM, Page, safe, word};

const MOST_LIMITS: usize = 5;

impl Page {
    pub(super) fn assessed(&mut self, assessed: &AssessDocument) {
        self.reasons(&assessed.findings, &Titles::new());
        for limit in assessed.limits.iter().take(MOST_LIMITS) {
            self.line(
                self.paint(DIM, &format!("  not followed  {}  {}", self.place(&limit.location), safe(&limit.message))),
            );
        }
        if assessed.limits.len() > MOST_LIMITS {
            self.line(self.paint(
                DIM,
                &format!("  … and {} more. `--format json` has them all.", assessed.limits.len() - MOST_LIMITS),
            ));
        }
        let counts = &assessed.counts;
        let parts = [
            (counts.blocking, "blocking".to_owned()),
            (counts.warnings, "to look at".into()),
            (counts.accepted, "accepted".into()),
            (counts.off, "turned off".into()),
        ];
        let parts: Vec<String> =
            parts.iter().filter(|(number, _)| *number > 0).map(|(number, what)| format!("{number} {what}")).collect();
        let summary = match assessed.outcome {
            Outcome::Unproven => "No Playwright tests were found here. Name their folder or their files.".to_owned(),
            _ => format!(
                "{} · {} in {}",
                if parts.is_empty() { "no findings".to_owned() } else { parts.join(", ") },
                count(counts.tests, "test"),
                count(counts.files, "file")
            ),
        };
        let label = self.paint(style_of(assessed.outcome), &word(assessed.outcome).to_uppercase());
        self.line(format!("{} {label}  {summary}", self.paint(BOLD, "truegreen:")));
    }

    pub(super) fn accepted(&mut self, accepted: &AcceptDocument) {
        if accepted.added.is_empty() {
            self.note("There was nothing new to accept.");
            return;
        }
        self.note(&format!(
            "Accepted {} in {}, which now holds {}.",
            count(accepted.added.len(), "reason"),
            accepted.file,
            accepted.total
        ));
        self.help("  ", "Commit that file. From the next run on, only new reasons block.");
    }
}
