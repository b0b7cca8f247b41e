//! What ties tests to requirements and claims. The ids are only read here; the gate knows what they name.

mod seen;

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use truegreen_evidence::{Link, Location};
use truegreen_source::{Kind, Node, Workspace};

pub(crate) use self::seen::links_of_attempt;
use crate::model::{Analysis, Bindings, Tag, TagKind, Test, Value, call_taking, property};
use crate::survey::BATCH;

/// One declaration of a test, with the links of its groups, its hooks and its helpers.
#[derive(Debug, Clone)]
pub struct LinkedTest {
    pub location: Location,
    pub requirements: Vec<Link>,
    pub claims: Vec<Link>,
}

#[derive(Debug, Default)]
pub struct Survey {
    pub tests: Vec<LinkedTest>,
    /// Comments that stand before no test or no assertion, and whether each is a claim's.
    pub dangling: BTreeSet<(Link, bool)>,
    /// Annotations whose ids only a run can tell.
    pub computed: BTreeSet<Location>,
}

pub fn survey(workspace: &Workspace, files: &[String]) -> Survey {
    let batch = |files: &[String]| {
        let (analysis, mut survey) = (Analysis::new(workspace), Survey::default());
        files.iter().for_each(|file| survey.file(&analysis, file));
        survey
    };
    let parts: Vec<Survey> = crate::in_parallel(|| files.par_chunks(BATCH).map(batch).collect());
    parts.into_iter().fold(Survey::default(), |mut whole, part| {
        whole.tests.extend(part.tests);
        whole.dangling.extend(part.dangling);
        whole.computed.extend(part.computed);
        whole
    })
}

/// The tags in these functions and on them, less those on the test itself or on its groups.
fn tags_of_functions<'a>(analysis: &Analysis<'a>, call: Option<Node<'a>>, functions: &[Node<'a>]) -> Vec<Tag<'a>> {
    let tags = functions.iter().flat_map(|it| [analysis.tags_around(*it), analysis.tags_within(*it)]).flatten();
    // A helper's file may have a heading, which says nothing of the tests that call it.
    let is_below = |subject: Node<'a>| !subject.is(Kind::Program) && call.is_none_or(|call| !subject.contains(call));
    tags.filter(|tag| tag.subject.is_some_and(is_below)).collect()
}

impl Survey {
    fn file<'a>(&mut self, analysis: &Analysis<'a>, file: &str) {
        if file.ends_with(".py") {
            return self
                .tests
                .extend(analysis.workspace.python(file).into_iter().flat_map(crate::others::linked_tests));
        }
        let Ok(module) = analysis.workspace.module(file) else { return };
        if truegreen_source::is_of_cypress(file) {
            return self.tests.extend(crate::others::cypress::linked_tests(analysis, module));
        }
        let (spec, mut roots, mut used) = (analysis.spec(module), FxHashSet::default(), FxHashSet::default());
        for test in &spec.tests {
            let hooks = analysis.surroundings(test).into_iter().map(|hook| hook.function);
            let tops = test.body.into_iter().chain(hooks);
            let functions: Vec<Node> = tops.flat_map(|top| analysis.reach(top).functions.clone()).collect();
            roots.extend(functions.iter().chain([&test.call]).map(|node| node.module.root()));
            let mut tags = analysis.tags_around(test.call);
            tags.extend(tags_of_functions(analysis, Some(test.call), &functions));
            used.extend(tags.iter().map(|tag| tag.link.location.clone()));
            tags.retain(|tag| tag.kind != TagKind::Claim || tag.subject.is_some_and(|it| analysis.may_check(it)));

            let details = spec.groups_of(test.call).chain([test]).filter_map(Test::details);
            let mut links: Vec<(TagKind, Link)> = tags.into_iter().map(|tag| (tag.kind, tag.link)).collect();
            details.chain(functions).for_each(|part| links.extend(self.annotations_in(analysis, part)));
            let of_kind = |kind| BTreeSet::from_iter(links.iter().filter(|it| it.0 == kind).map(|it| it.1.clone()));
            let [requirements, claims] = [TagKind::Requirement, TagKind::Claim].map(|it| Vec::from_iter(of_kind(it)));
            self.tests.extend((!links.is_empty()).then(|| LinkedTest {
                location: test.call.location(),
                requirements,
                claims,
            }));
        }
        // Such as those in a body that a helper is given to declare.
        for tag in
            analysis.tags(module).iter().filter(|tag| tag.kind == TagKind::Claim && !used.contains(&tag.link.location))
        {
            let Some(subject) = tag.subject.filter(|it| analysis.may_check(*it)) else { continue };
            let is_handed_over = subject.with_ancestors().any(|it| it.is_function() && call_taking(it).is_some());
            let around = analysis.tags_around(subject).into_iter().filter(|it| it.kind == TagKind::Requirement);
            let (requirements, claims) = (around.map(|it| it.link).collect(), vec![tag.link.clone()]);
            self.tests.extend(is_handed_over.then(|| LinkedTest {
                location: subject.location(),
                requirements,
                claims,
            }));
        }
        for root in roots {
            let dangles = |tag: &&Tag<'a>| match tag.kind {
                TagKind::Claim => !tag.subject.is_some_and(|subject| analysis.may_check(subject)),
                TagKind::Requirement => {
                    root == module.root()
                        && !used.contains(&tag.link.location)
                        && !tag.subject.is_some_and(|it| analysis.may_check(it))
                }
            };
            let tags = analysis.tags(root.module);
            self.dangling.extend(tags.iter().filter(dangles).map(|tag| (tag.link.clone(), tag.kind == TagKind::Claim)));
        }
    }

    /// `part` is a test's details, or a function that may push some.
    fn annotations_in<'a>(&mut self, analysis: &Analysis<'a>, part: Node<'a>) -> Vec<(TagKind, Link)> {
        let mut links = Vec::new();
        if part.is_function() && !part.text().contains("annotations") {
            return links;
        }
        let (mut pending, mut seen) = (vec![(part, Bindings::default())], FxHashSet::default());
        while let Some((part, bindings)) = pending.pop() {
            for node in part.subtree() {
                let leads_to_data = matches!(node.kind(), Kind::Identifier | Kind::Call)
                    && matches!(analysis.value(node), Value::Object(_) | Value::Array(_));
                match analysis.value(node.head()) {
                    _ if !leads_to_data || !seen.insert(node) => {}
                    Value::Function(helper) => pending.push((helper, bindings.entering(helper, node))),
                    _ => pending.push(analysis.resolve(node, &bindings, 0)),
                }
                let field = |name| {
                    let value = property(Some(node).filter(|it| it.is(Kind::Object))?, name)?.initial_value()?;
                    Some(analysis.resolve(value, &bindings, 0).0)
                };
                let kind = field("type").filter(|it| it.is(Kind::String)).and_then(|it| TagKind::named(it.name()));
                match kind.zip(field("description")) {
                    Some((kind, text)) if text.is(Kind::String) => links.extend(
                        (Link::ids_in(text.name()).into_iter())
                            .map(|id| (kind, Link { id: id.to_owned(), location: text.location() })),
                    ),
                    Some((_, text)) => _ = self.computed.insert(text.location()),
                    None => {}
                }
            }
        }
        links
    }
}

