//! Words what the YAML reader refused.

use truegreen_evidence::text::suggestion;
use truegreen_evidence::{Location, Problem};

use super::CONFIG_FILE;

fn how_to_write(error: &serde_saphyr::Error) -> &'static str {
    use serde_saphyr::Error::{InvalidScalar, Unexpected};
    match error {
        Unexpected { expected: "sequence start", .. } => "A list is written as `[a, b]`, or with one `- item` a line.",
        Unexpected { expected: "mapping start", .. } => "This key takes indented `key: value` lines below it.",
        InvalidScalar { ty: "boolean", .. } => "This key takes `true` or `false`.",
        InvalidScalar { .. } => "This key takes a plain number.",
        _ => "Indent with spaces, and quote text that holds `:`, `#` or `${`.",
    }
}

pub fn mistake(error: serde_saphyr::Error) -> Problem {
    use serde_saphyr::Error::{SerdeUnknownField, SerdeUnknownVariant};
    let (message, help) = match &error {
        SerdeUnknownField { field, expected, .. } => {
            (format!("There is no key `{field}` here."), suggestion(field, expected.iter().copied()))
        }
        SerdeUnknownVariant { variant, expected, .. } => {
            (format!("`{variant}` is not a value for this key."), suggestion(variant, expected.iter().copied()))
        }
        _ => (
            format!("The config cannot be read: {}.", error.render_with_formatter(&serde_saphyr::UserMessageFormatter)),
            None,
        ),
    };
    let help = help.unwrap_or_else(|| format!("Mend that line. {}", how_to_write(&error)));
    let (line, column) = error.location().map_or((1, 1), |at| (at.line() as u32, at.column() as u32));
    Problem::new("bad-config", message, help).at(Location {
        file: CONFIG_FILE.into(),
        line: line.max(1),
        column: column.max(1),
    })
}
