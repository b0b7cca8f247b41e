//! What a piece of Python is, as far as its text tells.

use truegreen_evidence::text::among;
use truegreen_source::python::{Kind, Node};

const PREDICATES: [&str; 3] = ["is_displayed", "is_enabled", "is_selected"];
const OF_THE_PAGE: &str = "find_element find_elements is_displayed is_enabled is_selected text title page_source \
    current_url get_attribute execute_script is_visible inner_text text_content count";
const OF_THE_CONFIG: &str = "environ getenv sys platform config getoption request capabilities version_info settings";

/// As the plugin counts one.
pub fn is_assertion(statement: Node) -> bool {
    let is_checking =
        |it: Node| it.callee().starts_with("assert") || matches!(it.callee(), "expect" | "raises" | "warns");
    statement.is(Kind::Assert)
        || (matches!(statement.kind(), Kind::Bare | Kind::With) && statement.heading().any(is_checking))
}

fn is_literal(node: Node) -> bool {
    matches!(node.kind(), Kind::Constant | Kind::String)
}

fn is_truthy(node: Node) -> bool {
    match node.kind() {
        Kind::String => !node.name().is_empty(),
        Kind::Constant => !matches!(node.text(), "0" | "0.0" | "False" | "None"),
        Kind::Not => is_literal(node.head()) && !is_truthy(node.head()),
        _ => false,
    }
}

fn is_same(a: Node, b: Node) -> bool {
    a.text() == b.text() && !a.subtree().any(|it| it.is(Kind::Call))
}

fn is_of_an_element(attribute: Node) -> bool {
    with_origins(attribute.subtree().skip(1))
        .iter()
        .any(|it| it.name().starts_with("find_element") || among("until driver", it.name()))
}

/// Why this holds whatever the app does, if it does.
fn always_holds(test: Node) -> Option<&'static str> {
    let parts: Vec<Node> = test.children().collect();
    let finds = |node: Node, names: &str| among(names, node.callee());
    match (test.kind(), test.name(), &parts[..]) {
        _ if is_truthy(test) => Some("it is a constant"),
        (Kind::Tuple, _, [_, ..]) => Some("it is a tuple, which is always true"),
        (Kind::Lazy, ..) => Some("a generator or a lambda is always true, and is never run"),
        (Kind::Attribute, name, _)
            if name.starts_with("assert_") || (PREDICATES.contains(&name) && is_of_an_element(test)) =>
        {
            Some("the method is never called")
        }
        // A property may give a new object each time.
        (Kind::Compare, "is", [a, _]) if a.is(Kind::Attribute) => None,
        (Kind::Or, ..) => parts.iter().find_map(|it| always_holds(*it)).map(|_| "one side of its `or` always holds"),
        (Kind::And, ..) => parts.iter().map(|it| always_holds(*it)).collect::<Option<Vec<_>>>()?.pop(),
        (Kind::Compare, "==" | "is" | ">=" | "<=" | "in", [a, b])
            if is_same(*a, *b) && (is_literal(*a) || test.name() != "==" || !a.is(Kind::Name)) =>
        {
            Some("it compares a value with itself")
        }
        (Kind::Compare, ">=", [a, b]) if finds(*a, "len") && b.text() == "0" => Some("no length is below 0"),
        (Kind::Compare, "in", [a, _]) if a.is(Kind::String) && a.name().is_empty() && parts[1].is(Kind::Attribute) => {
            Some("every text contains the empty one")
        }
        (Kind::Compare, "is not" | "!=", [a, b]) if finds(*a, "find_elements") && b.text() == "None" => {
            Some("`find_elements` gives a list, even of nothing")
        }
        _ => None,
    }
}

pub fn cannot_fail(statement: Node) -> Option<&'static str> {
    let arguments: Vec<Node> = statement.head().children().skip(1).collect();
    match (statement.kind(), statement.head().callee(), &arguments[..]) {
        (Kind::Assert, ..) => always_holds(statement.head()),
        (Kind::Bare, "assertTrue", [test, ..]) => always_holds(*test),
        (Kind::Bare, "assertEqual", [a, b, ..]) if is_same(*a, *b) && !a.is(Kind::Name) => {
            Some("it compares a value with itself")
        }
        _ => None,
    }
}

