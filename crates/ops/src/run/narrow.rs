//! From some tests to the filters that choose them.

use std::collections::BTreeSet;

use truegreen_evidence::PlannedTest;
use truegreen_evidence::paths::relative;
use truegreen_runner::Framework;
use truegreen_runner::playwright::{Args, Launch};
use truegreen_source::{Workspace, is_case};

/// A command line has room for about this many, on the system that has least.
const MOST_FILTERS: usize = 150;

/// To those tests, and others only where they cannot be chosen apart. `known` are all that were ever planned.
pub(crate) fn narrow<'t>(
    launch: &mut Launch,
    tests: &[&'t PlannedTest],
    mut known: impl Iterator<Item = &'t PlannedTest>,
    workspace: &Workspace,
    whole_files: bool,
) {
    // Where projects are named, a set-up runs only for a test that needs it.
    let needs_a_carrier = launch.args.has("--project") && tests.iter().all(|test| test.support);
    let tests: Vec<&PlannedTest> =
        tests.iter().copied().chain(known.find(|test| needs_a_carrier && !test.support)).collect();
    let framework = launch.args.framework();
    let filters = |whole_files: bool| -> BTreeSet<String> {
        let filter = |test: &&PlannedTest| {
            let own = relative(&launch.root.join(&test.file), &launch.folder);
            match framework {
                Framework::Playwright => {}
                // With all its parameters, whose values may be hidden in a title.
                Framework::Pytest if !whole_files => {
                    return format!("{own}::{}", test.title.split('[').next().unwrap_or_default().replace(" › ", "::"));
                }
                _ => return own,
            }
            let line = Some(test.location.line).filter(|_| !whole_files && stands_alone(test, workspace));
            let path = launch.root.join(&test.file);
            Args::filter_for(&dunce::canonicalize(&path).unwrap_or(path), line)
        };
        tests.iter().filter(|test| framework == Framework::Playwright || !is_case(&test.file)).map(filter).collect()
    };
    if let Some(filters) = [whole_files, true].into_iter().map(filters).find(|filters| filters.len() <= MOST_FILTERS) {
        launch.args = launch.args.without_files().without(&["--spec"]);
        launch.args.append(&Vec::from_iter(filters));
        (launch.selection.full, launch.is_full_unsplit) = (false, false);
    }
}

/// Its line can choose it, and nothing says that it leans on the tests before it.
fn stands_alone(test: &PlannedTest, workspace: &Workspace) -> bool {
    let shares_state = |text: &str| ["serial", "beforeAll"].iter().any(|word| text.contains(word));
    test.location.file == test.file && workspace.module(&test.file).is_ok_and(|module| !shares_state(module.text()))
}
