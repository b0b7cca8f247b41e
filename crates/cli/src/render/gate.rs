//! The gate's answer, approvals, and the tests that were chosen for a run.

use anstyle::Style;
use truegreen_evidence::Chosen;
use truegreen_evidence::gate::{ClaimStatus, GateAnswer, GateClaim, GateOutcome, GateReason, Weight};
use truegreen_evidence::text::{count, grouped, shorten, some_of};
use truegreen_ops::approve::{ApprovalKind, ApproveDocument};
use truegreen_ops::gate::GateDocument;

use super::findings::Titles;
use super::run::full_title;
use super::{BOLD, DIM, GREEN, Page, RED, YELLOW, safe, word};

const MOST_CLAIMS: usize = 40;
const MOST_OF_A_CODE: usize = 8;
const MOST_RUNS: usize = 5;

fn look(status: ClaimStatus) -> (Style, &'static str) {
    match status {
        ClaimStatus::Proven | ClaimStatus::Attested => (GREEN, "✓"),
        ClaimStatus::Failed => (RED, "✗"),
        ClaimStatus::Unproven | ClaimStatus::Waiting => (YELLOW, "?"),
    }
}

impl Page {
    pub(super) fn gate(&mut self, gate: &GateDocument) {
        let answer = &gate.answer;
        self.line("");
        self.claims(answer);
        let set_aside: Vec<_> =
            answer.runs.iter().filter_map(|run| Some((&run.name, run.set_aside.as_ref()?))).collect();
        for (name, why) in set_aside.iter().take(MOST_RUNS) {
            self.line(format!(
                "  {}  {}  {}",
                self.paint(BOLD, "· earns nothing"),
                safe(name),
                safe(&shorten(why, 300))
            ));
        }
        self.more(set_aside.len().saturating_sub(MOST_RUNS), "more run");
        (!set_aside.is_empty()).then(|| self.line(""));
        let mut kinds = grouped(&answer.reasons, |it| (it.weight, &it.code));
        kinds.sort_by_key(|kind| kind[0].weight);
        kinds.iter().for_each(|kind| self.gate_reasons(kind));

        let style = match answer.outcome {
            GateOutcome::Ready => GREEN,
            GateOutcome::NotReady => RED,
            GateOutcome::Waiting | GateOutcome::ReadyWithRisks => YELLOW,
        };
        let label = self.paint(style, &word(answer.outcome).replace('-', " ").to_uppercase());
        self.line(format!("{} {label}  {}", self.paint(BOLD, "truegreen:"), answer.summary()));
        let counted = answer.runs.iter().filter(|run| run.set_aside.is_none());
        let counted: Vec<String> = counted
            .map(|run| format!("{} ({} key)", run.name, if run.trusted { "trusted" } else { "local" }))
            .collect();
        let remarks = [
            (!counted.is_empty()).then(|| format!("runs     {}", some_of(&counted))),
            Some(format!("receipt  {}", gate.receipt)),
        ];
        remarks.iter().flatten().for_each(|remark| self.line(format!("  {}", self.paint(DIM, &safe(remark)))));
    }

    fn more(&mut self, number: usize, noun: &str) {
        if number > 0 {
            self.line(format!("      … and {}. `--format json` has them all.", count(number, noun)));
        }
    }

    /// Of many, the worst, and still in their own order.
    fn claims(&mut self, answer: &GateAnswer) {
        let mut shown: Vec<(usize, &GateClaim)> = answer.claims.iter().enumerate().collect();
        shown.sort_by_key(|(_, claim)| claim.status);
        shown.truncate(MOST_CLAIMS);
        shown.sort_by_key(|(position, _)| *position);
        for claims in shown.chunk_by(|a, b| a.1.requirement == b.1.requirement) {
            let Some(it) = answer.requirements.iter().find(|it| it.id == claims[0].1.requirement) else { continue };
            let revision = it.revision.as_ref().map(|revision| format!("revision {revision}"));
            let facts = [Some(word(it.priority)), Some(word(it.status)), it.reference.clone(), revision];
            let facts =
                self.paint(DIM, &safe(&shorten(&facts.into_iter().flatten().collect::<Vec<_>>().join(" · "), 120)));
            let title = it.title.as_ref().map(|title| safe(&shorten(title, 100)) + "  ").unwrap_or_default();
            self.line(format!("  {}  {title}{facts}", self.paint(BOLD, &it.id)));
            claims.iter().for_each(|(_, claim)| self.claim(claim));
        }
        self.more(answer.claims.len() - shown.len(), "more claim");
        (!shown.is_empty()).then(|| self.line(""));
    }

