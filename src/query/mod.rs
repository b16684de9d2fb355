//! The queries. Each takes the project's [`Code`] and returns plain data, which `render/` puts into words.
//!
//! Symbols and text come only from `project::Index`, which leaves out what the agent may not read.

// One for each command.
pub mod call_paths;
pub mod calls;
pub mod explore;
pub mod export;
pub mod find;
pub mod impact;
pub mod map;
pub mod routes;
pub mod source;
pub mod uses;

// What they share.
mod code;
mod conventions;
mod coverage;
mod excerpt;
mod likely_uses;
mod lookup;
mod meaning;
mod mentions;
mod note;
mod outline;
mod relations;
mod route;
mod symbol;
mod terms;
mod usage;

pub use code::{Code, ask, ask_if_at_hand};
pub use excerpt::{Excerpt, Gap, Marker};
pub use lookup::definitions_in_text;
pub use note::Note;
pub use route::Route;
pub use symbol::Symbol;
