//! Test cases as YAML. One grammar gives the validation, the JSON Schema and the editor's completion, and one player
//! runs every case: by itself in [`alone`], or within a Playwright worker, which lends it a page.

pub mod alone;
mod case;
mod checks;
mod command_line;
mod doubts;
mod grammar;
mod placeholders;
mod play;
mod schema;
mod selector;
mod since;
pub mod templates;
mod tree;
mod validate;

pub use case::Case;
pub use play::{Guard, Host, Request, Ruling, Setting, play};
pub use schema::schema;
pub use since::weakenings;
