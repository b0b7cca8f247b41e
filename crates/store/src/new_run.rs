//! A run's folder while its supervisor writes it.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::Instant;

use truegreen_evidence::{
    Digest, EVENTS_FILE, EvidenceFile, Fact, IoContext, LogWriter, Predicate, Problem, RECEIPT_FILE, Receipt,
    RecordError, Result, RunId, SigningKey, Tally, Witness,
};

use crate::output::{EVIDENCE_FOLDER, OutputWriter};
use crate::{Store, TestOutput, write_atomically};

pub struct NewRun {
    id: RunId,
    store: Store,
    folder: PathBuf,
    log: LogWriter<File>,
    output: OutputWriter,
    files: Vec<EvidenceFile>,
    _lock: File,
}

impl NewRun {
    pub fn create(store: &Store, started: Instant) -> Result<Self> {
        let id = RunId::random();
        // The lock comes before the folder, so that no reader takes a new run for an interrupted one.
        let lock = store.go_live(&id)?;
        let folder = store.run_folder(&id);
        fs::create_dir(&folder).could_not("create", &folder)?;
        let events = folder.join(EVENTS_FILE);
        let log = LogWriter::new(id.clone(), started, File::create(&events).could_not("create", &events)?);
        Ok(Self {
            id,
            store: store.clone(),
            output: OutputWriter::new(&folder),
            files: Vec::new(),
            folder,
            log,
            _lock: lock,
        })
    }

    pub fn id(&self) -> &RunId {
        &self.id
    }

    pub fn tally(&self) -> &Tally {
        self.log.tally()
    }

    /// Returns why the fact was refused, if it was.
    pub fn record(&mut self, witness: Witness, fact: Fact) -> Result<Option<String>> {
        match self.log.record(witness, fact) {
            Ok(()) => Ok(None),
            Err(RecordError::Refused(why)) => Ok(Some(why)),
            Err(RecordError::Io(error)) => Err(Problem::io("write", &self.folder.join(EVENTS_FILE), &error)),
        }
    }

    pub fn keep_output(&mut self, output: TestOutput) -> Result<()> {
        self.output.append(output)
    }

    /// `bytes` are redacted. Only the last part of `path` counts. Gives the file's path from the run's folder.
    pub fn keep_file(&mut self, path: &str, bytes: &[u8]) -> Result<String> {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let (folder, path) = (self.folder.join(EVIDENCE_FOLDER), format!("{EVIDENCE_FOLDER}/{name}"));
        fs::create_dir_all(&folder).could_not("create", &folder)?;
        write_atomically(&folder.join(name), bytes)?;
        self.files.push(EvidenceFile { path: path.clone(), sha256: Digest::of(bytes) });
        Ok(path)
    }

    pub fn cancel_requested(&self) -> bool {
        self.store.live_file(self.id.as_str(), "cancel").exists()
    }

    /// Signs the run, whose end must be recorded.
    pub fn seal(&self, key: &SigningKey) -> Result<()> {
        let predicate = Predicate::of(
            &self.id,
            self.tally(),
            self.log.digest(),
            self.output.file().into_iter().chain(self.files.clone()).collect(),
        )
        .ok_or_else(|| Problem::internal("a run was sealed before its end"))?;
        self.log.output().sync_data().could_not("write", &self.folder.join(EVENTS_FILE))?;
        write_atomically(&self.folder.join(RECEIPT_FILE), &Receipt::seal(&predicate, key))
    }

    /// For a call that turned out to be wrong: nothing ran, so nothing is kept.
    pub fn discard(self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}

impl Drop for NewRun {
    fn drop(&mut self) {
        self.store.remove_live_files(&self.id);
    }
}
