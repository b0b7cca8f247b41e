//! Runs, plans and their progress.

use anstyle::Style;
use truegreen_evidence::text::{count, shorten};
use truegreen_evidence::{AppServer, Counts, Failure, Level, Outcome};
use truegreen_ops::plan::PlanDocument;
use truegreen_ops::run::RunDocument;
use truegreen_ops::status::StatusDocument;
use truegreen_ops::{Progress, RunStatus, StandbyStatus};

use super::findings::{Titles, whose};
use super::{BOLD, DIM, GREEN, Page, RED, YELLOW, safe, seconds, word};

pub(super) fn style_of(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Passed => GREEN,
        Outcome::Failed => RED,
        Outcome::Unproven => YELLOW,
        Outcome::Waiting => BOLD,
    }
}

pub(super) fn tally(counts: &Counts) -> String {
    let Counts { passed, failed, flaky, skipped, unfinished, .. } = *counts;
    let parts =
        [(failed, "failed"), (passed, "passed"), (flaky, "flaky"), (skipped, "skipped"), (unfinished, "unfinished")];
    let parts: Vec<String> =
        parts.iter().filter(|(number, _)| *number > 0).map(|(number, what)| format!("{number} {what}")).collect();
    if parts.is_empty() { "no tests".to_owned() } else { parts.join(", ") }
}

pub(super) fn full_title(project: &str, title: &str) -> String {
    if project.is_empty() { title.to_owned() } else { format!("[{project}] {title}") }
}

impl Page {
    pub(super) fn run(&mut self, run: &RunDocument, in_full: bool) {
        let titles: Titles = run.tests.iter().map(|test| (&test.id, full_title(&test.project, &test.title))).collect();
        self.line("");
        self.chosen(&run.chosen, &titles);
        self.logs(run, &titles);
        if in_full {
            self.decisions(&run.decisions);
        }
        run.question.iter().for_each(|question| _ = self.question(question));
        self.packs(run, &titles);
        let is_told =
            |it: &&Failure| run.packs.iter().any(|pack| Some(&pack.test) == it.test.as_ref() && pack.error.is_some());
        self.failures(&Vec::from_iter(run.failures.iter().filter(|it| !is_told(it)).cloned()), &titles, in_full);
        self.reasons(&run.reasons, &titles);
        let scope = if run.full || run.tests.is_empty() { "" } else { " · filtered" };
        let warm = if run.warm { " · warm" } else { "" };
        // A merge's own time says nothing of its tests.
        let time = if run.shards.is_empty() { format!(" · {}", seconds(run.duration_ms)) } else { String::new() };
        let details = format!("{}{time}{warm}{scope}", count(run.counts.assertions as usize, "assertion"));
        self.headline(run.outcome, run.status, &run.counts, &details);

        let mut remarks = super::environment::remarks(run, in_full);
        remarks.extend(run.exports.iter().map(|path| format!("export   {path}")));
        remarks.extend(super::goals::remarks(run));
        remarks.extend(run.browser_path.iter().map(|path| format!("browser  {path}, in place of the configured one")));
        remarks.extend(super::shards::remarks(run));
        match run.app_server {
            AppServer::Reused => remarks.push("server   was already running, so it may be serving other code".into()),
            AppServer::Kept => remarks.push("server   was kept from an earlier run".into()),
            _ => {}
        }
        let (accepted, off): (Vec<_>, Vec<_>) =
            run.reasons.iter().filter(|reason| reason.level == Level::Off).partition(|reason| reason.accepted);
        if !accepted.is_empty() || !off.is_empty() {
            remarks.push(format!("reasons  {} accepted, {} turned off", accepted.len(), off.len()));
        }
        remarks.extend(
            run.runner_exit
                .filter(|_| run.report_only)
                .map(|code| format!("exit     {code}, as Playwright's, because of --report-only")),
        );
        if !run.not_observed.is_empty() {
            remarks.push(format!("unseen   {}", run.not_observed.join(", ")));
        }
        remarks.push(match &run.receipt {
            Some(path) => format!("receipt  {path}"),
            None if run.status == RunStatus::Running => {
                format!("run      {0}; `truegreen result {0} --wait` waits for it", run.run_id)
            }
            None => format!("run      {}, which has no receipt", run.run_id),
        });
        for remark in remarks {
            self.line(format!("  {}", self.paint(DIM, &safe(&remark))));
        }
    }

