//! Something that is wrong with the product. This is a stored format: add, never change.

use std::fmt::Write;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::text::word;
use truegreen_evidence::{Digest, Location, Result, RunId, Severity, SuiteRef, TestId};

use crate::shared::{Shared, VERSION, now, read_folder};

const FOLDER: &str = "truegreen/defects";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DefectStatus {
    Open,
    Closed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum Origin {
    Failure,
    Scan,
    Note,
}

/// A test that was seen to fail because of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DefectTest {
    pub id: TestId,
    pub title: String,
    pub file: String,
    pub project: String,
    pub suite: SuiteRef,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DefectEvidence {
    /// A path from the project's root, a page's address, or words.
    pub what: String,
    /// Of the file.
    pub sha256: Option<Digest>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum Happening {
    Opened,
    Closed,
    Reopened,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DefectEvent {
    /// RFC 3339 in UTC.
    pub at: String,
    pub what: Happening,
    /// The run that showed it, and the digest of its receipt.
    pub run_id: Option<RunId>,
    pub receipt_digest: Option<Digest>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Defect {
    pub version: u32,
    /// It comes from its first cause, so two branches that open it agree.
    pub id: String,
    pub title: String,
    pub status: DefectStatus,
    pub severity: Severity,
    pub origin: Origin,
    pub location: Option<Location>,
    pub steps: Vec<String>,
    pub expected: String,
    pub actual: String,
    pub evidence: Vec<DefectEvidence>,
    /// Those that its tests link to and did not prove.
    pub claims: Vec<String>,
    pub tests: Vec<DefectTest>,
    /// What tells the same cause when it comes again.
    pub causes: Vec<String>,
    pub history: Vec<DefectEvent>,
}

impl Defect {
    pub fn new(origin: Origin, title: String, cause: &Digest) -> Self {
        Self {
            version: VERSION,
            id: cause.short()[..8].to_owned(),
            title,
            status: DefectStatus::Open,
            severity: Severity::Medium,
            origin,
            location: None,
            steps: Vec::new(),
            expected: String::new(),
            actual: String::new(),
            evidence: Vec::new(),
            claims: Vec::new(),
            tests: Vec::new(),
            causes: vec![cause.short().to_owned()],
            history: Vec::new(),
        }
    }

    pub fn all(root: &Path) -> Result<Vec<Shared<Self>>> {
        read_folder(root, FOLDER, "defect", |name| !name.ends_with(".tests"))
    }

    /// From the root, for one that is new.
    pub fn file(&self) -> String {
        format!("{FOLDER}/{}.json", self.id)
    }

    pub fn record(&mut self, what: Happening, run: Option<(RunId, Digest)>) {
        self.status = if what == Happening::Closed { DefectStatus::Closed } else { DefectStatus::Open };
        let (run_id, receipt_digest) = run.unzip();
        self.history.push(DefectEvent { at: now(), what, run_id, receipt_digest });
    }

    /// `text` escapes a line, and `block` fences several.
    pub fn to_markdown(&self, text: impl Fn(&str) -> String, block: impl Fn(&str) -> String) -> String {
        let place = self.location.as_ref().map(|at| format!(" · {}", text(&format!("{}:{}", at.file, at.line))));
        let (severity, status, place) = (word(self.severity), word(self.status), place.unwrap_or_default());
        let mut page =
            format!("# {}\n\n**{severity}** · {status} · defect {}{place}\n", text(&self.title), text(&self.id));
        let list = |mark: &str, items: Vec<String>| items.iter().map(|it| format!("{mark} {}\n", text(it))).collect();
        let told = |words: &str| if words.contains('\n') { block(words) } else { text(words) + "\n" };
        let test = |it: &DefectTest| {
            [&it.project, &it.file, &it.title].map(String::as_str).join(" › ").trim_start_matches(" › ").to_owned()
        };
        let evidence = |it: &DefectEvidence| match &it.sha256 {
            Some(digest) => format!("{} (sha256 {})", it.what, digest.short()),
            None => it.what.clone(),
        };
        let event = |it: &DefectEvent| {
            format!(
                "{} {}{}",
                it.at,
                word(it.what),
                it.run_id.as_ref().map(|id| format!(", by run {id}")).unwrap_or_default()
            )
        };
        let sections: [(&str, String); 7] = [
            ("Steps", list("1.", self.steps.clone())),
            ("Expected", told(&self.expected)),
            ("Actual", told(&self.actual)),
            ("Claims", list("-", self.claims.clone())),
            ("Tests", list("-", self.tests.iter().map(test).collect())),
            ("Evidence", list("-", self.evidence.iter().map(evidence).collect())),
            ("History", list("-", self.history.iter().map(event).collect())),
        ];
        for (title, content) in sections.iter().filter(|(_, content)| !content.trim().is_empty()) {
            let _ = write!(page, "\n## {title}\n\n{content}");
        }
        page
    }
}
