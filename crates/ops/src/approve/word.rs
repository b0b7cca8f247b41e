//! A person's word on a requirement, a manual claim or a risk, bound to what they saw.

use std::time::{Duration, SystemTime};

use truegreen_evidence::gate::Weight;
use truegreen_evidence::text::{suggestion, word};
use truegreen_evidence::{Problem, Result};
use truegreen_gate::{Approval, Subject};

use super::ApproveInput;
use crate::Context;
use crate::input::duration;
use crate::project::Project;
use crate::requirements::Requirements;

const MOST_DAYS: u64 = 90;

fn wrong<T>(message: impl Into<String>, help: impl Into<String>) -> Result<T> {
    Err(Problem::bad_argument(message, help))
}

fn of_requirement(requirements: &Requirements, id: &str) -> Result<Approval> {
    let it = &requirements.catalog.requirements[requirements.find(id)?];
    let claims = it.claims.iter().map(|claim| format!("{}: {}", claim.id, claim.description));
    Ok(Approval::new(
        Subject::Requirement,
        it.id.clone(),
        it.digest.clone(),
        it.title.iter().cloned().chain(claims).collect(),
    ))
}

fn of_claim(project: &Project, requirements: &Requirements, id: &str) -> Result<Approval> {
    let catalog = &requirements.catalog;
    let Some(it) = catalog.claim(id, &[]) else {
        let unknown = catalog.unknown_claim(id, &[]);
        return Err(Problem::new(
            "unknown-claim",
            unknown.message,
            unknown.help.unwrap_or("`truegreen gate` lists them.".into()),
        ));
    };
    let (claim, name) = (catalog.at(it).1, catalog.name_of(it));
    if !claim.is_manual {
        return wrong(
            format!("{name} is not manual, so only an assertion can prove it."),
            "Link a test to it, and run that.",
        );
    }
    Ok(Approval::new(
        Subject::Claim,
        name,
        catalog.attested_digest(it, &project.source()?.digest()),
        vec![claim.description.clone()],
    ))
}

fn of_risk(context: &Context, project: &Project, id: &str) -> Result<Approval> {
    let source = project.source()?.digest();
    let Some((_, gate)) = crate::gate::latest(context, &project.store, |its, _| *its == source)? else {
        return wrong("There is no gate of this source whose risks could be waived.", "Run `truegreen gate` first.");
    };
    let waivable = gate.reasons.iter().filter(|it| !it.items.is_empty()).map(|it| it.id.as_str());
    match gate.reasons.iter().find(|it| it.id == id) {
        None => wrong(
            format!("The last gate has no reason {id:?}."),
            suggestion(id, waivable).unwrap_or("It has none that can be waived.".into()),
        ),
        Some(it) if it.items.is_empty() => {
            let why =
                if it.weight == Weight::Block { "What blocks cannot be waived" } else { "No waiver applies to this" };
            wrong(
                format!("{why}: {}", it.message),
                it.command.as_ref().map_or(it.help.clone(), |command| format!("Run `{command}`.")),
            )
        }
        Some(it) => Ok(Approval {
            items: it.items.clone(),
            ..Approval::new(Subject::Waiver, it.id.clone(), it.digest(), vec![it.message.clone()])
        }),
    }
}

/// All of them or none.
pub fn on(kind: Subject, context: &Context, project: &Project, input: &ApproveInput) -> Result<Vec<Approval>> {
    let lasts = input.expires.as_deref().map(|text| duration("--expires", text)).transpose()?;
    match lasts {
        _ if input.what.is_empty() => {
            return wrong(format!("Say which {} is meant.", word(kind)), "`truegreen gate` prints the whole command.");
        }
        _ if input.profile.is_some() || input.effect.is_some() => {
            return wrong("--profile and --effect are for a permit.", "Leave them out.");
        }
        None if kind == Subject::Waiver => return wrong("A waiver needs --expires.", "Add it, as in `--expires 7d`."),
        Some(lasts) if lasts > Duration::from_secs(MOST_DAYS * 86_400) => {
            return wrong(
                format!("--expires takes at most {MOST_DAYS} days."),
                "Approve it for less, as with `--expires 7d`.",
            );
        }
        _ => {}
    }
    let requirements = if kind == Subject::Waiver {
        Requirements::default()
    } else {
        Requirements::load(context, project, &input.requirements)?
    };
    let (redactor, approved_by) = (context.redactor(), truegreen_source::git::user(&project.root));
    let one = |what: &String| {
        let (id, seen) = what.split_once('@').unwrap_or((what, ""));
        let approval = match kind {
            Subject::Requirement => of_requirement(&requirements, id)?,
            Subject::Claim => of_claim(project, &requirements, id)?,
            Subject::Waiver => of_risk(context, project, id)?,
        };
        if !approval.digest.as_str().starts_with(seen) {
            let message = format!("{id} is no longer what that command was printed for.");
            return Err(Problem::new("changed-since-seen", message, "Run `truegreen gate`, and look at it again."));
        }
        Ok(Approval {
            about: approval.about.iter().map(|text| redactor.hide_known_values(text)).collect(),
            expires_at: lasts.map(|lasts| humantime::format_rfc3339_seconds(SystemTime::now() + lasts).to_string()),
            approved_by: approved_by.clone(),
            note: input.note.as_ref().map(|note| redactor.redact(note)),
            ..approval
        })
    };
    input.what.iter().map(one).collect()
}
