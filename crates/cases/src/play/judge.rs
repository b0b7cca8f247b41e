//! Reads a subject, and tests it: for assertions, waits, conditions and captures.

use std::io::Read;
use std::time::{Duration, Instant};

use regex::Regex;
use serde_json::Value;
use truegreen_evidence::FailureClass;
use truegreen_evidence::text::{decode, plain, seconds, shorten};

use super::program::MOST_BYTES;
use super::variables::Origin;
use super::{BETWEEN_LOOKS, Part, Played, Player, halt};
use crate::checks::{Check, EXPECTED, Subject, Test, captures};
use crate::doubts::holds_of_anything;
use crate::placeholders::{Piece, Reference, as_text, pieces};
use crate::tree::{Node, Shape};

const TIME_TO_ASSERT: Duration = Duration::from_secs(5);
const TIME_TO_WAIT: Duration = Duration::from_secs(10);
/// More than is stored, so that no secret is cut in two before it is hidden.
pub const MOST_QUOTED: usize = 12_000;

fn tidy(text: &str) -> String {
    plain(text).replace("\r\n", "\n")
}

fn parts(step: &Node) -> (&Node, &'static Check) {
    let node = step.get("assertion").or(step.get("condition")).unwrap_or(step);
    (node, Check::of(node).expect("the case is valid"))
}

fn regex(pattern: &str, at: &Node) -> Played<Regex> {
    Regex::new(pattern).map_err(|error| halt(FailureClass::Load, at, error.to_string()))
}

impl<'a> Player<'a> {
    pub(super) fn assert(&mut self, step: &'a Node) -> Played {
        let (node, check) = parts(step);
        let played = self.until_it_holds(step, false);
        // One that could not be made says nothing of its claim.
        if played.as_ref().err().is_none_or(|halt| halt.fault.class.is_none_or(FailureClass::is_an_answer)) {
            let hollow = played.is_ok().then(|| self.why_hollow(node, check)).flatten();
            self.ledger.asserted(step, &check.name, self.part == Part::Steps, played.is_ok(), hollow);
        }
        played
    }

    pub(super) fn wait(&mut self, step: &'a Node) -> Played {
        match parts(step) {
            (node, Check { subject: Subject::Clock, .. }) => {
                self.sleep(self.variables.time(node, EXPECTED)?.unwrap_or_default(), step)
            }
            _ => self.until_it_holds(step, true),
        }
    }

    /// Of a step's condition, as things are now.
    pub(super) fn holds(&mut self, step: &'a Node) -> Played<(bool, Origin)> {
        let (node, check) = parts(step);
        self.variables.take_origin();
        let found = self.read(check.subject, node)?;
        let holds = self.passes(check, node, found.as_ref())?;
        Ok((holds, if check.subject == Subject::Variable { self.variables.take_origin() } else { Origin::Observed }))
    }

