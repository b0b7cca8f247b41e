//! A heal: its edits as diffs, and its refusals.

use anstyle::AnsiColor;
use truegreen_evidence::text::{count, shorten};
use truegreen_ops::heal::{Edit, EditStatus, HealDocument, HealOutcome, Refusal};

use super::findings::{Titles, grouped, whose};
use super::run::full_title;
use super::{BOLD, DIM, GREEN, Page, RED, YELLOW, safe, word};

const MOST_REFUSALS: usize = 20;
const MOST_CONTROLS: usize = 12;

fn titles(heal: &HealDocument) -> Titles<'_> {
    heal.tests.iter().map(|test| (&test.id, full_title(&test.project, &test.title))).collect()
}

impl Page {
    pub(super) fn heal(&mut self, heal: &HealDocument) {
        self.line("");
        for edit in
            heal.distinct_edits().filter(|edit| matches!(edit.status, EditStatus::Proposed | EditStatus::Applied))
        {
            self.edit(heal, edit);
        }
        self.heal_summary(heal);
    }

    pub fn edit(&mut self, heal: &HealDocument, edit: &Edit) -> &mut Self {
        let mark = self.paint(GREEN, &format!("✓ {}", word(edit.status)));
        self.line(format!(
            "  {mark}  {}  {}",
            self.place(&edit.location),
            self.paint(DIM, &format!("id {}", &edit.id[..8]))
        ));
        let bare = format!("-{}\n+{}", edit.before, edit.after);
        for line in if edit.hunks.is_empty() { &bare } else { &edit.hunks }.lines() {
            let style = match line.chars().next() {
                Some('-') => AnsiColor::Red.on_default(),
                Some('+') => AnsiColor::Green.on_default(),
                _ => DIM,
            };
            self.line(format!("      {}", self.paint(style, safe(&shorten(line, 400)).trim_end())));
        }
        self.line(format!("      {}", safe(&edit.why)));
        let whose = whose(edit.tests.first(), edit.tests.len().max(1), &titles(heal));
        self.line(format!("      {}\n", self.paint(DIM, &format!("Verified by: {whose}"))));
        self
    }

    fn refusal(&mut self, group: &[&Refusal], titles: &Titles) {
        let refusal = group[0];
        let place = refusal.location.as_ref().map(|location| format!("{}  ", self.place(location))).unwrap_or_default();
        let heading = self.paint(RED, &format!("✗ {}", word(refusal.code)));
        self.line(format!("  {heading}  {place}{}", whose(refusal.test.as_ref(), group.len(), titles)));
        refusal.location.iter().for_each(|location| self.source_line(location));
        self.line(format!("      {}", safe(&refusal.message)));
        if let Some(suggestion) = &refusal.suggestion {
            self.line(format!("      The candidate: {}", safe(suggestion)));
        }
        if !refusal.controls.is_empty() {
            let (shown, others) = refusal.controls.split_at(refusal.controls.len().min(MOST_CONTROLS));
            let more = if others.is_empty() { String::new() } else { format!(", and {} more", others.len()) };
            self.line(format!("      The page offers: {}{more}.", safe(&shown.join(", "))));
        }
        self.help("      ", &refusal.help);
        self.line("");
    }

    /// All but the edits.
    pub fn heal_summary(&mut self, heal: &HealDocument) -> &mut Self {
        let titles = titles(heal);
        let groups = grouped(&heal.refusals, |refusal| &refusal.id);
        groups.iter().take(MOST_REFUSALS).for_each(|group| self.refusal(group, &titles));
        if groups.len() > MOST_REFUSALS {
            self.line(format!(
                "  … and {}. `--format json` has them all.\n",
                count(groups.len() - MOST_REFUSALS, "more refusal")
            ));
        }
        for group in
            grouped(heal.possible_bugs.iter().flatten(), |bug| (&bug.location, &bug.after)).iter().take(MOST_REFUSALS)
        {
            let (bug, heading) = (group[0], self.paint(YELLOW, "? possible bug"));
            self.line(format!(
                "  {heading}  {}  {}",
                self.place(&bug.location),
                whose(bug.test.as_ref(), group.len(), &titles)
            ));
            self.line(format!("      It asserts     {}", safe(&shorten(&bug.before, 400))));
            self.line(format!("      It would pass  {}", safe(&shorten(&bug.after, 400))));
            self.help("      ", "The test may be right and the app wrong, so nothing applies this. If the change is intended, make it yourself.");
            self.line("");
        }
        self.failures(&heal.failures, &titles, false);
        self.reasons(&heal.reasons, &titles);

        let with = |status| heal.edits.iter().filter(|edit| edit.status == status).count();
        let left = grouped(&heal.refusals, |refusal| &refusal.test).len();
        let parts = [
            (with(EditStatus::Applied), "edit", "applied"),
            (with(EditStatus::Proposed), "edit", "proposed"),
            (left, "test", "refused"),
        ];
        let parts: Vec<String> = parts
            .iter()
            .filter(|(number, ..)| *number > 0)
            .map(|(number, noun, verb)| format!("{} {verb}", count(*number, noun)))
            .collect();
        let (style, summary) = match heal.outcome {
            HealOutcome::NothingToHeal => (GREEN, "The tests pass as they are".to_owned()),
            HealOutcome::Inconclusive => (YELLOW, "The tests gave no answer, and nothing was changed".to_owned()),
            HealOutcome::Healed => (GREEN, parts.join(", ")),
            HealOutcome::Proposed | HealOutcome::Partial => (YELLOW, parts.join(", ")),
            HealOutcome::Refused => (RED, parts.join(", ") + ", nothing changed"),
        };
        let label = self.paint(style, &word(heal.outcome).replace('-', " ").to_uppercase());
        self.line(format!("{} {label}  {summary} · {}", self.paint(BOLD, "truegreen:"), count(heal.runs.len(), "run")));
        let remarks =
            heal.patch.iter().map(|patch| format!("patch    {patch}")).chain([format!("receipt  {}", heal.receipt)]);
        remarks.for_each(|remark| self.line(format!("  {}", self.paint(DIM, &safe(&remark)))));
        if with(EditStatus::Applied) > 0 {
            self.help("  ", "`truegreen run` signs the code as it is now, and learns what the new locators find.");
        }
        if with(EditStatus::Proposed) > 0 {
            let id = &heal.heal_id.as_str()[..8];
            self.help(
                "  ",
                &format!(
                    "`truegreen heal --from {id} --yes` applies them. `--accept ID` and `--reject ID` decide on one."
                ),
            );
        }
        self
    }
}
