//! What press has saved, or would have saved.

pub mod ledger;
