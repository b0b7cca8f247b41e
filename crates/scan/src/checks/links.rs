//! Broken and redirecting links, and fragments that name nothing.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use percent_encoding::percent_decode_str;
use regex::Regex;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use truegreen_evidence::text::{count, some_of};
use truegreen_evidence::{Problem, Result};
use url::Url;

use super::{Draft, Notes, Subject};
use crate::facts::Link;
use crate::finding::Severity::{High, Low, Medium};
use crate::net::{Barrier, Probe, Prober, Reached};

/// As many as a browser opens to one host.
const AT_ONCE_A_HOST: usize = 6;
const AT_ONCE: usize = 32;

/// Whether a GET of it can be taken to change nothing.
pub fn is_safe_to_follow(url: &Url, text: &str) -> bool {
    static LEAVES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)(log|sign)[-_ +]?(out|off)|abmelden|d[eé]connexion|cerrar[-_ ]sesi|end[-_]?session")
            .expect("valid")
    });
    static CHANGES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)[/=](delete|destroy|remove|unsubscribe|revoke)([/?&]|$)").expect("valid"));
    let address = &url[url::Position::BeforePath..];
    !(LEAVES.is_match(address) || CHANGES.is_match(address) || (text.chars().count() < 30 && LEAVES.is_match(text)))
}

fn without_fragment(url: &Url) -> Url {
    let mut url = url.clone();
    url.set_fragment(None);
    url
}

/// None for one that names no element, such as a route.
fn fragment_of(url: &Url) -> Option<&str> {
    url.fragment()
        .filter(|it| !it.is_empty() && !it.eq_ignore_ascii_case("top") && !it.contains(['/', '!', '=', '&', '~']))
}

fn followed(link: &Link) -> Option<Url> {
    Url::parse(&link.url).ok().filter(|url| !link.changes && is_safe_to_follow(url, &link.text))
}

/// Asks about each address once, however many pages link to it.
#[derive(Default)]
pub struct LinkChecker {
    probes: HashMap<Url, Probe>,
    /// The anchors of the pages that a browser has shown.
    shown: HashMap<Url, HashSet<String>>,
    pub has_reached_the_internet: bool,
}

impl LinkChecker {
    pub fn saw(&mut self, page: &Subject) {
        self.shown.extend(page.facts.document.value.iter().map(|it| (without_fragment(&page.url), it.anchors.clone())));
    }

    /// The pages of its own origin that it links to.
    pub fn onward(page: &Subject) -> Vec<Url> {
        let links =
            page.facts.document.value.iter().flat_map(|document| &document.links).filter(|link| !link.is_download);
        let is_route = |url: &Url| url.fragment().is_some_and(|it| it.starts_with(['/', '!']));
        let own = links.filter_map(followed).filter(|url| url.origin() == page.url.origin());
        own.map(|url| if is_route(&url) { url } else { without_fragment(&url) }).collect()
    }

    /// Where a link ends, if that is a page of the same origin. `from` is the page that has it.
    pub fn page_behind(
        &mut self,
        link: &Url,
        from: &Subject,
        prober: &Prober,
        must_stop: &dyn Fn() -> bool,
    ) -> Result<Option<Url>> {
        let bare = without_fragment(link);
        if self.shown.contains_key(&bare) {
            return Ok(Some(link.clone()));
        }
        if !self.probes.contains_key(&bare) {
            self.probe_all(vec![(bare.clone(), false)], from, prober, must_stop)?;
        }
        let is_page = |probe: &&Probe| matches!(probe.reached, Reached::Answer { status: 200..300, is_page: true, .. });
        let end = self.probes.get(&bare).filter(is_page).map(|probe| probe.hops.last().map_or(link, |(_, url)| url));
        Ok(end.filter(|url| url.origin() == link.origin()).cloned())
    }

    /// Asks about up to `most` of a page's links that are not known yet, its own site's first.
    pub fn prepare(
        &mut self,
        page: &Subject,
        most: usize,
        prober: &Prober,
        must_stop: &dyn Fn() -> bool,
    ) -> Result<()> {
        let mut wanted: Vec<(Url, bool)> = Vec::new();
        let mut positions = HashMap::new();
        for url in page.facts.document.value.iter().flat_map(|document| &document.links).filter_map(followed) {
            let position = *positions.entry(without_fragment(&url)).or_insert_with_key(|bare| {
                wanted.push((bare.clone(), false));
                wanted.len() - 1
            });
            // Other sites often add their anchors by script.
            wanted[position].1 |= fragment_of(&url).is_some() && url.origin() == page.url.origin();
        }
        let lacks_its_html = |probe: &Probe| matches!(probe.reached, Reached::Answer { is_page: true, html: None, .. });
        wanted.retain(|(url, reads)| {
            !self.shown.contains_key(url) && self.probes.get(url).is_none_or(|it| *reads && lacks_its_html(it))
        });
        wanted.sort_by_key(|(url, _)| url.origin() != page.url.origin());
        wanted.truncate(most);
        self.probe_all(wanted, page, prober, must_stop)
    }

