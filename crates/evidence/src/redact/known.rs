//! Values to look for, each spelling with what stands in for it.

use std::collections::{BTreeMap, HashSet};
use std::ops::Bound;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use super::Span;

#[derive(Default, Clone)]
pub struct Known {
    stand_ins: BTreeMap<String, String>,
    /// The first bytes of each spelling.
    starts: HashSet<[u8; 4]>,
    /// Built when first needed: a green test types values and stores no text.
    finder: OnceLock<AhoCorasick>,
}

impl Known {
    pub fn has(&self, spelling: &str) -> bool {
        self.stand_ins.contains_key(spelling)
    }

    pub fn add(&mut self, spellings: impl IntoIterator<Item = String>, stand_in: &str) {
        for spelling in spellings {
            self.starts.extend(spelling.as_bytes().first_chunk::<4>());
            self.stand_ins.entry(spelling).or_insert_with(|| {
                self.finder.take();
                stand_in.to_owned()
            });
        }
    }

    pub fn find<'a>(&'a self, text: &str, found: &mut Vec<Span<'a>>) {
        if self.stand_ins.is_empty() {
            return;
        }
        let finder = self.finder.get_or_init(|| {
            // Left to choose, it would build a table of many megabytes for one private key.
            let mut builder = AhoCorasick::builder();
            builder.kind(Some(AhoCorasickKind::ContiguousNFA)).match_kind(MatchKind::LeftmostLongest);
            builder.build(self.stand_ins.keys()).expect("the values fit in memory")
        });
        // From just after each start, since the next value may begin inside this one.
        let mut from = 0;
        while let Some(it) = finder.find(aho_corasick::Input::new(text).range(from..)) {
            found.push(Span { range: it.range(), stand_in: &self.stand_ins[&text[it.range()]] });
            from = it.start() + 1;
        }
    }

    /// The longest end of the text, within these lengths, that a value begins with.
    pub fn begun_at_end(&self, text: &str, shortest: usize, longest: usize) -> Option<Span<'_>> {
        let starts = text.len().saturating_sub(longest)..=text.len().checked_sub(shortest)?;
        starts.filter_map(|start| Some((start, text.get(start..)?))).find_map(|(start, end)| {
            if end.as_bytes().first_chunk().is_some_and(|first| !self.starts.contains(first)) {
                return None;
            }
            let (spelling, stand_in) =
                self.stand_ins.range::<str, _>((Bound::Included(end), Bound::Unbounded)).next()?;
            spelling.starts_with(end).then_some(Span { range: start..text.len(), stand_in })
        })
    }
}
