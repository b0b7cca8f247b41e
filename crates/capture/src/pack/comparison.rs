//! The images of a failed comparison. Playwright took them, so they are kept only where they can be masked.

use std::path::Path;

use truegreen_evidence::Digest;
use truegreen_evidence::pack::Comparison;
use truegreen_evidence::paths::relative;

use super::{Composer, Seen};
use crate::image::{Image, Rect};

const MOST_COMPARISONS: usize = 5;

impl Seen {
    /// None unless it is known which part of the page an image of this size shows.
    fn masks_for(&self, size: [f64; 2]) -> Option<Vec<Rect>> {
        if self.is_harmless {
            return Some(Vec::new());
        }
        let (view, rects) = self.view.as_ref()?;
        let whole = [0.0, 0.0, view[0], view[1]];
        let fits = |[left, top, width, height]: &&Rect| {
            let is_in_view = left.min(*top) >= 0.0 && left + width <= view[0] && top + height <= view[1];
            is_in_view && (width - size[0]).abs() < 2.0 && (height - size[1]).abs() < 2.0
        };
        let [left, top, ..] = *self.boxes.first().or(Some(&whole)).filter(fits)?;
        Some(rects.iter().map(|[x, y, width, height]| [x - left, y - top, *width, *height]).collect())
    }
}

impl Composer<'_> {
    /// `files` are named as in `home-actual.png`. `page` is as it was at the comparison.
    pub(super) fn add_comparisons(&mut self, files: &[(&str, &Path)], page: Option<&Seen>) {
        let of_part = |part: &'static str| {
            files.iter().filter_map(move |(name, path)| {
                let (stem, extension) = name.rsplit_once('.')?;
                Some((format!("{}.{extension}", stem.strip_suffix(part)?.strip_suffix('-')?), *path))
            })
        };
        let names: Vec<String> = of_part("actual").map(|(name, _)| name).collect();
        self.pack.leave_out("comparisons", names.len().saturating_sub(MOST_COMPARISONS));
        for (name, number) in names.iter().take(MOST_COMPARISONS).zip(1..) {
            let path = |part| of_part(part).find(|(other, _)| other == name).map(|(_, path)| path);
            let mut comparison = Comparison {
                id: format!("comparison-{number}"),
                name: self.redactor.redact(name),
                baseline: path("expected").map(|path| self.redactor.redact(&relative(path, self.root))),
                baseline_digest: path("expected").and_then(|path| Digest::of_file(path).ok()),
                ..Comparison::default()
            };
            let Comparison { expected, actual, diff, name, .. } = &mut comparison;
            // The error has the difference of a text.
            let is_text = !["png", "jpg", "jpeg", "webp"].iter().any(|ending| name.ends_with(ending));
            for (part, slot) in [("expected", expected), ("actual", actual), ("diff", diff)] {
                match path(part).filter(|_| !is_text).map(|path| self.masked(path, page)) {
                    Some(Ok(png)) => *slot = Some(self.add_file(&format!("{part}-{number}"), png)),
                    Some(Err(why)) => self.pack.gaps.push(format!("The {part} image of {name} is left out: {why}.")),
                    None => {}
                }
            }
            self.pack.comparisons.push(comparison);
        }
    }

    fn masked(&self, path: &Path, page: Option<&Seen>) -> Result<Vec<u8>, &'static str> {
        let png = std::fs::read(path).map_err(|_| "its file was gone")?;
        let mut image = Image::read(&png).ok_or("it is no PNG")?;
        let masks = match page {
            Some(page) => page.masks_for(image.size()),
            None => self.has_nothing_to_hide.then(Vec::new),
        };
        let masks = masks.ok_or("it may show a secret or a typed value, and where is not known")?;
        masks.iter().for_each(|rect| image.mask(*rect));
        if masks.is_empty() { Ok(png) } else { image.write().ok_or("it could not be masked") }
    }
}
