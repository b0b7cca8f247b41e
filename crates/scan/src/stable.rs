//! Names for things that stay the same across ports, builds and runs.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use truegreen_evidence::address::is_loopback;
use url::Url;

/// Stands for a hash in a file's name.
pub const HASH: &str = "#";

const PAGES: [&str; 8] = ["html", "htm", "php", "asp", "aspx", "jsp", "cgi", "do"];

fn is_hash(word: &str) -> bool {
    let turns = word.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
    let is_hex = word.bytes().all(|byte| byte.is_ascii_hexdigit());
    (is_hex && (word.len() >= 8 || (word.len() >= 6 && word.contains(|c: char| c.is_ascii_digit()))))
        || (word.len() >= 6 && turns >= 3)
}

fn is_asset(path: &str) -> bool {
    let extension = path.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default();
    let is_one = extension.len() <= 5 && extension.starts_with(char::is_alphabetic) && !extension.contains('/');
    is_one && !PAGES.contains(&extension.as_str())
}

pub fn without_hashes(path: &str) -> String {
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[A-Za-z0-9]+").expect("valid"));
    // Rollup's and esbuild's eight characters, and Next's build id.
    static BUNDLED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"([-.])([A-Za-z0-9_-]{8})(\.[a-z0-9.]+)$|(/_next/static/)([A-Za-z0-9_-]{20,})(/)").expect("valid")
    });
    let bundled = |found: &Captures| {
        let [before, word, after] = found.extract().1;
        let is_mixed = word[1..].contains(|c: char| c.is_ascii_uppercase())
            || word.trim_end_matches(|c: char| c.is_ascii_digit()).contains(|c: char| c.is_ascii_digit());
        if is_mixed { format!("{before}{HASH}{after}") } else { found[0].to_owned() }
    };
    let path = if is_asset(path) { BUNDLED.replace(path, bundled) } else { path.into() };
    let is_an_id = |word: &str| is_hash(word) && (is_asset(&path) || word.len() >= 16);
    WORD.replace_all(&path, |word: &Captures| if is_an_id(&word[0]) { HASH.to_owned() } else { word[0].to_owned() })
        .into_owned()
}

/// The path of an address, with no hash in it.
pub fn path(url: &Url) -> String {
    without_hashes(url.path())
}

/// An address with no port, hash or time. It has its host only where that is another than `home`'s.
pub fn address(url: &Url, home: &Url) -> String {
    let is_home = url.host() == home.host() || (is_loopback(url) && is_loopback(home));
    let is_lasting = |pair: &&str| {
        !pair.is_empty()
            && !is_asset(url.path())
            && !pair.split(|c: char| !c.is_ascii_alphanumeric()).any(is_hash)
            && !pair.contains("%3A")
    };
    let query: Vec<&str> = url.query().unwrap_or_default().split('&').filter(is_lasting).collect();
    let route = url.fragment().filter(|fragment| fragment.starts_with(['/', '!'])).map(|route| format!("#{route}"));
    let host = url.host_str().filter(|_| !is_home).unwrap_or_default();
    format!(
        "{host}{}{}{}{}",
        path(url),
        if query.is_empty() { "" } else { "?" },
        query.join("&"),
        route.unwrap_or_default()
    )
}

pub fn address_of(url: &str, home: &Url) -> String {
    home.join(url).map_or_else(|_| url.to_owned(), |url| address(&url, home))
}

static VARYING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:https?|wss?)://[^\s'"`)]+|[\w-]*\d[\w-]*"#).expect("valid"));

/// A message's first line, without the numbers and ids that differ each time.
pub fn message(text: &str, home: &Url) -> String {
    let lasting = |found: &Captures| match &found[0] {
        url if url.contains("://") => address_of(url.trim_end_matches(|c: char| c == ':' || c.is_ascii_digit()), home),
        // `step2` is a name, and `17` or `a3f9c2` is not.
        word if word.starts_with(char::is_alphabetic)
            && word.matches(|c: char| c.is_ascii_digit()).count() == 1
            && !is_hash(word) =>
        {
            word.to_owned()
        }
        _ => HASH.to_owned(),
    };
    VARYING.replace_all(text.lines().next().unwrap_or_default(), lasting).chars().take(200).collect()
}

/// The longest part of a message's first line that will be there next time.
pub fn gist(text: &str) -> &str {
    let parts = VARYING.split(text.lines().next().unwrap_or_default()).flat_map(|part| part.split(['[', ']', '…']));
    let longest = parts
        .map(str::trim)
        .filter(|part| !part.starts_with('$') && *part != "redacted")
        .max_by_key(|part| part.len())
        .unwrap_or_default();
    &longest[..longest.floor_char_boundary(100)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(url: &str) -> String {
        address_of(url, &Url::parse("http://localhost:3000/").unwrap())
    }

    #[test]
    fn ports_hashes_and_times_go() {
        for (url, expected) in [
            ("http://127.0.0.1:9/a/main.3f2a91c0.js?v=2", "/a/main.#.js"),
            ("/assets/index-DiwrgTda.js", "/assets/index-#.js"),
            ("/assets/index-B_9-x2Kq.css", "/assets/index-#.css"),
            ("/app.abc123.js", "/app.#.js"),
            ("/photo.b7e41d09.heic", "/photo.#.heic"),
            ("/_next/static/Xy3_kLmNoPqRsTuVwZaBc/_buildManifest.js", "/_next/static/#/_buildManifest.js"),
            ("/api/items?page=2&_=1735000000000", "/api/items?page=2"),
            ("/#/cart", "/#/cart"),
            ("https://cdn.example.com/x.js", "cdn.example.com/x.js"),
        ] {
            assert_eq!(named(url), expected);
        }
    }

    #[test]
    fn names_stay() {
        for url in
            ["/jquery-polyfill.js", "/photo-banner01.png", "/img/product2.png", "/orders/123456", "/a.Settings.js"]
        {
            assert_eq!(named(url), url);
        }
    }

    #[test]
    fn a_message_loses_what_varies() {
        let (home, text) = (
            Url::parse("http://a.test:1/").unwrap(),
            "step2 of order 41 failed at http://a.test:1/x.9f8e7d6c.js:3:7\n  at y",
        );
        assert_eq!((message(text, &home).as_str(), gist(text)), ("step2 of order # failed at /x.#.js", "failed at"));
    }
}
