//! Takes a case's steps in order, and gives its account of them.

mod flow;
mod http;
mod judge;
mod keys;
mod ledger;
mod page;
mod program;
mod programs;
#[cfg(all(test, unix))]
mod tests;
mod variables;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;
use truegreen_evidence::text::{seconds, shorten};
use truegreen_evidence::{FailureClass, Location};
use truegreen_runner::{Account, Fault};

pub use self::http::{Request, Ruling};
pub(crate) use self::keys::key_bytes;
use self::ledger::{Ledger, Trail};
use self::program::Program;
use self::variables::Variables;
use crate::Case;
use crate::case::family;
use crate::checks::Check;
use crate::grammar::{Family, SELECTOR};
use crate::tree::Node;

const MOST_STEPS: u64 = 100_000;
const BETWEEN_LOOKS: Duration = Duration::from_millis(20);

/// The process that a case is played in.
pub trait Host {
    fn began(&mut self, _title: &str, _at: &Location) {}

    fn ended(&mut self, _failed: bool) {}

    /// `PageStep` in `js/playwright/cases/page.ts`. The error is the page's own.
    fn page(&mut self, _step: Value) -> Result<Value, String> {
        Err("There is no page, since Playwright has no part in this run.".into())
    }

    /// A process group was started or has ended. The host ends what is left if it dies.
    fn group(&mut self, _group: u32, _is_going: bool) {}

    fn is_stopping(&self) -> bool;
}

pub type Guard = Arc<dyn Fn(&Request) -> Ruling + Send + Sync>;

#[derive(Clone, Default)]
pub struct Setting {
    pub root: PathBuf,
    pub variables: BTreeMap<String, String>,
    pub base_url: Option<String>,
    pub may_run_commands: bool,
    /// In place of the case's own.
    pub time: Option<Duration>,
    pub guard: Option<Guard>,
}

/// Why a step did not pass.
struct Halt {
    fault: Fault,
    /// No retry and no `on_failure` gets past it.
    is_final: bool,
}

type Played<T = ()> = Result<T, Box<Halt>>;

fn halt(class: FailureClass, at: &Node, message: impl Into<String>) -> Box<Halt> {
    let fault = Fault { class: Some(class), message: message.into(), location: at.at.clone() };
    Box::new(Halt { fault, is_final: class == FailureClass::Load })
}

fn final_halt(class: FailureClass, at: &Node, message: impl Into<String>) -> Box<Halt> {
    Box::new(Halt { is_final: true, ..*halt(class, at, message) })
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Setup,
    Steps,
    Teardown,
}

struct Player<'a> {
    case: &'a Case,
    setting: &'a Setting,
    host: &'a mut dyn Host,
    part: Part,
    time: Duration,
    deadline: Instant,
    steps_taken: u64,
    variables: Variables<'a>,
    /// The last that was started comes last.
    programs: Vec<Program>,
    web: http::Client,
    /// A command or a request went wrong, and the case has yet to say that it expects so.
    unexamined: Option<Box<Halt>>,
    ledger: Ledger<'a>,
    trail: Trail,
    account: Account,
}

/// The case must have no mistakes.
pub fn play(case: &Case, setting: &Setting, host: &mut dyn Host) -> Account {
    let time = setting.time.unwrap_or(case.time());
    let mut player = Player {
        case,
        setting,
        host,
        part: Part::Setup,
        time,
        deadline: Instant::now() + time,
        steps_taken: 0,
        variables: Variables::new(setting),
        programs: Vec::new(),
        web: http::Client::default(),
        unexamined: None,
        ledger: Ledger::default(),
        trail: Trail::default(),
        account: Account::default(),
    };
    let fault = match case.first_command().filter(|_| !setting.may_run_commands) {
        Some(location) => {
            let message = "This case runs a command or reads a file, which over MCP and REST needs the config's consent. \
                           A person gives it with `cases: { allowExec: true }` in truegreen.config.yaml.";
            Some(Fault { class: Some(FailureClass::Environment), message: message.into(), location })
        }
        None => player.all_parts().err().map(|halt| halt.fault),
    };
    while let Some(program) = player.programs.pop() {
        player.put_away(program);
    }
    let Player { ledger, trail, mut account, .. } = player;
    ledger.settle(case, fault.is_none(), &mut account);
    Account { fault, trail: trail.finish(&setting.root), ..account }
}

