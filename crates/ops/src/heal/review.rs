//! What becomes of verified edits: they are applied, rejected, or kept in a record for later.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::json;
use truegreen_evidence::paths::relative;
use truegreen_evidence::text::some_of;
use truegreen_evidence::{
    Digest, Failure, IoContext, Location, Problem, RECEIPT_FILE, Reason, RecordKind, Result, TestId, TestResult,
};
use truegreen_heal::patch::{FileEdit, hunks, unified};
use truegreen_heal::{Ledger, PossibleBug, Refusal, RefusalCode};
use truegreen_source::git;
use truegreen_store::{ExaminedRecord, NewRecord, Store, keys, replace};

use super::document::{Edit, EditStatus, HealDocument, HealOutcome, HealSchema};
use super::inner::{Inner, voids_its_run};
use super::probing::Findings;
use crate::Context;
use crate::project::Project;

const PROPOSAL_FILE: &str = "heal.json";
const PATCH_FILE: &str = "heal.patch";
const VERSION: u32 = 1;

const APPLIED: &str = "applied";
const REJECTED: &str = "rejected";

pub struct Decisions<'a> {
    pub yes: bool,
    /// Ids, or prefixes of them.
    pub accept: &'a [String],
    pub reject: &'a [String],
}

/// What the state keeps of each repair. This is a stored format: add, never change.
#[derive(Serialize, Deserialize)]
pub struct Repair {
    pub location: Location,
    pub before: String,
    pub after: String,
    pub why: String,
    pub pin: Option<String>,
}

/// What a heal found. This is a stored format: add, never change.
#[derive(Serialize, Deserialize)]
pub struct Proposal {
    version: u32,
    pub edits: Vec<Edit>,
    files: Vec<FileEdit>,
    pub refusals: Vec<Refusal>,
    pub failures: Vec<Failure>,
    pub reasons: Vec<Reason>,
    tests: Vec<TestResult>,
    #[serde(default)]
    possible_bugs: Vec<PossibleBug>,
}

pub fn rejected_ids(store: &Store) -> Result<HashSet<String>> {
    let repairs = store.state_to_read()?.map(|state| state.repairs()).transpose()?.unwrap_or_default();
    let latest: HashMap<String, String> = repairs.into_iter().map(|repair| (repair.id, repair.status)).collect();
    Ok(latest.into_iter().filter(|(_, status)| status == REJECTED).map(|(id, _)| id).collect())
}

impl Proposal {
    pub fn new(findings: Findings, ledger: &Ledger, files: Vec<FileEdit>, possible_bugs: Vec<PossibleBug>) -> Self {
        let edit = |mend: &truegreen_heal::Mend| Edit {
            id: mend.id(),
            location: mend.splice.location.clone(),
            before: mend.before.clone(),
            after: mend.after.clone(),
            tests: mend.tests.iter().cloned().collect(),
            why: mend.why.clone(),
            status: EditStatus::Proposed,
            hunks: String::new(),
        };
        let Findings { tests, mut failures, mut reasons, .. } = findings;
        failures.extend(
            tests.values().filter_map(|test| test.failure.clone()).filter(|failure| !failure.class.is_an_answer()),
        );
        reasons.extend(tests.values().flat_map(|test| test.reasons.clone()));
        reasons.retain(Reason::blocks);
        let unanswered: HashSet<&Option<TestId>> = failures.iter().map(|failure| &failure.test).collect();
        let is_told_as_a_failure =
            |refusal: &Refusal| refusal.code == RefusalCode::NotALocator && unanswered.contains(&refusal.test);
        let refusals: Vec<Refusal> =
            ledger.refusals.iter().filter(|refusal| !is_told_as_a_failure(refusal)).cloned().collect();

        let mut named = ledger.tests_to_verify();
        named.extend(
            refusals
                .iter()
                .map(|it| &it.test)
                .chain(reasons.iter().map(|it| &it.test))
                .chain(unanswered)
                .flatten()
                .cloned(),
        );
        let tests = tests.into_iter().filter(|(id, _)| named.contains(id)).map(|(_, test)| test.result).collect();
        Self {
            version: VERSION,
            edits: ledger.mends.iter().map(edit).collect(),
            files,
            refusals,
            failures,
            reasons,
            tests,
            possible_bugs,
        }
    }

