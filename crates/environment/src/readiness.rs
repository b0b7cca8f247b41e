//! Checks that the environment is ready. What they say never holds a value.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use truegreen_evidence::Location;
use truegreen_evidence::address::is_loopback;
use truegreen_evidence::text::decode;
use url::Url;

use crate::action::{self, Action, Doing, check_command};
use crate::dotenv::DOTENV_FILE;
use crate::{Checked, Environment, Mistake, Under, Variables, or_empty, template};

const TIME_TO_ANSWER: Duration = Duration::from_secs(10);
const TIME_TO_FIX: Duration = Duration::from_secs(600);

/// It has an `env`, a `file` or an `http`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Check {
    /// What to call it.
    name: Option<String>,
    /// A variable that must be set.
    env: Option<String>,
    /// A file that must exist, from the project's root.
    file: Option<String>,
    /// A request that must succeed, as in `/health` or `POST /api/login`.
    http: Option<String>,
    /// The request's.
    #[serde(deserialize_with = "or_empty")]
    #[schemars(extend("additionalProperties" = { "type": ["string", "number", "boolean"] }))]
    headers: BTreeMap<String, String>,
    /// The request's body.
    json: Option<Value>,
    /// The default is any from 200 to 299.
    status: Option<u16>,
    /// A JSON Pointer, such as `/database/state`, that must lead to something.
    pointer: Option<String>,
    /// What must be there.
    value: Option<Value>,
    /// It is made only if a test of the run has one of these.
    #[serde(deserialize_with = "or_empty")]
    tags: Vec<String>,
    /// A program and its arguments, which `--apply-fixes` runs.
    #[serde(deserialize_with = "or_empty")]
    fix: Vec<String>,
    /// How long the request may take. The default is `10s`.
    timeout: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Blocker {
    pub name: String,
    pub message: String,
    pub help: String,
    pub location: Location,
}

impl Check {
    fn subjects(&self) -> impl Iterator<Item = &String> {
        self.env.iter().chain(&self.file).chain(&self.http)
    }

    fn subject(&self) -> &str {
        self.subjects().next().map_or("", String::as_str)
    }

    fn request(&self) -> Action {
        Action { http: self.http.clone(), headers: self.headers.clone(), json: self.json.clone(), command: Vec::new() }
    }

    pub(crate) fn check(&self) -> Checked {
        let wrong = |message, help, key| Err(Mistake::new(message, help).under(key));
        let has_request_keys = self.status.is_some() || self.json.is_some() || !self.headers.is_empty();
        let checked = if self.subjects().count() != 1 {
            wrong("A check has exactly one of `env`, `file` and `http`.", "Start each check with `- `.", "-")
        } else if has_request_keys && self.http.is_none() {
            wrong("Only an `http` check has `status`, `headers` or `json`.", "Take it out.", "")
        } else if self.pointer.as_ref().is_some_and(|pointer| !pointer.starts_with('/')) {
            wrong("A JSON Pointer starts with `/`.", "Write it as in `/database/state`.", "pointer")
        } else if self.env.is_some() && !self.fix.is_empty() {
            wrong("No command can set a variable of the run.", "Take `fix` out.", "fix")
        } else {
            self.env.iter().try_for_each(|name| template::check_name(name))?;
            self.http.iter().try_for_each(|_| self.request().check(&[]))?;
            self.file.iter().try_for_each(|file| template::check(file, &[]))?;
            action::timeout(self.timeout.as_deref(), TIME_TO_ANSWER).and(check_command(&self.fix, &[]))
        };
        checked.under(self.subject())
    }

    pub(crate) fn texts(&self) -> Vec<&str> {
        let plain = self.subjects().chain(self.headers.values()).map(String::as_str);
        plain.chain(self.json.iter().chain(&self.value).flat_map(template::strings_in)).collect()
    }

    pub fn is_for_all(&self) -> bool {
        self.tags.is_empty()
    }

    pub fn is_for(&self, tags: &BTreeSet<String>) -> bool {
        let is_among = |own: &String| tags.iter().any(|tag| tag.trim_start_matches('@') == own.trim_start_matches('@'));
        self.is_for_all() || self.tags.iter().any(is_among)
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(self.subject())
    }

    fn judge(&self, text: &str, doing: &Doing) -> Result<(), String> {
        let (found, place) = match &self.pointer {
            None => (Value::from(text.trim()), "it".to_owned()),
            Some(pointer) => {
                let json: Value = serde_json::from_str(text).map_err(|_| "it is not JSON")?;
                (json.pointer(pointer).cloned().ok_or_else(|| format!("it has nothing at {pointer}"))?, pointer.clone())
            }
        };
        let Some(wanted) = &self.value else { return Ok(()) };
        let variable = |it: &str| doing.environment.sources.fill(&format!("${{{it}}}")).map(Value::from);
        let wanted = template::fill_json(wanted, &variable).map_err(|mistake| mistake.message)?;
        // YAML gives `8080` as a number where a variable or an API has text.
        let is_same = found == wanted
            || template::as_text(&found) == template::as_text(&wanted)
            || found.as_f64().is_some_and(|number| Some(number) == wanted.as_f64());
        if is_same { Ok(()) } else { Err(format!("{place} has another value")) }
    }
}

