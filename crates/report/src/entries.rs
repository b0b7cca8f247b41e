//! The tests as the exports tell them. Their formats know no `unproven`, so it is told as a test that broke.

use truegreen_evidence::gate::{GateOutcome, Weight};
use truegreen_evidence::pack::Pack;
use truegreen_evidence::text::{printable, safe, shorten, word};
use truegreen_evidence::{Location, Outcome, Reason, TestStatus};

use crate::{Dossier, Standing, Test};

const TOKENS_OF_A_PACK: usize = 1_400;
const MOST_GATE_REASONS: usize = 100;

pub struct Entry<'a> {
    /// None for the entries that stand for the run as a whole, and for the gate.
    pub test: Option<&'a Test>,
    pub id: String,
    pub title: String,
    pub file: String,
    pub project: String,
    pub standing: Standing,
    pub duration_ms: u64,
    pub trouble: Option<Trouble>,
    pub pack: Option<Pack>,
}

#[derive(Clone)]
pub struct Trouble {
    /// A failure's class, or a reason's code.
    pub code: String,
    pub message: String,
    pub details: String,
    pub location: Option<Location>,
}

impl Trouble {
    fn new(code: String, text: &str, location: Option<&Location>) -> Self {
        let message = safe(&shorten(text.trim().lines().next().unwrap_or_default(), 300));
        let place = location.map(|at| format!("\n  at {}", safe(&at.to_string()))).unwrap_or_default();
        Self { code, message, details: printable(text) + &place, location: location.cloned() }
    }

    fn of_reason(reason: &Reason) -> Self {
        Self::new(reason.code.clone(), &format!("{}\n{}", reason.message, reason.help), reason.location.as_ref())
    }

    /// The first, with the details of all.
    fn joined(troubles: Vec<Self>, standing: Standing) -> Option<Self> {
        let details = troubles.iter().map(|it| it.details.as_str()).collect::<Vec<_>>().join("\n\n");
        let first = troubles.into_iter().next()?;
        let message = if standing == Standing::Unproven {
            format!("Unproven ({}): {}", first.code, first.message)
        } else {
            first.message
        };
        Some(Self { message, details, ..first })
    }
}

impl Dossier<'_> {
    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.entry_of_run()
            .into_iter()
            .chain(self.entry_of_gate())
            .chain(self.tests.iter().map(|test| self.entry_of(test)))
    }

    fn entry_of<'a>(&self, test: &'a Test) -> Entry<'a> {
        let (standing, pack) = (test.standing(), (self.pack)(&test.plan.id));
        let failure = test.failure.as_ref().map(|failure| {
            let trouble = Trouble::new(word(failure.class), &failure.message, failure.location.as_ref());
            let told = pack.as_ref().filter(|pack| pack.error.is_some());
            let words = told.map(|pack| pack.fitted(TOKENS_OF_A_PACK).to_words(&self.heading.folder));
            let place = failure.location.as_ref().map(|at| format!("{}\n", safe(&at.to_string()))).unwrap_or_default();
            Trouble { details: words.map_or(trouble.details, |words| place + &words), ..trouble }
        });
        let unfinished = match test.result.status {
            TestStatus::Interrupted => Some("The test was interrupted."),
            TestStatus::NotRun => Some("The test did not run."),
            _ => None,
        };
        let unfinished = unfinished.map(|text| Trouble::new(word(test.result.status), text, None));
        let reasons = test.reasons.iter().filter(|it| it.blocks()).map(Trouble::of_reason);
        let mut troubles: Vec<Trouble> = unfinished.into_iter().chain(reasons).collect();
        let place = if test.result.status == TestStatus::Failed { 0 } else { troubles.len() };
        troubles.splice(place..place, failure);
        Entry {
            test: Some(test),
            id: test.plan.id.to_string(),
            title: safe(&test.result.title),
            file: safe(&test.plan.file),
            project: safe(&test.plan.project),
            standing,
            duration_ms: test.result.duration_ms,
            trouble: Trouble::joined(troubles, standing),
            pack,
        }
    }

    fn entry_of_gate(&self) -> Option<Entry<'_>> {
        let answer = &self.gate.as_ref()?.answer;
        let standing = match answer.outcome {
            GateOutcome::NotReady => Standing::Failed,
            GateOutcome::Waiting => Standing::Unproven,
            GateOutcome::ReadyWithRisks | GateOutcome::Ready => Standing::Passed,
        };
        let heavy = answer.reasons.iter().filter(|it| it.weight != Weight::Allow).take(MOST_GATE_REASONS);
        let details: String = heavy.map(|it| format!("\n{} ({}): {}", it.code, word(it.weight), it.message)).collect();
        let trouble = Trouble::new(
            word(answer.outcome),
            &format!("{}: {}{details}", word(answer.outcome), answer.summary()),
            None,
        );
        Some(Entry {
            test: None,
            id: "gate".into(),
            title: "The release gate".into(),
            file: "truegreen".into(),
            project: String::new(),
            standing,
            duration_ms: 0,
            trouble: (answer.outcome != GateOutcome::Ready).then_some(trouble),
            pack: None,
        })
    }

    /// Without it, a run whose tests all passed would look green whatever else went wrong.
    fn entry_of_run(&self) -> Option<Entry<'_>> {
        let failures = self.failures.iter().map(|it| Trouble::new(word(it.class), &it.message, it.location.as_ref()));
        let troubles = failures.chain(self.reasons.iter().filter(|it| it.blocks()).map(Trouble::of_reason)).collect();
        Some(Entry {
            test: None,
            id: "run".into(),
            title: "The run as a whole".into(),
            file: "truegreen".into(),
            project: String::new(),
            standing: Standing::Unproven,
            duration_ms: 0,
            trouble: Some(
                Trouble::joined(troubles, Standing::Unproven).filter(|_| self.heading.outcome != Outcome::Passed)?,
            ),
            pack: None,
        })
    }
}

impl Entry<'_> {
    pub fn pictures(&self) -> impl Iterator<Item = &String> {
        self.pack.iter().flat_map(Pack::files)
    }

    pub fn warnings(&self) -> impl Iterator<Item = &Reason> {
        self.test.into_iter().flat_map(|test| &test.reasons).filter(|reason| !reason.blocks())
    }
}
