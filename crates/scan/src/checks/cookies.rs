//! Cookies' flags, other sites' cookies, and trackers. No value is ever read here.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use truegreen_page::site::site;
use url::Url;

use super::{Draft, Notes, Subject};
use crate::facts::Request;
use crate::finding::Severity::{High, Low, Medium};

/// Each with the hosts that it loads from, and how its cookies' names start.
const TRACKERS: [(&str, &str, &str); 20] = [
    ("Google Analytics", "google-analytics.com analytics.google.com", "_ga _gid __utm"),
    ("Google Tag Manager", "googletagmanager.com", ""),
    ("Google Ads", "doubleclick.net googleadservices.com googlesyndication.com", "_gcl_ __gads"),
    ("Meta Pixel", "connect.facebook.net", "_fbp _fbc"),
    ("Microsoft Clarity", "clarity.ms", "_clck _clsk"),
    ("Microsoft Advertising", "bat.bing.com", "_uetsid _uetvid"),
    ("Hotjar", "hotjar.com hotjar.io", "_hj"),
    ("Segment", "segment.com segment.io", "ajs_"),
    ("Mixpanel", "mixpanel.com mxpnl.com", "mp_"),
    ("Amplitude", "amplitude.com", "AMP_ amplitude_"),
    ("HubSpot", "hs-analytics.net hs-scripts.com track.hubspot.com", "__hstc __hssc hubspotutk"),
    ("LinkedIn Insight", "snap.licdn.com ads.linkedin.com", "li_fat_id"),
    ("TikTok Pixel", "analytics.tiktok.com", "_ttp _tt_"),
    ("X Ads", "ads-twitter.com analytics.twitter.com", "_twclid"),
    ("Pinterest Tag", "ct.pinterest.com", "_pin_unauth"),
    ("FullStory", "fullstory.com", "fs_uid"),
    ("Yandex Metrica", "mc.yandex.ru mc.yandex.com", "_ym_"),
    ("Criteo", "criteo.com criteo.net", "cto_"),
    ("Taboola", "taboola.com", ""),
    ("Matomo", "matomo.cloud", "_pk_"),
];

const IN_STORAGE: &str = "Look under Cookies in the browser's application panel, with a fresh profile.";
const AFTER_CONSENT: &str = "Load it only once the visitor has agreed.";

struct Set {
    name: String,
    host: String,
    /// Its attributes in lower case. None for one that a script set.
    flags: Option<Vec<String>>,
    is_secure: bool,
}

fn from_headers(request: &Request) -> impl Iterator<Item = Set> {
    let host = Url::parse(&request.url).ok().and_then(|url| url.host_str().map(str::to_owned)).unwrap_or_default();
    request.headers("set-cookie").filter_map(move |line| {
        let mut parts = line.split(';');
        let (name, value) = parts.next()?.split_once('=')?;
        let flags: Vec<String> = parts.map(|part| part.replace(' ', "").to_lowercase()).collect();
        let is_removal = value.trim().is_empty()
            || flags.iter().any(|flag| flag == "max-age=0" || (flag.starts_with("expires=") && flag.contains("1970")));
        let is_secure = flags.iter().any(|flag| flag == "secure");
        (!is_removal).then(|| Set { name: name.trim().to_owned(), host: host.clone(), flags: Some(flags), is_secure })
    })
}