/// Makes checks, as the run stands when it is about to start.
pub struct Readiness<'a> {
    pub environment: &'a Environment,
    /// Those that the tests will have.
    pub variables: &'a Variables,
    /// Playwright's, for a run with no profile.
    pub base: Option<Url>,
    pub is_cancelled: &'a AtomicBool,
}

impl Readiness<'_> {
    fn doing<T>(&self, timeout: Duration, act: impl FnOnce(&Doing) -> T) -> T {
        let (environment, base) = (self.environment, self.environment.base.as_ref().or(self.base.as_ref()));
        act(&Doing { environment, base, values: &BTreeMap::new(), timeout, is_cancelled: self.is_cancelled })
    }

    /// Whether it can be made before the tests are known and the servers on this machine are up.
    pub fn can_be_early(&self, check: &Check, has_servers: bool) -> bool {
        let base = self.environment.base.as_ref().or(self.base.as_ref());
        let address = self.environment.sources.fill(check.subject().split_whitespace().last().unwrap_or_default());
        let url = address.ok().and_then(|address| Url::options().base_url(base).parse(&address).ok());
        check.is_for_all() && !(has_servers && check.http.is_some() && url.is_none_or(|url| is_loopback(&url)))
    }

    /// The status of the app's first page, with the profile's headers.
    pub fn reach_app(&self) -> Result<u16, String> {
        let address = self.environment.base.as_ref().map(|base| base.as_str().replace("${", "$${")).unwrap_or_default();
        let answer = self.doing(TIME_TO_ANSWER, |doing| doing.request(&address, &BTreeMap::new(), None));
        answer.map(|answer| answer.status).map_err(|trouble| self.environment.redactor.redact(trouble.words()))
    }

    fn make(&self, check: &Check) -> Result<(), String> {
        let timeout = action::timeout(check.timeout.as_deref(), TIME_TO_ANSWER).unwrap_or(TIME_TO_ANSWER);
        self.doing(timeout, |doing| {
            let text = if let Some(name) = &check.env {
                self.variables.get(name).filter(|value| !value.is_empty()).ok_or("it is not set")?.clone()
            } else if let Some(file) = &check.file {
                let path = self.environment.root.join(self.environment.sources.fill(file).map_err(|it| it.message)?);
                path.exists().then_some(()).ok_or("it does not exist")?;
                let bytes =
                    (check.pointer.is_some() || check.value.is_some()).then(|| std::fs::read(&path)).transpose();
                decode(&bytes.map_err(|error| format!("it cannot be read: {error}"))?.unwrap_or_default()).into_owned()
            } else {
                let answer = doing.perform(&check.request(), None).map_err(|trouble| trouble.words().to_owned())?;
                match check.status {
                    Some(wanted) if answer.status != wanted => {
                        Err(format!("it answered {}, not {wanted}", answer.status))
                    }
                    None if !(200..300).contains(&answer.status) => Err(format!("it answered {}", answer.status)),
                    _ => Ok(answer.body),
                }?
            };
            check.judge(&text, doing)
        })
    }

    /// Makes them side by side. `fixing` hears of each fix before it runs; without it, none does.
    pub fn blockers(&self, checks: &[&Check], fixing: Option<&dyn Fn(&str)>) -> Vec<Blocker> {
        let make_all = || -> Vec<Result<(), String>> {
            std::thread::scope(|scope| {
                let threads: Vec<_> = checks.iter().map(|check| scope.spawn(|| self.make(check))).collect();
                threads
                    .into_iter()
                    .map(|thread| thread.join().unwrap_or_else(|_| Err("it could not be made".into())))
                    .collect()
            })
        };
        let (mut results, mut fixes) = (make_all(), BTreeMap::new());
        for (check, _) in checks.iter().zip(&results).filter(|(check, result)| result.is_err() && !check.fix.is_empty())
        {
            let Some(fixing) = fixing.filter(|_| !fixes.contains_key(&check.fix)) else { continue };
            fixing(&check.fix.join(" "));
            fixes.insert(&check.fix, self.doing(TIME_TO_FIX, |doing| doing.command(&check.fix, None)).err());
        }
        if !fixes.is_empty() {
            results = make_all();
        }
        let blocker = |(check, result): (&&Check, Result<(), String>)| {
            let (why, fix) = (result.err()?, check.fix.join(" "));
            let help = match fixes.get(&check.fix) {
                Some(Some(trouble)) => format!("Its fix failed, because {}.", trouble.words()),
                Some(None) => format!("Its fix, `{fix}`, ran and did not help."),
                None if !fix.is_empty() => format!("`run --apply-fixes` runs its fix: `{fix}`."),
                None if check.env.as_ref().is_some_and(|name| self.environment.sources.is_only_local(name)) => {
                    format!("It is in {DOTENV_FILE}, from where tests get only what `secrets` lists.")
                }
                None => "Mend that, then run again.".to_owned(),
            };
            let redact = |text: &str| self.environment.redactor.redact(text);
            Some(Blocker {
                name: redact(check.name()),
                message: redact(&format!("{} is not ready: {why}.", check.name())),
                help: redact(&help),
                location: self.environment.written.place(&["readiness", check.subject()]),
            })
        };
        checks.iter().zip(results).filter_map(blocker).collect()
    }
}
