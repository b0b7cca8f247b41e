//! One run of any purpose, from its start record to its receipt.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use truegreen_assess::{ACCEPTED_FILE, Judge};
use truegreen_cases::alone::Alone;
use truegreen_environment::Environment;
use truegreen_evidence::paths::relative;
use truegreen_evidence::{
    AppServer, Digest, Fact, Failure, FailureClass, Interruption, IoContext, LOG_VERSION, Purpose, Reason, Redactor,
    Result, RunEnd, RunPolicy, RunStart, Witness,
};
use truegreen_runner::adapter::Adapter;
use truegreen_runner::playwright::{Launch, Output, Playwright};
use truegreen_runner::{AppUrl, Framework, Journal, ObservedAttempt, Stage, Trials, Waited};
use truegreen_source::Workspace;
use truegreen_store::{Claim, NewRun, Store, keys};

use super::captures::Captures;
use super::dealings::Dealings;
use super::head_start::{Habit, HeadStart};
use super::play_cases_first;
use super::session::{Judging, Locators, Ordering, Session};
use super::source_watch::SourceWatch;
use crate::cases::suite::gather;
use crate::config::{CONFIG_FILE, Evidence};
use crate::models::{Models, Provider};
use crate::project::Project;
use crate::suite::Suite;
use crate::{Context, Notice, VERSION};

const WAIT_WITHOUT_DEADLINE: Duration = Duration::from_secs(60);

/// An inner run gives each test one attempt, reaches none of the user's reporters and writes no snapshot.
const INNER_FLAGS: [&str; 5] =
    ["--reporter=null", "--retries=0", "--max-failures=0", "--trace=off", "--update-snapshots=none"];

pub struct Supervised<'a> {
    pub context: &'a Context,
    /// Whose source runs.
    pub project: &'a Project,
    /// Where the run is kept.
    pub store: &'a Store,
    pub suite: &'a Suite,
    /// The source as the tests will load it.
    pub workspace: &'a Workspace,
    pub launch: Launch,
    pub purpose: Purpose,
    /// Without one, it takes a cold one itself.
    pub head_start: Option<HeadStart>,
    pub ordering: Ordering,
    pub commit: Option<String>,
    pub stated: RunPolicy,
    /// Facts that are known before it starts.
    pub preamble: Vec<Fact>,
    pub weakened: Vec<Reason>,
    pub started: Instant,
    pub deadline: Option<Duration>,
    pub app: Option<AppUrl>,
    pub applies_fixes: bool,
    pub locators: Option<&'a mut dyn Locators>,
    pub trials: Option<&'a mut dyn Trials>,
    /// Gets all that the workers saw.
    pub attempts: Option<&'a mut Vec<ObservedAttempt>>,
}

impl<'a> Supervised<'a> {
    pub fn new(
        context: &'a Context,
        project: &'a Project,
        suite: &'a Suite,
        workspace: &'a Workspace,
        mut launch: Launch,
        purpose: Purpose,
    ) -> Self {
        launch.is_inner = purpose != Purpose::Test;
        if launch.is_inner && launch.args.framework() != Framework::Playwright {
            launch.output = Output::Discard;
        } else if launch.is_inner {
            launch.args = launch.args.without(&["-x", "--add-reporter", "--output", "--update-snapshots"]);
            launch.args.append(&INNER_FLAGS.map(str::to_owned));
            launch.output = Output::Discard;
        } else {
            launch.surroundings.masks = Some(project.config.redact.selectors.clone());
            launch.surroundings.pictures_passes = project.config.evidence != Evidence::OnFailure;
        }
        Self {
            context,
            project,
            store: &project.store,
            suite,
            workspace,
            launch,
            purpose,
            head_start: None,
            ordering: if project.config.schedule != Some(false) { Ordering::Fastest } else { Ordering::Playwrights },
            commit: truegreen_source::git::commit(&project.root),
            stated: RunPolicy::default(),
            preamble: Vec::new(),
            weakened: Vec::new(),
            started: Instant::now(),
            deadline: None,
            app: None,
            applies_fixes: false,
            locators: None,
            trials: None,
            attempts: None,
        }
    }