    fn probe_all(
        &mut self,
        wanted: Vec<(Url, bool)>,
        page: &Subject,
        prober: &Prober,
        must_stop: &dyn Fn() -> bool,
    ) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Problem::internal)?;
        let (visit, everywhere) =
            (Arc::new((page.url.clone(), page.facts.cookies.clone())), Arc::new(Semaphore::new(AT_ONCE)));
        let (mut hosts, mut probing) = (HashMap::new(), JoinSet::new());
        for (url, reads_html) in wanted {
            let host: &mut Arc<_> =
                hosts.entry(url.origin()).or_insert_with(|| Arc::new(Semaphore::new(AT_ONCE_A_HOST)));
            let (host, everywhere, prober, visit) = (host.clone(), everywhere.clone(), prober.clone(), visit.clone());
            let probe = async move {
                let _turns = (host.acquire().await, everywhere.acquire().await);
                (url.clone(), prober.probe(url, reads_html, &visit.0, &visit.1).await)
            };
            probing.spawn_on(probe, runtime.handle());
        }
        runtime.block_on(async {
            while !probing.is_empty() && !must_stop() {
                let ended = tokio::time::timeout(Duration::from_millis(100), probing.join_next()).await;
                self.probes.extend(ended.ok().flatten().and_then(|ended| ended.ok()));
            }
        });
        Ok(())
    }

    pub(super) fn check(&self, page: &Subject, notes: &mut Notes) {
        let Some(document) = notes.document() else { return };
        let mut unchecked: Vec<(&str, Vec<String>)> = Vec::new();
        for link in &document.links {
            let result = followed(link).ok_or(NOT_FOLLOWED).and_then(|url| self.judge(page, link, &url, notes));
            let Err(why) = result else { continue };
            let position = unchecked.iter().position(|(known, _)| *known == why).unwrap_or_else(|| {
                unchecked.push((why, Vec::new()));
                unchecked.len() - 1
            });
            unchecked[position].1.push(page.short(&link.url));
        }
        for (why, links) in unchecked {
            let remark = format!("{} not checked, {why}: {}.", count(links.len(), "link"), some_of(&links));
            if why == NOT_FOLLOWED { notes.remarks.push(remark) } else { notes.gap(remark) }
        }
    }

    /// Err says why there is no answer.
    fn judge(
        &self,
        page: &Subject,
        link: &Link,
        url: &Url,
        notes: &mut Notes,
    ) -> std::result::Result<(), &'static str> {
        let (bare, is_own, name) = (without_fragment(url), page.is_own(url.as_str()), page.short(&link.url));
        let mut find = |code: &str, severity, anchor: String, what: String, help: String| {
            let label = if link.text.is_empty() { String::new() } else { format!(" {:?}", link.text) };
            let draft = Draft::new(
                format!("The link{label} to {name} {what}."),
                format!("Follow the link{label} to {name}."),
                help,
            );
            let selector = format!("a[href={}]", serde_json::Value::from(link.href.as_str()));
            notes.find(code, severity, Draft { selector: Some(selector), ..draft }.about(anchor, &link.url));
        };
        let (anchor, probe) = (page.lasting(bare.as_str()), self.probes.get(&bare));
        let broken = match probe.map(|probe| &probe.reached) {
            None if self.shown.contains_key(&bare) => None,
            None => return Err("being past `--max-links` or the deadline"),
            Some(Reached::Answer { status: ..400, .. }) => None,
            Some(Reached::Answer { status: 401 | 403 | 407 | 451, .. }) => {
                return Err("since the server lets only some in");
            }
            Some(Reached::Answer { status: 408 | 425 | 429 | 503 | 600.., .. }) => {
                return Err("since the server asks to come back later");
            }
            Some(Reached::Answer { status: 405 | 406 | 400, .. }) if !is_own => {
                return Err("since the server lets only some in");
            }
            Some(Reached::Answer { status, .. }) => Some(format!("answers {status}")),
            Some(Reached::Loop) if is_own => Some("redirects in a circle".to_owned()),
            Some(Reached::Barred(Barrier::Refused)) if is_own || self.has_reached_the_internet => {
                Some("is refused a connection".to_owned())
            }
            Some(Reached::Barred(Barrier::UnknownName)) if self.has_reached_the_internet => {
                Some("names a host that does not exist".to_owned())
            }
            Some(Reached::Barred(Barrier::Private)) => return Err("leading to another private address"),
            Some(Reached::Barred(Barrier::Elsewhere)) => return Err("because of `--offline`"),
            Some(Reached::Barred(_)) => return Err("being out of this machine's reach"),
            Some(Reached::Unsafe) => return Err(NOT_FOLLOWED),
            Some(Reached::BadCertificate) => return Err("for a certificate that could not be verified"),
            Some(Reached::Loop | Reached::NoAnswer) => return Err("for want of an answer"),
        };
        if let Some(what) = broken {
            find(
                "broken-link",
                if is_own { High } else { Medium },
                anchor,
                what,
                "Mend its address, or remove it.".to_owned(),
            );
            return Ok(());
        }

        let hops = probe.map_or(&[][..], |probe| &probe.hops);
        let end = hops.last().map_or(&bare, |(_, end)| end);
        // To send a visitor to a login, or on from a short link, is what a temporary redirect is for.
        let is_to_a_login =
            ["login", "signin", "sign-in", "sign_in", "auth"].iter().any(|word| end.as_str().contains(word));
        if let Some((status, _)) =
            hops.first().filter(|(status, _)| matches!(status, 301 | 308) || (is_own && !is_to_a_login))
        {
            let end = page.short(end.as_str());
            find(
                "redirecting-link",
                Low,
                anchor.clone(),
                format!("redirects ({status}) to {end}"),
                format!("Link to {end}, unless the redirect is meant to decide."),
            );
        }
        let is_a_route = link.is_scripted || (bare == without_fragment(&page.url) && routes_by_hash(page));
        if let Some(fragment) = fragment_of(url).filter(|_| !is_a_route && self.lacks(end, probe, url)) {
            find(
                "missing-fragment",
                Medium,
                format!("{anchor}#{fragment}"),
                "names no element there".to_owned(),
                "Give its target that `id`, or mend the link.".to_owned(),
            );
        }
        Ok(())
    }

    /// False where that cannot be known.
    fn lacks(&self, end: &Url, probe: Option<&Probe>, link: &Url) -> bool {
        let written = link.fragment().unwrap_or_default();
        let names = [written.into(), percent_decode_str(written).decode_utf8_lossy()];
        match (self.shown.get(&without_fragment(end)), probe.map(|probe| &probe.reached)) {
            (Some(anchors), _) => !names.iter().any(|name| anchors.contains(name.as_ref())),
            (None, Some(Reached::Answer { html: Some(html), .. })) => {
                !is_a_shell(html) && !names.iter().any(|name| has_anchor(html, name))
            }
            _ => false,
        }
    }
}

