//! Starts a test framework, listens to it, and ends all that it started.
//!
//! The [`Stage`] owns processes and the channel. An [`Executor`] turns one framework's messages into facts,
//! and a [`Journal`], which the caller provides, keeps them.

pub mod adapter;
mod cases;
pub mod channel;
mod driver;
mod framework;
mod lent;
mod observation;
pub mod playwright;
mod process;
pub mod schedule;
mod supervisor;
mod surroundings;
mod trials;
pub mod variables;
mod wait_for;
mod web_server;

use std::process::{Command, ExitStatus};

use serde_json::Value;
use truegreen_evidence::{Fact, Interruption, Redactor, Result, TestId, Witness};

pub use cases::{Account, CaseSource, Cases, Fault};
pub use driver::Driver;
pub use framework::Framework;
pub use lent::{Lent, write_patiently};
pub use observation::*;
pub use process::{is_alive, is_group_alive, kill_group};
pub use supervisor::{Ending, Stage, Stop, refuse};
pub use surroundings::{Attachment, Material, Outset, Surroundings, Unredacted};
pub use trials::{Grouped, Grouping, NextTrial, TrialAttempt, Trials};
pub use wait_for::{AppUrl, Waited};
pub use web_server::{Keeping, ServerFiles, Shutdown, WebServer};

/// One framework's half of a run.
pub trait Executor {
    /// The main process, told where the channel is.
    fn command(&self, channel: &str) -> Command;

    /// What a child is told when it connects.
    fn handshake(&self) -> Value;

    /// Takes a child's message and gives the answer, which is sent if the child asked for one.
    fn receive(&mut self, message: Value, journal: &mut dyn Journal) -> Result<Value>;

    /// Whether the framework has said that it came to its end.
    fn has_ended(&self) -> bool;

    /// Called once when the main process has exited and was not interrupted.
    fn exited(&mut self, status: ExitStatus, journal: &mut dyn Journal) -> Result<()>;
}

/// What a worker asks about a locator, a goal or a request. It holds page text as it is.
pub struct Question<'a> {
    pub test: &'a TestId,
    pub body: Value,
    /// What the test has typed so far. The redactor knows it.
    pub typed: &'a [String],
    pub redactor: &'a mut Redactor,
}

/// Where the facts of a run go. An error from any method stops the run.
pub trait Journal {
    fn record(&mut self, witness: Witness, fact: Fact) -> Result<()>;

    /// Called some ten times a second. Returns why the run should stop, if it should.
    fn tick(&mut self) -> Option<Interruption>;

    /// Redacted text that an attempt, or the run itself, printed.
    fn printed(&mut self, _attempt: Option<(&TestId, u32)>, _text: String, _omitted: u64) -> Result<()> {
        Ok(())
    }

    /// Takes the app's ports for this run, or returns None while another run has one of them. `reusable` are the
    /// servers on them that may outlast the run.
    fn claim_ports(&mut self, _ports: &[u16], _reusable: &[WebServer]) -> Result<Option<Keeping>> {
        Ok(Some(Keeping::default()))
    }

    /// Starts a server so that it outlasts the run. With None, the framework starts it as usual.
    fn serve(&mut self, _server: WebServer) -> Option<ServerFiles> {
        None
    }

    /// The order in which to start these, as positions. `stops_early` says that a failure may end the run.
    fn order(&mut self, _units: &[schedule::Unit], _workers: usize, _stops_early: bool) -> Option<Vec<usize>> {
        None
    }

    /// The plan is whole, and no test has started.
    fn planned(&mut self, _plan: &ObservedPlan) -> Result<()> {
        Ok(())
    }

    /// Project files that a worker loaded.
    fn loaded(&mut self, _files: Vec<String>) {}

    fn answer(&mut self, _question: Question) -> Result<Value> {
        Ok(Value::Null)
    }

    /// A question for, or about, a model.
    fn consult(&mut self, _question: Question) -> Result<Value> {
        Ok(Value::Null)
    }

    /// Whether the tests may start. None while the checks are being made.
    fn readiness(&mut self, _outset: Outset) -> Result<Option<bool>> {
        Ok(Some(true))
    }

    /// A question of the `testData` fixture.
    fn test_data(&mut self, _test: &TestId, _question: Value) -> Result<Value> {
        Ok(Value::Null)
    }

    /// Returns false if it should be taken again.
    fn capture(&mut self, _unredacted: Unredacted) -> Result<bool> {
        Ok(true)
    }

    /// Only a run that tries faults has them.
    fn trials(&mut self) -> Option<&mut dyn Trials> {
        None
    }

    /// All that a worker saw of an attempt that has just been recorded.
    fn observed(&mut self, _attempt: ObservedAttempt) -> Result<()> {
        Ok(())
    }
}
