//! Small helpers that know nothing of agents, languages or the store.

pub mod data;
pub mod decode;
pub mod diff;
pub mod git;
pub mod groups;
pub mod hash;
pub mod lazy_regex;
pub mod text;
pub mod tokens;
pub mod trace;
pub mod variables;
