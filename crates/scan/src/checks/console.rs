//! Script errors, warnings and failed requests.

use truegreen_evidence::Location;
use truegreen_evidence::text::{count, shorten, some_of};

use super::{Draft, Notes, Subject};
use crate::facts::{Request, Said};
use crate::finding::Severity;
use crate::net::Barrier;
use crate::stable;

/// The browser's own words for what another finding says, or for this machine.
const SAID_ELSEWHERE: [&str; 5] =
    ["Failed to load resource", "Mixed Content:", "GPU stall due to", "GL Driver Message", "software WebGL"];

pub fn check(page: &Subject, notes: &mut Notes) {
    let mut barred: Vec<String> = Vec::new();
    for request in &page.facts.requests {
        let is_no_fault_of_the_page = match page.barriers.get(&request.url) {
            Some(Barrier::Private | Barrier::Elsewhere) => true,
            Some(Barrier::UnknownName | Barrier::Unreachable) => {
                !page.has_reached_the_internet && !page.is_own(&request.url)
            }
            _ => false,
        };
        if is_no_fault_of_the_page {
            barred.push(page.short(&request.url));
        } else {
            failed(page, request, notes);
        }
    }
    if !barred.is_empty() {
        notes.gap(format!(
            "{} could not be made from here, so errors may follow from that: {}.",
            count(barred.len(), "request"),
            some_of(&barred)
        ));
    }
    let is_told_elsewhere =
        |said: &&Said| said.kind != "exception" && SAID_ELSEWHERE.iter().any(|words| said.text.contains(words));
    page.facts.said.iter().filter(|said| !is_told_elsewhere(said)).for_each(|it| said(page, it, notes));
}

fn said(page: &Subject, said: &Said, notes: &mut Notes) {
    let is_foreign = said.url.starts_with("http") && !page.is_own(&said.url);
    let (code, severity, what, help) = match said.kind.as_str() {
        "exception" => (
            "script-error",
            Severity::Critical,
            "Uncaught",
            "Mend the code that throws it. What follows that line does not run.",
        ),
        "error" => (
            "console-error",
            Severity::Medium,
            "Error in the console:",
            "Mend its cause, or stop logging what is no error.",
        ),
        _ => ("console-warning", Severity::Low, "Warning in the console:", "Mend its cause, or stop logging it."),
    };
    let first_line = shorten(said.text.lines().next().unwrap_or_default(), 300);
    let draft = Draft {
        location: said.url.starts_with("http").then(|| Location {
            file: said.url.clone(),
            line: said.line,
            column: said.column,
        }),
        seen_at_ms: Some(said.at_ms),
        ..Draft::new(format!("{what} {first_line}"), "Look in the browser's console.", help)
    };
    notes.find(
        code,
        if is_foreign { severity.max(Severity::Medium) } else { severity },
        draft.about(stable::message(&said.text, &page.url), first_line),
    );
}

fn failed(page: &Subject, request: &Request, notes: &mut Notes) {
    let how = match (request.status, request.failure.as_deref(), page.barriers.get(&request.url)) {
        // A browser asks for the first by itself, and the second is mixed content.
        _ if request.url.ends_with("/favicon.ico") && request.kind == "other" => return,
        _ if page.is_secure()
            && request.url.starts_with("http:")
            && request.status.is_none()
            && !matches!(request.kind.as_str(), "fetch" | "xhr") =>
        {
            return;
        }
        (Some(status @ 400..), ..) => format!("answered {status}"),
        (_, None, _) => return,
        // The page itself called it off, or another check names it.
        (_, Some(failure), _) if failure.contains("ERR_ABORTED") || failure.contains("mixed-content") => return,
        (.., Some(Barrier::Refused)) => "was refused a connection".to_owned(),
        (.., Some(Barrier::UnknownName)) => "names a host that does not exist".to_owned(),
        (.., Some(_)) => "could not reach its host".to_owned(),
        (_, Some(failure), None) => format!("failed with {failure}"),
    };
    let is_vital =
        matches!(request.kind.as_str(), "script" | "stylesheet") || request.status.is_some_and(|status| status >= 500);
    let (severity, help) = match request.status {
        Some(401 | 403) => (
            Severity::Low,
            "If that is the usual answer to a visitor who is not logged in, scan with `--storage-state`.",
        ),
        _ if is_vital && page.is_own(&request.url) => {
            (Severity::High, "Mend the address, or the server that should answer it.")
        }
        _ => (Severity::Medium, "Mend the address, or the server that should answer it."),
    };
    let draft = Draft::new(
        format!("{} {} {how}.", request.method, page.short(&request.url)),
        "Find that request in the browser's network panel.",
        help,
    );
    let anchor = format!("{} {}", request.method, page.lasting(&request.url));
    notes.find(
        "failed-request",
        severity,
        Draft { seen_at_ms: Some(request.at_ms), ..draft }.about(anchor, &request.url),
    );
}
