//! What press keeps on disk.

mod cap;
mod crashes;
mod folder;
mod secrets;
mod stash;
