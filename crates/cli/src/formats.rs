//! Findings for other tools: SARIF 2.1.0, and GitHub's workflow commands.

use serde_json::{Value, json};
use truegreen_evidence::Reason;
use truegreen_ops::assess::AssessDocument;
use truegreen_ops::{RULES, VERSION};

fn severity(finding: &Reason) -> &'static str {
    if finding.blocks() { "error" } else { "warning" }
}

pub fn sarif(document: &AssessDocument) -> String {
    let rules: Vec<_> =
        RULES.iter().filter(|rule| document.findings.iter().any(|finding| finding.code == rule.code)).collect();
    let place = |location: &truegreen_evidence::Location| {
        let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte);
        let uri: String = location
            .file
            .bytes()
            .map(|byte| if is_safe(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") })
            .collect();
        json!({ "physicalLocation": {
            "artifactLocation": { "uri": uri, "uriBaseId": "%SRCROOT%" },
            "region": { "startLine": location.line, "startColumn": location.column },
        } })
    };
    // In a SARIF message, brackets would make a link.
    let text = |text: &str| json!({ "text": text.replace('[', "\\[").replace(']', "\\]") });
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
    format!(
        "{}\n",
        json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run] })
    )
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
