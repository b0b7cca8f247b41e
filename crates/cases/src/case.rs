//! One case with the flows that it calls.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use truegreen_evidence::text::decode;
use truegreen_evidence::{Link, Location, Problem};

use crate::checks::{Check, Subject, captures};
use crate::grammar::{Action, BODY, CASE, CLAIMS, FLOW_FILE, Family, REQUIREMENTS, TAGS};
use crate::tree::{Node, Shape, mistake, switch};
use crate::validate::{Validation, time};

const DEEPEST_CALL: usize = 16;
const USUAL_TIME: Duration = Duration::from_secs(300);

/// Gives a file's bytes by its path from the project's root.
type Read<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

#[derive(Debug)]
pub struct Case {
    pub file: String,
    /// Of its own file and of those that it calls.
    pub texts: BTreeMap<String, String>,
    /// It can be played only if there are none.
    pub mistakes: Vec<Problem>,
    trees: BTreeMap<String, Node>,
}

/// The lists of steps within a step.
pub(crate) fn branches(step: &Node) -> impl Iterator<Item = &[Node]> {
    ["then", "else", BODY].into_iter().map(|key| step.list(key))
}

/// What a step asserts, waits for or captures.
pub(crate) fn subjects(step: &Node) -> impl Iterator<Item = Subject> {
    let checks = ["assertion", "condition"].into_iter().filter_map(|key| step.get(key).and_then(Check::of));
    checks.map(|check| check.subject).chain(captures(step).filter_map(|(_, subject, _)| subject))
}

pub(crate) fn is_assertion(step: &Node) -> bool {
    step.text("action") == Some("assert")
}

/// The file that a `call` names, if it names one. It is None within Some where that lies outside the project.
fn called_file(step: &Node) -> Option<Option<String>> {
    let path = step.text("flow").filter(|flow| flow.ends_with(".yaml") || flow.ends_with(".yml"))?;
    let mut parts: Vec<&str> = step.at.file.split('/').collect();
    parts.pop();
    for part in path.split(['/', '\\']) {
        match part {
            ".." if parts.pop().is_none() => return Some(None),
            "" => return Some(None),
            "." | ".." => {}
            name => parts.push(name),
        }
    }
    Some(Some(parts.join("/")))
}

impl Case {
    pub fn load(file: &str, read: Read) -> Self {
        let mut case =
            Self { file: file.to_owned(), texts: BTreeMap::new(), mistakes: Vec::new(), trees: BTreeMap::new() };
        let (mut validation, mut open) = (Validation::default(), vec![(file.to_owned(), Location::start_of(file))]);
        while let Some((name, named_at)) = open.pop() {
            if case.texts.contains_key(&name) {
                continue;
            }
            let Some(bytes) = read(&name) else {
                let help = "A flow's path is from the file that calls it.";
                validation.mistakes.push(mistake(&named_at, format!("{name} cannot be read."), help));
                continue;
            };
            let text = decode(&bytes).into_owned();
            match Node::parse(&name, &text) {
                Err(problem) => validation.mistakes.push(problem),
                Ok(tree) => {
                    validation.object(&tree, if name == file { CASE } else { FLOW_FILE });
                    open.extend(steps_in(&tree).iter().filter_map(|step| Some((called_file(step)??, step.at.clone()))));
                    case.trees.insert(name.clone(), tree);
                }
            }
            case.texts.insert(name, text);
        }
        case.trees
            .entry(file.to_owned())
            .or_insert(Node { at: Location::start_of(file), shape: Shape::Map(Vec::new()) });
        let mut heights = BTreeMap::new();
        for step in case.trees.values().flat_map(steps_in) {
            case.check_call(step, &mut Vec::new(), &mut heights, &mut validation);
        }
        case.mistakes = validation.finish();
        case
    }

    pub fn of_texts(file: &str, texts: &BTreeMap<String, String>) -> Self {
        Self::load(file, &|name| texts.get(name).map(|text| text.clone().into_bytes()))
    }

