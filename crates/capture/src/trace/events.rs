//! What is secret in a trace's JSON, by where it stands.

use std::collections::HashMap;

use serde_json::Value;
use truegreen_evidence::{REDACTED, Redactor, is_secret_name};

/// Shorter cookies and fields are settings, which turn up by chance.
pub const SHORTEST_LEARNED: usize = 8;

/// The viewer needs these, and they tell nothing of the user.
const PLAIN_HEADERS: &str = "accept accept-encoding accept-language cache-control connection content-encoding content-length \
    content-type date host location origin referer transfer-encoding user-agent vary";

/// Lists of `{ name, value }`.
const HEADER_LISTS: [&str; 2] = ["headers", "extraHTTPHeaders"];
const STORED_LISTS: [&str; 3] = ["cookies", "localStorage", "sessionStorage"];

const TYPING: [&str; 4] = ["fill", "type", "keyboardType", "keyboardInsertText"];
const FIELD_VALUE: &str = "__playwright_value_";

/// `key` alone is a keyboard's or a list's.
fn is_secret_key(name: &str) -> bool {
    name != "key" && (is_secret_name(&name.replace('-', "_")) || name.eq_ignore_ascii_case("authorization"))
}

/// `key` is the one that the value stands under.
pub fn learn_from(value: &Value, key: &str, redactor: &mut Redactor) {
    match value {
        Value::String(text) if is_secret_key(key) => {
            let parts = [text.as_str(), text.rsplit(' ').next().unwrap_or_default()];
            let is_telling = |part: &&str| {
                part.len() >= SHORTEST_LEARNED && part.contains(|it: char| !it.is_alphabetic() && it != '-')
            };
            // Whole headers of cookies are many, and each cookie in them is also listed by itself.
            let is_a_header = key.eq_ignore_ascii_case("cookie") || key.eq_ignore_ascii_case("set-cookie");
            parts
                .into_iter()
                .filter(|part| !is_a_header && is_telling(part))
                .for_each(|part| redactor.learn_value(part, REDACTED));
        }
        Value::Array(items) => items.iter().for_each(|item| learn_from(item, key, redactor)),
        Value::Object(fields) => {
            let pair = fields.get("name").and_then(Value::as_str).zip(fields.get("value"));
            if let Some((name, value)) = pair {
                learn_from(value, if key == "cookies" { key } else { name }, redactor);
            }
            fields.iter().for_each(|(key, item)| learn_from(item, key, redactor));
        }
        _ => {}
    }
}

pub struct Scrubber<'a> {
    pub redactor: &'a Redactor,
    pub new_names: &'a HashMap<String, String>,
}

fn blank(value: Option<&mut Value>) {
    if let Some(Value::String(text)) = value.filter(|value| *value != "") {
        REDACTED.clone_into(text);
    }
}

/// A snapshot's node is text, `[tag, attributes, …children]`, or a reference to an earlier one.
fn texts_in<'a>(node: &'a mut Value, texts: &mut Vec<&'a mut String>) {
    match node {
        Value::String(text) => texts.push(text),
        Value::Array(parts) => parts.iter_mut().skip(1).for_each(|child| texts_in(child, texts)),
        _ => {}
    }
}

