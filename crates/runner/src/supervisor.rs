//! The one loop of a run. Messages, the clock and the main process's exit all queue into it.

use std::collections::{HashMap, HashSet};
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use truegreen_evidence::{Fact, Interruption, Level, Problem, Reason, Result, Witness};

use crate::channel::{Arrival, Listener, Message, Welcome};
use crate::process::{Tree, is_alive, kill_group, status_of, was_killed};
use crate::{Executor, Journal, Lent};

pub(crate) const TICK: Duration = Duration::from_millis(100);

/// How long an interrupted framework gets for its teardown before everything is killed.
const TIME_TO_TEAR_DOWN: Duration = Duration::from_secs(10);

/// How long we wait for the last words of children that have exited or were killed.
const TIME_TO_DRAIN: Duration = Duration::from_secs(2);

/// A lent process that has not spoken by then is given up.
const TIME_TO_WAKE: Duration = Duration::from_secs(10);

/// The caller's wish to stop, from any thread.
#[derive(Clone, Default)]
pub struct Stop(Arc<StopState>);

#[derive(Default)]
struct StopState {
    first: OnceLock<(Interruption, Instant)>,
    is_urgent: AtomicBool,
    is_heeded: AtomicBool,
}

impl Stop {
    /// Asking again skips the teardown, unless it comes within a second: npx can deliver one Ctrl-C twice.
    /// Returns false if the work under way never asks, so that the caller has to end the process itself.
    pub fn request(&self, why: Interruption) -> bool {
        let (_, since) = self.0.first.get_or_init(|| (why, Instant::now()));
        if since.elapsed() > Duration::from_secs(1) {
            self.0.is_urgent.store(true, Ordering::SeqCst);
        }
        self.0.is_heeded.load(Ordering::SeqCst)
    }

    /// An interrupt, and a kill one tick later.
    pub(crate) fn request_at_once(&self) {
        self.request(Interruption::Cancel);
        self.0.is_urgent.store(true, Ordering::SeqCst);
    }

    pub fn requested(&self) -> Option<Interruption> {
        self.0.is_heeded.store(true, Ordering::SeqCst);
        self.0.first.get().map(|(why, _)| *why)
    }
}

pub(crate) fn runtime() -> Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Problem::internal)
}

fn spawn(command: Command) -> Result<Tree> {
    let program = std::path::PathBuf::from(command.get_program());
    Tree::spawn(command).map_err(|error| Problem::io("start", &program, &error))
}

/// How the executor's processes came to their end.
pub struct Ending {
    /// Why the run was cut short, if it was.
    pub interruption: Option<Interruption>,
    pub was_lent: bool,
}

/// The channel of a run. Its main process may boot early, and waits at its hello until `supervise` answers.
pub struct Stage {
    tree: Option<Tree>,
    listener: Listener,
    runtime: tokio::runtime::Runtime,
}

impl Stage {
    pub fn open() -> Result<Self> {
        let runtime = runtime()?;
        let listener = runtime.block_on(async { Listener::open() });
        let listener = listener.map_err(|error| Problem::io("open a socket in", &std::env::temp_dir(), &error))?;
        Ok(Self { tree: None, listener, runtime })
    }

    pub fn address(&self) -> &str {
        &self.listener.address
    }

    pub fn boot(&mut self, command: Command) -> Result<()> {
        self.tree = Some(self.runtime.block_on(async { spawn(command) })?);
        Ok(())
    }

    /// Should it turn out to be dead, the executor's own command is started in its place.
    pub fn borrow(&mut self, lent: Lent) {
        self.tree = Some(Tree::Lent(lent));
    }

    /// Runs the executor to its end. Nothing of a run that was cut short is left running, also after an error.
    pub fn supervise(mut self, executor: &mut dyn Executor, journal: &mut dyn Journal, stop: &Stop) -> Result<Ending> {
        self.runtime.block_on(async {
            let tree = self.tree.take().map_or_else(|| spawn(executor.command(&self.listener.address)), Ok)?;
            let mut supervisor = Supervisor {
                executor,
                journal,
                listener: &mut self.listener,
                tree,
                main: None,
                exit_code: None,
                peers: HashSet::new(),
                groups: HashMap::new(),
                departed: HashSet::new(),
                stopping: None,
                trouble: None,
            };
            let interruption = supervisor.run(stop).await?;
            Ok(Ending { interruption, was_lent: matches!(supervisor.tree, Tree::Lent(_)) })
        })
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.tree.iter_mut().for_each(Tree::kill);
    }
}

struct Supervisor<'a> {
    executor: &'a mut dyn Executor,
    journal: &'a mut dyn Journal,
    listener: &'a mut Listener,
    tree: Tree,
    /// The first peer to say hello.
    main: Option<usize>,
    /// What a lent main process said that it would exit with.
    exit_code: Option<i32>,
    /// The connections that have said hello and are still open.
    peers: HashSet<usize>,
    /// Process groups outside the tree's own, with the peer that started each.
    groups: HashMap<u32, usize>,
    /// The peers that exited in good order.
    departed: HashSet<usize>,
    stopping: Option<(Interruption, Instant)>,
    /// The first error. It stops the run, and nothing is recorded after it.
    trouble: Option<Problem>,
}

