//! The Common Test Report Format. Its readers show `other` as harmless, so what is unproven is `failed`.

use serde_json::{Map, Value, json};

use crate::entries::Entry;
use crate::{Dossier, Standing, VERSION};

fn status(standing: Standing) -> &'static str {
    match standing {
        Standing::Failed | Standing::Unproven => "failed",
        Standing::Passed | Standing::Flaky => "passed",
        Standing::Skipped => "skipped",
    }
}

fn test(entry: &Entry, folder: &str) -> Value {
    let trouble = entry.trouble.as_ref();
    let picture = |file: &String| json!({ "name": file.rsplit('-').next(), "contentType": "image/png", "path": format!("{folder}{file}") });
    let line = trouble.and_then(|it| it.location.as_ref()).filter(|at| at.file == entry.file);
    let mut test = json!({
        "name": entry.title,
        "status": status(entry.standing),
        "rawStatus": entry.standing,
        "duration": entry.duration_ms,
        "suite": Vec::from_iter([&entry.project, &entry.file].into_iter().filter(|name| !name.is_empty())),
        "filePath": entry.test.map(|_| &entry.file),
        "line": line.or(entry.test.map(|test| &test.plan.location)).map(|at| at.line),
        "message": trouble.map(|it| &it.message),
        "trace": trouble.map(|it| &it.details),
        "retries": entry.test.map(|test| test.result.attempts.saturating_sub(1)),
        "flaky": entry.standing == Standing::Flaky,
        "attachments": entry.pictures().map(picture).collect::<Value>(),
        "extra": { "id": entry.id, "warnings": entry.warnings().map(|it| it.code.as_str()).collect::<Value>() },
    });
    test.as_object_mut()
        .into_iter()
        .for_each(|fields| fields.retain(|_, value| !value.is_null() && *value != json!([])));
    test
}

pub fn render(dossier: &Dossier) -> String {
    let heading = &dossier.heading;
    let tests: Vec<Value> = dossier.entries().map(|entry| test(&entry, &heading.folder)).collect();
    let number = |status: &str| tests.iter().filter(|test| test["status"] == status).count();
    let provenance: Map<String, Value> =
        dossier.provenance().into_iter().map(|(name, it)| (name.into(), it.into())).collect();
    let mut environment = json!({ "appName": heading.project });
    heading.commit.iter().for_each(|commit| environment["commit"] = json!(commit));
    heading.suite.profile.iter().for_each(|profile| environment["testEnvironment"] = json!(profile));
    let summary = json!({
        "tests": tests.len(),
        "passed": number("passed"),
        "failed": number("failed"),
        "skipped": number("skipped"),
        "pending": 0,
        "other": 0,
        "flaky": dossier.number(Standing::Flaky),
        "start": heading.started_at_ms(),
        "stop": heading.started_at_ms() + heading.duration_ms,
    });
    let tool = json!({ "name": "truegreen", "version": VERSION });
    let results =
        json!({ "tool": tool, "summary": summary, "tests": tests, "environment": environment, "extra": provenance });
    format!(
        "{:#}\n",
        json!({ "reportFormat": "CTRF", "specVersion": "0.0.0", "generatedBy": "truegreen", "results": results })
    )
}
