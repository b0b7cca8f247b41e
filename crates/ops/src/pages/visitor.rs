//! Opens pages in the project's Playwright, behind the guard.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use truegreen_evidence::text::suggestion;
use truegreen_evidence::text::{decode, shorten};
use truegreen_evidence::{IoContext, Problem, Redactor, Result};
use truegreen_runner::Driver;
use truegreen_runner::playwright::{Install, browsers};
use truegreen_scan::Subject;
use truegreen_scan::facts::{Cookie, Facts, Opened};
use truegreen_scan::net::{Guard, Prober, Proxy, is_public};
use url::Url;

use super::settings::Settings;
use super::{target, trouble};
use crate::config::CONFIG_FILE;
use crate::input::duration;
use crate::project::Project;
use crate::suite::is_outside_any_project;
use crate::{Caller, Context};

const TIME_TO_LOAD: Duration = Duration::from_secs(20);
const TIME_TO_READ: Duration = Duration::from_secs(120);
/// What the driver gets beyond a job's own limit before it is taken to hang.
const GRACE: Duration = Duration::from_secs(30);

/// The flags that `scan`, `inspect` and `repro` share.
#[derive(Default)]
pub struct Manner<'a> {
    pub device: Option<&'a str>,
    pub storage_state: Option<&'a str>,
    pub ignores_https_errors: bool,
    pub is_offline: bool,
    pub deadline: Option<&'a str>,
    pub browser_path: Option<&'a str>,
}

/// A page that is showing.
pub struct Shown {
    pub url: Url,
    pub status: Option<u16>,
    /// It never stopped loading.
    pub problem: Option<Problem>,
    is_local: bool,
}

pub struct Visitor<'a> {
    context: &'a Context,
    project: &'a Project,
    pub proxy: Proxy,
    pub redactor: Redactor,
    pub ignores_https_errors: bool,
    deadline: Option<Instant>,
    is_offline: bool,
    stored: Option<Vec<Cookie>>,
    /// The job that starts a driver.
    setup: Value,
    driver: Option<Driver>,
}

impl<'a> Visitor<'a> {
    pub fn new(context: &'a Context, project: &'a Project, settings: &Settings, manner: &Manner) -> Result<Self> {
        let deadline =
            manner.deadline.map(|text| duration("--deadline", text)).transpose()?.map(|time| Instant::now() + time);
        let (cwd, package) = (&context.host.cwd, &context.host.package);
        let install = Install::find(cwd, is_outside_any_project(cwd, &project.root).then_some(package))?;
        let state = manner.storage_state.map(|file| storage_state(context, project, file)).transpose()?;
        let browser = match context.browser(manner.browser_path)? {
            Some(named) => Some(named),
            None => match settings.executable_path.as_ref().map(PathBuf::from).filter(|path| path.is_file()) {
                None if browsers::has_own_chromium(&install) => None,
                configured => Some(
                    configured
                        .or_else(browsers::system_chromium)
                        .ok_or_else(|| no_browser("There is no Chromium on this machine."))?,
                ),
            },
        };
        let proxy = Proxy::start(Guard::new(true))?;
        let ignores_https_errors = manner.ignores_https_errors || settings.ignores_https_errors;
        let setup = json!({
            "do": "start",
            "core": install.core_folder().ok_or_else(|| Problem::new("no-playwright", "playwright-core is missing.", "Install the project's packages again."))?,
            "executablePath": browser,
            "proxy": format!("socks5://127.0.0.1:{}", proxy.port),
            "device": manner.device,
            "storageState": state,
            "ignoreHttpsErrors": ignores_https_errors,
            "testIdAttribute": settings.test_id_attribute(),
        });
        let stored = state.as_ref().map(|state| serde_json::from_value(state["cookies"].clone()).unwrap_or_default());
        let (redactor, is_offline) = (context.redactor(), manner.is_offline);
        let mut visitor = Self {
            context,
            project,
            proxy,
            redactor,
            ignores_https_errors,
            deadline,
            is_offline,
            stored,
            setup,
            driver: None,
        };
        let origins = state.iter().flat_map(|state| state["origins"].as_array()).flatten();
        let items = origins
            .flat_map(|origin| origin["localStorage"].as_array())
            .flatten()
            .filter_map(|item| item["value"].as_str());
        visitor
            .redactor
            .learn_environment(items.filter(|value| value.len() >= 16).map(|value| ("STORED_SECRET", value)));
        let cookies = state.iter().flat_map(|state| state["cookies"].as_array()).flatten();
        visitor.hide(cookies.filter_map(|cookie| cookie["value"].as_str()).filter(|value| value.len() >= 16));
        Ok(visitor)
    }

