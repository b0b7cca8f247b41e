//! Paints over what a screenshot must not show. The page is read for its text, and is never told a secret.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use truegreen_evidence::Redactor;

use crate::image::{Image, Rect};

/// `js/playwright/evidence/camera.ts` sends this.
#[derive(Deserialize)]
pub struct Screenshot {
    /// In base64.
    png: String,
    /// The page's frames, as they were read just before and just after.
    before: Vec<Frame>,
    after: Vec<Frame>,
}

#[derive(Deserialize)]
struct Frame {
    /// An inner frame is masked whole, or not at all.
    #[serde(rename = "box")]
    place: Option<Rect>,
    /// None if it could not be read.
    shown: Option<Shown>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Shown {
    /// In the document's order: the text, whether it starts a line, and where it is in view.
    pieces: Vec<(String, bool, Vec<Rect>)>,
    /// Password fields, and what the config's selectors find.
    masked: Vec<Rect>,
    #[serde(default)]
    masked_texts: Vec<String>,
    #[serde(default)]
    title: String,
    /// What is drawn and cannot be read, such as a canvas.
    opaque: Vec<Rect>,
    wrong_selector: Option<String>,
}

impl Shown {
    /// Joined both ways, since a value may be spread over elements, and a label reaches only to its line's end.
    fn secret_pieces(&self, redactor: &Redactor) -> Vec<bool> {
        let mut is_secret = vec![false; self.pieces.len()];
        for as_lines in [true, false] {
            let (mut text, mut spans) = (String::new(), Vec::<Range<usize>>::new());
            for (piece, starts_line, _) in &self.pieces {
                text.extend((as_lines && *starts_line).then_some('\n'));
                let start = text.len();
                text += if as_lines { piece } else { piece.trim() };
                spans.push(start..text.len());
            }
            for found in if as_lines { redactor.secret_ranges(&text) } else { redactor.known_ranges(&text) } {
                let first = spans.partition_point(|span| span.end <= found.start);
                is_secret[first..spans.partition_point(|span| span.start < found.end).max(first)].fill(true);
            }
        }
        is_secret
    }

    fn secret_rects(&self, redactor: &Redactor) -> Vec<Rect> {
        let is_secret = self.secret_pieces(redactor);
        let of_text =
            self.pieces.iter().zip(is_secret).filter(|(_, is_secret)| *is_secret).flat_map(|((_, _, rects), _)| rects);
        let opaque = self.opaque.iter().filter(|_| redactor.has_declared());
        of_text.chain(&self.masked).chain(opaque).copied().collect()
    }
}

fn rects_of(frames: &[Frame], redactor: &Redactor) -> Result<Vec<Rect>, String> {
    let mut rects = Vec::new();
    for Frame { place, shown } in frames {
        if let Some(selector) = shown.as_ref().and_then(|shown| shown.wrong_selector.as_ref()) {
            return Err(format!("{selector:?} in `redact.selectors` is no CSS selector"));
        }
        match (place, shown.as_ref().map(|shown| shown.secret_rects(redactor))) {
            (None, None) => return Err("the page could not be read, so nothing on it could be masked".into()),
            (None, Some(own)) => rects.extend(own),
            (Some(place), own) => rects.extend(own.is_none_or(|own| !own.is_empty()).then_some(*place)),
        }
    }
    Ok(rects)
}

impl Screenshot {
    /// What has to be masked in view.
    pub fn rects(&self, redactor: &Redactor) -> Result<Vec<Rect>, String> {
        let rects = rects_of(&self.before, redactor)?;
        let stood_still = rects == rects_of(&self.after, redactor)?;
        if stood_still { Ok(rects) } else { Err("what had to be masked kept moving".into()) }
    }

    pub fn masked(&self, rects: &[Rect]) -> Result<Image, String> {
        let image = STANDARD.decode(&self.png).ok().and_then(|png| Image::read(&png));
        let mut image = image.ok_or("the browser gave no picture")?;
        rects.iter().for_each(|rect| image.mask(*rect));
        Ok(image)
    }

    fn shown(&self) -> impl Iterator<Item = &Shown> {
        self.after.iter().filter_map(|frame| frame.shown.as_ref())
    }

    pub fn title(&self) -> &str {
        self.shown().next().map_or("", |shown| &shown.title)
    }

    /// Whether nothing on the whole page is to be hidden, in view or not.
    pub fn is_harmless(&self, redactor: &Redactor) -> bool {
        let is_harmless = |shown: &Shown| {
            !shown.secret_pieces(redactor).contains(&true)
                && shown.masked_texts.is_empty()
                && (shown.opaque.is_empty() || !redactor.has_declared())
        };
        self.after.iter().all(|frame| frame.shown.as_ref().is_some_and(is_harmless))
    }

    /// What is masked in the picture, and that the redactor would not know in other text. None if that is not known.
    pub fn hidden_texts(&self, redactor: &Redactor) -> Option<Vec<String>> {
        let mut texts = Vec::new();
        for shown in self.shown() {
            shown.wrong_selector.is_none().then_some(())?;
            let pieces = shown.pieces.iter().zip(shown.secret_pieces(redactor)).filter(|(_, is_secret)| *is_secret);
            let parts = pieces.map(|((text, ..), _)| text).filter(|text| redactor.secret_ranges(text).is_empty());
            texts
                .extend(parts.chain(&shown.masked_texts).map(|it| it.split_whitespace().collect::<Vec<_>>().join(" ")));
        }
        texts.retain(|text| !text.is_empty());
        Some(texts)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn masked_tops(frames: Value) -> Result<Vec<f64>, String> {
        let mut redactor = Redactor::default();
        redactor.learn_secret("KEY", "hunter22");
        let frames: Vec<Frame> = serde_json::from_value(frames).unwrap();
        rects_of(&frames, &redactor).map(|rects| rects.iter().map(|rect| rect[1]).collect())
    }

    fn showing(pieces: &[(&str, bool)]) -> Value {
        let pieces: Vec<Value> =
            pieces.iter().zip(0..).map(|((text, starts), top)| json!([text, starts, [[0, top, 9, 9]]])).collect();
        json!({ "pieces": pieces, "masked": [], "opaque": [] })
    }

    #[test]
    fn masks_the_pieces_of_a_secret_and_none_beside_it() {
        let shown = showing(&[
            ("Hi", true),
            ("hun", true),
            (" ter22\n", true),
            ("Cookie: ", true),
            ("a=1", false),
            ("Bye", true),
        ]);
        assert_eq!(masked_tops(json!([{ "shown": shown }])).unwrap(), [1.0, 2.0, 4.0]);
    }

    #[test]
    fn masks_a_frame_that_shows_one_or_cannot_be_read() {
        let frame = |top: u8, shown: Value| json!({ "box": [0, top, 9, 9], "shown": shown });
        let frames = json!([
            frame(5, showing(&[("hunter22", true)])),
            frame(6, showing(&[("Hi", true)])),
            frame(7, Value::Null)
        ]);
        assert_eq!(masked_tops(frames).unwrap(), [5.0, 7.0]);
        assert!(masked_tops(json!([{}])).is_err());
    }
}
