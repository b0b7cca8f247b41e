//! Each operation is written once. Its flags, its JS function and its schemas are all drawn from this table.

use std::any::Any;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use truegreen_evidence::{Problem, Result};

use crate::config::Config;
use crate::{
    Caller, Context, agent, answer, approve, assess, cases, cleanup, confirm, defect, demo, doctor, gate, heal,
    history, init, pages, plan, prove, prune, report, result, run, shards, status, triage, update, verify, watch,
};

/// The most that an operation does to the world.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Reads,
    Writes,
    Removes,
    RunsProjectCode,
}

pub trait Operation {
    const NAME: &str;
    const EFFECT: Effect;
    /// Its doc comment describes the operation. A field is a flag, unless it is marked `x-positional`.
    /// `x-agent: false` keeps it from agents.
    type Input: DeserializeOwned + JsonSchema;
    type Output: Serialize + JsonSchema + Any;

    fn perform(context: &Context, input: Self::Input) -> Result<Self::Output>;

    fn read_input(input: Value) -> Result<Self::Input> {
        serde_json::from_value(input).map_err(|error| {
            let message = format!("The input of {} is wrong: {error}.", Self::NAME);
            Problem::bad_argument(message, format!("`truegreen {} --help` lists what it takes.", Self::NAME))
        })
    }
}

/// An operation's answer. A renderer downcasts it to its own type.
pub trait Document: Any {
    fn to_json(&self) -> String;
}

impl<T: Serialize + Any> Document for T {
    fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a document is plain data")
    }
}

pub struct Entry {
    pub name: &'static str,
    pub effect: Effect,
    /// Whether an agent is offered it. Accepting, approving and changing policy never are.
    pub is_tool: bool,
    pub input_schema: fn() -> Schema,
    pub output_schema: fn() -> Schema,
    handler: fn(&Context, Value) -> Result<Box<dyn Document>>,
}

const fn entry<O: Operation>() -> Entry {
    Entry {
        name: O::NAME,
        effect: O::EFFECT,
        is_tool: false,
        input_schema: || SchemaSettings::draft2020_12().into_generator().into_root_schema_for::<O::Input>(),
        output_schema: output_schema::<O::Output>,
        handler: |context, input| Ok(Box::new(O::perform(context, O::read_input(input)?)?)),
    }
}

const fn tool<O: Operation>() -> Entry {
    Entry { is_tool: true, ..entry::<O>() }
}

fn output_schema<T: JsonSchema>() -> Schema {
    SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<T>()
}

pub const TABLE: &[Entry] = &[
    entry::<init::Init>(),
    tool::<doctor::Doctor>(),
    entry::<demo::Demo>(),
    tool::<run::Run>(),
    entry::<plan::Plan>(),
    entry::<watch::Watch>(),
    tool::<status::Status>(),
    tool::<result::ShowResult>(),
    tool::<status::Cancel>(),
    tool::<answer::Answer>(),
    entry::<shards::Merge>(),
    tool::<history::History>(),
    entry::<prune::Prune>(),
    tool::<verify::Verify>(),
    tool::<assess::Assess>(),
    entry::<assess::accept::Accept>(),
    tool::<prove::Prove>(),
    tool::<confirm::Confirm>(),
    tool::<heal::Heal>(),
    tool::<triage::Triage>(),
    tool::<pages::scan::Scan>(),
    tool::<pages::inspect::Inspect>(),
    tool::<pages::repro::Repro>(),
    tool::<gate::Gate>(),
    tool::<defect::Defects>(),
    entry::<approve::Approve>(),
    entry::<report::Report>(),
    entry::<report::Export>(),
    entry::<cleanup::Cleanup>(),
    entry::<agent::Agent>(),
    tool::<cases::Cases>(),
    entry::<update::Update>(),
];

pub fn invoke(operation: &str, input: Value, context: &Context) -> Result<Box<dyn Document>> {
    let is_agent = context.caller == Caller::Agent;
    let entry =
        TABLE.iter().find(|entry| entry.name == operation && (entry.is_tool || !is_agent)).ok_or_else(|| {
            Problem::bad_argument(format!("There is no operation {operation:?}."), "`truegreen --help` lists them.")
        })?;
    if is_agent {
        let schema = (entry.input_schema)().to_value();
        let is_barred = |name: &&String| schema["properties"][name]["x-agent"] == false;
        if let Some(name) = input.as_object().and_then(|fields| fields.keys().find(is_barred)) {
            return Err(Problem::bad_argument(format!("`{name}` is not offered to agents."), "Leave it out."));
        }
    }
    (entry.handler)(context, input)
}

/// The whole table with its schemas, for the build to make types and schema files from.
pub fn describe() -> Value {
    let describe = |entry: &Entry| json!({ "name": entry.name, "effect": entry.effect, "input": (entry.input_schema)(), "output": (entry.output_schema)() });
    json!({
        "operations": TABLE.iter().map(describe).collect::<Vec<_>>(),
        "problem": output_schema::<Problem>(),
        "rules": truegreen_assess::RULES,
        "accepted": schemars::schema_for!(truegreen_assess::Accepted),
        "requirements": truegreen_gate::schema(),
        "case": truegreen_cases::schema(),
        "config": schemars::schema_for!(Config),
    })
}

/// Declares the type of a document's `schema` field, which has one value.
macro_rules! schema_name {
    ($name:ident, $value:literal) => {
        #[derive(Debug, Clone, Copy, Default, serde::Serialize, schemars::JsonSchema)]
        #[schemars(inline)]
        pub enum $name {
            #[default]
            #[serde(rename = $value)]
            Current,
        }
    };
}
pub(crate) use schema_name;
