//! `heal`: probe for broken locators, verify the edits, and put them up for review.

mod document;
mod inner;
mod probing;
mod review;
mod revision;
mod verification;

use schemars::JsonSchema;
use serde::Deserialize;
use truegreen_evidence::{PlannedTest, Problem, RecordKind, Result, RunId, TestStatus};
use truegreen_heal::RefusalCode;
use truegreen_runner::playwright::Args;
use truegreen_source::{Overlay, Workspace};
use truegreen_store::{Examined, ExaminedRecord, Store};

pub use self::document::{Edit, EditStatus, HealDocument, HealOutcome};
use self::inner::Inner;
use self::review::Decisions;
pub(crate) use self::review::{Proposal, Repair};
use crate::models::{ProviderName, choosing};
use crate::project::Project;
use crate::suite::Suite;
use crate::{Context, Effect, Operation};
pub use truegreen_heal::{PossibleBug, Refusal};
use truegreen_runner::Framework;

/// Repair the locators that drifted, and refuse to hide what broke. Changes no file unless told to.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct HealInput {
    /// The filters and flags of `playwright test`, `pytest` or `cypress run`.
    #[schemars(extend("x-positional" = "playwright"))]
    pub args: Vec<String>,
    /// The default goes by the files that are named, and then by the project.
    #[schemars(extend("x-value" = "NAME"))]
    pub framework: Option<Framework>,
    /// A suite that truegreen.config.yaml names.
    #[schemars(extend("x-value" = "NAME"))]
    pub suite: Option<String>,
    /// A profile that truegreen.config.yaml names.
    #[schemars(extend("x-value" = "NAME"))]
    pub profile: Option<String>,
    /// Apply the verified edits.
    pub yes: bool,
    /// Go on from an earlier heal without running again, or heal only what failed in a run. An id, a prefix of one, or `last`.
    #[schemars(extend("x-value" = "RUN"))]
    pub from: Option<String>,
    /// Apply this edit of the last heal, or of the one that `--from` names.
    #[schemars(extend("x-value" = "ID"))]
    pub accept: Vec<String>,
    /// Never offer this edit again.
    #[schemars(extend("x-value" = "ID", "x-agent" = false))]
    pub reject: Vec<String>,
    /// First learn what the locators found at this git revision, in a checkout of its own.
    #[schemars(extend("x-value" = "REF"))]
    pub learn_from: Option<String>,
    /// Use this Chromium in place of the configured one.
    #[schemars(extend("x-value" = "PATH"))]
    pub browser_path: Option<String>,
    /// Who picks where the matcher is unsure: `anthropic`, `openai`, `claude`, `codex`, `opencode`, `script`, `agent` (the caller, through `answer`) or `none`.
    #[schemars(extend("x-value" = "NAME"))]
    pub provider: Option<ProviderName>,
    /// The provider's model. For `script`, its file.
    #[schemars(extend("x-value" = "NAME"))]
    pub model: Option<String>,
    /// Also show what each failed assertion would have to become. Nothing applies that.
    pub suggest_assertions: bool,
}

/// What `--from` names.
enum Earlier {
    Heal(Box<ExaminedRecord>),
    Run(Box<Examined>),
}

fn wrong_call<T>(message: impl Into<String>, help: &str) -> Result<T> {
    Err(Problem::bad_argument(message, help))
}

pub struct Heal;

impl Operation for Heal {
    const NAME: &str = "heal";
    const EFFECT: Effect = Effect::RunsProjectCode;
    type Input = HealInput;
    type Output = HealDocument;

    fn perform(context: &Context, input: HealInput) -> Result<HealDocument> {
        let project = Project::open(context)?;
        let context = &choosing(context, &project, input.provider, input.model.as_deref())?;
        let shown = |mut heal: HealDocument| {
            heal.possible_bugs.take_if(|_| !input.suggest_assertions);
            heal
        };
        let decisions = Decisions { yes: input.yes, accept: &input.accept, reject: &input.reject };
        let names_edits = !input.accept.is_empty() || !input.reject.is_empty();
        let name = input.from.as_deref().or(names_edits.then_some("last"));
        if name.is_some() && (!input.args.is_empty() || input.suite.is_some()) {
            let help =
                "Leave out the filters and `--suite`, or start afresh without `--from`, `--accept` and `--reject`.";
            return wrong_call("An earlier heal or run already says which tests are meant.", help);
        }
        match name.map(|name| earlier(&project.store, name, names_edits)).transpose()? {
            Some(Earlier::Heal(_)) if input.learn_from.is_some() => wrong_call(
                "An earlier heal does not run again, so --learn-from would change nothing.",
                "Leave out `--from`.",
            ),
            Some(Earlier::Heal(record)) => {
                Proposal::of_record(&record)?.review_again(context, &project, &record, &decisions).map(shown)
            }
            Some(Earlier::Run(run)) if names_edits => {
                wrong_call(format!("Run {} is no heal, so it has no edits.", run.id), "`truegreen heal` proposes some.")
            }
            Some(Earlier::Run(run)) => heal_of_run(context, &project, &run, failed_tests(&run)?, &input).map(shown),
            None => {
                let suite = Suite::resolve(
                    &project,
                    &context.host.cwd,
                    input.suite.as_deref(),
                    &Framework::with(input.framework, &input.args),
                )?
                .under(&project, input.profile.as_deref())?;
                heal(context, &project, &suite, None, &input).map(shown)
            }
        }
    }
}

