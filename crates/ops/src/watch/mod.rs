//! `watch`: run again what a saved file reaches.

mod reach;
mod saves;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::text::{count, some_of};
use truegreen_evidence::{FailureClass, Problem, Result, RunId};
use truegreen_runner::playwright::Args;
use truegreen_source::{Overlay, Workspace, is_spec};
use truegreen_store::RunStatus;

use self::reach::specs_reached;
use self::saves::Saves;
use crate::heal::{Heal, HealInput};
use crate::plan::{PlanOutcome, list};
use crate::project::Project;
use crate::run::{RunDocument, RunInput, run};
use crate::suite::Suite;
use crate::table::schema_name;
use crate::{Context, Effect, Notice, Operation};

schema_name!(WatchSchema, "truegreen.watch/1");

/// Run the tests, then run again those that each saved file reaches, until stopped.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct WatchInput {
    /// The filters and flags of `playwright test`.
    #[schemars(extend("x-positional" = "playwright"))]
    pub args: Vec<String>,
    /// A suite that truegreen.config.yaml names.
    #[schemars(extend("x-value" = "NAME"))]
    pub suite: Option<String>,
    /// A profile that truegreen.config.yaml names.
    #[schemars(extend("x-value" = "NAME"))]
    pub profile: Option<String>,
    /// Offer repairs when a locator fails.
    pub heal: bool,
    /// Apply the verified edits of `--heal`.
    pub yes: bool,
    /// Look for changes twice a second, for a file system that sends no events.
    pub poll: bool,
    /// Use this Chromium in place of the configured one. The receipts say so.
    #[schemars(extend("x-value" = "PATH"))]
    pub browser_path: Option<String>,
    /// Make warnings block.
    pub strict: bool,
}

/// What `watch` did until it was stopped.
#[derive(Debug, Serialize, JsonSchema)]
pub struct WatchDocument {
    pub schema: WatchSchema,
    /// Oldest first.
    pub runs: Vec<RunId>,
}

pub struct Watch;

impl Operation for Watch {
    const NAME: &str = "watch";
    const EFFECT: Effect = Effect::RunsProjectCode;
    type Input = WatchInput;
    type Output = WatchDocument;

    fn perform(context: &Context, input: WatchInput) -> Result<WatchDocument> {
        if input.yes && !input.heal {
            return Err(Problem::bad_argument("--yes applies the edits of --heal.", "Write `watch --heal --yes`."));
        }
        let project = Project::open(context)?;
        let suite = Suite::resolve(&project, &context.host.cwd, input.suite.as_deref(), &input.args)?
            .under(&project, input.profile.as_deref())?;
        let mut saves = Saves::start(context, project, &suite, input.poll)?;
        let (specs, unfinished, mended, runs) = Default::default();
        let mut watcher = Watcher { context, input: &input, suite, specs, unfinished, mended, runs };
        // Only the first run's errors end it: they are of the call, and later ones are of a file that is being edited.
        watcher.run(None, true)?;
        while let Some(changed) = saves.next() {
            if let Err(Problem { message, help, .. }) = watcher.take_up(&changed) {
                watcher.note(format!("{message} {help}"));
            }
        }
        Ok(WatchDocument { schema: WatchSchema::Current, runs: watcher.runs })
    }
}

struct Watcher<'a> {
    context: &'a Context,
    input: &'a WatchInput,
    suite: Suite,
    /// The files of the tests that are watched. It is empty until they have loaded once.
    specs: BTreeSet<String>,
    /// Those of the last run, if it did not come to run them.
    unfinished: BTreeSet<String>,
    /// The files that the last heal had edits for.
    mended: BTreeSet<String>,
    runs: Vec<RunId>,
}

