//! What a Playwright config selects, read from its source. Only what is spelt out can be judged.

use std::collections::BTreeMap;

use globset::GlobBuilder;
use regex::{Regex, RegexBuilder};
use truegreen_evidence::paths::is_within;
use truegreen_evidence::text::{count, some_of};
use truegreen_evidence::{Location, Reason};
use truegreen_source::{Export, Kind, Node, Workspace, is_playwright_config, is_spec};

use super::inventory::{Entry, highest_number};
use crate::model::{Analysis, Bindings, property};
use crate::rules::others::{RETRIES_RAISED, SELECTION_NARROWED};

/// None stands for a list that is computed.
type Patterns = Option<Vec<Regex>>;

#[derive(Clone, Default)]
struct Project {
    folder: Option<String>,
    /// By key; one that is absent is Playwright's default.
    patterns: BTreeMap<&'static str, Patterns>,
}

#[derive(Default)]
struct Config {
    projects: Vec<Project>,
    retries: u32,
    /// The settings that make every test check less, as written.
    waivers: Vec<String>,
    /// The filters that are computed, as written.
    computed: Vec<String>,
}

fn join(folder: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            name => parts.push(name),
        }
    }
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}

struct Reader<'a> {
    analysis: Analysis<'a>,
    folder: &'a str,
    config: Config,
}

