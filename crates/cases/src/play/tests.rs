use std::time::Instant;

use super::*;

struct Quiet;

impl Host for Quiet {
    fn is_stopping(&self) -> bool {
        false
    }
}

fn played(text: &str) -> Account {
    let case = Case::load("a.case.yaml", &|_| Some(text.into()));
    assert_eq!(case.mistakes, [], "{text}");
    let root = tempfile::tempdir().unwrap();
    let variables = BTreeMap::from([("PATH".into(), std::env::var("PATH").unwrap()), ("MODE".into(), "ci".into())]);
    play(
        &case,
        &Setting { root: root.path().into(), variables, may_run_commands: true, ..Setting::default() },
        &mut Quiet,
    )
}

/// `$ COMMAND` runs it, and `? KEYS` asserts. Any other line is a step's keys.
fn steps(lines: &str) -> String {
    let step = |line: &str| match line.trim().split_at(2) {
        ("$ ", command) => format!("{{ action: exec, command: {} }}", Value::from(command)),
        ("? ", keys) => format!("{{ action: assert, assertion: {{ type: {keys} }} }}"),
        _ => format!("{{ action: {} }}", line.trim()),
    };
    format!("[{}]", lines.split(" ;; ").map(step).collect::<Vec<_>>().join(", "))
}

fn verdict(account: &Account) -> String {
    let codes = account.reasons.iter().map(|reason| reason.code.clone());
    let all: Vec<String> =
        account.fault.iter().map(|fault| truegreen_evidence::text::word(fault.class)).chain(codes).collect();
    all.join(" ")
}

