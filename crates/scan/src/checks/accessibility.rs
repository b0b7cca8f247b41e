//! axe-core's violations, in the page and in its frames.

use truegreen_evidence::Location;
use truegreen_evidence::text::{count, shorten};
use truegreen_page::words::is_generated;

use super::{Draft, Notes, Subject};
use crate::facts::{Culprit, Violation};
use crate::finding::Severity;
use crate::report::CheckStatus;
use crate::stable;

pub fn check(page: &Subject, notes: &mut Notes) {
    let mut undecided = 0;
    for frame in &page.facts.audits {
        let why = frame.audit.error.as_deref().unwrap_or_default();
        match (&frame.audit.value, &frame.url) {
            (None, None) => notes.end_as(CheckStatus::NotRun, format!("axe-core could not check the page: {why}.")),
            (None, Some(url)) => notes.gap(format!("axe-core could not check the frame {}: {why}.", page.short(url))),
            (Some(audit), url) => {
                undecided += audit.undecided;
                audit.violations.iter().for_each(|it| violation(page, url.as_deref(), it, notes));
            }
        }
    }
    if !page.facts.skipped_rules.is_empty() {
        notes.gap(format!("The page is too large for these rules: {}.", page.facts.skipped_rules.join(", ")));
    }
    if undecided > 0 {
        notes
            .remarks
            .push(format!("axe-core could not decide on {}, such as text on an image.", count(undecided, "element")));
    }
}

fn violation(page: &Subject, frame: Option<&str>, violation: &Violation, notes: &mut Notes) {
    let severity = match violation.impact.as_str() {
        _ if violation.is_best_practice => Severity::Low,
        "critical" => Severity::Critical,
        "serious" => Severity::High,
        "moderate" => Severity::Medium,
        _ => Severity::Low,
    };
    // One pair of colours is one line of CSS, wherever it shows.
    let (anchor, what) = match &violation.colours {
        Some(colours) => (colours.clone(), format!("{colours}, as in {}", violation.html)),
        None => {
            let place = frame.filter(|url| url.starts_with("http")).unwrap_or(page.url.as_str());
            (
                format!("{} {} {}", page.lasting(place), frame.is_some(), identity(page, &violation.element)),
                violation.html.clone(),
            )
        }
    };
    let selector = lasting_selector(&violation.element)
        .filter(|_| violation.colours.is_none())
        .unwrap_or_else(|| violation.selector.clone());
    let within = frame.map(|url| format!(" in the frame {}", page.short(url))).unwrap_or_default();
    let missed = violation.mends.iter().take(2).map(|mend| mend.trim_end_matches('.')).collect::<Vec<_>>().join("; ");
    let guide = violation.help_url.split('?').next().unwrap_or_default();
    let draft = Draft::new(
        format!("{}: {}", violation.help, shorten(&what.split_whitespace().collect::<Vec<_>>().join(" "), 160)),
        format!("Find `{selector}`{within}, and check it with axe's rule `{}`.", violation.rule),
        format!("{missed}. {guide} shows how to mend it."),
    );
    let draft = Draft { selector: Some(selector), location: frame.map(Location::start_of), ..draft };
    notes.find(&violation.rule, severity, draft.about(anchor, violation.colours.as_ref().unwrap_or(&violation.html)));
}

fn named<'a>(element: &'a Culprit, name: &str) -> Option<&'a str> {
    element.attributes.get(name).map(String::as_str).filter(|value| !value.is_empty() && !is_generated(value))
}

/// What an element is, and never where it is. The first of its names is enough, so that a change of the others is no new element.
fn identity(page: &Subject, element: &Culprit) -> String {
    let own = ["id", "data-testid", "name"].into_iter().find_map(|name| named(element, name)).map(str::to_owned);
    let address =
        || ["src", "href"].into_iter().find_map(|name| element.attributes.get(name)).map(|url| page.lasting(url));
    let looks = || {
        let classes = element.attributes.get("class").into_iter().flat_map(|all| all.split_whitespace());
        let class = classes.filter(|class| !is_generated(class)).min().unwrap_or_default();
        let text = element.text.replace(char::is_numeric, "");
        format!(
            "{class} {} {text}",
            ["type", "role", "placeholder"].map(|name| named(element, name).unwrap_or_default()).join(" ")
        )
    };
    format!(
        "{} {}",
        element.tag,
        if element.tag == "html" { String::new() } else { own.or_else(address).unwrap_or_else(looks) }
    )
}

/// axe's own may count positions, which the next edit changes.
fn lasting_selector(element: &Culprit) -> Option<String> {
    let is_plain =
        |value: &&str| value.len() < 100 && value.chars().all(|c| c.is_alphanumeric() || "-_./[] ".contains(c));
    let by = |name: &str| Some(format!("{}[{name}=\"{}\"]", element.tag, named(element, name).filter(is_plain)?));
    let by_address = |name: &str| {
        let address =
            Some(element.attributes.get(name)?.split('?').next()?).filter(|it| !it.is_empty()).filter(is_plain)?;
        let start = stable::without_hashes(address).split(stable::HASH).next()?.to_owned();
        let test = if start == element.attributes[name] { "=" } else { "^=" };
        Some(format!("{}[{name}{test}\"{start}\"]", element.tag)).filter(|_| !start.is_empty())
    };
    ["id", "data-testid", "name"].into_iter().find_map(by).or_else(|| ["src", "href"].into_iter().find_map(by_address))
}
