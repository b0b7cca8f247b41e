//! A kind of test data, as the config registers it.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use truegreen_evidence::text::suggestion;

use crate::action::{self, Action};
use crate::{Checked, EffectKind, Mistake, Under, or_empty, template};

const TIME_FOR_A_REQUEST: Duration = Duration::from_secs(10);
const TIME_FOR_A_COMMAND: Duration = Duration::from_secs(60);

/// How one kind of test data is made and removed. `${id}` is a name that nothing else has.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hook {
    pub effect: EffectKind,
    /// What a test passes, for `${params.NAME}`.
    #[serde(default, deserialize_with = "or_empty")]
    params: BTreeMap<String, Parameter>,
    /// The JSON that it answers or prints is the result.
    pub(super) create: Action,
    /// It must succeed, or answer 404, when the resource is not there. It may use `${result.KEY}`.
    pub(super) remove: Action,
    /// Gets the result again from `${id}`, where a crash lost it.
    pub(super) find: Option<Action>,
    /// For each of them. The default is `10s` for a request and `60s` for a command.
    timeout: Option<String>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Parameter {
    /// Any other value is refused.
    #[serde(rename = "type")]
    kind: ParameterType,
    /// Without one, a test must pass it.
    default: Option<Value>,
    /// The only values that it takes.
    #[serde(default, deserialize_with = "or_empty")]
    one_of: Vec<Value>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum ParameterType {
    String,
    Integer,
    Number,
    Boolean,
}

impl Parameter {
    /// What it needs, if this is not that.
    fn need(&self, value: &Value) -> Option<String> {
        let (fits, kind) = match self.kind {
            ParameterType::String => (value.is_string(), "a string"),
            ParameterType::Integer => (value.is_i64(), "an integer"),
            ParameterType::Number => (value.is_number(), "a number"),
            ParameterType::Boolean => (value.is_boolean(), "true or false"),
        };
        let is_choice = self.one_of.is_empty() || self.one_of.contains(value);
        (!fits)
            .then(|| kind.to_owned())
            .or_else(|| (!is_choice).then(|| format!("one of {}", Value::from(self.one_of.clone()))))
    }
}

fn placeholders_of(action: &Action) -> impl Iterator<Item = &str> {
    action.texts().into_iter().flat_map(template::placeholders).filter(|it| template::variable_in(it).is_none())
}

pub(super) fn is_of_result(placeholder: &str) -> bool {
    placeholder == "result" || placeholder.starts_with("result.")
}

impl Hook {
    pub(crate) fn check(&self) -> Checked {
        for (name, parameter) in &self.params {
            if let Some(need) =
                parameter.default.iter().chain(&parameter.one_of).find_map(|value| parameter.need(value))
            {
                let help = "Quote text that looks like a number.";
                return Err(Mistake::new(format!("The values of `{name}` must be {need}."), help).under(name));
            }
        }
        let mut known: Vec<String> =
            self.params.keys().map(|name| format!("params.{name}")).chain(["id".into()]).collect();
        self.create.check(&known).under("create")?;
        self.find.iter().try_for_each(|find| find.check(&known)).under("find")?;
        known.push("result".into());
        self.remove.check(&known).under("remove")?;
        action::timeout(self.timeout.as_deref(), TIME_FOR_A_REQUEST)?;

        let has_id = |action: &Action| placeholders_of(action).any(|it| it == "id");
        let uses_result = placeholders_of(&self.remove).any(is_of_result);
        let lacks_id = match () {
            () if !uses_result && !has_id(&self.remove) => "remove",
            () if self.find.as_ref().is_some_and(|find| !has_id(find)) => "find",
            () if (!uses_result || self.find.is_some()) && !has_id(&self.create) => "create",
            () => return Ok(()),
        };
        let help = "Put `${id}` in the resource's name when it is made, and remove it by that or by `${result.KEY}`.";
        let message = format!("`{lacks_id}` does not use `${{id}}`, so nothing says that what is removed is ours.");
        Err(Mistake::new(message, help).under(lacks_id))
    }

    pub(crate) fn texts(&self) -> Vec<&str> {
        [&self.create, &self.remove].into_iter().chain(&self.find).flat_map(Action::texts).collect()
    }

    pub(super) fn timeout_of(&self, action: &Action) -> Duration {
        let usual = if action.http.is_some() { TIME_FOR_A_REQUEST } else { TIME_FOR_A_COMMAND };
        action::timeout(self.timeout.as_deref(), usual).unwrap_or(usual)
    }

    /// The placeholders that removing it takes.
    pub(super) fn needs(&self) -> impl Iterator<Item = &str> {
        [&self.remove].into_iter().chain(&self.find).flat_map(placeholders_of)
    }

    /// By placeholder.
    pub(super) fn values(&self, given: &Map<String, Value>) -> Result<BTreeMap<String, Value>, String> {
        if let Some(name) = given.keys().find(|name| !self.params.contains_key(*name)) {
            let help = suggestion(name, self.params.keys().map(String::as_str)).unwrap_or("It takes none.".into());
            return Err(format!("it has no parameter `{name}`. {}", help.trim_end_matches('.')));
        }
        let value = |(name, parameter): (&String, &Parameter)| {
            let value = given.get(name).or(parameter.default.as_ref()).unwrap_or(&Value::Null);
            match parameter.need(value) {
                Some(need) => Err(format!("`{name}` must be {need}")),
                None => Ok((format!("params.{name}"), value.clone())),
            }
        };
        self.params.iter().map(value).collect()
    }
}