    fn headline(&mut self, outcome: Outcome, status: RunStatus, counts: &Counts, details: &str) {
        let (label, tally) = match status {
            RunStatus::Running if *counts == Counts::default() => ("RUNNING".to_owned(), "setting up".to_owned()),
            RunStatus::Running => ("RUNNING".to_owned(), tally(counts)),
            RunStatus::Interrupted => (format!("{} (interrupted)", word(outcome).to_uppercase()), tally(counts)),
            RunStatus::Finished => (word(outcome).to_uppercase(), tally(counts)),
        };
        self.line(format!(
            "{} {}  {tally} · {details}",
            self.paint(BOLD, "truegreen:"),
            self.paint(style_of(outcome), &label)
        ));
    }

    fn packs(&mut self, run: &RunDocument, titles: &Titles) {
        for pack in &run.packs {
            let code = pack.error.as_ref().map(|it| self.paint(RED, &format!("✗ {}", safe(&it.code))));
            let place = pack.error.as_ref().and_then(|it| it.location.as_ref()).map(|at| self.place(at));
            let retry = (pack.attempt > 0).then(|| format!("(retry {})", pack.attempt));
            let heading = [code, place, Some(whose(Some(&pack.test), 1, titles)), retry];
            self.line(format!("  {}", heading.into_iter().flatten().collect::<Vec<_>>().join("  ")));
            pack.to_words(run.folder()).lines().for_each(|line| self.line(format!("    {line}")));
            if !pack.left_out.is_empty() {
                self.help("    ", "A larger `--max-tokens` shows more.");
            }
            self.line("");
        }
    }

    fn logs(&mut self, run: &RunDocument, titles: &Titles) {
        let Some(logs) = &run.logs else { return };
        if logs.is_empty() {
            self.line("  Nothing was printed.\n");
        }
        for log in logs {
            let title = log.test.as_ref().and_then(|test| titles.get(test)).map_or("outside the tests", String::as_str);
            let retry = if log.attempt > 0 { format!(", retry {}", log.attempt) } else { String::new() };
            self.line(self.paint(BOLD, &format!("── {}{retry}", safe(&shorten(title, 100)))));
            log.text.lines().for_each(|line| self.line(safe(line)));
            if log.omitted > 0 {
                self.line(self.paint(DIM, &format!("({} left out)", count(log.omitted as usize, "character"))));
            }
            self.line("");
        }
    }

    pub(super) fn status(&mut self, status: &StatusDocument) {
        if let Some(was_there) = status.standby_stopped {
            self.note(if was_there { "The standby has stopped." } else { "This project has no standby." });
            return;
        }
        self.headline(
            status.outcome,
            status.status,
            &status.counts,
            &format!("{} · run {}", seconds(status.duration_ms), status.run_id),
        );
        for test in &status.running {
            self.line(format!(
                "  now  {}  {}",
                self.place(&test.location),
                safe(&shorten(&full_title(&test.project, &test.title), 100))
            ));
        }
        for other in &status.others {
            self.line(format!("  also going: run {other}"));
        }
        if let Some(StandbyStatus { pid, ready, ports, exits_in_ms }) = &status.standby {
            let state = if *ready { "ready" } else { "not ready" };
            let servers: String = ports.iter().map(|port| format!(", keeps port {port}")).collect();
            let end = format!("it exits in {}, or with `truegreen cancel --standby`", seconds(*exits_in_ms));
            self.line(format!("  standby  process {pid}, {state}{servers}; {end}"));
        }
    }

    pub(super) fn plan(&mut self, plan: &PlanDocument) {
        if !plan.parts.is_empty() {
            return self.parts(plan);
        }
        for test in &plan.tests {
            let title = safe(&shorten(&full_title(&test.project, &test.title), 200));
            self.line(format!("  {}  {}  {title}", self.paint(DIM, test.id.as_str()), self.place(&test.location)));
        }
        self.failures(&plan.failures, &Titles::new(), true);
        let files: std::collections::HashSet<&str> = plan.tests.iter().map(|test| test.file.as_str()).collect();
        self.note(&format!("{} in {}.", count(plan.tests.len(), "test"), count(files.len(), "file")));
    }

    /// It starts on a line of its own, because the dot reporter leaves its line open.
    pub fn progress(&mut self, progress: &Progress) -> &mut Self {
        let elapsed = seconds(progress.elapsed.as_millis() as u64);
        self.line("");
        match progress.counts {
            _ if let Some((tried, all)) = progress.faults => {
                self.note(&format!("{tried} of {} tried, after {elapsed}.", count(all, "fault")))
            }
            Some(Counts { passed, failed, flaky, skipped, unfinished, .. }) => {
                let done = passed + failed + flaky + skipped;
                self.note(&format!(
                    "{done} of {} done, {failed} failed, after {elapsed}.",
                    count(done + unfinished, "test")
                ))
            }
            None => self.note(&format!("Still setting up, after {elapsed}.")),
        }
    }
}
