//! `heal --learn-from`: memory from a revision at which the tests still passed.

use truegreen_evidence::text::count;
use truegreen_evidence::{AppServer, Purpose, Result};
use truegreen_source::{Overlay, Workspace, git};

use super::inner::Inner;
use crate::memory::Learning;
use crate::revision::Revision;
use crate::run::Supervised;

pub fn learn(inner: &mut Inner, reference: &str) -> Result<()> {
    let Inner { context, project, .. } = *inner;
    let commit = git::resolve(&project.root, reference, "--learn-from")?;
    let Revision { project: then, suite, checkout } =
        Revision::check_out(project, inner.suite, reference, Some(&commit))?;
    checkout.borrow_packages()?;
    inner.note(format!("Learning from {reference}, in a checkout of its own."));
    let workspace = Workspace::new(&then.root, Overlay::new());
    let mut learning = Learning::thorough(context, &project.store, &then.root, inner.suite);
    let supervised =
        Supervised::new(context, &then, &suite, &workspace, inner.launch(&suite, &then)?, Purpose::Revision);
    let ran = inner.run(Supervised {
        store: &project.store,
        commit: Some(commit),
        locators: Some(&mut learning),
        ..supervised
    })?;

    let (learned, counts) = (learning.finish(), ran.verdict.counts);
    let mut note = format!("Learned {} from {}.", count(learned, "locator"), count(counts.passed, "passing test"));
    if let Some(line) = ran.verdict.failures.first().and_then(|failure| failure.message.lines().next()) {
        note += &format!(" Not all passed there: {line}");
    }
    if matches!(ran.app_server, AppServer::Reused | AppServer::External) {
        note += " That run did not start the app's server, so it saw whatever version is being served.";
    }
    inner.note(note);
    Ok(())
}
