//! Which framework a suite is of, and which executor runs it.

use std::path::Path;

use truegreen_assess::may_hold_tests;
use truegreen_cases::alone::Alone;
use truegreen_evidence::{Fact, Interruption, Redactor, Result, TestId, Witness};
use truegreen_runner::adapter::config_of;
use truegreen_runner::playwright::{Args, Launch};
use truegreen_runner::{
    Executor, Framework, Journal, Keeping, ObservedAttempt, ObservedPlan, Outset, Stage, Stop, Unredacted, WebServer,
};
use truegreen_source::{files_in, is_case, is_of_cypress, is_of_pytest};

/// By the files that are named, and else by the project.
pub(crate) fn detect(root: &Path, folder: &Path, args: &Args) -> Framework {
    let names = |is_one: fn(&str) -> bool| args.words().iter().any(|word| !word.starts_with('-') && is_one(word));
    if names(|word| word.ends_with(".py") || word.contains(".py::")) {
        return Framework::Pytest;
    }
    if names(|word| word.split(',').any(is_of_cypress)) || args.has("--spec") {
        return Framework::Cypress;
    }
    let is_configured = |framework: &Framework| config_of(*framework, folder).is_some();
    let names_a_config = args
        .value("--config")
        .is_some_and(|it| folder.join(it).exists() && !it.ends_with(".ini") && !it.ends_with(".toml"));
    if is_configured(&Framework::Playwright) || names_a_config || names(|it| is_case(it) || it.contains(".spec.")) {
        return Framework::Playwright;
    }
    if is_configured(&Framework::Cypress) {
        return Framework::Cypress;
    }
    let files = files_in(folder, root).unwrap_or_default();
    let is_of_playwright = |file: &String| {
        may_hold_tests(file) && std::fs::read_to_string(root.join(file)).is_ok_and(|it| it.contains("playwright"))
    };
    let is_python = is_configured(&Framework::Pytest) || files.iter().any(|file| is_of_pytest(file));
    if is_python && !files.iter().any(is_of_playwright) { Framework::Pytest } else { Framework::Playwright }
}

/// By the name of a suite's config. One that has no such file goes by its framework's own name.
pub(crate) fn of_config(config: &str) -> Framework {
    match config.rsplit('/').next().unwrap_or(config) {
        name if name == "pytest" || [".ini", ".toml", ".cfg"].iter().any(|it| name.ends_with(it)) => Framework::Pytest,
        name if name.starts_with("cypress") => Framework::Cypress,
        _ => Framework::Playwright,
    }
}

/// Plays the cases of a full run of another framework, before that starts. Gives why the run stopped, if it did.
pub(crate) fn play_cases_first(
    launch: &Launch,
    redactor: &Redactor,
    journal: &mut dyn Journal,
    stop: &Stop,
) -> Result<Option<Interruption>> {
    if launch.cases.files.is_empty() || !launch.selection.full {
        return Ok(None);
    }
    let mut cases = Alone::new(Launch { args: Args::default(), ..launch.clone() }, redactor.clone())?;
    let interruption = Stage::open()?.supervise(&mut cases, &mut NotLast(journal), stop)?.interruption;
    Ok(interruption.or((!cases.has_ended()).then_some(Interruption::Killed)))
}

/// The journal of an executor that another follows, which alone says that the plan and the work are whole.
struct NotLast<'a>(&'a mut dyn Journal);

impl Journal for NotLast<'_> {
    fn record(&mut self, witness: Witness, fact: Fact) -> Result<()> {
        match fact {
            Fact::Selection(_) | Fact::PlanEnded | Fact::ExecutorEnded => Ok(()),
            fact => self.0.record(witness, fact),
        }
    }

    fn tick(&mut self) -> Option<Interruption> {
        self.0.tick()
    }

    fn printed(&mut self, attempt: Option<(&TestId, u32)>, text: String, omitted: u64) -> Result<()> {
        self.0.printed(attempt, text, omitted)
    }

    fn claim_ports(&mut self, ports: &[u16], reusable: &[WebServer]) -> Result<Option<Keeping>> {
        self.0.claim_ports(ports, reusable)
    }

    fn planned(&mut self, plan: &ObservedPlan) -> Result<()> {
        self.0.planned(plan)
    }

    fn readiness(&mut self, outset: Outset) -> Result<Option<bool>> {
        self.0.readiness(outset)
    }

    fn capture(&mut self, unredacted: Unredacted) -> Result<bool> {
        self.0.capture(unredacted)
    }

    fn observed(&mut self, attempt: ObservedAttempt) -> Result<()> {
        self.0.observed(attempt)
    }
}
