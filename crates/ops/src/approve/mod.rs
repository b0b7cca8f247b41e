//! `approve`: a person's decision, as a small file for the team to review.

mod permit;
mod word;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_environment::{EffectKind, Permit};
use truegreen_evidence::Result;
use truegreen_evidence::paths::relative;
use truegreen_gate::{Approval, Subject, to_json};

use crate::project::Project;
use crate::table::schema_name;
use crate::{Context, Effect, Operation};

schema_name!(ApproveSchema, "truegreen.approve/1");

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum ApprovalKind {
    Requirement,
    Claim,
    Waiver,
    Permit,
}

/// Record a person's approval in truegreen/approvals. `gate` prints the command for each that it waits for.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ApproveInput {
    /// `requirement` approves its present text, `claim` attests a manual one for the present source, `waiver` accepts a risk of the last gate for a time, and `permit` lets tests write to an origin that is not the app's.
    #[schemars(extend("x-positional" = true))]
    pub kind: ApprovalKind,
    /// Ids. `ID@DIGEST`, as `gate` prints it, is refused once it has changed. For a permit: a method and an address, which covers the paths below it.
    #[serde(default)]
    #[schemars(extend("x-positional" = true))]
    pub what: Vec<String>,
    /// The profile that a permit holds in.
    #[schemars(extend("x-value" = "NAME"))]
    pub profile: Option<String>,
    /// What a permitted write does: `test-data`, `notification` or `test-payment`. `real-payment` and `destructive` are always denied.
    #[schemars(extend("x-value" = "KIND"))]
    pub effect: Option<EffectKind>,
    /// How long it holds, as in `2h` or `7d`, up to 90 days. A waiver and a permit need it.
    #[schemars(extend("x-value" = "TIME"))]
    pub expires: Option<String>,
    /// Files or folders of requirements, in place of the config's.
    #[serde(default)]
    #[schemars(extend("x-value" = "PATH"))]
    pub requirements: Vec<String>,
    /// Why, for whoever reviews the file.
    #[schemars(extend("x-value" = "TEXT"))]
    pub note: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ApproveDocument {
    pub schema: ApproveSchema,
    pub kind: ApprovalKind,
    /// What it wrote, from the current folder.
    pub files: Vec<String>,
    /// Where that is its kind.
    pub permit: Option<Permit>,
    pub approvals: Vec<Approval>,
}

pub struct Approve;

impl Operation for Approve {
    const NAME: &str = "approve";
    const EFFECT: Effect = Effect::Writes;
    type Input = ApproveInput;
    type Output = ApproveDocument;

    fn perform(context: &Context, input: ApproveInput) -> Result<ApproveDocument> {
        let project = Project::open(context)?;
        let (mut files, mut permit, mut approvals) = (Vec::new(), None, Vec::new());
        match input.kind {
            ApprovalKind::Permit => permit = Some(permit::new(context, &project, &input)?),
            ApprovalKind::Requirement => approvals = word::on(Subject::Requirement, context, &project, &input)?,
            ApprovalKind::Claim => approvals = word::on(Subject::Claim, context, &project, &input)?,
            ApprovalKind::Waiver => approvals = word::on(Subject::Waiver, context, &project, &input)?,
        }
        for (file, text) in
            permit.iter().map(|it| (it.file(), to_json(it))).chain(approvals.iter().map(|it| (it.file(), to_json(it))))
        {
            files.push(relative(&project.write_shared(&file, &text)?, &context.host.cwd));
        }
        Ok(ApproveDocument { schema: ApproveSchema::Current, kind: input.kind, files, permit, approvals })
    }
}
