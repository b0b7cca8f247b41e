//! Starts one `playwright test` process and turns what it says into facts.

mod stops;
mod surroundings;
mod trials;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem::take;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};
use truegreen_evidence::paths::relative;
use truegreen_evidence::text::{plain, shorten};
use truegreen_evidence::{
    AppServer, Attempt, AttemptStatus, Fact, Failure, FailureClass, Level, Location, PlannedTest, Problem, Reason,
    Redactor, Result, Selection, Shard, TestId, Witness,
};

use self::stops::Stops;
use super::attempt::{LONGEST_MESSAGE, Relabeller, checked_places, describe, observation, origin, settle};
use super::messages::{Configured, Ended, Message, Planned, Printed, Test, Thrown};
use super::sharding::Whole;
use super::{Launch, Spares, classify};
use crate::schedule::Unit;
use crate::{
    Account, CheckState, Executor, Journal, Material, ObservedAttempt, ObservedPlan, Question, Unredacted, refuse,
};

const MOST_TESTS: usize = 1_000_000;

pub struct Playwright {
    launch: Launch,
    redactor: Redactor,
    configured: Configured,
    /// Our id and the place of each test, by Playwright's id.
    tests: HashMap<String, (TestId, Location)>,
    ids: HashSet<TestId>,
    /// Those that set up or clean up for others.
    support: HashSet<TestId>,
    stops: Stops,
    /// The ids of the tests of all shards, by Playwright's id.
    unsplit_ids: HashMap<String, TestId>,
    /// Playwright's ids of the tests that may be tried.
    trial_keys: HashMap<TestId, String>,
    whole: Option<Whole>,
    /// Those of the config's servers.
    ports: Vec<u16>,
    /// The ports of the servers that an earlier run left for this one.
    kept_ports: Vec<u16>,
    is_planned: bool,
    is_finished: bool,
    /// Whether something that we recorded accounts for Playwright's exit code not being 0.
    is_red: bool,
    has_flaky: bool,
    doubts_profile: bool,
    /// Something other than the loading of a spec went wrong before the plan.
    has_failed_to_start: bool,
    pub app_server: AppServer,
    /// What would have been worth starting early.
    pub used: Spares,
    pub exit_code: Option<i32>,
    pub not_observed: BTreeSet<String>,
}

impl Playwright {
    pub fn launch(&self) -> &Launch {
        &self.launch
    }

    pub fn new(launch: Launch, redactor: Redactor) -> Self {
        Self {
            launch,
            redactor,
            configured: Configured::default(),
            tests: HashMap::new(),
            ids: HashSet::new(),
            support: HashSet::new(),
            stops: Stops::default(),
            ports: Vec::new(),
            unsplit_ids: HashMap::new(),
            trial_keys: HashMap::new(),
            whole: None,
            kept_ports: Vec::new(),
            used: Spares::default(),
            is_planned: false,
            is_finished: false,
            is_red: false,
            has_flaky: false,
            doubts_profile: false,
            has_failed_to_start: false,
            app_server: AppServer::None,
            exit_code: None,
            not_observed: BTreeSet::new(),
        }
    }

    fn relative(&self, files: Vec<PathBuf>) -> Vec<String> {
        files.iter().map(|file| relative(file, &self.launch.root)).collect()
    }

    /// Also gives its key. A test that is described twice keeps its id.
    fn describe_test(&mut self, mut test: Test) -> Result<(String, PlannedTest)> {
        if self.ids.len() >= MOST_TESTS {
            let message = format!("The suite has more than the limit of {MOST_TESTS} tests.");
            return Err(Problem::new("too-many-tests", message, "Run a part of it, with a filter."));
        }
        let file = relative(&test.file, &self.launch.root);
        let case = self.launch.cases.files.get(&file);
        // A case with no page is of no project, so it is the same test with and without Playwright.
        case.is_some_and(|case| !case.needs_a_page).then(|| test.project.clear());
        let id = self.unsplit_ids.remove(&test.key).unwrap_or_else(|| {
            let mut id = TestId::new(
                if case.is_some() { "case" } else { "playwright" },
                &test.project,
                &file,
                &test.titles,
                test.repeat,
            );
            while !self.ids.insert(id.clone()) {
                id = id.twin();
            }
            id
        });
        let location = test.location.within(&self.launch.root);
        let title = self.redactor.hide_known_values(&test.titles.join(" › "));
        let project = self.redactor.hide_known_values(&test.project);
        Ok((test.key, PlannedTest { id, title, file, project, location, support: test.support }))
    }