/// It works out an answer that nothing looks at.
pub fn is_dropped_answer(statement: Node) -> bool {
    let (value, is_expected_to_raise) =
        (statement.head(), statement.ancestors().any(|it| it.is(Kind::Try) || (it.is(Kind::With) && is_assertion(it))));
    let is_an_answer = value.is(Kind::Compare) || PREDICATES.contains(&value.callee());
    matches!(statement.kind(), Kind::Bare | Kind::Return) && is_an_answer && !is_expected_to_raise
}

/// What would catch this statement's failure and let the test go on as if nothing had happened.
pub fn swallower(statement: Node) -> Option<Node> {
    let catches = |mut heading: Box<dyn Iterator<Item = Node> + '_>| {
        heading.any(|it| among("AssertionError Exception BaseException", it.name()))
    };
    let answers = |it: Node| {
        let is_telling =
            matches!(it.kind(), Kind::Raise | Kind::Assign | Kind::Jump) || (it.is(Kind::Return) && it.head() != it);
        is_telling || is_assertion(it) || among("fail append add extend", it.callee())
    };
    let mut outers = statement.ancestors().take_while(|it| !it.is(Kind::Function));
    // A loop that a success leaves is a way to try again.
    let leaves = |it: Node| {
        (it.is(Kind::Return) || it.text() == "break") && !it.ancestors().any(|outer| outer.is(Kind::Handler))
    };
    if outers.clone().any(|it| it.is(Kind::While) || (it.is(Kind::For) && it.subtree().any(leaves))) {
        return None;
    }
    outers.find_map(|outer| match outer.kind() {
        Kind::With => Some(outer)
            .filter(|_| outer.heading().any(|it| it.callee() == "suppress") && catches(Box::new(outer.heading()))),
        Kind::Try => {
            let mut handlers = outer.children().filter(|it| it.is(Kind::Handler)).peekable();
            handlers.peek().filter(|first| first.span().start > statement.span().start)?;
            let handler = handlers.find(|it| it.heading().next().is_none() || catches(Box::new(it.heading())))?;
            let has_an_else = outer.children().any(|it| {
                it.span().start > handler.span().start
                    && it.is_statement()
                    && it.subtree().any(|part| part.callee() == "fail")
            });
            Some(handler).filter(|_| !has_an_else && !handler.subtree().any(answers))
        }
        _ => None,
    })
}

/// These nodes, and what the names among them were set to in the same function.
fn with_origins<'a>(nodes: impl Iterator<Item = Node<'a>>) -> Vec<Node<'a>> {
    let mut all: Vec<Node> = nodes.collect();
    let mut next = 0;
    while let Some(node) = all.get(next).copied().filter(|_| next < 500) {
        let sets_it = |it: &Node| {
            matches!(it.kind(), Kind::Assign | Kind::For)
                && node.is(Kind::Name)
                && it.head().name() == node.name()
                && !it.contains(node)
        };
        let origins: Vec<Node> = node
            .function()
            .into_iter()
            .flat_map(Node::subtree)
            .filter(sets_it)
            .flat_map(|it| it.heading().skip(1))
            .collect();
        all.extend(origins);
        next += 1;
    }
    all
}

/// Whether a condition or a loop depends on what the test found.
pub fn reads_the_app(guard: Node) -> bool {
    let all = with_origins(guard.heading());
    let is_on_an_object = |it: &Node| {
        it.is(Kind::Call)
            && it.head().is(Kind::Attribute)
            && !among("get startswith endswith lower upper items keys values split strip", it.callee())
            && !among("isdigit isalpha isalnum isnumeric isspace islower isupper isascii", it.callee())
    };
    let reads = all.iter().any(|it| (it.is(Kind::Attribute) && among(OF_THE_PAGE, it.name())) || is_on_an_object(it));
    // A page object may well be named `settings`.
    let looks = all.iter().any(|it| among("find_element find_elements is_displayed is_visible", it.callee()));
    looks || (reads && !all.iter().any(|it| !it.is(Kind::String) && among(OF_THE_CONFIG, it.name())))
}

pub fn reads_the_page(guard: Node) -> bool {
    with_origins(guard.heading())
        .iter()
        .any(|it| it.is(Kind::Attribute) && among(OF_THE_PAGE, it.name()) && it.name() != "count")
}
