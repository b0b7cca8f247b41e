//! What `update` found or did.

use truegreen_ops::update::{UpdateDocument, UpdateOutcome};

use super::Page;

impl Page {
    pub(super) fn updated(&mut self, UpdateDocument { outcome, installed, latest, command, .. }: &UpdateDocument) {
        self.note(&match outcome {
            UpdateOutcome::Current => format!("{installed} is up to date."),
            UpdateOutcome::Available => format!("{latest} is there, and this project has {installed}."),
            UpdateOutcome::Updated => format!("Updated from {installed} to {latest}."),
        });
        if *outcome == UpdateOutcome::Available {
            self.help("  ", &format!("`truegreen update --yes` runs `{command}`."));
        }
    }
}
