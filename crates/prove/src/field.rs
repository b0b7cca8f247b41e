//! `field` faults: which values of an answer to change, and finding them again in a trial.

use std::collections::HashSet;
use std::sync::LazyLock;

use heck::ToSnakeCase;
use regex::Regex;

use crate::json::{self, Held, Spot};

const MOST_CHANGED: usize = 3;
const MOST_LOOKED_FOR: usize = 2_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edit {
    Change,
    Drop,
    Shorten,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FieldFault {
    pub edit: Edit,
    /// As it was in the baseline.
    spot: Spot,
    /// Which of the request's answers it was in, counting from 0.
    nth: usize,
    was_typed: bool,
    pub is_shown: bool,
}

/// What the test typed, and what its pages said.
pub struct Seen<'a> {
    pub typed: &'a [String],
    /// In lower case. None for a `request` call, all of whose values reach the test.
    pub text: Option<&'a str>,
}

impl Seen<'_> {
    fn shows(&self, held: &Held) -> bool {
        let Some(page) = self.text else { return !matches!(held, Held::List(_)) };
        let has_word = |word: &str| {
            let is_whole = |(at, _): (usize, &str)| {
                let is_same_sort = |c: char| {
                    c.is_ascii_digit() || (c.is_ascii_alphabetic() && !word.starts_with(|c: char| c.is_ascii_digit()))
                };
                !page[..at].ends_with(is_same_sort) && !page[at + word.len()..].starts_with(is_same_sort)
            };
            !word.is_empty() && page.match_indices(word).any(is_whole)
        };
        match held {
            Held::Text(text) => has_word(&text.trim().to_lowercase()),
            Held::Number(number) => spellings(number).iter().any(|spelling| has_word(spelling)),
            Held::Flag(_) | Held::List(_) => false,
        }
    }

    fn has_typed(&self, held: &Held) -> bool {
        matches!(held, Held::Text(text) if self.typed.contains(text))
    }
}

/// A page may show a number with separators, and cents as a price.
fn spellings(number: &str) -> Vec<String> {
    let digits = number.trim_start_matches('-');
    let mut all = vec![digits.to_owned(), digits.replace('.', ",")];
    if digits.len() >= 3 && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        for (from_end, mark) in
            [(2, "."), (2, ","), (3, ","), (3, "."), (3, " ")].into_iter().filter(|(at, _)| digits.len() > *at)
        {
            all.push(json::spliced(digits, digits.len() - from_end..digits.len() - from_end, mark));
        }
    }
    all
}

/// No test should be asked to check it.
fn is_bookkeeping(spot: &Spot) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(^|_)(id|uuid|at|timestamp|typename|token|secret|password|cursor|etag|nonce|jsonrpc)$")
            .expect("valid")
    });
    NAME.is_match(&spot.pattern.rsplit('.').next().unwrap_or_default().to_snake_case())
}

/// `bodies` are the request's answers, in order.
pub fn choose(bodies: &[Option<&str>], seen: &Seen) -> Vec<FieldFault> {
    // The last answer comes first, since it is what the test's actions led to.
    let answers = bodies.iter().enumerate().rev().take(5).filter_map(|(nth, body)| Some((nth, json::spots((*body)?))));
    let spots = answers.flat_map(|(nth, spots)| spots.into_iter().map(move |spot| (nth, spot)));
    let mut all: Vec<FieldFault> = spots
        .enumerate()
        .map(|(position, (nth, spot))| FieldFault {
            edit: if matches!(spot.held, Held::List(_)) { Edit::Shorten } else { Edit::Change },
            was_typed: seen.has_typed(&spot.held),
            is_shown: position < MOST_LOOKED_FOR && seen.shows(&spot.held),
            nth,
            spot,
        })
        .filter(|it| it.edit == Edit::Shorten || it.spot.held.changed().is_some())
        .collect();
    // A small number is on most pages by chance.
    all.sort_by_key(|it| (!it.is_shown, is_bookkeeping(&it.spot), !it.was_typed));
    let (lists, values): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| it.edit == Edit::Shorten);

    let mut patterns = HashSet::new();
    let shown =
        values.iter().filter(|it| it.is_shown && !is_bookkeeping(&it.spot) && patterns.insert(&it.spot.pattern));
    let mut chosen: Vec<FieldFault> = shown.take(MOST_CHANGED).cloned().collect();
    if chosen.is_empty() {
        let flag = values.iter().find(|it| matches!(it.spot.held, Held::Flag(_)));
        chosen.extend(values.first().filter(|it| it.is_shown).or(flag).or(values.first()).cloned());
    }
    let dropped = chosen.iter().find(|it| it.is_shown && it.spot.member.is_some());
    let dropped = dropped.map(|it| FieldFault { edit: Edit::Drop, ..it.clone() });
    let holds_the_first = |list: &&FieldFault| {
        chosen
            .iter()
            .any(|it| it.is_shown && it.nth == list.nth && it.spot.path.starts_with(&format!("{}[", list.spot.path)))
    };
    let list = lists.iter().find(holds_the_first).map(|list| FieldFault { is_shown: true, ..list.clone() });
    let list = list.or_else(|| lists.first().filter(|_| !chosen.iter().any(|it| it.is_shown)).cloned());
    chosen.extend(dropped.into_iter().chain(list));
    chosen
}

