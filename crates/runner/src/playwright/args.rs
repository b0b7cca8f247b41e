//! A framework's command line: enough of it to take our flags out and to see what it selects.

use truegreen_evidence::Selection;

use truegreen_evidence::text::among;

use crate::framework::{Framework, Takes};

fn is_flag(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-')
}

/// One flag with its values, or one filter.
struct Item<'a> {
    /// Long names. A cluster such as `-xj2` has several, and the values belong to the last.
    flags: Vec<&'a str>,
    values: Vec<&'a str>,
    /// How many words it takes up.
    length: usize,
}

fn read_item(words: &[String], framework: Framework) -> Item<'_> {
    let takes = |flag: &str| framework.takes(flag, words.get(1));
    let word = words[0].as_str();
    let (mut flags, mut attached) = (Vec::new(), None);
    if word.starts_with("--") {
        let (flag, value) = word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
        (flags, attached) = (vec![flag], value);
    } else if is_flag(word) {
        for (position, letter) in word.char_indices().skip(1) {
            let flag = framework.long_name(letter).unwrap_or(word);
            flags.push(flag);
            if takes(flag) != Takes::Nothing {
                attached = Some(&word[position + 1..]).filter(|rest| !rest.is_empty());
                break;
            }
        }
    }
    let following = &words[1..];
    let unflagged = |from: usize| following.iter().skip(from).take_while(|word| !is_flag(word)).count();
    let taken = match flags.last().map_or(Takes::Nothing, |flag| takes(flag)) {
        _ if attached.is_some() => 0,
        Takes::Nothing => 0,
        Takes::One => following.len().min(1),
        Takes::MaybeOne => unflagged(0).min(1),
        Takes::Many => following.len().min(1) + unflagged(1),
    };
    let values = attached.into_iter().chain(following[..taken].iter().map(String::as_str)).collect();
    Item { flags, values, length: 1 + taken }
}

/// A flag of truegreen's own.
pub struct OwnFlag {
    pub name: String,
    pub takes_value: bool,
}

/// Parts a command line into our words and Playwright's.
pub fn split_args(words: &[String], own: &[OwnFlag]) -> (Vec<String>, Vec<String>) {
    let (mut ours, mut theirs, mut stretch) = (Vec::new(), Args::default(), Vec::new());
    let mut rest = words;
    while let Some(word) = rest.first().filter(|word| *word != "--") {
        let name = word.split('=').next().unwrap_or(word);
        let (length, is_ours) = match own.iter().find(|flag| flag.name == name) {
            Some(flag) => (rest.len().min(1 + usize::from(flag.takes_value && name == word)), true),
            None => (read_item(rest, Framework::Playwright).length, false),
        };
        if is_ours {
            ours.extend_from_slice(&rest[..length]);
            theirs.append(&std::mem::take(&mut stretch));
        } else {
            stretch.extend_from_slice(&rest[..length]);
        }
        rest = &rest[length..];
    }
    stretch.extend_from_slice(rest);
    theirs.append(&stretch);
    (ours, theirs.0)
}

/// Arguments for a framework, and which one where that is known.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Args(Vec<String>, Option<Framework>);

impl Args {
    /// Also reads back what `stored` gave.
    pub fn new(words: &[String]) -> Self {
        let named = |word: &String| Framework::named(word.strip_prefix("--framework=")?);
        Self(
            words.iter().filter(|word| named(word).is_none()).cloned().collect(),
            words.iter().filter_map(named).next_back(),
        )
    }

    pub fn of(self, framework: Framework) -> Self {
        Self(self.0, Some(framework))
    }

    pub fn named_framework(&self) -> Option<Framework> {
        self.1
    }

    pub fn framework(&self) -> Framework {
        self.1.unwrap_or_default()
    }

    /// With the framework, so that a later command runs the same one.
    pub fn stored(&self) -> Vec<String> {
        Framework::with(self.1.filter(|it| *it != Framework::Playwright), &self.0)
    }

    pub fn words(&self) -> &[String] {
        &self.0
    }

