//! `defect`: what is wrong with the product, as small files that a team commits.

mod baseline;
mod failure;
mod open;
mod retest;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::paths::relative;
use truegreen_evidence::text::suggestion;
use truegreen_evidence::{Outcome, Problem, Reason, Result, RunId, Severity};
use truegreen_gate::{Defect, DefectStatus, Shared};
use truegreen_report::markdown;

use self::baseline::Baseline;
pub(crate) use self::retest::reopen;
use crate::project::Project;
use crate::table::schema_name;
use crate::{Context, Effect, Operation};

schema_name!(DefectSchema, "truegreen.defect/1");

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum DefectAction {
    #[default]
    List,
    Open,
    Show,
    Retest,
}

/// Open defects from a run's failures, a scan's finding or a note. List them, show one as Markdown, or retest.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[schemars(extend("x-formats" = ["markdown"]))]
pub struct DefectInput {
    /// `list` (the default), `open`, `show` or `retest`. Only a proven pass of the unweakened test closes one.
    #[schemars(extend("x-positional" = true))]
    pub action: DefectAction,
    /// A defect. `open` adds the failure to it, and `retest` without one takes all that are open.
    #[schemars(extend("x-positional" = true))]
    pub id: Option<String>,
    /// The run, or the saved scan. The default is the last.
    #[schemars(extend("x-value" = "RUN"))]
    pub from: Option<String>,
    /// Only this test's failure.
    #[schemars(extend("x-value" = "ID"))]
    pub test: Option<String>,
    /// A scan's finding.
    #[schemars(extend("x-value" = "ID"))]
    pub finding: Option<String>,
    /// With `--step`, `--expected` and `--actual`, it makes a note.
    #[schemars(extend("x-value" = "TEXT"))]
    pub title: Option<String>,
    /// One step of how to see it.
    #[schemars(extend("x-value" = "TEXT"))]
    pub step: Vec<String>,
    /// What should happen.
    #[schemars(extend("x-value" = "TEXT"))]
    pub expected: Option<String>,
    /// What happens.
    #[schemars(extend("x-value" = "TEXT"))]
    pub actual: Option<String>,
    /// `critical`, `high`, `medium` or `low`. The default is that of its requirement or its finding.
    pub severity: Option<Severity>,
    /// A file that shows it.
    #[schemars(extend("x-value" = "PATH"))]
    pub evidence: Vec<String>,
    /// Retest with this Chromium.
    #[schemars(extend("x-value" = "PATH"))]
    pub browser_path: Option<String>,
}

/// What the call did. `known` is a cause that had been opened before.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DefectChange {
    Opened,
    Known,
    Reopened,
    Closed,
    StillFails,
    Unproven,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ShownDefect {
    #[serde(flatten)]
    pub defect: Defect,
    /// From the current folder.
    pub file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<DefectChange>,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct DefectDocument {
    pub schema: DefectSchema,
    pub action: DefectAction,
    /// Of a retest: `passed` when each was closed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Outcome")]
    pub outcome: Option<Outcome>,
    /// Those that are open first, and the worst first.
    pub defects: Vec<ShownDefect>,
    /// What kept a retest from closing one.
    pub reasons: Vec<Reason>,
    /// The runs of a retest.
    pub runs: Vec<RunId>,
    /// The Markdown of `show`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
}

pub struct Defects;

fn shown(context: &Context, project: &Project, it: Shared<Defect>, change: Option<DefectChange>) -> ShownDefect {
    ShownDefect { defect: it.content, file: relative(&project.root.join(it.file), &context.host.cwd), change }
}

/// Its position. `id` may be a prefix.
fn find(all: &[Shared<Defect>], id: &str) -> Result<usize> {
    match Vec::from_iter((0..all.len()).filter(|at| !id.is_empty() && all[*at].content.id.starts_with(id)))[..] {
        [position] => Ok(position),
        [] => {
            let help =
                suggestion(id, all.iter().map(|it| it.content.id.as_str())).unwrap_or("This project has none.".into());
            Err(Problem::new("unknown-defect", format!("No defect has an id that starts with {id:?}."), help))
        }
        _ => Err(Problem::bad_argument(
            format!("Several defects have an id that starts with {id:?}."),
            "Give more of the id.",
        )),
    }
}

/// What keeps open defects from closing, for a person to accept.
pub(crate) fn weakenings(context: &Context, project: &Project) -> Result<Vec<Reason>> {
    let open = Defect::all(&project.root)?.into_iter().filter(|it| it.content.status == DefectStatus::Open);
    let of_each = open.map(|it| {
        let by_edit = Baseline::with_edits(context, project, &it.file)?.into_iter().map(|(_, reason)| reason);
        Ok(Vec::from_iter(Baseline::obstacles(context, project, &it.file, &[])?.into_iter().chain(by_edit)))
    });
    Ok(of_each.collect::<Result<Vec<_>>>()?.concat())
}

impl Operation for Defects {
    const NAME: &str = "defect";
    const EFFECT: Effect = Effect::RunsProjectCode;
    type Input = DefectInput;
    type Output = DefectDocument;

    fn perform(context: &Context, input: DefectInput) -> Result<DefectDocument> {
        let project = Project::open(context)?;
        let mut all = Defect::all(&project.root)?;
        let named = input.id.as_deref().map(|id| find(&all, id)).transpose()?;
        let mut document = match (input.action, named) {
            (DefectAction::Open, _) => open::open(context, &project, all, named, &input)?,
            _ if input.is_in_own_words()
                || input.severity.is_some()
                || input.from.is_some()
                || input.test.is_some()
                || input.finding.is_some() =>
            {
                return Err(Problem::bad_argument(
                    "Those flags describe a defect that is being opened.",
                    "Write `truegreen defect open` before them.",
                ));
            }
            (DefectAction::Retest, _) => retest::retest(context, &project, all, named, &input)?,
            (DefectAction::Show, None) => {
                return Err(Problem::bad_argument(
                    "Say which defect to show.",
                    "`truegreen defect list` has their ids.",
                ));
            }
            (action, _) => {
                all = if let Some(position) = named { vec![all.swap_remove(position)] } else { all };
                let page = |it: &Shared<Defect>| {
                    context.redactor().hide_values(&it.content.to_markdown(markdown::text, markdown::fenced))
                };
                let content = all.first().filter(|_| action == DefectAction::Show).map(page);
                DefectDocument {
                    content,
                    defects: all.into_iter().map(|it| shown(context, &project, it, None)).collect(),
                    ..Default::default()
                }
            }
        };
        document.defects.sort_by_key(|it| (it.defect.status, it.defect.severity));
        Ok(DefectDocument { action: input.action, ..document })
    }
}

impl DefectInput {
    fn is_in_own_words(&self) -> bool {
        self.title.is_some() || self.expected.is_some() || self.actual.is_some() || !self.step.is_empty()
    }
}