impl Supervisor<'_> {
    async fn run(&mut self, stop: &Stop) -> Result<Option<Interruption>> {
        let status = self.until_exit(stop).await;
        let exited_alone = self.stopping.is_none() && status.as_ref().is_ok_and(|&status| !was_killed(status));
        if !exited_alone {
            self.kill_everything();
        }
        self.drain().await;
        if exited_alone && self.executor.has_ended() {
            // What the user's own code chose to leave running stays, as it would without us.
            let abandoned = self.groups.iter().filter(|(_, peer)| !self.departed.contains(peer));
            abandoned.for_each(|(&group, _)| kill_group(group));
        } else {
            self.kill_everything();
        }

        if let Some(problem) = self.trouble.take() {
            return Err(problem);
        }
        if !exited_alone {
            return Ok(Some(self.stopping.map_or(Interruption::Killed, |(why, _)| why)));
        }
        // A runner that was told of the wish in an answer may exit before the next tick.
        if !self.executor.has_ended()
            && let Some(why) = stop.requested().or(self.journal.tick())
        {
            return Ok(Some(why));
        }
        self.executor.exited(status.map_err(Problem::internal)?, self.journal)?;
        Ok(None)
    }

    async fn until_exit(&mut self, stop: &Stop) -> std::io::Result<ExitStatus> {
        let mut ticks = tokio::time::interval(TICK);
        ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        let since = Instant::now();
        loop {
            tokio::select! {
                status = self.tree.wait() => return status,
                Some(arrival) = self.listener.arrivals.recv() => self.take(arrival),
                _ = ticks.tick() => self.tick(stop),
            }
            let Tree::Lent(lent) = &self.tree else { continue };
            match self.main {
                Some(main) if self.peers.contains(&main) => {}
                None if is_alive(lent.pid) && since.elapsed() < TIME_TO_WAKE => {}
                None if self.stopping.is_none() => {
                    tracing::debug!("the standby is gone");
                    self.tree.kill();
                    self.tree = Tree::spawn(self.executor.command(&self.listener.address))?;
                }
                _ => return Ok(status_of(self.exit_code)),
            }
        }
    }

    fn tick(&mut self, stop: &Stop) {
        let wish = stop.requested().or(self.journal.tick()).or(self.trouble.as_ref().map(|_| Interruption::Cancel));
        let must_kill = match (self.stopping, wish) {
            (Some((_, since)), _) => since.elapsed() > TIME_TO_TEAR_DOWN || stop.0.is_urgent.load(Ordering::SeqCst),
            (None, Some(why)) => {
                self.stopping = Some((why, Instant::now()));
                !self.tree.interrupt()
            }
            (None, None) => false,
        };
        if must_kill {
            self.kill_everything();
        }
    }

    fn kill_everything(&mut self) {
        self.tree.kill();
        self.groups.drain().for_each(|(group, _)| kill_group(group));
    }

    async fn drain(&mut self) {
        while !self.peers.is_empty() {
            match tokio::time::timeout(TIME_TO_DRAIN, self.listener.arrivals.recv()).await {
                Ok(Some(arrival)) => self.take(arrival),
                _ => return,
            }
        }
    }

    fn take(&mut self, arrival: Arrival) {
        let result = match arrival {
            Arrival::Message { peer, message, answer } => {
                self.answer(peer, message).map(|value| drop(answer.send(value)))
            }
            Arrival::Garbled if self.trouble.is_none() => refuse(self.journal, "it could not be read"),
            Arrival::Garbled => Ok(()),
            Arrival::Closed { peer } => {
                self.peers.remove(&peer);
                Ok(())
            }
        };
        if let Err(problem) = result {
            self.trouble.get_or_insert(problem);
        }
    }

    fn answer(&mut self, peer: usize, message: Message<Value>) -> Result<Value> {
        match message {
            Message::Hello => {
                self.peers.insert(peer);
                // The main process's groups last as long as the run.
                let main = *self.main.get_or_insert(peer);
                let groups = self.groups.iter().filter(|(_, owner)| **owner == main).map(|(group, _)| *group).collect();
                return Ok(json!(Welcome { groups, handshake: self.executor.handshake() }));
            }
            Message::GroupStarted(group) => drop(self.groups.insert(group, peer)),
            Message::GroupEnded(group) => drop(self.groups.remove(&group)),
            Message::Exiting(code) => self.exit_code = Some(code),
            Message::Goodbye => drop(self.departed.insert(peer)),
            Message::Tell(message) | Message::Ask(message) if self.trouble.is_none() => {
                tracing::trace!(peer, kind = message["type"].as_str(), "message");
                return self.executor.receive(message, self.journal);
            }
            Message::Tell(_) | Message::Ask(_) => {}
        }
        Ok(Value::Null)
    }
}

/// A message that fits nowhere may be a lost failure, so it blocks.
pub fn refuse(journal: &mut dyn Journal, why: &str) -> Result<()> {
    let reason = Reason::new(
        "event-refused",
        Level::Block,
        format!("An event was refused: {why}."),
        "Something in the test process talks to truegreen out of turn. If nothing of yours does, report this as a bug.",
    );
    journal.record(Witness::Supervisor, Fact::Reason(reason))
}
