//! How a step names its element: a selector, or a chain of Playwright's calls.

use serde_json::{Value, json};
use truegreen_source::{Kind, Node, calls_of, is_chain};

/// Each method with its arguments, whose strings may hold placeholders. The error completes "the selector …".
pub fn calls(selector: &str) -> Result<Value, String> {
    match selector.trim() {
        "" => Err("is empty".into()),
        chain if is_chain(chain) => calls_of(chain.trim_start_matches("page."), argument).map(|calls| json!(calls)),
        selector => Ok(json!([["locator", [selector]]])),
    }
}

fn argument(node: Node) -> Option<Value> {
    match node.kind() {
        Kind::String => Some(node.name().into()),
        Kind::Literal => serde_json::from_str(node.text()).ok(),
        Kind::Regex => {
            node.text()[1..].rsplit_once('/').map(|(source, flags)| json!({ "regex": source, "flags": flags }))
        }
        Kind::Object => {
            node.children().map(|it| Some((it.name().to_owned(), argument(it.initial_value()?)?))).collect()
        }
        _ => None,
    }
}
