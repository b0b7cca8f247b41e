//! A record's folder, which lies among those of the runs.

use std::fs;
use std::path::{Path, PathBuf};

use truegreen_evidence::{
    Digest, EvidenceFile, IoContext, NamedRun, Problem, PublicKey, RECEIPT_FILE, Record, RecordKind, Result, RunId,
    SigningKey,
};

use crate::Store;
use crate::examine::{check_evidence, not_as_signed};
use crate::output::EVIDENCE_FOLDER;

pub struct NewRecord<'a> {
    pub kind: RecordKind,
    pub outcome: String,
    pub source: Digest,
    pub runs: &'a [RunId],
    /// The names and contents of its evidence.
    pub files: Vec<(&'a str, Vec<u8>)>,
}

/// A record whose signature holds.
pub struct ExaminedRecord {
    pub record: Record,
    pub signer: PublicKey,
    folder: PathBuf,
    /// Its own files that are not as they were signed.
    pub problems: Vec<Problem>,
}

impl ExaminedRecord {
    /// None unless the folder holds a record.
    pub fn in_folder(folder: &Path) -> Option<Self> {
        Self::if_wanted(folder, |_| true)
    }

    /// Its files are read only if it is wanted.
    pub fn if_wanted(folder: &Path, is_wanted: impl Fn(&Record) -> bool) -> Option<Self> {
        let (record, signer) =
            Record::open(&fs::read(folder.join(RECEIPT_FILE)).ok()?).ok().filter(|it| is_wanted(&it.0))?;
        Some(Self { problems: check_evidence(folder, &record.evidence), record, signer, folder: folder.to_owned() })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(EVIDENCE_FOLDER).join(name)
    }

    /// The folder of a run that it names, which lies beside its own.
    pub fn run_folder(&self, run: &NamedRun) -> Result<PathBuf> {
        let id = RunId::parse(run.run_id.as_str()).map(|id| self.folder.with_file_name(id.as_str()));
        let found = id.and_then(|folder| Some((Digest::of_file(&folder.join(RECEIPT_FILE)).ok()?, folder)));
        match found {
            Some((digest, folder)) if digest == run.sha256 => Ok(folder),
            Some(_) => {
                Err(not_as_signed("receipt-changed", format!("Run {} is not the one that was named.", run.run_id)))
            }
            None => Err(not_as_signed("no-receipt", format!("Run {}, which it rests on, is gone.", run.run_id))),
        }
    }
}

impl Store {
    /// The folder appears whole or not at all.
    pub fn keep_record(&self, new: NewRecord, key: &SigningKey) -> Result<ExaminedRecord> {
        let staged = tempfile::tempdir_in(&self.folder).could_not("write", &self.folder)?;
        let write = |path: &str, bytes: &[u8]| {
            let path = staged.path().join("record").join(path);
            let made = fs::create_dir_all(path.parent().unwrap_or(&path));
            made.and_then(|()| fs::write(&path, bytes)).could_not("write", &path)
        };
        let evidence = new.files.iter().map(|(name, bytes)| {
            let path = format!("{EVIDENCE_FOLDER}/{name}");
            write(&path, bytes).map(|()| EvidenceFile { path, sha256: Digest::of(bytes) })
        });
        let named = |run: &RunId| Ok(NamedRun { run_id: run.clone(), sha256: self.receipt_digest(run)? });
        let record = Record {
            id: RunId::random(),
            kind: new.kind,
            outcome: new.outcome,
            created_at: crate::now(),
            source: new.source,
            runs: new.runs.iter().map(named).collect::<Result<_>>()?,
            evidence: evidence.collect::<Result<_>>()?,
        };
        write(RECEIPT_FILE, &record.seal(key))?;
        let folder = self.run_folder(&record.id);
        fs::rename(staged.path().join("record"), &folder).could_not("write", &folder)?;
        Ok(ExaminedRecord { record, signer: key.public(), folder, problems: Vec::new() })
    }

    pub fn record(&self, id: &RunId) -> Option<ExaminedRecord> {
        ExaminedRecord::in_folder(&self.run_folder(id))
    }
}
