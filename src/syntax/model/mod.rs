//! What is extracted from one file, as plain data.

pub mod mentions;
pub mod outline;
pub mod references;
pub mod terms;