    pub fn must_stop(&self) -> bool {
        self.context.stop.requested().is_some() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// `usual`, or this share of what is left until the deadline.
    pub fn time_for(&self, usual: Duration, share: f32) -> Duration {
        self.deadline
            .map_or(usual, |deadline| usual.min(deadline.saturating_duration_since(Instant::now()).mul_f32(share)))
    }

    pub fn prober(&self) -> Result<Prober> {
        Prober::new(&self.proxy, self.ignores_https_errors)
    }

    /// From now on, what `target` leads to may reach its own addresses and the config's. Gives whether it is local.
    pub fn aim_at(&self, target: &Url) -> bool {
        let mut guard = Guard::new(self.is_offline);
        let addresses = guard.allow(target.host_str().unwrap_or_default());
        target::listed_origins(self.project).for_each(|origin| _ = guard.allow(origin.host_str().unwrap_or_default()));
        self.proxy.guard_with(guard);
        !addresses.into_iter().any(is_public)
    }

    /// The inner error is about the page, and the outer about the set-up.
    pub fn open(&mut self, url: &Url, measures: bool) -> Result<Result<Shown>> {
        let is_local = self.aim_at(url);
        if self.driver.is_none() && !self.must_stop() {
            self.start()?;
        }
        let limit = self.time_for(TIME_TO_LOAD, 0.7);
        let job =
            json!({ "do": "open", "url": url.as_str(), "limitMs": limit.as_millis() as u64, "measures": measures });
        let shown = self.ask(job, limit)?.and_then(|opened: Opened| {
            let end = Url::parse(&opened.url).unwrap_or_else(|_| url.clone());
            let problem = trouble::of(url, &opened, self.proxy.barrier_to(&end), limit);
            let problem = problem.map(|problem| Problem { message: self.redactor.redact(&problem.message), ..problem });
            match problem {
                Some(problem) if problem.code != trouble::NEVER_LOADED => Err(problem),
                _ => target::check_allowed(self.context, self.project, &end).map(|()| Shown {
                    is_local: is_local && !self.has_left(url, &end),
                    url: end,
                    status: opened.status,
                    problem,
                }),
            }
        });
        Ok(shown)
    }

    fn has_left(&self, from: &Url, to: &Url) -> bool {
        from.host() != to.host()
            && self.proxy.has_reached_the_internet()
            && !truegreen_evidence::address::is_loopback(to)
    }

    /// Reads the page that is showing.
    pub fn gather(&mut self, shown: &Shown, audits: bool) -> Result<Result<Subject>> {
        let limit = self.time_for(TIME_TO_READ, 0.9);
        let job = json!({ "do": "gather", "audits": audits, "limitMs": limit.as_millis() as u64 });
        Ok(self.ask(job, limit)?.map(|facts: Facts| {
            let lines = facts.requests.iter().flat_map(|request| request.headers("set-cookie"));
            let sent = lines.filter_map(|line| Some(line.split(';').next()?.split_once('=')?.1));
            // One that only repeats a part of the page's address would garble every address.
            let place = &shown.url[..url::Position::AfterPath];
            self.hide(facts.cookies.iter().map(|it| it.value.as_str()).chain(sent).filter(|it| !place.contains(it)));
            let failed = facts.requests.iter().filter(|request| request.failure.is_some() && request.status.is_none());
            let barriers = failed
                .filter_map(|it| Some((it.url.clone(), self.proxy.barrier_to(&Url::parse(&it.url).ok()?)?)))
                .collect();
            Subject {
                url: shown.url.clone(),
                facts,
                is_local: shown.is_local,
                is_unfinished: shown.problem.is_some(),
                stored: self.stored.clone(),
                barriers,
                has_reached_the_internet: self.proxy.has_reached_the_internet(),
            }
        }))
    }

    /// After an inner error the next page gets a new browser.
    pub fn ask<T: DeserializeOwned>(&mut self, job: Value, limit: Duration) -> Result<Result<T>> {
        let latest = self.deadline.map(|deadline| deadline + Duration::from_secs(1));
        let until = latest.into_iter().fold(Instant::now() + limit + GRACE, Instant::min);
        let answer =
            self.driver.as_mut().map(|driver| driver.ask(job, until, &self.context.stop)).transpose()?.flatten();
        let failure = match answer {
            Some(mut answer) if answer["error"].is_null() => {
                return serde_json::from_value(answer["value"].take()).map(Ok).map_err(Problem::internal);
            }
            Some(answer) => answer["error"].as_str().unwrap_or_default().lines().next().unwrap_or_default().to_owned(),
            None => "it stopped answering".to_owned(),
        };
        self.driver = None;
        Ok(Err(match self.must_stop() {
            true => Problem::new(
                "interrupted",
                "The time was over, or the command was stopped, before this page was done.",
                "Try again, with a later `--deadline`.",
            ),
            false => Problem::new(
                "browser-failed",
                format!("The browser failed: {}.", shorten(&self.redactor.redact(&failure), 300)),
                "Try again. `truegreen doctor` checks the browser.",
            ),
        }))
    }

    pub fn close_browser(&mut self) {
        self.driver = None;
    }

    fn hide<'v>(&mut self, cookies: impl Iterator<Item = &'v str>) {
        self.redactor.learn_environment(cookies.map(|value| ("COOKIE", value)));
    }

