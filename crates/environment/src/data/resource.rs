//! Makes one resource, and removes it. The ledger has it from before the first until after the second.

use std::collections::BTreeMap;
use std::fs::File;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant, SystemTime};

use serde_json::{Map, Value};
use truegreen_evidence::text::{shorten, suggestion};
use truegreen_evidence::{Digest, RunId};
use truegreen_store::Store;
use url::Url;

use super::hook::is_of_result;
use super::{Hook, Resource};
use crate::action::{Action, Answer, Doing, Trouble};
use crate::{Environment, template};

const GONE: [u16; 2] = [404, 410];

/// A resource with the values that are not for the ledger.
pub struct Held {
    pub resource: Resource,
    values: BTreeMap<String, Value>,
}

pub struct Keeper<'a> {
    pub environment: &'a Environment,
    pub store: &'a Store,
    pub base: Option<Url>,
}

/// JSON, also on the last line after other output, or else the text.
fn result_of(body: &str) -> Value {
    let body = body.trim();
    let json = serde_json::from_str(body).ok().or_else(|| serde_json::from_str(body.lines().last()?).ok());
    json.unwrap_or_else(|| if body.is_empty() { Value::Null } else { body.into() })
}

/// Only text and numbers name a resource.
fn taken_from(result: &Value, hook: &Hook) -> impl Iterator<Item = (String, Value)> {
    hook.needs().filter(|it| is_of_result(it)).filter_map(move |placeholder| {
        let value = result.pointer(&placeholder["result".len()..].replace('.', "/"))?;
        (value.is_number() || value.as_str().is_some_and(|it| !it.is_empty()))
            .then(|| (placeholder.to_owned(), value.clone()))
    })
}

