//! `result`: a stored run's verdict again, with a test's evidence and what was printed.

use std::collections::HashSet;
use std::time::Instant;

use schemars::JsonSchema;
use serde::Deserialize;
use truegreen_evidence::pack::{Pack, tokens};
use truegreen_evidence::text::shorten;
use truegreen_evidence::{CaptureKind, Problem, Result, RunId, TestId, TestResult};
use truegreen_store::read_output;

use crate::packs::Packs;
use crate::project::store_of;
use crate::run::RunDocument;
use crate::status::wait_for_news;
use crate::{AGENTS_PATIENCE, Caller, Context, Document, Effect, Operation};

const USUAL_TOKENS: usize = 1_400;
const FEWEST_TOKENS_A_PACK: usize = 450;

/// Show a run's verdict again. Exits as the run did.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct ResultInput {
    /// A run's id, a prefix of it, or `last` (the default).
    #[schemars(extend("x-positional" = true))]
    pub run: Option<String>,
    /// Only this test, with its evidence: its id, a prefix of it, or a part of its title.
    #[schemars(extend("x-value" = "ID"))]
    pub test: Option<String>,
    /// Give the most telling evidence that fits in this many tokens.
    #[schemars(extend("x-value" = "N"))]
    pub max_tokens: Option<u32>,
    /// Add what the tests printed.
    pub logs: bool,
    /// Wait for a run that is still going, until it ends or has a question.
    pub wait: bool,
}

pub struct ShowResult;

impl Operation for ShowResult {
    const NAME: &str = "result";
    const EFFECT: Effect = Effect::Reads;
    type Input = ResultInput;
    type Output = RunDocument;

    fn perform(context: &Context, input: ResultInput) -> Result<RunDocument> {
        let store = store_of(context);
        let id = store.find(input.run.as_deref().unwrap_or("last"))?;
        if input.wait {
            let until = (context.caller == Caller::Agent).then(|| Instant::now() + AGENTS_PATIENCE);
            wait_for_news(context, &store, &id, until);
        }
        if input.max_tokens.is_some() && input.test.is_none() {
            return Err(Problem::bad_argument(
                "--max-tokens bounds one test's evidence.",
                "Name the test with `--test`.",
            ));
        }
        let run = store.examine(&id)?;
        let mut document = RunDocument::of_stored(context, &store, &run);
        let chosen = input.test.map(|name| choose(&id, &document.tests, &name)).transpose()?;
        if let Some(chosen) = &chosen {
            // What belongs to the run as a whole stays, because it may be why the outcome is what it is.
            let stays = |test: &Option<TestId>| test.as_ref().is_none_or(|test| chosen.contains(test));
            document.tests.retain(|test| chosen.contains(&test.id));
            document.failures.retain(|failure| stays(&failure.test));
            document.captures.retain(|capture| chosen.contains(&capture.test));
            document.goals.retain(|goal| chosen.contains(&goal.test));
            document.decisions.retain(|decision| chosen.contains(&decision.call.test));
            document.reasons.retain(|reason| stays(&reason.test));
            add_packs(&mut document, &Packs::of(context, &store, &run), input.max_tokens);
        }
        if input.logs {
            let is_wanted = |test: &Option<TestId>| {
                chosen.as_ref().is_none_or(|chosen| test.as_ref().is_some_and(|test| chosen.contains(test)))
            };
            let (mut logs, redactor) =
                (read_output(&store.run_folder(&id), |it| is_wanted(&it.test))?, context.redactor());
            logs.iter_mut().for_each(|log| log.text = redactor.hide_values(&log.text));
            document.logs = Some(logs);
        }
        Ok(document)
    }
}

/// `most_tokens` is for the whole document, so what the packs say too is then cut from the rest of it.
fn add_packs(document: &mut RunDocument, packs: &Packs, most_tokens: Option<u32>) {
    let room = most_tokens.map_or(USUAL_TOKENS, |most| most as usize);
    let all = document.tests.iter().filter_map(|test| Some(packs.of_test(&test.id)?.0));
    let packs: Vec<Pack> = all.take((room / FEWEST_TOKENS_A_PACK).max(1)).collect();
    let pack_of = |test: &TestId| packs.iter().find(|pack| pack.test == *test);
    let mut room = room;
    if most_tokens.is_some() {
        document.captures.retain(|capture| capture.what == CaptureKind::Trace);
        for failure in &mut document.failures {
            if failure.test.as_ref().and_then(pack_of).is_some_and(|pack| pack.error.is_some()) {
                failure.message = shorten(failure.message.lines().next().unwrap_or_default(), 80);
            }
        }
        room = room.saturating_sub(tokens(&Document::to_json(&*document)) + tokens(r#","packs":[]"#));
    }
    document.packs = packs.iter().map(|pack| pack.fitted(room / packs.len())).collect();
}

/// A short word such as "add" is also hex, and should not be taken for an id.
pub(crate) fn is_id_of(test: &TestId, name: &str) -> bool {
    name.len() >= 4 && test.as_str().starts_with(name)
}

pub(crate) fn choose(run: &RunId, tests: &[TestResult], name: &str) -> Result<HashSet<TestId>> {
    let by_id = |id: &TestId| is_id_of(id, name);
    let is_id = tests.iter().any(|test| by_id(&test.id));
    let chosen = tests.iter().filter(|test| if is_id { by_id(&test.id) } else { test.title.contains(name) });
    let chosen: HashSet<TestId> = chosen.map(|test| test.id.clone()).collect();
    if chosen.is_empty() {
        let message = format!("Run {run} has no test whose id starts with, or whose title has, {name:?}.");
        return Err(Problem::new("unknown-test", message, "`truegreen result --format json` lists the tests."));
    }
    Ok(chosen)
}