    fn claim(&mut self, claim: &GateClaim) {
        let (style, mark) = look(claim.status);
        let status = self.paint(style, &format!("{mark} {:<8}", word(claim.status)));
        self.line(format!("    {status}  {}  {}", claim.id, safe(&shorten(&claim.description, 120))));
        for same in grouped(&claim.evidence, |it| (&it.title, &it.location, it.showing, &it.run_id)) {
            let (first, projects) = (same[0], Vec::from_iter(same.iter().map(|it| it.project.as_str())).join(", "));
            let parts = [
                Some(word(first.showing).replace('-', " ")),
                Some(shorten(&full_title(&projects, &first.title), 100)),
                first.profile.as_ref().map(|name| format!("under {name}")),
                Some(self.place(&first.location)),
                first.oracle.then(|| "oracle".to_owned()),
                Some(format!("run {}", &first.run_id.as_str()[..8])),
            ];
            self.line(format!(
                "{:16}{}",
                "",
                self.paint(DIM, &safe(&parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")))
            ));
        }
    }

    /// They are of one code and one weight.
    fn gate_reasons(&mut self, kind: &[&GateReason]) {
        let (style, mark, effect) = match kind[0].weight {
            Weight::Block => (RED, "✗", "blocks"),
            Weight::Approve => (YELLOW, "?", "waits for a person"),
            Weight::Risk => (YELLOW, "!", "risk"),
            Weight::Allow => (BOLD, "·", "weighs nothing"),
        };
        self.line(format!("  {}  {}", self.paint(style, &format!("{mark} {}", kind[0].code)), self.paint(DIM, effect)));
        for (position, reason) in kind.iter().enumerate().take(MOST_OF_A_CODE) {
            let place = reason.location.as_ref().filter(|at| (at.line, at.column) != (1, 1)).map(|at| self.place(at));
            let waived = reason.waived_until.as_ref().map(|end| format!(" Waived until {end}.")).unwrap_or_default();
            self.line(format!(
                "      {}  {}",
                safe(&format!("{}{waived}", reason.message)),
                self.paint(DIM, &place.unwrap_or_default())
            ));
            if kind.get(position + 1).is_none_or(|next| next.help != reason.help) || position + 1 == MOST_OF_A_CODE {
                self.help("      ", &reason.help);
            }
            if let Some(command) = reason.command.as_deref().map(safe) {
                let is_needed = reason.weight == Weight::Approve;
                let line = if is_needed {
                    self.paint(BOLD, &format!("$ npx {command}"))
                } else {
                    self.paint(DIM, &format!("To waive it: npx {command}"))
                };
                self.line(format!("      {line}"));
            }
        }
        self.more(kind.len().saturating_sub(MOST_OF_A_CODE), "more reason");
        self.line("");
    }

    pub(super) fn approvals(&mut self, approved: &ApproveDocument) {
        for it in &approved.approvals {
            let until = it.expires_at.as_ref().map(|end| format!(", until {end}")).unwrap_or_default();
            self.note(&match approved.kind {
                ApprovalKind::Requirement => format!("Approved {}, as it reads now{until}.", it.id),
                ApprovalKind::Claim => format!("Attested {}, for the source as it is now{until}.", it.id),
                _ => format!("Waived {}{until}.", it.id),
            });
            it.about.iter().for_each(|line| self.line(format!("    {}", self.paint(DIM, &safe(&shorten(line, 200))))));
        }
        self.help(
            "  ",
            &format!(
                "Commit {}. Deleting a file takes its approval back.",
                if let [file] = &approved.files[..] { file } else { "truegreen/approvals" }
            ),
        );
    }

    pub(super) fn chosen(&mut self, chosen: &[Chosen], titles: &Titles) {
        let pairs = chosen.iter().flat_map(|it| it.why.iter().map(|why| (why, &it.test)));
        let groups = grouped(pairs, |(why, _)| *why);
        for same in groups.iter().take(MOST_CLAIMS) {
            let named: Vec<&String> = same.iter().filter_map(|(_, test)| titles.get(test)).collect();
            self.line(format!(
                "  {} {}: {}",
                self.paint(DIM, "chosen because"),
                safe(same[0].0),
                safe(&some_of(&named))
            ));
        }
        self.more(groups.len().saturating_sub(MOST_CLAIMS), "more reason");
        (!groups.is_empty()).then(|| self.line(""));
    }
}
