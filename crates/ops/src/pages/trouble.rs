//! Why a page could not be opened, in words that say what to do.

use std::time::Duration;

use truegreen_evidence::Problem;
use truegreen_evidence::text::some_of;
use truegreen_scan::facts::Opened;
use truegreen_scan::net::Barrier;
use url::Url;

/// The code of the one problem that leaves a page to be read.
pub const NEVER_LOADED: &str = "never-loaded";

/// `barrier` is to the address where the load ended.
pub fn of(url: &Url, opened: &Opened, barrier: Option<Barrier>, limit: Duration) -> Option<Problem> {
    let (error, seconds) = (opened.error.as_deref().unwrap_or_default(), limit.as_secs_f64().round());
    let says = |words: &str| error.contains(words);
    let is_page = opened.content_type.as_deref().is_none_or(|kind| kind.contains("html"));
    let (code, what, help) = match barrier.filter(|_| opened.error.is_some()) {
        Some(Barrier::Refused) => {
            ("connection-refused", "refused the connection".to_owned(), "Start the app's server, and check the port.")
        }
        Some(Barrier::UnknownName) => (
            "unknown-host",
            "names a host that could not be found".to_owned(),
            "Check the name, and this machine's network.",
        ),
        Some(Barrier::Unreachable) => (
            "unreachable",
            "could not be reached".to_owned(),
            "Check this machine's network. A proxy in the environment is not used.",
        ),
        Some(Barrier::Private) => (
            "private-address",
            "redirects to another private address, which is not followed".to_owned(),
            "If that address is meant, name it yourself.",
        ),
        Some(Barrier::Elsewhere) => {
            ("offline", "redirects to another host".to_owned(), "Leave out `--offline`, or name that address.")
        }
        None if says("ERR_CERT_") => (
            "bad-certificate",
            format!("has a certificate that cannot be trusted ({})", net_error(error)),
            "For a development server's own certificate, add `--ignore-https-errors`.",
        ),
        None if says("ERR_SSL_") => {
            ("no-https", "does not speak HTTPS".to_owned(), "Write the address with `http://`.")
        }
        None if says("ERR_TOO_MANY_REDIRECTS") => (
            "redirect-loop",
            "redirects in a circle".to_owned(),
            "Mend the redirects. If they are about a login, pass `--storage-state`.",
        ),
        None if says("Download is starting") => {
            ("download", "is a download, and no page".to_owned(), "Name the page that links to it.")
        }
        None if says("ERR_UNSAFE_PORT") => {
            ("unsafe-port", "is on a port that browsers refuse".to_owned(), "Serve the app on another port.")
        }
        None if says("Timeout") => {
            ("no-answer", format!("did not answer within {seconds} s"), "See what the server waits for.")
        }
        None if opened.status.is_some_and(|status| status >= 400) => (
            "http-error",
            format!("answered {}", opened.status.unwrap_or_default()),
            "Check the address and the server. A page behind a login needs `--storage-state`.",
        ),
        None if !error.is_empty() => {
            ("load-failed", format!("could not be opened ({})", net_error(error)), "Open it in a browser to see why.")
        }
        None if !is_page => (
            "not-a-page",
            format!("is {}, and no HTML page", opened.content_type.as_deref().unwrap_or_default()),
            "Name a page.",
        ),
        None if !opened.is_responsive => (
            "unresponsive",
            "does not respond: a script of it never ends, or its tab crashed".to_owned(),
            "Look for an endless loop in its scripts.",
        ),
        None if !opened.is_loaded => {
            let waiting = if opened.pending.is_empty() {
                String::new()
            } else {
                format!(", waiting for {}", some_of(&opened.pending))
            };
            (
                NEVER_LOADED,
                format!("was still loading after {seconds} s{waiting}"),
                "Have that request end, or start it after the page's `load` event.",
            )
        }
        None => return None,
    };
    Some(Problem::new(code, format!("{url} {what}."), help))
}

fn net_error(error: &str) -> &str {
    error.split_whitespace().find(|word| word.starts_with("net::")).unwrap_or(error.lines().next().unwrap_or_default())
}
