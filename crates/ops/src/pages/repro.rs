//! `repro`: a plain Playwright spec from a finding, a page or a goal.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::address::is_loopback;
use truegreen_evidence::paths::relative;
use truegreen_evidence::{IoContext, Problem, Result};
use truegreen_scan::repro::{Landmark, Spec, Style, of_finding, of_goal, of_pages};
use truegreen_scan::{Check, LinkChecker};
use truegreen_store::write_new;
use url::Url;

use super::crawl::{self, Wants};
use super::scan::most_pages;
use super::settings::Settings;
use super::visitor::{Manner, Visitor};
use super::{saved, target};
use crate::project::Project;
use crate::table::schema_name;
use crate::{Context, Effect, Operation};

schema_name!(ReproSchema, "truegreen.repro/1");

/// Write a plain Playwright spec from a scan's finding, a page or a goal. Runs no test and overwrites nothing.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ReproInput {
    /// The id of a finding, or a prefix of it; or the address of a page.
    #[schemars(extend("x-positional" = true))]
    pub target: String,
    /// Look for the finding in this JSON of a scan, and not in the recent scans.
    #[schemars(extend("x-value" = "FILE"))]
    pub from: Option<String>,
    /// What to do on the page, in plain words; or a goal's recording, whose steps become plain calls.
    #[schemars(extend("x-value" = "TEXT"))]
    pub goal: Option<String>,
    /// What the page says once the goal is reached.
    #[schemars(extend("x-value" = "TEXT"))]
    pub expect: Option<String>,
    /// Load up to this many pages of the same origin, and write a test for each.
    #[schemars(extend("x-value" = "N"))]
    pub crawl: Option<u32>,
    /// Write this file, or into this folder. The default is the tests' folder.
    #[schemars(extend("x-value" = "PATH"))]
    pub out: Option<String>,
    /// Playwright's stored login, for pages behind one.
    #[schemars(extend("x-value" = "FILE"))]
    pub storage_state: Option<String>,
    /// Accept a certificate that cannot be verified.
    #[serde(default)]
    pub ignore_https_errors: bool,
    /// Connect only to the page's own address and the config's origins.
    #[serde(default)]
    pub offline: bool,
    /// Crawl with this Chromium.
    #[schemars(extend("x-value" = "PATH"))]
    pub browser_path: Option<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ReproDocument {
    pub schema: ReproSchema,
    /// The path of the new spec, from the current folder.
    pub file: String,
    pub tests: usize,
    /// The id of the finding that it shows.
    pub finding: Option<String>,
    /// What is left to do before it can pass.
    pub remarks: Vec<String>,
}

fn wrong_call<T>(message: impl Into<String>, help: &str) -> Result<T> {
    Err(Problem::bad_argument(message, help))
}

fn landmarks(
    context: &Context,
    project: &Project,
    settings: &Settings,
    input: &ReproInput,
    url: Url,
    remarks: &mut Vec<String>,
) -> Result<Vec<Landmark>> {
    if input.crawl.is_none() {
        return Ok(vec![Landmark { url, title: String::new(), heading: String::new() }]);
    }
    target::check_allowed(context, project, &url)?;
    let manner = Manner {
        storage_state: input.storage_state.as_deref(),
        ignores_https_errors: input.ignore_https_errors,
        is_offline: input.offline,
        browser_path: input.browser_path.as_deref(),
        ..Manner::default()
    };
    let (mut visitor, mut pages) = (Visitor::new(context, project, settings, &manner)?, Vec::<Landmark>::new());
    let wants = Wants { most_pages: most_pages(input.crawl)?, ..Wants::default() };
    for visited in crawl::visit(context, &mut visitor, &mut LinkChecker::default(), &[url], wants)? {
        match visited.page {
            Err(problem) if pages.is_empty() => return Err(problem),
            Err(problem) => remarks.push(format!("Left out: {problem}")),
            Ok((_, subject)) if pages.iter().any(|page| page.url == subject.url) => {}
            Ok((_, subject)) => {
                let document = subject.facts.document.value.unwrap_or_default();
                // A text that was cut, or that holds a secret, would not match.
                let [title, heading] = [document.title, document.heading].map(|it| {
                    Some(it).filter(|it| it.len() < 200 && visitor.redactor.redact(it) == *it).unwrap_or_default()
                });
                if subject.facts.said.iter().any(|said| said.kind == "exception") {
                    remarks.push(format!(
                        "{} throws an error, so its test fails until that is mended.",
                        subject.url.path()
                    ));
                }
                pages.push(Landmark { url: subject.url, title, heading });
            }
        }
    }
    Ok(pages)
}

