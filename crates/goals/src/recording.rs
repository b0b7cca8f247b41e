//! A goal's steps, in a file beside its spec. This is a stored format: add, never change.

use std::path::PathBuf;

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use truegreen_evidence::text::decode;
use truegreen_evidence::{Digest, Problem, Result};
use truegreen_page::words::words;
use truegreen_source::literal;

use crate::Task;
use crate::locator::Locator;
use crate::policy::{self, Risk};

/// After the spec's own name, as Playwright has `-snapshots`.
pub const FOLDER_ENDING: &str = "-goals";
pub const KEYS: [&str; 5] = ["Enter", "Escape", "Tab", "ArrowDown", "ArrowUp"];

const VERSION: u64 = 1;
const LINES_BEFORE_THE_STEPS: usize = 5;
const LONGEST_SLUG: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Click,
    Fill,
    Select,
    Check,
    Uncheck,
    Press,
    Scroll,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub action: Action,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locator: Option<String>,
    /// The name of the parameter to type or select.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub param: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub option: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub direction: Option<String>,
    /// The browser then asks in a dialog of its own, and is told yes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub confirms: bool,
    /// What the test must allow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<Risk>,
}

/// A step with the test's values in it.
#[derive(Debug, Serialize)]
pub struct Ready {
    action: Action,
    calls: Value,
    value: String,
    confirms: bool,
    /// The line and column of its locator in the recording.
    place: (usize, usize),
}

impl Step {
    pub fn of(action: Action) -> Self {
        let needs = Vec::new();
        Self { action, locator: None, param: None, option: None, key: None, direction: None, confirms: false, needs }
    }

    /// The error completes "this step …".
    pub fn ready(&self, task: &Task, place: (usize, usize)) -> std::result::Result<Ready, String> {
        let not_given = |name: &str| format!("needs the parameter `{name}`, which the goal is not given");
        let locator =
            self.locator.as_deref().map(Locator::parse).transpose().map_err(|it| format!("has a locator that {it}"))?;
        if locator.is_none() && !matches!(self.action, Action::Press | Action::Scroll) {
            return Err("has no `locator`".to_owned());
        }
        let param = self.param.as_ref().map(|name| task.params.get(name).ok_or_else(|| not_given(name))).transpose()?;
        let value = match self.action {
            Action::Fill => param.ok_or("has no `param`")?,
            Action::Select => param.or(self.option.as_ref()).ok_or("has neither `param` nor `option`")?,
            Action::Press => {
                self.key.as_ref().filter(|key| KEYS.contains(&key.as_str())).ok_or("has no known `key`")?
            }
            Action::Scroll => {
                self.direction.as_ref().filter(|it| *it == "up" || *it == "down").ok_or("has no `direction`")?
            }
            Action::Click | Action::Check | Action::Uncheck => "",
        };
        let calls = locator.unwrap_or_default().resolve(&task.params).map_err(|name| not_given(&name))?;
        Ok(Ready { action: self.action, calls, value: value.to_owned(), confirms: self.confirms, place })
    }

    fn line(&self) -> String {
        let fields = json!(self);
        let fields = fields.as_object().into_iter().flatten().map(|(name, value)| format!("\"{name}\": {value}"));
        format!("    {{ {} }}", fields.collect::<Vec<_>>().join(", "))
    }
}

/// Where [`write`] will put the locator of the step at that position.
pub fn place_of(position: usize, step: &Step) -> (usize, usize) {
    const KEY: &str = "\"locator\": ";
    (LINES_BEFORE_THE_STEPS + position + 1, step.line().find(KEY).map_or(0, |at| at + KEY.len()) + 1)
}

pub fn write(goal: &str, test: &str, steps: &[Step]) -> String {
    let steps: Vec<String> = steps.iter().map(Step::line).collect();
    let (goal, test, steps) = (json!(goal), json!(test), steps.join(",\n"));
    format!(
        "{{\n  \"version\": {VERSION},\n  \"goal\": {goal},\n  \"test\": {test},\n  \"steps\": [\n{steps}\n  ]\n}}\n"
    )
}

