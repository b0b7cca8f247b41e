//! Describes a run's failures as defects, one for each cause.

use std::collections::{BTreeSet, HashMap};

use truegreen_evidence::pack::{Pack, without_ids};
use truegreen_evidence::paths::relative;
use truegreen_evidence::text::{decode, shorten, word};
use truegreen_evidence::{CheckEnding, Digest, Failure, Links, PlannedTest, Problem, Result, TestId, TestStatus};
use truegreen_gate::{Catalog, Defect, DefectEvidence, DefectTest, Origin};
use truegreen_store::Examined;

use super::baseline::Baseline;
use super::open::Candidate;
use crate::Context;
use crate::packs::Packs;
use crate::project::Project;
use crate::requirements::Requirements;
use crate::result::is_id_of;
use crate::run::RunDocument;
use crate::triage::Subject;
use crate::verify::require_valid;

const MOST_STEPS: usize = 30;
/// Of many tests behind one cause, these few are enough to retest it.
const MOST_TESTS: usize = 20;

type Failed<'a> = (&'a PlannedTest, &'a Failure, Option<&'a Links>);

fn side<'a>(failure: &'a Failure, name: &str) -> Option<&'a str> {
    Some(failure.message.lines().take(12).find(|line| line.starts_with(name))?.split_once(':')?.1.trim())
}

/// The same for one check on any line, in any project, whatever it happened to find.
fn cause_of(project: &Project, failure: &Failure) -> Digest {
    let line = failure.location.as_ref().and_then(|at| {
        let bytes = std::fs::read(project.root.join(&at.file)).ok()?;
        Some(format!(
            "{} {}",
            at.file,
            decode(&bytes).lines().nth(at.line.checked_sub(1)? as usize)?.split_whitespace().collect::<String>()
        ))
    });
    let [expected, locator] = ["Expected", "Locator"].map(|name| without_ids(side(failure, name).unwrap_or_default()));
    Digest::of_parts([word(failure.class), line.unwrap_or_default(), expected, locator])
}

fn steps_of(pack: &Pack) -> Vec<String> {
    let mut steps: Vec<String> = pack.steps.iter().map(|step| shorten(step.title.trim(), 200)).collect();
    steps.dedup();
    steps.split_off(steps.len().saturating_sub(MOST_STEPS))
}

