//! A scan: its grade and what to mend first, then each check.

use anstyle::Style;
use truegreen_evidence::text::{count, shorten};
use truegreen_ops::pages::scan::{
    BaselineStatus, Check, CheckStatus, PageFinding, Report, ScanDocument, ScanOutcome, ScannedPage, Severity,
};

use super::findings::grouped;
use super::{BOLD, DIM, GREEN, Page, RED, YELLOW, safe, seconds, word};

const MOST_OF_A_KIND: usize = 5;
const MOST_REMARKS: usize = 3;

fn style_of(severity: Severity) -> Style {
    match severity {
        Severity::Critical | Severity::High => RED,
        Severity::Medium => YELLOW,
        Severity::Low => BOLD,
    }
}

/// As in "Grade C (64 of 100) · 12 findings on 2 pages".
pub fn headline(scan: &Report) -> String {
    let Some((grade, score)) = scan.grade.zip(scan.score) else { return "No grade, since no check ran".to_owned() };
    let is_whole = scan.checks().all(|check| matches!(check.status, CheckStatus::Ran | CheckStatus::NotApplicable));
    let baseline = scan.baseline.map(|it| format!(" · {} new, {} fixed, {} unchanged", it.new, it.fixed, it.unchanged));
    format!(
        "Grade {} ({score} of 100{}) · {} on {}{}",
        word(grade),
        if is_whole { "" } else { ", for what could be checked" },
        count(scan.findings.len(), "finding"),
        count(scan.pages.len(), "page"),
        baseline.unwrap_or_default()
    )
}

pub fn first_to_mend(scan: &Report) -> impl Iterator<Item = &PageFinding> {
    scan.mend_first.iter().filter_map(|id| scan.findings.iter().find(|finding| finding.id == *id))
}

/// One check over all pages.
pub struct Summary<'a> {
    pub check: Check,
    pub state: String,
    pub is_clean: bool,
    pub remarks: Vec<&'a str>,
    /// By kind, the worst first.
    pub kinds: Vec<Vec<&'a PageFinding>>,
}

pub fn summaries(scan: &Report) -> Vec<Summary<'_>> {
    let summary = |check: Check| {
        let results: Vec<_> = scan.checks().filter(|result| result.check == check).collect();
        let mut kinds = grouped(scan.findings.iter().filter(|finding| finding.check == check), |finding| &finding.code);
        kinds.iter_mut().for_each(|kind| kind.sort_by_key(|finding| finding.status == Some(BaselineStatus::Unchanged)));
        kinds.sort_by_key(|kind| kind.iter().map(|finding| finding.severity).min());
        let found: usize = kinds.iter().map(Vec::len).sum();
        let all = |statuses: &[CheckStatus]| results.iter().all(|result| statuses.contains(&result.status));
        let is_whole = all(&[CheckStatus::Ran, CheckStatus::NotApplicable]);
        let state = match () {
            () if results.is_empty() => return None,
            () if all(&[CheckStatus::NotRun]) => "not run".to_owned(),
            () if all(&[CheckStatus::NotApplicable]) => "does not apply".to_owned(),
            () if is_whole && found == 0 => "clean".to_owned(),
            () => format!("{}{}", count(found, "finding"), if is_whole { "" } else { ", partly checked" }),
        };
        let remarks = grouped(results.iter().flat_map(|result| &result.remarks), |remark| *remark);
        Some(Summary {
            check,
            is_clean: state == "clean",
            state,
            remarks: remarks.iter().map(|same| same[0].as_str()).collect(),
            kinds,
        })
    };
    Check::ALL.into_iter().filter_map(|(_, check)| summary(check)).collect()
}

