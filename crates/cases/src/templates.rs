//! Cases with holes. A template is a heading with its parameters, a line `---`, and a case with `<<name>>` in its values.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use truegreen_evidence::text::{suggestion, word};
use truegreen_evidence::{Location, Problem, Result, Written};

use crate::tree::{Node, Shape, switch};

const BUILT_IN: [(&str, &str); 4] = [
    ("command", include_str!("templates/command.yaml")),
    ("api", include_str!("templates/api.yaml")),
    ("page", include_str!("templates/page.yaml")),
    ("terminal", include_str!("templates/terminal.yaml")),
];

static HOLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"<<(\w+)>>").expect("valid"));

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum ParamType {
    #[default]
    String,
    Integer,
    Number,
    Boolean,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TemplateParam {
    #[serde(rename = "type")]
    pub kind: ParamType,
    pub description: String,
    /// With none, it must be given.
    pub default: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Heading {
    description: String,
    params: BTreeMap<String, TemplateParam>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "CaseTemplate")]
pub struct Template {
    pub name: String,
    pub description: String,
    /// Null for one that is built in.
    pub file: Option<String>,
    pub params: BTreeMap<String, TemplateParam>,
    #[serde(skip)]
    body: String,
    #[serde(skip)]
    heading_lines: u32,
}

impl Template {
    pub fn built_in() -> impl Iterator<Item = Self> {
        BUILT_IN.iter().map(|(name, text)| Self::parse(name, None, text).expect("a built-in template is valid"))
    }

    pub fn parse(name: &str, file: Option<String>, text: &str) -> Result<Self> {
        let (text, place) = (text.replace("\r\n", "\n"), file.clone().unwrap_or_default());
        let (heading, body) = text.split_once("\n---\n").ok_or_else(|| {
            let help = "Write its `description` and `params`, a line `---`, and then the case.";
            Problem::new("bad-template", "This template has no line `---`.", help).at(Location::start_of(&place))
        })?;
        let written = Written { file: place, text: heading.to_owned() };
        let Heading { description, params } = written.yaml("bad-template")?.pop().unwrap_or_default();
        let heading_lines = heading.split('\n').count() as u32 + 1;
        Ok(Self { name: name.to_owned(), description, file, params, body: body.to_owned(), heading_lines })
    }

    /// A value is written as a YAML string, so it can change nothing around it. Comments stay.
    pub fn fill(&self, given: &BTreeMap<String, String>) -> Result<String> {
        let values = self.values(given)?;
        let wrong = |problem: Problem| {
            let location = problem.location.map(|at| Location { line: at.line + self.heading_lines, ..at });
            Problem { code: "bad-template".into(), location, ..problem }
        };
        let tree = Node::parse(self.file.as_deref().unwrap_or(&self.name), &self.body).map_err(wrong)?;
        let mut edits = BTreeMap::new();
        for node in tree.texts() {
            let Shape::Text { text, bytes, .. } = &node.shape else { continue };
            let Some(first) = HOLE.captures(text) else { continue };
            if let Some(unknown) = HOLE.captures_iter(text).find(|hole| !values.contains_key(&hole[1])) {
                let message = format!("The template has no parameter `{}`.", &unknown[1]);
                return Err(wrong(Problem::new("", message, "Add it under `params`.").at(node.at.clone())));
            }
            if self.body[..bytes.start].trim_end().ends_with(['|', '>'])
                || self.body[bytes.clone()].starts_with(['|', '>'])
            {
                let help = "Write that value within quotes.";
                return Err(wrong(
                    Problem::new("", "A parameter cannot stand in a block of text.", help).at(node.at.clone()),
                ));
            }
            let filled = HOLE.replace_all(text, |hole: &Captures| values[&hole[1]].replace("${", "$${"));
            let is_typed = first[0] == *text && self.params[&first[1]].kind != ParamType::String;
            edits.insert(
                bytes.start,
                (bytes.clone(), if is_typed { filled.into_owned() } else { json!(filled).to_string() }),
            );
        }
        let mut text = self.body.clone();
        edits.into_values().rev().for_each(|(bytes, new)| text.replace_range(bytes, &new));
        Ok(text)
    }

    fn values<'a>(&'a self, given: &'a BTreeMap<String, String>) -> Result<BTreeMap<&'a str, String>> {
        let mut wrong = Vec::new();
        for name in given.keys().filter(|name| !self.params.contains_key(*name)) {
            let near = suggestion(name, self.params.keys().map(String::as_str)).unwrap_or_default();
            wrong.push(format!("There is no parameter `{name}`. {near}"));
        }
        let mut values = BTreeMap::new();
        for (name, param) in &self.params {
            let Some(text) = given.get(name).or(param.default.as_ref()) else {
                wrong.push(format!("`{name}` is missing. {}", param.description));
                continue;
            };
            let value = match param.kind {
                ParamType::String => Some(text.clone()),
                ParamType::Integer => text.trim().parse::<i64>().ok().map(|it| it.to_string()),
                ParamType::Number => text.trim().parse::<serde_json::Number>().ok().map(|it| it.to_string()),
                ParamType::Boolean => switch(text.trim()).map(|it| it.to_string()),
            };
            match value {
                Some(value) => _ = values.insert(name.as_str(), value),
                None => wrong.push(format!("`{name}` is of the type {}, and {text:?} is not.", word(param.kind))),
            }
        }
        let message = format!("The template `{}` cannot be filled. {}", self.name, wrong.join(" "));
        if wrong.is_empty() {
            Ok(values)
        } else {
            Err(Problem::bad_argument(message.trim_end(), "Give each as `--param NAME=VALUE`."))
        }
    }
}
