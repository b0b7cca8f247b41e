//! The hooks that `agent install` adds: one notes where the agent began, and one asks for proof before it stops.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use truegreen_agent::hook::{Answer, Heard};
use truegreen_assess::may_hold_tests;
use truegreen_evidence::text::{count, decode, shorten};
use truegreen_evidence::{Digest, Problem, Reason, Result};
use truegreen_runner::playwright::{Install, browsers, is_config_name};
use truegreen_source::{Overlay, Tree, Workspace, is_playwright_config, is_script, is_spec};

use super::AgentName;
use super::baseline::{Baseline, Changes};
use crate::assess::since::weakenings_of;
use crate::config::CONFIG_FILE;
use crate::project::{Project, store_of};
use crate::verify::{VerifyOutcome, fresh};
use crate::{Context, root_of};

const TOLD: &str = "agent-told-";
const MOST_WEAKENINGS: usize = 10;

/// What a session has been sent back for, so that it is not sent back for the same again.
#[derive(Default, Serialize, Deserialize)]
struct Told(BTreeSet<String>);

/// One thing that stands against stopping.
struct Objection {
    key: String,
    words: String,
    may_block: bool,
}

/// `words` are those after `agent hook`. Returns what to print to standard output and to standard error.
/// Users' settings hold this command line, and nothing may make it fail: an agent takes exit code 2 for a block.
pub fn answer(context: &Context, words: &[String], input: &[u8]) -> (String, String) {
    let word = |at: usize| words.get(at).map_or("", String::as_str);
    let heard = Heard::parse(input);
    let mut context = context.clone();
    context.host.cwd = root_for(&context, &heard).join(word(3)).components().collect();
    let answer = match word(0) {
        "start" => Project::open(&context).and_then(|it| Baseline::keep(&it, &heard.session)).map(|()| Answer::Quiet),
        "stop" if !heard.is_cut_short => Ok(stop(&context, &heard)),
        _ => Ok(Answer::Quiet),
    };
    answer.unwrap_or(Answer::Quiet).spoken_to(AgentName::named(word(1)).unwrap_or(AgentName::Claude))
}

/// The agent may be in a subfolder, or in another work tree than the one that it was started in.
fn root_for(context: &Context, heard: &Heard) -> PathBuf {
    let given = ["CLAUDE_PROJECT_DIR", "CURSOR_PROJECT_DIR"].iter().find_map(|name| context.host.variables.get(*name));
    let folders = heard.folder.clone().into_iter().chain(given.map(PathBuf::from)).chain([context.host.cwd.clone()]);
    let roots: Vec<PathBuf> = folders.filter_map(|it| dunce::canonicalize(it).ok()).map(|it| root_of(&it)).collect();
    let is_marked =
        |root: &&PathBuf| [".git", CONFIG_FILE, "truegreen/agents.json"].iter().any(|it| root.join(it).exists());
    roots.iter().find(is_marked).or(roots.first()).unwrap_or(&context.host.cwd).clone()
}

fn stop(context: &Context, heard: &Heard) -> Answer {
    let objections = objections(context, &heard.session).unwrap_or_else(|Problem { code, message, help, location }| {
        let place = location.map(|location| format!("{location}: ")).unwrap_or_default();
        let words = format!("truegreen could not check this work. {place}{message} {help}");
        // Breaking our own files must be no way out.
        vec![Objection { key: words.clone(), words, may_block: code.starts_with("bad-") || code == "newer-format" }]
    });
    if objections.is_empty() {
        return Answer::Quiet;
    }
    let (store, name) = (store_of(context), format!("{TOLD}{}", Digest::of(&heard.session).short()));
    let mut told: Told = store.cached(&name).unwrap_or_default();
    let blocks = !heard.is_repeated && objections.iter().any(|it| it.may_block && !told.0.contains(&it.key));
    let mut words: Vec<&str> = objections.iter().map(|objection| objection.words.as_str()).collect();
    words.retain(|words| !words.is_empty());
    if !blocks {
        return Answer::Report(format!(
            "truegreen: the agent stopped, and its work is not proven.\n{}",
            words.join("\n")
        ));
    }
    told.0.extend(objections.iter().map(|objection| objection.key.clone()));
    if store.create().is_ok() {
        store.cache(&name, &told);
        store.trim_caches(TOLD, 100);
    }
    Answer::Block(format!(
        "truegreen: this work is not proven yet.\n{}\nIf you cannot get there, or the task calls for this, tell the user plainly what is unproven.",
        words.join("\n")
    ))
}

