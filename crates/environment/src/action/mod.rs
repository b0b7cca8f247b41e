//! What a hook, a check or a fix does: one argument list, or one HTTP request. No shell reads either.

mod command;
mod http;

use std::collections::BTreeMap;
use std::fs::File;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

pub(crate) use self::http::Answer;
use crate::profile::check_headers;
use crate::{Checked, Environment, Mistake, Under, or_empty, template};

const MOST_BYTES: usize = 4 << 20;

/// It has a `command` or an `http`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Action {
    /// A program and its arguments, run at the project's root.
    #[serde(deserialize_with = "or_empty")]
    pub command: Vec<String>,
    /// A method and an address, as in `POST /api/users`.
    pub http: Option<String>,
    /// The request's.
    #[serde(deserialize_with = "or_empty")]
    #[schemars(extend("additionalProperties" = { "type": ["string", "number", "boolean"] }))]
    pub headers: BTreeMap<String, String>,
    /// The request's body.
    pub json: Option<Value>,
}

/// Why an action gave no answer. The words follow "because", and are not yet redacted.
#[derive(Debug)]
pub enum Trouble {
    /// The guard stopped it.
    Denied(String),
    /// It certainly had no effect.
    NotBegun(String),
    Failed(String),
}

impl Trouble {
    pub fn words(&self) -> &str {
        let (Self::Denied(words) | Self::NotBegun(words) | Self::Failed(words)) = self;
        words
    }
}

/// One doing of an action.
pub struct Doing<'a> {
    pub environment: &'a Environment,
    /// What an address that is only a path is from.
    pub base: Option<&'a Url>,
    /// By placeholder.
    pub values: &'a BTreeMap<String, Value>,
    pub timeout: Duration,
    pub is_cancelled: &'a AtomicBool,
}

pub fn timeout(text: Option<&str>, usual: Duration) -> Checked<Duration> {
    let time = text.map_or(Some(usual), |text| humantime::parse_duration(text).ok());
    time.filter(|time| !time.is_zero() && time.as_secs() <= 3600).ok_or_else(|| {
        Mistake::new("A timeout is a length of time with its unit, up to an hour.", "Write it as in `500ms` or `30s`.")
            .under("timeout")
    })
}

pub fn check_command(command: &[String], placeholders: &[String]) -> Checked {
    let Some(program) = command.first() else { return Ok(()) };
    template::check(program, &[]).map_err(|mistake| Mistake {
        help: "The program is fixed. Only its arguments take values.".into(),
        ..mistake
    })?;
    if command.len() == 1 && program.contains(' ') && !program.contains(['/', '\\']) {
        let help = "No shell splits it. Write one word to an item, as in `[npm, run, seed]`.";
        return Err(
            Mistake::new(format!("{program:?} would be taken for the name of one program."), help).under(program)
        );
    }
    command.iter().try_for_each(|word| template::check(word, placeholders))
}

impl Action {
    pub(crate) fn check(&self, placeholders: &[String]) -> Checked {
        let is_request = self.http.is_some() || self.json.is_some() || !self.headers.is_empty();
        if self.command.is_empty() == self.http.is_none() || (is_request && self.http.is_none()) {
            let help = "Give either `command: [program, argument]` or `http: POST /path`, which alone takes `headers` and `json`.";
            return Err(Mistake::new("This is neither one command nor one request.", help));
        }
        check_command(&self.command, placeholders).under("command")?;
        self.http.iter().try_for_each(|line| http::check(line, placeholders)).under("http")?;
        check_headers(&self.headers, placeholders)?;
        self.json
            .iter()
            .flat_map(template::strings_in)
            .try_for_each(|text| template::check(text, placeholders))
            .under("json")
    }

    /// All that may hold a placeholder.
    pub(crate) fn texts(&self) -> Vec<&str> {
        let plain = self.command.iter().chain(&self.http).chain(self.headers.values()).map(String::as_str);
        plain.chain(self.json.iter().flat_map(template::strings_in)).collect()
    }
}

impl Doing<'_> {
    fn value(&self, placeholder: &str) -> Result<Value, Trouble> {
        match template::variable_in(placeholder) {
            Some(name) => self
                .environment
                .sources
                .get(name)
                .map(|value| value.as_str().into())
                .map_err(|_| format!("the secret {name} is not set")),
            None => self.values.get(placeholder).cloned().ok_or_else(|| format!("`${{{placeholder}}}` has no value")),
        }
        .map_err(Trouble::NotBegun)
    }

    fn text(&self, placeholder: &str) -> Result<String, Trouble> {
        self.value(placeholder).map(|value| template::as_text(&value))
    }

    /// A command that ends well counts as 200. It holds `lock` for as long as it lives.
    pub fn perform(&self, action: &Action, lock: Option<File>) -> Result<Answer, Trouble> {
        match &action.http {
            Some(line) => self.request(line, &action.headers, action.json.as_ref()),
            None => self.command(&action.command, lock).map(|body| Answer { status: 200, body }),
        }
    }

    fn out_of_time(&self) -> Trouble {
        Trouble::Failed(format!("it took longer than {}", humantime::format_duration(self.timeout)))
    }
}
