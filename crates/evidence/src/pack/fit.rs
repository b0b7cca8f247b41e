//! The most telling part of a pack that fits a number of tokens.

use std::collections::HashSet;

use super::tree::{GAP, excerpt, most_telling};
use super::{Pack, PackError, PackPage, PackRequest};
use crate::text::shorten;

const LONGEST_LINE: usize = 300;

/// The lines of a call log that say why an action could not be done, the most telling first.
const TELLING: [&str; 6] =
    ["intercepts pointer", "element is not", "outside of the viewport", "unexpected value", "resolved to", "navigat"];
const ROUTINE: [&str; 5] = ["retrying ", "attempting ", "scrolling", "waiting for element to be", "element is visible"];

/// An estimate that errs high, since each model counts in its own way.
pub fn tokens(text: &str) -> usize {
    let eighths = |c: char| match c {
        'a'..='z' | 'A'..='Z' | ' ' => 2,
        _ if c.is_ascii() => 5,
        _ => 3 * c.len_utf8(),
    };
    text.chars().map(eighths).sum::<usize>().div_ceil(8)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Line(usize),
    Source(u32),
    Step(usize),
    Request(usize),
    Console(usize),
    Page,
    Tree(usize),
    Picture(usize),
    Comparison(usize),
    Gap(usize),
}

/// The lines before the call log, with those of a difference early, and then those of the log.
fn lines_by_worth(lines: &[&str]) -> (Vec<usize>, Vec<usize>) {
    let start = lines.iter().position(|line| line.starts_with("Call log:")).unwrap_or(lines.len());
    // Where something came before them, the browser's own logs are mostly its command line.
    let logs =
        lines[..start].iter().position(|line| line.starts_with("Browser logs:")).filter(|at| *at > 2).unwrap_or(start);
    let mut summary: Vec<usize> = (0..logs).filter(|at| !lines[*at].trim().is_empty()).collect();
    summary.sort_by_key(|at| {
        (*at > 0, lines[*at].starts_with("Timeout:"), *at > 5 && !lines[*at].starts_with(['+', '-']))
    });

    let words = |at: usize| lines[at].trim_start_matches(|c: char| " -×".contains(c) || c.is_ascii_digit());
    let rank = |at: usize| TELLING.iter().position(|telling| lines[at].contains(telling));
    let is_routine = |at: usize| {
        let is_idle = words(at).is_empty() || words(at).ends_with("0ms");
        rank(at).is_none() && (is_idle || ROUTINE.iter().any(|routine| words(at).contains(routine)))
    };
    let mut seen = HashSet::new();
    let mut log: Vec<usize> =
        (start + 1..lines.len()).rev().filter(|at| !is_routine(*at) && seen.insert(words(*at))).collect();
    let subject = log.iter().copied().filter(|at| words(*at).starts_with("waiting for")).min();
    log.sort_by_key(|at| (Some(*at) != subject, rank(*at).unwrap_or(TELLING.len())));
    (summary, log)
}

impl Pack {
    /// The first line of its error stays, whatever the room.
    pub fn fitted(&self, most_tokens: usize) -> Self {
        let fits = |pack: &Self| serde_json::to_string(pack).is_ok_and(|json| tokens(&json) <= most_tokens);
        if fits(self) {
            return self.clone();
        }
        let parts = self.parts_by_worth();
        let with = |number: &usize| self.with_only(&parts[..*number]);
        let numbers: Vec<usize> = (1..=parts.len()).collect();
        with(&numbers.partition_point(|number| fits(&with(number))).max(parts.len().min(1)))
    }

