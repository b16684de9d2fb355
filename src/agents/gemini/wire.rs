//! Turns a hook's payload into an event, and a reply into the JSON that Gemini CLI accepts.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde_json::{Value, json};

use super::settings::Settings;
use super::view_files::ViewFiles;
use super::{PROFILE, READ_TOOL, SHELL_TOOL, WRITE_TOOL};
use crate::agents::Session;
use crate::agents::payload::{self, required};
use crate::hook::{Effect, Reply};
use crate::model::{Action, Call, Change, Event, Profile, Refusal, Status};

const OPENING: &str = "<untrusted_context";
const CLOSING: &str = "</untrusted_context>";
const ESCAPED_CLOSING: &str = "&lt;/untrusted_context&gt;";
const OUTPUT: &str = "\nOutput: ";
const EXIT_CODE: &str = "Exit Code: ";
const SIGNAL: &str = "Signal: ";
/// The lines that may follow a command's output, last first.
const FIELDS: [&str; 4] = ["Process Group PGID: ", "Background PIDs: ", SIGNAL, EXIT_CODE];
/// Ends the note that another hook has put before the user's prompt.
const NOTE_END: &str = "</hook_context>";

/// A command's output, and Gemini CLI's own text around it, which a replacement repeats.
struct Framed<'a> {
    before: &'a str,
    output: &'a str,
    after: &'a str,
}

impl<'a> Framed<'a> {
    /// `None` for a command that timed out or went to the background.
    fn of(result: &'a str) -> Option<Self> {
        if !result.starts_with(OPENING) {
            return None;
        }
        let after_tag = &result[result.find('\n')?..];
        let rest = after_tag.strip_prefix(OUTPUT)?;
        let mut output = rest.strip_suffix(CLOSING)?.strip_suffix('\n')?;
        for field in FIELDS {
            if let Some((earlier, last_line)) = output.rsplit_once('\n')
                && last_line.starts_with(field)
            {
                output = earlier;
            }
        }
        Some(Self { before: &result[..result.len() - rest.len()], output, after: &rest[output.len()..] })
    }

    fn status(&self) -> Status {
        if self.after.contains(SIGNAL) {
            Status::Unfinished
        } else if self.after.contains(EXIT_CODE) {
            Status::Failed
        } else {
            Status::Succeeded
        }
    }
}

/// The working directory of a call. A command may be given a folder of its own.
pub fn folder(payload: &Value) -> Option<PathBuf> {
    let own = payload["tool_input"]["dir_path"].as_str().unwrap_or_default();
    Some(payload::folder(payload)?.join(own))
}

pub fn decode(payload: &Value, session: &Session) -> Result<Option<Event>> {
    let input = &payload["tool_input"];
    let response = &payload["tool_response"];
    let event = match (required(payload, "hook_event_name")?.as_str(), payload["tool_name"].as_str()) {
        ("BeforeAgent", _) => {
            let prompt = required(payload, "prompt")?;
            Event::Prompt(prompt.split_once(NOTE_END).map_or(prompt.as_str(), |(_, typed)| typed).into())
        }
        ("BeforeTool", Some(WRITE_TOOL)) => {
            let file = (required(input, "file_path")?, required(input, "content")?);
            Event::BeforeChange(Change::of_whole_files(WRITE_TOOL, [file]))
        }
        // A hook asked for this read, in place of another tool's result.
        ("AfterTool", Some(READ_TOOL)) if payload["original_request_name"].is_string() => {
            if let Some(views) = ViewFiles::of(payload) {
                views.delete(Path::new(input["file_path"].as_str().unwrap_or_default()))?;
            }
            return Ok(None);
        }
        ("AfterTool", Some(READ_TOOL | "mcp_press_source" | "mcp_press_explore")) => {
            Event::delivered(input["file_path"].as_str(), payload::all_text(&response["llmContent"]))
        }
        ("AfterTool", Some(tool @ (SHELL_TOOL | "glob"))) if response["error"].is_null() => {
            Event::Result(result(payload, tool, session)?)
        }
        _ => return Ok(None),
    };
    Ok(Some(event))
}

fn result(payload: &Value, tool: &str, session: &Session) -> Result<Call> {
    let text = required(&payload["tool_response"], "llmContent")?;
    let mut call = if tool == SHELL_TOOL {
        command_result(payload, text, session)?
    } else {
        Call::new(tool, Action::Paths { pattern: None }, text)
    };
    if !ViewFiles::of(payload).is_some_and(|views| views.will_be_read(session)) {
        call.refusal = Some(Refusal::Unsendable);
    }
    Ok(call)
}

fn command_result(payload: &Value, text: String, session: &Session) -> Result<Call> {
    let command = Action::Command(required(&payload["tool_input"], "command")?);
    let mut call = match Framed::of(&text) {
        Some(framed) => {
            Call { status: framed.status(), ..Call::new(SHELL_TOOL, command, framed.output.into()) }
        }
        None => Call { status: Status::Unfinished, ..Call::new(SHELL_TOOL, command, text) },
    };
    let limits = Profile::cutting_at(output_limit(payload, session)?);
    call.preview = limits.cut(&call.text, call.status).map(str::to_owned);
    Ok(call)
}

/// How much of a command's output Gemini CLI sends to the model.
fn output_limit(payload: &Value, session: &Session) -> Result<usize> {
    let start = PathBuf::from(required(payload, "cwd")?);
    let setting = Settings::of(session)?.value(&start, "/tools/truncateToolOutputThreshold")?;
    Ok(match setting.and_then(|limit| limit.as_i64()) {
        None => PROFILE.max_output_bytes,
        Some(..=0) => usize::MAX,
        Some(limit) => limit as usize,
    })
}

pub fn encode(payload: &Value, reply: &Reply) -> Result<Value> {
    if reply.effect() == Effect::Deny {
        return Ok(json!({"decision": "deny", "reason": reply.text()}));
    }
    let result = required(&payload["tool_response"], "llmContent")?;
    let view = match Framed::of(&result) {
        Some(Framed { before, after, .. }) => {
            [before, &reply.text().replace(CLOSING, ESCAPED_CLOSING), after].concat()
        }
        None => reply.text().into(),
    };
    let arguments = ViewFiles::of(payload).context("the payload names no transcript")?.write(&view)?;
    Ok(json!({"hookSpecificOutput": {
        "hookEventName": "AfterTool",
        "tailToolCallRequest": {"name": READ_TOOL, "args": arguments},
    }}))
}

pub fn command_payload(command: &str, output: &str, scratch: &Path) -> Value {
    json!({
        "hook_event_name": "AfterTool",
        "cwd": scratch.join("project"),
        "transcript_path": scratch.join("chats/session.jsonl"),
        "tool_name": SHELL_TOOL,
        "tool_input": {"command": command},
        "tool_response": {"llmContent": format!("{OPENING}>{OUTPUT}{output}\n{CLOSING}")},
    })
}

pub fn replaced_command_output(reply: &Value) -> Option<String> {
    let file = reply["hookSpecificOutput"]["tailToolCallRequest"]["args"]["file_path"].as_str()?;
    Some(Framed::of(&fs::read_to_string(file).ok()?)?.output.into())
}
