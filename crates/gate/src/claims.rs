//! The table from claim to test to evidence.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use truegreen_evidence::gate::{ClaimEvidence, ClaimStatus, GateClaim, Showing};
use truegreen_evidence::text::{nearest as nearest_word, shorten, some_of};
use truegreen_evidence::{Location, PlannedTest};

use crate::standing::{Marks, Sighting, Standings};
use crate::{Catalog, Claim, ClaimRef};

const MOST_EVIDENCE: usize = 4;

type Seen<'a> = (&'a PlannedTest, &'a Sighting<'a>);

pub(crate) struct Judged<'a> {
    pub claim: ClaimRef,
    pub row: GateClaim,
    /// For each place where it must hold, a test that proves it there, with the best marks of all that do.
    pub proofs: Vec<(&'a PlannedTest, Marks)>,
    /// Of one that failed or is unproven: where to look, what is wrong, and the mend.
    pub trouble: Option<(Location, String, String)>,
}

/// A project and a profile. None stands for any.
type Place<'a> = (Option<&'a String>, Option<&'a String>);

fn places(claim: &Claim) -> Vec<Place<'_>> {
    fn each(names: &[String]) -> impl Iterator<Item = Option<&String>> {
        names.iter().map(Some).chain(names.is_empty().then_some(None))
    }
    each(&claim.projects).flat_map(|project| each(&claim.profiles).map(move |profile| (project, profile))).collect()
}

fn is_at((test, sighting): &Seen, (project, profile): Place) -> bool {
    project.is_none_or(|it| *it == test.project)
        && profile.is_none_or(|it| Some(it) == sighting.run.suite.profile.as_ref())
}

