//! What the plugin sends and expects. A plugin that an earlier release wrote must go on working.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use crate::agents::patch;
use crate::agents::payload::{self, load_saved, required, string};
use crate::hook::Reply;
use crate::model::{Action, Call, Change, Context, Event, Refusal, Status};

pub const SHELL: &str = "bash";

pub fn decode(payload: &Value) -> Result<Option<Event>> {
    let event = match (required(payload, "event")?.as_str(), payload["tool"].as_str()) {
        ("start", _) => Event::Start,
        ("prompt", _) => Event::Prompt(required(payload, "prompt")?),
        ("change", Some(patch::TOOL)) => {
            Event::BeforeChange(patch::added_files(&required(&payload["args"], "patchText")?))
        }
        ("change", Some(tool @ "write")) => {
            let file = (required(&payload["args"], "filePath")?, required(&payload["args"], "content")?);
            Event::BeforeChange(Change::of_whole_files(tool, [file]))
        }
        ("result", Some(SHELL)) => Event::Result(command_result(payload)?),
        ("result", Some(tool @ "glob")) => Event::Result(Call::new(
            tool,
            Action::Paths { pattern: None },
            required(&payload["result"], "output")?,
        )),
        ("result", Some("read")) => {
            Event::delivered(payload["args"]["filePath"].as_str(), required(&payload["result"], "output")?)
        }
        ("result", Some("press_source" | "press_explore")) => {
            Event::delivered(None, payload::all_text(&payload["result"]["content"]))
        }
        _ => return Ok(None),
    };
    Ok(Some(event))
}

pub fn context(payload: &Value) -> Context {
    Context { session: string(&payload["sessionID"]).unwrap_or_default(), ..Context::default() }
}

/// A command may be given a folder of its own.
pub fn folder(payload: &Value) -> Option<PathBuf> {
    payload::folder(payload).map(|it| it.join(payload["args"]["workdir"].as_str().unwrap_or_default()))
}

fn command_result(payload: &Value) -> Result<Call> {
    let (output, metadata) = (required(&payload["result"], "output")?, &payload["result"]["metadata"]);
    let mut call = Call::new(SHELL, Action::Command(required(&payload["args"], "command")?), output.clone());
    call.status = match metadata["exit"].as_i64() {
        Some(0) => Status::Succeeded,
        Some(_) => Status::Failed,
        None => Status::Unfinished,
    };
    match metadata["outputPath"].as_str() {
        Some(path) => load_saved(&mut call, path, output),
        None if metadata["truncated"] == true => call.fixed = Some(Refusal::SavedResultUnreadable),
        None => {}
    }
    Ok(call)
}

/// The agent never tells the model an exit status, so with less to read, it is told of a failure.
pub fn encode(payload: &Value, reply: &Reply) -> Value {
    let failure = payload["result"]["metadata"]["exit"].as_i64().filter(|code| *code != 0);
    let heading = failure.map(|code| format!("[press: exit code {code}]\n")).unwrap_or_default();
    json!({"text": heading + reply.text()})
}

pub fn command_payload(command: &str, output: &str) -> Value {
    let result = json!({"output": output, "metadata": {"exit": 0}});
    json!({"event": "result", "tool": SHELL, "args": {"command": command}, "result": result})
}
