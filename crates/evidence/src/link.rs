//! What ties a test to requirements and claims. This is a stored format: add, never change.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Location, TestId};

/// An id as a comment or an annotation has it. It may name nothing.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Link {
    pub id: String,
    pub location: Location,
}

/// The links of one attempt.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Links {
    pub test: TestId,
    pub requirements: Vec<Link>,
    pub claims: Vec<ClaimCheck>,
}

/// A link to a claim, and how the assertions under it went.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClaimCheck {
    pub claim: String,
    /// Of the assertion, or of the link where none ran.
    pub location: Location,
    pub ending: CheckEnding,
    /// One of them was an oracle's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub oracle: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckEnding {
    Passed,
    Failed,
    /// None ran, or one had not ended when the test did.
    NotReached,
    /// They passed, in a test that then failed as it was declared to.
    InExpectedFailure,
}

/// A test that was picked for a run, and why.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ChosenTest")]
pub struct Chosen {
    pub test: TestId,
    pub why: Vec<String>,
}

impl Link {
    /// The ids at the start of `text`, with commas between them. What follows is prose.
    pub fn ids_in(text: &str) -> Vec<&str> {
        const LONGEST: usize = 250;
        let mut ids = Vec::new();
        for part in text.split(',') {
            let mut words = part.split_whitespace();
            let id = words.next().map(|word| word.trim_end_matches(['.', ':', ';']).trim_matches(['`', '"', '\'']));
            ids.extend(id.filter(|id| !id.is_empty()).map(|id| &id[..id.floor_char_boundary(LONGEST)]));
            if words.next().is_some() {
                break;
            }
        }
        ids
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_after_the_ids_names_nothing() {
        assert_eq!(Link::ids_in(" a/b, `c`: it is saved, and sent"), ["a/b", "c"]);
        assert_eq!(Link::ids_in("1.2."), ["1.2"]);
        assert!(Link::ids_in(" ").is_empty());
    }
}
