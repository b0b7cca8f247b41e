//! `agent`: put truegreen into a coding agent's settings, check it there, or take it out.

mod baseline;
mod handshake;
pub mod hook;
mod launcher;

use std::collections::BTreeSet;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use truegreen_agent::{Agent as AgentName, Change, ChangeKind};
use truegreen_agent::{Home, Manifest, Plan, Setting};
use truegreen_evidence::{Problem, Result};
use truegreen_store::keys;

use crate::doctor::Readiness;
use crate::table::schema_name;
use crate::{Context, Effect, Operation, is_inside, root_of};

schema_name!(AgentSchema, "truegreen.agent/1");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AgentAction {
    Install,
    Verify,
    Uninstall,
}

/// Give a coding agent the MCP server, the skills and the stop hook; check them; or take them away.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct AgentInput {
    /// `install`, `verify` or `uninstall`. Installing again updates.
    #[schemars(extend("x-positional" = true))]
    pub action: AgentAction,
    /// `claude`, `codex`, `cursor` or `opencode`. The default is those that are installed, or whose files are here.
    #[serde(default)]
    #[schemars(extend("x-positional" = true))]
    pub agents: Vec<AgentName>,
    /// In this user's settings, for every project, and not in this project's.
    #[serde(default)]
    pub user: bool,
    /// Show what would change, and write nothing.
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AgentDocument {
    pub schema: AgentSchema,
    pub action: AgentAction,
    /// `ready-with-risks` when something was left as the user has it. `not-ready` when `verify` finds a fault.
    pub outcome: Readiness,
    pub agents: Vec<AgentName>,
    pub user: bool,
    pub dry_run: bool,
    /// For `verify`, what an install would change.
    pub changes: Vec<Change>,
    pub problems: Vec<Problem>,
    /// What is left for the user to do.
    pub notes: Vec<String>,
}

pub struct Agent;

impl Operation for Agent {
    const NAME: &str = "agent";
    const EFFECT: Effect = Effect::Writes;
    type Input = AgentInput;
    type Output = AgentDocument;

    fn perform(context: &Context, input: AgentInput) -> Result<AgentDocument> {
        let AgentInput { action, user, dry_run, .. } = input;
        let root = root_of(&context.host.cwd);
        let (home, records) = home_of(context, &root, user)?;
        let manifest_path = records.join("agents.json");
        let mut manifest = Manifest::load(&manifest_path)?;
        let agents = meant(&input, &manifest, &home)?;

        let found = launcher::find(context, &home, &records, &manifest);
        manifest.folder.clone_from(&found.launcher.folder);
        let mut problems = found.problems(action)?;
        match action {
            AgentAction::Uninstall => manifest.agents.retain(|agent| !agents.contains(agent)),
            _ => manifest.agents.extend(&agents),
        }
        let settings_of = |agents: &BTreeSet<AgentName>| -> Vec<Setting> {
            let own = agents.iter().flat_map(|agent| agent.settings(&home, &found.launcher));
            own.chain(found.file.clone().filter(|_| !agents.is_empty())).collect()
        };
        let mut plan = Plan::new(home.folder(), manifest.clone());
        plan.keep_only(&settings_of(&manifest.agents))?;
        if action != AgentAction::Uninstall {
            settings_of(&agents).iter().try_for_each(|setting| plan.put(setting))?;
        }
        // A project's manifest and links come with its clone, and may name anything.
        if let Some(place) = plan.places().find(|place| !user && !is_inside(&root.join(place), &root)) {
            let message = format!("{place} leads outside the project. Nothing was written.");
            return Err(Problem::new("outside-project", message, "For your own settings, use `--user`."));
        }

        let changes = plan.changes.clone();
        let has = |kinds: &[ChangeKind]| changes.iter().any(|change| kinds.contains(&change.change));
        let mut outcome =
            if has(&[ChangeKind::Left]) || !problems.is_empty() { Readiness::ReadyWithRisks } else { Readiness::Ready };
        if action == AgentAction::Verify {
            let again = format!("Run `truegreen agent install{}`.", if user { " --user" } else { "" });
            let fault = match has(&[ChangeKind::Added, ChangeKind::Updated, ChangeKind::Removed]) {
                true => Some(Problem::new("not-installed", "Some of it is missing or out of date.", again)),
                false => handshake::try_server(context, &root, &found.launcher).err(),
            };
            outcome = if fault.is_some() { Readiness::NotReady } else { outcome };
            problems.extend(fault);
        } else if !dry_run {
            plan.apply(&manifest_path)?;
        }
        let is_new = action == AgentAction::Install && !dry_run && has(&[ChangeKind::Added, ChangeKind::Updated]);
        let shared = (!input.user).then_some("Commit these with truegreen/agents.json, which records what is ours.");
        let notes =
            agents.iter().map(|agent| agent.remark()).chain(shared).filter(|_| is_new).map(str::to_owned).collect();
        let agents = agents.into_iter().collect();
        Ok(AgentDocument {
            schema: AgentSchema::Current,
            action,
            outcome,
            agents,
            user,
            dry_run,
            changes,
            problems,
            notes,
        })
    }
}

/// With the folder that holds its manifest.
fn home_of<'a>(context: &'a Context, root: &'a std::path::Path, user: bool) -> Result<(Home<'a>, PathBuf)> {
    if !user {
        return Ok((Home::Project(root), root.join("truegreen")));
    }
    let no_home = || Problem::new("no-home", "This user has no home folder.", "Leave out `--user`.");
    let (folder, key) = (std::env::home_dir().ok_or_else(no_home)?, keys::local_key_path().map_err(|_| no_home())?);
    Ok((Home::User { folder, variables: &context.host.variables }, key.parent().ok_or_else(no_home)?.to_owned()))
}

fn meant(input: &AgentInput, manifest: &Manifest, home: &Home) -> Result<BTreeSet<AgentName>> {
    let found = AgentName::ALL.into_iter().filter(|agent| agent.is_in(home));
    let agents: BTreeSet<AgentName> = match input.action {
        _ if !input.agents.is_empty() => input.agents.iter().copied().collect(),
        AgentAction::Uninstall => return Ok(manifest.agents.clone()),
        _ if manifest.agents.is_empty() => found.collect(),
        _ => manifest.agents.clone(),
    };
    let help = "Name one: `truegreen agent install claude`, or `codex`, `cursor` or `opencode`.";
    Some(agents).filter(|agents| !agents.is_empty()).ok_or(Problem::new(
        "no-agent",
        "No coding agent's files are here.",
        help,
    ))
}
