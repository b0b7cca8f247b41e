//! The causes of a run's failures.

use truegreen_evidence::text::{count, grouped, shorten};
use truegreen_evidence::{Cause, Group};
use truegreen_ops::triage::TriageDocument;

use super::findings::{Titles, whose};
use super::run::{full_title, style_of};
use super::{BOLD, DIM, Page, RED, YELLOW, safe, word};

const MOST_GROUPS: usize = 30;

impl Page {
    pub(super) fn triaged(&mut self, triage: &TriageDocument) {
        let titles: Titles =
            triage.tests.iter().map(|test| (&test.id, full_title(&test.project, &test.title))).collect();
        self.line("");
        triage.groups.iter().take(MOST_GROUPS).for_each(|group| self.group(group, &titles));
        if let Some(more) = triage.groups.len().checked_sub(MOST_GROUPS).filter(|more| *more > 0) {
            self.line(format!("  … and {}. `--format json` has them all.\n", count(more, "more group")));
        }
        let causes = grouped(&triage.groups, |group| group.cause);
        let causes: Vec<String> = causes.iter().map(|same| format!("{} {}", same.len(), word(same[0].cause))).collect();
        let summary = match causes.is_empty() {
            true => "nothing to explain".to_owned(),
            false => format!("{}: {}", count(triage.groups.len(), "cause"), causes.join(", ")),
        };
        let outcome = self.paint(style_of(triage.outcome), &word(triage.outcome).to_uppercase());
        self.line(format!("{} {outcome}  {summary} · run {}", self.paint(BOLD, "truegreen:"), triage.run_id));
        triage
            .record
            .iter()
            .for_each(|id| self.line(format!("  {}", self.paint(DIM, &format!("opinion  kept as record {id}")))));
    }

    fn group(&mut self, group: &Group, titles: &Titles) {
        let cause = self.paint(if group.cause == Cause::ProductBug { RED } else { YELLOW }, &word(group.cause));
        let size = if group.tests.len() > 1 { format!(" ×{}", group.tests.len()) } else { String::new() };
        self.line(format!("  {cause}{size}  {}", safe(&shorten(&group.message, 200))));
        let about = [
            group.location.as_ref().map(|at| self.place(at)),
            group.tests.first().map(|first| whose(Some(first), group.tests.len(), titles)),
            group.tests.first().map(|first| self.paint(DIM, &format!("id {}", &first.as_str()[..8]))),
            (group.cause != Cause::Undecided)
                .then(|| self.paint(DIM, &format!("{} confidence", word(group.confidence)))),
        ];
        self.line(format!("      {}", about.into_iter().flatten().collect::<Vec<_>>().join("  ")));
        let mut lines: Vec<(&str, String)> =
            group.because.iter().map(|it| (it.evidence.as_str(), it.message.clone())).collect();
        lines.extend((group.not_run > 0).then(|| ("set-up", format!("{} did not run.", count(group.not_run, "test")))));
        lines.extend(group.missing.iter().map(|it| ("missing", it.clone())));
        lines.extend(group.opinions.iter().map(|it| {
            let (cause, confidence) = (word(it.cause), word(it.confidence));
            (
                "agent",
                format!(
                    "Its own opinion: {cause}, {confidence} confidence, citing {}. {}",
                    it.cites.join(", "),
                    it.why
                ),
            )
        }));
        for (label, words) in lines {
            self.line(format!("      {} {}", self.paint(DIM, &format!("{label:<10}")), safe(&shorten(&words, 400))));
        }
        self.help("      ", &group.help);
        self.line("");
    }
}
