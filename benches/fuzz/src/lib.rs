//! What must hold of each parser that we wrote, whatever it is given. Each target has its seeds in `seeds/NAME`.
//! Nothing here plays a case or calls a model, so no input can run a command or reach an address.

use std::sync::LazyLock;

use serde_json::json;
use truegreen_cases::Case;
use truegreen_evidence::text::decode;
use truegreen_evidence::{Event, Outcome, Predicate, Receipt, Record, RunId, SigningKey, read_log};
use truegreen_heal::locator::{Chain, Hints, Query, parts, scopes_of};
use truegreen_providers::Choice;

pub type Target = fn(&[u8]);

pub const TARGETS: [(&str, Target); 7] = [
    ("events", events),
    ("receipts", receipts),
    ("cases", cases),
    ("expressions", expressions),
    ("locators", locators),
    ("recordings", recordings),
    ("replies", replies),
];

fn events(bytes: &[u8]) {
    let first = bytes.split(|byte| *byte == b'\n').next().unwrap_or_default();
    let run = serde_json::from_slice::<Event>(first).map_or_else(|_| RunId::none(), |event| event.run);
    let Ok(log) = read_log(&run, bytes).expect("memory can be read") else { return };
    let verdict = log.tally.verdict();
    if verdict.outcome == Outcome::Passed {
        assert!(!log.tally.is_interrupted() && verdict.failures.is_empty());
        assert!(verdict.counts.passed + verdict.counts.flaky > 0);
        assert_eq!((verdict.counts.failed, verdict.counts.unfinished), (0, 0));
    }
    assert_eq!(Predicate::of(&run, &log.tally, log.digest, Vec::new()).is_some(), log.tally.end.is_some());
}

/// Only a seed opens. The input is also signed as a predicate, which takes it past the signature.
fn receipts(bytes: &[u8]) {
    static KEY: LazyLock<SigningKey> = LazyLock::new(|| SigningKey::parse(&SigningKey::generate_pem()).expect("valid"));
    assert!(Receipt::open(bytes).is_err() || bytes == include_bytes!("../seeds/receipts/run.json"));
    assert!(Record::open(bytes).is_err() || bytes == include_bytes!("../seeds/receipts/record.json"));
    if let Ok(predicate) = serde_json::from_slice::<Predicate>(bytes) {
        assert_eq!(Receipt::open(&Receipt::seal(&predicate, &KEY)).map(|it| it.predicate), Ok(predicate));
    }
}

fn cases(bytes: &[u8]) {
    // Each flow that it calls is the same text again.
    let case = Case::load("a.case.yaml", &|name| (name.len() < 40).then(|| bytes.to_vec()));
    let lines = decode(bytes).split(['\n', '\r']).count();
    assert!(case.mistakes.iter().all(|it| it.location.as_ref().is_some_and(|at| at.line as usize <= lines + 1)));
    let _ = (case.title(), case.tags(), case.claims(), case.time(), case.needs_a_page(), case.doubts());
    if case.mistakes.is_empty() {
        let same = std::slice::from_ref(&case);
        assert!(truegreen_cases::weakenings(same, same).is_empty());
    }
}

/// One text, in each place of a case that has a syntax of its own.
fn expressions(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let case = json!({ "vars": { "a": text }, "steps": [
        { "action": "exec", "command": text, "timeout": text },
        { "action": "click", "selector": text },
        { "action": "keys", "keys": text },
        { "action": "assert", "assertion": { "type": "stdout_matches", "expected": text } },
        { "action": "assert", "assertion": { "type": "var_equals", "variable": text, "expected": text } },
    ]});
    cases(case.to_string().as_bytes());
}

fn locators(bytes: &[u8]) {
    let selector = String::from_utf8_lossy(bytes);
    let chain = Chain::parse(&selector);
    for step in 0..=chain.last() {
        let _ = (chain.through(step), chain.document_of(step), chain.scope_of(step));
    }
    for part in parts(&selector) {
        let query = Query::parse(part);
        let _ = (Hints::of(&query), query.public(), query.call(|text| format!("{text:?}")));
        let _ = query.text().map(|text| (text.words(), text.is_in(&selector)));
        assert!(scopes_of(part).iter().all(|scope| part.starts_with(scope)));
        assert_eq!(Query::parse(&query.selector()).text().is_some(), query.text().is_some());
    }
}

/// As a whole file, and as the locator of a step.
fn recordings(bytes: &[u8]) {
    let step = json!({ "action": "click", "locator": String::from_utf8_lossy(bytes) });
    for file in [bytes, json!({ "version": 1, "goal": "a", "steps": [step] }).to_string().as_bytes()] {
        let statements = truegreen_goals::as_statements("a.json", file).map(|it| it.1).unwrap_or_default();
        assert!(statements.iter().all(|statement| !statement.contains(['\n', '\r'])), "{statements:?}");
    }
}

fn replies(bytes: &[u8]) {
    let (actions, controls) = (vec!["click".to_owned(), "done".to_owned()], vec!["a".to_owned(), "b".to_owned()]);
    let choice = Choice { instructions: String::new(), prompt: String::new(), actions, controls };
    if let Ok(chosen) = choice.read(&String::from_utf8_lossy(bytes)) {
        assert!(choice.actions.contains(&chosen.action) && matches!(chosen.control, None | Some(1 | 2)));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::RngSeed;

    use super::TARGETS;

    fn seeds(name: &str) -> Vec<Vec<u8>> {
        let mut files: Vec<_> =
            std::fs::read_dir(format!("seeds/{name}")).unwrap().map(|it| it.unwrap().path()).collect();
        files.sort();
        files.into_iter().map(|file| std::fs::read(file).unwrap()).collect()
    }

    /// What the fuzzer has found is kept among them.
    #[test]
    fn each_target_holds_of_its_seeds() {
        for (name, target) in TARGETS {
            assert!(!seeds(name).is_empty(), "{name}");
            seeds(name).iter().for_each(|seed| target(seed));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Default::default() })]

        #[test]
        fn and_of_a_seed_with_a_piece_moved([target, seed, at, from]: [Index; 4], cut in 0..30usize, put in 0..30usize) {
            let (name, target) = target.get(&TARGETS);
            let seed = seed.get(&seeds(name)).clone();
            let (at, from) = (at.index(seed.len()), from.index(seed.len()));
            target(&[&seed[..at], &seed[from..seed.len().min(from + put)], &seed[seed.len().min(at + cut)..]].concat());
        }
    }
}
