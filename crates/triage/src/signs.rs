//! What stands out in a pack. Failures that show the same sign belong together.

use std::sync::LazyLock;

use regex::Regex;
use truegreen_evidence::FailureClass;
use truegreen_evidence::pack::{Pack, PackMessage, PackRequest, path_of, without_ids};
use truegreen_evidence::text::shorten;

use crate::{Case, Setting};

static LOGIN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(^|[/._#-])(log[-_]?(in|on)|sign[-_]?in|authorize|sso|sessions?/new)($|[/._?-])").expect("valid")
});
static PASSWORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?i)- '?textbox "[^"]*pass(word|code|phrase)"#).expect("valid"));
static LOCATOR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)(?:^Locator:\s+|- waiting for |violation: )((?:locator|getBy|frameLocator).*?\))(?: resolved to .*| to be \w+)?$").expect("valid")
});

#[derive(Default)]
pub struct Signs<'a> {
    /// The path of a login page that the test should have been past.
    pub login: Option<&'a str>,
    /// Each of these is new: no test that passed had it.
    pub server_error: Option<&'a PackRequest>,
    pub refused: Option<&'a PackRequest>,
    pub foreign_error: Option<&'a PackRequest>,
    pub uncaught: Option<&'a PackMessage>,
    pub waiting: Option<&'a PackRequest>,
}

fn is_held_at_a_login(case: &Case, pack: &Pack) -> Option<bool> {
    let page = pack.page.as_ref()?;
    let is_login = LOGIN.is_match(path_of(&page.url)) || page.tree.iter().any(|line| PASSWORD.is_match(line));
    let titles = || pack.steps.iter().rev().skip(1).map(|step| step.title.as_str());
    let went_there = titles().any(|title| title.starts_with("Navigate") && LOGIN.is_match(&title.replace('"', "")));
    let was_sent_there = LOGIN.is_match(path_of(&page.url)) && !went_there;
    let has_tried = titles().any(|title| title.starts_with("Fill"))
        && titles().take(1).any(|it| it.starts_with("Click") || it.starts_with("Press"));
    let is_lost =
        page.matches == Some(0) || ["toHaveURL", "waitForURL"].iter().any(|it| case.failure.message.contains(it));
    Some(is_login && is_lost && (was_sent_there || has_tried))
}

impl<'a> Signs<'a> {
    pub fn of(case: &Case<'a>, setting: &Setting) -> Self {
        let Some(pack) = case.pack.filter(|_| case.failure.class.is_an_answer()) else { return Self::default() };
        let is_new = |signature: String| !setting.tolerated.contains(&signature);
        let failed = || pack.requests.iter().filter(|it| it.has_failed() && !it.mocked && is_new(it.signature()));
        // A lost picture or font keeps no test from its end.
        let matters =
            |it: &&PackRequest| matches!(it.kind.as_str(), "document" | "fetch" | "xhr" | "script" | "request");
        let own = || failed().filter(matters).filter(|it| !it.third_party);
        Self {
            login: pack
                .page
                .as_ref()
                .filter(|_| is_held_at_a_login(case, pack) == Some(true))
                .map(|it| path_of(&it.url)),
            server_error: own().find(|it| it.status >= Some(500)),
            refused: own().find(|it| it.status < Some(500)),
            foreign_error: failed().filter(matters).find(|it| it.third_party),
            uncaught: pack.console.iter().find(|it| it.uncaught && is_new(it.signature())),
            waiting: pack.requests.iter().rfind(|it| it.is_waiting() && !it.third_party),
        }
    }

    fn shared_request(&self) -> Option<&PackRequest> {
        self.server_error.or(self.refused.filter(|it| matches!(it.status, Some(401 | 403))))
    }

    pub fn key(&self, case: &Case) -> String {
        let failure = case.failure;
        let page = case.pack.and_then(|pack| pack.page.as_ref()).filter(|page| page.matches == Some(0));
        let lost =
            locator(&failure.message).zip(page).map(|(it, page)| format!("{it} {}", without_ids(path_of(&page.url))));
        let place =
            failure.location.as_ref().filter(|_| failure.class.is_an_answer() || failure.class == FailureClass::Load);
        (self.login.map(|path| format!("login {}", without_ids(path))))
            .or(self.shared_request().map(PackRequest::signature))
            .or(self.uncaught.map(PackMessage::signature))
            .or(lost)
            .or(place.map(|at| format!("{:?} {at}", failure.class)))
            .unwrap_or_else(|| format!("{:?} {}", failure.class, without_ids(without_address(&failure.message))))
    }

    /// For a group of `size` failures that are like this one.
    pub fn headline(&self, case: &Case, size: usize) -> String {
        let shared = (self
            .login
            .filter(|_| size > 1)
            .map(|path| format!("The tests did not get past the login at {path}")))
        .or(self.shared_request().map(|it| format!("{} {} answered {}", it.method, path_of(&it.url), it.ending())))
        .or(self.uncaught.map(|it| format!("The page threw {}", it.text.lines().next().unwrap_or_default())));
        shorten(&shared.unwrap_or_else(|| summary(case)), 200)
    }
}

/// A server that is down is down for each page, and for each kind of call.
fn without_address(message: &str) -> &str {
    message.find("net::ERR_").map_or(message, |at| message[at..].split_whitespace().next().unwrap_or(message))
}

fn locator(message: &str) -> Option<&str> {
    Some(LOCATOR.captures(message)?.get(1)?.as_str())
}

fn summary(case: &Case) -> String {
    let message = &case.failure.message;
    let first = message.lines().find(|line| !line.trim().is_empty()).unwrap_or("It failed with no message");
    let first = first.trim().trim_start_matches("Error: ");
    let side = |name: &str| {
        let line = message.lines().take(12).find(|line| line.starts_with(name))?;
        Some(shorten(line.split_once(':')?.1.trim(), 60))
    };
    let matches = case.pack.and_then(|pack| pack.page.as_ref()?.matches);
    if let Some(line) = message.lines().take(12).find(|line| line.contains("pixels) are different")) {
        let pixels = line.split_whitespace().next().unwrap_or_default();
        return format!("{} differs from its snapshot in {pixels} pixels", locator(message).unwrap_or("The page"));
    }
    match (locator(message), side("Expected").zip(side("Received"))) {
        (Some(locator), _) if message.contains("strict mode violation") => {
            format!("{locator} finds more than one element")
        }
        (Some(locator), _) if matches == Some(0) || message.contains("element(s) not found") => {
            format!("{locator} finds nothing")
        }
        (locator, Some((expected, received))) => {
            let expected =
                if first.contains(".not.") { format!("not {}", expected.trim_start_matches("not ")) } else { expected };
            format!(
                "Expected {expected}, but got {received}{}",
                locator.map(|it| format!(" at {it}")).unwrap_or_default()
            )
        }
        (Some(locator), None) if case.failure.class == FailureClass::Locator => format!("{locator} could not be used"),
        (Some(locator), None) => format!("{first} at {locator}"),
        (None, None) => first.to_owned(),
    }
}
