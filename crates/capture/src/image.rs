//! Paints on a PNG.

use std::io::Cursor;

/// Left, top, width and height, in the image's pixels.
pub type Rect = [f64; 4];

/// Playwright's own colour for a mask.
const PINK: [u8; 4] = [255, 0, 255, 255];
const ORANGE: [u8; 4] = [255, 122, 0, 255];
const WHITE: [u8; 4] = [255; 4];

/// Glyphs reach past their boxes.
const MARGIN: f64 = 2.0;

pub struct Image {
    pixels: Vec<u8>,
    info: png::OutputInfo,
}

impl Image {
    pub fn read(png: &[u8]) -> Option<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(png));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().ok()?;
        let mut pixels = vec![0; reader.output_buffer_size()?];
        let info = reader.next_frame(&mut pixels).ok()?;
        Some(Self { pixels, info })
    }

    pub fn size(&self) -> [f64; 2] {
        [self.info.width, self.info.height].map(f64::from)
    }

    /// Whether any of it lay within the image.
    fn fill(&mut self, [left, top, width, height]: Rect, colour: [u8; 4]) -> bool {
        let within = |start: f64, length: f64, most: u32| {
            let [from, to] = [start.floor(), (start + length).ceil()].map(|at| at.clamp(0.0, most.into()) as usize);
            from..to.max(from)
        };
        let samples = self.info.color_type.samples();
        let (columns, rows) = (within(left, width, self.info.width), within(top, height, self.info.height));
        for row in rows.clone() {
            let line = &mut self.pixels[row * self.info.line_size..][columns.start * samples..columns.end * samples];
            line.chunks_exact_mut(samples).for_each(|pixel| pixel.copy_from_slice(&colour[..samples]));
        }
        !columns.is_empty() && !rows.is_empty()
    }

    pub fn mask(&mut self, rect: Rect) {
        self.fill(grown(rect, MARGIN), PINK);
    }

    /// Draws a frame around it, with a white edge for a page of any colour. Gives whether any of that is in view.
    pub fn mark(&mut self, rect: Rect) -> bool {
        let mut is_in_view = false;
        for (gap, thickness, colour) in [(2.0, 7.0, WHITE), (3.0, 4.0, ORANGE)] {
            let [left, top, width, height] = grown(rect, gap + thickness);
            let (right, bottom) = (left + width - thickness, top + height - thickness);
            for side in [
                [left, top, width, thickness],
                [left, bottom, width, thickness],
                [left, top, thickness, height],
                [right, top, thickness, height],
            ] {
                is_in_view |= self.fill(side, colour);
            }
        }
        is_in_view
    }

    pub fn write(&self) -> Option<Vec<u8>> {
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, self.info.width, self.info.height);
        encoder.set_color(self.info.color_type);
        let mut writer = encoder.write_header().ok()?;
        writer.write_image_data(&self.pixels[..self.info.buffer_size()]).and_then(|()| writer.finish()).ok()?;
        Some(png)
    }
}

fn grown([left, top, width, height]: Rect, by: f64) -> Rect {
    [left - by, top - by, width + 2.0 * by, height + 2.0 * by]
}