fn objections(context: &Context, session: &str) -> Result<Vec<Objection>> {
    let project = Project::open(context)?;
    let (source, baseline) = std::thread::scope(|threads| {
        let baseline = threads.spawn(|| Baseline::load(&project, session));
        (project.source(), baseline.join().ok().flatten())
    });
    let source = source?;
    let changes = Baseline::changes(baseline, &project, &source)?;
    if changes.as_ref().is_some_and(|changes| changes.files.is_empty()) {
        return Ok(Vec::new());
    }
    // Only by a config's usual name, or a script that is named like one would hold a project with no tests to a run.
    let is_of_playwright = |file: &String| is_spec(file) || file.rsplit('/').next().is_some_and(is_config_name);
    let has_tests = source.files.keys().chain(changes.iter().flat_map(|it| &it.files)).any(is_of_playwright);
    let (weakened, unproven) = std::thread::scope(|threads| {
        let unproven = threads.spawn(|| if has_tests { unproven(context, &project, &source) } else { Ok(None) });
        (changes.map(|changes| weakened(&project, changes, &source)), unproven.join())
    });
    let weakened = weakened.transpose()?.unwrap_or_default();
    let unproven = unproven.map_err(|_| Problem::internal("the check of freshness panicked"))??;

    let mut objections = Vec::new();
    for (position, reason) in weakened.iter().enumerate() {
        let place = reason.location.as_ref().map(|location| format!(" at {location}")).unwrap_or_default();
        let words = match position {
            ..MOST_WEAKENINGS => {
                format!("- Weakened ({}){place}: {} {}", reason.code, shorten(&reason.message, 300), reason.help)
            }
            MOST_WEAKENINGS => format!("- And {}.", count(weakened.len() - position, "more weakening")),
            _ => String::new(),
        };
        objections.push(Objection { key: reason.id.clone(), words, may_block: true });
    }
    Ok(unproven.into_iter().chain(objections).collect())
}

/// Reading every test takes too long for a hook, so only those that the change can have weakened are read.
fn weakened(project: &Project, changes: Changes, source: &Tree) -> Result<Vec<Reason>> {
    let now = Workspace::new(&project.root, Overlay::new());
    let speaks_of_tests =
        |bytes: &[u8]| ["expect", "assert", "playwright", "waitFor"].iter().any(|word| decode(bytes).contains(word));
    let mut changed = changes.earlier;
    changed.retain(|file, then| {
        !is_script(file)
            || may_hold_tests(file)
            || file.contains("config.")
            || then.iter().chain(&now.bytes(file)).any(|it| speaks_of_tests(it))
    });
    let only_specs = changed.keys().all(|file| is_spec(file) || !is_script(file));
    let is_read = |file: &&String| !only_specs || is_playwright_config(file);
    let present = changed.keys().filter(|file| project.root.join(file).exists());
    let files: BTreeSet<String> = source.files.keys().filter(is_read).chain(present).cloned().collect();
    let mut reasons = weakenings_of(project, &now, &changed, &Vec::from_iter(files), &project.policy(false)?)?;
    // An agent that accepts its own weakening has not had it accepted.
    reasons.retain(|reason| reason.blocks() || reason.code == truegreen_assess::POLICY_LOOSENED.code);
    Ok(reasons)
}

fn unproven(context: &Context, project: &Project, source: &Tree) -> Result<Option<Objection>> {
    let verified = fresh::verify_in_haste(context, project, source)?;
    if verified.outcome == VerifyOutcome::Valid {
        return Ok(None);
    }
    let problems = verified.problems.iter().take(5).map(|it| format!("- Unproven: {} {}", it.message, it.help));
    let mut words: Vec<String> = problems.map(|words| words.replace("`truegreen ", "`npx truegreen ")).collect();
    let folders = verified.suites.iter().flatten().map(|it| project.root.join(&it.suite.config));
    let obstacle = folders
        .map(|config| obstacle(project, &config))
        .collect::<Option<Vec<_>>>()
        .and_then(|all| all.into_iter().next());
    words.extend(obstacle.iter().map(|why| format!("- This machine cannot run the tests. {why}")));
    let key = source.digest().short().to_owned();
    Ok(Some(Objection { key, words: words.join("\n"), may_block: obstacle.is_none() }))
}

/// Why the tests cannot run here, whatever the agent does to the code.
fn obstacle(project: &Project, config: &Path) -> Option<String> {
    let install = match Install::find(if config.is_dir() { config } else { config.parent()? }, None) {
        Ok(install) => install,
        Err(problem) => return Some(problem.message),
    };
    match project.store.history().ok()?.first() {
        Some(last) => {
            let verdict = project.store.examine(&last.run_id).ok()?.verdict();
            let lacks_a_browser = |message: &str| message.contains("browserType.launch");
            (!verdict.failures.is_empty()
                && verdict.failures.iter().all(|it| lacks_a_browser(&it.message))
                && !browsers::has_own_chromium(&install))
            .then(|| "In the last run, the browser did not start.".to_owned())
        }
        None => {
            (!browsers::has_own_chromium(&install) && browsers::system_chromium().is_none() && !names_a_browser(config))
                .then(|| "It has no Chromium. `npx playwright install` gets one.".to_owned())
        }
    }
}

fn names_a_browser(config: &Path) -> bool {
    let text = std::fs::read(config).map(|bytes| decode(&bytes).into_owned()).unwrap_or_default();
    ["executablePath", "channel", "connectOptions", "firefox", "webkit"].iter().any(|word| text.contains(word))
}
