//! The HTTP APIs, and the exchange that they share.

pub mod anthropic;
pub mod client;
pub mod openai;
mod retry;

use std::time::Instant;

use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{RequestBuilder, StatusCode, Url};
use serde_json::Value;

use crate::failure::{Attempt, Cause, Failure};
use crate::variables::variable;
use crate::{Request, limits};

/// A reply is tiny, but a model's reasoning counts against the same limit.
const MOST_OUTPUT_TOKENS: u32 = 16_000;

/// Both APIs send these with the status of a rate limit.
const QUOTA_CODES: [&str; 6] = [
    "credit_balance_exhausted",
    "enforced_spend_limit_reached",
    "insufficient_quota",
    "organization_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
    "project_spend_limit_exceeded",
];

/// `path` under the address in the variable `name`, or under `default`.
fn endpoint(request: &Request, name: &str, default: &str, path: &str) -> Attempt<Url> {
    let base = Url::parse(variable(request.variables, name).unwrap_or(default)).ok();
    let mut url = base
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| Cause::Unreachable.because(format!("{name} must start with http:// or https://")))?;
    url.set_path(&format!("{}/{path}", url.path().trim_end_matches('/')));
    Ok(url)
}

fn key_header(name: &str, value: &str) -> Attempt<HeaderValue> {
    let mut header = HeaderValue::from_str(value)
        .map_err(|_| Cause::NoKey.because(format!("{name} holds a line break or another control character")))?;
    header.set_sensitive(true);
    Ok(header)
}

/// Posts JSON and returns the JSON of a successful response, trying again where that may help.
async fn post(request: &Request<'_>, url: Url, headers: HeaderMap, body: &Value) -> Attempt<Value> {
    // The rest of an address may hold a password.
    let origin = url.origin().ascii_serialization();
    let client = client::for_url(&url, request.variables)?;
    let exchange = async {
        let mut retries = 0;
        loop {
            let post = client.post(url.clone()).headers(headers.clone()).header(CONTENT_TYPE, "application/json");
            let (failure, wait) = match send(post.body(body.to_string()), &origin).await {
                Ok((status, _, body)) if status.is_success() => return parse(&body),
                Ok((status, headers, body)) => {
                    let failure = explain(status, &body);
                    let wait = retry::after_response(failure.cause, &headers, retries);
                    (failure, wait)
                }
                Err(failure) if failure.cause == Cause::Unreachable => (failure, Some(retry::backoff(retries))),
                Err(failure) => return Err(failure),
            };
            // Waiting into the deadline would only trade the real cause for a timeout.
            let time_left = request.deadline.saturating_duration_since(Instant::now());
            match wait.filter(|&wait| retries < retry::MOST_RETRIES && wait < time_left) {
                Some(wait) => tokio::time::sleep(wait).await,
                None => return Err(failure),
            }
            retries += 1;
        }
    };
    limits::in_time(request, exchange).await
}

async fn send(post: RequestBuilder, origin: &str) -> Attempt<(StatusCode, HeaderMap, Vec<u8>)> {
    let unreachable = |error| Cause::Unreachable.because(format!("{origin}: {}", root_cause(error)));
    let mut response = post.send().await.map_err(unreachable)?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
        limits::append(&mut body, &chunk)?;
    }
    Ok((response.status(), response.headers().clone(), body))
}

fn root_cause(error: reqwest::Error) -> String {
    truegreen_evidence::text::root_cause(&error.without_url())
}

fn parse(body: &[u8]) -> Attempt<Value> {
    let not_json = |_| Cause::Garbled.because(format!("the response is not JSON: {}", String::from_utf8_lossy(body)));
    serde_json::from_slice(body).map_err(not_json)
}

fn explain(status: StatusCode, body: &[u8]) -> Failure {
    let number = status.as_u16();
    if status.is_redirection() {
        return Cause::Rejected
            .because(format!("HTTP {number}: a redirect is not followed, as the key would go along"));
    }
    let error = &serde_json::from_slice::<Value>(body).unwrap_or_default()["error"];
    let codes = [&error["type"], &error["code"], &error["details"]["error_code"]];
    let is_quota = codes.into_iter().filter_map(Value::as_str).any(|code| QUOTA_CODES.contains(&code));
    let cause = if is_quota { Cause::OutOfQuota } else { Cause::of_status(number.into()) };
    let said = error["message"].as_str().map_or_else(|| String::from_utf8_lossy(body), Into::into);
    cause.because(format!("HTTP {number}: {said}"))
}
