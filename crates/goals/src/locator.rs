//! A recorded locator. It reads as Playwright's calls do, and is data: only these calls, and only plain arguments.

use std::fmt;

use serde_json::{Value, json};
use truegreen_source::{Kind, Node, calls_of, escaped, literal};

use crate::Params;
use crate::mask::{Masked, Piece};

#[derive(Debug, Clone, PartialEq)]
pub enum Argument {
    Text(Masked),
    /// A number or a boolean.
    Other(Value),
    Options(Vec<(String, Argument)>),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Locator(pub Vec<(String, Vec<Argument>)>);

impl Locator {
    pub fn call(method: &str, arguments: Vec<Argument>) -> Self {
        Self(vec![(method.to_owned(), arguments)])
    }

    pub fn then(&self, inner: &Self) -> Self {
        Self([self.0.clone(), inner.0.clone()].concat())
    }

    /// The error completes "its locator …".
    pub fn parse(text: &str) -> Result<Self, String> {
        calls_of(text, argument).map(Self)
    }

    /// Each method with its arguments. The error is the name of a parameter that was not given.
    pub fn resolve(&self, params: &Params) -> Result<Value, String> {
        let call = |(method, arguments): &(String, Vec<Argument>)| {
            Ok(json!([method, arguments.iter().map(|it| it.resolve(params)).collect::<Result<Value, String>>()?]))
        };
        self.0.iter().map(call).collect()
    }
}

fn argument(node: Node) -> Option<Argument> {
    let piece = |node: Node| match node.kind() {
        Kind::String => Some(Piece::Text(node.name().to_owned())),
        Kind::Member if node.head().text() == "params" => Some(Piece::Param(node.name().to_owned())),
        Kind::Index if node.head().text() == "params" => {
            node.child(1).filter(|name| name.is(Kind::String)).map(|name| Piece::Param(name.name().to_owned()))
        }
        _ => None,
    };
    Some(match node.kind() {
        Kind::Literal => Argument::Other(serde_json::from_str(node.text()).ok()?),
        Kind::Object => {
            // A key is written back as code.
            let is_a_word = |key: &&str| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphabetic());
            let option =
                |it: Node| Some((Some(it.name()).filter(is_a_word)?.to_owned(), argument(it.initial_value()?)?));
            Argument::Options(node.children().map(option).collect::<Option<_>>()?)
        }
        Kind::Template => {
            let parts = node.children().filter(|part| !(part.is(Kind::String) && part.name().is_empty()));
            Argument::Text(Masked(parts.map(piece).collect::<Option<_>>()?))
        }
        _ => Argument::Text(Masked(vec![piece(node)?])),
    })
}

impl Argument {
    fn resolve(&self, params: &Params) -> Result<Value, String> {
        match self {
            Self::Other(value) => Ok(value.clone()),
            Self::Options(options) => {
                options.iter().map(|(name, it)| Ok((name.clone(), it.resolve(params)?))).collect()
            }
            Self::Text(Masked(pieces)) => {
                let text = |piece: &Piece| match piece {
                    Piece::Text(text) => Ok(text.clone()),
                    Piece::Param(name) => params.get(name).cloned().ok_or_else(|| name.clone()),
                    Piece::Hidden => Ok(String::new()),
                };
                pieces.iter().map(text).collect::<Result<String, _>>().map(Value::from)
            }
        }
    }
}

pub fn reference(name: &str) -> String {
    let is_a_name = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    if is_a_name { format!("params.{name}") } else { format!("params[{}]", literal(name, '\'')) }
}

fn joined<T>(items: &[T], write: impl Fn(&T) -> String, between: &str) -> String {
    items.iter().map(write).collect::<Vec<_>>().join(between)
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let in_a_template = |piece: &Piece| match piece {
            Piece::Text(text) => escaped(text, '`'),
            Piece::Param(name) => format!("${{{}}}", reference(name)),
            Piece::Hidden => String::new(),
        };
        match self {
            Self::Other(value) => value.fmt(f),
            Self::Options(options) => {
                write!(f, "{{ {} }}", joined(options, |(name, it)| format!("{name}: {it}"), ", "))
            }
            Self::Text(Masked(pieces)) => match &pieces[..] {
                [Piece::Text(text)] => f.write_str(&literal(text, '\'')),
                [Piece::Param(name)] => f.write_str(&reference(name)),
                _ => write!(f, "`{}`", joined(pieces, in_a_template, "")),
            },
        }
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let call =
            |(method, all): &(String, Vec<Argument>)| format!("{method}({})", joined(all, Argument::to_string, ", "));
        f.write_str(&joined(&self.0, call, "."))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn fills_in_parameters() {
        let locator = Locator::parse("getByRole('row', { name: `Edit ${params.who}`, exact: true }).nth(1)").unwrap();
        assert_eq!(
            locator.resolve(&[("who".to_owned(), "Ada".to_owned())].into()),
            Ok(json!([["getByRole", ["row", { "name": "Edit Ada", "exact": true }]], ["nth", [1]]]))
        );
        assert_eq!(locator.resolve(&Params::new()), Err("who".to_owned()));
    }

    #[test]
    fn takes_no_code() {
        for text in [
            "",
            "url",
            "evaluate('1')",
            "locator(run())",
            "locator('a'); run()",
            "locator('a').click()",
            "locator(`${a}`)",
            "locator('a'",
        ] {
            assert!(Locator::parse(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Config::default() })]

        #[test]
        fn page_text_reads_back_as_text(text in "[a'\"`\\\\${}\n\u{2028}é ]{1,9}", name in "[a '`-]{1,4}", has_param: bool) {
            let pieces = [Piece::Text(text)].into_iter().chain(has_param.then_some(Piece::Param(name))).collect();
            let locator = Locator::call("getByLabel", vec![Argument::Text(Masked(pieces))]);
            prop_assert_eq!(Locator::parse(&locator.to_string()), Ok(locator));
        }
    }
}
