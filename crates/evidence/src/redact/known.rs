//! Values to look for, each spelling with what stands in for it.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Anchored, Input, MatchKind, StartKind};

use super::Span;

#[derive(Default, Clone)]
pub struct Known {
    stand_ins: BTreeMap<String, String>,
    /// Built when first needed: a green test types values and stores no text.
    finder: OnceLock<Finder>,
}

/// The automaton's own prefilters give up at thousands of spellings. Ours passes over most places with one look-up.
#[derive(Clone)]
struct Finder {
    /// By the hash of a spelling's first bytes.
    starts: Box<[bool; 1 << 16]>,
    automaton: AhoCorasick,
}

fn slot(first: &[u8; 4]) -> usize {
    (u32::from_le_bytes(*first).wrapping_mul(0x9E37_79B1) >> 16) as usize
}

impl Finder {
    fn new<'a>(spellings: impl Iterator<Item = &'a String> + Clone) -> Self {
        let mut starts = Box::new([false; 1 << 16]);
        spellings.clone().filter_map(|it| it.as_bytes().first_chunk()).for_each(|first| starts[slot(first)] = true);
        // Left to choose, it would build a table of many megabytes for one private key.
        let mut builder = AhoCorasick::builder();
        builder.kind(Some(AhoCorasickKind::ContiguousNFA)).match_kind(MatchKind::LeftmostLongest);
        let automaton = builder.start_kind(StartKind::Anchored).build(spellings).expect("the values fit in memory");
        Self { starts, automaton }
    }
}

impl Known {
    pub fn has(&self, spelling: &str) -> bool {
        self.stand_ins.contains_key(spelling)
    }

    pub fn add(&mut self, spellings: impl IntoIterator<Item = String>, stand_in: &str) {
        for spelling in spellings.into_iter().filter(|spelling| spelling.len() >= 4) {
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
        let Finder { starts, automaton } = self.finder();
        // At every place, since the next value may begin inside this one.
        for (at, _) in text.as_bytes().array_windows().enumerate().filter(|(_, first)| starts[slot(first)]) {
            let longest = automaton.find(Input::new(text).range(at..).anchored(Anchored::Yes));
            found.extend(longest.map(|it| Span { range: it.range(), stand_in: &self.stand_ins[&text[it.range()]] }));
        }
    }

    fn finder(&self) -> &Finder {
        self.finder.get_or_init(|| Finder::new(self.stand_ins.keys()))
    }

    /// The longest end of the text, within these lengths, that a value begins with.
    pub fn begun_at_end(&self, text: &str, shortest: usize, longest: usize) -> Option<Span<'_>> {
        let starts = text.len().saturating_sub(longest)..=text.len().checked_sub(shortest)?;
        starts.filter_map(|start| Some((start, text.get(start..)?))).find_map(|(start, end)| {
            if end.as_bytes().first_chunk().is_some_and(|first| !self.finder().starts[slot(first)]) {
                return None;
            }
            let (spelling, stand_in) =
                self.stand_ins.range::<str, _>((Bound::Included(end), Bound::Unbounded)).next()?;
            spelling.starts_with(end).then_some(Span { range: start..text.len(), stand_in })
        })
    }
}
