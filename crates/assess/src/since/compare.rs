//! Finds each earlier test and check again, and says what was lost.

use rustc_hash::{FxHashMap, FxHashSet};
use truegreen_evidence::text::{count, shorten};
use truegreen_evidence::{Location, Reason};

use super::inventory::{Check, Entry};
use super::strength::Strength;
use crate::rules::Rule;
use crate::rules::others::{
    ASSERTION_REMOVED, CATCH_ADDED, EXPECTATION_CHANGED, GUARD_ADDED, MATCHER_LOOSENED, RETRIES_RAISED, SKIP_ADDED,
    TEST_REMOVED,
};

/// Of two tests with different titles, this share of the checks must agree for one to be the other renamed.
const LIKENESS_OF_A_RENAMED_TEST: f64 = 0.5;

/// Positions in `old` and `new` of the same tests.
pub fn pair(old: &[Entry], new: &[Entry]) -> Vec<(usize, usize)> {
    let (mut pairs, mut paired_old, mut paired_new) = (Vec::new(), vec![false; old.len()], vec![false; new.len()]);
    let own_title = |test: &Entry| test.title.rsplit(" › ").next().unwrap_or_default().to_owned();
    let keys: [&dyn Fn(&Entry) -> String; 4] = [
        &|test| format!("{}\n{}", test.location.file, test.title),
        &|test| test.title.clone(),
        &|test| format!("{}\n{}", test.location.file, own_title(test)),
        &|test| format!("{:?}", test.checks.iter().map(Check::key).collect::<Vec<_>>()),
    ];
    for key in keys {
        let mut waiting: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        (0..new.len()).rev().filter(|&b| !paired_new[b]).for_each(|b| waiting.entry(key(&new[b])).or_default().push(b));
        for a in 0..old.len() {
            if let Some(b) = (!paired_old[a]).then(|| waiting.get_mut(&key(&old[a]))?.pop()).flatten() {
                (paired_old[a], paired_new[b]) = (true, true);
                pairs.push((a, b));
            }
        }
    }
    let mut free: Vec<usize> = (0..new.len()).filter(|&b| !paired_new[b]).collect();
    for a in (0..old.len()).filter(|&a| !paired_old[a]) {
        let scores = free.iter().enumerate().map(|(position, &b)| (likeness(&old[a], &new[b]), position));
        if let Some((_, position)) =
            scores.filter(|(score, _)| *score >= LIKENESS_OF_A_RENAMED_TEST).max_by(|x, y| x.0.total_cmp(&y.0))
        {
            pairs.push((a, free.remove(position)));
        }
    }
    pairs
}

fn likeness(old: &Entry, new: &Entry) -> f64 {
    let best = |check: &Check| {
        new.checks
            .iter()
            .map(|other| {
                if check.key() == other.key() {
                    1.0
                } else if check.subject == other.subject && old.location.file == new.location.file {
                    0.5
                } else {
                    0.0
                }
            })
            .fold(0.0, f64::max)
    };
    old.checks.iter().map(best).sum::<f64>() / old.checks.len().max(1) as f64
}

/// Takes out of both lists the checks that `same` pairs.
fn take_pairs<'t>(
    old: &mut Vec<&'t Check>,
    new: &mut Vec<&'t Check>,
    same: impl Fn(&Check, &Check) -> bool,
) -> Vec<(&'t Check, &'t Check)> {
    let mut pairs = Vec::new();
    old.retain(|check| {
        new.iter()
            .position(|other| same(check, other))
            .map(|position| pairs.push((*check, new.remove(position))))
            .is_none()
    });
    pairs
}

struct Matched<'t> {
    test: &'t Entry,
    now: Option<&'t Entry>,
    kept: Vec<(&'t Check, &'t Check)>,
    lost: Vec<&'t Check>,
    gained: Vec<&'t Check>,
}

