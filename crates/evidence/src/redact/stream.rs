//! Redacts text that comes in pieces, in bounded memory. A secret may be split between any two of them.

use std::borrow::Cow;

use super::Redactor;
use crate::text::plain;

/// A longer line is let through in parts, and this much of its end waits for more.
const LONGEST_LINE: usize = 256 << 10;
const KEPT_OF_A_LONG_LINE: usize = 16 << 10;

/// For what others print. It hides only what says where it ends, so that a reporter's JSON or XML stays whole.
pub struct RedactedStream {
    redactor: Redactor,
    held: String,
}

impl RedactedStream {
    pub fn new(redactor: Redactor) -> Self {
        Self { redactor, held: String::new() }
    }

    pub fn redactor(&mut self) -> &mut Redactor {
        &mut self.redactor
    }

    /// Gives the lines that are now whole.
    pub fn push(&mut self, piece: &str) -> String {
        let lines = piece.rfind('\n').map(|at| self.held.len() + at + 1);
        self.held.push_str(piece);
        if self.held.len() - lines.unwrap_or(0) <= LONGEST_LINE {
            return self.release(lines.unwrap_or(0));
        }
        let cut = self.held.floor_char_boundary(self.held.len() - KEPT_OF_A_LONG_LINE);
        self.release(self.clear_of_secrets(cut))
    }

    /// For when nothing has come for a while. Gives all that cannot be the start of a secret.
    pub fn pause(&mut self) -> String {
        let is_in_a_token = |character: char| character.is_ascii_alphanumeric() || "_-.".contains(character);
        let word = self.held.trim_end_matches(is_in_a_token).len();
        let begun = self.redactor.variables.begun_at_end(&self.held, 1, KEPT_OF_A_LONG_LINE);
        self.release(self.clear_of_secrets(begun.map_or(word, |begun| begun.range.start.min(word))))
    }

    pub fn finish(&mut self) -> String {
        self.release(self.held.len())
    }

    /// Moves a cut out of any secret that it falls in.
    fn clear_of_secrets(&self, cut: usize) -> usize {
        let spans = self.redactor.find_values(&self.held);
        let start = spans.iter().rev().fold(cut, |cut, it| if it.range.contains(&cut) { it.range.start } else { cut });
        // A token with no end must not fill the memory.
        if self.held.len() - start > LONGEST_LINE { self.held.len() } else { start }
    }

    fn release(&mut self, end: usize) -> String {
        let text = &self.held[..end];
        let released = match plain(text) {
            // A diff colours the inside of a value.
            Cow::Owned(_) => text.split_inclusive('\n').map(|line| self.without_split_secrets(line)).collect(),
            Cow::Borrowed(_) => self.redactor.hide_values(text),
        };
        self.held.drain(..end);
        released
    }

    /// A line that holds a secret loses its colours.
    fn without_split_secrets(&self, line: &str) -> String {
        let uncoloured = plain(line);
        let hidden = self.redactor.hide_values(&uncoloured);
        if hidden == uncoloured { self.redactor.hide_values(line) } else { hidden }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn stream(secret: &str) -> RedactedStream {
        let mut redactor = Redactor::default();
        redactor.learn_secret("KEY", secret);
        RedactedStream::new(redactor)
    }

    #[test]
    fn keeps_colours_unless_they_split_a_secret() {
        let said = stream("hunter22").push("\x1b[32mok\x1b[39m\nhunter\x1b[7m22\x1b[27m\n");
        assert_eq!(said, "\x1b[32mok\x1b[39m\n[$KEY]\n");
    }

    #[test]
    fn leaves_json_whole() {
        let json = "{ \"cookie\": \"a\", \"url\": \"/?code=1\", \"n\": \"hunter22\" }\n";
        assert_eq!(stream("hunter22").push(json), json.replace("hunter22", "[$KEY]"));
    }

    #[test]
    fn a_pause_lets_progress_through() {
        let mut stream = stream("a b·c d");
        assert_eq!(
            [stream.push("··· a b·"), stream.pause(), stream.push("c d"), stream.finish()],
            ["", "··· ", "", "[$KEY]"]
        );
    }

    #[test]
    fn a_line_with_no_end_takes_bounded_memory() {
        for piece in ["é hunter22 ".repeat(999), format!("ghp_{}", "a".repeat(9999))] {
            let mut stream = stream("hunter22");
            for _ in 0..60 {
                assert!(!stream.push(&piece).contains("hunter") && stream.held.len() <= LONGEST_LINE);
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(10), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn gives_the_same_however_the_text_is_split(
            secret in "[a-c é]{6,12}X",
            parts in prop::collection::vec("[a-cé \n]{0,9}", 1..6),
            steps in prop::collection::vec((1..9usize, any::<bool>()), 40),
        ) {
            let (text, mut stream) = (parts.join(&secret), stream(&secret));
            let (mut said, mut rest) = (String::new(), text.as_str());
            for (length, pauses) in steps {
                let piece;
                (piece, rest) = rest.split_at(rest.ceil_char_boundary(length));
                said += &stream.push(piece);
                said += &if pauses { stream.pause() } else { String::new() };
            }
            said = said + &stream.push(rest) + &stream.finish();
            prop_assert_eq!(said, stream.redactor.hide_values(&text));
        }
    }
}
