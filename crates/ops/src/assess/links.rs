//! Holds the tests' links against the requirements.

use std::collections::{BTreeMap, HashSet};

use truegreen_assess::links::{LinkedTest, Survey, survey};
use truegreen_assess::{
    DANGLING_LINK, Limit, Rule, UNKNOWN_CLAIM, UNKNOWN_REQUIREMENT, UNLINKED_CLAIM, may_hold_tests,
};
use truegreen_evidence::text::shorten;
use truegreen_evidence::{Level, Link, Reason, Result, Severity};
use truegreen_gate::{Catalog, ClaimRef, Unknown};
use truegreen_source::{Workspace, files_in};

use crate::cases::source;
use crate::project::Project;

pub(crate) fn may_hold_links(file: &str) -> bool {
    may_hold_tests(file) || (file.ends_with(".py") && (file.contains("test") || file.contains("page")))
}

pub(crate) fn of_project(project: &Project, workspace: &Workspace) -> Result<Survey> {
    let mut files = files_in(&project.root, &project.root)?;
    let cases = source::load_all(workspace, &project.root, &files);
    files.retain(|file| may_hold_links(file));
    let mut survey = survey(workspace, &files);
    survey.tests.extend(cases.iter().filter_map(source::linked));
    Ok(survey)
}

pub fn to_nothing(catalog: &Catalog, survey: &Survey) -> Vec<Reason> {
    let mut found = BTreeMap::new();
    let mut say = |rule: &Rule, link: &Link, Unknown { message, help }| {
        let reason = rule.reason(message).at(link.location.clone(), &link.id);
        let help = help.unwrap_or_else(|| reason.help.clone());
        found.entry((link.clone(), rule.code)).or_insert(Reason { help, ..reason });
    };
    for LinkedTest { requirements, claims, .. } in &survey.tests {
        let unknown: Vec<&Link> = requirements.iter().filter(|link| catalog.position(&link.id).is_none()).collect();
        unknown.iter().for_each(|link| say(&UNKNOWN_REQUIREMENT, link, catalog.unknown_requirement(&link.id)));
        // A slip in the requirement's id is one mistake, and not one more for each claim.
        for link in claims.iter().filter(|link| unknown.is_empty() && catalog.claim(&link.id, requirements).is_none()) {
            say(&UNKNOWN_CLAIM, link, catalog.unknown_claim(&link.id, requirements));
        }
    }
    for (link, is_claim) in &survey.dangling {
        let message =
            format!("The link to {:?} stands before no {}.", link.id, if *is_claim { "assertion" } else { "test" });
        say(&DANGLING_LINK, link, Unknown { message, help: None });
    }
    found.into_values().collect()
}

pub fn unlinked(catalog: &Catalog, surveys: &[&Survey]) -> Vec<Reason> {
    let tests = surveys.iter().flat_map(|survey| &survey.tests);
    let linked: HashSet<ClaimRef> = tests
        .flat_map(|test| test.claims.iter().filter_map(|link| catalog.claim(&link.id, &test.requirements)))
        .collect();
    let is_unsure = surveys.iter().any(|survey| !survey.computed.is_empty());
    let reason = |it: ClaimRef| {
        let ((requirement, claim), name) = (catalog.at(it), catalog.name_of(it));
        let message = format!("No assertion links to {name}: {}", shorten(&claim.description, 200));
        let reason = UNLINKED_CLAIM.reason(message).at(claim.location.clone(), &name);
        Reason {
            level: if is_unsure || requirement.priority == Severity::Low { Level::Warn } else { reason.level },
            ..reason
        }
    };
    catalog.all_claims().filter(|it| !linked.contains(it) && !catalog.at(*it).1.is_manual).map(reason).collect()
}

pub fn limits(survey: &Survey) -> impl Iterator<Item = Limit> {
    let message = "This annotation's id is computed, so only a run can tell it.";
    survey.computed.iter().map(move |at| Limit {
        location: at.clone(),
        code: "link-not-followed",
        message: message.into(),
    })
}
