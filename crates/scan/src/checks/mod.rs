//! The nine checks. Each reads the facts of one load, and says what it found and what it could not see.

mod accessibility;
mod console;
mod cookies;
mod headers;
pub mod links;
mod mixed_content;
pub mod performance;
mod seo;
pub mod weight;

use std::collections::HashMap;

use truegreen_evidence::address::is_loopback;
use truegreen_evidence::text::{shorten, some_of};
use truegreen_evidence::{Digest, Location};
use truegreen_page::site::site;
use url::Url;

use self::links::LinkChecker;
use crate::facts::{Cookie, Document, Facts, Request};
use crate::finding::{Check, PageFinding, Severity};
use crate::net::Barrier;
use crate::report::{CheckResult, CheckStatus};
use crate::stable;

/// Of the elements that share a finding.
const MOST_SELECTORS: usize = 20;

/// One page that loaded.
pub struct Subject {
    /// After its redirects.
    pub url: Url,
    pub facts: Facts,
    /// Its host is this machine, or on a private network.
    pub is_local: bool,
    /// Its `load` event never came.
    pub is_unfinished: bool,
    /// The cookies that the visit began with. None where it had no stored login.
    pub stored: Option<Vec<Cookie>>,
    /// Why each request that had no connection had none.
    pub barriers: HashMap<String, Barrier>,
    pub has_reached_the_internet: bool,
}

impl Subject {
    fn response(&self) -> Option<&Request> {
        self.facts.requests.iter().rfind(|request| {
            request.is_the_page() && request.status.is_some_and(|status| !(300..400).contains(&status))
        })
    }

    fn is_own(&self, url: &str) -> bool {
        Url::parse(url).is_ok_and(|url| site(&url) == site(&self.url) || (is_loopback(&url) && is_loopback(&self.url)))
    }

    fn is_secure(&self) -> bool {
        self.url.scheme() == "https"
    }

    /// Its modules come unbundled, and with none of the headers of the real server.
    fn is_served_by_a_bundler(&self) -> bool {
        const SIGNS: [&str; 7] = [
            "/@vite/client",
            "webpack-hmr",
            "webpack-dev-server",
            "/_next/static/development/",
            "hmr-client",
            "hot-update",
            "/@react-refresh",
        ];
        self.is_local && self.facts.requests.iter().any(|request| SIGNS.iter().any(|sign| request.url.contains(sign)))
    }

    /// For a message: the path, where it is the page's own.
    fn short(&self, url: &str) -> String {
        let own = url.strip_prefix(&self.url.origin().ascii_serialization()).filter(|rest| rest.starts_with('/'));
        shorten(own.unwrap_or(url), 150)
    }

    fn lasting(&self, url: &str) -> String {
        stable::address_of(url, &self.url)
    }
}

/// A finding before it has its page and its id.
#[derive(Debug, Default)]
struct Draft {
    /// What tells it from others of its code. With none, it is about the page itself.
    anchor: Option<String>,
    location: Option<Location>,
    selector: Option<String>,
    subject: Option<String>,
    message: String,
    /// The steps after opening the page.
    steps: Vec<String>,
    help: String,
    seen_at_ms: Option<u64>,
    /// It makes no sense on a development server.
    is_set_aside: bool,
}

impl Draft {
    fn new(message: impl Into<String>, step: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), steps: vec![step.into()], help: help.into(), ..Self::default() }
    }

    /// It is one finding, however many pages have it.
    fn about(self, anchor: impl Into<String>, subject: impl Into<String>) -> Self {
        Self { anchor: Some(anchor.into()), subject: Some(subject.into()), ..self }
    }
}

/// What one check writes down.
struct Notes<'a> {
    check: Check,
    page: &'a Subject,
    drafts: Vec<(String, Severity, Draft)>,
    status: CheckStatus,
    remarks: Vec<String>,
}

impl<'a> Notes<'a> {
    fn find(&mut self, code: &str, severity: Severity, draft: Draft) {
        self.drafts.push((code.to_owned(), severity, draft));
    }

    /// Something was not seen, so that finding nothing is no clean result.
    fn gap(&mut self, remark: impl Into<String>) {
        self.end_as(CheckStatus::Partial, remark);
    }

    fn end_as(&mut self, status: CheckStatus, remark: impl Into<String>) {
        self.status = self.status.max(status);
        self.remarks.push(remark.into());
    }

