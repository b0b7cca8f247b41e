//! The gate and defects, as an agent needs them.

use serde_json::{Map, Value, json};

use super::advice::in_tools_words;

fn items<'a>(fields: &'a mut Map<String, Value>, name: &str) -> Option<&'a mut Vec<Value>> {
    fields.get_mut(name)?.as_array_mut()
}

/// What is proven needs no action, and the reasons name each claim that is not.
pub fn condense_gate(fields: &mut Map<String, Value>) {
    for reason in items(fields, "reasons").into_iter().flatten() {
        let for_a_person = reason["command"].as_str().filter(|_| reason["weight"] == "approve");
        let help = match for_a_person {
            Some(command) => {
                format!("This is a person's decision. Ask the user to look, and then to run `npx {command}`.")
            }
            None => in_tools_words(reason["help"].as_str().unwrap_or_default()),
        };
        let level = if reason["weight"] == "risk" || reason["weight"] == "allow" { "warn" } else { "block" };
        let command = for_a_person.map(str::to_owned);
        *reason = json!({
            "code": reason["code"], "weight": reason["weight"], "level": level, "location": reason["location"],
            "message": reason["message"], "help": help, "command": command,
        });
    }
    let set_aside = |run: &Value| Some(format!("{}: {}", run["name"].as_str()?, run["setAside"].as_str()?).into());
    let set_aside: Vec<Value> =
        items(fields, "runs").into_iter().flat_map(|runs| runs.iter().filter_map(set_aside)).collect();
    fields.insert("setAside".to_owned(), set_aside.into());
    fields.retain(|name, _| !matches!(name.as_str(), "claims" | "requirements" | "files" | "runs"));
}

pub fn condense_defects(fields: &mut Map<String, Value>) {
    for defect in items(fields, "defects").into_iter().flatten().filter_map(Value::as_object_mut) {
        defect.retain(|name, _| {
            matches!(name.as_str(), "id" | "title" | "status" | "severity" | "change" | "claims" | "file")
        });
    }
    if let Some(content) = fields.get_mut("content") {
        *content = json!([content.take()]);
    }
}
