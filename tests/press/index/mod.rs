//! Which files are indexed, and how the index is kept sound and current.

mod build;
mod failed_writes;
mod incremental;
mod limits;
mod manifests;
mod shared_work;
mod version;
mod waiting;
mod walk;
