//! Visits the pages that were named, and then those of the same origins that they lead to.

use std::collections::{HashSet, VecDeque};

use truegreen_evidence::Result;
use truegreen_scan::{LinkChecker, Subject};
use url::Url;

use super::visitor::{Shown, Visitor};
use crate::{Context, Notice};

pub const MOST_PAGES: u32 = 1_000;

pub struct Visited {
    pub asked: Url,
    /// The error says why it could not be read.
    pub page: Result<(Shown, Subject)>,
}

#[derive(Clone, Copy, Default)]
pub struct Wants {
    pub vitals: bool,
    pub audit: bool,
    /// In all. Those that were named are always visited.
    pub most_pages: usize,
}

pub fn visit(
    context: &Context,
    visitor: &mut Visitor,
    links: &mut LinkChecker,
    named: &[Url],
    wants: Wants,
) -> Result<Vec<Visited>> {
    let mut known: HashSet<Url> = HashSet::new();
    // Each with the position of the page that links to it.
    let mut waiting: VecDeque<(Url, Option<usize>)> =
        named.iter().filter(|url| known.insert((*url).clone())).map(|url| (url.clone(), None)).collect();
    let mut visited: Vec<Visited> = Vec::new();
    while let Some((mut url, from)) = waiting.pop_front() {
        if let Some(Ok((_, from))) = from.map(|position| &visited[position].page) {
            if visited.len() >= wants.most_pages || visitor.must_stop() {
                break;
            }
            // Asking first keeps the browser from downloads, and from a redirect that logs out.
            visitor.aim_at(&from.url);
            match links.page_behind(&url, from, &visitor.prober()?, &|| visitor.must_stop())? {
                Some(end) if end == url || known.insert(end.clone()) => url = end,
                _ => continue,
            }
        }
        if !visited.is_empty() {
            (context.notify)(Notice::Note(format!(
                "Page {}: {}",
                visited.len() + 1,
                visitor.redactor.redact(url.as_str())
            )));
        }
        let page = match visitor.open(&url, wants.vitals)? {
            Ok(shown) => visitor.gather(&shown, wants.audit)?.map(|subject| (shown, subject)),
            Err(problem) => Err(problem),
        };
        if let Ok((_, subject)) = &page {
            links.saw(subject);
            known.insert(subject.url.clone());
            let onward = LinkChecker::onward(subject).into_iter().filter(|url| known.insert(url.clone()));
            waiting.extend(onward.map(|url| (url, Some(visited.len()))));
        }
        visited.push(Visited { asked: url, page });
    }
    Ok(visited)
}
