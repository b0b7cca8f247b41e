use truegreen_evidence::Level;
use truegreen_source::Kind;

use super::{Function, Rule};
use crate::model::{Item, Thing, among};
use crate::report::Report;

pub const RULE: Rule = Rule {
    flags: &[
        "await page.locator('main > div > div > ul > li').click();",
        "await page.click('//div[2]/span[1]');",
        "await page.locator('.css-1x9k2fa').click();",
        "await page.locator('tr:nth-child(3) td:nth-child(2)').click();",
    ],
    allows: &[
        "await page.locator('#cart > button').click();",
        "await page.getByText('a > b > c > d > e').click();",
        "await page.locator('input').fill('//div[2]/span[1]');",
        "await page.locator('.css-editor').click();",
    ],
    in_function: Some(in_function),
    ..Rule::new(
        "brittle-selector",
        Level::Warn,
        "Advice from `assess`: a selector that depends on the layout or on generated class names breaks when nothing is wrong.",
        "Find the element by role, label or test id.",
    )
};

fn why_brittle(selector: &str) -> Option<&'static str> {
    let is_generated = |class: &str| {
        let hash = ["css-", "sc-", "jsx-", "emotion-", "svelte-"].iter().find_map(|prefix| class.strip_prefix(prefix));
        hash.is_some_and(|hash| {
            hash.len() >= 5 && hash.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
        })
    };
    let is_xpath = selector.starts_with('/') || selector.starts_with("xpath=");
    let positions = selector.matches(":nth-").count()
        + selector.split('[').skip(1).filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit())).count();
    if selector.split('.').skip(1).filter_map(|rest| rest.split([' ', '>', ':', '[']).next()).any(is_generated) {
        Some("a generated class name")
    } else if positions >= 2 || (is_xpath && positions >= 1) {
        Some("the position of elements")
    } else {
        (selector.replace(">>", "").matches('>').count() >= 3 || selector.contains("/html/body"))
            .then_some("the page's exact nesting")
    }
}

fn in_function<'a>(function: &Function<'a, '_>, report: &mut Report<'a, '_>) {
    for item in function.items.iter() {
        let Item::Api { call, on: Some(thing), name } = *item else { continue };
        let takes_a_selector = among("locator $ $$ waitForSelector", name)
            || (thing == Thing::Page && among("click dblclick fill check hover textContent", name));
        if let Some(why) = call
            .child(1)
            .filter(|selector| takes_a_selector && selector.is(Kind::String))
            .and_then(|selector| why_brittle(selector.name()))
        {
            report.at(call, format!("This selector depends on {why}."));
        }
    }
}
