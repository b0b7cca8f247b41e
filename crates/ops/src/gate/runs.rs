//! Finds the runs of the present source, reads each once, and says which of them earn nothing.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use truegreen_evidence::gate::GateRun;
use truegreen_evidence::text::{count, some_of};
use truegreen_evidence::{Digest, PlannedTest, Purpose, RECEIPT_FILE, Result, RunId, SuiteRef};
use truegreen_gate::{Item, Requirement, Run};
use truegreen_store::{Examined, RunStatus, examine_folder};

use crate::requirements::Requirements;
use crate::suite::Suite;
use crate::verify::{Present, Signers, Trust, unsigned};

struct Found {
    run: Examined,
    shown: GateRun,
    started_at: String,
    is_in_store: bool,
    /// It is a test run of the present source, so its failures count.
    is_present: bool,
}

#[derive(Default)]
pub struct Gathered {
    /// The oldest first.
    found: Vec<Found>,
    /// What was handed in and is no run.
    others: Vec<GateRun>,
    pub damaged: Vec<Item>,
}

fn why_stale(present: &Present, run: &Examined, mut changed: Vec<String>) -> String {
    let earlier = run.tally.start.as_ref().and_then(|start| present.project.earlier_tree(&start.source));
    changed.extend(earlier.iter().flat_map(|earlier| present.source.changes_since(earlier)));
    match changed.len() {
        0 => "It is of other source.".to_owned(),
        number => format!("It is stale. {} changed since: {}.", count(number, "file"), some_of(&changed)),
    }
}

impl Found {
    fn new(present: &Present, run: Examined, name: String, receipt: PathBuf, needs_trust: bool) -> Self {
        let (start, store) = (run.tally.start.as_ref(), &present.project.store);
        let trust = Signers::new(present.context, present.project).of_run(&run).0.map(|signer| signer.trust);
        let (staleness, is_a_test) = (present.is_spoken_for(&run), start.is_some_and(|it| it.purpose == Purpose::Test));
        let is_present = is_a_test && staleness.is_ok() && run.problems.is_empty();
        let set_aside = match (run.problems.first(), trust, staleness) {
            (Some(problem), ..) => Some(problem.message.clone()),
            (_, None, _) => Some(unsigned(&run).message),
            _ if !is_a_test => Some("It is an inner run, as of a heal.".into()),
            (.., Err(changed)) => Some(why_stale(present, &run, changed)),
            (_, Some(Trust::Unknown), _) => {
                Some("Its key is neither this user's nor among the config's `signers`.".into())
            }
            (_, Some(Trust::Local), _) if needs_trust => {
                Some("It was signed with a local key, and a trusted one is required.".into())
            }
            _ => run.tally.trouble(),
        };
        let shards = run.tally.shards.iter().filter(|it| !it.replaced).map(|it| &it.started_at);
        // A log that cannot be read has only the index to say when it was made.
        let indexed = present.history.iter().find(|it| it.run_id == run.id).map(|it| &it.started_at);
        let started_at =
            shards.min().or(start.map(|it| &it.started_at).filter(|_| run.problems.is_empty())).or(indexed);
        let shown = GateRun {
            name,
            run_id: Some(run.id.clone()),
            suite: start.map(|it| it.suite.clone()),
            receipt_digest: Digest::of_file(&receipt).ok(),
            trusted: trust == Some(Trust::Trusted),
            set_aside,
        };
        let is_in_store = receipt == store.run_folder(&run.id).join(RECEIPT_FILE);
        Self { started_at: started_at.cloned().unwrap_or_default(), run, shown, is_in_store, is_present }
    }

    fn suite(&self) -> Option<&SuiteRef> {
        self.shown.suite.as_ref().filter(|_| self.is_present)
    }

    fn earns(&self) -> bool {
        self.shown.set_aside.is_none()
    }

    /// A file in the source is bound by its digest. One outside it is bound by the run's own record, or else by its age.
    fn knew(&self, present: &Present, requirement: &Requirement) -> bool {
        let file = &requirement.location.file;
        let recorded = self.run.tally.requirements.as_ref().and_then(|all| all.get(&requirement.id));
        let is_older = || {
            let modified = std::fs::metadata(present.project.root.join(file)).and_then(|it| it.modified()).ok();
            modified
                .zip(humantime::parse_rfc3339(&self.started_at).ok())
                .is_some_and(|(modified, started)| modified < started)
        };
        present.source.files.contains_key(file)
            || recorded.map_or_else(is_older, |digest| *digest == requirement.digest)
    }
}

