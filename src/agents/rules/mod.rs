//! What the agents' read rules have in common.

pub mod by_folder;
pub mod git_ignored;
pub mod ignore_files;
pub mod patterns;
