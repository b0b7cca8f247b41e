//! Requirements, and the files that people write them in. This is a released format: add, never change.

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::Spanned;
use truegreen_evidence::text::shorten;
use truegreen_evidence::{Digest, Location, Problem, Result, Severity, Written};

pub const SKELETON: &str = include_str!("skeleton.yaml");
pub(crate) const CODE: &str = "bad-requirements";
const VERSION: u32 = 1;
const LONGEST_ID: usize = 100;

#[derive(Debug, Clone)]
pub struct Requirement {
    pub id: String,
    pub title: Option<String>,
    pub reference: Option<String>,
    pub revision: Option<String>,
    pub priority: Severity,
    /// It needs no approval.
    pub is_authoritative: bool,
    pub claims: Vec<Claim>,
    pub location: Location,
    /// Of what it says, however that is laid out.
    pub digest: Digest,
}

#[derive(Debug, Clone)]
pub struct Claim {
    pub id: String,
    pub description: String,
    pub projects: Vec<String>,
    pub profiles: Vec<String>,
    pub needs_oracle: bool,
    pub is_manual: bool,
    pub location: Location,
}

/// A file of requirements. A file may also be one requirement, or a list of them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RequirementsFile {
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// The version of this file's format.
    #[serde(rename = "version")]
    #[schemars(range(min = 1, max = 1))]
    _version: Option<u32>,
    requirements: Option<Vec<WrittenRequirement>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Status {
    Authoritative,
    Assumed,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Drafter {
    Agent,
    Person,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct WrittenRequirement {
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    #[serde(rename = "version")]
    _version: Option<u32>,
    /// Letters, digits, `-`, `_`, `.` and `:`.
    #[schemars(with = "String", extend("type" = ["string", "number"]))]
    id: Spanned<String>,
    title: Option<String>,
    description: Option<String>,
    /// Where it comes from: a ticket, a contract or an address.
    #[schemars(extend("type" = ["string", "number"]))]
    reference: Option<String>,
    #[schemars(extend("type" = ["string", "number"]))]
    revision: Option<String>,
    /// The default is `medium`.
    priority: Option<Severity>,
    /// An assumed one waits for `truegreen approve requirement`. That is the default, unless it has `expectedOutcomes`.
    status: Option<Status>,
    /// What an agent drafted is assumed, whatever its status says.
    drafted_by: Option<Drafter>,
    claims: Option<Vec<WrittenClaim>>,
    /// Its claims, as 9lives has them.
    expected_outcomes: Option<Vec<WrittenClaim>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WrittenClaim {
    #[schemars(with = "String", extend("type" = ["string", "number"]))]
    id: Spanned<String>,
    description: String,
    /// It must hold in each of these Playwright projects. With none, one is enough.
    projects: Option<Vec<String>>,
    /// It must hold under each of these profiles.
    profiles: Option<Vec<String>>,
    /// Only an assertion of the `oracle` fixture proves it.
    oracle: Option<bool>,
    /// A person attests it, with `truegreen approve claim`.
    manual: Option<bool>,
}

pub fn schema() -> schemars::Schema {
    #[derive(JsonSchema)]
    #[serde(untagged)]
    #[expect(dead_code, reason = "it only describes the forms")]
    enum Requirements {
        File(RequirementsFile),
        One(Box<WrittenRequirement>),
        List(Vec<WrittenRequirement>),
    }
    schemars::schema_for!(Requirements)
}

/// With one space between words, so that wrapping a line is no change of text.
fn tidy(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn checked_id(written: &Written, id: Spanned<String>) -> Result<(String, Location)> {
    let (text, location) = (id.value, written.location(&id.referenced));
    let is_sound = text.starts_with(char::is_alphanumeric)
        && !text.ends_with(['.', ':'])
        && text.len() <= LONGEST_ID
        && text.chars().all(|c| c.is_alphanumeric() || "-_.:".contains(c));
    if is_sound {
        return Ok((text, location));
    }
    let help = format!(
        "Use up to {LONGEST_ID} letters and digits, with `-`, `_`, `.` or `:` between them, as in `checkout-2`."
    );
    Err(Problem::new(CODE, format!("{:?} cannot be an id.", shorten(&text, 120)), help).at(location))
}

impl WrittenClaim {
    fn checked(self, written: &Written) -> Result<Claim> {
        let (id, location) = checked_id(written, self.id)?;
        let claim = Claim {
            id,
            description: tidy(&self.description),
            projects: self.projects.unwrap_or_default(),
            profiles: self.profiles.unwrap_or_default(),
            needs_oracle: self.oracle == Some(true),
            is_manual: self.manual == Some(true),
            location,
        };
        let (what, help) = match () {
            () if claim.description.is_empty() => ("has no description", "Say what must be so, in a sentence."),
            () if claim.is_manual && claim.needs_oracle => ("is manual and needs an oracle", "Keep one of the two."),
            () => return Ok(claim),
        };
        Err(Problem::new(CODE, format!("The claim {} {what}.", claim.id), help).at(claim.location))
    }
}

impl WrittenRequirement {
    fn checked(self, written: &Written) -> Result<Requirement> {
        let (id, location) = checked_id(written, self.id)?;
        let usual = if self.expected_outcomes.is_some() { Status::Authoritative } else { Status::Assumed };
        let claims = self.claims.into_iter().chain(self.expected_outcomes).flatten();
        let claims: Vec<Claim> = claims.map(|claim| claim.checked(written)).collect::<Result<_>>()?;
        if claims.is_empty() {
            let help = "List what must be so under `claims`, each with an `id` and a `description`.";
            return Err(Problem::new(CODE, format!("The requirement {id} has no claim."), help).at(location));
        }
        let [title, description, reference, revision] =
            [self.title, self.description, self.reference, self.revision].map(|text| text.as_deref().map(tidy));
        let priority = self.priority.unwrap_or(Severity::Medium);
        let said: Vec<_> = (claims.iter())
            .map(|it| (&it.id, &it.description, &it.projects, &it.profiles, it.needs_oracle, it.is_manual))
            .collect();
        let said = serde_json::to_vec(&(&id, &title, &description, &reference, &revision, priority, said));
        Ok(Requirement {
            digest: Digest::of(said.map_err(Problem::internal)?),
            is_authoritative: self.status.unwrap_or(usual) == Status::Authoritative
                && self.drafted_by != Some(Drafter::Agent),
            title: title.or(description),
            id,
            reference,
            revision,
            priority,
            claims,
            location,
        })
    }
}

/// Which of the forms a file has, for one that is not the usual.
fn other_form(written: &Written, mistake: Problem) -> Result<Vec<WrittenRequirement>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Shape {
        version: Option<u32>,
        id: Option<IgnoredAny>,
        claims: Option<IgnoredAny>,
        expected_outcomes: Option<IgnoredAny>,
    }
    // What is wrong in any form comes before what is wrong in the usual one.
    written.yaml::<IgnoredAny>(CODE)?;
    if written.yaml::<Vec<IgnoredAny>>(CODE).is_ok() {
        return Ok(written.yaml::<Vec<_>>(CODE)?.into_iter().flatten().collect());
    }
    let shapes: Vec<Shape> = written.yaml(CODE).map_err(|_| mistake.clone())?;
    written.check_version(shapes.iter().filter_map(|shape| shape.version).max(), VERSION)?;
    let is_single = |it: &Shape| it.id.is_some() || it.claims.is_some() || it.expected_outcomes.is_some();
    if shapes.iter().any(is_single) { written.yaml(CODE) } else { Err(mistake) }
}

pub(crate) fn parse(written: &Written) -> Result<Vec<Requirement>> {
    let all = match written.yaml::<RequirementsFile>(CODE) {
        Ok(files) => {
            written.check_version(files.iter().filter_map(|file| file._version).max(), VERSION)?;
            files.into_iter().filter_map(|file| file.requirements).flatten().collect()
        }
        Err(mistake) => other_form(written, mistake)?,
    };
    all.into_iter().map(|requirement| requirement.checked(written)).collect()
}
