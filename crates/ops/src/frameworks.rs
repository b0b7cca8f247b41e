//! Which framework a suite is of.

use std::path::Path;

use truegreen_assess::may_hold_tests;
use truegreen_evidence::text::decode;
use truegreen_runner::Framework;
use truegreen_runner::adapter::config_of;
use truegreen_runner::playwright::Args;
use truegreen_source::{files_in, is_case, is_of_cypress, is_of_pytest};

/// By the files that are named, and else by the project.
pub(crate) fn detect(root: &Path, folder: &Path, args: &Args) -> Framework {
    let names = |is_one: fn(&str) -> bool| args.words().iter().any(|word| !word.starts_with('-') && is_one(word));
    if names(|word| word.ends_with(".py") || word.contains(".py::")) {
        return Framework::Pytest;
    }
    if names(|word| word.split(',').any(is_of_cypress)) || args.has("--spec") {
        return Framework::Cypress;
    }
    let is_configured = |framework: &Framework| config_of(*framework, folder).is_some();
    let names_a_config = args
        .value("--config")
        .is_some_and(|it| folder.join(it).exists() && !it.ends_with(".ini") && !it.ends_with(".toml"));
    if is_configured(&Framework::Playwright) || names_a_config || names(|it| is_case(it) || it.contains(".spec.")) {
        return Framework::Playwright;
    }
    if is_configured(&Framework::Cypress) {
        return Framework::Cypress;
    }
    let files = files_in(folder, root).unwrap_or_default();
    let is_of_playwright = |file: &String| {
        may_hold_tests(file) && std::fs::read(root.join(file)).is_ok_and(|it| decode(&it).contains("playwright"))
    };
    let is_python = is_configured(&Framework::Pytest) || files.iter().any(|file| is_of_pytest(file));
    if is_python && !files.iter().any(is_of_playwright) { Framework::Pytest } else { Framework::Playwright }
}

/// By the name of a suite's config. One that has no such file goes by its framework's own name.
pub(crate) fn of_config(config: &str) -> Framework {
    match config.rsplit('/').next().unwrap_or(config) {
        name if name == "pytest" || [".ini", ".toml", ".cfg"].iter().any(|it| name.ends_with(it)) => Framework::Pytest,
        name if name.starts_with("cypress") => Framework::Cypress,
        _ => Framework::Playwright,
    }
}
