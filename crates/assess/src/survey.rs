//! The source's half alone, for many files at once.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;
use truegreen_evidence::{Location, Reason};
use truegreen_source::{Import, Kind, Module, Workspace, is_script, is_spec};

use crate::judge::in_function;
use crate::model::{Analysis, Mark, OtherChecks, Value, callee_name};
use crate::report::Report;
use crate::rules::RULES;
use crate::rules::others::NOT_ASSESSED;

/// Files share one analysis in batches, so that helpers are read once for many and memory stays bounded.
pub(crate) const BATCH: usize = 32;

/// Something that could not be followed. It is no finding, and no sign of health either.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[schemars(rename = "AssessLimit")]
pub struct Limit {
    pub location: Location,
    pub code: &'static str,
    pub message: String,
}

#[derive(Debug, Default)]
pub struct Assessment {
    pub findings: Vec<Reason>,
    pub limits: Vec<Limit>,
    /// The files that declare tests, and how many declarations they have.
    pub files: usize,
    pub tests: usize,
}

/// By its path alone. Whether it does is a matter of what its names are bound to.
pub fn may_hold_tests(path: &str) -> bool {
    let is_telling = |word: &str| {
        matches!(
            word,
            "test"
                | "tests"
                | "spec"
                | "specs"
                | "e2e"
                | "cy"
                | "playwright"
                | "setup"
                | "teardown"
                | "pw"
                | "integration"
                | "acceptance"
        )
    };
    is_script(path) && path.split(['/', '.', '-', '_']).any(is_telling)
}

/// `is_named` marks the files that the user asked for one by one.
pub fn assess(workspace: &Workspace, files: &[String], is_named: impl Fn(&str) -> bool + Sync) -> Assessment {
    let batch = |files: &[String]| {
        let mut survey =
            Survey { analysis: Analysis::new(workspace), visited: FxHashSet::default(), result: Assessment::default() };
        files.iter().for_each(|file| survey.file(file, is_named(file)));
        survey.result
    };
    let parts: Vec<Assessment> = crate::in_parallel(|| files.par_chunks(BATCH).map(batch).collect());
    let (mut whole, mut findings) = (Assessment::default(), BTreeMap::new());
    for part in parts {
        findings
            .extend(part.findings.into_iter().map(|reason| ((reason.location.clone(), reason.code.clone()), reason)));
        whole.limits.extend(part.limits);
        (whole.files, whole.tests) = (whole.files + part.files, whole.tests + part.tests);
    }
    whole.limits.sort();
    whole.limits.dedup();
    Assessment { findings: findings.into_values().collect(), ..whole }
}

struct Survey<'a> {
    analysis: Analysis<'a>,
    visited: FxHashSet<truegreen_source::Node<'a>>,
    result: Assessment,
}

impl<'a> Survey<'a> {
    fn file(&mut self, file: &str, is_named: bool) {
        let workspace = self.analysis.workspace;
        match workspace.module(file) {
            Ok(module) if truegreen_source::is_of_cypress(file) => {
                let tests = crate::others::cypress::tests(module).count();
                (self.result.files, self.result.tests) =
                    (self.result.files + usize::from(tests > 0), self.result.tests + tests);
                self.result.findings.extend(crate::others::cypress::assess(module));
            }
            Ok(module) => self.module(module),
            Err(unreadable) => {
                // Another framework's tests may be in a dialect that is none of our business.
                let text = workspace.text(file).unwrap_or_default();
                let is_of_another =
                    ["vitest", "@jest", "jest.", "@flow", "node:test"].iter().any(|sign| text.contains(sign));
                if is_named || text.contains("playwright") || (is_spec(file) && !is_of_another) {
                    let reason = NOT_ASSESSED.reason(format!("This file was not assessed. {}", unreadable.why));
                    self.result.findings.push(reason.at(unreadable.location.clone(), ""));
                }
            }
        }
    }

