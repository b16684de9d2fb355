//! What the agents' payloads have in common.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde_json::{Value, json};

use crate::model::{Call, Context, MAX_TEXT_BYTES, Refusal};

pub fn string(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

/// The text of a string, or of a list of blocks that are all text.
pub fn text_of(value: &Value) -> Option<String> {
    let Value::Array(blocks) = value else { return string(value) };
    let texts: Option<Vec<&str>> = blocks.iter().map(|block| block["text"].as_str()).collect();
    Some(texts?.join("\n"))
}

/// Every string in a value, one after another.
pub fn all_text(value: &Value) -> String {
    if let Some(text) = text_of(value) {
        return text;
    }
    let parts: Vec<String> = match value {
        Value::Array(items) => items.iter().map(all_text).collect(),
        Value::Object(members) => members.values().map(all_text).collect(),
        _ => Vec::new(),
    };
    parts.join("\n")
}

/// A field that the agent always sends.
pub fn required(object: &Value, field: &str) -> Result<String> {
    string(&object[field]).with_context(|| format!("`{field}` is missing, or is not a string"))
}

/// The working directory that a payload names.
pub fn folder(payload: &Value) -> Option<PathBuf> {
    payload["cwd"].as_str().map(PathBuf::from)
}

/// The session and subagent of a payload in Claude Code's form, which Codex and Gemini CLI follow.
pub fn context(payload: &Value) -> Context {
    Context {
        session: string(&payload["session_id"]).unwrap_or_default(),
        subagent: string(&payload["agent_id"]).unwrap_or_default(),
    }
}

/// The reply of Claude Code and Codex that adds a text to the model's context.
pub fn note(payload: &Value, text: &str) -> Value {
    json!({"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], "additionalContext": text}})
}

/// The reply of Claude Code and Codex that stops a call.
pub fn denial(reason: &str) -> Value {
    json!({"hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": reason,
    }})
}

/// Gives a call the whole text of a result that the agent has saved to a file. The agent would send only `preview`.
pub fn load_saved(call: &mut Call, path: &str, preview: String) {
    call.preview = Some(preview);
    call.saved_to = Some(path.into());
    match saved_text(path) {
        Ok(text) => call.text = text,
        Err(refusal) => {
            // The part that the payload has must never be stashed as if it were the whole.
            call.text = String::new();
            call.refusal = Some(refusal);
        }
    }
}

fn saved_text(path: &str) -> Result<String, Refusal> {
    let metadata = fs::metadata(path).map_err(|_| Refusal::SavedResultUnreadable)?;
    if !metadata.is_file() {
        return Err(Refusal::SavedResultUnreadable);
    }
    if metadata.len() > MAX_TEXT_BYTES as u64 {
        return Err(Refusal::TooLarge);
    }
    let bytes = fs::read(path).map_err(|_| Refusal::SavedResultUnreadable)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
