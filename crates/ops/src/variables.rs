//! Which of the caller's variables the tests get.

use truegreen_environment::Variables;
use truegreen_evidence::text::nearest;
use truegreen_evidence::{Problem, Result};
use truegreen_runner::variables::is_essential;

use crate::context::OUR_SECRETS;
use crate::models::Provider;
use crate::project::Project;
use crate::{Context, Notice};

/// No key of ours is in the environment of a test or a hook.
pub(crate) fn without_our_keys(context: &Context, project: &Project, mut variables: Variables) -> Result<Variables> {
    let provider = Provider::chosen(context, project)?;
    let keys = provider.iter().filter_map(|it| it.name.service()).flat_map(|service| service.key_variables());
    let ours: Vec<&&str> = keys.chain(&OUR_SECRETS).collect();
    variables.retain(|name, _| !ours.iter().any(|ours| name.eq_ignore_ascii_case(ours)));
    Ok(variables)
}

/// What `--clean-env` and `--pass-env` let through.
#[derive(Debug, Clone)]
pub(crate) struct Narrowing(Vec<String>);

impl Narrowing {
    pub fn of(context: &Context, is_clean: bool, passed: &[String]) -> Result<Option<Self>> {
        if !is_clean && !passed.is_empty() {
            let help = "Add `--clean-env`. Without it, tests get every variable.";
            return Err(Problem::bad_argument("--pass-env names what --clean-env lets through.", help));
        }
        if passed.iter().any(|name| name.contains('=')) {
            let help = "Set the variable in the shell, and give only its name.";
            return Err(Problem::bad_argument("--pass-env takes a name, and no value.", help));
        }
        let names: Vec<String> =
            passed.iter().flat_map(|list| list.split(',')).map(|it| it.trim().to_owned()).collect();
        for name in names.iter().filter(|name| !context.host.variables.contains_key(*name)) {
            let near = nearest(name, context.host.variables.keys().map(String::as_str));
            let near = near.map(|near| format!(" Did you mean `{near}`?")).unwrap_or_default();
            (context.notify)(Notice::Note(format!("--pass-env names {name}, which is not set.{near}")));
        }
        Ok(is_clean.then_some(Self(names)))
    }

    pub fn passes(&self, name: &str) -> bool {
        is_essential(name) || self.0.iter().any(|passed| passed == name)
    }
}
