//! The project's files: which of them are source, their digest, their syntax, and where their imports lead.

mod chain;
mod checkout;
pub mod git;
mod literal;
mod origin;
pub mod python;
mod records;
mod syntax;
mod tree;
mod workspace;

pub use chain::{calls_of, is_chain};
pub use checkout::{Checkout, Install};
pub use literal::{escaped, literal};
pub use origin::Origin;
pub use records::{PLAN_SCHEMA, is_receipt};
pub use syntax::{Export, Kind, Module, Node, Unreadable, is_script};
pub use tree::{
    HashCache, Scope, Tree, files_in, globs, is_case, is_code, is_of_cypress, is_of_pytest, is_playwright_config,
    is_snapshot, is_spec,
};
pub use workspace::{Import, Overlay, Workspace};
