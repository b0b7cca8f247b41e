//! The supervisor's half: it plans the cases, hands them out, and turns each account into facts.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::io::Write;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};
use truegreen_evidence::text::{safe, seconds};
use truegreen_evidence::{
    Attempt, AttemptStatus, Fact, Failure, FailureClass, Location, PlannedTest, Redactor, Result, Shard, Slot, TestId,
    TestSet, Witness,
};
use truegreen_runner::channel::CHANNEL_VARIABLE;
use truegreen_runner::playwright::{Launch, Output};
use truegreen_runner::{
    Account, Executor, Journal, Material, ObservedAttempt, ObservedPlan, Outset, Unredacted, refuse, write_patiently,
};

use super::selection::{Selection, is_named};
use super::{COMMAND, Done, Job, Message, Terms};
use crate::Case;

struct Turn {
    test: PlannedTest,
    attempt: u32,
    is_skipped: bool,
}

pub struct Alone {
    launch: Launch,
    selection: Selection,
    redactor: Redactor,
    queue: VecDeque<Turn>,
    /// By worker, with when each began.
    going: HashMap<u32, (Turn, u64)>,
    tags: BTreeSet<String>,
    /// The readiness checks that wait for the plan come second.
    checks_passed: usize,
    failures: u64,
    is_planned: bool,
    is_finished: bool,
    pub is_red: bool,
}

impl Alone {
    pub fn new(launch: Launch, redactor: Redactor) -> Result<Self> {
        Ok(Self {
            selection: Selection::of(&launch.args)?,
            launch,
            redactor,
            queue: VecDeque::new(),
            going: HashMap::new(),
            tags: BTreeSet::new(),
            checks_passed: 0,
            failures: 0,
            is_planned: false,
            is_finished: false,
            is_red: false,
        })
    }

    fn plan(&mut self, journal: &mut dyn Journal) -> Result<()> {
        let (is_named, mut plan) = (is_named(&self.launch.args), ObservedPlan::default());
        let mut all = Vec::new();
        for (file, source) in self.launch.cases.files.iter().filter(|(file, _)| is_named(&self.launch.root.join(file)))
        {
            let case = Case::of_texts(file, &source.texts);
            plan.loaded_files.extend(source.texts.keys().cloned());
            for mistake in case.mistakes.iter().take(20) {
                let message = self.redactor.redact(&format!("{} {}", mistake.message, mistake.help));
                let failure =
                    Failure { test: None, class: FailureClass::Load, message, location: mistake.location.clone() };
                self.is_red = true;
                journal.record(Witness::Runner, Fact::RunFailure(failure))?;
            }
            for repeat in
                (0..self.selection.repeats).filter(|_| case.mistakes.is_empty() && self.selection.takes(&case))
            {
                let (id, title) = (
                    TestId::new("case", "", file, &[case.title()], repeat),
                    self.redactor.hide_known_values(&case.title()),
                );
                let test = PlannedTest {
                    id,
                    title,
                    file: file.clone(),
                    project: String::new(),
                    location: Location::start_of(file),
                    support: false,
                };
                self.tags.extend(case.tags());
                all.push(Turn { test, attempt: 0, is_skipped: case.skip().is_some() });
            }
        }
        let (whole, part) = (TestSet::of(all.iter().map(|it| &it.test.id)), self.launch.part.as_ref());
        let (index, total) = self.selection.shard.unwrap_or((1, 1));
        let is_own = |(position, turn): &(usize, Turn)| {
            let home = part.and_then(|part| part.homes.get(&(String::new(), turn.test.file.clone())));
            home.copied().unwrap_or(*position as u32 % total + 1) == index
        };
        self.queue = all.into_iter().enumerate().filter(is_own).map(|(_, turn)| turn).collect();
        self.queue.iter().try_for_each(|it| journal.record(Witness::Runner, Fact::TestPlanned(it.test.clone())))?;
        let full = self.launch.selection.full && total == 1;
        journal.record(
            Witness::Runner,
            Fact::Selection(truegreen_evidence::Selection { full, snapshots_waived: false }),
        )?;
        if self.selection.shard.is_some() {
            let (plan, full) = (part.map(|part| part.plan.clone()), self.launch.is_full_unsplit);
            journal.record(Witness::Runner, Fact::Shard(Shard { index, total, plan, whole: Some(whole), full }))?;
        }
        journal.record(Witness::Runner, Fact::PlanEnded)?;
        plan.missing_files = if self.queue.is_empty() {
            Vec::new()
        } else {
            self.launch
                .args
                .specs_not_among(&Vec::from_iter(plan.loaded_files.iter().map(|it| self.launch.root.join(it))))
        };
        plan.redraws_terminal = self.launch.output != Output::Discard;
        journal.planned(&plan)
    }