impl FieldFault {
    /// The `nth` answer of a trial with the edit made, or None if it does not have the value.
    pub fn apply(&self, body: &str, nth: usize, typed: &[String]) -> Option<String> {
        let spots = json::spots(body);
        let alike = || spots.iter().filter(|spot| spot.pattern == self.spot.pattern);
        let is_same = |spot: &&Spot| spot.held == self.spot.held;
        let is_in_place = |spot: &&Spot| spot.path == self.spot.path;
        let is_typed = |spot: &&Spot| self.was_typed && Seen { typed, text: None }.has_typed(&spot.held);
        // An earlier answer is touched only where it has the very value, so that the test gets as far as it did.
        let same = alike().filter(is_in_place).find(is_same).or_else(|| alike().find(is_same));
        let spot =
            same.or_else(|| alike().find(is_typed).or_else(|| alike().find(is_in_place)).filter(|_| nth >= self.nth))?;
        let (range, with) = match (self.edit, &spot.held) {
            (Edit::Change, held) => (spot.range.clone(), held.changed()?),
            (Edit::Drop, _) => (spot.member.clone()?, String::new()),
            (Edit::Shorten, Held::List(last)) => (last.clone(), String::new()),
            (Edit::Shorten, _) => return None,
        };
        Some(json::spliced(body, range, &with))
    }

    /// Empty for the whole answer.
    pub fn path(&self) -> &str {
        &self.spot.path
    }

    pub fn pattern(&self) -> &str {
        &self.spot.pattern
    }
}

#[cfg(test)]
mod tests {
    use super::Edit::*;
    use super::*;

    fn chosen(bodies: &[&str], text: Option<&str>, typed: &[String]) -> Vec<FieldFault> {
        choose(&bodies.iter().copied().map(Some).collect::<Vec<_>>(), &Seen { typed, text })
    }

    fn edits(faults: &[FieldFault]) -> Vec<(Edit, &str)> {
        faults.iter().map(|fault| (fault.edit, fault.path())).collect()
    }

    #[test]
    fn values_that_reach_the_page_come_first() {
        let body = r#"{"id":1,"region":"eu","tags":["x"],"items":[{"name":"Tea"},{"name":"Rice"}],"cents":1250}"#;
        assert_eq!(
            edits(&chosen(&[body], Some("1 × tea, rice from europe. total €12.50"), &[])),
            [(Change, "items[0].name"), (Change, "cents"), (Drop, "items[0].name"), (Shorten, "items")]
        );
    }

    #[test]
    fn with_none_on_the_page_one_is_tried() {
        assert_eq!(edits(&chosen(&[r#"{"id":7,"note":"fine","ok":true}"#], Some("saved"), &[])), [(Change, "ok")]);
        assert_eq!(chosen(&["{}", "null", "<p>"], None, &[]), []);
    }

    #[test]
    fn a_typed_value_is_found_again_wherever_it_is() {
        let fault = chosen(&[r#"["old","note a"]"#], Some("old note a"), &["note a".into()]).remove(0);
        let applied = fault.apply(r#"["old","note a1","note b"]"#, 0, &["note b".into()]);
        assert_eq!(applied.as_deref(), Some(r#"["old","note a1","opuf c"]"#));
    }

    #[test]
    fn an_earlier_answer_with_another_value_is_left_alone() {
        let fault = chosen(&[r#"{"total":0}"#, r#"{"total":8}"#], Some("0 8"), &[]).remove(0);
        assert_eq!(fault.apply(r#"{"total":0}"#, 0, &[]), None);
        assert_eq!(fault.apply(r#"{"total":12}"#, 1, &[]).as_deref(), Some(r#"{"total":22}"#));
    }
}