    fn plan_test(&mut self, test: Test, journal: &mut dyn Journal) -> Result<()> {
        let (key, test) = self.describe_test(test)?;
        self.support.extend(test.support.then(|| test.id.clone()));
        self.tests.insert(key, (test.id.clone(), test.location.clone()));
        journal.record(Witness::Runner, Fact::TestPlanned(test))
    }

    fn see_unsplit(&mut self, test: Test) -> Result<()> {
        let (key, test) = self.describe_test(test)?;
        self.unsplit_ids.insert(key.clone(), test.id.clone());
        self.whole.get_or_insert_default().add(key, test, self.launch.part.as_ref());
        Ok(())
    }

    fn order(&mut self, mut units: Vec<Unit>, workers: usize, stops_early: bool, journal: &mut dyn Journal) -> Value {
        for unit in &mut units {
            unit.file = relative(unit.file.as_ref(), &self.launch.root);
            unit.project = self.redactor.hide_known_values(&unit.project);
        }
        json!((!self.launch.args.has("--shuffle")).then(|| journal.order(&units, workers, stops_early)))
    }

    fn end_plan(&mut self, planned: Planned, journal: &mut dyn Journal) -> Result<()> {
        self.is_planned = true;
        self.app_server = match (planned.servers, planned.servers_started) {
            _ if self.is_elsewhere() => AppServer::External,
            (0, _) if self.configured.base_url.is_some() => AppServer::External,
            (0, _) => AppServer::None,
            (servers, started) if started + self.kept_ports.len() < servers && !self.is_red => AppServer::Reused,
            _ if !self.kept_ports.is_empty() => AppServer::Kept,
            _ => AppServer::Started,
        };
        self.used.workers = planned.workers;
        let is_unnarrowed = planned.unfocused == 0 && planned.dropped.is_empty();
        let is_split = self.configured.shard.is_some_and(|(_, total)| total > 1);
        let selection =
            Selection { full: self.launch.selection.full && is_unnarrowed && !is_split, ..self.launch.selection };
        journal.record(Witness::Runner, Fact::Selection(selection))?;
        if let Some((index, total)) = self.configured.shard {
            let (whole, plan) = (self.whole.take(), self.launch.part.as_ref().map(|part| part.plan.clone()));
            let full = self.launch.is_full_unsplit && is_unnarrowed;
            let shard = Shard { index, total, plan, whole: whole.as_ref().map(Whole::set), full };
            journal.record(Witness::Runner, Fact::Shard(shard))?;
            if let Some(reason) = whole.and_then(|whole| whole.doubt()) {
                journal.record(Witness::Runner, Fact::Reason(reason))?;
            }
        }
        journal.record(Witness::Runner, Fact::PlanEnded)?;
        let mut missing_files =
            if self.tests.is_empty() { Vec::new() } else { self.launch.args.specs_not_among(&planned.files) };
        let mut loaded_files = self.relative(planned.files);
        let loaded: HashSet<&String> = loaded_files.iter().collect();
        let (cases, lost): (Vec<_>, Vec<_>) = self.launch.cases.files.iter().partition(|it| loaded.contains(it.0));
        // A version of Playwright that finds its files in another way must not drop the cases in silence.
        missing_files
            .extend(lost.iter().map(|it| it.0.clone()).filter(|_| self.launch.is_full_unsplit && !self.is_red));
        loaded_files.extend(cases.iter().flat_map(|it| it.1.texts.keys().cloned()));
        let writes_lines = |name: &String| matches!(name.as_str(), "dot" | "null" | "github");
        journal.planned(&ObservedPlan {
            framework: crate::Framework::Playwright,
            declared: planned
                .declared
                .map(|places| places.iter().map(|place| place.within(&self.launch.root)).collect()),
            missing_files,
            loaded_files,
            outputs: self.relative(self.configured.outputs.clone()),
            focused: planned.focused.iter().map(|place| place.within(&self.launch.root)).collect(),
            unfocused: planned.unfocused,
            dropped: planned.dropped.iter().map(|place| place.within(&self.launch.root)).collect(),
            servers_are_up: !self.has_failed_to_start,
            redraws_terminal: !self.configured.reporters.iter().all(writes_lines),
        })
    }

