//! SARIF 2.1.0: a run's failures and reasons, and the parts that every log of ours shares.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value, json};
use truegreen_evidence::gate::Weight;
use truegreen_evidence::text::{printable, shorten, word};
use truegreen_evidence::{Failure, Location, Outcome, Reason, TestStatus};

use crate::{Dossier, Test, VERSION};

const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');
const LONGEST_MESSAGE: usize = 2_000;

/// In a message, brackets would make a link.
pub fn text(text: &str) -> Value {
    json!({ "text": text.replace('[', "\\[").replace(']', "\\]") })
}

pub fn place(location: &Location) -> Value {
    let uri = utf8_percent_encode(&location.file, NOT_IN_A_PATH).to_string();
    json!({ "physicalLocation": {
        "artifactLocation": { "uri": uri, "uriBaseId": "%SRCROOT%" },
        "region": { "startLine": location.line.max(1), "startColumn": location.column.max(1) },
    } })
}

pub fn log_of(run: &Value) -> String {
    let log = json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run] });
    format!("{log}\n")
}

pub fn render(dossier: &Dossier) -> String {
    let (mut rules, mut results) = (Vec::<String>::new(), Vec::new());
    // Code scanning refuses a result with no place.
    let config = Location::start_of(&dossier.heading.suite.config);
    let mut add = |test: Option<&Test>,
                   rule: String,
                   is_error: bool,
                   message: &str,
                   at: Option<&Location>,
                   id: &str| {
        let index = rules.iter().position(|other| *other == rule).unwrap_or(rules.len());
        let title = test.map(|test| format!("{}\n", test.result.title)).unwrap_or_default();
        results.push(json!({
            "ruleId": rule,
            "ruleIndex": index,
            "level": if is_error { "error" } else { "warning" },
            "message": text(&printable(&shorten(&format!("{title}{message}"), LONGEST_MESSAGE))),
            "locations": [place(at.or(test.map(|test| &test.plan.location)).unwrap_or(&config))],
            "partialFingerprints": { "truegreen/v1": format!("{}/{id}", test.map_or("run", |test| test.plan.id.as_str())) },
        }));
        rules.extend((index == rules.len()).then_some(rule));
    };
    let whole: (Option<&Test>, &[Failure], &[Reason]) = (None, &dossier.failures, &dossier.reasons);
    let of_tests = dossier.tests.iter().map(|test| {
        let failures = if test.result.status == TestStatus::Failed { test.failure.as_slice() } else { &[] };
        (Some(test), failures, &test.reasons[..])
    });
    for (test, failures, reasons) in [whole].into_iter().chain(of_tests) {
        for it in failures {
            add(test, format!("failure/{}", word(it.class)), true, &it.message, it.location.as_ref(), &word(it.class));
        }
        for it in reasons {
            add(
                test,
                it.code.clone(),
                it.blocks(),
                &format!("{} {}", it.message, it.help),
                it.location.as_ref(),
                &it.id,
            );
        }
    }
    for it in dossier.gate.iter().flat_map(|gate| &gate.answer.reasons).filter(|it| it.weight != Weight::Allow) {
        let message = format!("{} {}", it.message, it.help);
        add(None, format!("gate/{}", it.code), it.weight != Weight::Risk, &message, it.location.as_ref(), &it.id);
    }
    let provenance: Map<String, Value> =
        dossier.provenance().into_iter().map(|(name, it)| (name.into(), it.into())).collect();
    log_of(&json!({
        "tool": { "driver": { "name": "truegreen", "version": VERSION, "rules": rules.iter().map(|id| json!({ "id": id })).collect::<Value>() } },
        "columnKind": "utf16CodeUnits",
        "invocations": [{ "executionSuccessful": dossier.heading.outcome != Outcome::Unproven }],
        "results": results,
        "properties": provenance,
    }))
}