/// An inner run stands for the heal that it belongs to.
pub(crate) fn last_id(store: &Store) -> Result<RunId> {
    earlier(store, "last", true).map(|earlier| match earlier {
        Earlier::Heal(heal) => heal.record.id,
        Earlier::Run(run) => run.id,
    })
}

fn earlier(store: &Store, name: &str, wants_a_heal: bool) -> Result<Earlier> {
    let inner = store.inner_history()?;
    let heal_of = |id: &RunId| store.record(id).filter(|it| it.record.kind == RecordKind::Heal);
    let mut heals = inner.iter().filter_map(|summary| heal_of(&summary.run_id));
    let id: RunId = match name {
        "last" => {
            let run = store.history()?.into_iter().next().filter(|_| !wants_a_heal);
            match (heals.next(), run) {
                (Some(heal), run) if run.as_ref().is_none_or(|run| run.started_at < heal.record.created_at) => {
                    heal.record.id
                }
                (_, Some(run)) => run.run_id,
                _ => {
                    return Err(Problem::new(
                        "no-runs",
                        "This project has no earlier heal to go on from.",
                        "Start with `truegreen heal`.",
                    ));
                }
            }
        }
        _ => store.find(name)?,
    };
    if !inner.iter().any(|summary| summary.run_id == id) {
        return store.examine(&id).map(|run| Earlier::Run(Box::new(run)));
    }
    let heal = heal_of(&id).or_else(|| heals.find(|heal| heal.record.runs.iter().any(|run| run.run_id == id)));
    let unfinished =
        || Problem::new("unknown-run", format!("Run {id} belongs to no heal that came to its end."), "Heal again.");
    heal.map(|heal| Earlier::Heal(Box::new(heal))).ok_or_else(unfinished)
}

fn failed_tests(run: &Examined) -> Result<Vec<PlannedTest>> {
    let failed = run.verdict().tests.into_iter().filter(|test| test.status == TestStatus::Failed);
    let failed: Vec<PlannedTest> = failed.filter_map(|test| run.tally.planned(&test.id).cloned()).collect();
    if failed.is_empty() {
        return wrong_call(
            format!("No test failed in run {}.", run.id),
            "Leave out `--from` to look at the whole suite.",
        );
    }
    Ok(failed)
}

/// Runs `tests` as `run` ran them.
pub(crate) fn heal_of_run(
    context: &Context,
    project: &Project,
    run: &Examined,
    tests: Vec<PlannedTest>,
    input: &HealInput,
) -> Result<HealDocument> {
    let start = run.tally.start.as_ref().ok_or_else(|| Problem::internal("a run has tests and no start"))?;
    let (folder, args) = (project.root.join(&start.folder), Args::new(&start.args).widened());
    let suite = Suite::resolve(project, &folder, Some(&start.suite.name), &args.stored())?;
    let suite = suite.under(project, input.profile.as_deref().or(start.suite.profile.as_deref()))?;
    let browser_path = input.browser_path.clone().or(start.browser_path.clone());
    heal(context, project, &suite, Some(tests), &HealInput { browser_path, ..input.clone() })
}

fn heal(
    context: &Context,
    project: &Project,
    suite: &Suite,
    only: Option<Vec<PlannedTest>>,
    input: &HealInput,
) -> Result<HealDocument> {
    suite.inner_launch(context, project, Heal::NAME)?;
    let browser_path = context.browser(input.browser_path.as_deref())?;
    let rejected = review::rejected_ids(&project.store)?;
    let source = project.source()?.digest();
    let mut inner = Inner { context, project, suite, browser_path, runs: Vec::new() };
    if let Some(reference) = &input.learn_from {
        revision::learn(&mut inner, reference)?;
    }

    let workspace = Workspace::new(&project.root, Overlay::new());
    let (mut findings, mut ledger) = probing::probe(&mut inner, &workspace, only)?;
    let message = "This locator drifted, and its repair was rejected before.";
    ledger.drop_mends(RefusalCode::Rejected, message, |mend| rejected.contains(&mend.id()));
    let files = verification::verify(&mut inner, &workspace, &mut findings, &mut ledger)?;

    let decisions = Decisions { yes: input.yes, accept: &[], reject: &[] };
    let failures = findings.tests.values().filter_map(|test| test.failure.as_ref());
    let mut possible_bugs: Vec<PossibleBug> =
        failures.filter_map(|it| truegreen_heal::suggest(&workspace, it)).collect();
    possible_bugs.sort_by(|a, b| a.location.cmp(&b.location));
    for bug in &mut possible_bugs {
        [&mut bug.before, &mut bug.after].into_iter().for_each(|text| *text = context.redactor().redact(text));
    }
    Proposal::new(findings, &ledger, files, possible_bugs).review_first(&inner, source, &ledger, &decisions)
}
