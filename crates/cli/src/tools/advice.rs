//! What an agent should do next, in the words of the tools.

use serde_json::Value;

const FRESH: &str = "`verify` with `fresh: true`";

pub fn for_failure(failure: &Value) -> &'static str {
    let lacks_a_browser = failure["message"].as_str().is_some_and(|it| it.contains("Executable doesn't exist"));
    let is_of_a_goal = failure["message"].as_str().is_some_and(|it| it.starts_with("GoalError"));
    match failure["class"].as_str().unwrap_or_default() {
        "locator" => "Call `heal`. It mends a locator that drifted, or says what broke.",
        "assertion" => "Mend the app. Change what the test expects only if the task changes that behaviour.",
        "timeout" => "Find what it waits for. A longer timeout hides the cause.",
        "load" => "Mend the file so that it loads.",
        "crash" => "Call `result` with `logs: true` to see what was printed before it.",
        _ if is_of_a_goal => "Do as its message says. To work a goal out yourself, `run` with `provider: \"agent\"`.",
        _ if lacks_a_browser => "Call `doctor`, which looks for a browser.",
        _ => "The test could not get going. Check the server and the set-up, and leave the test as it is.",
    }
}

/// Commands become the tools of the same names.
pub fn in_tools_words(help: &str) -> String {
    help.replace("`truegreen ", "`").replace("`--yes`", "`yes: true`").replace(" --", "` with `")
}

fn id_of(document: &Value) -> &str {
    let id = document["healId"].as_str().or(document["runId"].as_str()).unwrap_or_default();
    id.get(..8).unwrap_or(id)
}

pub fn next(tool: &str, input: &Value, document: &Value) -> Option<String> {
    let id = id_of(document);
    let any = |list: &str, field: &str, word: &str| {
        document[list].as_array().into_iter().flatten().any(|item| item[field] == word)
    };
    let is_a_run = matches!(tool, "run" | "result");
    if tool == "defect" && document["action"] == "open" {
        return Some(
            "Mend the app, and leave the test as it is. Then call `defect` with `action: \"retest\"`.".to_owned(),
        );
    }
    Some(match (tool, document["outcome"].as_str()?) {
        ("gate", "waiting") => "Only a person can approve. Give the user each command, and call `gate` again afterwards.".to_owned(),
        ("gate", "not-ready") => "Mend what blocks, `run` the suite with `warm: false`, and call `gate` again.".to_owned(),
        ("gate", "ready-with-risks") => "Remove the risks that you can, and tell the user of the rest.".to_owned(),
        ("defect", "passed") => "Call `run`, since this was only a part of the suite.".to_owned(),
        ("defect", _) => "It stays open. Mend the app, and leave the test as it failed.".to_owned(),
        ("answer", _) if document["ofHeal"] == true => {
            "Repeat your call of `heal`, which gives its outcome.".to_owned()
        }
        (_, "waiting") => format!("Call `result` with `run: \"{id}\", wait: true` until it has ended."),
        (_, "passed") if is_a_run && document["full"] == true => {
            format!("Before you say that you are done, call {FRESH}.")
        }
        (_, "passed") if is_a_run => format!("This was only a part of the suite. {FRESH} says what is left to run."),
        (_, "failed") if is_a_run && any("failures", "class", "locator") => {
            format!("Call `heal` with `from: \"{id}\"`. Mend what it refuses, then `run` again.")
        }
        (_, "failed") if is_a_run => "Mend the cause, then `run` again. Do not weaken a check. `triage` says whose fault it is.".to_owned(),
        (_, _) if is_a_run && document["status"] == "interrupted" => "It was stopped. Call `run` again.".to_owned(),
        (_, _) if is_a_run && (any("reasons", "code", "request-stopped") || any("reasons", "code", "effect-denied")) => {
            "This is no pass, and no fault of the app. Only a person can allow that write, so tell the user.".to_owned()
        }
        (_, _) if is_a_run => {
            "This is no pass. Mend what is listed, then `run` again. Only a person can accept a reason.".to_owned()
        }
        ("triage", "passed") => return None,
        ("triage", _) => "Do as each group says, then `run` again. `result` with `test` shows a test's evidence.".to_owned(),
        ("status" | "answer", _) => format!("`result` with `run: \"{id}\"` has the findings."),
        ("heal", _) if any("edits", "status", "proposed") => {
            format!("Read the edits. `heal` with `from: \"{id}\", yes: true` applies them.")
        }
        ("heal", "healed" | "nothing-to-heal") => "Call `run`, since a heal is no receipt for the suite.".to_owned(),
        ("heal", _) => {
            "What is refused did not drift. Mend the app, and do not point the locator elsewhere.".to_owned()
        }
        ("verify", "valid") if input["fresh"] != true => {
            format!("That says only that the record is whole. {FRESH} says whether this code passed.")
        }
        ("prove", "passed") => "Each test can fail. Add an assertion for any survivor that matters.".to_owned(),
        ("prove", "failed") => "Add the assertions that the survivors call for, then `prove` again.".to_owned(),
        ("prove" | "confirm", "unproven" | "inconclusive") => {
            "This is no answer. Mend what is listed, then call again.".to_owned()
        }
        ("confirm", "confirmed") => "Call `run`, since this is no receipt for the suite.".to_owned(),
        ("confirm", "not-reproduced") => {
            "The test passes without the fix. Make it assert on the bug, or name an earlier `before`.".to_owned()
        }
        ("confirm", _) => "Mend the app, and leave the test as it is.".to_owned(),
        ("scan", "reported" | "failed") => {
            "Mend what your change caused, then `scan` with `baseline: \"last\"`. `repro` with a finding's id writes its test.".to_owned()
        }
        ("assess", "failed") => "Mend what blocks. Only a person can accept a finding.".to_owned(),
        _ => return None,
    })
}

pub fn again(tool: &str, document: &Value) -> Option<String> {
    match tool {
        "run" | "result" => Some(format!("`result` with `run: \"{}\"` and", id_of(document))),
        "heal" => Some(format!("`heal` with `from: \"{}\"` and", id_of(document))),
        "assess" | "history" | "inspect" | "triage" | "gate" | "defect" => Some("The same call with".to_owned()),
        _ => None,
    }
}

pub fn elsewhere(document: &Value) -> Option<String> {
    if let Some(report) = document["report"].as_str() {
        return Some(format!("The file {report} has everything."));
    }
    let id = document["runId"].as_str().filter(|_| document["receipt"].is_string())?;
    if document["packs"].is_array() {
        return Some(format!("A test's whole pack is the resource truegreen://runs/{id}/packs/TEST_ID"));
    }
    let of_a_test =
        if document["outcome"] == "passed" { "" } else { "`result` with `test` shows one test's evidence. " };
    Some(format!("{of_a_test}Resources: truegreen://runs/{id}/logs and truegreen://runs/{id}/receipt"))
}
