//! What a run records of the place where the app ran. This is a stored format: add, never change.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Tier {
    Local,
    Test,
    Staging,
    Production,
}

impl Tier {
    /// Whether what runs there was deployed, and so need not be the code in the working tree.
    pub fn is_deployed(self) -> bool {
        matches!(self, Self::Staging | Self::Production)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProfileRef {
    pub name: String,
    pub tier: Tier,
    pub base_url: String,
    pub read_only: bool,
}
