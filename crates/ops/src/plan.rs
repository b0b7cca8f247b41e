//! `plan`: the tests that a run would have.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::{Fact, Failure, Interruption, PlannedTest, Result, SuiteRef, Witness};
use truegreen_runner::playwright::{Output, Playwright};
use truegreen_runner::{Executor, Journal, supervise};

use crate::project::Project;
use crate::suite::Suite;
use crate::table::schema_name;
use crate::{Context, Effect, Operation};

schema_name!(PlanSchema, "truegreen.plan/1");

/// List the tests that a run would have, with their ids. Loads the config and the specs, and runs no test.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PlanInput {
    /// The filters and flags of `playwright test`.
    #[schemars(extend("x-positional" = "playwright"))]
    pub args: Vec<String>,
    /// A suite that truegreen.config.yaml names.
    #[schemars(extend("x-value" = "NAME"))]
    pub suite: Option<String>,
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
}

pub struct Plan;

impl Operation for Plan {
    const NAME: &str = "plan";
    const EFFECT: Effect = Effect::RunsProjectCode;
    type Input = PlanInput;
    type Output = PlanDocument;

    fn perform(context: &Context, input: PlanInput) -> Result<PlanDocument> {
        let project = Project::open(context)?;
        list(context, &project, &Suite::resolve(&project, &context.host.cwd, input.suite.as_deref(), &input.args)?)
    }
}

/// An inner run: it is not stored, and none of the user's reporters hears of it.
pub(crate) fn list(context: &Context, project: &Project, suite: &Suite) -> Result<PlanDocument> {
    let mut launch = suite.launch(context, project)?;
    launch.args.append(&["--list".to_owned(), "--reporter=null".to_owned()]);
    launch.output = Output::Discard;
    let full = launch.selection.full;
    let mut playwright = Playwright::new(launch, context.redactor());
    let mut listing = Listing::default();
    supervise(&mut playwright, &mut listing, &context.stop)?;
    let is_ready = playwright.has_ended() && listing.failures.is_empty() && !listing.tests.is_empty();
    Ok(PlanDocument {
        schema: PlanSchema::Current,
        outcome: if is_ready { PlanOutcome::Ready } else { PlanOutcome::Unproven },
        suite: suite.reference.clone(),
        full,
        tests: listing.tests,
        failures: listing.failures,
    })
}

#[derive(Default)]
struct Listing {
    tests: Vec<PlannedTest>,
    failures: Vec<Failure>,
}

impl Journal for Listing {
    fn record(&mut self, _witness: Witness, fact: Fact) -> Result<()> {
        match fact {
            Fact::TestPlanned(test) => self.tests.push(test),
            Fact::RunFailure(failure) => self.failures.push(failure),
            _ => {}
        }
        Ok(())
    }

    fn tick(&mut self) -> Option<Interruption> {
        None
    }
}