/// A recording's goal, and its steps as Playwright's own calls. A value stands as `params.NAME`.
pub fn as_statements(file: &str, bytes: &[u8]) -> Result<(String, Vec<String>)> {
    #[derive(Deserialize)]
    struct Recording {
        version: u64,
        goal: String,
        steps: Vec<Step>,
    }
    let unfit = |why: String| {
        Problem::new(
            "bad-recording",
            format!("{file} is no goal's recording: {why}."),
            "Name a file in a `-goals` folder.",
        )
    };
    let text = decode(bytes);
    let parsed = parse_to_ast(&text, &CollectOptions::default(), &ParseOptions::default())
        .map_err(|it| unfit(it.to_string()))?;
    let recording =
        Recording::deserialize(parsed.value.map_or(Value::Null, Value::from)).map_err(|it| unfit(it.to_string()))?;
    if recording.version > VERSION {
        return Err(Problem::newer_format(file, recording.version, VERSION));
    }
    let statements = |step: &Step| -> Result<Vec<String>> {
        let locator =
            step.locator.as_deref().map(Locator::parse).transpose().map_err(|it| unfit(format!("a locator {it}")))?;
        let on = locator.as_ref().map_or("page.keyboard".to_owned(), |it| format!("page.{it}"));
        let text = [&step.option, &step.key].into_iter().flatten().next().map(|it| literal(it, '\''));
        let value = step.param.as_deref().map(crate::locator::reference).or(text).unwrap_or_default();
        let call = match step.action {
            Action::Scroll => {
                format!("page.mouse.wheel(0, {}600)", if step.direction.as_deref() == Some("up") { "-" } else { "" })
            }
            Action::Select => format!("{on}.selectOption({value})"),
            action => format!("{on}.{}({value})", json!(action).as_str().unwrap_or_default()),
        };
        let agree = step.confirms.then(|| "page.once('dialog', (dialog) => dialog.accept());".to_owned());
        let hover = locator.filter(|_| step.action == Action::Scroll).map(|_| format!("await {on}.hover();"));
        Ok(agree.into_iter().chain(hover).chain([format!("await {call};")]).collect())
    };
    Ok((recording.goal, recording.steps.iter().map(statements).collect::<Result<Vec<_>>>()?.concat()))
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Files {
    /// This Playwright project's recording, whether or not it is there.
    own: PathBuf,
    /// It, or else that of another project.
    found: Option<PathBuf>,
}

fn slug(text: &str) -> String {
    let words = words(text).join("-");
    words.chars().take(LONGEST_SLUG).collect::<String>().trim_end_matches('-').to_owned()
}

/// The key in a file's name is what finds it. `title` only makes the name readable.
pub fn files_of(task: &Task, title: &str) -> Files {
    let mut folder = task.spec.clone().into_os_string();
    folder.push(FOLDER_ENDING);
    let key = Digest::of_parts(task.titles.iter().chain([&task.text, &task.repeats.to_string()]));
    let key = format!("{}.", &key.as_str()[..8]);
    let project = Some(slug(&task.project)).filter(|name| !name.is_empty()).map(|name| name + ".");
    let ending = format!("{key}{}json", project.unwrap_or_default());

    let names =
        std::fs::read_dir(&folder).into_iter().flatten().flatten().filter_map(|it| it.file_name().into_string().ok());
    let mut names: Vec<String> = names.filter(|name| name.contains(&key) && name.ends_with(".json")).collect();
    names.sort_by_key(|name| (!name.ends_with(&ending), name.clone()));
    let own = names.first().filter(|name| name.ends_with(&ending)).cloned();
    let own = own.unwrap_or_else(|| format!("{}-{ending}", slug(title)).trim_start_matches('-').to_owned());
    let folder = PathBuf::from(folder);
    Files { own: folder.join(own), found: names.first().map(|name| folder.join(name)) }
}

/// All is checked before the first step is taken.
pub fn replay(task: &Task, file: &str, bytes: &[u8]) -> Result<Vec<Ready>> {
    let text = decode(bytes);
    let place = |offset: usize| {
        let before = &text[..offset];
        (before.matches('\n').count() + 1, before.rsplit('\n').next().unwrap_or_default().chars().count() + 1)
    };
    let damaged = |offset: usize, what: &str| {
        let help = "Mend or restore that file, or record the goal again with `truegreen run --goals record`.";
        Problem::new(
            "bad-recording",
            format!("The recording {file}:{} cannot be replayed: {what}.", place(offset).0),
            help,
        )
    };
    let parsed = parse_to_ast(&text, &CollectOptions::default(), &ParseOptions::default())
        .map_err(|error| damaged(error.range().start, &format!("it is not JSON ({})", error.kind())))?;
    let whole = parsed.value.as_ref().and_then(|it| it.as_object()).ok_or_else(|| damaged(0, "it holds no object"))?;
    match whole.get_number("version").and_then(|number| number.value.parse().ok()) {
        Some(VERSION) => {}
        Some(version @ 2..) => {
            return Err(Problem::newer_format(file, version, VERSION));
        }
        _ => return Err(damaged(0, "it has no `version`")),
    }
    let steps = whole.get_array("steps").ok_or_else(|| damaged(0, "it has no list of `steps`"))?;
    let ready = |node: &jsonc_parser::ast::Value| {
        let step: Step =
            serde_json::from_value(node.clone().into()).map_err(|it| damaged(node.start(), &it.to_string()))?;
        policy::permit(&step.needs, &task.allow, &format!("replay line {} of {file}", place(node.start()).0))?;
        let locator = node.as_object().and_then(|it| it.get_string("locator")).map_or(node.start(), Ranged::start);
        step.ready(task, place(locator)).map_err(|what| damaged(node.start(), &format!("this step {what}")))
    };
    steps.elements.iter().map(ready).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn task() -> Task {
        Task { text: "Join us".into(), params: [("name".to_owned(), "Ada".to_owned())].into(), ..Task::default() }
    }

    fn steps() -> [Step; 2] {
        let fill =
            Step { locator: Some("getByLabel('Näme')".into()), param: Some("name".into()), ..Step::of(Action::Fill) };
        [fill, Step { locator: Some("getByText('Go')".into()), ..Step::of(Action::Click) }]
    }

    #[test]
    fn reads_back_however_it_was_saved() {
        let text = write("Join us", "joins", &steps());
        let read = replay(&task(), "a.json", text.as_bytes()).unwrap();
        assert_eq!((read[0].value.as_str(), read[1].place), ("Ada", place_of(1, &steps()[1])));
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [utf16, format!("\u{feff}// why\r\n{}", text.replace('\n', "\r\n")).into_bytes()] {
            assert_eq!(replay(&task(), "a.json", &bytes).unwrap()[0].calls, read[0].calls);
        }
    }

    #[test]
    fn damage_names_its_file_and_line() {
        for (old, new, code, said) in [
            ("  ]", "<<<<<<< ours", "bad-recording", "a.json:8 "),
            ("\"click\"", "\"evaluate\"", "bad-recording", "a.json:7 "),
            ("\"param\"", "\"parm\"", "bad-recording", "unknown field `parm`"),
            ("\"name\"", "\"nick\"", "bad-recording", "the parameter `nick`"),
            ("getByText", "goto", "bad-recording", "calls `goto`"),
            ("\"version\": 1", "\"version\": 2", "newer-format", "a.json has format version 2"),
            ("\"click\"", "\"click\", \"needs\": [\"purchase\"]", "stop-policy", "line 7 of a.json"),
        ] {
            let problem = replay(&task(), "a.json", write("", "", &steps()).replace(old, new).as_bytes()).unwrap_err();
            assert!(problem.code == code && problem.message.contains(said), "{problem:?}");
        }
        assert_eq!(replay(&task(), "a.json", b"").unwrap_err().code, "bad-recording");
    }

    #[test]
    fn a_project_has_its_own_and_may_borrow_another() {
        let folder = tempfile::tempdir().unwrap();
        let of = |project: &str| {
            files_of(&Task { spec: folder.path().join("a.ts"), project: project.into(), ..task() }, "Join us")
        };
        let desktop = of("Desktop Chrome").own;
        assert!(desktop.to_string_lossy().ends_with(".desktop-chrome.json") && of("phone").found.is_none());
        std::fs::create_dir(desktop.parent().unwrap()).unwrap();
        std::fs::write(&desktop, "").unwrap();
        assert_eq!(of("phone").found, Some(desktop));
        std::fs::write(of("phone").own, "").unwrap();
        assert_eq!(of("phone").found, Some(of("phone").own));
    }
}
