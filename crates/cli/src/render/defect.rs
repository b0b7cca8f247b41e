//! Defects, and what a call did to them.

use truegreen_evidence::text::{grouped, shorten};
use truegreen_ops::defect::{DefectAction, DefectChange, DefectDocument, ShownDefect};

use super::findings::Titles;
use super::run::style_of;
use super::{BOLD, DIM, Page, safe, word};

fn state(it: &ShownDefect) -> String {
    it.change.map_or(word(it.defect.status), word).replace('-', " ")
}

impl Page {
    pub(super) fn defects(&mut self, document: &DefectDocument) {
        if let Some(content) = &document.content {
            return self.text.push_str(content);
        }
        (!document.runs.is_empty()).then(|| self.line(""));
        self.reasons(&document.reasons, &Titles::new());
        for it in &document.defects {
            let (id, title) = (self.paint(BOLD, &safe(&it.defect.id)), safe(&shorten(&it.defect.title, 140)));
            self.line(format!("  {id}  {:<8}  {:<8}  {title}", state(it), word(it.defect.severity)));
            if document.action == DefectAction::Open {
                self.line(format!("{:12}{}", "", self.paint(DIM, &safe(&it.file))));
            }
        }
        let states = grouped(&document.defects, |it| state(it));
        let states: Vec<String> = states.iter().map(|same| format!("{} {}", same.len(), state(same[0]))).collect();
        let label =
            document.outcome.map(|it| self.paint(style_of(it), &word(it).to_uppercase()) + "  ").unwrap_or_default();
        let summary = if states.is_empty() {
            "There are no defects.".to_owned()
        } else {
            format!("Defects: {}.", states.join(", "))
        };
        self.line(format!("{} {label}{summary}", self.paint(BOLD, "truegreen:")));
        let any = |change| document.defects.iter().find(|it| it.change == Some(change));
        if let Some(it) = any(DefectChange::Opened) {
            let id = &it.defect.id;
            self.help("  ", &format!("Commit truegreen/defects. `truegreen defect show {id}` prints it for a tracker, and `truegreen defect retest` closes it after the fix."));
        } else if any(DefectChange::Closed).is_some() {
            self.help("  ", "Commit truegreen/defects. This was only a part of the suite, so `truegreen run` comes before `truegreen gate`.");
        }
    }
}
