//! `doctor` on secrets, leftover test data and a profile. Only a profile that is named is reached.

use std::sync::atomic::AtomicBool;

use truegreen_environment::{Environment, Readiness, Resource};
use truegreen_evidence::text::count;
use truegreen_evidence::{Problem, Result};

use super::Check;
use crate::Context;
use crate::project::Project;
use crate::suite::Suite;

pub fn checks(context: &Context, project: &Project, profile: Option<&str>) -> Result<Vec<Check>> {
    let suite = Suite::resolve(project, &context.host.cwd, None, &[])?.under(project, profile)?;
    let mut checks: Vec<Check> = leftovers(project).into_iter().collect();
    let name = if suite.reference.profile.is_some() { "profile" } else { "secrets" };
    let environment = match suite.environment(context, project) {
        Ok(environment) => environment,
        Err(problem) => return Ok(checks.into_iter().chain([Check::of(name, Err(problem))]).collect()),
    };
    let permits = environment.permit_files.len();
    checks.extend(environment.profile.iter().map(|profile| {
        let writes = if profile.read_only { "read-only".to_owned() } else { count(permits, "permit") };
        Check::of(name, Ok(format!("{} is {}, {writes}. Its secrets are set.", profile.name, profile.base_url)))
    }));
    checks.extend(environment.too_short.iter().map(|name| {
        Check::risk(
            "secrets",
            format!("{name} is too short to be told from other text, so it is not hidden."),
            "Use a longer one.",
        )
    }));
    if profile.is_some() {
        checks.extend(reach(context, &environment));
    }
    Ok(checks)
}

fn leftovers(project: &Project) -> Option<Check> {
    let all = Resource::all(&project.store).ok()?;
    let left = all.iter().filter(|resource| !project.store.is_live(&resource.run)).count();
    (left > 0).then(|| {
        Check::risk("test-data", format!("Earlier runs left {}.", count(left, "resource")), "Run `truegreen cleanup`.")
    })
}

fn reach(context: &Context, environment: &Environment) -> Vec<Check> {
    let mut variables = context.host.variables.clone();
    variables.extend(environment.added.clone());
    let readiness = Readiness { environment, variables: &variables, base: None, is_cancelled: &AtomicBool::new(false) };
    let wrong = |message: String, help: &str| Err(Problem::new("not-ready", message, help));
    let app = match readiness.reach_app() {
        Ok(status @ (401 | 403 | 407)) => wrong(
            format!("It refused the credentials, with {status}."),
            "Check the profile's `headers`, and the secrets in them.",
        ),
        Ok(status @ 500..) => wrong(format!("It answered {status}."), "See the app's own log."),
        Ok(status @ 300..=399) => {
            Ok(format!("It answered {status}, a redirect, which says nothing of the credentials."))
        }
        Ok(status) => Ok(format!("It answered {status}.")),
        Err(why) => wrong(
            format!("It cannot be reached: {why}."),
            "Start it, or check the profile's `baseUrl`. `doctor` starts no `webServer`.",
        ),
    };
    let of_check = |check: &truegreen_environment::Check| match readiness.blockers(&[check], None).pop() {
        None => Check::of("readiness", Ok(format!("{} is ready.", context.redactor().redact(check.name())))),
        Some(blocker) if check.is_for_all() => Check::of("readiness", wrong(blocker.message, &blocker.help)),
        Some(blocker) => {
            Check::risk("readiness", format!("{} Only tagged tests need it.", blocker.message), blocker.help)
        }
    };
    [Check::of("app", app)].into_iter().chain(environment.checks().iter().map(of_check)).collect()
}
