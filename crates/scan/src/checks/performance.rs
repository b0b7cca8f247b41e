//! The web vitals of one load, against the limits of "good" and "poor" that web.dev gives.

use super::{Draft, Notes, Subject};
use crate::finding::Severity;
use crate::report::CheckStatus;

pub struct Limit {
    pub vital: &'static str,
    pub code: &'static str,
    pub good: f64,
    poor: f64,
    what: &'static str,
    help: &'static str,
}

pub const LIMITS: [Limit; 4] = [
    Limit {
        vital: "lcp",
        code: "slow-lcp",
        good: 2_500.0,
        poor: 4_000.0,
        what: "The largest content was painted after",
        help: "Put that element in the first HTML, and load its image or font early and small.",
    },
    Limit {
        vital: "cls",
        code: "poor-cls",
        good: 0.1,
        poor: 0.25,
        what: "The layout shifted by",
        help: "Give images and embeds a width and a height, and keep room for what comes late.",
    },
    Limit {
        vital: "fcp",
        code: "slow-fcp",
        good: 1_800.0,
        poor: 3_000.0,
        what: "The first content was painted after",
        help: "Defer the scripts and styles that the first screen does not need.",
    },
    Limit {
        vital: "ttfb",
        code: "slow-ttfb",
        good: 800.0,
        poor: 1_800.0,
        what: "The first byte came after",
        help: "Find what the server waits for, and cache it or send the start of the page first.",
    },
];

pub(super) fn check(_: &Subject, notes: &mut Notes) {
    let Some(document) = notes.document() else { return };
    let mut missing = Vec::new();
    for Limit { vital, code, good, poor, what, help } in &LIMITS {
        let name = vital.to_uppercase();
        let Some(measured) = document.vitals.get(*vital) else {
            missing.push(name);
            continue;
        };
        if measured.value <= *good {
            continue;
        }
        let written =
            |value: f64| if *vital == "cls" { format!("{value:.2}") } else { format!("{:.1} s", value / 1000.0) };
        let culprit =
            measured.element.as_ref().map(|element| format!(" The element is `{element}`.")).unwrap_or_default();
        let message =
            format!("{what} {} ({name}); good is up to {}.{culprit}", written(measured.value), written(*good));
        let draft =
            Draft::new(message, "Record the load in the browser's performance panel, with the cache off.", *help);
        let draft = Draft {
            selector: measured.element.clone(),
            seen_at_ms: (*vital != "cls").then_some(measured.value as u64),
            ..draft
        };
        notes.find(code, if measured.value > *poor { Severity::High } else { Severity::Medium }, draft);
    }
    if !missing.is_empty() {
        let status = if missing.len() == LIMITS.len() { CheckStatus::NotRun } else { CheckStatus::Partial };
        notes.end_as(status, format!("Not measured, as when nothing is painted: {}.", missing.join(", ")));
    }
}
