//! A file that a person wrote, for saying where in it something stands.

use crate::{Location, Problem};

#[derive(Debug, Clone, Default)]
pub struct Written {
    /// From the project's root.
    pub file: String,
    pub text: String,
}

impl Written {
    /// Follows keys and values, each after the one before, outside comments. Gives the last that was found.
    pub fn place(&self, path: &[&str]) -> Location {
        let at = path.iter().fold(None, |at, word| self.find(word, at.map_or(0, |at| at + 1)).or(at)).unwrap_or(0);
        let before = &self.text[..at];
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count();
        Location { file: self.file.clone(), line: before.matches('\n').count() as u32 + 1, column: column as u32 + 1 }
    }

    pub fn problem(&self, code: &str, path: &[&str], message: impl Into<String>, help: impl Into<String>) -> Problem {
        Problem::new(code, message, help).at(self.place(path))
    }

    /// As a key if it is one anywhere, and else as a word of its own.
    fn find(&self, word: &str, from: usize) -> Option<usize> {
        let text = &self.text;
        let is_in_a_word = |character: char| character.is_alphanumeric() || character == '_';
        let mut found = text.match_indices(word).map(|(at, _)| at).filter(|&at| {
            let line = text[..at].rsplit('\n').next().unwrap_or_default();
            let is_part = line.ends_with(is_in_a_word) || text[at + word.len()..].starts_with(is_in_a_word);
            at >= from && !is_part && !line.trim_start().starts_with('#') && !line.contains(" # ")
        });
        let is_key = |at: &usize| text[at + word.len()..].trim_start_matches(['"', '\'']).starts_with(':');
        found.clone().find(is_key).or_else(|| found.next())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_key_under_its_own_parent() {
        let text = "# prod: tier\na:\n  tier: prod\r\nproduct:\n  tier: x\n'prod':\n  é: { tier: y }\n";
        let written = Written { file: "c.yaml".into(), text: text.into() };
        assert_eq!(written.place(&["prod", "tier"]).to_string(), "c.yaml:7:8");
        assert_eq!(written.place(&["product", "missing"]).to_string(), "c.yaml:4:1");
        assert_eq!(written.place(&["missing"]).to_string(), "c.yaml:1:1");
    }
}
