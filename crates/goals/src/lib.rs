//! Goals in plain words. A [`Goal`] lives in the test's own process: it words each question, checks each reply, keeps the
//! test's values out of both, and writes and reads the recording. Calling a model and keeping budgets are the supervisor's.

mod controls;
mod locator;
mod mask;
mod policy;
mod prompt;
mod propose;
mod pursuit;
mod recording;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};
use truegreen_evidence::{Problem, Result};

pub use crate::controls::Closeup;
use crate::controls::Listing;
use crate::mask::Mask;
use crate::policy::Risk;
use crate::pursuit::Pursuit;
pub use crate::recording::{FOLDER_ENDING, as_statements};

type Params = BTreeMap<String, String>;

/// One call of `goal` in a test.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Task {
    text: String,
    params: Params,
    allow: Vec<Risk>,
    origins: Vec<String>,
    /// What the test had typed before.
    typed: Vec<String>,
    spec: PathBuf,
    titles: Vec<String>,
    project: String,
    /// How many goals with this text the test has had before.
    repeats: usize,
}

/// What `js/playwright/goal` asks.
#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Request {
    /// Answer: its text without values, and where its recording is or would be.
    Describe,
    /// Answer: the steps.
    Replay { file: String, bytes: Vec<u8> },
    /// Answer: what to ask the model, in at most `room` bytes.
    Ask { frames: Vec<Listing>, room: usize },
    /// Answer: the decision, and the control to look at closely.
    Decide { reply: String },
    /// Answer: the locators that might find it, best first. Null if it is no longer the control that was chosen.
    Aim { closeup: Option<Box<Closeup>>, is_frame: bool },
    /// Answer: the step to take through those locators.
    Plan { locators: Vec<String> },
    /// The browser asks this in a dialog of its own. Answer: nothing, if the goal may agree.
    Confirm { message: String },
    /// The step was taken, unless there is an `error`.
    Did { error: Option<String> },
    /// Answer: the text of the recording.
    Recording,
}

/// The locators that a goal would try for a control, best first: each as it is written, and as its calls.
pub fn locators_for(closeup: &Closeup) -> Vec<(String, Value)> {
    let params = Params::new();
    let locators = propose::Proposer { mask: &Mask::new(&params, &[], ""), params: &params }.locators(closeup);
    locators.iter().filter_map(|it| Some((it.to_string(), it.resolve(&params).ok()?))).collect()
}

pub struct Goal(Pursuit);

impl Goal {
    pub fn new(task: &str) -> Result<Self> {
        let task: Task = serde_json::from_str(task).map_err(|error| {
            let help = "`allow` takes purchase, deletion and outreach, and `params` takes text, numbers and booleans.";
            Problem::new("bad-goal", format!("The goal's options are wrong: {error}."), help)
        })?;
        let mask = Mask::new(&task.params, &task.typed, &task.text);
        Ok(Self(Pursuit::new(task, mask)))
    }

    pub fn answer(&mut self, request: &str) -> Result<Value> {
        let pursuit = &mut self.0;
        Ok(match serde_json::from_str(request).map_err(Problem::internal)? {
            Request::Describe => {
                let title = pursuit.title();
                json!({ "files": recording::files_of(&pursuit.task, &title), "title": title })
            }
            Request::Replay { file, bytes } => json!(recording::replay(&pursuit.task, &file, &bytes)?),
            Request::Ask { frames, room } => json!(pursuit.ask(frames, room)),
            Request::Decide { reply } => json!(pursuit.decide(&reply)?),
            Request::Aim { closeup, is_frame } => json!(pursuit.aim(closeup.as_deref(), is_frame)),
            Request::Plan { locators } => json!(pursuit.plan(&locators)?),
            Request::Confirm { message } => json!(pursuit.confirm(&message)?),
            Request::Did { error } => json!(pursuit.did(error.as_deref())),
            Request::Recording => json!(pursuit.recording()),
        })
    }
}
