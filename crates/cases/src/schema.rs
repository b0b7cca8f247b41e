//! The grammar as a JSON Schema, for editors.

use serde_json::{Map, Value, json};

use crate::checks::{CAPTURE, CHECKS, SUBJECTS};
use crate::grammar::{ACTIONS, CASE, FLOW, Key, Kind, VERSION};

fn of_kind(kind: Kind) -> Value {
    // An editor reads `08` as a number, where we read text.
    let text = json!({ "type": ["string", "number", "boolean"] });
    let map = |values: Value| json!({ "type": "object", "additionalProperties": values });
    let one_or_more = json!({ "anyOf": [text, { "type": "array", "items": text }] });
    match kind {
        Kind::Version => json!({ "enum": [VERSION, 1] }),
        Kind::Ids | Kind::KeyNames | Kind::NewVariables | Kind::Command => one_or_more,
        Kind::TextMap => map(text),
        Kind::Json => json!({}),
        Kind::Switch => json!({ "enum": [true, false, "yes", "no", "on", "off", ""] }),
        Kind::Count(least, most) => {
            json!({ "type": ["integer", "string"], "minimum": least, "maximum": most, "pattern": r"^\d+$|\$\{" })
        }
        Kind::Time => json!({ "type": ["number", "string"] }),
        Kind::Choice(choices) => json!({ "enum": choices }),
        Kind::Choices(choices) => {
            json!({ "anyOf": [{ "enum": choices }, { "type": "array", "items": { "enum": choices } }] })
        }
        Kind::Variables => json!({ "type": "object" }),
        Kind::Items => json!({ "type": ["array", "string"] }),
        Kind::Steps => json!({ "type": "array", "items": { "$ref": "#/$defs/Step" } }),
        Kind::Flows => map(object(FLOW)),
        Kind::Assertion | Kind::Condition => json!({ "$ref": "#/$defs/Check" }),
        Kind::Captures => {
            let (from, mut whole) =
                (json!({ "enum": Vec::from_iter(SUBJECTS.iter().map(|it| it.0)) }), object(CAPTURE));
            whole["properties"]["from"]["enum"] = from["enum"].clone();
            let one = json!({ "anyOf": [from, { "type": "string", "pattern": "^/" }, whole] });
            json!({ "anyOf": [map(one), { "type": "array", "items": from }] })
        }
        Kind::Object(keys) => object(keys),
        Kind::TextOr(keys) => json!({ "anyOf": [of_kind(keys[0].kind), object(keys)] }),
        _ => text,
    }
}

fn object(keys: &[Key]) -> Value {
    let mut properties = Map::new();
    for key in keys {
        for name in key.names.split('|') {
            let mut schema = of_kind(key.kind);
            schema["description"] = key.about.into();
            // As yaml-language-server spells it.
            (name != key.name()).then(|| schema["doNotSuggest"] = true.into());
            properties.insert(name.to_owned(), schema);
        }
    }
    let (spelt_once, others): (Vec<&Key>, _) =
        keys.iter().filter(|it| it.is_required).partition(|it| it.names == it.name());
    let required = Vec::from_iter(spelt_once.iter().map(|key| key.names));
    let mut schema =
        json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false });
    let any_spelling =
        |key: &&Key| json!({ "anyOf": Vec::from_iter(key.names.split('|').map(|it| json!({ "required": [it] }))) });
    (!others.is_empty()).then(|| schema["allOf"] = others.iter().map(any_spelling).collect());
    schema
}

/// Objects whose other keys depend on the value of `tag`.
fn tagged(tag: &str, kinds: Vec<(&str, String, Vec<Key>)>) -> Value {
    let branch = |(name, about, keys): &(&str, String, Vec<Key>)| {
        let mut own = object(keys);
        own["properties"][tag] = json!({ "description": about });
        json!({ "if": { "properties": { tag: { "const": name } }, "required": [tag] }, "then": own })
    };
    let (names, branches) = (Vec::from_iter(kinds.iter().map(|it| it.0)), Vec::from_iter(kinds.iter().map(branch)));
    json!({ "type": "object", "properties": { tag: { "enum": names } }, "required": [tag], "allOf": branches })
}

pub fn schema() -> Value {
    let steps = ACTIONS.iter().map(|action| (action.name, action.about.to_owned(), action.keys()));
    let checks = CHECKS.iter().map(|check| (check.name.as_str(), check.about(), check.keys()));
    let mut schema = object(CASE);
    schema["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
    schema["title"] = "Case".into();
    schema["description"] = "A test case, in a file whose name ends in .case.yaml.".into();
    schema["$defs"] = json!({ "Step": tagged("action", steps.collect()), "Check": tagged("type", checks.collect()) });
    schema
}
