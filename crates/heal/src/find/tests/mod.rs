//! Pages written in a line, and tables of what heal makes of them.

mod actions;
mod checks;
mod matching;
mod pages;
mod subjects;
mod surroundings;

use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::locator::Text;

/// Elements one under the other, each as `role "words" attribute=value`, with `+` for a space in a value. `p`, `div` and
/// `iframe` have no role. `found` marks each of several that the locator finds. A status and a path is a failed request,
/// and `page` sets the `address`, `status` or `lang`.
fn page(lines: &str) -> (Page, Vec<String>) {
    let (mut page, mut found) = (Page { address: "/".into(), status: 200, ..Page::default() }, Vec::new());
    for (at, line) in lines.split(';').map(str::trim).enumerate().filter(|(_, line)| !line.is_empty()) {
        let parts: Vec<&str> = line.split('"').map(str::trim).collect();
        let pairs = parts[parts.len() - 1].split_whitespace().map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        let mut rest: BTreeMap<String, String> =
            pairs.map(|(name, value)| (name.into(), value.replace('+', " "))).collect();
        let mut take = |name: &str| rest.remove(name);
        match parts[..] {
            [role, words, _] => {
                let tags = [("link", "a"), ("heading", "h1")];
                let tag = take("tag").unwrap_or(tags.iter().find(|it| it.0 == role).map_or(role, |it| it.1).into());
                let path = format!("/html[1]/body[1]/{}", take("path").unwrap_or(format!("{tag}[{at}]")));
                found.extend(take("found").map(|_| path.clone()));
                page.elements.push(Element {
                    path,
                    tag,
                    role: if ["p", "div", "iframe"].contains(&role) { String::new() } else { role.into() },
                    name: words.into(),
                    text: words.into(),
                    label: take("label").unwrap_or_default(),
                    caption: take("caption").unwrap_or_default(),
                    id: take("id").unwrap_or_default(),
                    classes: take("class").unwrap_or_default().split_whitespace().map(str::to_owned).collect(),
                    href: take("href").unwrap_or_default(),
                    row: take("row").unwrap_or_default(),
                    area: take("area").unwrap_or_default(),
                    rect: Some([0.0, 60.0 * at as f32, 100.0, 30.0]),
                    hidden: take("hidden").is_some(),
                    attributes: rest,
                    ..Element::default()
                });
            }
            _ if take("page").is_some() => {
                page.address = take("address").unwrap_or(page.address);
                page.status = take("status").map_or(page.status, |status| status.parse().unwrap());
                page.language = take("lang").unwrap_or_default();
            }
            _ => page.failed_requests.push(line.into()),
        }
    }
    (page, found)
}

/// `usage` is what the test does, and then its selector. That is by default the role and the name of the first element of
/// `before`, which is what it used to find.
fn search<T>(
    usage: &str,
    before: &str,
    after: &str,
    remembers: bool,
    ask: impl Fn(&Search) -> Result<T, Stop>,
) -> Result<T, Box<Refusal>> {
    let ((before, _), (after, duplicates)) = (page(before), page(after));
    let (verb, selector) = usage.split_once(' ').map(|(verb, it)| (verb, it.to_owned())).unwrap_or_else(|| {
        let old = &before.elements[0];
        (usage, Query::role(&old.role, Some(Text::new(&old.name, false))).selector())
    });
    let expect = |check: &str| Call { method: "expect".into(), check: check.into(), ..Call::default() };
    let call = match verb {
        "click" | "click-inside" => Call { method: "click".into(), acts: true, ..Call::default() },
        "see" => expect("to.be.visible"),
        "count" => expect("to.have.count"),
        "read" => expect("to.have.text"),
        "style" => expect("to.have.css"),
        _ => panic!("no test does {verb}"),
    };
    let met: BTreeSet<u32> = before.elements.iter().map(mark).collect();
    let sighting = remembers.then(|| Sighting::new(&before.elements[0], 1, &before, &met));
    let (chain, body) = (Chain::parse(&selector), ["/html[1]/body[1]".to_owned()]);
    let step = &chain.0[chain.last()];
    let query = Query::parse(step.find());
    let search = Search {
        call: &call,
        step,
        at: chain.last(),
        picks: &[],
        hints: Hints::of(&query),
        query,
        css_scope: None,
        is_last: verb != "click-inside",
        sighting: sighting.as_ref(),
        has_telling_effects: false,
        raw: &after,
        page: &after,
        scopes: chain.scope_of(chain.last()).map(|_| &body[..]),
        duplicates: &duplicates,
    };
    ask(&search).map_err(|stop| match stop {
        Stop::Refused(refusal) => Box::new(whereabouts::explained(*refusal, &search)),
        Stop::Needs(_) => unreachable!("the page has been read"),
    })
}

/// Puts the page's first element to every guard, as if the matcher or a model had picked it.
fn guarded(search: &Search) -> Result<guards::Standing, Stop> {
    let pick = &search.page.elements[0];
    whereabouts::same_page(search)?;
    let standing = guards::same_element(search, pick)?;
    identity::same_subject(search, pick)?;
    whereabouts::still_works(search, pick)?;
    Ok(standing)
}

/// Each row is `answer | usage | before | after`. A refusal's answer is its code. An empty `before` is no memory.
#[track_caller]
fn table(rows: &str, ask: impl Fn(&Search) -> Result<&'static str, Stop>) {
    let mut wrong = Vec::new();
    for row in rows.trim().lines().map(str::trim) {
        let [expected, usage, before, after] = row.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("not a row: {row}");
        };
        match search(usage, before, after, !before.is_empty(), &ask) {
            Ok(answer) if answer != expected => wrong.push(format!("{row}\n    gave {answer}")),
            Err(refusal) if serde_json::json!(refusal.code) != expected => {
                wrong.push(format!("{row}\n    gave {:?}: {}", refusal.code, refusal.message));
            }
            _ => {}
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// A [`table`] whose answer is `ok` where no guard refuses.
#[track_caller]
fn picks(rows: &str) {
    table(rows, |search| guarded(search).map(|_| "ok"));
}
