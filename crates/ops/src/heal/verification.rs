//! Tries the real edits in a clean run, while the user's files stay as they are.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use truegreen_evidence::text::{count, decode, shorten};
use truegreen_evidence::{IoContext, PlannedTest, Purpose, Reason, Result, TestId, TestResult, TestStatus};
use truegreen_heal::patch::FileEdit;
use truegreen_heal::{Ledger, Mend, Refusal, RefusalCode};
use truegreen_source::{Overlay, Workspace, is_script};
use truegreen_store::Store;

use super::inner::{Inner, Ran};
use super::probing::Findings;
use crate::run::Supervised;

/// How many runs back a test's last pass is looked for.
const RUNS_SEARCHED: usize = 20;

/// Leaves in the ledger only the mends that were verified together, and returns their edits.
pub fn verify(
    inner: &mut Inner,
    workspace: &Workspace,
    findings: &mut Findings,
    ledger: &mut Ledger,
) -> Result<Vec<FileEdit>> {
    let message = "This locator drifted, and is written in an installed package.";
    ledger.drop_mends(RefusalCode::ComputedLocator, message, |mend| {
        mend.splice.location.file.split('/').any(|name| name == "node_modules")
    });
    let message = "This locator drifted, and is written outside the project.";
    ledger.drop_mends(RefusalCode::ComputedLocator, message, |mend| {
        !inner.context.may_reach(&inner.project.root.join(&mend.splice.location.file))
    });
    let originals = originals(workspace, ledger);
    let mut whole_files = false;
    while !ledger.mends.is_empty() {
        let (files, overlay) = edited(ledger, &originals);
        let users = ledger.tests_to_verify();
        let tests: Vec<&PlannedTest> = users.iter().filter_map(|id| Some(&findings.tests.get(id)?.plan)).collect();
        let [mut launch, wider] =
            [whole_files, true].map(|whole| inner.launch_of(&tests, findings.plans(), workspace, whole));
        if let Ok(launch) = &mut launch {
            for (file, bytes) in &overlay {
                let path = inner.project.root.join(file);
                let real = dunce::canonicalize(&path).could_not("read", &path)?.to_string_lossy().into_owned();
                launch.overlay.insert(real, decode(bytes.as_deref().unwrap_or_default()).into_owned());
            }
        }
        let (launch, wider) = (launch?, wider?);
        let leaves_out_others =
            |test: &PlannedTest| !users.contains(&test.id) && tests.iter().any(|user| user.file == test.file);
        let could_widen = launch.args != wider.args && findings.plans().any(leaves_out_others);

        inner.note(format!("Verifying {} with {}.", count(ledger.mends.len(), "edit"), count(tests.len(), "test")));
        let edited_source = Workspace::new(&inner.project.root, overlay);
        let ran = inner.run(Supervised::new(
            inner.context,
            inner.project,
            inner.suite,
            &edited_source,
            launch,
            Purpose::Verification,
        ))?;
        let doubt = new_doubt_of_run(&ran, findings);
        findings.is_void |= ran.is_void;
        if findings.is_void {
            findings.take_whole(&ran);
            ledger.mends.clear();
            break;
        }
        if let Some(doubt) = doubt {
            ledger.drop_mends(
                RefusalCode::NotVerified,
                &format!("The run with this edit gave no answer. {doubt}"),
                |_| true,
            );
            break;
        }
        let faults = faults(&ran, findings, &inner.project.store, workspace, ledger);
        if faults.is_empty() {
            for result in ran.verdict.tests.into_iter().filter(|result| users.contains(&result.id)) {
                findings.tests.entry(result.id.clone()).and_modify(|test| test.result = result);
            }
            return Ok(files);
        }
        // A test may lean on those before it in its file without saying so.
        if could_widen && ran.verdict.counts.failed > 0 {
            whole_files = true;
        } else {
            ledger.refuse(faults);
        }
    }
    Ok(Vec::new())
}

/// The edited files as they were when the edits were worked out. The mends of any other are dropped.
fn originals(workspace: &Workspace, ledger: &mut Ledger) -> BTreeMap<String, Vec<u8>> {
    let read = |file: &String| {
        let bytes = workspace.bytes(file)?;
        // A goal's recording or a case is no module. Its edits must fit where they were found.
        let fits =
            |mend: &Mend| mend.splice.location.file != *file || decode(&bytes).get(mend.splice.range.clone()).is_some();
        let is_as_read = match is_script(file) {
            true => decode(&bytes) == workspace.module(file).ok()?.text(),
            false if file.ends_with(".py") => decode(&bytes) == workspace.python(file)?.text,
            false => ledger.mends.iter().all(fits),
        };
        is_as_read.then(|| (file.clone(), bytes))
    };
    let originals: BTreeMap<String, Vec<u8>> =
        ledger.mends.iter().filter_map(|mend| read(&mend.splice.location.file)).collect();
    let is_utf_16 =
        |file: &String| originals.get(file).is_some_and(|it| matches!(it[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]));
    let message = "This locator drifted, in a file that is UTF-16. Save it as UTF-8, and heal again.";
    ledger.drop_mends(RefusalCode::ComputedLocator, message, |mend| is_utf_16(&mend.splice.location.file));
    let message = "This locator drifted, and its file changed during the heal.";
    ledger.drop_mends(RefusalCode::FileChanged, message, |mend| !originals.contains_key(&mend.splice.location.file));
    originals
}

