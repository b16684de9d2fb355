//! The files of one repository or plain folder, without those of the repositories inside it.

use crate::index::omission::Omission;

/// Paths are from the project's root.
#[derive(Default)]
pub struct Tree {
    pub entries: Vec<Entry>,
    /// The folders that are repositories of their own.
    pub repositories: Vec<String>,
    pub omissions: Vec<Omission>,
}

pub struct Entry {
    pub path: String,
    /// False if it is known as a regular file, so that it need not be looked at.
    pub may_be_link: bool,
}