    fn end_attempt(
        &mut self,
        mut ended: Ended,
        test: TestId,
        declared: Location,
        journal: &mut dyn Journal,
    ) -> Result<()> {
        let mut settled = settle(&ended);
        let mut account = ended.seen.as_mut().and_then(|seen| seen.account.take());
        let case = self.launch.cases.files.get(&declared.file);
        if case.is_some()
            && settled.status == AttemptStatus::Passed
            && account.as_ref().is_none_or(|it| it.fault.is_some())
        {
            settled.status = AttemptStatus::Failed;
        }
        if let Some(account) = &mut account {
            ended.typed.append(&mut account.typed);
            case.is_some_and(|case| !case.needs_a_page).then(|| ended.trail = account.trail.take());
        }
        // A skipped case has nothing to say, and is no more judged as a script than any other.
        let account = account.or(case.map(|_| Account::default()));
        let witness = if ended.sent.is_some() { Witness::Worker } else { Witness::Runner };
        if settled.status == AttemptStatus::Passed && ended.seen.is_none() {
            self.not_observed.insert("workers".into());
            self.doubt_profile(journal)?;
        }
        let seen = ended.seen.as_ref();
        self.not_observed.extend(seen.iter().flat_map(|seen| seen.not_observed.clone()));
        let checks = seen.iter().flat_map(|seen| &seen.checks).map(|check| &check.facts);
        let counted = checks.filter(|check| !check.nested && check.state != CheckState::Pending);
        let assertions = account.as_ref().map_or(counted.map(|check| check.times).sum(), Account::assertions);
        self.is_red |= matches!(settled.status, AttemptStatus::Failed) && !ended.retriable;
        self.has_flaky |= settled.status == AttemptStatus::Passed && ended.attempt > 0;

        let root = &self.launch.root;
        let mut spare = None;
        let redactor = self.redactor.with_typed(&ended.typed, &mut spare);
        let mut failure = settled.failure(&ended, (&test, &declared), root, redactor);
        if let Some(account) = &account {
            failure = failure.and_then(|of_page| account.failure(&test, Some(of_page), redactor));
            account.keep_output((&test, ended.attempt), redactor, journal)?;
        }
        let failure = failure.map(|failure| self.stops.excuse(failure, &declared.file, ended.is_serial));
        for material in take(&mut ended.traces).into_iter().map(Material::Trace) {
            journal.capture(Unredacted {
                test: &test,
                attempt: ended.attempt,
                material,
                typed: &ended.typed,
                redactor,
            })?;
        }
        keep_output(Some((&test, ended.attempt)), take(&mut ended.output), redactor, journal)?;
        let (trail, compared, typed) = (ended.trail.take(), take(&mut ended.compared), take(&mut ended.typed));
        let material =
            Material::Ending { status: settled.status, failure: failure.clone().map(Box::new), trail, compared };
        let attempt = Attempt {
            slot: ended.slot,
            test: test.clone(),
            attempt: ended.attempt,
            status: settled.status,
            retriable: ended.retriable,
            duration_ms: ended.duration_ms,
            assertions,
            checks: account.as_ref().map_or_else(|| checked_places(&ended, root), |it| it.checks.clone()),
            failure,
        };
        journal.record(witness, Fact::AttemptEnded(attempt))?;
        if let Some(relabeller) = settled.relabelled_by {
            journal.record(witness, Fact::Reason(relabelled(relabeller).at(declared, test.as_str()).of_test(&test)))?;
        }
        let (attempt, duration_ms) = (ended.attempt, ended.duration_ms);
        let observed = ObservedAttempt { account, ..observation(ended, test.clone(), settled.status, root) };
        journal.trials().into_iter().for_each(|trials| trials.observed(&observed, duration_ms));
        journal.observed(observed)?;
        journal.capture(Unredacted { test: &test, attempt, material, typed: &typed, redactor }).map(drop)
    }

    fn fail_run(&mut self, error: Thrown, journal: &mut dyn Journal) -> Result<()> {
        let (was_red, message) = (std::mem::replace(&mut self.is_red, true), plain(&error.message));
        // The verdict has its own words for these two.
        if (message.starts_with("Error: No tests found") && self.tests.is_empty())
            || (message.starts_with("Testing stopped early") && was_red)
        {
            return Ok(());
        }
        let is_in_hook = self.configured.global_hooks.iter().any(|file| error.stack.contains(file));
        let failure = Failure {
            test: None,
            class: classify::of_run(&message, !self.is_planned && !is_in_hook),
            location: origin(&error).map(|place| place.within(&self.launch.root)),
            message: describe(&[error], &mut self.redactor),
        };
        self.has_failed_to_start |= failure.class != FailureClass::Load;
        journal.record(Witness::Runner, Fact::RunFailure(failure))
    }

