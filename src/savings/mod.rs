//! What press has saved, from the log, and what it would have saved, from past transcripts.

pub mod ledger;
pub mod replay;
