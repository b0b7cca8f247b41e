//! Opens defects. A cause that is known joins its defect.

use truegreen_evidence::paths::relative;
use truegreen_evidence::text::shorten;
use truegreen_evidence::{Digest, IoContext, Problem, Redactor, Result, RunId};
use truegreen_gate::{Defect, DefectEvidence, DefectStatus, Happening, Origin, Shared, to_json};

use super::baseline::Baseline;
use super::{DefectChange, DefectDocument, DefectInput, failure, shown};
use crate::Context;
use crate::pages::saved;
use crate::project::Project;

const LONGEST_TEXT: usize = 4_000;

pub struct Candidate {
    pub defect: Defect,
    pub baseline: Option<Baseline>,
}

fn of_finding(context: &Context, project: &Project, id: &str, from: Option<&str>) -> Result<Defect> {
    let (it, _) = saved::finding(context, project, id, from)?;
    let evidence = format!(
        "Finding {} of `scan`: {}/{} on {}",
        it.id,
        it.check.name(),
        it.code,
        it.pages.first().unwrap_or(&it.location.file)
    );
    Ok(Defect {
        severity: it.severity,
        steps: it.steps,
        expected: it.help,
        evidence: vec![DefectEvidence { what: evidence, sha256: None }],
        actual: [Some(it.message.clone()), it.selector, it.subject]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("\n"),
        ..Defect::new(Origin::Scan, shorten(&it.message, 200), &Digest::of_parts(["scan", &it.id]))
    })
}

fn of_note(input: &DefectInput) -> Result<Defect> {
    let is_said = |text: &Option<String>| text.as_ref().is_some_and(|it| !it.trim().is_empty());
    let parts = [
        ("--title", is_said(&input.title)),
        ("--step", !input.step.is_empty()),
        ("--expected", is_said(&input.expected)),
        ("--actual", is_said(&input.actual)),
    ];
    let missing: Vec<&str> = parts.iter().filter(|it| !it.1).map(|it| it.0).collect();
    if !missing.is_empty() {
        let help = "Add that. To open one from a failure in your own words, name its `--test`.";
        return Err(Problem::bad_argument(format!("A note needs {}.", missing.join(", ")), help));
    }
    let title = input.title.clone().unwrap_or_default().to_lowercase();
    let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    Ok(Defect::new(Origin::Note, String::new(), &Digest::of_parts(["note"].into_iter().chain(words))))
}

fn add_own_words(defect: &mut Defect, input: &DefectInput) {
    for (text, given) in [
        (&mut defect.title, &input.title),
        (&mut defect.expected, &input.expected),
        (&mut defect.actual, &input.actual),
    ] {
        given.iter().for_each(|given| given.trim().clone_into(text));
    }
    if !input.step.is_empty() {
        defect.steps.clone_from(&input.step);
    }
    defect.severity = input.severity.unwrap_or(defect.severity);
}

fn hide_secrets(defect: &mut Defect, redactor: &Redactor) {
    let texts = [&mut defect.title, &mut defect.expected, &mut defect.actual].into_iter().chain(&mut defect.steps);
    texts.for_each(|text| *text = shorten(&redactor.redact(text), LONGEST_TEXT));
    defect.tests.iter_mut().for_each(|test| test.title = redactor.hide_known_values(&test.title));
}

fn add_new<T: PartialEq>(known: &mut Vec<T>, more: Vec<T>) {
    more.into_iter().for_each(|item| known.extend((!known.contains(&item)).then_some(item)));
}

/// Gives the position of its defect, and what became of that.
fn file(
    project: &Project,
    all: &mut Vec<Shared<Defect>>,
    Candidate { defect: new, baseline }: Candidate,
    named: Option<usize>,
    input: &DefectInput,
    run: Option<(RunId, Digest)>,
) -> Result<(usize, DefectChange)> {
    let is_it = |it: &Shared<Defect>| {
        it.content.id == new.id || it.content.causes.iter().any(|cause| new.causes.contains(cause))
    };
    let position = named.or_else(|| all.iter().position(is_it)).unwrap_or(all.len());
    let change = match all.get_mut(position).map(|it| &mut it.content) {
        None => {
            all.push_mut(Shared { file: new.file(), digest: Digest::of(""), content: new })
                .content
                .record(Happening::Opened, run);
            DefectChange::Opened
        }
        // The run that opened it is no news.
        Some(known)
            if run.as_ref().is_some_and(|(id, _)| known.history.iter().any(|it| it.run_id.as_ref() == Some(id)))
                && known.status == DefectStatus::Closed =>
        {
            DefectChange::Known
        }
        Some(known) => {
            // Lowering it is for a person, who edits the file.
            known.severity = known.severity.min(input.severity.unwrap_or(known.severity));
            let is_first_test = known.tests.is_empty();
            add_new(&mut known.causes, new.causes);
            add_new(&mut known.claims, new.claims);
            add_new(&mut known.tests, new.tests);
            add_new(
                &mut known.evidence,
                new.evidence.into_iter().filter(|_| is_first_test || !input.evidence.is_empty()).collect(),
            );
            let was_closed = known.status == DefectStatus::Closed;
            was_closed.then(|| known.record(Happening::Reopened, run));
            if was_closed { DefectChange::Reopened } else { DefectChange::Known }
        }
    };
    let Shared { file, content, .. } = &all[position];
    baseline.map(|it| it.keep(project, file, change != DefectChange::Known)).transpose()?;
    project.write_shared(file, &to_json(content)).map(|_| (position, change))
}

pub fn open(
    context: &Context,
    project: &Project,
    mut all: Vec<Shared<Defect>>,
    named: Option<usize>,
    input: &DefectInput,
) -> Result<DefectDocument> {
    let (mut run, plain) = (None, |defect| vec![Candidate { defect, baseline: None }]);
    let candidates = match &input.finding {
        Some(id) => plain(of_finding(context, project, id, input.from.as_deref())?),
        None if input.is_in_own_words() && input.test.is_none() && input.from.is_none() => plain(of_note(input)?),
        None => {
            let id = project.store.find(input.from.as_deref().unwrap_or("last"))?;
            let found = failure::candidates(context, project, &project.store.examine(&id)?, input.test.as_deref())?;
            run = Some((id.clone(), project.store.receipt_digest(&id)?));
            found
        }
    };
    if candidates.len() > 1 && (named.is_some() || input.is_in_own_words()) {
        return Err(Problem::bad_argument(
            format!("That fits failures of {} causes.", candidates.len()),
            "Name one test's id with `--test`.",
        ));
    }
    let attached = |name: &String| {
        let path = context.path(name)?;
        let sha256 = Some(Digest::of_file(&path).could_not("read", &path)?);
        Ok(DefectEvidence { what: relative(&dunce::canonicalize(&path).unwrap_or(path), &project.root), sha256 })
    };
    let (attached, redactor): (Vec<DefectEvidence>, _) =
        (input.evidence.iter().map(attached).collect::<Result<_>>()?, context.redactor());
    let mut changes = std::collections::HashMap::new();
    for mut candidate in candidates {
        add_own_words(&mut candidate.defect, input);
        candidate.defect.evidence.extend(attached.iter().cloned());
        hide_secrets(&mut candidate.defect, &redactor);
        let (position, change) = file(project, &mut all, candidate, named, input, run.clone())?;
        changes.entry(position).or_insert(change);
    }
    let changed = all
        .into_iter()
        .enumerate()
        .filter_map(|(position, it)| Some(shown(context, project, it, Some(*changes.get(&position)?))));
    Ok(DefectDocument { defects: changed.collect(), ..DefectDocument::default() })
}
