pub mod cut_diff;
mod diagnostics;
mod digest;
mod hits;
mod json;
mod log;
pub mod skeleton;
