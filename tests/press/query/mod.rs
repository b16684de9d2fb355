mod calls_find_map;
mod explore;
mod impact;
mod languages;
mod source;
pub mod uses;
