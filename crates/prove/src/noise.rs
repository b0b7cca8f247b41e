//! The requests that are left alone: other people's, telemetry, polling, and what the user excludes.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::Serialize;
use truegreen_evidence::address::is_loopback;
use truegreen_page::site::site;
use url::Url;

use crate::endpoint::Endpoint;
use crate::traffic::Call;

/// Closer than this, two calls are one burst, as when two components ask for the same thing.
const SHORTEST_INTERVAL_MS: u64 = 15;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum WhyLeftOut {
    ThirdParty,
    /// Analytics, error reports, or a development server's own calls.
    Telemetry,
    Polling,
    Excluded,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[schemars(rename = "LeftOutRequest")]
pub struct LeftOut {
    pub request: String,
    pub why: WhyLeftOut,
}

/// What the user said of single requests. A pattern is a part of an address or of a request's name, with `*` for anything.
#[derive(Debug, Default)]
pub struct Choice {
    include: Vec<Regex>,
    exclude: Vec<Regex>,
}

impl Choice {
    pub fn new(include: &[String], exclude: &[String]) -> Self {
        let pattern =
            |text: &String| Regex::new(&text.split('*').map(regex::escape).collect::<Vec<_>>().join(".*")).ok();
        Self {
            include: include.iter().filter_map(pattern).collect(),
            exclude: exclude.iter().filter_map(pattern).collect(),
        }
    }

    pub(crate) fn leaves_out(&self, name: &str, call: &Call, is_polled: bool, app_urls: &[Url]) -> Option<WhyLeftOut> {
        let any = |patterns: &[Regex]| patterns.iter().any(|it| it.is_match(name) || it.is_match(&call.url));
        let url = Url::parse(&call.url).ok()?;
        match () {
            () if any(&self.exclude) => Some(WhyLeftOut::Excluded),
            () if any(&self.include) => None,
            () if !is_own(&url, call, app_urls) => Some(WhyLeftOut::ThirdParty),
            () if call.page.is_some() && is_telemetry(call, &url) => Some(WhyLeftOut::Telemetry),
            () => (is_polled && call.page.is_some()).then_some(WhyLeftOut::Polling),
        }
    }
}

fn is_own(url: &Url, call: &Call, app_urls: &[Url]) -> bool {
    let is_the_app = |app: &Url| is_loopback(app) && is_loopback(url) && app.port() == url.port();
    let page = call.page.as_deref().and_then(|page| Url::parse(page).ok()).filter(|page| page.host().is_some());
    let mut homes = page.iter().chain(app_urls).peekable();
    // A test names the server of a `request` call itself, and a blank page has no site to compare with.
    let has_no_home = page.is_none() && (is_loopback(url) || homes.peek().is_none());
    has_no_home || app_urls.iter().any(is_the_app) || homes.any(|home| site(home) == site(url))
}

fn is_telemetry(call: &Call, url: &Url) -> bool {
    static TOOLS: LazyLock<Regex> = LazyLock::new(|| {
        let source = r"^/(__nextjs|__vite|@vite|__webpack|_next/webpack-hmr|_next/static/development|_vercel/|cdn-cgi/|sockjs-node|browser-sync)|hot-update|\.map$|/envelope/?$";
        Regex::new(source).expect("valid")
    });
    static REPORTS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"(?i)/(analytics|telemetry|beacon|collect|track|rum|(web-)?vitals|csp-report)/?$|/(analytics|telemetry)/",
        )
        .expect("valid")
    });
    TOOLS.is_match(url.path()) || (call.method == "POST" && REPORTS.is_match(url.path()))
}

