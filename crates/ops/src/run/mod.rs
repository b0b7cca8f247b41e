//! `run`: supervise a suite, judge it, and sign the result.

mod app_ports;
mod captures;
mod cases_first;
mod choice;
mod dealings;
mod detach;
mod document;
mod head_start;
mod narrow;
mod preflight;
mod session;
mod source_watch;
mod supervised;

use std::time::Instant;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::{Fact, Problem, Purpose, Result, RunPolicy};
use truegreen_runner::playwright::{Args, GoalMode, Launch};
use truegreen_runner::{AppUrl, Framework};
use truegreen_source::{Overlay, Workspace};

pub(crate) use self::cases_first::play_cases_first;
pub(crate) use self::choice::Choice;
use self::choice::Chooser;
pub use self::detach::DETACHED_COMMAND;
pub use self::document::{Phases, RunDocument};
use self::head_start::HeadStart;
pub(crate) use self::narrow::narrow;
pub(crate) use self::session::Locators;
use self::session::Ordering;
pub(crate) use self::supervised::Supervised;
use crate::assess::since::weakenings;
use crate::input::duration;
use crate::memory::Learning;
use crate::models::{ProviderName, choosing};
use crate::project::Project;
use crate::report::Exports;
use crate::requirements::Requirements;
use crate::shards::{OutFolder, PlanFile};
use crate::suite::Suite;
use crate::variables::Narrowing;
use crate::{Caller, Context, Effect, Notice, Operation};

/// Run the suite and the YAML cases, say whether the green is real, and sign a receipt.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct RunInput {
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
    /// Only the tests that link to this requirement.
    #[schemars(extend("x-value" = "ID"))]
    pub requirement: Vec<String>,
    /// Only the tests of changed requirements and of past defects.
    pub regression: bool,
    /// Files or folders of requirements, in place of the config's.
    #[schemars(extend("x-value" = "PATH", "x-agent" = false))]
    pub requirements: Vec<String>,
    /// Stop after this long, as in `90s` or `10m`, and leave the run unproven.
    #[schemars(extend("x-value" = "TIME"))]
    pub deadline: Option<String>,
    /// Start only once this address answers. Waits until the deadline, or for a minute.
    #[schemars(extend("x-value" = "URL"))]
    pub wait_for: Option<String>,
    /// Use this Chromium in place of the configured one. The receipt says so.
    #[schemars(extend("x-value" = "PATH"))]
    pub browser_path: Option<String>,
    /// Run the configured fixes of readiness checks that fail.
    pub apply_fixes: bool,
    /// Give the tests only the system's own variables, those that the config gives, and those of `--pass-env`.
    #[schemars(extend("x-agent" = false))]
    pub clean_env: bool,
    /// Let this variable through `--clean-env`.
    #[schemars(extend("x-value" = "NAME", "x-agent" = false))]
    pub pass_env: Vec<String>,
    /// Make warnings block.
    pub strict: bool,
    /// Also ask whether the tests were weakened since this git revision.
    #[schemars(extend("x-value" = "REF"))]
    pub since: Option<String>,
    /// `replay` calls no model, `record` works every goal out afresh, and `auto` those with no recording. The default is `auto`, and `replay` in CI.
    #[schemars(extend("x-value" = "MODE"))]
    pub goals: Option<GoalMode>,
    /// Who works goals out: `anthropic`, `openai`, `claude`, `codex`, `opencode`, `script`, `agent` (the caller, through `answer`) or `none`.
    #[schemars(extend("x-value" = "NAME"))]
    pub provider: Option<ProviderName>,
    /// The provider's model. For `script`, its file.
    #[schemars(extend("x-value" = "NAME"))]
    pub model: Option<String>,
    /// Exit as Playwright does. The verdict and the receipt still tell the truth.
    #[schemars(extend("x-agent" = false))]
    pub report_only: bool,
    /// Return once the run has started, and let it go on in the background.
    pub detach: bool,
    /// Use the processes that the last warm run left ready, and leave some for the next. An agent's default. Never in CI.
    pub warm: Option<bool>,
    /// Run one part of what `truegreen plan --shards N --out FILE` wrote.
    #[schemars(extend("x-value" = "FILE", "x-agent" = false))]
    pub plan: Option<String>,
    /// Which part of the plan, counting from 1.
    #[schemars(extend("x-value" = "I", "x-agent" = false))]
    pub part: Option<u32>,
    /// Also write the run to this folder, for `merge` or for keeping.
    #[schemars(extend("x-value" = "DIR", "x-agent" = false))]
    pub out: Option<String>,
    /// Also write `junit`, `ctrf`, `allure` or `sarif`, to PATH or into .truegreen/exports.
    #[schemars(extend("x-value" = "KIND[=PATH]", "x-agent" = false))]
    pub export: Vec<String>,
}

