//! A person's word on a requirement, a manual claim or a risk. This is a stored format: add, never change.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::text::word;
use truegreen_evidence::{Digest, Result};

use crate::shared::{Shared, VERSION, now, read_folder};

const FOLDER: &str = "truegreen/approvals";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum Subject {
    Requirement,
    Claim,
    Waiver,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Approval {
    pub version: u32,
    pub kind: Subject,
    /// A requirement's id, `REQUIREMENT/CLAIM`, or the id of one of the gate's reasons.
    pub id: String,
    /// Of what they saw: the requirement's text, that and the source, or the risk's items.
    pub digest: Digest,
    /// The same in words, for whoever reviews the file.
    pub about: Vec<String>,
    /// All that a waiver covers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<String>,
    /// RFC 3339 in UTC.
    pub approved_at: String,
    pub expires_at: Option<String>,
    /// As git knows them.
    pub approved_by: Option<String>,
    pub note: Option<String>,
}

impl Approval {
    pub fn new(kind: Subject, id: String, digest: Digest, about: Vec<String>) -> Self {
        let (items, approved_at) = (Vec::new(), now());
        Self {
            version: VERSION,
            kind,
            id,
            digest,
            about,
            items,
            approved_at,
            expires_at: None,
            approved_by: None,
            note: None,
        }
    }

    /// Permits lie beside them, and are not among them.
    pub fn all(root: &Path) -> Result<Vec<Shared<Self>>> {
        let starts = ["requirement-", "claim-", "waiver-"];
        read_folder(root, FOLDER, "approval", |name| starts.iter().any(|start| name.starts_with(start)))
    }

    /// From the root. A later word on the same thing takes its place.
    pub fn file(&self) -> String {
        let plain =
            self.id.chars().take(60).map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' });
        format!("{FOLDER}/{}-{}-{}.json", word(self.kind), String::from_iter(plain), &Digest::of(&self.id).short()[..6])
    }

    /// A waiver with no end, or with one that cannot be read, holds at no time.
    pub(crate) fn holds_at(&self, time: std::time::SystemTime) -> bool {
        match &self.expires_at {
            Some(end) => humantime::parse_rfc3339_weak(end).is_ok_and(|end| time < end),
            None => self.kind != Subject::Waiver,
        }
    }
}

/// How a command names what its reader saw.
pub(crate) fn pinned(id: &str, digest: &Digest) -> String {
    format!("{id}@{}", &digest.short()[..8])
}
