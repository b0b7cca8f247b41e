//! `gate`: gathers what is known of the present source, has it weighed, and signs the answer.

mod runs;
mod surroundings;

use std::time::SystemTime;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::gate::GateAnswer;
use truegreen_evidence::{Digest, PlannedTest, Problem, RecordKind, Redactor, Result, RunId};
use truegreen_gate::{Approval, Defect, Facts, RequiredSuite, weigh};
use truegreen_store::{ExaminedRecord, Store};

use self::runs::Gathered;
use crate::config::CONFIG_FILE;
use crate::project::Project;
use crate::requirements::Requirements;
use crate::signed::{Signed, records_where};
use crate::suite::Suite;
use crate::table::schema_name;
use crate::verify::Present;
use crate::{Context, Effect, Operation};

schema_name!(GateSchema, "truegreen.gate/1");

/// Say whether the code that is here can ship, and sign that, with the evidence for each claim.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(extend("x-formats" = ["markdown"]))]
pub struct GateInput {
    /// Runs, or paths of their folders. The default is every run of this source.
    #[schemars(extend("x-positional" = true))]
    pub runs: Vec<String>,
    /// Files or folders of requirements, in place of the config's.
    #[schemars(extend("x-value" = "PATH"))]
    pub requirements: Vec<String>,
    /// The profile that the suites must have passed under.
    #[schemars(extend("x-value" = "NAME"))]
    pub profile: Option<String>,
    /// Count only runs that one of the config's `signers` signed.
    #[schemars(extend("x-agent" = false))]
    pub trusted: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GateDocument {
    pub schema: GateSchema,
    /// Of its record, which `verify` takes.
    pub gate_id: RunId,
    #[serde(flatten)]
    pub answer: GateAnswer,
    /// Both are paths from the current folder.
    pub report: String,
    pub receipt: String,
}

pub struct Gate;

impl Operation for Gate {
    const NAME: &str = "gate";
    /// After filtered runs, it has Playwright list the suite.
    const EFFECT: Effect = Effect::RunsProjectCode;
    type Input = GateInput;
    type Output = GateDocument;

    fn perform(context: &Context, input: GateInput) -> Result<GateDocument> {
        let project = Project::open(context)?;
        let needs_trust = input.trusted || project.config.gate.trusted;
        if needs_trust && project.config.signers.is_empty() {
            let help = format!("List CI's public key under `signers` in {CONFIG_FILE}.");
            return Err(Problem::new("bad-config", "A trusted signer is required, and the config trusts none.", help));
        }
        let requirements = Requirements::load(context, &project, &input.requirements)?;
        let (approvals, defects) = (Approval::all(&project.root)?, Defect::all(&project.root)?);
        let source = project.source()?;
        let present = Present::of(context, &project, &source)?;
        let suites = present.required(None, input.profile.as_deref())?;
        let gathered = Gathered::of(&present, &input.runs, needs_trust)?;
        let listings: Vec<_> = suites.iter().map(|suite| listing(&present, &gathered, suite)).collect();
        let required = suites.iter().zip(&listings).map(|(suite, listing)| RequiredSuite {
            tests: listing
                .as_ref()
                .map(|listed| gathered.whole_plan(&present, &suite.reference).chain(listed).collect())
                .map_err(String::clone),
            help: how_to_run(&present, suite, input.profile.as_deref()),
        });
        let runs = gathered.to_weigh(&present, &suites, &requirements);
        let uncommitted = surroundings::uncommitted(&present, &runs);
        let mut answer = weigh(&Facts {
            policy: &project.config.gate,
            catalog: &requirements.catalog,
            requirements_flag: &requirements.flag,
            source: &present.digest,
            now: SystemTime::now(),
            runs: &runs,
            suites: &Vec::from_iter(required),
            damaged: &gathered.damaged,
            approvals: &approvals,
            defects: &defects,
            survivors: &surroundings::survivors(&present)?,
            leftovers: &surroundings::leftovers(&project.store)?,
            uncommitted: uncommitted.as_deref(),
        });
        answer.runs = gathered.shown();
        answer.files = requirements.files.clone();
        answer
            .files
            .extend(source.files.get_key_value(CONFIG_FILE).map(|(file, digest)| (file.clone(), digest.clone())));
        answer.files.extend(approvals.into_iter().map(|it| (it.file, it.digest)));
        answer.files.extend(defects.into_iter().map(|it| (it.file, it.digest)));
        hide_secrets(&mut answer, &context.redactor());

        project.store.create()?;
        let Signed { id, report, receipt } = Signed::keep(
            context,
            &project.store,
            RecordKind::Gate,
            present.digest.clone(),
            &gathered.in_store(),
            &answer,
        )?;
        Ok(GateDocument { schema: GateSchema::Current, gate_id: id, answer, report, receipt })
    }
}

/// The suite's tests, where no full run has them.
fn listing(present: &Present, gathered: &Gathered, suite: &Suite) -> std::result::Result<Vec<PlannedTest>, String> {
    let name = if present.project.config.suites.is_empty() { &suite.reference.config } else { &suite.reference.name };
    match () {
        () if !gathered.has_one_that_earns(present, &suite.reference) => {
            Err(format!("No run of {name} on this source counts."))
        }
        () if gathered.whole_plan(present, &suite.reference).next().is_some() => Ok(Vec::new()),
        () => present
            .listed(suite)
            .map_err(|why| format!("There is no full run of {name}, and it cannot be listed: {why}")),
    }
}

fn how_to_run(present: &Present, suite: &Suite, profile: Option<&str>) -> String {
    format!(
        "Run {}{}.",
        present.command_for(suite),
        profile.map(|name| format!(", with `--profile {name}`")).unwrap_or_default()
    )
}

fn hide_secrets(answer: &mut GateAnswer, redactor: &Redactor) {
    let of_claims = answer
        .claims
        .iter_mut()
        .flat_map(|it| it.evidence.iter_mut().map(|seen| &mut seen.title).chain([&mut it.description]));
    let texts = (answer.requirements.iter_mut().flat_map(|it| it.title.iter_mut().chain(&mut it.reference)))
        .chain(answer.reasons.iter_mut().map(|it| &mut it.message))
        .chain(answer.runs.iter_mut().flat_map(|it| &mut it.set_aside))
        .chain(of_claims);
    texts.for_each(|text| *text = redactor.hide_known_values(text));
}

/// The latest gate that is wanted, with its answer.
pub(crate) fn latest(
    context: &Context,
    store: &Store,
    is_wanted: impl Fn(&Digest, &[truegreen_evidence::NamedRun]) -> bool,
) -> Result<Option<(ExaminedRecord, GateAnswer)>> {
    let record = records_where(store, |it| it.kind == RecordKind::Gate && is_wanted(&it.source, &it.runs))?.next();
    Ok(record.and_then(|record| {
        let mut answer = serde_json::from_value(Signed::read(&record)?).ok()?;
        // A secret may have been named since.
        hide_secrets(&mut answer, &context.redactor());
        Some((record, answer))
    }))
}