fn in_words((project, profile): &Place) -> String {
    let parts = [project.map(|it| format!("in {it}")), profile.map(|it| format!("under {it}"))];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn why_unproven(
    name: &str,
    nearest: Option<&Seen>,
    place: &Place,
    is_linked: bool,
    projects: &BTreeSet<&str>,
) -> (String, String) {
    let title = nearest.map(|(test, _)| shorten(&test.title, 100)).unwrap_or_default();
    let (why, help) = match nearest.map(|(_, sighting)| sighting.showing) {
        Some(Showing::TestFailed) => (format!("“{title}” failed elsewhere"), "Mend that failure."),
        Some(Showing::Doubted) => (format!("a reason blocks “{title}”"), "`truegreen result` shows the reason."),
        Some(Showing::NoOracle) => (
            "it needs an oracle, and its assertion is none".into(),
            "Check the server, as in `await oracle('/api/orders').toHaveLength(1)`.",
        ),
        Some(Showing::Outdated) => (
            "its text has changed since its test ran".into(),
            "See that the test still fits the text, and run it again.",
        ),
        Some(Showing::NotCounted) => ("it passed only in a run that earns nothing".into(), "Run its test again."),
        Some(Showing::Skipped) => (format!("“{title}” was skipped"), "Run it where it is not skipped."),
        Some(_) => (
            format!("“{title}” ran no assertion under its link"),
            "Put the link directly before an assertion that runs.",
        ),
        None if is_linked => {
            let flags = [place.0.map(|it| format!("--project {it}")), place.1.map(|it| format!("--profile {it}"))];
            let unknown = place.0.filter(|it| !projects.contains(it.as_str()));
            let slip = unknown
                .and_then(|it| nearest_word(it, projects.iter().copied()))
                .map(|it| format!(" Or is the project `{it}` meant?"));
            let flags = flags.into_iter().flatten().collect::<Vec<_>>().join(" ");
            return (
                "its tests did not run there".into(),
                format!("Run them with `{flags}`.{}", slip.unwrap_or_default()),
            );
        }
        None => {
            let help = format!("Put `// @claim {name}` before the assertion that shows it, and run that test.");
            return ("no test that ran links to it".into(), help);
        }
    };
    (why, help.to_owned())
}

fn judge<'a>(
    catalog: &Catalog,
    it: ClaimRef,
    mut seen: Vec<Seen<'a>>,
    is_attested: bool,
    projects: &BTreeSet<&str>,
) -> Judged<'a> {
    let ((requirement, claim), name) = (catalog.at(it), catalog.name_of(it));
    let places = places(claim);
    seen.sort_by_key(|(_, sighting)| sighting.showing);
    let (mut proofs, mut missing, mut shown) = (Vec::new(), Vec::new(), Vec::<&Seen>::new());
    for place in &places {
        let mut there = seen.iter().filter(|it| is_at(it, *place));
        let passes = there.clone().filter(|(_, it)| it.showing == Showing::Passed).map(|(test, it)| (*test, it.marks));
        let (proof, first) = (passes.reduce(|best, next| (best.0, best.1.or_better(next.1))), there.next());
        shown.extend(first);
        proofs.extend(proof);
        missing.extend(proof.is_none().then_some((place, first)));
    }
    let failure = seen.first().filter(|(_, sighting)| sighting.showing == Showing::Failed);
    let (status, trouble) = match (failure, missing.first()) {
        (Some((test, sighting)), _) => {
            let failed = seen.iter().take_while(|(_, it)| it.showing == Showing::Failed).map(|(test, _)| &test.project);
            let projects = Vec::from_iter(BTreeSet::from_iter(failed.filter(|it| !it.is_empty())));
            let place = if projects.is_empty() { String::new() } else { format!(" in {}", some_of(&projects)) };
            let message = format!("{name} failed{place}: {}", shorten(&claim.description, 200));
            let help = format!(
                "Mend the app. `truegreen result {} --test {}` shows the evidence.",
                &sighting.run.id.as_str()[..8],
                &test.id.as_str()[..8]
            );
            (ClaimStatus::Failed, Some((sighting.check.location.clone(), message, help)))
        }
        _ if claim.is_manual => (if is_attested { ClaimStatus::Attested } else { ClaimStatus::Waiting }, None),
        (None, None) => (ClaimStatus::Proven, None),
        (None, Some((place, nearest))) => {
            let (why, help) = why_unproven(&name, *nearest, place, !seen.is_empty(), projects);
            let places: Vec<String> = missing.iter().map(|(place, _)| in_words(place)).collect();
            let message = format!("{}: {why}.", format!("{name} is unproven {}", some_of(&places)).trim_end());
            let location = nearest.map_or(&claim.location, |(_, sighting)| &sighting.check.location);
            (ClaimStatus::Unproven, Some((location.clone(), message, help)))
        }
    };
    let is_new = |it: &&Seen| !shown.iter().any(|other| std::ptr::eq(*other, *it));
    let more: Vec<&Seen> = seen.iter().filter(is_new).take(MOST_EVIDENCE.saturating_sub(shown.len())).collect();
    shown.extend(more);
    shown.sort_by_key(|(test, sighting)| (sighting.showing != Showing::Failed, &test.project));
    let evidence = |(test, sighting): &Seen| ClaimEvidence {
        test: test.id.clone(),
        title: shorten(&test.title, 200),
        project: test.project.clone(),
        profile: sighting.run.suite.profile.clone(),
        run_id: sighting.run.id.clone(),
        location: sighting.check.location.clone(),
        oracle: sighting.check.oracle,
        showing: sighting.showing,
    };
    let row = GateClaim {
        requirement: requirement.id.clone(),
        id: claim.id.clone(),
        description: claim.description.clone(),
        status,
        evidence: shown.into_iter().map(evidence).collect(),
        tests: seen.len(),
    };
    proofs.retain(|_| status == ClaimStatus::Proven);
    Judged { claim: it, row, proofs, trouble }
}

pub(crate) fn judge_all<'a>(
    catalog: &Catalog,
    standings: &'a Standings<'a>,
    is_attested: impl Fn(ClaimRef) -> bool,
) -> Vec<Judged<'a>> {
    let mut seen = FxHashMap::<ClaimRef, Vec<Seen>>::default();
    for standing in &standings.all {
        standing.sightings.iter().for_each(|it| seen.entry(it.claim).or_default().push((standing.test, it)));
    }
    let projects: BTreeSet<&str> = standings
        .all
        .chunk_by(|a, b| a.test.project == b.test.project)
        .map(|same| same[0].test.project.as_str())
        .collect();
    let is_attested = |it| catalog.at(it).1.is_manual && is_attested(it);
    catalog
        .all_claims()
        .map(|it| judge(catalog, it, seen.remove(&it).unwrap_or_default(), is_attested(it), &projects))
        .collect()
}
