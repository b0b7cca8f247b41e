//! The level that each reason gets: from the config, from what a team has accepted, and from `--strict`.

use std::collections::{BTreeMap, HashSet};

use globset::GlobSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::{Level, Location, Problem, Reason, Result};

use crate::rule;

pub const ACCEPTED_FILE: &str = "truegreen/accepted.json";
const VERSION: u32 = 1;

/// Levels by code.
pub type Levels = BTreeMap<String, Level>;

/// Other levels for some paths.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Override {
    /// Globs from the project's root.
    pub paths: Vec<String>,
    /// The levels there, by code.
    pub levels: Levels,
}

/// The reasons that a person has accepted.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Accepted {
    pub version: u32,
    pub reasons: Vec<AcceptedReason>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AcceptedReason {
    /// The reason's id, which alone is compared. The rest is for whoever reviews the file.
    pub id: String,
    pub code: String,
    pub file: String,
    /// The line as it read then.
    pub source: String,
    pub note: String,
}

impl Accepted {
    /// None is a file that is not there.
    pub fn parse(text: Option<&str>) -> Result<Self> {
        let Some(text) = text.filter(|text| !text.trim().is_empty()) else {
            return Ok(Self { version: VERSION, reasons: Vec::new() });
        };
        let wrong = |error: serde_json::Error| {
            let location = Location {
                file: ACCEPTED_FILE.into(),
                line: error.line().max(1) as u32,
                column: error.column().max(1) as u32,
            };
            let help = "Mend that line, as after a merge conflict, or restore the file from git.";
            Problem::new("bad-accepted", format!("The accepted reasons cannot be read: {error}."), help).at(location)
        };
        let version = serde_json::from_str::<serde_json::Value>(text).map_err(wrong)?["version"].as_u64();
        if let Some(version) = version.filter(|&version| version > VERSION.into()) {
            return Err(Problem::newer_format(ACCEPTED_FILE, version, VERSION));
        }
        serde_json::from_str(text).map_err(wrong)
    }

    /// Sorted, so that branches that each accept something merge well.
    pub fn to_text(&mut self) -> String {
        self.reasons.sort_by(|a, b| (&a.file, &a.code, &a.id).cmp(&(&b.file, &b.code, &b.id)));
        serde_json::to_string_pretty(self).expect("it is plain data") + "\n"
    }
}

#[derive(Debug, Clone, Default)]
pub struct Policy {
    levels: Levels,
    overrides: Vec<(GlobSet, Levels)>,
    accepted: HashSet<String>,
    strict: bool,
}

impl Policy {
    /// The config has checked the patterns.
    pub fn new(levels: &Levels, overrides: &[Override], accepted: &Accepted, strict: bool) -> Self {
        let compile = |entry: &Override| Some((truegreen_source::globs(&entry.paths).ok()?, entry.levels.clone()));
        Self {
            levels: levels.clone(),
            overrides: overrides.iter().filter_map(compile).collect(),
            accepted: accepted.reasons.iter().map(|reason| reason.id.clone()).collect(),
            strict,
        }
    }

    pub fn is_strict(&self) -> bool {
        self.strict
    }

    /// The level that the config sets for a code in a file, if it sets one.
    fn configured(&self, code: &str, file: Option<&str>) -> Option<Level> {
        let for_file = self.overrides.iter().rev().filter(|(paths, _)| file.is_some_and(|file| paths.is_match(file)));
        for_file.map(|(_, levels)| levels).chain([&self.levels]).find_map(|levels| levels.get(code).copied())
    }

    /// A reason that is no rule's, such as an interrupted run, keeps its level.
    pub fn apply(&self, mut reason: Reason) -> Reason {
        let Some(rule) = rule(&reason.code) else { return reason };
        reason.level =
            match self.configured(&reason.code, reason.location.as_ref().map(|location| location.file.as_str())) {
                // Naming a rule's own level does not raise the milder cases of it.
                Some(level) if level != rule.level => level,
                _ => reason.level,
            };
        reason.accepted = reason.level != Level::Off && self.accepted.contains(&reason.id);
        if reason.accepted {
            reason.level = Level::Off;
        } else if self.strict && reason.level == Level::Warn {
            reason.level = Level::Block;
        }
        reason
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_beats_a_code_and_strict_raises_what_is_left() {
        let levels = |level| Levels::from([("no-assertions".to_owned(), level), ("interrupted".to_owned(), level)]);
        let overrides = [Override { paths: vec!["legacy".into()], levels: levels(Level::Off) }];
        let level = |code, file, strict| {
            let policy = Policy::new(&levels(Level::Warn), &overrides, &Accepted::parse(None).unwrap(), strict);
            policy.apply(Reason::new(code, Level::Block, "", "").at(Location::start_of(file), "")).level
        };
        assert_eq!(level("no-assertions", "a.ts", false), Level::Warn);
        assert_eq!(level("no-assertions", "a.ts", true), Level::Block);
        assert_eq!(level("no-assertions", "legacy/a.ts", true), Level::Off);
        assert_eq!(level("interrupted", "legacy/a.ts", false), Level::Block);
    }
}
