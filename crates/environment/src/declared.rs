//! The parts of the config that are about the environment.

use std::collections::BTreeMap;

use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;
use truegreen_evidence::text::suggestion;
use truegreen_evidence::{Result, Written};

use crate::{Check, Checked, Hook, Mistake, Profile, Under, or_empty, template};

/// What else to hide.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RedactConfig {
    /// Regular expressions. Of one with a group, only the group is hidden.
    #[serde(deserialize_with = "or_empty")]
    pub patterns: Vec<String>,
    /// CSS selectors of what is masked in screenshots.
    #[serde(deserialize_with = "or_empty")]
    pub selectors: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub written: &'a Written,
    pub profiles: &'a BTreeMap<String, Profile>,
    pub secrets: &'a [String],
    pub redact: &'a RedactConfig,
    pub readiness: &'a [Check],
    pub hooks: &'a BTreeMap<String, Hook>,
}

fn check_pattern(source: &str) -> Checked {
    Regex::new(source).map(drop).map_err(|error| {
        let why = error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned();
        let help = "Write a regular expression in single quotes, with no slashes around it and no look-around.";
        Mistake::new(format!("This pattern is wrong: {why}."), help).under(source)
    })
}

impl<'a> Declared<'a> {
    pub fn check(&self) -> Result<()> {
        let checked = || {
            self.profiles.iter().try_for_each(|(name, profile)| profile.check().under(name)).under("profiles")?;
            self.secrets.iter().try_for_each(|name| template::check_name(name)).under("secrets")?;
            self.redact.patterns.iter().try_for_each(|source| check_pattern(source)).under("patterns")?;
            self.readiness.iter().try_for_each(Check::check).under("readiness")?;
            self.hooks.iter().try_for_each(|(name, hook)| hook.check().under(name)).under("testData")
        };
        checked().map_err(|mistake| mistake.into_problem("bad-config", self.written))
    }

    pub fn profile(&self, name: &str) -> Result<&'a Profile> {
        self.profiles.get(name).ok_or_else(|| {
            let help = suggestion(name, self.profiles.keys().map(String::as_str));
            let help = help.unwrap_or_else(|| format!("Add it under `profiles` in {}.", self.written.file));
            let mut problem = self.written.problem(
                "unknown-profile",
                &["profiles"],
                format!("There is no profile named {name:?}."),
                help,
            );
            problem.location.take_if(|_| self.written.text.is_empty());
            problem
        })
    }
}