    fn module(&mut self, module: &'a Module) {
        let analysis = &self.analysis;
        let spec = analysis.spec(module);
        if spec.tests.is_empty() && spec.groups.is_empty() && spec.hooks.is_empty() && spec.modifiers.is_empty() {
            return self.unknown_test_function(module);
        }
        self.result.files += usize::from(!spec.tests.is_empty());
        self.result.tests += spec.tests.len();
        let mut findings = Vec::new();
        for &rule in RULES {
            rule.in_spec.inspect(|check| check(analysis, &spec, &mut Report { rule, findings: &mut findings }));
        }
        // What is skipped has that as its finding, and makes nothing green.
        for test in
            spec.tests.iter().filter(|test| !spec.groups_of(test.call).chain([*test]).any(|it| it.mark == Mark::Skip))
        {
            let tops = test.body.into_iter().chain(analysis.surroundings(test).into_iter().map(|hook| hook.function));
            for function in tops.flat_map(|top| analysis.reach(top).functions.clone()) {
                if self.visited.insert(function) {
                    findings.extend(in_function(analysis, function, |_| true));
                }
            }
            let mut limit = |node: truegreen_source::Node, code, message: String| {
                self.result.limits.push(Limit { location: node.location(), code, message })
            };
            match test.body.map(|body| (body, analysis.reach(body))) {
                None => {
                    limit(test.call, "body-not-followed", "The function of this test could not be followed.".into())
                }
                Some((body, reach)) if reach.assertions.is_empty() => {
                    if let OtherChecks::NoneBut(calls) = analysis.checks_without_asserting(body)
                        && let Some(&call) = calls.first()
                    {
                        limit(
                            call,
                            "call-not-followed",
                            format!(
                                "A test has no check of its own, and `{}` could not be followed to see whether it checks.",
                                callee_name(call)
                            ),
                        );
                    }
                }
                Some(_) => {}
            }
        }
        self.result.findings.extend(findings.into_iter().map(|finding| finding.reason));
        for import in module.root().children().filter(|node| node.is(Kind::Import)) {
            if matches!(analysis.import(module, import.name()), Import::Lost) {
                let message =
                    format!("{:?} is missing or does not parse, so what it does is not known.", import.name());
                self.result.limits.push(Limit { location: import.location(), code: "import-not-followed", message });
            }
        }
    }

    /// A spec whose `test` comes from somewhere that we cannot see into.
    fn unknown_test_function(&mut self, module: &'a Module) {
        let is_foreign = |package: &str| {
            ["vitest", "jest", "ava", "tap", "bun:", "mocha", "uvu", "qunit", "ember"]
                .iter()
                .any(|name| package.contains(name))
        };
        let is_lost = |call: &truegreen_source::Node<'a>| {
            let callee = if call.head().is(Kind::Member) { call.head().head() } else { call.head() };
            call.is(Kind::Call)
                && callee.is(Kind::Identifier)
                && callee.name() == "test"
                && match self.analysis.value(callee) {
                    Value::Unknown => true,
                    Value::Package(package) => !is_foreign(package),
                    _ => false,
                }
        };
        if let Some(call) = module
            .root()
            .children()
            .filter(|node| node.is(Kind::Statement))
            .map(|statement| statement.head())
            .find(is_lost)
        {
            let message = "This `test` could not be followed to Playwright's, so the file was not assessed.".to_owned();
            self.result.limits.push(Limit { location: call.location(), code: "test-not-followed", message });
        }
    }
}

#[cfg(test)]
mod tests {
    use truegreen_source::Overlay;

    use super::*;

    fn assessed(files: &[(&str, &str)]) -> Assessment {
        let overlay: Overlay =
            files.iter().map(|(name, text)| (name.to_string(), Some(text.as_bytes().to_vec()))).collect();
        assess(&Workspace::new(&std::env::temp_dir().join("absent"), overlay), &[files[0].0.to_owned()], |_| true)
    }

