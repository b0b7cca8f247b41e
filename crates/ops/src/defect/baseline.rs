//! A defect's tests as they were when they failed, so that a retest can tell whether they were weakened.
//! This is a stored format: add, never change.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use truegreen_assess::rule;
use truegreen_assess::since::weakenings_of_tests;
use truegreen_evidence::pack::Pack;
use truegreen_evidence::text::some_of;
use truegreen_evidence::{Digest, Level, Location, PlannedTest, Problem, Reason, Result, TestId};
use truegreen_gate::{read_json, to_json};
use truegreen_source::{Overlay, Workspace};
use truegreen_store::Examined;

use crate::Context;
use crate::project::Project;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Baseline {
    /// Where each is declared.
    tests: BTreeMap<TestId, Location>,
    /// The specs and what they import, with secrets hidden.
    files: BTreeMap<String, String>,
    /// Those that they failed against.
    snapshots: BTreeMap<String, Digest>,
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
        let compared = packs.iter().flat_map(|pack| &pack.comparisons);
        Ok(Self {
            tests: tests.iter().map(|it| (it.id.clone(), it.location.clone())).collect(),
            files: files
                .into_iter()
                .filter_map(|file| Some((file.to_owned(), text_now(context, project, file)?)))
                .collect(),
            snapshots: compared.filter_map(|it| it.baseline.clone().zip(it.baseline_digest.clone())).collect(),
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

    /// How the tests were weakened, less what a person has accepted. Another expected value counts too.
    pub fn weakenings(
        context: &Context,
        project: &Project,
        defect_file: &str,
        tests: &[&TestId],
    ) -> Result<Vec<Reason>> {
        let (all, mut reasons) = (Self::all(project, defect_file)?, Vec::new());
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
        for baseline in all {
            let as_overlay = |text: &dyn Fn(&String, &String) -> Option<String>| -> Overlay {
                baseline
                    .files
                    .iter()
                    .map(|(file, old)| (file.clone(), text(file, old).map(String::into_bytes)))
                    .collect()
            };
            let before = Workspace::new(&project.root, as_overlay(&|_, old| Some(old.clone())));
            let now = Workspace::new(&project.root, as_overlay(&|file, _| text_now(context, project, file)));
            reasons.extend(weakenings_of_tests(&before, &now, &Vec::from_iter(baseline.tests.values().cloned())));
            for (file, digest) in &baseline.snapshots {
                let now = Digest::of_file(&project.root.join(file)).unwrap_or(Digest::of(""));
                let changed = rule("snapshot-changed")
                    .filter(|_| now != *digest)
                    .map(|it| it.reason(format!("The snapshot {file} changed.")));
                reasons.extend(changed.map(|reason| reason.at(Location::start_of(file), now.short())));
            }
        }
        let accepted = project.accepted()?;
        reasons.retain(|it| it.code != "retries-raised" && !accepted.reasons.iter().any(|known| known.id == it.id));
        let help = |id: &str| {
            format!(
                "Put the test back as it failed. If the change is right, a person can `truegreen accept {}`.",
                &id[..8]
            )
        };
        Ok(reasons.into_iter().map(|it| Reason { level: Level::Block, help: help(&it.id), ..it }).collect())
    }
}