impl<'a> Reader<'a> {
    fn resolve(&self, node: Node<'a>) -> Node<'a> {
        self.analysis.resolve(node, &Bindings::default(), 0).0
    }

    fn pattern(&self, node: Node<'a>) -> Option<Regex> {
        let node = self.resolve(node);
        match node.kind() {
            Kind::Regex => {
                let (source, flags) = node.text()[1..].rsplit_once('/')?;
                RegexBuilder::new(source).case_insensitive(flags.contains('i')).build().ok()
            }
            Kind::String => {
                let glob = GlobBuilder::new(&format!("**/{}", node.name().trim_start_matches("**/")))
                    .literal_separator(true)
                    .case_insensitive(true)
                    .build()
                    .ok()?;
                Regex::new(&glob.regex().replace("(?-u)", "")).ok()
            }
            _ => None,
        }
    }

    fn project(&mut self, object: Node<'a>, mut project: Project) -> Project {
        let canonical = |node| self.analysis.canonical(node, &Bindings::default());
        let value = |key| property(object, key).and_then(Node::initial_value).map(|value| self.resolve(value));
        let mut config = Config::default();
        if let Some(folder) = value("testDir") {
            project.folder = folder.is(Kind::String).then(|| join(self.folder, folder.name()));
        }
        for (key, value) in
            ["testMatch", "testIgnore", "grep", "grepInvert"].into_iter().filter_map(|key| Some((key, value(key)?)))
        {
            let patterns: Patterns = if value.is(Kind::Array) {
                value.children().map(|node| self.pattern(node)).collect()
            } else {
                self.pattern(value).map(|one| vec![one])
            };
            config.computed.extend(patterns.is_none().then(|| format!("{key}: {}", canonical(value))));
            project.patterns.insert(key, patterns);
        }
        for (key, value) in ["ignoreSnapshots", "updateSnapshots", "shard"]
            .into_iter()
            .filter_map(|key| Some((key, canonical(value(key)?))))
        {
            if !matches!(value.as_str(), "false" | "null" | "undefined" | "\"none\"" | "\"missing\"" | "\"default\"") {
                config.waivers.push(format!("{key}: {value}"));
            }
        }
        let retries = value("retries").map_or(0, |retries| highest_number(&self.analysis, retries));
        self.config.retries = self.config.retries.max(retries);
        self.config.computed.extend(config.computed);
        self.config.waivers.extend(config.waivers);
        project
    }
}

fn read(workspace: &Workspace, file: &str) -> Option<Config> {
    let module = workspace.module(file).ok()?;
    let folder = module.file.rsplit_once('/').map_or(".", |(folder, _)| folder);
    let mut reader = Reader { analysis: Analysis::new(workspace), folder, config: Config::default() };
    let Export::Local(exported) = module.export("default").or_else(|| module.export(""))? else { return None };
    let exported = reader.resolve(exported);
    let object = Some(if exported.is(Kind::Call) { reader.resolve(exported.last()?) } else { exported })
        .filter(|object| object.is(Kind::Object))?;
    // What is spread in may set anything.
    let is_whole = !object.children().any(|member| member.is(Kind::Spread))
        && exported.child(2).is_none_or(|_| !exported.is(Kind::Call));
    let start = if is_whole {
        Project { folder: Some(folder.to_owned()), ..Project::default() }
    } else {
        Project { folder: None, patterns: [("testMatch", None)].into() }
    };
    let shared = reader.project(object, start);
    let projects =
        match property(object, "projects").and_then(Node::initial_value).map(|projects| reader.resolve(projects)) {
            None => vec![shared],
            Some(list) => {
                let objects: Vec<Node> = list.children().map(|project| reader.resolve(project)).collect();
                if list.is(Kind::Array) && objects.iter().all(|object| object.is(Kind::Object)) {
                    objects.into_iter().map(|object| reader.project(object, shared.clone())).collect()
                } else {
                    Vec::new()
                }
            }
        };
    Some(Config { projects, ..reader.config })
}

impl Project {
    /// What cannot be judged counts as selected.
    fn selects(&self, test: &Entry) -> bool {
        let (file, path) = (&test.location.file, format!("/{}", test.location.file));
        let title = format!("{file} {}{}", test.title.replace(" › ", " "), test.tags);
        let matches = |key, text: &str| {
            self.patterns
                .get(key)
                .map(|patterns| patterns.as_ref().map(|patterns| patterns.iter().any(|pattern| pattern.is_match(text))))
        };
        self.folder.as_ref().is_none_or(|folder| is_within(file, folder))
            && matches("testMatch", &path).map_or(is_spec(file), |answer| answer.unwrap_or(true))
            && matches("testIgnore", &path).flatten() != Some(true)
            && matches("grep", &title).flatten() != Some(false)
            && matches("grepInvert", &title).flatten() != Some(true)
    }
}

pub fn narrowings<'t>(
    before: (&Workspace, &[String]),
    now: (&Workspace, &[String]),
    tests: impl Iterator<Item = (&'t Entry, &'t Entry)>,
) -> Vec<Reason> {
    let configs = |(workspace, files): (&Workspace, &[String])| -> BTreeMap<String, Option<Config>> {
        files
            .iter()
            .filter(|file| is_playwright_config(file))
            .map(|file| (file.clone(), read(workspace, file)))
            .collect()
    };
    let (old, new) = (configs(before), configs(now));
    let mut reasons = Vec::new();
    for (file, old, new) in new.iter().filter_map(|(file, new)| Some((file, old.get(file)?.as_ref()?, new.as_ref()?))) {
        let at = |reason: Reason, about: &str| reason.at(Location::start_of(file), about);
        if new.retries > old.retries {
            let message = format!("Retries were raised in {file}. Was: {}. Now: {}.", old.retries, new.retries);
            reasons.push(at(RETRIES_RAISED.reason(message), &new.retries.to_string()));
        }
        for setting in new.waivers.iter().filter(|setting| !old.waivers.contains(setting)) {
            reasons.push(at(SELECTION_NARROWED.reason(format!("{file} now has `{setting}`.")), setting));
        }
        for filter in new.computed.iter().filter(|filter| !old.computed.contains(filter)) {
            let reason =
                SELECTION_NARROWED.reason(format!("{file} now has `{filter}`, which is computed and may select less."));
            reasons.push(at(Reason { level: truegreen_evidence::Level::Warn, ..reason }, filter));
        }
    }

    // A config that cannot be read may select anything, so the tests near it are not judged.
    let is_unread = |configs: &BTreeMap<String, Option<Config>>, test: &Entry| {
        let is_near =
            |file: &str| is_within(&test.location.file, file.rsplit_once('/').map_or(".", |(folder, _)| folder));
        configs
            .iter()
            .any(|(file, config)| is_near(file) && config.as_ref().is_none_or(|config| config.projects.is_empty()))
    };
    let runs = |configs: &BTreeMap<String, Option<Config>>, test: &Entry| match configs.is_empty() {
        true => usize::from(is_spec(&test.location.file)),
        false => configs
            .values()
            .flatten()
            .flat_map(|config| &config.projects)
            .filter(|project| project.selects(test))
            .count(),
    };
    let mut fewer: BTreeMap<&str, usize> = BTreeMap::new();
    for (_, test) in tests.filter(|(before, test)| {
        !is_unread(&new, test) && !is_unread(&old, before) && runs(&new, test) < runs(&old, before)
    }) {
        *fewer.entry(&test.location.file).or_default() += 1;
    }
    if let Some(first) = fewer.keys().next() {
        let files: Vec<&str> = fewer.keys().copied().collect();
        let message = format!(
            "Playwright now selects {} in fewer projects, or in none: {}.",
            count(fewer.values().sum(), "test"),
            some_of(&files)
        );
        let place = new
            .keys()
            .find(|file| is_within(first, file.rsplit_once('/').map_or(".", |(folder, _)| folder)))
            .map_or(*first, String::as_str);
        reasons.push(SELECTION_NARROWED.reason(message).at(Location::start_of(place), &files.join("\n")));
    }
    reasons
}
