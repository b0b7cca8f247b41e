//! A proof: the survivors of each test, then the scores.

use std::collections::HashMap;

use truegreen_evidence::text::{count, shorten, some_of};
use truegreen_evidence::{Outcome, TestId};
use truegreen_ops::prove::{FaultResult, Proof, ProveDocument, Score, TestScore, TriedFault};

use super::findings::{Titles, grouped};
use super::run::{full_title, style_of};
use super::{BOLD, DIM, GREEN, Page, RED, YELLOW, safe, seconds, word};

const MOST_TESTS: usize = 15;
const MOST_ROWS: usize = 30;
const MOST_SENTENCES: usize = 2;

fn caught(score: &Score) -> String {
    format!("caught {} of {}", score.caught, score.delivered())
}

fn percent(share: f64) -> String {
    format!("{}%", (share * 100.0 + 1e-9).floor())
}

impl Page {
    pub(super) fn proved(&mut self, proved: &ProveDocument) {
        let proof = &proved.proof;
        let mut faults: HashMap<&TestId, Vec<&TriedFault>> = HashMap::new();
        proof.faults.iter().for_each(|fault| faults.entry(&fault.test).or_default().push(fault));
        let tried: Vec<&TestScore> = proof.tests.iter().filter(|test| test.counts.delivered() > 0).collect();
        let lacking: Vec<_> = tried.iter().filter(|test| test.counts.survived > 0 || test.caught_nothing).collect();
        self.line("");
        lacking.iter().take(MOST_TESTS).for_each(|test| self.survivors(test, &faults[&test.id]));
        if lacking.len() > MOST_TESTS {
            self.line(format!(
                "  … and {} with survivors. The report has them all.\n",
                count(lacking.len() - MOST_TESTS, "more test")
            ));
        }
        let named =
            |test: &TestScore| format!("{}  {}", self.place(&test.location), full_title(&test.project, &test.title));
        self.scores("Tests", tried.iter().map(|test| (&test.counts, named(test))).collect());
        let endpoints = proof.endpoints.iter().filter(|endpoint| endpoint.counts.delivered() > 0);
        let name = |request: &str, why: Option<String>| {
            why.map_or(request.to_owned(), |why| format!("{request} (body not mutated: {why})"))
        };
        let rows = endpoints.map(|it| (&it.counts, name(&it.request, it.not_mutated.map(word))));
        self.scores("Requests", rows.collect());

        let titles: Titles =
            proof.tests.iter().map(|test| (&test.id, full_title(&test.project, &test.title))).collect();
        self.failures(&proof.failures, &titles, false);
        self.reasons(&proof.reasons, &titles);
        let label = self.paint(style_of(proof.outcome), &word(proof.outcome).to_uppercase());
        self.line(format!(
            "{} {label}  {} · {}",
            self.paint(BOLD, "truegreen:"),
            summary(proof),
            seconds(proved.duration_ms)
        ));
        for remark in remarks(proof).into_iter().chain([format!("report   {}", proved.report)]) {
            self.line(format!("  {}", self.paint(DIM, &safe(&remark))));
        }
    }

