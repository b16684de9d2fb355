//! What tantivy reads and writes its files through.

mod checked;
mod overlay;

pub use checked::{Checked, Damage};
pub use overlay::Overlay;
