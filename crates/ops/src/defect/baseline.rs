//! A defect's tests as they were when they failed, so that a retest can tell whether they were weakened.
//! This is a stored format: add, never change.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use truegreen_assess::since::weakenings_of_tests;
use truegreen_assess::{EXPECTATION_CHANGED, PASSES_BY_EDIT, SNAPSHOT_CHANGED, may_hold_tests};
use truegreen_evidence::pack::Pack;
use truegreen_evidence::paths::relative;
use truegreen_evidence::text::some_of;
use truegreen_evidence::{Digest, Level, Location, PlannedTest, Problem, Purpose, Reason, Result, TestId, TestStatus};
use truegreen_gate::{read_json, to_json};
use truegreen_source::{Import, Overlay, Workspace, is_snapshot};
use truegreen_store::Examined;

use crate::project::Project;
use crate::run::{Supervised, narrow};
use crate::suite::Suite;
use crate::{Context, Notice};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Baseline {
    /// Where each is declared.
    tests: BTreeMap<TestId, Location>,
    /// The specs and what they import, with secrets hidden.
    files: BTreeMap<String, String>,
    /// The snapshots that they failed against, and the data that they import.
    data: BTreeMap<String, Digest>,
}

/// Tests that joined later have their own.
#[derive(Serialize, Deserialize)]
struct Baselines {
    version: u32,
    baselines: Vec<Baseline>,
}

fn beside(defect_file: &str) -> String {
    format!("{}.tests.json", defect_file.trim_end_matches(".json"))
}

fn text_now(context: &Context, project: &Project, file: &str) -> Option<String> {
    let bytes = std::fs::read(project.root.join(file)).ok().filter(|_| context.may_reach(&project.root.join(file)))?;
    Some(context.redactor().hide_known_values(&truegreen_evidence::text::decode(&bytes)))
}

/// Git may give a text other line ends on another machine.
fn digest_now(project: &Project, file: &str) -> Digest {
    let bytes = std::fs::read(project.root.join(file)).unwrap_or_default();
    std::str::from_utf8(&bytes).map_or_else(|_| Digest::of(&bytes), |text| Digest::of_parts(text.lines()))
}

fn is_of_the_tests(file: &str, text: &str) -> bool {
    may_hold_tests(file)
        || ["playwright", ".getBy", ".locator(", "page.goto(", "page.route("].iter().any(|sign| text.contains(sign))
}

/// What only the tests import. A fix may well change what the app imports.
fn imported_data(project: &Project, workspace: &Workspace, files: &[&str]) -> BTreeSet<String> {
    let (mut of_tests, mut of_app) = (BTreeSet::new(), BTreeSet::new());
    for module in files.iter().filter_map(|file| workspace.module(file).ok()) {
        let is_data = |it: &&str| it.starts_with('.') && matches!(workspace.import(module, it), Import::Data);
        let paths = module
            .specifiers()
            .filter(is_data)
            .filter_map(|it| dunce::canonicalize(project.root.join(&module.file).with_file_name(".").join(it)).ok());
        let owner = if is_of_the_tests(&module.file, module.text()) { &mut of_tests } else { &mut of_app };
        owner.extend(paths.map(|path| relative(&path, &project.root)));
    }
    &of_tests - &of_app
}

