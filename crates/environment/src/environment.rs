//! One run's environment, with its profile chosen and its secrets resolved. It lives in memory only.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use truegreen_evidence::{ProfileRef, Redactor, Result, SHORTEST_DECLARED, Written};
use url::Url;

use crate::secrets::Sources;
use crate::{Check, Checked, Declared, Guard, Hook, Mistake, Permit, Secrets, Under, Variables, template};

pub struct Environment {
    pub profile: Option<ProfileRef>,
    /// As it was written, since tests join paths to it.
    pub base_url: Option<String>,
    pub(crate) base: Option<Url>,
    pub guard: Option<Guard>,
    /// What the config adds to the caller's variables.
    pub added: Variables,
    pub secrets: Secrets,
    /// The listed secrets that cannot be hidden.
    pub too_short: Vec<String>,
    pub keeps_traces: bool,
    /// From the root.
    pub permit_files: Vec<String>,
    pub(crate) root: PathBuf,
    pub(crate) written: Written,
    pub(crate) sources: Sources,
    /// Of the commands of hooks and fixes.
    pub(crate) variables: Variables,
    pub(crate) checks: Vec<Check>,
    pub(crate) hooks: BTreeMap<String, Hook>,
    pub(crate) redactor: Redactor,
}

impl Environment {
    /// `given` are the caller's variables, and `of_suite` those that the suite sets.
    pub fn resolve(
        declared: &Declared,
        root: &Path,
        given: &Variables,
        of_suite: &Variables,
        profile: Option<&str>,
    ) -> Result<Self> {
        let chosen = profile.map(|name| declared.profile(name).map(|profile| (name, profile))).transpose()?;
        let secrets = Secrets::find(declared, root, given);
        let mut environment = Self {
            profile: None,
            base_url: None,
            base: None,
            guard: None,
            added: Variables::new(),
            redactor: secrets.redactor(),
            secrets,
            too_short: Vec::new(),
            keeps_traces: false,
            permit_files: Vec::new(),
            root: root.to_owned(),
            written: declared.written.clone(),
            sources: Sources::read(root, given),
            variables: given.clone(),
            checks: declared.readiness.to_vec(),
            hooks: declared.hooks.clone(),
        };
        let mut fill = || {
            environment.add(declared.secrets, &Variables::new())?;
            environment.add(&[], of_suite).under("suites")?;
            chosen.map_or(Ok(()), |(name, profile)| environment.enter(name, profile).under(name).under("profiles"))?;
            environment.check_references()
        };
        fill().map_err(|mistake: Mistake| {
            let code = if mistake.message.starts_with("The secret ") { "unset-secret" } else { "bad-config" };
            mistake.into_problem(code, declared.written)
        })?;
        environment.variables.extend(environment.added.clone());
        Ok(environment)
    }

    /// Takes up the profile's permits. One that has expired is an error, unless it may be passed over.
    pub fn with_permits(mut self, passes_over_expired: bool) -> Result<Self> {
        let Some(guard) = self.guard.as_mut().filter(|guard| !guard.read_only) else { return Ok(self) };
        for (written, permit) in Permit::all_of(&self.root, &guard.profile)? {
            match permit.check_time(&written) {
                Ok(()) => {
                    guard.permits.push(permit);
                    self.permit_files.push(written.file);
                }
                Err(_) if passes_over_expired => {}
                Err(problem) => return Err(problem),
            }
        }
        Ok(self)
    }

    pub fn checks(&self) -> &[Check] {
        &self.checks
    }

    fn add(&mut self, secrets: &[String], variables: &Variables) -> Checked {
        for name in secrets {
            let value = self.sources.get(name).under("secrets")?;
            self.too_short.extend((value.trim().len() < SHORTEST_DECLARED).then(|| name.clone()));
            self.added.insert(name.clone(), value.clone());
        }
        for (name, value) in variables {
            self.added.insert(name.clone(), self.sources.fill(value).under("env")?);
        }
        Ok(())
    }

    fn enter(&mut self, name: &str, profile: &crate::Profile) -> Checked {
        let (base, guard) = profile.resolve(name, &self.sources)?;
        self.add(&profile.secrets, &profile.env)?;
        let base_url = self.base_url.insert(self.sources.fill(&profile.base_url)?.trim().to_owned());
        self.profile = Some(ProfileRef {
            name: name.to_owned(),
            tier: profile.tier_at(&base)?,
            base_url: self.redactor.redact(base_url),
            read_only: profile.read_only,
        });
        self.checks.extend(profile.readiness.iter().cloned());
        (self.base, self.guard, self.keeps_traces) = (Some(base), Some(guard), profile.traces);
        Ok(())
    }

    /// Of the checks that every run makes, and of the hooks that could be called.
    fn check_references(&self) -> Checked {
        let are_set = |texts: Vec<&str>| {
            texts.into_iter().flat_map(template::references).try_for_each(|name| self.sources.get(name).map(drop))
        };
        let mut checks = self.checks.iter().filter(|check| check.is_for_all());
        checks.try_for_each(|check| are_set(check.texts())).under("readiness")?;
        let mut hooks = self.hooks.iter().filter(|(_, hook)| self.denial_of(hook).is_none());
        hooks.try_for_each(|(name, hook)| are_set(hook.texts()).under(name)).under("testData")
    }

    pub(crate) fn denial_of(&self, hook: &Hook) -> Option<String> {
        let read_only = self.profile.as_ref().filter(|profile| profile.read_only);
        let denial = hook.effect.denial().map(str::to_owned);
        denial.or_else(|| read_only.map(|profile| format!("the profile {} is read-only", profile.name)))
    }
}