    fn start(&mut self) -> Result<()> {
        let host = &self.context.host;
        let variables = self.context.variables_for_others().into_iter().collect();
        self.driver = Some(Driver::start(host.node.clone(), host.package.join("dist/browser/driver.js"), variables));
        match self.ask::<Option<Vec<String>>>(self.setup.clone(), TIME_TO_LOAD)? {
            Ok(Some(devices)) => {
                let name = self.setup["device"].as_str().unwrap_or_default();
                let help = suggestion(name, devices.iter().map(String::as_str)).unwrap_or_default();
                Err(Problem::bad_argument(format!("Playwright knows no device {name:?}."), help))
            }
            Err(problem) if problem.code != "interrupted" => Err(no_browser(problem.message)),
            _ => Ok(()),
        }
    }
}

fn no_browser(message: impl Into<String>) -> Problem {
    Problem::new("no-browser", message, "Run `npx playwright install chromium`, or name one with --browser-path.")
}

/// A stored login opens doors, so an agent may use only those that the config names.
fn storage_state(context: &Context, project: &Project, file: &str) -> Result<Value> {
    let path = context.path(file)?;
    let real = |path: &Path| dunce::canonicalize(path).ok();
    let is_listed = project
        .config
        .pages
        .storage_states
        .iter()
        .any(|it| real(&project.root.join(it)).is_some_and(|it| Some(it) == real(&path)));
    if context.caller == Caller::Agent && !is_listed {
        let help = format!("Ask a person to add it to `pages.storageStates` in {CONFIG_FILE}.");
        return Err(Problem::new(
            "login-not-allowed",
            format!("The config does not let agents use the stored login {file:?}."),
            help,
        ));
    }
    let bytes = std::fs::read(&path).could_not("read", &path)?;
    // The parser's own words could quote a cookie.
    serde_json::from_str(&decode(&bytes)).ok().filter(|state: &Value| state["cookies"].is_array() || state["origins"].is_array()).ok_or_else(|| {
        let help = "`npx playwright codegen --save-storage FILE URL` writes one, and so does `context.storageState({ path })`.";
        Problem::new("bad-storage-state", format!("{file} is no stored login: it is not JSON with `cookies` or `origins`."), help)
    })
}
