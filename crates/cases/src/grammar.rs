//! What a case may say. Its validation, its JSON Schema and the editor's completion are all made from this.

pub const VERSION: &str = "1.0";
pub const MOST_ROUNDS: u64 = 10_000;

/// What a key takes.
#[derive(Debug, Clone, Copy)]
pub enum Kind {
    Version,
    /// With no placeholders.
    Words,
    /// One, or a list.
    Ids,
    Reason,
    Text,
    TextMap,
    Json,
    Switch,
    Count(u64, u64),
    Time,
    Choice(&'static [&'static str]),
    /// One, or a list.
    Choices(&'static [&'static str]),
    Command,
    Selector,
    Pattern,
    Pointer,
    KeyNames,
    Variable,
    NewVariable,
    NewVariables,
    Variables,
    Items,
    Steps,
    Flows,
    Assertion,
    Condition,
    Captures,
    Object(&'static [Key]),
    /// Or only the text of its first key.
    TextOr(&'static [Key]),
}

#[derive(Debug, Clone, Copy)]
pub struct Key {
    /// Its spellings, with `|` between them. The first is ours.
    pub names: &'static str,
    pub kind: Kind,
    pub about: &'static str,
    pub is_required: bool,
}

impl Key {
    pub fn name(&self) -> &'static str {
        self.names.split('|').next().unwrap_or_default()
    }
}

pub const fn may(names: &'static str, kind: Kind, about: &'static str) -> Key {
    Key { names, kind, about, is_required: false }
}

pub const fn must(names: &'static str, kind: Kind, about: &'static str) -> Key {
    Key { is_required: true, ..may(names, kind, about) }
}

pub const BODY: &str = "body|steps";
pub const ITEMS: &str = "in|items";
pub const VALUE: &str = "value|text";
pub const SELECTOR: &str = "selector|locator";
pub const INTERVAL: &str = "interval|loop_interval";
pub const TAGS: &str = "tags|tag";
pub const CLAIMS: &str = "claim|claims";
pub const REQUIREMENTS: &str = "requirement|requirements";

const DESCRIPTION: Key = may("description", Kind::Words, "For its readers.");
const FOLDER: Key = may("working_dir", Kind::Text, "Where commands run, from the case's package.");
const ENV: Key = may("env", Kind::TextMap, "More environment variables for commands.");
const COMMAND: Key = must("command", Kind::Command, "A command line, or a list of the program and its arguments.");
const STEPS: Key = must(BODY, Kind::Steps, "The steps to repeat.");
const CONDITION: Key = must("condition", Kind::Condition, "Any assertion's type, which here proves nothing.");
const DEFINE: Key = may("define", Kind::Flows, "Flows for `call`, by name.");
const PARAMS: Key = may("params", Kind::NewVariables, "The names of its arguments.");
const FORMAT: Key = may("version", Kind::Version, "The version of this file's format.");
pub const ELEMENT: Key =
    may(SELECTOR, Kind::Selector, "A selector, or calls as in `getByRole('button', { name: 'Save' })`.");
pub const TIMEOUT: Key = may("timeout", Kind::Time, "How long it may take: seconds, or as in `500ms`.");
const IN_WORDS: Key = may(
    "ai_locator",
    Kind::TextOr(&[
        must("description", Kind::Text, "The element, in words."),
        may("context", Kind::Text, "Where on the page it is."),
        may(
            "allow",
            Kind::Choices(&["purchase", "deletion", "outreach"]),
            "The kinds of control that would otherwise stop it.",
        ),
        TIMEOUT,
    ]),
    "The element in words. It is worked out once, recorded and replayed.",
);
const TRIES: [Key; 3] = [
    may("count", Kind::Count(0, 1_000), "How many more tries. The default is 3."),
    may(INTERVAL, Kind::Time, "The pause between tries. The default is a second."),
    may("backoff", Kind::Choice(&["fixed", "exponential"]), "Whether each pause is twice the last."),
];

const META: &[Key] = &[
    may("name", Kind::Words, "The test's title. The default is the file's name."),
    DESCRIPTION,
    may(TAGS, Kind::Ids, "For `--grep @tag`."),
    may(REQUIREMENTS, Kind::Ids, "The requirements that it tests."),
    may("skip", Kind::Reason, "Why it is skipped."),
    may("timeout", Kind::Time, "How long the whole case may take. The default is five minutes."),
    may("author", Kind::Words, "For its readers."),
    may("priority", Kind::Words, "For its readers."),
];

pub const CASE: &[Key] = &[
    FORMAT,
    may("meta", Kind::Object(META), "Its name, tags and links."),
    may("vars", Kind::Variables, "Variables, for `${name}`."),
    may(
        "base_url",
        Kind::Text,
        "Where relative addresses lead. The default is the profile's, or Playwright's `baseURL`.",
    ),
    FOLDER,
    ENV,
    DEFINE,
    may("setup", Kind::Steps, "Steps that come first. Their assertions prove nothing."),
    must("steps", Kind::Steps, "What it does and asserts."),
    may("teardown", Kind::Steps, "Steps that come last, whatever happened."),
];

pub const FLOW: &[Key] =
    &[may("name", Kind::Words, "For its readers."), DESCRIPTION, PARAMS, must("steps", Kind::Steps, "What it does.")];

/// A file that is only called.
pub const FLOW_FILE: &[Key] = &[FORMAT, DESCRIPTION, PARAMS, DEFINE, must("steps", Kind::Steps, "What it does.")];

