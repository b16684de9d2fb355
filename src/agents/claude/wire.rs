//! A hook's payload as an event, and a reply as the JSON that the agent accepts.
//!
//! The agent silently drops a reply of the wrong shape, so a reply is the original response with
//! only its text changed.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde_json::{Value, json};

use super::PROFILE;
use super::registration::SHELLS;
use crate::agents::payload::{self, all_text, required, string, text_of};
use crate::hook::{Effect, Reply};
use crate::model::{Action, Call, Change, Delivery, Event, Extent, Hunk, Refusal, Status};

const REPLACEMENT_FIELD: &str = "updatedToolOutput";
/// In UTF-16 units, as the next is.
const GREP_INLINE_LENGTH: usize = 20_000;
const OTHER_INLINE_LENGTH: usize = 50_000;
const CELL_END: &str = "</cell id=\"outline\">";
const SAVED_RESULTS_FOLDER: &str = "tool-results";
/// An Edit's error repeats the model's own guess, which is no sight of the file.
const TOOL_ERROR: &str = "<tool_use_error>";
/// Where other tools keep the text that the model receives.
const TEXT_FIELDS: [&str; 4] = ["content", "result", "output", "text"];

pub struct Payload<'a>(pub &'a Value);

/// What the model gets of a result that the agent has saved to a file.
fn preview(text: &str, saved_to: &str) -> String {
    let start = PROFILE.preview(text);
    format!(
        "<persisted-output>\nOutput too large (30KB). Full output saved to: {saved_to}\n\nPreview (first 2KB):\n{start}\n...\n</persisted-output>"
    )
}

/// Raised by this variable, the limit no longer shows in a payload, but still holds for what the model gets.
fn is_cut_unannounced(output: &str) -> bool {
    output.len() > PROFILE.max_output_bytes && std::env::var_os("BASH_MAX_OUTPUT_LENGTH").is_some()
}

/// `... [20052 characters truncated] ...`
fn is_truncation_notice(line: &str) -> bool {
    line.starts_with("... [") && line.ends_with(" characters truncated] ...")
}

