//! The reasons that come from watching files, from requirements or from comparing revisions, and so have no source to show as a case.

use truegreen_evidence::Level::{Block, Warn};

use super::Rule;

pub const SNAPSHOTS_WRITTEN: Rule = Rule::new(
    "snapshots-written",
    Block,
    "The run created or rewrote snapshots without `-u`, so they were compared with nothing.",
    "Review the files, take any `updateSnapshots` out of the config, and run again.",
);

pub const SNAPSHOTS_UPDATED: Rule = Rule::new(
    "snapshots-updated",
    Warn,
    "`-u` wrote snapshots. Such a run is never fresh.",
    "Review them, then run without `-u` for a receipt that counts as fresh.",
);

pub const FILES_CHANGED: Rule = Rule::new(
    "files-changed",
    Warn,
    "Source files other than the tests changed during the run.",
    "If runs write them, add them to .gitignore or to `source.exclude` in truegreen.config.yaml.",
);

pub const NOT_ASSESSED: Rule = Rule::new(
    "not-assessed",
    Block,
    "`assess` could not read or parse a test file.",
    "Mend the file. Until then, nothing is known of its tests.",
);

pub const UNKNOWN_REQUIREMENT: Rule = Rule::new(
    "unknown-requirement",
    Block,
    "From `assess`, with requirements: a test names a requirement that there is not.",
    "Mend the id, or add the requirement.",
);

pub const UNKNOWN_CLAIM: Rule = Rule::new(
    "unknown-claim",
    Block,
    "From `assess`, with requirements: a link names no claim, or could mean several.",
    "Mend the id. `REQUIREMENT/CLAIM` names both parts.",
);

pub const DANGLING_LINK: Rule = Rule::new(
    "dangling-link",
    Block,
    "From `assess`, with requirements: a `@claim` stands before no assertion, or a `@requirement` before no test.",
    "Put it directly before what it is about.",
);

pub const UNLINKED_CLAIM: Rule = Rule::new(
    "unlinked-claim",
    Block,
    "From `assess`, with requirements: no assertion links to a claim. It is a warning at `low` priority, and where ids are computed.",
    "Put `// @claim ID` before the assertion that shows it. Where no test can, mark the claim `manual: true`.",
);

pub const REQUIREMENT_LOOSENED: Rule = Rule::since(
    "requirement-loosened",
    Block,
    "A requirement or a claim is gone or asks for less, or an assumed one now calls itself authoritative.",
    "Put it back. If the change is intended, a person can `truegreen accept` it.",
);

pub const PASSES_BY_EDIT: Rule = Rule::new(
    "passes-by-edit",
    Block,
    "From `defect retest`: a defect's test passes as it is now, and not as it was when it failed.",
    "Put the test back as it failed, and mend the app.",
);

pub const TEST_REMOVED: Rule = Rule::since(
    "test-removed",
    Block,
    "A test is gone, and its checks are nowhere else.",
    "Put the test back. If what it tested is gone too, a person can `truegreen accept` this.",
);

pub const ASSERTION_REMOVED: Rule = Rule::since(
    "assertion-removed",
    Block,
    "A test lost an assertion, and no other test gained it.",
    "Put the assertion back, and mend what made it fail.",
);

pub const MATCHER_LOOSENED: Rule = Rule::since(
    "matcher-loosened",
    Block,
    "An assertion accepts more than it did, as with `toContainText` for `toHaveText`.",
    "Restore the stricter check, and mend what made it fail.",
);

pub const SKIP_ADDED: Rule = Rule::since(
    "skip-added",
    Block,
    "A test has a new `skip`, `fixme` or `fail`, with or without a reason.",
    "Mend the test or the app instead. If the skip is intended, a person can `truegreen accept` it.",
);

pub const CATCH_ADDED: Rule = Rule::since(
    "catch-added",
    Block,
    "The failure of an assertion is now caught, or no longer waited for.",
    "Let the assertion fail the test again.",
);

pub const GUARD_ADDED: Rule = Rule::since(
    "guard-added",
    Block,
    "An assertion now runs only under a condition.",
    "Remove the condition, so that the assertion runs as it did.",
);

pub const SELECTION_NARROWED: Rule = Rule::since(
    "selection-narrowed",
    Block,
    "The Playwright config selects fewer tests, or has stopped comparing snapshots.",
    "Restore the config, or the name and place of the spec. If the change is intended, a person can `truegreen accept` it.",
);

pub const POLICY_LOOSENED: Rule = Rule::since(
    "policy-loosened",
    Block,
    "truegreen's config asks for less, or more reasons are accepted. Only the earlier revision's config can lower this.",
    "A person should review this change. It stops blocking once it is part of the revision that is compared with.",
);

pub const EXPECTATION_CHANGED: Rule = Rule::since(
    "expectation-changed",
    Warn,
    "An assertion expects something else. Old and new are shown.",
    "Make sure that the new value is what the app should do, and not just what it does.",
);

pub const SNAPSHOT_CHANGED: Rule = Rule::since(
    "snapshot-changed",
    Warn,
    "A snapshot file changed or is gone.",
    "Make sure that the new snapshot is what the app should show, and not just what it shows.",
);

pub const RETRIES_RAISED: Rule = Rule::since(
    "retries-raised",
    Warn,
    "Tests get more retries.",
    "Retries hide failures that come and go. Mend the cause if you can.",
);
