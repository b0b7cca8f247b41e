//! The one redactor. Text from a test, a page or a command line passes it before it is stored or returned.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use regex::{Captures, Regex};

use crate::text::plain;

/// Shorter values turn up by chance, and hiding them would garble text without protecting anything.
const SHORTEST_SECRET: usize = 6;
const SHORTEST_TYPED: usize = 4;

/// The first values typed in a run, its logins among them, are also hidden in what later tests say.
const TYPED_VALUES_REMEMBERED: usize = 200;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i-u)secret|token|passw|passphrase|credential|cookie|apikey|private",
        r"|(^|_)(key|pass|auth|dsn|pat|pin|otp)($|_)|_pwd($|_)",
    ))
});

/// What is secret by its form. Group 1 stays; the rest of the match goes.
static SECRET_FORMS: LazyLock<[Regex; 7]> = LazyLock::new(|| {
    [
        r"(-----BEGIN [A-Z ]*PRIVATE KEY-----)[^-]*",
        r#"((?i-u:\b(?:authorization|cookie|x-api-key|x-auth-token|x-csrf-token))["']?[ \t]*:[ \t]*)[^\r\n]+"#,
        r"((?-u:\b)(?:Bearer|Basic) )[A-Za-z0-9._~+/=-]{16,}",
        r"((?i-u:[?&][a-z_-]*(?:token|key|secret|password|signature|sig|code))=)[^&#\s'\x22]+",
        r"()(?-u:\b)eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*",
        r"()(?-u:\b)(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk-|[sr]k_(?:live|test)_|npm_|AKIA)[A-Za-z0-9_-]{16,}",
        r"(- (?:fill|type|pressSequentially|elementHandle\.type|insertText)\()\x22.*",
    ]
    .map(pattern)
});

static URL_LOGIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(://)[^/\s:@]*:[^/\s]+@"));

/// A request or response in a call log, and the header lines under it.
static LOGGED_HEADERS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^([ \t-]*[→←] .*)((?:\r?\n[ \t-]+[A-Za-z0-9_-]+: .*)+)"));
static HEADER_VALUE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^([ \t-]+[A-Za-z0-9_-]+: ).*"));

#[derive(Default)]
pub struct Redactor {
    /// Each known value, in each spelling, with what stands in for it.
    stand_ins: BTreeMap<String, String>,
    typed: usize,
    /// Built when first needed: a green test types values and stores no text.
    finder: Option<(AhoCorasick, Vec<String>)>,
}

impl Redactor {
    /// Learns the values of the variables whose names say that they are secret.
    pub fn learn_environment<'a>(&mut self, variables: impl IntoIterator<Item = (&'a str, &'a str)>) {
        for (name, value) in variables {
            if value.len() >= SHORTEST_SECRET && SECRET_NAME.is_match(name) {
                self.learn(value, &format!("[${name}]"));
            }
        }
    }

    /// Typed values are numbered, so that a reader can still tell which are equal.
    fn learn_typed(&mut self, value: &str) {
        if self.is_new_typed(value) {
            self.typed += 1;
            self.learn(value, &format!("[typed {}]", self.typed));
        }
    }

    fn is_new_typed(&self, value: &str) -> bool {
        value.trim().chars().count() >= SHORTEST_TYPED && !self.stand_ins.contains_key(value)
    }

    fn learn(&mut self, value: &str, stand_in: &str) {
        let quoted = serde_json::Value::from(value).to_string();
        let in_url = url_encode(value);
        let spellings = [value, &quoted[1..quoted.len() - 1], &in_url.replace("%20", "+"), &in_url];
        // A diff prints a value of several lines one line at a time.
        let lines = value.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_SECRET);
        for spelling in spellings.into_iter().chain(lines) {
            self.stand_ins.entry(spelling.to_owned()).or_insert_with(|| stand_in.to_owned());
        }
        self.finder = None;
    }

    /// Also drops terminal escapes, which could split a secret in two.
    pub fn redact(&mut self, text: &str) -> String {
        let mut text = self.hide_known_values(&plain(text));
        for form in SECRET_FORMS.iter() {
            if let Cow::Owned(changed) = form.replace_all(&text, "${1}[redacted]") {
                text = changed;
            }
        }
        let text = URL_LOGIN.replace_all(&text, "${1}[redacted]@");
        let hide_values =
            |log: &Captures| format!("{}{}", &log[1], HEADER_VALUE.replace_all(&log[2], "${1}[redacted]"));
        LOGGED_HEADERS.replace_all(&text, hide_values).into_owned()
    }

    /// For text that the user's source spells out, such as a title: only the values of variables are hidden.
    pub fn hide_known_values(&mut self, text: &str) -> String {
        let (finder, stand_ins) = self.finder.get_or_insert_with(|| {
            let finder = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(self.stand_ins.keys());
            (finder.expect("the values fit in memory"), self.stand_ins.values().cloned().collect())
        });
        finder.replace_all(text, stand_ins)
    }

    /// A redactor that also knows what one test typed. Past a bound it is a copy, kept in `spare`, so that a run's
    /// cost stays linear.
    pub fn with_typed<'a>(&'a mut self, values: &[String], spare: &'a mut Option<Self>) -> &'a mut Self {
        let is_full = self.typed >= TYPED_VALUES_REMEMBERED && values.iter().any(|value| self.is_new_typed(value));
        let redactor = if is_full {
            spare.insert(Self { stand_ins: self.stand_ins.clone(), typed: self.typed, finder: None })
        } else {
            self
        };
        values.iter().for_each(|value| redactor.learn_typed(value));
        redactor
    }
}

/// As `encodeURIComponent` does.
fn url_encode(value: &str) -> String {
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.!~*'()".contains(&byte);
    value
        .bytes()
        .map(|byte| if is_safe(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hides_secret_variables_in_each_spelling_and_no_others() {
        let mut redactor = Redactor::default();
        redactor.learn_environment([("DB_PASSWORD", "a \"b\"/c1"), ("PWD", "/srv/shop"), ("KEYBOARD", "qwertz")]);
        assert_eq!(
            redactor.redact(r#"a "b"/c1 | a \"b\"/c1 | a%20%22b%22%2Fc1 | /srv/shop qwertz"#),
            "[$DB_PASSWORD] | [$DB_PASSWORD] | [$DB_PASSWORD] | /srv/shop qwertz"
        );
    }

    #[test]
    fn hides_a_typed_value_that_colours_split() {
        let mut redactor = Redactor::default();
        redactor.learn_typed("hunter22");
        assert_eq!(redactor.redact("Received: hunter\x1b[7m22\x1b[27m"), "Received: [typed 1]");
    }

    #[test]
    fn hides_secrets_by_their_form() {
        for (text, expected) in [
            ("Set-Cookie: sid=1; Path=/", "Set-Cookie: [redacted]"),
            ("{ authorization: 'x' }", "{ authorization: [redacted]"),
            ("postgres://app:pw@db/shop", "postgres://[redacted]@db/shop"),
            ("GET /a?page=2&access_token=abc&b=1", "GET /a?page=2&access_token=[redacted]&b=1"),
            ("  - fill(\"12\")\n  - next", "  - fill([redacted]\n  - next"),
            (
                "- → GET /a\n  - x-tenant: 7\n- ← 500\n  - etag: 1",
                "- → GET /a\n  - x-tenant: [redacted]\n- ← 500\n  - etag: [redacted]",
            ),
            (
                "task-list-with-a-long-name at http://localhost:3000/@me",
                "task-list-with-a-long-name at http://localhost:3000/@me",
            ),
        ] {
            assert_eq!(Redactor::default().redact(text), expected);
        }
    }
}
