//! What an expression stands for, found by following bindings and never by spelling.

use rustc_hash::FxHashSet;
use truegreen_source::{Export, Import, Kind, Module, Node};

use super::{Analysis, among, assignments, call_of, call_taking, is_global, method_call_on, property, results};

const MAKES_LOCATOR: &str =
    "locator getByRole getByText getByLabel getByPlaceholder getByAltText getByTitle getByTestId frameLocator";
const KEEPS_LOCATOR: &str = "first last nth filter and or contentFrame owner describe";
const GIVES_PAGE: &str = "newPage firstWindow frame mainFrame page opener";
const GIVES_OTHER: &str =
    "context browser browserType newContext launch launchPersistentContext $ waitForSelector elementHandle";
const PARTS: &str = "keyboard mouse touchscreen request clock tracing coverage";

/// Methods that only a page has, by which an untyped parameter is known for one.
const ONLY_ON_PAGES: &str = "goto frame mainFrame setContent waitForSelector waitForLoadState waitForURL waitForFunction locator getByRole getByText getByTestId getByLabel";

/// How a test or a group is declared, or what a modifier does to one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    None,
    Only,
    Skip,
    Fail,
}

/// One of Playwright's objects.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Thing {
    Page,
    Locator,
    Other,
}

/// The call to `extend` or `mergeTests` that made a `test`. None for Playwright's own.
pub type Origin<'a> = Option<Node<'a>>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value<'a> {
    Unknown,
    /// Plain data, or what Playwright answered.
    Data,
    /// A global, a module of Node's, or something that one of them gave.
    Builtin(&'a str),
    /// Something from a package that we do not read.
    Package(&'a str),
    Module(Node<'a>),
    Function(Node<'a>),
    Class(Node<'a>),
    Instance(Node<'a>),
    Object(Node<'a>),
    Array(Node<'a>),
    Playwright,
    Test {
        origin: Origin<'a>,
        is_group: bool,
        mark: Mark,
    },
    Hook {
        origin: Origin<'a>,
        is_after: bool,
    },
    /// `test.extend` and `mergeTests`.
    MakesTest,
    Step(Mark),
    Configure,
    GivesTestInfo,
    TestInfo,
    /// `testInfo.skip` and its kin.
    Modifier(Mark),
    /// The first parameter of a test, hook or fixture.
    Fixtures(Origin<'a>),
    Expect {
        polls: bool,
    },
    MakesExpect,
    /// `node:assert`, or its method of that name.
    Assert(&'a str),
    Thing(Thing),
    Method(Thing, &'a str),
}

const BASE_TEST: Value = Value::Test { origin: None, is_group: false, mark: Mark::None };

fn first_known<'a>(values: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
    let mut fallback = Value::Unknown;
    for value in values {
        match value {
            Value::Unknown => {}
            Value::Data => fallback = Value::Data,
            known => return known,
        }
    }
    fallback
}

impl<'a> Analysis<'a> {
    /// A promise stands for what it resolves to.
    pub fn value(&self, node: Node<'a>) -> Value<'a> {
        match node.kind() {
            Kind::Function | Kind::AsyncFunction => Value::Function(node),
            Kind::Class => Value::Class(node),
            Kind::Object => Value::Object(node),
            Kind::Array => Value::Array(node),
            Kind::String | Kind::Template | Kind::Literal | Kind::Regex | Kind::Unary | Kind::Binary => Value::Data,
            Kind::Identifier => node.binding().map_or(Value::Builtin(node.name()), |binding| self.value(binding)),
            _ => self.remembered(&self.values, node, Value::Unknown, || self.evaluate(node)),
        }
    }

    fn evaluate(&self, node: Node<'a>) -> Value<'a> {
        let of_all = |nodes: &mut dyn Iterator<Item = Node<'a>>| first_known(nodes.map(|node| self.value(node)));
        match node.kind() {
            Kind::Binding | Kind::ObjectPattern | Kind::WithDefault => self.bound_to(node),
            Kind::Member => self.member(self.value(node.head()), node.name()),
            Kind::Index => match (self.value(node.head()), node.child(1)) {
                (object, Some(key)) if key.is(Kind::String) => self.member(object, key.name()),
                (Value::Data, _) => Value::Data,
                _ => Value::Unknown,
            },
            Kind::Call => self.result_of(node),
            Kind::New => match self.value(node.head()) {
                Value::Class(class) => Value::Instance(class),
                foreign @ (Value::Builtin(_) | Value::Package(_)) => foreign,
                _ => Value::Unknown,
            },
            Kind::Await => self.value(node.head()),
            Kind::Assignment => node.child(1).map_or(Value::Data, |value| self.value(value)),
            Kind::Logical => of_all(&mut node.children()),
            // `onMac ? test : test.skip` declares a test. Whether it is skipped is a matter of configuration.
            Kind::If => match of_all(&mut node.children().skip(1)) {
                Value::Test { origin, is_group, .. } => Value::Test { origin, is_group, mark: Mark::None },
                other => other,
            },
            Kind::This => self.owner(node),
            Kind::Super => match self.owner(node) {
                Value::Instance(class) => self.parent_class(class).map_or(Value::Unknown, Value::Instance),
                _ => Value::Unknown,
            },
            Kind::Type => match self.value(node.head()) {
                Value::Class(class) => Value::Instance(class),
                known @ (Value::Thing(_) | Value::TestInfo | Value::Expect { .. }) => known,
                _ => Value::Unknown,
            },
            Kind::Getter => node.initial_value().map_or(Value::Unknown, |getter| self.returned_by(getter)),
            Kind::Property => of_all(&mut node.children().collect::<Vec<_>>().into_iter().rev()),
            Kind::DynamicImport => self.imported(node.module, node.name()),
            _ => Value::Unknown,
        }
    }

    fn bound_to(&self, pattern: Node<'a>) -> Value<'a> {
        let Some(parent) = pattern.parent() else { return Value::Unknown };
        let declared = || first_known(parent.children().skip(1).map(|node| self.value(node)));
        match parent.kind() {
            Kind::Function | Kind::AsyncFunction | Kind::Class => self.value(parent),
            Kind::ImportName => match (parent.parent(), parent.name()) {
                (Some(import), "*") => self.imported(import.module, import.name()),
                (Some(import), name) => self.member(self.imported(import.module, import.name()), name),
                _ => Value::Unknown,
            },
            Kind::PatternProperty => {
                parent.parent().map_or(Value::Unknown, |object| self.member(self.value(object), parent.name()))
            }
            Kind::WithDefault => first_known([self.value(parent), declared()]),
            Kind::Declarator => match declared() {
                unsure @ (Value::Unknown | Value::Data) => {
                    first_known(assignments(pattern).map(|set| self.value(set)).chain([unsure]))
                }
                known => known,
            },
            Kind::Parameter => match self.given_to(parent) {
                Value::Unknown if parent.child(1).is_some_and(|node| node.is(Kind::Type)) => declared(),
                Value::Unknown if is_used_as_page(pattern) => Value::Thing(Thing::Page),
                given => given,
            },
            _ => Value::Unknown,
        }
    }

    /// What Playwright passes for this parameter, if Playwright is the caller.
    fn given_to(&self, parameter: Node<'a>) -> Value<'a> {
        let Some(function) = parameter.parent() else { return Value::Unknown };
        let position = function.parameters().position(|other| other == parameter);
        let (origin, info_position) = match call_taking(function).map(|call| self.value(call.head())) {
            Some(Value::Test { origin, .. } | Value::Hook { origin, .. }) => (origin, 1),
            _ => match self.extension_defining(function) {
                Some(extend) => (Some(extend), 2),
                None => return Value::Unknown,
            },
        };
        match position {
            Some(0) => Value::Fixtures(origin),
            Some(position) if position == info_position => Value::TestInfo,
            _ => Value::Builtin("use"),
        }
    }

    /// The call to `extend` that has this function as a fixture.
    pub(super) fn extension_defining(&self, function: Node<'a>) -> Option<Node<'a>> {
        let holder = function.ancestors().find(|node| !node.is(Kind::Array)).filter(|node| node.is(Kind::Property))?;
        call_taking(holder.parent()?).filter(|call| self.value(call.head()) == Value::MakesTest)
    }

    /// The object literals with the fixtures of a `test`, latest first.
    pub(super) fn fixture_objects(&self, origin: Origin<'a>) -> Vec<Node<'a>> {
        let (mut objects, mut pending, mut seen) = (Vec::new(), Vec::from_iter(origin), FxHashSet::default());
        while let Some(call) = pending.pop() {
            for part in super::receiver(call).into_iter().chain(call.arguments()) {
                match self.value(part) {
                    Value::Test { origin: Some(origin), .. } if seen.insert(origin) => pending.push(origin),
                    Value::Object(object) => objects.push(object),
                    _ => {}
                }
            }
        }
        objects
    }

    /// A fixture's function or value, without its options.
    pub(super) fn fixture(&self, origin: Origin<'a>, name: &str) -> Option<Node<'a>> {
        let entry =
            self.fixture_objects(origin).into_iter().find_map(|object| property(object, name))?.initial_value()?;
        let has_options = entry.is(Kind::Array) && entry.child(1).is_some_and(|options| options.is(Kind::Object));
        Some(if has_options { entry.head() } else { entry })
    }

    /// The calls of `use` in a fixture's function.
    pub(super) fn uses_in(&self, fixture: Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
        fixture.parameters().nth(1).into_iter().flat_map(|parameter| parameter.head().references()).filter_map(call_of)
    }

    fn fixture_value(&self, origin: Origin<'a>, name: &str) -> Value<'a> {
        match (name, self.fixture(origin, name).map(|fixture| self.value(fixture))) {
            ("page", _) => Value::Thing(Thing::Page),
            ("context" | "browser" | "request" | "playwright", _) => Value::Thing(Thing::Other),
            (_, Some(Value::Function(fixture))) => {
                first_known(self.uses_in(fixture).filter_map(|call| call.child(1)).map(|value| self.value(value)))
            }
            (_, Some(value)) => value,
            ("oracle", None) => Value::Expect { polls: true },
            (_, None) if among(super::reads::OPTIONS, name) => Value::Data,
            (_, None) => Value::Unknown,
        }
    }

    pub(super) fn imported(&self, from: &'a Module, specifier: &'a str) -> Value<'a> {
        const NODE: &str = "fs path os url util crypto child_process http https net events timers stream zlib process buffer dns module";
        let bare = specifier.trim_start_matches("node:");
        match bare {
            "@playwright/test" | "playwright/test" | "playwright" | "playwright-core" | "truegreen/playwright" => {
                Value::Playwright
            }
            _ if bare.starts_with("@playwright/experimental-ct-") => Value::Playwright,
            "assert" | "assert/strict" => Value::Assert("ok"),
            _ if bare != specifier || among(NODE, bare.split('/').next().unwrap_or(bare)) => Value::Builtin(bare),
            _ => match self.import(from, specifier) {
                Import::Module(module) => Value::Module(module.root()),
                Import::Package => Value::Package(specifier),
                Import::Data => Value::Data,
                Import::Lost => Value::Unknown,
            },
        }
    }

    /// Follows barrels to the module that has the name. Err is the value of what lies outside the project.
    pub(super) fn export(&self, module: &'a Module, name: &str) -> Result<Node<'a>, Value<'a>> {
        let (mut pending, mut seen, mut outside) = (vec![(module, name.to_owned())], FxHashSet::default(), Vec::new());
        while let Some((module, name)) = pending.pop() {
            if !seen.insert((module.root(), name.clone())) {
                continue;
            }
            let sources: Vec<(&'a str, String)> = match module.export(&name) {
                Some(Export::Local(node)) => return Ok(node),
                Some(Export::From(specifier, "*")) => return Err(self.imported(module, specifier)),
                Some(Export::From(specifier, name)) => vec![(specifier, name.to_owned())],
                None => module.star_exports.iter().map(|specifier| (specifier.as_str(), name.clone())).collect(),
            };
            if let (true, Some(Export::Local(whole))) = (sources.is_empty(), module.export("")) {
                match self.value(whole) {
                    Value::Object(object) if name != "default" => return property(object, &name).ok_or(Value::Unknown),
                    _ if name == "default" => return Ok(whole),
                    _ => {}
                }
            }
            for (specifier, name) in sources {
                match self.imported(module, specifier) {
                    Value::Module(root) => pending.push((root.module, name)),
                    Value::Playwright => outside.insert(0, playwright_export(&name)),
                    other => outside.push(other),
                }
            }
        }
        Err(first_known(outside))
    }

    pub(super) fn member(&self, object: Value<'a>, name: &'a str) -> Value<'a> {
        match object {
            Value::Data | Value::Array(_) => Value::Data,
            Value::Builtin(_) | Value::Package(_) => object,
            Value::Module(root) => {
                self.export(root.module, name).map_or_else(|outside| outside, |node| self.value(node))
            }
            Value::Playwright => playwright_export(name),
            Value::Object(literal) => match property(literal, name) {
                Some(property) => self.value(property),
                None => first_known(literal.children().filter(|part| part.is(Kind::Spread)).map(|spread| {
                    match self.value(spread.head()) {
                        Value::Object(inner) => {
                            property(inner, name).map_or(Value::Unknown, |property| self.value(property))
                        }
                        _ => Value::Unknown,
                    }
                })),
            },
            Value::Class(class) | Value::Instance(class) => {
                first_known(self.fields(class, name).into_iter().map(|field| self.value(field)))
            }
            Value::Function(_) if matches!(name, "call" | "apply" | "bind") => object,
            Value::Test { origin, is_group, mark } => match name {
                "only" => Value::Test { origin, is_group, mark: Mark::Only },
                "skip" | "fixme" => Value::Test { origin, is_group, mark: Mark::Skip },
                "fail" => Value::Test { origin, is_group, mark: Mark::Fail },
                "describe" | "serial" | "parallel" => Value::Test { origin, is_group: true, mark },
                "beforeEach" | "beforeAll" | "afterEach" | "afterAll" => {
                    Value::Hook { origin, is_after: name.starts_with("after") }
                }
                "extend" => Value::MakesTest,
                "step" => Value::Step(Mark::None),
                "configure" => Value::Configure,
                "info" => Value::GivesTestInfo,
                "expect" => Value::Expect { polls: false },
                _ => Value::Data,
            },
            Value::Step(_) if name == "skip" => Value::Step(Mark::Skip),
            Value::TestInfo => match name {
                "skip" | "fixme" => Value::Modifier(Mark::Skip),
                "fail" => Value::Modifier(Mark::Fail),
                _ => Value::Data,
            },
            Value::Fixtures(origin) => self.fixture_value(origin, name),
            Value::Expect { .. } => match name {
                "soft" => object,
                "poll" => Value::Expect { polls: true },
                "extend" | "configure" => Value::MakesExpect,
                _ => Value::Data,
            },
            Value::Assert(_) if matches!(name, "default" | "strict") => object,
            Value::Assert(_) if name.starts_with(char::is_lowercase) => Value::Assert(name),
            Value::Thing(_) if among(PARTS, name) => Value::Thing(Thing::Other),
            Value::Thing(thing) => Value::Method(thing, name),
            // Whatever it is, it is used as a page or a locator is.
            Value::Unknown if among(MAKES_LOCATOR, name) => Value::Method(Thing::Other, name),
            _ => Value::Unknown,
        }
    }

    /// Where a class, or one that it extends, declares or sets a member.
    pub(super) fn fields(&self, class: Node<'a>, name: &str) -> Vec<Node<'a>> {
        let lineage = std::iter::successors(Some(class), |class| self.parent_class(*class)).take(16);
        let of_class = |class: Node<'a>| {
            let constructor = property(class, "constructor").and_then(Node::initial_value);
            let sets_it = |node: &Node| {
                node.is(Kind::Assignment)
                    && node.head().is(Kind::Member)
                    && node.head().name() == name
                    && node.head().head().is(Kind::This)
            };
            let set = constructor.into_iter().flat_map(Node::subtree).filter(sets_it);
            let given = constructor
                .into_iter()
                .flat_map(Node::parameters)
                .map(Node::head)
                .filter(|binding| binding.name() == name);
            set.chain(property(class, name)).chain(given).collect::<Vec<_>>()
        };
        lineage.map(of_class).find(|fields| !fields.is_empty()).unwrap_or_default()
    }

    fn parent_class(&self, class: Node<'a>) -> Option<Node<'a>> {
        let parent =
            class.children().find(|child| matches!(child.kind(), Kind::Identifier | Kind::Member | Kind::Call))?;
        if let Value::Class(parent) = self.value(parent) { Some(parent) } else { None }
    }

    /// What `this` is.
    fn owner(&self, node: Node<'a>) -> Value<'a> {
        let mut members = node.ancestors().filter(|node| matches!(node.kind(), Kind::Property | Kind::Getter));
        // An arrow function in an object literal has the `this` of what is around it.
        let is_method = |member: &Node| {
            member.initial_value().is_some_and(|value| value.is_function() && !value.text().contains("=>"))
        };
        let class = members.clone().filter_map(Node::parent).find(|holder| holder.is(Kind::Class));
        class
            .map(Value::Instance)
            .or_else(|| members.find(is_method)?.parent().map(Value::Object))
            .unwrap_or(Value::Unknown)
    }

    fn returned_by(&self, function: Node<'a>) -> Value<'a> {
        let declared = function.children().filter(|child| child.is(Kind::Type));
        first_known(results(function).into_iter().chain(declared).map(|node| self.value(node)))
    }

    fn result_of(&self, call: Node<'a>) -> Value<'a> {
        if is_global(call.head(), "require") {
            let specifier = call.child(1).filter(|specifier| specifier.is(Kind::String));
            return match specifier.map(|specifier| self.imported(call.module, specifier.name())) {
                Some(Value::Module(root)) => match root.module.export("") {
                    Some(Export::Local(whole)) => self.value(whole),
                    _ => Value::Module(root),
                },
                other => other.unwrap_or(Value::Unknown),
            };
        }
        match self.value(call.head()) {
            Value::MakesTest => Value::Test { origin: Some(call), is_group: false, mark: Mark::None },
            Value::MakesExpect => Value::Expect { polls: false },
            Value::GivesTestInfo => Value::TestInfo,
            bound @ Value::Function(_) if super::callee_name(call) == "bind" => bound,
            Value::Function(function) => self.returned_by(function),
            Value::Step(_) => match call.child(2).map(|body| self.value(body)) {
                Some(Value::Function(body)) => self.returned_by(body),
                _ => Value::Unknown,
            },
            Value::Method(_, name) if among(MAKES_LOCATOR, name) => Value::Thing(Thing::Locator),
            Value::Method(Thing::Locator, name) if among(KEEPS_LOCATOR, name) => Value::Thing(Thing::Locator),
            Value::Method(_, name) if among(GIVES_PAGE, name) => Value::Thing(Thing::Page),
            Value::Method(_, name) if among(GIVES_OTHER, name) => Value::Thing(Thing::Other),
            // These give back whatever they were given.
            Value::Builtin("Promise" | "Object") => Value::Unknown,
            Value::Method(..) | Value::Data | Value::Expect { .. } => Value::Data,
            foreign @ (Value::Builtin(_) | Value::Package(_)) => foreign,
            _ => Value::Unknown,
        }
    }
}

fn playwright_export<'a>(name: &str) -> Value<'a> {
    match name {
        "test" | "default" => BASE_TEST,
        "expect" => Value::Expect { polls: false },
        "mergeTests" => Value::MakesTest,
        "mergeExpects" => Value::MakesExpect,
        "Page" | "Frame" => Value::Thing(Thing::Page),
        "Locator" | "FrameLocator" => Value::Thing(Thing::Locator),
        "TestInfo" => Value::TestInfo,
        "Oracle" => Value::Expect { polls: true },
        _ if among(
            "chromium firefox webkit _electron request Browser BrowserContext APIRequestContext ElectronApplication ElementHandle",
            name,
        ) =>
        {
            Value::Thing(Thing::Other)
        }
        "defineConfig" | "devices" => Value::Data,
        _ => Value::Unknown,
    }
}

fn is_used_as_page(parameter: Node<'_>) -> bool {
    parameter.references().filter_map(method_call_on).any(|call| among(ONLY_ON_PAGES, super::callee_name(call)))
}
