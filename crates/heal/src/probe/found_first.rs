//! Selenium finds an element before anything says what it is wanted for. Memory and the source tell.

use std::path::Path;

use truegreen_evidence::TestId;
use truegreen_source::Workspace;
use truegreen_source::python::{Kind, Node};

use super::Recall;
use crate::Site;
use crate::call::Call;

const GLANCE: &str = "isVisible";

/// A failure here would be caught, and the test would go on.
fn is_optional(statement: Node) -> bool {
    let lets_go = |handler: Node| {
        let ends_it = |it: Node| matches!(it.kind(), Kind::Raise | Kind::Assert) || it.callee() == "fail";
        handler.is(Kind::Handler) && !handler.subtree().any(ends_it)
    };
    statement.ancestors().take_while(|it| !it.is(Kind::Function)).any(|outer| match outer.kind() {
        Kind::Try => outer.children().any(|it| lets_go(it) && it.span().start > statement.span().start),
        Kind::With => outer.heading().any(|it| matches!(it.callee(), "raises" | "assertRaises" | "suppress")),
        _ => false,
    })
}

/// Gives a call whose method is `find` or `find-all` the one that it stands for.
pub fn settle(mut call: Call, test: &TestId, workspace: &Workspace, root: &Path, recall: Recall) -> Call {
    let frames = call.stack.iter().map(|frame| frame.within(root));
    let statements: Vec<Node> = frames.filter_map(|at| workspace.python(&at.file)?.statement_at(at.line)).collect();
    let (is_list, is_waited_for) = (call.method == "find-all", call.check == "waited-for");
    let remembered = [true, false].into_iter().filter(|acts| !(is_list && *acts)).filter_map(|acts| {
        let memory = recall(&Site::of(&Call { acts, method: "innerText".into(), ..call.clone() }, root)?)?;
        Some((memory.test != *test, acts, memory.method?))
    });
    let remembered = remembered.min_by_key(|(is_anothers, ..)| *is_anothers);
    let written = statements.iter().flat_map(|it| it.heading()).find_map(|it| match (it.kind(), it.name()) {
        (Kind::Attribute, "click") => Some((true, "click")),
        (Kind::Attribute, "send_keys") => Some((true, "fill")),
        (Kind::Attribute, "text") => Some((false, "innerText")),
        _ => None,
    });
    (call.acts, call.method) = match remembered {
        _ if statements.iter().any(|it| is_optional(*it)) => (false, GLANCE.into()),
        // Another test may rightly find none.
        Some((false, ..)) if is_list && is_waited_for => (false, "expect".into()),
        Some((false, ..)) if is_list => (false, "evalOnSelectorAll".into()),
        _ if is_list => (false, GLANCE.into()),
        Some((_, acts, method)) => (acts, method),
        None => written.map_or((false, "waitForSelector".into()), |(acts, method)| (acts, method.into())),
    };
    call.check = if call.method == "expect" { "to.have.text.array".into() } else { String::new() };
    call.expected_texts.extend((call.method == "expect").then(String::new));
    call
}
