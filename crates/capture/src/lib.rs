//! Makes an attempt's pack, screenshots and traces safe to keep. What cannot be made safe is left out, and said.

mod image;
pub mod pack;
mod screenshot;
mod trace;

pub use trace::redact_trace;

/// A file that may be stored.
pub struct Safe {
    pub bytes: Vec<u8>,
    /// What was left out of it.
    pub gap: Option<String>,
}

/// The error says why nothing of the file can be kept.
pub type Made = Result<Safe, String>;
