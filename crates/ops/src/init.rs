//! `init`: a config to start from.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::Result;
use truegreen_evidence::paths::relative;
use truegreen_store::write_new;

use crate::config::CONFIG_FILE;
use crate::table::schema_name;
use crate::{Context, Effect, Operation, root_of};

schema_name!(InitSchema, "truegreen.init/1");

/// Write a commented truegreen.config.yaml. Touches no file that exists.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InitInput {}

#[derive(Debug, Serialize, JsonSchema)]
pub struct InitDocument {
    pub schema: InitSchema,
    /// Paths from the current folder.
    pub created: Vec<String>,
    /// Files that were already there.
    pub kept: Vec<String>,
}

pub struct Init;

impl Operation for Init {
    const NAME: &str = "init";
    const EFFECT: Effect = Effect::Writes;
    type Input = InitInput;
    type Output = InitDocument;

    fn perform(context: &Context, _input: InitInput) -> Result<InitDocument> {
        let path = root_of(&context.host.cwd).join(CONFIG_FILE);
        let is_new = !path.exists() && write_new(&path, include_bytes!("starter-config.yaml"), 0o666)?;
        let name = vec![relative(&path, &context.host.cwd)];
        let (created, kept) = if is_new { (name, vec![]) } else { (vec![], name) };
        Ok(InitDocument { schema: InitSchema::Current, created, kept })
    }
}