pub fn check(page: &Subject, notes: &mut Notes) {
    let mut all: Vec<Set> = page.facts.requests.iter().flat_map(from_headers).collect();
    let known: HashSet<String> =
        all.iter().map(|it| &it.name).chain(page.stored.iter().flatten().map(|it| &it.name)).cloned().collect();
    let by_scripts = page.facts.cookies.iter().filter(|cookie| !known.contains(&cookie.name));
    all.extend(by_scripts.map(|it| Set {
        name: it.name.clone(),
        host: it.domain.trim_start_matches('.').to_owned(),
        flags: None,
        is_secure: it.secure,
    }));
    all.iter().for_each(|cookie| judge(page, cookie, notes));

    let asks_consent =
        page.stored.is_none() && page.facts.document.value.as_ref().is_some_and(|document| document.asks_consent);
    for request in page.facts.requests.iter().filter(|request| !page.is_own(&request.url)) {
        let Some(host) = Url::parse(&request.url).ok().and_then(|url| url.host_str().map(str::to_owned)) else {
            continue;
        };
        let is_its_host =
            |known: &str| host.strip_suffix(known).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
        let Some((tracker, ..)) = TRACKERS.iter().find(|(_, hosts, _)| hosts.split(' ').any(is_its_host)) else {
            continue;
        };
        let step = format!("Look for {host} in the browser's network panel, with a fresh profile.");
        let (code, severity, draft) = match asks_consent || (page.stored.is_none() && request.kind != "script") {
            true => (
                "tracking-before-consent",
                Medium,
                Draft::new(format!("{tracker} is contacted before any consent."), step, AFTER_CONSENT),
            ),
            false => (
                "known-tracker",
                Low,
                Draft::new(
                    format!("The page loads {tracker}."),
                    step,
                    "Name it in the privacy notice and ask for consent, or remove it.",
                ),
            ),
        };
        notes.find(
            code,
            severity,
            Draft { seen_at_ms: Some(request.at_ms), ..draft }.about(*tracker, format!("https://{host}/")),
        );
    }
    if page.stored.is_some() {
        notes.remarks.push("Consent is not judged, since the stored login may hold it.".to_owned());
    }
}

fn judge(page: &Subject, Set { name, host, flags, is_secure }: &Set, notes: &mut Notes) {
    static OF_A_LOGIN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)sess|sid\b|auth|token|jwt|login|remember").expect("valid"));
    let starts = |start: &str| {
        name.strip_prefix(start).is_some_and(|rest| start != "_ga" || rest.is_empty() || rest.starts_with(['_', 't']))
    };
    let tracker =
        TRACKERS.iter().find(|(.., starts_of)| starts_of.split_whitespace().any(starts)).map(|(tracker, ..)| tracker);
    let is_foreign = Url::parse(&format!("http://{host}")).is_ok_and(|url| site(&url) != site(&page.url));
    let mut find = |code: &str, severity, message: String, help: &str, is_set_aside: bool| {
        let anchor = format!("{} {name}", if is_foreign { host } else { "" });
        notes.find(code, severity, Draft { is_set_aside, ..Draft::new(message, IN_STORAGE, help) }.about(anchor, name));
    };
    if let Some(tracker) = tracker.filter(|_| page.stored.is_none()) {
        find(
            "tracking-before-consent",
            Medium,
            format!("{tracker} sets the cookie {name} before any consent."),
            AFTER_CONSENT,
            false,
        );
    }
    if is_foreign {
        let help = "Load that site's content only after consent. Many browsers block such cookies.";
        return find(
            "third-party-cookie",
            Medium,
            format!("Another site, {host}, sets the cookie {name}."),
            help,
            false,
        );
    }
    if tracker.is_some() {
        return;
    }
    // A script has to read the token against forged requests.
    let is_of_a_login =
        OF_A_LOGIN.is_match(name) && !["csrf", "xsrf"].iter().any(|word| name.to_lowercase().contains(word));
    if !is_secure {
        let severity = if is_of_a_login { High } else { Low };
        let is_set_aside = page.is_local && !page.is_secure();
        find(
            "cookie-not-secure",
            severity,
            format!("The cookie {name} lacks Secure, so it is also sent over plain HTTP."),
            "Set it with `Secure`.",
            is_set_aside,
        );
    }
    let Some(flags) = flags else { return };
    if is_of_a_login && !flags.iter().any(|flag| flag == "httponly") {
        find(
            "cookie-not-httponly",
            High,
            format!("The cookie {name} lacks HttpOnly, so any script can read it."),
            "Set it with `HttpOnly`.",
            false,
        );
    }
    if !flags.iter().any(|flag| flag.starts_with("samesite=")) {
        let message = format!("The cookie {name} lacks SameSite, so some browsers send it with other sites' requests.");
        find(
            "cookie-without-samesite",
            if is_of_a_login { Medium } else { Low },
            message,
            "Set it with `SameSite=Lax`.",
            false,
        );
    }
}