pub fn weakenings(old: &[Entry], new: &[Entry], pairs: &[(usize, usize)]) -> Vec<Reason> {
    let partner: FxHashMap<usize, usize> = pairs.iter().copied().collect();
    let mut all: Vec<Matched> = (old.iter().enumerate())
        .map(|(position, test)| {
            let now = partner.get(&position).map(|&position| &new[position]);
            let (mut lost, mut gained) =
                (test.checks.iter().collect(), now.iter().flat_map(|now| &now.checks).collect());
            let mut kept = take_pairs(&mut lost, &mut gained, |a, b| {
                a.key() == b.key() && (a.guards, a.is_muted) == (b.guards, b.is_muted)
            });
            kept.extend(take_pairs(&mut lost, &mut gained, |a, b| a.key() == b.key()));
            Matched { test, now, kept, lost, gained }
        })
        .collect();

    // A check that turns up in another test was moved, as when tests are split or merged.
    let paired: FxHashSet<usize> = partner.values().copied().collect();
    let in_new_tests = new.iter().enumerate().filter(|(position, test)| {
        !paired.contains(position) && test.skips.iter().all(|(_, alternatives)| *alternatives != usize::MAX)
    });
    let elsewhere = all
        .iter()
        .flat_map(|matched| matched.gained.iter().copied())
        .chain(in_new_tests.flat_map(|(_, test)| &test.checks));
    let elsewhere: FxHashSet<_> =
        elsewhere.filter(|check| !check.is_muted).map(|check| (check.key(), check.guards)).collect();
    let mut reasons = Vec::new();
    for matched in &mut all {
        let had = matched.lost.len();
        matched.lost.retain(|check| !(0..=check.guards).any(|guards| elsewhere.contains(&(check.key(), guards))));
        match matched.now {
            Some(now) => changes(matched, now, &mut reasons),
            None if removal_is_harmless(matched, had, new) => {}
            None => {
                let message = format!(
                    "The test {:?} is gone, with {}.",
                    shorten(&matched.test.title, 120),
                    count(matched.lost.len(), "check")
                );
                reasons.push(
                    TEST_REMOVED
                        .reason(message)
                        .at(Location::start_of(&matched.test.location.file), &matched.test.title),
                );
            }
        }
    }
    reasons
}

/// It never ran, or each of its checks moved. When tests are merged, what their hooks checked is simply still there.
fn removal_is_harmless(matched: &Matched, had: usize, new: &[Entry]) -> bool {
    let is_still_there = |check: &&Check| {
        check.strength == Strength::Wait
            || new
                .iter()
                .flat_map(|test| &test.checks)
                .any(|other| other.key() == check.key() && other.location.file == check.location.file)
    };
    let never_ran = matched.test.skips.iter().any(|(_, alternatives)| *alternatives == usize::MAX);
    never_ran || (matched.lost.len() < had && matched.lost.iter().all(is_still_there))
}

/// A condition's shape, whether it is negated, and the texts in it. With the same shape, the rest says where it holds.
fn sense(condition: &str) -> (String, bool, std::collections::BTreeSet<&str>) {
    let code: String = condition.split('"').step_by(2).collect();
    (
        code.replace(['!', '='], ""),
        code.matches('!').count() % 2 == 1,
        condition.split('"').skip(1).step_by(2).collect(),
    )
}

