//! Keeps keys out of what `ask` returns, whatever a server or a command echoes.

use truegreen_evidence::Redactor;

use crate::variables::variable;
use crate::{Reply, Request};

/// Knows the service's own credentials.
fn redactor(request: &Request) -> Redactor {
    let values = request.service.key_variables().iter().filter_map(|name| variable(request.variables, name));
    let mut redactor = Redactor::default();
    // The redactor goes by names, and not all of the real ones sound secret.
    redactor.learn_environment(values.map(|value| ("PROVIDER_KEY", value)));
    redactor
}

pub fn redact(text: &str, request: &Request) -> String {
    let mut redactor = redactor(request);
    redactor.learn_environment(request.variables.iter().map(|(name, value)| (name.as_str(), value.as_str())));
    redactor.redact(text)
}

/// Only exact keys are hidden here: a pattern could swallow the JSON around its match.
pub fn without_keys(reply: Reply, request: &Request) -> Reply {
    let redactor = redactor(request);
    let text = redactor.hide_known_values(&reply.text);
    Reply { text, model: reply.model.map(|model| redactor.hide_known_values(&model)), ..reply }
}