    /// A mistake in the call is an error of ours, so that it exits 2 and leaves no run.
    fn startup_error(&mut self, error: Thrown, journal: &mut dyn Journal) -> Result<()> {
        static WRONG_CALL: LazyLock<Regex> = LazyLock::new(|| {
            let starts = r#"^error: |^Error: (--[a-z]|Project\(s\) |No projects matched|Unsupported browser|Cannot use --browser|Workers )"#;
            Regex::new(starts).expect("valid")
        });
        let message = self.redactor.redact(&error.message);
        let names_no_config = self.launch.args.has("--config") && message.ends_with(" does not exist");
        if origin(&error).is_none() && (WRONG_CALL.is_match(&message) || names_no_config) {
            let cause = message.split_once(": ").map_or(message.as_str(), |(_, cause)| cause).trim().replace('\n', " ");
            let help = "The command's `--help` lists our flags, and `npx playwright test --help` lists Playwright's.";
            return Err(Problem::bad_argument(format!("Playwright refused the arguments: {cause}"), help));
        }
        self.fail_run(error, journal)
    }
}

impl Executor for Playwright {
    fn command(&self, channel: &str) -> Command {
        self.launch.supervised(channel)
    }

    fn handshake(&self) -> Value {
        self.launch.settings()
    }

    fn receive(&mut self, message: Value, journal: &mut dyn Journal) -> Result<Value> {
        let message = match serde_json::from_value(message) {
            Ok(message) => message,
            Err(error) => {
                tracing::debug!(%error, "message refused");
                return refuse(journal, "it is not one that Playwright's preload sends").map(|()| Value::Null);
            }
        };
        let key = match &message {
            Message::Began { key, .. }
            | Message::Step { key, .. }
            | Message::Locators { key, .. }
            | Message::Network { key, .. }
            | Message::TestData { key, .. }
            | Message::Screenshot { key, .. }
            | Message::Models { key, .. } => Some(key),
            Message::Ended(ended) => Some(&ended.key),
            _ => None,
        };
        match (key.and_then(|key| self.tests.get(key)).cloned(), message) {
            (_, Message::StartupError(error)) => return self.startup_error(error, journal).map(|()| json!("print")),
            (_, Message::ClaimPorts { ports, reusable }) => {
                let Some(keeping) = journal.claim_ports(&ports, &reusable)? else { return Ok(false.into()) };
                (self.ports, self.kept_ports) = (ports, keeping.kept);
                return Ok(json!({ "keeps": keeping.keeps }));
            }
            (_, Message::Serve(server)) => {
                self.kept_ports.retain(|port| *port != server.port);
                return Ok(json!(journal.serve(server)));
            }
            (_, Message::Unsplit { tests }) => tests.into_iter().try_for_each(|test| self.see_unsplit(test))?,
            (_, Message::Split) => {
                let own = take(&mut self.whole.get_or_insert_default().own);
                return Ok(json!(self.launch.part.as_ref().map(|_| own)));
            }
            (_, Message::Order { units, workers, stops_early }) => {
                return Ok(self.order(units, workers, stops_early, journal));
            }
            (_, Message::Launched(browser)) => {
                let holds_a_secret = browser.args.iter().any(|word| self.redactor.redact(word) != *word);
                self.used.browser = self.used.browser.take().or(Some(browser).filter(|_| !holds_a_secret));
            }
            (_, Message::Configured(configured)) => {
                let variables = configured.variables.iter();
                self.redactor.learn_environment(variables.map(|(name, value)| (name.as_str(), value.as_str())));
                self.configured = configured;
            }
            (_, Message::Readiness { tags }) => return self.check_readiness(tags, journal),
            (_, Message::Device { device }) => journal.record(Witness::Worker, Fact::Device(device))?,
            (_, Message::Stopped(stopped)) => self.note_stop(stopped, journal)?,
            (_, Message::ProfileNotApplied) => self.doubt_profile(journal)?,
            (_, Message::NotObserved { what }) => drop(self.not_observed.insert(what)),
            (_, Message::Tests { tests }) => tests.into_iter().try_for_each(|test| self.plan_test(test, journal))?,
            (_, Message::Planned(planned)) => self.end_plan(planned, journal)?,
            (_, Message::Loaded { files }) => journal.loaded(self.relative(files)),
            (_, Message::Error(error)) => self.fail_run(error, journal)?,
            (_, Message::Finished { status, output }) => {
                keep_output(None, output, &mut self.redactor, journal)?;
                self.is_finished = status != "interrupted";
                if self.is_finished {
                    journal.record(Witness::Runner, Fact::ExecutorEnded)?;
                }
            }
            (_, Message::BeginTrials { tests, workers, app_urls }) => {
                return Ok(self.begin_trials(tests, workers, app_urls, journal));
            }
            (_, Message::NextTrial { lane }) => return Ok(self.next_trial(lane, journal)),
            (_, Message::TrialEnded { lane, attempts, was_worker_new }) => {
                self.end_trial(lane, attempts, was_worker_new, journal)?;
            }
            (None, _) => refuse(journal, "its test is not in the plan")?,
            (Some((test, _)), Message::Began { attempt, .. }) => {
                journal.record(Witness::Runner, Fact::AttemptStarted { test, attempt })?;
            }
            (Some((test, _)), Message::Locators { typed, question, .. }) => {
                let mut spare = None;
                let redactor = self.redactor.with_typed(&typed, &mut spare);
                return journal.answer(Question { test: &test, body: question, typed: &typed, redactor });
            }
            (Some((test, _)), Message::Models { typed, question, .. }) => {
                let mut spare = None;
                let redactor = self.redactor.with_typed(&typed, &mut spare);
                return journal.consult(Question { test: &test, body: question, typed: &typed, redactor });
            }
            (Some((test, _)), Message::Network { typed, question, .. }) => {
                let mut spare = None;
                let redactor = self.redactor.with_typed(&typed, &mut spare);
                let question = Question { test: &test, body: question, typed: &typed, redactor };
                return journal.trials().map_or(Ok(Value::Null), |trials| trials.answer(question));
            }
            (Some((test, _)), Message::TestData { question, .. }) => return journal.test_data(&test, question),
            (Some((test, _)), Message::Screenshot { attempt, typed, shot, is_last_try, .. }) => {
                let (mut spare, material) = (None, Material::Screenshot { shot, is_last_try });
                let redactor = self.redactor.with_typed(&typed, &mut spare);
                return journal
                    .capture(Unredacted { test: &test, attempt, material, typed: &typed, redactor })
                    .map(Value::from);
            }
            (Some((test, declared)), Message::Ended(ended)) => self.end_attempt(*ended, test, declared, journal)?,
            (Some((test, _)), Message::Step { attempt, name, passed, duration_ms, typed, .. }) => {
                let name = shorten(&self.redactor.with_typed(&typed, &mut None).redact(&name), LONGEST_MESSAGE);
                journal.record(Witness::Worker, Fact::StepEnded { test, attempt, name, passed, duration_ms })?;
            }
        }
        Ok(Value::Null)
    }

