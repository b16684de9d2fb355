pub mod claude;
mod claude_rules;
mod others;
