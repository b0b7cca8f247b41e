//! Reading a run back. Every reader checks it against its receipt, so no view shows a changed run as green.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, ErrorKind};
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::paths::relative;
use truegreen_evidence::{
    Attempt, Digest, EVENTS_FILE, Event, EvidenceFile, Fact, IoContext, Level, Outcome, Predicate, Problem,
    RECEIPT_FILE, ReadLog, Reason, Receipt, Result, RunId, Tally, Verdict, read_log,
};

use crate::Store;
use crate::output::EVIDENCE_FOLDER;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RunStatus {
    Running,
    Finished,
    Interrupted,
}

pub struct Examined {
    pub id: RunId,
    pub tally: Tally,
    pub status: RunStatus,
    /// There when its signature holds, even if `problems` says that the files do not match it.
    pub receipt: Option<Receipt>,
    /// What is not as it was signed.
    pub problems: Vec<Problem>,
}

impl Examined {
    /// The log's verdict, lowered where no sound receipt stands behind it.
    pub fn verdict(&self) -> Verdict {
        let mut verdict = self.tally.verdict();
        if self.status == RunStatus::Running {
            verdict.outcome = Outcome::Waiting;
            verdict.reasons.retain(|reason| reason.code != "interrupted");
            return verdict;
        }
        let block = |problem: &Problem| Reason::new(&problem.code, Level::Block, &problem.message, &problem.help);
        let mut doubts: Vec<Reason> = self.problems.iter().map(block).collect();
        if doubts.is_empty() && self.receipt.is_none() && self.tally.end.is_some() {
            doubts.push(Reason::new("no-receipt", Level::Block, "The run has no receipt.", "Run the tests again."));
        }
        if !doubts.is_empty() && verdict.outcome == Outcome::Passed {
            verdict.outcome = Outcome::Unproven;
        }
        verdict.reasons.splice(0..0, doubts);
        verdict
    }
}

impl Store {
    pub fn examine(&self, run: &RunId) -> Result<Examined> {
        // Asked first: a run that ends while we read must not look as if it had broken off.
        let is_live = self.is_live(run);
        examine(&self.run_folder(run), None, Some(run), is_live)
    }

    /// Each attempt as it ended. A tally keeps only their sums.
    pub fn attempts(&self, run: &RunId) -> Result<Vec<Attempt>> {
        let path = self.run_folder(run).join(EVENTS_FILE);
        let lines = BufReader::new(File::open(&path).could_not("read", &path)?).lines().map_while(std::io::Result::ok);
        let attempt = |line: String| match serde_json::from_str::<Event>(&line).ok()?.fact {
            Fact::AttemptEnded(attempt) => Some(attempt),
            _ => None,
        };
        Ok(lines.filter(|line| line.contains("attempt-ended")).filter_map(attempt).collect())
    }
}

/// A run's folder anywhere, under any name. `receipt` is the file to take for its receipt, if not the usual one.
pub fn examine_folder(folder: &Path, receipt: Option<&Path>) -> Result<Examined> {
    examine(folder, receipt, None, false)
}

