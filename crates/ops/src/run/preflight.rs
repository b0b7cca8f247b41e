//! A run's readiness checks. They are made off the supervisor's thread, so that it still hears a deadline or a Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use truegreen_environment::{Blocker, Check, Environment, Readiness};
use truegreen_evidence::text::count;
use truegreen_evidence::{Fact, Failure, FailureClass, Level, Reason};
use truegreen_runner::Outset;
use url::Url;

use crate::{Context, Notice};

pub struct Preflight {
    environment: Arc<Environment>,
    applies_fixes: bool,
    /// Gives the blockers, and how many checks have to wait for the tests or the servers.
    making: Option<JoinHandle<(Vec<Blocker>, usize)>>,
    is_cancelled: Arc<AtomicBool>,
}

impl Preflight {
    pub fn new(environment: Arc<Environment>, applies_fixes: bool) -> Self {
        Self { environment, applies_fixes, making: None, is_cancelled: Arc::default() }
    }

    /// None while the checks are being made. Then what blocks the run, which may be nothing.
    pub fn facts(&mut self, context: &Context, outset: Outset) -> Option<Vec<Fact>> {
        if self.making.is_none() {
            self.making = Some(self.begin(context, outset));
        }
        let (blockers, waiting) = self.making.take_if(|making| making.is_finished())?.join().ok()?;
        let rest = if waiting > 0 {
            format!(" {} could not be made yet.", count(waiting, "more check"))
        } else {
            String::new()
        };
        let message = format!("No test was run, because {} failed.{rest}", count(blockers.len(), "readiness check"));
        let failure = Failure { test: None, class: FailureClass::Environment, message, location: None };
        let failure = (!blockers.is_empty()).then_some(Fact::RunFailure(failure));
        let reason = |Blocker { name, message, help, location }| {
            Reason::new("not-ready", Level::Block, message, help).at(location, &name)
        };
        Some(failure.into_iter().chain(blockers.into_iter().map(reason).map(Fact::Reason)).collect())
    }

    fn begin(&self, context: &Context, outset: Outset) -> JoinHandle<(Vec<Blocker>, usize)> {
        let (environment, is_cancelled) = (self.environment.clone(), self.is_cancelled.clone());
        let (notify, applies_fixes) = (context.notify.clone(), self.applies_fixes);
        std::thread::spawn(move || {
            let base = outset.base_url.and_then(|url| Url::parse(&url).ok());
            let readiness = Readiness {
                environment: &environment,
                variables: &outset.variables,
                base,
                is_cancelled: &is_cancelled,
            };
            let (early, mut late): (Vec<&Check>, Vec<&Check>) =
                environment.checks().iter().partition(|check| readiness.can_be_early(check, outset.has_servers));
            let fixing = |command: &str| notify(Notice::Note(format!("Running the fix `{command}`.")));
            let fixing = applies_fixes.then_some(&fixing as &dyn Fn(&str));
            let Some(tags) = &outset.tags else { return (readiness.blockers(&early, fixing), late.len()) };
            late.retain(|check| check.is_for(tags));
            (readiness.blockers(&late, fixing), 0)
        })
    }
}

impl Drop for Preflight {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::SeqCst);
        self.making.take().map(JoinHandle::join);
    }
}
