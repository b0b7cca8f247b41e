//! All the requirements of a project, and what a link names among them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use truegreen_evidence::text::{some_of, suggestion};
use truegreen_evidence::{Digest, Link, Location, Problem, Result, Written};

use crate::requirement::{CODE, Claim, Requirement, parse};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClaimRef {
    /// Both are positions.
    pub requirement: usize,
    pub claim: usize,
}

/// Why a link names nothing.
#[derive(Debug, Clone, PartialEq)]
pub struct Unknown {
    pub message: String,
    pub help: Option<String>,
}

#[derive(Debug, Default)]
pub struct Catalog {
    pub requirements: Vec<Requirement>,
    positions: FxHashMap<String, usize>,
    /// By the claim's own id, in the order of their requirements.
    claims: FxHashMap<String, Vec<ClaimRef>>,
}

fn twice(what: &str, id: &str, first: &Location, second: &Location) -> Problem {
    let message = format!("The {what} {id} is also at {}:{}.", first.file, first.line);
    Problem::new(CODE, message, "Give one of them another id.").at(second.clone())
}

impl Catalog {
    pub fn parse(files: &[Written]) -> Result<Self> {
        let mut catalog = Self::default();
        for file in files {
            parse(file)?.into_iter().try_for_each(|requirement| catalog.add(requirement))?;
        }
        Ok(catalog)
    }

    fn add(&mut self, new: Requirement) -> Result<()> {
        let requirement = self.requirements.len();
        if let Some(first) = self.positions.insert(new.id.clone(), requirement) {
            return Err(twice("requirement", &new.id, &self.requirements[first].location, &new.location));
        }
        for (claim, it) in new.claims.iter().enumerate() {
            let namesakes = self.claims.entry(it.id.clone()).or_default();
            if let Some(first) = namesakes.last().filter(|other| other.requirement == requirement) {
                return Err(twice("claim", &it.id, &new.claims[first.claim].location, &it.location));
            }
            namesakes.push(ClaimRef { requirement, claim });
        }
        self.requirements.push(new);
        Ok(())
    }

    pub fn digests(&self) -> BTreeMap<String, Digest> {
        self.requirements.iter().map(|it| (it.id.clone(), it.digest.clone())).collect()
    }

    pub fn at(&self, it: ClaimRef) -> (&Requirement, &Claim) {
        let requirement = &self.requirements[it.requirement];
        (requirement, &requirement.claims[it.claim])
    }

    pub fn all_claims(&self) -> impl Iterator<Item = ClaimRef> {
        let of = |(requirement, it): (usize, &Requirement)| {
            (0..it.claims.len()).map(move |claim| ClaimRef { requirement, claim })
        };
        self.requirements.iter().enumerate().flat_map(of)
    }

    /// `REQUIREMENT/CLAIM`.
    pub fn name_of(&self, it: ClaimRef) -> String {
        let (requirement, claim) = self.at(it);
        format!("{}/{}", requirement.id, claim.id)
    }

    /// What a person attests: this claim, in this text, of this source.
    pub fn attested_digest(&self, it: ClaimRef, source: &Digest) -> Digest {
        let (requirement, claim) = self.at(it);
        Digest::of_parts([requirement.digest.as_str(), &claim.id, source.as_str()])
    }

    pub fn position(&self, id: &str) -> Option<usize> {
        self.positions.get(id).copied()
    }

    pub fn unknown_requirement(&self, id: &str) -> Unknown {
        let help = suggestion(id, self.requirements.iter().map(|it| it.id.as_str()));
        Unknown { message: format!("There is no requirement {id:?}."), help }
    }

    fn within(&self, requirement: &str, claim: &str) -> Option<ClaimRef> {
        let namesakes = self.claims.get(claim)?;
        let found = namesakes.binary_search_by_key(&self.position(requirement)?, |it| it.requirement);
        found.ok().map(|position| namesakes[position])
    }

    /// A bare id is looked for in the test's own requirements. Only a test that names none may use any requirement's.
    pub fn claim(&self, id: &str, of_test: &[Link]) -> Option<ClaimRef> {
        match id.split_once('/') {
            Some((requirement, claim)) => self.within(requirement, claim),
            None if of_test.is_empty() => self.claims.get(id).filter(|all| all.len() == 1).map(|all| all[0]),
            None => {
                let mut found = of_test.iter().filter_map(|link| self.within(&link.id, id));
                found.next().filter(|first| found.all(|other| other == *first))
            }
        }
    }

    pub fn unknown_claim(&self, id: &str, of_test: &[Link]) -> Unknown {
        let (owners, own): (Vec<&str>, _) = match id.split_once('/') {
            Some((owner, _)) if self.position(owner).is_none() => return self.unknown_requirement(owner),
            Some((owner, claim)) => (vec![owner], claim),
            None => (of_test.iter().map(|link| link.id.as_str()).collect(), id),
        };
        let namesakes: Vec<String> = self.claims.get(own).into_iter().flatten().map(|it| self.name_of(*it)).collect();
        let place = if owners.is_empty() { String::new() } else { format!(" in {}", some_of(&owners)) };
        let is_ambiguous = namesakes.len() > 1
            && (owners.is_empty() || owners.iter().filter(|owner| self.within(owner, own).is_some()).count() > 1);
        let near = self.requirements.iter().filter(|it| owners.is_empty() || owners.contains(&it.id.as_str()));
        Unknown {
            message: match is_ambiguous {
                true => format!("The claim {own:?} could be {}.", some_of(&namesakes)),
                false => format!("There is no claim {own:?}{place}."),
            },
            help: match namesakes.first() {
                Some(name) => Some(format!("Name its requirement too, as in `{name}`.")),
                None => suggestion(own, near.flat_map(|it| &it.claims).map(|it| it.id.as_str())),
            },
        }
    }

