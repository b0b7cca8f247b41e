use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;
use crate::EffectKind;

const APP: &str = "https://app.test";

fn guard(read_only: bool) -> Guard {
    let routes = |texts: &[&str]| texts.iter().map(|text| Route::parse(text).unwrap()).collect();
    let permit =
        Permit::new("p", "post", "https://pay.test/v1/charges", EffectKind::TestPayment, Duration::from_secs(60));
    Guard {
        profile: "p".into(),
        read_only,
        origins: vec![APP.into()],
        headers: vec![("X-Key".into(), "k".into())],
        harmless: routes(&["POST /login", "post /teams/*/search", "GraphQL /graphql SignIn"]),
        dropped: routes(&["POST https://*.stats.test/**"]),
        permits: vec![permit.unwrap()],
    }
}

fn sent(request: &str, body: &str) -> Sent {
    let (method, address) = request.split_once(' ').unwrap();
    let url = if address.starts_with('/') { format!("{APP}{address}") } else { address.to_owned() };
    Sent { method: method.into(), url, headers: Vec::new(), body: Some(body.into()) }
}

fn word(guard: &Guard, sent: &Sent) -> &'static str {
    match guard.judge(sent, SystemTime::now()) {
        Ruling::Pass { .. } => "pass",
        Ruling::Drop => "drop",
        Ruling::Stop { .. } => "stop",
    }
}

#[test]
fn read_only_stops_all_but_what_is_listed() {
    for (request, body, expected) in [
        ("GET /orders?query=mutation", "", "pass"),
        ("GET https://cdn.test/a.js", "", "pass"),
        ("POST /login/?next=1", "", "pass"),
        ("POST /teams/7/search", "", "pass"),
        ("POST https://eu.stats.test", "", "drop"),
        ("POST https://eu.stats.test/a/b", "", "drop"),
        ("POST https://eu.stats.test.evil.test/a", "", "stop"),
        ("POST https://other.test/login", "", "stop"),
        ("POST https://app.test:8443/login", "", "stop"),
        ("POST /login/../orders", "", "stop"),
        ("POST /loginx", "", "stop"),
        ("POST /teams/a%2F..%2Fdelete/search", "", "stop"),
        ("POST /teams/7/8/search", "", "stop"),
        ("PURGE /login", "", "stop"),
        ("POST /login", "a=1&_method=delete", "stop"),
        ("POST /login", "--\r\nContent-Disposition: form-data; name=\"_method\"\r\n\r\nPUT\r\n--", "stop"),
        ("GET /orders/1?_method=DELETE", "", "stop"),
        ("POST /orders?_method=GET", "", "stop"),
        ("POST https://pay.test/v1/charges", "", "stop"),
    ] {
        assert_eq!(word(&guard(true), &sent(request, body)), expected, "{request}");
    }
    let overridden =
        Sent { headers: vec![("X-HTTP-Method-Override".into(), "DELETE".into())], ..sent("POST /login", "") };
    assert_eq!(word(&guard(true), &overridden), "stop");
}

#[test]
fn graphql_is_judged_by_its_operations() {
    let both = "query A { a } mutation B { b }";
    for (body, expected) in [
        (json!({ "query": "{ mutation }" }), "pass"),
        (
            json!({ "query": "# mutation\nquery Q($a: String = \"mutation {\") { a { ...F } } fragment F on A { b }" }),
            "pass",
        ),
        (json!({ "query": both, "operationName": "A" }), "pass"),
        (json!({ "query": "mutation SignIn { signIn }" }), "pass"),
        (json!({ "operationName": "SignIn", "extensions": {} }), "pass"),
        (json!({ "query": both, "operationName": "B" }), "stop"),
        (json!({ "query": both }), "stop"),
        (json!({ "query": "mutation { b }", "operationName": "SignIn" }), "stop"),
        (json!([{ "query": "{ a }" }, { "query": "mutation { b }" }]), "stop"),
        (json!({ "operationName": "Other", "extensions": {} }), "stop"),
        (json!({ "query": "{ a ".repeat(100_000) }), "stop"),
        (json!("text"), "stop"),
    ] {
        assert_eq!(word(&guard(true), &sent("POST /graphql", &body.to_string())), expected, "{body:.200}");
    }
    for (method, body) in [("GET", ""), ("POST", r#"{"query":"{a}"}"#)] {
        assert_eq!(word(&guard(true), &sent(&format!("{method} /graphql?query=mutation{{b}}"), body)), "stop");
    }
}

#[test]
fn elsewhere_another_origin_needs_a_permit_that_still_holds() {
    for (request, body, expected) in [
        ("DELETE /orders/1", "", "pass"),
        ("POST https://pay.test/v1/charges/ch_1/capture", "key=pk_test_12345678", "pass"),
        ("POST https://pay.test/v1/charges", "key=pk_live_12345678", "stop"),
        ("POST https://pay.test/v1/charges_all", "", "stop"),
        ("POST https://pay.test/v1/charges/..%2Frefunds", "", "stop"),
        ("DELETE https://pay.test/v1/charges", "", "stop"),
        ("POST http://pay.test/v1/charges", "", "stop"),
    ] {
        assert_eq!(word(&guard(false), &sent(request, body)), expected, "{request}");
    }
    let later = guard(false)
        .judge(&sent("POST https://pay.test/v1/charges?card=4242", ""), SystemTime::now() + Duration::from_secs(61));
    assert!(
        matches!(later, Ruling::Stop { request, why, .. } if request == "POST https://pay.test/v1/charges" && why.contains("expired"))
    );
}

#[test]
fn headers_go_to_own_origins_only() {
    let headers = |request, given: &[(&str, &str)]| {
        let headers = given.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        json!(guard(false).judge(&Sent { headers, ..sent(request, "") }, SystemTime::now()))["headers"].take()
    };
    assert_eq!(headers("GET /", &[]), json!([["X-Key", "k"]]));
    assert_eq!(headers("GET /", &[("x-key", "mine")]), json!(null));
    assert_eq!(headers("GET https://cdn.test", &[]), json!(null));
    assert_eq!(headers("GET https://cdn.test", &[("x-key", "k"), ("a", "b")]), json!([["a", "b"]]));
}

#[test]
fn a_wrong_entry_is_refused() {
    for text in [
        "/login",
        "GET /a",
        "POST login",
        "POST /a?b=1",
        "POST /a*",
        "POST /**/a",
        "POST /a b",
        "POST https://**.a.test/",
    ] {
        assert!(Route::parse(text).is_err(), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(10), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn with_nothing_listed_no_write_passes(method in "(POST|put|Patch|DELETE|[A-F]{3,5})", rest in ".{0,30}", body in ".{0,40}") {
        let guard = Guard { harmless: Vec::new(), ..guard(true) };
        prop_assert_eq!(word(&guard, &sent(&format!("{method} /{rest}"), &body)), "stop");
    }
}
