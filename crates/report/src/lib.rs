//! A verified run as others read it: HTML, Markdown, JUnit, CTRF, Allure and SARIF. Reading and writing are the caller's.

pub mod allure;
pub mod ctrf;
mod dossier;
mod entries;
pub mod html;
pub mod junit;
pub mod markdown;
pub mod sarif;
mod summary;

pub use dossier::{Dossier, Heading, Note, RecordCard, SignedGate, Standing, Test, Tone, Trend};

const VERSION: &str = env!("CARGO_PKG_VERSION");
