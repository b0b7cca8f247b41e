//! Text with `${…}` in it. `$${` is a plain `${`, and a value is never searched for more.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

/// The variables that every case has.
pub const BUILT_IN: [&str; 4] = ["tmp", "random", "now", "base_url"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Piece<'a> {
    Text(&'a str),
    Reference(Reference<'a>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reference<'a> {
    Environment(&'a str),
    /// `path` leads into its JSON, with dots.
    Variable {
        name: &'a str,
        path: &'a str,
    },
}

impl<'a> Reference<'a> {
    pub fn parse(text: &'a str) -> Self {
        let text = text.trim();
        if let Some(name) = text.strip_prefix("env.").or(text.strip_prefix("ENV:")) {
            return Self::Environment(name);
        }
        let text = text.strip_prefix("vars.").unwrap_or(text);
        let (name, path) = text.split_once('.').unwrap_or((text, ""));
        Self::Variable { name, path }
    }
}

pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    static PLACEHOLDER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$\$\{|\$\{\{([^{}]*)\}\}|\$\{([^{}]*)\}").expect("valid"));
    let (mut pieces, mut done) = (Vec::new(), 0);
    for found in text.contains("${").then(|| PLACEHOLDER.captures_iter(text)).into_iter().flatten() {
        pieces.push(Piece::Text(&text[done..found.get_match().start()]));
        let inner = found.get(1).or(found.get(2));
        pieces.push(inner.map_or(Piece::Text("${"), |inner| Piece::Reference(Reference::parse(inner.as_str()))));
        done = found.get_match().end();
    }
    pieces.push(Piece::Text(&text[done..]));
    pieces.retain(|piece| *piece != Piece::Text(""));
    pieces
}

pub fn references(text: &str) -> impl Iterator<Item = Reference<'_>> {
    pieces(text).into_iter().filter_map(|piece| if let Piece::Reference(it) = piece { Some(it) } else { None })
}

pub fn is_fixed(text: &str) -> bool {
    references(text).next().is_none()
}

/// `value` gets each reference with all that stands before it.
pub fn fill<E>(pieces: &[Piece], value: impl Fn(Reference, &str) -> Result<String, E>) -> Result<String, E> {
    pieces.iter().try_fold(String::new(), |filled, piece| match piece {
        Piece::Text(text) => Ok(filled + text),
        Piece::Reference(reference) => value(*reference, &filled).map(|value| filled + &value),
    })
}

pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