/// It names no value, since a step's title is stored.
fn title(step: &Node) -> String {
    let check = step.get("assertion").or(step.get("condition"));
    let what = match check.and_then(|node| Some((Check::of(node)?, node))) {
        Some((check, node)) => {
            [check.name.as_str(), check.subject.key().and_then(|key| node.text(key.names)).unwrap_or_default()]
                .join(" ")
        }
        None if step.get("command").is_some() => step.each("command").map(|it| it.0).collect::<Vec<_>>().join(" "),
        None => {
            let in_words = step.get("ai_locator").and_then(|it| it.as_text().or(it.text("description")));
            let parts = ["method", "url", SELECTOR, "flow"].into_iter().filter_map(|key| step.text(key));
            parts.chain(in_words).collect::<Vec<_>>().join(" ")
        }
    };
    let own = format!("{} {}", step.text("action").unwrap_or_default(), what.lines().next().unwrap_or_default());
    shorten(step.text("name").unwrap_or(&own).trim(), 2_000)
}

impl<'a> Player<'a> {
    fn all_parts(&mut self) -> Played {
        let root = self.case.root();
        self.variables.declare(root)?;
        let main = self.settled(root.list("setup")).and_then(|()| {
            self.part = Part::Steps;
            self.settled(root.list("steps"))
        });
        (self.part, self.deadline, self.steps_taken) = (Part::Teardown, Instant::now() + self.time, 0);
        self.unexamined = None;
        // Each is tried, whatever became of those before it.
        let mut first = main;
        for step in root.list("teardown") {
            let earlier = if self.examines(step) { Ok(()) } else { self.settle() };
            let own = self.step(step);
            first = first.and(earlier).and(own);
        }
        first.and(self.settle())
    }

    fn settle(&mut self) -> Played {
        self.unexamined.take().map_or(Ok(()), Err)
    }

    fn settled(&mut self, steps: &'a [Node]) -> Played {
        self.steps(steps).and_then(|()| self.settle())
    }

    fn steps(&mut self, steps: &'a [Node]) -> Played {
        steps.iter().try_for_each(|step| {
            if !self.examines(step) {
                self.settle()?;
            }
            self.step(step)
        })
    }

    /// Whether it may yet look at how the last command or request went.
    fn examines(&self, step: &Node) -> bool {
        matches!(family(step), Some(Family::Assertion | Family::Flow)) || step.text("action") == Some("capture")
    }

    fn step(&mut self, step: &'a Node) -> Played {
        self.steps_taken += 1;
        if self.steps_taken > MOST_STEPS {
            return Err(final_halt(
                FailureClass::Timeout,
                step,
                format!("The case passed its limit of {MOST_STEPS} steps."),
            ));
        }
        self.go_on(step)?;
        let title = title(step);
        self.host.began(&title, &step.at);
        let position = self.trail.began(title, &step.at);
        let played = self.with_its_policy(step).map_err(|mut halt| {
            if let Some(cause) = self.unexamined.take().filter(|_| halt.fault.class.is_some()) {
                halt.fault.message += &format!("\n\nBefore it: {}", cause.fault.message);
            }
            halt
        });
        self.trail.ended(position, played.is_err());
        self.host.ended(played.is_err());
        played
    }

    fn act(&mut self, step: &'a Node) -> Played {
        match step.text("action").unwrap_or_default() {
            "exec" => self.exec(step)?,
            "launch" | "terminal" if step.get("command").is_some() => self.start(step)?,
            "keys" => self.type_keys(step)?,
            "close" => self.close(),
            "http" => self.request(step)?,
            "assert" => self.assert(step)?,
            "wait" => self.wait(step)?,
            "set" => self.variables.set_all(step.get("vars"))?,
            "if" => self.branch(step)?,
            "loop" => self.repeat(step)?,
            "for_each" => self.for_each(step)?,
            "call" => self.call(step)?,
            "retry" => self.retrying(Some(step), step, &|player| player.settled(step.list(crate::grammar::BODY)))?,
            // Playwright opens the browser when it is needed.
            "launch" | "capture" => {}
            action => self.on_page(action, step)?,
        }
        self.capture(step)
    }

    /// Fails once the run is stopping or the case's time is up.
    fn go_on(&self, at: &Node) -> Played {
        if self.part != Part::Teardown && self.host.is_stopping() {
            return Err(final_halt(FailureClass::Environment, at, "The run was stopped."));
        }
        if Instant::now() >= self.deadline {
            let message = format!(
                "The case did not end within {}. `meta.timeout` sets that.",
                seconds(self.time.as_millis() as u64)
            );
            return Err(final_halt(FailureClass::Timeout, at, message));
        }
        Ok(())
    }

    fn sleep(&self, time: Duration, at: &Node) -> Played {
        let until = Instant::now() + time;
        while let Some(left) = until.checked_duration_since(Instant::now()).filter(|left| !left.is_zero()) {
            std::thread::sleep(left.min(BETWEEN_LOOKS));
            self.go_on(at)?;
        }
        Ok(())
    }
}
