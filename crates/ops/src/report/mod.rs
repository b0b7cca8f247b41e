//! `report`: a run as one HTML file, or as Markdown.

mod dossier;
mod export;
mod out;
mod records;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::paths::relative;
use truegreen_evidence::{IoContext, Outcome, Problem, Result, RunId};
use truegreen_report::{html, markdown};

use self::dossier::{Depth, with_dossier};
pub(crate) use self::export::Exports;
pub use self::export::{Export, ExportDocument, ExportInput, ExportKind};
use crate::project::Project;
use crate::table::schema_name;
use crate::{Context, Effect, Notice, Operation};

schema_name!(ReportSchema, "truegreen.report/1");

/// Write a run's report: one HTML file that works offline, or Markdown.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[schemars(extend("x-formats" = ["markdown"]))]
#[serde(default, deny_unknown_fields)]
pub struct ReportInput {
    /// A run's id, a prefix of it, or `last` (the default).
    #[schemars(extend("x-positional" = true))]
    pub run: Option<String>,
    /// The default is .truegreen/exports/report.html. A name that ends in .md gets Markdown.
    #[schemars(extend("x-value" = "FILE"))]
    pub out: Option<String>,
    /// Open it in the browser.
    pub open: bool,
    /// Give Markdown, for a pull request comment or a job summary. It is printed, unless `--out` names a file.
    pub markdown: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReportDocument {
    pub schema: ReportSchema,
    pub run_id: RunId,
    /// The run's.
    pub outcome: Outcome,
    /// From the current folder. Null where `content` has it.
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
}

pub struct Report;

impl Operation for Report {
    const NAME: &str = "report";
    const EFFECT: Effect = Effect::Writes;
    type Input = ReportInput;
    type Output = ReportDocument;

    fn perform(context: &Context, input: ReportInput) -> Result<ReportDocument> {
        let project = Project::open(context)?;
        let id = project.store.find(input.run.as_deref().unwrap_or("last"))?;
        if input.run.is_none() {
            project.note_if_stale(context, &id);
        }
        let named = input.out.as_deref().map(|name| out::named(context, &project, name)).transpose()?;
        let ending = named.as_ref().and_then(|path| Some(path.extension()?.to_str()?.to_lowercase()));
        let is_markdown = input.markdown || matches!(ending.as_deref(), Some("md" | "markdown"));
        let path = named.or((!is_markdown).then(|| project.store.export_path("report.html")));
        if input.open && path.is_none() {
            return Err(Problem::bad_argument(
                "Markdown is printed, so there is no file to open.",
                "Name one with `--out`.",
            ));
        }
        let (outcome, content) = with_dossier(context, &project, &id, Depth::Explained, |dossier| {
            let content =
                if is_markdown { markdown::render(dossier) } else { html::render(dossier, &modules(context)?) };
            Ok((dossier.heading.outcome, content))
        })?;
        if let Some(path) = &path {
            out::write(&project, [(path.clone(), content.as_bytes())])?;
            if input.open && open::that_detached(path).is_err() {
                (context.notify)(Notice::Note("No browser could be started. Open the file yourself.".into()));
            }
        }
        let path = path.map(|path| relative(&path, &context.host.cwd));
        Ok(ReportDocument {
            schema: ReportSchema::Current,
            run_id: id,
            outcome,
            content: path.is_none().then_some(content),
            path,
        })
    }
}

pub(crate) fn page(context: &Context, project: &Project, id: &RunId) -> Result<String> {
    with_dossier(context, project, id, Depth::Explained, |dossier| Ok(html::render(dossier, &modules(context)?)))
}

/// The page's scripts, by name.
fn modules(context: &Context) -> Result<Vec<(String, String)>> {
    let (folder, mut modules) = (context.host.package.join("dist/report"), Vec::new());
    for entry in folder.read_dir().could_not("read", &folder)?.flatten() {
        if let Some(name) = entry.file_name().to_str().and_then(|name| name.strip_suffix(".js")) {
            modules.push((name.to_owned(), std::fs::read_to_string(entry.path()).could_not("read", &entry.path())?));
        }
    }
    modules.sort();
    Ok(modules)
}