    /// Returns the run, sealed.
    pub fn run(mut self) -> Result<NewRun> {
        let cold = || HeadStart::cold(self.project, self.suite, &mut self.launch);
        let HeadStart { stage, standby } = self.head_start.take().map_or_else(cold, Ok)?;
        let key = keys::signing_key(self.context.key_from_environment())?;
        self.store.create()?;
        let watch = SourceWatch::start(self.project, self.launch.args.updates_snapshots())?;
        self.launch.cases = gather(self.context, self.project, self.workspace, &self.launch)?;
        let mut redactor = self.context.redactor();
        redactor.learn_environment(self.launch.variables.iter().map(|(name, value)| (name.as_str(), value.as_str())));
        let environment = self.suite.environment(self.context, self.project)?;
        for name in environment.too_short.iter().filter(|_| self.purpose == Purpose::Test) {
            (self.context.notify)(Notice::Note(format!(
                "{name} is too short to be told from other text, so it is not hidden."
            )));
        }
        let start = self.start_record(watch.digest(), &environment, &redactor);

        let Self {
            context,
            project,
            store,
            suite,
            mut launch,
            purpose,
            stated,
            preamble,
            weakened,
            started,
            app,
            mut locators,
            ..
        } = self;
        let digest_of = |file: &str| Some((file.to_owned(), Digest::of_file(&project.root.join(file)).ok()?));
        let permits = environment.permit_files.iter().map(String::as_str);
        let files = [CONFIG_FILE, ACCEPTED_FILE].into_iter().chain(permits).filter_map(digest_of).collect();
        let judge = Judge::new(self.workspace, launch.selection.snapshots_waived);
        let judging = Judging { judge, policy: project.policy(stated.strict)?, watch };
        launch.locators = locators.as_mut().map(|locators| locators.start(&start.source));

        let provider = Provider::chosen(context, project)?;
        let run = NewRun::create(store, started)?;
        let models = Models::new(context, project, store, run.id().clone(), provider);
        let captures = (purpose == Purpose::Test).then(|| Captures::new(&environment, project));
        let dealings = Dealings::new(environment, store, run.id(), &suite.reference.name, self.applies_fixes);
        let dealings = Dealings { captures, ..dealings };
        let mut session = Session::new(context, store, run, judging, models, dealings, started);
        session.deadline = self.deadline.map(|deadline| started + deadline);
        (session.locators, session.ordering, session.ports.standby) = (locators, self.ordering, standby);
        (session.trials, session.attempts) = (self.trials, self.attempts);
        let mut ran = None;
        let finished = session.record(Witness::Supervisor, Fact::RunStarted(Box::new(start))).and_then(|()| {
            session.record(Witness::Supervisor, Fact::Policy(RunPolicy { files, ..stated }))?;
            preamble.into_iter().try_for_each(|fact| session.record(Witness::Supervisor, fact))?;
            weakened.into_iter().try_for_each(|reason| session.record(Witness::Source, Fact::Reason(reason)))?;
            if launch.install.is_none() {
                execute(&mut session, stage, launch, app, redactor)?;
            } else if purpose == Purpose::Test {
                let _output = claim_output(&mut session, suite, &mut launch)?;
                ran = execute(&mut session, stage, launch, app, redactor)?;
            } else {
                let own = use_own_output(&session, &mut launch)?;
                let executed = execute(&mut session, stage, launch, app, redactor);
                // Nothing reads it, and Playwright's files there are not redacted.
                let _ = std::fs::remove_dir_all(own);
                executed?;
            }
            session.run.seal(&key)
        });
        if let Some(playwright) = ran {
            let next = Habit::learn(project, suite, playwright.launch(), &playwright.used);
            if let Some(standby) = session.ports.standby.take() {
                standby.finish(session.test_files(), playwright.launch(), next);
            }
        }
        let tally = session.run.tally();
        match finished {
            Ok(()) => {
                session.announce();
                Ok(session.run)
            }
            // Until a test is planned nothing has run, so there is nothing to keep. Cypress plans as it goes.
            Err(problem)
                if (tally.planned_at_ms.is_none() || tally.plan().next().is_none()) && tally.tested_at_ms.is_none() =>
            {
                session.run.discard();
                Err(problem)
            }
            Err(problem) => Err(problem),
        }
    }

    fn start_record(&self, source: &Digest, environment: &Environment, redactor: &Redactor) -> RunStart {
        let tools = [("truegreen", VERSION.to_owned()), ("node", self.context.host.node_version.clone())];
        let playwright = self.launch.install.as_ref().map(|it| ("playwright", it.version.to_string()));
        RunStart {
            version: LOG_VERSION,
            purpose: self.purpose,
            started_at: humantime::format_rfc3339_micros(SystemTime::now() - self.started.elapsed()).to_string(),
            suite: self.suite.reference.clone(),
            folder: relative(&self.suite.folder, &self.project.root),
            args: self.launch.args.stored().iter().map(|word| redactor.redact(word)).collect(),
            commit: self.commit.clone(),
            source: source.clone(),
            profile: environment.profile.clone(),
            tools: tools.into_iter().chain(playwright).map(|(name, version)| (name.to_owned(), version)).collect(),
            browser_path: self.launch.browser_path.as_ref().map(|path| path.to_string_lossy().into_owned()),
        }
    }
}

