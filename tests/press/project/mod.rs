//! A project's root, its files as they are now, and the read rules that hold for them.

mod freshness;
mod recall;
mod roots;
