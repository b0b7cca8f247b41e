//! Judges each request as it is about to leave, by what it is and not by what anyone declared.

mod graphql;
mod route;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;
use std::time::SystemTime;

use regex::Regex;
use serde::{Deserialize, Serialize};
use truegreen_evidence::text::shorten;
use url::{Url, form_urlencoded};

use self::graphql::Operation;
pub(crate) use self::route::{Route, WRITES, has_plain_path};
use crate::Permit;

const READS: [&str; 4] = ["GET", "HEAD", "OPTIONS", "QUERY"];
const OVERRIDING_HEADERS: [&str; 3] = ["x-http-method-override", "x-http-method", "x-method-override"];

static LIVE_PAYMENT_KEY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b[spr]k_live_\w{8}").expect("valid"));
static MULTIPART_METHOD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"name="_method"\r\n\r\n(\w+)"#).expect("valid"));

/// It travels to each process that has a browser.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Guard {
    pub(crate) profile: String,
    pub(crate) read_only: bool,
    pub(crate) origins: Vec<String>,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) harmless: Vec<Route>,
    pub(crate) dropped: Vec<Route>,
    pub(crate) permits: Vec<Permit>,
}

#[derive(Debug, Default, Deserialize)]
pub struct Sent {
    pub method: String,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "ruling", rename_all = "kebab-case")]
pub enum Ruling {
    /// With all the headers that it is to have, where they are not those that it has.
    Pass {
        headers: Option<Vec<(String, String)>>,
    },
    Drop,
    /// `request` names it, with nothing of its query or body.
    Stop {
        request: String,
        why: String,
        help: String,
    },
}

impl Sent {
    /// Frameworks let a form or a header stand for another method.
    fn meant_method(&self, url: &Url) -> String {
        let body = self.body.as_deref().unwrap_or_default();
        let headers =
            self.headers.iter().filter(|(name, _)| OVERRIDING_HEADERS.contains(&name.to_lowercase().as_str()));
        let fields =
            url.query_pairs().chain(form_urlencoded::parse(body.as_bytes())).filter(|(name, _)| name == "_method");
        let in_parts = MULTIPART_METHOD.captures(body).map(|found| found[1].to_owned());
        let meant =
            headers.map(|(_, value)| value.clone()).chain(fields.map(|(_, value)| value.into_owned())).chain(in_parts);
        // A write that calls itself a read is still a write.
        let mut meant =
            meant.map(|method| method.trim().to_uppercase()).filter(|method| WRITES.contains(&method.as_str()));
        meant.find(|method| !method.eq_ignore_ascii_case(&self.method)).unwrap_or_else(|| self.method.to_uppercase())
    }

    fn has_live_payment_key(&self) -> bool {
        let headers = self.headers.iter().map(|(_, value)| value);
        headers.chain(&self.body).chain([&self.url]).any(|text| LIVE_PAYMENT_KEY.is_match(text))
    }
}

fn is_harmless(route: &Route, operations: Option<&[Operation]>) -> bool {
    let is_allowed = |operation: &Operation| {
        operation.is_mutation == Some(false)
            || operation.name.as_ref().is_some_and(|name| route.operations.contains(name))
    };
    !route.is_graphql() || operations.is_some_and(|operations| operations.iter().all(is_allowed))
}

impl Guard {
    pub fn judge(&self, sent: &Sent, now: SystemTime) -> Ruling {
        let Some(url) = Url::parse(&sent.url).ok().filter(|url| url.scheme().starts_with("http")) else {
            return Ruling::Pass { headers: None };
        };
        let origin = url.origin().ascii_serialization();
        let (is_own, method) = (self.origins.contains(&origin), sent.meant_method(&url));
        let pass = || Ruling::Pass { headers: self.headers_for(sent, is_own) };
        if is_own && !self.read_only {
            return pass();
        }
        let in_address = graphql::in_address(&url).filter(|all| all.iter().any(|it| it.is_mutation == Some(true)));
        if READS.contains(&method.as_str()) && in_address.is_none() {
            return pass();
        }
        let in_body = sent.body.as_deref().and_then(graphql::in_body);
        let operations: Option<Vec<Operation>> = match (in_address, in_body) {
            (Some(first), rest) => Some(first.into_iter().chain(rest.unwrap_or_default()).collect()),
            (None, rest) => rest,
        };
        let takes = |route: &&Route| route.takes(&method, &url, is_own);
        if self.harmless.iter().filter(takes).any(|route| is_harmless(route, operations.as_deref())) {
            return pass();
        }
        if self.dropped.iter().any(|route| takes(&route)) {
            return Ruling::Drop;
        }

        let path = shorten(url.path(), 200);
        let (address, profile) = (format!("{origin}{path}"), &self.profile);
        let (why, help) = match self.permits.iter().find(|permit| permit.covers(&method, &url)) {
            _ if self.read_only => {
                let entry = entry_for(&method, if is_own { &path } else { &address }, operations.as_deref());
                let help = format!(
                    "Leave this test out there. If the request changes nothing, list `{entry}` under the profile's \
                     `harmless`; if no test needs it, under `drop`."
                );
                (format!("the profile {profile} is read-only"), help)
            }
            Some(_) if sent.has_live_payment_key() => (
                "it carries a live payment key, and a real payment is always denied".to_owned(),
                "Give the app its payment provider's test keys.".to_owned(),
            ),
            Some(permit) if permit.holds_at(now) => return pass(),
            Some(_) => (
                "its permit has expired".to_owned(),
                "A person can renew it with `truegreen approve permit`.".to_owned(),
            ),
            None => {
                let help = format!(
                    "If that origin is the app's, add it to the profile's `origins`; if no test needs the request, list it \
                     under `drop`. Otherwise a person can run `truegreen approve permit {method} {address} --profile \
                     {profile} --effect KIND --expires 7d`."
                );
                (format!("{origin} is no origin of the profile {profile}, and no permit covers it"), help)
            }
        };
        let named =
            operations.iter().flatten().filter(|it| it.is_mutation != Some(false)).find_map(|it| it.name.as_ref());
        let named = named.map(|name| format!(" ({})", shorten(name, 80))).unwrap_or_default();
        Ruling::Stop { request: format!("{method} {address}{named}"), why, help }
    }

    /// A header that the test set itself stays. One of ours that a redirect carried to another origin goes.
    fn headers_for(&self, sent: &Sent, is_own: bool) -> Option<Vec<(String, String)>> {
        let mut headers = sent.headers.clone();
        for (name, value) in &self.headers {
            if !is_own {
                headers.retain(|(other, its)| !(other.eq_ignore_ascii_case(name) && its == value));
            } else if !headers.iter().any(|(other, _)| other.eq_ignore_ascii_case(name)) {
                headers.push((name.clone(), value.clone()));
            }
        }
        Some(headers).filter(|headers| *headers != sent.headers)
    }
}

/// The narrowest entry of `harmless` that would let a request through.
fn entry_for(method: &str, address: &str, operations: Option<&[Operation]>) -> String {
    let Some(operations) = operations else { return format!("{method} {address}") };
    let names = operations.iter().filter(|it| it.is_mutation != Some(false)).filter_map(|it| it.name.as_ref());
    names.take(3).fold(format!("GraphQL {address}"), |entry, name| format!("{entry} {}", shorten(name, 80)))
}
