//! A project's definitions and calls, kept in tantivy.
//!
//! The index is a cache: whatever is wrong with it, the answer is to build it again. A file's
//! outline is kept with the hash of its text, so it cannot answer for another version.

mod build;
pub mod graph;
pub mod links;
mod manifest;
mod resolve;
mod schema;
pub mod search;
mod snapshot;
mod walk;

pub use build::{build, stale_files};
pub use snapshot::{IndexedFile, Snapshot};
pub use walk::check_root;
