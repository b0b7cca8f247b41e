//! Profiles, permits and test data.

use std::collections::BTreeMap;

use truegreen_evidence::text::count;
use truegreen_evidence::{CaptureKind, TestId};
use truegreen_ops::approve::ApproveDocument;
use truegreen_ops::cleanup::{CleanupDocument, CleanupOutcome, ResourceStatus};
use truegreen_ops::run::RunDocument;

use super::{BOLD, DIM, GREEN, Page, RED, YELLOW, safe, word};

/// `in_full` names each file.
pub(super) fn remarks(run: &RunDocument, in_full: bool) -> Vec<String> {
    let of_profile = |profile: &truegreen_evidence::ProfileRef| {
        let tier = Some(word(profile.tier)).filter(|tier| *tier != profile.name).map(|tier| format!(", {tier}"));
        let read_only = if profile.read_only { ", read-only" } else { "" };
        format!("profile  {}: {}{}{read_only}", profile.name, profile.base_url, tier.unwrap_or_default())
    };
    let mut remarks: Vec<String> = run.profile.iter().map(of_profile).collect();
    let folder = run.folder();
    let troubled =
        run.failures.iter().map(|it| &it.test).chain(run.reasons.iter().filter(|it| it.blocks()).map(|it| &it.test));
    let has_pack = |test: &&TestId| !in_full && run.captures.iter().any(|it| it.test == **test);
    remarks.extend(troubled.flatten().next().filter(has_pack).map(|test| {
        format!(
            "why      `truegreen triage`, `truegreen result --test {}` or `truegreen report --open`",
            &test.as_str()[..8]
        )
    }));
    if !in_full && run.failures.iter().any(|it| it.class == truegreen_evidence::FailureClass::Locator) {
        remarks.push("mend     `truegreen heal`, if the page was meant to change".to_owned());
    }
    let (mut kept, mut gaps) = (BTreeMap::<String, Vec<&str>>::new(), BTreeMap::<(String, &str), usize>::new());
    // A pack names its own pictures and gaps.
    for capture in run.captures.iter().filter(|it| it.what == CaptureKind::Trace || (it.file.is_none() && !in_full)) {
        capture.file.iter().for_each(|file| kept.entry(word(capture.what)).or_default().push(file));
        let gap = capture.gap.as_deref().filter(|_| in_full || capture.file.is_none());
        gap.into_iter().for_each(|gap| *gaps.entry((word(capture.what), gap)).or_default() += 1);
    }
    for (what, files) in kept {
        match files[..] {
            [_, _, ..] if !in_full => {
                remarks.push(format!("kept     {} in {folder}evidence", count(files.len(), &what)))
            }
            _ => remarks.extend(files.iter().map(|file| format!("kept     the {what} {folder}{file}"))),
        }
    }
    remarks.extend(gaps.into_iter().map(|((what, gap), times)| format!("gap      {}: {gap}", count(times, &what))));
    remarks
}

impl Page {
    pub(super) fn approved(&mut self, approved: &ApproveDocument) {
        let Some(permit) = &approved.permit else { return self.approvals(approved) };
        let (method, url, profile) = (&permit.method, &permit.url, &permit.profile);
        self.note(&format!("Under {profile}, tests may {method} to {url} and below it until {}.", permit.expires_at));
        self.help("  ", &format!("Commit {}. Deleting it takes the permit back.", approved.files.concat()));
    }

    pub(super) fn cleaned(&mut self, cleaned: &CleanupDocument) {
        let mut counts = BTreeMap::<String, usize>::new();
        for resource in &cleaned.resources {
            let (style, mark) = match resource.status {
                ResourceStatus::Removed => (GREEN, "✓"),
                ResourceStatus::Left if cleaned.outcome == CleanupOutcome::Partial => (RED, "✗"),
                _ => (YELLOW, "·"),
            };
            let status = word(resource.status).replace('-', " ");
            let profile = resource.profile.as_ref().map(|name| format!(", under {name}")).unwrap_or_default();
            let origin = self.paint(DIM, &safe(&format!("run {}{profile}", resource.run_id)));
            self.line(format!(
                "  {} {} {}  {status}  {origin}",
                self.paint(style, mark),
                safe(&resource.hook),
                safe(&resource.id)
            ));
            resource.error.iter().for_each(|error| self.line(format!("    Not removed, because {}.", safe(error))));
            *counts.entry(status).or_default() += 1;
        }
        let counts: Vec<String> = counts.iter().map(|(status, number)| format!("{number} {status}")).collect();
        let summary = if counts.is_empty() { "There is no test data to remove.".to_owned() } else { counts.join(", ") };
        let style = if cleaned.outcome == CleanupOutcome::Passed { GREEN } else { YELLOW };
        self.line(format!(
            "{} {}  {summary}",
            self.paint(BOLD, "truegreen:"),
            self.paint(style, &word(cleaned.outcome).to_uppercase())
        ));
        match cleaned.outcome {
            CleanupOutcome::Partial => {
                self.help("  ", "Mend the cause and run `truegreen cleanup` again. For one that you removed by hand, add `--forget ID`.");
            }
            CleanupOutcome::Proposed => self.help("  ", "Leave out `--dry-run` to remove them."),
            CleanupOutcome::Passed => {}
        }
        cleaned
            .receipt
            .iter()
            .for_each(|path| self.line(format!("  {}", self.paint(DIM, &safe(&format!("receipt  {path}"))))));
    }
}
