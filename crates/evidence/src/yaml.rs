//! Reads YAML that a person wrote, and words what is wrong with it.

use serde::de::DeserializeOwned;
use serde_saphyr::Error;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::granit_parser::{Event, Parser};

use crate::text::suggestion;
use crate::{Location, Problem, Result, Written};

fn how_to_write(error: &Error) -> &'static str {
    match error {
        Error::Unexpected { expected: "sequence start", .. } => {
            "A list is written as `[a, b]`, or with one `- item` a line."
        }
        Error::Unexpected { expected: "mapping start", .. } => "This key takes indented `key: value` lines below it.",
        Error::InvalidScalar { ty: "boolean", .. } => "This key takes `true` or `false`.",
        Error::InvalidScalar { .. } => "This key takes a plain number.",
        _ => "Indent with spaces, and quote text that holds `:`, `#` or `${`.",
    }
}

impl Written {
    /// Its documents, less the empty ones. JSON is YAML too. `code` is that of the problem.
    pub fn yaml<T: DeserializeOwned>(&self, code: &str) -> Result<Vec<T>> {
        let lenient = serde_saphyr::options! { with_snippet: false };
        // `on` and `NO` are text where any value may stand, and a switch still takes `yes` and `no`.
        let strict = serde_saphyr::options! { with_snippet: false, strict_booleans: true };
        serde_saphyr::from_multiple_with_options(&self.text, strict)
            .or_else(|_| serde_saphyr::from_multiple_with_options(&self.text, lenient))
            .map_err(|error| self.mistake(code, &error))
    }

    /// The text that starts at a place, and the bytes that spell it.
    pub fn scalar_at(&self, at: &Location) -> Option<(String, std::ops::Range<usize>)> {
        Parser::new_from_str(&self.text).map_while(std::result::Result::ok).find_map(|(event, span)| match event {
            Event::Scalar { value, .. }
                if (span.start.line(), span.start.col() + 1) == (at.line as usize, at.column as usize) =>
            {
                Some((value.into_owned(), span.byte_range()?))
            }
            _ => None,
        })
    }

    /// Refuses a file of a later format than `known`.
    pub fn check_version(&self, version: Option<u32>, known: u32) -> Result<()> {
        let Some(version) = version.filter(|version| *version > known) else { return Ok(()) };
        Err(Problem::newer_format(&self.file, version, known).at(self.place(&["version"])))
    }

    pub fn location(&self, at: &serde_saphyr::Location) -> Location {
        Location { file: self.file.clone(), line: at.line().max(1) as u32, column: at.column().max(1) as u32 }
    }

    fn mistake(&self, code: &str, error: &Error) -> Problem {
        let (message, help) = match error {
            Error::SerdeUnknownField { field, expected, .. } => {
                (format!("There is no key `{field}` here."), suggestion(field, expected.iter().copied()))
            }
            Error::SerdeUnknownVariant { variant, expected, .. } => {
                (format!("`{variant}` is not a value for this key."), suggestion(variant, expected.iter().copied()))
            }
            Error::SerdeMissingField { field, .. } => {
                (format!("The key `{field}` is missing here."), Some("Add it.".to_owned()))
            }
            Error::Budget { breach: BudgetBreach::Nodes { .. }, .. } => {
                ("The file is past the limit of 250,000 keys and values.".into(), Some("Split it.".to_owned()))
            }
            _ => {
                let why = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
                (format!("The file cannot be read: {why}."), None)
            }
        };
        let help = help.unwrap_or_else(|| format!("Mend that line. {}", how_to_write(error)));
        let location = error.location().map_or(Location::start_of(&self.file), |at| self.location(&at));
        Problem::new(code, message, help).at(location)
    }
}
