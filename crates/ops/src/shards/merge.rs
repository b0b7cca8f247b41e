//! `merge`: the runs of all shards as one signed run.

use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use schemars::JsonSchema;
use serde::Deserialize;
use truegreen_evidence::paths::relative;
use truegreen_evidence::{
    Digest, Fact, IoContext, Level, MergedShard, Problem, Purpose, RECEIPT_FILE, Reason, Result, RunPolicy, RunStart,
    Selection, Witness,
};
use truegreen_runner::playwright::Args;
use truegreen_store::{NewRun, examine_folder, keys};

use super::folders::{OutFolder, runs_in};
use super::replay::{Contents, Replay};
use super::roll_call::{Entrant, Family, RollCall, Split, foreign};
use crate::project::Project;
use crate::run::RunDocument;
use crate::{Context, Effect, Operation};

/// Join the runs of all shards into one signed run. It passes only if every test ran exactly once, on one source.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MergeInput {
    /// The folders that `run --out` wrote, any folder above them, or the ids of stored runs.
    #[schemars(extend("x-positional" = true))]
    pub paths: Vec<String>,
    /// Also write the merged run to this folder.
    #[serde(default)]
    #[schemars(extend("x-value" = "DIR"))]
    pub out: Option<String>,
    /// Make warnings block, such as that of a retried shard.
    #[serde(default)]
    pub strict: bool,
}

struct Sound {
    described: MergedShard,
    contents: Contents,
    is_of_whole_suite: bool,
}

/// What was brought. `entrants` and `sound` go in step.
#[derive(Default)]
struct Brought {
    entrants: Vec<Entrant>,
    sound: Vec<Sound>,
    reasons: Vec<Reason>,
}

fn altered(name: &str, why: &str) -> Reason {
    let help = "Download that shard again, or run it again.";
    Reason::new("shard-altered", Level::Block, format!("The shard in {name} is not as it was signed: {why}"), help)
}

/// For a shard that broke down before Playwright had read its arguments.
fn shard_in(args: &[String]) -> Option<(u32, u32)> {
    let args = Args::new(args);
    let (index, total) = args.value("--shard")?.split_once('/')?;
    index.parse().ok().zip(total.parse().ok())
}

impl Brought {
    /// Below a folder, an earlier merge and the records of other commands are passed over.
    fn add(&mut self, project: &Project, folder: PathBuf, name: String, is_named: bool) -> Result<()> {
        let mut refuse = |reason| {
            self.reasons.push(reason);
            Ok(())
        };
        let run = match examine_folder(&folder, None) {
            Err(problem) if problem.code == "newer-format" => return Err(problem),
            Err(problem) if problem.code == "not-a-run" && !is_named => return Ok(()),
            Err(problem) => return refuse(altered(&name, &problem.message)),
            Ok(run) => run,
        };
        let (verdict, tally) = (run.verdict(), &run.tally);
        let (Some(receipt), Some(start), Some(end), []) = (&run.receipt, &tally.start, &tally.end, &run.problems[..])
        else {
            let why = run.problems.first().map_or("it has no receipt.", |problem| &problem.message);
            return refuse(altered(&name, why));
        };
        let is_other = start.purpose != Purpose::Test || !tally.shards.is_empty();
        let place = tally.shard.as_ref().map(|shard| (shard.index, shard.total)).or_else(|| shard_in(&start.args));
        let (index, total) = match place {
            _ if is_other && !is_named => return Ok(()),
            Some(place) if !is_other => place,
            _ => return refuse(foreign(&format!("The run in {name}"), "it is no shard")),
        };
        let split = tally.shard.as_ref().and_then(|it| Some(Split { plan: it.plan.clone(), whole: it.whole.clone()? }));
        let (source, suite, policy) = (start.source.clone(), start.suite.clone(), tally.policy.files.clone());
        let (id, started_at, outcome) = (run.id.clone(), start.started_at.clone(), verdict.outcome);
        let receipt_file = folder.join(RECEIPT_FILE);
        let described = MergedShard {
            index,
            run_id: id.clone(),
            started_at: started_at.clone(),
            outcome,
            receipt: Digest::of_file(&receipt_file).could_not("read", &receipt_file)?,
            public_key: receipt.signer.to_pem(),
            local: project.config.signer_name(&receipt.signer).is_none(),
            replaced: false,
        };
        let contents = Contents {
            folder,
            events: receipt.predicate.events.sha256.clone(),
            start: start.clone(),
            policy: tally.policy.clone(),
            selection: tally.selection.clone(),
            end: end.clone(),
            tests: tally.plan().cloned().zip(verdict.tests.iter().map(|test| test.status)).collect(),
        };
        self.sound.push(Sound {
            described,
            contents,
            is_of_whole_suite: tally.shard.as_ref().is_some_and(|it| it.full),
        });
        let family = Family { source, suite, total, policy };
        self.entrants.push(Entrant { name, id, index, family, split, started_at, outcome });
        Ok(())
    }

