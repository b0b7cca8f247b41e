//! Reports and exports: their content, or where it went.

use truegreen_evidence::{Outcome, RunId};
use truegreen_ops::report::{ExportDocument, ReportDocument};

use super::{Page, word};

impl Page {
    pub(super) fn reported(&mut self, it: &ReportDocument) {
        self.produced(&it.content, &it.path, &it.run_id, it.outcome);
    }

    pub(super) fn exported(&mut self, it: &ExportDocument) {
        self.produced(&it.content, &it.path, &it.run_id, it.outcome);
    }

    fn produced(&mut self, content: &Option<String>, path: &Option<String>, run: &RunId, outcome: Outcome) {
        self.text.extend(content.as_deref());
        path.iter().for_each(|path| _ = self.note(&format!("Wrote {path}, of run {run} ({}).", word(outcome))));
    }
}
