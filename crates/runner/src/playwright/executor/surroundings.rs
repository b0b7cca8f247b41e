//! Carries the talk about the environment between Playwright's processes and the journal.

use std::collections::BTreeSet;

use reqwest::Url;
use serde_json::{Value, json};
use truegreen_evidence::{Fact, Level, Reason, Result, Witness};

use super::Playwright;
use crate::playwright::messages::{Reach, Stopped};
use crate::{Journal, Outset};

impl Playwright {
    pub(super) fn check_readiness(
        &mut self,
        tags: Option<BTreeSet<String>>,
        journal: &mut dyn Journal,
    ) -> Result<Value> {
        let (variables, base_url) = (self.configured.variables.clone(), self.configured.base_url.clone());
        let is_ready =
            journal.readiness(Outset { variables, base_url, has_servers: self.configured.has_servers, tags })?;
        self.is_red |= is_ready == Some(false);
        Ok(is_ready.map_or(json!("wait"), Value::from))
    }

    pub(super) fn note_stop(&mut self, mut stopped: Stopped, journal: &mut dyn Journal) -> Result<()> {
        let test = stopped.key.as_ref().and_then(|key| self.tests.get(key));
        if test.is_some_and(|(test, _)| self.support.contains(test)) {
            stopped.reach = Reach::Run;
        }
        let (mut spare, typed) = (None, std::mem::take(&mut stopped.typed));
        let reason = self.stops.note(stopped, test, self.redactor.with_typed(&typed, &mut spare));
        reason.map_or(Ok(()), |reason| journal.record(Witness::Worker, Fact::Reason(reason)))
    }

    /// A receipt must not name a profile that the tests did not run under.
    pub(super) fn doubt_profile(&mut self, journal: &mut dyn Journal) -> Result<()> {
        if self.launch.surroundings.profile.is_none() || std::mem::replace(&mut self.doubts_profile, true) {
            return Ok(());
        }
        let message = "The profile could not be applied to Playwright's workers.";
        let reason =
            Reason::new("profile-not-applied", Level::Block, message, "Use a qualified version of Playwright.");
        journal.record(Witness::Supervisor, Fact::Reason(reason))
    }

    /// Whether a profile sends the tests to another server than those that the config starts.
    pub(super) fn is_elsewhere(&self) -> bool {
        let Some(base) = self.launch.surroundings.base_url.as_deref().and_then(|url| Url::parse(url).ok()) else {
            return false;
        };
        !base.port().is_some_and(|port| self.ports.contains(&port))
    }
}
