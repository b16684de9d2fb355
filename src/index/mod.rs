//! A project's definitions, their words and what each name stands for, kept in tantivy.
//!
//! The index is a cache: if it is damaged or from another version, it is built again. A file's outline is kept with
//! the hash of its text, so it cannot answer for another version of the file.
//!
//! `build` and `for_query` are the ways in. Each lists the files (`walk`), compares them with the last build's
//! (`changes`, `file_table`), and runs an `update`, which parses those that changed (`ingest`) and resolves names again
//! (`relink`). Queries read the result through a `Snapshot`.

mod build;
mod changes;
mod current;
mod directory;
mod file_table;
mod for_query;
pub mod hints;
mod ingest;
mod journal;
pub mod links;
mod omission;
mod parsed;
mod passages;
mod progress;
mod relink;
mod schema;
pub mod scoring;
pub mod search;
mod sections;
mod shelf;
mod siblings;
mod snapshot;
mod stopgap;
mod storage;
mod unbuilt;
mod update;
mod walk;
pub mod words;

pub use build::{build, current_if_at_hand, stale_files};
pub use current::Current;
pub use for_query::{Need, current};
pub use ingest::PARSE_TIME;
pub use omission::{Cause, Omission};
pub use schema::VERSION;
pub use snapshot::{Address, Snapshot};
pub use storage::{Check, is_damage};
pub use unbuilt::Stopgap;
pub use walk::{check_root, has_code, ignored_repositories, is_source_path, source_sample};
