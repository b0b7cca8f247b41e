use std::sync::atomic::Ordering;
use std::time::Duration;

use serde_json::{Value, json};
use truegreen_providers::Service::{self, Anthropic, Openai};

use crate::server::{Response, Server, http};
use crate::{ANSWER, Call, KEY, counts};

const AT_ONCE: &str = "retry-after-ms: 1\r\n";

fn serve(service: Service, responses: impl Into<Vec<Response>>) -> (Call, Server) {
    let server = Server::start(responses.into());
    let call = match service {
        Anthropic => Call::new(service).with("ANTHROPIC_API_KEY", KEY).with("ANTHROPIC_BASE_URL", &server.url),
        _ => Call::new(service).with("OPENAI_API_KEY", KEY).with("OPENAI_BASE_URL", &format!("{}/v1/", server.url)),
    };
    (call, server)
}

fn message(text: &str, stop_reason: &str) -> Response {
    let content = json!([{ "type": "thinking", "thinking": "", "signature": "s" }, { "type": "text", "text": text }]);
    let usage = json!({
        "input_tokens": 100, "cache_read_input_tokens": 20, "cache_creation_input_tokens": null, "output_tokens": 9,
    });
    http(200, "", json!({ "model": "sonnet", "content": content, "stop_reason": stop_reason, "usage": usage }))
}

fn completion(message: Value, finish_reason: &str) -> Response {
    let choice = json!({ "index": 0, "message": message, "finish_reason": finish_reason });
    let usage = json!({ "prompt_tokens": 120, "completion_tokens": 9 });
    http(200, "", json!({ "model": "loaded", "choices": [choice], "usage": usage }))
}

fn completed() -> Response {
    completion(json!({ "role": "assistant", "content": ANSWER, "refusal": null }), "stop")
}

fn error(status: u16, headers: &str, message: &str) -> Response {
    http(status, headers, json!({ "error": { "type": "some_error", "message": message } }))
}

#[test]
fn anthropic_is_asked_for_structured_output() {
    let (call, server) = serve(Anthropic, [message(ANSWER, "end_turn")]);
    let reply = call.ask().unwrap();
    assert_eq!((reply.text.as_str(), reply.model.as_deref()), (ANSWER, Some("sonnet")));
    assert_eq!(counts(&reply), (Some(120), Some(9), None));
    let seen = server.seen.recv().unwrap();
    let key = format!("x-api-key: {KEY}\n");
    for line in ["POST /v1/messages ", &key, "anthropic-version: 2023-06-01", "content-type: application/json"] {
        assert!(seen.head.contains(line), "{}", seen.head);
    }
    let expected = json!({
        "model": "claude-sonnet-5-6",
        "max_tokens": 16_000,
        "system": call.question.instructions,
        "messages": [{ "role": "user", "content": call.question.prompt }],
        "output_config": { "format": { "type": "json_schema", "schema": call.question.schema } },
    });
    assert_eq!(seen.body, expected);
}

#[test]
fn openai_is_asked_for_a_strict_schema() {
    let (call, server) = serve(Openai, [completed()]);
    let call = Call { model: Some("chosen"), ..call }.with("OPENAI_API_KEY", &format!("{KEY}\n"));
    let reply = call.ask().unwrap();
    assert_eq!((reply.text.as_str(), reply.model.as_deref()), (ANSWER, Some("loaded")));
    assert_eq!(counts(&reply), (Some(120), Some(9), None));
    let seen = server.seen.recv().unwrap();
    assert!(seen.head.starts_with("POST /v1/chat/completions "), "{}", seen.head);
    assert!(seen.head.contains(&format!("authorization: Bearer {KEY}\n")));
    assert_eq!(seen.body["model"], "chosen");
    assert_eq!(seen.body["messages"][0], json!({ "role": "system", "content": call.question.instructions }));
    assert_eq!(seen.body["messages"][1], json!({ "role": "user", "content": call.question.prompt }));
    let schema = json!({ "name": "reply", "strict": true, "schema": call.question.schema });
    assert_eq!(seen.body["response_format"], json!({ "type": "json_schema", "json_schema": schema }));
}

#[test]
fn a_local_server_needs_no_key_no_model_and_no_proxy() {
    let (call, server) = serve(Openai, [completed()]);
    let proxy = Server::start(vec![error(400, "", "not through here")]);
    let call = call.with("OPENAI_API_KEY", "").with("HTTP_PROXY", &proxy.url);
    assert_eq!(call.ask().unwrap().text, ANSWER);
    let seen = server.seen.recv().unwrap();
    assert!(!seen.head.contains("authorization") && seen.body.get("model").is_none());
    assert_eq!(Openai.sign_in(&call.variables).unwrap(), "OPENAI_BASE_URL is set");
}

#[test]
fn a_wrong_set_up_is_named_before_anything_is_sent() {
    for (service, prefix) in [(Anthropic, "ANTHROPIC"), (Openai, "OPENAI")] {
        let (key, base) = (format!("{prefix}_API_KEY"), format!("{prefix}_BASE_URL"));
        let (call, server) = serve(service, [completed()]);
        // With this proxy, nothing could leave the machine even if the check broke.
        let unset = Call::new(service).with(&key, " ").with("HTTPS_PROXY", &server.url);
        assert_eq!(service.sign_in(&unset.variables), None);
        assert!(unset.fails("no-key", &key).help.contains(&key));

        assert_eq!(service.sign_in(&call.variables).unwrap(), format!("{key} is set"));
        let call = call.with(&key, &format!("{KEY}\nmore"));
        call.fails("no-key", "line break");
        call.with(&base, "no scheme").fails("unreachable", &base);
        assert_eq!(server.requests(), 0);
    }
}