fn examine(folder: &Path, receipt: Option<&Path>, id: Option<&RunId>, is_live: bool) -> Result<Examined> {
    let mut problems = Vec::new();
    let receipt_path = receipt.map_or_else(|| folder.join(RECEIPT_FILE), Path::to_owned);
    let receipt = match fs::read(&receipt_path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        bytes => match Receipt::open(&bytes.could_not("read", &receipt_path)?) {
            Ok(receipt) => Some(receipt),
            Err(problem) if problem.code != "receipt-changed" => return Err(problem),
            Err(problem) => {
                problems.push(problem);
                None
            }
        },
    };
    let events = folder.join(EVENTS_FILE);
    let id = (id.cloned())
        .or_else(|| receipt.as_ref().map(|receipt| receipt.predicate.run_id.clone()))
        .or_else(|| id_in_log(&events))
        // A damaged receipt on its own is still a damaged receipt, though of no run that we can name.
        .or_else(|| Some(RunId::none()).filter(|_| !problems.is_empty()))
        .ok_or_else(|| {
            let message = format!("{} holds no run.", folder.display());
            let help = format!("Name a run's folder, which has {RECEIPT_FILE} and {EVENTS_FILE} in it.");
            Problem::new("unknown-run", message, help)
        })?;
    let log = match File::open(&events) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        file => {
            let file = BufReader::new(file.could_not("read", &events)?);
            match read_log(&id, file).could_not("read", &events)? {
                Ok(log) => Some(log),
                // Under a receipt that we can read, a newer version can only be an edit.
                Err(_) if receipt.is_some() => read_log(&id, &[][..]).could_not("read", &events)?.ok(),
                Err(newer) => return Err(newer),
            }
        }
    };
    if let Some(receipt) = &receipt {
        problems.extend(check_events(&id, &receipt.predicate, log.as_ref()));
        problems.extend(check_evidence(folder, &receipt.predicate.evidence));
    }
    let tally = log.map(|log| log.tally).unwrap_or_default();
    let status = match () {
        () if is_live && receipt.is_none() => RunStatus::Running,
        () if tally.is_interrupted() => RunStatus::Interrupted,
        () => RunStatus::Finished,
    };
    Ok(Examined { id, tally, status, receipt, problems })
}

fn id_in_log(events: &Path) -> Option<RunId> {
    let line = BufReader::new(File::open(events).ok()?).lines().next()?.ok()?;
    serde_json::from_str::<Event>(&line).ok().map(|event| event.run)
}

pub(crate) fn not_as_signed(code: &str, message: String) -> Problem {
    Problem::new(code, message, "Restore the run's folder from where it was made, or run the tests again.")
}

fn check_events(id: &RunId, signed: &Predicate, log: Option<&ReadLog>) -> Option<Problem> {
    if signed.run_id != *id {
        return Some(not_as_signed("receipt-changed", format!("{RECEIPT_FILE} belongs to run {}.", signed.run_id)));
    }
    let message = match log {
        None => format!("{EVENTS_FILE} is missing."),
        Some(log) if log.digest != signed.events.sha256 => format!("{EVENTS_FILE} was changed after it was signed."),
        Some(ReadLog { damage: Some(damage), .. }) => format!("{EVENTS_FILE} is damaged at {damage}."),
        Some(log) => {
            let computed = Predicate::of(id, &log.tally, log.digest.clone(), signed.evidence.clone());
            let message = format!("{RECEIPT_FILE} does not say what {EVENTS_FILE} adds up to.");
            return (computed.as_ref() != Some(signed)).then(|| not_as_signed("receipt-contradicts-events", message));
        }
    };
    Some(not_as_signed("events-changed", message))
}

/// Compares by listing the folder, so that no path from a receipt is ever opened.
pub(crate) fn check_evidence(folder: &Path, signed: &[EvidenceFile]) -> Vec<Problem> {
    let entries = walkdir::WalkDir::new(folder.join(EVIDENCE_FOLDER)).into_iter().flatten();
    let files = entries.filter(|entry| entry.path().is_file()).map(|entry| relative(entry.path(), folder));
    let mut present: BTreeSet<String> = files.collect();
    let mut messages = Vec::new();
    for file in signed {
        if !present.remove(&file.path) {
            messages.push(format!("{} is missing.", file.path));
        } else if Digest::of_file(&folder.join(&file.path)).ok().as_ref() != Some(&file.sha256) {
            messages.push(format!("{} was changed after it was signed.", file.path));
        }
    }
    let is_unsigned = |path: &&String| !path.ends_with("/.DS_Store");
    messages
        .extend(present.iter().filter(is_unsigned).map(|path| format!("{path} was added after the run was signed.")));
    messages.into_iter().map(|message| not_as_signed("evidence-changed", message)).collect()
}
