//! The document that `run` and `result` give.

use schemars::JsonSchema;
use serde::Serialize;
use truegreen_evidence::pack::Pack;
use truegreen_evidence::paths::relative;
use truegreen_evidence::{
    AppServer, Capture, Chosen, Counts, Decision, Failure, GoalResult, MergedShard, Outcome, ProfileRef, RECEIPT_FILE,
    Reason, RunId, Shard, SuiteRef, Tally, TestResult, Verdict,
};
use truegreen_store::{Examined, NewRun, OpenQuestion, RunStatus, Store, TestOutput};

use crate::Context;
use crate::status::question_of;
use crate::table::schema_name;

schema_name!(RunSchema, "truegreen.run/1");

/// A run and its verdict.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunDocument {
    pub schema: RunSchema,
    pub run_id: RunId,
    pub outcome: Outcome,
    pub status: RunStatus,
    pub counts: Counts,
    pub failures: Vec<Failure>,
    pub reasons: Vec<Reason>,
    pub tests: Vec<TestResult>,
    /// Its path from the current folder. Null while the run goes on, or if its supervisor was killed.
    pub receipt: Option<String>,
    /// Null when the run's log cannot be read.
    pub suite: Option<SuiteRef>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<ProfileRef>,
    /// Whether the run was of the whole suite.
    pub full: bool,
    /// The tests that were picked for their requirements or their defects, and why.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub chosen: Vec<Chosen>,
    pub duration_ms: u64,
    pub phases: Phases,
    pub app_server: AppServer,
    /// Whether it ran in processes that a standby had started ahead of it.
    pub warm: bool,
    /// Which part of a larger run it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The runs that `merge` put it together from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shards: Vec<MergedShard>,
    /// The browser that `--browser-path` put in place of the configured one.
    pub browser_path: Option<String>,
    /// Those that the `target` fixture ran on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub devices: Vec<truegreen_evidence::Device>,
    /// The exit code of the framework itself. Null when it did not come to its own end.
    pub runner_exit: Option<i32>,
    /// Whether the command exits with that code.
    pub report_only: bool,
    /// What could not be watched in this run.
    pub not_observed: Vec<String>,
    /// Packs, pictures and traces, kept or left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub captures: Vec<Capture>,
    /// The evidence of the tests that `result --test` names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub packs: Vec<Pack>,
    /// What `--export` wrote, from the current folder.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exports: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub goals: Vec<GoalResult>,
    /// Each call to a model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<Decision>,
    /// What the run waits for `answer` to reply to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<OpenQuestion>,
    /// What the tests printed, when `result` is asked for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub logs: Option<Vec<TestOutput>>,
}

/// Where the run's time went.
#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Phases {
    /// Up to the plan: the source digest, the config, servers, global set-up and loading.
    pub setup_ms: u64,
    pub tests_ms: u64,
    /// After the last test: teardown, reporters and the source digest.
    pub teardown_ms: u64,
}

impl RunDocument {
    /// The run's folder from the current one, with a slash at its end. Empty while there is no receipt.
    pub fn folder(&self) -> &str {
        self.receipt.as_deref().and_then(|path| path.strip_suffix(RECEIPT_FILE)).unwrap_or_default()
    }

    pub(crate) fn of_sealed(context: &Context, store: &Store, run: &NewRun) -> Self {
        let status = if run.tally().is_interrupted() { RunStatus::Interrupted } else { RunStatus::Finished };
        Self::new(context, store, run.id(), run.tally(), run.tally().verdict(), status)
    }

    /// It is redacted again, since a secret may have been named after the run.
    pub(crate) fn of_stored(context: &Context, store: &Store, run: &Examined) -> Self {
        let (mut verdict, redactor) = (run.verdict(), context.redactor());
        verdict.reasons = verdict.reasons.into_iter().map(|reason| reason.without_secrets(&redactor)).collect();
        verdict.failures.iter_mut().for_each(|failure| failure.message = redactor.hide_values(&failure.message));
        verdict.tests.iter_mut().for_each(|test| test.title = redactor.hide_known_values(&test.title));
        let mut document = Self::new(context, store, &run.id, &run.tally, verdict, run.status);
        // It sets the exit code, so it is taken only from a log that is as it was signed.
        document.report_only &= run.problems.is_empty() && run.receipt.is_some();
        document
    }

    fn new(context: &Context, store: &Store, id: &RunId, tally: &Tally, verdict: Verdict, status: RunStatus) -> Self {
        let receipt = store.run_folder(id).join(RECEIPT_FILE);
        let planned = tally.planned_at_ms.unwrap_or(tally.last_at_ms);
        let tested = tally.tested_at_ms.unwrap_or(planned);
        Self {
            schema: RunSchema::Current,
            run_id: id.clone(),
            outcome: verdict.outcome,
            status,
            counts: verdict.counts,
            failures: verdict.failures,
            reasons: verdict.reasons,
            tests: verdict.tests,
            receipt: receipt.exists().then(|| relative(&receipt, &context.host.cwd)),
            suite: tally.start.as_ref().map(|start| start.suite.clone()),
            profile: tally.start.as_ref().and_then(|start| start.profile.clone()),
            captures: tally.captures.clone(),
            packs: Vec::new(),
            exports: Vec::new(),
            full: tally.selection.full,
            chosen: tally.chosen.clone(),
            duration_ms: tally.last_at_ms,
            phases: Phases {
                setup_ms: planned,
                tests_ms: tested.saturating_sub(planned),
                teardown_ms: tally.last_at_ms.saturating_sub(tested),
            },
            app_server: tally.end.as_ref().map(|end| end.app_server).unwrap_or_default(),
            warm: tally.end.as_ref().is_some_and(|end| end.warm),
            shard: tally.shard.clone(),
            shards: tally.shards.clone(),
            devices: tally.devices.clone(),
            browser_path: tally.start.as_ref().and_then(|start| start.browser_path.clone()),
            not_observed: tally.end.as_ref().map(|end| end.not_observed.clone()).unwrap_or_default(),
            runner_exit: tally.end.as_ref().and_then(|end| end.runner_exit),
            report_only: tally.policy.report_only,
            goals: tally.goals.clone(),
            decisions: tally.decisions.clone(),
            question: (status == RunStatus::Running).then(|| question_of(store, id)).flatten(),
            logs: None,
        }
    }
}
