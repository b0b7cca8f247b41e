//! The one redactor. Text from a test, a page or a command line passes it before it is stored or returned.

mod forms;
mod known;
mod spellings;
mod stream;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use self::known::Known;
pub use self::stream::RedactedStream;
use crate::text::plain;

/// Shorter values turn up by chance, and hiding them would garble text without protecting anything.
const SHORTEST_SECRET: usize = 6;
const SHORTEST_TYPED: usize = 4;
pub const SHORTEST_DECLARED: usize = 4;

/// How much of a secret's start is recognised before an ellipsis.
const SHORTEST_START: usize = 8;
const LONGEST_START: usize = 256;

pub const REDACTED: &str = "[redacted]";

/// The first values typed in a run, its logins among them, are also hidden in what later tests say.
const TYPED_VALUES_REMEMBERED: usize = 200;

/// In characters. Longer than any token that fits in a cookie.
const MARGIN_AT_A_CUT: usize = 4096;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i-u)secret|token|passw|passphrase|credential|cookie|apikey|private",
        r"|(^|_)(key|pass|auth|dsn|pat|pin|otp)($|_)|_pwd($|_)",
    ))
});

/// A part of a text that is secret.
struct Span<'a> {
    range: Range<usize>,
    stand_in: &'a str,
}

#[derive(Default, Clone)]
pub struct Redactor {
    /// Apart from the typed values, which change with every test, so that their finder is built once.
    variables: Arc<Known>,
    /// The project's own.
    patterns: Vec<Regex>,
    has_declared: bool,
    typed: Known,
    typed_count: usize,
}

