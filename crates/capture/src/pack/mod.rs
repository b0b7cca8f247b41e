//! Puts an attempt's evidence together.

mod comparison;
mod trail;
mod tree;

use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::Value;
use truegreen_evidence::pack::{Pack, PackError, PackPage};
use truegreen_evidence::text::{decode, shorten};
use truegreen_evidence::{CaptureKind, Location, REDACTED, Redactor};

pub use self::trail::Trail;
use crate::image::Rect;
use crate::screenshot::Screenshot;

const LINES_BEFORE: u32 = 3;
const LINES_AFTER: u32 = 1;

/// `Look` in `js/playwright/evidence/look.ts`, with the page's picture.
#[derive(Deserialize)]
struct Look {
    shot: Screenshot,
    url: String,
    tree: Option<String>,
    selector: Option<String>,
    matches: Option<u32>,
    anchor: Option<String>,
    #[serde(default)]
    boxes: Vec<Rect>,
}

/// A page, masked and redacted.
pub struct Seen {
    /// Or why there is none.
    pub png: Result<Vec<u8>, String>,
    marked: Option<Vec<u8>>,
    page: PackPage,
    has_tree: bool,
    lines_left_out: usize,
    /// The picture's size, and its masks.
    view: Option<([f64; 2], Vec<Rect>)>,
    boxes: Vec<Rect>,
    is_harmless: bool,
}

impl Seen {
    pub fn of(sent: Value, redactor: &Redactor) -> Option<Self> {
        let Look { shot, url, tree, selector, matches, anchor, boxes } = serde_json::from_value(sent).ok()?;
        let (mut view, mut marked) = (None, None);
        let png = shot.rects(redactor).and_then(|rects| {
            let mut image = shot.masked(&rects)?;
            let png = image.write().ok_or("it could not be written")?;
            let in_view = boxes.iter().filter(|rect| image.mark(**rect)).count();
            (view, marked) = (Some((image.size(), rects)), (in_view > 0).then(|| image.write()).flatten());
            Ok(png)
        });
        let clues = selector.unwrap_or_default();
        let near =
            |(tree, hidden): (String, Vec<String>)| tree::near(&tree, anchor.as_deref(), &clues, &hidden, redactor);
        let tree = tree.zip(shot.hidden_texts(redactor)).map(near);
        let (has_tree, (tree, near, lines_left_out)) = (tree.is_some(), tree.unwrap_or_default());
        let [url, title] = [&url, shot.title()].map(|text| shorten(&redactor.redact(text), 300));
        Some(Self {
            png: png.map_err(|why| redactor.redact(&why)),
            page: PackPage { url, title, matches, tree, near },
            is_harmless: shot.is_harmless(redactor),
            marked,
            has_tree,
            lines_left_out,
            view,
            boxes,
        })
    }
}

/// Source may spell out the values of headers and cookies. Its lines stay where they are.
fn without_headers(source: &str) -> String {
    static BLOCK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)headers\s*[:=(]\s*\{(?:\$\{[^}]*\}|[^}])*\}|addCookies\([^)]*\)").expect("valid")
    });
    static VALUE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#": *(?:'[^'\n]*'|"[^"\n]*"|`[^`\n]*`)"#).expect("valid"));
    BLOCK
        .replace_all(source, |block: &Captures| VALUE.replace_all(&block[0], format!(": '{REDACTED}'")).into_owned())
        .into_owned()
}

/// A pack with the files that it names.
pub struct Composer<'a> {
    pub pack: Pack,
    /// Each with its path from the run's folder.
    pub files: Vec<(CaptureKind, String, Vec<u8>)>,
    /// What their paths start with.
    pub stem: String,
    pub root: &'a Path,
    pub redactor: &'a Redactor,
    /// The project declares no secret and no mask, and the test typed nothing.
    pub has_nothing_to_hide: bool,
}

impl Composer<'_> {
    /// `message` is redacted.
    pub fn add_error(&mut self, code: String, message: String, location: Option<Location>) {
        let lines = |at: &Location| {
            let bytes = std::fs::read(self.root.join(&at.file)).unwrap_or_default();
            let around = at.line.saturating_sub(LINES_BEFORE)..=at.line.saturating_add(LINES_AFTER);
            let shown = |(number, line): (u32, &str)| (number, shorten(&self.redactor.redact(line.trim_end()), 240));
            (1..)
                .zip(without_headers(&decode(&bytes)).lines())
                .filter(|(number, _)| around.contains(number))
                .map(shown)
                .collect()
        };
        let source = location.as_ref().map(lines).unwrap_or_default();
        self.pack.error = Some(PackError { code, message, location, source });
    }

    /// The last of `pages` is the one that matters. `why_unseen` is for a test that had a page, if none was pictured.
    pub fn add_all(&mut self, trail: &Trail, mut pages: Vec<Seen>, compared: &[(&str, &Path)], why_unseen: &str) {
        pages.reverse();
        self.add_comparisons(compared, pages.first().filter(|_| trail.ends_at_its_failure()));
        match trail.had_page() {
            None => self
                .pack
                .gaps
                .push("The worker ended before it could tell of the page, its requests or its console.".into()),
            Some(true) if pages.is_empty() => {
                self.pack.gaps.push(format!("There is no picture or tree: {why_unseen}."))
            }
            Some(_) => {}
        }
        for (seen, number) in pages.into_iter().zip(1..) {
            if number == 1 {
                self.pack.marked = seen.marked.map(|png| self.add_file("marked", png));
                self.pack.leave_out("tree", seen.lines_left_out);
                if !seen.has_tree {
                    self.pack.gaps.push("There is no tree: the page had crashed, was closed or did not answer.".into());
                }
                self.pack.page = Some(seen.page);
            }
            match seen.png {
                Ok(png) => {
                    let file = format!("{}-page-{number}.png", self.stem);
                    self.pack.screenshots.push(file.clone());
                    self.files.push((CaptureKind::Screenshot, file, png));
                }
                Err(why) => self.pack.gaps.push(format!("A screenshot is left out: {why}.")),
            }
        }
        trail.fill(&mut self.pack, self.root, self.redactor);
    }

    fn add_file(&mut self, name: &str, png: Vec<u8>) -> String {
        let file = format!("{}-{name}.png", self.stem);
        self.files.push((CaptureKind::Picture, file.clone(), png));
        file
    }
}
