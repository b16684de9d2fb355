//! Pure functions from a text, and facts about it, to a smaller view of it.
//!
//! Each kind of result has a file or a folder here, and `view.rs` has what they all produce.

pub mod diagnostics;
pub mod diff;
pub mod digest;
pub mod hits;
pub mod json;
pub mod listing;
pub mod log;
pub mod marker;
pub mod skeleton;
mod summary;
pub mod terminal;
mod view;

pub use marker::id_in;
use marker::{looks_like_marker, range_marker};
use view::{Codec, Piece};
pub use view::{Fold, Kind, Verified, View};
