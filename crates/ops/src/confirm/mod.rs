//! `confirm`: today's reproduction against the revisions before and after a fix.

mod command;
mod side;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::paths::relative;
use truegreen_evidence::{Level, Problem, Reason, RecordKind, Result, RunId};
pub use truegreen_prove::{ComparedTest, ConfirmOutcome, SideResult};
use truegreen_prove::{Comparison, compare, reproduction};
use truegreen_runner::Framework;
use truegreen_runner::playwright::{Args, config_in};
use truegreen_source::{files_in, git};

pub use self::side::Side;
use self::side::{Prepared, Today};
use crate::project::Project;
use crate::signed::Signed;
use crate::suite::Suite;
use crate::table::schema_name;
use crate::{Context, Effect, Notice, Operation};

/// With one run, a failure by chance would confirm any fix.
const USUAL_REPEAT: u32 = 2;
const MOST_REPEATS: u32 = 100;

schema_name!(ConfirmSchema, "truegreen.confirm/1");

/// Confirm that a fix fixes: today's test must fail on an assertion before it, and pass after it.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ConfirmInput {
    /// The spec that reproduces the bug, and any flags of `playwright test`.
    #[serde(default)]
    #[schemars(extend("x-positional" = "playwright", "x-value" = "SPEC"))]
    pub args: Vec<String>,
    /// The git revision that has the bug, such as `HEAD` or `main`.
    #[schemars(extend("x-value" = "REF"))]
    pub before: String,
    /// The revision that has the fix. The default is the working tree.
    #[schemars(extend("x-value" = "REF"))]
    pub after: Option<String>,
    /// Run each side this often. The default is 2.
    #[schemars(extend("x-value" = "N"))]
    pub repeat: Option<u32>,
    /// A shell command to run in each checkout before its tests, such as `npm run build`.
    #[schemars(extend("x-value" = "COMMAND", "x-agent" = false))]
    pub build: Option<String>,
    /// A suite that truegreen.config.yaml names.
    #[schemars(extend("x-value" = "NAME"))]
    pub suite: Option<String>,
    /// A profile that truegreen.config.yaml names.
    #[schemars(extend("x-value" = "NAME", "x-agent" = false))]
    pub profile: Option<String>,
    /// Use this Chromium in place of the configured one.
    #[schemars(extend("x-value" = "PATH"))]
    pub browser_path: Option<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Confirmation {
    pub outcome: ConfirmOutcome,
    pub before: Side,
    pub after: Side,
    pub tests: Vec<ComparedTest>,
    /// Why it is inconclusive.
    pub reasons: Vec<Reason>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ConfirmDocument {
    pub schema: ConfirmSchema,
    /// What `verify` takes.
    pub confirm_id: RunId,
    #[serde(flatten)]
    pub confirmation: Confirmation,
    /// Those of both sides, in order.
    pub runs: Vec<RunId>,
    /// The path of the signed copy of the results.
    pub report: String,
    pub receipt: String,
}

fn wrong_call<T>(message: impl Into<String>, help: &str) -> Result<T> {
    Err(Problem::bad_argument(message, help))
}

fn specs<'a>(args: &Args, project: &Project, suite: &Suite, files: &[&'a str]) -> Result<Vec<&'a str>> {
    let filters = args.filters();
    if filters.is_empty() {
        return wrong_call(
            "confirm needs the spec that reproduces the bug.",
            "Write `truegreen confirm tests/bug.spec.ts --before HEAD`.",
        );
    }
    if suite.args().framework() != Framework::Playwright {
        return wrong_call("confirm runs only Playwright's tests.", "Name a spec of Playwright's.");
    }
    if args.has("--only-changed") || args.has("--shard") {
        return wrong_call("--only-changed and --shard would choose other tests on each side.", "Name the spec alone.");
    }
    let mut specs = Vec::new();
    for filter in filters {
        let found = reproduction::specs(filter, &project.root, &suite.folder, files);
        if found.is_empty() {
            let help = "Name its file as it is in the working tree. One that git ignores is not seen.";
            return wrong_call(format!("No spec of this project matches {filter:?}."), help);
        }
        specs.extend(found);
    }
    let has_no_config = !project.root.join(&suite.reference.config).is_file();
    let beside =
        |spec: &&str| project.root.join(spec).ancestors().take_while(|it| *it != suite.folder).find_map(config_in);
    match specs.iter().filter(|_| has_no_config).find_map(beside).filter(|config| config.starts_with(&project.root)) {
        Some(config) => wrong_call(
            format!("There is no Playwright config here, and the spec has one: {}.", relative(&config, &suite.folder)),
            "Run confirm from that folder, or name it with `--config`.",
        ),
        None => Ok(specs),
    }
}

