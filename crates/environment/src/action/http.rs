//! Sends one request, under the same guard as the tests' own. It follows no redirect.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::time::{Duration, SystemTime};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Method;
use serde_json::Value;
use truegreen_providers::http_client;
use url::Url;

use super::{Doing, MOST_BYTES, Trouble};
use crate::guard::WRITES;
use crate::profile::web_address;
use crate::{Checked, Mistake, Ruling, Sent, template};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub struct Answer {
    pub status: u16,
    pub body: String,
}

/// The method may be left out for GET.
fn method_and_address(line: &str) -> (String, &str) {
    let (method, address) = line.trim().split_once(' ').unwrap_or(("GET", line));
    (method.to_uppercase(), address.trim())
}

pub fn check(line: &str, placeholders: &[String]) -> Checked {
    let (method, address) = method_and_address(line);
    // No test's value may choose the server.
    let path = address
        .split_once("://")
        .map_or(address, |(_, rest)| rest)
        .find('/')
        .map(|at| at + address.find("://").map_or(0, |at| at + 3));
    template::check(&address[..path.unwrap_or(address.len())], &[])?;
    template::check(address, placeholders)?;
    let is_address = address.starts_with('/') || address.contains("${ENV:") || web_address(address).is_ok();
    if is_address && WRITES.iter().chain(&["GET", "HEAD"]).any(|known| *known == method) {
        return Ok(());
    }
    let help = "Write it as in `GET /health` or `POST https://api.example.com/users`.";
    Err(Mistake::new(format!("{line:?} is not a method and an address."), help).under(line))
}

impl Doing<'_> {
    pub fn request(
        &self,
        line: &str,
        headers: &BTreeMap<String, String>,
        json: Option<&Value>,
    ) -> Result<Answer, Trouble> {
        let (method, address) = method_and_address(line);
        let url = self.address(address)?;
        let header = |(name, value): (&String, &String)| {
            Ok((name.clone(), template::fill(value, |it, _| self.text(it))?.trim().to_owned()))
        };
        let mut headers: Vec<(String, String)> = headers.iter().map(header).collect::<Result<_, _>>()?;
        let body =
            json.map(|json| template::fill_json(json, &|it| self.value(it))).transpose()?.map(|json| json.to_string());
        if body.is_some() && !headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-type")) {
            headers.push(("content-type".into(), "application/json".into()));
        }
        let mut sent = Sent { method, url: url.to_string(), headers, body };
        match self.environment.guard.as_ref().map(|guard| guard.judge(&sent, SystemTime::now())) {
            None | Some(Ruling::Pass { headers: None }) => {}
            Some(Ruling::Pass { headers: Some(headers) }) => sent.headers = headers,
            Some(Ruling::Drop) => return Err(Trouble::Denied("the profile drops that request".into())),
            Some(Ruling::Stop { request, why, .. }) => {
                return Err(Trouble::Denied(format!("{request} was stopped: {why}")));
            }
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| Trouble::NotBegun(error.to_string()))?;
        let answer = runtime.block_on(async {
            let cancelled = async {
                while !self.is_cancelled.load(Ordering::SeqCst) {
                    tokio::time::sleep(Duration::from_millis(50)).await;
                }
            };
            tokio::select! {
                answer = self.send(url, sent) => answer,
                _ = tokio::time::timeout(self.timeout, cancelled) => Err(self.out_of_time()),
            }
        });
        // Dropping it would wait for a name look-up, which cannot be cancelled.
        runtime.shutdown_background();
        answer
    }

    fn address(&self, text: &str) -> Result<Url, Trouble> {
        let text = template::fill(text, |placeholder, before| {
            let (value, is_in_query) = (self.text(placeholder)?, before.contains('?'));
            match value.as_str() {
                _ if template::variable_in(placeholder).is_some() && !is_in_query => Ok(value.trim().to_owned()),
                // `DELETE /users/` would mean them all.
                "" | "." | ".." if !is_in_query => {
                    Err(Trouble::NotBegun(format!("`${{{placeholder}}}` names nothing")))
                }
                _ => Ok(utf8_percent_encode(&value, ESCAPED).to_string()),
            }
        })?;
        let url = Url::options().base_url(self.base).parse(&text).ok().filter(|url| url.scheme().starts_with("http"));
        url.ok_or_else(|| {
            Trouble::NotBegun("its address is not whole, and no profile or `baseURL` says where the app is".into())
        })
    }

    async fn send(&self, url: Url, sent: Sent) -> Result<Answer, Trouble> {
        let origin = url.origin().ascii_serialization();
        let trouble = |error: reqwest::Error| {
            let (has_not_begun, error) = (error.is_connect() || error.is_builder(), error.without_url());
            let why = format!("{origin} gave no answer: {}", truegreen_evidence::text::root_cause(&error));
            if has_not_begun { Trouble::NotBegun(why) } else { Trouble::Failed(why) }
        };
        let client = http_client(&url, &self.environment.variables).map_err(Trouble::NotBegun)?;
        let method = Method::from_bytes(sent.method.as_bytes()).unwrap_or_default();
        let request =
            sent.headers.iter().fold(client.request(method, url), |request, (name, value)| request.header(name, value));
        let mut response =
            sent.body.into_iter().fold(request, |request, body| request.body(body)).send().await.map_err(trouble)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(trouble)?.filter(|_| body.len() < MOST_BYTES) {
            body.extend_from_slice(&chunk);
        }
        Ok(Answer { status: response.status().as_u16(), body: String::from_utf8_lossy(&body).into_owned() })
    }
}
