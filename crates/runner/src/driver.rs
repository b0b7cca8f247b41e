//! A process that does one job at a time for us, on the same channel and with the same clean-up as a run.

use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Instant;

use serde_json::Value;
use truegreen_evidence::{Fact, Interruption, Result, Witness};

use crate::channel::CHANNEL_VARIABLE;
use crate::supervisor::TICK;
use crate::{Executor, Journal, Stage, Stop};

pub struct Driver {
    jobs: Option<Sender<Value>>,
    answers: Receiver<Value>,
    stop: Stop,
    supervisor: Option<JoinHandle<Result<()>>>,
}

impl Driver {
    pub fn start(node: PathBuf, script: PathBuf, variables: Vec<(String, String)>) -> Self {
        let ((jobs, its_jobs), (its_answers, answers), stop) = (mpsc::channel(), mpsc::channel(), Stop::default());
        let mut relay = Relay { node, script, variables, jobs: its_jobs, answers: its_answers, has_asked: false };
        let its_stop = stop.clone();
        let supervisor =
            std::thread::spawn(move || Stage::open()?.supervise(&mut relay, &mut Unrecorded, &its_stop).map(drop));
        Self { jobs: Some(jobs), answers, stop, supervisor: Some(supervisor) }
    }

    /// None if the process has ended, the time ran out or the caller stopped. It is then of no more use.
    pub fn ask(&mut self, job: Value, until: Instant, stop: &Stop) -> Result<Option<Value>> {
        let is_sent = self.jobs.as_ref().is_some_and(|jobs| jobs.send(job).is_ok());
        while is_sent && Instant::now() < until && stop.requested().is_none() {
            match self.answers.recv_timeout(TICK) {
                Ok(answer) => return Ok(Some(answer)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.stop.request_at_once();
        self.end().map(|()| None)
    }

    fn end(&mut self) -> Result<()> {
        self.jobs = None;
        self.supervisor.take().and_then(|supervisor| supervisor.join().ok()).unwrap_or(Ok(()))
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

/// Each message of the process is the answer to its last job, and a request for the next.
struct Relay {
    node: PathBuf,
    script: PathBuf,
    variables: Vec<(String, String)>,
    jobs: Receiver<Value>,
    answers: Sender<Value>,
    has_asked: bool,
}

impl Executor for Relay {
    fn command(&self, channel: &str) -> Command {
        let mut command = Command::new(&self.node);
        command.arg(&self.script).env_clear().envs(self.variables.iter().cloned()).env(CHANNEL_VARIABLE, channel);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(std::io::stderr());
        command
    }

    fn handshake(&self) -> Value {
        Value::Null
    }

    fn receive(&mut self, message: Value, _: &mut dyn Journal) -> Result<Value> {
        if std::mem::replace(&mut self.has_asked, true) {
            let _ = self.answers.send(message);
        }
        Ok(self.jobs.recv().unwrap_or_default())
    }

    fn has_ended(&self) -> bool {
        false
    }

    fn exited(&mut self, _: ExitStatus, _: &mut dyn Journal) -> Result<()> {
        Ok(())
    }
}

struct Unrecorded;

impl Journal for Unrecorded {
    fn record(&mut self, _: Witness, _: Fact) -> Result<()> {
        Ok(())
    }

    fn tick(&mut self) -> Option<Interruption> {
        None
    }
}
