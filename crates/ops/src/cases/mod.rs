//! `case`: the YAML cases as files in the repository. Git holds their versions.

mod document;
mod players;
pub(crate) mod source;
pub(crate) mod suite;

use std::collections::BTreeMap;
use std::time::Duration;

use truegreen_cases::Case;
pub use truegreen_cases::alone::COMMAND as PLAYER_COMMAND;
use truegreen_cases::templates::Template;
use truegreen_evidence::paths::relative;
use truegreen_evidence::text::{decode, grouped, suggestion, word};
use truegreen_evidence::{Digest, IoContext, Level, Problem, Result};
use truegreen_source::{Overlay, Workspace, files_in, is_case};

pub use self::document::*;
pub use self::players::{HostedCase, Playing, play_alone};
use crate::bounds::resolved;
use crate::project::Project;
use crate::{Context, Effect, Operation};

const DESCRIPTION_FILE: &str = "cases.md";
const TEMPLATES_FOLDER: &str = "truegreen/templates";
const UNNAMED: &str = "unsaved.case.yaml";

fn wrong(message: impl Into<String>, help: impl Into<String>) -> Problem {
    Problem::bad_argument(message, help)
}

fn version_of(bytes: &[u8]) -> String {
    Digest::of(bytes).short().to_owned()
}

pub struct Cases;

impl Operation for Cases {
    const NAME: &str = "case";
    const EFFECT: Effect = Effect::Removes;
    type Input = CaseInput;
    type Output = CaseDocument;

    fn perform(context: &Context, input: CaseInput) -> Result<CaseDocument> {
        let project = Project::open(context)?;
        let shelf = Shelf { context, project: &project, action: input.action };
        let place = input.path.as_deref().map(|given| shelf.place(given)).transpose()?;
        let file = || match place.as_deref() {
            Some(file) if is_case(file) || file.rsplit('/').next() == Some(DESCRIPTION_FILE) => Ok(file),
            _ => Err(wrong(
                format!("`case {}` needs the path of a case.", word(input.action)),
                "Its name ends in .case.yaml.",
            )),
        };
        let version = input.version.as_deref();
        match (input.action, input.text.clone()) {
            (CaseAction::Validate, Some(text)) => {
                shelf.judge_text(if place.is_some() { file()? } else { UNNAMED }, &text)
            }
            (CaseAction::Save, Some(text)) => shelf.save(file()?, &text, version),
            (CaseAction::Save, None) => {
                Err(wrong("`case save` needs the text.", "Give it with `--text`, or on standard input."))
            }
            (_, Some(_)) => Err(wrong("Only `validate` and `save` take a text.", "Leave it out.")),
            (CaseAction::Validate | CaseAction::List, _) => shelf.list(&place.map_or_else(|| shelf.place("."), Ok)?),
            (CaseAction::Show, _) => shelf.show(file()?),
            (CaseAction::Delete, _) => shelf.delete(file()?, version),
            (CaseAction::New, _) if place.is_none() && input.template.is_none() => {
                Ok(CaseDocument { templates: shelf.templates()?, ..CaseDocument::new(CaseAction::New, None) })
            }
            (CaseAction::New, _) => {
                let text = shelf.fill(input.template.as_deref().unwrap_or("command"), &input.param)?;
                let document = match &place {
                    None => shelf.judge_text(UNNAMED, &text)?,
                    Some(file) if is_case(file) => shelf.save(file, &text, None)?,
                    Some(name) => shelf.save(
                        &format!("{}.case.yaml", name.trim_end_matches(".yaml").trim_end_matches(".case")),
                        &text,
                        None,
                    )?,
                };
                Ok(CaseDocument { text: Some(text), ..document })
            }
        }
    }
}

struct Shelf<'a> {
    context: &'a Context,
    project: &'a Project,
    action: CaseAction,
}

