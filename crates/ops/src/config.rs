//! `truegreen.config.yaml`. It is data, never code, and everything works without it.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use truegreen_assess::{Levels, Override, RULES, rule};
use truegreen_environment::{Check, DEFAULT_PROFILE, Declared, Hook, Profile, RedactConfig, or_empty};
use truegreen_evidence::text::suggestion;
use truegreen_evidence::{Problem, PublicKey, Result, SuiteRef, Tier, Written, text};
use truegreen_runner::playwright::GoalMode;
use truegreen_source::Scope;

use crate::models::{Budget, ProviderName};

pub const CONFIG_FILE: &str = "truegreen.config.yaml";
pub const DEFAULT_SUITE: &str = "default";
const VERSION: u32 = 1;

/// The settings of a project, in truegreen.config.yaml.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Config {
    /// The version of this file's format.
    #[schemars(range(min = 1, max = 1))]
    pub version: Option<u32>,
    /// What "everything" means, by name. The one named `default` applies when `--suite` is not given.
    #[serde(deserialize_with = "or_empty")]
    pub suites: BTreeMap<String, Option<SuiteConfig>>,
    #[serde(deserialize_with = "or_empty")]
    pub fresh: FreshConfig,
    #[serde(deserialize_with = "or_empty")]
    pub source: SourceConfig,
    #[serde(deserialize_with = "or_empty")]
    pub heal: HealConfig,
    #[serde(deserialize_with = "or_empty")]
    pub warm: WarmConfig,
    #[serde(deserialize_with = "or_empty")]
    pub pages: PagesConfig,
    /// Whether recorded durations and failures choose which files start first. The default is true.
    pub schedule: Option<bool>,
    /// Who works goals out, and picks where `heal` is unsure. With none, no model is ever called.
    pub provider: Option<ProviderName>,
    /// The provider's model. For `script`, the path of its file.
    pub model: Option<String>,
    #[serde(deserialize_with = "or_empty")]
    pub goals: GoalsConfig,
    /// YAML cases.
    #[serde(deserialize_with = "or_empty")]
    pub cases: CasesConfig,
    /// Other levels for reasons, by code.
    #[serde(deserialize_with = "or_empty")]
    pub levels: Levels,
    /// Other levels for some paths. The last that matches wins.
    #[serde(deserialize_with = "or_empty")]
    pub overrides: Vec<Override>,
    /// Public keys in PEM form, by name. `verify` calls a receipt that one of them signed trusted.
    #[serde(deserialize_with = "or_empty")]
    pub signers: BTreeMap<String, String>,
    /// Places where the app runs, by name. The one named `default` applies when `--profile` is not given.
    #[serde(deserialize_with = "or_empty")]
    pub profiles: BTreeMap<String, Profile>,
    /// Variables that must be set, and whose values are hidden. They may also come from .env.local.
    #[serde(deserialize_with = "or_empty")]
    pub secrets: Vec<String>,
    #[serde(deserialize_with = "or_empty")]
    pub redact: RedactConfig,
    #[serde(deserialize_with = "or_empty")]
    pub evidence: Evidence,
    /// What must hold before a test starts.
    #[serde(deserialize_with = "or_empty")]
    pub readiness: Vec<Check>,
    /// What the `testData` fixture can make, by name.
    #[serde(deserialize_with = "or_empty")]
    pub test_data: BTreeMap<String, Hook>,
    /// Files of requirements, or folders of them, from the project's root.
    #[serde(deserialize_with = "or_empty")]
    pub requirements: Paths,
    #[serde(deserialize_with = "or_empty")]
    pub gate: truegreen_gate::Policy,
    #[serde(skip)]
    pub(crate) written: Written,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SuiteConfig {
    /// The default is chosen by the folder's files.
    pub framework: Option<truegreen_runner::Framework>,
    /// Where it runs, from the project's root. The default is the current folder if it has a config, else the root.
    pub folder: Option<String>,
    /// Arguments for the framework, one to an item.
    #[serde(deserialize_with = "or_empty")]
    pub args: Vec<String>,
    /// Environment variables. They replace those of the caller, and may hold `${ENV:NAME}`.
    #[serde(deserialize_with = "or_empty")]
    #[schemars(extend("additionalProperties" = { "type": ["string", "number", "boolean"] }))]
    pub env: BTreeMap<String, String>,
    /// The profile that it runs under when `--profile` is not given.
    pub profile: Option<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct CasesConfig {
    /// Whether callers over MCP and REST may save and run cases that run commands or read files.
    pub allow_exec: bool,
}

/// One path, or a list of them.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a path, or a list of paths, is expected")]
pub enum Paths {
    One(String),
    Several(Vec<String>),
}

impl Default for Paths {
    fn default() -> Self {
        Self::Several(Vec::new())
    }
}

impl Paths {
    pub fn all(&self) -> &[String] {
        match self {
            Self::One(path) => std::slice::from_ref(path),
            Self::Several(paths) => paths,
        }
    }
}

/// Which tests get an evidence pack.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    /// Those that fail or are unproven.
    #[default]
    OnFailure,
    /// Those that pass too.
    Always,
    /// As `always`, and a gap in a pack blocks.
    Required,
}

