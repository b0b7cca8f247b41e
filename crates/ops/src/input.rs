//! Values that several operations take as text.

use truegreen_evidence::{Problem, Result};

/// The items that lists with commas name. `what` is the word for one of them.
pub(crate) fn named_among<T: Copy>(lists: &[String], all: &[(&str, T)], what: &str) -> Result<Vec<T>> {
    let item = |word: &str| {
        all.iter().find(|(name, _)| *name == word).map(|(_, item)| *item).ok_or_else(|| {
            let help =
                truegreen_evidence::text::suggestion(word, all.iter().map(|(name, _)| *name)).unwrap_or_default();
            Problem::bad_argument(format!("{word:?} is no {what}."), help)
        })
    };
    lists.iter().flat_map(|list| list.split(',')).map(str::trim).map(item).collect()
}

/// `flag` names the input in the error.
pub(crate) fn duration(flag: &str, text: &str) -> Result<std::time::Duration> {
    const LONGEST: std::time::Duration = std::time::Duration::from_secs(100 * 365 * 86_400);
    humantime::parse_duration(text).ok().filter(|duration| *duration <= LONGEST).ok_or_else(|| {
        let message = format!("{flag} needs a length of time with its unit, and {text:?} is not one.");
        Problem::bad_argument(message, "Write it as in `500ms`, `90s`, `10m`, `2h` or `30d`.")
    })
}
