//! Findings for other tools: SARIF 2.1.0, and GitHub's workflow commands.

use serde_json::{Value, json};
use truegreen_evidence::Reason;
use truegreen_ops::assess::AssessDocument;
use truegreen_ops::pages::scan::{PageFinding, ScanDocument, ScanOutcome, Severity};
use truegreen_ops::{RULES, VERSION};
use truegreen_report::sarif::{log_of, place, text};

use crate::render::findings::grouped;

fn severity(finding: &Reason) -> &'static str {
    if finding.blocks() { "error" } else { "warning" }
}

pub fn sarif(document: &AssessDocument) -> String {
    let rules: Vec<_> =
        RULES.iter().filter(|rule| document.findings.iter().any(|finding| finding.code == rule.code)).collect();
    let result = |finding: &Reason| {
        json!({
            "ruleId": finding.code,
            "ruleIndex": rules.iter().position(|rule| rule.code == finding.code),
            "level": severity(finding),
            "message": text(&finding.message),
            "locations": finding.location.iter().map(place).collect::<Vec<_>>(),
            "partialFingerprints": { "truegreen/v1": finding.id },
        })
    };
    let described: Vec<Value> = rules
        .iter()
        .map(
            |rule| json!({ "id": rule.code, "fullDescription": { "text": rule.about }, "help": { "text": rule.help } }),
        )
        .collect();
    let notes = document.limits.iter().map(
        |limit| json!({ "level": "note", "message": text(&limit.message), "locations": [place(&limit.location)] }),
    );
    let run = json!({
        "tool": { "driver": { "name": "truegreen", "version": VERSION, "rules": described } },
        "columnKind": "utf16CodeUnits",
        "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": notes.collect::<Vec<_>>() }],
        "results": document.findings.iter().map(result).collect::<Vec<_>>(),
    });
    log_of(&run)
}

pub fn sarif_of_scan(document: &ScanDocument) -> String {
    let scan = &document.scan;
    let rule_of = |finding: &PageFinding| format!("{}/{}", finding.check.name(), finding.code);
    let kinds = grouped(&scan.findings, |finding| rule_of(finding));
    let result = |index: usize, finding: &PageFinding| {
        let level = match finding.severity {
            Severity::Critical | Severity::High => "error",
            Severity::Medium => "warning",
            Severity::Low => "note",
        };
        // What the redactor put in is no part of an address.
        let uri = finding
            .location
            .file
            .replace("[redacted]", "redacted")
            .replace("[$", "%5B$")
            .replace(' ', "%20")
            .replace('|', "%7C");
        let mut result = json!({
            "ruleId": rule_of(finding),
            "ruleIndex": index,
            "level": level,
            "message": text(&format!("{} {}", finding.message, finding.help)),
            "locations": [{ "physicalLocation": {
                "artifactLocation": { "uri": uri },
                "region": { "startLine": finding.location.line, "startColumn": finding.location.column },
            } }],
            "partialFingerprints": { "truegreen/v1": finding.id },
            "properties": { "severity": finding.severity, "selector": finding.selector, "steps": finding.steps, "pages": finding.pages },
        });
        finding.status.inspect(|status| result["baselineState"] = json!(status));
        result
    };
    let results =
        kinds.iter().enumerate().flat_map(|(index, kind)| kind.iter().map(move |finding| result(index, finding)));
    let rules = kinds.iter().map(|kind| json!({ "id": rule_of(kind[0]), "help": { "text": kind[0].help } }));
    let problems = scan
        .pages
        .iter()
        .flat_map(|page| &page.problem)
        .map(|it| json!({ "level": "error", "message": text(&it.message) }));
    let gaps = scan.checks().flat_map(|it| it.remarks.iter().map(|remark| format!("{}: {remark}", it.check.name())));
    let notes: Vec<Value> = problems.chain(gaps.map(|gap| json!({ "level": "note", "message": text(&gap) }))).collect();
    log_of(&json!({
        "tool": { "driver": { "name": "truegreen", "version": VERSION, "rules": rules.collect::<Vec<_>>() } },
        "invocations": [{ "executionSuccessful": document.outcome != ScanOutcome::Unproven, "toolExecutionNotifications": notes }],
        "results": results.collect::<Vec<_>>(),
        "properties": { "grade": scan.grade, "score": scan.score },
    }))
}

/// `prefix` leads from the repository's root to the project's.
pub fn github(document: &AssessDocument, prefix: &str) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let line = |finding: &Reason| {
        let place = finding.location.as_ref().map(|at| {
            format!("file={},line={},col={},", property(&format!("{prefix}{}", at.file)), at.line, at.column)
        });
        let (title, message) = (
            property(&format!("truegreen: {}", finding.code)),
            data(&format!("{}\n{}", finding.message, finding.help)),
        );
        format!("::{} {}title={title}::{message}\n", severity(finding), place.unwrap_or_default())
    };
    document.findings.iter().map(line).collect()
}
