//! `assess`: what the source alone says of the tests.

pub mod accept;
pub(crate) mod links;
pub(crate) mod since;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_assess::{Limit, assess};
use truegreen_evidence::paths::{is_within, relative};
use truegreen_evidence::{Level, Outcome, Problem, Reason, Result};
use truegreen_source::{Overlay, Workspace, files_in, is_case, is_script};

use crate::cases::source;
use crate::project::Project;
use crate::requirements::Requirements;
use crate::table::schema_name;
use crate::{Context, Effect, Operation};

schema_name!(AssessSchema, "truegreen.assess/1");

/// Read the tests for greens that would not be real. Runs no project code and needs no Playwright.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(extend("x-formats" = ["sarif", "github"]))]
pub struct AssessInput {
    /// Files or folders. The default is the current folder.
    #[schemars(extend("x-positional" = true))]
    pub paths: Vec<String>,
    /// Also ask whether the tests were weakened since this git revision.
    #[schemars(extend("x-value" = "REF"))]
    pub since: Option<String>,
    /// Check the tests' links against these files or folders, in place of the config's.
    #[schemars(extend("x-value" = "PATH"))]
    pub requirements: Vec<String>,
    /// Make warnings block.
    pub strict: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct AssessCounts {
    /// The files that declare tests.
    pub files: usize,
    /// Declarations. One in a loop counts once.
    pub tests: usize,
    pub blocking: usize,
    pub warnings: usize,
    pub accepted: usize,
    /// Turned off by the config.
    pub off: usize,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct AssessDocument {
    pub schema: AssessSchema,
    /// `failed` when a finding blocks, and `unproven` when a folder has no Playwright tests.
    pub outcome: Outcome,
    pub counts: AssessCounts,
    /// Without those that are accepted or turned off.
    pub findings: Vec<Reason>,
    /// What could not be followed.
    pub limits: Vec<Limit>,
}

pub struct Assess;

impl Operation for Assess {
    const NAME: &str = "assess";
    const EFFECT: Effect = Effect::Reads;
    type Input = AssessInput;
    type Output = AssessDocument;

    fn perform(context: &Context, input: AssessInput) -> Result<AssessDocument> {
        let project = Project::open(context)?;
        let policy = project.policy(input.strict)?;
        let requirements = Requirements::if_named(context, &project, &input.requirements)?;
        let (mut files, mut named, mut places) = (Vec::new(), Vec::new(), Vec::new());
        for given in if input.paths.is_empty() { vec![".".to_owned()] } else { input.paths } {
            let path = dunce::canonicalize(context.path(&given)?).map_err(|error| {
                Problem::bad_argument(
                    format!("{given} cannot be assessed: {error}."),
                    "Name a test file or a folder that has some.",
                )
            })?;
            let place = relative(&path, &project.root);
            if path.is_dir() {
                files.extend(
                    files_in(&path, &project.root)?.into_iter().filter(|it| links::may_hold_links(it) || is_case(it)),
                );
            } else if is_script(&place) || is_case(&place) {
                named.push(place.clone());
            }
            places.push((place, path.is_dir()));
        }
        files.extend(named.iter().cloned());
        files.retain(|file| context.may_reach(&project.root.join(file)));
        files.sort();
        files.dedup();
        named.sort();

        let workspace = Workspace::new(&project.root, Overlay::new());
        let weakened = input
            .since
            .map(|reference| since::weakenings(&project, &workspace, &reference, &policy, requirements.as_ref()))
            .transpose()?;
        let cases = source::load_all(&workspace, &project.root, &files);
        files.retain(|file| !is_case(file));
        let scripts = Vec::from_iter(files.iter().filter(|file| is_script(file)).cloned());
        let mut assessment =
            assess(&workspace, &scripts, |file| named.binary_search_by(|name| name.as_str().cmp(file)).is_ok());
        assessment.findings.extend(cases.iter().flat_map(source::findings));
        (assessment.files, assessment.tests) = (assessment.files + cases.len(), assessment.tests + cases.len());
        if let Some(Requirements { catalog, .. }) = &requirements {
            let (mut survey, is_whole) =
                (truegreen_assess::links::survey(&workspace, &files), places.iter().any(|it| it.0 == "."));
            survey.tests.extend(cases.iter().filter_map(source::linked));
            assessment.findings.extend(links::to_nothing(catalog, &survey));
            assessment.limits.extend(links::limits(&survey));
            // Whoever asks about a few files does not ask what the others lack.
            if is_whole || !input.requirements.is_empty() {
                let others = if is_whole { Default::default() } else { links::of_project(&project, &workspace)? };
                assessment.findings.extend(links::unlinked(catalog, &[&survey, &others]));
            }
        }
        // A change to a config or a helper weakens the named tests from outside, so only other specs are left out.
        let is_wanted = |reason: &Reason| {
            reason.location.as_ref().is_none_or(|at| {
                !truegreen_source::is_spec(&at.file) || places.iter().any(|(place, _)| is_within(&at.file, place))
            })
        };
        let mut findings: Vec<Reason> = weakened.into_iter().flatten().filter(is_wanted).collect();
        findings.extend(assessment.findings.into_iter().map(|finding| policy.apply(finding)));
        let redactor = context.redactor();
        let mut findings: Vec<Reason> =
            findings.into_iter().map(|finding| finding.without_secrets(&redactor)).collect();

        let with = |level, accepted| {
            findings.iter().filter(|finding| (finding.level, finding.accepted) == (level, accepted)).count()
        };
        let counts = AssessCounts {
            files: assessment.files,
            tests: assessment.tests,
            blocking: with(Level::Block, false),
            warnings: with(Level::Warn, false),
            accepted: with(Level::Off, true),
            off: with(Level::Off, false),
        };
        findings.retain(|finding| finding.level != Level::Off);
        let outcome = match () {
            () if counts.blocking > 0 => Outcome::Failed,
            () if counts.tests == 0 && places.iter().any(|(_, is_folder)| *is_folder) => Outcome::Unproven,
            () => Outcome::Passed,
        };
        // Freeing many syntax trees takes long enough to be worth not waiting for.
        std::thread::spawn(move || drop(workspace));
        Ok(AssessDocument { schema: AssessSchema::Current, outcome, counts, findings, limits: assessment.limits })
    }
}