/// Playwright empties its output folder when it starts, so a run beside another one gets a folder of its own.
fn claim_output(session: &mut Session, suite: &Suite, launch: &mut Launch) -> Result<Option<Claim>> {
    let (context, store) = (session.context, session.store);
    let home = suite.reference.config.rsplit_once('/').map_or("", |(folder, _)| folder);
    let resource = format!("output {home} {}", launch.args.value("--output").unwrap_or_default());
    // The user's own folder cannot be moved, and `--last-failed` reads from the usual one.
    let must_wait = launch.args.has("--output") || launch.args.has("--last-failed");
    for attempt in 0.. {
        if let Some(claim) = store.claim(&resource)? {
            return Ok(Some(claim));
        }
        if !must_wait || context.stop.requested().or(session.tick()).is_some() {
            break;
        }
        if attempt == 0 {
            session.announce();
            (context.notify)(Notice::Note("Waiting for another run that uses the same output folder.".into()));
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    let own = use_own_output(session, launch)?.display().to_string();
    (context.notify)(Notice::Note(format!("Another run is going, so Playwright writes to {own}.")));
    Ok(None)
}

fn use_own_output(session: &Session, launch: &mut Launch) -> Result<PathBuf> {
    let own = session.store.output_folder(session.run.id());
    let mut folder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.create(&own).could_not("create", &own)?;
    // Playwright makes its folder anew, which would undo the permissions.
    launch.args.append(&["--output".to_owned(), own.join("test-results").to_string_lossy().into_owned()]);
    Ok(own)
}

/// Records everything up to and including the run's end. Gives the executor, if it came to start.
fn execute(
    session: &mut Session,
    stage: Stage,
    launch: Launch,
    app: Option<AppUrl>,
    redactor: Redactor,
) -> Result<Option<Playwright>> {
    let stop = &session.context.stop;
    let waited = match &app {
        Some(app) => {
            session.announce();
            app.wait(session.deadline.unwrap_or_else(|| Instant::now() + WAIT_WITHOUT_DEADLINE), session, stop)?
        }
        None => Waited::Up,
    };
    let (mut ran, mut warm, mut own_exit) = (None, false, None);
    let mut not_observed = Vec::new();
    let is_elsewhere = app.is_some() || (launch.install.is_none() && launch.surroundings.base_url.is_some());
    let interruption: Option<Interruption> = match waited {
        Waited::Interrupted(why) => Some(why),
        Waited::NeverUp(why) => {
            let url = app.as_ref().map_or("", AppUrl::as_str);
            let message = redactor.redact(&format!("The app at {url} never came up: {why}. No test was run."));
            let failure = Failure { test: None, class: FailureClass::Environment, message, location: None };
            session.record(Witness::Supervisor, Fact::RunFailure(failure))?;
            None
        }
        Waited::Up if launch.args.framework() != Framework::Playwright => {
            let mut adapter = Adapter::new(launch.clone(), redactor.clone())?;
            let interruption = match play_cases_first(&launch, Default::default(), &redactor, session, stop)? {
                None => stage.supervise(&mut adapter, session, stop)?.interruption,
                early => early,
            };
            (own_exit, not_observed) = (adapter.exit_code, Vec::from_iter(adapter.not_observed));
            interruption
        }
        Waited::Up if launch.install.is_none() => {
            let mut cases = Alone::new(launch, redactor)?;
            let interruption = stage.supervise(&mut cases, session, stop)?.interruption;
            own_exit = interruption.is_none().then_some(i32::from(cases.is_red));
            interruption
        }
        Waited::Up => {
            let ending = stage.supervise(ran.insert(Playwright::new(launch, redactor)), session, stop)?;
            warm = ending.was_lent;
            ending.interruption
        }
    };
    let app_server = match ran.as_ref().map(|it| it.app_server).unwrap_or_default() {
        AppServer::None if is_elsewhere => AppServer::External,
        known => known,
    };
    let runner_exit = ran.as_ref().and_then(|it| it.exit_code).or(own_exit);
    not_observed.extend(ran.iter().flat_map(|it| it.not_observed.clone()).chain(session.unread_source()));
    let after = session.conclude()?;
    let (source, stands_for_end, inputs) = (after.digest, after.changed_no_code, after.inputs);
    let end = RunEnd { interruption, source, stands_for_end, inputs, app_server, runner_exit, not_observed, warm };
    session.record(Witness::Supervisor, Fact::RunEnded(Box::new(end))).map(|()| ran)
}
