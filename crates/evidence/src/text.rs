//! Small helpers for text that people wrote or will read.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// A file as people save it: UTF-8, or UTF-16 with a byte order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Without colours and other terminal escapes.
pub fn plain(text: &str) -> Cow<'_, str> {
    static ESCAPES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))").expect("valid"));
    if memchr::memchr(0x1b, text.as_bytes()).is_some() { ESCAPES.replace_all(text, "") } else { Cow::Borrowed(text) }
}

/// At most `limit` characters, ending in an ellipsis when cut.
pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// "1 test", "2 tests".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first few names, and how many more there are.
pub fn some_of<S: AsRef<str>>(names: &[S]) -> String {
    const SHOWN: usize = 5;
    let shown: Vec<String> = names.iter().take(SHOWN).map(|name| shorten(name.as_ref(), 120)).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The nearest valid word, and all of them where they are few.
pub fn suggestion<'a>(wrong: &str, valid: impl Iterator<Item = &'a str> + Clone) -> Option<String> {
    let likeness = |name: &&str| strsim::jaro_winkler(&wrong.to_lowercase(), &name.to_lowercase());
    let nearest = valid.clone().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    let all: Vec<&str> = valid.collect();
    Some(match all.len() {
        _ if likeness(&nearest) == 0.0 => format!("The choices are: {}.", all.join(", ")),
        2..10 => format!("Did you mean `{nearest}`? The choices are: {}.", all.join(", ")),
        _ => format!("Did you mean `{nearest}`?"),
    })
}

/// A word among many that is only a slip away.
pub fn nearest<'a>(wrong: &str, valid: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let slips = |word: &&str| strsim::damerau_levenshtein(&wrong.to_lowercase(), &word.to_lowercase());
    valid.min_by_key(slips).filter(|word| slips(word) <= wrong.len().div_ceil(5))
}

/// With U+FFFD for what would steer a terminal, turn text around, or be refused in XML. Lines and tabs stay.
pub fn printable(text: &str) -> String {
    let steers = |c: char| {
        (c.is_control() && !c.is_whitespace())
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    let shown = |c: char| match c {
        '\n' | '\t' => c,
        _ if steers(c) => '\u{fffd}',
        _ if c.is_control() => ' ',
        _ => c,
    };
    text.chars().map(shown).collect()
}

/// Text from a project or a page, as one printable line.
pub fn safe(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}

/// Whether a list with spaces between its words has this one.
pub fn among(words: &str, word: &str) -> bool {
    !word.is_empty() && words.contains(word) && words.split_ascii_whitespace().any(|known| known == word)
}

/// What the innermost of an error's causes says.
pub fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

/// The word that a JSON document has for a value.
pub fn word(value: impl serde::Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|value| value.as_str().map(str::to_owned)).unwrap_or_default()
}

pub fn seconds(milliseconds: u64) -> String {
    match milliseconds / 1000 {
        0..60 => format!("{:.1} s", milliseconds as f64 / 1000.0),
        whole => format!("{} min {} s", whole / 60, whole % 60),
    }
}

/// The largest group first.
pub fn grouped<T, K: Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let (mut groups, mut positions) = (Vec::<Vec<T>>::new(), std::collections::HashMap::new());
    for item in items {
        let position = *positions.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(item);
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}
