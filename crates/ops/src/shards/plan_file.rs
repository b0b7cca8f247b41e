//! The file that `plan --out` writes and `run --plan` reads. This is a released format: add, never change.

use std::collections::HashMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::paths::relative;
use truegreen_evidence::text::{count, decode, some_of};
use truegreen_evidence::{Digest, IoContext, Problem, Result, SuiteRef};
use truegreen_runner::playwright::{Args, Part};
use truegreen_runner::schedule::Unit;
use truegreen_source::PLAN_SCHEMA;
use truegreen_store::write_atomically;

use crate::Context;
use crate::project::Project;
use crate::run::RunInput;
use crate::suite::Suite;

const PLAN_AGAIN: &str = "Make it again with `truegreen plan --shards N --out FILE`.";

/// One shard of a plan.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlannedPart {
    /// Counts from 1.
    pub part: u32,
    /// The time of its tests, added up. Null where no duration is recorded.
    pub estimated_ms: Option<u64>,
    pub files: Vec<Unit>,
}

#[derive(Serialize, Deserialize)]
pub struct PlanFile {
    /// It comes first, which is how the source digest knows a plan.
    schema: String,
    source: Digest,
    suite: SuiteRef,
    /// Where it was made, from the project's root, and what was added to the suite's own arguments.
    folder: String,
    args: Vec<String>,
    parts: Vec<PlannedPart>,
}

fn wrong_call<T>(message: impl Into<String>) -> Result<T> {
    Err(Problem::bad_argument(message, "Write `run --plan FILE --part I`, where I counts from 1."))
}

impl PlanFile {
    pub fn new(project: &Project, suite: &Suite, args: Vec<String>, source: Digest, parts: Vec<PlannedPart>) -> Self {
        let folder = relative(&suite.folder, &project.root);
        Self { schema: PLAN_SCHEMA.into(), source, suite: suite.reference.clone(), folder, args, parts }
    }

    fn text(&self) -> String {
        serde_json::to_string_pretty(self).expect("a plan is plain data") + "\n"
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let is_replaceable = |bytes: Vec<u8>| bytes.is_empty() || decode(&bytes).contains(r#""truegreen.shards/"#);
        if path.is_dir() || !std::fs::read(path).map_or(true, is_replaceable) {
            let message = format!("{} is there already, and is no plan.", path.display());
            return Err(Problem::bad_argument(message, "Give `--out` the name of a new file."));
        }
        path.parent().map_or(Ok(()), |folder| std::fs::create_dir_all(folder).could_not("create", folder))?;
        write_atomically(path, self.text().as_bytes())
    }

    /// The plan and the part that a run's flags name, if they name one.
    pub fn named(context: &Context, file: Option<&str>, part: Option<u32>) -> Result<Option<(Self, u32)>> {
        let (file, part) = match (file, part) {
            (None, None) => return Ok(None),
            (Some(file), Some(part)) => (file, part),
            _ => return wrong_call("--plan and --part go together."),
        };
        let path = context.path(file)?;
        let damaged =
            |why: &dyn std::fmt::Display| Problem::new("bad-plan", format!("{file} is no plan: {why}."), PLAN_AGAIN);
        let bytes = std::fs::read(&path).could_not("read", &path)?;
        let value: serde_json::Value = serde_json::from_str(&decode(&bytes)).map_err(|error| damaged(&error))?;
        match value["schema"].as_str() {
            Some(PLAN_SCHEMA) => {}
            Some(other) if other.starts_with("truegreen.shards/") => {
                return Err(Problem::newer_format(file, other, PLAN_SCHEMA));
            }
            _ => return Err(damaged(&"`plan --out` did not write it")),
        }
        let plan: Self = serde_json::from_value(value).map_err(|error| damaged(&error))?;
        if !plan.parts.iter().zip(1..).all(|(part, number)| part.part == number) {
            return Err(damaged(&"its parts are not numbered from 1 in order"));
        }
        if !(1..=plan.parts.len()).contains(&(part as usize)) {
            return wrong_call(format!("{file} has {}, so there is no part {part}.", count(plan.parts.len(), "part")));
        }
        Ok(Some((plan, part)))
    }

    pub fn part(&self, project: &Project, index: u32, input: &RunInput) -> Result<(Suite, Part)> {
        if Args::new(&input.args).has("--shard") {
            return wrong_call("--plan takes the place of Playwright's --shard.");
        }
        if let Some(other) = input.suite.as_ref().filter(|name| **name != self.suite.name) {
            return wrong_call(format!("The plan is of the suite {:?}, not {other:?}.", self.suite.name));
        }
        self.check_source(project)?;
        let mut args = Args::new(&self.args);
        args.append(&input.args);
        args.append(&[format!("--shard={index}/{}", self.parts.len())]);
        let folder = dunce::canonicalize(project.root.join(&self.folder)).could_not("read", self.folder.as_ref())?;
        let suite = Suite::resolve(project, &folder, Some(&self.suite.name), args.words())?;
        let suite = suite.under(project, input.profile.as_deref().or(self.suite.profile.as_deref()))?;
        if suite.reference.config != self.suite.config {
            return wrong_call(format!("The plan is of {}, not {}.", self.suite.config, suite.reference.config));
        }
        let mut homes = HashMap::new();
        for (part, unit) in self.parts.iter().flat_map(|part| part.files.iter().map(|unit| (part.part, unit))) {
            if homes.insert((unit.project.clone(), unit.file.clone()), part).is_some() {
                return Err(Problem::new("bad-plan", format!("The plan has {} twice.", unit.file), PLAN_AGAIN));
            }
        }
        Ok((suite, Part { plan: Digest::of(self.text()), index, homes }))
    }

    fn check_source(&self, project: &Project) -> Result<()> {
        let now = project.source()?;
        if now.digest() == self.source {
            return Ok(());
        }
        let changes = project.earlier_tree(&self.source).map(|then| now.changes_since(&then));
        let which = changes.map(|files| format!(" These differ: {}.", some_of(&files))).unwrap_or_default();
        let help = "Check out what it was made from, with no other files that git does not ignore, or plan again.";
        Err(Problem::new("stale-plan", format!("The plan was made for other source.{which}"), help))
    }
}