impl Payload<'_> {
    fn tool(&self) -> &str {
        self.0["tool_name"].as_str().unwrap_or_default()
    }

    /// A subagent's payloads name its parent's.
    pub fn transcript(&self) -> Option<PathBuf> {
        let main = PathBuf::from(self.0["transcript_path"].as_str()?);
        Some(match self.0["agent_id"].as_str() {
            Some(agent) => main.with_extension("").join("subagents").join(format!("agent-{agent}.jsonl")),
            None => main,
        })
    }

    fn is_shell(&self) -> bool {
        SHELLS.contains(&self.tool())
    }

    /// `None` for anything that press has no part in.
    pub fn event(&self) -> Result<Option<Event>> {
        let is_change = matches!(self.tool(), "Edit" | "Write");
        Ok(Some(match required(self.0, "hook_event_name")?.as_str() {
            "SessionStart" if self.0["source"] == "compact" => Event::Compacted,
            "SessionStart" | "SubagentStart" => Event::Start,
            "UserPromptSubmit" => Event::Prompt(required(self.0, "prompt")?),
            "PreToolUse" if is_change => Event::BeforeChange(self.change()?),
            "PostToolUse" if is_change => Event::AfterChange(self.change()?),
            "PostToolUse" => return Ok(self.result()?.map(Event::Result)),
            "PostToolUseFailure" if self.is_shell() => {
                let call = self.call(self.command()?, required(self.0, "error")?);
                let is_truncated = call.text.lines().any(is_truncation_notice);
                Event::Result(Call {
                    is_truncated,
                    status: Status::Failed,
                    fixed: Some(Refusal::Failed),
                    ..call
                })
            }
            "PostToolBatch" => {
                let calls = self.0["tool_calls"].as_array().context("`tool_calls` is not a list")?;
                Event::TurnEnd(calls.iter().map(delivery).collect())
            }
            _ => return Ok(None),
        }))
    }

    fn command(&self) -> Result<Action> {
        required(&self.0["tool_input"], "command").map(Action::Command)
    }

    fn change(&self) -> Result<Change> {
        let input = &self.0["tool_input"];
        let (old, new) = match self.tool() {
            "Edit" => (Some(required(input, "old_string")?), required(input, "new_string")?),
            _ => (None, required(input, "content")?),
        };
        let hunk = Hunk { path: required(input, "file_path")?.into(), old, new, file_then: None };
        let id = string(&self.0["tool_use_id"]).unwrap_or_default();
        Ok(Change { id, tool: self.tool().into(), hunks: vec![hunk] })
    }

    fn call(&self, source: Action, text: String) -> Call {
        let id = string(&self.0["tool_use_id"]).unwrap_or_default();
        Call { id, ..Call::new(self.tool(), source, text) }
    }

    fn result(&self) -> Result<Option<Call>> {
        let (input, response) = (&self.0["tool_input"], &self.0["tool_response"]);
        let pattern = string(&input["pattern"]).unwrap_or_default();
        let call = match (required(self.0, "tool_name")?.as_str(), response["mode"].as_str()) {
            ("Read", _) => return self.read_result(),
            _ if self.is_shell() => return self.shell_result().map(Some),
            ("Grep", Some("content")) => {
                let inside = input["path"].as_str().map(PathBuf::from);
                self.call(Action::Search { pattern, inside }, required(response, "content")?)
            }
            ("Grep", Some("files_with_matches")) => {
                self.call(Action::Paths { pattern: Some(pattern) }, names(response)?)
            }
            ("Grep", _) => return Ok(None),
            ("Glob", _) => self.call(Action::Paths { pattern: None }, names(response)?),
            _ => match text_of(text_field(response).map_or(response, |field| &response[field])) {
                Some(text) => self.call(Action::Other, text),
                None => return Ok(None),
            },
        };
        // The hook sees these results before the agent saves them.
        let limit = if self.tool() == "Grep" { GREP_INLINE_LENGTH } else { OTHER_INLINE_LENGTH };
        let is_cut = call.text.len() > limit && call.text.encode_utf16().nth(limit).is_some();
        Ok(Some(Call { preview: is_cut.then(|| preview(&call.text, "")), ..call }))
    }

    fn read_result(&self) -> Result<Option<Call>> {
        let (input, response) = (&self.0["tool_input"], &self.0["tool_response"]);
        let (file, path) = (&response["file"], PathBuf::from(required(input, "file_path")?));
        let is_ranged = !input["offset"].is_null()
            || !input["limit"].is_null()
            || file["startLine"].as_u64().is_some_and(|line| line != 1);
        let is_paged =
            file["truncatedByTokenCap"] == true || file["numLines"].as_u64() < file["totalLines"].as_u64();
        let (extent, text) = match required(response, "type")?.as_str() {
            "file_unchanged" if !is_ranged => (Extent::Unchanged, String::new()),
            "text" if is_ranged => (Extent::Range, required(file, "content")?),
            "text" => (if is_paged { Extent::FirstPage } else { Extent::Whole }, required(file, "content")?),
            _ => return Ok(None),
        };
        let fixed =
            (!matches!(file["notText"], Value::Null | Value::Bool(false))).then_some(Refusal::NotText);
        Ok(Some(Call { fixed, ..self.call(Action::File { path, extent }, text) }))
    }

    fn shell_result(&self) -> Result<Call> {
        let response = &self.0["tool_response"];
        let mut call = self.call(self.command()?, required(response, "stdout")?);
        if response["isImage"] == true {
            (call.text, call.fixed) = (String::new(), Some(Refusal::NotText));
        } else if let Some(path) = response["persistedOutputPath"].as_str() {
            let preview = preview(&call.text, path);
            payload::load_saved(&mut call, path, preview);
        } else if is_cut_unannounced(&call.text) {
            call.preview = Some(preview(&call.text, ""));
        }
        if response["interrupted"] == true || !response["backgroundTaskId"].is_null() {
            call.status = Status::Unfinished;
            // An older client gives only the task's id, which its file is named after.
            let named = || string(&response["backgroundTaskId"]).map(|id| format!("{id}.output"));
            call.saved_to =
                string(&response["backgroundOutputPath"]).or_else(named).map(PathBuf::from).or(call.saved_to);
        }
        Ok(call)
    }

    pub fn reply(&self, reply: &Reply) -> Value {
        let (text, path) = (reply.text(), &self.0["tool_input"]["file_path"]);
        let copy = || self.0["tool_response"].clone();
        let mut response;
        match (reply.effect(), self.tool()) {
            (Effect::Deny, _) => return payload::denial(text),
            (Effect::Note, _) => return payload::note(self.0, text),
            (Effect::Source, _) => {
                let lines = text.split('\n').count();
                response = json!({"type": "text", "file": {"filePath": path, "content": text, "numLines": lines, "startLine": 1, "totalLines": lines}});
            }
            // The only variant that the agent does not renumber. Any other language would add a tag.
            (Effect::Replace, "Read") => {
                let cell =
                    json!({"cellType": "code", "cell_id": "outline", "language": "python", "source": text});
                response = json!({"type": "notebook", "file": {"filePath": path, "cells": [cell]}});
            }
            (Effect::Replace, _) if self.is_shell() => {
                response = copy();
                response["stdout"] = text.into();
                // With these, the agent would cut the replacement to a preview too.
                response
                    .as_object_mut()
                    .into_iter()
                    .for_each(|members| members.retain(|key, _| !key.starts_with("persistedOutput")));
            }
            (Effect::Replace, "Grep" | "Glob") if self.0["tool_response"]["mode"] != "content" => {
                response = copy();
                response["filenames"] = text.split('\n').collect()
            }
            (Effect::Replace, _) => {
                response = copy();
                let place = match text_field(&response) {
                    Some(field) => &mut response[field],
                    None => &mut response,
                };
                *place = if place.is_array() { json!([{"type": "text", "text": text}]) } else { text.into() };
            }
        }
        json!({"hookSpecificOutput": {"hookEventName": "PostToolUse", REPLACEMENT_FIELD: response}})
    }
}

