//! What an agent may name: nothing outside the project, however the path is spelt.

use std::path::{Component, Path, PathBuf};

use truegreen_evidence::{Problem, Result};
use truegreen_runner::Framework;
use truegreen_runner::playwright::{Args, browsers, config_in};

use crate::{Caller, Context, root_of};

/// The default of `--browser-path`. It is of the machine, and so is no key of the config.
pub(crate) const BROWSER_VARIABLE: &str = "TRUEGREEN_BROWSER_PATH";

const MOST_LINKS: u32 = 40;

/// Where a path leads, also where its end does not exist yet. None for a loop of links.
fn destination(path: &Path, links: u32) -> Option<PathBuf> {
    let mut place = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = place.pop(),
            _ => place.push(part),
        }
        if let Ok(target) = std::fs::read_link(&place) {
            place = destination(&place.parent()?.join(target), links.checked_sub(1)?)?;
        }
    }
    Some(dunce::canonicalize(&place).unwrap_or(place))
}

/// Node takes `..` out of a path before it follows links, and the system does so after.
fn without_dots(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut place, part| {
        if part == Component::ParentDir {
            _ = place.pop()
        } else {
            place.push(part)
        }
        place
    })
}

pub(crate) fn resolved(path: &Path) -> Option<PathBuf> {
    destination(path, MOST_LINKS)
}

pub fn is_inside(path: &Path, root: &Path) -> bool {
    [path, &without_dots(path)].iter().all(|path| destination(path, MOST_LINKS).is_some_and(|to| to.starts_with(root)))
}

fn outside(given: &str) -> Problem {
    let message = format!("{given:?} leads outside the project.");
    Problem::new("outside-project", message, "Name something inside it. The command line has no such bound.")
}

impl Context {
    pub(crate) fn may_reach(&self, path: &Path) -> bool {
        self.caller != Caller::Agent || is_inside(path, &root_of(&self.host.cwd))
    }

    /// `given`, from the current folder.
    pub(crate) fn path(&self, given: &str) -> Result<PathBuf> {
        Some(self.host.cwd.join(given)).filter(|path| self.may_reach(path)).ok_or_else(|| outside(given))
    }

    /// An agent may also name the usual Chromium or the one that `doctor` suggests, and no other program.
    pub(crate) fn browser(&self, given: Option<&str>) -> Result<Option<PathBuf>> {
        let usual = self.host.variables.get(BROWSER_VARIABLE).map(String::as_str).filter(|path| !path.is_empty());
        let Some(given) = given.or(usual) else { return Ok(None) };
        let path = browsers::resolve(given, &self.host.cwd)?;
        let is_allowed =
            Some(given) == usual || self.may_reach(&path) || browsers::system_chromium().as_ref() == Some(&path);
        if is_allowed { Ok(Some(path)) } else { Err(outside(given)) }
    }

    /// For Playwright's arguments, whose paths are from `folder`.
    pub(crate) fn check_args(&self, args: &Args, folder: &Path) -> Result<()> {
        if self.caller != Caller::Agent {
            return Ok(());
        }
        if args.framework() != Framework::Playwright {
            return self.check_any_word(args, folder);
        }
        // A filter is a pattern, so it counts only where it names something.
        let files = args.filters().into_iter().map(|it| it.trim_end_matches(|c: char| c == ':' || c.is_ascii_digit()));
        for given in files.filter(|file| folder.join(file).exists()).chain(args.paths()) {
            let path = folder.join(given);
            if given.starts_with("file:") || !config_in(&path).iter().chain([&path]).all(|path| self.may_reach(path)) {
                return Err(outside(given));
            }
        }
        let holds_other_things = |output: &&str| {
            let output = without_dots(&folder.join(output));
            output.is_file()
                || (output.read_dir().is_ok_and(|mut entries| entries.next().is_some())
                    && !output.join(".last-run.json").exists())
        };
        match args.value("--output").filter(holds_other_things) {
            Some(output) => Err(Problem::bad_argument(
                format!("Playwright empties its output folder, and {output:?} holds other things."),
                "Name a new folder, or leave out `--output`.",
            )),
            None => Ok(()),
        }
    }

    /// Plugins bring flags of their own, so any part of any word may be a path.
    fn check_any_word(&self, args: &Args, folder: &Path) -> Result<()> {
        if args.words().iter().any(|word| word.starts_with("--baset") || word.starts_with('@')) {
            let message = "`--basetemp`, which empties its folder, and files of arguments are not offered to agents.";
            return Err(Problem::bad_argument(message, "Leave them out."));
        }
        // A short flag may have its value joined to it.
        let joined = args.words().iter().filter(|word| word.starts_with('-')).filter_map(|word| word.get(2..));
        let values = args.words().iter().map(|word| word.split("::").next().unwrap_or(word)).chain(joined);
        let mut parts = values.flat_map(|value| value.split(['=', ',']));
        parts.find(|part| !self.may_reach(&folder.join(part))).map_or(Ok(()), |part| Err(outside(part)))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn follows_dots_and_links_even_to_what_is_not_there() {
        let parent = tempfile::tempdir().unwrap();
        let root = parent.path().canonicalize().unwrap().join("shop");
        std::fs::create_dir_all(root.join("src/deep")).unwrap();
        for (link, target) in [("up", ".."), ("dangling", "../new"), ("loop", "loop"), ("short", "src/deep")] {
            symlink(target, root.join(link)).unwrap();
        }
        for path in [".", "src/../new/file", "short/file", "up/shop/src"] {
            assert!(is_inside(&root.join(path), &root), "{path}");
        }
        for path in
            ["..", "../shop2", "/", "up/file", "dangling/file", "loop", "new/../../file", "short/../../x", "up/shop/up"]
        {
            assert!(!is_inside(&root.join(path), &root), "{path}");
        }
    }
}
