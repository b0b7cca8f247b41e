//! `result`: a stored run's verdict again, and what its tests printed.

use std::collections::HashSet;
use std::time::Instant;

use schemars::JsonSchema;
use serde::Deserialize;
use truegreen_evidence::{Problem, Result, TestId};
use truegreen_store::read_output;

use crate::project::store_of;
use crate::run::RunDocument;
use crate::status::wait_for_news;
use crate::{AGENTS_PATIENCE, Caller, Context, Effect, Operation};

/// Show a run's verdict again. Exits as the run did.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ResultInput {
    /// A run's id, a prefix of it, or `last` (the default).
    #[schemars(extend("x-positional" = true))]
    pub run: Option<String>,
    /// Only this test: its id, a prefix of it, or a part of its title.
    #[schemars(extend("x-value" = "ID"))]
    pub test: Option<String>,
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
        let mut document = RunDocument::of_stored(context, &store, &store.examine(&id)?);
        let chosen = input.test.map(|name| choose(&document, &name)).transpose()?;
        if let Some(chosen) = &chosen {
            // What belongs to the run as a whole stays, because it may be why the outcome is what it is.
            let stays = |test: &Option<TestId>| test.as_ref().is_none_or(|test| chosen.contains(test));
            document.tests.retain(|test| chosen.contains(&test.id));
            document.failures.retain(|failure| stays(&failure.test));
            document.captures.retain(|capture| chosen.contains(&capture.test));
            document.goals.retain(|goal| chosen.contains(&goal.test));
            document.decisions.retain(|decision| chosen.contains(&decision.call.test));
            document.reasons.retain(|reason| stays(&reason.test));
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

fn choose(run: &RunDocument, name: &str) -> Result<HashSet<TestId>> {
    // A short word such as "add" is also hex, and should not be taken for an id.
    let by_id = |id: &TestId| name.len() >= 4 && id.as_str().starts_with(name);
    let is_id = run.tests.iter().any(|test| by_id(&test.id));
    let chosen = run.tests.iter().filter(|test| if is_id { by_id(&test.id) } else { test.title.contains(name) });
    let chosen: HashSet<TestId> = chosen.map(|test| test.id.clone()).collect();
    if chosen.is_empty() {
        let message = format!("Run {} has no test whose id starts with, or whose title has, {name:?}.", run.run_id);
        return Err(Problem::new("unknown-test", message, "`truegreen result --format json` lists the tests."));
    }
    Ok(chosen)
}