/// Those that the page asked for again and again with nothing done in between.
pub(crate) fn polled(calls: &[Call]) -> Vec<Endpoint> {
    // Numbers go, since a poll often carries the time. Paging through a list is then polling too, if nothing prompts it.
    let mut by_address: HashMap<(Endpoint, String), Vec<&Call>> = HashMap::new();
    for call in calls.iter().filter(|call| call.page.is_some() && call.status().is_none_or(|status| status < 400)) {
        let (path, query) = call.url.split_once('?').unwrap_or((&call.url, ""));
        let rest = [query, call.body.as_deref().unwrap_or_default()].concat().replace(|c: char| c.is_ascii_digit(), "");
        Endpoint::of(call)
            .into_iter()
            .for_each(|it| by_address.entry((it, format!("{path} {rest}"))).or_default().push(call));
    }
    let is_unprompted =
        |pair: &&[&Call]| pair[0].step == pair[1].step && pair[1].at_ms >= pair[0].at_ms + SHORTEST_INTERVAL_MS;
    let repeats = |calls: &[&Call]| calls.windows(2).filter(is_unprompted).count();
    by_address.into_iter().filter(|(_, calls)| repeats(calls) >= 2).map(|((endpoint, _), _)| endpoint).collect()
}

#[cfg(test)]
mod tests {
    use super::WhyLeftOut::*;
    use super::*;

    fn why(choice: &Choice, page: Option<&str>, line: &str) -> Option<WhyLeftOut> {
        let call = Call { page: page.map(str::to_owned), ..Call::of(line) };
        let app_urls = [Url::parse("http://localhost:8000").unwrap()];
        choice.leaves_out(&Endpoint::of(&call).unwrap().to_string(), &call, false, &app_urls)
    }

    #[test]
    fn tells_the_apps_requests_from_others() {
        let (local, shop) = (Some("http://localhost:3000/"), Some("https://www.shop.co.uk/"));
        for (page, line, expected) in [
            (local, "GET http://localhost:4000/api", None),
            (local, "GET http://127.0.0.1:8000/api", None),
            (local, "GET http://127.0.0.1:9000/ads", Some(ThirdParty)),
            (local, "POST https://stats.example.com/e", Some(ThirdParty)),
            (local, "POST /api/analytics", Some(Telemetry)),
            (local, "GET /api/analytics", None),
            (local, "GET /__nextjs_original-stack-frame", Some(Telemetry)),
            (shop, "GET https://api.shop.co.uk/a", None),
            (shop, "GET https://other.co.uk/a", Some(ThirdParty)),
            (Some("https://a.vercel.app/"), "GET https://b.vercel.app/", Some(ThirdParty)),
            (Some("about:blank"), "GET http://127.0.0.1:9000/a", None),
            (None, "POST http://127.0.0.1:9000/track", None),
            (None, "GET https://mail.example.com/inbox", Some(ThirdParty)),
        ] {
            assert_eq!(why(&Choice::default(), page, line), expected, "{line}");
        }
    }

    #[test]
    fn the_user_has_the_last_word() {
        let choice = Choice::new(&["stats.*/e".into()], &["DELETE /api/(cart)".into(), "/flags".into()]);
        let why = |line| why(&choice, Some("http://localhost:3000/"), line);
        assert_eq!(why("POST https://stats.example.com/e"), None);
        assert_eq!((why("GET /flags?a=1"), why("DELETE /api/cart")), (Some(Excluded), None));
    }

    #[test]
    fn polling_is_what_nothing_prompts() {
        let calls = |line: &str, times: &[(u64, u32)]| -> Vec<Call> {
            let call =
                |&(at_ms, step): &(u64, u32)| Call { at_ms, step, ..Call::of(&line.replace('#', &at_ms.to_string())) };
            times.iter().map(call).collect()
        };
        let steady = [(0, 1), (100, 1), (200, 1)];
        assert_eq!(polled(&calls("GET /unread?t=#", &steady)).len(), 1);
        assert_eq!(polled(&calls("GET /items/#", &steady)), []);
        assert_eq!(polled(&calls("POST /cart", &[(0, 1), (100, 2), (200, 3)])), []);
        assert_eq!(polled(&calls("GET /me", &[(0, 1), (2, 1), (3, 1)])), []);
    }
}
