//! What an action caused. A repaired action must cause what the old one did.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use truegreen_evidence::Digest;
use truegreen_evidence::text::some_of;
use truegreen_page::words::{is_generated, words};

use crate::Scrubber;
use crate::scrub::has_gap;

const NAVIGATE: &str = "NAVIGATE";
const THROW: &str = "THROW";
const MOST_REMEMBERED: usize = 50;

#[derive(Debug, Clone, Deserialize)]
pub struct Happening {
    method: String,
    url: String,
    operation: String,
    choices: Vec<String>,
    /// None until it is answered.
    status: Option<u16>,
}

/// The part of an attempt's log from one action up to the next.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Span {
    address: String,
    from: usize,
    to: usize,
    messages_before: Vec<String>,
    messages: Option<Vec<String>>,
}

/// Each request or navigation is as in `POST /api/orders/:id`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Effects {
    /// Before the next action.
    caused: BTreeSet<String>,
    /// In the rest of the test. A request can leave a moment after the next action has begun.
    later: BTreeSet<String>,
    /// Before the action. What the page sends by itself is among these.
    earlier: BTreeSet<String>,
    /// What the page then newly said. None when it was not read.
    messages: Option<BTreeSet<String>>,
    /// A digest of each word or flag that its requests sent, by key. What was typed is left out.
    choices: BTreeMap<String, String>,
    /// The requests of the whole test that were not seen to succeed, and a digest of each error that the page threw.
    doubtful: BTreeSet<String>,
    /// What went wrong before the next action: its name as in `doubtful`, its status, and how to tell it.
    #[serde(skip)]
    troubles: Vec<(String, u16, String)>,
}

/// The host without its port, and the path with its fragment where that is a route.
pub fn split(url: &str) -> (&str, String) {
    let rest = url.split_once("://").map_or("", |(_, rest)| rest);
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let (path, fragment) = path.split_once('#').unwrap_or((path, ""));
    let bare = |text: &str| text.split('?').next().unwrap_or_default().to_owned();
    let route = if fragment.starts_with(['/', '!']) { format!("#{}", bare(fragment)) } else { String::new() };
    (host.rsplit('@').next().unwrap_or(host).split(':').next().unwrap_or(host), general_path(&(bare(path) + &route)))
}

/// With `:id` for each segment that names one record.
pub fn general_path(path: &str) -> String {
    let is_id = |segment: &str| {
        !segment.is_empty() && (segment.bytes().all(|byte| byte.is_ascii_digit()) || is_generated(segment))
    };
    path.split('/').map(|segment| if is_id(segment) { ":id" } else { segment }).collect::<Vec<_>>().join("/")
}

fn is_same_site(a: &str, b: &str) -> bool {
    b.is_empty() || truegreen_page::site::is_same_site(a, b)
}

fn is_private(key: &str) -> bool {
    ["pass", "pwd", "secret", "token", "key", "auth"].iter().any(|word| key.to_lowercase().contains(word))
}

fn is_read(effect: &str) -> bool {
    ["GET ", "HEAD ", "OPTIONS "].iter().any(|method| effect.starts_with(method))
}

impl Happening {
    /// Its name if it was not seen to go well, and its story if it was seen to go wrong.
    fn mishap(&self) -> Option<(String, Option<String>)> {
        let request = format!("{} {}", self.method, split(&self.url).1);
        match (self.method.as_str(), self.status) {
            (THROW, _) => {
                let name = Digest::of_parts([self.operation.replace(char::is_numeric, "")]).short().to_owned();
                Some((name, Some(format!("the page throws \"{}\"", self.operation))))
            }
            (NAVIGATE, _) | (_, Some(..400)) => None,
            (_, status) => {
                let story = status.map(|status| format!("{request} is answered with status {status}"));
                Some((request, story))
            }
        }
    }
}

