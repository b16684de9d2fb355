//! Puts the answers of `query/` into words: text that fits a budget for a model, or JSON rows for a program.
//!
//! There is a file for each query. All of them fit their text with `budget.rs`, and word their notes in `notes.rs`.

mod audience;
mod budget;
pub mod calls;
mod excerpt;
pub mod explore;
pub mod export;
mod find;
mod impact;
mod lists;
pub mod map;
mod notes;
mod routes;
mod source;
mod symbol;
mod uses;

use serde_json::Value;

use crate::query::Note;
pub use audience::{Audience, Style};
pub use impact::misfit_lines;
pub use notes::{sentences, unindexed_languages};

pub trait Answer {
    /// Keeps within the audience's limit, and says what it leaves out.
    fn text(&self, style: Style) -> String;

    /// One JSON object for each result. No list is shortened to fit the audience's limit.
    fn rows(&self, style: Style) -> Vec<Value>;

    /// The notes that are in neither the text nor the rows, and go to stderr.
    fn side_notes(&self) -> &[Note] {
        &[]
    }

    /// False if nothing that was asked for was found, and the command should fail for that.
    fn is_found(&self) -> bool {
        true
    }
}
