//! What a search engine needs of a page.

use url::Url;

use super::{Draft, Notes, Subject};
use crate::finding::Severity::{Low, Medium};

const IN_THE_HEAD: &str = "Look at its `<head>` in the browser's elements panel.";

pub fn check(page: &Subject, notes: &mut Notes) {
    let Some(document) = notes.document() else { return };
    if document.title.is_empty() {
        notes.find(
            "missing-title",
            Medium,
            Draft::new(
                "The page has no title.",
                IN_THE_HEAD,
                "Add a `<title>` that tells it from the site's other pages.",
            ),
        );
    }
    if document.descriptions.iter().all(|description| description.trim().is_empty()) {
        let help = "Add `<meta name=\"description\" content=\"…\">` with a sentence or two.";
        notes.find("missing-description", Low, Draft::new("The page has no description.", IN_THE_HEAD, help));
    }

    let header = |name| page.response().map(|response| response.header(name)).unwrap_or_default();
    let is_whole = |address: &String| Url::parse(address).is_ok_and(|url| url.scheme().starts_with("http"));
    let help = "Have one `<link rel=\"canonical\">` with the page's whole public address.";
    match &document.canonicals[..] {
        [] if header("link").contains("canonical") => {}
        [] => {
            notes.find("missing-canonical", Low, Draft::new("The page names no canonical address.", IN_THE_HEAD, help))
        }
        [first, rest @ ..] if rest.iter().any(|other| other != first) => {
            notes.find(
                "invalid-canonical",
                Medium,
                Draft::new("The page names several canonical addresses.", IN_THE_HEAD, help),
            );
        }
        [first, ..] if !is_whole(first) => {
            notes.find(
                "invalid-canonical",
                Low,
                Draft::new(format!("The canonical address {first:?} is not a whole one."), IN_THE_HEAD, help),
            );
        }
        _ => {}
    }

    // `max-image-preview:none` forbids nothing.
    let forbids =
        |rules: &str| rules.to_lowercase().split(',').any(|rule| rule.contains("noindex") || rule.trim() == "none");
    let source = match () {
        () if document.robots.iter().any(|rules| forbids(rules)) => "its `<meta name=\"robots\">`",
        () if forbids(&header("x-robots-tag")) => "its X-Robots-Tag header",
        () => return,
    };
    let draft = Draft::new(
        format!("Search engines are told not to index the page, by {source}."),
        format!("Look at {source}."),
        "Remove `noindex`, unless the page is meant to stay out of search results.",
    );
    notes.find("noindex", Medium, draft);
}
