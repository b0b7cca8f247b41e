//! `.env.local`, read as Node reads it. The crates for this format expand `$`, which would change a password.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

pub const DOTENV_FILE: &str = ".env.local";

static SETTING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\A[ \t]*(?:export[ \t]+)?([A-Za-z0-9_.-]+)[ \t]*=[ \t]*").expect("valid"));

#[derive(Debug, Default)]
pub struct DotEnv {
    pub values: BTreeMap<String, String>,
    /// The numbers of the lines that set nothing and are no comments.
    pub unread: Vec<u32>,
}

impl DotEnv {
    pub fn parse(text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let (mut read, mut rest) = (Self::default(), text.as_str());
        while !rest.is_empty() {
            let line = rest.lines().next().unwrap_or_default().trim();
            if let Some(setting) = SETTING.captures(rest) {
                let value;
                (value, rest) = value_at(&rest[setting[0].len()..]);
                read.values.insert(setting[1].to_owned(), value);
            } else if !line.is_empty() && !line.starts_with('#') {
                read.unread.push(text[..text.len() - rest.len()].matches('\n').count() as u32 + 1);
            }
            rest = rest.split_once('\n').map_or("", |(_, after)| after);
        }
        read
    }
}

/// Gives it with what follows it.
fn value_at(text: &str) -> (String, &str) {
    if let Some(quote) = text.chars().next().filter(|first| "\"'`".contains(*first)) {
        let ends_its_line =
            |after: &str| after.trim_start_matches([' ', '\t']).chars().next().is_none_or(|it| "#\n".contains(it));
        let mut quotes = text.match_indices(quote).skip(1).map(|(at, _)| at);
        if let Some(end) = quotes.find(|&at| !text[..at].ends_with('\\')).filter(|&at| ends_its_line(&text[at + 1..])) {
            let value = &text[1..end];
            return (if quote == '"' { value.replace(r"\n", "\n") } else { value.to_owned() }, &text[end + 1..]);
        }
    }
    let (value, rest) = text.split_at(text.find(['#', '\n']).unwrap_or(text.len()));
    (value.trim().to_owned(), rest)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn reads_what_people_write() {
        let read = DotEnv::parse(
            "# a note\r\nexport A = one two  # why\r\nB='p#ss $HOME \\n'\nC=\"x\\ny\" # c\nD=\"-----\nkey\n-----\"\n\n\tE=\nwhat is this\nF=a=b\nF=\"open\nG=`it's`",
        );
        let values: Vec<_> = read.values.values().collect();
        assert_eq!(values, ["one two", "p#ss $HOME \\n", "x\ny", "-----\nkey\n-----", "", "\"open", "it's"]);
        assert_eq!(read.unread, [10]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(10), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_quoted_value_comes_back_whatever_follows(value in "[^'\r\\\\]{0,20}", rest in "[B=\"'#é \n]{0,20}") {
            prop_assert_eq!(&DotEnv::parse(&format!("A='{value}'\n{rest}")).values["A"], &value);
        }
    }
}
