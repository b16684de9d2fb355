//! A hook's payload as an event, and a reply as the JSON that the host accepts.
//!
//! A replacement takes the place of the host's line with the exit status, which no payload has. So press reads it
//! from the transcript, and leaves a result alone where it cannot.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use memchr::memmem;
use serde_json::{Value, json};

use crate::host::Step;
use crate::host::payload::{self, required};
use crate::model::{Call, Event, Refusal, Source, Status};
use crate::pipeline::{Effect, Reply};

pub const SHELL: &str = "Bash";
/// Starts the id of a call that a script made, in code mode.
const NESTED: &str = "exec-";
/// Holds the rows of a dozen parallel calls with the largest output.
const TRANSCRIPT_END_BYTES: u64 = 2 << 20;

pub fn decode(payload: &Value) -> Result<Option<Step>> {
    let event = match required(payload, "hook_event_name")?.as_str() {
        "SessionStart" if payload["source"] == "compact" => Event::Compacted,
        "SessionStart" | "SubagentStart" => Event::Start,
        "UserPromptSubmit" => Event::Prompt(required(payload, "prompt")?),
        "PostToolUse" if payload["tool_name"] == SHELL => Event::Result(command_result(payload)?),
        _ => return Ok(None),
    };
    Ok(Some(Step {
        event,
        context: payload::context(payload),
        folder: payload["cwd"].as_str().map(PathBuf::from),
    }))
}

fn command_result(payload: &Value) -> Result<Call> {
    let command = Source::Command(required(&payload["tool_input"], "command")?);
    let mut call = Call::new(SHELL, command, required(payload, "tool_response")?);
    call.id = required(payload, "tool_use_id")?;
    if call.id.starts_with(NESTED) {
        call.fixed = Some(Refusal::FromScript);
        return Ok(call);
    }
    match exit_code(payload) {
        Some(0) => {}
        Some(_) => call.status = Status::Failed,
        None => call.fixed = Some(Refusal::StatusUnknown),
    }
    Ok(call)
}

fn exit_code(payload: &Value) -> Option<i64> {
    let id = payload["tool_use_id"].as_str()?;
    let (mut transcript, mut end) = (File::open(payload["transcript_path"].as_str()?).ok()?, Vec::new());
    let start = transcript.metadata().ok()?.len().saturating_sub(TRANSCRIPT_END_BYTES);
    transcript.seek(SeekFrom::Start(start)).and_then(|_| transcript.read_to_end(&mut end)).ok()?;
    let rows = end.rsplit(|byte| *byte == b'\n').filter(|row| memmem::find(row, id.as_bytes()).is_some());
    let items = rows.filter_map(|row| {
        Some(serde_json::from_slice::<Value>(row).ok()?.pointer_mut("/payload/item")?.take())
    });
    items.filter(|item| item["id"] == id).find_map(|item| item["exit_code"].as_i64())
}

pub fn encode(payload: &Value, reply: &Reply) -> Result<Value> {
    if reply.effect() == Effect::Note {
        return Ok(payload::note(payload, reply.text()));
    }
    let code = exit_code(payload).context("the exit status is no longer in the transcript")?;
    Ok(
        json!({"continue": false, "stopReason": format!("Process exited with code {code}\nOutput:\n{}", reply.text())}),
    )
}

pub fn command_payload(command: &str, output: &str, scratch: &Path) -> Result<Value> {
    let transcript = scratch.join("transcript.jsonl");
    fs::write(&transcript, json!({"payload": {"item": {"id": "sample", "exit_code": 0}}}).to_string())?;
    Ok(json!({
        "hook_event_name": "PostToolUse",
        "transcript_path": transcript,
        "tool_name": SHELL,
        "tool_use_id": "sample",
        "tool_input": {"command": command},
        "tool_response": output,
    }))
}
