//! Which files are indexed, and how the index is kept sound and current.

mod build;
mod failed_writes;
mod incremental;
mod manifests;
mod version;
mod walk;
