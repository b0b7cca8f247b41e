//! A page's source can hold a secret in a form that only a browser puts together.

use html_escape::decode_html_entities;
use truegreen_evidence::Redactor;

/// Whether a known value appears once entities are read, or also once tags are gone.
pub fn shows_a_secret(text: &str, redactor: &Redactor) -> bool {
    let mut parts = text.split('<');
    let first = parts.next();
    let without_tags: String =
        first.into_iter().chain(parts.map(|part| part.split_once('>').map_or(part, |(_, after)| after))).collect();
    [text, &without_tags].into_iter().any(|source| {
        let shown = decode_html_entities(source);
        shown != text && !redactor.known_ranges(&shown).is_empty()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sees_a_secret_through_tags_and_entities() {
        let mut redactor = Redactor::default();
        redactor.learn_secret("KEY", "hunté22");
        for (text, shows) in [
            ("<b>hun</b><i class=a>té22</i>", true),
            ("<a title='hunt&eacute;&#50;&#x32;'>", true),
            ("<p>hunt<wbr>&#233;22", true),
            ("<p>[$KEY] &amp; hunt</p> é22 < 3", false),
        ] {
            assert_eq!(shows_a_secret(text, &redactor), shows, "{text}");
        }
    }
}
