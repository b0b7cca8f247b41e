//! The history, scans and defects as Markdown tables, for an issue or a job summary.

use truegreen_ops::defect::{DefectDocument, ShownDefect};
use truegreen_ops::history::{BrittleLocator, FlakyTest, HistoryDocument};
use truegreen_ops::pages::scan::{PageFinding, ScanDocument};
use truegreen_report::markdown::{self, text};

use crate::render::history::{NO_FLAKY, NO_LOCATORS, flaky_cells, run_cells};
use crate::render::{scan, word};

fn table<const N: usize>(title: &str, headings: [&str; N], rows: Vec<[String; N]>, if_empty: &str) -> String {
    let body = if rows.is_empty() { format!("{if_empty}\n") } else { markdown::table(headings, rows) };
    format!("## {title}\n\n{body}")
}

fn locators(locators: &[BrittleLocator]) -> String {
    let row = |locator: &BrittleLocator| {
        let why = locator.breaks.last().map(|last| last.why.clone()).unwrap_or_default();
        [
            locator.breaks.len().to_string(),
            locator.location.to_string(),
            locator.locator.clone(),
            why,
            locator.help.clone(),
        ]
    };
    table(
        "Locators that broke",
        ["Breaks", "Where", "Locator", "Last found by", "What to do"],
        locators.iter().map(row).collect(),
        NO_LOCATORS,
    )
}

fn flaky(tests: &[FlakyTest]) -> String {
    let row = |test: &FlakyTest| {
        let [title, how_often, failure] = flaky_cells(test);
        [title, test.location.to_string(), how_often, failure, test.help.clone()]
    };
    table(
        "Flaky tests",
        ["Test", "Where", "How often", "Last failure", "What to do"],
        tests.iter().map(row).collect(),
        NO_FLAKY,
    )
}

pub fn history(history: &HistoryDocument) -> String {
    let tables: Vec<String> =
        history.locators.as_deref().map(locators).into_iter().chain(history.flaky.as_deref().map(flaky)).collect();
    if !tables.is_empty() {
        return tables.join("\n");
    }
    let rows = history.runs.iter().map(|run| {
        let [label, when, counts, details] = run_cells(run);
        [run.run_id.to_string(), when, label, counts, details]
    });
    table("Runs", ["Run", "Started", "Outcome", "Tests", "Suite"], rows.collect(), "There are no runs yet.")
}

pub fn scan(scanned: &ScanDocument) -> String {
    let report = &scanned.scan;
    let mut parts = vec![format!("# {}\n", text(&scan::headline(report)))];
    let first = (1..)
        .zip(scan::first_to_mend(report))
        .map(|(number, it)| format!("{number}. {} {}\n", text(&it.message), text(&it.help)));
    parts.extend(
        Some(first.collect::<String>()).filter(|list| !list.is_empty()).map(|list| format!("## Mend first\n\n{list}")),
    );
    let summaries = scan::summaries(report);
    let rows = summaries.iter().map(|it| [it.check.name().to_owned(), it.state.clone(), it.remarks.join(" ")]);
    parts.push(table("Checks", ["Check", "Result", "Remarks"], rows.collect(), "No check ran."));

    let row = |finding: &PageFinding| {
        let severity = finding
            .status
            .map_or(word(finding.severity), |status| format!("{}, {}", word(finding.severity), word(status)));
        [
            severity,
            finding.message.clone(),
            scan::place(finding, report),
            finding.steps.join(" "),
            finding.help.clone(),
            finding.id.clone(),
        ]
    };
    let of_checks = summaries.iter().map(|it| (it.check.name(), it.kinds.concat()));
    let others = [("Fixed", &report.fixed), ("Not counted on a development server", &report.set_aside)];
    for (title, findings) in of_checks
        .chain(others.map(|(title, findings)| (title, findings.iter().collect())))
        .filter(|(_, it)| !it.is_empty())
    {
        parts.push(table(
            title,
            ["Severity", "Finding", "Where", "To see it", "To mend it", "Id"],
            findings.into_iter().map(row).collect(),
            "",
        ));
    }
    let pages = report.pages.iter().map(|page| {
        [
            page.url.clone(),
            page.problem.as_ref().map_or_else(|| scan::measures(page), |it| format!("{} {}", it.message, it.help)),
        ]
    });
    parts.push(table("Pages", ["Page", "Result"], pages.collect(), ""));
    parts.join("\n")
}

pub fn defects(document: &DefectDocument) -> String {
    let row = |it: &ShownDefect| {
        [it.defect.id.clone(), word(it.defect.status), word(it.defect.severity), it.defect.title.clone()]
    };
    document.content.clone().unwrap_or_else(|| {
        table(
            "Defects",
            ["Id", "Status", "Severity", "Title"],
            document.defects.iter().map(row).collect(),
            "There are none.",
        )
    })
}
