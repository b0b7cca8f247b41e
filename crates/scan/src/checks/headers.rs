//! The security headers of the page's own answer.

use super::{Draft, Notes, Subject};
use crate::finding::Severity::{self, Critical, Low, Medium};
use crate::report::CheckStatus;

pub fn check(page: &Subject, notes: &mut Notes) {
    let Some(response) = page.response() else {
        return notes.end_as(CheckStatus::NotRun, "The page came with no answer of a server.");
    };
    let document = page.facts.document.value.as_ref();
    let mut lacks = |code: &str, severity: Severity, is_set_aside: bool, message: &str, help: &str| {
        let draft =
            Draft::new(message, "Look at the document's response headers in the browser's network panel.", help);
        // The server sets them, so they are one finding for a whole site.
        notes.find(code, severity, Draft { anchor: Some(String::new()), is_set_aside, ..draft });
    };

    let policy = response.header("content-security-policy");
    if policy.is_empty() && document.is_none_or(|document| document.policies.iter().all(|it| it.trim().is_empty())) {
        let message = match response.header("content-security-policy-report-only").is_empty() {
            true => "There is no Content-Security-Policy, so an injected script would run.",
            false => "The Content-Security-Policy only reports, so an injected script would run.",
        };
        lacks(
            "missing-csp",
            Medium,
            false,
            message,
            "Send `Content-Security-Policy`. Start from `default-src 'self'`, and add what the page needs.",
        );
    }

    let transport = response.header("strict-transport-security");
    let age = transport.split_once("max-age=").map(|(_, rest)| rest.trim_start_matches('"')).unwrap_or_default();
    let hsts = "Serve HTTPS, and send `Strict-Transport-Security: max-age=31536000`.";
    if !page.is_secure() && !page.is_local {
        lacks("no-https", Critical, false, "The page is served over plain HTTP.", hsts);
    } else if !age.starts_with(|digit| ('1'..='9').contains(&digit)) {
        lacks("missing-hsts", Medium, page.is_local, "There is no HSTS, so a visit can be turned to plain HTTP.", hsts);
    }

    if !response.header("x-content-type-options").starts_with("nosniff") {
        lacks(
            "missing-nosniff",
            Low,
            false,
            "Browsers may guess what a file is, and run one that is no script.",
            "Send `X-Content-Type-Options: nosniff`.",
        );
    }

    let stated = document.and_then(|document| document.referrer_policies.last()).map(|it| it.to_lowercase());
    let referrer = stated.unwrap_or_else(|| response.header("referrer-policy"));
    let help = "Send `Referrer-Policy: strict-origin-when-cross-origin`.";
    if referrer.is_empty() {
        lacks(
            "missing-referrer-policy",
            Low,
            false,
            "There is no Referrer-Policy, so each browser's own default holds.",
            help,
        );
    } else if referrer.ends_with("unsafe-url") || referrer.ends_with("no-referrer-when-downgrade") {
        lacks(
            "unsafe-referrer-policy",
            Medium,
            false,
            "The Referrer-Policy tells other sites the page's whole address.",
            help,
        );
    }

    let ancestors = policy.split([';', ',']).find_map(|directive| directive.trim().strip_prefix("frame-ancestors"));
    let is_kept_out = match ancestors {
        Some(sources) => !sources.split_whitespace().any(|source| source == "*"),
        None => ["deny", "sameorigin"].iter().any(|word| response.header("x-frame-options").starts_with(word)),
    };
    if !is_kept_out {
        let help = "Add `frame-ancestors 'self'` to the Content-Security-Policy header, or send `X-Frame-Options: SAMEORIGIN`.";
        lacks(
            "missing-frame-protection",
            Medium,
            false,
            "Any site can put the page in a frame and trick a visitor into clicking it.",
            help,
        );
    }
}
