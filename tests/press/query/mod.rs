mod calls_find_map;
mod explore;
mod impact;
mod source;
pub mod uses;