impl Watcher<'_> {
    fn note(&self, note: String) {
        (self.context.notify)(Notice::Note(note));
    }

    fn take_up(&mut self, changed: &[String]) -> Result<()> {
        let project = Project::open(self.context)?;
        let mended = std::mem::take(&mut self.mended);
        let may_heal = !changed.iter().all(|file| mended.contains(file));
        let which = format!("{} changed", some_of(changed));
        let Some(mut reached) = self.reached(&project, changed)? else {
            self.note(format!("{which}. Running all."));
            return self.run(None, may_heal);
        };
        reached.extend(self.unfinished.intersection(&self.specs).cloned());
        if reached.is_empty() {
            self.note(format!("{which}, and no watched test uses that."));
            return Ok(());
        }
        self.note(format!("{which}. Running {} of {}.", reached.len(), count(self.specs.len(), "file")));
        let filters = reached.iter().map(|spec| Args::filter_for(&project.root.join(spec), None)).collect();
        let is_narrower = reached != self.specs;
        self.run(is_narrower.then_some((reached, filters)), may_heal)
    }

    /// None where it cannot tell.
    fn reached(&mut self, project: &Project, changed: &[String]) -> Result<Option<BTreeSet<String>>> {
        let names_a_line = |filter: &&str| filter.rsplit_once(':').is_some_and(|(_, line)| line.parse::<u32>().is_ok());
        // Filters add up, so ours could only widen those that the suite has.
        let has_own_files = !Args::new(&project.config.suite(&self.suite.reference.name)?.args).filters().is_empty();
        if self.specs.is_empty() || has_own_files || Args::new(&self.input.args).filters().iter().any(names_a_line) {
            return Ok(None);
        }
        if changed.iter().any(|file| is_spec(file) && !self.specs.contains(file)) {
            let plan = list(self.context, project, &self.suite)?;
            if plan.outcome != PlanOutcome::Ready {
                return Ok(None);
            }
            self.specs = plan.tests.into_iter().map(|test| test.file).collect();
        }
        self.specs.retain(|spec| project.root.join(spec).exists());
        let workspace = Workspace::new(&project.root, Overlay::new());
        Ok(specs_reached(&workspace, &self.suite.reference.config, &self.specs, changed))
    }

    /// `only` is some specs with the filters that select them.
    fn run(&mut self, only: Option<(BTreeSet<String>, Vec<String>)>, may_heal: bool) -> Result<()> {
        let WatchInput { args, suite, profile, browser_path, strict, .. } = self.input;
        let mut args = Args::new(args);
        if let Some((_, filters)) = &only {
            args = args.without_files();
            args.append(filters);
        }
        let (args, suite, browser_path) = (args.words().to_vec(), suite.clone(), browser_path.clone());
        let is_all = only.is_none();
        self.unfinished = only.map_or_else(|| self.specs.clone(), |(specs, _)| specs);
        let ran = run(
            self.context,
            RunInput { args, suite, profile: profile.clone(), browser_path, strict: *strict, ..RunInput::default() },
            true,
        )?;
        if ran.failures.iter().all(|failure| failure.test.is_some()) && !ran.tests.is_empty() {
            self.unfinished.clear();
            if is_all {
                self.specs = ran.tests.iter().map(|test| test.file.clone()).collect();
            }
        }
        self.runs.push(ran.run_id.clone());
        let heal = self.heal_of(&ran).filter(|_| may_heal);
        (self.context.notify)(Notice::Ran(Box::new(ran)));
        match heal.map(|input| Heal::perform(self.context, input)) {
            Some(Ok(healed)) => {
                self.mended = healed.edits.iter().map(|edit| edit.location.file.clone()).collect();
                (self.context.notify)(Notice::Healed(Box::new(healed)));
            }
            Some(Err(Problem { message, help, .. })) => self.note(format!("{message} {help}")),
            None => {}
        }
        Ok(())
    }

    fn heal_of(&self, ran: &RunDocument) -> Option<HealInput> {
        let has_cause = ran.failures.iter().any(|failure| failure.class == FailureClass::Locator);
        (self.input.heal && has_cause && ran.status == RunStatus::Finished).then(|| HealInput {
            from: Some(ran.run_id.to_string()),
            yes: self.input.yes,
            ..HealInput::default()
        })
    }
}
