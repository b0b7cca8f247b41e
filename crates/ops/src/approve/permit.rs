//! Leave for one kind of write to an origin that is not the app's.

use truegreen_environment::Permit;
use truegreen_evidence::{Problem, Result};

use super::ApproveInput;
use crate::Context;
use crate::input::duration;
use crate::project::Project;

const EXAMPLE: &str = "Write it as in `truegreen approve permit POST https://pay.example/v1 --profile staging --effect test-payment --expires 7d`.";

pub fn new(context: &Context, project: &Project, input: &ApproveInput) -> Result<Permit> {
    let lacks = |what: &str| Problem::bad_argument(format!("A permit needs {what}."), EXAMPLE);
    let words: Vec<&str> = input.what.iter().flat_map(|words| words.split_whitespace()).collect();
    let [method, url] = words[..] else { return Err(lacks("one method and one address")) };
    let name =
        project.config.profile_of(&Default::default(), input.profile.as_deref())?.ok_or_else(|| lacks("--profile"))?;
    if project.config.declared().profile(&name)?.read_only {
        let help = "If the request changes nothing, list it under the profile's `harmless`.";
        return Err(Problem::bad_argument(format!("The profile {name} is read-only, so no permit holds there."), help));
    }
    let effect = input.effect.ok_or_else(|| lacks("--effect"))?;
    let lasts = duration("--expires", input.expires.as_deref().ok_or_else(|| lacks("--expires"))?)?;
    let permit = Permit {
        approved_by: truegreen_source::git::user(&project.root),
        note: input.note.as_ref().map(|note| context.redactor().redact(note)),
        ..Permit::new(&name, method, url, effect, lasts)?
    };
    if context.redactor().hide_values(url) != url {
        let help = "The permit is committed. Give the address up to the part before the secret.";
        return Err(Problem::bad_argument("That address holds a secret.", help));
    }
    Ok(permit)
}