#[test]
fn each_way_to_pass_and_to_fail() {
    let (ok, no) = (steps("? stdout_contains, expected: a"), steps("? stdout_contains, expected: z"));
    let count = steps("$ echo x >> n; wc -l < n ;; ? stdout_equals, expected: 3");
    for (lines, expected) in [
        ("$ echo no 1.10 08 ;; ? stdout_equals, expected: no 1.10 08 ;; ? stderr_empty", ""),
        ("$ echo 1.1 ;; ? stdout_equals, expected: 1.10", "assertion"),
        ("$ echo a ;; ? stderr_empty, expected: false", "assertion"),
        ("$ echo a ;; ? stdout_matches, expected: '^a$' ;; ? stdout_contains, expected: b, not: true", ""),
        ("$ echo a; exit 3 ;; ? stdout_contains, expected: a", "assertion"),
        ("$ echo a; exit 3 ;; ? stdout_contains, expected: a ;; ? exit_code, expected: 3", ""),
        ("$ false ;; $ echo a ;; ? exit_code, expected: 0", "assertion"),
        ("exec, command: 'false', capture: [exit_code] ;; ? stdout_empty", "assertion"),
        ("exec, command: 'false', on_failure: ignore ;; $ echo a ;; ? stdout_contains, expected: a", ""),
        ("$ absent-program ;; ? exit_code, expected: 127", "environment"),
        ("$ echo ${env.ABSENT} ;; ? stdout_empty", "environment"),
        ("? stdout_empty", "load"),
        ("$ echo a > f ;; ? file_equals, path: f, expected: a ;; ? file_exists, path: g, not: true", ""),
        ("? file_contains, path: g, expected: a, not: true", "assertion"),
        (
            "exec, command: cat, stdin: 'id=7', capture: { id: { from: stdout, pattern: '=(.)' } } ;; ? var_equals, variable: id, expected: 7",
            "",
        ),
        ("$ echo a", "no-assertions"),
        ("$ echo a ;; wait, condition: { type: stdout_contains, expected: a }", "no-assertions"),
        ("$ echo a ;; ? stdout_contains, expected: ''", "cannot-fail"),
        ("$ echo a ;; ? stdout_matches, expected: 'z*'", "cannot-fail"),
        ("$ true ;; ? stdout_matches, expected: '^$'", ""),
        ("set, vars: { a: 1 } ;; ? var_equals, variable: a, expected: 1", "cannot-fail"),
        (
            "exec, command: echo a, capture: [stdout] ;; ? var_equals, variable: stdout, expected: '${stdout}'",
            "cannot-fail",
        ),
        (
            &format!("$ echo a ;; ? stderr_empty ;; if, condition: {{ type: exit_code, expected: 1 }}, then: {no}"),
            "unreached-assertion",
        ),
        (&format!("$ echo a ;; if, condition: {{ type: exit_code, expected: 1 }}, then: {no}, else: {ok}"), ""),
        (
            &format!(
                "set, vars: {{ m: '${{env.MODE}}' }} ;; $ true ;; ? stderr_empty ;; if, condition: {{ type: var_equals, variable: m, expected: dev }}, then: {no}"
            ),
            "",
        ),
        (&format!("$ echo a ;; ? stderr_empty ;; for_each, in: [], body: {ok}"), "unreached-assertion"),
        (
            &format!("$ true ;; ? stderr_empty ;; loop, condition: {{ type: exit_code, expected: 1 }}, body: {no}"),
            "unreached-assertion",
        ),
        (&format!("$ echo a ;; loop, condition: {{ type: exit_code, expected: 0 }}, body: {ok}"), "timeout"),
        (
            &format!(
                "$ echo a ;; loop, max_iterations: 10000, body: [{{ action: loop, max_iterations: 10000, body: {ok} }}]"
            ),
            "timeout",
        ),
        (&format!("retry, interval: 0, body: {count}"), ""),
        (&format!("retry, interval: 0, count: 1, body: {count}"), "assertion"),
        (
            "launch, command: 'sleep 0.1; echo up; sleep 9' ;; ? output_contains, expected: up ;; close ;; ? exit_code, expected: 137",
            "",
        ),
        (
            "launch, command: sleep 9 ;; wait, timeout: 50ms, condition: { type: output_contains, expected: up }",
            "timeout",
        ),
        ("launch, command: sleep 9 ;; ? exit_code, expected: 0, not: true, timeout: 50ms", "assertion"),
        (
            "terminal, command: 'test -t 0 && read a && stty size', rows: 9 ;; keys, text: x, keys: Enter ;; ? screen_contains, expected: 9 80",
            "",
        ),
        (
            "terminal, command: 'echo up; sleep 9' ;; ? screen_contains, expected: up ;; keys, keys: Ctrl+C ;; ? exit_code, expected: 0, not: true",
            "",
        ),
        (r#"terminal, command: [printf, 'old\r\033[Knew'] ;; ? screen_equals, expected: new"#, ""),
        ("$ yes ;; ? stdout_contains, expected: y", "assertion"),
    ] {
        let account = played(&format!("steps: {}", steps(lines)));
        assert_eq!(verdict(&account), expected, "{lines}\n{:?}", account.fault);
    }
}

#[test]
fn a_hanging_command_is_ended_with_its_children_and_teardown_still_runs() {
    let (marks, started) = (tempfile::tempdir().unwrap(), Instant::now());
    let account = played(&format!(
        "working_dir: {}\nsteps: {}\nteardown: {}",
        marks.path().display(),
        steps("exec, timeout: 300ms, command: 'echo $$ > group; sleep 60 & sleep 60'"),
        steps("$ false ;; $ touch gone"),
    ));
    let group: u32 = std::fs::read_to_string(marks.path().join("group")).unwrap().trim().parse().unwrap();
    let states = std::process::Command::new("ps").args(["-A", "-o", "pgid=,stat="]).output().unwrap().stdout;
    let is_left = |line: &str| line.trim().starts_with(&format!("{group} ")) && !line.contains('Z');
    assert_eq!((verdict(&account).as_str(), marks.path().join("gone").exists()), ("timeout", true));
    assert!(!String::from_utf8_lossy(&states).lines().any(is_left), "after {:?}", started.elapsed());
}

#[test]
fn only_an_assertion_of_the_steps_that_ran_proves_a_claim() {
    let claim = |id: &str| format!("assert, claim: {id}, assertion: {{ type: stdout_equals, expected: '${{word}}' }}");
    let text = format!(
        "setup: {}\ndefine: {{ say: {{ params: [word], steps: {} }} }}\nvars: {{ word: a }}\nsteps: {}",
        steps(&format!("$ echo a ;; {}", claim("early"))),
        steps(&format!("$ echo ${{word}} ;; {}", claim("said"))),
        steps(&format!("call, flow: say, args: {{ word: 'b; c' }} ;; {} ;; {}", claim("wrong"), claim("late"))),
    );
    let endings: Vec<_> = played(&text).claims.iter().map(|it| format!("{} {:?}", it.claim, it.ending)).collect();
    assert_eq!(endings, ["wrong Failed", "late NotReached", "said Passed"]);
}