pub struct Confirm;

impl Operation for Confirm {
    const NAME: &str = "confirm";
    const EFFECT: Effect = Effect::RunsProjectCode;
    type Input = ConfirmInput;
    type Output = ConfirmDocument;

    fn perform(context: &Context, input: ConfirmInput) -> Result<ConfirmDocument> {
        let repeat = input.repeat.unwrap_or(USUAL_REPEAT);
        if !(1..=MOST_REPEATS).contains(&repeat) {
            return wrong_call(
                format!("--repeat takes a number from 1 to {MOST_REPEATS}."),
                "Leave it out to run each side twice.",
            );
        }
        let project = &Project::open(context)?;
        let before = (input.before.as_str(), git::resolve(&project.root, &input.before, "--before")?);
        let after = input
            .after
            .as_deref()
            .map(|name| git::resolve(&project.root, name, "--after").map(|it| (name, it)))
            .transpose()?;
        let suite = &Suite::resolve(project, &context.host.cwd, input.suite.as_deref(), &input.args)?
            .under(project, input.profile.as_deref())?;
        let launch = suite.inner_launch(context, project, Self::NAME)?;
        let files = files_in(&project.root, &project.root)?;
        let files: Vec<&str> = files.iter().map(String::as_str).collect();
        let specs = specs(&Args::new(&input.args), project, suite, &files)?;
        let browser_path = context.browser(input.browser_path.as_deref())?;
        let today =
            Today { context, project, suite, launch, files, specs, browser_path, build: input.build.as_deref() };

        let source = project.source()?.digest();
        // From here on, Ctrl-C waits for the checkouts to be removed.
        context.stop.requested();
        let mut sides = [Prepared::new(&today, "before", Some(before))?, Prepared::new(&today, "after", after)?];
        let mut doubts = Vec::new();
        for (side, word) in sides.iter_mut().zip(["Before", "After"]) {
            if doubts.is_empty() {
                let name = side.side.revision.as_deref().unwrap_or("the working tree");
                (context.notify)(Notice::Note(format!("{word}: running {name}, in a checkout of its own.")));
            }
            while doubts.is_empty() && side.runs.len() < repeat as usize {
                doubts = side.run()?;
            }
        }
        let [before, after] = sides;
        let Comparison { mut outcome, tests, mut reasons } = compare(&before.runs, &after.runs, doubts);
        if before.source == after.source && matches!(outcome, ConfirmOutcome::Confirmed | ConfirmOutcome::Regressed) {
            let message = "Both sides have the same source, so something else changed the result.";
            reasons.push(Reason::new(
                "same-source",
                Level::Block,
                message,
                "Look for data that one run leaves for the next.",
            ));
            outcome = ConfirmOutcome::Inconclusive;
        }

        let runs = [before.side.runs.clone(), after.side.runs.clone()].concat();
        let confirmation = Confirmation { outcome, before: before.side, after: after.side, tests, reasons };
        let Signed { id, report, receipt } =
            Signed::keep(context, &project.store, RecordKind::Confirm, source, &runs, &confirmation)?;
        Ok(ConfirmDocument { schema: ConfirmSchema::Current, confirm_id: id, confirmation, runs, report, receipt })
    }
}
