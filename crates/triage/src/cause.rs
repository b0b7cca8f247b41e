//! From one failure to its cause.

use truegreen_evidence::Cause::{self, Drift, Environment, Flaky, ProductBug, TestBug, Undecided};
use truegreen_evidence::Confidence::{self, High, Low, Medium};
use truegreen_evidence::pack::PackRequest;
use truegreen_evidence::text::{shorten, some_of};
use truegreen_evidence::{FailureClass, Ground, RunId};

use crate::signs::Signs;
use crate::{Case, Changes, Diagnosis, Finding, Rerun, Setting};

const MEND_THE_APP: &str = "Mend the app. Change the test only if this behaviour is meant to change.";
const MEND_THE_TEST: &str = "Mend the test, and keep what it checks.";
const A_PASS: &str = "A run in which this test passed, to compare with.";

/// No change of the app makes a test fail with these.
const OWN_MISTAKES: [&str; 8] = [
    "ReferenceError",
    "SyntaxError",
    "while parsing css selector",
    "while parsing selector",
    "is not a valid XPath",
    "snapshot doesn't exist",
    "can be only used with",
    "Cannot navigate to invalid URL",
];

pub struct Judgement {
    pub cause: Cause,
    pub confidence: Confidence,
    pub help: String,
    pub because: Vec<Ground>,
    pub missing: Vec<String>,
    pub heal: Option<RunId>,
}

fn found(cause: Cause, confidence: Confidence, help: &str) -> Judgement {
    Judgement { cause, confidence, help: help.to_owned(), because: Vec::new(), missing: Vec::new(), heal: None }
}

impl Judgement {
    fn because(mut self, evidence: &str, message: impl Into<String>) -> Self {
        self.because.push(Ground { evidence: evidence.to_owned(), message: message.into() });
        self
    }

    fn missing(mut self, what: &str) -> Self {
        self.missing.push(what.to_owned());
        self
    }

    fn citing(self, request: Option<&PackRequest>) -> Self {
        request.into_iter().fold(self, |it, request| it.because(&request.id, request.to_words()))
    }
}

pub fn judge(case: &Case, rerun: Option<&Rerun>, signs: &Signs, setting: &Setting) -> Judgement {
    let pass = match (case.passed_on_retry, &case.passed_later, rerun) {
        (true, ..) => Some(("history", "It passed on a retry.".to_owned())),
        (_, Some(run), _) => Some(("history", format!("It passed in the later run {run}, on the same source."))),
        (.., Some(Rerun::Passed)) => Some(("rerun", "It passed when it was run again, with no change.".to_owned())),
        _ => None,
    };
    let mut judgement = match (case.failure.class, pass) {
        (FailureClass::Environment, _) => found(
            Environment,
            High,
            "Start or mend what the tests need, and leave them as they are. `truegreen doctor` checks the set-up.",
        )
        .because("error", "The browser, a server or a provider was not there to be used."),
        (FailureClass::Load, _) => found(TestBug, High, "Mend the file so that it loads.")
            .because("error", "A spec or the config could not be loaded."),
        (_, Some((evidence, pass))) => of_a_passing_test(signs).because(evidence, pass),
        (FailureClass::Crash, _) => found(
            Undecided,
            Low,
            "Read what it printed, with `truegreen result --logs`, and check the machine's memory.",
        )
        .because("error", "A worker or a browser ended by itself.")
        .missing("What ended it: the test's own code, the page, or the machine."),
        _ => of_an_answer(case, rerun, signs, setting),
    };
    judgement = judgement.citing(signs.server_error).citing(signs.refused);
    if let Some(error) = signs.uncaught {
        judgement = judgement.because(&error.id, format!("The page threw {}", shorten(&error.text, 200)));
    }
    if let Some(path) = signs.login.filter(|_| judgement.cause != Drift) {
        judgement = judgement.because("tree", format!("The page was still the login, at {path}."));
    }
    match since(case) {
        Some(words) if judgement.cause != Flaky => judgement.because("history", words),
        _ => judgement,
    }
}

fn since(case: &Case) -> Option<String> {
    let last = case.last_pass.as_ref()?;
    let changed = match &last.changes {
        None => "What changed since is no longer known".to_owned(),
        Some(Changes { of_the_app, of_the_test }) => match [&of_the_app[..], of_the_test].concat() {
            files if files.is_empty() => "No file that it rests on has changed since".to_owned(),
            files => format!("Changed since: {}", some_of(&files)),
        },
    };
    Some(format!("It last passed in run {}. {changed}.", last.run))
}

fn is_of_a_gateway(request: &PackRequest) -> bool {
    matches!(request.status, Some(502..=504))
}

/// A new error of the app is a bug, however a rerun would go.
pub fn is_settled(case: &Case, signs: &Signs) -> bool {
    signs.server_error.is_some_and(|it| !is_of_a_gateway(it)) || (signs.uncaught.is_some() && case.last_pass.is_some())
}

