//! A case's variables, and filling them into its text.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use serde_json::Value;
use tempfile::TempDir;
use truegreen_evidence::{FailureClass, RunId};

use super::{Played, Setting, halt};
use crate::placeholders::{Piece, Reference, as_text, fill, pieces};
use crate::tree::Node;
use crate::validate::time;

/// A loop that doubles a value would otherwise take all memory.
const LARGEST_VALUE: usize = 16 << 20;

/// What a value can tell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// Nothing: the case wrote it itself.
    #[default]
    Written,
    Configured,
    Observed,
}

pub type Variable = (Value, Origin);

pub struct Variables<'a> {
    setting: &'a Setting,
    values: HashMap<&'a str, Variable>,
    tmp: OnceCell<Option<TempDir>>,
    random: OnceCell<String>,
    /// The most telling origin among what was read since it was last taken.
    read: Cell<Origin>,
}

impl<'a> Variables<'a> {
    pub fn new(setting: &'a Setting) -> Self {
        let base = setting.base_url.as_ref().map(|url| ("base_url", (url.as_str().into(), Origin::Configured)));
        Self {
            setting,
            values: HashMap::from_iter(base),
            tmp: OnceCell::new(),
            random: OnceCell::new(),
            read: Cell::default(),
        }
    }

    pub fn declare(&mut self, case: &'a Node) -> Played {
        self.set_all(case.get("vars"))?;
        if let Some(base) = self.text(case, "base_url")? {
            self.set("base_url", Some((base.into(), Origin::Configured)));
        }
        Ok(())
    }

    /// Gives what it held.
    pub fn set(&mut self, name: &'a str, variable: Option<Variable>) -> Option<Variable> {
        match variable {
            Some(variable) => self.values.insert(name, variable),
            None => self.values.remove(name),
        }
    }

    pub fn set_all(&mut self, values: Option<&'a Node>) -> Played {
        for (name, node) in values.into_iter().flat_map(Node::named) {
            let variable = self.evaluate(node)?;
            self.set(name, Some(variable));
        }
        Ok(())
    }

    pub fn take_origin(&self) -> Origin {
        self.read.take()
    }

    pub fn evaluate(&self, node: &Node) -> Played<Variable> {
        self.take_origin();
        let value = self.json(node)?;
        if value.to_string().len() > LARGEST_VALUE {
            return Err(halt(
                FailureClass::Load,
                node,
                format!("This value is larger than the limit of {} MB.", LARGEST_VALUE >> 20),
            ));
        }
        Ok((value, self.take_origin()))
    }

    pub fn base_url(&self) -> Option<&str> {
        self.values.get("base_url")?.0.as_str()
    }

    pub fn find(&self, reference: Reference) -> Option<Value> {
        let (value, origin) = match reference {
            Reference::Environment(name) => {
                (self.setting.variables.get(name).map(|it| it.as_str().into()), Origin::Configured)
            }
            Reference::Variable { name, path } => match (self.values.get(name), name) {
                (Some((value, origin)), _) if path.is_empty() => (Some(value.clone()), *origin),
                (Some((value, origin)), _) => {
                    (value.pointer(&format!("/{}", path.replace('.', "/"))).cloned(), *origin)
                }
                (None, "tmp") => {
                    let folder =
                        self.tmp.get_or_init(|| tempfile::Builder::new().prefix("truegreen-case-").tempdir().ok());
                    (folder.as_ref().map(|it| it.path().to_string_lossy().into()), Origin::Configured)
                }
                (None, "random") => {
                    (Some(self.random.get_or_init(|| RunId::random().to_string())[..8].into()), Origin::Configured)
                }
                (None, "now") => {
                    (Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string().into()), Origin::Configured)
                }
                (None, _) => (None, Origin::Observed),
            },
        };
        self.read.set(self.read.get().max(origin));
        value
    }

    pub fn value(&self, reference: Reference, at: &Node) -> Played<Value> {
        self.find(reference).ok_or_else(|| match reference {
            Reference::Environment(name) => {
                halt(FailureClass::Environment, at, format!("The environment has no variable {name}."))
            }
            Reference::Variable { name, path } if self.values.contains_key(name) => {
                halt(FailureClass::Assertion, at, format!("The variable `{name}` has no `{path}`."))
            }
            Reference::Variable { name, .. } => {
                halt(FailureClass::Load, at, format!("The variable `{name}` has not been set by now."))
            }
        })
    }

    /// `escape` gets each value with all that stands before it.
    pub fn fill(&self, pieces: &[Piece], at: &Node, escape: impl Fn(String, &str) -> String) -> Played<String> {
        fill(pieces, |reference, before| Ok(escape(as_text(&self.value(reference, at)?), before)))
    }

    pub fn plain(&self, node: &Node) -> Played<String> {
        self.fill(&pieces(node.as_text().unwrap_or_default()), node, |value, _| value)
    }

    pub fn text(&self, parent: &Node, key: &str) -> Played<Option<String>> {
        parent.get(key).map(|node| self.plain(node)).transpose()
    }

    pub fn pattern(&self, node: &Node) -> Played<String> {
        self.fill(&pieces(node.as_text().unwrap_or_default()), node, |value, _| regex::escape(&value))
    }

    pub fn pairs(&self, parent: &Node, key: &str) -> Played<Vec<(String, String)>> {
        let all = parent.get(key).into_iter().flat_map(Node::named);
        all.map(|(name, node)| Ok((name.to_owned(), self.plain(node)?))).collect()
    }

    /// A text that is one placeholder takes its value's type.
    pub fn json(&self, node: &Node) -> Played<Value> {
        node.to_json(&|text| match pieces(text)[..] {
            [Piece::Reference(reference)] => self.value(reference, node),
            ref pieces => self.fill(pieces, node, |value, _| value).map(Value::from),
        })
    }

    fn parsed<T>(&self, parent: &Node, key: &str, what: &str, parse: impl Fn(&str) -> Option<T>) -> Played<Option<T>> {
        let read = |text: String| {
            parse(&text).ok_or_else(|| halt(FailureClass::Load, parent, format!("{text:?} is no {what}.")))
        };
        self.text(parent, key)?.map(read).transpose()
    }

    pub fn time(&self, parent: &Node, key: &str) -> Played<Option<Duration>> {
        self.parsed(parent, key, "length of time", time)
    }

    pub fn count(&self, parent: &Node, key: &str) -> Played<Option<u64>> {
        self.parsed(parent, key, "whole number", |text| text.trim().parse().ok())
    }
}
