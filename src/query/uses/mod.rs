//! `press uses`: every use of a definition, and then every other line of the project that has its name.

mod answer;
mod lists;
mod literal;
mod name;
mod search;
mod statement;

pub use super::meaning::{Meaning, OtherMeanings};
pub use answer::{Counted, Group, List, Place, Uses};
pub use search::uses;
pub use statement::MAX_LINES as MAX_STATEMENT_LINES;
