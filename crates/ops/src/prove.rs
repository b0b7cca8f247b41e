//! `prove`: one run that breaks each test's requests in turn, and sees whether the test notices.

use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::text::count;
use truegreen_evidence::{Problem, Purpose, RecordKind, Result, RunId};
use truegreen_prove::{Choice, Lab};
pub use truegreen_prove::{FaultKind, FaultResult, Proof, Score, TestScore, TriedFault};
use truegreen_runner::Trials;
use truegreen_runner::playwright::NetworkWork;
use truegreen_source::{Overlay, Workspace};

use crate::input::{duration, named_among};
use crate::project::Project;
use crate::run::Supervised;
use crate::signed::Signed;
use crate::suite::Suite;
use crate::table::schema_name;
use crate::{Context, Effect, Notice, Operation};

schema_name!(ProveSchema, "truegreen.prove/1");

/// Break each test's network requests one at a time, and say which faults the test does not notice.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct ProveInput {
    /// The filters and flags of `playwright test`, such as a file or `--only-changed`.
    #[schemars(extend("x-positional" = "playwright"))]
    pub args: Vec<String>,
    /// A suite that truegreen.config.yaml names.
    #[schemars(extend("x-value" = "NAME"))]
    pub suite: Option<String>,
    /// A profile that truegreen.config.yaml names.
    #[schemars(extend("x-value" = "NAME"))]
    pub profile: Option<String>,
    /// Only these kinds: `abort`, `status`, `empty`, `malformed`, `delay`, `field`, `lost-write`.
    #[schemars(extend("x-value" = "KIND,…"))]
    pub faults: Vec<String>,
    /// Fail unless this share of all delivered faults is caught, as in `80%` or `0.8`.
    #[schemars(extend("x-value" = "SHARE"))]
    pub min_caught: Option<String>,
    /// Also break third-party or polled requests whose address has this in it. `*` stands for anything.
    #[schemars(extend("x-value" = "TEXT"))]
    pub include: Vec<String>,
    /// Leave alone the requests whose address has this in it.
    #[schemars(extend("x-value" = "TEXT"))]
    pub exclude: Vec<String>,
    /// Stop after this long, as in `90s` or `10m`, and report what is known.
    #[schemars(extend("x-value" = "TIME"))]
    pub deadline: Option<String>,
    /// Use this Chromium in place of the configured one.
    #[schemars(extend("x-value" = "PATH"))]
    pub browser_path: Option<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProveDocument {
    pub schema: ProveSchema,
    /// What `verify` takes.
    pub prove_id: RunId,
    #[serde(flatten)]
    pub proof: Proof,
    /// The run that has the baseline and the trials.
    pub runs: Vec<RunId>,
    /// What the trials were expected to take.
    pub estimate_ms: u64,
    pub duration_ms: u64,
    /// The path of the signed copy of the results.
    pub report: String,
    pub receipt: String,
}

/// A number over 1 is a percentage.
fn share(text: &str) -> Result<f64> {
    let number: Option<f64> = text.trim().trim_end_matches('%').trim_end().parse().ok();
    let share = number.map(|number| if number > 1.0 || text.contains('%') { number / 100.0 } else { number });
    share.filter(|share| (0.0..=1.0).contains(share)).ok_or_else(|| {
        let message = format!("--min-caught needs a share of the faults, and {text:?} is not one.");
        Problem::bad_argument(message, "Write it as in `80%` or `0.8`.")
    })
}

fn roughly(time: Duration) -> String {
    match time.as_secs() {
        seconds @ 0..90 => format!("{} s", seconds.div_ceil(5).max(1) * 5),
        seconds => format!("{} min", seconds.div_ceil(60)),
    }
}

pub struct Prove;

impl Operation for Prove {
    const NAME: &str = "prove";
    const EFFECT: Effect = Effect::RunsProjectCode;
    type Input = ProveInput;
    type Output = ProveDocument;

    fn perform(context: &Context, input: ProveInput) -> Result<ProveDocument> {
        let started = Instant::now();
        let (kinds, min_caught) = (
            named_among(&input.faults, &FaultKind::ALL, "kind of fault")?,
            input.min_caught.as_deref().map(share).transpose()?,
        );
        let deadline = input.deadline.as_deref().map(|text| duration("--deadline", text)).transpose()?;
        let project = Project::open(context)?;
        let suite = Suite::resolve(&project, &context.host.cwd, input.suite.as_deref(), &input.args)?
            .under(&project, input.profile.as_deref())?;
        let mut launch = suite.inner_launch(context, &project, Self::NAME)?;
        (launch.browser_path, launch.network) =
            (context.browser(input.browser_path.as_deref())?, Some(NetworkWork::Faults));
        // The config's limit is for running each test once.
        launch.args = launch.args.without(&["--global-timeout"]);
        launch.args.append(&["--global-timeout=0".to_owned()]);

        let announce = |lab: &Lab| {
            let (faults, tests) = (count(lab.progress().1, "fault"), count(lab.tests_to_try(), "test"));
            let is_late = deadline.is_some_and(|deadline| started.elapsed() + lab.estimate() > deadline);
            let late = if is_late { " The deadline may come first." } else { "" };
            let note = format!(
                "The baseline passed. Trying {faults} on {tests} takes about {}.{late}",
                roughly(lab.estimate())
            );
            (context.notify)(Notice::Note(note));
        };
        let mut lab = Lab::new(kinds, Choice::new(&input.include, &input.exclude), &announce);
        let workspace = Workspace::new(&project.root, Overlay::new());
        let supervised = Supervised::new(context, &project, &suite, &workspace, launch, Purpose::Fault);
        let run = Supervised { trials: Some(&mut lab), started, deadline, ..supervised }.run()?;

        let proof = lab.conclude(run.tally(), min_caught, &mut context.redactor());
        let source = run.tally().start.as_ref().ok_or_else(|| Problem::internal("a run has no start"))?.source.clone();
        let runs = vec![run.id().clone()];
        let Signed { id, report, receipt } =
            Signed::keep(context, &project.store, RecordKind::Prove, source, &runs, &proof)?;
        let [estimate_ms, duration_ms] = [lab.estimate(), started.elapsed()].map(|time| time.as_millis() as u64);
        Ok(ProveDocument {
            schema: ProveSchema::Current,
            prove_id: id,
            proof,
            runs,
            estimate_ms,
            duration_ms,
            report,
            receipt,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_in_each_spelling() {
        assert_eq!(["80%", "80", "0.8", " 80 % "].map(|text| share(text).ok()), [Some(0.8); 4]);
        assert_eq!(["1", "1%"].map(|text| share(text).ok()), [Some(1.0), Some(0.01)]);
        assert_eq!(["most", "101", "-1", "NaN", ""].map(|text| share(text).ok()), [None; 5]);
    }
}
