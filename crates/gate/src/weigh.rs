//! Each thing that speaks against shipping becomes a reason with a weight, and the heaviest is the answer.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use rustc_hash::{FxHashMap, FxHashSet};
use truegreen_evidence::gate::{
    Authority, ClaimCounts, ClaimStatus, GateAnswer, GateOutcome, GateReason, GateRequirement, Weight,
};
use truegreen_evidence::text::{count, shorten, some_of, word};
use truegreen_evidence::{Digest, Location, PlannedTest};

use crate::approval::pinned;
use crate::claims::{Judged, judge_all};
use crate::standing::{Marks, Standing, Standings, Word};
use crate::{Approval, Catalog, Defect, DefectStatus, Policy, Requirement, Run, Shared, Subject};

const MOST_STRAYS: usize = 50;
const MOST_IN_A_COMMAND: usize = 50;

pub struct RequiredSuite<'a> {
    /// Its tests, or why they are not known.
    pub tests: Result<Vec<&'a PlannedTest>, String>,
    /// How to run it.
    pub help: String,
}

/// One of several things of a kind. A waiver holds its `id`.
#[derive(Debug, Clone)]
pub struct Item {
    pub id: String,
    pub words: String,
    pub location: Option<Location>,
}

pub struct Facts<'a> {
    pub policy: &'a Policy,
    pub catalog: &'a Catalog,
    /// How a command names those requirements, with a space in front. Empty for the config's.
    pub requirements_flag: &'a str,
    pub source: &'a Digest,
    pub now: SystemTime,
    /// The oldest first.
    pub runs: &'a [Run<'a>],
    pub suites: &'a [RequiredSuite<'a>],
    /// Runs that were handed in and are not as they were signed.
    pub damaged: &'a [Item],
    pub approvals: &'a [Shared<Approval>],
    pub defects: &'a [Shared<Defect>],
    pub survivors: &'a [Item],
    pub leftovers: &'a [Item],
    /// None where there is no commit.
    pub uncommitted: Option<&'a [String]>,
}

struct Scale<'a> {
    facts: &'a Facts<'a>,
    approvals: FxHashMap<(Subject, &'a str), &'a Approval>,
    reasons: Vec<GateReason>,
}

fn of_test(test: &PlannedTest) -> Item {
    let project = if test.project.is_empty() { String::new() } else { format!("[{}] ", test.project) };
    Item { id: test.id.to_string(), words: format!("{project}{}", test.title), location: Some(test.location.clone()) }
}

/// The answer's `runs` and `files` are for the caller to fill in.
pub fn weigh(facts: &Facts) -> GateAnswer {
    let holding = facts.approvals.iter().map(|it| &it.content).filter(|it| it.holds_at(facts.now));
    let mut scale =
        Scale { facts, approvals: holding.map(|it| ((it.kind, it.id.as_str()), it)).collect(), reasons: Vec::new() };
    let (catalog, standings) = (facts.catalog, Standings::of(facts.runs, facts.catalog));
    let is_attested =
        |it| scale.is_approved(Subject::Claim, &catalog.name_of(it), &catalog.attested_digest(it, facts.source));
    let claims = judge_all(catalog, &standings, is_attested);
    let requirements: Vec<GateRequirement> = catalog.requirements.iter().map(|it| scale.describe(it)).collect();

    let help = "Restore its folder from where it was made, or run the tests again.";
    scale.add_all("invalid-receipt", Weight::Block, facts.damaged, "run", "cannot be verified", help);
    scale.tests(&standings, &claims);
    scale.claims(&claims);
    scale.requirements(&requirements);
    scale.defects();
    scale.surroundings();
    scale.strays(&standings);

    let mut reasons = scale.reasons;
    reasons.sort_by_key(|reason| reason.weight);
    let with = |status| claims.iter().filter(|it| it.row.status == status).count();
    let counts = ClaimCounts {
        requirements: requirements.len(),
        claims: claims.len(),
        proven: with(ClaimStatus::Proven),
        attested: with(ClaimStatus::Attested),
        failed: with(ClaimStatus::Failed),
        unproven: with(ClaimStatus::Unproven),
        waiting: with(ClaimStatus::Waiting),
    };
    let outcome = reasons.first().map_or(GateOutcome::Ready, |reason| reason.weight.outcome());
    let claims = claims.into_iter().map(|it| it.row).collect();
    GateAnswer { outcome, counts, reasons, requirements, claims, runs: Vec::new(), files: BTreeMap::new() }
}

