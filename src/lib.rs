//! press gives a coding agent the code that it needs in fewer tokens, and never takes away what it needs.
//!
//! `docs/architecture.md` is the map. This library exists so that tests and fuzzers can run in process:
//! its items are not a public API.

mod agents;
pub mod cli;
mod hook;
pub mod index;
mod lang;
mod mcp;
mod model;
mod project;
#[cfg(any(test, fuzzing))]
pub mod properties;
mod query;
mod render;
mod resolve;
mod savings;
mod setup;
mod shell;
mod shorten;
pub mod store;
mod syntax;
mod util;
mod workspace;
