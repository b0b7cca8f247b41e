//! How long a locator will last, and what a control lacks to have a lasting one.

use schemars::JsonSchema;
use serde::Serialize;
use truegreen_page::Element;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Stability {
    /// A test id, a label, or a role with a name.
    High,
    /// Other words or names, or words with a number in them.
    Medium,
    /// A position, or the element's being the only one of its kind.
    Low,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct RankedLocator {
    /// It follows `page.`, and was seen to match this element and no other.
    pub locator: String,
    pub stability: Stability,
    /// What would break it.
    pub why: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Testability {
    /// No control needs its position to be found, and each has a name.
    Good,
    /// Up to one in five falls short.
    Fair,
    Poor,
}

impl Testability {
    pub fn of(lacking: usize, controls: usize) -> Self {
        match lacking {
            0 => Self::Good,
            _ if lacking * 5 <= controls => Self::Fair,
            _ => Self::Poor,
        }
    }
}

/// `calls` are each method's name and its arguments as text, outermost first.
pub fn rate(calls: &[(&str, String)]) -> (Stability, &'static str) {
    let of_call = |(method, arguments): &(&str, String), is_alone: bool| match *method {
        "nth" => (Stability::Low, "It counts positions, so one more of its kind breaks it."),
        "getByTestId" => (Stability::High, "Only a change of its test id breaks it."),
        "getByRole" if !arguments.contains("name") && is_alone => {
            (Stability::Low, "A second element of its role breaks it.")
        }
        "locator" if !arguments.contains(['#', '=', '.']) => (Stability::Low, "A second element of its tag breaks it."),
        "locator" => (Stability::Medium, "A change of the markup breaks it, though users see none."),
        "filter" => (Stability::Medium, "It depends on the text of its row."),
        _ if arguments.contains(|c: char| c.is_ascii_digit()) => {
            (Stability::Medium, "Its words hold a number, which may change.")
        }
        "getByRole" | "getByLabel" => (Stability::High, "Only a change of the name that users see or hear breaks it."),
        _ => (Stability::Medium, "Any change of that wording breaks it."),
    };
    let ratings = calls.iter().map(|call| of_call(call, calls.len() == 1));
    ratings.max_by_key(|(stability, _)| *stability).unwrap_or((Stability::Low, "Nothing names it."))
}

/// What to add, if anything. `best` is of its best locator.
pub fn advice(element: &Element, best: Option<Stability>, test_id_attribute: &str) -> Option<String> {
    let is_native = matches!(element.tag.as_str(), "input" | "select" | "textarea" | "summary" | "label");
    Some(match () {
        () if element.role.is_empty() && !is_native && !element.editable => {
            format!("It is a <{}> that only looks like a control. Make it a <button> or a link.", element.tag)
        }
        () if element.is_field() && element.label.is_empty() && best != Some(Stability::High) => {
            "Give it a <label>, or an aria-label.".to_owned()
        }
        () if element.words().is_empty() && best != Some(Stability::High) => {
            "Give it a text, or an aria-label.".to_owned()
        }
        () if best.is_none_or(|best| best == Stability::Low) => {
            format!(
                "Others have the same name. Give it an aria-label that tells it from them, or a {test_id_attribute}."
            )
        }
        () => return None,
    })
}
