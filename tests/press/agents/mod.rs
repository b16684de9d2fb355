pub mod claude;
pub mod live;
mod other_hooks;
mod read_rules;
pub mod wire;
