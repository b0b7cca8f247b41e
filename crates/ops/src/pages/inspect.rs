//! `inspect`: a page's controls, each with the locators that were seen to find it alone.

use std::collections::HashMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use truegreen_evidence::text::shorten;
use truegreen_evidence::{Problem, Result};
use truegreen_goals::{Closeup, locators_for};
pub use truegreen_scan::testability::{RankedLocator, Stability, Testability};
use truegreen_scan::testability::{advice, rate};

use super::settings::Settings;
use super::target;
use super::visitor::{Manner, Visitor};
use crate::project::Project;
use crate::table::schema_name;
use crate::{Context, Effect, Operation};

const USUAL_MOST_CONTROLS: u32 = 200;
const TIME_TO_LIST: Duration = Duration::from_secs(60);
const TIME_TO_CHECK: Duration = Duration::from_secs(30);

schema_name!(InspectSchema, "truegreen.inspect/1");

/// List a page's controls, each with locators that were checked to match it alone, and say what would make it easier to test.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct InspectInput {
    /// The page, as in `localhost:3000/cart`. Its server must be running.
    #[schemars(extend("x-positional" = true))]
    pub url: String,
    /// List this many, from the top. The default is 200.
    #[schemars(extend("x-value" = "N"))]
    pub max_controls: Option<u32>,
    /// Emulate one of Playwright's devices, such as `Pixel 7`.
    #[schemars(extend("x-value" = "NAME"))]
    pub device: Option<String>,
    /// Playwright's stored login, for a page behind one.
    #[schemars(extend("x-value" = "FILE"))]
    pub storage_state: Option<String>,
    /// Accept a certificate that cannot be verified.
    #[serde(default)]
    pub ignore_https_errors: bool,
    /// Connect only to the page's own address and the config's origins.
    #[serde(default)]
    pub offline: bool,
    /// Stop after this long, as in `90s`.
    #[schemars(extend("x-value" = "TIME"))]
    pub deadline: Option<String>,
    /// Use this Chromium.
    #[schemars(extend("x-value" = "PATH"))]
    pub browser_path: Option<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct InspectedControl {
    /// Its role, or else its tag.
    pub role: String,
    pub name: String,
    /// Such as `disabled` and `checked`.
    pub states: Vec<String>,
    /// In the order that `heal` and goals prefer.
    pub locators: Vec<RankedLocator>,
    /// What to add to it.
    pub help: Option<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InspectDocument {
    pub schema: InspectSchema,
    /// After its redirects.
    pub url: String,
    /// Of the controls that are listed. Null where the page could not be read.
    pub testability: Option<Testability>,
    /// Why it could not be read, or not wholly.
    pub problem: Option<Problem>,
    /// Those that show, from the top. While a modal dialog is open, only its own.
    pub controls: Vec<InspectedControl>,
    /// Controls past `--max-controls`, or that there was no time for.
    pub not_inspected: usize,
}

#[derive(Deserialize)]
struct Frame {
    /// The position of the frame that holds it, and the element there that does.
    parent: Option<usize>,
    holder: Option<Closeup>,
    listing: Option<Listing>,
}

#[derive(Default, Deserialize)]
struct Listing {
    total: usize,
    closeups: Vec<Closeup>,
}

/// What might find one element.
struct Candidates<'a> {
    frame: usize,
    closeup: &'a Closeup,
    ratings: HashMap<String, (Stability, &'static str)>,
    /// Of each, one locator is enough. Those that need a scope or have no name are only for want of others.
    groups: Vec<(bool, Vec<Value>)>,
}

impl<'a> Candidates<'a> {
    fn new(frame: usize, closeup: &'a Closeup) -> Self {
        let (mut ratings, mut groups, mut last) = (HashMap::new(), Vec::<(bool, Vec<Value>)>::new(), None);
        for (text, calls) in locators_for(closeup) {
            let spelt = |call: &'_ Value| -> (String, String) {
                (call[0].as_str().unwrap_or_default().to_owned(), call[1].to_string())
            };
            let spelt: Vec<(String, String)> = calls.as_array().into_iter().flatten().map(spelt).collect();
            let rating =
                rate(&spelt.iter().map(|(method, arguments)| (method.as_str(), arguments.clone())).collect::<Vec<_>>());
            // The loose and the exact form are one way, and so are all that need a scope or have no name.
            let way = match (&spelt[..], rating.0) {
                (_, Stability::Low) => "kind".to_owned(),
                ([(method, arguments)], _) => {
                    format!("{method} {}", arguments.split([',', '#']).next().unwrap_or_default().trim_end_matches(']'))
                }
                _ => "scope".to_owned(),
            };
            if last.replace(way.clone()).as_ref() != Some(&way) {
                groups.push((!way.contains(' '), Vec::new()));
            }
            groups.last_mut().into_iter().for_each(|(_, group)| group.push(json!({ "text": text, "calls": calls })));
            ratings.insert(text, rating);
        }
        Self { frame, closeup, ratings, groups }
    }

    fn ranked(&self, locator: String) -> RankedLocator {
        let (stability, why) = self.ratings.get(&locator).copied().unwrap_or_else(|| rate(&[("nth", String::new())]));
        RankedLocator { locator, stability, why }
    }
}

pub struct Inspect;

impl Operation for Inspect {
    const NAME: &str = "inspect";
    const EFFECT: Effect = Effect::RunsProjectCode;
    type Input = InspectInput;
    type Output = InspectDocument;