impl Baseline {
    pub fn take(
        context: &Context,
        project: &Project,
        run: &Examined,
        tests: &[&PlannedTest],
        packs: &[Pack],
    ) -> Result<Self> {
        let workspace = Workspace::new(&project.root, Overlay::new());
        let mut files =
            Vec::from_iter(workspace.reach_of(tests.iter().flat_map(|it| [it.file.as_str(), &it.location.file])));
        files.sort_unstable();
        let (now, then) = (project.source()?, run.tally.start.as_ref().map(|start| &start.source));
        let earlier = then
            .and_then(|digest| if *digest == now.digest() { Some(now.clone()) } else { project.earlier_tree(digest) });
        let has_changed =
            |file: &&str| earlier.as_ref().is_none_or(|earlier| earlier.files.get(*file) != now.files.get(*file));
        let changed: Vec<&str> = tests
            .iter()
            .map(|it| it.file.as_str())
            .filter(|it| !files.contains(it))
            .chain(files.iter().copied())
            .filter(has_changed)
            .collect();
        if !changed.is_empty() {
            let message = format!("The tests may have changed since run {}: {}.", run.id, some_of(&changed));
            return Err(Problem::new(
                "source-changed",
                message,
                "A defect keeps the test as it failed. Run it again, then open the defect.",
            ));
        }
        let mut data = imported_data(project, &workspace, &files);
        data.extend(packs.iter().flat_map(|pack| &pack.comparisons).filter_map(|it| it.baseline.clone()));
        Ok(Self {
            tests: tests.iter().map(|it| (it.id.clone(), it.location.clone())).collect(),
            files: files
                .into_iter()
                .filter_map(|file| Some((file.to_owned(), text_now(context, project, file)?)))
                .collect(),
            data: data.into_iter().map(|file| (file.clone(), digest_now(project, &file))).collect(),
        })
    }

    fn all(project: &Project, defect_file: &str) -> Result<Vec<Self>> {
        match project.root.join(beside(defect_file)).exists() {
            true => read_json::<Baselines>(&project.root, beside(defect_file), "defect").map(|it| it.content.baselines),
            false => Ok(Vec::new()),
        }
    }

    /// A test that is there already stays as it was, or opening again would be a way to weaken it. With `is_afresh`,
    /// as for a defect that had been closed, it is replaced.
    pub fn keep(mut self, project: &Project, defect_file: &str, is_afresh: bool) -> Result<()> {
        let mut baselines = Self::all(project, defect_file)?;
        if is_afresh {
            baselines.iter_mut().for_each(|old| old.tests.retain(|id, _| !self.tests.contains_key(id)));
        }
        self.tests.retain(|id, _| !baselines.iter().any(|old| old.tests.contains_key(id)));
        baselines.push(self);
        baselines.retain(|it| !it.tests.is_empty());
        project.write_shared(&beside(defect_file), &to_json(&Baselines { version: VERSION, baselines })).map(drop)
    }

    /// The tests' own files that read otherwise now, as they were. The app's code, which a spec may import, is not among them.
    fn edited(&self, context: &Context, project: &Project) -> Vec<(&String, &String, String)> {
        let own = self.files.iter().filter(|(file, text)| is_of_the_tests(file, text));
        let with_now = own.map(|(file, old)| (file, old, text_now(context, project, file).unwrap_or_default()));
        with_now.filter(|(_, old, now)| !old.lines().eq(now.lines())).collect()
    }

    /// Holds if the tests, once edited, pass only as they are now.
    fn by_edit(&self, context: &Context, project: &Project) -> Option<Reason> {
        let edited = self.edited(context, project);
        let names: Vec<&String> = edited.iter().map(|it| it.0).collect();
        let message = format!("The test passes, but not as it was when it failed. Edited since: {}.", some_of(&names));
        let state = Digest::of_parts(edited.iter().flat_map(|(_, old, now)| old.lines().chain(now.lines())));
        Some(PASSES_BY_EDIT.reason(message).at(Location::start_of(names.first()?), state.short()))
    }

    /// What reading them shows. Another expected value counts too.
    fn weakenings(&self, context: &Context, project: &Project) -> Vec<Reason> {
        let workspace = |text: &dyn Fn(&String, &String) -> Option<String>| {
            let files = self.files.iter().map(|(file, old)| (file.clone(), text(file, old).map(String::into_bytes)));
            Workspace::new(&project.root, files.collect())
        };
        let (before, now) =
            (workspace(&|_, old| Some(old.clone())), workspace(&|file, _| text_now(context, project, file)));
        let mut reasons = weakenings_of_tests(&before, &now, &Vec::from_iter(self.tests.values().cloned()));
        reasons.retain(|it| it.code != "retries-raised");
        // A person accepts the edit as a whole, and once.
        if let Some(edit) = self.by_edit(context, project) {
            reasons.iter_mut().for_each(|reason| reason.id.clone_from(&edit.id));
        }
        for (file, digest) in &self.data {
            let now = digest_now(project, file);
            let rule = if is_snapshot(file) { &SNAPSHOT_CHANGED } else { &EXPECTATION_CHANGED };
            let reason = rule.reason(format!("{file}, which the test failed against, has changed."));
            reasons.extend((now != *digest).then(|| reason.at(Location::start_of(file), now.short())));
        }
        reasons
    }

