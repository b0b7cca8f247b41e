//! The executor of pytest and of Cypress. Each has a half inside the framework, and both speak the messages here.

mod classify;
mod install;
mod messages;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::process::{Command, ExitStatus, Stdio};

use serde_json::{Value, json};
use truegreen_evidence::paths::relative;
use truegreen_evidence::text::{shorten, word};
use truegreen_evidence::{
    Attempt, AttemptStatus, Fact, Failure, FailureClass, Level, Location, PlannedTest, Problem, Reason, Redactor,
    Result, Selection, TestId, Witness,
};

pub use self::install::{Tool, config_of};
use self::messages::{Ended, Message, Test, Thrown};
use crate::channel::CHANNEL_VARIABLE;
use crate::playwright::{Args, LONGEST_MESSAGE, Launch, Relabeller, keep_output, relabelled};
use crate::{Executor, Framework, Journal, Material, ObservedPlan, Outset, Question, Unredacted, refuse};

const PYTEST_USAGE_ERROR: i32 = 4;
const PYTEST_NO_TESTS: i32 = 5;

struct Known {
    id: TestId,
    declared: Location,
    attempts: u32,
}

pub struct Adapter {
    launch: Launch,
    tool: Tool,
    redactor: Redactor,
    /// By the framework's own keys.
    tests: HashMap<String, Known>,
    ids: HashSet<TestId>,
    errors: HashSet<String>,
    has_spoken: bool,
    is_planned: bool,
    is_finished: bool,
    is_red: bool,
    pub exit_code: Option<i32>,
    pub not_observed: BTreeSet<String>,
}

impl Adapter {
    pub fn new(launch: Launch, redactor: Redactor) -> Result<Self> {
        let framework = launch.args.framework();
        let tool = Tool::find(framework, &launch.folder, &launch.root, &launch.variables.iter().cloned().collect())?;
        let own = match framework {
            Framework::Cypress => &["a real Cypress: this adapter is unqualified", "screenshots"][..],
            _ => &[],
        };
        let guard = launch.surroundings.profile.as_ref().map(|_| "writes to other origins, which no guard stopped");
        let filter = launch.surroundings.secrets.as_ref().map(|_| "secrets in what the framework itself prints");
        let not_observed = own.iter().copied().chain(["requests", "the browser's console"]).chain(guard).chain(filter);
        Ok(Self {
            not_observed: not_observed.map(str::to_owned).collect(),
            launch,
            tool,
            redactor,
            tests: HashMap::new(),
            ids: HashSet::new(),
            errors: HashSet::new(),
            has_spoken: false,
            is_planned: false,
            is_finished: false,
            is_red: false,
            exit_code: None,
        })
    }

    fn framework(&self) -> Framework {
        self.launch.args.framework()
    }

    fn variable(&self, name: &str) -> Option<&str> {
        self.launch.variables.iter().find(|(it, _)| it == name).map(|(_, value)| value.as_str())
    }

    fn plan_test(&mut self, Test { key, file, titles, line }: Test, journal: &mut dyn Journal) -> Result<()> {
        // Under xdist each worker collects them all.
        if self.tests.contains_key(&key) {
            return Ok(());
        }
        let file = relative(&file, &self.launch.root);
        let mut id = TestId::new(&word(self.framework()), "", &file, &titles, 0);
        while !self.ids.insert(id.clone()) {
            id = id.twin();
        }
        let location = line.map_or(Location::start_of(&file), |place| place.within(&self.launch.root));
        self.tests.insert(key, Known { id: id.clone(), declared: location.clone(), attempts: 0 });
        let title = self.redactor.hide_known_values(&titles.join(" › "));
        journal.record(
            Witness::Runner,
            Fact::TestPlanned(PlannedTest { id, title, file, project: String::new(), location, support: false }),
        )
    }

    fn end_plan(&mut self, mut plan: ObservedPlan, journal: &mut dyn Journal) -> Result<()> {
        if std::mem::replace(&mut self.is_planned, true) {
            return Ok(());
        }
        // These variables are more arguments, which no receipt would show.
        let more: Vec<String> =
            self.variable("PYTEST_ADDOPTS").unwrap_or_default().split_whitespace().map(str::to_owned).collect();
        let is_narrowed = match self.framework() {
            Framework::Pytest => !Args::new(&more).of(Framework::Pytest).selection(&Args::default()).full,
            _ => self
                .launch
                .variables
                .iter()
                .any(|(name, _)| name.to_lowercase().replace('_', "").ends_with("specpattern")),
        };
        let selection = Selection { full: self.launch.selection.full && !is_narrowed, snapshots_waived: false };
        journal.record(Witness::Runner, Fact::Selection(selection))?;
        journal.record(Witness::Runner, Fact::PlanEnded)?;
        (plan.framework, plan.redraws_terminal) = (self.framework(), true);
        journal.planned(&plan)
    }