    fn is_ready(&mut self, journal: &mut dyn Journal) -> Result<Option<bool>> {
        if !std::mem::replace(&mut self.is_planned, true) {
            self.plan(journal)?;
            journal.claim_ports(&[], &[])?;
        }
        let mut is_ready = Some(!self.launch.args.has("--list"));
        while is_ready == Some(true) && self.checks_passed < 2 && self.launch.surroundings.has_checks {
            let (variables, base_url) =
                (self.launch.variables.iter().cloned().collect(), self.launch.surroundings.base_url.clone());
            let tags = (self.checks_passed == 1).then(|| self.tags.clone());
            is_ready = journal.readiness(Outset { variables, base_url, has_servers: false, tags })?;
            self.checks_passed += usize::from(is_ready == Some(true));
        }
        if is_ready == Some(false) {
            self.is_red = true;
            self.queue.clear();
        }
        Ok(is_ready)
    }

    fn next(&mut self, worker: u32, journal: &mut dyn Journal) -> Result<Option<Job>> {
        while let Some(turn) = self.queue.pop_front() {
            let has_had_enough = self.selection.most_failures > 0 && self.failures >= self.selection.most_failures;
            journal
                .record(Witness::Runner, Fact::AttemptStarted { test: turn.test.id.clone(), attempt: turn.attempt })?;
            if has_had_enough || turn.is_skipped {
                let status = if turn.is_skipped { AttemptStatus::Skipped } else { AttemptStatus::NotRun };
                self.end(turn, status, Account::default(), 0, None, journal)?;
                continue;
            }
            let job =
                Job { file: turn.test.file.clone(), texts: self.launch.cases.files[&turn.test.file].texts.clone() };
            let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
            self.going.insert(worker, (turn, now));
            return Ok(Some(job));
        }
        Ok(None)
    }

    fn done(&mut self, worker: u32, done: Done, journal: &mut dyn Journal) -> Result<()> {
        let Some((turn, started_at_ms)) = self.going.remove(&worker) else {
            return refuse(journal, "its case was not going");
        };
        let status = match &done.account.fault {
            Some(_) if done.was_stopped => AttemptStatus::Interrupted,
            Some(_) => AttemptStatus::Failed,
            None => AttemptStatus::Passed,
        };
        self.end(
            turn,
            status,
            done.account,
            done.duration_ms,
            Some(Slot { worker, started_at_ms, shard: None }),
            journal,
        )?;
        done.was_stopped.then(|| self.queue.clear());
        Ok(())
    }