/// What `verify --fresh` requires.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FreshConfig {
    /// The suites that must have passed.
    #[serde(deserialize_with = "or_empty")]
    pub suites: Vec<String>,
}

/// What `heal` works from.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HealConfig {
    /// Whether green tests are used to learn what their locators find.
    pub learn: bool,
}

impl Default for HealConfig {
    fn default() -> Self {
        Self { learn: true }
    }
}

/// The standby, which keeps the next run ready.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct WarmConfig {
    /// Whether `watch` and the MCP tools run warm without being asked.
    pub auto: bool,
    /// How long it waits for a run before it exits, as in `10m`.
    pub idle: String,
    /// The `webServer` takes up changed files by itself, so it is never restarted for them.
    pub server_reloads: bool,
}

impl Default for WarmConfig {
    fn default() -> Self {
        Self { auto: true, idle: "10m".into(), server_reloads: false }
    }
}

impl WarmConfig {
    pub fn idle(&self) -> std::time::Duration {
        crate::input::duration("`idle`", &self.idle).unwrap_or_default()
    }
}

/// What `scan`, `inspect` and `repro` may open beyond what a person types.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct PagesConfig {
    /// Origins that an agent may open, and that a page may load from although their address is private.
    #[serde(deserialize_with = "or_empty")]
    pub origins: Vec<String>,
    /// The stored logins that an agent may use, from the project's root.
    #[serde(deserialize_with = "or_empty")]
    pub storage_states: Vec<String>,
}

/// How goals are run.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct GoalsConfig {
    /// The default of `--goals` outside CI.
    pub mode: Option<GoalMode>,
    /// The budget of one goal. A replay uses none of it.
    #[serde(deserialize_with = "or_empty")]
    pub per_goal: Budget,
    /// The budget of all goals of a run together.
    #[serde(deserialize_with = "or_empty")]
    pub per_run: Budget,
}

/// Which files the source digest covers. Patterns are globs from the project's root.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SourceConfig {
    /// When given, only these.
    #[serde(deserialize_with = "or_empty")]
    pub include: Vec<String>,
    /// Not these. A folder takes all that is in it, and this file always counts.
    #[serde(deserialize_with = "or_empty")]
    pub exclude: Vec<String>,
    /// Count Markdown and other documentation too, as a site that is built from it should.
    pub documentation: bool,
}

