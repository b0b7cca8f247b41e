//! `accept`: lets a grown suite start today. Present reasons are written down, and only new ones block.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_assess::{ACCEPTED_FILE, AcceptedReason, POLICY_LOOSENED, rule};
use truegreen_evidence::paths::{is_within, relative};
use truegreen_evidence::text::shorten;
use truegreen_evidence::{Level, Problem, Reason, Result};

use super::{Assess, AssessInput};
use crate::project::Project;
use crate::table::schema_name;
use crate::{Context, Effect, Operation, SourceLines};

schema_name!(AcceptSchema, "truegreen.accept/1");

/// Write present reasons to truegreen/accepted.json, so that only new ones block.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AcceptInput {
    /// Each is a reason's id or a prefix of it, a code, or a path. A path takes the reasons that block there.
    #[schemars(extend("x-positional" = true))]
    pub what: Vec<String>,
    /// Accept every reason that blocks.
    pub all: bool,
    /// Why, for whoever reviews the file.
    #[schemars(extend("x-value" = "TEXT"))]
    pub note: Option<String>,
    /// Take the reasons from this run alone, or from `assess` alone. The default is both the last run and `assess`.
    #[schemars(extend("x-value" = "RUN"))]
    pub from: Option<String>,
    /// Also take what was weakened since this git revision.
    #[schemars(extend("x-value" = "REF"))]
    pub since: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct AcceptDocument {
    pub schema: AcceptSchema,
    /// Its path from the current folder.
    pub file: String,
    pub added: Vec<AcceptedReason>,
    /// How many the file holds now.
    pub total: usize,
}

pub struct Accept;

impl Operation for Accept {
    const NAME: &str = "accept";
    const EFFECT: Effect = Effect::Writes;
    type Input = AcceptInput;
    type Output = AcceptDocument;

    fn perform(context: &Context, input: AcceptInput) -> Result<AcceptDocument> {
        if input.what.is_empty() && !input.all {
            return Err(Problem::bad_argument(
                "Say what to accept.",
                "Name a reason's id, a code or a path, or use `--all`.",
            ));
        }
        let project = Project::open(context)?;
        let mut accepted = project.accepted()?;
        let present = present_reasons(context, &project, &input)?;
        let mut chosen: Vec<&Reason> =
            present.iter().filter(|reason| input.all && reason.blocks() && can_be_accepted(reason)).collect();
        for what in &input.what {
            let place =
                dunce::canonicalize(context.host.cwd.join(what)).ok().map(|path| relative(&path, &project.root));
            let is_meant = |reason: &&Reason| {
                let is_there =
                    reason.location.as_ref().zip(place.as_ref()).is_some_and(|(at, place)| is_within(&at.file, place));
                reason.code == *what
                    || (what.len() >= 4 && reason.id.starts_with(what))
                    || (is_there && reason.blocks())
            };
            let (possible, fixed): (Vec<&Reason>, Vec<&Reason>) =
                present.iter().filter(is_meant).partition(|reason| can_be_accepted(reason));
            match (possible.is_empty(), fixed.first()) {
                (false, _) => chosen.extend(possible),
                (true, Some(reason)) => {
                    return Err(Problem::new(
                        "cannot-accept",
                        format!("`{}` cannot be accepted.", reason.code),
                        &reason.help,
                    ));
                }
                (true, None)
                    if accepted.reasons.iter().any(|known| known.id.starts_with(what) || known.code == *what) => {}
                (true, None) => {
                    let message = format!("No present reason has {what:?} as its id, its code or its path.");
                    return Err(Problem::new(
                        "unknown-reason",
                        message,
                        "`truegreen result` and `truegreen assess` list the reasons.",
                    ));
                }
            }
        }

        let mut known: HashSet<String> = accepted.reasons.iter().map(|reason| reason.id.clone()).collect();
        let (redactor, lines) = (context.redactor(), SourceLines::new(context));
        let note = input.note.unwrap_or_default();
        let entry = |reason: &Reason| {
            let at = reason.location.as_ref().filter(|at| (at.line, at.column) != (1, 1));
            let line = at.and_then(|at| lines.at(at));
            AcceptedReason {
                id: reason.id.clone(),
                code: reason.code.clone(),
                file: reason.location.as_ref().map(|at| at.file.clone()).unwrap_or_default(),
                source: shorten(&redactor.redact(line.as_deref().unwrap_or(&reason.message).trim()), 200),
                note: note.clone(),
            }
        };
        let added: Vec<AcceptedReason> =
            chosen.into_iter().filter(|reason| known.insert(reason.id.clone())).map(entry).collect();
        let path = project.root.join(ACCEPTED_FILE);
        if !added.is_empty() {
            accepted.reasons.extend(added.iter().cloned());
            project.write_shared(ACCEPTED_FILE, &accepted.to_text())?;
        }
        Ok(AcceptDocument {
            schema: AcceptSchema::Current,
            file: relative(&path, &context.host.cwd),
            added,
            total: accepted.reasons.len(),
        })
    }
}

fn can_be_accepted(reason: &Reason) -> bool {
    rule(&reason.code).is_some() && reason.code != POLICY_LOOSENED.code
}

fn present_reasons(context: &Context, project: &Project, input: &AcceptInput) -> Result<Vec<Reason>> {
    let run = match input.from.as_deref() {
        Some("assess") => None,
        Some(name) => Some(project.store.find(name)?),
        None => project.store.find("last").ok(),
    };
    let mut reasons =
        run.map(|id| project.store.examine(&id)).transpose()?.map(|run| run.verdict().reasons).unwrap_or_default();
    if matches!(input.from.as_deref(), None | Some("assess")) {
        reasons.extend(
            Assess::perform(context, AssessInput { since: input.since.clone(), ..AssessInput::default() })?.findings,
        );
    }
    if !input.all {
        reasons.extend(crate::defect::weakenings(context, project)?);
    }
    reasons.retain(|reason| reason.level != Level::Off);
    Ok(reasons)
}
