//! Writing and reading a run's log: one JSON event a line.

use std::io::{self, BufRead, Write};
use std::time::Instant;

use crate::{Digest, Event, Fact, HashingWriter, LOG_VERSION, Problem, RunId, Tally, Witness};

#[derive(Debug)]
pub enum RecordError {
    /// The fact does not belong to this run, and was not written.
    Refused(String),
    Io(io::Error),
}

/// Numbers the facts of one run, refuses those that do not belong to it, and keeps their tally.
pub struct LogWriter<W: Write> {
    out: HashingWriter<W>,
    run: RunId,
    started: Instant,
    seq: u64,
    tally: Tally,
}

impl<W: Write> LogWriter<W> {
    pub fn new(run: RunId, started: Instant, out: W) -> Self {
        Self { out: HashingWriter::new(out), run, started, seq: 0, tally: Tally::default() }
    }

    pub fn record(&mut self, witness: Witness, fact: Fact) -> Result<(), RecordError> {
        if let Some(why) = self.tally.refusal(&fact) {
            return Err(RecordError::Refused(why));
        }
        self.seq += 1;
        let at_ms = self.started.elapsed().as_millis() as u64;
        let event = Event { seq: self.seq, run: self.run.clone(), at_ms, witness, fact };
        let mut line = serde_json::to_vec(&event).map_err(|error| RecordError::Io(error.into()))?;
        line.push(b'\n');
        self.out.write_all(&line).map_err(RecordError::Io)?;
        self.tally.apply(event);
        Ok(())
    }

    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    pub fn digest(&self) -> Digest {
        self.out.digest()
    }

    pub fn output(&self) -> &W {
        self.out.inner()
    }
}

pub struct ReadLog {
    /// Of the events before any damage.
    pub tally: Tally,
    /// Of every byte.
    pub digest: Digest,
    /// The first line that is no event of this run, and why. A killed run's last line may be torn.
    pub damage: Option<String>,
}

/// The outer error is the disk's; the inner one refuses a log of a newer version.
pub fn read_log(run: &RunId, mut input: impl BufRead) -> io::Result<Result<ReadLog, Problem>> {
    let mut hasher = HashingWriter::new(io::sink());
    let (mut tally, mut damage) = (Tally::default(), None);
    let mut line = Vec::new();
    for seq in 1.. {
        line.clear();
        if input.read_until(b'\n', &mut line)? == 0 {
            break;
        }
        hasher.write_all(&line)?;
        if seq == 1
            && let Some(version) = stated_version(&line).filter(|&version| version > LOG_VERSION.into())
        {
            return Ok(Err(Problem::new(
                "newer-format",
                format!("The log of run {run} has format version {version}; this truegreen reads {LOG_VERSION}."),
                "Update truegreen.",
            )));
        }
        if damage.is_none() {
            match parse(&line, run, seq, &tally) {
                Ok(event) => tally.apply(event),
                Err(why) => damage = Some(format!("line {seq}: {why}")),
            }
        }
    }
    Ok(Ok(ReadLog { tally, digest: hasher.digest(), damage }))
}

fn stated_version(line: &[u8]) -> Option<u64> {
    serde_json::from_slice::<serde_json::Value>(line).ok()?.get("version")?.as_u64()
}

fn parse(line: &[u8], run: &RunId, seq: u64, tally: &Tally) -> Result<Event, String> {
    let event: Event = serde_json::from_slice(line).map_err(|_| "it is not an event".to_owned())?;
    if event.run != *run {
        return Err("it belongs to another run".into());
    }
    if event.seq != seq {
        return Err(format!("it is numbered {}", event.seq));
    }
    tally.refusal(&event.fact).map_or(Ok(event), Err)
}
