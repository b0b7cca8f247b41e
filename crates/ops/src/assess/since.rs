//! `--since REF`: the tests, and truegreen's own policy, against an earlier revision.

use truegreen_assess::since::Revisions;
use truegreen_assess::{ACCEPTED_FILE, Accepted, POLICY_LOOSENED, Policy, REQUIREMENT_LOOSENED, RULES};
use truegreen_evidence::text::{count, decode, some_of};
use truegreen_evidence::{Level, Location, Reason, Result};
use truegreen_runner::playwright::Args;
use truegreen_source::{Overlay, Workspace, files_in, git, is_script, is_snapshot};

use crate::cases::source;
use crate::config::{CONFIG_FILE, Config, DEFAULT_SUITE};
use crate::project::Project;
use crate::requirements::Requirements;

/// With their levels settled.
pub fn weakenings(
    project: &Project,
    now: &Workspace,
    reference: &str,
    policy: &Policy,
    requirements: Option<&Requirements>,
) -> Result<Vec<Reason>> {
    let root = &project.root;
    let base = git::base(root, reference)?;
    let changed = git::earlier_files(root, &base, is_compared)?;
    let mut files = files_in(root, root)?;
    files.sort();
    let mut reasons = weakenings_of(project, now, &changed, &files, policy)?;
    if let Some(requirements) = requirements {
        let reason = |(at, what): (Location, String)| policy.apply(REQUIREMENT_LOOSENED.reason(&what).at(at, &what));
        reasons.extend(requirements.catalog.loosenings(&requirements.at(project, &base)?).into_iter().map(reason));
    }
    Ok(reasons)
}

pub fn is_compared(file: &str) -> bool {
    !file.contains("node_modules/")
        && (is_script(file) || is_snapshot(file) || source::may_hold_steps(file) || file == ACCEPTED_FILE)
}

/// `changed` has the files that differ, as they were. `files` are those that are read now.
pub fn weakenings_of(
    project: &Project,
    now: &Workspace,
    changed: &Overlay,
    files: &[String],
    policy: &Policy,
) -> Result<Vec<Reason>> {
    let before = Workspace::new(&project.root, changed.clone());
    let weakened = truegreen_assess::since::weakenings(&Revisions { before: &before, now, changed, files });
    let of_cases = source::weakenings(&project.root, &before, now, changed);
    let mut reasons: Vec<Reason> = weakened.into_iter().chain(of_cases).map(|reason| policy.apply(reason)).collect();

    let text_before = |file| before.bytes(file).map(|bytes| decode(&bytes).into_owned());
    // An earlier file that was broken asked for nothing that we could hold the present one to.
    let config = text_before(CONFIG_FILE).and_then(|text| Config::parse(&text).ok()).unwrap_or_default();
    let accepted = Accepted::parse(text_before(ACCEPTED_FILE).as_deref()).or_else(|_| Accepted::parse(None))?;
    let in_config = loosenings(&config, &project.config).into_iter().map(|what| {
        POLICY_LOOSENED
            .reason(format!("{CONFIG_FILE} asks for less: {what}."))
            .at(Location::start_of(CONFIG_FILE), &what)
    });
    // Judged by the earlier policy, or a change could excuse itself.
    let earlier = Policy::new(&config.levels, &config.overrides, &Accepted::parse(None)?, policy.is_strict());
    reasons
        .extend(in_config.chain(newly_accepted(&accepted, &project.accepted()?)).map(|reason| earlier.apply(reason)));
    Ok(reasons)
}

fn newly_accepted(before: &Accepted, now: &Accepted) -> Option<Reason> {
    let known: std::collections::HashSet<&str> = before.reasons.iter().map(|reason| reason.id.as_str()).collect();
    let added: Vec<_> = now.reasons.iter().filter(|reason| !known.contains(reason.id.as_str())).collect();
    let names: Vec<String> = added.iter().map(|reason| format!("{} in {}", reason.code, reason.file)).collect();
    let message = format!("{ACCEPTED_FILE} accepts {}: {}.", count(added.len(), "more reason"), some_of(&names));
    let reason = POLICY_LOOSENED.reason(message).at(Location::start_of(ACCEPTED_FILE), "");
    // Accepting is the one way to own up to an intended weakening, so that alone is shown and does not block again.
    let only_owns_up =
        added.iter().all(|reason| truegreen_assess::rule(&reason.code).is_some_and(|rule| rule.compares_revisions));
    (!added.is_empty()).then_some(Reason { level: if only_owns_up { Level::Warn } else { reason.level }, ..reason })
}

