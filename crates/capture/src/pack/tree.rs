//! The part of an accessibility tree that is near a failure, with no field's value in it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use truegreen_evidence::pack::tree::{excerpt, most_telling};
use truegreen_evidence::text::shorten;
use truegreen_evidence::{REDACTED, Redactor};

const MOST_LINES: usize = 200;
const LONGEST_LINE: usize = 240;
const FILLED: &str = "[filled]";

/// A field's role, name and states, and then its value if that is on the same line.
static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    let named = r#"(?: "(?:[^"\\]|\\.)*")?(?: \[[^\]]*\])*'?"#;
    Regex::new(&format!(r"^\s*- '?(?:textbox|searchbox|spinbutton|combobox){named}:?( .+)?")).expect("valid")
});

/// These tell of the selector's syntax, and nothing of the element.
const NO_CLUES: [&str; 12] =
    ["internal", "role", "name", "text", "has", "label", "attr", "testid", "data", "nth", "css", "xpath"];

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn without_values(tree: &str) -> Vec<String> {
    let (mut lines, mut field) = (Vec::new(), None);
    for line in tree.lines() {
        field.take_if(|depth| indent(line) <= *depth);
        let own = FIELD.captures(line).inspect(|_| field = Some(indent(line)));
        let inner = line.find("- text: ").filter(|at| field.is_some() && *at == indent(line));
        lines.push(match own.and_then(|it| Some(it.get(1)?.start())).or(inner.map(|at| at + "- text:".len())) {
            Some(value) => format!("{} {FILLED}", &line[..value]),
            None => line.to_owned(),
        });
    }
    lines
}

fn words(text: &str) -> BTreeSet<String> {
    let mut spaced = String::new();
    for character in text.chars() {
        spaced.extend((character.is_uppercase() && spaced.ends_with(char::is_lowercase)).then_some(' '));
        spaced.push(character);
    }
    let words = spaced.split(|it: char| !it.is_alphanumeric()).map(str::to_lowercase);
    words.filter(|word| word.len() > 1 && !NO_CLUES.contains(&word.as_str())).collect()
}

/// Where `anchor`, the tree of one element, stands in the whole.
fn place_of(lines: &[String], anchor: &str) -> Option<usize> {
    let anchor = without_values(anchor);
    let wanted: Vec<&str> = anchor.iter().take(5).map(|line| line.trim()).collect();
    let is_there = |window: &[String]| window.iter().map(|line| line.trim()).eq(wanted.iter().copied());
    // The text of an element with no role is joined to its neighbours'.
    let text = wanted.first()?.split_once(": ").map(|(_, text)| text.trim_matches('"'));
    lines
        .windows(wanted.len())
        .position(is_there)
        .or_else(|| lines.iter().position(|line| text.is_some_and(|it| line.contains(it))))
}

/// The line that shares most with the clues, where a word counts less the more lines have it.
fn most_alike(lines: &[String], clues: &str) -> Option<usize> {
    let clues = words(clues);
    let shared: Vec<Vec<&String>> = lines
        .iter()
        .map(|line| {
            let own = words(line);
            // A longer word also counts as a part of another, as `total` does in `Subtotal`.
            let is_in =
                |clue: &&String| own.contains(*clue) || (clue.len() > 4 && own.iter().any(|word| word.contains(*clue)));
            clues.iter().filter(is_in).collect()
        })
        .collect();
    let rarity = |clue: &String| 1.0 / (shared.iter().filter(|words| words.contains(&clue)).count() as f64).sqrt();
    let weights: Vec<(&String, f64)> = clues.iter().map(|clue| (clue, rarity(clue))).collect();
    let score =
        |at: &usize| -> f64 { weights.iter().filter(|(clue, _)| shared[*at].contains(clue)).map(|it| it.1).sum() };
    (0..lines.len()).rev().filter(|at| !shared[*at].is_empty()).max_by(|a, b| score(a).total_cmp(&score(b)))
}

/// Gives the lines, which of them is nearest, and how many were left out. `hidden` is text that is masked on the page.
pub fn near(
    tree: &str,
    anchor: Option<&str>,
    clues: &str,
    hidden: &[String],
    redactor: &Redactor,
) -> (Vec<String>, Option<usize>, usize) {
    let lines = without_values(tree);
    let near = anchor.and_then(|anchor| place_of(&lines, anchor)).or_else(|| most_alike(&lines, clues));
    let mut kept = most_telling(&lines, near);
    kept.truncate(MOST_LINES);
    let (shown, near) = excerpt(&lines, &kept, near);

    let mut hidden: Vec<String> =
        hidden.iter().flat_map(|it| [it.clone(), it.replace('"', "\\\""), it.replace('\'', "''")]).collect();
    hidden.sort_by_key(|text| std::cmp::Reverse(text.len()));
    let redact = |line: &String| {
        // The role is the browser's word, and stays whatever short text is masked.
        let role_end = line.char_indices().skip(indent(line) + 2).find(|(_, it)| " :".contains(*it));
        let (role, rest) = line.split_at(role_end.map_or(line.len(), |(at, _)| at));
        let rest = hidden.iter().fold(redactor.redact(rest), |rest, text| rest.replace(text, "\0"));
        shorten(&format!("{role}{}", rest.replace('\0', REDACTED)), LONGEST_LINE)
    };
    (shown.iter().map(redact).collect(), near, lines.len() - kept.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(tree: &str, anchor: Option<&str>, clues: &str, hidden: &[String]) -> (Vec<String>, Option<usize>) {
        let (lines, at, _) = near(tree, anchor, clues, hidden, &Redactor::default());
        (lines, at)
    }

    #[test]
    fn keeps_no_value_of_a_field_and_no_masked_text() {
        let tree = "- textbox \"Pin: \\\"4\\\"\" [invalid]: \"12\"\n- 'textbox \"a: b\"': x\n- textbox \"Word\":\n  - /placeholder: Word\n  \
                    - text: hunter\n- text: Card 4000 t\n- textbox \"Empty\"";
        assert_eq!(
            shown(tree, None, "", &["4000".into(), "t".into()]).0[..6],
            [
                "- textbox \"Pin: \\\"4\\\"\" [invalid]: [filled]",
                "- 'textbox \"a: b\"': [filled]",
                "- textbox \"Word\":",
                "  - /placeholder: Word",
                "  - text: [filled]",
                "- text: Card [redacted] [redacted]",
            ]
        );
    }

    #[test]
    fn finds_the_element_or_its_likeness_far_down_a_long_page() {
        let rows: String = (0..900).map(|row| format!("  - row \"Order {row}\":\n    - button \"Edit\"\n")).collect();
        let tree = format!("- table:\n{rows}- button \"Place order\"\n- alert: Declined");
        for (anchor, clues, line) in [
            (Some("- row \"Order 700\":\n  - button \"Edit\""), "", "  - row \"Order 700\":"),
            (None, "internal:testid=[data-testid=\"placeOrder\"s]", "- button \"Place order\""),
        ] {
            let (lines, at) = shown(&tree, anchor, clues, &[]);
            assert_eq!(lines[at.unwrap()], line);
            assert!(lines.len() < MOST_LINES + 9 && lines.contains(&"- alert: Declined".to_owned()));
        }
    }
}