fn changes<'t>(matched: &mut Matched<'t>, now: &'t Entry, reasons: &mut Vec<Reason>) {
    let Matched { test, kept, lost, gained, .. } = matched;
    let mut say = |rule: &Rule, location: &Location, about: &str, message: String| {
        reasons.push(rule.reason(message).at(location.clone(), about))
    };
    let extent =
        |test: &Entry| test.skips.iter().fold(0usize, |sum, (_, alternatives)| sum.saturating_add(*alternatives));
    let is_turned = |(_, new): &&(Location, String)| {
        let olds = || test.skip_conditions.iter().map(|(_, old)| sense(old));
        let new = sense(new);
        // From all but one value to another one alone, it skips less.
        let is_narrower = |old: &(_, bool, _)| old.1 && !new.1 && new.2.len() == 1 && new.2.is_disjoint(&old.2);
        let mut alike = olds().filter(|old| old.0 == new.0).peekable();
        alike.peek().is_some() && alike.all(|old| old != new && !is_narrower(&old))
    };
    let turned = now.skip_conditions.iter().find(is_turned);
    if extent(now) > extent(test) || turned.is_some() {
        let is_new = |(location, alternatives): &&(Location, usize)| {
            !test.skips.iter().any(|(old, before)| old.line == location.line && before == alternatives)
        };
        let added = || &now.skips.iter().rev().find(is_new).unwrap_or(&now.skips[0]).0;
        let location = turned.map_or_else(added, |(location, _)| location);
        say(
            &SKIP_ADDED,
            location,
            &now.title,
            format!("The test {:?} is now skipped or expected to fail where it was not.", shorten(&now.title, 120)),
        );
    }
    let retries_before = test.retries.as_ref().map_or(0, |(_, retries)| *retries);
    if let Some((location, retries)) = now.retries.as_ref().filter(|(_, retries)| *retries > retries_before) {
        say(
            &RETRIES_RAISED,
            location,
            &retries.to_string(),
            format!("Retries were raised. Was: {retries_before}. Now: {retries}."),
        );
    }

    let is_real = |check: &Check| check.strength > Strength::Wait;
    let mut changed = take_pairs(lost, gained, |a, b| a.subject == b.subject && a.matcher == b.matcher);
    changed.extend(take_pairs(lost, gained, |a, b| a.matcher == b.matcher && a.expected == b.expected));
    changed.extend(take_pairs(lost, gained, |a, b| a.subject == b.subject && is_real(a) == is_real(b)));
    changed.extend(take_pairs(lost, gained, is_on_a_part));
    changed.extend(take_pairs(lost, gained, |a, b| is_real(a) && is_real(b) && b.strength >= a.strength));
    changed.extend(take_pairs(lost, gained, |a, b| is_real(b) || !is_real(a)));
    for &(before, after) in kept.iter().chain(&changed).filter(|(before, _)| !before.is_muted) {
        let about = format!("{}\n{:?}", now.title, after.key());
        // In a helper the text stays the same while what it is given changes.
        let shown = |check: &Check, other: &Check| {
            if check.text == other.text {
                format!("{}({})", check.matcher, shorten(&check.expected, 140))
            } else {
                check.text.clone()
            }
        };
        let side_by_side = format!("Was: `{}`. Now: `{}`.", shown(before, after), shown(after, before));
        let is_alone = !test.checks.iter().any(is_real);
        if !is_real(before) && !is_alone {
            continue;
        } else if after.is_muted {
            say(&CATCH_ADDED, &after.location, &about, "A failure of this check no longer fails the test.".into());
        } else if after.guards > before.guards {
            say(&GUARD_ADDED, &after.location, &about, "This check now runs only under a condition.".into());
        } else if after.strength < before.strength
            || drops_fields(before, after)
            || widens_bound(before, after)
            || dilutes_subject(before, after)
            || leaves_parts_out(before, after, now)
        {
            say(
                &MATCHER_LOOSENED,
                &after.location,
                &about,
                format!("This check accepts more than it did. {side_by_side}"),
            );
        } else if is_real(before) && expects_otherwise(before, after) {
            say(
                &EXPECTATION_CHANGED,
                &after.location,
                &about,
                format!("This check expects something else. {side_by_side}"),
            );
        }
    }

    // A wait is a check only in a test that has no other, and saying a thing twice adds nothing.
    let waits_were_its_checks = !test.checks.iter().any(is_real) && now.checks.is_empty();
    let is_missed =
        |check: &&&Check| !check.is_muted && (is_real(check) || waits_were_its_checks) && check.matcher != "toPass";
    for check in lost.iter().filter(is_missed) {
        let message = format!("The test {:?} no longer checks `{}`.", shorten(&now.title, 120), check.text);
        say(&ASSERTION_REMOVED, &now.location, &format!("{}\n{:?}", now.title, check.key()), message);
    }
}

