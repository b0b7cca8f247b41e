//! One HTML file with everything in it. `js/report` draws the page from the data that is laid down here.

use std::collections::{BTreeMap, HashMap, HashSet};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value, json};
use truegreen_evidence::gate::{GateClaim, GateReason};
use truegreen_evidence::pack::Pack;
use truegreen_evidence::text::{printable, shorten, word};
use truegreen_evidence::{Attempt, AttemptStatus, Failure, Reason, TestId};

use crate::summary::label;
use crate::{Dossier, SignedGate, Standing, Test, VERSION};

const STYLE: &str = concat!(
    include_str!("style/base.css"),
    include_str!("style/sections.css"),
    include_str!("style/evidence.css"),
    include_str!("style/gate.css")
);
const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'; base-uri 'none'";

/// Evidence is added until the data is this large.
const MOST_BYTES: usize = 9_400_000;
/// Of what is left for evidence, so that there is always some.
const FEWEST_BYTES: usize = 1_000_000;
const TOKENS_OF_A_PACK: usize = 8_000;
const MOST_GROUPS: usize = 200;
const MOST_CLAIMS: usize = 500;
/// Of all the failures' messages together.
const CHARACTERS_OF_MESSAGES: usize = 1_500_000;

/// Keeps each value once, so that thousands of tests can share one message.
#[derive(Default)]
struct Shared {
    values: Vec<Value>,
    positions: HashMap<String, usize>,
}

impl Shared {
    fn add(&mut self, value: Value) -> usize {
        *self.positions.entry(value.to_string()).or_insert_with(|| {
            self.values.push(value);
            self.values.len() - 1
        })
    }

    fn reason(&mut self, it: &Reason) -> Value {
        let words = self
            .add(json!({ "code": it.code, "level": it.level, "message": shorten(&it.message, 600), "help": it.help }));
        json!([words, it.location.as_ref().map(|at| self.add(json!(at.file))), it.location.as_ref().map(|at| at.line)])
    }

    fn failure(&mut self, it: &Failure, longest: usize) -> Value {
        let words = self.add(json!({ "code": it.class, "message": shorten(&it.message, longest) }));
        json!([words, it.location.as_ref().map(|at| self.add(json!(at.file))), it.location.as_ref().map(|at| at.line)])
    }
}

/// `TestRow` in `js/report/data.ts`.
fn row(test: &Test, shared: &mut Shared, started_at_ms: u64, longest: usize) -> Value {
    let rank = |standing: Standing| standing as u8;
    let attempt = |it: &Attempt| {
        let slot = it.slot.filter(|_| !matches!(it.status, AttemptStatus::NotRun | AttemptStatus::Skipped))?;
        let (start, has_failed) =
            (slot.started_at_ms as i64 - started_at_ms as i64, it.status == AttemptStatus::Failed);
        Some(json!([slot.shard.unwrap_or(0), slot.worker, start, it.duration_ms, u8::from(has_failed)]))
    };
    json!([
        test.plan.id,
        shorten(&test.result.title, 400),
        shared.add(json!(test.plan.file)),
        test.plan.location.line,
        shared.add(json!(test.plan.project)),
        rank(test.standing()),
        shared.add(json!(test.result.status)),
        test.result.duration_ms,
        test.result.assertions,
        test.past.iter().map(|it| rank(*it).to_string()).collect::<String>(),
        test.attempts.iter().filter_map(attempt).collect::<Value>(),
        test.failure.as_ref().map(|it| shared.failure(it, longest)),
        test.reasons.iter().map(|it| shared.reason(it)).collect::<Value>(),
    ])
}

/// The packs and pictures that fit, with those of each group's first test before all others.
fn evidence(dossier: &Dossier, mut room: usize) -> Value {
    let firsts = dossier.groups.iter().take(MOST_GROUPS).filter_map(|group| group.tests.first());
    let mut others: Vec<&Test> = dossier.tests.iter().collect();
    others.sort_by_key(|test| test.standing());
    let mut seen = HashSet::new();
    let order = firsts.chain(others.iter().map(|test| &test.plan.id)).filter(|test| seen.insert(*test));

    let (mut packs, for_pictures) = (Vec::<(&TestId, Pack)>::new(), room * 3 / 5);
    for (test, pack) in order.filter_map(|test| Some((test, (dossier.pack)(test)?.fitted(TOKENS_OF_A_PACK)))) {
        let Some(left) = room.checked_sub(size(&json!(pack)) + 200).filter(|left| *left > for_pictures) else { break };
        packs.push((test, pack));
        room = left;
    }
    let (mut pictures, mut names) = (Shared::default(), BTreeMap::new());
    for (_, pack) in &packs {
        let is_plain_twin = |file: &&String| pack.marked.is_some() && pack.screenshots.first() == Some(file);
        for (file, png) in
            pack.files().filter(|file| !is_plain_twin(file)).filter_map(|file| Some((file, (dossier.file)(file)?)))
        {
            let (text, known) = (STANDARD.encode(png), pictures.values.len());
            if let Some(left) = room.checked_sub(text.len() + 100) {
                names.insert(file.clone(), pictures.add(text.into()));
                room = if pictures.values.len() > known { left } else { room - 100 };
            }
        }
    }
    let told = |(test, pack): &(&TestId, Pack)| {
        let mut value = json!(pack);
        value["leftOut"] = json!(pack.left_out_in_words());
        (test.to_string(), value)
    };
    json!({ "packs": packs.iter().map(told).collect::<Map<_, _>>(), "pictures": pictures.values, "files": names })
}

