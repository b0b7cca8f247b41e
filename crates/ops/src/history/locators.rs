//! Which locators keep breaking, from the repairs that heals have found.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Serialize;
use truegreen_evidence::{Location, Result};
use truegreen_store::Store;

use crate::heal::{EditStatus, Repair};

/// One locator, through all its repairs.
#[derive(Debug, Serialize, JsonSchema)]
pub struct BrittleLocator {
    /// Where it was when it last broke.
    pub location: Location,
    /// As it was last written.
    pub locator: String,
    /// Oldest first.
    pub breaks: Vec<Break>,
    /// A locator that its last break would have left alone.
    pub pin: Option<String>,
    pub help: String,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "LocatorBreak")]
pub struct Break {
    pub at: String,
    pub before: String,
    pub after: String,
    /// What found the element again.
    pub why: String,
    pub status: EditStatus,
}

fn help(locator: &str, pin: Option<&str>) -> String {
    let bare = |text: &str| text.replace(['\'', '"', '`'], "");
    match pin {
        Some(pin) if bare(pin) == bare(locator) => {
            "It now goes by what the last change left alone. Keep that steady in the app.".to_owned()
        }
        Some(pin) => format!("Pin it with {pin}, which the last change would not have broken."),
        None => "Give the element a test id in the app, and find it with getByTestId.".to_owned(),
    }
}

pub fn brittle(store: &Store, suite: Option<&str>) -> Result<Vec<BrittleLocator>> {
    let rows = store.state_to_read()?.map(|state| state.repairs()).transpose()?.unwrap_or_default();
    let mut locators: Vec<BrittleLocator> = Vec::new();
    for row in rows.into_iter().filter(|row| suite.is_none_or(|suite| row.suite == suite)) {
        let (Ok(repair), Ok(status)) =
            (serde_json::from_str::<Repair>(&row.body), serde_json::from_value(row.status.into()))
        else {
            continue;
        };
        let Repair { location, before, after, why, pin } = repair;
        // A proposal may have been applied with git, so what follows it can start from either text.
        let is_its_past = |known: &BrittleLocator| {
            known.location.file == location.file
                && known.breaks.last().is_some_and(|last| last.after == before || known.locator == before)
        };
        let mut breaks =
            locators.iter().rposition(is_its_past).map(|at| locators.remove(at).breaks).unwrap_or_default();
        let locator = if status == EditStatus::Applied { after.clone() } else { before.clone() };
        breaks.push(Break { at: row.at, before, after, why, status });
        locators.push(BrittleLocator { help: help(&locator, pin.as_deref()), location, locator, breaks, pin });
    }
    locators.reverse();
    locators.sort_by_key(|locator| Reverse(locator.breaks.len()));
    Ok(locators)
}
