//! Which provider the user chose. None is ever chosen for them.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::{Problem, Result};
use truegreen_providers::Service;

use crate::project::Project;
use crate::{Caller, Context};
use truegreen_evidence::text::suggestion;

const PROVIDER_VARIABLE: &str = "TRUEGREEN_PROVIDER";
const MODEL_VARIABLE: &str = "TRUEGREEN_MODEL";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum ProviderName {
    Anthropic,
    Openai,
    Claude,
    Codex,
    Opencode,
    Script,
    Agent,
    None,
}

impl ProviderName {
    const ALL: [Self; 8] = [
        Self::Anthropic,
        Self::Openai,
        Self::Claude,
        Self::Codex,
        Self::Opencode,
        Self::Script,
        Self::Agent,
        Self::None,
    ];

    pub(crate) fn service(self) -> Option<Service> {
        Some(match self {
            Self::Anthropic => Service::Anthropic,
            Self::Openai => Service::Openai,
            Self::Claude => Service::Claude,
            Self::Codex => Service::Codex,
            Self::Opencode => Service::Opencode,
            Self::Script | Self::Agent | Self::None => return None,
        })
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Script => "script",
            Self::Agent => "agent",
            _ => self.service().map_or("none", Service::name),
        }
    }

    fn named(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let help = suggestion(name, Self::ALL.map(Self::name).into_iter()).unwrap_or_default();
            Problem::bad_argument(format!("{PROVIDER_VARIABLE} names {name:?}, which is no provider."), help)
        })
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Provider {
    pub name: ProviderName,
    pub model: Option<String>,
    /// What a script's path is from.
    pub folder: PathBuf,
}

impl Provider {
    /// The variables come before the config. The config's model goes with the config's provider alone.
    pub fn chosen(context: &Context, project: &Project) -> Result<Option<Self>> {
        let variable = |name: &str| context.host.variables.get(name).filter(|value| !value.trim().is_empty());
        let config = &project.config;
        let name = variable(PROVIDER_VARIABLE).map(|name| ProviderName::named(name)).transpose()?.or(config.provider);
        let Some(name) = name.filter(|name| *name != ProviderName::None) else { return Ok(None) };
        let (model, folder) = match variable(MODEL_VARIABLE) {
            Some(model) => (Some(model.clone()), context.host.cwd.clone()),
            None => {
                (config.model.clone().filter(|_| config.provider.is_none_or(|it| it == name)), project.root.clone())
            }
        };
        Ok(Some(Self { name, model, folder }))
    }
}

/// The context in which `--provider` and `--model` hold.
pub(crate) fn choosing(
    context: &Context,
    project: &Project,
    name: Option<ProviderName>,
    model: Option<&str>,
) -> Result<Context> {
    let before = Provider::chosen(context, project).ok().flatten();
    let name_now = name.or(before.as_ref().map(|it| it.name));
    let is_another = name.is_some() && name != before.as_ref().map(|it| it.name);
    if context.caller == Caller::Agent
        && name_now.and_then(ProviderName::service).is_some()
        && (is_another || model.is_some())
    {
        let help = "Use `provider: \"agent\"` to decide yourself, or ask the user to choose one in the config.";
        return Err(Problem::bad_argument("Only the user chooses a provider or a model that costs money.", help));
    }
    if let Some(script) = model.filter(|_| name_now == Some(ProviderName::Script)) {
        context.path(script)?;
    }
    if model.is_some() && name_now.is_none() {
        return Err(Problem::bad_argument(
            "--model needs a provider.",
            "Add `--provider`. `truegreen doctor` lists those that are here.",
        ));
    }
    let mut context = context.clone();
    // The key of the provider that was passed over is no more for the tests than before.
    let passed_over = before.filter(|_| is_another).and_then(|it| it.name.service());
    let variables = &mut context.host.variables;
    let keys_now = name_now.and_then(ProviderName::service).map(Service::key_variables).unwrap_or_default();
    variables.retain(|key, _| {
        keys_now.contains(&key.as_str()) || passed_over.is_none_or(|it| !it.key_variables().contains(&key.as_str()))
    });
    if passed_over.is_some() {
        variables.remove(MODEL_VARIABLE);
    }
    variables.extend(name.map(|name| (PROVIDER_VARIABLE.to_owned(), name.name().to_owned())));
    variables.extend(model.map(|model| (MODEL_VARIABLE.to_owned(), model.to_owned())));
    Ok(context)
}
