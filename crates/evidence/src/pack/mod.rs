//! The evidence of one attempt. This is a stored format: add, never change.

mod fit;
pub mod tree;
mod words;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::fit::tokens;
use crate::text::shorten;
use crate::{Digest, Location, TestId};

pub const PACK_VERSION: u32 = 1;

fn is_false(flag: &bool) -> bool {
    !flag
}

/// What shows why an attempt ended as it did. Its files' paths are from the run's folder.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pack {
    pub version: u32,
    pub test: TestId,
    /// Counts from 0.
    pub attempt: u32,
    /// Its failure, or else the first reason that blocks it.
    pub error: Option<PackError>,
    pub steps: Vec<PackStep>,
    /// Those that failed, and the last documents and calls before the end.
    pub requests: Vec<PackRequest>,
    pub console: Vec<PackMessage>,
    pub page: Option<PackPage>,
    /// The page that matters comes first.
    pub screenshots: Vec<String>,
    /// The first screenshot, with a frame around the element.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marked: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comparisons: Vec<Comparison>,
    /// What could not be captured, and why.
    pub gaps: Vec<String>,
    /// How much of each part there was no room for. Of `message`, in characters.
    pub left_out: BTreeMap<String, usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PackError {
    /// The failure's class, or the reason's code.
    pub code: String,
    pub message: String,
    pub location: Option<Location>,
    /// The lines around it, by their numbers.
    pub source: BTreeMap<u32, String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PackStep {
    pub id: String,
    pub title: String,
    /// How many steps it lies within.
    pub depth: u32,
    /// A file and a line.
    pub at: String,
    /// Null for one that never ended.
    pub duration_ms: Option<u64>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub failed: bool,
}

/// With no `status` and no `error`, it was still waiting.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PackRequest {
    pub id: String,
    /// The step that was going when it was sent.
    pub step: Option<String>,
    pub method: String,
    pub url: String,
    /// As the browser has it, or `request` for the test's own.
    pub kind: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// A route of the test's answered it.
    #[serde(default, skip_serializing_if = "is_false")]
    pub mocked: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub third_party: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PackMessage {
    pub id: String,
    /// The step that was going when it first came.
    pub step: Option<String>,
    pub text: String,
    /// The script, with its line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// It was thrown and not caught, as opposed to logged.
    #[serde(default, skip_serializing_if = "is_false")]
    pub uncaught: bool,
    pub times: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PackPage {
    pub url: String,
    pub title: String,
    /// How many elements the last step's locator found.
    pub matches: Option<u32>,
    /// Lines of the accessibility tree. `…` stands where some were left out.
    pub tree: Vec<String>,
    /// The line of that element, or the one that is most like it.
    pub near: Option<usize>,
}

/// A comparison with a snapshot that failed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "ScreenshotComparison")]
pub struct Comparison {
    pub id: String,
    pub name: String,
    /// The snapshot's file, from the project's root.
    pub baseline: Option<String>,
    pub baseline_digest: Option<Digest>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub diff: Option<String>,
}

/// The same words for all that differs only in numbers and ids.
pub fn without_ids(text: &str) -> String {
    static ID: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[A-Za-z0-9-]*[0-9][A-Za-z0-9-]*").expect("valid"));
    ID.replace_all(&shorten(text.lines().next().unwrap_or_default(), 200), "#").into_owned()
}

/// Without its origin, query and fragment.
pub fn path_of(url: &str) -> &str {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest.find('/').map_or("/", |at| &rest[at..]));
    rest.split(['?', '#']).next().unwrap_or(rest)
}

impl PackRequest {
    pub fn has_failed(&self) -> bool {
        let is_cancelled = |error: &String| error.contains("ABORTED") || error.contains("cancelled");
        self.status.is_some_and(|status| status >= 400) || self.error.as_ref().is_some_and(|it| !is_cancelled(it))
    }

    pub fn is_waiting(&self) -> bool {
        self.status.is_none() && self.error.is_none()
    }

    pub fn ending(&self) -> String {
        self.error.clone().or(self.status.map(|status| status.to_string())).unwrap_or("no answer yet".into())
    }

    /// The same in any test and run.
    pub fn signature(&self) -> String {
        let ending = self.status.map_or_else(|| without_ids(&self.ending()), |status| status.to_string());
        Digest::of_parts([&self.method, &without_ids(path_of(&self.url)), &ending]).short().to_owned()
    }
}

impl PackMessage {
    pub fn signature(&self) -> String {
        Digest::of(without_ids(&self.text)).short().to_owned()
    }
}

impl Pack {
    pub fn new(test: TestId, attempt: u32) -> Self {
        Self {
            version: PACK_VERSION,
            test,
            attempt,
            error: None,
            steps: Vec::new(),
            requests: Vec::new(),
            console: Vec::new(),
            page: None,
            screenshots: Vec::new(),
            marked: None,
            comparisons: Vec::new(),
            gaps: Vec::new(),
            left_out: BTreeMap::new(),
        }
    }

    pub fn leave_out(&mut self, part: &str, amount: usize) {
        if amount > 0 {
            *self.left_out.entry(part.to_owned()).or_default() += amount;
        }
    }

    /// What an opinion can cite.
    pub fn ids(&self) -> Vec<&str> {
        let has_tree = self.page.as_ref().is_some_and(|page| !page.tree.is_empty());
        let parts = [("error", self.error.is_some()), ("tree", has_tree), ("screenshot", !self.screenshots.is_empty())];
        let items = (self.steps.iter().map(|it| &it.id))
            .chain(self.requests.iter().map(|it| &it.id))
            .chain(self.console.iter().map(|it| &it.id))
            .chain(self.comparisons.iter().map(|it| &it.id));
        parts.into_iter().filter(|(_, is_there)| *is_there).map(|(id, _)| id).chain(items.map(String::as_str)).collect()
    }

    /// The one to show first.
    pub fn picture(&self) -> Option<&String> {
        self.marked.as_ref().or(self.screenshots.first())
    }

    pub fn files(&self) -> impl Iterator<Item = &String> {
        let compared = self.comparisons.iter().flat_map(|it| [&it.expected, &it.actual, &it.diff]).flatten();
        self.screenshots.iter().chain(&self.marked).chain(compared)
    }

    pub fn forget_file(&mut self, file: &str) {
        self.screenshots.retain(|other| other != file);
        let compared = self.comparisons.iter_mut().flat_map(|it| [&mut it.expected, &mut it.actual, &mut it.diff]);
        compared.chain([&mut self.marked]).for_each(|slot| _ = slot.take_if(|other| other == file));
    }

    /// All that came from a test or a page.
    pub fn change_texts(&mut self, change: impl Fn(&str) -> String) {
        let error = self.error.iter_mut().flat_map(|it| it.source.values_mut().chain([&mut it.message]));
        let page = self.page.iter_mut().flat_map(|it| it.tree.iter_mut().chain([&mut it.url, &mut it.title]));
        let texts = (error.chain(page))
            .chain(self.steps.iter_mut().flat_map(|it| [&mut it.title, &mut it.at]))
            .chain(self.requests.iter_mut().flat_map(|it| it.error.iter_mut().chain([&mut it.url, &mut it.method])))
            .chain(self.console.iter_mut().flat_map(|it| it.url.iter_mut().chain([&mut it.text])))
            .chain(self.comparisons.iter_mut().flat_map(|it| it.baseline.iter_mut().chain([&mut it.name])))
            .chain(&mut self.gaps);
        texts.for_each(|text| *text = change(text));
    }
}
