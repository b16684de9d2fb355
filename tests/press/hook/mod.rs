//! From an agent's event to a reply: what is replaced, what is left alone, and what is denied.

pub mod command_chains;
mod fail_open;
mod guard;
mod guide;
mod misfits;
mod previews;
mod printed_files;
mod reads;
mod searches;

use serde_json::json;

use crate::sandbox::Sandbox;

/// The event for a `pip install` that printed this.
pub fn install_payload(sandbox: &Sandbox, log: &str) -> Vec<u8> {
    let call = json!({
        "tool_name": "Bash",
        "tool_input": {"command": "pip install x"},
        "tool_response": {"stdout": log},
    });
    sandbox.payload("PostToolUse", call)
}
