//! Languages and kinds of file, as the data in `grammars/` and `queries/` describes them.

pub mod dialect;
pub mod file_type;
pub mod files;
pub mod format;
pub mod forms;
pub mod framework;
pub mod grammar;
mod kind;
pub mod language;
pub mod rules;
mod space;
mod tables;
pub mod terms;
pub mod tree_query;

pub use kind::Kind;
pub use space::Space;
