use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use truegreen_cases::templates::Template;
use truegreen_cases::{Case, weakenings};

fn case(text: &str) -> Case {
    let flows = |name: &str| match name {
        "flows/a.yaml" => Some("steps: [{ action: call, flow: ../flows/b.yaml }]"),
        "flows/b.yaml" => Some("steps: [{ action: call, flow: ./a.yaml }]"),
        _ => None,
    };
    Case::load("a.case.yaml", &|name| if name == "a.case.yaml" { Some(text) } else { flows(name) }.map(Into::into))
}

fn mistakes(text: &str) -> Vec<String> {
    case(text)
        .mistakes
        .iter()
        .map(|it| format!("{} {} {}", it.location.as_ref().unwrap().line, it.message, it.help))
        .collect()
}

const FULL_OF_MISTAKES: &str = "version: '1.0'
meta: { nmae: x }
vars: { user: a }
steps:
  - { action: exce }
  - { action: exec, comand: ls }
  - { action: exec, command: 'ls ${usr}', timeout: soon }
  - { action: assert, assertion: { type: stdout_contain } }
  - { action: assert, on_failure: ignore, assertion: { type: stdout_matches, expected: '(' } }
  - action: click
    selector: #save
  - { action: loop, max_iterations: 99999999, body: [] }
  - { action: exec, command: [sh, -c, 'echo ${user}'] }
";

#[test]
fn gives_every_mistake_with_its_line_and_the_nearest_key() {
    let expected = [
        "2 There is no key `nmae` here. Did you mean `name`?",
        "5 There is no action `exce`. Did you mean `exec`?",
        "6 There is no key `comand` here. Did you mean `command`?",
        "7 There is no variable `usr`. Did you mean `user`?",
        "7 `timeout` takes a length of time",
        "8 There is no type `stdout_contain`. Did you mean `stdout_contains`?",
        "9 There is no key `on_failure` here.",
        "9 This is no regular expression: unclosed group.",
        "10 This step needs `selector` or `ai_locator`. Add it. Text that starts with `#` needs quotes.",
        "12 `max_iterations` takes a whole number from 1 to the limit of 10000",
        "13 The command would have a shell read a substituted value.",
    ];
    let found = mistakes(FULL_OF_MISTAKES);
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    found.iter().zip(expected).for_each(|(found, expected)| assert!(found.starts_with(expected), "{found}"));
}

#[test]
fn refuses_calls_that_lead_nowhere_or_round() {
    let chain = |length| {
        let flows = (0..length).map(|n| {
            format!("  f{n}: {{ steps: [{{ action: call, flow: f{0} }}, {{ action: call, flow: f{0} }}] }}\n", n + 1)
        });
        format!(
            "steps: [{{ action: call, flow: f0 }}]\ndefine:\n{}  f{length}: {{ steps: [] }}",
            flows.collect::<String>()
        )
    };
    assert_eq!(mistakes(&chain(15)), [""; 0]);
    for (text, expected) in [
        (chain(16), "limit of 16"),
        (chain(5_000), "limit of 16"),
        ("steps: []\ndefine: { a: { steps: [{ action: call, flow: a }] } }".into(), "call itself"),
        ("steps: [{ action: call, flow: flows/a.yaml }]".into(), "call itself"),
        ("steps: [{ action: call, flow: ../a.yaml }]".into(), "outside the project"),
        ("steps: [{ action: call, flow: absent.yaml }]".into(), "cannot be read"),
        ("steps: [{ action: call, flow: a }]\ndefine: { a: { params: [x], steps: [] } }".into(), "needs `x`"),
        ("version: '2.0'\nsteps: []".into(), "Update truegreen"),
        ("steps:\n\t- a".into(), "not YAML"),
    ] {
        assert!(mistakes(&text).iter().any(|it| it.contains(expected)), "{expected}: {:?}", mistakes(&text).first());
    }
}

#[test]
fn tells_a_weaker_case_from_a_mended_one() {
    let with = |steps: &str| {
        case(&format!("steps: [{}]", steps.replace('?', "{ action: assert, assertion: { type: ").replace('!', " } }")))
    };
    let before = "?text_equals, selector: a, expected: x!, ?url_contains, expected: y!";
    for (now, expected) in [
        ("?url_contains, expected: y!, ?text_equals, selector: b, expected: x!", ""),
        ("?text_equals, selector: a, expected: x!, ?url_equals, expected: /y!", ""),
        ("?text_equals, selector: a, expected: x!", "assertion-removed"),
        ("?text_contains, selector: a, expected: x!, ?url_contains, expected: y!", "matcher-loosened"),
        ("?text_equals, selector: a, expected: z!, ?url_contains, expected: y!", "expectation-changed"),
        (
            "?text_equals, selector: a, expected: x!, { action: if, condition: { type: url_contains, expected: y }, then: [?url_contains, expected: y!] }",
            "guard-added",
        ),
    ] {
        let found = weakenings(&[with(before)], &[with(now)]);
        assert_eq!(Vec::from_iter(found.iter().map(|it| it.0)).join(" "), expected, "{now}");
    }
    assert_eq!(weakenings(&[with(before)], &[])[0].0, "test-removed");
    assert_eq!(weakenings(&[with(before)], &[case("meta: { skip: later }\nsteps: []")])[0].0, "skip-added");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_case_gets_mistakes_that_lie_within_it(at in 0..FULL_OF_MISTAKES.len(), cut in 0..40usize, put in r#"[-a{}\[\]:,&*'"$é \n]{0,6}"#) {
        let text = format!("{}{put}{}", &FULL_OF_MISTAKES[..at], &FULL_OF_MISTAKES[(at + cut).min(FULL_OF_MISTAKES.len())..]);
        let case = case(&text);
        let _ = (case.needs_a_page(), case.doubts(), case.tags(), case.claims());
        prop_assert!(case.mistakes.iter().all(|it| it.location.as_ref().unwrap().line as usize <= text.lines().count() + 1));
    }

    #[test]
    fn a_templates_value_stays_its_value(name in r##"[-a{}\[\]:,&*'"#é\\]([-a{}:#"<> \n]{0,8}z)?"##) {
        for template in Template::built_in() {
            let required = template.params.iter().filter(|(_, it)| it.default.is_none()).map(|(it, _)| (it.clone(), "x".to_owned()));
            let case = case(&template.fill(&required.chain([("name".into(), name.clone())]).collect()).unwrap());
            prop_assert_eq!((case.title(), case.doubts(), case.mistakes), (name.clone(), vec![], vec![]));
        }
    }
}
