//! The project's files: which of them are source, and their digest.

mod git;
mod tree;

pub use git::commit;
pub use tree::{HashCache, Scope, Tree, is_code, is_snapshot, is_spec};
