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

/// These are known by what stands before them.
static LABELLED: LazyLock<[Regex; 6]> = LazyLock::new(|| {
    [
        r#"(?i-u:\b(?:authorization|cookie|x-api-key|x-auth-token|x-csrf-token))["']?[ \t]*:[ \t]*([^\r\n]+)"#,
        r#"(?i-u:passw(?:or)?d|secret|_token|apikey)["']?: ?(?:"((?:[^"\\\r\n]|\\.)+)"|'([^'\r\n]+)')"#,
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

pub fn find_labelled(text: &str, found: &mut Vec<Span>) {
    LABELLED.iter().for_each(|form| find_with(form, text, 0, found));
    for lines in LOGGED_HEADERS.captures_iter(text).filter_map(|log| log.get(1)) {
        find_with(&HEADER_VALUE, lines.as_str(), lines.start(), found);
    }
}
