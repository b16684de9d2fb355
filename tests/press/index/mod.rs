pub mod build;
mod incremental;