    fn parts_by_worth(&self) -> Vec<Part> {
        let error = self.error.as_ref();
        let (summary, log) = lines_by_worth(&error.map_or(Vec::new(), |it| it.message.lines().collect()));
        let [summary, log] = [summary, log].map(|lines| Vec::from_iter(lines.into_iter().map(Part::Line)));
        let own_line = error.and_then(|it| it.location.as_ref()).map(|at| at.line);
        let source = own_line.into_iter().chain(error.into_iter().flat_map(|it| it.source.keys().rev().copied()));
        let source: Vec<Part> = source.map(Part::Source).collect();
        let requests = |is_wanted: &dyn Fn(&PackRequest) -> bool| -> Vec<Part> {
            (0..self.requests.len()).rev().filter(|at| is_wanted(&self.requests[*at])).map(Part::Request).collect()
        };
        let (failed, waiting) =
            (requests(&|it| it.has_failed() && !it.third_party), requests(&PackRequest::is_waiting));
        let (foreign, last) = (requests(&PackRequest::has_failed), requests(&|_| true));
        let mut console: Vec<usize> = (0..self.console.len()).rev().collect();
        console.sort_by_key(|at| !self.console[*at].uncaught);
        let console: Vec<Part> = console.into_iter().map(Part::Console).collect();
        let page = self.page.iter().flat_map(|page| most_telling(&page.tree, page.near)).map(Part::Tree);
        let page: Vec<Part> = [Part::Page].into_iter().chain(page).collect();
        let steps: Vec<Part> = (0..self.steps.len()).rev().map(Part::Step).collect();
        let pictures: Vec<Part> = (0..self.screenshots.len()).map(Part::Picture).collect();
        let comparisons: Vec<Part> = (0..self.comparisons.len()).map(Part::Comparison).collect();
        let gaps: Vec<Part> = (0..self.gaps.len()).map(Part::Gap).collect();

        // How many of each list are in after each round.
        const ALL: usize = usize::MAX;
        let rounds: [(&[Part], [usize; 6]); 13] = [
            (&summary, [5, 5, 12, 20, 40, ALL]),
            (&source, [1, 1, 1, ALL, ALL, ALL]),
            (&log, [2, 2, 3, 5, 10, ALL]),
            (&failed, [1, 2, 4, 6, ALL, ALL]),
            (&console, [1, 2, 3, 4, 8, ALL]),
            (&page, [2, 9, 20, 40, 120, ALL]),
            (&waiting, [0, 1, 2, 3, ALL, ALL]),
            (&comparisons, [0, 1, 1, 2, ALL, ALL]),
            (&gaps, [0, 2, 3, ALL, ALL, ALL]),
            (&steps, [0, 1, 4, 8, 20, ALL]),
            (&pictures, [0, 1, 1, 1, ALL, ALL]),
            (&foreign, [0, 1, 2, 3, ALL, ALL]),
            (&last, [0, 0, 2, 4, 10, ALL]),
        ];
        let order =
            (0..6).flat_map(|round| rounds.iter().flat_map(move |(parts, most)| parts.iter().take(most[round])));
        let mut seen = HashSet::new();
        order.copied().filter(|part| seen.insert(*part)).collect()
    }