impl Shelf<'_> {
    /// From the root. Cases are the project's, whoever calls.
    fn place(&self, given: &str) -> Result<String> {
        let path = resolved(&self.context.path(given)?).filter(|path| path.starts_with(&self.project.root));
        let outside =
            || Problem::new("outside-project", format!("{given:?} leads outside the project."), "Cases lie inside it.");
        Ok(relative(&path.ok_or_else(outside)?, &self.project.root))
    }

    fn read(&self, file: &str) -> Option<Vec<u8>> {
        let path = Some(self.project.root.join(file)).filter(|path| path.is_file() && self.context.may_reach(path));
        std::fs::read(path?).ok()
    }

    fn existing(&self, file: &str) -> Result<Vec<u8>> {
        self.read(file).ok_or_else(|| {
            Problem::new("no-case", format!("There is no {file}."), "`truegreen case list` lists the cases.")
        })
    }

    fn judge(&self, cases: &[Case], file: Option<&str>) -> Result<CaseDocument> {
        let (policy, redactor) = (self.project.policy(false)?, self.context.redactor());
        let mut document = CaseDocument::new(self.action, file.map(str::to_owned));
        document.cases = cases.iter().map(|case| ShownCase::of(case, &self.project.root)).collect();
        if self.action != CaseAction::List && !cases.is_empty() {
            let hidden = |it: &Problem| Problem { message: redactor.hide_values(&it.message), ..it.clone() };
            document.mistakes = cases.iter().flat_map(|case| &case.mistakes).map(hidden).collect();
            let doubts = cases.iter().filter(|case| case.mistakes.is_empty()).flat_map(Case::doubts);
            document.findings = doubts.map(|it| policy.apply(it)).filter(|it| it.level != Level::Off).collect();
            document.outcome =
                Some(if document.mistakes.is_empty() { CaseOutcome::Valid } else { CaseOutcome::Invalid });
        }
        Ok(document)
    }

    fn judge_text(&self, file: &str, text: &str) -> Result<CaseDocument> {
        let workspace = Workspace::new(&self.project.root, Overlay::from([(file.to_owned(), Some(text.into()))]));
        self.judge(&source::load_all(&workspace, &self.project.root, [&file.to_owned()]), Some(file))
    }

    fn list(&self, place: &str) -> Result<CaseDocument> {
        let (root, path) = (&self.project.root, self.project.root.join(place));
        let mut files = if path.is_dir() {
            files_in(&path, root)?
        } else {
            self.existing(place).map(|_| vec![place.to_owned()])?
        };
        files.sort();
        let cases = source::load_all(&Workspace::new(root, Overlay::new()), root, &files);
        if cases.is_empty() && self.action == CaseAction::Validate {
            return Err(Problem::new(
                "no-case",
                format!("{place:?} holds no case."),
                "A case's name ends in .case.yaml. `truegreen case new NAME` makes one.",
            ));
        }
        let folder_of = |file: &str| file.rsplit_once('/').map_or(".", |(folder, _)| folder).to_owned();
        let folder = |same: Vec<&String>| {
            let folder = folder_of(same[0]);
            let description =
                self.read(&format!("{folder}/{DESCRIPTION_FILE}")).map(|it| decode(&it).trim().to_owned());
            CaseFolder { folder, description, cases: same.iter().filter(|file| is_case(file)).count() }
        };
        let ours = files.iter().filter(|file| is_case(file) || file.rsplit('/').next() == Some(DESCRIPTION_FILE));
        let folders = grouped(ours, |file| folder_of(file)).into_iter().map(folder).collect();
        Ok(CaseDocument { folders, ..self.judge(&cases, None)? })
    }

    fn show(&self, file: &str) -> Result<CaseDocument> {
        let bytes = self.existing(file)?;
        let text = decode(&bytes).into_owned();
        Ok(CaseDocument {
            version: Some(version_of(&bytes)),
            text: Some(text.clone()),
            ..self.judge_text(file, &text)?
        })
    }

    /// Does `change` unless the file has another version than `version`. Two callers take turns.
    fn if_unchanged(
        &self,
        mut document: CaseDocument,
        version: Option<&str>,
        change: impl FnOnce() -> Result<()>,
    ) -> Result<CaseDocument> {
        let (file, store) = (document.file.clone().unwrap_or_default(), &self.project.store);
        store.create()?;
        let _turn = loop {
            match store.claim("cases")? {
                Some(claim) => break claim,
                None => std::thread::sleep(Duration::from_millis(10)),
            }
        };
        match self.read(&file).map(|bytes| version_of(&bytes)).as_deref() == version {
            true => change()?,
            false => document.outcome = Some(CaseOutcome::Stale),
        }
        Ok(CaseDocument { version: self.read(&file).map(|bytes| version_of(&bytes)), ..document })
    }

    fn save(&self, file: &str, text: &str, version: Option<&str>) -> Result<CaseDocument> {
        let document = self.judge_text(file, text)?;
        if document.outcome == Some(CaseOutcome::Invalid) {
            return Ok(document);
        }
        if document.cases.iter().any(|case| case.runs_commands) && !suite::may_run_commands(self.context, self.project)
        {
            let message =
                "This case runs a command or reads a file, which over MCP and REST needs the config's consent.";
            let help = "A person gives it with `cases: { allowExec: true }` in truegreen.config.yaml.";
            return Err(Problem::new("exec-not-allowed", message, help));
        }
        self.if_unchanged(document, version, || self.project.write_shared(file, text).map(drop))
    }

    fn delete(&self, file: &str, version: Option<&str>) -> Result<CaseDocument> {
        let (path, present) = (self.project.root.join(file), version_of(&self.existing(file)?));
        let remove = || std::fs::remove_file(&path).could_not("remove", &path);
        self.if_unchanged(CaseDocument::new(self.action, Some(file.to_owned())), version.or(Some(&present)), remove)
    }

    /// The project's own take the place of those that are built in.
    fn templates(&self) -> Result<Vec<Template>> {
        let mut all: BTreeMap<String, Template> = Template::built_in().map(|it| (it.name.clone(), it)).collect();
        for entry in self.project.root.join(TEMPLATES_FOLDER).read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let file = format!("{TEMPLATES_FOLDER}/{name}");
            if let Some((name, bytes)) = name.strip_suffix(".yaml").or(name.strip_suffix(".yml")).zip(self.read(&file))
            {
                all.insert(name.to_owned(), Template::parse(name, Some(file), &decode(&bytes))?);
            }
        }
        Ok(all.into_values().collect())
    }

    fn fill(&self, name: &str, params: &[String]) -> Result<String> {
        let templates = self.templates()?;
        let template = templates.iter().find(|it| it.name == name).ok_or_else(|| {
            wrong(
                format!("There is no template {name:?}."),
                suggestion(name, templates.iter().map(|it| it.name.as_str())).unwrap_or_default(),
            )
        })?;
        let pair = |text: &String| {
            let (name, value) = text
                .split_once('=')
                .ok_or_else(|| wrong(format!("{text:?} has no `=`."), "Write `--param NAME=VALUE`."))?;
            Ok((name.trim().to_owned(), value.to_owned()))
        };
        template.fill(&params.iter().map(pair).collect::<Result<_>>()?)
    }
}
