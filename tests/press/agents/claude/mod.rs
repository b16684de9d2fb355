pub mod failed_commands;
pub mod read_rules;
pub mod sessions;