impl Config {
    pub fn load(root: &Path) -> Result<Self> {
        let path = root.join(CONFIG_FILE);
        match std::fs::read(&path) {
            Ok(bytes) => Self::parse(&text::decode(&bytes)),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(Problem::io("read", &path, &error)),
            Err(_) if root.join("truegreen.config.yml").exists() => {
                let message = "truegreen.config.yml would be passed over, because of its name.";
                Err(Problem::new("bad-config", message, format!("Rename it to {CONFIG_FILE}.")))
            }
            Err(_) => Ok(Self::default()),
        }
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let written = Written { file: CONFIG_FILE.into(), text: text.into() };
        let stated = written.yaml::<Versioned>("bad-config").ok().and_then(|it| Some(it.first()?.version));
        written.check_version(stated, VERSION)?;
        let mut documents = written.yaml::<Self>("bad-config")?;
        if documents.len() > 1 {
            let message = format!("{CONFIG_FILE} holds several documents.");
            return Err(written.problem("bad-config", &["---"], message, "Take out the `---` between them."));
        }
        let config = Self { written: written.clone(), ..documents.pop().unwrap_or_default() };

        config.declared().check()?;
        for name in config.suites.values().flatten().filter_map(|suite| suite.profile.as_ref()) {
            let wrong = |problem: Problem| Problem { code: "bad-config".into(), ..problem };
            config.declared().profile(name).map_err(|problem| wrong(problem).at(written.place(&["profile", name])))?;
        }
        for name in &config.fresh.suites {
            let wrong = |problem: Problem| Problem { code: "bad-config".into(), ..problem }.at(written.place(&[name]));
            config.suite(name).map_err(wrong)?;
        }
        for time in [&config.goals.per_goal.time, &config.goals.per_run.time].into_iter().flatten() {
            let wrong = |problem: Problem| Problem { code: "bad-config".into(), ..problem }.at(written.place(&[time]));
            crate::input::duration("`time`", time).map_err(wrong)?;
        }
        let wrong = |problem: Problem| Problem { code: "bad-config".into(), ..problem }.at(written.place(&["idle"]));
        crate::input::duration("`idle`", &config.warm.idle).map_err(wrong)?;
        let mut codes = config.levels.keys().chain(config.overrides.iter().flat_map(|entry| entry.levels.keys()));
        if let Some(code) = codes.find(|code| rule(code).is_none()) {
            let help = suggestion(code, RULES.iter().map(|rule| rule.code)).unwrap_or_default();
            let message = format!("`{code}` is no reason whose level can be set.");
            return Err(Problem::new("bad-config", message, help).at(written.place(&[code])));
        }
        let paths: Vec<String> = config.overrides.iter().flat_map(|entry| entry.paths.clone()).collect();
        truegreen_source::globs(&paths).and_then(|_| config.try_scope()).map_err(|(pattern, why)| {
            let message = format!("The pattern {pattern:?} is wrong: {why}.");
            Problem::new("bad-config", message, "Write a glob such as `src/**/*.ts`.").at(written.place(&[&pattern]))
        })?;
        let is_origin = |text: &&String| {
            url::Url::parse(text).is_ok_and(|url| url.scheme().starts_with("http") && url.path() == "/")
        };
        if let Some(origin) = config.pages.origins.iter().find(|text| !is_origin(text)) {
            let help = "Give its scheme and host, with no path, as in `https://staging.example.com`.";
            return Err(
                Problem::new("bad-config", format!("{origin:?} is no origin."), help).at(written.place(&[origin]))
            );
        }
        if let Some((name, _)) = config.signers.iter().find(|(_, key)| PublicKey::parse(key).is_none()) {
            let message = format!("The signer {name:?} is not an Ed25519 public key.");
            let help = "`openssl pkey -in KEY -pubout` prints the public half of a signing key.";
            return Err(Problem::new("bad-config", message, help).at(written.place(&[name])));
        }
        Ok(config)
    }

    /// The suite named `default` needs no entry.
    pub fn suite(&self, name: &str) -> Result<SuiteConfig> {
        match self.suites.get(name) {
            Some(suite) => Ok(suite.clone().unwrap_or_default()),
            None if name == DEFAULT_SUITE => Ok(SuiteConfig::default()),
            None => {
                let help = suggestion(name, self.suites.keys().map(String::as_str));
                let help = help.unwrap_or_else(|| format!("Add it under `suites` in {CONFIG_FILE}."));
                Err(Problem::new("unknown-suite", format!("There is no suite named {name:?}."), help))
            }
        }
    }

