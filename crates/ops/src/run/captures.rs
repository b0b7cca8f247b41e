//! Keeps a run's packs, pictures and traces, once they are safe, and says what it could not keep.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use serde_json::Value;
use truegreen_capture::pack::{Composer, Seen, Trail};
use truegreen_capture::{Safe, redact_trace};
use truegreen_environment::Environment;
use truegreen_evidence::pack::Pack;
use truegreen_evidence::text::word;
use truegreen_evidence::{
    AttemptStatus, Capture, CaptureKind, Fact, Failure, Level, Problem, Reason, Redactor, Result, TestId,
};
use truegreen_runner::{Attachment, Material, Unredacted};
use truegreen_store::{EVIDENCE_FOLDER, NewRun};

use crate::config::Evidence;
use crate::project::Project;

const MOST_BYTES_A_RUN: usize = 1 << 30;
const AT_THE_LIMIT: &str = "the run has reached its limit of 1 GB of evidence";
const MOST_PAGES: usize = 3;
const MOST_TOLERATED: usize = 500;

pub struct Captures {
    /// None where there is no profile, and so no word on traces.
    keeps_traces: Option<bool>,
    evidence: Evidence,
    root: PathBuf,
    has_masks: bool,
    bytes: usize,
    /// Of the attempts that are going: their pages, and the first reason that blocks each.
    pages: HashMap<TestId, Vec<Seen>>,
    doubts: HashMap<TestId, Reason>,
    tolerated: BTreeSet<String>,
}

/// One attempt, with the redactor that knows what it typed.
struct Whose<'a> {
    test: &'a TestId,
    attempt: u32,
    typed: &'a [String],
    redactor: &'a Redactor,
}

impl Whose<'_> {
    fn stem(&self) -> String {
        format!("{EVIDENCE_FOLDER}/{}-{}", self.test, self.attempt)
    }

    fn fact(&self, what: CaptureKind, file: Option<String>, gap: Option<String>) -> Fact {
        Fact::Captured(Capture { test: self.test.clone(), attempt: self.attempt, what, file, gap })
    }
}

impl Captures {
    pub fn new(environment: &Environment, project: &Project) -> Self {
        Self {
            keeps_traces: environment.profile.as_ref().map(|_| environment.keeps_traces),
            evidence: project.config.evidence,
            root: project.root.clone(),
            has_masks: !project.config.redact.selectors.is_empty(),
            bytes: 0,
            pages: HashMap::new(),
            doubts: HashMap::new(),
            tolerated: BTreeSet::new(),
        }
    }

    pub fn doubted(&mut self, reason: &Reason) {
        if let Some(test) = reason.test.as_ref().filter(|_| reason.blocks()) {
            self.doubts.entry(test.clone()).or_insert_with(|| reason.clone());
        }
    }

    pub fn finish(self) -> Option<Fact> {
        (!self.tolerated.is_empty()).then(|| Fact::Tolerated { signatures: Vec::from_iter(self.tolerated) })
    }

    /// Gives the facts to record, or None if it should be taken again.
    pub fn keep(&mut self, run: &mut NewRun, unredacted: Unredacted) -> Result<Option<Vec<Fact>>> {
        let Unredacted { test, attempt, material, typed, redactor } = unredacted;
        let whose = Whose { test, attempt, typed, redactor };
        match material {
            Material::Screenshot { shot, is_last_try } => {
                let seen = Seen::of(shot, redactor);
                if !is_last_try && seen.as_ref().is_none_or(|seen| seen.png.is_err()) {
                    return Ok(None);
                }
                let pages = self.pages.entry(test.clone()).or_default();
                pages.extend(seen);
                pages.drain(..pages.len().saturating_sub(MOST_PAGES));
                Ok(Some(Vec::new()))
            }
            Material::Trace(path) => self.keep_trace(run, &whose, &path).map(|fact| Some(Vec::from_iter(fact))),
            Material::Ending { status, failure, trail, compared } => {
                self.keep_pack(run, &whose, status, failure.map(|failure| *failure), trail, &compared).map(Some)
            }
        }
    }

    /// Gives its path, unless the run has no more room.
    fn keep_file(&mut self, run: &mut NewRun, path: &str, bytes: &[u8]) -> Result<Option<String>> {
        if self.bytes + bytes.len() > MOST_BYTES_A_RUN {
            return Ok(None);
        }
        self.bytes += bytes.len();
        run.keep_file(path, bytes).map(Some)
    }

