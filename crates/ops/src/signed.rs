//! Signs a report, with the runs that it rests on.

use serde::Serialize;
use serde_json::Value;
use truegreen_evidence::paths::relative;
use truegreen_evidence::{Digest, Problem, RECEIPT_FILE, Record, RecordKind, Result, RunId};
use truegreen_store::{ExaminedRecord, NewRecord, Store, keys};

use crate::Context;

const REPORT_FILE: &str = "report.json";
const REPORT_VERSION: u32 = 1;

pub(crate) struct Signed {
    pub id: RunId,
    /// Both are paths from the current folder.
    pub report: String,
    pub receipt: String,
}

/// The records of these kinds whose files are as they were signed, newest first.
pub(crate) fn records<'a>(
    store: &'a Store,
    kinds: &'a [RecordKind],
) -> Result<impl Iterator<Item = ExaminedRecord> + 'a> {
    records_where(store, |record| kinds.contains(&record.kind))
}

pub(crate) fn records_where<'a>(
    store: &'a Store,
    is_wanted: impl Fn(&Record) -> bool + 'a,
) -> Result<impl Iterator<Item = ExaminedRecord> + 'a> {
    let folders =
        store.inner_history()?.into_iter().filter(|it| it.suite.is_none()).map(|it| store.run_folder(&it.run_id));
    Ok(folders
        .filter_map(move |folder| ExaminedRecord::if_wanted(&folder, &is_wanted))
        .filter(|it| it.problems.is_empty()))
}

impl Signed {
    /// None for one of a newer format.
    pub fn read(record: &ExaminedRecord) -> Option<Value> {
        let report: Value = serde_json::from_slice(&std::fs::read(record.path(REPORT_FILE)).ok()?).ok()?;
        (report["version"].as_u64()? <= REPORT_VERSION.into()).then_some(report)
    }

    /// `report` has an `outcome`.
    pub fn keep(
        context: &Context,
        store: &Store,
        kind: RecordKind,
        source: Digest,
        runs: &[RunId],
        report: &impl Serialize,
    ) -> Result<Self> {
        let mut report = serde_json::to_value(report).map_err(Problem::internal)?;
        report["version"] = REPORT_VERSION.into();
        let outcome = report["outcome"].as_str().unwrap_or_default().to_owned();
        let files = vec![(REPORT_FILE, format!("{report:#}\n").into_bytes())];
        let key = keys::signing_key(context.key_from_environment())?;
        let record = store.keep_record(NewRecord { kind, outcome, source, runs, files }, &key)?;
        let (report, id) = (relative(&record.path(REPORT_FILE), &context.host.cwd), record.record.id);
        Ok(Self { receipt: relative(&store.run_folder(&id).join(RECEIPT_FILE), &context.host.cwd), id, report })
    }
}