    /// Gives how many calls deep it leads. `heights` has that of each flow that was looked into.
    fn check_call<'a>(
        &'a self,
        step: &'a Node,
        callers: &mut Vec<&'a Node>,
        heights: &mut BTreeMap<&'a Location, usize>,
        validation: &mut Validation,
    ) -> usize {
        let Some((at, name)) = step.get("flow").and_then(|it| Some((it, it.as_text()?))) else { return 0 };
        let Some(flow) = self.flow(step) else {
            match called_file(step) {
                Some(Some(_)) => {}
                Some(None) => {
                    validation.wrong(at, "This flow lies outside the project.", "Give its path from this file.")
                }
                None => {
                    let defined = self.trees[&step.at.file].get("define").map_or(Vec::new(), |it| it.named().collect());
                    let help = truegreen_evidence::text::suggestion(name, defined.iter().map(|it| it.0));
                    validation.wrong(
                        at,
                        format!("There is no flow `{name}`."),
                        help.unwrap_or("Add it under `define`.".into()),
                    );
                }
            }
            return 0;
        };
        let given: Vec<&str> = step.get("args").into_iter().flat_map(Node::named).map(|it| it.0).collect();
        let taken: Vec<&str> = flow.each("params").map(|it| it.0).collect();
        for missing in taken.iter().filter(|it| !given.contains(it)) {
            validation.wrong(at, format!("The flow `{name}` needs `{missing}`."), "Give it under `args`.");
        }
        for extra in given.iter().filter(|it| !taken.contains(it)) {
            validation.wrong(at, format!("The flow `{name}` takes no `{extra}`."), "Name it in the flow's `params`.");
        }
        if callers.iter().any(|caller| std::ptr::eq(*caller, flow)) {
            validation.wrong(at, format!("The flow `{name}` comes to call itself."), "Use `loop` for what repeats.");
            return 0;
        }
        if !heights.contains_key(&flow.at) && callers.len() <= DEEPEST_CALL {
            callers.push(flow);
            let inner =
                flattened(flow.list("steps")).into_iter().map(|it| self.check_call(it, callers, heights, validation));
            let height = 1 + inner.max().unwrap_or(0);
            callers.pop();
            heights.insert(&flow.at, height);
        }
        let height = heights.get(&flow.at).copied().unwrap_or(1);
        if height == DEEPEST_CALL + 1 {
            validation.wrong(
                at,
                format!("Calls go deeper than the limit of {DEEPEST_CALL} here."),
                "Flatten the flows.",
            );
        }
        height
    }

    pub(crate) fn root(&self) -> &Node {
        &self.trees[&self.file]
    }

    /// The flow that a `call` names.
    pub(crate) fn flow(&self, step: &Node) -> Option<&Node> {
        match called_file(step) {
            Some(file) => self.trees.get(&file?),
            None => {
                let name = step.text("flow")?;
                self.trees.get(&step.at.file)?.get("define")?.named().find(|it| it.0 == name).map(|it| it.1)
            }
        }
    }

    /// These steps and all within them, with those of each called flow once.
    pub(crate) fn reach<'a>(&'a self, steps: &'a [Node]) -> Vec<&'a Node> {
        let (mut all, mut called, mut next) = (flattened(steps), HashSet::new(), 0);
        while let Some(step) = all.get(next) {
            let flow = self.flow(step).filter(|flow| called.insert(&flow.at));
            all.extend(flattened(flow.map_or(&[], |flow| flow.list("steps"))));
            next += 1;
        }
        all
    }

    pub(crate) fn every_step(&self) -> Vec<&Node> {
        ["setup", "steps", "teardown"].iter().flat_map(|part| self.reach(self.root().list(part))).collect()
    }

    pub(crate) fn meta(&self, key: &str) -> Option<&str> {
        self.root().get("meta")?.text(key)
    }

    pub fn title(&self) -> String {
        let name = self.file.rsplit('/').next().unwrap_or_default();
        self.meta("name").unwrap_or(name.rsplit_once(".case.").map_or(name, |(stem, _)| stem)).trim().to_owned()
    }

    /// Each starts with `@`, as Playwright's do.
    pub fn tags(&self) -> Vec<String> {
        let listed = self.root().get("meta").into_iter().flat_map(|meta| meta.each(TAGS));
        let words = listed.flat_map(|(text, _)| text.split([',', ' '])).filter(|word| !word.is_empty());
        words.map(|word| format!("@{}", word.trim_start_matches('@'))).collect()
    }

    pub fn skip(&self) -> Option<&str> {
        self.meta("skip").filter(|why| switch(why).is_none())
    }

    pub fn time(&self) -> Duration {
        self.meta("timeout").and_then(time).unwrap_or(USUAL_TIME)
    }

    pub fn has_teardown(&self) -> bool {
        !self.root().list("teardown").is_empty()
    }

    pub fn needs_a_page(&self) -> bool {
        self.every_step()
            .into_iter()
            .any(|step| family(step) == Some(Family::Page) || subjects(step).any(Subject::is_of_the_page))
    }

    /// The first step that runs a command or reads a file.
    pub fn first_command(&self) -> Option<Location> {
        let is_one = |step: &&Node| step.get("command").is_some() || subjects(step).any(|it| it == Subject::File);
        self.every_step().into_iter().find(is_one).map(|step| step.at.clone())
    }

    pub fn requirements(&self) -> Vec<Link> {
        self.root().get("meta").map(|meta| links(meta, REQUIREMENTS)).unwrap_or_default()
    }

    pub fn claims(&self) -> Vec<Link> {
        self.reach(self.root().list("steps")).into_iter().flat_map(|step| links(step, CLAIMS)).collect()
    }
}

pub(crate) fn family(step: &Node) -> Option<Family> {
    step.text("action").and_then(Action::named).map(|action| action.family)
}

pub(crate) fn links(node: &Node, key: &str) -> Vec<Link> {
    let ids = node.each(key).flat_map(|(text, at)| Link::ids_in(text).into_iter().map(move |id| (id, at)));
    ids.map(|(id, at)| Link { id: id.to_owned(), location: at.clone() }).collect()
}

fn flattened(steps: &[Node]) -> Vec<&Node> {
    steps.iter().flat_map(|step| [step].into_iter().chain(branches(step).flat_map(flattened))).collect()
}

/// All that are written in one file.
fn steps_in(tree: &Node) -> Vec<&Node> {
    let defined = tree.get("define").into_iter().flat_map(Node::named).map(|(_, flow)| flow.list("steps"));
    ["setup", "steps", "teardown"].map(|part| tree.list(part)).into_iter().chain(defined).flat_map(flattened).collect()
}
