use serde_json::json;
use truegreen_evidence::pack::{PackMessage, PackPage, PackRequest};
use truegreen_evidence::{FailureClass, Location};

use super::*;

fn failure(line: u32, message: &str) -> Failure {
    let test = serde_json::from_value(json!(format!("{line:016x}"))).ok();
    let location = Some(Location { file: "a.spec.ts".into(), line, column: 1 });
    Failure { test, class: FailureClass::Locator, message: message.into(), location }
}

fn pack(url: &str, status: u16) -> Pack {
    let mut pack = Pack::new(failure(1, "").test.unwrap(), 0);
    pack.page = Some(PackPage { url: url.into(), matches: Some(0), ..PackPage::default() });
    let (url, kind) = ("http://app/api/orders/17".into(), "fetch".into());
    pack.requests.push(PackRequest { url, kind, status: Some(status), ..PackRequest::default() });
    pack
}

fn diagnosis(finding: Finding) -> Diagnosis {
    Diagnosis { finding, message: String::new() }
}

fn case<'a>(failure: &'a Failure, pack: &'a Pack, rerun: Option<Rerun>) -> Case<'a> {
    let changes = Some(Changes { of_the_app: vec!["app.js".into()], ..Changes::default() });
    let (last_pass, diagnosis) = (Some(LastPass { run: RunId::none(), changes }), diagnosis(Finding::Lost));
    Case { failure, pack: Some(pack), diagnosis, passed_on_retry: false, passed_later: None, last_pass, rerun }
}

fn setting() -> Setting {
    Setting { tolerated: HashSet::new(), is_app_elsewhere: false, how_to_rerun: String::new() }
}

fn repaired() -> Option<Rerun> {
    Some(Rerun::Repaired { heal: RunId::none(), edits: Vec::new() })
}

fn causes(cases: &[Case], setting: &Setting) -> Vec<(Cause, usize)> {
    groups(cases, setting).iter().map(|group| (group.cause, group.tests.len())).collect()
}

#[test]
fn many_tests_behind_one_login_are_one_group() {
    let failures: Vec<Failure> =
        (1..=200).map(|line| failure(line, &format!("- waiting for getByText('{line}')"))).collect();
    let (login, shop) = (pack("http://app/users/sign_in?next=/cart", 200), pack("http://app/blog/in", 200));
    let behind = |pack| {
        let mut cases: Vec<Case> = failures.iter().map(|failure| case(failure, pack, None)).collect();
        cases[0].rerun = Some(Rerun::Failed(diagnosis(Finding::Broken)));
        causes(&cases, &setting())
    };
    assert_eq!(behind(&login), [(Cause::ProductBug, 200)]);
    assert_eq!(behind(&shop).len(), 200);
}

#[test]
fn drift_and_flaky_need_a_pass_of_that_very_test() {
    let (pack, failures) =
        (pack("http://app/", 200), [1, 2].map(|line| failure(line, "- waiting for getByText('Pay')")));
    for (rerun, cause) in [(repaired(), Cause::Drift), (Some(Rerun::Passed), Cause::Flaky)] {
        let found = causes(&[case(&failures[0], &pack, rerun), case(&failures[1], &pack, None)], &setting());
        assert!(found.contains(&(cause, 1)) && found.contains(&(Cause::Undecided, 1)), "{found:?}");
    }
}

#[test]
fn a_new_error_of_the_app_outweighs_a_repair_or_a_pass_and_an_old_one_does_not() {
    let (failure, failing, mut throwing) = (failure(1, ""), pack("http://app/", 500), pack("http://app/", 200));
    throwing.console.push(PackMessage { text: "TypeError".into(), uncaught: true, ..PackMessage::default() });
    let tolerant =
        Setting { tolerated: [failing.requests[0].signature(), throwing.console[0].signature()].into(), ..setting() };
    for pack in [&failing, &throwing] {
        for (rerun, excuse) in [(repaired(), Cause::Drift), (Some(Rerun::Passed), Cause::Flaky)] {
            let cases = [case(&failure, pack, rerun)];
            assert_eq!(causes(&cases, &setting()), [(Cause::ProductBug, 1)]);
            assert_eq!(causes(&cases, &tolerant), [(excuse, 1)]);
        }
    }
}

#[test]
fn what_changed_tells_the_test_from_the_app_and_the_environment() {
    let (failure, plain, away) = (failure(1, ""), pack("http://app/", 200), pack("http://app/", 503));
    let judged = |pack, changes: Option<Changes>| {
        let last_pass = changes.map(|changes| LastPass { run: RunId::none(), changes: Some(changes) });
        let case = Case { last_pass, ..case(&failure, pack, Some(Rerun::Failed(diagnosis(Finding::Lost)))) };
        groups(&[case], &Setting { is_app_elsewhere: true, ..setting() }).remove(0)
    };
    let (spec, app) = (vec!["a.spec.ts".to_owned()], vec!["app.js".to_owned()]);
    assert_eq!(judged(&plain, Some(Changes { of_the_test: spec.clone(), ..Changes::default() })).cause, Cause::TestBug);
    assert_eq!(judged(&plain, Some(Changes { of_the_test: spec, of_the_app: app })).cause, Cause::ProductBug);
    assert_eq!(judged(&away, Some(Changes::default())).cause, Cause::Environment);
    let unknown = judged(&plain, None);
    assert_eq!((unknown.cause, unknown.missing.len()), (Cause::Undecided, 1));
}
