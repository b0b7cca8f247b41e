//! Playwright's selectors: their steps, and what each step asks for.

mod css;
mod dialect;
mod hints;
mod query;

pub use css::scopes_of;
pub use dialect::Dialect;
pub use hints::Hints;
pub use query::{By, Query, Text, in_quotes};

const JOIN: &str = " >> ";

/// The parts of a selector, split where Playwright splits it.
pub fn parts(selector: &str) -> Vec<&str> {
    let (mut parts, mut start, mut quote) = (Vec::new(), 0, None);
    let mut characters = selector.char_indices();
    while let Some((at, character)) = characters.next() {
        // In `text=It's here`, the apostrophe opens no string.
        let is_bare_text =
            || selector[start..at].trim_start().strip_prefix("text=").is_some_and(|text| !text.trim().is_empty());
        match character {
            '\\' => _ = characters.next(),
            _ if quote == Some(character) => quote = None,
            '"' | '\'' | '`' if quote.is_none() && !is_bare_text() => quote = Some(character),
            '>' if quote.is_none() && selector[at..].starts_with(">>") => {
                parts.push(selector[start..at].trim());
                characters.next();
                start = at + 2;
            }
            _ => {}
        }
    }
    parts.push(selector[start..].trim());
    parts
}

/// A part that finds elements, with those after it that only choose among them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Step {
    pub parts: Vec<String>,
    /// The position of its first part in the selector as the test wrote it.
    pub first: usize,
    /// The part that then enters the frame that it found.
    pub enters: Option<String>,
}

impl Step {
    pub fn find(&self) -> &str {
        &self.parts[0]
    }

    pub fn narrowers(&self) -> impl Iterator<Item = &String> {
        self.parts[1..].iter().filter(|part| !part.starts_with("internal:describe="))
    }

    pub fn picks_by_position(&self) -> bool {
        self.narrowers().any(|part| part.starts_with("nth="))
    }

    /// The offset and the text of its `hasText`.
    pub fn has_text(&self) -> Option<(usize, Text)> {
        let text = |(offset, part): (usize, &String)| match Query::parse(part) {
            Query::Text(By::HasText, text) => Some((offset, text)),
            _ => None,
        };
        self.parts.iter().enumerate().find_map(text)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Chain(pub Vec<Step>);

impl Chain {
    pub fn parse(selector: &str) -> Self {
        const NARROWING: [&str; 6] =
            ["nth=", "visible=", "internal:has", "internal:describe=", "internal:and=", "internal:or="];
        let mut steps: Vec<Step> = Vec::new();
        for (position, part) in parts(selector).into_iter().enumerate() {
            match steps.last_mut().filter(|step| step.enters.is_none()) {
                Some(step) if part.starts_with("internal:control=") => step.enters = Some(part.to_owned()),
                Some(step) if NARROWING.iter().any(|start| part.starts_with(start)) => step.parts.push(part.to_owned()),
                _ => steps.push(Step { parts: vec![part.to_owned()], first: position, enters: None }),
            }
        }
        Self(steps)
    }

    pub fn last(&self) -> usize {
        self.0.len() - 1
    }

    /// `tail`, in place of the steps from `step` on.
    pub fn ending_in(&self, step: usize, tail: &[String]) -> String {
        let before = self.0[..step].iter().flat_map(|step| step.parts.iter().chain(&step.enters));
        before.chain(tail).map(String::as_str).collect::<Vec<_>>().join(JOIN)
    }

    pub fn through(&self, step: usize) -> String {
        self.ending_in(step, &self.0[step].parts)
    }

    pub fn selector(&self) -> String {
        self.ending_in(self.0.len(), &[])
    }

    /// Finds the root of the document that `step` looks in.
    pub fn document_of(&self, step: usize) -> String {
        let first_inside = self.0[..step].iter().rposition(|step| step.enters.is_some()).map_or(0, |frame| frame + 1);
        self.ending_in(first_inside, &["css=html".to_owned()])
    }

    /// The selector of the elements that `step` looks in, unless it looks in a whole document.
    pub fn scope_of(&self, step: usize) -> Option<String> {
        step.checked_sub(1).filter(|&outer| self.0[outer].enters.is_none()).map(|outer| self.through(outer))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_outside_quotes_only() {
        assert_eq!(
            parts(r#"a[title="x >> \" y"]>>text=It's >> nth=0"#),
            [r#"a[title="x >> \" y"]"#, "text=It's", "nth=0"]
        );
    }

    #[test]
    fn knows_scopes_and_frames() {
        let selector = r#"#pay >> internal:control=enter-frame >> li >> internal:has-text="a"i >> nth=0 >> button"#;
        let chain = Chain::parse(selector);
        assert_eq!((chain.selector().as_str(), chain.0.len(), chain.0[2].first), (selector, 3, 5));
        assert_eq!(chain.document_of(2), "#pay >> internal:control=enter-frame >> css=html");
        assert_eq!((chain.scope_of(1), chain.scope_of(2)), (None, Some(chain.through(1))));
    }
}