fn loosenings(before: &Config, now: &Config) -> Vec<String> {
    let mut found = Vec::new();
    let paths = before.overrides.iter().chain(&now.overrides).flat_map(|entry| &entry.paths);
    for path in paths.map(Some).chain([None]).collect::<std::collections::BTreeSet<_>>() {
        for rule in RULES {
            let level = |config: &Config, path: Option<&String>| {
                let for_path = config
                    .overrides
                    .iter()
                    .rev()
                    .filter(|entry| path.is_some_and(|path| entry.paths.contains(path)))
                    .map(|entry| &entry.levels);
                for_path.chain([&config.levels]).find_map(|levels| levels.get(rule.code).copied()).unwrap_or(rule.level)
            };
            let change = |path| (level(before, path), level(now, path));
            let (was, is) = change(path);
            if is > was && (path.is_none() || change(None) != (was, is)) {
                let place = path.map(|path| format!(" in {path}")).unwrap_or_default();
                found.push(
                    format!("`{}`{place} went from {was:?} to {is:?}", rule.code)
                        .replace("Block", "block")
                        .replace("Warn", "warn")
                        .replace("Off", "off"),
                );
            }
        }
    }
    for name in
        before.suites.keys().map(String::as_str).chain([DEFAULT_SUITE]).collect::<std::collections::BTreeSet<_>>()
    {
        match (before.suite(name), now.suite(name)) {
            (Ok(was), Ok(is)) => {
                let selection = Args::new(&is.args).selection(&Args::default());
                let filters_anew = was.args != is.args && (!selection.full || selection.snapshots_waived);
                if filters_anew || (&was.folder, was.framework) != (&is.folder, is.framework) || was.env != is.env {
                    found.push(format!("the suite `{name}` has another folder, other filters or other variables"));
                }
            }
            _ => found.push(format!("the suite `{name}` is gone")),
        }
    }
    let missing = |from: &[String], within: &[String]| {
        from.iter().filter(|item| !within.contains(item)).cloned().collect::<Vec<_>>()
    };
    let required = |config: &Config| {
        if config.fresh.suites.is_empty() { vec![DEFAULT_SUITE.to_owned()] } else { config.fresh.suites.clone() }
    };
    found.extend(
        missing(&required(before), &required(now))
            .iter()
            .map(|name| format!("`{name}` is no longer required to be fresh")),
    );
    found.extend(
        missing(&now.source.exclude, &before.source.exclude)
            .iter()
            .map(|path| format!("`{path}` is left out of the source")),
    );
    let includes_less = !now.source.include.is_empty()
        && (before.source.include.is_empty() || !missing(&before.source.include, &now.source.include).is_empty());
    if includes_less || (before.source.documentation && !now.source.documentation) {
        found.push("the source covers fewer files".to_owned());
    }
    let dropped = missing(before.requirements.all(), now.requirements.all());
    found.extend(dropped.iter().map(|path| format!("the requirements at `{path}` are no longer named")));
    found.extend(now.gate.lighter_than(&before.gate).iter().map(|key| format!("`gate.{key}` weighs less")));
    found.extend(
        (now.cases.allow_exec && !before.cases.allow_exec).then(|| "agents' cases may now run commands".into()),
    );
    let new_signers = now.signers.iter().filter(|(_, key)| !before.signers.values().any(|known| known == *key));
    found.extend(new_signers.map(|(name, _)| format!("the signer `{name}` is newly trusted")));
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_a_looser_config_from_a_stricter_one() {
        for (strict, loose) in [
            ("", "levels: { no-assertions: warn }"),
            ("levels: { fixed-sleep: block }", ""),
            ("", "overrides: [{ paths: [old], levels: { cannot-fail: off } }]"),
            ("", "suites: { default: { args: [--grep, smoke] } }"),
            ("suites: { a: {} }\nfresh: { suites: [default, a] }", "suites: { a: {} }"),
            ("", "source: { exclude: [src] }"),
            ("requirements: a", ""),
            ("", "cases: { allowExec: true }"),
            ("", "gate: { defects: { high: risk } }"),
            ("gate: { trusted: true }", ""),
            ("source: { include: [a, b] }", "source: { include: [a] }"),
        ] {
            let (strict, loose) = (Config::parse(strict).unwrap(), Config::parse(loose).unwrap());
            assert_eq!((loosenings(&strict, &loose).len(), loosenings(&loose, &strict).len()), (1, 0), "{loose:?}");
        }
    }
}