impl RunInput {
    fn words(&self) -> Vec<String> {
        Framework::with(self.framework, &self.args)
    }

    /// `--ui`, `--debug` and `--list` belong to Playwright alone and make no receipt.
    pub fn hands_over(&self) -> bool {
        Args::new(&self.words()).hand_over()
    }

    pub fn only_lists(&self) -> bool {
        Args::new(&self.args).has("--list")
    }

    fn launch(&self, context: &Context, project: &Project) -> Result<(Suite, Launch)> {
        let (mut suite, part) = match PlanFile::named(context, self.plan.as_deref(), self.part)? {
            Some((plan, index)) => plan.part(project, index, self).map(|(suite, part)| (suite, Some(part)))?,
            None => {
                let suite = Suite::resolve(project, &context.host.cwd, self.suite.as_deref(), &self.words())?;
                (suite.under(project, self.profile.as_deref())?, None)
            }
        };
        suite.narrowing = Narrowing::of(context, self.clean_env, &self.pass_env)?;
        let mut launch = Launch { part, ..suite.launch(context, project)? };
        if self.browser_path.is_some() || launch.install.is_some() {
            launch.browser_path = context.browser(self.browser_path.as_deref())?;
        }
        let usual =
            if context.is_ci() { GoalMode::Replay } else { project.config.goals.mode.unwrap_or(GoalMode::Auto) };
        launch.goals = self.goals.unwrap_or(usual);
        Ok((suite, launch))
    }
}

/// Gives the terminal to Playwright, and returns its exit code. None for a list of a suite with cases, which only
/// `plan` knows of.
pub fn hand_over(context: &Context, input: &RunInput) -> Result<Option<i32>> {
    let project = Project::open(context)?;
    let (_, launch) = input.launch(&choosing(context, &project, input.provider, input.model.as_deref())?, &project)?;
    let workspace = Workspace::new(&project.root, Overlay::new());
    let has_cases =
        || crate::cases::suite::gather(context, &project, &workspace, &launch).map(|it| !it.files.is_empty());
    if input.only_lists() && (launch.install.is_none() || has_cases()?) {
        return Ok(None);
    }
    if launch.install.is_none() {
        let message = "--ui and --debug are Playwright's, and these tests run without it.";
        return Err(Problem::bad_argument(message, "`truegreen serve` shows their runs in a browser."));
    }
    // From here on Playwright hears Ctrl-C itself, and we wait for it.
    if context.stop.requested().is_some() {
        return Ok(Some(130));
    }
    Ok(Some(launch.hand_over()?.code().unwrap_or(1)))
}

pub struct Run;

impl Operation for Run {
    const NAME: &str = "run";
    const EFFECT: Effect = Effect::RunsProjectCode;
    type Input = RunInput;
    type Output = RunDocument;

    fn perform(context: &Context, input: RunInput) -> Result<RunDocument> {
        run(context, input, false)
    }
}

/// `is_watching` is for a person who waits to hear of what they just mended.
pub(crate) fn run(context: &Context, input: RunInput, is_watching: bool) -> Result<RunDocument> {
    run_of(context, input, is_watching, None)
}

