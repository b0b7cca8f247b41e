//! What Playwright's filters and flags mean for cases that run without it.

use std::path::Path;

use regex::{Regex, RegexBuilder};
use truegreen_evidence::{Problem, Result};
use truegreen_runner::playwright::Args;

use crate::Case;

const HEEDED: &str =
    "--grep --grep-invert --workers --retries --repeat-each --max-failures -x --timeout --shard --list --quiet";
/// They are about browsers, reporters and snapshots, of which such a run has none.
const IDLE: &str = "--project --browser --headed --reporter --add-reporter --output --trace --update-snapshots \
    --ignore-snapshots --forbid-only --fully-parallel --no-deps --pass-with-no-tests --config";

fn wrong(message: String, help: &str) -> Problem {
    Problem::bad_argument(message, help)
}

/// As Playwright reads one: `/a/i` has its own flags, and any other ignores case.
fn pattern(text: &str) -> std::result::Result<Regex, regex::Error> {
    let flagged = text
        .strip_prefix('/')
        .and_then(|it| it.rsplit_once('/'))
        .filter(|(_, flags)| flags.chars().all(|it| "gi".contains(it)));
    let (source, flags) = flagged.unwrap_or((text, "i"));
    RegexBuilder::new(source).case_insensitive(flags.contains('i')).build()
}

/// A test of whether the filters take a file in. A case is one test, so a line after its name changes nothing.
pub fn is_named(args: &Args) -> impl Fn(&Path) -> bool + use<> {
    let of_file = |filter: &str| {
        let name = (0..2).fold(filter, |it, _| {
            it.rsplit_once(':').filter(|(_, line)| line.parse::<u32>().is_ok()).map_or(it, |it| it.0)
        });
        let name = name.trim_start_matches("./");
        [pattern(name), pattern(&regex::escape(name))].into_iter().flatten().collect::<Vec<_>>()
    };
    let patterns: Vec<Regex> = args.filters().into_iter().flat_map(of_file).collect();
    move |path| {
        let path = path.to_string_lossy().replace('\\', "/");
        patterns.is_empty() || patterns.iter().any(|it| it.is_match(&path))
    }
}

pub struct Selection {
    grep: Option<Regex>,
    grep_invert: Option<Regex>,
    pub workers: usize,
    pub retries: u32,
    pub repeats: u32,
    pub most_failures: u64,
    pub time_ms: Option<u64>,
    pub shard: Option<(u32, u32)>,
}

impl Selection {
    pub fn of(args: &Args) -> Result<Self> {
        let is_known =
            |flag: &&str| HEEDED.split_whitespace().chain(IDLE.split_whitespace()).any(|known| known == *flag);
        if let Some(flag) = args.flags().into_iter().find(|flag| !is_known(flag)) {
            return Err(wrong(
                format!("Cases that run without Playwright do not take {flag}."),
                &format!("They take {HEEDED}."),
            ));
        }
        let number = |flag: &str| {
            let read = |text: &str| {
                text.parse::<u32>()
                    .map_err(|_| wrong(format!("{flag} takes a whole number, and {text:?} is none."), "Give one."))
            };
            args.value(flag).map(read).transpose()
        };
        let grep = |flag: &str| {
            let read = |text: &str| {
                pattern(text).map_err(|_| {
                    wrong(
                        format!("{flag} cannot use the pattern {text:?}."),
                        "Write it with no look-ahead or look-behind.",
                    )
                })
            };
            args.value(flag).map(read).transpose()
        };
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let workers =
            match args.value("--workers").unwrap_or("50%").strip_suffix('%').and_then(|it| it.parse::<usize>().ok()) {
                Some(share) => cores.saturating_mul(share) / 100,
                None => number("--workers")?.unwrap_or(1) as usize,
            };
        let shard = |text: &str| {
            let parts = text.split_once('/').and_then(|(index, total)| index.parse().ok().zip(total.parse().ok()));
            parts
                .filter(|(index, total)| (1..=*total).contains(index))
                .ok_or_else(|| wrong(format!("{text:?} names no shard."), "Write it as in `--shard 1/3`."))
        };
        Ok(Self {
            grep: grep("--grep")?,
            grep_invert: grep("--grep-invert")?,
            workers: workers.clamp(1, 256),
            retries: number("--retries")?.unwrap_or(0),
            repeats: number("--repeat-each")?.unwrap_or(1).clamp(1, 100_000),
            most_failures: number("--max-failures")?.map_or(u64::from(args.has("-x")), u64::from),
            time_ms: number("--timeout")?.filter(|time| *time > 0).map(u64::from),
            shard: args.value("--shard").map(shard).transpose()?,
        })
    }

    pub fn takes(&self, case: &Case) -> bool {
        let words = format!("{} {} {}", case.file, case.title(), case.tags().join(" "));
        self.grep.as_ref().is_none_or(|it| it.is_match(&words))
            && !self.grep_invert.as_ref().is_some_and(|it| it.is_match(&words))
    }
}