    /// Up to `--`, after which the words are the project's own.
    fn items(&self) -> impl Iterator<Item = Item<'_>> {
        let mut rest = self.0.as_slice();
        std::iter::from_fn(move || {
            rest.first().filter(|word| *word != "--")?;
            let item = read_item(rest, self.framework());
            rest = &rest[item.length..];
            Some(item)
        })
    }

    /// Adds words so that both sides parse as they did alone. Leading filters move to the front if a flag such as
    /// `-u` or `--project a` would swallow them.
    pub fn append(&mut self, words: &[String]) {
        let mut end: usize = self.items().map(|item| item.length).sum();
        let ends_in_flag = self.items().last().is_some_and(|item| !item.flags.is_empty());
        let leading = if ends_in_flag { words.iter().take_while(|word| !is_flag(word)).count() } else { 0 };
        self.0.splice(0..0, words[..leading].iter().cloned());
        end += leading;
        self.0.splice(end..end, words[leading..].iter().cloned());
    }

    pub fn has(&self, flag: &str) -> bool {
        self.items().any(|item| item.flags.contains(&flag))
    }

    pub fn flags(&self) -> Vec<&str> {
        self.items().flat_map(|item| item.flags).collect()
    }

    pub fn values(&self, flag: &str) -> Vec<&str> {
        self.items().filter(|item| item.flags.last() == Some(&flag)).flat_map(|item| item.values).collect()
    }

    /// The last one wins, as it does in Playwright.
    pub fn value(&self, flag: &str) -> Option<&str> {
        self.items().filter(|item| item.flags.last() == Some(&flag)).last()?.values.last().copied()
    }

    pub fn filters(&self) -> Vec<&str> {
        let mut position = 0;
        let words = self.items().map(|item| (item.flags.is_empty(), &self.0[position], position += item.length));
        words.filter(|(is_filter, ..)| *is_filter).map(|(_, word, ())| word.as_str()).collect()
    }

    /// The values that may be paths. Those of a flag that we do not know are among them.
    pub fn paths(&self) -> Vec<&str> {
        let is_text = |flag: &&str| {
            among("--grep --grep-invert --only-changed -k -m", flag)
                || (*flag == "--project" && self.framework() == Framework::Playwright)
        };
        let items = self.items().filter(|item| !item.flags.last().is_some_and(is_text));
        let is_a_list =
            |item: &Item| item.flags.last().is_some_and(|flag| flag.ends_with("reporter") || *flag == "--spec");
        let mut paths = Vec::new();
        for item in items {
            let is_a_list = is_a_list(&item);
            paths.extend(item.values.into_iter().flat_map(|value| value.split(move |c| is_a_list && c == ',')));
        }
        paths
    }

    pub fn without(&self, flags: &[&str]) -> Self {
        self.keeping(|item| !item.flags.iter().any(|flag| flags.contains(flag)))
    }

    /// Without the filters that name files.
    pub fn without_files(&self) -> Self {
        self.keeping(|item| !item.flags.is_empty())
    }

    fn keeping(&self, stays: impl Fn(&Item) -> bool) -> Self {
        let (mut kept, mut position) = (Vec::new(), 0);
        for item in self.items() {
            if stays(&item) {
                kept.extend_from_slice(&self.0[position..position + item.length]);
            }
            position += item.length;
        }
        Self([&kept, &self.0[position..]].concat(), self.1)
    }

    /// Without what narrows a run to some tests. Where they run, such as the project, stays.
    pub fn widened(&self) -> Self {
        let stays = |flag: &&str| matches!(*flag, "--browser" | "--no-deps" | "--project");
        let filters = self.framework().filters().split_whitespace();
        self.without_files().without(&filters.filter(|flag| !stays(flag)).collect::<Vec<_>>())
    }

    /// The filter for one spec file, or for the tests that are declared at a line of it.
    pub fn filter_for(file: &std::path::Path, line: Option<u32>) -> String {
        let escape = |c: char| match c {
            '/' | '\\' => r"[\\/]".to_owned(),
            _ if ".*+?^${}()|[]".contains(c) => format!("\\{c}"),
            _ => c.to_string(),
        };
        let pattern: String = file.to_string_lossy().chars().map(escape).collect();
        format!("^{pattern}${}", line.map(|line| format!(":{line}")).unwrap_or_default())
    }

    /// The filters that name a spec file and match none of `loaded`. Playwright passes over those in silence.
    pub fn specs_not_among(&self, loaded: &[std::path::PathBuf]) -> Vec<String> {
        let paths: Vec<String> =
            loaded.iter().map(|file| file.to_string_lossy().replace('\\', "/").to_lowercase()).collect();
        let names =
            self.filters().into_iter().map(|filter| filter.trim_end_matches(|c: char| c == ':' || c.is_ascii_digit()));
        let is_plain_name = |name: &&str| {
            [".spec.", ".test.", ".case."].iter().any(|mark| name.contains(mark))
                && name.chars().all(|c| c.is_alphanumeric() || "./_- ".contains(c))
        };
        let is_missing = |name: &&str| {
            let tail = name.rsplit("./").next().unwrap_or(name).to_lowercase();
            !paths.iter().any(|path| path.contains(&tail))
        };
        // Under another filter, a spec may be left out on purpose.
        let is_narrowed = ["--project", "--test-list"].iter().any(|flag| self.has(flag));
        names.filter(is_plain_name).filter(is_missing).filter(|_| !is_narrowed).map(str::to_owned).collect()
    }

    /// The modes that run no tests, or that a person drives.
    pub fn hand_over(&self) -> bool {
        let is_playwrights = self.framework() == Framework::Playwright;
        is_playwrights && ["--ui", "--ui-host", "--ui-port", "--debug", "--list"].iter().any(|flag| self.has(flag))
    }

    pub fn updates_snapshots(&self) -> bool {
        self.has("--update-snapshots") && !matches!(self.value("--update-snapshots"), Some("none" | "default"))
    }

    /// `self` is what the user added to `suite`.
    pub fn selection(&self, suite: &Self) -> Selection {
        let selects = |flag: &&str| self.framework().may_select(flag);
        let is_filtered = self.items().any(|item| item.flags.is_empty() || item.flags.iter().any(selects));
        let has_own_words = self.items().map(|item| item.length).sum::<usize>() < self.0.len();
        // These depend on the moment, so not even a suite that names them is the whole of anything.
        let is_momentary =
            ["--last-failed", "--only-changed", "--lf", "--sw", "--stepwise"].iter().any(|it| suite.has(it));
        let waives = |args: &Self| args.updates_snapshots() || args.has("--ignore-snapshots");
        Selection {
            full: !is_filtered && !has_own_words && !is_momentary,
            snapshots_waived: waives(self) || waives(suite),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn words(line: &str) -> Vec<String> {
        line.split_whitespace().map(str::to_owned).collect()
    }

    fn own() -> Vec<OwnFlag> {
        let flag = |name: &str, takes_value| OwnFlag { name: name.into(), takes_value };
        vec![flag("--detach", false), flag("--suite", true)]
    }

    #[test]
    fn taking_ours_out_leaves_the_rest_as_it_parsed() {
        for (line, ours, theirs) in [
            ("a.ts --suite=x -g b", "--suite=x", "a.ts -g b"),
            ("-u --detach a.ts", "--detach", "a.ts -u"),
            ("--project p q --suite x a.ts b.ts -x", "--suite x", "a.ts b.ts --project p q -x"),
            ("--grep --detach", "", "--grep --detach"),
            ("-xg --suite", "", "-xg --suite"),
            ("--detach -- --suite x", "--detach", "-- --suite x"),
        ] {
            assert_eq!(split_args(&words(line), &own()), (words(ours), words(theirs)), "{line}");
        }
    }

    #[test]
    fn reads_values_in_each_spelling() {
        for line in ["-c a", "-ca", "-xc a", "--config=a", "--config b --config a"] {
            assert_eq!(Args::new(&words(line)).value("--config"), Some("a"), "{line}");
        }
    }

    #[test]
    fn knows_a_full_run_from_a_filtered_one() {
        let is_full = |line| Args::new(&words(line)).selection(&Args::default()).full;
        assert!(["", "-j2 --retries 1 --reporter=dot", "-c other.ts -x"].into_iter().all(is_full));
        assert!(
            !["a.ts", "-g x", "--shard=1/2", "--project=a", "--from-the-future", "-- --mine"].into_iter().any(is_full)
        );
    }

    #[test]
    fn widening_keeps_where_and_how_tests_run() {
        let args = Args::new(&words("a.ts -g x --project p q --shard=1/2 -j2 -- b.ts"));
        assert_eq!(args.widened().words(), words("--project p q -j2 -- b.ts"));
    }

    #[test]
    fn added_flags_stay_before_the_double_dash() {
        let mut args = Args::new(&words("a.ts -- --mine"));
        args.append(&words("--list"));
        assert_eq!(args.words(), words("a.ts --list -- --mine"));
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn our_flags_act_as_any_flag_without_a_value(
            line in prop::collection::vec(prop::sample::select(vec!["a.ts", "-u", "--project p", "-g x", "-x", "--detach"]), 0..8),
        ) {
            let line = line.join(" ");
            let meaning = |args: Args| {
                let flags = args.items().filter(|item| !item.flags.is_empty() && item.flags != ["--quiet"]);
                (flags.map(|item| format!("{:?}{:?}", item.flags, item.values)).collect::<Vec<_>>(), args.filters().len())
            };
            let without_ours = Args::new(&split_args(&words(&line), &own()).1);
            prop_assert_eq!(meaning(without_ours), meaning(Args::new(&words(&line.replace("--detach", "--quiet")))));
        }
    }
}
