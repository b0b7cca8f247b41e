//! Paints over what a screenshot must not show. The page is read for its text, and is never told a secret.

use std::io::Cursor;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use truegreen_evidence::Redactor;

use crate::{Made, Safe};

/// Playwright's own colour for a mask.
const PINK: [u8; 4] = [255, 0, 255, 255];

/// Glyphs reach past their boxes.
const MARGIN: f64 = 2.0;

/// Left, top, width and height, in the image's pixels.
type Rect = [f64; 4];

/// `js/playwright/worker/screenshots.ts` sends this.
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
    /// What is drawn and cannot be read, such as a canvas.
    opaque: Vec<Rect>,
    wrong_selector: Option<String>,
}

impl Shown {
    /// Joined both ways, since a value may be spread over elements, and a label reaches only to its line's end.
    fn secret_rects(&self, redactor: &Redactor) -> Vec<Rect> {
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

fn paint(png: &[u8], rects: &[Rect]) -> Option<Vec<u8>> {
    let mut decoder = png::Decoder::new(Cursor::new(png));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let image = reader.next_frame(&mut pixels).ok()?;
    let within = |start: f64, length: f64, most: u32| {
        let [from, to] =
            [(start - MARGIN).floor(), (start + length + MARGIN).ceil()].map(|at| at.clamp(0.0, most.into()) as usize);
        from..to.max(from)
    };
    let samples = image.color_type.samples();
    for &[left, top, width, height] in rects {
        let columns = within(left, width, image.width);
        for row in within(top, height, image.height) {
            let line = &mut pixels[row * image.line_size..][columns.start * samples..columns.end * samples];
            line.chunks_exact_mut(samples).for_each(|pixel| pixel.copy_from_slice(&PINK[..samples]));
        }
    }
    let mut painted = Vec::new();
    let mut encoder = png::Encoder::new(&mut painted, image.width, image.height);
    encoder.set_color(image.color_type);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(&pixels[..image.buffer_size()]).and_then(|()| writer.finish()).ok()?;
    Some(painted)
}

pub fn mask(screenshot: &Screenshot, redactor: &Redactor) -> Made {
    let rects = rects_of(&screenshot.before, redactor)?;
    if rects != rects_of(&screenshot.after, redactor)? {
        return Err("what had to be masked kept moving".into());
    }
    let png = STANDARD.decode(&screenshot.png).ok().filter(|png| !png.is_empty());
    let bytes = png.and_then(|png| if rects.is_empty() { Some(png) } else { paint(&png, &rects) });
    Ok(Safe { bytes: bytes.ok_or("the browser gave no picture")?, gap: None })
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
