//! What the agents' payloads have in common.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde_json::{Value, json};

use crate::model::{Call, Context, MAX_TEXT_BYTES, Refusal};

pub fn string(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

/// A string, or blocks that are all text.
pub fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::Array(blocks) => {
            Some(blocks.iter().map(|block| block["text"].as_str()).collect::<Option<Vec<_>>>()?.join("\n"))
        }
        value => string(value),
    }
}

/// Every string in a value, one after another.
pub fn all_text(value: &Value) -> String {
    let joined = |parts: &mut dyn Iterator<Item = &Value>| parts.map(all_text).collect::<Vec<_>>().join("\n");
    match value {
        Value::Array(items) => text_of(value).unwrap_or_else(|| joined(&mut items.iter())),
        Value::Object(members) => joined(&mut members.values()),
        value => string(value).unwrap_or_default(),
    }
}

/// A field that the agent always sends.
pub fn required(object: &Value, field: &str) -> Result<String> {
    string(&object[field]).with_context(|| format!("`{field}` is missing, or is not a string"))
}

/// The working directory that it names.
pub fn folder(payload: &Value) -> Option<PathBuf> {
    payload["cwd"].as_str().map(PathBuf::from)
}

/// Of a payload in Claude Code's manner, which Codex and Gemini CLI follow.
pub fn context(payload: &Value) -> Context {
    Context {
        session: string(&payload["session_id"]).unwrap_or_default(),
        subagent: string(&payload["agent_id"]).unwrap_or_default(),
    }
}

/// The reply, in that manner, that adds a text to the context.
pub fn note(payload: &Value, text: &str) -> Value {
    json!({"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], "additionalContext": text}})
}

/// The reply of Claude Code and Codex that stops a call.
pub fn denial(reason: &str) -> Value {
    let denial = json!({"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason});
    json!({"hookSpecificOutput": denial})
}

/// For a result that the agent has saved to a file, and of which it would send `preview`.
pub fn load_saved(call: &mut Call, path: &str, preview: String) {
    (call.preview, call.saved_to) = (Some(preview), Some(path.into()));
    // A part must never be stashed as if it were the whole.
    call.text = saved_text(path).inspect_err(|refusal| call.fixed = Some(*refusal)).unwrap_or_default();
}

fn saved_text(path: &str) -> Result<String, Refusal> {
    let metadata =
        std::fs::metadata(path).ok().filter(|found| found.is_file()).ok_or(Refusal::SavedResultUnreadable)?;
    if metadata.len() > MAX_TEXT_BYTES as u64 {
        return Err(Refusal::TooLarge);
    }
    let bytes = std::fs::read(path).map_err(|_| Refusal::SavedResultUnreadable)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