impl Effects {
    pub fn of(span: &Span, log: &[Happening], scrubber: &mut Scrubber) -> Self {
        let (home, here) = split(&span.address);
        let mut scrubbed = |mut text: String| {
            scrubber.scrub(&mut text);
            text
        };
        let mut gather = |range: std::ops::Range<usize>| -> BTreeSet<String> {
            let name = |Happening { method, url, operation, .. }: &Happening| {
                let (host, path) = split(url);
                let counts = match method.as_str() {
                    NAVIGATE => path != here && !host.is_empty(),
                    THROW => false,
                    _ => is_same_site(host, home),
                };
                counts.then(|| format!("{method} {path} {operation}").trim_end().to_owned())
            };
            let names: BTreeSet<String> = log.get(range).unwrap_or_default().iter().filter_map(name).collect();
            names.into_iter().take(MOST_REMEMBERED).map(&mut scrubbed).collect()
        };
        let (earlier, caused, later) = (gather(0..span.from), gather(span.from..span.to), gather(span.to..log.len()));
        let is_new = |message: &&String| !span.messages_before.contains(message);
        let messages =
            span.messages.as_ref().map(|all| all.iter().filter(is_new).cloned().map(&mut scrubbed).collect());
        let sent =
            log.get(span.from..span.to).unwrap_or_default().iter().filter(|it| is_same_site(split(&it.url).0, home));
        let choice = |choice: String| {
            let (key, value) = choice.split_once('=').filter(|(key, _)| !has_gap(&choice) && !is_private(key))?;
            Some((key.to_owned(), Digest::of_parts([value]).as_str()[..4].to_owned()))
        };
        let choices = sent.flat_map(|it| it.choices.clone()).map(&mut scrubbed).filter_map(choice).collect();
        let (mut doubtful, mut troubles) = (BTreeSet::new(), Vec::new());
        for (at, happening) in log.iter().enumerate().filter(|(_, it)| is_same_site(split(&it.url).0, home)) {
            let Some((name, story)) = happening.mishap() else { continue };
            let name = scrubbed(name);
            if let Some(story) = story.filter(|_| (span.from..span.to).contains(&at)) {
                troubles.push((name.clone(), happening.status.unwrap_or_default(), scrubbed(story)));
            }
            if doubtful.len() < MOST_REMEMBERED {
                doubtful.insert(name);
            }
        }
        Self { caused, later, earlier, messages, choices, doubtful, troubles }
    }

    /// Whether another control would be unlikely to cause the same.
    pub fn are_telling(&self) -> bool {
        self.caused.iter().any(|effect| !is_read(effect) && !self.earlier.contains(effect))
    }

    /// What went wrong now and did not `then`. With no memory, only a server's error is sure enough to be news.
    pub fn new_trouble(&self, then: Option<&Self>) -> Option<String> {
        let is_new = |(name, status, _): &&(String, u16, String)| match then {
            Some(then) => !then.doubtful.contains(name) && (*status >= 500 || !is_read(name)),
            None => *status >= 500,
        };
        self.troubles.iter().find(is_new).map(|(.., story)| story.clone())
    }

    /// How `now` differs from what is remembered. What it sent and what the page said count only where the control's
    /// label changed too: then they are the signs left that it is the same control.
    pub fn difference(&self, now: &Self, is_relabelled: bool) -> Option<String> {
        let knows = |effects: &Self, effect: &String| {
            let is_background = effects.earlier.contains(effect) && !effect.starts_with(NAVIGATE);
            effects.caused.contains(effect) || effects.later.contains(effect) || is_background
        };
        let (reads, others): (Vec<&String>, Vec<&String>) = self.caused.iter().partition(|effect| is_read(effect));
        // Pages load more or less from one run to the next, so only the loss of every read tells.
        let lost_every_read = !reads.is_empty() && !reads.iter().any(|read| knows(now, read));
        let has_lost =
            lost_every_read || others.iter().any(|effect| !knows(now, effect) && !self.earlier.contains(*effect));
        let has_gained =
            now.caused.iter().any(|effect| !is_read(effect) && !knows(self, effect) && !now.earlier.contains(effect));
        let list = |effects: &BTreeSet<String>| match effects.len() {
            0 => "no request or navigation".to_owned(),
            _ => some_of(&effects.iter().map(|effect| effect.replace(NAVIGATE, "navigation to")).collect::<Vec<_>>()),
        };
        if has_lost || has_gained {
            return Some(format!(
                "The old action caused {}, and this one causes {}.",
                list(&self.caused),
                list(&now.caused)
            ));
        }

        let is_other = |(key, value): &(&String, &String)| match now.choices.get(*key) {
            Some(now) => now != *value,
            None => self.are_telling() && self.caused == now.caused && !now.choices.values().any(|now| now == *value),
        };
        if let Some((key, _)) = self.choices.iter().find(is_other).filter(|_| is_relabelled) {
            return Some(format!("This action sends another `{key}` than the old one did."));
        }
        let (old, new) = self.messages.as_ref().zip(now.messages.as_ref()).filter(|_| is_relabelled)?;
        let gist = |message: &String| {
            words(message).into_iter().filter(|word| !word.contains(char::is_numeric)).collect::<Vec<_>>()
        };
        let said =
            old.iter().next_back().filter(|_| !old.iter().any(|old| new.iter().any(|new| gist(old) == gist(new))))?;
        let says = new.iter().next_back().map_or("nothing".to_owned(), |message| format!("\"{message}\""));
        Some(format!("After the old action the page said \"{said}\", and after this one it says {says}."))
    }
}