fn widens_bound(before: &Check, after: &Check) -> bool {
    let last_number = |check: &Check| check.expected.rsplit(", ").next().and_then(|number| number.parse::<f64>().ok());
    // `toBeCloseTo` takes two digits when it is given none.
    let digits = |check: &Check| if check.expected.contains(", ") { last_number(check) } else { Some(2.0) };
    let is_lower = |was: Option<f64>, is: Option<f64>| was.zip(is).is_some_and(|(was, is)| is < was);
    match before.matcher.as_str() {
        matcher if matcher != after.matcher => false,
        "toBeGreaterThan" | "toBeGreaterThanOrEqual" => is_lower(last_number(before), last_number(after)),
        "toBeLessThan" | "toBeLessThanOrEqual" => is_lower(last_number(after), last_number(before)),
        "toBeCloseTo" => is_lower(digits(before), digits(after)),
        _ => false,
    }
}

/// The subject gained a fallback, or lost the comparison that was the point of it.
fn dilutes_subject(before: &Check, after: &Check) -> bool {
    let fallbacks = |check: &Check| check.subject.matches(" ?? ").count() + check.subject.matches(" || ").count();
    let falls_back_on_the_answer = fallbacks(after) > fallbacks(before)
        && (after.subject.ends_with(&format!(" {})", after.expected)) || after.strength == Strength::State);
    let lost_its_comparison =
        before.subject.starts_with(&format!("({} =", after.subject)) && after.strength <= Strength::State;
    falls_back_on_the_answer || lost_its_comparison
}

/// `before` was on a whole list or object, and `after` is on an item, a field or the length of it.
fn is_on_a_part(before: &Check, after: &Check) -> bool {
    // In canonical form, `list[0]` is `(list 0)`.
    let rest = after.subject.trim_start_matches('(').strip_prefix(before.subject.trim_start_matches('('));
    before.expected.starts_with(['[', '{'])
        && !before.matcher.starts_with("not.")
        && rest.is_some_and(|rest| rest.starts_with(['.', ' ']))
}

/// Checking each part on its own loses none of the values.
fn leaves_parts_out(before: &Check, after: &Check, now: &Entry) -> bool {
    let values = |check: &Check| -> Vec<String> {
        let parts = check.expected.split(", ").filter_map(|part| part.rsplit(": ").next());
        parts.map(|value| value.trim_matches(['[', ']', '{', '}']).to_owned()).filter(|it| !it.is_empty()).collect()
    };
    let is_of_a_value = |check: &&Check| is_on_a_part(before, check) && !check.subject.ends_with(".length");
    let kept: Vec<String> = now.checks.iter().filter(is_of_a_value).flat_map(values).collect();
    is_on_a_part(before, after) && values(before).iter().any(|value| !kept.contains(value))
}

/// A partial match that asks for fewer things than it did.
fn drops_fields(before: &Check, after: &Check) -> bool {
    let fields = |check: &Check| {
        check.expected.trim_matches(['{', '}']).split(", ").map(str::to_owned).collect::<FxHashSet<_>>()
    };
    let is_partial_object = before.matcher == after.matcher && before.matcher == "toMatchObject";
    is_partial_object && fields(after).len() < fields(before).len() && fields(after).is_subset(&fields(before))
}

/// Another way to say the same, as with `toBeVisible()` for `isVisible()` being true, is no change.
fn expects_otherwise(before: &Check, after: &Check) -> bool {
    let means_no = |check: &Check| {
        let says_no = ["toBeHidden", "toBeDisabled", "toBeFalsy"].iter().any(|word| check.matcher.ends_with(word))
            || matches!(check.expected.as_str(), "false")
            || (check.matcher == "toHaveCount" && check.expected == "0");
        check.matcher.starts_with("not.") != says_no
    };
    let value = |check: &Check| {
        if matches!(check.expected.as_str(), "true" | "false" | "0") && check.strength == Strength::State {
            String::new()
        } else {
            check.expected.clone()
        }
    };
    means_no(before) != means_no(after) || (value(before) != value(after) && !value(before).is_empty())
}