#[test]
fn only_what_may_pass_is_tried_again_and_at_most_twice() {
    let (no, yes) = ("x-should-retry: false\r\n", "x-should-retry: true\r\nretry-after: 0\r\n");
    let cases = [
        (400, AT_ONCE, "failed", 1),
        (400, yes, "failed", 3),
        (401, AT_ONCE, "refused-key", 1),
        (402, AT_ONCE, "rate-limited", 1),
        (403, AT_ONCE, "refused-key", 1),
        (404, AT_ONCE, "failed", 1),
        (408, AT_ONCE, "failed", 3),
        (409, AT_ONCE, "failed", 3),
        (429, AT_ONCE, "rate-limited", 3),
        (429, "retry-after: 3600\r\n", "rate-limited", 1),
        (500, AT_ONCE, "failed", 3),
        (500, no, "failed", 1),
        (529, AT_ONCE, "failed", 3),
    ];
    for (status, headers, code, requests) in cases {
        let (call, server) = serve(Anthropic, [error(status, headers, "Its own words.")]);
        call.fails(code, &format!("HTTP {status}: Its own words."));
        assert_eq!(server.requests(), requests, "{status} {headers}");
    }
}

#[test]
fn a_retry_can_succeed() {
    let (call, _server) = serve(Openai, [Response::HangUp, error(503, AT_ONCE, "Loading model"), completed()]);
    assert_eq!(call.ask().unwrap().text, ANSWER);
}

#[test]
fn a_spent_quota_is_never_tried_again() {
    let errors = [
        (Openai, json!({ "type": "insufficient_quota", "code": null })),
        (Openai, json!({ "type": "rate_limit_error", "code": "project_spend_limit_exceeded" })),
        (Anthropic, json!({ "type": "rate_limit_error", "details": { "error_code": "enforced_spend_limit_reached" } })),
    ];
    for (service, error) in errors {
        let (call, server) = serve(service, [http(429, "x-should-retry: true\r\n", json!({ "error": error }))]);
        assert!(call.fails("rate-limited", "no quota").help.contains("billing"));
        assert_eq!(server.requests(), 1);
    }
}

#[test]
fn a_server_that_hangs_up_is_named_without_its_password() {
    let (call, server) = serve(Openai, [Response::HangUp]);
    let call = call.with("OPENAI_BASE_URL", &server.url.replace("//", "//me:hunter2@"));
    assert!(!call.fails("unreachable", &server.url).message.contains("hunter2"));
    assert_eq!(server.requests(), 3);
}

#[test]
fn a_reply_that_is_cut_refused_or_garbled_is_no_reply() {
    let cases = [
        (Anthropic, message("{", "max_tokens"), "truncated", "output tokens"),
        (Anthropic, message("{", "model_context_window_exceeded"), "truncated", "context"),
        (Anthropic, message(ANSWER, "refusal"), "declined", "declined to answer."),
        (Anthropic, message("{", "schema_enforcement_failed"), "garbled", "schema"),
        (Anthropic, http(200, "", "[]"), "garbled", "no text"),
        (Openai, completion(json!({ "content": "{" }), "length"), "truncated", "output tokens"),
        (Openai, completion(json!({ "content": null, "refusal": "I cannot." }), "stop"), "declined", "I cannot."),
        (Openai, completion(json!({ "content": null }), "content_filter"), "declined", "filter"),
        (Openai, http(200, "", json!({ "choices": [] })), "garbled", "no text"),
        (Openai, http(200, "", "<h1>Sign in</h1>"), "garbled", "not JSON"),
        (Openai, http(200, "", " ".repeat(4 << 20)), "garbled", "not JSON"),
        (Openai, http(200, "", " ".repeat((4 << 20) + 1)), "garbled", "more than 4 MB"),
    ];
    for (service, response, code, saying) in cases {
        let (call, server) = serve(service, [response]);
        call.fails(code, saying);
        assert_eq!(server.requests(), 1);
    }
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Server::start(vec![message(ANSWER, "end_turn")]);
    let (call, _server) = serve(Anthropic, [http(307, &format!("location: {}\r\n", elsewhere.url), "")]);
    call.fails("failed", "redirect");
    assert_eq!(elsewhere.requests(), 0);
}

#[test]
fn an_echoed_key_is_hidden() {
    serve(Openai, [error(401, "", &format!("Wrong key\n{KEY}"))]).0.fails("refused-key", "Wrong key [$PROVIDER_KEY]");
    // Here the message is cut in the middle of the key.
    serve(Openai, [http(400, "", format!("{}{KEY}", "x".repeat(378)))]).0.fails("failed", "…");
    let reply = serve(Anthropic, [message(&format!("\"{KEY}\""), "end_turn")]).0.ask().unwrap();
    assert_eq!(reply.text, "\"[$PROVIDER_KEY]\"");
}

#[test]
fn silence_ends_at_the_deadline() {
    let (call, _server) = serve(Anthropic, [Response::Silence]);
    Call { time: Duration::from_millis(100), ..call }.fails("timeout", "in time");
}

#[test]
fn silence_ends_on_cancellation() {
    let (call, server) = serve(Openai, [Response::Silence]);
    std::thread::scope(|scope| {
        scope.spawn(|| call.fails("timeout", "cancelled"));
        server.seen.recv().unwrap();
        call.is_cancelled.store(true, Ordering::Relaxed);
    });
    call.fails("timeout", "cancelled");
    assert_eq!(server.requests(), 0);
}