    pub fn of_record(record: &ExaminedRecord) -> Result<Self> {
        if let Some(problem) = record.problems.first() {
            return Err(Problem { help: "Heal again.".into(), ..problem.clone() });
        }
        let path = record.path(PROPOSAL_FILE);
        let stored: serde_json::Value =
            serde_json::from_slice(&std::fs::read(&path).could_not("read", &path)?).map_err(Problem::internal)?;
        if stored["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err(Problem::newer_format(path.display(), &stored["version"], VERSION));
        }
        serde_json::from_value(stored).map_err(Problem::internal)
    }

    pub fn review_first(
        mut self,
        inner: &Inner,
        source: Digest,
        ledger: &Ledger,
        decisions: &Decisions,
    ) -> Result<HealDocument> {
        let Inner { context, project, .. } = *inner;
        let key = keys::signing_key(context.key_from_environment())?;
        if !ledger.mends.is_empty() {
            let mut state = project.store.state()?;
            for mend in &ledger.mends {
                let (location, pin) = (mend.splice.location.clone(), mend.pin.clone());
                let repair = Repair {
                    location,
                    before: mend.before.clone(),
                    after: mend.after.clone(),
                    why: mend.why.clone(),
                    pin,
                };
                state.propose(&mend.id(), &inner.suite.reference.name, &json!(repair).to_string())?;
            }
        }
        let patch = self.decide(project, decisions)?;
        let mut files = vec![(PROPOSAL_FILE, json!(self).to_string().into_bytes())];
        files.extend(Some((PATCH_FILE, patch)).filter(|(_, patch)| !patch.is_empty()));
        let outcome = json!(self.outcome()).as_str().unwrap_or_default().to_owned();
        let record = NewRecord { kind: RecordKind::Heal, outcome, source, runs: &inner.runs, files };
        let record = project.store.keep_record(record, &key).map_err(|problem| self.after_editing(problem))?;
        Ok(self.document(context, project, &record))
    }

    /// An error must not leave the user thinking that no file has changed.
    fn after_editing(&self, problem: Problem) -> Problem {
        let applied = self.edits.iter().filter(|edit| edit.status == EditStatus::Applied);
        let files = Vec::from_iter(BTreeSet::from_iter(applied.map(|edit| &edit.location.file)));
        if files.is_empty() {
            return problem;
        }
        Problem {
            message: format!("{} The verified edits are made in {}.", problem.message, some_of(&files)),
            ..problem
        }
    }

    pub fn review_again(
        mut self,
        context: &Context,
        project: &Project,
        record: &ExaminedRecord,
        decisions: &Decisions,
    ) -> Result<HealDocument> {
        self.decide(project, decisions)?;
        Ok(self.document(context, project, record))
    }

    fn named(&self, names: &[String]) -> Result<BTreeSet<String>> {
        let one = |name: &String| {
            let ids: BTreeSet<&String> =
                self.edits.iter().map(|edit| &edit.id).filter(|id| !name.is_empty() && id.starts_with(name)).collect();
            let help = "`truegreen heal --from last` shows the edits and their ids.";
            match ids.first() {
                Some(id) if ids.len() == 1 => Ok((*id).clone()),
                _ => Err(Problem::new(
                    "unknown-edit",
                    format!("{} edits of this heal have an id that starts with {name:?}.", ids.len()),
                    help,
                )),
            }
        };
        names.iter().map(one).collect()
    }