impl Scrubber<'_> {
    pub fn renamed(&self, path: &str) -> Option<String> {
        let name = path.rsplit('/').next()?;
        Some(path.replace(name, self.new_names.get(name)?))
    }

    /// None for one that only points at a picture.
    pub fn event(&self, mut event: Value) -> Option<Value> {
        if event["type"] == "screencast-frame" {
            return None;
        }
        // A value that is typed a key at a time is whole nowhere.
        let is_one_key = event["params"]["key"].as_str().is_some_and(|key| key.chars().count() == 1);
        if is_one_key || TYPING.iter().any(|method| event["method"] == *method) {
            ["/params/value", "/params/text", "/params/key"].into_iter().for_each(|at| blank(event.pointer_mut(at)));
        }
        if let Some(html) = event.pointer_mut("/snapshot/html") {
            self.hide_what_is_spread(html);
        }
        self.scrub(&mut event, "");
        Some(event)
    }

    fn hide_what_is_spread(&self, html: &mut Value) {
        let mut texts = Vec::new();
        texts_in(html, &mut texts);
        let found = self.redactor.known_ranges(&texts.iter().map(|text| text.trim()).collect::<String>());
        let mut end = 0;
        for text in texts {
            let start = end;
            end += text.trim().len();
            if found.iter().any(|it| it.start < end && start < it.end && (it.start < start || end < it.end)) {
                REDACTED.clone_into(text);
            }
        }
    }

    pub fn scrub(&self, value: &mut Value, key: &str) {
        match value {
            Value::String(_) if key == FIELD_VALUE || is_secret_key(key) => blank(Some(value)),
            Value::String(text) if key == "html" => *text = self.redactor.hide_values(text),
            Value::String(text) => {
                *text = self.renamed(text).unwrap_or_else(|| self.redactor.redact(&without_one_key(text)))
            }
            Value::Number(number) if !self.redactor.known_ranges(&number.to_string()).is_empty() && number.is_u64() => {
                *value = 0.into()
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.scrub(item, key)),
            Value::Object(fields) => {
                let name = fields.get("name").and_then(Value::as_str).map(str::to_lowercase);
                let is_plain = |name: &str| PLAIN_HEADERS.split_whitespace().any(|plain| plain == name);
                let is_listed =
                    |name: &String| STORED_LISTS.contains(&key) || (HEADER_LISTS.contains(&key) && !is_plain(name));
                let is_password = fields.get("type").is_some_and(|kind| kind == "password");
                if is_password || name.is_some_and(|name| is_listed(&name) || is_secret_key(&name)) {
                    blank(fields.get_mut("value"));
                }
                let scrubbed = |(key, mut item): (String, Value)| {
                    self.scrub(&mut item, &key);
                    (self.redactor.hide_known_values(&key), item)
                };
                *fields = std::mem::take(fields).into_iter().map(scrubbed).collect();
            }
            _ => {}
        }
    }

    /// The body of a request or a response, an attachment or a source file.
    pub fn resource(&self, name: &str, text: &str) -> String {
        if name.ends_with(".css") {
            return self.redactor.hide_values(text);
        }
        // As a query, so that the first field of a form is read like the others.
        self.redactor.redact(&format!("?{text}")).strip_prefix('?').unwrap_or(REDACTED).to_owned()
    }
}

/// Titles and logs spell a key out as `Press "a"` or `press("a")`.
fn without_one_key(text: &str) -> String {
    let key = ["Press \"", "press(\""].into_iter().find_map(|before| {
        let at = text.find(before)? + before.len();
        let key = text[at..].chars().next()?.len_utf8();
        text[at + key..].starts_with('"').then_some(at..at + key)
    });
    key.map_or_else(|| text.to_owned(), |key| [&text[..key.start], REDACTED, &text[key.end..]].concat())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn scrubbed(events: Value) -> String {
        let mut redactor = Redactor::default();
        redactor.learn_secret("KEY", "hunter22");
        learn_from(&events, "", &mut redactor);
        let scrubber = Scrubber { redactor: &redactor, new_names: &HashMap::new() };
        Value::from_iter(events.as_array().unwrap().iter().filter_map(|event| scrubber.event(event.clone())))
            .to_string()
    }

    #[test]
    fn a_cookie_or_token_that_is_named_once_is_hidden_everywhere() {
        let said = scrubbed(json!([
            { "text": "sid is s3ss10n-1d, then t0k3n-abc, in dark" },
            { "cookies": [{ "name": "sid", "value": "s3ss10n-1d" }, { "name": "theme", "value": "dark" }] },
            { "headers": [{ "name": "Authorization", "value": "Token t0k3n-abc" }, { "name": "X-Tenant", "value": "t7" }] },
            { "headers": [{ "name": "Content-Type", "value": "text/html" }] },
        ]));
        assert!(!said.contains("s3ss") && !said.contains("t0k3n") && !said.contains("t7"), "{said}");
        assert!(said.contains("in dark") && said.contains("text/html"), "{said}");
    }

    #[test]
    fn nothing_typed_or_spread_over_elements_stays() {
        let said = scrubbed(json!([
            { "method": "keyboardPress", "params": { "key": "Ω" }, "title": "Press \"Ω\"" },
            { "method": "keyboardPress", "params": { "key": "Enter" } },
            { "snapshot": { "html": ["P", {}, ["B", {}, "hun"], "ter22", ["I", {}, "kept"], ["INPUT", { FIELD_VALUE: "hunt" }]] } },
            { "type": "screencast-frame", "sha1": "hun.jpeg" },
        ]));
        assert!(!said.contains('Ω') && !said.contains("hun") && !said.contains("ter22"), "{said}");
        assert!(said.contains("Enter") && said.contains("kept"), "{said}");
    }
}
