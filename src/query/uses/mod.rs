//! `press uses`: every use of a definition, and then every place with its name that may be one.

mod answer;
mod meaning;
mod mentions;
mod search;

pub use answer::{Group, List, Place, Uses};
pub use meaning::{Meaning, OtherMeanings};
pub use search::uses;
