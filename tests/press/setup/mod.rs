mod claude;
mod guide;
mod locations;
pub mod other_agents;
