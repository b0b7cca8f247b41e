//! A document as an agent needs it: the verdict, the findings grouped by cause, and the next step.

use std::any::Any;
use std::collections::HashMap;

use serde_json::{Map, Value, json};
use truegreen_evidence::CaptureKind;
use truegreen_evidence::pack::Pack;
use truegreen_evidence::text::shorten;
use truegreen_ops::run::RunDocument;
use truegreen_ops::{Context, Document, SourceLines, root_of};

use super::advice;
use crate::render::Page;
use crate::render::findings::grouped;
use crate::terminal::Stream;

/// The lists whose items have a kind and a place.
pub const FINDINGS: [&str; 5] = ["failures", "refusals", "reasons", "findings", "survivors"];

/// A reply has each twice, as text and as structured content.
const TOKENS_OF_PACKS: usize = 1_100;

pub struct Brief {
    pub verdict: String,
    pub fields: Map<String, Value>,
    pub next: Option<String>,
    /// The call that gives more of the lists, given an offset.
    pub again: Option<String>,
    /// Where else there is more.
    pub elsewhere: Option<String>,
    /// One test was asked for, so its messages are wanted whole.
    pub in_full: bool,
    lines: SourceLines,
}

impl Brief {
    pub fn new(tool: &str, input: &Value, document: &dyn Document, context: &Context) -> Self {
        let mut page = Page::new(Stream::Out, false, SourceLines::new(context), root_of(&context.host.cwd));
        let verdict = page.document(document as &dyn Any, false).verdict().map(|line| line.replacen("  ", ": ", 1));
        let mut fields: Map<String, Value> = serde_json::from_str(&document.to_json()).unwrap_or_default();
        let in_full = tool == "result" && input["test"].is_string();
        if let Some(run) = (document as &dyn Any).downcast_ref::<RunDocument>() {
            tell_packs(&mut fields, run);
        }

        match tool {
            "prove" => keep_survivors(&mut fields),
            "confirm" => join_sides(&mut fields),
            "scan" => condense_scan(&mut fields),
            "triage" => condense_groups(&mut fields),
            "gate" => super::release::condense_gate(&mut fields),
            "defect" => super::release::condense_defects(&mut fields),
            _ => {}
        }

        let tests = if in_full { fields.get("tests").cloned() } else { fields.shift_remove("tests") };
        let titles: HashMap<&Value, &Value> =
            tests.iter().filter_map(Value::as_array).flatten().map(|test| (&test["id"], &test["title"])).collect();
        for name in FINDINGS {
            if let Some(Value::Array(findings)) = fields.get_mut(name).filter(|_| !matches!(tool, "scan" | "gate")) {
                *findings = causes(std::mem::take(findings), &titles);
            }
        }
        for detail in ["goals", "decisions"].into_iter().filter(|_| !in_full) {
            fields.shift_remove(detail);
        }
        for noise in ["phases", "reportOnly", "runnerExit"] {
            fields.shift_remove(noise);
        }
        let has_packs = fields.contains_key("packs");
        let whole = Value::Object(fields);
        Self {
            verdict: verdict.unwrap_or_else(|| match whole["total"].is_null() {
                true => "Here it is.".to_owned(),
                false => format!("{} in all.", whole["total"]),
            }),
            next: advice::next(tool, input, &whole),
            again: advice::again(tool, &whole),
            elsewhere: advice::elsewhere(&whole),
            fields: if let Value::Object(fields) = whole { fields } else { Map::new() },
            in_full: in_full && !has_packs,
            lines: SourceLines::new(context),
        }
    }

    pub fn source_line(&self, location: &Value) -> Option<String> {
        self.lines.at(&serde_json::from_value(location.clone()).ok()?).map(|line| shorten(&line, 160))
    }
}

/// As text, which takes half the room.
fn tell_packs(fields: &mut Map<String, Value>, run: &RunDocument) {
    let traces = run.captures.iter().filter(|it| it.what == CaptureKind::Trace && !run.packs.is_empty());
    fields.insert("captures".to_owned(), json!(traces.collect::<Vec<_>>()));
    let told = |pack: &Pack| pack.fitted(TOKENS_OF_PACKS / run.packs.len()).to_words(run.folder());
    fields.insert("packs".to_owned(), run.packs.iter().map(told).collect());
    fields.retain(|name, value| !matches!(name.as_str(), "captures" | "packs") || *value != json!([]));
}

/// Each with its first test, and the number of all.
fn condense_groups(fields: &mut Map<String, Value>) {
    let tests = fields.get("tests").and_then(Value::as_array).cloned().unwrap_or_default();
    let titles: HashMap<&Value, &Value> = tests.iter().map(|test| (&test["id"], &test["title"])).collect();
    for group in fields.get_mut("groups").and_then(Value::as_array_mut).into_iter().flatten() {
        let tests = group["tests"].take();
        (group["test"], group["title"]) = (tests[0].clone(), json!(titles.get(&tests[0])));
        group["count"] = json!(tests.as_array().map(Vec::len));
        for opinion in group["opinions"].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
            opinion.retain(|name, _| !name.ends_with("Digest"));
        }
        group["help"] = advice::in_tools_words(group["help"].as_str().unwrap_or_default()).into();
    }
}

