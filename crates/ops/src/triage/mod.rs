//! `triage`: which failures belong together, and whether the app, the test or the environment is at fault.

mod opinion;
mod past;
mod reruns;

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::pack::Pack;
use truegreen_evidence::{
    AppServer, Cause, Confidence, Failure, Group, Outcome, Problem, Reason, Result, RunId, TestId, TestResult,
    TestStatus,
};
use truegreen_store::{Examined, RunStatus};
use truegreen_triage::{Case, Setting};

use self::past::Past;
pub(crate) use self::past::earlier_runs;
use crate::packs::Packs;
use crate::project::Project;
use crate::run::RunDocument;
use crate::table::schema_name;
use crate::{Context, Effect, Operation};

schema_name!(TriageSchema, "truegreen.triage/1");

/// Group a run's failures, and say whether the app, the test or the environment is at fault.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct TriageInput {
    /// A run's id, a prefix of it, or `last` (the default).
    #[schemars(extend("x-positional" = true))]
    pub run: Option<String>,
    /// Do not run the failed tests again.
    pub no_rerun: bool,
    /// Record an agent's own opinion of this test.
    #[schemars(extend("x-value" = "ID"))]
    pub test: Option<String>,
    /// The opinion: `product-bug`, `test-bug`, `drift`, `flaky`, `environment` or `undecided`.
    pub cause: Option<Cause>,
    /// Of the opinion: `low`, `medium` or `high`.
    pub confidence: Option<Confidence>,
    /// Ids in the test's evidence, such as `request-2`.
    #[schemars(extend("x-value" = "ID"))]
    pub cite: Vec<String>,
    /// The opinion's reasoning.
    #[schemars(extend("x-value" = "TEXT"))]
    pub why: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TriageDocument {
    pub schema: TriageSchema,
    pub run_id: RunId,
    /// The run's. Nothing here changes it.
    pub outcome: Outcome,
    pub groups: Vec<Group>,
    /// Those that the groups name.
    pub tests: Vec<TestResult>,
    /// The record of the opinion that was given, which `verify` takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<RunId>,
}

pub struct Triage;

impl Operation for Triage {
    const NAME: &str = "triage";
    const EFFECT: Effect = Effect::RunsProjectCode;
    type Input = TriageInput;
    type Output = TriageDocument;

    fn perform(context: &Context, input: TriageInput) -> Result<TriageDocument> {
        let project = Project::open(context)?;
        let run = project.store.examine(&project.store.find(input.run.as_deref().unwrap_or("last"))?)?;
        if run.status == RunStatus::Running {
            return Err(Problem::new(
                "still-running",
                format!("Run {} is still going.", run.id),
                "`truegreen result --wait` waits for it.",
            ));
        }
        project.note_if_stale(context, &run.id);
        let (document, packs) =
            (RunDocument::of_stored(context, &project.store, &run), Packs::of(context, &project.store, &run));
        let record = opinion::keep(context, &project, &run, &document, &packs, &input)?;
        let subject = Subject { context, project: &project, run: &run, document: &document, packs: &packs };
        let groups = subject.groups(!input.no_rerun && record.is_none())?;
        let named: HashSet<&TestId> = groups.iter().flat_map(|group| &group.tests).collect();
        let tests = document.tests.iter().filter(|test| named.contains(&test.id)).cloned().collect();
        Ok(TriageDocument {
            schema: TriageSchema::Current,
            run_id: run.id.clone(),
            outcome: document.outcome,
            groups,
            tests,
            record,
        })
    }
}

/// A run that is to be explained.
pub(crate) struct Subject<'a> {
    pub context: &'a Context,
    pub project: &'a Project,
    pub run: &'a Examined,
    pub document: &'a RunDocument,
    pub packs: &'a Packs<'a>,
}

impl Subject<'_> {
    /// The failures of the tests that then passed on a retry.
    pub fn retried(&self) -> Vec<Failure> {
        let redactor = self.context.redactor();
        let flaky = self.document.tests.iter().filter(|test| test.status == TestStatus::Flaky);
        let failures = flaky.filter_map(|test| self.run.tally.latest_failure(&test.id));
        failures.map(|failure| Failure { message: redactor.hide_values(&failure.message), ..failure.clone() }).collect()
    }

    /// It uses the heals that there are of the run's source, and with `may_rerun` makes those that are missing.
    pub fn groups(&self, may_rerun: bool) -> Result<Vec<Group>> {
        let Self { project, run, document, .. } = *self;
        let retried = self.retried();
        let failures = || document.failures.iter().map(|it| (it, false)).chain(retried.iter().map(|it| (it, true)));
        let tests: Vec<&TestId> = failures().filter_map(|(failure, _)| failure.test.as_ref()).collect();
        let packs: HashMap<&TestId, Pack> =
            tests.iter().filter_map(|test| Some((*test, self.packs.of_test(test)?.0))).collect();
        let mut past = Past::of(project, run, &tests)?;
        let mut cases: Vec<Case> = Vec::new();
        for (failure, passed_on_retry) in failures() {
            let test = failure.test.as_ref();
            cases.push(Case {
                failure,
                pack: test.and_then(|test| packs.get(test)),
                diagnosis: reruns::diagnosis(&truegreen_heal::refusal_of(failure)),
                passed_on_retry,
                passed_later: test.and_then(|test| past.later_passes.remove(test)),
                last_pass: test.and_then(|test| past.last_passes.remove(test)),
                rerun: None,
            });
        }
        let mut setting = Setting {
            tolerated: past.tolerated,
            is_app_elsewhere: matches!(document.app_server, AppServer::Reused | AppServer::External),
            how_to_rerun: "`truegreen triage` runs it again, and tells drift from a bug.".into(),
        };
        reruns::add(self, &mut cases, &mut setting, may_rerun)?;

        let mut groups = truegreen_triage::groups(&cases, &setting);
        let is_set_up = |test: &TestId| run.tally.planned(test).is_some_and(|test| test.support);
        if let Some(group) = groups.iter_mut().find(|it| it.cause != Cause::Flaky && it.tests.iter().any(is_set_up)) {
            group.not_run = document.tests.iter().filter(|test| test.status == TestStatus::NotRun).count();
        }
        let failed: HashSet<&TestId> = document.failures.iter().flat_map(|it| &it.test).collect();
        let is_new =
            |it: &&Reason| it.code != "flaky-pass" && it.test.as_ref().is_none_or(|test| !failed.contains(test));
        groups.extend(truegreen_triage::groups_of_reasons(document.reasons.iter().filter(is_new)));
        groups.sort_by_key(|group| group.cause == Cause::Flaky);
        for opinion in opinion::of_run(self)? {
            groups
                .iter_mut()
                .find(|group| group.tests.contains(&opinion.test))
                .into_iter()
                .for_each(|it| it.opinions.push(opinion.clone()));
        }
        Ok(groups)
    }
}