    fn has_ended(&self) -> bool {
        self.is_finished
    }

    /// A run that Playwright itself calls red is never green here.
    fn exited(&mut self, status: ExitStatus, journal: &mut dyn Journal) -> Result<()> {
        self.exit_code = status.code();
        if status.success() || self.is_red {
            return Ok(());
        }
        let fact = if !self.is_finished {
            let message = format!("Playwright ended by itself ({status}). Its own output may say why.");
            Fact::RunFailure(Failure { test: None, class: FailureClass::Crash, message, location: None })
        } else if self.has_flaky && self.configured.fails_on_flaky {
            let message = "A test passed only on a retry, and Playwright was told to fail on flaky tests.";
            Fact::Reason(Reason::new("runner-failed", Level::Block, message, "Mend the flaky tests."))
        } else {
            let message = format!("Playwright failed the run ({status}) although no test failed.");
            let help = "Its own output may say why. A reporter that throws, or that overrides the status, does this.";
            Fact::Reason(Reason::new("runner-failed", Level::Block, message, help))
        };
        journal.record(Witness::Supervisor, fact)
    }
}

pub(crate) fn keep_output(
    attempt: Option<(&TestId, u32)>,
    output: Printed,
    redactor: &mut Redactor,
    journal: &mut dyn Journal,
) -> Result<()> {
    if output.text.is_empty() && output.omitted == 0 {
        return Ok(());
    }
    let (text, left_out) = match &output.tail {
        Some(tail) => redactor.redact_ends(&output.text, tail),
        None => (redactor.redact(&output.text), 0),
    };
    journal.printed(attempt, text, output.omitted + left_out as u64)
}

pub(crate) fn relabelled(by: Relabeller) -> Reason {
    let (message, help) = match by {
        Relabeller::TestCode => (
            "The test failed, and its own code, a hook or a fixture then changed the result.",
            "Remove what writes to `testInfo.status` or `testInfo.errors`, and mend the failure.",
        ),
        Relabeller::Reporter => (
            "The test did not pass, and a reporter then changed the result.",
            "Remove what writes to the test or its result in the reporter, and mend the failure.",
        ),
    };
    Reason::new("result-relabelled", Level::Block, message, help)
}
