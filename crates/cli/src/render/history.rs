//! The stored runs, and what keeps going wrong in them.

use truegreen_evidence::text::{count, shorten};
use truegreen_ops::history::{BrittleLocator, FlakyTest, HistoryDocument};
use truegreen_ops::{RunStatus, RunSummary};

use super::run::{full_title, style_of, tally};
use super::{DIM, Page, YELLOW, safe, seconds, word};

pub const NO_LOCATORS: &str = "No locator has needed a repair yet.";
pub const NO_FLAKY: &str = "No test has both passed and failed on the same source.";

/// Its label, its time, its counts, and its suite with its duration.
pub fn run_cells(run: &RunSummary) -> [String; 4] {
    let label = if run.status == RunStatus::Finished { word(run.outcome) } else { word(run.status) };
    let when = run.started_at.get(..19).unwrap_or(&run.started_at).replace('T', " ");
    let suite =
        run.suite.as_ref().map_or("", |suite| if suite.name == "default" { &suite.config } else { &suite.name });
    let profile = run.suite.as_ref().and_then(|suite| suite.profile.as_ref()).map(|name| format!(" under {name}"));
    let details = format!(
        "{}{} · {}",
        safe(&(suite.to_owned() + &profile.unwrap_or_default())),
        if run.full { "" } else { ", filtered" },
        seconds(run.duration_ms)
    );
    [label, format!("{when} UTC"), tally(&run.counts), details]
}

/// Its title, how often it flaked, and the first line of its failure.
pub fn flaky_cells(test: &FlakyTest) -> [String; 3] {
    let ways = [
        (test.passed_on_retry, "passed on a retry"),
        (test.failed_on_passing_source, "failed on source that also passed"),
    ];
    let ways: Vec<String> =
        ways.iter().filter(|(times, _)| *times > 0).map(|(times, way)| format!("{times} {way}")).collect();
    let failure = shorten(test.failure.message.lines().next().unwrap_or_default(), 200);
    [full_title(&test.project, &test.title), format!("Of {}: {}", count(test.runs, "run"), ways.join(", ")), failure]
        .map(|cell| safe(&cell))
}

impl Page {
    pub(super) fn history(&mut self, history: &HistoryDocument) {
        let (locators, flaky) = (history.locators.as_deref(), history.flaky.as_deref());
        if history.total == 0 && locators.is_none() && flaky.is_none() {
            self.note("There are no runs yet.");
        }
        for run in &history.runs {
            let [label, when, counts, details] = run_cells(run);
            let label = self.paint(style_of(run.outcome), &format!("{label:<11}"));
            self.line(format!("{}  {when}  {label}  {counts} · {}", run.run_id, self.paint(DIM, &details)));
        }
        locators.into_iter().flatten().for_each(|locator| self.brittle(locator));
        flaky.into_iter().flatten().for_each(|test| self.flaky(test));
        for (listed, note) in [(locators.map(<[_]>::len), NO_LOCATORS), (flaky.map(<[_]>::len), NO_FLAKY)] {
            if listed == Some(0) {
                self.note(note);
            }
        }
        let others = history.total - history.runs.len() - locators.map_or(0, <[_]>::len) - flaky.map_or(0, <[_]>::len);
        if others > 0 {
            let noun = if locators.is_none() && flaky.is_none() { "older run" } else { "other" };
            self.line(format!("… and {}. `--limit` shows more.", count(others, noun)));
        }
    }

    fn brittle(&mut self, locator: &BrittleLocator) {
        let times = self.paint(YELLOW, &count(locator.breaks.len(), "break"));
        self.line(format!("  {times}  {}  {}", self.place(&locator.location), safe(&locator.locator)));
        for broke in &locator.breaks {
            let when =
                self.paint(DIM, &format!("{} {:<8}", broke.at.get(..10).unwrap_or_default(), word(broke.status)));
            self.line(format!("      {when}  {} → {}", safe(&broke.before), safe(&broke.after)));
            self.line(format!("        {}", self.paint(DIM, &safe(&broke.why))));
        }
        self.help("      ", &locator.help);
        self.line("");
    }

    fn flaky(&mut self, test: &FlakyTest) {
        let [title, how_often, failure] = flaky_cells(test);
        self.line(format!("  {}  {}  {title}", self.paint(YELLOW, "flaky"), self.place(&test.location)));
        self.line(format!("      {how_often}."));
        let place =
            test.failure.location.as_ref().map(|location| format!(" at {}", self.place(location))).unwrap_or_default();
        self.line(format!("      {}{place}: {failure}", word(test.failure.class)));
        self.help("      ", &test.help);
        self.line("");
    }
}
