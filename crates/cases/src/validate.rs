//! Holds a file against the grammar, and gives every mistake at once.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use regex::Regex;
use truegreen_evidence::text::{nearest, shorten, suggestion};
use truegreen_evidence::{Location, Problem};

use crate::checks::{CAPTURE, CHECKS, Check, SUBJECTS, Subject, captures};
use crate::command_line::{CommandLine, feeds_a_shell};
use crate::grammar::{ACTIONS, Action, FLOW, Family, Key, Kind, SELECTOR, VERSION, must};
use crate::placeholders::{BUILT_IN, Reference, fill, is_fixed, pieces, references};
use crate::play::key_bytes;
use crate::selector;
use crate::tree::{Node, Shape, mistake, switch};

const LONGEST_TIME: Duration = Duration::from_secs(86_400);
const NO_SHELL: &str = "Give the value in `env`, and write \"$NAME\" in the command.";

pub fn time(text: &str) -> Option<Duration> {
    let seconds = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.or_else(|| humantime::parse_duration(text).ok()).filter(|time| *time <= LONGEST_TIME)
}

#[derive(Default)]
pub struct Validation {
    pub mistakes: Vec<Problem>,
    declared: BTreeSet<String>,
    used: Vec<(String, Location)>,
}

fn shown(text: &str) -> String {
    format!("`{}`", shorten(text, 60))
}

impl Validation {
    pub fn wrong(&mut self, node: &Node, message: impl Into<String>, help: impl Into<String>) {
        self.mistakes.push(mistake(&node.at, message, help));
    }

    /// A variable may be set in any of a case's files, so this comes after them all.
    pub fn finish(mut self) -> Vec<Problem> {
        self.declared.extend(BUILT_IN.map(str::to_owned));
        let unknown = self.used.iter().filter(|(name, _)| !self.declared.contains(name));
        // Each is compared with every name, so a flood of them gets no suggestions.
        for (number, (name, at)) in unknown.enumerate() {
            let near = nearest(name, self.declared.iter().map(String::as_str).filter(|_| number < 50));
            let help = near.map(|near| format!("Did you mean `{near}`?")).unwrap_or_else(|| {
                "Set it under `vars`. The environment's is `${env.NAME}`, and a plain `${` is `$${`.".into()
            });
            self.mistakes.push(mistake(at, format!("There is no variable {}.", shown(name)), help));
        }
        self.mistakes.sort_by(|a, b| (&a.location, &a.message).cmp(&(&b.location, &b.message)));
        self.mistakes.dedup();
        self.mistakes
    }

    pub fn object(&mut self, node: &Node, keys: &[Key]) {
        if !self.is_map(node) {
            return;
        }
        let (mut seen, mut meant) = (HashSet::new(), Vec::new());
        for (key, value) in node.entries() {
            let name = key.as_text().unwrap_or_default();
            let Some(known) = keys.iter().find(|known| known.names.split('|').any(|it| it == name)) else {
                let names = keys.iter().map(Key::name);
                meant.extend(nearest(name, names.clone()));
                self.wrong(
                    key,
                    format!("There is no key {} here.", shown(name)),
                    suggestion(name, names).unwrap_or_default(),
                );
                continue;
            };
            if !seen.insert(known.names) {
                self.wrong(key, format!("`{}` is given twice.", known.name()), "Keep one of them.");
            } else if !value.is_empty() {
                self.value(value, known.name(), known.kind);
            } else if known.is_required {
                self.wrong(key, format!("`{name}` has no value."), "Give one. Text that starts with `#` needs quotes.");
            }
        }
        // A slip in a key is one mistake, and not also a missing key.
        for key in
            keys.iter().filter(|key| key.is_required && !seen.contains(key.names) && !meant.contains(&key.name()))
        {
            self.wrong(node, format!("The key `{}` is missing here.", key.name()), format!("Add it. {}", key.about));
        }
    }

    fn is_map(&mut self, node: &Node) -> bool {
        let is_map = matches!(node.shape, Shape::Map(_));
        if !is_map {
            self.wrong(node, "Keys with values belong here.", "Write `key: value`, with a space after the colon.");
        }
        is_map
    }

