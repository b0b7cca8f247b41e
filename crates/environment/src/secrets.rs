//! Where the values of secrets come from, and all that a project has to hide.

use std::collections::BTreeMap;
use std::path::Path;

use regex::Regex;
use serde::{Deserialize, Serialize};
use truegreen_evidence::text::{decode, nearest};
use truegreen_evidence::{Redactor, is_secret_name};

use crate::dotenv::{DOTENV_FILE, DotEnv};
use crate::{Checked, Declared, Mistake, template};

/// A reference may also be to a port or a flag, which would turn up by chance.
const SHORTEST_REFERENCED: usize = 6;

pub type Variables = BTreeMap<String, String>;

/// The caller's variables, and behind them those of `.env.local`.
#[derive(Debug)]
pub(crate) struct Sources {
    given: Variables,
    local: DotEnv,
}

impl Sources {
    pub fn read(root: &Path, given: &Variables) -> Self {
        let local = std::fs::read(root.join(DOTENV_FILE)).map(|bytes| DotEnv::parse(&decode(&bytes)));
        Self { given: given.clone(), local: local.unwrap_or_default() }
    }

    /// An empty value counts as none: that is what CI makes of a secret that a job may not read.
    fn values<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a String> {
        [&self.given, &self.local.values]
            .map(|source| source.get(name))
            .into_iter()
            .flatten()
            .filter(|it| !it.is_empty())
    }

    pub fn is_only_local(&self, name: &str) -> bool {
        self.local.values.contains_key(name) && !self.given.contains_key(name)
    }

    pub fn get(&self, name: &str) -> Checked<&String> {
        self.values(name).next().ok_or_else(|| {
            let names = self.given.keys().chain(self.local.values.keys()).map(String::as_str);
            let is_empty = names.clone().any(|other| other == name);
            let mut help = format!("Set it in the environment, or in {DOTENV_FILE} at the project's root.");
            help.extend(nearest(name, names).filter(|_| !is_empty).map(|near| format!(" Did you mean `{near}`?")));
            help.extend(self.local.unread.first().map(|line| format!(" {DOTENV_FILE}:{line} is not `NAME=value`.")));
            Mistake::new(format!("The secret {name} is {}.", if is_empty { "empty" } else { "not set" }), help)
                .under(name)
        })
    }

    /// Any other placeholder stays as it is.
    pub fn fill(&self, text: &str) -> Checked<String> {
        template::fill(text, |placeholder, _| match template::variable_in(placeholder) {
            Some(name) => self.get(name).cloned(),
            None => Ok(format!("${{{placeholder}}}")),
        })
    }
}

/// Of every profile, so that one's secret is hidden in another's run too.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Secrets {
    declared: Vec<(String, String)>,
    /// Those that only their names give away.
    evident: Vec<(String, String)>,
    patterns: Vec<String>,
}

impl Secrets {
    pub fn find(declared: &Declared, root: &Path, given: &Variables) -> Self {
        let sources = Sources::read(root, given);
        let pairs = |name: &str| sources.values(name).map(|value| (name.to_owned(), value.clone())).collect::<Vec<_>>();
        let listed = declared.secrets.iter().chain(declared.profiles.values().flat_map(|profile| &profile.secrets));
        let referenced = template::references(&declared.written.text).flat_map(pairs);
        let referenced = referenced.filter(|(_, value)| value.len() >= SHORTEST_REFERENCED);
        let headers = declared.profiles.values().flat_map(|profile| &profile.headers);
        let headers = headers.map(|(name, value)| (name.replace('-', "_"), value.clone()));
        let evident = given.clone().into_iter().chain(sources.local.values.clone()).chain(headers);
        Self {
            declared: listed.flat_map(|name| pairs(name)).chain(referenced).collect(),
            evident: evident.filter(|(name, value)| is_secret_name(name) && !value.contains("${ENV:")).collect(),
            patterns: declared.redact.patterns.clone(),
        }
    }

    pub fn has_declared(&self) -> bool {
        !self.declared.is_empty() || !self.patterns.is_empty()
    }

    pub fn redactor(&self) -> Redactor {
        let mut redactor = Redactor::default();
        self.declared.iter().for_each(|(name, value)| redactor.learn_secret(name, value));
        redactor.learn_environment(self.evident.iter().map(|(name, value)| (name.as_str(), value.as_str())));
        self.patterns.iter().filter_map(|it| Regex::new(it).ok()).for_each(|pattern| redactor.learn_pattern(pattern));
        redactor
    }
}
