//! OpenAI's Chat Completions, and the servers that speak it.

use reqwest::Url;
use reqwest::header::{AUTHORIZATION, HeaderMap};
use serde_json::{Value, json};

use super::{MOST_OUTPUT_TOKENS, endpoint, key_header, post};
use crate::failure::{Attempt, Cause};
use crate::variables::variable;
use crate::{Reply, Request, fence};
use truegreen_evidence::address::is_loopback;

pub const KEY: &str = "OPENAI_API_KEY";
pub const BASE_URL: &str = "OPENAI_BASE_URL";

const HOST: &str = "api.openai.com";
const DEFAULT_MODEL: &str = "gpt-6.1-terra";

/// A local model's whole context may be smaller than the usual limit.
const MOST_LOCAL_OUTPUT_TOKENS: u32 = 2_048;

pub async fn ask(request: &Request<'_>) -> Attempt<Reply> {
    let url = endpoint(request, BASE_URL, &format!("https://{HOST}/v1"), "chat/completions")?;
    let mut headers = HeaderMap::new();
    if let Some(key) = variable(request.variables, KEY) {
        headers.insert(AUTHORIZATION, key_header(KEY, &format!("Bearer {key}"))?);
    } else if url.host_str() == Some(HOST) {
        return Err(Cause::NoKey.because(format!("{KEY} is not set")));
    }
    let body = body(request, &url);
    read(&post(request, url, headers, &body).await?)
}

fn body(request: &Request, url: &Url) -> Value {
    let is_local = is_loopback(url) || variable(request.variables, KEY).is_none();
    let mut body = json!({
        "max_completion_tokens": if is_local { MOST_LOCAL_OUTPUT_TOKENS } else { MOST_OUTPUT_TOKENS },
        "messages": [
            { "role": "system", "content": request.question.instructions },
            { "role": "user", "content": request.question.prompt },
        ],
        "response_format": {
            "type": "json_schema",
            "json_schema": { "name": "reply", "strict": true, "schema": request.question.schema },
        },
    });
    // A local server uses the model that it has loaded, and would not know ours.
    if let Some(model) = request.model.or((!is_local).then_some(DEFAULT_MODEL)) {
        body["model"] = model.into();
    }
    body
}

fn read(completion: &Value) -> Attempt<Reply> {
    let choice = &completion["choices"][0];
    let said = |field| choice["message"][field].as_str().filter(|text| !text.is_empty());
    if let Some(refusal) = said("refusal") {
        return Err(Cause::Declined.because(refusal));
    }
    match choice["finish_reason"].as_str() {
        Some("length") => return Err(Cause::Truncated.because("it ran out of output tokens or of context")),
        Some("content_filter") => return Err(Cause::Declined.because("a content filter stopped the reply")),
        _ => {}
    }
    let text =
        said("content").ok_or_else(|| Cause::Garbled.because(format!("the response holds no text: {completion}")))?;
    Ok(Reply {
        // Some compatible servers ignore the response format.
        text: fence::strip(text).into(),
        model: completion["model"].as_str().map(Into::into),
        input_tokens: completion["usage"]["prompt_tokens"].as_u64(),
        output_tokens: completion["usage"]["completion_tokens"].as_u64(),
        cost_usd: None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Question, Service};

    #[test]
    fn the_hosted_api_gets_the_default_model() {
        let request = Request {
            service: Service::Openai,
            model: None,
            variables: &[(KEY.into(), "planted".into())].into(),
            question: &Question { instructions: String::new(), prompt: String::new(), schema: json!({}) },
            deadline: std::time::Instant::now(),
            is_cancelled: &false.into(),
        };
        assert_eq!(body(&request, &format!("https://{HOST}").parse().unwrap())["model"], DEFAULT_MODEL);
    }
}
