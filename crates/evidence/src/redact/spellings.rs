//! The ways in which a known value turns up in text.

use std::collections::BTreeSet;
use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// What stays as it is, besides letters and digits, under `encodeURIComponent`, `encodeURI`, `URLSearchParams`,
/// RFC 3986 and Python's `quote`.
const SAFE_IN_A_URL: [&str; 5] = ["-_.!~*'()", "-_.!~*'();/?:@&=+$,#", "-_.*", "-_.~", "-_.~/"];

/// Node prints no more of a `Buffer`.
const BYTES_SHOWN_OF_A_BUFFER: usize = 50;

/// The value as it is, and escaped for a URL, a string in JSON or JavaScript, or HTML. A plain word has one spelling.
pub fn escaped(value: &str) -> BTreeSet<String> {
    let mut all = BTreeSet::from([value.to_owned()]);
    if value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte)) {
        return all;
    }
    for safe in SAFE_IN_A_URL {
        let once = in_url(value, safe);
        // Twice, as in a redirect's address.
        all.extend([once.replace("%20", "+"), once.replace('%', "%25"), with_small_hex(&once), once]);
    }
    let json = in_json(value);
    let ascii = with_unicode_escapes(&json, |character| !character.is_ascii());
    all.extend([
        in_json(&json),
        // As PHP, Go, and Node between single quotes write it.
        ascii.replace('/', r"\/"),
        with_unicode_escapes(&json, |character| matches!(character, '<' | '>' | '&')),
        json.replace(r#"\""#, "\"").replace('\'', r"\'"),
        json.replace(r#"\""#, "\""),
        // Between single quotes in YAML, as in an accessibility tree.
        json.replace('\'', "''"),
        ascii,
        json,
    ]);
    let least = value.replace('&', "&amp;").replace('<', "&lt;");
    let text = least.replace('>', "&gt;");
    let attribute = text.replace('"', "&quot;");
    all.extend(["'", "&#39;", "&#039;", "&#x27;"].map(|apostrophe| attribute.replace('\'', apostrophe)));
    all.extend([text.replace('"', "&#34;").replace('\'', "&#39;"), least.replace('"', "&quot;")]);
    all.extend([least, text, value.replace('&', "&amp;").replace('"', "&quot;")]);
    all
}

/// The value's bytes in base64, in hex and as numbers, alone or as part of something longer.
pub fn encoded(value: &str) -> BTreeSet<String> {
    let hex = hex::encode(value);
    let pairs: Vec<String> = value.bytes().map(|byte| hex::encode([byte])).collect();
    let shown = &pairs[..pairs.len().min(BYTES_SHOWN_OF_A_BUFFER)];
    let mut all = BTreeSet::from([hex.to_uppercase(), hex, pairs.join(" "), shown.join(" ")]);
    let numbers: Vec<String> = value.bytes().map(|byte| byte.to_string()).collect();
    all.insert(numbers.join(","));
    for text in (0..3).flat_map(|before| in_base64(value, before)) {
        let for_urls = text.replace('+', "-").replace('/', "_");
        all.extend([for_urls.trim_end_matches('=').to_owned(), for_urls, in_url(&text, ""), text]);
    }
    all
}

/// Base64 goes by threes, so the spelling depends on how many bytes come before. Gives the characters that the value
/// alone decides, and those with the ending that they have when nothing follows.
fn in_base64(value: &str, before: usize) -> [String; 2] {
    let bytes = [&[0; 2][..before], value.as_bytes()].concat();
    let text = STANDARD.encode(&bytes);
    let (start, end) = ((before * 8).div_ceil(6), bytes.len() * 8 / 6);
    [text[start..end].to_owned(), text[start..].to_owned()]
}

fn in_url(value: &str, safe: &str) -> String {
    value.bytes().fold(String::new(), |mut text, byte| {
        if byte.is_ascii_alphanumeric() || safe.as_bytes().contains(&byte) {
            text.push(byte.into());
        } else {
            let _ = write!(text, "%{byte:02X}");
        }
        text
    })
}

fn with_small_hex(in_url: &str) -> String {
    let mut text = in_url.to_owned();
    for (at, _) in in_url.match_indices('%') {
        text[at..at + 3].make_ascii_lowercase();
    }
    text
}

fn in_json(value: &str) -> String {
    let quoted = serde_json::Value::from(value).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

fn with_unicode_escapes(json: &str, is_escaped: impl Fn(char) -> bool) -> String {
    json.chars().fold(String::new(), |mut text, character| {
        if is_escaped(character) {
            for unit in character.encode_utf16(&mut [0; 2]) {
                let _ = write!(text, r"\u{unit:04x}");
            }
        } else {
            text.push(character);
        }
        text
    })
}

#[cfg(test)]
mod tests {
    use base64::engine::general_purpose::URL_SAFE_NO_PAD;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn knows_what_common_encoders_write() {
        let known = escaped(r#"p@ss w'"/é<&~"#);
        for (encoder, written) in [
            ("encodeURIComponent", "p%40ss%20w'%22%2F%C3%A9%3C%26~"),
            ("the same, twice", "p%2540ss%2520w'%2522%252F%25C3%25A9%253C%2526~"),
            ("encodeURI", "p@ss%20w'%22/%C3%A9%3C&~"),
            ("URLSearchParams", "p%40ss+w%27%22%2F%C3%A9%3C%26%7E"),
            ("quote", "p%40ss%20w%27%22/%C3%A9%3C%26~"),
            ("small hex digits", "p%40ss%20w%27%22%2f%c3%a9%3c%26~"),
            ("JSON.stringify", r#"p@ss w'\"/é<&~"#),
            ("the same, twice", r#"p@ss w'\\\"/é<&~"#),
            ("json.dumps", r#"p@ss w'\"/\u00e9<&~"#),
            ("json_encode", r#"p@ss w'\"\/\u00e9<&~"#),
            ("json.Marshal", r#"p@ss w'\"/é\u003c\u0026~"#),
            ("innerHTML", r#"p@ss w'"/é&lt;&amp;~"#),
            ("markupsafe", "p@ss w&#39;&#34;/é&lt;&amp;~"),
            ("html.escape", "p@ss w&#x27;&quot;/é&lt;&amp;~"),
        ] {
            assert!(known.contains(written), "{encoder}: {written}");
        }
        assert!(escaped("<a>&").contains("&lt;a>&amp;"));
        assert_eq!(escaped("plain-word_1").len(), 1);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(10), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn finds_a_value_anywhere_in_base64(before in ".{0,7}", value in ".{6,40}", after in ".{0,7}") {
            let (known, whole) = (encoded(&value), format!("{before}{value}{after}"));
            for text in [STANDARD.encode(&whole), URL_SAFE_NO_PAD.encode(&whole)] {
                let longest = known.iter().filter(|it| text.contains(*it)).map(String::len).max().unwrap_or(0);
                // Only the characters that it shares with a neighbour may stay.
                prop_assert!(longest * 6 + 8 >= value.len() * 8, "{text}");
            }
        }
    }
}
