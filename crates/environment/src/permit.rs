//! A person's leave for one kind of write to an origin that is not the app's. This is a stored format: add, never change.

use std::path::Path;
use std::time::{Duration, SystemTime};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use truegreen_evidence::text::{decode, suggestion};
use truegreen_evidence::{Digest, IoContext, Location, Problem, Result, Written};
use url::Url;

use crate::guard::{WRITES, has_plain_path};
use crate::profile::web_address;
use crate::{Checked, EffectKind, Mistake, Under};

pub const APPROVALS_FOLDER: &str = "truegreen/approvals";
const VERSION: u32 = 1;
const MOST_DAYS: u64 = 90;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Permit {
    pub version: u32,
    pub profile: String,
    pub method: String,
    /// It covers this address and the paths below it.
    pub url: String,
    pub effect: EffectKind,
    /// RFC 3339 in UTC.
    pub approved_at: String,
    pub expires_at: String,
    /// As git knows them.
    pub approved_by: Option<String>,
    pub note: Option<String>,
}

fn time(text: &str) -> Checked<SystemTime> {
    humantime::parse_rfc3339_weak(text)
        .map_err(|_| Mistake::new(format!("{text:?} is not a time."), "Approve the permit again."))
}

impl Permit {
    pub fn new(profile: &str, method: &str, url: &str, effect: EffectKind, lasts: Duration) -> Result<Self> {
        let [approved_at, expires_at] = {
            let now = SystemTime::now();
            [now, now + lasts].map(|time| humantime::format_rfc3339_seconds(time).to_string())
        };
        let (profile, method, url) = (profile.to_owned(), method.to_uppercase(), url.to_owned());
        let permit = Self {
            version: VERSION,
            profile,
            method,
            url,
            effect,
            approved_at,
            expires_at,
            approved_by: None,
            note: None,
        };
        permit.check().map_err(|mistake| Problem::bad_argument(mistake.message, mistake.help))?;
        Ok(permit)
    }

    /// From the root. A permit of the same scope takes its place.
    pub fn file(&self) -> String {
        let scope = Digest::of_parts([&self.profile, &self.method, self.url.trim_end_matches('/')]);
        format!("{APPROVALS_FOLDER}/permit-{}.json", scope.short())
    }

    fn check(&self) -> Checked {
        if let Some(denial) = self.effect.denial() {
            let help = "Use the provider's sandbox, or answer the request with a route of the test's own.";
            return Err(Mistake::new(format!("No permit can be given for that: {denial}."), help).under("effect"));
        }
        if self.method.contains('*') || self.url.contains('*') {
            let help = "Name one method and one address. The paths below it are covered too.";
            return Err(Mistake::new("A permit has no wildcard.", help).under("*"));
        }
        if !WRITES.contains(&self.method.as_str()) {
            let help = suggestion(&self.method, WRITES.into_iter()).unwrap_or_default();
            return Err(Mistake::new(format!("{:?} is no method that writes.", self.method), help).under("method"));
        }
        let url = web_address(&self.url).under("url")?;
        if url.query().is_some() || url.fragment().is_some() || !url.username().is_empty() || url.password().is_some() {
            return Err(
                Mistake::new("A permit's address has no query and no login.", "Give its origin and path.").under("url")
            );
        }
        let lasts =
            time(&self.expires_at).under("expiresAt")?.duration_since(time(&self.approved_at).under("approvedAt")?);
        if lasts.unwrap_or_default() > Duration::from_secs(MOST_DAYS * 86_400) {
            let message = format!("A permit lasts at most {MOST_DAYS} days.");
            return Err(Mistake::new(message, "Approve it for less, as with `--expires 7d`.").under("expiresAt"));
        }
        Ok(())
    }

    pub(crate) fn holds_at(&self, now: SystemTime) -> bool {
        time(&self.expires_at).is_ok_and(|end| now < end)
    }

    pub(crate) fn check_time(&self, written: &Written) -> Result<()> {
        if self.holds_at(SystemTime::now()) {
            return Ok(());
        }
        let Self { method, url, profile, expires_at, .. } = self;
        let effect = serde_json::to_value(self.effect).map_err(Problem::internal)?;
        let help = format!(
            "Delete the file, or have a person renew it: `truegreen approve permit {method} {url} --profile {profile} \
             --effect {} --expires 7d`.",
            effect.as_str().unwrap_or_default()
        );
        let message = format!("The permit for {method} {url} expired at {expires_at}.");
        Err(written.problem("expired-permit", &["expiresAt"], message, help))
    }

    pub(crate) fn covers(&self, method: &str, url: &Url) -> bool {
        let Ok(own) = Url::parse(&self.url) else { return false };
        let below = url.path().strip_prefix(own.path().trim_end_matches('/'));
        self.method == method
            && own.origin() == url.origin()
            && has_plain_path(url)
            && below.is_some_and(|below| below.is_empty() || below.starts_with('/'))
    }

    /// In the order of their files' names.
    pub(crate) fn all_of(root: &Path, profile: &str) -> Result<Vec<(Written, Self)>> {
        let entries = std::fs::read_dir(root.join(APPROVALS_FOLDER)).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.retain(|name| name.starts_with("permit-") && name.ends_with(".json"));
        names.sort();
        let mut permits = Vec::new();
        for file in names.iter().map(|name| format!("{APPROVALS_FOLDER}/{name}")) {
            let bytes = std::fs::read(root.join(&file)).could_not("read", &root.join(&file))?;
            let written = Written { file, text: decode(&bytes).into_owned() };
            let permit = Self::parse(&written)?;
            if permit.profile == profile {
                permit.check().map_err(|mistake| mistake.into_problem("bad-permit", &written))?;
                permits.push((written, permit));
            }
        }
        Ok(permits)
    }

    fn parse(written: &Written) -> Result<Self> {
        let version = serde_json::from_str::<Value>(&written.text).ok().and_then(|it| it["version"].as_u64());
        written.check_version(version.map(|it| it.try_into().unwrap_or(u32::MAX)), VERSION)?;
        serde_json::from_str(&written.text).map_err(|error| {
            let [line, column] = [error.line(), error.column()].map(|number| number.max(1) as u32);
            let help = "Delete the file, and record the permit again with `truegreen approve permit`.";
            let problem = Problem::new("bad-permit", format!("The permit cannot be read: {error}."), help);
            problem.at(Location { file: written.file.clone(), line, column })
        })
    }
}
