//! `scan`: load each page once, and judge it by nine checks.

use std::time::Instant;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::paths::relative;
use truegreen_evidence::{Problem, Result};
pub use truegreen_scan::{BaselineStatus, Check, CheckStatus, Grade, PageFinding, Report, ScannedPage, Severity};
use truegreen_scan::{LinkChecker, judge};
use url::Url;

use super::crawl::{self, MOST_PAGES, Visited, Wants};
use super::settings::Settings;
use super::visitor::{Manner, Visitor};
use super::{saved, target};
use crate::input::named_among;
use crate::project::Project;
use crate::table::schema_name;
use crate::{Context, Effect, Notice, Operation};
use truegreen_evidence::text::suggestion;

const USUAL_MOST_LINKS: u32 = 200;

schema_name!(ScanSchema, "truegreen.scan/1");

/// Check pages for script errors, broken links, accessibility, speed, SEO, headers, cookies, mixed content and weight.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[schemars(extend("x-formats" = ["markdown", "sarif"]))]
pub struct ScanInput {
    /// The pages, as in `localhost:3000/cart`. Their server must be running.
    #[schemars(extend("x-positional" = true, "x-value" = "URL"))]
    pub urls: Vec<String>,
    /// Only these: `console`, `links`, `accessibility`, `performance`, `seo`, `security-headers`, `cookies`, `mixed-content`, `weight`.
    #[schemars(extend("x-value" = "CHECK,…"))]
    pub checks: Vec<String>,
    /// Sort the findings into new, fixed and unchanged against this JSON of a scan, or `last`.
    #[schemars(extend("x-value" = "FILE"))]
    pub baseline: Option<String>,
    /// Fail on a finding this bad or worse: `critical`, `high`, `medium` or `low`.
    #[schemars(extend("x-value" = "SEVERITY"))]
    pub fail_on: Option<String>,
    /// Fail on a finding that the baseline does not have.
    pub fail_on_new: bool,
    /// Follow links within the same origin, up to this many pages in all.
    #[schemars(extend("x-value" = "N"))]
    pub crawl: Option<u32>,
    /// Check this many links of each page. The default is 200.
    #[schemars(extend("x-value" = "N"))]
    pub max_links: Option<u32>,
    /// Emulate one of Playwright's devices, such as `Pixel 7`.
    #[schemars(extend("x-value" = "NAME"))]
    pub device: Option<String>,
    /// Playwright's stored login, for pages behind one.
    #[schemars(extend("x-value" = "FILE"))]
    pub storage_state: Option<String>,
    /// Accept a certificate that cannot be verified.
    pub ignore_https_errors: bool,
    /// Connect only to the pages' own address and the config's origins.
    pub offline: bool,
    /// Stop after this long, as in `90s`.
    #[schemars(extend("x-value" = "TIME"))]
    pub deadline: Option<String>,
    /// Use this Chromium.
    #[schemars(extend("x-value" = "PATH"))]
    pub browser_path: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ScanOutcome {
    /// Every check ran and found nothing, or nothing at the threshold.
    Passed,
    /// There are findings or gaps, and no threshold was given.
    Reported,
    /// A finding is at the threshold, or new.
    Failed,
    /// A page could not be scanned, or a threshold was given and a check could not run.
    Unproven,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ScanDocument {
    pub schema: ScanSchema,
    pub outcome: ScanOutcome,
    #[serde(flatten)]
    pub scan: Report,
    pub duration_ms: u64,
    /// The path of this document in the store. Null where the project cannot be written to.
    pub report: Option<String>,
}

fn severity(word: &str) -> Result<Severity> {
    // As axe-core, SARIF and linters have them.
    let word = match word.to_lowercase().as_str() {
        "error" | "serious" => "high".to_owned(),
        "warning" | "warn" | "moderate" => "medium".to_owned(),
        "note" | "info" | "minor" => "low".to_owned(),
        other => other.to_owned(),
    };
    Severity::ALL.iter().find(|(name, _)| *name == word).map(|(_, severity)| *severity).ok_or_else(|| {
        let help = suggestion(&word, Severity::ALL.iter().map(|(name, _)| *name)).unwrap_or_default();
        Problem::bad_argument(format!("{word:?} is no severity."), help)
    })
}

pub(super) fn most_pages(crawl: Option<u32>) -> Result<usize> {
    let too_many = || {
        Problem::bad_argument(
            format!("--crawl takes up to the limit of {MOST_PAGES} pages."),
            "Scan a part of the site at a time.",
        )
    };
    Some(crawl.unwrap_or_default())
        .filter(|pages| *pages <= MOST_PAGES)
        .map(|pages| pages as usize)
        .ok_or_else(too_many)
}

fn outcome(scan: &Report, fail_on: Option<Severity>, fail_on_new: bool, is_cut_short: bool) -> ScanOutcome {
    let has_threshold = fail_on.is_some() || fail_on_new;
    // With both, only what is new and that bad fails.
    let fails = |finding: &PageFinding| {
        fail_on.is_none_or(|least| finding.severity <= least)
            && (!fail_on_new || finding.status == Some(BaselineStatus::New))
    };
    let has = |status| scan.checks().any(|check| check.status == status);
    match () {
        () if has_threshold && scan.findings.iter().any(fails) => ScanOutcome::Failed,
        () if is_cut_short || scan.pages.iter().any(|page| page.problem.is_some()) => ScanOutcome::Unproven,
        () if has_threshold && (has(CheckStatus::NotRun) || scan.grade.is_none()) => ScanOutcome::Unproven,
        () if has_threshold => ScanOutcome::Passed,
        () if scan.findings.is_empty()
            && scan.grade.is_some()
            && !has(CheckStatus::NotRun)
            && !has(CheckStatus::Partial) =>
        {
            ScanOutcome::Passed
        }
        () => ScanOutcome::Reported,
    }
}

pub struct Scan;

impl Operation for Scan {
    const NAME: &str = "scan";
    const EFFECT: Effect = Effect::RunsProjectCode;
    type Input = ScanInput;
    type Output = ScanDocument;

    fn perform(context: &Context, input: ScanInput) -> Result<ScanDocument> {
        let (started, project) = (Instant::now(), Project::open(context)?);
        let settings = Settings::read(context, &project);
        let urls: Vec<Url> = input.urls.iter().map(|text| target::parse(text, &settings)).collect::<Result<_>>()?;
        urls.iter().try_for_each(|url| target::check_allowed(context, &project, url))?;
        if urls.is_empty() {
            return Err(Problem::bad_argument(
                "scan needs the address of a page.",
                "Write `truegreen scan localhost:3000`.",
            ));
        }
        let named = named_among(&input.checks, &Check::ALL, "check")?;
        let checks: Vec<Check> =
            Check::ALL.into_iter().map(|(_, it)| it).filter(|it| named.is_empty() || named.contains(it)).collect();
        let fail_on = input.fail_on.as_deref().map(severity).transpose()?;
        let baseline = input.baseline.as_deref().map(|name| saved::named(context, &project, name)).transpose()?;
        if input.fail_on_new && baseline.is_none() {
            return Err(Problem::bad_argument(
                "--fail-on-new needs a baseline to compare with.",
                "Add `--baseline FILE`, with the JSON of an earlier scan.",
            ));
        }
        let wants = Wants {
            vitals: checks.contains(&Check::Performance),
            audit: checks.contains(&Check::Accessibility),
            most_pages: most_pages(input.crawl)?,
        };
        let manner = Manner {
            device: input.device.as_deref(),
            storage_state: input.storage_state.as_deref(),
            ignores_https_errors: input.ignore_https_errors,
            is_offline: input.offline,
            deadline: input.deadline.as_deref(),
            browser_path: input.browser_path.as_deref(),
        };

        let (mut visitor, mut links) = (Visitor::new(context, &project, &settings, &manner)?, LinkChecker::default());
        let visited = crawl::visit(context, &mut visitor, &mut links, &urls, wants)?;
        visitor.close_browser();
        for (_, subject) in visited.iter().flat_map(|it| &it.page).filter(|_| checks.contains(&Check::Links)) {
            visitor.aim_at(&subject.url);
            links.prepare(
                subject,
                input.max_links.unwrap_or(USUAL_MOST_LINKS) as usize,
                &visitor.prober()?,
                &|| visitor.must_stop(),
            )?;
        }
        let is_cut_short = visitor.must_stop();
        links.has_reached_the_internet = visitor.proxy.has_reached_the_internet();

        let storage_state =
            input.storage_state.as_ref().map(|file| relative(&context.host.cwd.join(file), &project.root));
        let mut scan = Report {
            device: input.device.clone(),
            storage_state,
            ignore_https_errors: visitor.ignores_https_errors,
            ..Report::default()
        };
        let redact = &mut |text: &str| visitor.redactor.redact(text);
        for Visited { asked, page } in visited {
            let asked = ScannedPage { url: redact(asked.as_str()), ..ScannedPage::default() };
            match page {
                Err(problem) => scan.add_unscanned(ScannedPage { problem: Some(problem), ..asked }, &checks),
                Ok((shown, subject)) => {
                    let title = subject.facts.document.value.as_ref().map(|document| redact(&document.title));
                    let page = ScannedPage {
                        final_url: Some(redact(shown.url.as_str())),
                        status: shown.status,
                        title,
                        problem: shown.problem,
                        ..asked
                    };
                    scan.add(page, &subject, judge(&subject, &checks, &links, redact));
                }
            }
        }
        scan.finish(baseline);

        let (outcome, path) = (outcome(&scan, fail_on, input.fail_on_new, is_cut_short), project.store.next_scan());
        // One that saw nothing must not become `last`.
        let report = scan.grade.map(|_| relative(&path, &context.host.cwd));
        let mut document = ScanDocument {
            schema: ScanSchema::Current,
            outcome,
            scan,
            duration_ms: started.elapsed().as_millis() as u64,
            report,
        };
        let json = serde_json::to_string(&document).map_err(Problem::internal)?;
        if let Some(Err(problem)) = document.report.as_ref().map(|_| project.store.keep_scan(&path, &json)) {
            (context.notify)(Notice::Note(format!("The scan is not saved. {problem}")));
            document.report = None;
        }
        Ok(document)
    }
}
