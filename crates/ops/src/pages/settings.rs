//! What the project's Playwright config says in so many words. It is read and never run, which would take a second.

use std::path::PathBuf;

use truegreen_runner::playwright::config_in;
use truegreen_source::{Kind, Module, Node};

use crate::Context;
use crate::project::Project;

#[derive(Debug, Default)]
pub struct Settings {
    pub file: Option<PathBuf>,
    /// It has a `baseURL`, or a `webServer` whose port stands for one.
    pub has_base_url: bool,
    pub base_url: Option<String>,
    pub executable_path: Option<String>,
    pub test_dir: Option<String>,
    pub test_id_attribute: Option<String>,
    pub ignores_https_errors: bool,
}

impl Settings {
    pub fn read(context: &Context, project: &Project) -> Self {
        let file =
            context.host.cwd.ancestors().take_while(|folder| folder.starts_with(&project.root)).find_map(config_in);
        let text = file
            .as_ref()
            .and_then(|file| std::fs::read(file).ok())
            .map(|bytes| truegreen_evidence::text::decode(&bytes).into_owned());
        let Some(module) = text.and_then(|text| Module::parse("playwright.config.ts", text).ok()) else {
            return Self { file, ..Self::default() };
        };
        let property = |name: &str| module.root().subtree().find(|node| node.is(Kind::Property) && node.name() == name);
        let value = |name: &str| text_of(property(name)?.initial_value()?, context, 4);
        Self {
            file,
            has_base_url: property("baseURL").is_some()
                || (property("webServer").is_some() && property("port").is_some()),
            base_url: value("baseURL"),
            executable_path: value("executablePath"),
            test_dir: value("testDir"),
            test_id_attribute: value("testIdAttribute"),
            ignores_https_errors: value("ignoreHTTPSErrors").is_some_and(|value| value == "true"),
        }
    }

    pub fn test_id_attribute(&self) -> &str {
        self.test_id_attribute.as_deref().unwrap_or("data-testid")
    }
}

/// Knows literals, constants, templates, variables of the environment, and defaults for those.
fn text_of(node: Node, context: &Context, depth: u32) -> Option<String> {
    let inner = |node: Node| text_of(node, context, depth.checked_sub(1)?);
    match node.kind() {
        Kind::String => Some(node.name().to_owned()),
        Kind::Literal => Some(node.text().to_owned()),
        Kind::Template => node.children().map(inner).collect(),
        Kind::Member if node.head().text() == "process.env" => context.host.variables.get(node.name()).cloned(),
        Kind::Identifier => inner(node.binding()?.parent().filter(|it| it.is(Kind::Declarator))?.initial_value()?),
        _ if matches!(node.name(), "??" | "||") && node.head().text().starts_with("process.env.") => {
            node.children().find_map(inner)
        }
        _ => None,
    }
}