/// The folder for the spec, and its name if the user gave one.
fn place(context: &Context, settings: &Settings, out: Option<&str>) -> Result<(PathBuf, Option<PathBuf>)> {
    if let Some(out) = out {
        let path = context.path(out)?;
        let is_a_file = truegreen_source::is_script(out) && !path.is_dir();
        return Ok(if is_a_file { (path.parent().unwrap_or(&path).to_owned(), Some(path)) } else { (path, None) });
    }
    let home = settings.file.as_deref().and_then(Path::parent).unwrap_or(&context.host.cwd);
    let usual = || ["tests", "e2e", "test"].map(|name| home.join(name)).into_iter().find(|folder| folder.is_dir());
    let folder = settings
        .test_dir
        .as_ref()
        .map(|name| home.join(name).components().collect())
        .or_else(usual)
        .unwrap_or_else(|| home.to_owned());
    Ok((context.path(&folder.to_string_lossy())?, None))
}

/// With a `baseURL`, paths let `confirm` and CI start the app where they like.
fn base_for(url: &Url, settings: &Settings) -> Option<url::Origin> {
    let is_the_app = match settings.base_url.as_deref().and_then(|base| Url::parse(base).ok()) {
        Some(base) => base.origin() == url.origin() || (is_loopback(&base) && is_loopback(url)),
        None => settings.has_base_url && is_loopback(url),
    };
    is_the_app.then(|| url.origin())
}

/// Where the project cannot find axe-core by its name, it is led to ours.
fn axe_import(context: &Context, folder: &Path, remarks: &mut Vec<String>) -> String {
    let beside = |start: &Path| start.ancestors().map(|it| it.join("node_modules/axe-core")).find(|it| it.is_dir());
    match beside(&context.host.package).filter(|_| beside(folder).is_none()) {
        Some(ours) => {
            remarks.push("Add `axe-core` to the project's packages, and import it by that name.".to_owned());
            format!("./{}/axe.js", relative(&ours, folder)).replace("./../", "../")
        }
        None => "axe-core".to_owned(),
    }
}

pub struct Repro;

impl Operation for Repro {
    const NAME: &str = "repro";
    const EFFECT: Effect = Effect::Writes;
    type Input = ReproInput;
    type Output = ReproDocument;

