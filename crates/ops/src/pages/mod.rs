//! `scan`, `inspect` and `repro`: evidence from a page itself, where there is no test yet.

mod crawl;
pub mod inspect;
pub mod repro;
pub(crate) mod saved;
pub mod scan;
mod settings;
mod target;
mod trouble;
mod visitor;