fn describe(subject: &Subject, catalog: &Catalog, summary: &str, failed: &[Failed]) -> Result<Candidate> {
    let Subject { context, project, run, packs, .. } = *subject;
    let (test, failure, _) = failed[0];
    let mut defect =
        Defect::new(Origin::Failure, shorten(&format!("{}: {summary}", test.title), 200), &cause_of(project, failure));
    defect.causes =
        Vec::from_iter(BTreeSet::from_iter(failed.iter().map(|it| cause_of(project, it.1).short().to_owned())));
    defect.location.clone_from(&failure.location);

    let links = failed.iter().filter_map(|it| it.2);
    let with = |ending| -> BTreeSet<_> {
        let checks = links
            .clone()
            .flat_map(|it| it.claims.iter().filter(move |check| check.ending == ending).map(move |check| (it, check)));
        checks.filter_map(|(it, check)| catalog.claim(&check.claim, &it.requirements)).collect()
    };
    if let Some(claim) = with(CheckEnding::Failed).first() {
        defect.title = shorten(&format!("Does not hold: {}", catalog.at(*claim).1.description), 200);
    }
    let claims =
        Some(with(CheckEnding::Failed)).filter(|it| !it.is_empty()).unwrap_or_else(|| with(CheckEnding::NotReached));
    let named = links.clone().flat_map(|it| &it.requirements).filter_map(|link| catalog.position(&link.id));
    let priorities = claims.iter().map(|it| it.requirement).chain(named).map(|at| catalog.requirements[at].priority);
    defect.severity = priorities.min().unwrap_or(defect.severity);
    defect.claims = claims.iter().map(|it| catalog.name_of(*it)).collect();

    let promised = claims.iter().map(|it| catalog.at(*it).1.description.clone());
    let expected: Vec<String> = promised.chain(side(failure, "Expected").map(|it| format!("Expected: {it}"))).collect();
    defect.expected = if expected.is_empty() { format!("“{}” passes.", test.title) } else { expected.join("\n") };
    defect.actual = shorten(
        failure
            .message
            .replace("Call Log:", "Call log:")
            .split("Call log:")
            .next()
            .unwrap_or_default()
            .trim()
            .trim_start_matches("Error: "),
        1_500,
    );
    let all: Vec<Pack> = failed.iter().take(MOST_TESTS).filter_map(|it| Some(packs.of_test(&it.0.id)?.0)).collect();
    if let Some(pack) = all.first() {
        let near = pack.page.as_ref().and_then(|page| page.tree.get(page.near?));
        defect.actual.extend(near.map(|line| format!("\n\nThe page: {}", line.trim().trim_start_matches("- "))));
        defect.steps = steps_of(pack);
    }
    let folder = project.store.run_folder(&run.id);
    let files = run
        .tally
        .captures
        .iter()
        .filter(|it| it.test == test.id && it.what == truegreen_evidence::CaptureKind::Pack)
        .flat_map(|it| &it.file);
    for file in files.last().into_iter().chain(all.iter().filter_map(Pack::picture).take(2)) {
        let what = relative(&folder.join(file), &project.root);
        defect.evidence.push(DefectEvidence { what, sha256: packs.file(file).map(Digest::of) });
    }
    let (suite, tests) = (&require_valid(run)?.suite, Vec::from_iter(failed.iter().take(MOST_TESTS).map(|it| it.0)));
    let of_test = |it: &&PlannedTest| DefectTest {
        id: it.id.clone(),
        title: it.title.clone(),
        file: it.file.clone(),
        project: it.project.clone(),
        suite: suite.clone(),
    };
    defect.tests = tests.iter().map(of_test).collect();
    Ok(Candidate { defect, baseline: Some(Baseline::take(context, project, run, &tests, &all)?) })
}

/// `wanted` is a test's id, a prefix of it, or a part of its title.
pub fn candidates(
    context: &Context,
    project: &Project,
    run: &Examined,
    wanted: Option<&str>,
) -> Result<Vec<Candidate>> {
    require_valid(run)?;
    let (document, packs) =
        (RunDocument::of_stored(context, &project.store, run), Packs::of(context, &project.store, run));
    let subject = Subject { context, project, run, document: &document, packs: &packs };
    let is_named = |test: &PlannedTest, name: &str| {
        is_id_of(&test.id, name) || test.title.to_lowercase().contains(&name.to_lowercase())
    };
    let failed: HashMap<&TestId, Failed> = (run.tally.endings())
        .filter(|(_, status, ..)| *status == TestStatus::Failed || (wanted.is_some() && *status == TestStatus::Flaky))
        .filter_map(|(test, _, failure, links)| {
            Some((&test.id, (test, failure.filter(|it| it.class.is_an_answer())?, links)))
        })
        .collect();
    let requirements = Requirements::load(context, project, &[]).unwrap_or_default();
    let mut found = Vec::new();
    for group in subject.groups(false)? {
        let mut members: Vec<Failed> = group.tests.iter().filter_map(|id| failed.get(id).copied()).collect();
        members.sort_by_key(|it| (!wanted.is_none_or(|name| is_named(it.0, name)), &it.0.location, &it.0.project));
        if members.first().is_some_and(|it| wanted.is_none_or(|name| is_named(it.0, name))) {
            found.push(describe(&subject, &requirements.catalog, &group.message, &members)?);
        }
    }
    if found.is_empty() {
        let which = wanted.map(|name| format!(" that matches {name:?}")).unwrap_or_default();
        let help = "Name another run with `--from`, a scan's `--finding`, or write a note with `--title`, `--step`, `--expected` and `--actual`.";
        return Err(Problem::new(
            "no-failure",
            format!("In run {}, no test{which} failed on an assertion, a locator or a timeout.", run.id),
            help,
        ));
    }
    Ok(found)
}
