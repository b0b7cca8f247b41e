//! HTTP resources and form actions on an HTTPS page.

use super::{Draft, Notes, Subject};
use crate::finding::Severity::{Critical, High, Medium};
use crate::report::CheckStatus;

pub fn check(page: &Subject, notes: &mut Notes) {
    if !page.is_secure() {
        return notes.end_as(CheckStatus::NotApplicable, "The page is not served over HTTPS.");
    }
    let Some(document) = notes.document() else { return };
    let policies =
        document.policies.iter().cloned().chain(page.response().map(|it| it.header("content-security-policy")));
    let is_upgraded = policies.into_iter().any(|policy| policy.to_lowercase().contains("upgrade-insecure-requests"));
    // A request that the browser turned to HTTPS is seen only in the markup, and one of a script only on the network.
    let named = document.insecure.iter().filter(|_| !is_upgraded).map(|it| (it.url.as_str(), it.tag.as_str()));
    let asked = page.facts.requests.iter().filter(|it| it.url.starts_with("http:") && !it.is_the_page());
    let unnamed = asked.filter(|request| !document.insecure.iter().any(|it| it.url == request.url));
    for (url, kind) in named.chain(unnamed.map(|it| (it.url.as_str(), it.kind.as_str()))) {
        let short = page.short(url);
        let (code, severity, message) = match kind {
            "form" => ("insecure-form-action", Critical, format!("A form is sent to {short}, unencrypted.")),
            "img" | "image" | "video" | "audio" | "source" | "media" => (
                "insecure-resource",
                Medium,
                format!("{short} is named with plain HTTP, and fails unless its host has HTTPS."),
            ),
            _ => ("insecure-resource", High, format!("{short} is loaded over plain HTTP, which browsers block.")),
        };
        let draft = Draft::new(
            message,
            format!("Search the page and its scripts for {short}."),
            "Use an `https:` address, or a relative one.",
        );
        notes.find(code, severity, draft.about(page.lasting(url), url));
    }
}
