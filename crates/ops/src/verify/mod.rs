//! `verify`: is a receipt sound? With `--fresh`: did the code that is here now pass?

mod coverage;
pub(crate) mod fresh;
mod present;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::{Digest, Outcome, Problem, PublicKey, RecordKind, Result, RunId, RunStart};
use truegreen_store::{Examined, ExaminedRecord, RunStatus, examine_folder, keys};

pub use self::fresh::{FreshSuite, NamedTest};
pub(crate) use self::present::Present;
use crate::project::Project;
use crate::table::schema_name;
use crate::{Context, Effect, Operation};

schema_name!(VerifySchema, "truegreen.verify/1");

/// Check a receipt's signature and digests, and compute its outcome again from the events.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct VerifyInput {
    /// A run's id, a prefix of it, `last` (the default), or the path of a receipt or its folder.
    #[schemars(extend("x-positional" = true))]
    pub run: Option<String>,
    /// Ask instead whether the code that is here now has passed.
    pub fresh: bool,
    /// The suite that must be fresh, in place of those that the config requires.
    #[schemars(extend("x-value" = "NAME"))]
    pub suite: Option<String>,
}

/// In order of weight: of several answers, the first in this list is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum VerifyOutcome {
    Invalid,
    Failed,
    Stale,
    Unproven,
    Valid,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Trust {
    Trusted,
    Local,
    Unknown,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Signer {
    /// `trusted` if the config lists the key, `local` if it is this user's own, and otherwise `unknown`.
    pub trust: Trust,
    /// Its name in the config.
    pub name: Option<String>,
    pub key_id: Digest,
    pub public_key: String,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct VerifiedRun {
    pub run_id: RunId,
    /// As computed again from the events. A sound receipt may well be of a failed run.
    pub outcome: Outcome,
    /// Null when there is no signature that holds.
    pub signer: Option<Signer>,
    /// Of a merged run: the shards whose keys the config does not list. With any, a trusted signer counts as local.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub local_shards: Vec<u32>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct VerifyDocument {
    pub schema: VerifySchema,
    pub outcome: VerifyOutcome,
    /// The run that was checked, or those that the answer on freshness rests on.
    pub runs: Vec<VerifiedRun>,
    /// Why the outcome is not `valid`.
    pub problems: Vec<Problem>,
    /// Each required suite, when freshness was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suites: Option<Vec<FreshSuite>>,
    /// The record that was checked, such as a heal's. `runs` are then those that it names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<VerifiedRecord>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct VerifiedRecord {
    pub id: RunId,
    pub kind: RecordKind,
    /// As it was signed.
    pub outcome: String,
    pub signer: Signer,
}

pub struct Verify;

impl Operation for Verify {
    const NAME: &str = "verify";
    /// After filtered runs, `--fresh` has Playwright list the suite.
    const EFFECT: Effect = Effect::RunsProjectCode;
    type Input = VerifyInput;
    type Output = VerifyDocument;

    fn perform(context: &Context, input: VerifyInput) -> Result<VerifyDocument> {
        let project = Project::open(context)?;
        let wrong =
            |message| Err(Problem::bad_argument(message, "Use `verify [RUN]`, or `verify --fresh [--suite NAME]`."));
        match input {
            VerifyInput { fresh: true, run: None, suite } => fresh::verify(context, &project, suite.as_deref()),
            VerifyInput { fresh: true, .. } => {
                wrong("--fresh weighs all runs of the present source, so it takes no run.")
            }
            VerifyInput { suite: Some(_), .. } => wrong("--suite has a meaning only with --fresh."),
            VerifyInput { run, .. } => verify_one(context, &project, run.as_deref().unwrap_or("last")),
        }
    }
}

fn verify_one(context: &Context, project: &Project, name: &str) -> Result<VerifyDocument> {
    let path = context.path(name)?;
    let found = project.store.find(name);
    let folder = match &found {
        Ok(id) => Some(project.store.run_folder(id)),
        Err(_) if path.ends_with(truegreen_evidence::RECEIPT_FILE) => path.parent().map(Into::into),
        Err(_) => Some(path.clone()),
    };
    if let Some(record) = folder.and_then(|folder| ExaminedRecord::in_folder(&folder)) {
        return Ok(verify_record(&Signers::new(context, project), record));
    }
    let run = match found {
        Ok(id) => project.store.examine(&id)?,
        Err(_) if path.is_dir() => examine_folder(&path, None)?,
        Err(_) if path.is_file() => examine_folder(path.parent().unwrap_or(&path), Some(&path))?,
        Err(problem) => return Err(problem),
    };
    let verified = Signers::new(context, project).describe(&run);
    let (outcome, problems) = match &run.receipt {
        _ if !run.problems.is_empty() => (VerifyOutcome::Invalid, run.problems.clone()),
        Some(_) => (VerifyOutcome::Valid, Vec::new()),
        None => (VerifyOutcome::Unproven, vec![unsigned(&run)]),
    };
    Ok(VerifyDocument {
        schema: VerifySchema::Current,
        outcome,
        runs: vec![verified],
        problems,
        suites: None,
        record: None,
    })
}

pub(crate) fn unsigned(run: &Examined) -> Problem {
    let (message, help) = match run.status {
        RunStatus::Running => ("is still going", "`truegreen result --wait` waits for it."),
        _ => ("has no receipt", "It was killed before it could sign one. Run again."),
    };
    Problem::new("no-receipt", format!("Run {} {message}.", run.id), help)
}

/// For what passes a run's word on. Gives how the run began.
pub(crate) fn require_valid(run: &Examined) -> Result<&RunStart> {
    match run.problems.first() {
        Some(problem) => {
            Err(Problem { message: format!("Run {} fails `verify`: {}", run.id, problem.message), ..problem.clone() })
        }
        None => run.tally.start.as_ref().filter(|_| run.receipt.is_some()).ok_or_else(|| unsigned(run)),
    }
}

fn verify_record(signers: &Signers, examined: ExaminedRecord) -> VerifyDocument {
    let (mut runs, mut problems) = (Vec::new(), examined.problems.clone());
    for named in &examined.record.runs {
        match examined.run_folder(named).and_then(|folder| examine_folder(&folder, None)) {
            Ok(run) => {
                runs.push(signers.describe(&run));
                problems.extend(run.problems);
            }
            Err(problem) => problems.push(problem),
        }
    }
    let ExaminedRecord { record, signer, .. } = examined;
    VerifyDocument {
        schema: VerifySchema::Current,
        outcome: if problems.is_empty() { VerifyOutcome::Valid } else { VerifyOutcome::Invalid },
        runs,
        problems,
        suites: None,
        record: Some(VerifiedRecord {
            id: record.id,
            kind: record.kind,
            outcome: record.outcome,
            signer: signers.of(&signer),
        }),
    }
}

pub(crate) struct Signers<'a> {
    project: &'a Project,
    own: Vec<PublicKey>,
}

impl<'a> Signers<'a> {
    pub fn new(context: &Context, project: &'a Project) -> Self {
        let keys = [context.key_from_environment(), None].map(keys::existing_key);
        Self { project, own: keys.into_iter().flatten().flatten().map(|key| key.public()).collect() }
    }

    pub fn of(&self, key: &PublicKey) -> Signer {
        let name = self.project.config.signer_name(key);
        let trust = match name {
            Some(_) => Trust::Trusted,
            None if self.own.contains(key) => Trust::Local,
            None => Trust::Unknown,
        };
        Signer { trust, name: name.map(str::to_owned), key_id: key.id(), public_key: key.to_pem() }
    }

    pub fn describe(&self, run: &Examined) -> VerifiedRun {
        let (signer, local_shards) = self.of_run(run);
        VerifiedRun { run_id: run.id.clone(), outcome: run.verdict().outcome, signer, local_shards }
    }

    /// With the shards whose keys the config does not list.
    pub fn of_run(&self, run: &Examined) -> (Option<Signer>, Vec<u32>) {
        let is_listed = |pem: &str| PublicKey::parse(pem).is_some_and(|key| self.of(&key).trust == Trust::Trusted);
        let local = run.tally.shards.iter().filter(|shard| !shard.replaced && !is_listed(&shard.public_key));
        let local_shards: Vec<u32> = local.map(|shard| shard.index).collect();
        let mut signer = run.receipt.as_ref().map(|receipt| self.of(&receipt.signer));
        if let Some(signer) = signer.as_mut().filter(|it| it.trust == Trust::Trusted && !local_shards.is_empty()) {
            signer.trust = Trust::Local;
        }
        (signer, local_shards)
    }
}