    fn map<'a>(&mut self, node: &'a Node) -> &'a [(Node, Node)] {
        let mut seen = HashSet::new();
        self.is_map(node);
        for (key, _) in node.entries().iter().filter(|(key, _)| !seen.insert(key.as_text())) {
            self.wrong(
                key,
                format!("{} is given twice.", shown(key.as_text().unwrap_or_default())),
                "Keep one of them.",
            );
        }
        node.entries()
    }

    fn uses(&mut self, node: &Node) {
        for text in node.texts() {
            for reference in references(text.as_text().unwrap_or_default()) {
                if let Reference::Variable { name, .. } = reference {
                    self.used.push((name.to_owned(), text.at.clone()));
                }
            }
        }
    }

    fn value(&mut self, node: &Node, name: &str, kind: Kind) {
        let is_list = matches!(node.shape, Shape::List(_));
        let each = |this: &mut Self, kind| node.items().iter().for_each(|item| this.scalar(item, name, kind));
        match kind {
            Kind::Object(keys) => self.object(node, keys),
            Kind::TextOr(keys) if node.as_text().is_some() => self.scalar(node, name, keys[0].kind),
            Kind::TextOr(keys) => self.object(node, keys),
            Kind::Steps if is_list => node.items().iter().for_each(|step| self.step(step)),
            Kind::Steps => self.wrong(node, format!("`{name}` takes a list of steps."), "Start each with `- action:`."),
            Kind::Assertion | Kind::Condition => self.check(node),
            Kind::Flows => self.map(node).iter().for_each(|(_, flow)| self.object(flow, FLOW)),
            Kind::TextMap => self.map(node).iter().for_each(|(_, value)| self.scalar(value, name, Kind::Text)),
            Kind::Variables => {
                self.map(node).iter().for_each(|(key, _)| self.scalar(key, name, Kind::NewVariable));
                self.uses(node);
            }
            Kind::Captures if is_list => each(self, Kind::NewVariable),
            Kind::Captures => {
                for (key, value) in self.map(node) {
                    self.scalar(key, name, Kind::NewVariable);
                    value.as_text().is_none().then(|| self.object(value, CAPTURE));
                }
            }
            Kind::Json => self.uses(node),
            Kind::Items if is_list || node.as_text().is_some_and(|text| !is_fixed(text)) => self.uses(node),
            Kind::Items => self.wrong(node, format!("`{name}` takes a list."), "Write `[a, b]`, or `${name}`."),
            Kind::Command if is_list => {
                each(self, Kind::Text);
                let words: Vec<_> = node.items().iter().map(|it| pieces(it.as_text().unwrap_or_default())).collect();
                if words.is_empty() {
                    self.wrong(node, "The command is empty.", "Name a program.");
                } else if feeds_a_shell(&words) {
                    self.wrong(node, "The command would have a shell read a substituted value.", NO_SHELL);
                }
            }
            Kind::Ids | Kind::Choices(_) | Kind::KeyNames | Kind::NewVariables if is_list => each(self, kind),
            _ => self.scalar(node, name, kind),
        }
    }

    fn scalar(&mut self, node: &Node, name: &str, kind: Kind) {
        let Some(text) = node.as_text() else {
            return self.wrong(node, format!("`{name}` takes text here."), "Quote text that holds `: `, `{` or `[`.");
        };
        let is_literal = matches!(kind, Kind::Words | Kind::Ids | Kind::Reason | Kind::Version | Kind::KeyNames);
        (!is_literal).then(|| self.uses(node));
        let takes = |what: &str, help: &str| {
            Some((format!("`{name}` takes {what}, and {} is none.", shown(text)), help.to_owned()))
        };
        let is_a_name = |text: &str| {
            text.starts_with(|it: char| it.is_alphabetic() || it == '_')
                && text.chars().all(|it| it.is_alphanumeric() || "_-".contains(it))
        };
        let wrong = match kind {
            Kind::Version if text != VERSION && text != "1" => Some((
                format!("The file has format version {}; this truegreen reads {VERSION}.", shorten(text, 20)),
                "Update truegreen.".into(),
            )),
            Kind::Reason if switch(text) == Some(true) || text.trim().is_empty() => {
                takes("a reason", "Say why, in words.")
            }
            Kind::Switch if switch(text).is_none() && !text.is_empty() => {
                takes("`true` or `false`", "Write one of them.")
            }
            Kind::Count(least, most)
                if is_fixed(text) && !text.parse().is_ok_and(|it| (least..=most).contains(&it)) =>
            {
                takes(&format!("a whole number from {least} to the limit of {most}"), "Write one in that range.")
            }
            Kind::Time if is_fixed(text) && time(text).is_none() => {
                takes("a length of time up to a day", "Write seconds, or as in `500ms` or `2m`.")
            }
            Kind::Choice(choices) | Kind::Choices(choices)
                if !choices.iter().any(|choice| choice.eq_ignore_ascii_case(text)) =>
            {
                suggestion(text, choices.iter().copied())
                    .map(|help| (format!("{} is not a value for `{name}`.", shown(text)), help))
            }
            Kind::Command => CommandLine::parse(text).err().map(|why| {
                let help = if why.contains("shell") { NO_SHELL } else { "Mend it, or give a list: `[git, status]`." };
                (format!("The command {why}."), help.into())
            }),
            Kind::Selector => {
                selector::calls(text).err().map(|why| (format!("The selector {why}."), "Mend it.".into()))
            }
            Kind::Pattern => {
                let sample = fill(&pieces(text), |_, _| Ok::<_, ()>("x".into())).unwrap_or_default();
                Regex::new(&sample).err().map(|error| {
                    let why = error.to_string().lines().last().unwrap_or_default().replace("error: ", "");
                    (
                        format!("This is no regular expression: {why}."),
                        "Mend it. Within single quotes, YAML leaves `\\` alone.".into(),
                    )
                })
            }
            Kind::Pointer if !text.is_empty() && !text.starts_with('/') && !text.starts_with("${") => {
                takes("a JSON Pointer", "Write it as in `/items/0/id`.")
            }
            Kind::KeyNames if key_bytes(text, false).is_none() => {
                takes("a key's name", "Write it as in `Enter`, `ArrowDown` or `Ctrl+C`. Words belong in `text`.")
            }
            Kind::Variable => {
                if let Reference::Variable { name, .. } = Reference::parse(text) {
                    self.used.push((name.to_owned(), node.at.clone()));
                }
                None
            }
            Kind::NewVariable | Kind::NewVariables if !is_a_name(text) => {
                takes("a variable's name", "Use letters, digits and `_`.")
            }
            Kind::NewVariable | Kind::NewVariables => {
                self.declared.insert(text.to_owned());
                None
            }
            _ => None,
        };
        wrong.into_iter().for_each(|(message, help)| self.wrong(node, message, help));
    }

    /// For a node whose kind, named under `key`, is not among `kinds`.
    fn unknown<'a>(&mut self, node: &Node, key: &str, kinds: impl Iterator<Item = &'a str> + Clone) {
        let slip = node
            .entries()
            .iter()
            .find(|(it, _)| nearest(it.as_text().unwrap_or_default(), [key].into_iter()).is_some());
        match (node.get(key), slip) {
            _ if !self.is_map(node) => {}
            (Some(given), _) => {
                let name = given.as_text().unwrap_or_default();
                self.wrong(
                    given,
                    format!("There is no {key} {}.", shown(name)),
                    suggestion(name, kinds).unwrap_or_default(),
                );
            }
            (None, Some((slip, _))) if slip.as_text() != Some(key) => {
                self.wrong(
                    slip,
                    format!("There is no key {} here.", shown(slip.as_text().unwrap_or_default())),
                    format!("Did you mean `{key}`?"),
                );
            }
            (None, _) => {
                let help = format!("Add it, as in `{key}: {}`.", kinds.into_iter().next().unwrap_or_default());
                self.wrong(node, format!("The key `{key}` is missing here."), help);
            }
        }
    }

    fn check(&mut self, node: &Node) {
        match Check::of(node) {
            Some(check) => self.object(node, &[&[must("type", Kind::Words, "")], &check.keys()[..]].concat()),
            None => self.unknown(node, "type", CHECKS.iter().map(|check| check.name.as_str())),
        }
    }

    fn step(&mut self, step: &Node) {
        let Some(action) = step.text("action").and_then(Action::named) else {
            return self.unknown(step, "action", ACTIONS.iter().map(|action| action.name));
        };
        let before = self.mistakes.len();
        self.object(step, &[&[must("action", Kind::Words, "")], &action.keys()[..]].concat());
        self.declared.extend((action.name == "for_each" && step.get("var").is_none()).then(|| "item".into()));
        for (_, subject, node) in captures(step) {
            match subject.map(Subject::key) {
                None => {
                    let from = node.as_text().or(node.text("from")).unwrap_or_default();
                    let help = suggestion(from, SUBJECTS.iter().map(|it| it.0)).unwrap_or_default();
                    self.wrong(node, format!("Nothing can be captured from {}.", shown(from)), help);
                }
                Some(Some(key)) if key.is_required && node.get(key.names).is_none() => {
                    self.wrong(
                        node,
                        format!("This capture needs `{}`.", key.name()),
                        format!("Write `{{ from: …, {}: … }}`.", key.name()),
                    );
                }
                _ => {}
            }
        }
        let is_timer = |key| step.get(key).and_then(Check::of).is_some_and(|check| check.subject == Subject::Clock);
        if action.name != "wait" && (is_timer("condition") || is_timer("assertion")) {
            self.wrong(step, "Only `wait` takes a `duration`.", "Check something here.");
        }
        let (keys, least) = match action.name {
            "click" | "fill" | "type" | "select" => (&[SELECTOR, "ai_locator"][..], 1),
            "press" => (&[SELECTOR, "ai_locator"][..], 0),
            "capture" => (&["capture"][..], 1),
            _ if action.family == Family::Http => (&["json", "form", "body"][..], 0),
            _ => return,
        };
        let names = keys.iter().map(|it| format!("`{}`", it.split('|').next().unwrap_or_default())).collect::<Vec<_>>();
        match keys.iter().filter(|key| step.get(key).is_some()).count() {
            0 if least > 0 && self.mistakes.len() == before => {
                self.wrong(
                    step,
                    format!("This step needs {}.", names.join(" or ")),
                    "Add it. Text that starts with `#` needs quotes.",
                );
            }
            2.. => self.wrong(step, format!("This step takes only one of {}.", names.join(", ")), "Keep one."),
            _ => {}
        }
    }
}
