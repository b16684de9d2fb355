//! A project's definitions, their words and what each name stands for, kept in tantivy.
//!
//! The index is a cache: whatever is wrong with it, the answer is to build it again. A file's
//! outline is kept with the hash of its text, so it cannot answer for another version.

mod build;
pub mod hints;
pub mod links;
mod manifest;
mod relink;
mod schema;
pub mod scoring;
pub mod search;
mod snapshot;
mod update;
mod walk;
pub mod words;

pub use build::{Current, build, current, stale_files};
pub use snapshot::{Address, Snapshot};
pub use update::PARSE_TIME;
pub use walk::{DEPENDENCY_FOLDERS, check_root, has_code, is_source_path};