impl Scale<'_> {
    fn is_approved(&self, kind: Subject, id: &str, digest: &Digest) -> bool {
        self.approvals.get(&(kind, id)).is_some_and(|approval| approval.digest == *digest)
    }

    /// `id` is a code, or a code and what it is about. With `items`, a person may waive it, unless it blocks.
    fn add(&mut self, id: String, weight: Weight, message: String, help: &str, items: Vec<String>) -> &mut GateReason {
        let code = id.split(':').next().unwrap_or_default().to_owned();
        let mut reason = GateReason {
            id,
            code,
            weight,
            location: None,
            message,
            help: help.into(),
            command: None,
            waived_until: None,
            items,
        };
        if matches!(weight, Weight::Block | Weight::Allow) {
            reason.items.clear();
        }
        let covers = |waiver: &&&Approval| {
            let waived: FxHashSet<&String> = waiver.items.iter().collect();
            reason.items.iter().all(|item| waived.contains(item))
        };
        match self.approvals.get(&(Subject::Waiver, reason.id.as_str())).filter(covers) {
            _ if reason.items.is_empty() => {}
            Some(waiver) => {
                reason.weight = if weight == Weight::Approve { Weight::Risk } else { Weight::Allow };
                reason.waived_until.clone_from(&waiver.expires_at);
            }
            None => {
                reason.command =
                    Some(format!("truegreen approve waiver {} --expires 7d", pinned(&reason.id, &reason.digest())))
            }
        }
        self.reasons.push_mut(reason)
    }

    /// One reason for all the items, if there are any.
    fn add_all(&mut self, code: &str, weight: Weight, items: &[Item], noun: &str, what: &str, help: &str) {
        let Some(first) = items.first() else { return };
        // Only the policy lifts these caps. Where it has them wait for a person, a waiver leaves them a risk.
        let is_a_cap = matches!(code, "warm-run" | "uncommitted-tests") && weight == Weight::Risk;
        let ids = BTreeSet::from_iter(items.iter().filter(|_| !is_a_cap).map(|item| item.id.clone()));
        let words: Vec<&str> = items.iter().map(|item| item.words.trim_end_matches('.')).collect();
        let message = format!("{} {what}: {}.", count(items.len(), noun), some_of(&words));
        self.add(code.into(), weight, message, help, ids.into_iter().collect()).location.clone_from(&first.location);
    }

    fn tests(&mut self, standings: &Standings, claims: &[Judged]) {
        let Facts { policy, catalog, suites, .. } = self.facts;
        let those = |is_meant: fn(&Standing) -> bool| standings.all.iter().filter(move |it| is_meant(it));
        let (failed, doubted) =
            (those(|it| matches!(it.word, Word::Failed)), those(|it| matches!(it.word, Word::Doubted)));
        let run_of = |it: Option<&Standing>| it.map(|it| it.run.id.as_str()[..8].to_owned()).unwrap_or_default();
        let items = |them: &mut dyn Iterator<Item = &Standing>| them.map(|it| of_test(it.test)).collect::<Vec<_>>();
        let help = format!("`truegreen triage {}` says why.", run_of(failed.clone().next()));
        self.add_all("tests-failed", Weight::Block, &items(&mut failed.clone()), "test", "failed", &help);
        let help = format!("`truegreen result {}` has the reasons.", run_of(doubted.clone().next()));
        self.add_all("tests-unproven", Weight::Block, &items(&mut doubted.clone()), "test", "proved nothing", &help);
        let flaky = items(&mut those(|it| it.has_failed && !matches!(it.word, Word::Failed)));
        let help = "Find the cause of the failure, which may be a bug that comes and goes. `truegreen history --flaky` has its record.";
        self.add_all("flaky", policy.flaky, &flaky, "test", "failed and then passed on this source", help);

        let told: FxHashSet<_> = failed.chain(doubted).map(|it| &it.test.id).collect();
        let mut passes: Vec<(&PlannedTest, Marks)> = Vec::new();
        for (position, suite) in suites.iter().enumerate() {
            let mut missing = Vec::new();
            for test in suite.tests.iter().flatten() {
                match standings.covered(position, &test.id) {
                    Some(marks) => passes.push((test, marks)),
                    None => missing.extend((!told.contains(&test.id)).then(|| of_test(test))),
                }
            }
            let what = format!("of {} not covered by a run that counts", suite.tests.as_ref().map_or(0, Vec::len));
            self.add_all("not-covered", Weight::Block, &missing, "test", &what, &suite.help);
            if let Err(why) = &suite.tests {
                self.add("not-covered".into(), Weight::Block, why.clone(), &suite.help, Vec::new());
            }
        }
        // Where a claim may go unproven, a qualified proof of it must not weigh more than none.
        let needed = claims.iter().filter(|it| policy.of_claim(catalog.at(it.claim).0.priority) == Weight::Block);
        passes.extend(needed.flat_map(|it| it.proofs.iter().copied()));
        let marked = |has: fn(&Marks) -> bool| {
            let mut said = FxHashSet::default();
            passes
                .iter()
                .filter(|(test, marks)| has(marks) && said.insert(&test.id))
                .map(|(test, _)| of_test(test))
                .collect::<Vec<_>>()
        };
        let help = "Run them again without `--warm`, or over MCP with `warm: false`.";
        self.add_all("warm-run", policy.warm, &marked(|it| it.warm), "test", "passed only in a warm run", help);
        let (what, help) = (
            "passed only on a server that was already running",
            "It may be serving other code. Stop it, and run again.",
        );
        self.add_all("reused-server", policy.reused_server, &marked(|it| it.reused_server), "test", what, help);
        let help = "Mend what truegreen/accepted.json excuses.";
        self.add_all(
            "accepted-reasons",
            policy.accepted,
            &marked(|it| it.accepted),
            "test",
            "passed on an accepted reason",
            help,
        );
        let help = "`truegreen result` names each gap, and what was not observed.";
        self.add_all("evidence-gaps", policy.gaps, &marked(|it| it.gap), "test", "left a gap in the evidence", help);
    }

    fn claims(&mut self, claims: &[Judged]) {
        let Facts { policy, catalog, source, requirements_flag, .. } = self.facts;
        // With no run at all, each claim would only say so again.
        let has_no_run =
            self.reasons.iter().any(|it| it.code == "not-covered") && !self.facts.runs.iter().any(|run| run.earns);
        let mut open: Vec<&Judged> = claims.iter().filter(|it| it.row.status <= ClaimStatus::Waiting).collect();
        open.sort_by_key(|it| it.row.status);
        for judged in open {
            let ((requirement, claim), name) = (catalog.at(judged.claim), catalog.name_of(judged.claim));
            let Some((location, message, help)) = judged.trouble.clone() else {
                let message =
                    format!("{name} is for a person to check on this source: {}", shorten(&claim.description, 200));
                let reason = self.add(
                    format!("manual-claim:{name}"),
                    Weight::Approve,
                    message,
                    "Check it by hand, then attest it.",
                    Vec::new(),
                );
                let what = pinned(&name, &catalog.attested_digest(judged.claim, source));
                (reason.location, reason.command) =
                    (Some(claim.location.clone()), Some(format!("truegreen approve claim {what}{requirements_flag}")));
                continue;
            };
            let (code, weight) = match judged.row.status {
                ClaimStatus::Failed => ("claim-failed", Weight::Block),
                _ if has_no_run => continue,
                _ => ("claim-unproven", policy.of_claim(requirement.priority)),
            };
            let items = vec![requirement.digest.short().to_owned()];
            self.add(format!("{code}:{name}"), weight, message, &help, items).location = Some(location);
        }
    }

    fn describe(&self, it: &Requirement) -> GateRequirement {
        let status = match () {
            () if it.is_authoritative => Authority::Authoritative,
            () if self.is_approved(Subject::Requirement, &it.id, &it.digest) => Authority::Approved,
            () => Authority::Assumed,
        };
        let (id, title, reference, revision) =
            (it.id.clone(), it.title.clone(), it.reference.clone(), it.revision.clone());
        GateRequirement {
            id,
            title,
            reference,
            revision,
            priority: it.priority,
            status,
            location: it.location.clone(),
            digest: it.digest.clone(),
        }
    }

    fn requirements(&mut self, requirements: &[GateRequirement]) {
        if requirements.is_empty() {
            let message = "There are no requirements, so nothing says that what was promised works.";
            let help = "`truegreen init requirement` prints one to start from. Name their folder under `requirements` in the config.";
            self.add(
                "no-requirements".into(),
                self.facts.policy.no_requirements,
                message.into(),
                help,
                vec!["none".into()],
            );
        }
        let assumed: Vec<&GateRequirement> = requirements.iter().filter(|it| it.status == Authority::Assumed).collect();
        let Some(first) = assumed.first() else { return };
        let ids: Vec<&String> = assumed.iter().map(|it| &it.id).collect();
        let message = format!(
            "No person has approved the present text of {}: {}.",
            count(ids.len(), "assumed requirement"),
            some_of(&ids)
        );
        let named: Vec<String> = assumed.iter().take(MOST_IN_A_COMMAND).map(|it| pinned(&it.id, &it.digest)).collect();
        let command = format!("truegreen approve requirement {}{}", named.join(" "), self.facts.requirements_flag);
        let reason = self.add(
            "assumed-requirements".into(),
            Weight::Approve,
            message,
            "Read them, and approve those that are right.",
            Vec::new(),
        );
        (reason.location, reason.command) = (Some(first.location.clone()), Some(command));
    }

    fn defects(&mut self) {
        for Shared { file, content: defect, .. } in
            self.facts.defects.iter().filter(|it| it.content.status == DefectStatus::Open)
        {
            let (id, severity) = (&defect.id, word(defect.severity));
            let message = format!("Defect {id} is open, of {severity} severity: {}", shorten(&defect.title, 200));
            // One that was closed and came back is another risk than the one that was waived.
            let items = vec![format!("{severity} {}", defect.history.len())];
            let (weight, help) = (
                self.facts.policy.of_defect(defect.severity),
                format!("Mend it, then run `truegreen defect retest {id}`."),
            );
            self.add(format!("defect:{id}"), weight, message, &help, items).location = Some(Location::start_of(file));
        }
    }

    fn surroundings(&mut self) {
        let Facts { policy, survivors, leftovers, uncommitted, .. } = self.facts;
        let help = "Add the assertions that they call for, and run `truegreen prove` again.";
        self.add_all("surviving-faults", policy.survivors, survivors, "fault", "survived `prove`", help);
        self.add_all(
            "unfinished-cleanup",
            policy.cleanup,
            leftovers,
            "resource",
            "of test data not removed",
            "Run `truegreen cleanup`.",
        );
        let of_file = |file: &String| Item { id: file.clone(), words: file.clone(), location: None };
        let files: Vec<Item> = uncommitted.iter().copied().flatten().map(of_file).collect();
        self.add_all(
            "uncommitted-tests",
            policy.uncommitted,
            &files,
            "file",
            "of the tests not committed",
            "Commit them. That makes no run stale.",
        );
        if uncommitted.is_none() {
            let items = Vec::from_iter((policy.uncommitted == Weight::Approve).then(|| "all".to_owned()));
            let (message, help) = ("The tests are in no git commit.", "Commit them. That makes no run stale.");
            self.add("uncommitted-tests".into(), policy.uncommitted, message.into(), help, items);
        }
    }

    /// They weigh nothing: the claim that was meant is unproven, and that does.
    fn strays(&mut self, standings: &Standings) {
        let catalog = self.facts.catalog;
        for ((location, id), (links, check)) in
            standings.strays.iter().filter(|_| !catalog.requirements.is_empty()).take(MOST_STRAYS)
        {
            let unknown = if check.is_some() {
                catalog.unknown_claim(id, &links.requirements)
            } else {
                catalog.unknown_requirement(id)
            };
            let code = if check.is_some() { "unknown-claim" } else { "unknown-requirement" };
            let (id, help) = (
                format!("{code}:{}", Digest::of(format!("{} {id}", location.file)).short()),
                unknown.help.unwrap_or("Mend the id.".into()),
            );
            self.add(id, Weight::Allow, unknown.message, &help, Vec::new()).location = Some((*location).clone());
        }
    }
}
