//! An attempt's steps, requests and errors, from what its worker heard.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use truegreen_evidence::address::is_loopback;
use truegreen_evidence::pack::{Pack, PackMessage, PackRequest, PackStep};
use truegreen_evidence::paths::relative;
use truegreen_evidence::text::shorten;
use truegreen_evidence::{REDACTED, Redactor};
use truegreen_page::site::site;
use url::Url;

/// Also what is too short for the redactor, and a value that is typed a key at a time.
static TYPES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?s)^((?:Fill|Type|Insert) ").{1,3}(")|^(Press ").(")"#).expect("valid"));

/// `Trail` in `js/playwright/messages.ts`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Trail {
    steps: Vec<Step>,
    steps_left_out: usize,
    heard: Option<Heard>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Step {
    id: String,
    title: String,
    depth: u32,
    at: Place,
    duration_ms: Option<u64>,
    #[serde(default)]
    failed: bool,
}

#[derive(Deserialize)]
struct Place {
    file: PathBuf,
    line: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Heard {
    requests: Vec<Exchange>,
    requests_left_out: usize,
    complaints: Vec<Complaint>,
    complaints_left_out: usize,
    had_page: bool,
}

#[derive(Deserialize)]
struct Exchange {
    step: Option<String>,
    method: String,
    url: String,
    kind: String,
    status: Option<u16>,
    error: Option<String>,
    #[serde(default)]
    mocked: bool,
}

#[derive(Deserialize)]
struct Complaint {
    step: Option<String>,
    text: String,
    url: Option<String>,
    uncaught: bool,
    times: u32,
}

impl Exchange {
    fn redacted(&self, redactor: &Redactor) -> PackRequest {
        PackRequest {
            method: shorten(&redactor.redact(&self.method), 20),
            url: shorten(&redactor.redact(&self.url), 300),
            kind: self.kind.clone(),
            status: self.status,
            error: self.error.as_ref().map(|error| shorten(&redactor.redact(error), 200)),
            mocked: self.mocked,
            ..PackRequest::default()
        }
    }
}

impl Complaint {
    fn redacted(&self, redactor: &Redactor) -> PackMessage {
        let url = self.url.as_ref().map(|url| shorten(&redactor.redact(url), 200));
        let text = shorten(redactor.redact(&self.text).trim(), 500);
        PackMessage { text, url, uncaught: self.uncaught, times: self.times, ..PackMessage::default() }
    }
}

impl Trail {
    /// None if its worker was not heard to its end.
    pub fn had_page(&self) -> Option<bool> {
        self.heard.as_ref().map(|heard| heard.had_page)
    }

    /// Whether its last step is the only one that failed, so that the page is still as that step saw it.
    pub fn ends_at_its_failure(&self) -> bool {
        self.steps
            .split_last()
            .is_some_and(|(last, rest)| last.failed && !rest.iter().any(|step| step.failed && step.depth >= last.depth))
    }

    /// The signatures of the requests that failed and the errors.
    pub fn troubles(&self, redactor: &Redactor) -> Vec<String> {
        let Some(heard) = &self.heard else { return Vec::new() };
        let failed = heard.requests.iter().filter(|it| !it.mocked && (it.error.is_some() || it.status >= Some(400)));
        let errors = heard.complaints.iter().map(|it| it.redacted(redactor).signature());
        failed.map(|it| it.redacted(redactor).signature()).chain(errors).collect()
    }

    pub(super) fn fill(&self, pack: &mut Pack, root: &Path, redactor: &Redactor) {
        let numbered = self.steps.iter().zip(self.steps_left_out + 1..);
        let ids: HashMap<&String, String> =
            numbered.map(|(step, number)| (&step.id, format!("step-{number}"))).collect();
        let step = |step: &Step| {
            let title = TYPES.replace(step.title.trim(), format!("${{1}}${{3}}{REDACTED}${{2}}${{4}}"));
            PackStep {
                id: ids[&step.id].clone(),
                title: shorten(&redactor.redact(&title), 240),
                depth: step.depth,
                at: format!("{}:{}", relative(&step.at.file, root), step.at.line),
                duration_ms: step.duration_ms,
                failed: step.failed,
            }
        };
        pack.steps = self.steps.iter().map(step).collect();
        pack.leave_out("steps", self.steps_left_out);
        let Some(heard) = &self.heard else { return };

        let id_of = |step: &Option<String>| ids.get(step.as_ref()?).cloned();
        let documents = heard.requests.iter().filter(|it| it.kind == "document").map(|it| &it.url).take(1);
        let own: Vec<Url> =
            documents.chain(pack.page.as_ref().map(|it| &it.url)).flat_map(|it| Url::parse(it)).collect();
        let own: Vec<&str> = own.iter().filter_map(site).collect();
        let is_foreign = |url: Url| !is_loopback(&url) && site(&url).is_some_and(|site| !own.contains(&site));
        let request = |(it, number): (&Exchange, u32)| PackRequest {
            id: format!("request-{number}"),
            step: id_of(&it.step),
            third_party: it.kind != "request" && !own.is_empty() && Url::parse(&it.url).is_ok_and(is_foreign),
            ..it.redacted(redactor)
        };
        let message = |(it, number): (&Complaint, u32)| PackMessage {
            id: format!("console-{number}"),
            step: id_of(&it.step),
            ..it.redacted(redactor)
        };
        pack.requests = heard.requests.iter().zip(1..).map(request).collect();
        pack.console = heard.complaints.iter().zip(1..).map(message).collect();
        pack.leave_out("requests", heard.requests_left_out);
        pack.leave_out("console", heard.complaints_left_out);
    }
}
