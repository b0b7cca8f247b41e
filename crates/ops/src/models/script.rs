//! The `script` provider: decisions from a file, for tests that must not depend on a model.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::json;
use truegreen_evidence::text::decode;
use truegreen_evidence::{IoContext, Problem, Result, Written};

use super::Provider;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Script {
    /// By the goal's text.
    goals: BTreeMap<String, Vec<Line>>,
    /// The controls to pick, where one is among the candidates.
    heal: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    action: String,
    /// Its name, or any part of its line in the prompt.
    control: Option<String>,
    value: Option<String>,
    why: Option<String>,
}

fn number_of(name: &str, controls: &[String]) -> Option<usize> {
    let quoted = json!(name).to_string();
    let is_named = |line: &String| line.split_once(' ').is_some_and(|(_, rest)| rest.starts_with(&quoted));
    controls.iter().position(is_named).or_else(|| controls.iter().position(|line| line.contains(name))).map(|at| at + 1)
}

/// `position` counts the replies that this goal has had. With no `goal`, a heal asks.
pub fn reply(provider: &Provider, goal: Option<&str>, position: usize, controls: &[String]) -> Result<String> {
    let help =
        "A script has `goals`, with a list of decisions under each goal's text, and `heal`, with names of controls.";
    let wrong = |message: String| Problem::new("bad-script", message, help);
    let no_file = || Problem::new("bad-script", "The script provider has no file.", "Name it with `--model FILE`.");
    let file = provider.model.as_deref().ok_or_else(no_file)?;
    let path = provider.folder.join(file);
    let written =
        Written { file: file.to_owned(), text: decode(&std::fs::read(&path).could_not("read", &path)?).into_owned() };
    let unreadable = |problem: Problem| {
        let line = problem.location.map_or(1, |at| at.line);
        wrong(format!("The script {file} is wrong at line {line}. {} {}", problem.message, problem.help))
    };
    let script: Script = written.yaml("bad-script").map_err(unreadable)?.pop().unwrap_or_default();

    let Some(goal) = goal else {
        let control = script.heal.iter().find_map(|name| number_of(name, controls));
        return Ok(json!({ "action": if control.is_some() { "pick" } else { "none" }, "control": control }).to_string());
    };
    let lines = script.goals.get(goal).ok_or_else(|| wrong(format!("The script {file} has no goal {goal:?}.")))?;
    let Some(Line { action, control, value, why }) = lines.get(position) else {
        return Ok(json!({ "action": "done" }).to_string());
    };
    let number = |name: &String| {
        let message = format!("The script {file} names the control {name:?}, which the page does not offer.");
        let help = format!("It offers: {}.", truegreen_evidence::text::some_of(controls));
        number_of(name, controls).ok_or_else(|| Problem::new("unknown-control", message, help))
    };
    Ok(json!({ "action": action, "control": control.as_ref().map(number).transpose()?, "value": value, "why": why })
        .to_string())
}
