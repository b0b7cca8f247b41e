//! What a framework's own locators can say. A proposal is turned into that before the page is asked about it.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use truegreen_page::Element;

use super::{By, Query, Text, in_quotes};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Dialect {
    #[default]
    Playwright,
    /// One CSS selector, one XPath, or a link's text.
    Selenium,
    /// One jQuery selector, or a text where there was one.
    Cypress,
}

fn css(query: &Query) -> Option<String> {
    let is_plain = |selector: &String| !selector.contains(":text") && !selector.starts_with("xpath=");
    match query {
        Query::Css(_) | Query::TestId { .. } | Query::Text(By::Placeholder | By::Alt | By::Title, _) => {
            query.public().filter(is_plain)
        }
        Query::Role { role, name: None, .. } => {
            Some(tag_of(role).map_or(format!("[role={}]", in_quotes(role)), str::to_owned))
        }
        _ => None,
    }
}

fn tag_of(role: &str) -> Option<&'static str> {
    let pairs = [
        ("row", "tr"),
        ("listitem", "li"),
        ("article", "article"),
        ("navigation", "nav"),
        ("main", "main"),
        ("form", "form"),
    ];
    pairs.iter().find(|it| it.0 == role).map(|it| it.1)
}

/// XPath has no escapes.
fn quoted(text: &str) -> Option<String> {
    ['"', '\''].iter().find(|quote| !text.contains(**quote)).map(|quote| format!("{quote}{text}{quote}"))
}

/// For a scope that is one simple selector, or a filter on one.
fn xpath_step(query: &Query) -> Option<String> {
    static SIMPLE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^([a-z][a-z0-9]*)?(?:#([\w-]+)|\.([\w-]+)|\[([\w-]+)=("[^"\\]*")\])?$"#).expect("valid")
    });
    if let Query::Text(By::HasText, text) = query {
        return Some(format!("[contains(normalize-space(), {})]", quoted(&text.value)?));
    }
    let selector = css(query)?;
    let found = SIMPLE.captures(&selector)?;
    let part = |at| found.get(at).map(|it| it.as_str());
    let test = match (part(2), part(3), part(4).zip(part(5))) {
        (Some(id), ..) => format!("[@id=\"{id}\"]"),
        (_, Some(class), _) => format!("[contains(concat(\" \", @class, \" \"), \" {class} \")]"),
        (.., Some((name, value))) => format!("[@{name}={value}]"),
        _ => String::new(),
    };
    Some(format!("//{}{test}", part(1).unwrap_or("*")))
}

impl Dialect {
    /// The ways to say `queries` in place of `old`. `is_inner` says that it looks within another element.
    fn ways(self, queries: &[Query], old: &Query, element: &Element, is_inner: bool) -> Vec<Query> {
        let Some((own, scopes)) = queries.split_last() else { return Vec::new() };
        let in_scope = |last: Option<String>| {
            Some(Query::Css(scopes.iter().map(css).chain([last]).collect::<Option<Vec<_>>>()?.join(" ")))
        };
        let words = own.text().map(|text| text.value.as_str()).filter(|_| css(own).is_none());
        let by_label =
            words.filter(|it| *it == element.label).map(|it| format!("{}[aria-label={}]", element.tag, in_quotes(it)));
        let shown = words.filter(|it| *it == element.text);
        let by_css = [css(own), by_label].into_iter().filter_map(in_scope);
        if self == Self::Cypress {
            return match (old, shown) {
                (Query::Text(by, _), Some(words)) if scopes.is_empty() => {
                    vec![Query::Text(*by, Text::new(words, false))]
                }
                (Query::Text(..), _) => Vec::new(),
                _ => by_css
                    .chain(shown.and_then(|it| in_scope(Some(format!("{}:contains({})", element.tag, in_quotes(it))))))
                    .collect(),
            };
        }
        let link = shown
            .filter(|_| element.tag == "a" && scopes.is_empty())
            .map(|it| Query::role("link", Some(Text::new(it, true))));
        let by_text = shown.and_then(quoted).map(|it| format!("//{}[normalize-space()={it}]", element.tag));
        let label = words
            .filter(|it| *it == element.label)
            .and_then(quoted)
            .map(|it| format!("//label[normalize-space()={it}]"));
        let by_its_label =
            label.iter().flat_map(|it| [format!("//{}[@id={it}/@for]", element.tag), format!("{it}//{}", element.tag)]);
        let has_a_filter = scopes.iter().any(|it| css(it).is_none());
        let steps = by_text.into_iter().chain(by_its_label).chain(xpath_step(own).filter(|_| has_a_filter));
        let start = scopes
            .iter()
            .map(xpath_step)
            .collect::<Option<String>>()
            .map(|it| format!("xpath={}{it}", if is_inner { "." } else { "" }));
        by_css
            .chain(link)
            .chain(steps.filter_map(|step| Some(Query::Css(format!("{}{step}", start.as_ref()?)))))
            .collect()
    }

    /// Each proposal has the offset of the part that it replaces.
    pub fn adapt(
        self,
        proposals: Vec<(usize, Vec<Query>)>,
        parts: &[String],
        element: &Element,
        is_inner: bool,
    ) -> Vec<(usize, Vec<Query>)> {
        if self == Self::Playwright {
            return proposals;
        }
        let mut adapted: Vec<(usize, Vec<Query>)> = Vec::new();
        for (offset, queries) in proposals {
            for way in self.ways(&queries, &Query::parse(&parts[offset]), element, is_inner) {
                let way = (offset, vec![way]);
                adapted.extend((!adapted.contains(&way)).then_some(way));
            }
        }
        // Their users go by ids before words.
        let id = [Query::Css(format!("#{}", element.id))];
        adapted.sort_by_key(|(_, way)| *way != id && !way[0].selector().starts_with("[data-test"));
        adapted
    }
}