    fn with_only(&self, parts: &[Part]) -> Self {
        fn kept<T: Clone>(items: &[T], is_kept: impl Fn(usize) -> bool) -> Vec<T> {
            items.iter().enumerate().filter(|(at, _)| is_kept(*at)).map(|(_, item)| item.clone()).collect()
        }
        let parts: HashSet<Part> = parts.iter().copied().collect();
        let has = |part| parts.contains(&part);
        let mut pack = Self {
            requests: kept(&self.requests, |at| has(Part::Request(at))),
            console: kept(&self.console, |at| has(Part::Console(at))),
            screenshots: kept(&self.screenshots, |at| has(Part::Picture(at))),
            marked: self.marked.clone().filter(|_| has(Part::Picture(0))),
            comparisons: kept(&self.comparisons, |at| has(Part::Comparison(at))),
            gaps: kept(&self.gaps, |at| has(Part::Gap(at))),
            left_out: self.left_out.clone(),
            ..Self::new(self.test.clone(), self.attempt)
        };
        let causes = pack.requests.iter().map(|it| &it.step).chain(pack.console.iter().map(|it| &it.step));
        let causes: HashSet<&String> = causes.flatten().collect();
        pack.steps = kept(&self.steps, |at| has(Part::Step(at)) || causes.contains(&self.steps[at].id));

        if let Some(error) = &self.error {
            let lines = error.message.lines().enumerate().filter(|(at, _)| has(Part::Line(*at)));
            let message = lines.map(|(_, line)| shorten(line, LONGEST_LINE)).collect::<Vec<_>>().join("\n");
            pack.leave_out("message", error.message.chars().count().saturating_sub(message.chars().count()));
            let mut source = error.source.clone();
            source.retain(|line, _| has(Part::Source(*line)));
            pack.leave_out("source", error.source.len() - source.len());
            pack.error =
                Some(PackError { code: error.code.clone(), message, location: error.location.clone(), source });
        }
        if let Some(page) = &self.page {
            let lines: Vec<usize> = (0..page.tree.len()).filter(|at| has(Part::Tree(*at))).collect();
            pack.leave_out("tree", page.tree.iter().filter(|line| *line != GAP).count() - lines.len());
            let (tree, near) = excerpt(&page.tree, &lines, page.near);
            let (url, title) = (page.url.clone(), page.title.clone());
            pack.page = has(Part::Page).then_some(PackPage { url, title, matches: page.matches, tree, near });
        }
        let lengths = |pack: &Self| {
            [
                pack.steps.len(),
                pack.requests.len(),
                pack.console.len(),
                pack.screenshots.len(),
                pack.comparisons.len(),
                pack.gaps.len(),
            ]
        };
        let lost = lengths(self).into_iter().zip(lengths(&pack)).map(|(whole, part)| whole - part);
        for (name, amount) in
            ["steps", "requests", "console", "screenshots", "comparisons", "gaps"].into_iter().zip(lost)
        {
            pack.leave_out(name, amount);
        }
        pack
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::{PackMessage, PackStep};
    use super::*;
    use crate::TestId;

    fn crowded() -> Pack {
        let mut pack = Pack::new(serde_json::from_str::<TestId>("\"0123456789abcdef\"").unwrap(), 0);
        let log = "    - waiting 500ms\n    - <div id=\"veil\"> intercepts pointer events\n  - retrying click action\n"
            .repeat(60);
        let message = format!("TimeoutError: locator.click\nCall log:\n  - waiting for getByText('Pay')\n{log}");
        pack.error = Some(PackError { code: "locator".into(), message, location: None, source: [].into() });
        let tree =
            (0..300).map(|row| format!("- row \"Order {row}\"")).chain(["- alert: Card declined".into()]).collect();
        pack.page = Some(PackPage { tree, near: Some(150), ..PackPage::default() });
        for number in 1..=40 {
            let (id, title, at) = (format!("step-{number}"), "Click".into(), "a.spec.ts:1".into());
            let (step, status) = (Some(id.clone()), Some(if number == 3 { 500 } else { 200 }));
            pack.steps.push(PackStep { id, title, depth: 0, at, duration_ms: Some(1), failed: false });
            pack.requests.push(PackRequest { url: format!("/api/{number}"), step, status, ..PackRequest::default() });
            pack.console.push(PackMessage {
                text: format!("error {number}!"),
                uncaught: number == 2,
                ..PackMessage::default()
            });
        }
        pack
    }

    #[test]
    fn keeps_what_decides_and_counts_the_rest() {
        let pack = crowded().fitted(500);
        let text = pack.to_words("");
        for fact in ["getByText('Pay')", "intercepts", "/api/3 ", "step-3 ", "error 2!", "Order 150", "Card declined"] {
            assert!(text.contains(fact), "{fact} in {text}");
        }
        assert!(!text.contains("retrying"));
        assert_eq!(pack.requests.len() + pack.left_out["requests"], 40);
        assert_eq!(crowded().fitted(usize::MAX), crowded());
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, rng_seed: proptest::test_runner::RngSeed::Fixed(11), ..ProptestConfig::default() })]
        #[test]
        fn fits_any_room(most in 200..6_000usize, line in "\\PC{0,2000}") {
            let mut pack = crowded();
            pack.error.as_mut().unwrap().message.insert_str(28, &format!("{line}\n"));
            prop_assert!(tokens(&serde_json::to_string(&pack.fitted(most)).unwrap()) <= most);
        }
    }
}