    fn of(context: &Context, project: &Project, paths: &[String]) -> Result<Self> {
        let mut brought = Self::default();
        for given in paths {
            let stored = || project.store.find(given).ok().map(|id| project.store.run_folder(&id));
            let path = context.path(given)?;
            let path = if path.exists() { path } else { stored().unwrap_or(path) };
            let folders = runs_in(&path);
            if folders.is_empty() {
                let help = "Pass the folder that the shard's `run --out` wrote.";
                brought.reasons.push(Reason::new(
                    "shard-missing",
                    Level::Block,
                    format!("There is no run in {given}."),
                    help,
                ));
            }
            for folder in folders {
                let (name, is_named) = (relative(&folder, &context.host.cwd), path.starts_with(&folder));
                brought.add(project, folder, name, is_named)?;
            }
        }
        Ok(brought)
    }
}

pub struct Merge;

impl Operation for Merge {
    const NAME: &str = "merge";
    const EFFECT: Effect = Effect::Writes;
    type Input = MergeInput;
    type Output = RunDocument;

    fn perform(context: &Context, input: MergeInput) -> Result<RunDocument> {
        let started = Instant::now();
        let project = Project::open(context)?;
        let key = keys::signing_key(context.key_from_environment())?;
        let brought = Brought::of(context, &project, &input.paths)?;
        if brought.sound.is_empty() {
            let causes: String = brought.reasons.iter().take(3).map(|reason| format!(" {}", reason.message)).collect();
            let help =
                "Run each with `--plan FILE --part I` or `--shard I/N`, and with `--out DIR`. Then pass those folders.";
            return Err(Problem::new("no-shards", format!("There is no sound shard to merge.{causes}"), help));
        }
        let is_a_shard = |out: &&String| {
            let real = |path: &Path| dunce::canonicalize(context.host.cwd.join(path)).ok();
            brought.sound.iter().any(|shard| real(&shard.contents.folder) == real(out.as_ref()))
        };
        if let Some(out) = input.out.as_ref().filter(is_a_shard) {
            return Err(Problem::bad_argument(format!("{out} holds one of the shards."), "Give `--out` a new folder."));
        }
        let out = input.out.as_deref().map(|folder| OutFolder::clear(context, &project, folder)).transpose()?;
        let mut run = NewRun::create(&project.store, started)?;
        if let Err(problem) = join(&mut run, brought, input.strict).and_then(|()| run.seal(&key)) {
            run.discard();
            return Err(problem);
        }
        out.map(|out| out.fill(&project.store, run.id())).transpose()?;
        Ok(RunDocument::of_sealed(context, &project.store, &run))
    }
}

fn join(run: &mut NewRun, Brought { entrants, mut sound, mut reasons }: Brought, strict: bool) -> Result<()> {
    let call = RollCall::of(&entrants);
    reasons.extend(call.reasons);
    let counted = || call.counted.iter().map(|&at| &entrants[at]);
    let has_all = counted().all(|entrant| entrant.family.total as usize == call.counted.len());
    let whole = counted().find_map(|entrant| entrant.split.as_ref()).map(|split| &split.whole);
    for (entrant, shard) in call.counted.iter().map(|&at| (&entrants[at], &sound[at].contents)) {
        let why = match () {
            () if shard.end.interruption.is_some() => "was interrupted",
            () if entrant.split.is_none() => "never saw which tests all shards have",
            () => continue,
        };
        let message = format!("Shard {} in {} {why}.", entrant.index, entrant.name);
        reasons.push(Reason::new("shard-unfinished", Level::Block, message, "See its own output, and run it again."));
    }
    let described = |&at: &usize| MergedShard { replaced: !call.counted.contains(&at), ..sound[at].described.clone() };
    let mut described: Vec<MergedShard> = call.replaced.iter().chain(&call.counted).map(described).collect();
    described.sort_by_key(|shard| shard.index);
    let full = has_all && call.counted.iter().all(|&at| sound[at].is_of_whole_suite);

    let mut all: Vec<_> = sound.iter_mut().map(|shard| Some(&mut shard.contents)).collect();
    let mut shards: Vec<&mut Contents> = call.counted.iter().filter_map(|&at| all[at].take()).collect();
    let first = shards.first().ok_or_else(|| Problem::internal("no shard counts"))?;
    let start = RunStart {
        started_at: humantime::format_rfc3339_micros(SystemTime::now()).to_string(),
        args: Args::new(&first.start.args).without(&["--shard"]).words().to_vec(),
        browser_path: shards.iter().find_map(|shard| shard.start.browser_path.clone()),
        ..first.start.clone()
    };
    let strict = strict || shards.iter().all(|shard| shard.policy.strict);
    let policy = RunPolicy { strict, report_only: false, ..first.policy.clone() };
    let snapshots_waived = shards.iter().any(|shard| shard.selection.snapshots_waived);

    let (mut replay, source) = (Replay::new(run, strict), start.source.clone());
    let selection = Fact::Selection(Selection { full, snapshots_waived });
    for fact in [Fact::RunStarted(Box::new(start)), Fact::Policy(policy), Fact::Merged { shards: described }, selection]
    {
        replay.record(Witness::Supervisor, fact)?;
    }
    let is_in_doubt = !has_all || counted().any(|entrant| entrant.split.is_none());
    reasons.extend(replay.plan(&mut shards, whole.filter(|_| !is_in_doubt))?);
    reasons.into_iter().try_for_each(|reason| replay.record(Witness::Supervisor, Fact::Reason(reason)))?;
    shards.iter().enumerate().try_for_each(|(position, shard)| replay.events(position, shard))?;
    replay.end(&shards, &source)
}
