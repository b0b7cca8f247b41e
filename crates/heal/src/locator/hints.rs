//! What a locator says of its element by itself.

use std::sync::LazyLock;

use regex::Regex;
use truegreen_page::meaning::{Senses, states};

use super::css::{is_xpath, subject_of};
use super::{By, Query, Text};

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static TEXTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?::(?:has-text|text|text-is|contains)\(|(?:text\(\)|normalize-space\([^)]*\)|\.)\)?\s*[=,]|"#,
        r#"(?:aria-label|placeholder|title|alt)\s*[*^$]?=)\s*(?:"([^"]*)"|'([^']*)')"#,
    ))
});
static NAMES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"[=,]\s*(?:"([^"]*)"|'([^']*)'|([\w-]+))|[#.]((?:[\w-]|\\.)+)"#));
static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:css=)?([a-z][a-z0-9-]*)(?:$|[^=a-z0-9-])"));
static POSITION: LazyLock<Regex> = LazyLock::new(|| pattern(r":(?:nth|first|last)-|\[\d+\]|\[last\(\)"));
/// XPath's way to a field by its label: the step before the last is that label.
static FROM_A_LABEL: LazyLock<Regex> = LazyLock::new(|| pattern(r"/label\[[^\]]*\]/+(?:\.\./+)?$"));
/// A class or an attribute that says what state an element is in, and nothing else.
static MODIFIERS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"\.(?:is-|has-|[\w-]+--|Mui-)?([a-zA-Z]+)(?:$|[^\w-])|\[(?:aria-|data-)?([a-z]+)(?:\]|=["']?true)"#,
        r#"|\[data-(?:state|status)=["']?(\w+)|:(checked|disabled|enabled)"#,
    ))
});

fn captured(pattern: &Regex, text: &str) -> Vec<String> {
    let mut found = Vec::new();
    let mut from = 0;
    // From the end of each group, since a match may take the first character of the next.
    while let Some(group) = pattern.captures_at(text, from).and_then(|groups| groups.iter().skip(1).flatten().next()) {
        found.push(group.as_str().to_owned());
        from = group.end();
    }
    found
}

#[derive(Debug, Clone, Default)]
pub struct Hints {
    pub tag: String,
    pub role: String,
    /// The words on the page that it goes by.
    pub text: Option<Text>,
    /// The ids, classes and attribute values that it asks of the element.
    pub names: Vec<String>,
    /// Those that it asks of the elements around it.
    pub outer_names: Vec<String>,
    pub outer_texts: Vec<Text>,
    pub states: Senses,
    pub is_positional: bool,
}

impl Hints {
    pub fn of(query: &Query) -> Self {
        let text = query.text().cloned();
        match query {
            Query::Role { role, .. } => Self { role: role.clone(), text, ..Self::default() },
            Query::Text(By::Placeholder, _) => Self { role: "textbox".into(), text, ..Self::default() },
            Query::Text(..) | Query::Other(_) => Self { text, ..Self::default() },
            Query::TestId { id, .. } => Self { names: vec![id.words()], ..Self::default() },
            Query::Css(selector) => Self::of_css(selector),
        }
    }

    pub fn of_css(selector: &str) -> Self {
        let selector = selector.trim_start_matches("css=");
        let subject = subject_of(selector);
        let outer = &selector[..selector.len() - subject.len()];
        let texts = |part: &str| captured(&TEXTS, part).iter().map(|text| Text::new(text, false)).collect::<Vec<_>>();
        let names = |part: &str| captured(&NAMES, &TEXTS.replace_all(part, "").replace("xpath=", ""));
        let bare = TEXTS.replace_all(selector, "");
        let mut outer_texts = texts(outer);
        let label = outer_texts.pop_if(|_| FROM_A_LABEL.is_match(outer));
        Self {
            tag: captured(&TAG, subject).into_iter().next().unwrap_or_default(),
            role: String::new(),
            text: texts(subject).into_iter().next().or(label),
            names: names(subject),
            outer_names: names(outer),
            outer_texts,
            states: if is_xpath(selector) { Senses::default() } else { states(&captured(&MODIFIERS, &bare).join(" ")) },
            is_positional: POSITION.is_match(&bare),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_css_and_xpath() {
        let hints = Hints::of_css("#cart tr:has-text('a.b') input.qty[name=\"count\"]");
        assert_eq!(
            (hints.tag.as_str(), hints.names.join(" "), hints.outer_names.join(" ")),
            ("input", "qty count".into(), "cart".into())
        );
        assert_eq!(hints.outer_texts, [Text::new("a.b", false)]);
        let hints = Hints::of_css("//form[@id='login']/button[2][contains(text(), 'Go on')]");
        assert_eq!((hints.text.unwrap().value.as_str(), hints.is_positional), ("Go on", true));
        let hints = Hints::of_css("xpath=//tr[contains(., 'Lea')]//label[.='Email']/following-sibling::input");
        assert_eq!((hints.text.unwrap().value.as_str(), hints.outer_texts), ("Email", vec![Text::new("Lea", false)]));
    }

    #[test]
    fn a_state_is_a_modifier_and_not_a_word_in_a_name() {
        for selector in [
            ".tab.active",
            "li.is-done b",
            ".row--selected",
            "[aria-expanded=true]",
            "[data-state=open]",
            "input:checked",
        ] {
            assert!(!Hints::of_css(selector).states.is_empty(), "{selector}");
        }
        for selector in
            ["#invite-open", ".selected-flag", ".show-more", "a:has-text('.active')", "[aria-expanded=false]"]
        {
            assert!(Hints::of_css(selector).states.is_empty(), "{selector}");
        }
    }
}
