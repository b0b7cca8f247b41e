//! Getting started: `doctor`, `init` and `demo`.

use truegreen_evidence::Outcome;
use truegreen_ops::demo::{DemoDocument, Scene, Shown};
use truegreen_ops::doctor::{DoctorDocument, Readiness};
use truegreen_ops::init::InitDocument;

use super::{BOLD, DIM, GREEN, Page, RED, YELLOW, safe, word};

impl Page {
    pub(super) fn doctor(&mut self, doctor: &DoctorDocument) {
        let look = |readiness| match readiness {
            Readiness::Ready => (GREEN, "✓"),
            Readiness::ReadyWithRisks => (YELLOW, "!"),
            Readiness::NotReady => (RED, "✗"),
        };
        for check in &doctor.checks {
            let (style, mark) = look(check.outcome);
            self.line(format!("  {} {:<12} {}", self.paint(style, mark), check.name, safe(&check.message)));
            if let Some(help) = &check.help {
                self.help(&" ".repeat(17), help);
            }
        }
        let label = self.paint(look(doctor.outcome).0, &word(doctor.outcome).replace('-', " ").to_uppercase());
        self.line(format!("\n{} {label}", self.paint(BOLD, "truegreen:")));
    }

    pub(super) fn initialised(&mut self, init: &InitDocument) {
        if let Some(content) = init.content {
            return self.text.push_str(content);
        }
        for file in &init.created {
            self.note(&format!("Wrote {file}."));
        }
        for file in &init.kept {
            self.note(&format!("{file} is already there, and was left as it is."));
        }
        self.help("  ", "Run `npx truegreen run` where you ran `npx playwright test`.");
    }

    pub fn scene(&mut self, scene: &Scene) -> &mut Self {
        (self.root, self.cwd) = (scene.folder.clone(), scene.folder.clone());
        self.line(format!("\n{}", self.paint(BOLD, &format!("# {}", scene.story))));
        self.line(self.paint(DIM, &format!("$ {}", scene.command)));
        match &scene.document {
            Shown::Run(run) => self.run(run, false),
            Shown::Verify(verified) => self.verified(verified),
            Shown::Prove(proved) => self.proved(proved),
        }
        self
    }

    pub(super) fn demo(&mut self, demo: &DemoDocument) {
        self.line("");
        if demo.outcome == Outcome::Passed {
            self.line("Those were real runs. In your own project, type `npx truegreen run` for `npx playwright test`.");
        } else {
            self.note("The demo stopped, because that scene did not end as it should. `truegreen doctor` may say why.");
        }
    }
}
