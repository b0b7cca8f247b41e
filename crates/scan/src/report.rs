//! The findings of all pages as one report: its grade, what to mend first, and what is new.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::Problem;
use url::Url;

use crate::checks::{Judged, Subject};
use crate::finding::{BaselineStatus, Check, PageFinding, Severity};
use crate::stable;

const MOST_TO_MEND_FIRST: usize = 3;

/// Of several, the last in this list holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CheckStatus {
    Ran,
    /// It could not see everything, and its `remarks` say what.
    Partial,
    /// The page has nothing for it, as an HTTP page has no mixed content.
    NotApplicable,
    NotRun,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CheckResult {
    pub check: Check,
    pub status: CheckStatus,
    pub findings: usize,
    pub remarks: Vec<String>,
}

/// Times are in milliseconds. What was not measured is null.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Vitals {
    pub lcp: Option<f64>,
    pub cls: Option<f64>,
    pub fcp: Option<f64>,
    pub ttfb: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ScannedPage {
    /// As it was asked for.
    pub url: String,
    /// After its redirects.
    pub final_url: Option<String>,
    pub status: Option<u16>,
    pub title: Option<String>,
    /// Why it could not be scanned, or not wholly.
    pub problem: Option<Problem>,
    pub checks: Vec<CheckResult>,
    pub vitals: Vitals,
    pub bytes: Option<u64>,
    pub requests: Option<usize>,
    pub elements: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Grade {
    A,
    B,
    C,
    D,
    F,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BaselineCounts {
    pub new: usize,
    pub fixed: usize,
    pub unchanged: usize,
}

/// It is read again as a baseline and by `repro`, so this is a stored format: add, never change.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Report {
    /// Of the checks that ran. Null where none did.
    pub grade: Option<Grade>,
    pub score: Option<u32>,
    /// The ids of the findings to start with.
    pub mend_first: Vec<String>,
    /// The worst first.
    pub findings: Vec<PageFinding>,
    /// Advice that makes no sense on a development server. It counts for nothing.
    pub set_aside: Vec<PageFinding>,
    pub baseline: Option<BaselineCounts>,
    /// The baseline's findings that were looked for and are gone.
    pub fixed: Vec<PageFinding>,
    pub pages: Vec<ScannedPage>,
    /// The device that was emulated.
    pub device: Option<String>,
    /// The path of the stored login.
    pub storage_state: Option<String>,
    pub ignore_https_errors: bool,
}

fn add_to(all: &mut Vec<PageFinding>, found: Vec<PageFinding>) {
    let known: HashMap<String, usize> = all.iter().enumerate().map(|(at, finding)| (finding.id.clone(), at)).collect();
    for finding in found {
        match known.get(&finding.id) {
            Some(&at) => all[at].pages.extend(finding.pages),
            None => all.push(finding),
        }
    }
}

fn lasting(url: &str) -> Option<String> {
    Url::parse(url).ok().map(|url| stable::address(&url, &url))
}

impl Report {
    pub fn add(&mut self, mut page: ScannedPage, subject: &Subject, judged: Judged) {
        let (document, requests) = (subject.facts.document.value.as_ref(), &subject.facts.requests);
        let vital =
            |name: &str, steps: f64| document?.vitals.get(name).map(|vital| (vital.value * steps).round() / steps);
        page.vitals = Vitals {
            lcp: vital("lcp", 1.0),
            cls: vital("cls", 1000.0),
            fcp: vital("fcp", 1.0),
            ttfb: vital("ttfb", 1.0),
        };
        (page.bytes, page.requests) = (Some(requests.iter().map(|request| request.bytes).sum()), Some(requests.len()));
        (page.elements, page.checks) = (document.map(|document| document.elements), judged.checks);
        self.pages.push(page);
        add_to(&mut self.findings, judged.findings);
        add_to(&mut self.set_aside, judged.set_aside);
    }

    pub fn add_unscanned(&mut self, page: ScannedPage, checks: &[Check]) {
        let not_run = |&check| CheckResult { check, status: CheckStatus::NotRun, findings: 0, remarks: Vec::new() };
        self.pages.push(ScannedPage { checks: checks.iter().map(not_run).collect(), ..page });
    }

    pub fn checks(&self) -> impl Iterator<Item = &CheckResult> {
        self.pages.iter().flat_map(|page| &page.checks)
    }

    pub fn finish(&mut self, baseline: Option<Self>) {
        if let Some(baseline) = baseline {
            self.compare_with(baseline);
        }
        self.findings.sort_by(|a, b| (a.severity, a.check, &a.code).cmp(&(b.severity, b.check, &b.code)));
        // The first of each kind, where what is new goes before all else.
        let mut first: Vec<&PageFinding> = self.findings.iter().collect();
        first.sort_by_key(|finding| finding.status == Some(BaselineStatus::Unchanged));
        first.dedup_by_key(|finding| &finding.code);
        self.mend_first = first.iter().take(MOST_TO_MEND_FIRST).map(|finding| finding.id.clone()).collect();
        let has_run = self.checks().any(|check| check.status <= CheckStatus::Partial);
        self.score = has_run.then(|| self.points());
        self.grade = self.score.map(|score| match score {
            90.. => Grade::A,
            75.. => Grade::B,
            60.. => Grade::C,
            40.. => Grade::D,
            _ => Grade::F,
        });
    }

    /// Each kind of finding takes a share of what is left, and twice that if it comes often.
    fn points(&self) -> u32 {
        let kinds = self.findings.chunk_by(|a, b| (a.severity, &a.code) == (b.severity, &b.code));
        let left = |kind: &[PageFinding]| {
            let share = match kind[0].severity {
                Severity::Critical => 0.2,
                Severity::High => 0.1,
                Severity::Medium => 0.04,
                Severity::Low => 0.01,
            };
            1.0 - share * (2.0 - 1.0 / kind.len() as f64)
        };
        (100.0 * kinds.map(left).product::<f64>()).floor() as u32
    }

    fn compare_with(&mut self, baseline: Self) {
        let mut before: HashMap<&str, usize> = baseline.findings.iter().map(|it| (it.id.as_str(), it.count)).collect();
        for finding in &mut self.findings {
            // Elements that nothing tells apart share a finding, so one more of them is new.
            let has_grown = |count: usize| {
                finding.check == Check::Accessibility && finding.code != "color-contrast" && finding.count > count
            };
            let is_known = before.remove(finding.id.as_str()).is_some_and(|count| !has_grown(count));
            finding.status = Some(if is_known { BaselineStatus::Unchanged } else { BaselineStatus::New });
        }
        let was_looked_for = |finding: &PageFinding| {
            let is_its_page = |page: &&ScannedPage| {
                page.problem.is_none()
                    && finding.pages.iter().any(|url| lasting(url) == page.final_url.as_deref().and_then(lasting))
            };
            let mut checks = self
                .pages
                .iter()
                .filter(is_its_page)
                .flat_map(|page| &page.checks)
                .filter(|it| it.check == finding.check);
            // A check that saw only a part counts if the baseline's had the same gaps.
            let is_as_before = |check: &CheckResult| {
                baseline.checks().any(|then| (then.status, &then.remarks) == (check.status, &check.remarks))
            };
            checks.any(|check| {
                check.status == CheckStatus::Ran || (check.status == CheckStatus::Partial && is_as_before(check))
            }) && !self.set_aside.iter().any(|aside| aside.id == finding.id)
        };
        let gone = baseline
            .findings
            .iter()
            .filter(|finding| before.contains_key(finding.id.as_str()) && was_looked_for(finding));
        self.fixed =
            gone.map(|finding| PageFinding { status: Some(BaselineStatus::Fixed), ..finding.clone() }).collect();
        let new = self.findings.iter().filter(|finding| finding.status == Some(BaselineStatus::New)).count();
        self.baseline = Some(BaselineCounts { new, fixed: self.fixed.len(), unchanged: self.findings.len() - new });
    }
}
