//! Starts Playwright before our own work, so that the two overlap, or takes a runner that a standby has ready.

use serde::{Deserialize, Serialize};
use truegreen_evidence::{Digest, Result};
use truegreen_runner::Stage;
use truegreen_runner::playwright::{BrowserStart, Launch, Spares};
use truegreen_standby::{Standby, Terms};

use crate::project::Project;
use crate::suite::Suite;
use crate::{Context, Notice};

/// Each waits with a browser of its own, for minutes.
const MOST_WARM_WORKERS: usize = 2;

/// The runner reads nothing of the project's until the run has taken its source digest and answers its hello.
pub struct HeadStart {
    pub stage: Stage,
    pub standby: Option<Standby>,
}

impl HeadStart {
    pub fn cold(project: &Project, suite: &Suite, launch: &mut Launch) -> Result<Self> {
        let mut stage = Stage::open()?;
        if launch.can_start_early() {
            launch.spares = Habit::of(project, suite).spares_for(launch);
            stage.boot(launch.supervised(stage.address()))?;
        }
        Ok(Self { stage, standby: None })
    }

    /// It is cold where nothing is ready, and then prepares the next run.
    pub fn warm(context: &Context, project: &Project, suite: &Suite, launch: &mut Launch) -> Result<Self> {
        if launch.install.is_none() {
            return Self::cold(project, suite, launch);
        }
        let terms = Terms {
            root: project.root.clone(),
            node: context.host.node.clone(),
            package: context.host.package.clone(),
            idle: project.config.warm.idle(),
            server_reloads: project.config.warm.server_reloads,
        };
        let standby = match () {
            () if context.is_ci() => Err("CI is set".to_owned()),
            () if launch.install.as_ref().is_some_and(|it| it.is_borrowed) => {
                Err("the project has no Playwright of its own".to_owned())
            }
            () if !launch.can_start_early() => Err("NODE_OPTIONS loads code that could go stale".to_owned()),
            () => Standby::reach(terms).map_err(|error| format!("no standby can be kept: {error}")),
        };
        let mut standby =
            standby.inspect_err(|why| (context.notify)(Notice::Note(format!("Running cold, because {why}.")))).ok();
        let mut stage = Stage::open()?;
        match standby.as_mut().and_then(|standby| standby.take(launch, stage.address()).ok()?) {
            Some(lent) => stage.borrow(lent),
            None => stage = Self::cold(project, suite, launch)?.stage,
        }
        Ok(Self { stage, standby })
    }
}

/// What a suite's runs have used, and so what is worth starting before its config has been read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Habit {
    workers_of_all: usize,
    browser: Option<BrowserStart>,
}

impl Habit {
    fn cache_name(suite: &Suite) -> String {
        format!("habit-{}", Digest::of(suite.key()).short())
    }

    fn of(project: &Project, suite: &Suite) -> Self {
        project.store.cached(&Self::cache_name(suite)).unwrap_or_default()
    }

    fn spares_for(self, launch: &Launch) -> Spares {
        let is_like_before = launch.selection.full && !launch.args.has("--workers");
        // Readiness is checked before any browser starts.
        let browser = self.browser.filter(|_| !launch.surroundings.has_checks);
        Spares { workers: if is_like_before { self.workers_of_all.max(1) } else { 1 }, browser }
    }

    /// Gives what a standby should hold for the next run.
    pub fn learn(project: &Project, suite: &Suite, launch: &Launch, used: &Spares) -> Spares {
        let before = Self::of(project, suite);
        let is_whole = launch.selection.full && used.workers > 0;
        // A few tests that needed no browser say nothing of the others.
        let browser = used.browser.clone().or(before.browser.clone().filter(|_| !is_whole));
        let now = Self {
            workers_of_all: if is_whole && !launch.args.has("--workers") {
                used.workers
            } else {
                before.workers_of_all
            },
            // Variables are never stored.
            browser: browser.clone().filter(|browser| browser.variables.is_none()),
        };
        if now != before {
            project.store.cache(&Self::cache_name(suite), &now);
        }
        Spares { workers: used.workers.clamp(1, MOST_WARM_WORKERS), browser }
    }
}