    pub(crate) fn declared(&self) -> Declared<'_> {
        let Self { written, profiles, secrets, redact, readiness, test_data: hooks, .. } = self;
        Declared { written, profiles, secrets, redact, readiness, hooks }
    }

    /// The profile that a suite runs under, unless `chosen` names another.
    pub(crate) fn profile_of(&self, suite: &SuiteConfig, chosen: Option<&str>) -> Result<Option<String>> {
        let usual = self.profiles.contains_key(DEFAULT_PROFILE).then_some(DEFAULT_PROFILE);
        let name = chosen.or(suite.profile.as_deref()).or(usual);
        name.map(|name| self.declared().profile(name).map(|_| name.to_owned())).transpose()
    }

    /// As opposed to an app that is deployed somewhere.
    pub(crate) fn is_of_this_code(&self, suite: &SuiteRef) -> bool {
        let is_here = |name| self.profiles.get(name).is_some_and(|it| !it.tier.is_some_and(Tier::is_deployed));
        suite.profile.as_ref().is_none_or(is_here)
    }

    fn try_scope(&self) -> std::result::Result<Scope, (String, String)> {
        Scope::new(&self.source.include, &self.source.exclude, self.source.documentation)
    }

    pub fn scope(&self) -> Scope {
        self.try_scope().unwrap_or_default()
    }

    pub fn signer_name(&self, key: &PublicKey) -> Option<&str> {
        self.signers.iter().find(|(_, pem)| PublicKey::parse(pem).as_ref() == Some(key)).map(|(name, _)| name.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_and_commented_out_parts_are_fine() {
        for text in ["", "# nothing\n", "suites:\nfresh:\n  suites:\nsource:\n", "suites:\n  smoke:\n"] {
            assert!(Config::parse(text).is_ok(), "{text:?}");
        }
    }

    #[test]
    fn values_stay_text() {
        let config =
            Config::parse("suites:\n  a:\n    args: [--retries, 2]\n    env: { A: no, B: 1.10, C: 08, D: true }")
                .unwrap();
        let suite = config.suite("a").unwrap();
        assert_eq!(suite.args, ["--retries", "2"]);
        assert_eq!(suite.env.into_values().collect::<Vec<_>>(), ["no", "1.10", "08", "true"]);
    }

    #[test]
    fn a_word_like_no_choice_gets_no_guess() {
        let help = suggestion("", ["block", "warn", "off"].into_iter());
        assert_eq!(help.as_deref(), Some("The choices are: block, warn, off."));
        let among_many = Config::parse("levels:\n  '###': off").unwrap_err().help;
        assert!(among_many.starts_with("The choices are: "), "{among_many}");
    }

    #[test]
    fn a_mistake_has_its_line_and_the_nearest_key() {
        for (text, code, line, help) in [
            ("suites:\n  a:\n    arg: []", "bad-config", 3, "Did you mean `args`?"),
            ("suites:\n  smoke:\nfresh:\n  suites: [smoek]", "bad-config", 4, "Did you mean `smoke`?"),
            ("source:\n  exclude: ['[a']", "bad-config", 2, "glob"),
            ("suites:\n  a:\n    args: --headed", "bad-config", 3, "A list"),
            ("suites:\n  a: b: c", "bad-config", 2, "`key: value`"),
            ("heal:\n\tlearn: true", "bad-config", 2, "Indent with spaces"),
            ("heal:\n  learn: maybe", "bad-config", 2, "`true` or `false`"),
            ("heal: [a]", "bad-config", 1, "`key: value`"),
            ("goals:\n  perGoal:\n    actions: many", "bad-config", 3, "plain number"),
            ("profiles:\n  a:\n    baseURL: http://localhost", "bad-config", 3, "Did you mean `baseUrl`?"),
            ("profiles:\n  a:\n    baseUrl: localhost:3000", "bad-config", 3, "scheme and host"),
            ("profiles:\n  a:\n    baseUrl: https://a.test", "bad-config", 2, "`tier: staging`"),
            (
                "profiles:\n  a: { baseUrl: 'http://localhost', tier: test }\n  b:\n    baseUrl: https://a.test\n    tier: production",
                "bad-config",
                5,
                "`readOnly: true`",
            ),
            (
                "profiles:\n  a:\n    baseUrl: https://a.test\n    tier: prod",
                "bad-config",
                4,
                "Did you mean `production`?",
            ),
            (
                "profiles:\n  a:\n    baseUrl: http://localhost\n    origins: ['https://*.a.test']",
                "bad-config",
                4,
                "no `*`",
            ),
            (
                "profiles:\n  a:\n    baseUrl: http://localhost\n    headers:\n      X-Key: ${KEY}",
                "bad-config",
                5,
                "`${ENV:KEY}`",
            ),
            (
                "profiles:\n  local: { baseUrl: 'http://localhost' }\nsuites:\n  a:\n    profile: locl",
                "bad-config",
                5,
                "Did you mean `local`?",
            ),
            ("secrets:\n  - A\n  - ${ENV:B}", "bad-config", 3, "only its name"),
            ("redact:\n  patterns:\n    - 'a(?=b)'", "bad-config", 3, "look-around"),
            ("readiness:\n  - env: A\n  - http: /up\n    pointer: db", "bad-config", 4, "/database/state"),
            ("readiness:\n  - file: a\n    fix: [npm run build]", "bad-config", 3, "No shell"),
            (
                "testData:\n  a:\n    effect: test-data\n    create: { http: 'POST /a/${id}' }\n    remove: { http: DELETE /a }",
                "bad-config",
                5,
                "`${id}`",
            ),
            (
                "testData:\n  a:\n    effect: test-data\n    params: { p: { type: string } }\n    create: { command: ['${params.p}'] }\n    remove: { http: 'DELETE /${id}' }",
                "bad-config",
                5,
                "program is fixed",
            ),
            ("\nversion: 2\nnovel: 1", "newer-format", 2, "Update"),
        ] {
            let problem = Config::parse(text).unwrap_err();
            assert_eq!((problem.code.as_str(), problem.location.clone().unwrap().line), (code, line), "{problem:?}");
            assert!(problem.help.contains(help), "{problem:?}");
        }
    }
}