    fn failure(&self, error: &Thrown, test: Option<&Known>, redactor: &Redactor) -> Failure {
        let (class, help) = classify::of(error, test.is_some(), &self.tool);
        let message = shorten(redactor.redact(&error.message).trim(), LONGEST_MESSAGE) + &help;
        let location =
            error.at.as_ref().map(|place| place.within(&self.launch.root)).or(test.map(|it| it.declared.clone()));
        Failure { test: test.map(|it| it.id.clone()), class, message, location }
    }

    fn end_attempt(&mut self, mut ended: Ended, journal: &mut dyn Journal) -> Result<()> {
        let (mut spare, mut own) = (None, std::mem::take(&mut self.redactor));
        let typed = std::mem::take(&mut ended.typed);
        let (known, redactor) = (&self.tests[&ended.key], own.with_typed(&typed, &mut spare));
        let (test, attempt) = (known.id.clone(), known.attempts.saturating_sub(1));
        let is_relabelled = ended.status == AttemptStatus::Passed && ended.error.is_some() && !ended.expects_failure;
        ended.status = if is_relabelled { AttemptStatus::Failed } else { ended.status };
        let blank = Thrown { message: "The test failed and left no error.".into(), ..Thrown::default() };
        let raised = self.failure(ended.error.as_ref().unwrap_or(&blank), Some(known), redactor);
        let failure = (ended.status == AttemptStatus::Failed).then(|| raised.clone());
        let (status, trail, declared) = (ended.status, ended.trail.take(), known.declared.clone());
        self.is_red |= failure.is_some() && !ended.retriable;

        keep_output(Some((&test, attempt)), std::mem::take(&mut ended.output), redactor, journal)?;
        let observed = ended.observed(test.clone(), attempt, self.framework(), &raised, &self.launch.root);
        let checks = ended.checked_places(&self.launch.root);
        let assertions = checks.iter().filter(|it| !it.nested).map(|it| it.passed + it.failed).sum();
        let material = Material::Ending { status, failure: failure.clone().map(Box::new), trail, compared: Vec::new() };
        let Ended { retriable, duration_ms, slot, .. } = ended;
        let fact =
            Attempt { test: test.clone(), attempt, status, retriable, duration_ms, assertions, failure, checks, slot };
        journal.record(Witness::Worker, Fact::AttemptEnded(fact))?;
        if is_relabelled {
            let help =
                "Remove what writes to the report's outcome, as in `pytest_runtest_makereport`, and mend the failure."
                    .into();
            let reason = Reason { help, ..relabelled(Relabeller::TestCode) };
            journal.record(Witness::Worker, Fact::Reason(reason.at(declared, test.as_str()).of_test(&test)))?;
        }
        journal.observed(observed)?;
        journal.capture(Unredacted { test: &test, attempt, material, typed: &typed, redactor })?;
        self.redactor = own;
        Ok(())
    }

    fn readiness(&mut self, is_late: bool, journal: &mut dyn Journal) -> Result<Value> {
        journal.claim_ports(&[], &[])?;
        let (variables, base_url) =
            (self.launch.variables.iter().cloned().collect(), self.launch.surroundings.base_url.clone());
        let outset = Outset { variables, base_url, has_servers: false, tags: is_late.then(BTreeSet::new) };
        let is_ready = if self.launch.surroundings.has_checks { journal.readiness(outset)? } else { Some(true) };
        self.is_red |= is_ready == Some(false);
        Ok(json!(is_ready))
    }

    fn about_a_test(&mut self, key: &str, message: Message, journal: &mut dyn Journal) -> Result<Value> {
        let Some(known) = self.tests.get_mut(key) else {
            return refuse(journal, "its test is not in the plan").map(|()| Value::Null);
        };
        let (test, attempts, mut spare) = (known.id.clone(), known.attempts, None);
        match message {
            Message::Began { .. } => {
                known.attempts += 1;
                journal.record(Witness::Worker, Fact::AttemptStarted { test, attempt: attempts })?;
            }
            Message::Locators { typed, question, .. } => {
                let redactor = self.redactor.with_typed(&typed, &mut spare);
                return journal.answer(Question { test: &test, body: question, typed: &typed, redactor });
            }
            Message::Screenshot { typed, shot, is_last_try, .. } => {
                let (redactor, material) =
                    (self.redactor.with_typed(&typed, &mut spare), Material::Screenshot { shot, is_last_try });
                let attempt = attempts.saturating_sub(1);
                return journal
                    .capture(Unredacted { test: &test, attempt, material, typed: &typed, redactor })
                    .map(Value::from);
            }
            Message::Ended(ended) => self.end_attempt(*ended, journal)?,
            _ => {}
        }
        Ok(Value::Null)
    }
}

