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

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum Skeleton {
    Requirement,
}

/// Write a commented truegreen.config.yaml. Touches no file that exists.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InitInput {
    /// `requirement` prints one to start from, and writes nothing.
    #[schemars(extend("x-positional" = true))]
    pub skeleton: Option<Skeleton>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct InitDocument {
    pub schema: InitSchema,
    /// Paths from the current folder.
    pub created: Vec<String>,
    /// Files that were already there.
    pub kept: Vec<String>,
    /// The skeleton that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<&'static str>,
}

pub struct Init;

impl Operation for Init {
    const NAME: &str = "init";
    const EFFECT: Effect = Effect::Writes;
    type Input = InitInput;
    type Output = InitDocument;

    fn perform(context: &Context, input: InitInput) -> Result<InitDocument> {
        if let Some(Skeleton::Requirement) = input.skeleton {
            let content = Some(truegreen_gate::SKELETON);
            return Ok(InitDocument { schema: InitSchema::Current, created: vec![], kept: vec![], content });
        }
        let path = root_of(&context.host.cwd).join(CONFIG_FILE);
        let is_new = !path.exists() && write_new(&path, include_bytes!("starter-config.yaml"), 0o666)?;
        let name = vec![relative(&path, &context.host.cwd)];
        let (created, kept) = if is_new { (name, vec![]) } else { (vec![], name) };
        Ok(InitDocument { schema: InitSchema::Current, created, kept, content: None })
    }
}
