//! A page's controls with their locators, and a spec that was written.

use truegreen_evidence::text::{count, shorten};
use truegreen_ops::pages::inspect::{InspectDocument, Stability, Testability};
use truegreen_ops::pages::repro::ReproDocument;

use super::{BOLD, DIM, GREEN, Page, RED, YELLOW, safe, word};

impl Page {
    pub(super) fn inspected(&mut self, inspected: &InspectDocument) {
        self.line("");
        for control in &inspected.controls {
            let name = if control.name.is_empty() {
                "with no name".to_owned()
            } else {
                format!("\"{}\"", safe(&shorten(&control.name, 60)))
            };
            self.line(format!(
                "  {} {name}  {}",
                self.paint(BOLD, &safe(&control.role)),
                self.paint(DIM, &control.states.join(", "))
            ));
            for locator in &control.locators {
                let style = match locator.stability {
                    Stability::High => GREEN,
                    Stability::Medium => YELLOW,
                    Stability::Low => RED,
                };
                self.line(format!(
                    "      {} page.{}",
                    self.paint(style, &format!("{:<6}", word(locator.stability))),
                    safe(&locator.locator)
                ));
            }
            control.help.iter().for_each(|help| self.help("      ", help));
        }
        if let Some(problem) = &inspected.problem {
            self.line(format!("  {}  {}", self.paint(RED, &format!("✗ {}", problem.code)), safe(&problem.message)));
            self.help("      ", &problem.help);
        }
        let (style, label) = match inspected.testability {
            Some(Testability::Good) => (GREEN, "GOOD TESTABILITY"),
            Some(Testability::Fair) => (YELLOW, "FAIR TESTABILITY"),
            Some(Testability::Poor) => (RED, "POOR TESTABILITY"),
            None => (YELLOW, "UNPROVEN"),
        };
        let lacking = inspected.controls.iter().filter(|control| control.help.is_some()).count();
        let rest = if inspected.not_inspected > 0 {
            format!(" · {} more not inspected", inspected.not_inspected)
        } else {
            String::new()
        };
        let summary = format!(
            "{}, {lacking} to improve{rest} · {}",
            count(inspected.controls.len(), "control"),
            safe(&inspected.url)
        );
        self.line(format!("\n{} {}  {summary}", self.paint(BOLD, "truegreen:"), self.paint(style, label)));
    }

    pub(super) fn reproduced(&mut self, repro: &ReproDocument) {
        self.note(&format!("Wrote {}, with {}.", repro.file, count(repro.tests, "test")));
        repro.remarks.iter().for_each(|remark| self.help("  ", remark));
        let file = &repro.file;
        match repro.finding {
            Some(_) => self.help("  ", &format!("It fails until the finding is mended. Then `truegreen confirm {file} --before HEAD` shows that the fix fixes.")),
            None => self.help("  ", &format!("`truegreen run {file}` runs it.")),
        }
    }
}
