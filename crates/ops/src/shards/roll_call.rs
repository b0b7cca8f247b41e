//! Which of the runs that were brought to a merge count, and what is wrong with the set.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use truegreen_evidence::text::{count, some_of};
use truegreen_evidence::{Digest, Level, Outcome, Reason, RunId, SuiteRef, TestSet};

/// What all shards of one run agree on.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Family {
    pub source: Digest,
    pub suite: SuiteRef,
    pub total: u32,
    /// The digests of the config and of the accepted reasons.
    pub policy: BTreeMap<String, Digest>,
}

/// How a run was split. A shard that broke down before it had its tests does not know.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Split {
    pub plan: Option<Digest>,
    pub whole: TestSet,
}

/// A sound run that says it is a shard.
#[derive(Debug, Clone)]
pub struct Entrant {
    /// Where it was found.
    pub name: String,
    pub id: RunId,
    pub index: u32,
    pub family: Family,
    pub split: Option<Split>,
    pub started_at: String,
    pub outcome: Outcome,
}

/// Positions among the entrants.
#[derive(Debug, Default)]
pub struct RollCall {
    /// One for each shard that is there, in order.
    pub counted: Vec<usize>,
    pub replaced: Vec<usize>,
    pub reasons: Vec<Reason>,
}

pub fn foreign(name: &str, why: &str) -> Reason {
    let help = "Merge the shards of one run alone: one checkout, one plan, the same arguments.";
    Reason::new("shard-foreign", Level::Block, format!("{name} does not belong: {why}."), help)
}

/// Of those that are as common, the first.
fn commonest<'a, T: Eq + Hash>(values: impl DoubleEndedIterator<Item = &'a T> + Clone) -> Option<&'a T> {
    let mut times: HashMap<&T, usize> = HashMap::new();
    values.clone().for_each(|value| *times.entry(value).or_default() += 1);
    values.rev().max_by_key(|value| times[value])
}

fn difference(entrant: &Entrant, family: &Family, split: Option<&Split>) -> Option<String> {
    let own = &entrant.family;
    Some(match entrant.split.as_ref().zip(split) {
        _ if own.source != family.source => "it ran on other source".into(),
        _ if own.suite.profile != family.suite.profile => "it ran under another profile".to_owned(),
        _ if own.suite != family.suite => format!("it is of the suite {:?} in {}", own.suite.name, own.suite.config),
        _ if own.total != family.total => {
            format!("it is one of {}, not of {}", count(own.total as usize, "shard"), family.total)
        }
        _ if own.policy != family.policy => "it had other accepted reasons".into(),
        Some((own, usual)) if own.plan != usual.plan => "it was split by another plan".into(),
        Some((own, usual)) if own.whole != usual.whole => {
            format!("it was cut from other tests ({} against {})", own.whole.tests, usual.whole.tests)
        }
        _ => return None,
    })
}

impl RollCall {
    pub fn of(entrants: &[Entrant]) -> Self {
        let mut call = Self::default();
        let Some(family) = commonest(entrants.iter().map(|entrant| &entrant.family)) else { return call };
        let split = commonest(entrants.iter().filter(|it| it.family == *family).filter_map(|it| it.split.as_ref()));
        let mut by_index: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        for (at, entrant) in entrants.iter().enumerate() {
            match difference(entrant, family, split) {
                Some(why) => call.reasons.push(foreign(&format!("Shard {} in {}", entrant.index, entrant.name), &why)),
                None => by_index.entry(entrant.index).or_default().push(at),
            }
        }
        let missing: Vec<String> =
            (1..=family.total).filter(|it| !by_index.contains_key(it)).map(|it| it.to_string()).collect();
        if !missing.is_empty() {
            let (shards, are) = if missing.len() == 1 { ("Shard", "is") } else { ("Shards", "are") };
            let message = format!("{shards} {} of {} {are} missing.", some_of(&missing), family.total);
            let help = "Run what is missing, and pass the folder that its `--out` wrote, also when it did not pass.";
            call.reasons.push(Reason::new("shard-missing", Level::Block, message, help));
        }
        for mut tries in by_index.into_values() {
            tries.sort_by_key(|&at| (&entrants[at].started_at, &entrants[at].id));
            call.reasons.extend(tries.windows(2).map(|pair| again(&entrants[pair[0]], &entrants[pair[1]])));
            tries.dedup_by_key(|at| &entrants[*at].id);
            call.counted.extend(tries.pop());
            call.replaced.extend(tries);
        }
        call
    }
}

/// A second run of a shard is a retry only where the first gave cause for one.
fn again(earlier: &Entrant, later: &Entrant) -> Reason {
    let (index, (first, second)) = (later.index, (&earlier.name, &later.name));
    if earlier.id == later.id || earlier.outcome == Outcome::Passed {
        let message = format!("Shard {index} is there twice: in {first} and in {second}.");
        return Reason::new("shard-doubled", Level::Block, message, "Pass each shard once.");
    }
    let how = if earlier.outcome == Outcome::Failed { "failed" } else { "was unproven" };
    let message = format!("Shard {index} was retried: {first} {how}, and {second} counts in its place.");
    Reason::new(
        "shard-retried",
        Level::Warn,
        message,
        "Find out why it did not pass at first. `--strict` makes this block.",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each word is a shard of three, in order of time: its index, then `f` if it failed, `s` on other source, `p` by
    /// another plan, `?` if it never had its tests, and `=` for a copy of the run before it.
    fn call(words: &str) -> (Vec<usize>, Vec<String>) {
        let entrant = |(at, word): (usize, &str)| {
            let (time, differs) =
                (at - usize::from(word.contains('=')), |mark| Digest::of([u8::from(word.contains(mark))]));
            let suite = SuiteRef { name: "default".into(), config: ".".into(), profile: None };
            Entrant {
                name: word.into(),
                id: RunId::parse(&format!("{time:016}")).unwrap(),
                index: word[..1].parse().unwrap(),
                family: Family { source: differs('s'), suite, total: 3, policy: BTreeMap::new() },
                split: (!word.contains('?')).then(|| Split { plan: Some(differs('p')), whole: TestSet::of([]) }),
                started_at: time.to_string(),
                outcome: if word.contains(['f', '?']) { Outcome::Failed } else { Outcome::Passed },
            }
        };
        let call = RollCall::of(&words.split(' ').enumerate().map(entrant).collect::<Vec<_>>());
        (call.counted, call.reasons.into_iter().map(|reason| reason.code.replace("shard-", "")).collect())
    }

    #[test]
    fn counts_each_shard_once_and_names_the_rest() {
        for (words, counted, codes) in [
            ("3 1 2", vec![1, 2, 0], vec![]),
            ("1 3", vec![0, 1], vec!["missing"]),
            ("1 2f 3 2", vec![0, 3, 2], vec!["retried"]),
            ("1 2? 3 2", vec![0, 3, 2], vec!["retried"]),
            ("1 2 3 2", vec![0, 3, 2], vec!["doubled"]),
            ("1 2 3 2f", vec![0, 3, 2], vec!["doubled"]),
            ("1 2f 2f= 3", vec![0, 1, 3], vec!["doubled"]),
            ("1s 2 3", vec![1, 2], vec!["foreign", "missing"]),
            ("1 2 3 3p", vec![0, 1, 2], vec!["foreign"]),
        ] {
            assert_eq!(call(words), (counted, codes.into_iter().map(String::from).collect()), "{words}");
        }
    }
}
