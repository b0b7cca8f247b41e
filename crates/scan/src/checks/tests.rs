//! Variations that would each cost a browser in the tests through the front door.

use serde_json::{Value, json};

use super::*;

fn page(url: &str, headers: &[(&str, &str)], more: &[Value]) -> Subject {
    let headers: Vec<Value> = headers.iter().map(|(name, value)| json!({ "name": name, "value": value })).collect();
    let document = json!({ "url": url, "type": "document", "isOfMainFrame": true, "status": 200, "headers": headers });
    let facts = json!({ "document": { "value": { "title": "Shop" } }, "requests": ([&[document], more].concat()) });
    let url = Url::parse(url).unwrap();
    Subject {
        is_local: is_loopback(&url),
        url,
        facts: serde_json::from_value(facts).unwrap(),
        is_unfinished: false,
        stored: None,
        barriers: HashMap::new(),
        has_reached_the_internet: false,
    }
}

fn judged(page: &Subject, check: Check) -> Judged {
    judge(page, &[check], &LinkChecker::default(), &mut str::to_owned)
}

fn codes(page: &Subject, check: Check) -> Vec<String> {
    judged(page, check).findings.into_iter().map(|finding| finding.code).collect()
}

#[test]
fn advice_for_production_does_not_count_on_a_development_server() {
    let has = |url: &str, code: &str| codes(&page(url, &[], &[]), Check::SecurityHeaders).contains(&code.to_owned());
    assert!(has("https://shop.test/", "missing-hsts") && has("http://shop.test/", "no-https"));
    assert!(
        !has("https://localhost/", "missing-hsts")
            && !has("http://localhost/", "no-https")
            && has("http://localhost/", "missing-csp")
    );
    let vite = page("http://localhost/", &[], &[json!({ "url": "http://localhost/@vite/client" })]);
    let judged = judged(&vite, Check::SecurityHeaders);
    assert_eq!((judged.findings.len(), judged.set_aside.len()), (0, 5));
}

#[test]
fn a_header_that_protects_nothing_counts_as_missing() {
    let headers = [
        ("Content-Security-Policy", "default-src 'self'; frame-ancestors *"),
        ("X-Frame-Options", "DENY"),
        ("Strict-Transport-Security", "max-age=0"),
        ("X-Content-Type-Options", "NoSniff"),
        ("Referrer-Policy", "no-referrer, unsafe-url"),
    ];
    let found = codes(&page("https://shop.test/", &headers, &[]), Check::SecurityHeaders);
    assert_eq!(found, ["missing-hsts", "unsafe-referrer-policy", "missing-frame-protection"]);
}

#[test]
fn a_cookie_is_asked_only_for_the_flags_that_it_needs() {
    for (line, expected) in [
        ("sid=1", &["cookie-not-secure", "cookie-not-httponly", "cookie-without-samesite"][..]),
        ("sid=1; secure; HttpOnly; SameSite = Lax", &[]),
        ("XSRF-TOKEN=1; Secure; SameSite=Strict", &[]),
        ("sidebar=1; Secure; SameSite=Lax", &[]),
        ("_gallery=1; Secure; SameSite=Lax", &[]),
        ("sid=; Max-Age=0", &[]),
        ("_ga_X1=1", &["tracking-before-consent"]),
    ] {
        assert_eq!(
            codes(&page("https://shop.test/", &[("Set-Cookie", line)], &[]), Check::Cookies),
            expected,
            "{line}"
        );
    }
}

#[test]
fn what_this_machine_cannot_reach_is_a_gap_and_no_finding() {
    let font = "https://fonts.example/a.css";
    let mut page =
        page("http://localhost/", &[], &[json!({ "url": font, "failure": "net::ERR_SOCKS_CONNECTION_FAILED" })]);
    page.barriers.insert(font.to_owned(), Barrier::UnknownName);
    let offline = judged(&page, Check::Console);
    assert_eq!((offline.findings.len(), offline.checks[0].status), (0, CheckStatus::Partial));
    page.has_reached_the_internet = true;
    assert_eq!(codes(&page, Check::Console), ["failed-request"]);
}

#[test]
fn what_was_not_seen_is_not_clean() {
    let mut page = page("https://shop.test/", &[], &[]);
    assert_eq!(judged(&page, Check::Performance).checks[0].status, CheckStatus::NotRun);
    page.facts.document.value = None;
    for check in [Check::Links, Check::Seo, Check::MixedContent, Check::Weight] {
        assert_eq!(judged(&page, check).checks[0].status, CheckStatus::NotRun, "{check:?}");
    }
}
