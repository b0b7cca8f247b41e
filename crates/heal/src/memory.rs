//! What a green run saw a locator find. This is a stored format: add, never change.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};
use truegreen_evidence::{Digest, Location, TestId};
use truegreen_page::meaning::tells_of_a_breakdown;
use truegreen_page::words::squashed;
use truegreen_page::{Element, Page, Traits};

use crate::call::{Call, Purpose};
use crate::effects::{Effects, general_path};

/// The rivals that are most like the element are kept whole, and the others as a mark each.
const WHOLE_RIVALS: usize = 12;
const MOST_HEADINGS: usize = 12;

/// Where a locator is used, and which. The selector may hold what a test typed, so only its digest is kept.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Site {
    pub location: Location,
    pub selector: String,
}

impl Site {
    pub(crate) fn of(call: &Call, root: &Path) -> Option<Self> {
        // Different things are learned of these three.
        let kind = match call.purpose() {
            Purpose::Action => "action",
            Purpose::Negative => "absence",
            _ => "check",
        };
        Some(Self {
            location: call.place(root)?,
            selector: Digest::of_parts([kind, &call.selector]).short().to_owned(),
        })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    /// The test in which it was seen.
    pub test: TestId,
    /// One for each step of the locator.
    pub(crate) steps: Vec<Option<Sighting>>,
    pub(crate) effects: Option<Effects>,
    /// What was then done with the element, where the framework finds it before that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) method: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sighting {
    pub element: Element,
    /// How many elements the step found.
    pub count: usize,
    pub rivals: Vec<Element>,
    /// The marks of the other elements that the test had met by then.
    pub others: BTreeSet<u32>,
    pub page: Landmarks,
}

/// Enough of a page to tell whether another is the same.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Landmarks {
    pub address: String,
    pub status: u16,
    pub language: String,
    pub headings: Vec<String>,
    pub asks_for_password: bool,
    pub failed_requests: BTreeSet<String>,
    /// Where it says that something broke down.
    pub complaint: String,
}

impl Landmarks {
    pub fn of(page: &Page) -> Self {
        let mut headings: Vec<&Element> = page.visible().filter(|element| element.role == "heading").collect();
        headings.sort_by_key(|heading| &heading.tag);
        let failed_requests = page.failed_requests.iter().filter_map(|request| request.split_once(' '));
        Self {
            address: general_path(&page.address),
            status: page.status,
            language: page.language.clone(),
            headings: headings.iter().take(MOST_HEADINGS).map(|heading| heading.words().to_owned()).collect(),
            asks_for_password: page.visible().any(|element| element.attribute("type") == "password"),
            failed_requests: failed_requests.map(|(status, path)| format!("{status} {}", general_path(path))).collect(),
            // The last is the innermost.
            complaint: page
                .visible()
                .map(|it| &it.text)
                .filter(|it| tells_of_a_breakdown(it))
                .last()
                .cloned()
                .unwrap_or_default(),
        }
    }
}

/// The same for an element from one run to the next, as long as a person would call it the same.
pub fn mark(element: &Element) -> u32 {
    let kind = if element.role.is_empty() { &element.tag } else { &element.role };
    let words = squashed(element.words());
    // Values are told apart by what they are of, and wordless elements by their names in the source.
    let detail = if element.is_control() && !words.is_empty() {
        String::new()
    } else {
        format!("{} {}", element.caption, element.classes.join(" "))
    };
    let digest = Digest::of_parts([kind, &words, &squashed(&element.row), &element.id, &element.test_id, &detail]);
    u32::from_str_radix(&digest.as_str()[..8], 16).unwrap_or_default()
}

impl Sighting {
    /// `met` has the marks of the pages that the test has been on, this one among them.
    pub fn new(element: &Element, count: usize, page: &Page, met: &BTreeSet<u32>) -> Self {
        let own = Traits::of(element);
        let others = page.elements.iter().filter(|other| other.path != element.path);
        let mut rivals: Vec<(f32, &Element)> = others.map(|other| (own.score(&Traits::of(other)), other)).collect();
        rivals.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut others = met.clone();
        others.remove(&mark(element));
        Self {
            element: element.clone(),
            count,
            rivals: rivals.into_iter().take(WHOLE_RIVALS).map(|(_, rival)| rival.clone()).collect(),
            others,
            page: Landmarks::of(page),
        }
    }
}
