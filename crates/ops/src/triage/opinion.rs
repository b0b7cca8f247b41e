//! An agent's own cause for a failure: checked against the evidence, signed, and kept beside ours.

use std::collections::HashSet;

use serde_json::json;
use truegreen_evidence::text::{shorten, suggestion};
use truegreen_evidence::{Author, Digest, Opinion, Problem, RecordKind, Result, RunId, TestId};
use truegreen_store::Examined;

use super::{Subject, TriageInput};
use crate::Context;
use crate::packs::Packs;
use crate::project::Project;
use crate::result::choose;
use crate::run::RunDocument;
use crate::signed::{Signed, records};
use crate::verify::require_valid;

const LONGEST_REASONING: usize = 1_000;

fn wrong<T>(message: impl Into<String>, help: impl Into<String>) -> Result<T> {
    Err(Problem::bad_argument(message, help))
}

/// Gives its record, if the input has an opinion.
pub fn keep(
    context: &Context,
    project: &Project,
    run: &Examined,
    document: &RunDocument,
    packs: &Packs,
    input: &TriageInput,
) -> Result<Option<RunId>> {
    let cites: Vec<String> =
        input.cite.iter().flat_map(|list| list.split(',')).map(|id| id.trim().to_owned()).collect();
    let (name, cause, confidence) = match (&input.test, input.cause, input.confidence) {
        (None, None, None) if cites.is_empty() && input.why.is_none() => return Ok(None),
        (Some(name), Some(cause), Some(confidence)) if !cites.is_empty() => (name, cause, confidence),
        _ => {
            return wrong(
                "An opinion needs `test`, `cause`, `confidence` and `cite`.",
                "`truegreen result --test ID` shows the evidence and its ids.",
            );
        }
    };
    let source = &require_valid(run)?.source;
    let chosen: Vec<TestId> = choose(&run.id, &document.tests, name)?.into_iter().collect();
    let [test] = &chosen[..] else {
        return wrong(format!("{} tests match {name:?}.", chosen.len()), "Name one by its id.");
    };
    let Some((pack, Some(pack_digest))) = packs.of_test(test).filter(|(pack, _)| pack.error.is_some()) else {
        return wrong(
            format!("Test {test} has no evidence of a failure or a doubt."),
            "Name a test that `truegreen triage` lists.",
        );
    };
    let ids = pack.ids();
    if let Some(unknown) = cites.iter().find(|id| !ids.contains(&id.as_str())) {
        let message = format!("The evidence of test {test} has no {unknown:?}.");
        return Err(Problem::new(
            "unknown-evidence",
            message,
            suggestion(unknown, ids.iter().copied()).unwrap_or_default(),
        ));
    }
    let opinion = Opinion {
        by: Author::Agent,
        test: test.clone(),
        cause,
        confidence,
        why: shorten(&context.redactor().redact(input.why.as_deref().unwrap_or_default()), LONGEST_REASONING),
        cites,
        run_digest: project.store.receipt_digest(&run.id)?,
        test_digest: Digest::of_parts([test.as_str(), source.as_str()]),
        pack_digest,
    };
    let (report, runs) = (json!({ "outcome": "opinion", "opinion": opinion }), [run.id.clone()]);
    Signed::keep(context, &project.store, RecordKind::Triage, source.clone(), &runs, &report).map(|it| Some(it.id))
}

/// The latest for each test, of those that are about this very run and pack.
pub fn of_run(subject: &Subject) -> Result<Vec<Opinion>> {
    let (store, run) = (&subject.project.store, subject.run);
    let (Some(start), Ok(digest)) = (&run.tally.start, store.receipt_digest(&run.id)) else { return Ok(Vec::new()) };
    let since = records(store, &[RecordKind::Triage])?.take_while(|it| it.record.created_at > start.started_at);
    let opinions = since.filter_map(|it| serde_json::from_value::<Opinion>(Signed::read(&it)?["opinion"].take()).ok());
    let pack_digest = |test: &TestId| subject.packs.of_test(test)?.1;
    let is_bound = |it: &Opinion| it.run_digest == digest && pack_digest(&it.test).as_ref() == Some(&it.pack_digest);
    let mut seen = HashSet::new();
    Ok(opinions.filter(|it| is_bound(it) && seen.insert(it.test.clone())).collect())
}
