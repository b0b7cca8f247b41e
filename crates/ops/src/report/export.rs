//! `export`, and `run --export`: a run in the formats of other tools.

use std::fs;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::paths::relative;
use truegreen_evidence::{IoContext, Outcome, Problem, Result, RunId, SuiteRef};
use truegreen_report::{Dossier, allure, ctrf, junit, sarif};

use super::dossier::{Depth, with_dossier};
use super::out;
use crate::input::named_among;
use crate::project::Project;
use crate::table::schema_name;
use crate::{Context, Effect, Operation};

schema_name!(ExportSchema, "truegreen.export/1");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum ExportKind {
    Junit,
    Ctrf,
    Allure,
    Sarif,
}

impl ExportKind {
    const ALL: [(&str, Self); 4] =
        [("junit", Self::Junit), ("ctrf", Self::Ctrf), ("allure", Self::Allure), ("sarif", Self::Sarif)];

    fn usual_path(self, project: &Project) -> PathBuf {
        project.store.export_path(match self {
            Self::Junit => "junit.xml",
            Self::Ctrf => "ctrf.json",
            Self::Allure => "allure-results",
            Self::Sarif => "results.sarif",
        })
    }

    /// None for the one that is a folder.
    fn render(self, dossier: &Dossier) -> Option<String> {
        match self {
            Self::Junit => Some(junit::render(dossier)),
            Self::Ctrf => Some(ctrf::render(dossier)),
            Self::Sarif => Some(sarif::render(dossier)),
            Self::Allure => None,
        }
    }

    fn write(self, project: &Project, dossier: &Dossier, path: &Path) -> Result<()> {
        if let Some(text) = self.render(dossier) {
            return out::write(project, [(path.to_owned(), text)]);
        }
        clear_allure(path, &dossier.heading.suite)?;
        out::write(
            project,
            allure::render(dossier).map(|(name, bytes)| (path.join(name), bytes)).filter(|(path, _)| !path.exists()),
        )
    }
}

/// Allure would take the results of an earlier run for retries. What others wrote there stays.
fn clear_allure(folder: &Path, suite: &SuiteRef) -> Result<()> {
    fs::create_dir_all(folder).could_not("create", folder)?;
    let prefix = allure::prefix(suite);
    for entry in folder.read_dir().could_not("read", folder)?.flatten() {
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        let is_all_ours = |text: String| text.lines().all(|line| line.starts_with(allure::PROPERTY_PREFIX));
        if name.starts_with(&prefix)
            || (name == allure::ENVIRONMENT_FILE && fs::read_to_string(&path).is_ok_and(is_all_ours))
        {
            fs::remove_file(&path).could_not("remove", &path)?;
        }
    }
    Ok(())
}

/// Write a run as JUnit, CTRF, Allure results or SARIF. What is unproven is green in none of them.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExportInput {
    /// `junit`, `ctrf`, `allure` or `sarif`.
    #[schemars(extend("x-positional" = true))]
    pub kind: ExportKind,
    /// A run's id, a prefix of it, or `last` (the default).
    #[schemars(extend("x-positional" = true))]
    pub run: Option<String>,
    /// The file, or Allure's folder. Without it the export is printed, and Allure's goes to allure-results.
    #[schemars(extend("x-value" = "PATH"))]
    pub out: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ExportDocument {
    pub schema: ExportSchema,
    pub run_id: RunId,
    /// The run's.
    pub outcome: Outcome,
    pub kind: ExportKind,
    /// From the current folder. Null where `content` has it.
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
}

pub struct Export;

impl Operation for Export {
    const NAME: &str = "export";
    const EFFECT: Effect = Effect::Writes;
    type Input = ExportInput;
    type Output = ExportDocument;

    fn perform(context: &Context, ExportInput { kind, run, out }: ExportInput) -> Result<ExportDocument> {
        let project = Project::open(context)?;
        let run_id = project.store.find(run.as_deref().unwrap_or("last"))?;
        let name = out.as_deref().or((kind == ExportKind::Allure).then_some("allure-results"));
        let path = name.map(|name| out::named(context, &project, name)).transpose()?;
        let (outcome, content) = with_dossier(context, &project, &run_id, Depth::Results, |dossier| match &path {
            Some(path) => kind.write(&project, dossier, path).map(|()| (dossier.heading.outcome, None)),
            None => Ok((dossier.heading.outcome, kind.render(dossier))),
        })?;
        let path = path.map(|path| relative(&path, &context.host.cwd));
        Ok(ExportDocument { schema: ExportSchema::Current, run_id, outcome, kind, path, content })
    }
}

/// What a run was asked to export.
pub(crate) struct Exports(Vec<(ExportKind, PathBuf)>);

impl Exports {
    /// Each is `KIND`, `KIND,KIND` or `KIND=PATH`.
    pub fn named(context: &Context, project: &Project, asked: &[String]) -> Result<Self> {
        let mut exports: Vec<(ExportKind, PathBuf)> = Vec::new();
        for (kinds, name) in
            asked.iter().map(|it| it.split_once('=').map_or((&**it, None), |(kinds, name)| (kinds, Some(name))))
        {
            for kind in named_among(&[kinds.to_owned()], &ExportKind::ALL, "kind of export")? {
                let path =
                    name.map_or_else(|| Ok(kind.usual_path(project)), |name| out::named(context, project, name))?;
                if exports.iter().any(|(other, its)| *other != kind && *its == path) {
                    let message = format!("Two exports would go to {}.", path.display());
                    return Err(Problem::bad_argument(message, "Give each its own `--export KIND=PATH`."));
                }
                exports.push((kind, path));
            }
        }
        Ok(Self(exports))
    }

    /// So that a run that is killed leaves no earlier run's green in its place.
    pub fn clear(&self, suite: &SuiteRef) -> Result<()> {
        self.0.iter().try_for_each(|(kind, path)| match (kind, path.parent()) {
            (ExportKind::Allure, _) => clear_allure(path, suite),
            _ if path.symlink_metadata().is_ok_and(|it| it.is_file() || it.is_dir()) => {
                fs::remove_file(path).could_not("replace", path)
            }
            (_, folder) => folder.map_or(Ok(()), |folder| fs::create_dir_all(folder).could_not("create", folder)),
        })
    }

    /// Gives their paths from the current folder.
    pub fn write(&self, context: &Context, project: &Project, run: &RunId) -> Result<Vec<String>> {
        if self.0.is_empty() {
            return Ok(Vec::new());
        }
        with_dossier(context, project, run, Depth::Results, |dossier| {
            let written = |(kind, path): &(ExportKind, PathBuf)| {
                kind.write(project, dossier, path).map(|()| relative(path, &context.host.cwd))
            };
            self.0.iter().map(written).collect()
        })
    }
}
