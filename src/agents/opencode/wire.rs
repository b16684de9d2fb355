//! What the plugin sends and expects. A plugin that an earlier release wrote must go on working.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::SHELL_TOOL;
use crate::agents::patch;
use crate::agents::payload::{self, load_saved, required, string};
use crate::hook::Reply;
use crate::model::{Action, Call, Change, Context, Event, Refusal, Status};

pub fn decode(payload: &Value) -> Result<Option<Event>> {
    let arguments = &payload["args"];
    let result = &payload["result"];
    let event = match (required(payload, "event")?.as_str(), payload["tool"].as_str()) {
        ("start", _) => Event::Start,
        ("prompt", _) => Event::Prompt(required(payload, "prompt")?),
        ("change", Some(patch::TOOL)) => {
            Event::BeforeChange(patch::added_files(&required(arguments, "patchText")?))
        }
        ("change", Some(tool @ "write")) => {
            let file = (required(arguments, "filePath")?, required(arguments, "content")?);
            Event::BeforeChange(Change::of_whole_files(tool, [file]))
        }
        ("result", Some(SHELL_TOOL)) => Event::Result(command_result(arguments, result)?),
        ("result", Some(tool @ "glob")) => {
            Event::Result(Call::new(tool, Action::Paths { pattern: None }, required(result, "output")?))
        }
        ("result", Some("read")) => {
            Event::delivered(arguments["filePath"].as_str(), required(result, "output")?)
        }
        ("result", Some("press_source" | "press_explore")) => {
            Event::delivered(None, payload::all_text(&result["content"]))
        }
        _ => return Ok(None),
    };
    Ok(Some(event))
}

pub fn context(payload: &Value) -> Context {
    Context { session: string(&payload["sessionID"]).unwrap_or_default(), ..Context::default() }
}

/// The working directory of a call. A command may be given a folder of its own.
pub fn folder(payload: &Value) -> Option<PathBuf> {
    let own = payload["args"]["workdir"].as_str().unwrap_or_default();
    Some(payload::folder(payload)?.join(own))
}

fn command_result(arguments: &Value, result: &Value) -> Result<Call> {
    let output = required(result, "output")?;
    let metadata = &result["metadata"];
    let mut call = Call::new(SHELL_TOOL, Action::Command(required(arguments, "command")?), output.clone());
    call.status = match metadata["exit"].as_i64() {
        Some(0) => Status::Succeeded,
        Some(_) => Status::Failed,
        None => Status::Unfinished,
    };
    if let Some(path) = metadata["outputPath"].as_str() {
        load_saved(&mut call, path, output);
    } else if metadata["truncated"] == true {
        call.refusal = Some(Refusal::SavedResultUnreadable);
    }
    Ok(call)
}

/// OpenCode never tells the model an exit status. A view has fewer signs of a failure, so press adds the status.
pub fn encode(payload: &Value, reply: &Reply) -> Value {
    let text = match payload["result"]["metadata"]["exit"].as_i64() {
        None | Some(0) => reply.text().to_owned(),
        Some(code) => format!("[press: exit code {code}]\n{}", reply.text()),
    };
    json!({"text": text})
}

pub fn command_payload(command: &str, output: &str) -> Value {
    let result = json!({"output": output, "metadata": {"exit": 0}});
    json!({"event": "result", "tool": SHELL_TOOL, "args": {"command": command}, "result": result})
}