/// `Gate` in `js/report/data.ts`.
fn gate(SignedGate { id, created_at, answer, .. }: &SignedGate) -> Value {
    let mut claims: Vec<&GateClaim> = answer.claims.iter().collect();
    claims.sort_by_key(|claim| claim.status);
    claims.truncate(MOST_CLAIMS);
    let reasons = answer.reasons.iter().take(MOST_GROUPS).map(|it| GateReason { items: Vec::new(), ..it.clone() });
    json!({
        "id": id,
        "createdAt": created_at,
        "outcome": answer.outcome,
        "summary": answer.summary(),
        "reasons": Vec::from_iter(reasons),
        "claims": claims,
        "moreClaims": answer.claims.len() - claims.len(),
    })
}

fn make_printable(value: &mut Value) {
    match value {
        Value::String(text) => *text = printable(text),
        Value::Array(items) => items.iter_mut().for_each(make_printable),
        Value::Object(fields) => fields.values_mut().for_each(make_printable),
        _ => {}
    }
}

/// With no `<` in it, nothing can end the script element that holds it.
fn embedded(value: &Value) -> String {
    let mut value = value.clone();
    make_printable(&mut value);
    value.to_string().replace('<', "\\u003c")
}

fn size(value: &Value) -> usize {
    embedded(value).len()
}

/// `modules` are the CommonJS modules of `js/report`, by name.
pub fn render(dossier: &Dossier, modules: &[(String, String)]) -> String {
    let Dossier { heading, tests, groups, .. } = dossier;
    let mut shared = Shared::default();
    let longest =
        (CHARACTERS_OF_MESSAGES / tests.iter().filter(|it| it.failure.is_some()).count().max(1)).clamp(80, 5_000);
    let started_at_ms = heading.started_at_ms();
    let group = |group| {
        let mut value = json!(group);
        value["label"] = label(group).into();
        value
    };
    let mut data = json!({
        "version": VERSION,
        "heading": heading,
        "headline": dossier.headline(),
        "nextSteps": dossier.next_steps(),
        "groups": groups.iter().take(MOST_GROUPS).map(group).collect::<Value>(),
        "moreGroups": groups.len().saturating_sub(MOST_GROUPS),
        "tests": tests.iter().map(|test| row(test, &mut shared, started_at_ms, longest)).collect::<Value>(),
        "failures": dossier.failures.iter().map(|it| shared.failure(it, 5_000)).collect::<Value>(),
        "reasons": dossier.reasons.iter().map(|it| shared.reason(it)).collect::<Value>(),
        "trends": dossier.trends,
        "records": dossier.records,
        "gate": dossier.gate.as_ref().map(gate),
    });
    data["shared"] = shared.values.into();
    data["evidence"] = evidence(dossier, MOST_BYTES.saturating_sub(size(&data)).max(FEWEST_BYTES));

    let modules: String =
        modules.iter().map(|(name, code)| format!("'./{name}': (exports, require) => {{\n{code}}},\n")).collect();
    let (outcome, headline, data) = (word(heading.outcome), dossier.headline(), embedded(&data));
    let (run, receipt) = (&heading.run_id, &heading.receipt);
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<link rel="icon" href="data:,">
<title>truegreen: {outcome}, run {run}</title>
<style>{STYLE}</style>
</head>
<body>
<noscript><h1>truegreen: {outcome}</h1><p>{headline} Receipt: {receipt}</p><p>The rest of this report needs JavaScript.</p></noscript>
<script type="application/json" id="data">{data}</script>
<script>{{
const modules = {{{modules}}}, loaded = {{}};
const require = (name) => loaded[name] ?? (modules[name]((loaded[name] = {{}}), require), loaded[name]);
require('./main');
}}</script>
</body>
</html>
"#
    )
}
