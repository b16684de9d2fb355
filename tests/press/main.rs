//! The integration tests, in folders that mirror `src/`. They are one binary, since each links the whole crate.

mod agents;
mod architecture;
mod cli;
mod hook;
mod index;
mod mcp;
mod project;
mod query;
mod resolve;
mod sandbox;
mod savings;
mod setup;
mod shorten;
mod store;
mod syntax;
