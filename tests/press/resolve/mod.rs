//! Which definition each call reaches. To add a test, add a case to `fixtures/resolve/`: its README says how.

pub mod case;
mod cases;
pub mod graph;
mod large_projects;
