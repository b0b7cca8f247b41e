//! How much a page loads, and what of that is waste.

use super::{Draft, Notes, Subject, kilobytes};
use crate::facts::{Image, Request};
use crate::finding::Severity::{Low, Medium};

pub const MOST_BYTES: u64 = 2_000_000;
pub const MOST_REQUESTS: usize = 75;
pub const LARGEST_ASSET: u64 = 500_000;
/// A page needs a style sheet or two before it can show.
pub const MOST_BLOCKING_STYLES: usize = 3;
/// Below this, compressing or resizing saves too little to mention.
pub const LEAST_WASTE: u64 = 10_000;

const IN_THE_PANEL: &str = "Look in the browser's network panel, with the cache off.";

pub(super) fn check(page: &Subject, notes: &mut Notes) {
    let Some(document) = notes.document() else { return };
    let requests = &page.facts.requests;
    let bytes: u64 = requests.iter().map(|request| request.bytes).sum();
    if let Some(largest) = requests.iter().max_by_key(|request| request.bytes).filter(|_| bytes > MOST_BYTES) {
        let message = format!("The page loads {}; the limit is {}.", kilobytes(bytes), kilobytes(MOST_BYTES));
        notes.find(
            "heavy-page",
            Medium,
            Draft::new(
                message,
                IN_THE_PANEL,
                format!("Start with {}, which is {}.", page.short(&largest.url), kilobytes(largest.bytes)),
            ),
        );
    }
    if requests.len() > MOST_REQUESTS {
        let message = format!("The page makes {} requests; the limit is {MOST_REQUESTS}.", requests.len());
        notes.find(
            "many-requests",
            Low,
            Draft::new(message, IN_THE_PANEL, "Bundle small files, and load what is out of view lazily."),
        );
    }

    let blocking = |kind: &'static str| {
        requests
            .iter()
            .filter(move |it| it.kind == kind && it.status == Some(200) && document.blocking.contains(&it.url))
    };
    for script in blocking("script") {
        let message = format!(
            "Nothing is painted until {} ({}) has loaded and run.",
            page.short(&script.url),
            kilobytes(script.bytes.max(1_000))
        );
        let draft =
            Draft::new(message, "Find its `<script>` in the page's `<head>`.", "Give it `defer` or `type=\"module\"`.");
        let is_costly = script.bytes > 5 * LEAST_WASTE || !page.is_own(&script.url);
        notes.find(
            "render-blocking-script",
            if is_costly { Medium } else { Low },
            draft.about(page.lasting(&script.url), &script.url),
        );
    }
    let styles = blocking("stylesheet").count();
    if styles > MOST_BLOCKING_STYLES {
        let draft = Draft::new(
            format!("Nothing is painted until {styles} style sheets have loaded."),
            IN_THE_PANEL,
            "Join them, and give those that the first screen does not need a `media`.",
        );
        notes.find("render-blocking-styles", Low, Draft { anchor: Some(String::new()), ..draft });
    }

    for request in requests.iter().filter(|request| request.status == Some(200)) {
        let image = document
            .images
            .iter()
            .filter(|image| image.url == request.url)
            .max_by(|a, b| a.shown[0].total_cmp(&b.shown[0]));
        asset(page, request, image, document.pixel_ratio, notes);
    }
}

fn asset(page: &Subject, request: &Request, image: Option<&Image>, pixel_ratio: f64, notes: &mut Notes) {
    let (name, size, kind) = (page.short(&request.url), kilobytes(request.bytes), request.header("content-type"));
    let mut find = |code: &str, severity, message: String, help: &str| {
        notes.find(
            code,
            severity,
            Draft::new(message, IN_THE_PANEL, help).about(page.lasting(&request.url), &request.url),
        );
    };
    let is_text = ["text/", "javascript", "json", "xml", "wasm"].iter().any(|word| kind.contains(word));
    if is_text && request.bytes >= LEAST_WASTE && matches!(request.header("content-encoding").as_str(), "" | "identity")
    {
        let severity = if request.bytes >= 10 * LEAST_WASTE { Medium } else { Low };
        find(
            "uncompressed-asset",
            severity,
            format!("{name} ({size}) is sent uncompressed."),
            "Have the server send text with gzip or Brotli.",
        );
    }
    // Twice the pixels each way are right for a dense screen.
    let is_too_fine = |image: &&Image| {
        [0, 1].iter().all(|&side| image.natural[side] > 1.25 * pixel_ratio.max(2.0) * image.shown[side])
    };
    if let Some(Image { natural: [width, height], shown, .. }) =
        image.filter(is_too_fine).filter(|_| request.bytes >= LEAST_WASTE && !kind.contains("svg"))
    {
        let message = format!("{name} ({size}) has {width}×{height} pixels and is shown at {}×{}.", shown[0], shown[1]);
        find(
            "oversized-image",
            if request.bytes >= 10 * LEAST_WASTE { Medium } else { Low },
            message,
            "Serve it at the size that it is shown at, with `srcset` for dense screens.",
        );
    } else if request.bytes > LARGEST_ASSET && request.kind != "media" {
        let help = if request.kind == "image" {
            "Save it as WebP or AVIF, at a lower quality."
        } else {
            "Split it, and load what the first screen does not need later."
        };
        find("oversized-asset", Medium, format!("{name} is {size}; the limit is {}.", kilobytes(LARGEST_ASSET)), help);
    }
}