impl Gathered {
    /// With `named` runs only those earn. The failures of the others still count, or naming would be a way to hide them.
    pub fn of(present: &Present, named: &[String], needs_trust: bool) -> Result<Self> {
        let (mut gathered, store) = (Self::default(), &present.project.store);
        for name in named {
            gathered.add_named(present, name, needs_trust)?;
        }
        let mut known: HashSet<RunId> =
            gathered.found.iter().filter(|it| it.is_in_store).map(|it| it.run.id.clone()).collect();
        // A finished run that cannot be read at all may be of any source.
        let of_this_source = (present.history.iter()).filter(|it| {
            it.sources.contains(&present.digest) || (it.suite.is_none() && it.status != RunStatus::Running)
        });
        let last = present.history.first().filter(|_| named.is_empty() && of_this_source.clone().next().is_none());
        for id in of_this_source.chain(last).map(|it| &it.run_id).filter(|id| known.insert((*id).clone())) {
            let receipt = store.run_folder(id).join(RECEIPT_FILE);
            let mut found = Found::new(present, store.examine(id)?, id.to_string(), receipt, needs_trust);
            if !named.is_empty() {
                found.shown.set_aside.get_or_insert("It was not named, so only its failures count.".into());
            }
            // A copy of it was named.
            let is_twin = |other: &Found| {
                other.is_present && found.is_present && other.shown.receipt_digest == found.shown.receipt_digest
            };
            match gathered.found.iter_mut().find(|other| other.run.id == *id && is_twin(other)) {
                Some(twin) => twin.is_in_store = true,
                None => gathered.found.push(found),
            }
        }
        gathered.found.sort_by(|a, b| a.started_at.cmp(&b.started_at));
        if let Some(at) = gathered.found.iter().rposition(|it| it.is_in_store && !it.run.problems.is_empty()) {
            let why = format!(
                "Run {}, which came after it, was changed, and may have been a failure.",
                gathered.found[at].run.id
            );
            gathered.found[..at].iter_mut().for_each(|it| _ = it.shown.set_aside.get_or_insert(why.clone()));
        }
        Ok(gathered)
    }

    fn add_named(&mut self, present: &Present, name: &str, needs_trust: bool) -> Result<()> {
        let (store, path) = (&present.project.store, present.context.path(name)?);
        let (run, receipt, name) = match store.find(name) {
            Ok(id) => (store.examine(&id), store.run_folder(&id).join(RECEIPT_FILE), id.to_string()),
            Err(problem) if !path.exists() => return Err(problem),
            Err(_) if path.is_dir() => (examine_folder(&path, None), path.join(RECEIPT_FILE), name.to_owned()),
            Err(_) if path.ends_with(RECEIPT_FILE) || truegreen_source::is_receipt(&path) => {
                (examine_folder(path.parent().unwrap_or(Path::new(".")), Some(&path)), path, name.to_owned())
            }
            Err(_) => {
                self.set_aside(
                    name.to_owned(),
                    "It is no receipt, so nothing shows where its results came from.".into(),
                );
                return Ok(());
            }
        };
        match run.map(|run| Found::new(present, run, name.clone(), receipt, needs_trust)) {
            Ok(found) if self.found.iter().any(|other| other.shown == found.shown) => {}
            Ok(found) => {
                let damage = found.run.problems.first().map(|it| format!("{name}: {}", it.message));
                self.damaged.extend(damage.map(|words| Item { id: name, words, location: None }));
                self.found.push(found);
            }
            Err(problem) if matches!(problem.code.as_str(), "unknown-run" | "not-a-run") => {
                self.set_aside(name, problem.message)
            }
            Err(problem) => return Err(problem),
        }
        Ok(())
    }

    fn set_aside(&mut self, name: String, why: String) {
        self.others.push(GateRun {
            name,
            run_id: None,
            suite: None,
            receipt_digest: None,
            trusted: false,
            set_aside: Some(why),
        });
    }

    pub fn has_one_that_earns(&self, present: &Present, suite: &SuiteRef) -> bool {
        self.found.iter().any(|it| it.earns() && present.is_of(it.suite(), suite))
    }

    /// The tests of the suite's full runs, each once.
    pub fn whole_plan(&self, present: &Present, suite: &SuiteRef) -> impl Iterator<Item = &PlannedTest> {
        let is_whole = |it: &&Found| it.earns() && it.run.tally.selection.full && present.is_of(it.suite(), suite);
        let runs: Vec<&Found> = self.found.iter().filter(is_whole).collect();
        let is_new = move |at: usize, test: &PlannedTest, runs: &[&Found]| {
            runs[..at].iter().all(|it| it.run.tally.planned(&test.id).is_none())
        };
        (0..runs.len()).flat_map(move |at| {
            let runs = runs.clone();
            runs[at].run.tally.plan().filter(move |test| is_new(at, test, &runs))
        })
    }

    pub fn to_weigh(&self, present: &Present, suites: &[Suite], requirements: &Requirements) -> Vec<Run<'_>> {
        let mut runs = Vec::new();
        for (found, suite) in self.found.iter().filter_map(|it| Some((it, it.suite()?))) {
            let required = suites.iter().position(|it| present.is_of(Some(suite), &it.reference));
            let all = requirements.catalog.requirements.iter().enumerate();
            runs.push(Run {
                id: &found.run.id,
                suite,
                tally: &found.run.tally,
                earns: found.earns(),
                required,
                is_elsewhere: required.is_none() && !present.project.config.is_of_this_code(suite),
                outdated: all.filter(|(_, it)| !found.knew(present, it)).map(|(position, _)| position).collect(),
            });
        }
        runs
    }

    /// The newest first.
    pub fn shown(&self) -> Vec<GateRun> {
        self.found.iter().rev().map(|it| &it.shown).chain(&self.others).cloned().collect()
    }

    /// Those that the record can name, and `verify` find again.
    pub fn in_store(&self) -> Vec<RunId> {
        self.found
            .iter()
            .filter(|it| it.is_in_store && it.is_present && it.run.receipt.is_some())
            .map(|it| it.run.id.clone())
            .collect()
    }
}