impl Redactor {
    /// Learns the values of the variables whose names say that they are secret.
    pub fn learn_environment<'a>(&mut self, variables: impl IntoIterator<Item = (&'a str, &'a str)>) {
        for (name, value) in variables {
            if value.len() >= SHORTEST_SECRET && is_secret_name(name) {
                self.learn_value(value, &format!("[${name}]"));
            }
        }
    }

    /// Learns a value that the project calls secret.
    pub fn learn_secret(&mut self, name: &str, value: &str) {
        self.has_declared = true;
        if value.trim().len() >= SHORTEST_DECLARED {
            let stand_in = format!("[${name}]");
            self.learn_value(value, &stand_in);
            // A style sheet can change the case of what a page shows.
            Arc::make_mut(&mut self.variables).add([value.to_uppercase(), value.to_lowercase()], &stand_in);
        }
    }

    /// Learns it in every spelling. Typed values are not looked for in base64 or hex: they are many, and mostly short and
    /// harmless.
    pub fn learn_value(&mut self, value: &str, stand_in: &str) {
        let encoded = if value.len() >= SHORTEST_SECRET { spellings::encoded(value) } else { BTreeSet::new() };
        let spellings = spellings::escaped(value).into_iter().chain(encoded).chain(lines_of(value));
        Arc::make_mut(&mut self.variables).add(spellings, stand_in);
    }

    /// Where it has groups, only the first that took part is hidden.
    pub fn learn_pattern(&mut self, pattern: Regex) {
        self.has_declared = true;
        self.patterns.push(pattern);
    }

    /// Whether the project has named any secret or pattern.
    pub fn has_declared(&self) -> bool {
        self.has_declared
    }

    /// Typed values are numbered, so that a reader can still tell which are equal.
    fn learn_typed(&mut self, value: &str) {
        if self.is_new_typed(value) {
            self.typed_count += 1;
            let spellings = spellings::escaped(value).into_iter().chain(lines_of(value));
            self.typed.add(spellings, &format!("[typed {}]", self.typed_count));
        }
    }

    fn is_new_typed(&self, value: &str) -> bool {
        value.trim().chars().count() >= SHORTEST_TYPED && !self.typed.has(value) && !self.variables.has(value)
    }

    /// Also drops terminal escapes, which could split a secret in two.
    pub fn redact(&self, text: &str) -> String {
        let text = plain(text);
        hide(&text, self.find_all(&text))
    }

    /// Where `redact` would hide something.
    pub fn secret_ranges(&self, text: &str) -> Vec<Range<usize>> {
        self.find_all(text).into_iter().map(|span| span.range).collect()
    }

    /// Where `hide_known_values` would.
    pub fn known_ranges(&self, text: &str) -> Vec<Range<usize>> {
        self.find_known(text).into_iter().map(|span| span.range).collect()
    }

    /// For code and markup: known values and tokens are hidden, and nothing for its label alone.
    pub fn hide_values(&self, text: &str) -> String {
        hide(text, self.find_values(text))
    }

    fn find_known(&self, text: &str) -> Vec<Span<'_>> {
        let mut found = Vec::new();
        for known in [&*self.variables, &self.typed] {
            known.find(text, &mut found);
        }
        // Playwright cuts long values short.
        let cut_short = |at| self.variables.begun_at_end(&text[..at], SHORTEST_START, LONGEST_START);
        found.extend(memchr::memmem::find_iter(text.as_bytes(), "…").filter_map(cut_short));
        self.patterns.iter().for_each(|pattern| forms::find_with(pattern, text, 0, &mut found));
        found
    }

    /// In the order of their starts.
    fn find_values(&self, text: &str) -> Vec<Span<'_>> {
        let mut found = self.find_known(text);
        forms::find_tokens(text, &mut found);
        found.sort_by_key(|span| span.range.start);
        found
    }

    fn find_all(&self, text: &str) -> Vec<Span<'_>> {
        let mut found = self.find_values(text);
        forms::find_labelled(text, &mut found);
        found
    }

    /// For the two ends of a text whose middle is gone. The cut may have halved a secret, which would not be recognised,
    /// so a margin beside it goes too, once all that is whole has been hidden. Also gives how many characters that was.
    pub fn redact_ends(&self, head: &str, tail: &str) -> (String, usize) {
        let (mut head, tail) = (self.redact(head), self.redact(tail));
        let end = head.char_indices().nth_back(MARGIN_AT_A_CUT - 1).map_or(0, |(at, _)| at);
        let start = tail.char_indices().nth(MARGIN_AT_A_CUT).map_or(tail.len(), |(at, _)| at);
        let left_out = head[end..].chars().chain(tail[..start].chars()).count();
        head.truncate(end);
        (format!("{head}\n[…]\n{}", &tail[start..]), left_out)
    }

    /// For text that the user's source spells out, such as a title: only known values and the project's patterns are hidden.
    pub fn hide_known_values(&self, text: &str) -> String {
        hide(text, self.find_known(text))
    }

    /// A redactor that also knows what one test typed. Past a bound it is a copy, kept in `spare`, so that a run's
    /// cost stays linear.
    pub fn with_typed<'a>(&'a mut self, values: &[String], spare: &'a mut Option<Self>) -> &'a mut Self {
        let is_full =
            self.typed_count >= TYPED_VALUES_REMEMBERED && values.iter().any(|value| self.is_new_typed(value));
        let redactor = if is_full { spare.insert(self.clone()) } else { self };
        values.iter().for_each(|value| redactor.learn_typed(value));
        redactor
    }
}

/// Whether a variable, a field or a header of this name holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    SECRET_NAME.is_match(name)
}

/// Where spans overlap, each that reaches further is hidden too. Of two that are alike, the first names it.
fn hide(text: &str, mut spans: Vec<Span>) -> String {
    spans.sort_by_key(|span| (span.range.start, Reverse(span.range.end)));
    let (mut hidden, mut done) = (String::with_capacity(text.len()), 0);
    for Span { range, stand_in } in spans {
        if range.end > done {
            let goes_on = range.start < done && hidden.ends_with(stand_in);
            hidden.extend([&text[done..range.start.max(done)], if goes_on { "" } else { stand_in }]);
            done = range.end;
        }
    }
    hidden + &text[done..]
}