    /// What `before` asked for and this does not, each with where it is now or was.
    pub fn loosenings(&self, before: &Self) -> Vec<(Location, String)> {
        let mut found = Vec::new();
        for was in &before.requirements {
            let Some(now) = self.position(&was.id).map(|position| &self.requirements[position]) else {
                found.push((Location::start_of(&was.location.file), format!("The requirement {} is gone.", was.id)));
                continue;
            };
            let mut say = |at: &Location, what: String| found.push((at.clone(), what));
            if now.priority > was.priority {
                say(&now.location, format!("The requirement {} has a lower priority.", now.id));
            }
            if now.is_authoritative && !was.is_authoritative {
                say(
                    &now.location,
                    format!("The requirement {} was assumed, and now calls itself authoritative.", now.id),
                );
            }
            for old in &was.claims {
                let drops = |was: &[String], now: &[String]| was.iter().any(|name| !now.contains(name));
                let (at, what) = match self.within(&was.id, &old.id).map(|it| self.at(it).1) {
                    None => (&now.location, "is gone"),
                    Some(new) if new.is_manual && !old.is_manual => (&new.location, "is now manual"),
                    Some(new) if old.needs_oracle && !new.needs_oracle => (&new.location, "no longer needs an oracle"),
                    Some(new) if drops(&old.projects, &new.projects) || drops(&old.profiles, &new.profiles) => {
                        (&new.location, "must hold in fewer projects or profiles")
                    }
                    Some(_) => continue,
                };
                say(at, format!("The claim {}/{} {what}.", was.id, old.id));
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Catalog> {
        Catalog::parse(&[Written { file: "r.yaml".into(), text: text.into() }])
    }

    const ONE: &str = "id: a\nrevision: 1.10\nclaims:\n  - id: b\n    description: It is 🧾/so.\n";

    #[test]
    fn a_file_of_one_requirement_is_told_of_its_own_mistake() {
        assert_eq!(read(&format!("{ONE}    manual: a: b")).err().unwrap().location.unwrap().line, 6);
    }

    #[test]
    fn each_form_says_the_same() {
        let nine_lives = "{\"version\": 1,\n\t\"requirements\": [\n\t\t{\"id\": \"a\", \"revision\": \"1.10\", \"expectedOutcomes\": [{\"id\": \"b\", \"description\": \"It is \\ud83e\\uddfe\\/so.\"}]}]}";
        let listed = "- id: a\n  revision: '1.10'\n  claims: [{ id: b, description: \"It is\n    🧾/so.\" }]";
        let forms = [ONE, listed, nine_lives].map(|text| read(text).unwrap().requirements.remove(0));
        assert!(forms.iter().all(|it| it.digest == forms[0].digest));
        assert_eq!(forms.map(|it| it.is_authoritative), [false, false, true]);
        assert!(
            !read(&format!("{ONE}status: authoritative\ndraftedBy: agent")).unwrap().requirements[0].is_authoritative
        );
        assert_eq!(read(&format!("{ONE}---\n{}", ONE.replace("id: a", "id: 7"))).unwrap().requirements.len(), 2);
        assert_eq!(
            ["", "# none", "requirements:", crate::SKELETON].map(|it| read(it).unwrap().all_claims().count()),
            [0, 0, 0, 3]
        );
    }

    #[test]
    fn a_mistake_has_its_line() {
        for (text, line, words) in [
            (ONE.replace("description", "descripton"), 5, "`description`"),
            (ONE.replace("id: b", "id: b c"), 4, "cannot be an id"),
            (ONE.replace("id: a", "id: a/b"), 1, "cannot be an id"),
            (format!("{ONE}  - id: b\n    description: Again.\n"), 6, "also at r.yaml:4"),
            (format!("{ONE}---\n{ONE}"), 7, "also at r.yaml:1"),
            (format!("{ONE}priority: hihg"), 6, "`high`"),
            ("version: 1\nrequirments: []".into(), 2, "`requirements`"),
            ("requirements:\n  - id: a".into(), 2, "no claim"),
            ("\nversion: 2\nnovel: 1".into(), 2, "Update"),
        ] {
            let problem = read(&text).unwrap_err();
            assert_eq!(problem.location.as_ref().unwrap().line, line, "{problem:?}");
            assert!(format!("{} {}", problem.message, problem.help).contains(words), "{problem:?}");
        }
    }

    #[test]
    fn a_bare_id_must_leave_no_doubt() {
        let catalog = read("- { id: a, claims: [{ id: x, description: X }, { id: y, description: Y }] }\n- { id: b, claims: [{ id: x, description: X }] }").unwrap();
        let named = |id, owners: &[&str]| {
            let links = owners.iter().map(|id| Link { id: id.to_string(), location: Location::start_of("t") });
            catalog.claim(id, &Vec::from_iter(links)).map(|it| catalog.name_of(it)).unwrap_or_default()
        };
        assert_eq!([named("x", &["b"]), named("y", &[]), named("a/x", &["b"])], ["b/x", "a/y", "a/x"]);
        assert_eq!([named("x", &[]), named("x", &["a", "b"]), named("y", &["b"]), named("y", &["typo"])], [""; 4]);
    }

    #[test]
    fn tells_less_from_more() {
        for more in
            ["    oracle: true\n", "    projects: [phone]\n", "priority: high\n", "  - { id: c, description: C }\n"]
        {
            let (plain, stricter) = (read(ONE).unwrap(), read(&format!("{ONE}{more}")).unwrap());
            assert_eq!((plain.loosenings(&stricter).len(), stricter.loosenings(&plain).len()), (1, 0), "{more}");
        }
    }
}
