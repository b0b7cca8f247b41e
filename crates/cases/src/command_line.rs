//! A command as one line of text. Its values never pass through a shell's parser.

use crate::placeholders::{Piece, Reference, pieces};
use truegreen_evidence::text::among;

const SHELLS: &str = "sh bash dash zsh ksh ash fish cmd powershell pwsh";
const ONLY_IN_A_SHELL: &str = ". : ! alias case cd command eval exec exit export for if read set source trap type \
    ulimit umask unset until wait while";

pub type Word<'a> = Vec<Piece<'a>>;

#[derive(Debug, Default)]
pub struct CommandLine<'a> {
    pub words: Vec<Word<'a>>,
    /// Where it has a shell's syntax: the script for `sh -c`, and its arguments.
    pub script: Option<(String, Vec<Reference<'a>>)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Within {
    Single,
    Double,
    Brackets,
}

fn spelt(word: &Word) -> String {
    word.iter().map(|piece| if let Piece::Text(text) = piece { text } else { "$" }).collect()
}

/// Whether a value would become part of the script of a shell that the command itself starts.
pub fn feeds_a_shell(words: &[Word]) -> bool {
    let (mut is_shell, mut takes_script, mut is_eval) = (false, false, false);
    words.iter().any(|word| {
        let text = spelt(word).to_lowercase();
        let is_fed = (takes_script || is_eval) && word.iter().any(|piece| matches!(piece, Piece::Reference(_)));
        let is_flag = text.starts_with('-') && !text.starts_with("--") && text.contains('c');
        let name = text.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(".exe");
        takes_script = is_shell && (is_flag || text == "/c");
        is_shell = among(SHELLS, name) || (is_shell && text.starts_with('-'));
        is_eval = !word.is_empty() && (is_eval || text == "eval");
        is_fed
    })
}

impl<'a> CommandLine<'a> {
    /// The error completes "the command …".
    pub fn parse(text: &'a str) -> Result<Self, &'static str> {
        let (mut words, mut word, mut within) = (Vec::new(), None::<Word>, Vec::new());
        let (mut script, mut values) = (String::new(), Vec::new());
        let (mut needs_shell, mut is_escaped, mut rereads, mut is_comment) = (false, false, false, false);
        for piece in pieces(text.trim()) {
            let text = match piece {
                Piece::Text(text) => text,
                Piece::Reference(reference) => {
                    if std::mem::take(&mut is_escaped) {
                        script.push('\\');
                        word.get_or_insert_default().push(Piece::Text("\\"));
                    }
                    values.push(reference);
                    let name = format!("${{truegreen_{}}}", values.len());
                    script += &match within.last() {
                        Some(Within::Single) => format!("'\"{name}\"'"),
                        Some(Within::Double) => name,
                        _ => format!("\"{name}\""),
                    };
                    word.get_or_insert_default().push(piece);
                    continue;
                }
            };
            script += text;
            for (at, character) in text.char_indices() {
                let (here, own) = (within.last().copied(), &text[at..at + character.len_utf8()]);
                let mut keep = |text| word.get_or_insert_default().push(Piece::Text(text));
                let is_literal = is_escaped || is_comment || here == Some(Within::Single);
                rereads |= !is_literal && ["`", "$((", "<<"].iter().any(|mark| text[at..].starts_with(mark));
                match (here, character) {
                    _ if is_comment => is_comment = character != '\n',
                    _ if std::mem::take(&mut is_escaped) => {
                        needs_shell |= character == '\n';
                        (here == Some(Within::Double) && !"\"\\$`".contains(character)).then(|| keep("\\"));
                        keep(own);
                    }
                    (Some(Within::Single), '\'') | (Some(Within::Double), '"') => _ = within.pop(),
                    (Some(Within::Single), _) => keep(own),
                    (_, '\\') => is_escaped = true,
                    (Some(Within::Double), '(') if text[..at].ends_with('$') => within.push(Within::Brackets),
                    (Some(Within::Double), _) => {
                        needs_shell |= "$`".contains(character);
                        keep(own);
                    }
                    (_, '\'' | '"') => {
                        within.push(if character == '"' { Within::Double } else { Within::Single });
                        keep("");
                    }
                    (_, ' ' | '\t') => words.extend(word.take()),
                    (_, '|' | '&' | ';' | '(' | ')' | '\n') => {
                        within.extend((character == '(').then_some(Within::Brackets));
                        within.pop_if(|_| character == ')');
                        needs_shell = true;
                        // An empty word stands between two commands.
                        words.extend(word.take().into_iter().chain([Vec::new()]));
                    }
                    (_, '#') if word.is_none() => (is_comment, needs_shell) = (true, true),
                    _ => {
                        needs_shell |= "<>$`*?[".contains(character) || (character == '~' && word.is_none());
                        word.get_or_insert_default().push(Piece::Text(own));
                    }
                }
            }
        }
        words.extend(word);
        let first = words.first().map(spelt).ok_or("is empty")?;
        if !values.is_empty() && (rereads || feeds_a_shell(&words)) {
            return Err("would have a shell read a substituted value");
        }
        // The text of a here-document has no quotes.
        if !within.is_empty() && !rereads {
            return Err("has a quote or a bracket that is not closed");
        }
        needs_shell |= first.contains('=') || among(ONLY_IN_A_SHELL, &first);
        let taken: String = (1..=values.len()).map(|number| format!("truegreen_{number}=$1; shift; ")).collect();
        Ok(Self { words, script: needs_shell.then(|| (taken + &script, values)) })
    }
}

#[cfg(all(test, unix))]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::placeholders::fill;

