//! A run as Markdown, for a pull request comment or a job summary, and the parts that all our Markdown shares.

use std::collections::HashMap;

use truegreen_evidence::gate::{GateAnswer, GateClaim, GateReason, Weight};
use truegreen_evidence::text::{count, grouped, printable, safe, seconds, shorten, some_of, word};
use truegreen_evidence::{Group, Outcome, TestId};

use crate::summary::label;
use crate::{Dossier, Standing};

/// GitHub takes a comment of 65,536 characters.
const ROOM_FOR_DETAILS: usize = 45_000;
const MOST_ROWS: usize = 20;
const MOST_CLAIMS: usize = 30;
const TOKENS_OF_A_PACK: usize = 900;

/// Text that stays text, also in a table's cell.
pub fn text(text: &str) -> String {
    let (text, mut escaped) = (safe(text), String::new());
    for (c, next) in text.chars().zip(text.chars().skip(1).chain([' '])) {
        escaped.extend(("\\`*_[]<>|&~$@#!".contains(c) || (c == ':' && next != ' ')).then_some('\\'));
        escaped.push(c);
        // A mention or an issue's number is found after escapes are taken out.
        escaped.extend((c == '@' || (c == '#' && next.is_ascii_digit())).then_some('\u{2060}'));
    }
    escaped
}

pub fn table<const N: usize>(headings: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| format!("| {} |\n", cells.join(" | "));
    let body: String = rows.into_iter().map(|row| line(row.map(|cell| text(&cell)))).collect();
    format!("{}{}{body}", line(headings.map(str::to_owned)), line(headings.map(|_| "---".to_owned())))
}

/// Our own words, whose backticks mark commands.
fn help(help: &str) -> String {
    let is_paired = help.matches('`').count().is_multiple_of(2);
    let part = |(at, part): (usize, &str)| {
        if at % 2 == 1 && !part.is_empty() { format!("`{}`", safe(part)) } else { text(part) }
    };
    if is_paired && !help.contains("``") { help.split('`').enumerate().map(part).collect() } else { text(help) }
}

pub fn fenced(content: &str) -> String {
    let longest = content.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    format!("{0}text\n{1}\n{0}\n", "`".repeat(longest.max(2) + 1), printable(content))
}

fn details(dossier: &Dossier, number: usize, group: &Group, titles: &HashMap<&TestId, &str>) -> String {
    let named: Vec<&str> = group.tests.iter().filter_map(|test| titles.get(test).copied()).collect();
    let mut points: Vec<String> = group.because.iter().take(8).map(|it| text(&shorten(&it.message, 400))).collect();
    points.extend(group.missing.iter().map(|it| format!("Missing: {}", text(it))));
    points.extend((!named.is_empty()).then(|| format!("Tests: {}", text(&some_of(&named)))));
    points.extend(group.opinions.iter().take(3).map(|it| {
        format!("An agent's opinion: {}, with {} confidence. {}", word(it.cause), word(it.confidence), text(&it.why))
    }));
    points.push(format!("**{}**", help(shorten(&group.help, 400).trim())));
    let pack = group.tests.first().and_then(|test| (dossier.pack)(test));
    let evidence = pack.map(|pack| pack.fitted(TOKENS_OF_A_PACK).to_words(&dossier.heading.folder));
    let of_run = dossier
        .failures
        .iter()
        .find(|it| group.tests.is_empty() && word(it.class) == group.code && it.location == group.location);
    let evidence = evidence.or(of_run.map(|it| shorten(&it.message, 1_500))).map(|it| fenced(&it)).unwrap_or_default();
    let points: String = points.iter().map(|point| format!("- {point}\n")).collect();
    format!(
        "<details><summary>{number}. {}: {}</summary>\n\n{points}\n{evidence}\n</details>\n",
        label(group),
        group.code
    )
}

