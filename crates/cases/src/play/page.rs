//! The steps on a page. The host takes them, with Playwright's own waiting.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use truegreen_runner::Fault;

use super::{Halt, Played, Player};
use crate::checks::{Check, EXPECTED, Subject, Test};
use crate::grammar::{SELECTOR, VALUE};
use crate::placeholders::pieces;
use crate::selector;
use crate::tree::Node;

/// As JavaScript takes it, which has no flags within a pattern.
fn regex(source: &str) -> Value {
    let flagged = source.strip_prefix("(?").and_then(|rest| rest.split_once(')'));
    let (flags, source) =
        flagged.filter(|(flags, _)| flags.chars().all(|it| "ims".contains(it))).unwrap_or(("", source));
    json!({ "regex": source, "flags": flags })
}

impl Player<'_> {
    /// Only within the strings of the calls, so that a value cannot change the calls themselves.
    fn fill_calls(&self, calls: &mut Value, at: &Node) -> Played {
        match calls {
            Value::String(text) => *text = self.variables.fill(&pieces(text), at, |value, _| value)?,
            Value::Array(items) => items.iter_mut().try_for_each(|it| self.fill_calls(it, at))?,
            Value::Object(fields) => fields.values_mut().try_for_each(|it| self.fill_calls(it, at))?,
            _ => {}
        }
        Ok(())
    }

    /// `node` names the element, if there is one.
    fn ask_page(&mut self, mut order: Value, node: &Node, step: &Node, time: Option<Duration>) -> Played<Value> {
        if let Some(written) = node.get(SELECTOR) {
            let mut calls = selector::calls(written.as_text().unwrap_or_default()).expect("the case is valid");
            self.fill_calls(&mut calls, written)?;
            (order["calls"], order["selectorAt"]) = (calls, json!(written.at));
        }
        let left = self.deadline.saturating_duration_since(Instant::now());
        (order["at"], order["timeoutMs"]) =
            (json!(step.at), json!(time.map(|it| it.min(left).as_millis().max(1) as u64)));
        self.host.page(order).map_err(|message| {
            Box::new(Halt { fault: Fault { class: None, message, location: step.at.clone() }, is_final: false })
        })
    }

    pub(super) fn on_page(&mut self, action: &str, step: &Node) -> Played {
        let mut time = self.variables.time(step, "timeout")?;
        let value = match action {
            "navigate" => Some(self.address(step)?.into()),
            "select" => self.variables.text(step, "value|label")?,
            "press" => self.variables.text(step, "key")?,
            _ => self.variables.text(step, VALUE)?,
        };
        let action = if action == "type" { "fill" } else { action };
        let mut order = json!({ "action": action, "value": value, "fullPage": step.is_on("full_page") });
        let Some(in_words) = step.get("ai_locator") else { return self.ask_page(order, step, step, time).map(drop) };

        let element = self.variables.plain(in_words.get("description").unwrap_or(in_words))?;
        let context = self.variables.text(in_words, "context")?.map(|it| format!(" ({it})")).unwrap_or_default();
        order["goal"] = match action {
            "fill" => format!("Fill {element}{context} with value"),
            "select" => format!("Select value in {element}{context}"),
            "press" => format!("Press {} on {element}{context}", value.unwrap_or_default()),
            _ => format!("Click {element}{context}"),
        }
        .into();
        order["allow"] = in_words.each("allow").map(|(kind, _)| kind.to_lowercase()).collect();
        time = time.or(self.variables.time(in_words, "timeout")?);
        // The wait for a model or an agent is not the case's time.
        let started = Instant::now();
        let played = self.ask_page(order, step, step, time);
        self.deadline += started.elapsed();
        played.map(drop)
    }

    pub(super) fn expect_of_page(&mut self, step: &Node, node: &Node, check: &Check, time: Option<Duration>) -> Played {
        let written = node.get(EXPECTED).unwrap_or(node);
        let (matcher, mut is_negated) = (matcher(check), check.is_negated(node));
        let expected = match (check.subject, check.test) {
            (Subject::Visible, _) => Value::Null,
            (Subject::Count, _) => json!(self.variables.count(node, EXPECTED)?),
            (Subject::Text, Test::Contains) | (_, Test::Equals) => self.variables.plain(written)?.into(),
            (_, Test::Contains) => regex(&regex::escape(&self.variables.plain(written)?)),
            _ => regex(&self.variables.pattern(written)?),
        };
        let matcher =
            if check.subject == Subject::Visible && std::mem::take(&mut is_negated) { "toBeHidden" } else { matcher };
        let order = json!({ "action": "expect", "matcher": matcher, "expected": expected, "isNegated": is_negated });
        self.ask_page(order, node, step, time).map(drop)
    }

    pub(super) fn read_page(&mut self, subject: Subject, node: &Node) -> Played<Option<Value>> {
        let order = json!({ "action": "read", "value": format!("{subject:?}").to_lowercase() });
        Ok(Some(self.ask_page(order, node, node, None)?).filter(|value| !value.is_null()))
    }
}

fn matcher(check: &Check) -> &'static str {
    match (check.subject, check.test) {
        (Subject::Url, _) => "toHaveURL",
        (Subject::Title, _) => "toHaveTitle",
        (Subject::Value, _) => "toHaveValue",
        (Subject::Count, _) => "toHaveCount",
        (Subject::Visible, _) => "toBeVisible",
        (_, Test::Contains) => "toContainText",
        _ => "toHaveText",
    }
}