impl Keeper<'_> {
    fn hook(&self, name: &str) -> Result<&Hook, Trouble> {
        let hooks = &self.environment.hooks;
        let hook = hooks.get(name).ok_or_else(|| {
            let help = suggestion(name, hooks.keys().map(String::as_str))
                .map(|help| format!(". {}", help.trim_end_matches('.')));
            Trouble::NotBegun(format!(
                "`testData` in {} has no such hook{}",
                self.environment.written.file,
                help.unwrap_or_default()
            ))
        })?;
        self.environment.denial_of(hook).map_or(Ok(hook), |why| Err(Trouble::Denied(why)))
    }

    fn perform(&self, hook: &Hook, action: &Action, held: &Held, lock: Option<File>) -> Result<Answer, Trouble> {
        // A hook is never cut short: half of a removal is worse than a wait.
        let (timeout, is_cancelled) = (hook.timeout_of(action), &AtomicBool::new(false));
        Doing { environment: self.environment, base: self.base.as_ref(), values: &held.values, timeout, is_cancelled }
            .perform(action, lock)
    }

    fn body_of(&self, answer: Answer) -> Result<String, Trouble> {
        if (200..300).contains(&answer.status) {
            return Ok(answer.body);
        }
        let said = self.environment.redactor.redact(&answer.body).split_whitespace().collect::<Vec<_>>().join(" ");
        let said = if said.is_empty() { said } else { format!(": {}", shorten(&said, 200)) };
        Err(Trouble::Failed(format!("the server answered {}{said}", answer.status)))
    }

    fn is_secret(&self, value: &Value) -> bool {
        !self.environment.redactor.secret_ranges(&template::as_text(value)).is_empty()
    }

    fn origin(&self) -> Option<String> {
        self.base.as_ref().map(|base| base.origin().ascii_serialization())
    }

    /// Gives its id and its result. Unless it certainly does not exist, it is added to `all`.
    pub fn create(
        &self,
        owner: (&RunId, &str),
        name: &str,
        given: &Map<String, Value>,
        all: &mut Vec<Held>,
    ) -> Result<(String, Value), Trouble> {
        let hook = self.hook(name)?;
        let id = format!("tg{}", RunId::random());
        let mut values = hook.values(given).map_err(Trouble::NotBegun)?;
        values.insert("id".into(), id.as_str().into());
        let kept: BTreeMap<String, Value> =
            hook.needs().filter_map(|it| Some((it.to_owned(), values.get(it)?.clone()))).collect();
        if let Some((name, _)) = kept.iter().find(|(name, value)| *name != "id" && self.is_secret(value)) {
            return Err(Trouble::NotBegun(format!(
                "removing it takes `${{{name}}}`, which holds a secret and cannot go in the ledger"
            )));
        }
        let resource = Resource {
            id: id.clone(),
            hook: name.to_owned(),
            run: owner.0.clone(),
            suite: owner.1.to_owned(),
            profile: self.environment.profile.as_ref().map(|profile| profile.name.clone()),
            origin: self.origin().map(|origin| self.environment.redactor.redact(&origin)),
            origin_digest: self.origin().map(Digest::of),
            began_at: humantime::format_rfc3339_millis(SystemTime::now()).to_string(),
            is_settled: false,
            values: kept,
            error: None,
        };
        let unwritten =
            |why: &dyn ToString| Trouble::NotBegun(format!("the ledger cannot be written: {}", why.to_string()));
        resource.write(self.store).map_err(|problem| unwritten(&problem))?;
        let mut held = Held { resource, values };
        // The command inherits the lock, so that `cleanup` can wait for one that outlived us.
        let lock = File::options().read(true).append(true).create(true).open(self.store.resource_lock(&id));
        let lock = lock.and_then(|file| file.lock().map(|()| file)).map_err(|error| unwritten(&error));
        let answer = lock.and_then(|lock| self.perform(hook, &hook.create, &held, Some(lock)));
        if matches!(answer, Err(Trouble::Denied(_) | Trouble::NotBegun(_))) {
            let _ = held.resource.forget(self.store);
            return answer.map(|_| (id, Value::Null));
        }
        let was_refused = answer.as_ref().is_ok_and(|answer| (400..500).contains(&answer.status));
        held.resource.is_settled = answer.is_ok() || hook.create.http.is_none();
        let result = answer.and_then(|answer| self.body_of(answer)).map(|body| result_of(&body));
        if was_refused {
            let _ = held.resource.forget(self.store);
            return result.map(|result| (id, result));
        }
        held.values.extend(result.iter().flat_map(|result| taken_from(result, hook)));
        held.resource
            .values
            .extend(result.iter().flat_map(|it| taken_from(it, hook)).filter(|(_, it)| !self.is_secret(it)));
        let _ = held.resource.write(self.store);
        all.push(held);
        result.map(|result| (id, result))
    }

    /// Gives it back, with its error, if it stays in the ledger.
    pub fn remove(&self, mut held: Held) -> Option<Resource> {
        let removed = self.try_to_remove(&mut held).map_err(|trouble| trouble.words().to_owned());
        let why = removed.and_then(|()| held.resource.forget(self.store).map_err(|problem| problem.message)).err()?;
        held.resource.error = Some(self.environment.redactor.redact(&why));
        let _ = held.resource.write(self.store);
        Some(held.resource)
    }

    fn try_to_remove(&self, held: &mut Held) -> Result<(), Trouble> {
        let hook = self.hook(&held.resource.hook)?;
        if held.resource.origin_digest != self.origin().map(Digest::of) {
            let then = held.resource.origin.as_deref().unwrap_or("another address");
            return Err(Trouble::NotBegun(format!("it was made at {then}, which is not where the app is now")));
        }
        if !held.resource.is_settled {
            self.outwait_creation(hook, &held.resource)?;
        }
        if let Some(missing) = hook.needs().find(|it| is_of_result(it) && !held.values.contains_key(*it)) {
            let why = format!("`${{{missing}}}` is not known, and the hook has no `find` to look it up by `${{id}}`");
            let answer = self.perform(hook, hook.find.as_ref().ok_or(Trouble::NotBegun(why))?, held, None)?;
            if GONE.contains(&answer.status) {
                return Ok(());
            }
            let found = match result_of(&self.body_of(answer)?) {
                Value::Array(found) if found.len() > 1 => {
                    return Err(Trouble::NotBegun("`find` found more than one".into()));
                }
                Value::Array(mut found) => found.pop().unwrap_or_default(),
                found => found,
            };
            if found.is_null() {
                return Ok(());
            }
            // An API that ignores a filter gives someone else's.
            if found.is_object() && !found.to_string().contains(&held.resource.id) {
                return Err(Trouble::NotBegun("what `find` found does not have `${id}` in it".into()));
            }
            held.values.extend(taken_from(&found, hook));
        }
        let answer = self.perform(hook, &hook.remove, held, None)?;
        if GONE.contains(&answer.status) { Ok(()) } else { self.body_of(answer).map(drop) }
    }

    /// Removing what is still being made would leave it behind.
    fn outwait_creation(&self, hook: &Hook, resource: &Resource) -> Result<(), Trouble> {
        let timeout = hook.timeout_of(&hook.create);
        if hook.create.http.is_some() {
            let since = humantime::parse_rfc3339(&resource.began_at).ok().and_then(|began| began.elapsed().ok());
            std::thread::sleep(timeout.saturating_sub(since.unwrap_or_default()));
            return Ok(());
        }
        let (Ok(lock), started) = (File::open(self.store.resource_lock(&resource.id)), Instant::now()) else {
            return Ok(());
        };
        while lock.try_lock().is_err() {
            if started.elapsed() > timeout {
                return Err(Trouble::NotBegun("the command that makes it is still running".into()));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(())
    }
}

/// Removes what an earlier run left. `environment` is that of the resource's suite and profile. Gives why it stays.
pub fn remove_leftover(environment: &Environment, store: &Store, resource: Resource) -> Option<String> {
    let base = environment.base.clone().or_else(|| Url::parse(resource.origin.as_deref()?).ok());
    let mut values = resource.values.clone();
    values.insert("id".into(), resource.id.as_str().into());
    Keeper { environment, store, base }.remove(Held { resource, values })?.error
}