fn edited(ledger: &Ledger, originals: &BTreeMap<String, Vec<u8>>) -> (Vec<FileEdit>, Overlay) {
    let edit = |(file, bytes): (&String, &Vec<u8>)| {
        let mends = ledger.mends.iter().filter(|mend| mend.splice.location.file == *file);
        let splices: Vec<_> = mends.map(|mend| (mend.id(), &mend.splice)).collect();
        let edit = (!splices.is_empty()).then(|| FileEdit::new(file, bytes, splices))?;
        let new = edit.place(bytes)?.with(|_| true);
        Some((edit, (file.clone(), Some(new))))
    };
    originals.iter().filter_map(edit).unzip()
}

/// What went wrong with the run as a whole, and had not with the probes.
fn new_doubt_of_run(ran: &Ran, findings: &Findings) -> Option<String> {
    let failure =
        ran.verdict.failures.iter().find(|failure| failure.test.is_none() && !findings.failures.contains(failure));
    let is_new = |reason: &&Reason| {
        reason.test.is_none() && reason.blocks() && !findings.reasons.iter().any(|known| known.code == reason.code)
    };
    let message = failure.map(|failure| &failure.message).or(ran
        .verdict
        .reasons
        .iter()
        .find(is_new)
        .map(|reason| &reason.message));
    message.map(|message| gist(message))
}

fn gist(message: &str) -> String {
    let lines = message.lines().map(str::trim).take_while(|line| !line.starts_with("Call log:"));
    shorten(&lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" · "), 300)
}

/// The codes of each test's reasons when it last passed. A probe cannot tell these, since it had the repair too.
fn codes_when_last_green(store: &Store, mut tests: HashSet<&TestId>) -> HashMap<TestId, BTreeSet<String>> {
    let mut codes = HashMap::new();
    let history = if tests.is_empty() { Vec::new() } else { store.history().unwrap_or_default() };
    for run in history.iter().take(RUNS_SEARCHED).filter_map(|run| store.examine(&run.run_id).ok()) {
        let verdict = run.verdict();
        for test in verdict.tests.iter().filter(|test| test.status.is_pass() && tests.remove(&test.id)) {
            let own = verdict.reasons.iter().filter(|reason| reason.test.as_ref() == Some(&test.id));
            codes.insert(test.id.clone(), own.map(|reason| reason.code.clone()).collect());
        }
        if tests.is_empty() {
            break;
        }
    }
    codes
}

/// Each names a test that some mend counts among its own, so refusing them drops at least one mend.
fn faults(ran: &Ran, findings: &Findings, store: &Store, workspace: &Workspace, ledger: &mut Ledger) -> Vec<Refusal> {
    let results: HashMap<&TestId, &TestResult> = ran.verdict.tests.iter().map(|test| (&test.id, test)).collect();
    // A test that passed until the edits came depends on one of those in its reach, though no probe saw how.
    for (id, test) in findings.tests.iter().filter(|(id, test)| {
        test.result.status.is_pass() && results.get(id).is_some_and(|now| now.status == TestStatus::Failed)
    }) {
        if !ledger.mends.iter().any(|mend| mend.tests.contains(id)) {
            let reach = workspace.reach(&test.plan.file);
            for mend in ledger.mends.iter_mut().filter(|mend| reach.contains(mend.splice.location.file.as_str())) {
                mend.tests.insert(id.clone());
            }
        }
    }
    let blocked = ran.verdict.reasons.iter().filter(|reason| reason.blocks()).filter_map(|reason| reason.test.as_ref());
    let earlier = codes_when_last_green(store, blocked.collect());
    let fault = |id: TestId| {
        let before = findings.tests.get(&id)?;
        let is_new = |reason: &&Reason| match earlier.get(&id).filter(|_| reason.blocks()) {
            Some(codes) => !codes.contains(&reason.code),
            None => !before.reasons.iter().any(|known| known.code == reason.code),
        };
        let reason = ran.verdict.reasons.iter().filter(|reason| reason.test.as_ref() == Some(&id)).find(is_new);
        let failure = ran.verdict.failures.iter().find(|failure| failure.test.as_ref() == Some(&id));
        let (message, location) = match (failure, reason, results.get(&id).map(|now| now.status)) {
            (Some(failure), ..) => {
                (format!("With the edit, this test fails. {}", gist(&failure.message)), &failure.location)
            }
            (_, Some(reason), _) => (
                format!("With the edit, this test gets the reason {}. {}", reason.code, reason.message),
                &reason.location,
            ),
            (.., Some(TestStatus::Passed)) => return None,
            (.., Some(TestStatus::Skipped))
                if ledger.mends.iter().all(|mend| !mend.needed_by.contains(&id))
                    && before.result.status == TestStatus::Skipped =>
            {
                return None;
            }
            _ => ("With the edit, this test did not run to a pass.".to_owned(), &None),
        };
        Some(
            Refusal::new(RefusalCode::NotVerified, message)
                .of(&id, location.clone().or(Some(before.plan.location.clone()))),
        )
    };
    ledger.tests_to_verify().into_iter().filter_map(fault).collect()
}
