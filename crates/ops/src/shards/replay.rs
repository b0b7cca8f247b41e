//! Writes the events of the shards that count into one log, so that the same frozen fold gives its outcome.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::PathBuf;

use truegreen_evidence::text::{count, some_of};
use truegreen_evidence::{
    AppServer, Digest, EVENTS_FILE, Event, Fact, IoContext, Level, Links, PlannedTest, Problem, Reason, Result, RunEnd,
    RunPolicy, RunStart, Selection, TestId, TestSet, TestStatus, Witness,
};
use truegreen_store::{EVIDENCE_FOLDER, NewRun, read_output};

/// What is kept of a sound shard between its check and its replay.
pub struct Contents {
    pub folder: PathBuf,
    pub events: Digest,
    pub start: RunStart,
    pub policy: RunPolicy,
    pub selection: Selection,
    pub end: RunEnd,
    pub tests: Vec<(PlannedTest, TestStatus)>,
}

/// A test that several shards ran, as they all do a set-up, counts as it went in the worst of them.
fn badness(status: TestStatus) -> Option<usize> {
    use TestStatus::*;
    [Skipped, Passed, Flaky, NotRun, Interrupted, Failed].iter().position(|other| *other == status)
}

pub struct Replay<'a> {
    run: &'a mut NewRun,
    is_strict: bool,
    /// The shard whose word on each test counts, by position.
    owners: HashMap<TestId, (usize, TestStatus)>,
    said: HashSet<(String, Option<TestId>, String)>,
    /// How many of the shards' runners came to their end.
    ended: usize,
}

impl<'a> Replay<'a> {
    pub fn new(run: &'a mut NewRun, is_strict: bool) -> Self {
        Self { run, is_strict, owners: HashMap::new(), said: HashSet::new(), ended: 0 }
    }

    pub fn record(&mut self, witness: Witness, mut fact: Fact) -> Result<()> {
        if let Fact::Reason(reason) = &mut fact {
            if !self.said.insert((reason.id.clone(), reason.test.clone(), reason.message.clone())) {
                return Ok(());
            }
            if self.is_strict && reason.level == Level::Warn {
                reason.level = Level::Block;
            }
        }
        self.run.record(witness, fact)?.map_or(Ok(()), |why| Err(Problem::internal(why)))
    }

    /// Gives the reasons to doubt that each test ran exactly once. `whole` is None where that is in doubt already.
    pub fn plan(&mut self, shards: &mut [&mut Contents], whole: Option<&TestSet>) -> Result<Vec<Reason>> {
        let mut doubled = Vec::new();
        for (position, shard) in shards.iter_mut().enumerate() {
            for (test, status) in std::mem::take(&mut shard.tests) {
                let owner = self.owners.entry(test.id.clone()).or_insert((position, status));
                let is_new = owner.0 == position;
                if badness(status) > badness(owner.1) {
                    *owner = (position, status);
                }
                if is_new {
                    self.record(Witness::Runner, Fact::TestPlanned(test))?;
                } else if !test.support {
                    doubled.push(format!("{} › {}", test.file, test.title));
                }
            }
        }
        self.record(Witness::Runner, Fact::PlanEnded)?;
        let ran = TestSet::of(self.run.tally().plan().filter(|test| !test.support).map(|test| &test.id));
        let help = "Each shard must see the same tests in the same order. Look for a filter, a shuffle or a reporter that differs.";
        let block = |code, message| Reason::new(code, Level::Block, message, help);
        let twice = format!("{} ran in more than one shard: {}.", count(doubled.len(), "test"), some_of(&doubled));
        let unaccounted = whole.filter(|whole| **whole != ran).map(|whole| {
            let message = format!(
                "The shards hold {}, which are not the {} that were split.",
                count(ran.tests, "test"),
                whole.tests
            );
            block("tests-unaccounted", message)
        });
        Ok((!doubled.is_empty()).then(|| block("tests-doubled", twice)).into_iter().chain(unaccounted).collect())
    }

    pub fn events(&mut self, position: usize, shard: &Contents) -> Result<()> {
        let path = shard.folder.join(EVENTS_FILE);
        let bytes = fs::read(&path).could_not("read", &path)?;
        if Digest::of(&bytes) != shard.events {
            return Err(Problem::new(
                "events-changed",
                format!("{} changed during the merge.", path.display()),
                "Merge again.",
            ));
        }
        let is_own = |this: &Self, test: &TestId| this.owners.get(test).is_some_and(|owner| owner.0 == position);
        for event in serde_json::Deserializer::from_slice(&bytes).into_iter() {
            let Event { witness, mut fact, .. } = event.map_err(Problem::internal)?;
            self.ended += usize::from(fact == Fact::ExecutorEnded);
            let counts = match &mut fact {
                Fact::AttemptStarted { test, .. } | Fact::StepEnded { test, .. } | Fact::Linked(Links { test, .. }) => {
                    is_own(self, test)
                }
                Fact::AttemptEnded(attempt) => {
                    attempt.slot.iter_mut().for_each(|slot| slot.shard = Some(position as u32 + 1));
                    is_own(self, &attempt.test)
                }
                Fact::Captured(capture) if is_own(self, &capture.test) => {
                    capture.file = capture.file.take().map(|file| self.copy(shard, &file)).transpose()?;
                    true
                }
                Fact::Reason(_)
                | Fact::RunFailure(_)
                | Fact::Device(_)
                | Fact::Decided(_)
                | Fact::GoalEnded(_)
                | Fact::Requirements { .. }
                | Fact::Tolerated { .. } => true,
                _ => false,
            };
            if counts {
                self.record(witness, fact)?;
            }
        }
        let printed = read_output(&shard.folder, |output| output.test.as_ref().is_none_or(|test| is_own(self, test)))?;
        printed.into_iter().try_for_each(|output| self.run.keep_output(output))
    }

    fn copy(&mut self, shard: &Contents, file: &str) -> Result<String> {
        let name = file.rsplit(['/', '\\']).next().unwrap_or_default();
        let path = shard.folder.join(EVIDENCE_FOLDER).join(name);
        self.run.keep_file(name, &fs::read(&path).could_not("read", &path)?)
    }

    pub fn end(mut self, shards: &[&mut Contents], source: &Digest) -> Result<()> {
        if self.ended >= shards.len() {
            self.record(Witness::Supervisor, Fact::ExecutorEnded)?;
        }
        let ends = || shards.iter().map(|shard| &shard.end);
        let common = ends().map(|end| &end.source).reduce(|a, b| if a == b { a } else { source });
        let least_sure_first = [AppServer::Reused, AppServer::External, AppServer::Kept, AppServer::Started];
        let end = RunEnd {
            interruption: ends().find_map(|end| end.interruption),
            source: common.unwrap_or(source).clone(),
            stands_for_end: ends().all(|end| end.stands_for_end),
            inputs: ends().flat_map(|end| end.inputs.clone()).collect(),
            app_server: least_sure_first
                .into_iter()
                .find(|it| ends().any(|end| end.app_server == *it))
                .unwrap_or_default(),
            runner_exit: None,
            not_observed: ends()
                .flat_map(|end| end.not_observed.clone())
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect(),
            warm: ends().any(|end| end.warm),
        };
        self.record(Witness::Supervisor, Fact::RunEnded(Box::new(end)))
    }
}
