//! The place where the app runs: its profile and secrets, what may be sent there, whether it is ready, and the data that
//! tests make in it.

mod action;
mod data;
mod declared;
mod dotenv;
mod effect;
mod environment;
mod guard;
mod permit;
mod profile;
mod readiness;
mod secrets;
mod template;

pub use data::{Hook, Leftover, Resource, TestData, remove_leftover};
pub use declared::{Declared, RedactConfig};
pub use effect::EffectKind;
pub use environment::Environment;
pub use guard::{Guard, Ruling, Sent};
pub use permit::Permit;
pub use profile::{DEFAULT_PROFILE, Profile};
pub use readiness::{Blocker, Check, Readiness};
pub use secrets::{Secrets, Variables};

/// A key whose items are all commented out is null in YAML.
pub fn or_empty<'de, D: serde::Deserializer<'de>, T: serde::Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    <Option<T> as serde::Deserialize>::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// A mistake in a part of the config, with the keys and values that lead to it from there.
#[derive(Debug)]
struct Mistake {
    path: Vec<String>,
    message: String,
    help: String,
}

type Checked<T = ()> = Result<T, Mistake>;

impl Mistake {
    fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { path: Vec::new(), message: message.into(), help: help.into() }
    }

    fn under(mut self, key: &str) -> Self {
        self.path.insert(0, key.to_owned());
        self
    }

    fn into_problem(self, code: &str, written: &truegreen_evidence::Written) -> truegreen_evidence::Problem {
        written.problem(code, &self.path.iter().map(String::as_str).collect::<Vec<_>>(), self.message, self.help)
    }
}

trait Under {
    fn under(self, key: &str) -> Self;
}

impl<T> Under for Checked<T> {
    fn under(self, key: &str) -> Self {
        self.map_err(|mistake| mistake.under(key))
    }
}
