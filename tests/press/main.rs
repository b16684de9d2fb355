//! Every test that runs the binary. One test binary, since each one links tantivy's worth of code.

mod accounts;
mod client;
mod explore;
mod faults;
mod freshness;
mod graph;
mod guard;
mod guide;
mod hits;
mod impact;
mod index;
mod json;
mod logs;
mod nested;
mod queries;
mod read_rules;
mod run;
mod sandbox;
mod settings;
mod skeleton;
mod source;
mod stash;
mod uses;
