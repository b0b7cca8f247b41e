//! The inner runs of one heal, and how they choose their tests.

use std::path::PathBuf;

use truegreen_evidence::{AppServer, PlannedTest, Result, RunId, Verdict};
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
    pub is_interrupted: bool,
    pub app_server: AppServer,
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
        Ok(Ran {
            plan: tally.plan().cloned().collect(),
            verdict: tally.verdict(),
            is_interrupted: tally.is_interrupted(),
            app_server,
        })
    }
}
