//! From what the user typed to an address that may be opened.

use truegreen_evidence::address::is_loopback;
use truegreen_evidence::{Problem, Result};
use url::{Host, Url};

use super::settings::Settings;
use crate::config::CONFIG_FILE;
use crate::project::Project;
use crate::{Caller, Context};

/// A path is from the config's `baseURL`. With no scheme, a server on this machine or with a port is taken to speak HTTP.
pub fn parse(text: &str, settings: &Settings) -> Result<Url> {
    let text = text.trim();
    let wrong = |why: &str| {
        Problem::new("bad-url", format!("{text:?} {why}."), "Give a page's address, as in `localhost:3000/cart`.")
    };
    let url = if text.starts_with('/') && !text.starts_with("//") {
        let base = settings.base_url.as_deref().and_then(|base| Url::parse(base).ok());
        base.ok_or_else(|| wrong("is only a path, and the Playwright config spells out no `baseURL`"))?.join(text)
    } else if text.contains("://")
        || ["file:", "data:", "about:", "javascript:", "mailto:"].iter().any(|it| text.starts_with(it))
    {
        Url::parse(text)
    } else {
        let rest =
            if text.starts_with(':') { format!("localhost{text}") } else { text.trim_start_matches('/').to_owned() };
        let is_plain = |url: &Url| {
            is_loopback(url)
                || url.port().is_some_and(|port| port % 1000 != 443)
                || !matches!(url.host(), Some(Host::Domain(name)) if name.contains('.'))
        };
        Url::parse(&format!("http://{rest}"))
            .and_then(|url| if is_plain(&url) { Ok(url) } else { Url::parse(&format!("https://{rest}")) })
    };
    let url = url.map_err(|error| wrong(&format!("is no address: {error}")))?;
    if matches!(url.scheme(), "http" | "https") { Ok(url) } else { Err(wrong("is not served over HTTP or HTTPS")) }
}

pub fn listed_origins(project: &Project) -> impl Iterator<Item = Url> {
    project.config.pages.origins.iter().filter_map(|origin| Url::parse(origin).ok())
}

/// A person may open any page. An agent may open those of this machine and of the config's origins.
pub fn check_allowed(context: &Context, project: &Project, url: &Url) -> Result<()> {
    if context.caller != Caller::Agent
        || is_loopback(url)
        || listed_origins(project).any(|listed| listed.origin() == url.origin())
    {
        return Ok(());
    }
    let message =
        format!("{} is neither on this machine nor among the config's origins.", url.origin().ascii_serialization());
    Err(Problem::new(
        "origin-not-allowed",
        message,
        format!("Ask a person to add it to `pages.origins` in {CONFIG_FILE}."),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_scheme_is_understood() {
        let settings = Settings { base_url: Some("http://localhost:4173".into()), ..Settings::default() };
        for (text, expected) in [
            ("localhost:3000/a", Some("http://localhost:3000/a")),
            (" :3000 ", Some("http://localhost:3000/")),
            ("[::1]:80", Some("http://[::1]/")),
            ("shop.example/a?next=b", Some("https://shop.example/a?next=b")),
            ("shop.example:8443", Some("https://shop.example:8443/")),
            ("shop.example:8080", Some("http://shop.example:8080/")),
            ("/cart", Some("http://localhost:4173/cart")),
            ("file:///etc/passwd", None),
            ("ftp://a.example", None),
            ("two words", None),
            ("", None),
        ] {
            assert_eq!(parse(text, &settings).ok().as_ref().map(Url::as_str), expected, "{text}");
        }
    }
}