/// Where it is, unless that is just the one page that was scanned.
pub fn place(finding: &PageFinding, scan: &Report) -> String {
    let PageFinding { location, pages, .. } = finding;
    let script = Some(location.to_string())
        .filter(|_| finding.check == Check::Console && (location.line, location.column) != (1, 1));
    let frame = Some(format!("in the frame {}", location.file))
        .filter(|_| finding.check == Check::Accessibility && !pages.contains(&location.file));
    let page = match &pages[..] {
        [page] if scan.pages.len() > 1 => Some(page.clone()),
        [page, others @ ..] if !others.is_empty() => Some(format!("{page} and {}", count(others.len(), "more page"))),
        _ => None,
    };
    let times = (finding.count > 1).then(|| format!("{} times", finding.count));
    let selector = finding.selector.clone().filter(|_| finding.check == Check::Accessibility);
    [script, selector, frame, times, page].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

pub fn measures(page: &ScannedPage) -> String {
    let time = |name: &str, value: Option<f64>| {
        format!("{name} {}", value.map_or("not measured".to_owned(), |ms| format!("{ms:.0} ms")))
    };
    let shift = format!("CLS {}", page.vitals.cls.map_or("not measured".to_owned(), |it| format!("{it:.2}")));
    let vitals = [time("LCP", page.vitals.lcp), shift, time("FCP", page.vitals.fcp), time("TTFB", page.vitals.ttfb)];
    let size = format!(
        "{} kB in {}",
        page.bytes.unwrap_or_default().div_ceil(1000),
        count(page.requests.unwrap_or_default(), "request")
    );
    let has_vitals = page.checks.iter().any(|result| result.check == Check::Performance);
    vitals.into_iter().filter(|_| has_vitals).chain([size]).collect::<Vec<_>>().join(", ")
}

impl Page {
    pub(super) fn scanned(&mut self, scanned: &ScanDocument) {
        let scan = &scanned.scan;
        self.line("");
        if scan.grade.is_some() {
            self.line(self.paint(BOLD, &headline(scan)));
            for (number, finding) in (1..).zip(first_to_mend(scan)) {
                self.line(format!(
                    "{}  {number}. {}",
                    if number == 1 { "Mend first:\n" } else { "" },
                    safe(&shorten(&finding.message, 160))
                ));
            }
            self.line("");
            summaries(scan).iter().for_each(|summary| self.check(summary, scan));
            scan.fixed.iter().take(20).for_each(|finding| {
                self.line(format!("  {}  {}", self.paint(GREEN, "fixed"), safe(&shorten(&finding.message, 160))))
            });
            self.line("");
        }
        for problem in scan.pages.iter().flat_map(|page| &page.problem) {
            self.line(format!("  {}  {}", self.paint(RED, &format!("✗ {}", problem.code)), safe(&problem.message)));
            self.help("      ", &problem.help);
            self.line("");
        }
        let style = match scanned.outcome {
            ScanOutcome::Passed => GREEN,
            ScanOutcome::Reported => BOLD,
            ScanOutcome::Failed => RED,
            ScanOutcome::Unproven => YELLOW,
        };
        let label = self.paint(style, &word(scanned.outcome).to_uppercase());
        self.line(format!(
            "{} {label}  {} · {}",
            self.paint(BOLD, "truegreen:"),
            headline(scan),
            seconds(scanned.duration_ms)
        ));
        let pages = scan
            .pages
            .iter()
            .filter_map(|page| Some(format!("page     {}: {}", page.final_url.as_ref()?, measures(page))))
            .take(10);
        let codes: Vec<&str> =
            grouped(&scan.set_aside, |finding| &finding.code).iter().map(|kind| kind[0].code.as_str()).collect();
        let aside = (!codes.is_empty()).then(|| format!("not counted on a development server: {}", codes.join(", ")));
        for remark in
            pages.chain(aside).chain(scanned.report.iter().map(|path| format!("report   {path}"))).collect::<Vec<_>>()
        {
            self.line(format!("  {}", self.paint(DIM, &safe(&remark))));
        }
        if let Some(id) = scan.mend_first.first() {
            self.help(
                "  ",
                &format!("`truegreen repro {}` writes a test that fails until that finding is mended.", &id[..8]),
            );
        }
    }

    fn check(&mut self, summary: &Summary, scan: &Report) {
        let (style, mark) = match () {
            () if summary.is_clean => (GREEN, "✓"),
            () if summary.kinds.is_empty() => (DIM, "-"),
            () => (RED, "✗"),
        };
        self.line(format!(
            "{} {}  {}",
            self.paint(style, mark),
            self.paint(BOLD, summary.check.name()),
            self.paint(DIM, &summary.state)
        ));
        for kind in &summary.kinds {
            for finding in kind.iter().take(MOST_OF_A_KIND) {
                let new =
                    if finding.status == Some(BaselineStatus::New) { self.paint(RED, "NEW ") } else { String::new() };
                let (severity, id) = (
                    self.paint(style_of(finding.severity), &format!("{:<8}", word(finding.severity))),
                    self.paint(DIM, &finding.id[..8]),
                );
                self.line(format!("    {severity} {id}  {new}{}", safe(&shorten(&finding.message, 200))));
                let place = place(finding, scan);
                if !place.is_empty() {
                    self.line(format!("{:23}{}", "", self.paint(DIM, &safe(&shorten(&place, 200)))));
                }
            }
            if kind.len() > MOST_OF_A_KIND {
                self.line(format!("{:23}… and {} more of this kind", "", kind.len() - MOST_OF_A_KIND));
            }
            self.help(&" ".repeat(23), &shorten(&kind[0].help, 400));
        }
        summary
            .remarks
            .iter()
            .take(MOST_REMARKS)
            .for_each(|remark| self.line(format!("    {}", self.paint(DIM, &safe(&shorten(remark, 300))))));
    }
}
