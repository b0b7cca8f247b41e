//! The frameworks, and what their flags take and mean.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::text::among;
use truegreen_evidence::text::word;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum Framework {
    #[default]
    Playwright,
    Pytest,
    Cypress,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Takes {
    Nothing,
    One,
    /// The next word, unless that is a flag.
    MaybeOne,
    /// One word, and more up to the next flag.
    Many,
}

struct Flags {
    /// Each letter before its long name.
    short: &'static str,
    /// They choose which tests run.
    filters: &'static str,
    take_one: &'static str,
    /// They take nothing, and leave the choice of tests alone.
    switches: &'static str,
}

const PLAYWRIGHT: Flags = Flags {
    short: "c--config g--grep G--grep-invert h--help j--workers u--update-snapshots x-x",
    filters: "--browser --grep --grep-invert --last-failed --no-deps --only-changed --project --repeat-each --shard \
        --test-list --test-list-invert",
    take_one: "--add-reporter --browser --config --global-timeout --grep --grep-invert --last-failed-file \
        --max-failures --output --repeat-each --reporter --retries --run-agents --shard --test-list --test-list-invert \
        --timeout --trace --tsconfig --ui-host --ui-port --update-source-method --workers",
    switches: "--fail-on-flaky-tests --forbid-only --fully-parallel --headed --ignore-snapshots --pass-with-no-tests \
        --quiet --shuffle --update-snapshots -x",
};

const PYTEST: Flags = Flags {
    short: "c--config-file k-k l--showlocals m-m n--numprocesses o--override-ini p-p q--quiet r-r s-s v--verbose W-W x-x",
    filters: "-k -m --deselect --ignore --ignore-glob --last-failed --lf --stepwise --sw",
    take_one: "-k -m -r -W --alluredir --base-url --basetemp --browser --capture --color --config-file --cov-report \
        --deselect --dist --driver --durations --html --ignore --ignore-glob --import-mode --junit-xml --junitxml \
        --log-cli-level --log-level --maxfail --numprocesses --reruns --reruns-delay --tb --timeout",
    switches: "-s -x --cache-clear --disable-warnings --exitfirst --failed-first --ff --full-trace --headed --headless \
        --no-header --no-summary --quiet --self-contained-html --showlocals --strict-config --strict-markers --verbose",
};

const CYPRESS: Flags = Flags {
    short: "b--browser c--config C--config-file e--env k--key o--reporter-options p--port P--project q--quiet r--reporter s--spec t--tag",
    filters: "--spec",
    take_one: "--browser --config-file --key --port --reporter --reporter-options --spec --tag",
    switches: "--e2e --headed --headless --no-runner-ui --quiet --record --runner-ui",
};

impl Framework {
    pub fn named(name: &str) -> Option<Self> {
        serde_json::from_value(name.into()).ok()
    }

    /// The words, with the one that names the framework.
    pub fn with(framework: Option<Self>, words: &[String]) -> Vec<String> {
        framework.map(|it| format!("--framework={}", word(it))).into_iter().chain(words.iter().cloned()).collect()
    }

    fn flags(self) -> &'static Flags {
        match self {
            Self::Playwright => &PLAYWRIGHT,
            Self::Pytest => &PYTEST,
            Self::Cypress => &CYPRESS,
        }
    }

    pub(crate) fn long_name(self, letter: char) -> Option<&'static str> {
        self.flags().short.split_whitespace().find_map(|pair| pair.strip_prefix(letter))
    }

    pub(crate) fn filters(self) -> &'static str {
        self.flags().filters
    }

    /// A flag that we do not know may be a filter.
    pub(crate) fn may_select(self, flag: &str) -> bool {
        let Flags { filters, take_one, switches, .. } = self.flags();
        among(filters, flag) || !(among(switches, flag) || among(take_one, flag))
    }

    pub(crate) fn takes(self, flag: &str, next: Option<&String>) -> Takes {
        let names_tests = |word: &String| {
            word.contains(".py") || word.contains(".cy.") || word.starts_with("test") || word.ends_with('/')
        };
        match (self, flag) {
            (Self::Playwright, "--project") => Takes::Many,
            (Self::Playwright, "--debug" | "--only-changed" | "--shuffle" | "--update-snapshots") => Takes::MaybeOne,
            (Self::Pytest, "-p" | "--override-ini") | (Self::Cypress, "--config" | "--env" | "--project") => Takes::One,
            _ if among(self.flags().take_one, flag) => Takes::One,
            (Self::Playwright, _) => Takes::Nothing,
            // Each plugin brings flags of its own.
            _ if among(self.flags().switches, flag) || among(self.filters(), flag) || next.is_some_and(names_tests) => {
                Takes::Nothing
            }
            _ => Takes::MaybeOne,
        }
    }
}
