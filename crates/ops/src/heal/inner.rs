//! The inner runs of one heal, and how they choose their tests.

use std::path::PathBuf;

use truegreen_evidence::{AppServer, PlannedTest, Reason, Result, RunId, Verdict};
use truegreen_runner::playwright::Launch;
use truegreen_source::Workspace;

use crate::project::Project;
use crate::run::{Supervised, narrow};
use crate::suite::Suite;
use crate::{Context, Notice};

pub struct Inner<'a> {
    pub context: &'a Context,
    pub project: &'a Project,
    pub suite: &'a Suite,
    pub browser_path: Option<PathBuf>,
    pub runs: Vec<RunId>,
}

pub struct Ran {
    pub plan: Vec<PlannedTest>,
    pub verdict: Verdict,
    /// It shows nothing, since it was cut short or its tests changed under it.
    pub is_void: bool,
    pub app_server: AppServer,
}

pub fn voids_its_run(reason: &Reason) -> bool {
    matches!(reason.code.as_str(), "interrupted" | "source-changed")
}

impl Inner<'_> {
    pub fn note(&self, note: impl Into<String>) {
        (self.context.notify)(Notice::Note(note.into()));
    }

    pub fn launch(&self, suite: &Suite, project: &Project) -> Result<Launch> {
        Ok(Launch { browser_path: self.browser_path.clone(), ..suite.launch(self.context, project)? })
    }

    /// Those tests, and others only where they cannot be chosen apart. `known` are all that were ever planned.
    pub fn launch_of<'t>(
        &self,
        tests: &[&'t PlannedTest],
        known: impl Iterator<Item = &'t PlannedTest>,
        workspace: &Workspace,
        whole_files: bool,
    ) -> Result<Launch> {
        let mut launch = self.launch(&self.suite.widened(), self.project)?;
        launch.args = launch.args.without(&["--shard", "--only-changed"]);
        narrow(&mut launch, tests, known, workspace, whole_files);
        Ok(launch)
    }

    pub fn run(&mut self, supervised: Supervised) -> Result<Ran> {
        let run = supervised.run()?;
        self.runs.push(run.id().clone());
        let tally = run.tally();
        let app_server = tally.end.as_ref().map(|end| end.app_server).unwrap_or_default();
        let verdict = tally.verdict();
        let is_void = tally.is_interrupted() || verdict.reasons.iter().any(voids_its_run);
        Ok(Ran { plan: tally.plan().cloned().collect(), verdict, is_void, app_server })
    }
}
