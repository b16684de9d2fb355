//! Turns a hook's payload into an event, and a reply into the JSON that Codex accepts.
//!
//! A replacement also replaces Codex's line with the exit status, and no payload has that status. So press reads it
//! from the transcript, and leaves a result alone if it is not there.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context as _, Result};
use memchr::memmem;
use serde_json::{Value, json};

use super::SHELL_TOOL;
use crate::agents::patch;
use crate::agents::payload::{self, required, string};
use crate::hook::{Effect, Reply};
use crate::model::{Action, Call, Event, Refusal, Status};

/// How the id of a call starts if a script made it, in code mode.
const SCRIPT_CALL_PREFIX: &str = "exec-";
/// How a result starts if Codex has cut it.
const CUT: &str = "Warning: truncated output";
const CUT_IN_TRANSCRIPT: &str = "\n... command output truncated for persistence ...\n";
const PARTIAL: &str = "\n[press: Codex dropped the middle first, so press show lacks it too]";
/// Enough for the rows of a dozen parallel calls with the largest output.
const TRANSCRIPT_END_BYTES: u64 = 2 << 20;

/// What the transcript says of a command that has ended.
struct Ended {
    exit_code: i64,
    /// The whole output, if the transcript has it. Its limit is higher than the model's.
    output: Option<String>,
}

pub fn decode(payload: &Value) -> Result<Option<Event>> {
    let event = match required(payload, "hook_event_name")?.as_str() {
        "SessionStart" if payload["source"] == "compact" => Event::Compacted,
        "SessionStart" | "SubagentStart" => Event::Start,
        "UserPromptSubmit" => Event::Prompt(required(payload, "prompt")?),
        "PreToolUse" if payload["tool_name"] == patch::TOOL => {
            Event::BeforeChange(patch::added_files(&required(&payload["tool_input"], "command")?))
        }
        "PostToolUse" if payload["tool_name"] == SHELL_TOOL => Event::Result(command_result(payload)?),
        _ => return Ok(None),
    };
    Ok(Some(event))
}

fn command_result(payload: &Value) -> Result<Call> {
    let command = Action::Command(required(&payload["tool_input"], "command")?);
    let mut call = Call::new(SHELL_TOOL, command, required(payload, "tool_response")?);
    call.id = required(payload, "tool_use_id")?;
    if call.id.starts_with(SCRIPT_CALL_PREFIX) {
        call.refusal = Some(Refusal::FromScript);
        return Ok(call);
    }
    let Some(ended) = find_in_transcript(payload) else {
        call.refusal = Some(Refusal::StatusUnknown);
        return Ok(call);
    };
    call.status = if ended.exit_code == 0 { Status::Succeeded } else { Status::Failed };
    if call.text.starts_with(CUT)
        && let Some(whole) = ended.output
    {
        call.preview = Some(call.text);
        call.text = whole;
    }
    Ok(call)
}

fn find_in_transcript(payload: &Value) -> Option<Ended> {
    let id = payload["tool_use_id"].as_str()?;
    let end = read_end(payload["transcript_path"].as_str()?).ok()?;
    for line in end.rsplit(|byte| *byte == b'\n') {
        // Searching a row costs much less than parsing it.
        if memmem::find(line, id.as_bytes()).is_none() {
            continue;
        }
        let row: Value = serde_json::from_slice(line).unwrap_or_default();
        let item = &row["payload"]["item"];
        if item["id"] == id
            && let Some(exit_code) = item["exit_code"].as_i64()
        {
            let output = string(&item["aggregated_output"]).filter(|it| !it.contains(CUT_IN_TRANSCRIPT));
            return Some(Ended { exit_code, output });
        }
    }
    None
}

fn read_end(transcript: &str) -> io::Result<Vec<u8>> {
    let mut file = File::open(transcript)?;
    let start = file.metadata()?.len().saturating_sub(TRANSCRIPT_END_BYTES);
    file.seek(SeekFrom::Start(start))?;
    let mut end = Vec::new();
    file.read_to_end(&mut end)?;
    Ok(end)
}

pub fn encode(payload: &Value, reply: &Reply) -> Result<Value> {
    match reply.effect() {
        Effect::Note => Ok(payload::note(payload, reply.text())),
        Effect::Deny => Ok(payload::denial(reply.text())),
        Effect::Replace | Effect::Source => replacement(payload, reply.text()),
    }
}

fn replacement(payload: &Value, view: &str) -> Result<Value> {
    let ended = find_in_transcript(payload).context("the exit status is no longer in the transcript")?;
    let mut text = format!("Process exited with code {}\nOutput:\n{view}", ended.exit_code);
    if ended.output.is_none() && required(payload, "tool_response")?.starts_with(CUT) {
        text.push_str(PARTIAL);
    }
    Ok(json!({"continue": false, "stopReason": text}))
}

pub fn command_payload(command: &str, output: &str, scratch: &Path) -> Result<Value> {
    let transcript = scratch.join("transcript.jsonl");
    fs::write(&transcript, json!({"payload": {"item": {"id": "sample", "exit_code": 0}}}).to_string())?;
    Ok(json!({
        "hook_event_name": "PostToolUse",
        "transcript_path": transcript,
        "tool_name": SHELL_TOOL,
        "tool_use_id": "sample",
        "tool_input": {"command": command},
        "tool_response": output,
    }))
}
