//! A locator that is written as Playwright's calls and is data: only these calls, and only plain arguments.

use crate::{Kind, Module, Node};

const METHODS: &str = "getByRole getByLabel getByText getByPlaceholder getByAltText getByTitle getByTestId locator \
    filter contentFrame nth first last";

/// As opposed to a selector.
pub fn is_chain(text: &str) -> bool {
    let method = text.trim_start().trim_start_matches("page.").split_once('(').map_or("", |(method, _)| method);
    method == "locator" || (method.starts_with("getBy") && method.chars().all(char::is_alphabetic))
}

/// Each method with its arguments. The error completes "its locator …".
pub fn calls_of<T>(text: &str, argument: impl Fn(Node) -> Option<T>) -> Result<Vec<(String, Vec<T>)>, String> {
    let unreadable = || "is no chain of calls such as `getByRole('button', { name: 'Save' })`".to_owned();
    let module = Module::parse("locator.js", format!("page.{text}")).map_err(|_| unreadable())?;
    let (mut calls, mut node) = (Vec::new(), module.root().head().head());
    if node.text().trim() != module.text().trim() {
        return Err(unreadable());
    }
    while node.is(Kind::Call) && node.head().is(Kind::Member) {
        let method = node.head().name();
        if !METHODS.split_whitespace().any(|known| known == method) {
            return Err(format!("calls `{method}`, which finds no element"));
        }
        let arguments = node.arguments().map(&argument).collect::<Option<_>>();
        calls.insert(0, (method.to_owned(), arguments.ok_or("has an argument that is no plain value")?));
        node = node.head().head();
    }
    if node.is(Kind::Identifier) && !calls.is_empty() { Ok(calls) } else { Err(unreadable()) }
}