    fn why_hollow(&self, node: &Node, check: &Check) -> Option<&'static str> {
        self.variables.take_origin();
        let expected = node.get(EXPECTED).filter(|it| it.as_text().is_some() && !check.is_negated(node));
        let text = expected.and_then(|it| {
            if check.test == Test::Matches { self.variables.pattern(it) } else { self.variables.plain(it) }.ok()
        });
        let own = node.text("variable").map(Reference::parse);
        own.and_then(|own| self.variables.find(own));
        let is_empty = |it: &Node| matches!(&it.shape, crate::tree::Shape::Map(entries) if entries.is_empty());
        match own {
            Some(own) if expected.and_then(Node::as_text).is_some_and(|it| pieces(it) == [Piece::Reference(own)]) => {
                Some("it compares a variable with itself")
            }
            Some(_) if self.variables.take_origin() == Origin::Written => Some("the case wrote that variable itself"),
            _ if check.test == Test::Contains
                && !check.is_negated(node)
                && node.get(EXPECTED).is_some_and(is_empty) =>
            {
                Some("every object contains the empty one")
            }
            _ => holds_of_anything(check.test, &text?),
        }
    }

    fn until_it_holds(&mut self, step: &'a Node, is_a_wait: bool) -> Played {
        let (node, check) = parts(step);
        let given = self.variables.time(node, "timeout")?.or(self.variables.time(step, "timeout")?);
        if check.subject.is_of_the_page() {
            return self.expect_of_page(step, node, check, given.or(is_a_wait.then_some(TIME_TO_WAIT)));
        }
        let (started, time) = (Instant::now(), given.unwrap_or(if is_a_wait { TIME_TO_WAIT } else { TIME_TO_ASSERT }));
        loop {
            // Asked first, so that the last look comes after the program's end.
            let may_change = match check.subject {
                Subject::File => is_a_wait || given.is_some() || self.programs.iter().any(|it| it.is_going()),
                subject => self.program_for(subject).is_some_and(|it| it.is_going()),
            };
            let found = self.read(check.subject, node)?;
            let is_unknown = found.is_none() && check.subject == Subject::ExitCode;
            if !is_unknown && self.passes(check, node, found.as_ref())? {
                return Ok(());
            }
            if !may_change || started.elapsed() >= time {
                let class = if is_a_wait && may_change { FailureClass::Timeout } else { FailureClass::Assertion };
                let within =
                    if may_change { format!(" within {}", seconds(time.as_millis() as u64)) } else { String::new() };
                return Err(halt(class, step, self.disappointment(check, node, found, &within)?));
            }
            self.sleep(BETWEEN_LOOKS, step)?;
        }
    }

    fn disappointment(&self, check: &Check, node: &Node, found: Option<Value>, within: &str) -> Played<String> {
        let expected = match node.get(EXPECTED).filter(|_| check.takes_a_value()) {
            None => String::new(),
            Some(it) if check.test == Test::Matches => format!(" /{}/", self.variables.pattern(it)?),
            Some(it) => format!(" {}", self.variables.json(it)?),
        };
        let received = match found {
            None if check.subject == Subject::ExitCode => "The command has not ended.".to_owned(),
            None => "It is not there.".to_owned(),
            Some(Value::String(text)) if text.trim_end().contains('\n') => {
                format!("Received:\n{}", shorten(text.trim_end(), MOST_QUOTED))
            }
            Some(Value::String(text)) if check.subject != Subject::Json => {
                format!("Received: \"{}\"", shorten(text.trim_end(), MOST_QUOTED))
            }
            Some(other) => format!("Received: {}", shorten(&other.to_string(), MOST_QUOTED)),
        };
        let more = match check.subject {
            Subject::ExitCode => self.program_for(Subject::ExitCode).map(|it| it.last_words()),
            Subject::Status => self.web.answer.as_ref().map(|it| it.words()),
            Subject::Json if received.starts_with("It") => self.web.answer.as_ref().map(|it| it.words()),
            _ => None,
        };
        let (subject, verb) = (check.subject.words(node), check.verb(check.is_negated(node)));
        Ok(format!("Expected {subject} {verb}{expected}{within}.\n{received}\n{}", more.unwrap_or_default())
            .trim_end()
            .to_owned())
    }

    /// What is missing passes no test of its value, not even a negated one.
    fn passes(&self, check: &Check, node: &Node, found: Option<&Value>) -> Played<bool> {
        let expected = node.get(EXPECTED).unwrap_or(node);
        let holds = match (check.test, found) {
            (Test::Exists, found) => found.is_some_and(|it| check.subject != Subject::Visible || it == true),
            (Test::Empty, None) if check.subject == Subject::Variable => true,
            (_, None) => return Ok(false),
            (Test::Empty, Some(Value::Array(items))) => items.is_empty(),
            (Test::Empty, Some(Value::Object(fields))) => fields.is_empty(),
            (Test::Empty, Some(found)) => found.is_null() || as_text(found).trim().is_empty(),
            (Test::Equals, Some(found)) if check.subject == Subject::Json => self.is_same(found, expected, false)?,
            (Test::Contains, Some(Value::Array(items))) => self.is_among(items, expected)?,
            (Test::Contains, Some(found @ Value::Object(_))) if expected.as_text().is_none() => {
                self.is_same(found, expected, true)?
            }
            (Test::Contains, Some(_)) if expected.as_text().is_none() => false,
            (Test::Contains, Some(found)) => as_text(found).contains(&self.variables.plain(expected)?),
            (Test::Equals, Some(found)) => as_text(found).trim_end() == self.variables.plain(expected)?.trim_end(),
            (Test::Matches, Some(found)) => {
                let (pattern, text) = (regex(&self.variables.pattern(expected)?, expected)?, as_text(found));
                pattern.is_match(&text) || pattern.is_match(text.trim_end())
            }
        };
        Ok(holds != check.is_negated(node))
    }

    fn is_among(&self, items: &[Value], expected: &Node) -> Played<bool> {
        items.iter().try_fold(false, |is_found, item| Ok(is_found || self.is_same(item, expected, true)?))
    }

    /// With `is_partial`, an object may have more fields.
    fn is_same(&self, found: &Value, expected: &Node, is_partial: bool) -> Played<bool> {
        Ok(match (&expected.shape, found) {
            (Shape::List(all), Value::Array(items)) => {
                let same =
                    |is_same: bool, (item, it)| -> Played<bool> { Ok(is_same && self.is_same(item, it, is_partial)?) };
                items.iter().zip(all).try_fold(items.len() == all.len(), same)?
            }
            (Shape::Map(all), Value::Object(fields)) => {
                let same = |is_same: bool, (name, it)| -> Played<bool> {
                    fields.get(name).filter(|_| is_same).map_or(Ok(false), |field| self.is_same(field, it, is_partial))
                };
                expected.named().try_fold(is_partial || fields.len() == all.len(), same)?
            }
            // `1.10` is the text or the number, whichever is there.
            (Shape::Text { text, is_bare: true, .. }, Value::Number(number))
                if text.contains('.') && text.parse::<f64>().is_ok() =>
            {
                text.parse().ok() == number.as_f64()
            }
            (Shape::Text { .. }, _) => {
                let expected = self.variables.json(expected)?;
                expected == *found || (found.is_f64() && found.as_f64() == expected.as_f64())
            }
            _ => false,
        })
    }

    /// None for what is not there.
    fn read(&mut self, subject: Subject, node: &Node) -> Played<Option<Value>> {
        let which = subject.key().map(|key| self.variables.text(node, key.names)).transpose()?.flatten();
        let too_early = |what: &str| {
            halt(FailureClass::Load, node, format!("There is nothing to read here, since no {what} came before."))
        };
        let is_of_a_request = self.unexamined.is_some() && self.web.is_unexamined;
        if (subject == Subject::Status && is_of_a_request) || (subject == Subject::ExitCode && !is_of_a_request) {
            self.unexamined = None;
        }
        Ok(match subject {
            _ if subject.is_of_the_page() => self.read_page(subject, node)?,
            Subject::Variable => self.variables.find(Reference::parse(&which.unwrap_or_default())),
            Subject::File => {
                let path = self.folder(node)?.join(which.unwrap_or_default());
                let mut bytes = Vec::new();
                // A pipe or a device might never end.
                let file = path
                    .is_file()
                    .then(|| std::fs::File::open(&path)?.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes));
                match file {
                    Some(Err(error)) => {
                        return Err(halt(
                            FailureClass::Environment,
                            node,
                            format!("{} cannot be read: {error}.", path.display()),
                        ));
                    }
                    Some(Ok(length)) if length > MOST_BYTES => {
                        return Err(halt(
                            FailureClass::Environment,
                            node,
                            format!("The file is larger than the limit of {} MB.", MOST_BYTES >> 20),
                        ));
                    }
                    _ => path.exists().then(|| decode(&bytes).replace("\r\n", "\n").into()),
                }
            }
            Subject::Status | Subject::Header | Subject::Body | Subject::Json => {
                let answer = self.web.answer.as_ref().ok_or_else(|| too_early("`http` step"))?;
                match subject {
                    Subject::Status => Some(answer.status.into()),
                    Subject::Header => answer.header(&which.unwrap_or_default()).map(Value::from),
                    Subject::Body => Some(answer.body.as_str().into()),
                    _ => {
                        let wrong = |_| {
                            halt(
                                FailureClass::Assertion,
                                node,
                                format!("Expected the answer to be JSON.\n{}", answer.words()),
                            )
                        };
                        let json: Value = serde_json::from_str(&answer.body).map_err(wrong)?;
                        json.pointer(
                            &which
                                .or(node.as_text().filter(|it| it.starts_with('/')).map(str::to_owned))
                                .unwrap_or_default(),
                        )
                        .cloned()
                    }
                }
            }
            _ => {
                let what = if subject == Subject::Screen { "`terminal` step" } else { "command" };
                let program = self.program_for(subject).ok_or_else(|| too_early(what))?;
                program.check_flood(node)?;
                match subject {
                    Subject::ExitCode => program.exit_code().map(Value::from),
                    Subject::Screen => Some(program.screen().into()),
                    Subject::Stdout => Some(tidy(&program.printed(0)).into()),
                    Subject::Stderr => Some(tidy(&program.printed(1)).into()),
                    _ => Some(tidy(&(program.printed(0) + &program.printed(1))).into()),
                }
            }
        })
    }

    pub(super) fn capture(&mut self, step: &'a Node) -> Played {
        for (name, subject, node) in captures(step) {
            let subject = subject.expect("the case is valid");
            // To keep an exit code is not to check it.
            let unexamined = self.unexamined.take();
            let found = self.read(subject, node);
            self.unexamined = unexamined;
            let nothing = |why: String| {
                halt(
                    FailureClass::Assertion,
                    node,
                    format!("Nothing was captured as `{name}`: {} {why}", subject.words(node)),
                )
            };
            let mut value = found?.ok_or_else(|| nothing("is not there.".into()))?;
            if let Some(pattern) = node.get("pattern") {
                let text = as_text(&value);
                let found = regex(&self.variables.pattern(pattern)?, pattern)?.captures(&text);
                let part = found.map(|found| found.get(1).unwrap_or(found.get_match()).as_str());
                value = part
                    .ok_or_else(|| {
                        nothing(format!("does not match its pattern.\nReceived:\n{}", shorten(&text, MOST_QUOTED)))
                    })?
                    .into();
            } else if let Some(text) = value.as_str().filter(|_| subject != Subject::Json) {
                value = text.trim().into();
            }
            if truegreen_evidence::is_secret_name(name) {
                self.hide(&as_text(&value));
            }
            self.variables.set(name, Some((value, Origin::Observed)));
        }
        Ok(())
    }

    /// Nothing that is stored will hold it.
    pub(super) fn hide(&mut self, value: &str) {
        if !self.account.typed.iter().any(|known| known == value) {
            self.account.typed.push(value.to_owned());
        }
    }
}
