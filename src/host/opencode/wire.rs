//! What the plugin sends and expects. A plugin that an earlier release wrote must go on working.

use anyhow::Result;
use serde_json::{Value, json};

use crate::host::Step;
use crate::host::payload::{self, load_saved, required, string};
use crate::model::{Call, Context, Event, Refusal, Source, Status};
use crate::pipeline::Reply;

const SHELL: &str = "bash";

pub fn decode(payload: &Value) -> Result<Option<Step>> {
    let event = match (required(payload, "event")?.as_str(), payload["tool"].as_str()) {
        ("start", _) => Event::Start,
        ("prompt", _) => Event::Prompt(required(payload, "prompt")?),
        ("result", Some(SHELL)) => Event::Result(command_result(payload)?),
        ("result", Some(tool @ "glob")) => Event::Result(Call::new(
            tool,
            Source::Paths { pattern: None },
            required(&payload["result"], "output")?,
        )),
        _ => return Ok(None),
    };
    let context =
        Context { session: string(&payload["sessionID"]).unwrap_or_default(), ..Context::default() };
    let inner = payload["args"]["workdir"].as_str().unwrap_or_default();
    Ok(Some(Step { event, context, folder: payload::folder(payload).map(|it| it.join(inner)) }))
}

fn command_result(payload: &Value) -> Result<Call> {
    let (output, metadata) = (required(&payload["result"], "output")?, &payload["result"]["metadata"]);
    let mut call = Call::new(SHELL, Source::Command(required(&payload["args"], "command")?), output.clone());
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

/// The host never tells the model an exit status, so with less to read, it is told of a failure.
pub fn encode(payload: &Value, reply: &Reply) -> Value {
    let failure = payload["result"]["metadata"]["exit"].as_i64().filter(|code| *code != 0);
    let heading = failure.map(|code| format!("[press: exit code {code}]\n")).unwrap_or_default();
    json!({"text": heading + reply.text()})
}

pub fn command_payload(command: &str, output: &str) -> Value {
    let result = json!({"output": output, "metadata": {"exit": 0}});
    json!({"event": "result", "tool": SHELL, "args": {"command": command}, "result": result})
}