    fn keep_trace(&mut self, run: &mut NewRun, whose: &Whose, path: &Path) -> Result<Option<Fact>> {
        let made = match self.keeps_traces {
            None => return Ok(None),
            Some(false) => Err("the profile does not have `traces: true`".into()),
            Some(true) => redact_trace(path, whose.redactor, whose.typed),
        };
        let (file, gap) = match made {
            Ok(Safe { bytes, gap }) => {
                match self.keep_file(run, &format!("{}-{}.zip", whose.stem(), self.bytes), &bytes)? {
                    None => (None, Some(AT_THE_LIMIT.to_owned())),
                    file => (file, gap),
                }
            }
            Err(why) => (None, Some(whose.redactor.redact(&why))),
        };
        Ok(Some(whose.fact(CaptureKind::Trace, file, gap)))
    }

    fn keep_pack(
        &mut self,
        run: &mut NewRun,
        whose: &Whose,
        status: AttemptStatus,
        failure: Option<Failure>,
        trail: Value,
        compared: &[Attachment],
    ) -> Result<Vec<Fact>> {
        let Whose { test, attempt, typed, redactor } = *whose;
        let (pages, doubt) = (self.pages.remove(test).unwrap_or_default(), self.doubts.remove(test));
        let trail: Trail = serde_json::from_value(trail).unwrap_or_default();
        let is_pass = status == AttemptStatus::Passed;
        if is_pass && doubt.is_none() && self.tolerated.len() < MOST_TOLERATED {
            self.tolerated.extend(trail.troubles(redactor));
        }
        let is_wanted = match status {
            AttemptStatus::Failed | AttemptStatus::Interrupted => true,
            AttemptStatus::Passed => doubt.is_some() || self.evidence != Evidence::OnFailure,
            AttemptStatus::Skipped | AttemptStatus::NotRun => doubt.is_some() && trail.had_page().is_some(),
        };
        if !is_wanted {
            return Ok(Vec::new());
        }

        let root = self.root.clone();
        let mut composer = Composer {
            pack: Pack::new(test.clone(), attempt),
            files: Vec::new(),
            stem: whose.stem(),
            root: &root,
            redactor,
            has_nothing_to_hide: !redactor.has_declared() && !self.has_masks && typed.is_empty(),
        };
        let error = failure.map(|it| (word(it.class), it.message, it.location));
        if let Some((code, message, location)) = error.or(doubt.map(|it| (it.code, it.message, it.location))) {
            composer.add_error(code, message, location);
        }
        let why_unseen = match status {
            AttemptStatus::Passed if self.evidence == Evidence::OnFailure => {
                "a test that passes is pictured only with `evidence: always`"
            }
            AttemptStatus::Passed | AttemptStatus::Failed => "the page was closed before the test ended",
            _ => "the test did not run to its end",
        };
        let compared: Vec<(&str, &Path)> = compared.iter().map(|it| (it.name.as_str(), it.path.as_path())).collect();
        composer.add_all(&trail, pages, &compared, why_unseen);

        let (Composer { mut pack, files, .. }, mut facts) = (composer, Vec::new());
        for (what, path, bytes) in files {
            match self.keep_file(run, &path, &bytes)? {
                None => {
                    pack.forget_file(&path);
                    pack.gaps.push(format!("A picture is left out: {AT_THE_LIMIT}."));
                }
                file => facts.push(whose.fact(what, file, None)),
            }
        }
        pack.gaps.dedup();
        let bytes = serde_json::to_vec(&pack).map_err(Problem::internal)?;
        let file = self.keep_file(run, &format!("{}-pack.json", whose.stem()), &bytes)?;
        let gap = if file.is_some() {
            Some(pack.gaps.join(" ")).filter(|it| !it.is_empty())
        } else {
            Some(AT_THE_LIMIT.into())
        };
        if let Some((gap, planned)) =
            gap.as_ref().filter(|_| self.evidence == Evidence::Required).zip(run.tally().planned(test))
        {
            let help = "Mend what kept it from being captured, or set `evidence: always` in the config.";
            let reason =
                Reason::new("evidence-gap", Level::Block, format!("Evidence is required, and has a gap. {gap}"), help);
            facts.push(Fact::Reason(reason.at(planned.location.clone(), test.as_str()).of_test(test)));
        }
        facts.push(whose.fact(CaptureKind::Pack, file, gap));
        Ok(facts)
    }
}