/// A script hears of its fragments, and none of them names an element.
fn routes_by_hash(page: &Subject) -> bool {
    let document = page.facts.document.value.as_ref().filter(|document| document.watches_hash);
    document.is_some_and(|it| {
        !it.links.iter().any(|link| link.href.strip_prefix('#').is_some_and(|name| it.anchors.contains(name)))
    })
}

const NOT_FOLLOWED: &str = "since following could log out or change something";

/// Scripts make its content, so its HTML says nothing of its anchors.
fn is_a_shell(html: &str) -> bool {
    let html = html.to_ascii_lowercase();
    html.contains("<script") && !["<h1", "<h2", "<main", "<article", "<section"].iter().any(|tag| html.contains(tag))
}

fn has_anchor(html: &str, name: &str) -> bool {
    let is_a_value = |(at, _): (usize, &str)| {
        let before =
            html[..at].trim_end_matches(['"', '\'', '\\', ' ']).strip_suffix('=').unwrap_or_default().trim_end();
        let is_attribute = |attribute: &str| {
            before
                .get(before.len().saturating_sub(attribute.len())..)
                .is_some_and(|it| it.eq_ignore_ascii_case(attribute))
        };
        (is_attribute("id") || is_attribute("name"))
            && html[at + name.len()..].starts_with(['"', '\'', '\\', ' ', '>', '\n', '/'])
    };
    // An entity would have to be decoded first.
    name.contains(['<', '>', '"', '\'']) || html.match_indices(name).any(is_a_value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn never_follows_what_logs_out_or_deletes() {
        let is_safe =
            |path: &str, text: &str| is_safe_to_follow(&Url::parse("http://a.test").unwrap().join(path).unwrap(), text);
        for (path, text) in [
            ("/logout", ""),
            ("/users/sign_out", ""),
            ("/?action=logOff", ""),
            ("/bye", "Sign out"),
            ("/posts/3/delete", ""),
        ] {
            assert!(!is_safe(path, text), "{path}");
        }
        assert!(is_safe("/docs/delete-a-post", "Deleting") && is_safe("/login", "Log in"));
    }

    #[test]
    fn finds_an_anchor_however_it_is_quoted() {
        let html = r##"<h2 id="one">two</h2><a NAME='é'></a><p id=four><a href="#five"><p id="sixty">"##;
        assert_eq!(
            ["one", "é", "four", "two", "five", "six"].map(|name| has_anchor(html, name)),
            [true, true, true, false, false, false]
        );
    }
}
