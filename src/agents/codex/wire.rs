//! A hook's payload as an event, and a reply as the JSON that the agent accepts.
//!
//! A replacement takes the place of the agent's line with the exit status, which no payload has. So press reads it
//! from the transcript, and leaves a result alone where it cannot.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context as _, Result};
use memchr::memmem;
use serde_json::{Value, json};

use crate::agents::patch;
use crate::agents::payload::{self, required, string};
use crate::hook::{Effect, Reply};
use crate::model::{Action, Call, Event, Refusal, Status};

pub const SHELL: &str = "Bash";
/// Starts the id of a call that a script made, in code mode.
const NESTED: &str = "exec-";
const CUT: &str = "Warning: truncated output";
const CUT_IN_TRANSCRIPT: &str = "\n... command output truncated for persistence ...\n";
const PARTIAL: &str = "\n[press: Codex dropped the middle first, so press show lacks it too]";
/// Holds the rows of a dozen parallel calls with the largest output.
const TRANSCRIPT_END_BYTES: u64 = 2 << 20;

pub fn decode(payload: &Value) -> Result<Option<Event>> {
    let event = match required(payload, "hook_event_name")?.as_str() {
        "SessionStart" if payload["source"] == "compact" => Event::Compacted,
        "SessionStart" | "SubagentStart" => Event::Start,
        "UserPromptSubmit" => Event::Prompt(required(payload, "prompt")?),
        "PreToolUse" if payload["tool_name"] == patch::TOOL => {
            Event::BeforeChange(patch::added_files(&required(&payload["tool_input"], "command")?))
        }
        "PostToolUse" if payload["tool_name"] == SHELL => Event::Result(command_result(payload)?),
        _ => return Ok(None),
    };
    Ok(Some(event))
}

fn command_result(payload: &Value) -> Result<Call> {
    let command = Action::Command(required(&payload["tool_input"], "command")?);
    let mut call = Call::new(SHELL, command, required(payload, "tool_response")?);
    call.id = required(payload, "tool_use_id")?;
    if call.id.starts_with(NESTED) {
        call.fixed = Some(Refusal::FromScript);
        return Ok(call);
    }
    let Some(Ended { code, output }) = ended(payload) else {
        return Ok(Call { fixed: Some(Refusal::StatusUnknown), ..call });
    };
    call.status = if code == 0 { Status::Succeeded } else { Status::Failed };
    if let Some(whole) = output.filter(|_| call.text.starts_with(CUT)) {
        call.preview = Some(std::mem::replace(&mut call.text, whole));
    }
    Ok(call)
}

/// What the transcript says of a command.
struct Ended {
    code: i64,
    /// All of it, which the transcript has up to a higher limit than the model.
    output: Option<String>,
}

fn ended(payload: &Value) -> Option<Ended> {
    let id = payload["tool_use_id"].as_str()?;
    let (mut transcript, mut end) = (File::open(payload["transcript_path"].as_str()?).ok()?, Vec::new());
    let start = transcript.metadata().ok()?.len().saturating_sub(TRANSCRIPT_END_BYTES);
    transcript.seek(SeekFrom::Start(start)).and_then(|_| transcript.read_to_end(&mut end)).ok()?;
    let rows = end.rsplit(|byte| *byte == b'\n').filter(|row| memmem::find(row, id.as_bytes()).is_some());
    let items = rows.filter_map(|row| {
        Some(serde_json::from_slice::<Value>(row).ok()?.pointer_mut("/payload/item")?.take())
    });
    items.filter(|item| item["id"] == id).find_map(|item| {
        let output = string(&item["aggregated_output"]).filter(|it| !it.contains(CUT_IN_TRANSCRIPT));
        Some(Ended { code: item["exit_code"].as_i64()?, output })
    })
}

pub fn encode(payload: &Value, reply: &Reply) -> Result<Value> {
    match reply.effect() {
        Effect::Note => return Ok(payload::note(payload, reply.text())),
        Effect::Deny => return Ok(payload::denial(reply.text())),
        Effect::Replace | Effect::Source => {}
    }
    let Ended { code, output } = ended(payload).context("the exit status is no longer in the transcript")?;
    let is_partial = output.is_none() && required(payload, "tool_response")?.starts_with(CUT);
    let warning = if is_partial { PARTIAL } else { "" };
    Ok(
        json!({"continue": false, "stopReason": format!("Process exited with code {code}\nOutput:\n{}{warning}", reply.text())}),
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
