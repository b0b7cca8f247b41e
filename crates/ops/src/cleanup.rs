//! `cleanup`: removes the test data that runs left behind.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_environment::{Environment, Resource, remove_leftover};
use truegreen_evidence::text::{count, suggestion};
use truegreen_evidence::{Digest, EVENTS_FILE, Problem, RECEIPT_FILE, RecordKind, Result, RunId};

use crate::project::Project;
use crate::signed::Signed;
use crate::table::schema_name;
use crate::variables::without_our_keys;
use crate::{Context, Effect, Notice, Operation};

schema_name!(CleanupSchema, "truegreen.cleanup/1");

/// Remove the test data that is still in the ledger, newest first. Data of a run that is going is left alone.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct CleanupInput {
    /// Only what was made under this profile.
    #[schemars(extend("x-value" = "NAME"))]
    pub profile: Option<String>,
    /// List it, and remove nothing.
    pub dry_run: bool,
    /// Take this resource out of the ledger without removing it, and touch no other.
    #[schemars(extend("x-value" = "ID"))]
    pub forget: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CleanupOutcome {
    /// Nothing is left.
    Passed,
    /// Something could not be removed.
    Partial,
    /// A dry run found something to remove.
    Proposed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ResourceStatus {
    Removed,
    /// It stays in the ledger.
    Left,
    Forgotten,
    /// Its run is still going.
    InUse,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CleanedResource {
    pub id: String,
    pub hook: String,
    pub profile: Option<String>,
    pub run_id: RunId,
    pub status: ResourceStatus,
    /// Why it could not be removed.
    pub error: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CleanupDocument {
    pub schema: CleanupSchema,
    pub outcome: CleanupOutcome,
    pub resources: Vec<CleanedResource>,
    /// What `verify` takes. Null where nothing was tried.
    pub cleanup_id: Option<RunId>,
    pub receipt: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report<'a> {
    outcome: CleanupOutcome,
    resources: &'a [CleanedResource],
    /// A run that was killed has no receipt, so it is named by the digest of its log.
    interrupted_runs: BTreeMap<String, Digest>,
}

pub struct Cleanup;

impl Operation for Cleanup {
    const NAME: &str = "cleanup";
    const EFFECT: Effect = Effect::RunsProjectCode;
    type Input = CleanupInput;
    type Output = CleanupDocument;

    fn perform(context: &Context, input: CleanupInput) -> Result<CleanupDocument> {
        let project = Project::open(context)?;
        input.profile.iter().try_for_each(|name| project.config.declared().profile(name).map(drop))?;
        let _turn = (!input.dry_run && !Resource::all(&project.store)?.is_empty())
            .then(|| take_turn(context, &project))
            .transpose()?;
        let chosen = choose(&project, &input)?;
        if chosen.len() > 1 && !input.dry_run {
            (context.notify)(Notice::Note(format!("The ledger has {}.", count(chosen.len(), "resource"))));
        }
        let resources = chosen.into_iter().rev().map(|resource| settle(context, &project, &input, resource));
        let resources: Vec<CleanedResource> = resources.collect::<Result<_>>()?;
        let outcome = match resources.iter().any(|resource| resource.status == ResourceStatus::Left) {
            true if input.dry_run => CleanupOutcome::Proposed,
            true => CleanupOutcome::Partial,
            false => CleanupOutcome::Passed,
        };
        let has_tried = !input.dry_run && resources.iter().any(|resource| resource.status != ResourceStatus::InUse);
        let signed = has_tried.then(|| sign(context, &project, outcome, &resources)).transpose()?;
        let (cleanup_id, receipt) = signed.map(|signed| (signed.id, signed.receipt)).unzip();
        Ok(CleanupDocument { schema: CleanupSchema::Current, outcome, resources, cleanup_id, receipt })
    }
}

/// Two at once would remove one resource twice.
fn take_turn(context: &Context, project: &Project) -> Result<truegreen_store::Claim> {
    project.store.create()?;
    while context.stop.requested().is_none() {
        if let Some(claim) = project.store.claim(Cleanup::NAME)? {
            return Ok(claim);
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    Err(Problem::new("interrupted", "It was stopped while another `cleanup` was going.", "Run it again."))
}

/// Oldest first.
fn choose(project: &Project, input: &CleanupInput) -> Result<Vec<Resource>> {
    let mut all = Resource::all(&project.store)?;
    if let Some(id) = input.forget.iter().find(|id| !all.iter().any(|resource| resource.id == **id)) {
        let help =
            suggestion(id, all.iter().map(|resource| resource.id.as_str())).unwrap_or("The ledger is empty.".into());
        return Err(Problem::bad_argument(format!("The ledger has no resource {id:?}."), help));
    }
    all.retain(|resource| input.profile.is_none() || resource.profile == input.profile);
    all.retain(|resource| input.forget.is_empty() || input.forget.contains(&resource.id));
    Ok(all)
}

fn settle(context: &Context, project: &Project, input: &CleanupInput, resource: Resource) -> Result<CleanedResource> {
    let Resource { id, hook, profile, run: run_id, error, .. } = resource.clone();
    let (status, error) = if project.store.is_live(&run_id) {
        (ResourceStatus::InUse, None)
    } else if input.dry_run || context.stop.requested().is_some() {
        (ResourceStatus::Left, error)
    } else if !input.forget.is_empty() {
        resource.forget(&project.store)?;
        (ResourceStatus::Forgotten, error)
    } else {
        let error = match environment_of(context, project, &resource.suite, profile.as_deref()) {
            Ok(environment) => remove_leftover(&environment, &project.store, resource),
            Err(Problem { message, help, .. }) => {
                Some(format!("its environment is not here: {message} {}", help.trim_end_matches('.')))
            }
        };
        (if error.is_some() { ResourceStatus::Left } else { ResourceStatus::Removed }, error)
    };
    Ok(CleanedResource { id, hook, profile, run_id, status, error })
}

/// For hooks outside a run. A permit that has expired only stops its own request.
pub(crate) fn environment_of(
    context: &Context,
    project: &Project,
    suite: &str,
    profile: Option<&str>,
) -> Result<Environment> {
    let given = without_our_keys(context, project, context.host.variables.clone())?;
    let of_suite = project.config.suite(suite)?.env;
    Environment::resolve(&project.config.declared(), &project.root, &given, &of_suite, profile)?.with_permits(true)
}

fn sign(
    context: &Context,
    project: &Project,
    outcome: CleanupOutcome,
    resources: &[CleanedResource],
) -> Result<Signed> {
    let settled = resources.iter().filter(|resource| resource.status != ResourceStatus::InUse);
    let runs: BTreeSet<&RunId> = settled.map(|resource| &resource.run_id).collect();
    let (sealed, killed): (Vec<RunId>, Vec<RunId>) =
        runs.into_iter().cloned().partition(|run| project.store.run_folder(run).join(RECEIPT_FILE).exists());
    let log_of =
        |run: &RunId| Some((run.to_string(), Digest::of_file(&project.store.run_folder(run).join(EVENTS_FILE)).ok()?));
    let report = Report { outcome, resources, interrupted_runs: killed.iter().filter_map(log_of).collect() };
    Signed::keep(context, &project.store, RecordKind::Cleanup, project.source()?.digest(), &sealed, &report)
}