    /// Without it, the check is not run.
    fn document(&mut self) -> Option<&'a Document> {
        let document = &self.page.facts.document;
        if document.value.is_none() {
            self.end_as(
                CheckStatus::NotRun,
                format!("The page could not be read: {}.", document.error.as_deref().unwrap_or("it was gone")),
            );
        }
        document.value.as_ref()
    }
}

#[derive(Debug, Default)]
pub struct Judged {
    pub checks: Vec<CheckResult>,
    pub findings: Vec<PageFinding>,
    pub set_aside: Vec<PageFinding>,
}

/// `redact` takes secrets out of all that the page said, before any id is made of it.
pub fn judge(page: &Subject, checks: &[Check], links: &LinkChecker, redact: &mut dyn FnMut(&str) -> String) -> Judged {
    let mut judged = Judged::default();
    let awaited: Vec<String> =
        page.facts.pending.iter().filter(|url| page.is_own(url)).map(|url| page.short(url)).collect();
    for &check in checks {
        let mut notes = Notes { check, page, drafts: Vec::new(), status: CheckStatus::Ran, remarks: Vec::new() };
        match check {
            Check::Console => console::check(page, &mut notes),
            Check::Links => links.check(page, &mut notes),
            Check::Accessibility => accessibility::check(page, &mut notes),
            Check::Performance => performance::check(page, &mut notes),
            Check::Seo => seo::check(page, &mut notes),
            Check::SecurityHeaders => headers::check(page, &mut notes),
            Check::Cookies => cookies::check(page, &mut notes),
            Check::MixedContent => mixed_content::check(page, &mut notes),
            Check::Weight => weight::check(page, &mut notes),
        }
        if page.is_unfinished && check != Check::SecurityHeaders {
            notes.gap("The page had not finished loading.");
        } else if !awaited.is_empty() && check != Check::SecurityHeaders {
            notes.gap(format!("The page was still waiting for {}.", some_of(&awaited)));
        }
        notes.write_to(&mut judged, redact);
    }
    judged
}

impl Notes<'_> {
    fn write_to(self, judged: &mut Judged, redact: &mut dyn FnMut(&str) -> String) {
        let Self { check, page, .. } = self;
        let (url, before) = (redact(page.url.as_str()), judged.findings.len());
        let is_of_the_server = matches!(check, Check::Performance | Check::Weight | Check::SecurityHeaders);
        for (code, severity, draft) in self.drafts {
            let anchor = redact(&draft.anchor.unwrap_or_else(|| stable::address(&page.url, &page.url)));
            let id = Digest::of_parts([check.name(), &code, &anchor]).short().to_owned();
            let is_set_aside =
                draft.is_set_aside || (is_of_the_server && code != "poor-cls" && page.is_served_by_a_bundler());
            let list = if is_set_aside { &mut judged.set_aside } else { &mut judged.findings };
            if let Some(same) = list.iter_mut().rfind(|finding| finding.id == id) {
                same.count += 1;
                if let Some((all, own)) =
                    same.selector.as_mut().zip(draft.selector).filter(|_| same.count <= MOST_SELECTORS)
                {
                    let own = redact(&own);
                    all.extend((!all.split(", ").any(|known| known == own)).then(|| format!(", {own}")));
                }
                continue;
            }
            let location = draft.location.unwrap_or_else(|| Location::start_of(&url));
            list.push(PageFinding {
                id,
                check,
                code,
                severity,
                location: Location { file: redact(&location.file), ..location },
                selector: draft.selector.map(|selector| redact(&selector)),
                subject: draft.subject.map(|subject| shorten(&redact(&subject), 500)),
                message: shorten(&redact(&draft.message), 500),
                steps: [format!("Open {url}.")]
                    .into_iter()
                    .chain(draft.steps.iter().map(|step| redact(step)))
                    .collect(),
                help: redact(&draft.help),
                pages: vec![url.clone()],
                count: 1,
                seen_at_ms: draft.seen_at_ms.or(Some(page.facts.read_at_ms)),
                status: None,
            });
        }
        let remarks = self.remarks.iter().map(|remark| redact(remark)).collect();
        judged.checks.push(CheckResult {
            check,
            status: self.status,
            findings: judged.findings.len() - before,
            remarks,
        });
    }
}

fn kilobytes(bytes: u64) -> String {
    if bytes >= 1_000_000 { format!("{:.1} MB", bytes as f64 / 1e6) } else { format!("{} kB", bytes / 1_000) }
}

#[cfg(test)]
mod tests;