    fn perform(context: &Context, input: ReproInput) -> Result<ReproDocument> {
        let project = Project::open(context)?;
        let settings = Settings::read(context, &project);
        let (folder, named) = place(context, &settings, input.out.as_deref())?;
        let is_typescript =
            named.as_ref().or(settings.file.as_ref()).is_none_or(|file| file.to_string_lossy().ends_with("ts"));
        let mut style = Style {
            is_typescript,
            storage_state: input.storage_state.clone(),
            ignores_https_errors: input.ignore_https_errors,
            ..Style::default()
        };
        let (mut remarks, mut tests, mut id) = (Vec::new(), 1, None);

        let is_an_id = input.from.is_some()
            || (input.target.len() >= 4 && input.target.bytes().all(|byte| byte.is_ascii_hexdigit()));
        if [is_an_id, input.goal.is_some(), input.crawl.is_some()].iter().filter(|it| **it).count() > 1
            || (input.expect.is_some() && input.goal.is_none())
        {
            return wrong_call(
                "A spec is written from one thing.",
                "Use `repro ID`, `repro URL [--crawl N]`, or `repro URL --goal TEXT [--expect TEXT]`.",
            );
        }
        let spec = if is_an_id {
            let (finding, scan) = saved::finding(context, &project, &input.target, input.from.as_deref())?;
            let stored = scan.storage_state.map(|file| relative(&project.root.join(file), &context.host.cwd));
            (style.device, style.storage_state) = (scan.device, style.storage_state.take().or(stored));
            style.ignores_https_errors |= scan.ignore_https_errors && !settings.ignores_https_errors;
            style.base = finding.pages.first().and_then(|page| base_for(&Url::parse(page).ok()?, &settings));
            if finding.check == Check::Accessibility {
                style.axe = axe_import(context, &folder, &mut remarks);
            }
            id = Some(finding.id.clone());
            let unknown = || {
                Problem::new(
                    "newer-format",
                    format!("This truegreen cannot write a spec for {:?}.", finding.code),
                    "Scan again, or update truegreen.",
                )
            };
            of_finding(&finding, &style).ok_or_else(unknown)?
        } else {
            let url = target::parse(&input.target, &settings)?;
            style.base = base_for(&url, &settings);
            match &input.goal {
                Some(goal) => goal_spec(context, &url, goal, input.expect.as_deref(), &style, &mut remarks)?,
                None => {
                    let pages = landmarks(context, &project, &settings, &input, url, &mut remarks)?;
                    tests = pages.len();
                    of_pages(&pages, &style)
                }
            }
        };
        let file = relative(&write(&spec, &folder, named, is_typescript)?, &context.host.cwd);
        Ok(ReproDocument { schema: ReproSchema::Current, file, tests, finding: id, remarks })
    }
}

fn goal_spec(
    context: &Context,
    url: &Url,
    goal: &str,
    shown: Option<&str>,
    style: &Style,
    remarks: &mut Vec<String>,
) -> Result<Spec> {
    if goal.trim().is_empty() {
        return wrong_call("--goal needs a text.", "Write it as in `--goal 'Add tea to the cart'`.");
    }
    remarks.extend(
        shown.is_none().then(|| "Write in its last line what the page says once the goal is reached.".to_owned()),
    );
    if !goal.ends_with(".json") {
        remarks.push("Record the goal with `truegreen run --provider NAME`.".to_owned());
        return Ok(of_goal(url, goal, None, shown, style));
    }
    let path = context.path(goal)?;
    let (text, steps) = truegreen_goals::as_statements(goal, &std::fs::read(&path).could_not("read", &path)?)?;
    remarks.extend(
        steps
            .iter()
            .any(|step| step.contains("params"))
            .then(|| "Fill in its `params`, which a recording never holds.".to_owned()),
    );
    Ok(of_goal(url, &text, Some(steps), shown, style))
}

/// A name of our own that is taken gets a number.
fn write(spec: &Spec, folder: &Path, named: Option<PathBuf>, is_typescript: bool) -> Result<PathBuf> {
    std::fs::create_dir_all(folder).could_not("create", folder)?;
    let numbered = |number: u32| {
        let number = if number == 1 { String::new() } else { format!("-{number}") };
        folder.join(format!("{}{number}.spec.{}", spec.name, if is_typescript { "ts" } else { "js" }))
    };
    let paths: Vec<PathBuf> = named.map_or_else(|| (1..100).map(numbered).collect(), |path| vec![path]);
    for path in &paths {
        if write_new(path, spec.text.as_bytes(), 0o666)? {
            return Ok(path.clone());
        }
    }
    Err(Problem::new(
        "file-exists",
        format!("{} is already there, and was left as it is.", paths[0].display()),
        "Name another file with `--out`.",
    ))
}