#[cfg(test)]
mod tests {
    use truegreen_evidence::Redactor;

    use super::*;

    /// The action comes at `|`, and the next one at `‖`.
    fn effects(log: &str, message: &str) -> Effects {
        let marks: Vec<&str> = log.split_whitespace().collect();
        let position = |mark| marks.iter().position(|other| *other == mark).unwrap();
        let happening = |mark: &&str| {
            let (method, url) = mark.split_once('=')?;
            let url = if url.starts_with('/') { format!("http://shop.test:81{url}") } else { url.into() };
            let choices = url.split('?').skip(1).map(str::to_owned).collect();
            let (method, status) =
                method.split_once(':').map_or((method, Some(200)), |(it, code)| (it, code.parse().ok()));
            Some(Happening { method: method.into(), url, operation: String::new(), choices, status })
        };
        let (address, messages) = ("http://shop.test/cart".to_owned(), Some(vec![message.to_owned()]));
        let span =
            Span { address, from: position("|"), to: position("‖") - 1, messages_before: Vec::new(), messages };
        Effects::of(
            &span,
            &marks.iter().filter_map(happening).collect::<Vec<_>>(),
            &mut Scrubber::new(&mut Redactor::default(), &[]),
        )
    }

    #[test]
    fn another_write_or_destination_differs() {
        for (old, new) in [
            ("| POST=/archive ‖", "| DELETE=/mail/1 ‖"),
            ("| POST=/save ‖", "| ‖"),
            ("| ‖", "| POST=/delete ‖"),
            ("| NAVIGATE=/pay ‖", "| NAVIGATE=/help ‖"),
            ("| GET=/api/export ‖", "| GET=/api/preview ‖"),
        ] {
            assert!(effects(old, "").difference(&effects(new, ""), false).is_some(), "{old} / {new}");
        }
    }

    #[test]
    fn ids_timing_and_noise_do_not() {
        for (old, new) in [
            ("| PUT=/orders/12?t=1 ‖", "| PUT=/orders/97?t=2 ‖"),
            ("| POST=/save ‖", "| ‖ POST=/save"),
            ("| ‖", "POST=/ping | POST=/ping POST=https://stats.example/hit GET=/more NAVIGATE=/cart#top ‖"),
        ] {
            assert_eq!(effects(old, "").difference(&effects(new, ""), false), None, "{old} / {new}");
        }
    }

    #[test]
    fn another_choice_differs_under_another_label() {
        let differs = |new, is_relabelled| {
            let old = effects("| POST=/pay?plan=once?token=abc ‖", "");
            old.difference(&effects(new, ""), is_relabelled).is_some()
        };
        assert!(differs("| POST=/pay?plan=weekly ‖", true));
        assert!(differs("| POST=/pay ‖", true));
        assert!(!differs("| POST=/pay?schedule=once ‖", true));
        assert!(!differs("| POST=/pay?plan=weekly ‖", false));
        assert!(!differs("| POST=/pay?plan=once?from=header?token=xyz ‖", true));
    }

    #[test]
    fn trouble_counts_when_it_is_new() {
        for (then, now, is_new) in [
            (Some("| POST=/save ‖"), "| POST:500=/save ‖", true),
            (Some("| POST=/save ‖"), "| POST:422=/save ‖", true),
            (Some("| ‖"), "| THROW=/app.js ‖", true),
            (None, "| POST:503=/save ‖", true),
            (None, "| POST:422=/save THROW=/app.js ‖", false),
            (Some("| POST:500=/save ‖"), "| POST:500=/save ‖", false),
            (Some("| POST:unanswered=/save ‖"), "| POST:500=/save ‖", false),
            (Some("| ‖ THROW=/app.js"), "| THROW=/app.js ‖", false),
            (Some("| ‖"), "| GET:404=/avatar POST:500=https://stats.example/hit POST:unanswered=/save ‖", false),
        ] {
            let trouble = effects(now, "").new_trouble(then.map(|then| effects(then, "")).as_ref());
            assert_eq!(trouble.is_some(), is_new, "{then:?} / {now}");
        }
    }

    #[test]
    fn messages_count_when_asked_to() {
        let old = effects("| ‖", "3 archived");
        assert!(old.difference(&effects("| ‖", "3 deleted"), true).is_some());
        assert_eq!(old.difference(&effects("| ‖", "3 deleted"), false), None);
        assert_eq!(old.difference(&effects("| ‖", "4 archived!"), true), None);
    }
}