    fn end(
        &mut self,
        turn: Turn,
        status: AttemptStatus,
        mut account: Account,
        duration_ms: u64,
        slot: Option<Slot>,
        journal: &mut dyn Journal,
    ) -> Result<()> {
        let (test, attempt, is_failed) = (turn.test.id.clone(), turn.attempt, status == AttemptStatus::Failed);
        let retriable = attempt < self.selection.retries;
        self.print(&turn, status, duration_ms);
        if is_failed && retriable {
            self.queue.push_front(Turn { attempt: attempt + 1, ..turn });
        } else if is_failed {
            (self.failures, self.is_red) = (self.failures + 1, true);
        }
        let (mut spare, typed, trail) = (None, std::mem::take(&mut account.typed), account.trail.take());
        let redactor = self.redactor.with_typed(&typed, &mut spare);
        let failure = account.failure(&test, None, redactor).filter(|_| is_failed);
        account.keep_output((&test, attempt), redactor, journal)?;
        let material = Material::Ending { status, failure: failure.clone().map(Box::new), trail, compared: Vec::new() };
        let (assertions, checks) = (account.assertions(), account.checks.clone());
        let ended =
            Attempt { test: test.clone(), attempt, status, retriable, duration_ms, assertions, failure, checks, slot };
        journal.record(Witness::Worker, Fact::AttemptEnded(ended))?;
        journal.observed(ObservedAttempt::of_case(test.clone(), attempt, status, account))?;
        journal.capture(Unredacted { test: &test, attempt, material, typed: &typed, redactor }).map(drop)
    }

    fn print(&self, Turn { test, attempt, .. }: &Turn, status: AttemptStatus, duration_ms: u64) {
        let mark = match status {
            AttemptStatus::Passed => '✓',
            AttemptStatus::Failed => '✘',
            _ => '-',
        };
        let retry = if *attempt > 0 { format!(" (retry #{attempt})") } else { String::new() };
        let time = if duration_ms < 1_000 { format!("{duration_ms}ms") } else { seconds(duration_ms) };
        let line = format!("  {mark} {} › {}{retry} ({time})\n", safe(&test.file), safe(&test.title));
        let mut stream: Box<dyn Write> = match self.launch.output {
            _ if self.launch.args.has("--quiet") => return,
            Output::Inherit => Box::new(std::io::stdout()),
            Output::Stderr => Box::new(std::io::stderr()),
            Output::Discard => return,
        };
        let _ = write_patiently(&mut stream, line.as_bytes());
    }
}

impl Executor for Alone {
    fn command(&self, channel: &str) -> Command {
        let Launch { node, preload, folder, variables, .. } = &self.launch;
        let mut command = Command::new(node);
        command.arg(preload.with_file_name("../bin.js")).arg(COMMAND).current_dir(folder);
        command.env_clear().envs(variables.iter().cloned()).env(CHANNEL_VARIABLE, channel);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(std::io::stderr());
        command
    }

    fn handshake(&self) -> Value {
        let Launch { root, surroundings, cases, .. } = &self.launch;
        json!(Terms {
            root: root.clone(),
            base_url: surroundings.base_url.clone(),
            guard: surroundings.guard.clone(),
            may_run_commands: cases.may_run_commands,
            time_ms: self.selection.time_ms,
            workers: self.selection.workers,
        })
    }

    fn receive(&mut self, message: Value, journal: &mut dyn Journal) -> Result<Value> {
        match serde_json::from_value(message) {
            Ok(Message::Ready) => return self.is_ready(journal).map(|it| json!(it)),
            Ok(Message::Next { worker, last }) => {
                last.map(|done| self.done(worker, *done, journal)).transpose()?;
                return self.next(worker, journal).map(|job| json!(job));
            }
            Ok(Message::Finished) => {
                self.is_finished = true;
                journal.record(Witness::Runner, Fact::ExecutorEnded)?;
            }
            Err(_) => refuse(journal, "it is not one that the player of cases sends")?,
        }
        Ok(Value::Null)
    }

    fn has_ended(&self) -> bool {
        self.is_finished
    }

    fn exited(&mut self, status: ExitStatus, journal: &mut dyn Journal) -> Result<()> {
        if self.is_finished {
            return Ok(());
        }
        self.is_red = true;
        let message = format!("The process that plays the cases ended by itself ({status}).");
        journal.record(
            Witness::Supervisor,
            Fact::RunFailure(Failure { test: None, class: FailureClass::Crash, message, location: None }),
        )
    }
}
