//! Every test that runs the binary. One test binary, since each one links tantivy's worth of code.

mod accounts;
mod client;
mod faults;
mod graph;
mod guard;
mod hits;
mod index;
mod json;
mod logs;
mod queries;
mod run;
mod sandbox;
mod settings;
mod skeleton;
mod stash;
