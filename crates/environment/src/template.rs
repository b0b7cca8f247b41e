//! Text with `${…}` in it. `$${` is a plain `${`.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use truegreen_evidence::text::suggestion;

use crate::{Checked, Mistake};

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\$\{|\$\{([^{}]*)\}").expect("valid"));

pub fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    PLACEHOLDER.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str()))
}

/// The variable that a placeholder names, if it is a reference.
pub fn variable_in(placeholder: &str) -> Option<&str> {
    placeholder.strip_prefix("ENV:")
}

pub fn references(text: &str) -> impl Iterator<Item = &str> {
    placeholders(text).filter_map(variable_in)
}

pub fn check_name(name: &str) -> Checked {
    if !name.is_empty() && name.chars().all(|character| character.is_ascii_alphanumeric() || "_.-".contains(character))
    {
        return Ok(());
    }
    // It may be a value that was written here by mistake, so it is not repeated.
    Err(Mistake::new("This is not the name of a variable.", "Give only its name, as in `API_TOKEN`.").under(name))
}

/// `others` are the placeholders that may stand here besides references. `result` takes any path after it.
pub fn check(text: &str, others: &[String]) -> Checked {
    for placeholder in placeholders(text) {
        let whole = if placeholder.starts_with("result.") { "result" } else { placeholder };
        if let Some(name) = variable_in(placeholder) {
            check_name(name)?;
        } else if !others.iter().any(|other| other == whole) {
            let name = placeholder.rsplit([':', '.']).next().unwrap_or_default().trim();
            let help = suggestion(placeholder, others.iter().map(String::as_str))
                .filter(|_| name.contains(char::is_lowercase))
                .unwrap_or_else(|| format!("A variable is written `${{ENV:{name}}}`, and a plain `${{` is `$${{`."));
            return Err(Mistake::new(format!("`${{{placeholder}}}` means nothing here."), help).under(placeholder));
        }
    }
    Ok(())
}

/// `value` gets each placeholder with all that stands before it.
pub fn fill<E>(text: &str, mut value: impl FnMut(&str, &str) -> Result<String, E>) -> Result<String, E> {
    let (mut filled, mut done) = (String::new(), 0);
    for found in PLACEHOLDER.captures_iter(text) {
        let whole = found.get_match();
        filled += &text[done..whole.start()];
        filled += &found.get(1).map_or(Ok("${".to_owned()), |name| value(name.as_str(), &filled))?;
        done = whole.end();
    }
    Ok(filled + &text[done..])
}

/// A string that is one placeholder takes its value's type.
pub fn fill_json<E>(json: &Value, value: &impl Fn(&str) -> Result<Value, E>) -> Result<Value, E> {
    Ok(match json {
        Value::String(text) => match placeholders(text).next().filter(|name| name.len() + 3 == text.len()) {
            Some(name) => value(name)?,
            None => fill(text, |name, _| value(name).map(|it| as_text(&it)))?.into(),
        },
        Value::Array(items) => items.iter().map(|item| fill_json(item, value)).collect::<Result<_, E>>()?,
        Value::Object(fields) => {
            fields.iter().map(|(key, item)| Ok((key.clone(), fill_json(item, value)?))).collect::<Result<_, E>>()?
        }
        other => other.clone(),
    })
}

pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub fn strings_in(json: &Value) -> Vec<&str> {
    match json {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings_in).collect(),
        Value::Object(fields) => fields.values().flat_map(strings_in).collect(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_is_never_read_as_a_placeholder() {
        let filled = fill("a${id}$${id}$5", |_, _| Ok::<_, ()>("${ENV:KEY}".into()));
        assert_eq!(filled.unwrap(), "a${ENV:KEY}${id}$5");
    }

    #[test]
    fn json_keeps_types_and_quotes() {
        let value = |name: &str| Ok::<_, ()>(if name == "n" { json!(3) } else { json!("\",\"admin\":\"1") });
        let filled = fill_json(&json!({ "a": ["${n}", "n${n}"], "b": "${s}", "c": null }), &value).unwrap();
        assert_eq!(filled, json!({ "a": [3, "n3"], "b": "\",\"admin\":\"1", "c": null }));
    }

    #[test]
    fn a_wrong_placeholder_gets_the_right_spelling() {
        let help = |text| check(text, &["id".into(), "params.role".into(), "result".into()]).err().map(|it| it.help);
        assert!(
            help("${TOKEN}").unwrap().contains("${ENV:TOKEN}")
                && help("${env:TOKEN}").unwrap().contains("${ENV:TOKEN}")
        );
        assert!(help("${params.rol}").unwrap().contains("`params.role`?"));
        assert_eq!(help("${result.user.id} ${ENV:A} $${B}"), None);
    }
}
