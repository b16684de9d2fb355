mod claude;
mod locations;
pub mod other_agents;