    #[test]
    fn each_rule_flags_its_cases_and_allows_its_near_misses() {
        let mut wrong = Vec::new();
        for rule in RULES {
            for (case, is_flagged) in
                rule.flags.iter().map(|case| (case, true)).chain(rule.allows.iter().map(|case| (case, false)))
            {
                let case = case.replace(" // test(", "\n\n\n/* test( */");
                let tests = if case.contains("test(") {
                    case.clone()
                } else {
                    format!("test('a', async ({{ page, isMobile, browserName }}) => {{\n{case}\n}});")
                };
                let found =
                    assessed(&[("a.spec.ts", &format!("import {{ test, expect }} from '@playwright/test';\n{tests}"))])
                        .findings;
                let has = |code| {
                    found.iter().any(|reason| reason.code == code && (!is_flagged || reason.level == rule.level))
                };
                if has(rule.code) != is_flagged || has("not-assessed") {
                    wrong.push(format!("{} should {}flag: {case}", rule.code, if is_flagged { "" } else { "not " }));
                }
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    }

    fn places(files: &[(&str, &str)]) -> Vec<String> {
        assessed(files)
            .findings
            .iter()
            .map(|reason| format!("{} {}", reason.code, reason.location.as_ref().unwrap()))
            .collect()
    }

    #[test]
    fn follows_barrels_renamed_imports_fixtures_and_page_objects() {
        let files = [
            (
                "a.spec.ts",
                "import { it } from './support';\nit('a', async ({ cart }) => {\n  cart.shows('1');\n});\nit('b', ({ cart }) => cart.open());",
            ),
            ("support/index.ts", "export * from './cycle'; export { shopTest as it } from './fixtures.js';"),
            ("support/cycle.ts", "export * from './index';"),
            (
                "support/fixtures.ts",
                "import * as pw from '@playwright/test'; const Cart = require('./cart');\nexport const shopTest = pw.test.extend({ cart: ({ page }, use) => use(new Cart(page)) });",
            ),
            (
                "support/cart.js",
                "const { expect: must } = require('@playwright/test');\nclass Base { async shows(n) { await must(this.page.locator('b')).toHaveText(n); } }\nmodule.exports = class extends Base { open() { return this.page.goto('/'); } };",
            ),
        ];
        assert_eq!(places(&files), ["unawaited-assertion a.spec.ts:3:3", "no-assertions a.spec.ts:5:1"]);
    }

    #[test]
    fn what_cannot_be_followed_is_a_limit_and_no_finding() {
        let result = assessed(&[(
            "a.spec.ts",
            "import { test } from '@playwright/test';\nimport { buy } from './gone';\ntest('a', ({ page }) => buy(page));",
        )]);
        assert!(result.findings.is_empty());
        assert_eq!(
            result.limits.iter().map(|limit| limit.code).collect::<Vec<_>>(),
            ["import-not-followed", "call-not-followed"]
        );
    }

    #[test]
    fn another_frameworks_test_is_left_alone() {
        let result = assessed(&[("a.test.ts", "import { test } from 'vitest';\ntest('a', () => {});")]);
        assert_eq!((result.findings.len(), result.limits.len(), result.tests), (0, 0, 0));
    }

    #[test]
    fn an_id_survives_moving_and_reformatting_but_is_not_shared_with_a_new_copy() {
        let ids = |text: &str| -> Vec<String> {
            let spec = format!("import {{ test, expect }} from '@playwright/test';{text}");
            assessed(&[("a.spec.ts", &spec)]).findings.into_iter().map(|reason| reason.id).collect()
        };
        let before = ids("test('a', ({ page }) => { expect(page).toHaveURL('/'); });");
        assert_eq!(before, ids("\n\ntest(\"a\", ({ page }) => {\n  expect(page)\n    .toHaveURL(\"/\",)\n})"));
        let twice = ids("test('a', ({ page }) => { expect(page).toHaveURL('/'); expect(page).toHaveURL('/'); });");
        assert!(twice[0] == before[0] && twice[1] != before[0]);
    }
}
