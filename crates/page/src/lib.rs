//! The elements of a page, and how to find one again on a page that has changed. Nothing here names a test framework.

mod basis;
mod element;
mod likeness;
pub mod meaning;
mod relocate;
pub mod site;
pub mod words;

pub use basis::Basis;
pub use element::{Element, Page, Rect};
pub use likeness::{Aspects, TUNING, Traits, Tuning};
pub use relocate::{Ranked, Ranking, relocate};
