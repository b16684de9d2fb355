pub mod build;
mod failed_writes;
mod incremental;
mod manifests;
mod version;
