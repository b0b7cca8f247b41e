//! The latest heal, prove and confirm records, as a report shows them.

use std::collections::HashMap;

use serde_json::Value;
use truegreen_evidence::text::{count, shorten, word};
use truegreen_evidence::{Digest, RecordKind, Result};
use truegreen_report::{Note, RecordCard, Tone};
use truegreen_store::{ExaminedRecord, Store};

use crate::Context;
use crate::heal::Proposal;
use crate::signed::{Signed, records};

const KINDS: [RecordKind; 3] = [RecordKind::Heal, RecordKind::Prove, RecordKind::Confirm];
const MOST_OF_A_KIND: usize = 2;
const RECORDS_READ: usize = 200;
const MOST_NOTES: usize = 30;

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn tone(outcome: &str) -> Tone {
    match outcome {
        "healed" | "nothing-to-heal" | "passed" | "confirmed" => Tone::Good,
        "proposed" | "partial" | "unproven" | "inconclusive" | "" => Tone::Open,
        _ => Tone::Bad,
    }
}

fn of_heal(heal: Proposal) -> (String, Vec<Note>) {
    let summary = format!("{}, {}.", count(heal.edits.len(), "verified edit"), count(heal.refusals.len(), "refusal"));
    let edits = heal.edits.into_iter().map(|it| Note {
        tone: Tone::Good,
        place: it.location.to_string(),
        text: it.why,
        edit: Some([it.before, it.after]),
    });
    let refusals = heal.refusals.into_iter().map(|it| Note {
        tone: Tone::Bad,
        place: it.location.map(|at| at.to_string()).unwrap_or_default(),
        text: format!("Refused ({}): {}", word(it.code), it.message),
        edit: None,
    });
    (summary, edits.chain(refusals).collect())
}

fn of_prove(proof: Value) -> (String, Vec<Note>) {
    let [caught, broke, survived] =
        ["caught", "broke", "survived"].map(|name| proof["counts"][name].as_u64().unwrap_or(0) as usize);
    let titles: HashMap<&str, &str> = items(&proof["tests"]).map(|it| (text(&it["id"]), text(&it["title"]))).collect();
    let survivor = |it: &Value| Note {
        tone: Tone::Bad,
        place: format!("{}:{}", text(&it["location"]["file"]), it["location"]["line"]),
        text: format!("“{}” {}.", titles.get(text(&it["test"])).unwrap_or(&""), text(&it["message"])),
        edit: None,
    };
    let summary = format!("{caught} of {} caught, {survived} survived.", count(caught + broke + survived, "fault"));
    (summary, items(&proof["faults"]).filter(|it| it["result"] == "survived").map(survivor).collect())
}

fn of_confirm(found: Value) -> (String, Vec<Note>) {
    let [before, after] =
        ["before", "after"].map(|side| found[side]["revision"].as_str().unwrap_or("the working tree"));
    let compared = |it: &Value| Note {
        tone: tone(text(&it["outcome"])),
        place: text(&it["file"]).to_owned(),
        text: format!("“{}”: {} before, {} after.", text(&it["title"]), text(&it["before"]), text(&it["after"])),
        edit: None,
    };
    (format!("From {before} to {after}."), items(&found["tests"]).map(compared).collect())
}

pub fn cards(context: &Context, store: &Store, source: &Digest) -> Result<Vec<RecordCard>> {
    let redactor = context.redactor();
    let card = |examined: &ExaminedRecord| {
        let record = &examined.record;
        let (summary, mut notes) = match record.kind {
            RecordKind::Heal => of_heal(Proposal::of_record(examined).ok()?),
            RecordKind::Prove => of_prove(Signed::read(examined)?),
            _ => of_confirm(Signed::read(examined)?),
        };
        notes.truncate(MOST_NOTES);
        let texts = notes.iter_mut().flat_map(|note| note.edit.iter_mut().flatten().chain([&mut note.text]));
        texts.for_each(|text| *text = shorten(&redactor.hide_values(text), 500));
        Some(RecordCard {
            kind: record.kind.name(),
            id: record.id.clone(),
            tone: tone(&record.outcome),
            outcome: record.outcome.clone(),
            created_at: record.created_at.clone(),
            is_of_this_source: record.source == *source,
            summary,
            notes,
        })
    };
    let mut all: Vec<ExaminedRecord> = records(store, &KINDS)?.take(RECORDS_READ).collect();
    all.sort_by_key(|it| it.record.source != *source);
    let of_kind = |kind| all.iter().filter(move |it| it.record.kind == kind).filter_map(card).take(MOST_OF_A_KIND);
    Ok(KINDS.into_iter().flat_map(of_kind).collect())
}
