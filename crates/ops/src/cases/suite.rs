//! Which cases a suite has, and whether it needs Playwright.

use std::path::Path;

use truegreen_assess::may_hold_tests;
use truegreen_cases::Case;
use truegreen_cases::alone::is_named;
use truegreen_evidence::Result;
use truegreen_evidence::paths::{is_within, relative};
use truegreen_runner::playwright::{Args, Launch, config_in, is_config_name};
use truegreen_runner::{CaseSource, Cases, Framework};
use truegreen_source::{Overlay, Workspace, files_in, is_case, is_script};

use crate::config::CONFIG_FILE;
use crate::project::Project;
use crate::{Caller, Context, is_inside};

pub(crate) fn load(workspace: &Workspace, root: &Path, file: &str) -> Case {
    // Only files, and none that a link leads out of the project to.
    let may_read = |path: &Path| is_inside(path, root) && (path.is_file() || !path.exists());
    Case::load(file, &|name| may_read(&root.join(name)).then(|| workspace.bytes(name))?)
}

pub(crate) fn may_run_commands(context: &Context, project: &Project) -> bool {
    context.caller != Caller::Agent || project.config.cases.allow_exec
}

/// The files of the suite's folder, less those of a folder within it that has a config of its own.
fn files_of(root: &Path, folder: &Path, args: &Args) -> Result<Vec<String>> {
    let place =
        folder.join(args.value("--config").filter(|_| args.framework() == Framework::Playwright).unwrap_or_default());
    let Ok(place) = dunce::canonicalize(place) else { return Ok(Vec::new()) };
    let home = if place.is_file() { place.parent().unwrap_or(folder) } else { &place };
    // A lone spec may lie anywhere, and the folder around it is no suite.
    let mut files = if home.starts_with(root) { files_in(home, root)? } else { Vec::new() };
    let own = relative(home, root);
    let with_config = files.iter().filter_map(|file| file.rsplit_once('/'));
    let with_config =
        with_config.filter(|(folder, name)| *folder != own && (is_config_name(name) || *name == CONFIG_FILE));
    let others: Vec<String> = with_config.map(|(folder, _)| folder.to_owned()).collect();
    files.retain(|file| !(is_case(file) && others.iter().any(|other| is_within(file, other))));
    Ok(files)
}

pub(crate) fn gather(context: &Context, project: &Project, workspace: &Workspace, launch: &Launch) -> Result<Cases> {
    let source = |file: String| {
        let case = load(workspace, &launch.root, &file);
        (file, CaseSource { needs_a_page: case.needs_a_page(), texts: case.texts })
    };
    let files = files_of(&launch.root, &launch.folder, &launch.args)?.into_iter().filter(|file| is_case(file));
    Ok(Cases { files: files.map(source).collect(), may_run_commands: may_run_commands(context, project) })
}

/// In a Playwright suite, cases run in its workers, where its servers are up.
pub(crate) fn run_alone(root: &Path, folder: &Path, args: &Args, is_installed: bool) -> Result<bool> {
    let has_config = args.has("--config") || config_in(folder).is_some();
    if has_config && is_installed {
        return Ok(false);
    }
    let (files, is_named) = (files_of(root, folder, args)?, is_named(args));
    if !files.iter().any(|file| is_case(file)) {
        return Ok(false);
    }
    let workspace = Workspace::new(root, Overlay::new());
    let mut named = files.iter().filter(|file| is_named(&root.join(file)));
    let is_of_playwright = |file: &String| {
        let imports_it = |text: String| text.contains("playwright/test") || text.contains("truegreen/playwright");
        may_hold_tests(file) && workspace.text(file).is_ok_and(imports_it)
    };
    let names_only_cases = !args.filters().is_empty() && !named.clone().any(|file| is_script(file));
    let has_specs = has_config || files.iter().any(is_of_playwright);
    Ok((names_only_cases || !has_specs)
        && !named.any(|file| is_case(file) && load(&workspace, root, file).needs_a_page()))
}
