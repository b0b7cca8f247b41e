//! What `js/browser` says of a page. It holds cookies' values, and is never stored.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;
use url::Url;

/// Something that was read, or why it could not be.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Attempt<T> {
    pub value: Option<T>,
    pub error: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Opened {
    /// Why it never began to show, in Chromium's words.
    pub error: Option<String>,
    /// After its redirects.
    pub url: String,
    pub status: Option<u16>,
    pub content_type: Option<String>,
    pub is_loaded: bool,
    /// Its scripts let others run.
    pub is_responsive: bool,
    /// The requests that were still open.
    pub pending: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Facts {
    pub document: Attempt<Document>,
    /// How long after it was asked for the page was read, and the requests that were still open then.
    pub read_at_ms: u64,
    pub pending: Vec<String>,
    pub said: Vec<Said>,
    pub requests: Vec<Request>,
    /// The browser's, after the load.
    pub cookies: Vec<Cookie>,
    pub audits: Vec<FrameAudit>,
    /// axe-core's rules that the page is too large for.
    pub skipped_rules: Vec<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    pub title: String,
    pub heading: String,
    pub descriptions: Vec<String>,
    pub canonicals: Vec<String>,
    /// These three are from `<meta>`.
    pub robots: Vec<String>,
    pub policies: Vec<String>,
    pub referrer_policies: Vec<String>,
    /// What a fragment can name.
    pub anchors: HashSet<String>,
    /// Something like a cookie banner shows.
    pub asks_consent: bool,
    /// A script hears of changes to the fragment.
    pub watches_hash: bool,
    pub links: Vec<Link>,
    /// What it names with `http:`.
    pub insecure: Vec<Insecure>,
    pub images: Vec<Image>,
    /// The addresses of what held up its first paint.
    pub blocking: Vec<String>,
    pub vitals: BTreeMap<String, Vital>,
    pub pixel_ratio: f64,
    pub elements: usize,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Link {
    pub url: String,
    /// As it is written.
    pub href: String,
    pub text: String,
    /// A script takes its click, as with a tab.
    pub is_scripted: bool,
    /// A script makes a POST or a DELETE of it.
    pub changes: bool,
    pub is_download: bool,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Insecure {
    pub url: String,
    pub tag: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Image {
    pub url: String,
    pub natural: [f64; 2],
    pub shown: [f64; 2],
}

#[derive(Debug, Clone, Deserialize)]
pub struct Vital {
    pub value: f64,
    pub element: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Said {
    /// `exception`, `error` or `warning`.
    pub kind: String,
    pub text: String,
    pub url: String,
    pub line: u32,
    pub column: u32,
    pub at_ms: u64,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Request {
    pub url: String,
    pub method: String,
    /// Playwright's resource type.
    #[serde(rename = "type")]
    pub kind: String,
    pub is_of_main_frame: bool,
    pub at_ms: u64,
    pub status: Option<u16>,
    pub headers: Vec<Header>,
    /// Of its body, as it was sent.
    pub bytes: u64,
    pub failure: Option<String>,
}

impl Request {
    pub fn headers<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.headers.iter().filter(move |it| it.name.eq_ignore_ascii_case(name)).flat_map(|it| it.value.lines())
    }

    /// All its values, in lower case.
    pub fn header(&self, name: &str) -> String {
        self.headers(name).collect::<Vec<_>>().join(", ").trim().to_lowercase()
    }

    pub fn is_the_page(&self) -> bool {
        self.kind == "document" && self.is_of_main_frame
    }
}

#[derive(Debug, Clone, Deserialize)]
pub struct Header {
    pub name: String,
    pub value: String,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Cookie {
    pub name: String,
    pub value: String,
    /// With a dot before it where it is for subdomains too.
    pub domain: String,
    pub path: String,
    pub secure: bool,
}

impl Cookie {
    pub fn is_for(&self, url: &Url) -> bool {
        let host = url.host_str().unwrap_or_default();
        let is_its_host = host == self.domain.trim_start_matches('.')
            || (self.domain.starts_with('.') && host.ends_with(&self.domain));
        let is_safe = !self.secure || url.scheme() == "https" || truegreen_evidence::address::is_loopback(url);
        is_its_host && is_safe && url.path().starts_with(&self.path)
    }
}

#[derive(Debug, Default, Deserialize)]
pub struct FrameAudit {
    /// None for the page itself.
    pub url: Option<String>,
    #[serde(flatten)]
    pub audit: Attempt<Audit>,
}

#[derive(Debug, Default, Deserialize)]
pub struct Audit {
    pub violations: Vec<Violation>,
    pub undecided: usize,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Violation {
    pub rule: String,
    pub impact: String,
    pub is_best_practice: bool,
    pub help: String,
    pub help_url: String,
    pub selector: String,
    pub html: String,
    /// What each of the rule's tests missed.
    pub mends: Vec<String>,
    pub colours: Option<String>,
    pub element: Culprit,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Culprit {
    pub tag: String,
    pub attributes: BTreeMap<String, String>,
    pub text: String,
}