    fn printed(line: &str, value: &str) -> String {
        let line = CommandLine::parse(line).unwrap();
        let words: Vec<String> = match &line.script {
            Some((script, values)) => {
                ["sh", "-c", script, "sh"].into_iter().chain(values.iter().map(|_| value)).map(str::to_owned).collect()
            }
            None => line.words.iter().map(|word| fill(word, |_, _| Ok::<_, ()>(value.into())).unwrap()).collect(),
        };
        String::from_utf8(std::process::Command::new(&words[0]).args(&words[1..]).output().unwrap().stdout).unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_value_stays_one_argument(value in r#"[a-c '"`$();|&*\\<>\n{}#~-]{0,12}z"#) {
            for line in [
                "printf '<%s>' ${v}", "printf '<%s>' '${v}'", "printf '<%s>' ${v} | cat", "true && printf '<%s>' '${v}'",
                "printf \"<%s>\" \"${v}\";", "printf '<%s>' \"$(printf %s ${v})\"", "# it's one\nprintf '<%s>' ${v}",
            ] {
                prop_assert_eq!(printed(line, &value), format!("<{value}>"), "{}", line);
            }
        }

        #[test]
        fn words_are_those_of_a_shell(text in r#"[a-c '"\\é]{0,14}z"#) {
            let line = format!("printf '<%s>' x {text}");
            if CommandLine::parse(&line).is_ok() {
                prop_assert_eq!(printed(&line, ""), printed(&format!("true; {line}"), ""));
            }
        }
    }

    #[test]
    fn refuses_a_value_that_a_shell_would_read() {
        for line in ["sh -c 'echo ${v}'", "a | /bin/bash -e -lc ${v}", "eval a ${v}", "echo $((${v}))", "echo `a ${v}`"]
        {
            assert!(CommandLine::parse(line).unwrap_err().contains("shell"), "{line}");
        }
        for line in ["sh -c 'echo \"$1\"' sh ${v}", "sh run.sh -c ${v}", "eval a; echo ${v}", "cat <<E\nit's\nE"] {
            assert!(CommandLine::parse(line).is_ok(), "{line}");
        }
    }
}
