//! A locator in a YAML case: a selector, or a chain of calls, as one value. Only that value is written anew.

use std::ops::Range;

use serde_json::json;
use truegreen_evidence::text::decode;
use truegreen_evidence::{Location, Written};
use truegreen_source::{Kind, Node, Workspace, calls_of, is_chain, literal};

use super::{Rewrite, Splice, calls};
use crate::locator::{Query, parts};

pub struct InCase {
    pub location: Location,
    range: Range<usize>,
    value: String,
    /// The character that it is spelt with first.
    opening: char,
}

/// As `calls` would write it.
fn respelt(node: Node) -> Option<String> {
    Some(match node.kind() {
        Kind::String => literal(node.name(), '\''),
        Kind::Object => {
            let option = |it: Node| Some(format!("{}: {}", it.name(), respelt(it.initial_value()?)?));
            format!("{{ {} }}", node.children().map(option).collect::<Option<Vec<_>>>()?.join(", "))
        }
        _ => node.text().to_owned(),
    })
}

fn in_chain(chain: &str, old: &Query, new: &[Query]) -> Option<String> {
    let links = calls_of(chain.trim().trim_start_matches("page."), respelt).ok()?;
    let chain = links.iter().map(|(method, all)| format!("{method}({})", all.join(", "))).collect::<Vec<_>>().join(".");
    let one_string = if let [only] = new { old.one_change(only) } else { None };
    let one_string = one_string.map(|(old, new)| (literal(old, '\''), literal(new, '\'')));
    let whole_call = (calls(std::slice::from_ref(old), '\''), calls(new, '\''));
    let (before, after) =
        one_string.into_iter().chain([whole_call]).find(|(it, _)| chain.matches(it.as_str()).count() == 1)?;
    Some(chain.replace(&before, &after))
}

fn in_selector(selector: &str, old: &str, new: &[Query]) -> Option<String> {
    let mut all: Vec<String> = parts(selector).into_iter().map(str::to_owned).collect();
    let at = all.iter().position(|part| part == old)?;
    if all.len() == 1 && !matches!(new, [Query::Css(_)]) {
        return Some(calls(new, '\''));
    }
    all[at] = new.iter().map(Query::public).collect::<Option<Vec<_>>>()?.join(" >> ");
    Some(all.join(" >> "))
}

impl InCase {
    pub fn find(workspace: &Workspace, location: &Location) -> Option<Self> {
        let written =
            Written { file: location.file.clone(), text: decode(&workspace.bytes(&location.file)?).into_owned() };
        let (value, range) = written.scalar_at(location)?;
        Some(Self { location: location.clone(), opening: written.text[range.clone()].chars().next()?, range, value })
    }

    pub fn is_changed_by(&self, splice: &Splice) -> bool {
        splice.location.file == self.location.file && splice.range == self.range
    }

    /// None where the broken part is made of a variable, whose value must not be written.
    pub fn rewrite(&self, old: &str, new: &[Query]) -> Option<Rewrite> {
        let after = if is_chain(&self.value) {
            in_chain(&self.value, &Query::parse(old), new)
        } else {
            in_selector(&self.value, old, new)
        };
        // A page's own text must not become a placeholder, and a block of text has no one place to write to.
        let is_sound = |after: &String| {
            after.matches("${").count() <= self.value.matches("${").count() && !self.value.contains('\n')
        };
        let after = after.filter(is_sound)?;
        let can_be_bare =
            after.starts_with(char::is_alphabetic) && !after.contains([',', '{', '}', '[', ']', ':', '#', '\n']);
        let text = match self.opening {
            '\'' if !after.contains('\'') => format!("'{after}'"),
            opening if can_be_bare && !"'\"".contains(opening) => after.clone(),
            _ => json!(after).to_string(),
        };
        let splice = Splice { location: self.location.clone(), range: self.range.clone(), text };
        Some(Rewrite { splice, before: self.value.clone(), after, is_last_resort: false })
    }
}

#[cfg(test)]
mod tests {
    use truegreen_source::Overlay;

    use super::*;

    #[test]
    fn writes_only_the_value() {
        let (save, store) = ("internal:role=button[name=\"Save\"i]", "internal:role=button[name=\"It's: on\"i]");
        for (value, old, new, mended) in [
            ("'#a'", "#a", "#b", Some("'#b'")),
            ("form >> .a", ".a", ".b", Some("form >> .b")),
            ("\"#a\"", "#a", save, Some("\"getByRole('button', { name: 'Save' })\"")),
            (
                r#"'getByRole("button",{name:"Save"}).first()'"#,
                save,
                store,
                Some(r#""getByRole('button', { name: 'It\\'s: on' }).first()""#),
            ),
            ("\"getByRole('button', { name: '${name}' })\"", save, store, None),
            ("'#a'", "#a", "internal:text=\"${env.KEY}\"i", None),
        ] {
            let text = format!("é: {{ selector: {value} }} # why\r\n");
            let workspace =
                Workspace::new("absent".as_ref(), Overlay::from([("a.yaml".into(), Some(text.clone().into()))]));
            let found = InCase::find(&workspace, &Location { file: "a.yaml".into(), line: 1, column: 16 }).unwrap();
            let splice = found.rewrite(old, &[Query::parse(new)]).map(|it| it.splice);
            assert_eq!(
                splice.as_ref().map(|it| (&text[it.range.clone()], it.text.as_str())),
                mended.map(|it| (value, it))
            );
        }
    }
}