const OF_ANY_STEP: [Key; 2] = [may("name", Kind::Words, "Its title in reports."), DESCRIPTION];
const OF_A_DEED: [Key; 4] = [
    TIMEOUT,
    may("retry", Kind::TextOr(&TRIES), "Try it again when it fails."),
    may("on_failure", Kind::Choice(&["fail", "ignore", "retry"]), "What a failure of it does."),
    may("capture", Kind::Captures, "Variables to set from what it gave, by name."),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Program,
    Http,
    Page,
    /// It is of the page or not by its condition or its command.
    Either,
    Assertion,
    Flow,
}

pub struct Action {
    pub name: &'static str,
    pub about: &'static str,
    pub family: Family,
    own: &'static [Key],
}

const fn action(name: &'static str, family: Family, about: &'static str, own: &'static [Key]) -> Action {
    Action { name, about, family, own }
}

const FILL: &[Key] = &[ELEMENT, IN_WORDS, must(VALUE, Kind::Text, "What the field is to hold.")];

pub const ACTIONS: &[Action] = &[
    action(
        "exec",
        Family::Program,
        "Run a command to its end.",
        &[COMMAND, FOLDER, ENV, may("stdin", Kind::Text, "Its input.")],
    ),
    action(
        "launch",
        Family::Either,
        "Start a command in the background. With none, the browser.",
        &[Key { is_required: false, ..COMMAND }, FOLDER, ENV],
    ),
    action(
        "terminal",
        Family::Program,
        "Start a command on a pseudo-terminal.",
        &[
            COMMAND,
            FOLDER,
            ENV,
            may("rows", Kind::Count(2, 500), "The default is 24."),
            may("columns", Kind::Count(2, 500), "The default is 80."),
        ],
    ),
    action(
        "keys",
        Family::Program,
        "Type at the terminal: first `text`, then `keys`.",
        &[
            may("text", Kind::Text, "Typed as it is."),
            may("keys|key", Kind::KeyNames, "As in `Enter`, `ArrowDown` or `Ctrl+C`."),
        ],
    ),
    action("close", Family::Either, "End the last command that is still going, with its children.", &[]),
    action(
        "http",
        Family::Http,
        "Send a request. Cookies are kept, and redirects are not followed.",
        &[
            may(
                "method",
                Kind::Choice(&["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"]),
                "The default is GET.",
            ),
            must("url", Kind::Text, "An address, or a path from the base URL."),
            may("headers", Kind::TextMap, "By name."),
            may("json", Kind::Json, "A body, sent as JSON."),
            may("form", Kind::TextMap, "A body, sent as a form."),
            may("body", Kind::Text, "A body, sent as it is."),
        ],
    ),
    action(
        "navigate",
        Family::Page,
        "Open a page.",
        &[must("url", Kind::Text, "An address, or a path from the base URL.")],
    ),
    action("click", Family::Page, "Click an element.", &[ELEMENT, IN_WORDS]),
    action("fill", Family::Page, "Fill a field.", FILL),
    action("type", Family::Page, "The same as `fill`.", FILL),
    action(
        "select",
        Family::Page,
        "Choose an option.",
        &[ELEMENT, IN_WORDS, must("value|label", Kind::Text, "Its value or its label.")],
    ),
    action(
        "press",
        Family::Page,
        "Press a key, on an element if one is named.",
        &[ELEMENT, IN_WORDS, must("key", Kind::Text, "As in `Enter` or `Control+A`.")],
    ),
    action(
        "screenshot",
        Family::Page,
        "Attach a picture of the page to Playwright's report.",
        &[may("full_page", Kind::Switch, "Beyond the viewport too.")],
    ),
    action("wait", Family::Either, "Wait until a condition holds.", &[CONDITION]),
    action("capture", Family::Either, "Only set the variables of `capture`.", &[]),
    action(
        "assert",
        Family::Assertion,
        "Check something. Only this proves anything.",
        &[
            must("assertion", Kind::Assertion, "What must hold."),
            may(CLAIMS, Kind::Ids, "The claims that it proves."),
            TIMEOUT,
        ],
    ),
    action("set", Family::Flow, "Set variables.", &[must("vars", Kind::Variables, "By name.")]),
    action(
        "if",
        Family::Flow,
        "Take one of two ways.",
        &[CONDITION, must("then", Kind::Steps, "When it holds."), may("else", Kind::Steps, "When it does not.")],
    ),
    action(
        "loop",
        Family::Flow,
        "Repeat while a condition holds, or with none, `max_iterations` times.",
        &[
            Key { is_required: false, ..CONDITION },
            may(
                "max_iterations",
                Kind::Count(1, MOST_ROUNDS),
                "The default is 10. A condition that still holds then fails the case.",
            ),
            may(INTERVAL, Kind::Time, "The pause between rounds."),
            STEPS,
        ],
    ),
    action(
        "for_each",
        Family::Flow,
        "Repeat for each item of a list.",
        &[
            must(ITEMS, Kind::Items, "A list, or a variable that holds one."),
            may("var", Kind::NewVariable, "The item's name. The default is `item`."),
            STEPS,
        ],
    ),
    action(
        "call",
        Family::Flow,
        "Take the steps of a flow.",
        &[
            must("flow", Kind::Words, "A name under `define`, or a YAML file's path from this one."),
            may("args", Kind::Variables, "Its arguments, by name."),
        ],
    ),
    action("retry", Family::Flow, "Repeat steps until they pass.", &[TRIES[0], TRIES[1], TRIES[2], STEPS]),
];

impl Action {
    pub fn named(name: &str) -> Option<&'static Self> {
        ACTIONS.iter().find(|action| action.name == name)
    }

    /// Besides `action`.
    pub fn keys(&self) -> Vec<Key> {
        let of_a_deed = match self.family {
            Family::Flow => &[][..],
            // An assertion whose failure is ignored could not fail.
            Family::Assertion => &OF_A_DEED[1..2],
            _ => &OF_A_DEED,
        };
        [self.own, of_a_deed, &OF_ANY_STEP].concat()
    }
}
