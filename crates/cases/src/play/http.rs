//! The `http` step. It passes the same guard as a page's requests.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Method;
use reqwest::header::{HeaderMap, SET_COOKIE};
use tokio::runtime::Runtime;
use truegreen_evidence::text::{seconds, shorten};
use truegreen_evidence::{FailureClass, Level, Reason, is_secret_name};
use truegreen_providers::http_client;
use url::{Url, form_urlencoded};

use super::judge::MOST_QUOTED;
use super::program::MOST_BYTES;
use super::{BETWEEN_LOOKS, Played, Player, final_halt, halt};
use crate::placeholders::pieces;
use crate::tree::Node;

const TIME_FOR_A_REQUEST: Duration = Duration::from_secs(30);
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

#[derive(Debug, Clone)]
pub struct Request {
    pub method: String,
    pub url: Url,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
}

pub enum Ruling {
    /// With all the headers that it is to have, where they are not those that it has.
    Pass(Option<Vec<(String, String)>>),
    Stop {
        request: String,
        why: String,
        help: String,
    },
}

pub struct Answer {
    pub status: u16,
    headers: HeaderMap,
    pub body: String,
}

impl Answer {
    pub fn header(&self, name: &str) -> Option<String> {
        let values: Vec<_> =
            self.headers.get_all(name).iter().map(|it| String::from_utf8_lossy(it.as_bytes())).collect();
        (!values.is_empty()).then(|| values.join(", "))
    }

    pub fn words(&self) -> String {
        if self.body.trim().is_empty() {
            String::new()
        } else {
            format!("The answer was:\n{}", shorten(self.body.trim(), MOST_QUOTED))
        }
    }
}

#[derive(Default)]
pub struct Client {
    pub answer: Option<Answer>,
    /// What is unexamined is a request, and no command.
    pub is_unexamined: bool,
    /// By origin and name.
    cookies: BTreeMap<(String, String), String>,
    by_origin: BTreeMap<String, reqwest::Client>,
    runtime: Option<Runtime>,
}

impl Drop for Client {
    // Dropping it would wait for a name look-up, which cannot be cancelled.
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

async fn send(
    client: reqwest::Client,
    Request { method, url, headers, body }: Request,
) -> Result<Answer, (FailureClass, String)> {
    let trouble = |error: reqwest::Error| {
        let class = if error.is_builder() { FailureClass::Load } else { FailureClass::Environment };
        (class, truegreen_evidence::text::root_cause(&error.without_url()))
    };
    let request = client.request(Method::from_bytes(method.as_bytes()).unwrap_or_default(), url);
    let request = headers.iter().fold(request, |request, (name, value)| request.header(name, value));
    let mut response =
        body.into_iter().fold(request, |request, body| request.body(body)).send().await.map_err(trouble)?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(trouble)? {
        body.extend_from_slice(&chunk);
        if body.len() > MOST_BYTES {
            return Err((FailureClass::Assertion, format!("its body passed the limit of {} MB", MOST_BYTES >> 20)));
        }
    }
    let body = truegreen_evidence::text::decode(&body).into_owned();
    Ok(Answer { status: response.status().as_u16(), headers: response.headers().clone(), body })
}

impl Player<'_> {
    /// A value is one part of a path or a query. Only before the path begins does it stand as it is.
    pub(super) fn address(&self, step: &Node) -> Played<Url> {
        let node = step.get("url").unwrap_or(step);
        let escape = |value: String, before: &str| {
            let has_path = before.split_once("://").map_or(before, |(_, rest)| rest).contains(['/', '?', '#']);
            if has_path {
                utf8_percent_encode(&value, ESCAPED).to_string()
            } else {
                value.trim().trim_end_matches('/').to_owned()
            }
        };
        let text = self.variables.fill(&pieces(node.as_text().unwrap_or_default()), node, escape)?;
        let base = self.variables.base_url().and_then(|base| Url::parse(base).ok());
        Url::options().base_url(base.as_ref()).parse(&text).map_err(|error| {
            let help = if base.is_none() {
                " Give the whole address, or a `base_url` in the case, in a profile or in Playwright's config."
            } else {
                ""
            };
            halt(FailureClass::Environment, node, format!("{text:?} is no address: {error}.{help}"))
        })
    }