    fn perform(context: &Context, input: InspectInput) -> Result<InspectDocument> {
        let project = Project::open(context)?;
        let settings = Settings::read(context, &project);
        let url = target::parse(&input.url, &settings)?;
        target::check_allowed(context, &project, &url)?;
        let manner = Manner {
            device: input.device.as_deref(),
            storage_state: input.storage_state.as_deref(),
            ignores_https_errors: input.ignore_https_errors,
            is_offline: input.offline,
            deadline: input.deadline.as_deref(),
            browser_path: input.browser_path.as_deref(),
        };
        let mut visitor = Visitor::new(context, &project, &settings, &manner)?;
        let (opened, most) = (visitor.open(&url, false)?, input.max_controls.unwrap_or(USUAL_MOST_CONTROLS) as usize);
        let url = visitor.redactor.redact(opened.as_ref().map_or(&url, |shown| &shown.url).as_str());
        let mut document = InspectDocument {
            schema: InspectSchema::Current,
            url,
            testability: None,
            problem: None,
            controls: Vec::new(),
            not_inspected: 0,
        };
        document.problem = match opened {
            Ok(shown) => fill(&mut document, &mut visitor, most, settings.test_id_attribute())?.err().or(shown.problem),
            Err(problem) => Some(problem),
        };
        Ok(document)
    }
}

fn fill(
    document: &mut InspectDocument,
    visitor: &mut Visitor,
    most: usize,
    test_id_attribute: &str,
) -> Result<Result<()>> {
    let frames: Vec<Frame> = match visitor.ask(json!({ "do": "list-controls", "most": most }), TIME_TO_LIST)? {
        Ok(frames) => frames,
        Err(problem) => return Ok(Err(problem)),
    };
    if frames.first().is_none_or(|page| page.listing.is_none()) {
        return Ok(Err(Problem::new(
            "unresponsive",
            "The page's controls could not be read in time.",
            "Inspect a smaller page, or one that stays where it is.",
        )));
    }
    let holders: Vec<(usize, Candidates)> = frames
        .iter()
        .enumerate()
        .filter_map(|(at, it)| Some((at, Candidates::new(it.parent?, it.holder.as_ref()?))))
        .collect();
    let closeups = frames
        .iter()
        .enumerate()
        .flat_map(|(at, it)| it.listing.iter().flat_map(|it| &it.closeups).map(move |closeup| (at, closeup)));
    let controls: Vec<Candidates> =
        closeups.take(most).map(|(frame, closeup)| Candidates::new(frame, closeup)).collect();
    let wanted = holders.iter().map(|(_, holder)| holder).chain(&controls);
    let wanted: Vec<Value> = wanted
        .map(|it| json!({ "frame": it.frame, "path": it.closeup.control.element.path, "groups": it.groups }))
        .collect();
    let limit = visitor.time_for(TIME_TO_CHECK, 0.8);
    let mut checked = match visitor.ask::<Vec<Option<Vec<String>>>>(
        json!({ "do": "check-locators", "wanted": wanted, "limitMs": limit.as_millis() as u64 }),
        limit,
    )? {
        Ok(checked) => checked.into_iter(),
        Err(problem) => return Ok(Err(problem)),
    };

    // The way into each frame. A parent comes before its children.
    let mut ways: HashMap<usize, Option<RankedLocator>> = HashMap::from([(0, None)]);
    for ((frame, holder), found) in holders.iter().zip(checked.by_ref()) {
        let way = found.and_then(|found| found.into_iter().next()).zip(ways.get(&holder.frame));
        let way = way.map(|(locator, outer)| within(outer.as_ref(), holder.ranked(locator)));
        ways.extend(way.map(|way| (*frame, Some(way))));
    }
    for (control, found) in controls.iter().zip(checked) {
        let Some((found, way)) = found.zip(ways.get(&control.frame)) else { continue };
        let mut own: Vec<RankedLocator> = found.into_iter().map(|locator| control.ranked(locator)).collect();
        let (element, best) = (&control.closeup.control.element, own.iter().map(|it| it.stability).min());
        own.retain(|it| it.stability != Stability::Low || best == Some(Stability::Low));
        own.sort_by_key(|it| it.stability);
        // One with a secret taken out would match nothing.
        let locators = own
            .into_iter()
            .map(|it| within(way.as_ref(), it))
            .filter(|it| visitor.redactor.redact(&it.locator) == it.locator)
            .collect();
        document.controls.push(InspectedControl {
            role: if element.role.is_empty() { &element.tag } else { &element.role }.clone(),
            name: shorten(&visitor.redactor.redact(element.words()), 100),
            states: control.closeup.control.states.clone(),
            locators,
            help: advice(element, best, test_id_attribute),
        });
    }
    let total: usize = frames.iter().flat_map(|frame| &frame.listing).map(|listing| listing.total).sum();
    document.not_inspected = total - document.controls.len();
    let lacking = document.controls.iter().filter(|control| control.help.is_some()).count();
    document.testability =
        (total == 0 || !document.controls.is_empty()).then(|| Testability::of(lacking, document.controls.len()));
    Ok(Ok(()))
}

/// It lasts no longer than the locator of its frame.
fn within(frame: Option<&RankedLocator>, inner: RankedLocator) -> RankedLocator {
    let Some(frame) = frame else { return inner };
    let locator = format!("{}.contentFrame().{}", frame.locator, inner.locator);
    if frame.stability == Stability::Low && inner.stability != Stability::Low {
        RankedLocator { locator, stability: frame.stability, why: "Its frame has no lasting name. Give that a title." }
    } else {
        RankedLocator { locator, ..inner }
    }
}
