use rustc_hash::FxHashSet;
use truegreen_evidence::text::count;
use truegreen_evidence::{Level, Location};
use truegreen_source::{Node, is_case, is_spec};

use super::Rule;
use crate::judge::Plan;
use crate::model::{GuardKind, Reads};
use crate::report::Report;

pub const RULE: Rule = Rule {
    in_plan: Some(in_plan),
    ..Rule::new(
        "tests-left-out",
        Level::Block,
        "Less ran than the source declares and the user asked for: a reporter took tests out of the plan, a spec that was \
         named on the command line was not found, or a test in the source was never declared, as in a loop over nothing. \
         Filters in the config and conditions on the configuration are deliberate.",
        "Find why the tests were left out. `truegreen plan` lists those that run.",
    )
};

fn in_plan<'a>(plan: &Plan<'a, '_>, report: &mut Report<'a, '_>) {
    let (analysis, seen) = (plan.analysis, plan.seen);
    if let Some(first) = seen.dropped.first() {
        let message = format!(
            "A reporter or a hook took {} out of the plan, this one among them.",
            count(seen.dropped.len(), "test")
        );
        report.at_place(first.clone(), "dropped", message);
    }
    for file in &seen.missing_files {
        report.at_place(
            Location::start_of(file),
            "named",
            format!("{file} was asked for, and no test file has that name."),
        );
    }

    let declared: Option<FxHashSet<Node>> = seen
        .declared
        .iter()
        .flatten()
        .filter(|place| !is_case(&place.file))
        .map(|place| analysis.call_at(place))
        .collect();
    // Unless each declaration is found in the source, the positions cannot be relied on.
    let Some(declared) = declared.filter(|_| seen.declared.is_some()) else { return };
    let with_tests: FxHashSet<&str> = seen.declared.iter().flatten().map(|place| place.file.as_str()).collect();
    let specs = seen.loaded_files.iter().filter(|file| is_spec(file) || with_tests.contains(file.as_str()));
    for module in specs.filter_map(|file| analysis.workspace.module(file).ok()) {
        let mut reported = FxHashSet::default();
        for test in analysis.spec(module).tests.iter().filter(|test| !declared.contains(&test.call)) {
            let root = module.root();
            let guards = analysis.guards(test.call, root);
            let reads = |guard| analysis.guard_reads(guard, root);
            // A function that declares tests may be for other files to call, and a row of a table may rule one out.
            let is_deliberate = guards.iter().any(|guard| match guard.kind {
                GuardKind::Callback | GuardKind::Skipped => true,
                GuardKind::Loop => reads(guard) == Reads::Config,
                _ => matches!(reads(guard), Reads::Config | Reads::Parameter | Reads::Unknown),
            });
            if let Some(cause) = guards.last().filter(|cause| !is_deliberate && reported.insert(cause.at)) {
                let line = cause.at.location().line;
                report
                    .at(test.call, format!("This test was never declared: the code on line {line} did not get to it."));
            }
        }
    }
}
