//! A profile, as the config has it.

use std::collections::BTreeMap;

use reqwest::header::{HeaderName, HeaderValue};
use schemars::JsonSchema;
use serde::Deserialize;
use truegreen_evidence::Tier;
use truegreen_evidence::address::is_loopback;
use url::Url;

use crate::guard::Route;
use crate::secrets::Sources;
use crate::{Check, Checked, Guard, Mistake, Under, or_empty, template};

pub const DEFAULT_PROFILE: &str = "default";

/// A place where the app runs, with what is allowed there.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Profile {
    /// It takes the place of Playwright's `baseURL`.
    pub base_url: String,
    /// It may be left out for an address on this machine, which is `local`.
    pub tier: Option<Tier>,
    /// The app's other origins.
    #[serde(default, deserialize_with = "or_empty")]
    pub origins: Vec<String>,
    /// They are sent to the app's own origins only.
    #[serde(default, deserialize_with = "or_empty")]
    #[schemars(extend("additionalProperties" = { "type": ["string", "number", "boolean"] }))]
    pub headers: BTreeMap<String, String>,
    /// Stop every write. Production needs it.
    #[serde(default)]
    pub read_only: bool,
    /// Writes that go through all the same, such as `POST /login` or `GraphQL /graphql`.
    #[serde(default, deserialize_with = "or_empty")]
    pub harmless: Vec<String>,
    /// Writes that are stopped and cast no doubt on the run, such as `POST https://*.analytics.example/**`.
    #[serde(default, deserialize_with = "or_empty")]
    pub drop: Vec<String>,
    /// Environment variables. They replace those of the caller and of the suite.
    #[serde(default, deserialize_with = "or_empty")]
    #[schemars(extend("additionalProperties" = { "type": ["string", "number", "boolean"] }))]
    pub env: BTreeMap<String, String>,
    /// Secret variables that only this profile needs.
    #[serde(default, deserialize_with = "or_empty")]
    pub secrets: Vec<String>,
    /// Checks that only this profile needs.
    #[serde(default, deserialize_with = "or_empty")]
    pub readiness: Vec<Check>,
    /// Keep a redacted copy of each trace that Playwright records.
    #[serde(default)]
    pub traces: bool,
}

pub fn web_address(text: &str) -> Checked<Url> {
    Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
        Mistake::new("This is not a web address.", "Give its scheme and host, as in `https://staging.example.com`.")
    })
}

fn origin(text: &str) -> Checked<String> {
    let url = web_address(text)?;
    if url.path() != "/" || url.query().is_some() || text.contains('*') {
        let help = "Give one scheme and host, with no path and no `*`, as in `https://api.example.com`.";
        return Err(Mistake::new("This is not an origin.", help));
    }
    Ok(url.origin().ascii_serialization())
}

pub fn check_headers(headers: &BTreeMap<String, String>, placeholders: &[String]) -> Checked {
    for (name, value) in headers {
        template::check(value, placeholders).under(name).under("headers")?;
        // The browser sets these itself, and refuses a request that has others.
        let is_reserved = ["host", "cookie", "content-length", "connection"].contains(&name.to_lowercase().as_str());
        if HeaderName::from_bytes(name.as_bytes()).is_err() || is_reserved {
            let help = "Write `Name: value`. Cookies belong in Playwright's `storageState`.";
            return Err(Mistake::new(format!("{name:?} is not a header that can be set."), help).under(name));
        }
    }
    Ok(())
}

impl Profile {
    /// All that needs no secret.
    pub(crate) fn check(&self) -> Checked {
        let is_literal = |text: &str| template::references(text).next().is_none();
        template::check(&self.base_url, &[]).under("baseUrl")?;
        if is_literal(&self.base_url) {
            self.tier_at(&web_address(&self.base_url).under("baseUrl")?)?;
        }
        if self.tier == Some(Tier::Production) && !self.read_only {
            let help = "Add `readOnly: true` to it. Writes that change nothing, such as a login, go under `harmless`.";
            return Err(Mistake::new("A production profile has to be read-only.", help).under("tier"));
        }
        for text in &self.origins {
            let checked = if is_literal(text) { origin(text).map(drop) } else { Ok(()) };
            template::check(text, &[]).and(checked).under(text).under("origins")?;
        }
        check_headers(&self.headers, &[])?;
        self.env.values().try_for_each(|value| template::check(value, &[])).under("env")?;
        self.secrets.iter().try_for_each(|name| template::check_name(name)).under("secrets")?;
        self.readiness.iter().try_for_each(Check::check).under("readiness")?;
        self.routes().map(drop)
    }

    pub(crate) fn tier_at(&self, base: &Url) -> Checked<Tier> {
        self.tier.or(is_loopback(base).then_some(Tier::Local)).ok_or_else(|| {
            let help = "Add `tier: test`, `tier: staging` or `tier: production`.";
            Mistake::new("This profile is of another machine, and has no tier.", help)
        })
    }

    fn routes(&self) -> Checked<[Vec<Route>; 2]> {
        let parse = |texts: &[String]| texts.iter().map(|text| Route::parse(text).under(text)).collect::<Checked<_>>();
        Ok([parse(&self.harmless).under("harmless")?, parse(&self.drop).under("drop")?])
    }

    /// Gives its base address, and its guard with no permits yet.
    pub(crate) fn resolve(&self, name: &str, sources: &Sources) -> Checked<(Url, Guard)> {
        let base = sources.fill(&self.base_url).and_then(|text| web_address(&text)).under("baseUrl")?;
        let others = self.origins.iter().map(|text| origin(&sources.fill(text)?).under(text));
        let origins = std::iter::once(Ok(base.origin().ascii_serialization())).chain(others).collect::<Checked<_>>();
        let header = |(name, value): (&String, &String)| {
            let value = sources.fill(value)?.trim().to_owned();
            if !value.is_ascii() || HeaderValue::from_str(&value).is_err() {
                let message = format!("The value of the header {name} has a line break, or is not ASCII.");
                return Err(Mistake::new(message, "Check how its secret was pasted.").under(name));
            }
            Ok((name.clone(), value))
        };
        let [harmless, dropped] = self.routes()?;
        let guard = Guard {
            profile: name.to_owned(),
            read_only: self.read_only,
            origins: origins.under("origins")?,
            headers: self.headers.iter().map(header).collect::<Checked<_>>().under("headers")?,
            harmless,
            dropped,
            permits: Vec::new(),
        };
        Ok((base, guard))
    }
}
