//! Reads a run's packs back. What is not as it was signed is a gap.

use std::collections::HashMap;
use std::path::PathBuf;

use truegreen_evidence::pack::{PACK_VERSION, Pack};
use truegreen_evidence::{Capture, CaptureKind, Digest, Redactor, TestId};
use truegreen_store::{EVIDENCE_FOLDER, Examined, Store};

use crate::Context;

pub(crate) struct Packs<'a> {
    run: &'a Examined,
    folder: PathBuf,
    captures: HashMap<&'a TestId, Vec<&'a Capture>>,
    /// None while the run has no receipt.
    signed: Option<HashMap<&'a str, &'a Digest>>,
    redactor: Redactor,
}

impl<'a> Packs<'a> {
    pub fn of(context: &Context, store: &Store, run: &'a Examined) -> Self {
        let mut captures = HashMap::<_, Vec<_>>::new();
        for capture in run.tally.captures.iter().filter(|capture| capture.what == CaptureKind::Pack) {
            captures.entry(&capture.test).or_default().push(capture);
        }
        let files = run.receipt.as_ref().map(|receipt| receipt.predicate.evidence.iter());
        let signed = files.map(|files| files.map(|file| (file.path.as_str(), &file.sha256)).collect());
        Self { run, folder: store.run_folder(&run.id), captures, signed, redactor: context.redactor() }
    }

    /// By its path from the run's folder.
    pub fn file(&self, path: &str) -> Option<Vec<u8>> {
        let name = path.strip_prefix(EVIDENCE_FOLDER)?.strip_prefix('/').filter(|name| !name.contains(['/', '\\']))?;
        let bytes = std::fs::read(self.folder.join(EVIDENCE_FOLDER).join(name)).ok()?;
        self.signed.as_ref().is_none_or(|signed| signed.get(path) == Some(&&Digest::of(&bytes))).then_some(bytes)
    }

    /// That of its latest failure, or else of its last attempt. The digest is that of its file, if that is whole.
    pub fn of_test(&self, test: &TestId) -> Option<(Pack, Option<Digest>)> {
        let class = self.run.tally.latest_failure(test).map(|failure| truegreen_evidence::text::word(failure.class));
        let mut packs = self.captures.get(test)?.iter().rev().map(|capture| self.read(capture));
        let last = packs.next()?;
        let tells = |(pack, _): &(Pack, _)| class.is_none() || pack.error.as_ref().map(|it| &it.code) == class.as_ref();
        let (mut pack, digest) = if tells(&last) { last } else { packs.find(tells).unwrap_or(last) };
        let is_lost = |file: &&String| !self.run.problems.is_empty() && self.file(file).is_none();
        for file in pack.files().filter(is_lost).cloned().collect::<Vec<_>>() {
            pack.forget_file(&file);
            pack.gaps.push(format!("{file} is gone, or was changed after it was signed."));
        }
        // A secret may have been named after the run.
        pack.change_texts(|text| self.redactor.hide_values(text));
        Some((pack, digest))
    }

    fn read(&self, capture: &Capture) -> (Pack, Option<Digest>) {
        let bytes = capture.file.as_deref().and_then(|file| self.file(file));
        let gap = match (bytes.as_deref().map(serde_json::from_slice::<Pack>), &capture.file) {
            (Some(Ok(pack)), _) if pack.version <= PACK_VERSION => return (pack, bytes.map(Digest::of)),
            (Some(_), Some(file)) => format!("{file} is of a newer format. Update truegreen."),
            (_, Some(file)) => format!("{file} is gone, or was changed after it was signed."),
            (_, None) => format!("There is no pack: {}.", capture.gap.as_deref().unwrap_or_default()),
        };
        (Pack { gaps: vec![gap], ..Pack::new(capture.test.clone(), capture.attempt) }, None)
    }
}
