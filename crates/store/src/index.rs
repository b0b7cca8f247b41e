//! A SQLite index of the runs. It is disposable: each use compares it with the run folders and mends it.

use std::collections::HashMap;
use std::fs;
use std::time::{Duration, SystemTime};

use rusqlite::{Connection, ErrorCode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::{Counts, Digest, EVENTS_FILE, Outcome, Purpose, RECEIPT_FILE, Result, RunId, SuiteRef};

use crate::{Examined, ExaminedRecord, RunStatus, Store};

const INDEX_FILE: &str = "index.db";

/// One line of the history.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunSummary {
    pub run_id: RunId,
    pub outcome: Outcome,
    pub status: RunStatus,
    pub started_at: String,
    pub duration_ms: u64,
    pub counts: Counts,
    /// Null when the run's log cannot be read.
    pub suite: Option<SuiteRef>,
    /// Whether the run was of the whole suite.
    pub full: bool,
    pub commit: Option<String>,
    /// The source digests that the run speaks for: that of its start, and that of its end if it changed no code.
    pub sources: Vec<Digest>,
    /// Of a merged run: when the first of its shards started.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shards_started_at: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Row {
    is_test_run: bool,
    summary: RunSummary,
}

impl Store {
    /// The `test` runs, newest first.
    pub fn history(&self) -> Result<Vec<RunSummary>> {
        self.summaries(true)
    }

    /// The inner runs and the records, newest first. Of a record, only the id and the time mean anything.
    pub fn inner_history(&self) -> Result<Vec<RunSummary>> {
        self.summaries(false)
    }

    fn summaries(&self, of_test_runs: bool) -> Result<Vec<RunSummary>> {
        let ids = self.run_ids()?;
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let rows = self.indexed(&ids).or_else(|error| {
            tracing::debug!(%error, "rebuilding the index");
            if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) {
                let _ = fs::remove_file(self.folder.join(INDEX_FILE));
            }
            self.indexed(&ids)
        });
        // In a read-only project the folders alone give the answer.
        let rows = rows.unwrap_or_else(|_| ids.iter().map(|id| self.row(id).0).collect());
        let mut runs: Vec<RunSummary> =
            rows.into_iter().filter(|row| row.is_test_run == of_test_runs).map(|row| row.summary).collect();
        runs.sort_by(|a, b| (&b.started_at, &b.run_id).cmp(&(&a.started_at, &a.run_id)));
        Ok(runs)
    }

    fn indexed(&self, ids: &[RunId]) -> rusqlite::Result<Vec<Row>> {
        let mut index = Connection::open(self.folder.join(INDEX_FILE))?;
        index.busy_timeout(Duration::from_secs(5))?;
        index.execute_batch(
            "PRAGMA synchronous = OFF;
             CREATE TABLE IF NOT EXISTS runs_v1 (id TEXT PRIMARY KEY, row TEXT NOT NULL, digest TEXT NOT NULL)",
        )?;
        let mut known: HashMap<String, (String, String)> = (index.prepare("SELECT id, row, digest FROM runs_v1")?)
            .query_map([], |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?))))?
            .collect::<rusqlite::Result<_>>()?;

        let (mut rows, mut learned) = (Vec::with_capacity(ids.len()), Vec::new());
        for id in ids {
            // SQLite does not notice a changed byte inside a value, so each row carries its digest.
            let stamp = self.stamp(id);
            let seal = |text: &str| Digest::of_parts([text, &stamp]).short().to_owned();
            let sound = known.remove(id.as_str()).filter(|(text, digest)| seal(text) == *digest);
            rows.push(sound.and_then(|(text, _)| serde_json::from_str(&text).ok()).unwrap_or_else(|| {
                let (row, is_settled) = self.row(id);
                learned.extend(
                    serde_json::to_string(&row).ok().filter(|_| is_settled).map(|text| (id, seal(&text), text)),
                );
                row
            }));
        }
        let change = index.transaction()?;
        for (id, digest, text) in &learned {
            let values = (id.as_str(), text, digest);
            change.execute("INSERT OR REPLACE INTO runs_v1 VALUES (?1, ?2, ?3)", values)?;
        }
        for gone in known.keys() {
            change.execute("DELETE FROM runs_v1 WHERE id = ?1", [gone])?;
        }
        change.commit()?;
        Ok(rows)
    }

    /// It changes when the run's log or receipt is edited, and the row is then made again.
    fn stamp(&self, id: &RunId) -> String {
        let of = |name| fs::metadata(self.run_folder(id).join(name)).map(|it| (it.len(), it.modified().ok())).ok();
        format!("{:?}", [EVENTS_FILE, RECEIPT_FILE].map(of))
    }

    /// Also says whether the row can be kept: that of a live or damaged run may yet change.
    fn row(&self, id: &RunId) -> (Row, bool) {
        let run = self.examine(id).unwrap_or_else(|problem| Examined {
            id: id.clone(),
            tally: Default::default(),
            status: RunStatus::Interrupted,
            receipt: None,
            problems: vec![problem],
        });
        let (verdict, start) = (run.verdict(), run.tally.start.as_ref());
        let record = if start.is_none() { self.record(id) } else { None };
        let signed = run.receipt.as_ref().map(|receipt| &receipt.predicate);
        let mut sources: Vec<Digest> = start
            .map(|start| &start.source)
            .or(signed.map(|signed| &signed.source.start))
            .into_iter()
            .cloned()
            .collect();
        sources.extend(run.tally.end.iter().filter(|end| end.stands_for_end).map(|end| end.source.clone()));
        sources.dedup();
        let folder_time = || {
            let modified = fs::metadata(self.run_folder(id)).and_then(|meta| meta.modified());
            humantime::format_rfc3339_micros(modified.unwrap_or(SystemTime::UNIX_EPOCH)).to_string()
        };
        let summary = RunSummary {
            run_id: id.clone(),
            outcome: verdict.outcome,
            status: run.status,
            started_at: start.map_or_else(folder_time, |start| start.started_at.clone()),
            duration_ms: run.tally.last_at_ms,
            counts: verdict.counts,
            suite: start.map(|start| &start.suite).or(signed.map(|signed| &signed.suite)).cloned(),
            full: run.tally.selection.full,
            commit: start.and_then(|start| start.commit.clone()),
            sources,
            shards_started_at: run.tally.shards.iter().filter(|it| !it.replaced).map(|it| it.started_at.clone()).min(),
        };
        if let Some(ExaminedRecord { record, .. }) = record {
            return (
                Row { is_test_run: false, summary: RunSummary { started_at: record.created_at, ..summary } },
                true,
            );
        }
        let is_settled = run.status != RunStatus::Running && run.problems.is_empty() && start.is_some();
        (Row { is_test_run: start.is_none_or(|start| start.purpose == Purpose::Test), summary }, is_settled)
    }
}