/// The gate's answer, with its worst claims first.
pub fn gate(answer: &GateAnswer, receipt: &str) -> String {
    let more = |all: usize, most, noun| {
        if all > most { format!("\nAnd {}.\n", count(all - most, noun)) } else { String::new() }
    };
    let mut parts = vec![format!("### Release gate: {}\n\n{}\n", word(answer.outcome), answer.summary())];
    let point = |it: &GateReason| {
        let command = it
            .command
            .as_ref()
            .filter(|_| it.weight == Weight::Approve)
            .map(|it| help(&format!(" `npx {}`", shorten(it, 600))));
        format!(
            "- **{}** ({}): {}{}\n",
            it.code,
            word(it.weight),
            text(&shorten(&it.message, 200)),
            command.unwrap_or_default()
        )
    };
    parts.push(
        answer.reasons.iter().take(MOST_ROWS).map(point).collect::<String>()
            + &more(answer.reasons.len(), MOST_ROWS, "more reason"),
    );
    let mut claims: Vec<&GateClaim> = answer.claims.iter().collect();
    claims.sort_by_key(|claim| claim.status);
    let row = |it: &&GateClaim| {
        let seen = it.evidence.first();
        let test = seen.map(|seen| {
            shorten(&seen.title, 60) + &if it.tests > 1 { format!(" and {} more", it.tests - 1) } else { String::new() }
        });
        let place = seen.map(|it| {
            format!("{}:{}, run {}", shorten(&it.location.file, 80), it.location.line, &it.run_id.as_str()[..8])
        });
        [format!("{}/{}", it.requirement, it.id), word(it.status), test.unwrap_or_default(), place.unwrap_or_default()]
    };
    let rows = claims.iter().take(MOST_CLAIMS).map(row);
    parts.extend((!claims.is_empty()).then(|| {
        table(["Claim", "Status", "Test", "Evidence"], rows) + &more(claims.len(), MOST_CLAIMS, "more claim")
    }));
    parts.push(format!("<sub>Gate receipt `{}`.</sub>\n", safe(receipt)));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

pub fn render(dossier: &Dossier) -> String {
    let Dossier { heading, groups, .. } = dossier;
    let mark = match heading.outcome {
        Outcome::Passed => "✅",
        Outcome::Failed => "❌",
        _ => "⚠️",
    };
    let numbers = Standing::ALL.map(|it| (dossier.number(it), word(it))).into_iter().filter(|(number, _)| *number > 0);
    let facts: Vec<String> =
        numbers.map(|(number, word)| format!("{number} {word}")).chain([seconds(heading.duration_ms)]).collect();
    let mut parts = vec![format!(
        "## {mark} truegreen: {}\n\n**{}**\n\n{}\n",
        word(heading.outcome),
        dossier.headline(),
        facts.join(" · ")
    )];
    parts.extend(heading.remarks.iter().map(|remark| format!("> {}\n", text(remark))));

    let step = |(number, (group, words)): (usize, &(Option<usize>, String))| {
        let about = group
            .map(|at| format!("{}. ", text(shorten(&groups[at].message, 120).trim_end_matches('.'))))
            .unwrap_or_default();
        format!("{number}. {about}{}\n", help(words))
    };
    parts.push(format!("### What to do next\n\n{}", (1..).zip(&dossier.next_steps()).map(step).collect::<String>()));

    parts.extend(dossier.gate.iter().map(|it| gate(&it.answer, &it.receipt)));
    if !groups.is_empty() {
        let row = |(number, it): (usize, &Group)| {
            let place =
                it.location.as_ref().map(|at| shorten(&format!("{}:{}", at.file, at.line), 150)).unwrap_or_default();
            [number.to_string(), label(it).to_owned(), it.tests.len().to_string(), shorten(&it.message, 200), place]
        };
        let rows = (1..).zip(groups).take(MOST_ROWS).map(row);
        parts.push(format!("### Causes\n\n{}", table(["", "Cause", "Tests", "What went wrong", "Where"], rows)));
        let titles = dossier.tests.iter().map(|test| (&test.plan.id, test.result.title.as_str())).collect();
        let all = (1..).zip(groups).take(MOST_ROWS).map(|(number, group)| details(dossier, number, group, &titles));
        let mut used = parts.iter().map(String::len).sum::<usize>();
        parts.extend(all.take_while(|part| {
            used += part.len();
            used <= ROOM_FOR_DETAILS
        }));
        let more = groups.len().saturating_sub(MOST_ROWS);
        parts
            .extend((more > 0).then(|| format!("And {}. `truegreen triage` lists them.\n", count(more, "more cause"))));
    }
    let reasons = dossier.reasons.iter().chain(dossier.tests.iter().flat_map(|test| &test.reasons));
    let warnings = grouped(reasons.filter(|it| !it.blocks()), |it| &it.code);
    if !warnings.is_empty() {
        let rows =
            warnings.iter().map(|same| [same[0].code.clone(), same.len().to_string(), shorten(&same[0].message, 160)]);
        parts.push(format!("### Warnings\n\n{}", table(["Code", "Times", "The first"], rows)));
    }
    let records: Vec<_> = dossier.records.iter().filter(|it| it.is_of_this_source).collect();
    if !records.is_empty() {
        let rows = records.iter().map(|it| [it.kind.to_owned(), it.outcome.clone(), shorten(&it.summary, 200)]);
        parts.push(format!("### Records\n\n{}", table(["Command", "Outcome", "Summary"], rows)));
    }
    let (receipt, digest) = (&heading.receipt, heading.receipt_digest.short());
    parts.push(format!("<sub>Receipt `{receipt}`, sha256 `{digest}`. {}.</sub>\n", text(&heading.signer)));
    parts.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_quoted_cannot_end_its_quote() {
        assert_eq!(fenced("a\n````\n</details>"), "`````text\na\n````\n</details>\n`````\n");
        assert_eq!(help("Run `a <b>` or <i>"), "Run `a <b>` or \\<i\\>");
        assert_eq!(help("`<b>"), "\\`\\<b\\>");
    }
}