impl Executor for Adapter {
    fn command(&self, channel: &str) -> Command {
        let Launch { node, preload, folder, variables, args, surroundings, .. } = &self.launch;
        let package = preload.ancestors().nth(3).unwrap_or(preload);
        let mut command = Command::new(if self.framework() == Framework::Pytest { &self.tool.path } else { node });
        command.current_dir(folder).env_clear().envs(variables.iter().cloned()).env(CHANNEL_VARIABLE, channel);
        if self.framework() == Framework::Pytest {
            let theirs = self.variable("PYTHONPATH").into_iter().flat_map(std::env::split_paths);
            let paths = std::env::join_paths([package.join("python")].into_iter().chain(theirs));
            command.args(["-m", "pytest", "-p", "truegreen_pytest"]).env("PYTHONPATH", paths.unwrap_or_default());
            command.envs(surroundings.base_url.iter().map(|url| ("PYTEST_BASE_URL", url)));
        } else {
            command.arg(package.join("dist/cypress/run.js")).arg(&self.tool.path);
            command.envs(surroundings.base_url.iter().map(|url| ("CYPRESS_BASE_URL", url)));
        }
        self.launch.print_through(command.args(args.words()));
        command.stdin(Stdio::null());
        command
    }

    fn handshake(&self) -> Value {
        let Launch { root, locators, overlay, surroundings, is_inner, preload, .. } = &self.launch;
        let page_script = preload.with_file_name("../page/remote.js");
        json!({ "root": root, "locators": locators, "overlay": overlay, "masks": surroundings.masks, "picturesPasses": surroundings.pictures_passes, "isInner": is_inner, "pageScript": page_script })
    }

    fn receive(&mut self, message: Value, journal: &mut dyn Journal) -> Result<Value> {
        let (key, root) = (message["key"].as_str().map(str::to_owned), self.launch.root.clone());
        let Ok(message) =
            serde_json::from_value(message).inspect_err(|error| tracing::debug!(%error, "message refused"))
        else {
            return refuse(journal, "it is not one that our adapter sends").map(|()| Value::Null);
        };
        let from_root = |files: Vec<std::path::PathBuf>| Vec::from_iter(files.iter().map(|file| relative(file, &root)));
        self.has_spoken = true;
        match message {
            Message::Tools { versions } => journal.record(Witness::Runner, Fact::Tools { versions })?,
            Message::Ready { is_late } => return self.readiness(is_late, journal),
            Message::Tests { tests } => tests.into_iter().try_for_each(|test| self.plan_test(test, journal))?,
            Message::Planned { files, outputs, dropped } => {
                let dropped = dropped.iter().map(|place| place.within(&root)).collect();
                self.end_plan(
                    ObservedPlan {
                        loaded_files: from_root(files),
                        outputs: from_root(outputs),
                        dropped,
                        ..ObservedPlan::default()
                    },
                    journal,
                )?;
            }
            Message::Loaded { files } => journal.loaded(from_root(files)),
            Message::NotObserved { what } => _ = self.not_observed.insert(what),
            Message::Refused { message } => return Err(self.tool.refusal(&self.redactor.redact(&message))),
            Message::Error(error) if self.errors.insert(format!("{:?} {}", error.at, error.message)) => {
                self.is_red = true;
                journal.record(Witness::Runner, Fact::RunFailure(self.failure(&error, None, &self.redactor)))?;
            }
            Message::Error(_) => {}
            Message::Finished => {
                self.end_plan(ObservedPlan::default(), journal)?;
                self.is_finished = true;
                journal.record(Witness::Runner, Fact::ExecutorEnded)?;
            }
            message => return self.about_a_test(&key.unwrap_or_default(), message, journal),
        }
        Ok(Value::Null)
    }

    fn has_ended(&self) -> bool {
        self.is_finished
    }

    /// A run that the framework itself calls red is never green here.
    fn exited(&mut self, status: ExitStatus, journal: &mut dyn Journal) -> Result<()> {
        self.exit_code = status.code();
        let (name, is_pytest) = (word(self.framework()), self.framework() == Framework::Pytest);
        if is_pytest && !self.has_spoken {
            self.tool.version()?;
        }
        if is_pytest && status.code() == Some(PYTEST_USAGE_ERROR) && self.tests.is_empty() && !self.is_red {
            return Err(Problem::bad_argument(
                "pytest refused the arguments.",
                "Its own output says why. `pytest --help` lists its flags.",
            ));
        }
        if self.is_red
            || (self.is_finished && (status.success() || (is_pytest && status.code() == Some(PYTEST_NO_TESTS))))
        {
            return Ok(());
        }
        let fact = if self.is_finished {
            let message = format!("{name} failed the run ({status}) although no test failed.");
            Fact::Reason(Reason::new(
                "runner-failed",
                Level::Block,
                message,
                "Its own output may say why. A plugin can do this, as one for coverage does.",
            ))
        } else {
            let message = format!("{name} ended before its work did ({status}). Its own output may say why.");
            Fact::RunFailure(Failure { test: None, class: FailureClass::Crash, message, location: None })
        };
        journal.record(Witness::Supervisor, fact)
    }
}
