//! Keeps a run's screenshots and traces, once they are safe, and says what it could not keep.

use truegreen_capture::{Made, Safe, mask, redact_trace};
use truegreen_environment::Environment;
use truegreen_evidence::{Capture, CaptureKind, Result};
use truegreen_runner::{Material, Unredacted};
use truegreen_store::NewRun;

const MOST_BYTES_A_RUN: usize = 1 << 30;

pub struct Captures {
    /// None where there is no profile, and so no word on traces.
    keeps_traces: Option<bool>,
    files: usize,
    bytes: usize,
}

pub enum Kept {
    /// With its file, its gap, or both.
    Noted(Capture),
    NotWanted,
    TakeAgain,
}

impl Captures {
    pub fn new(environment: &Environment) -> Self {
        Self { keeps_traces: environment.profile.as_ref().map(|_| environment.keeps_traces), files: 0, bytes: 0 }
    }

    pub fn keep(&mut self, run: &mut NewRun, unredacted: Unredacted) -> Result<Kept> {
        let Unredacted { test, attempt, material, typed, redactor } = unredacted;
        let (what, extension, made): (_, _, Made) = match (material, self.keeps_traces) {
            (Material::Screenshot { shot, is_last_try }, _) => {
                let shot = serde_json::from_value(shot).map_err(|_| "the page could not be read".to_owned());
                match shot.and_then(|shot| mask(&shot, redactor)) {
                    Err(_) if !is_last_try => return Ok(Kept::TakeAgain),
                    made => (CaptureKind::Screenshot, "png", made),
                }
            }
            (Material::Trace(_), None) => return Ok(Kept::NotWanted),
            (Material::Trace(_), Some(false)) => {
                (CaptureKind::Trace, "zip", Err("the profile does not have `traces: true`".into()))
            }
            (Material::Trace(path), Some(true)) => (CaptureKind::Trace, "zip", redact_trace(&path, redactor, typed)),
        };
        let (file, gap) = match made {
            Ok(Safe { bytes, gap }) if self.bytes + bytes.len() <= MOST_BYTES_A_RUN => {
                (self.files, self.bytes) = (self.files + 1, self.bytes + bytes.len());
                (Some(run.keep_file(&format!("{test}-{}.{extension}", self.files), &bytes)?), gap)
            }
            Ok(_) => (None, Some("the run has reached its limit of 1 GB of evidence".to_owned())),
            Err(why) => (None, Some(redactor.redact(&why))),
        };
        Ok(Kept::Noted(Capture { test: test.clone(), attempt, what, file, gap }))
    }
}