    /// Gives each edit its status, and writes the files. Returns the patch of those that are still only proposed.
    fn decide(&mut self, project: &Project, decisions: &Decisions) -> Result<Vec<u8>> {
        let (accepted, newly_rejected) = (self.named(decisions.accept)?, self.named(decisions.reject)?);
        if let Some(id) = accepted.intersection(&newly_rejected).next() {
            return Err(Problem::bad_argument(format!("The edit {id} is both accepted and rejected."), "Choose one."));
        }
        let (rejected, prefix) = (rejected_ids(&project.store)?, git::prefix(&project.root));
        let (mut patch, mut writes) = (Vec::new(), Vec::new());
        for file in &self.files {
            let path = project.root.join(&file.file);
            let bytes = std::fs::read(&path).unwrap_or_default();
            let placed = file.place(&bytes);
            for edit in self.edits.iter_mut().filter(|edit| edit.location.file == file.file) {
                let id = edit.id.as_str();
                edit.status = match &placed {
                    Some(placed) if placed.is_made(id) => EditStatus::Applied,
                    _ if newly_rejected.contains(id) || (rejected.contains(id) && !accepted.contains(id)) => {
                        EditStatus::Rejected
                    }
                    None => EditStatus::FileChanged,
                    Some(_) if decisions.yes || accepted.contains(id) => EditStatus::Applied,
                    Some(_) => EditStatus::Proposed,
                };
                edit.hunks = placed
                    .iter()
                    .map(|placed| {
                        String::from_utf8_lossy(&hunks(&bytes, &placed.with(|other| other == id), 1)).into_owned()
                    })
                    .collect();
            }
            let Some(placed) = placed else { continue };
            let with = |status| placed.with(|id| self.edits.iter().any(|edit| edit.id == id && edit.status == status));
            let (proposed, applied) = (with(EditStatus::Proposed), with(EditStatus::Applied));
            if proposed != bytes {
                patch.extend(unified(&format!("{prefix}{}", file.file), &bytes, &proposed));
            }
            writes.extend((applied != bytes).then_some((path, applied)));
        }
        // A file that cannot be written should stop this before any other has been.
        for (path, _) in &writes {
            std::fs::File::options().append(true).open(path).could_not("write", path)?;
        }
        writes.iter().try_for_each(|(path, bytes)| replace(path, bytes))?;
        let settle = |edit: &Edit| match edit.status {
            EditStatus::Applied => project.store.state()?.settle(&edit.id, APPLIED),
            EditStatus::Rejected => project.store.state()?.settle(&edit.id, REJECTED),
            EditStatus::Proposed | EditStatus::FileChanged => Ok(()),
        };
        self.edits.iter().try_for_each(settle).map_err(|problem| self.after_editing(problem))?;
        Ok(patch)
    }

    pub fn is_void(&self) -> bool {
        self.reasons.iter().any(voids_its_run)
    }

    fn outcome(&self) -> HealOutcome {
        let with = |status| self.edits.iter().filter(|edit| edit.status == status).count();
        let (all, applied, proposed) = (self.edits.len(), with(EditStatus::Applied), with(EditStatus::Proposed));
        let others_fail = !self.refusals.is_empty() || !self.failures.is_empty();
        match () {
            () if self.is_void() => HealOutcome::Inconclusive,
            () if all == 0 && self.refusals.is_empty() && (others_fail || !self.reasons.is_empty()) => {
                HealOutcome::Inconclusive
            }
            () if all == 0 && self.refusals.is_empty() => HealOutcome::NothingToHeal,
            () if applied + proposed == 0 => HealOutcome::Refused,
            () if applied == all && !others_fail => HealOutcome::Healed,
            () if proposed == all && !others_fail => HealOutcome::Proposed,
            () => HealOutcome::Partial,
        }
    }

    fn document(mut self, context: &Context, project: &Project, record: &ExaminedRecord) -> HealDocument {
        let outcome = self.outcome();
        for edit in &self.edits {
            let (code, message) = match edit.status {
                EditStatus::FileChanged => (
                    RefusalCode::FileChanged,
                    "The file has changed since this edit was verified, so it was left as it is.",
                ),
                EditStatus::Rejected => (RefusalCode::Rejected, "This locator drifted, and its repair was rejected."),
                EditStatus::Proposed | EditStatus::Applied => continue,
            };
            let refusal = Refusal::new(code, message).suggesting(&edit.after);
            self.refusals.extend(edit.tests.iter().map(|test| refusal.clone().of(test, Some(edit.location.clone()))));
        }
        let (id, cwd, patch) = (&record.record.id, &context.host.cwd, record.path(PATCH_FILE));
        let is_undecided = self.edits.iter().all(|edit| edit.status == EditStatus::Proposed);
        HealDocument {
            schema: HealSchema::Current,
            heal_id: id.clone(),
            outcome,
            runs: record.record.runs.iter().map(|run| run.run_id.clone()).collect(),
            edits: self.edits,
            refusals: self.refusals,
            possible_bugs: Some(self.possible_bugs),
            failures: self.failures,
            reasons: self.reasons,
            tests: self.tests,
            patch: (is_undecided && patch.exists()).then(|| relative(&patch, cwd)),
            receipt: relative(&project.store.run_folder(id).join(RECEIPT_FILE), cwd),
        }
    }
}