#[cfg(test)]
mod tests {
    use truegreen_source::Overlay;

    use super::*;

    fn surveyed(spec: &str) -> (Vec<String>, Vec<String>, usize) {
        let helper = "import { expect } from '@playwright/test';\nexport async function paid(page) {\n// @claim in-helper\nawait expect(page).toHaveURL('/');\n}";
        let spec =
            format!("import {{ test, expect }} from 'truegreen/playwright';\nimport {{ paid }} from './h';\n{spec}");
        let files = [("a.spec.ts", spec.as_str()), ("h.ts", helper)];
        let overlay: Overlay =
            files.iter().map(|(name, text)| (name.to_string(), Some(text.as_bytes().to_vec()))).collect();
        let found = survey(&Workspace::new(&std::env::temp_dir().join("absent"), overlay), &["a.spec.ts".into()]);
        let ids = |test: &LinkedTest| {
            test.requirements.iter().chain(&test.claims).map(|it| it.id.as_str()).collect::<Vec<_>>().join(" ")
        };
        (
            found.tests.iter().map(ids).collect(),
            found.dangling.into_iter().map(|it| it.0.id).collect(),
            found.computed.len(),
        )
    }

    #[test]
    fn a_link_is_about_the_next_statement_or_its_own_line() {
        for (spec, links, dangling) in [
            (
                "// @requirement R\ntest.describe('g', () => {\ntest('a', ({ page }) => paid(page));\n});",
                "R in-helper",
                "",
            ),
            (
                "test('a', async ({ oracle }) => { // @requirement R\nawait oracle('/a').toBe(1); // @claim a\n});",
                "R a",
                "",
            ),
            (
                "test('a', async ({ page }) => {\n// @claim a\nconst n = await page.title();\nexpect(n).toBe('x');\n});",
                "a",
                "",
            ),
            (
                "test('a', async ({ page }) => {\n// @claim a\nawait page.click('b');\nawait paid(page);\n});",
                "in-helper",
                "a",
            ),
            (
                "test('a', async ({ page }) => {\nawait page.click('b'); // @claim a\nawait paid(page);\n});",
                "in-helper",
                "a",
            ),
            (
                "test('a', () => {\n// @claim a\n});\ntest('b', ({ page }) => paid(page));\n// @requirement R",
                "in-helper",
                "R a",
            ),
            ("test('a', ({ page }) => {\nconst text = '// @claim a';\nreturn paid(page);\n});", "in-helper", ""),
            (
                "const of = (id) => ({ annotation: { type: 'requirement', description: id } });\ntest('a', of('R'), ({}, info) => {\ninfo.annotations.push({ type: 'claim', description: 'a' });\n});",
                "R a",
                "",
            ),
        ] {
            let (found, loose, computed) = surveyed(spec);
            assert_eq!((found.join("|").as_str(), loose.join(" ").as_str(), computed), (links, dangling, 0), "{spec}");
        }
    }

    #[test]
    fn a_heading_is_about_its_whole_file_or_group() {
        let tests = "test('a', ({ page }) => paid(page));\ntest('b', ({ page }) => paid(page));";
        let of = |spec: String| surveyed(&spec).0.join("|");
        assert_eq!(
            of(format!("// @requirement R\ntest.describe.configure({{ mode: 'serial' }});\n{tests}")),
            "R in-helper|R in-helper"
        );
        assert_eq!(
            of(format!("test.describe(() => {{\n// @requirement R\ntest.beforeEach(() => {{}});\n{tests}\n}});")),
            "R in-helper|R in-helper"
        );
        assert_eq!(of(format!("// @requirement R\n{tests}")), "R in-helper|in-helper");
        let wrapped = "const scenario = (title, body) => test(title, () => body());\n// @requirement R\nscenario('a', () => {\n// @claim a\nexpect(process.pid).toBe(1);\n});";
        assert_eq!(of(wrapped.into()), "R a");
    }

    #[test]
    fn an_id_that_is_computed_is_a_limit() {
        assert_eq!(
            surveyed("test('a', { annotation: { type: 'claim', description: process.env.A } }, () => {});").2,
            1
        );
    }
}