/// With a `choice`, it runs only those tests.
pub(crate) fn run_of(
    context: &Context,
    input: RunInput,
    is_watching: bool,
    choice: Option<Choice>,
) -> Result<RunDocument> {
    let started = Instant::now();
    let project = Project::open(context)?;
    let context = &choosing(context, &project, input.provider, input.model.as_deref())?;
    let deadline = input.deadline.as_deref().map(|text| duration("--deadline", text)).transpose()?;
    let app = input.wait_for.as_deref().map(AppUrl::parse).transpose()?;
    let (suite, mut launch) = input.launch(context, &project)?;
    if launch.args.hand_over() {
        let message = "--ui, --debug and --list hand over to Playwright and make no run.";
        return Err(Problem::bad_argument(message, "Use them on the command line, without `--format json`."));
    }
    let policy = project.policy(input.strict)?;
    let exports = Exports::named(context, &project, &input.export)?;
    if input.detach {
        return detach::start(context, &project, RunInput { detach: false, ..input });
    }
    let workspace = Workspace::new(&project.root, Overlay::new());
    let is_choosing = input.regression || !input.requirement.is_empty();
    // A mistake in the requirements is the gate's business, and keeps no plain run from starting.
    let is_needed = is_choosing || input.since.is_some() || !input.requirements.is_empty();
    let requirements = Requirements::if_named(context, &project, &input.requirements)
        .or_else(|problem| if is_needed { Err(problem) } else { Ok(Some(Requirements::default())) })?;
    let mut preamble =
        Vec::from_iter(requirements.as_ref().map(|it| Fact::Requirements { digests: it.catalog.digests() }));
    let none = Requirements::default();
    let chooser =
        Chooser { context, project: &project, suite: &suite, requirements: requirements.as_ref().unwrap_or(&none) };
    let asked =
        is_choosing.then(|| chooser.asked(&input.requirement, input.regression, input.since.as_deref())).transpose()?;
    if let Some(choice) = choice.or(asked) {
        preamble.push(Fact::Chosen { tests: chooser.pick(&choice, &mut launch, &workspace)? });
    }
    exports.clear(&suite.reference)?;
    let out = input.out.as_deref().map(|folder| OutFolder::clear(context, &project, folder)).transpose()?;
    let is_usually_warm = (is_watching || context.caller == Caller::Agent) && !context.is_ci();
    let head_start = if input.warm.unwrap_or(is_usually_warm && project.config.warm.auto) {
        HeadStart::warm(context, &project, &suite, &mut launch)?
    } else {
        HeadStart::cold(&project, &suite, &mut launch)?
    };
    let weakened = input
        .since
        .as_deref()
        .map(|reference| weakenings(&project, &workspace, reference, &policy, requirements.as_ref()))
        .transpose()?;
    let stated =
        RunPolicy { strict: input.strict, report_only: input.report_only, since: input.since, ..RunPolicy::default() };
    let mut learning = Learning::of_run(context, &project, &suite, head_start.standby.is_some());
    let mut supervised = Supervised {
        head_start: Some(head_start),
        stated,
        preamble,
        weakened: weakened.unwrap_or_default(),
        started,
        deadline,
        app,
        applies_fixes: input.apply_fixes,
        locators: learning.as_mut().map(|learning| learning as _),
        ..Supervised::new(context, &project, &suite, &workspace, launch, Purpose::Test)
    };
    if is_watching && supervised.ordering == Ordering::Fastest {
        supervised.ordering = Ordering::FailedFirst;
    }
    let run = supervised.run();
    learning.map(Learning::finish);
    let run = run?;
    crate::defect::reopen(context, &project, &run);
    out.map(|out| out.fill(&project.store, run.id())).transpose()?;
    // The verdict stands, whatever becomes of its copies.
    let lost = |problem: &Problem| {
        (context.notify)(Notice::Note(format!("The export failed. {} {}", problem.message, problem.help)))
    };
    let exports = exports.write(context, &project, run.id()).inspect_err(lost).unwrap_or_default();
    Ok(RunDocument { exports, ..RunDocument::of_sealed(context, &project.store, &run) })
}
