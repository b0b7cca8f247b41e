//! `demo`: real runs of a small shop in a temporary folder, told as a story.

use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truegreen_evidence::{EVENTS_FILE, IoContext, Outcome, Problem, Result};
use truegreen_runner::playwright::{Install, Output, browsers};

use crate::project::store_of;
use crate::prove::{FaultResult, Prove, ProveDocument, ProveInput};
use crate::result::{ResultInput, ShowResult};
use crate::run::{Run, RunDocument, RunInput};
use crate::table::schema_name;
use crate::verify::{Verify, VerifyDocument, VerifyInput, VerifyOutcome};
use crate::{Context, Effect, Notice, Operation};

const FILES: [&str; 4] = ["playwright.config.js", "server.js", "shop.html", "tests/cart.spec.js"];

schema_name!(DemoSchema, "truegreen.demo/1");

/// See truegreen at work on a small shop, in a temporary folder. Needs no network and no account.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct DemoInput {
    /// Use this Chromium. The default is Playwright's own, or else one that is on this machine.
    #[schemars(extend("x-value" = "PATH"))]
    pub browser_path: Option<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "SceneDocument")]
pub enum Shown {
    Run(Box<RunDocument>),
    Verify(Box<VerifyDocument>),
    Prove(Box<ProveDocument>),
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Scene {
    pub story: &'static str,
    pub command: &'static str,
    pub document: Shown,
    /// Where the shop's files are while the demo runs.
    #[serde(skip)]
    pub folder: PathBuf,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct DemoDocument {
    pub schema: DemoSchema,
    /// `passed` when each scene ended as the story says. Otherwise the demo stops at that scene, `unproven`.
    pub outcome: Outcome,
    pub scenes: Vec<Scene>,
}

pub struct Demo;

impl Operation for Demo {
    const NAME: &str = "demo";
    const EFFECT: Effect = Effect::Writes;
    type Input = DemoInput;
    type Output = DemoDocument;

    fn perform(context: &Context, input: DemoInput) -> Result<DemoDocument> {
        let host = &context.host;
        let install = Install { is_borrowed: true, ..Install::find(&host.cwd, Some(&host.package))? };
        let browser = choose_browser(context, &install, input.browser_path)?;
        let folder =
            tempfile::Builder::new().prefix("truegreen-demo-").tempdir().could_not("create", &std::env::temp_dir())?;
        for file in FILES {
            let to = folder.path().join(file);
            let copied = fs::create_dir_all(to.parent().unwrap_or(&to))
                .and_then(|()| fs::read(host.package.join("examples/shop").join(file)));
            copied.and_then(|bytes| fs::write(&to, bytes)).could_not("write", &to)?;
        }
        // Makes the folder a project of its own, wherever the temporary folder lies.
        fs::write(folder.path().join(crate::config::CONFIG_FILE), "").could_not("write", folder.path())?;

        let mut inner = Context { output: Output::Discard, lent_playwright: Some(install), ..context.clone() };
        inner.host.cwd = dunce::canonicalize(folder.path()).could_not("read", folder.path())?;
        let port =
            TcpListener::bind("127.0.0.1:0").and_then(|socket| socket.local_addr()).map_err(Problem::internal)?.port();
        inner.host.variables.insert("PORT".into(), port.to_string());
        let mut stage = Stage { context: inner, browser, scenes: Vec::new() };
        let outcome = if stage.play()? { Outcome::Passed } else { Outcome::Unproven };
        Ok(DemoDocument { schema: DemoSchema::Current, outcome, scenes: stage.scenes })
    }
}

fn choose_browser(context: &Context, install: &Install, named: Option<String>) -> Result<Option<String>> {
    let path = match context.browser(named.as_deref())? {
        Some(path) => path,
        None if browsers::has_own_chromium(install) => return Ok(None),
        None => {
            let path = browsers::system_chromium().ok_or_else(|| {
                Problem::new("no-browser", "The demo needs a Chromium.", "Run `npx playwright install chromium`.")
            })?;
            (context.notify)(Notice::Note(format!(
                "Playwright has no Chromium of its own here, so the demo uses {}.",
                path.display()
            )));
            path
        }
    };
    Ok(Some(path.to_string_lossy().into_owned()))
}

struct Stage {
    context: Context,
    browser: Option<String>,
    scenes: Vec<Scene>,
}

impl Stage {
    /// Returns whether each scene ended as told.
    fn play(&mut self) -> Result<bool> {
        let spec = Path::new("tests/cart.spec.js");
        Ok(self.run("A small shop has an honest Playwright suite. It runs unedited.", Outcome::Passed)?
            && self.verify("Did the code that is here now pass?", true, VerifyOutcome::Valid)?
            && self.prove("Would its tests notice if the shop only said that it had saved the cart?")?
            && self.lose_the_write()?
            && self.edit(Path::new("server.js"), "item.price * item.count", "item.price")?
            && self.verify("An agent edits server.js and says that it is done.", true, VerifyOutcome::Stale)?
            && self.edit(spec, "toHaveText('Total: €8');", "toHaveText('Total: €8').catch(() => {});")?
            && self.run(
                "The edit broke the total. The agent catches the failure, and Playwright exits 0.",
                Outcome::Unproven,
            )?
            && self.edit(&self.last_log()?, r#""level":"block""#, r#""level":"off""#)?
            && self.verify("Then it edits the record of that run.", false, VerifyOutcome::Invalid)?)
    }

    /// Leaves the shop as it was.
    fn lose_the_write(&mut self) -> Result<bool> {
        let (server, spec) =
            (self.context.host.cwd.join("server.js"), self.context.host.cwd.join("tests/saved.spec.js"));
        let example = self.context.host.package.join("examples/shop/tests/saved.spec.js");
        // The shop has no packages of its own.
        let fixtures = serde_json::json!(self.context.host.package.join("dist/playwright/fixtures.js")).to_string();
        let text =
            fs::read_to_string(&example).could_not("read", &example)?.replace("'truegreen/playwright'", &fixtures);
        fs::write(&spec, text).could_not("write", &spec)?;
        let [kept, lost] = [
            "response.end(JSON.stringify(describeCart()));",
            "response.end(JSON.stringify(describeCart())), cart.clear();",
        ];
        self.edit(&server, kept, lost)?;
        let input = RunInput { args: vec!["saved".into()], browser_path: self.browser.clone(), ..RunInput::default() };
        let is_as_told = Run::perform(&self.context, input)?.outcome == Outcome::Failed;
        let shown =
            ShowResult::perform(&self.context, ResultInput { test: Some("keeps".into()), ..ResultInput::default() })?;
        let story = "Now the shop does lose the cart, and its page hides that. An oracle asks the server, and the evidence holds both.";
        self.show(story, "truegreen run saved; truegreen result --test keeps", Shown::Run(Box::new(shown)));
        fs::remove_file(&spec).could_not("remove", &spec)?;
        Ok(self.edit(&server, lost, kept)? && is_as_told)
    }

    fn last_log(&self) -> Result<PathBuf> {
        let store = store_of(&self.context);
        Ok(store.run_folder(&store.find("last")?).join(EVENTS_FILE))
    }

    fn edit(&self, file: &Path, old: &str, new: &str) -> Result<bool> {
        let path = self.context.host.cwd.join(file);
        let text = fs::read_to_string(&path).could_not("read", &path)?;
        fs::write(&path, text.replacen(old, new, 1)).could_not("write", &path)?;
        Ok(text.contains(old))
    }

    fn run(&mut self, story: &'static str, expected: Outcome) -> Result<bool> {
        let run = Run::perform(&self.context, RunInput { browser_path: self.browser.clone(), ..RunInput::default() })?;
        let is_as_told = run.outcome == expected;
        self.show(story, "truegreen run", Shown::Run(Box::new(run)));
        Ok(is_as_told)
    }

    fn verify(&mut self, story: &'static str, fresh: bool, expected: VerifyOutcome) -> Result<bool> {
        let verified = Verify::perform(&self.context, VerifyInput { fresh, ..VerifyInput::default() })?;
        let is_as_told = verified.outcome == expected;
        self.show(
            story,
            if fresh { "truegreen verify --fresh" } else { "truegreen verify" },
            Shown::Verify(Box::new(verified)),
        );
        Ok(is_as_told)
    }

    fn prove(&mut self, story: &'static str) -> Result<bool> {
        let input = ProveInput {
            faults: vec!["lost-write".into()],
            browser_path: self.browser.clone(),
            ..ProveInput::default()
        };
        let proved = Prove::perform(&Context { notify: Arc::new(|_| {}), ..self.context.clone() }, input)?;
        let is_as_told = proved.proof.faults.iter().any(|fault| fault.result == FaultResult::Survived);
        self.show(story, "truegreen prove --faults lost-write", Shown::Prove(Box::new(proved)));
        Ok(is_as_told)
    }

    fn show(&mut self, story: &'static str, command: &'static str, document: Shown) {
        let scene = Scene { story, command, document, folder: self.context.host.cwd.clone() };
        (self.context.notify)(Notice::Scene(Box::new(scene.clone())));
        self.scenes.push(scene);
    }
}