    fn survivors(&mut self, test: &TestScore, faults: &[&TriedFault]) {
        let (style, mark) = if test.caught_nothing { (RED, "✗") } else { (YELLOW, "!") };
        let heading = self.paint(style, &format!("{mark} {}", caught(&test.counts)));
        let title = safe(&shorten(&full_title(&test.project, &test.title), 100));
        self.line(format!("  {heading}  {}  {title}", self.place(&test.location)));
        let with = |result| faults.iter().filter(move |fault| fault.result == result);
        let mut groups = grouped(with(FaultResult::Survived), |fault| (&fault.request, &fault.help));
        // A lost write says most, and was planned first.
        groups.sort_by_key(|group| faults.iter().position(|fault| fault.id == group[0].id));
        for (position, group) in groups.iter().enumerate() {
            let (shown, others) = group.split_at(group.len().min(MOST_SENTENCES));
            shown.iter().for_each(|fault| self.line(format!("      {}", safe(&fault.message))));
            let others: Vec<String> =
                others.iter().map(|fault| fault.variant.clone().unwrap_or(word(fault.kind))).collect();
            if !others.is_empty() {
                self.line(format!(
                    "      {}",
                    self.paint(DIM, &safe(&format!("and with these faults of that request: {}", others.join(", "))))
                ));
            }
            if groups.get(position + 1).is_none_or(|next| next[0].help != group[0].help) {
                self.help("      ", group[0].help.as_deref().unwrap_or_default());
            }
        }
        if let Some(fault) = with(FaultResult::Broke).next().filter(|_| groups.is_empty()) {
            self.line(format!("      {}", safe(&fault.message)));
            self.source_line(&fault.location);
            self.help(
                "      ",
                "Assert on what the answer causes before you act on it, so that a failure names its cause.",
            );
        }
        self.line("");
    }

    fn scores(&mut self, heading: &str, rows: Vec<(&Score, String)>) {
        if rows.is_empty() {
            return;
        }
        self.line(self.paint(DIM, &format!("  score  caught  broke  survived  {heading}")));
        for (counts, name) in rows.iter().take(MOST_ROWS) {
            let Score { caught, broke, survived, score, .. } = counts;
            let style = if *caught == 0 {
                RED
            } else if *survived == 0 {
                GREEN
            } else {
                BOLD
            };
            let share = self.paint(style, &format!("{:>5}", percent(score.unwrap_or_default())));
            self.line(format!("  {share}  {caught:>6}  {broke:>5}  {survived:>8}  {}", safe(&shorten(name, 140))));
        }
        if rows.len() > MOST_ROWS {
            self.line(format!("  … and {} more", rows.len() - MOST_ROWS));
        }
        self.line("");
    }
}

fn summary(proof: &Proof) -> String {
    let Some(score) = proof.counts.score else {
        let is_red = proof.tests.is_empty() && !proof.failures.is_empty();
        return if is_red { "The baseline is red, so no fault was tried" } else { "No fault was delivered" }.to_owned();
    };
    let all =
        format!("{} of {} caught ({})", proof.counts.caught, count(proof.counts.delivered(), "fault"), percent(score));
    match (proof.tests.iter().filter(|test| test.caught_nothing).count(), proof.min_caught) {
        (0, Some(least)) if proof.outcome == Outcome::Failed => format!("{all}, and {} are required", percent(least)),
        (0, _) => all,
        (idle, _) => format!("{} caught nothing · {all}", count(idle, "test")),
    }
}

fn remarks(proof: &Proof) -> Vec<String> {
    let untried = proof.tests.iter().filter(|test| test.counts.delivered() == 0).count();
    let mut remarks = Vec::new();
    if proof.outcome == Outcome::Passed && proof.counts.survived > 0 && proof.min_caught.is_none() {
        remarks.push("passed, since each test caught a fault. `--min-caught 80%` asks for more".to_owned());
    }
    if proof.counts.broke > 0 {
        remarks.push("broke: the test failed, but in no assertion, so that is not counted as caught".to_owned());
    }
    if proof.counts.not_delivered > 0 {
        remarks.push(format!("not delivered, so not counted: {}", count(proof.counts.not_delivered, "fault")));
    }
    if untried > 0 && proof.counts.delivered() > 0 {
        remarks.push(format!("not judged, since no fault reached them: {}", count(untried, "test")));
    }
    let unchanged = proof.endpoints.iter().filter(|it| it.counts.delivered() == 0);
    remarks.extend(
        unchanged.filter_map(|it| Some(format!("not mutated, as {}: {}", word(it.not_mutated?), it.request))).take(5),
    );
    for group in grouped(&proof.left_out, |left| word(left.why)) {
        let requests: Vec<&str> = group.iter().map(|left| left.request.as_str()).collect();
        remarks.push(format!("left out, as {}: {}", word(group[0].why), some_of(&requests)));
    }
    remarks
}
