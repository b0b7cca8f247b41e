//! `plan`: the tests that a run would have.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_cases::alone::Alone;
use truegreen_evidence::{Fact, Failure, Interruption, PlannedTest, Problem, Result, SuiteRef, Witness};
use truegreen_runner::adapter::Adapter;
use truegreen_runner::playwright::{Output, Playwright};
use truegreen_runner::{Executor, Framework, Journal, Stage};
use truegreen_source::{Overlay, Workspace};

use crate::cases::suite::gather;
use crate::project::Project;
use crate::run::play_cases_first;
use crate::shards::{PlanFile, PlannedPart, split};
use crate::suite::Suite;
use crate::table::schema_name;
use crate::{Context, Effect, Operation};
use truegreen_runner::playwright::Args;

const MOST_SHARDS: u32 = 10_000;

schema_name!(PlanSchema, "truegreen.plan/1");

/// List the tests that a run would have, with their ids, or split them into shards. Loads the config and the specs, and runs no test.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PlanInput {
    /// The filters and flags of `playwright test` or `pytest`.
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
    /// Split them into this many parts that take about as long.
    #[schemars(extend("x-value" = "N"))]
    pub shards: Option<u32>,
    /// Write the parts to this file, for `truegreen run --plan FILE --part I`.
    #[schemars(extend("x-value" = "FILE"))]
    pub out: Option<String>,
    /// Take durations from the runs in this folder too, as written by `--out` on `run` or `merge`.
    #[schemars(extend("x-value" = "DIR"))]
    pub durations: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PlanOutcome {
    Ready,
    /// Something did not load, or no test was selected.
    Unproven,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct PlanDocument {
    pub schema: PlanSchema,
    pub outcome: PlanOutcome,
    pub suite: SuiteRef,
    /// Whether this is the whole suite.
    pub full: bool,
    pub tests: Vec<PlannedTest>,
    pub failures: Vec<Failure>,
    /// The parts, when `shards` was given.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<PlannedPart>,
    /// The file that they were written to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub out: Option<String>,
}

pub struct Plan;

impl Operation for Plan {
    const NAME: &str = "plan";
    const EFFECT: Effect = Effect::RunsProjectCode;
    type Input = PlanInput;
    type Output = PlanDocument;

    fn perform(context: &Context, input: PlanInput) -> Result<PlanDocument> {
        let project = Project::open(context)?;
        let suite = Suite::resolve(
            &project,
            &context.host.cwd,
            input.suite.as_deref(),
            &Framework::with(input.framework, &input.args),
        )?
        .under(&project, input.profile.as_deref())?;
        let wrong = |message| Err(Problem::bad_argument(message, "Write `plan --shards N --out FILE`."));
        let shards = match input.shards {
            None if input.out.is_none() && input.durations.is_empty() => return list(context, &project, &suite),
            None => return wrong("--out and --durations have a meaning only with --shards.".to_owned()),
            Some(_) if suite.args().framework() != Framework::Playwright => {
                return wrong("Only a Playwright suite can be split.".into());
            }
            Some(_) if suite.is_split() => return wrong("--shards takes the place of Playwright's --shard.".into()),
            Some(shards @ 1..=MOST_SHARDS) => shards,
            Some(_) => return wrong(format!("--shards takes a number from 1 to the limit of {MOST_SHARDS}.")),
        };
        // Only to name the files that differ, when the plan is refused later.
        let _ = project.store.create();
        let tree = project.source()?;
        let source = tree.digest();
        project.remember_tree(&source, &tree);
        let mut plan = list(context, &project, &suite)?;
        if plan.outcome == PlanOutcome::Ready {
            plan.parts = split(context, &project, &plan, shards, &input.durations);
            if let Some(file) = input.out {
                PlanFile::new(&project, &suite, input.args, source, plan.parts.clone()).write(&context.path(&file)?)?;
                plan.out = Some(file);
            }
        }
        Ok(plan)
    }
}

/// An inner run: it is not stored, and none of the user's reporters hears of it.
pub(crate) fn list(context: &Context, project: &Project, suite: &Suite) -> Result<PlanDocument> {
    let mut launch = suite.launch(context, project)?;
    let listing: &[&str] = match launch.args.framework() {
        Framework::Playwright => &["--list", "--reporter=null"],
        Framework::Pytest => &["--collect-only"],
        Framework::Cypress => {
            return Err(Problem::bad_argument(
                "Cypress cannot list its tests without running them.",
                "Name the specs to run.",
            ));
        }
    };
    launch.args = launch.args.without(&["--list"]);
    launch.args.append(&Vec::from_iter(listing.iter().map(|word| word.to_string())));
    launch.is_inner = true;
    launch.output = Output::Discard;
    let mut listing = Listing { is_full: launch.selection.full, ..Listing::default() };
    launch.cases = gather(context, project, &Workspace::new(&project.root, Overlay::new()), &launch)?;
    if launch.args.framework() == Framework::Pytest {
        let args = Args::new(&["--list".to_owned()]);
        play_cases_first(&launch, args, &context.redactor(), &mut listing, &context.stop)?;
    }
    let mut executor: Box<dyn Executor> = match launch.install {
        Some(_) => Box::new(Playwright::new(launch, context.redactor())),
        None if launch.args.framework() == Framework::Pytest => Box::new(Adapter::new(launch, context.redactor())?),
        None => Box::new(Alone::new(launch, context.redactor())?),
    };
    Stage::open()?.supervise(&mut *executor, &mut listing, &context.stop)?;
    let is_ready = executor.has_ended() && listing.failures.is_empty() && !listing.tests.is_empty();
    Ok(PlanDocument {
        schema: PlanSchema::Current,
        outcome: if is_ready { PlanOutcome::Ready } else { PlanOutcome::Unproven },
        suite: suite.reference.clone(),
        full: listing.is_full,
        tests: listing.tests,
        failures: listing.failures,
        parts: Vec::new(),
        out: None,
    })
}

#[derive(Default)]
struct Listing {
    is_full: bool,
    tests: Vec<PlannedTest>,
    failures: Vec<Failure>,
}

impl Journal for Listing {
    fn record(&mut self, _witness: Witness, fact: Fact) -> Result<()> {
        match fact {
            Fact::TestPlanned(test) => self.tests.push(test),
            Fact::Selection(selection) => self.is_full &= selection.full,
            Fact::RunFailure(failure) => self.failures.push(failure),
            _ => {}
        }
        Ok(())
    }

    fn tick(&mut self) -> Option<Interruption> {
        None
    }
}
