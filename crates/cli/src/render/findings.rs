//! Failures and reasons, grouped by cause with the largest group first.

use std::collections::HashMap;

pub use truegreen_evidence::text::grouped;
use truegreen_evidence::text::{count, shorten};
use truegreen_evidence::{Failure, Level, Location, Reason, TestId};

use super::{BOLD, DIM, Page, RED, YELLOW, safe, word};

const MOST_FAILURES: usize = 10;
const MOST_MESSAGE_LINES: usize = 5;
const MOST_PLACES_A_CODE: usize = 5;

pub type Titles<'a> = HashMap<&'a TestId, String>;

/// "title", or "title and 3 more tests".
pub(super) fn whose(first: Option<&TestId>, tests: usize, titles: &Titles) -> String {
    let title = first.and_then(|test| titles.get(test)).map(|title| safe(&shorten(title, 100)));
    match (title, tests - 1) {
        (None, _) => String::new(),
        (Some(title), 0) => title,
        (Some(title), more) => format!("{title} and {}", count(more, "more test")),
    }
}

impl Page {
    pub(super) fn failures(&mut self, failures: &[Failure], titles: &Titles, in_full: bool) {
        // A failure of the surroundings is one failure, wherever each test ran into it.
        let groups = grouped(failures, |failure| {
            let place = failure.location.clone().filter(|_| failure.class.is_an_answer());
            (failure.class, place, failure.message.lines().next().map(str::to_owned))
        });
        for group in groups.iter().take(MOST_FAILURES) {
            let failure = group[0];
            let place =
                failure.location.as_ref().map(|location| format!("{}  ", self.place(location))).unwrap_or_default();
            let whose = whose(failure.test.as_ref(), group.len(), titles);
            self.line(format!("  {}  {place}{whose}", self.paint(RED, &format!("✗ {}", word(failure.class)))));
            let is_telling = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with(['╔', '║', '╚']);
            let summary = failure.message.lines().take_while(|line| !line.starts_with("Call log:")).filter(is_telling);
            let lines: Vec<&str> =
                if in_full { failure.message.lines().collect() } else { summary.take(MOST_MESSAGE_LINES).collect() };
            for line in lines {
                self.line(format!("      {}", safe(&shorten(line, if in_full { usize::MAX } else { 200 }))));
            }
            // A test whose time ran out in an action names the locator only in its log.
            let awaited = failure
                .message
                .lines()
                .map(|line| line.trim_start_matches([' ', '-']))
                .find(|line| line.starts_with("waiting for "));
            if let Some(line) = awaited.filter(|_| !in_full && failure.message.starts_with("Test timeout")) {
                self.line(format!("      {}", safe(&shorten(line, 200))));
            }
            match failure.message.lines().find(|line| line.contains("Executable doesn't exist")) {
                Some(line) if line.contains("ffmpeg") => self.help("      ", "Video needs Playwright's ffmpeg. Run `npx playwright install ffmpeg`, or set `video: 'off'`."),
                Some(_) => self.help("      ", "Run `npx playwright install`, or name a Chromium with --browser-path or TRUEGREEN_BROWSER_PATH. `truegreen doctor` looks for one."),
                None => {}
            }
            self.line("");
        }
        if groups.len() > MOST_FAILURES {
            let hidden: usize = groups[MOST_FAILURES..].iter().map(Vec::len).sum();
            self.line(format!(
                "  … and {}. `truegreen result --format json` has them all.\n",
                count(hidden, "more failure")
            ));
        }
    }

    pub(super) fn reasons(&mut self, reasons: &[Reason], titles: &Titles) {
        let mut kinds = grouped(reasons.iter().filter(|reason| reason.level != Level::Off), |reason| {
            (reason.level, reason.code.clone())
        });
        kinds.sort_by_key(|kind| kind[0].level);
        for kind in kinds {
            let (style, mark) = if kind[0].blocks() { (YELLOW, "?") } else { (BOLD, "!") };
            let heading = self.paint(style, &format!("{mark} {}", kind[0].code));
            let effect = if kind[0].blocks() { "blocks" } else { "warning" };
            let amount = if kind.len() > 1 { format!(", {} times", kind.len()) } else { String::new() };
            self.line(format!("  {heading}  {}", self.paint(DIM, &format!("{effect}{amount}"))));

            let causes = grouped(kind, |reason| reason.id.clone());
            let shown = &causes[..causes.len().min(MOST_PLACES_A_CODE)];
            for (position, cause) in shown.iter().enumerate() {
                let reason = cause[0];
                if let Some(location) =
                    reason.location.as_ref().filter(|at| reason.test.is_some() || (at.line, at.column) != (1, 1))
                {
                    let parts = [
                        self.place(location),
                        whose(reason.test.as_ref(), cause.len(), titles),
                        self.paint(DIM, &format!("id {}", &reason.id[..8])),
                    ];
                    self.line(format!(
                        "      {}",
                        parts.iter().filter(|part| !part.is_empty()).cloned().collect::<Vec<_>>().join("  ")
                    ));
                    self.source_line(location);
                }
                // Words that the next cause would repeat are said once, after the last of them.
                let next = shown.get(position + 1).map(|next| next[0]);
                if next.is_none() && causes.len() > shown.len() {
                    self.line(format!("      … and {}", count(causes.len() - shown.len(), "more place")));
                }
                if next.is_none_or(|next| next.message != reason.message) {
                    self.line(format!("      {}", safe(&reason.message)));
                }
                if next.is_none_or(|next| next.help != reason.help) {
                    self.help("      ", &reason.help);
                }
            }
            self.line("");
        }
    }

    pub(super) fn source_line(&mut self, location: &Location) {
        if let Some(line) = self.lines.at(location) {
            self.line(format!(
                "      {} {}",
                self.paint(DIM, &format!("{:>4} │", location.line)),
                safe(&shorten(&line, 140))
            ));
        }
    }
}
