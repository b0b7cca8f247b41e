//! What a permit or a hook says that it does to the world.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// `real-payment` and `destructive` are always denied.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum EffectKind {
    TestData,
    Notification,
    TestPayment,
    RealPayment,
    Destructive,
}

impl EffectKind {
    pub(crate) fn denial(self) -> Option<&'static str> {
        match self {
            Self::RealPayment => Some("a real payment is always denied"),
            Self::Destructive => Some("a destructive effect is always denied"),
            Self::TestData | Self::Notification | Self::TestPayment => None,
        }
    }
}
