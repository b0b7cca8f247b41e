//! `approve`: a person's decision, as a small file for the team to review.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_environment::{EffectKind, Permit};
use truegreen_evidence::paths::relative;
use truegreen_evidence::{IoContext, Problem, Result};
use truegreen_store::write_atomically;

use crate::project::Project;
use crate::table::{duration, schema_name};
use crate::{Context, Effect, Operation};

const EXAMPLE: &str = "Write it as in `truegreen approve permit POST https://pay.example/v1 --profile staging --effect test-payment --expires 7d`.";

schema_name!(ApproveSchema, "truegreen.approve/1");

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum ApprovalKind {
    Permit,
}

/// Record a person's approval in truegreen/approvals. A `permit` lets tests write to an origin that is not the app's.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ApproveInput {
    /// `permit`.
    #[schemars(extend("x-positional" = true))]
    pub kind: ApprovalKind,
    /// For a permit: a method and an address. The paths below it are covered too.
    #[serde(default)]
    #[schemars(extend("x-positional" = true))]
    pub what: Vec<String>,
    /// The profile that it holds in.
    #[schemars(extend("x-value" = "NAME"))]
    pub profile: Option<String>,
    /// What the write does: `test-data`, `notification` or `test-payment`. `real-payment` and `destructive` are always denied.
    #[schemars(extend("x-value" = "KIND"))]
    pub effect: Option<EffectKind>,
    /// How long it holds, as in `2h` or `7d`, up to 90 days.
    #[schemars(extend("x-value" = "TIME"))]
    pub expires: Option<String>,
    /// Why, for whoever reviews the file.
    #[schemars(extend("x-value" = "TEXT"))]
    pub note: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ApproveDocument {
    pub schema: ApproveSchema,
    pub kind: ApprovalKind,
    /// Its path from the current folder.
    pub file: String,
    /// Where that is its kind.
    pub permit: Option<Permit>,
}

pub struct Approve;

impl Operation for Approve {
    const NAME: &str = "approve";
    const EFFECT: Effect = Effect::Writes;
    type Input = ApproveInput;
    type Output = ApproveDocument;

    fn perform(context: &Context, input: ApproveInput) -> Result<ApproveDocument> {
        let project = Project::open(context)?;
        let lacks = |what: &str| Problem::new("bad-argument", format!("A permit needs {what}."), EXAMPLE);
        let words: Vec<&str> = input.what.iter().flat_map(|words| words.split_whitespace()).collect();
        let [method, url] = words[..] else { return Err(lacks("one method and one address")) };
        let name = project
            .config
            .profile_of(&Default::default(), input.profile.as_deref())?
            .ok_or_else(|| lacks("--profile"))?;
        if project.config.declared().profile(&name)?.read_only {
            let help = "If the request changes nothing, list it under the profile's `harmless`.";
            return Err(Problem::new(
                "bad-argument",
                format!("The profile {name} is read-only, so no permit holds there."),
                help,
            ));
        }
        let effect = input.effect.ok_or_else(|| lacks("--effect"))?;
        let lasts = duration("--expires", &input.expires.ok_or_else(|| lacks("--expires"))?)?;
        let permit = Permit {
            approved_by: truegreen_source::git::user(&project.root),
            note: input.note.map(|note| context.redactor().redact(&note)),
            ..Permit::new(&name, method, url, effect, lasts)?
        };
        if context.redactor().hide_values(url) != url {
            let help = "The permit is committed. Give the address up to the part before the secret.";
            return Err(Problem::new("bad-argument", "That address holds a secret.", help));
        }
        let (path, text) =
            (project.root.join(permit.file()), serde_json::to_string_pretty(&permit).map_err(Problem::internal)?);
        std::fs::create_dir_all(path.parent().unwrap_or(&path)).could_not("create", &path)?;
        write_atomically(&path, (text + "\n").as_bytes())?;
        let file = relative(&path, &context.host.cwd);
        Ok(ApproveDocument { schema: ApproveSchema::Current, kind: input.kind, file, permit: Some(permit) })
    }
}