    /// What a person has not accepted, each as a block.
    fn unaccepted(project: &Project, reasons: impl IntoIterator<Item = Reason>) -> Result<Vec<Reason>> {
        let accepted = project.accepted()?;
        let block = |it: Reason| {
            let help = format!(
                "Put the test back as it failed. If the change is right, a person can `truegreen accept {}`.",
                &it.id[..8]
            );
            Reason { level: Level::Block, help, ..it }
        };
        Ok(reasons
            .into_iter()
            .filter(|it| !accepted.reasons.iter().any(|known| known.id == it.id))
            .map(block)
            .collect())
    }

    /// What keeps a retest of these tests from being worth running.
    pub fn obstacles(
        context: &Context,
        project: &Project,
        defect_file: &str,
        tests: &[&TestId],
    ) -> Result<Vec<Reason>> {
        let all = Self::all(project, defect_file)?;
        if !tests.iter().all(|id| all.iter().any(|it| it.tests.contains_key(id))) {
            let message = format!(
                "{} lacks the tests as they failed, so nothing shows that they are unweakened.",
                beside(defect_file)
            );
            return Ok(vec![
                Reason::new("no-baseline", Level::Block, message, "Restore it from git.")
                    .at(Location::start_of(defect_file), ""),
            ]);
        }
        Self::unaccepted(project, all.iter().flat_map(|it| it.weakenings(context, project)))
    }

    /// Those whose tests were edited, each with the reason that holds unless they also pass as they were.
    pub fn with_edits(context: &Context, project: &Project, defect_file: &str) -> Result<Vec<(Self, Reason)>> {
        let mut found = Vec::new();
        for baseline in Self::all(project, defect_file)? {
            let reason = Self::unaccepted(project, baseline.by_edit(context, project))?.pop();
            found.extend(reason.map(|reason| (baseline, reason)));
        }
        Ok(found)
    }

    /// Runs them as they were against the app as it is, in the way of the run that has just passed. No reading of the
    /// source could tell every mock, dropped action or other input from a harmless edit.
    pub fn still_passes(&self, context: &Context, project: &Project, passed: &Examined) -> Result<bool> {
        let Some(start) = &passed.tally.start else { return Ok(false) };
        let as_it_was = |(id, at): (&TestId, &Location)| {
            Some(PlannedTest { location: at.clone(), ..passed.tally.planned(id)?.clone() })
        };
        let tests: Vec<PlannedTest> = self.tests.iter().filter_map(as_it_was).collect();
        if tests.is_empty() {
            return Ok(true);
        }
        let suite = Suite::at(project, &start.suite.config, Some(&start.suite.name))?
            .under(project, start.suite.profile.as_deref())?;
        let (mut launch, mut overlay) = (suite.launch(context, project)?, Overlay::new());
        launch.browser_path = start.browser_path.as_ref().map(Into::into);
        for (file, old, _) in self.edited(context, project) {
            let Ok(real) = dunce::canonicalize(project.root.join(file)) else { continue };
            launch.overlay.insert(real.to_string_lossy().into_owned(), old.clone());
            overlay.insert(file.clone(), Some(old.clone().into_bytes()));
        }
        let workspace = Workspace::new(&project.root, overlay);
        narrow(&mut launch, &Vec::from_iter(&tests), passed.tally.plan(), &workspace, false);
        (context.notify)(Notice::Note("The test was edited since it failed, so it runs as it was too.".into()));
        let run = Supervised::new(context, project, &suite, &workspace, launch, Purpose::Verification).run()?;
        let passes = |test: &PlannedTest| {
            run.tally().endings().any(|(it, status, ..)| it.id == test.id && status == TestStatus::Passed)
        };
        Ok(tests.iter().all(passes))
    }
}