/// A command's result, as the agent would send it.
pub fn command_payload(command: &str, output: &str) -> Value {
    let response = json!({"stdout": output, "stderr": "", "interrupted": false});
    json!({"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": command}, "tool_response": response})
}

/// The text of a reply to [`command_payload`].
pub fn replaced_command_output(reply: &Value) -> Option<String> {
    string(&reply["hookSpecificOutput"][REPLACEMENT_FIELD]["stdout"])
}

fn text_field(response: &Value) -> Option<&'static str> {
    TEXT_FIELDS.into_iter().find(|field| response.get(field).is_some())
}

fn names(response: &Value) -> Result<String> {
    let names = response["filenames"]
        .as_array()
        .and_then(|it| it.iter().map(Value::as_str).collect::<Option<Vec<_>>>());
    Ok(names.context("`filenames` is not a list of strings")?.join("\n"))
}

fn delivery(call: &Value) -> Delivery {
    let mut text = all_text(&call["tool_response"]);
    // The tag that closes a skeleton's cell stands on its last line.
    if let Some(end) = text.rfind(CELL_END).filter(|_| call["tool_name"] == "Read") {
        text.truncate(end);
    }
    let file = call["tool_input"]["file_path"].as_str().map(PathBuf::from);
    Delivery {
        call_id: string(&call["tool_use_id"]).unwrap_or_default(),
        command: string(&call["tool_input"]["command"]),
        // A saved result may hold the lines of any file.
        file: file.filter(|path| !path.parent().is_some_and(|folder| folder.ends_with(SAVED_RESULTS_FOLDER))),
        text: if text.contains(TOOL_ERROR) && call["tool_name"] == "Edit" { String::new() } else { text },
    }
}
