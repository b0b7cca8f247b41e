//! Documents as text for a terminal.

mod agent;
mod assess;
mod cases;
mod confirm;
mod defect;
mod environment;
pub mod findings;
mod gate;
mod goals;
mod heal;
pub mod history;
mod inspect;
mod prove;
mod records;
mod report;
mod run;
pub mod scan;
mod setup;
mod shards;
mod triage;
mod update;

use std::any::Any;
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use truegreen_evidence::paths::relative;
use truegreen_evidence::text::seconds;
pub use truegreen_evidence::text::{safe, word};
use truegreen_evidence::{Location, Problem};
use truegreen_ops::SourceLines;

use crate::terminal::Stream;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const GREEN: Style = AnsiColor::Green.on_default().bold();
const RED: Style = AnsiColor::Red.on_default().bold();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();

pub struct Page {
    stream: Stream,
    has_colour: bool,
    root: PathBuf,
    lines: SourceLines,
    cwd: PathBuf,
    text: String,
}

impl Page {
    pub fn new(stream: Stream, has_colour: bool, lines: SourceLines, cwd: PathBuf) -> Self {
        Self { stream, has_colour, root: lines.root.clone(), lines, cwd, text: String::new() }
    }

    pub fn print(&self) {
        self.stream.write(&self.text);
    }

    /// The line that sums up what was written, if there is one.
    pub fn verdict(&self) -> Option<&str> {
        self.text.lines().rev().find_map(|line| line.strip_prefix("truegreen: "))
    }

    /// `in_full` asks for whole error messages.
    pub fn document(&mut self, document: &dyn Any, in_full: bool) -> &mut Self {
        if let Some(run) = document.downcast_ref() {
            self.run(run, in_full);
        }
        self.if_it_is(document, Self::plan);
        self.if_it_is(document, Self::status);
        self.if_it_is(document, Self::answered);
        self.if_it_is(document, Self::history);
        self.if_it_is(document, Self::pruned);
        self.if_it_is(document, Self::verified);
        self.if_it_is(document, Self::assessed);
        self.if_it_is(document, Self::accepted);
        self.if_it_is(document, Self::proved);
        self.if_it_is(document, Self::confirmed);
        self.if_it_is(document, Self::heal);
        self.if_it_is(document, Self::triaged);
        self.if_it_is(document, Self::reported);
        self.if_it_is(document, Self::exported);
        self.if_it_is(document, Self::scanned);
        self.if_it_is(document, Self::inspected);
        self.if_it_is(document, Self::reproduced);
        self.if_it_is(document, Self::gate);
        self.if_it_is(document, Self::defects);
        self.if_it_is(document, Self::approved);
        self.if_it_is(document, Self::cleaned);
        self.if_it_is(document, Self::doctor);
        self.if_it_is(document, Self::initialised);
        self.if_it_is(document, Self::demo);
        self.if_it_is(document, Self::agent);
        self.if_it_is(document, Self::cases);
        self.if_it_is(document, Self::updated);
        self
    }

    fn if_it_is<T: Any>(&mut self, document: &dyn Any, render: fn(&mut Self, &T)) {
        if let Some(document) = document.downcast_ref() {
            render(self, document);
        }
    }

    pub fn error(&mut self, problem: &Problem) -> &mut Self {
        let place = problem.location.as_ref().map(|location| format!("{}: ", self.place(location))).unwrap_or_default();
        self.line(format!("{} {place}{}", self.paint(RED, "truegreen:"), safe(&problem.message)));
        self.help("  ", &problem.help);
        self
    }

    pub fn note(&mut self, note: &str) -> &mut Self {
        self.line(format!("{} {}", self.paint(BOLD, "truegreen:"), safe(note)));
        self
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text.push_str(line.as_ref().trim_end());
        self.text.push('\n');
    }

    fn help(&mut self, indent: &str, help: &str) {
        self.line(format!("{indent}{} {}", self.paint(BOLD, "→"), safe(help)));
    }

    fn paint(&self, style: Style, text: &str) -> String {
        if self.has_colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }

    /// From the current folder, so that a terminal can open it.
    fn place(&self, location: &Location) -> String {
        safe(&format!("{}:{}:{}", relative(&self.root.join(&location.file), &self.cwd), location.line, location.column))
    }
}