    fn compose(&mut self, step: &Node) -> Played<Request> {
        let (url, mut headers) = (self.address(step)?, self.variables.pairs(step, "headers")?);
        let (kind, body) = match (step.get("json"), step.get("form")) {
            (Some(json), _) => (Some("application/json"), Some(self.variables.json(json)?.to_string())),
            (_, Some(_)) => {
                let form = form_urlencoded::Serializer::new(String::new())
                    .extend_pairs(self.variables.pairs(step, "form")?)
                    .finish();
                (Some("application/x-www-form-urlencoded"), Some(form))
            }
            _ => (None, self.variables.text(step, "body")?),
        };
        let origin = url.origin().ascii_serialization();
        let cookies = self.web.cookies.iter().filter(|((of, _), _)| *of == origin);
        let cookies = cookies.map(|((_, name), value)| format!("{name}={value}")).collect::<Vec<_>>().join("; ");
        for (name, value) in [("content-type", kind.unwrap_or_default()), ("cookie", &cookies)] {
            if !value.is_empty() && !headers.iter().any(|(given, _)| given.eq_ignore_ascii_case(name)) {
                headers.push((name.to_owned(), value.to_owned()));
            }
        }
        let fields = ["json", "form"].into_iter().filter_map(|key| step.get(key)).flat_map(Node::named);
        let fields = fields.filter_map(|(name, node)| Some((name.to_owned(), self.variables.plain(node).ok()?)));
        for (name, value) in fields.chain(headers.clone()).collect::<Vec<_>>() {
            if is_secret_name(&name) || ["authorization", "cookie"].contains(&name.to_lowercase().as_str()) {
                [&value, value.rsplit(' ').next().unwrap_or_default()].into_iter().for_each(|it| self.hide(it));
            }
        }
        Ok(Request { method: step.text("method").unwrap_or("GET").to_uppercase(), url, headers, body })
    }

    pub(super) fn request(&mut self, step: &Node) -> Played {
        self.web.answer = None;
        let mut request = self.compose(step)?;
        match self.setting.guard.as_ref().map(|guard| guard(&request)) {
            Some(Ruling::Pass(Some(headers))) => request.headers = headers,
            Some(Ruling::Stop { request, why, help }) => {
                let message = format!("{request} was stopped before it left, because {why}.");
                self.account
                    .reasons
                    .push(Reason::new("request-stopped", Level::Block, &message, help).at(step.at.clone(), &request));
                return Err(final_halt(FailureClass::Environment, step, message));
            }
            _ => {}
        }
        let (method, url) = (request.method.clone(), request.url.clone());
        let (origin, line) = (
            url.origin().ascii_serialization(),
            format!("{method} {}", &url[url::Position::BeforePath..url::Position::AfterPath]),
        );
        let answer = self.exchange(step, request, &origin)?;
        self.trail.sent(&method, url.as_str(), answer.as_ref().map(|it| it.status).map_err(|(_, why)| why.as_str()));
        let answer =
            answer.map_err(|(class, why)| halt(class, step, format!("{line} got no answer from {origin}: {why}.")))?;
        for cookie in answer.headers.get_all(SET_COOKIE).iter().filter_map(|it| it.to_str().ok()) {
            let Some((name, value)) = cookie.split(';').next().and_then(|pair| pair.split_once('=')) else { continue };
            let key = (origin.clone(), name.trim().to_owned());
            let is_gone = value.is_empty()
                || ["max-age=0", "max-age=-", "1970 "].iter().any(|it| cookie.to_lowercase().contains(it));
            _ = if is_gone { self.web.cookies.remove(&key) } else { self.web.cookies.insert(key, value.to_owned()) };
            self.hide(value);
        }
        if answer.status >= 400 {
            let message =
                format!("{line} answered {}, and no `status` check expects that.\n{}", answer.status, answer.words());
            (self.unexamined, self.web.is_unexamined) =
                (Some(halt(FailureClass::Assertion, step, message.trim_end())), true);
        }
        self.web.answer = Some(answer);
        Ok(())
    }

    fn exchange(
        &mut self,
        step: &Node,
        request: Request,
        origin: &str,
    ) -> Played<Result<Answer, (FailureClass, String)>> {
        let unable = |why: String| halt(FailureClass::Environment, step, format!("No request can be sent: {why}."));
        if self.web.runtime.is_none() {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            self.web.runtime = Some(runtime.map_err(|error| unable(error.to_string()))?);
        }
        if !self.web.by_origin.contains_key(origin) {
            self.web
                .by_origin
                .insert(origin.to_owned(), http_client(&request.url, &self.setting.variables).map_err(unable)?);
        }
        let (started, time) = (Instant::now(), self.variables.time(step, "timeout")?.unwrap_or(TIME_FOR_A_REQUEST));
        let mut sending = std::pin::pin!(send(self.web.by_origin[origin].clone(), request));
        let runtime = self.web.runtime.as_ref().expect("it was just made");
        while started.elapsed() < time {
            match runtime.block_on(async { tokio::time::timeout(BETWEEN_LOOKS, &mut sending).await }) {
                Ok(answer) => return Ok(answer),
                Err(_) => self.go_on(step)?,
            }
        }
        Ok(Err((FailureClass::Timeout, format!("{} went by", seconds(time.as_millis() as u64)))))
    }
}