/// A diff prints a value of several lines one line at a time.
fn lines_of(value: &str) -> impl Iterator<Item = String> {
    value.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_SECRET).map(str::to_owned)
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
    fn hides_a_secret_variable_in_base64_and_hex() {
        let mut redactor = Redactor::default();
        redactor.learn_environment([("PIN", "hunter22")]);
        assert_eq!(
            redactor
                .redact("aHVudGVyMjI= YW5uOmh1bnRlcjIy 68756e7465723232 <Buffer 68 75 6e 74 65 72 32 32> aHVudGluZw=="),
            "[$PIN] YW5uOm[$PIN] [$PIN] <Buffer [$PIN]> aHVudGluZw=="
        );
    }

    #[test]
    fn leaves_no_part_of_a_secret_at_a_cut_or_at_its_margin() {
        let secret = "ÀB CD ".repeat(150) + "E";
        let mut redactor = Redactor::default();
        redactor.learn_environment([("KEY", secret.as_str())]);
        let (start, rest) = secret.split_at(700);
        for gap in (2_500..4_500).step_by(250) {
            let (far, near) = ("x".repeat(5_000), "y".repeat(gap));
            let (text, left_out) =
                redactor.redact_ends(&format!("{far}{secret}{near}{start}"), &format!("{rest}{near}{secret}{far}"));
            assert!(text.starts_with('x') && text.ends_with('x') && !text.contains(['À', 'B', 'C', 'D']), "{gap}");
            assert_eq!(left_out, 2 * MARGIN_AT_A_CUT);
        }
        assert_eq!(redactor.redact_ends("ab", ""), ("\n[…]\n".to_owned(), 2));
    }

    #[test]
    fn hides_all_of_a_typed_value_that_holds_or_overlaps_a_variable() {
        let mut redactor = Redactor::default();
        redactor.learn_environment([("KEY", "middle")]);
        ["middle", "the middle way", "dle-end"].into_iter().for_each(|value| redactor.learn_typed(value));
        assert_eq!(redactor.redact("middle, the middle way, middle-end"), "[$KEY], [typed 1], [$KEY][typed 2]");
    }

    #[test]
    fn hides_a_declared_secret_that_is_short_recased_or_cut_short() {
        let mut redactor = Redactor::default();
        [("PIN", "4711"), ("CODE", "12"), ("WORD", "Swordfish-Tuesday")]
            .into_iter()
            .for_each(|(name, it)| redactor.learn_secret(name, it));
        assert_eq!(
            redactor.redact("4711 12 SWORDFISH-TUESDAY value=Swordfish-T… Sword… [83,119,111,114,100,102,105,115,104,45,84,117,101,115,100,97,121]"),
            "[$PIN] 12 [$WORD] value=[$WORD]… Sword… [[$WORD]]"
        );
    }

    #[test]
    fn hides_two_secrets_that_overlap() {
        let mut redactor = Redactor::default();
        redactor.learn_environment([("A_KEY", "abcdef"), ("B_KEY", "defghi")]);
        assert_eq!(redactor.redact("abcdefghi"), "[$A_KEY][$B_KEY]");
    }

    #[test]
    fn hides_what_a_pattern_or_its_group_matches() {
        let mut redactor = Redactor::default();
        ["acct_[0-9]+", r"iban=(\w+)", "x*"].into_iter().for_each(|source| redactor.learn_pattern(pattern(source)));
        assert_eq!(redactor.hide_known_values("acct_12 iban=DE89 é"), "[redacted] iban=[redacted] é");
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
            (
                r#"{"password":"a\"b","id":1} { newPassword: 'x' }"#,
                r#"{"password":"[redacted]","id":1} { newPassword: '[redacted]' }"#,
            ),
            (
                "a: 1\nX-API-KEY : k\nPasswd: 'p'\nid_token: 't'",
                "a: 1\nX-API-KEY : [redacted]\nPasswd: '[redacted]'\nid_token: '[redacted]'",
            ),
            (
                "clientSecret:'s', apiKey: 'k', monkey: 'm'",
                "clientSecret:'[redacted]', apiKey: '[redacted]', monkey: 'm'",
            ),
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