/// What was caught needs no action. The weakest tests' survivors come first, one for each request and mend.
fn keep_survivors(fields: &mut Map<String, Value>) {
    let list = |value: Option<&Value>| value.and_then(Value::as_array).cloned().unwrap_or_default();
    let (faults, tests) = (list(fields.shift_remove("faults").as_ref()), list(fields.get("tests")));
    let ranks: HashMap<&Value, usize> = tests.iter().enumerate().map(|(rank, test)| (&test["id"], rank)).collect();
    let mut survivors: Vec<Value> = faults.into_iter().filter(|fault| fault["result"] == "survived").collect();
    survivors.sort_by_key(|fault| ranks.get(&fault["test"]).copied());
    let brief = |it: Value| json!({ "code": it["kind"], "test": it["test"], "request": it["request"], "location": it["location"], "message": it["message"], "help": it["help"] });
    let idle = tests.iter().filter(|test| test["caughtNothing"] == true).map(|test| test["title"].clone());
    fields.insert("caughtNothing".to_owned(), idle.collect());
    fields.insert("survivors".to_owned(), survivors.into_iter().map(brief).collect());
    fields.shift_remove("endpoints");
}

/// The failures that an agent can act on: those after the fix, or else those that kept it from being tried.
fn join_sides(fields: &mut Map<String, Value>) {
    let [before, after] = ["before", "after"].map(|side| fields.get_mut(side).map(|side| side["failures"].take()));
    let before = before.filter(|_| fields["outcome"] == "inconclusive");
    fields
        .insert("failures".to_owned(), after.filter(|failures| *failures != json!([])).or(before).unwrap_or_default());
}

/// What is new comes first, and of each page only what went wrong or was not seen.
fn condense_scan(fields: &mut Map<String, Value>) {
    let pages = fields.shift_remove("pages").unwrap_or_default();
    let pages = pages.as_array().into_iter().flatten();
    let checks = pages.clone().flat_map(|page| page["checks"].as_array()).flatten();
    let gaps = checks.filter(|check| {
        check["status"] == "partial" || (check["status"] == "not-run" && check["remarks"] != json!([]))
    });
    fields
        .insert("gaps".to_owned(), grouped(gaps, |check| &check["check"]).iter().map(|same| same[0].clone()).collect());
    fields
        .insert("problems".to_owned(), pages.map(|page| page["problem"].clone()).filter(|it| !it.is_null()).collect());
    for noise in ["setAside", "fixed", "mendFirst", "ignoreHttpsErrors"] {
        fields.shift_remove(noise);
    }
    if let Some(Value::Array(findings)) = fields.get_mut("findings") {
        findings.sort_by_key(|finding| finding["status"] == "unchanged");
        for finding in findings.iter_mut().filter_map(Value::as_object_mut) {
            finding.retain(|name, _| !matches!(name.as_str(), "steps" | "pages" | "subject" | "seenAtMs"));
        }
    }
}

pub fn kind_of(finding: &Value) -> &str {
    finding["cause"].as_str().or(finding["class"].as_str()).or(finding["code"].as_str()).unwrap_or_default()
}

/// One for each kind and place, with its `count`: what blocks first, and the largest first.
fn causes(mut findings: Vec<Value>, titles: &HashMap<&Value, &Value>) -> Vec<Value> {
    findings.retain(|finding| finding["level"] != "off");
    let cause = |finding: &Value| {
        // A failure of the surroundings is one failure, wherever each test ran into it.
        let has_a_place = !finding["location"].is_null() && !matches!(kind_of(finding), "environment" | "crash");
        let first_line = || json!(finding["message"].as_str().and_then(|message| message.lines().next()));
        let place = if has_a_place { finding["location"].clone() } else { first_line() };
        match finding.get("request") {
            Some(request) => (finding["help"].to_string(), json!([finding["test"], request])),
            None => (kind_of(finding).to_owned(), place),
        }
    };
    let summed_up = |mut group: Vec<Value>| {
        let (count, mut first) = (group.len(), group.swap_remove(0));
        first["count"] = count.into();
        first["title"] = titles.get(&first["test"]).map_or(Value::Null, |title| (*title).clone());
        if first["help"].is_null() {
            first["help"] = advice::for_failure(&first).into();
        }
        first["accepted"] = Value::Null;
        first
    };
    let mut causes: Vec<Value> = grouped(findings, cause).into_iter().map(summed_up).collect();
    causes.sort_by_key(|cause| cause["level"] == "warn");
    causes
}
