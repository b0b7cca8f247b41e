//! Each run's logs, receipt and packs, in pages that fit a reply.

use std::any::Any;

use serde_json::{Value, json};
use truegreen_evidence::{CaptureKind, IoContext, Problem, Result};
use truegreen_ops::history::HistoryDocument;
use truegreen_ops::run::RunDocument;
use truegreen_ops::{Caller, Context, Host, Stop, invoke};

use super::MOST_REPLY_BYTES;
use super::reply::untrusted;
use crate::render::history::run_cells;

const PREFIX: &str = "truegreen://runs/";
const RUNS_LISTED: u32 = 10;
/// Of the last run.
const PACKS_LISTED: usize = 20;

/// Each with its type and what it holds.
const KINDS: [(&str, &str, &str); 2] = [
    ("logs", "text/plain", "What a run's tests printed. A page ends with the address of the next."),
    ("receipt", "application/json", "A run's signed receipt."),
];

pub fn templates() -> Value {
    let template = |(name, kind, about): (&str, &str, &str)| json!({ "uriTemplate": format!("{PREFIX}{{run}}/{name}"), "name": name, "mimeType": kind, "description": about });
    let pack = json!({ "uriTemplate": format!("{PREFIX}{{run}}/packs/{{test}}"), "name": "pack", "mimeType": "text/plain", "description": "A test's evidence." });
    KINDS.map(template).into_iter().chain([pack]).collect()
}

fn context(host: Host) -> Context {
    Context::new(host, Caller::Agent, Stop::default())
}

fn fetch<T: Any>(operation: &str, input: Value, context: &Context) -> Result<Box<T>> {
    let document: Box<dyn Any> = invoke(operation, input, context)?;
    document.downcast().map_err(|_| Problem::internal("an operation gave another document"))
}

pub fn list(host: Host) -> Result<Value> {
    let context = context(host);
    let history: Box<HistoryDocument> = fetch("history", json!({ "limit": RUNS_LISTED }), &context)?;
    let resources = history.runs.iter().flat_map(|run| {
        let [outcome, when, counts, _] = run_cells(run);
        KINDS.map(|(name, kind, _)| {
            let (id, description) = (&run.run_id, format!("{when}, {outcome}: {counts}"));
            json!({ "uri": format!("{PREFIX}{id}/{name}"), "name": format!("{name} of {id}"), "mimeType": kind, "description": description })
        })
    });
    let mut resources: Vec<Value> = resources.collect();
    if let Ok(run) = fetch::<RunDocument>("result", json!({}), &context) {
        let mut tests: Vec<_> =
            run.captures.iter().filter(|it| it.what == CaptureKind::Pack).map(|it| &it.test).collect();
        tests.dedup();
        let pack = |test| json!({ "uri": format!("{PREFIX}{}/packs/{test}", run.run_id), "name": format!("pack of test {test}"), "mimeType": "text/plain" });
        resources.extend(tests.into_iter().take(PACKS_LISTED).map(pack));
    }
    Ok(json!({ "resources": resources }))
}

pub fn read(uri: &str, host: Host) -> Result<Value> {
    let unknown = || {
        Problem::new("unknown-resource", "There is no such resource.", "`resources/list` names those of the last runs.")
    };
    let parts: Vec<&str> = uri.strip_prefix(PREFIX).ok_or_else(unknown)?.split('/').collect();
    let (address, page) = parts.split_at(parts.len().min(if parts.get(1) == Some(&"packs") { 3 } else { 2 }));
    let page = match page {
        [] => 1,
        [page] => page.parse().map_err(|_| unknown())?,
        _ => return Err(unknown()),
    };
    let (kind, input) = match address {
        [run, "packs", test] => ("text/plain", json!({ "run": run, "test": test, "maxTokens": u32::MAX })),
        [run, name] => (
            KINDS.iter().find(|(known, ..)| known == name).ok_or_else(unknown)?.1,
            json!({ "run": run, "logs": *name == "logs" }),
        ),
        _ => return Err(unknown()),
    };
    let (context, name) = (context(host), address[1..].join("/"));
    let run: Box<RunDocument> = fetch("result", input, &context)?;
    let whole = match &run.logs {
        _ if address[1] == "packs" => run.packs.first().ok_or_else(unknown)?.to_words(run.folder()),
        Some(logs) => {
            let heading = |test: Option<_>| test.map_or("outside the tests".to_owned(), |id| format!("test {id}"));
            logs.iter().map(|log| format!("── {}\n{}\n", heading(log.test.as_ref()), log.text)).collect()
        }
        None => {
            let path = context.host.cwd.join(run.receipt.as_ref().ok_or_else(unknown)?);
            std::fs::read_to_string(&path).could_not("read", &path)?
        }
    };
    let mut pages = pages(&whole).skip(usize::checked_sub(page, 1).ok_or_else(unknown)?);
    let text = pages.next().or((page == 1).then_some("Nothing was printed.")).ok_or_else(unknown)?;
    let mut text = if kind == "text/plain" { untrusted(text) } else { text.to_owned() };
    if pages.next().is_some() {
        text += &format!("\nNext page: {PREFIX}{}/{name}/{}", run.run_id, page + 1);
    }
    Ok(json!({ "contents": [{ "uri": uri, "mimeType": kind, "text": text }] }))
}

/// Cut by what the text may take up once it is marked and written as JSON.
fn pages(mut rest: &str) -> impl Iterator<Item = &str> {
    const ROOM: usize = MOST_REPLY_BYTES - 300;
    std::iter::from_fn(move || {
        let mut taken = 0;
        let is_past = |(at, character): &(usize, char)| {
            let starts_a_mark = rest.as_bytes()[*at..].get(..9).is_some_and(|it| it.eq_ignore_ascii_case(b"untrusted"));
            taken += usize::from(starts_a_mark)
                + if character.is_control() || "\"\\".contains(*character) { 3 } else { character.len_utf8() };
            taken > ROOM
        };
        let end = rest.char_indices().find(is_past).map_or(rest.len(), |(at, _)| at);
        let page;
        (page, rest) = rest.split_at(end);
        Some(page).filter(|page| !page.is_empty())
    })
}