/// An error of the app is one, even if it does not come each time.
fn of_a_passing_test(signs: &Signs) -> Judgement {
    match signs.server_error {
        Some(request) if is_of_a_gateway(request) => {
            found(Environment, Medium, "Find out why the server was away for a time.")
        }
        None if signs.uncaught.is_none() => found(
            Flaky,
            High,
            "Find what it races with, or which test changes its data. `truegreen history --flaky` shows how often it fails.",
        ),
        _ => found(ProductBug, Medium, "The app fails only at times. Mend it, and add no retry."),
    }
}

fn of_an_answer(case: &Case, rerun: Option<&Rerun>, signs: &Signs, setting: &Setting) -> Judgement {
    let (message, has_passed) = (&case.failure.message, case.last_pass.is_some());
    let changes = case.last_pass.as_ref().and_then(|last| last.changes.as_ref());
    let is_app_unchanged = changes.is_some_and(|it| it.of_the_app.is_empty());
    let is_test_changed = changes.is_some_and(|it| !it.of_the_test.is_empty());
    let first_line = message.lines().next().unwrap_or_default();

    if OWN_MISTAKES.iter().any(|mistake| first_line.contains(mistake))
        && !first_line.contains("JSON")
        && !first_line.contains(".evaluate")
    {
        return found(TestBug, High, MEND_THE_TEST).because("error", "The mistake is in the test's own code.");
    }
    if is_app_unchanged && !is_test_changed {
        let away = signs.server_error.filter(|it| is_of_a_gateway(it) && setting.is_app_elsewhere);
        if away.is_some() || (signs.foreign_error.is_some() && signs.server_error.is_none()) {
            return found(Environment, Medium, "Bring that service back, or route around it in the tests.")
                .citing(signs.foreign_error);
        }
    }
    if signs.server_error.is_some() || (signs.uncaught.is_some() && has_passed) {
        return found(ProductBug, if has_passed { High } else { Medium }, MEND_THE_APP);
    }
    let (evidence, Diagnosis { finding, message: diagnosis }) = match rerun {
        Some(Rerun::Repaired { .. }) if signs.uncaught.is_some() => {
            return found(Undecided, Low, "Look at the page's error first. `truegreen heal` then repairs the locator.")
                .because("rerun", "It passes with a repaired locator.")
                .missing("A run in which this test passed, to show whether the page's error is new.");
        }
        Some(Rerun::Repaired { heal, edits }) => {
            let help = format!("Read the edits, and add `--yes` to apply them: `truegreen heal --from {heal}`");
            let drift =
                Judgement { heal: Some(heal.clone()), ..found(Drift, if has_passed { High } else { Medium }, &help) };
            return edits.iter().fold(drift, |it, edit| it.because("rerun", format!("It passes with {edit}")));
        }
        Some(Rerun::Failed(diagnosis)) => ("rerun", diagnosis),
        Some(Rerun::Passed) | None => ("error", &case.diagnosis),
    };
    let judgement = match finding {
        _ if is_app_unchanged && is_test_changed => found(TestBug, if setting.is_app_elsewhere { Low } else { Medium }, MEND_THE_TEST)
            .missing("Whether the changed test asks for what the app has yet to do."),
        Finding::Renamed => found(Drift, Medium, "`truegreen heal` says what to change, and why it does not do so itself."),
        Finding::Broken if has_passed => found(ProductBug, if rerun.is_some() { High } else { Medium }, MEND_THE_APP),
        Finding::Broken => found(ProductBug, Low, MEND_THE_APP).missing(A_PASS),
        _ if signs.uncaught.is_some() || (signs.login.is_some() && signs.refused.is_some()) => found(ProductBug, Low, MEND_THE_APP),
        Finding::Lost if rerun.is_none() => found(Undecided, Low, &setting.how_to_rerun)
            .missing("A rerun, to tell an element that was renamed from one that is gone."),
        Finding::Lost if has_passed => found(ProductBug, Medium, MEND_THE_APP).citing(signs.waiting),
        Finding::Lost => found(Undecided, Low, "Compare the locator with the page in the pack. `truegreen heal --learn-from REF` learns from a revision that passed.")
            .missing(A_PASS),
        Finding::Nothing if signs.waiting.is_some() => found(ProductBug, Low, "Find out why that request gets no answer.").citing(signs.waiting),
        Finding::Nothing if has_passed && !is_app_unchanged && !is_test_changed => found(ProductBug, Low, MEND_THE_APP),
        Finding::Nothing if first_line.starts_with("TypeError") && !has_passed => found(TestBug, Low, MEND_THE_TEST).missing(A_PASS),
        Finding::Nothing => found(Undecided, Low, "Read its steps with `truegreen result --test`, to see where it stood.")
            .missing(if has_passed { "What changed outside the source: data, the date or a service." } else { A_PASS }),
    };
    judgement.because(evidence, diagnosis)
}
