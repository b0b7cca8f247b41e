//! What is secret by its form, whatever its value.

use std::sync::LazyLock;

use regex::Regex;

use super::{REDACTED, Span, pattern};

/// These say where they end, so hiding them spoils no syntax around them.
static TOKENS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        r"-----BEGIN [A-Z ]*PRIVATE KEY-----((?:[A-Za-z0-9+/=\s]|\\[rn])+)",
        r"(?-u:\b)eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*",
        concat!(
            r"(?-u:\b)(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk-|[sr]k_(?:live|test)_|whsec_|npm_|AKIA|AIza)",
            r"[A-Za-z0-9_-]{16,}"
        ),
    ]
    .map(pattern)
});

/// These follow a name and a colon.
static NAMED: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [
        r#"(?i-u:\b(?:authorization|cookie|x-api-key|x-auth-token|x-csrf-token))["']?[ \t]*:[ \t]*([^\r\n]+)"#,
        r#"(?i-u:passw(?:or)?d|secret|_token|apikey)["']?: ?(?:"((?:[^"\\\r\n]|\\.)+)"|'([^'\r\n]+)')"#,
    ]
    .map(pattern)
});

/// Of those names. A search for names in any case is slow, so only lines with one of these before a colon get it.
const NAME_ENDINGS: [&[u8; 3]; 7] = [b"ion", b"kie", b"key", b"ken", b"ord", b"swd", b"ret"];

/// These are known by something else that stands before them.
static LABELLED: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        r"(?-u:\b)(?:Bearer|Basic) ([A-Za-z0-9._~+/=-]{16,})",
        r"(?i-u:[?&][a-z_-]*(?:token|key|secret|password|signature|sig|code))=([^&#\s'\x22]+)",
        r"- (?:fill|type|pressSequentially|elementHandle\.type|insertText)\((\x22.*)",
        r"://([^/\s:@]*:[^/\s]+)@",
    ]
    .map(pattern)
});

/// A request or response in a call log, and the header lines under it.
static LOGGED_HEADERS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[→←] .*((?:\r?\n[ \t-]+[A-Za-z0-9_-]+: .*)+)"));
static HEADER_VALUE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[ \t-]+[A-Za-z0-9_-]+: (.+)"));

/// Where a pattern has groups, only the first that took part is secret.
pub fn find_with(form: &Regex, text: &str, offset: usize, found: &mut Vec<Span>) {
    let secret = form.captures_iter(text).filter_map(|all| all.iter().skip(1).flatten().next().or(all.get(0)));
    let span = |it: regex::Match| Span { range: offset + it.start()..offset + it.end(), stand_in: REDACTED };
    found.extend(secret.filter(|it| !it.is_empty()).map(span));
}

pub fn find_tokens(text: &str, found: &mut Vec<Span>) {
    TOKENS.iter().for_each(|form| find_with(form, text, 0, found));
}

fn find_named(text: &str, found: &mut Vec<Span>) {
    let (bytes, mut searched) = (text.as_bytes(), 0);
    for colon in memchr::memchr_iter(b':', bytes) {
        let end = bytes[..colon].iter().rposition(|byte| !b" \t\"'".contains(byte)).map_or(0, |last| last + 1);
        let ending = bytes[..end].last_chunk::<3>().map(|ending| ending.map(|byte| byte.to_ascii_lowercase()));
        if colon >= searched && ending.is_some_and(|ending| NAME_ENDINGS.contains(&&ending)) {
            let start = memchr::memrchr(b'\n', &bytes[..colon]).map_or(0, |at| at + 1);
            searched = memchr::memchr(b'\n', &bytes[colon..]).map_or(text.len(), |at| colon + at);
            NAMED.iter().for_each(|form| find_with(form, &text[start..searched], start, found));
        }
    }
}

pub fn find_labelled(text: &str, found: &mut Vec<Span>) {
    find_named(text, found);
    LABELLED.iter().for_each(|form| find_with(form, text, 0, found));
    for lines in LOGGED_HEADERS.captures_iter(text).filter_map(|log| log.get(1)) {
        find_with(&HEADER_VALUE, lines.as_str(), lines.start(), found);
    }
}
