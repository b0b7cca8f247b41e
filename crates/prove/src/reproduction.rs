//! Which of today's files are the reproduction, and so go into each revision. None of the app's may: it could be the fix.

use std::collections::BTreeSet;
use std::path::Path;

use regex::RegexBuilder;
use truegreen_source::{Workspace, is_script, is_spec};

/// Folders that hold nothing but tests, wherever they are.
const OF_TESTS: [&str; 8] =
    ["test", "tests", "__tests__", "e2e", "playwright", "test-utils", "test-helpers", "test-support"];
/// Words for the folder that a spec is in. An app may have an `integration` or an `ab-testing` of its own.
const OF_SPECS: [&str; 9] =
    ["test", "tests", "e2e", "playwright", "spec", "specs", "integration", "acceptance", "testing"];

/// The specs that one of Playwright's filters names. `folder` is where it is read from, and `files` are from `root`.
pub fn specs<'a>(filter: &str, root: &Path, folder: &Path, files: &[&'a str]) -> Vec<&'a str> {
    let name = filter.trim_end_matches(|c: char| c == ':' || c.is_ascii_digit());
    let name = if filter[name.len()..].starts_with(':') { name } else { filter };
    let named = folder.join(name).canonicalize().ok();
    let is_named = |file: &&str| root.join(file).canonicalize().ok() == named;
    if let Some(name) = named.as_ref().filter(|path| path.is_file()).and_then(|path| path.file_name()) {
        return files.iter().copied().filter(|file| Path::new(file).ends_with(name)).filter(is_named).collect();
    }
    let pattern = RegexBuilder::new(name).case_insensitive(true).build().ok();
    let matches =
        |file: &&str| pattern.as_ref().is_some_and(|pattern| pattern.is_match(&root.join(file).to_string_lossy()));
    files.iter().copied().filter(|file| is_spec(file)).filter(matches).collect()
}

/// The outermost folder of tests that a file is in, within its own package.
fn test_folder<'a>(file: &'a str, root: &Path, is_of_a_spec: bool) -> Option<&'a Path> {
    let folders: Vec<&Path> = Path::new(file).ancestors().skip(1).collect();
    let package = folders.iter().position(|folder| root.join(folder).join("package.json").exists());
    let is_of_tests = |folder: &&Path| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_in_the_app = folder.iter().any(|above| above == "src" || above == "lib" || above == "app");
        OF_TESTS.contains(&name.as_str())
            || (is_of_a_spec && !is_in_the_app && name.split(['-', '_', '.']).any(|word| OF_SPECS.contains(&word)))
    };
    folders[..=package.unwrap_or(folders.len() - 1)].iter().copied().rfind(is_of_tests)
}

/// `is_missing` says whether the revision lacks a file.
pub fn carried(
    specs: &[&str],
    root: &Path,
    workspace: &Workspace,
    files: &[&str],
    is_missing: impl Fn(&str) -> bool,
) -> BTreeSet<String> {
    let is_beside =
        |file: &str, spec: &str| test_folder(spec, root, true).is_some_and(|it| Path::new(file).starts_with(it));
    let is_test_code = |file: &&str| {
        let uses_playwright = |specifier: &str| specifier.contains("playwright");
        let name = file.rsplit('/').next().unwrap_or(file).to_lowercase();
        test_folder(file, root, false).is_some()
            || specs.iter().any(|spec| is_beside(file, spec))
            || workspace.module(file).is_ok_and(|module| module.specifiers().any(uses_playwright))
            || (is_missing(file) && ["helper", "fixture", "support", "page"].iter().any(|word| name.contains(word)))
    };
    let imports = specs.iter().flat_map(|spec| workspace.reach(spec)).filter(is_test_code);
    let is_of = |file: &str, spec: &str| {
        // Snapshots and goals' recordings have the spec's name in their paths.
        let is_named_after = spec.rsplit('/').next().is_some_and(|name| file.contains(name));
        let is_new_data = is_beside(file, spec) && is_missing(file);
        !is_script(file) && (is_named_after || is_new_data)
    };
    let data = files.iter().copied().filter(|file| specs.iter().any(|spec| is_of(file, spec)));
    specs.iter().copied().chain(imports).chain(data).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use truegreen_source::Overlay;

    use super::*;

    #[test]
    fn the_tests_code_is_carried_and_the_apps_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let spec = "import '../steps.js'; import '../../src/price.js'; import '../../src/helpers.js'; import '../../lib/pom.js'; import '../../src/integration/tax.js'; import '../../ab-testing/flags.js';";
        let tree = [
            ("tests/cart/total.spec.js", spec),
            ("tests/cart/total.spec.js-snapshots/a.png", ""),
            ("tests/cart/other.spec.js", ""),
            ("tests/steps.js", ""),
            ("tests/new.json", ""),
            ("tests/old.json", ""),
            ("lib/pom.js", "import '@playwright/test';"),
            ("src/price.js", ""),
            ("src/helpers.js", ""),
            ("src/integration/tax.js", ""),
            ("ab-testing/flags.js", ""),
            ("src/new.json", ""),
        ];
        for (file, text) in tree {
            std::fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
            std::fs::write(root.join(file), text).unwrap();
        }
        let files = tree.map(|(file, _)| file);
        for filter in ["tests/cart/total.spec.js:3", "./tests/cart/total.spec.js", "TOTAL"] {
            assert_eq!(specs(filter, &root, &root, &files), files[..1], "{filter}");
        }
        assert_eq!(specs("tests/cart", &root, &root, &files).len(), 2);
        let is_missing = |file: &str| file.contains("new") || file.contains("price");
        let carried = carried(&files[..1], &root, &Workspace::new(&root, Overlay::new()), &files, is_missing);
        assert_eq!(Vec::from_iter(carried), ["lib/pom.js", files[0], files[1], "tests/new.json", "tests/steps.js"]);
    }
}
