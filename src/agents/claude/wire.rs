//! Turns a hook's payload into an event, and a reply into the JSON that Claude Code accepts.
//!
//! Claude Code silently drops a reply of the wrong shape, so a reply is the original response with only its text
//! changed.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde_json::{Value, json};

use super::{PROFILE, SHELLS};
use crate::agents::payload::{self, all_text, required, string, text_of};
use crate::hook::{Effect, Reply};
use crate::model::{Action, Call, Change, Delivery, Event, Extent, Hunk, Refusal, Status};

const REPLACEMENT_FIELD: &str = "updatedToolOutput";
/// Claude Code saves a longer result of Grep to a file, and sends a preview. In UTF-16 units.
const GREP_INLINE_LENGTH: usize = 20_000;
/// The same for other tools, except the shell.
const OTHER_INLINE_LENGTH: usize = 50_000;
const CELL_END: &str = "</cell id=\"outline\">";
const SAVED_RESULTS_FOLDER: &str = "tool-results";
const TOOL_ERROR: &str = "<tool_use_error>";
/// The fields in which other tools keep the text that the model receives.
const TEXT_FIELDS: [&str; 4] = ["content", "result", "output", "text"];

pub struct Payload<'a>(pub &'a Value);

impl Payload<'_> {
    fn tool(&self) -> &str {
        self.0["tool_name"].as_str().unwrap_or_default()
    }

    fn input(&self) -> &Value {
        &self.0["tool_input"]
    }

    fn response(&self) -> &Value {
        &self.0["tool_response"]
    }

    fn call_id(&self) -> String {
        string(&self.0["tool_use_id"]).unwrap_or_default()
    }

    fn is_shell(&self) -> bool {
        SHELLS.contains(&self.tool())
    }

    /// The transcript of the session or subagent that made the call.
    pub fn transcript(&self) -> Option<PathBuf> {
        // Even a subagent's payload names the main session's transcript.
        let main = PathBuf::from(self.0["transcript_path"].as_str()?);
        match self.0["agent_id"].as_str() {
            Some(id) => Some(main.with_extension("").join("subagents").join(format!("agent-{id}.jsonl"))),
            None => Some(main),
        }
    }

    /// `None` for anything that press has no part in.
    pub fn event(&self) -> Result<Option<Event>> {
        let is_change = matches!(self.tool(), "Edit" | "Write");
        let event = match required(self.0, "hook_event_name")?.as_str() {
            "SessionStart" if self.0["source"] == "compact" => Event::Compacted,
            "SessionStart" | "SubagentStart" => Event::Start,
            "UserPromptSubmit" => Event::Prompt(required(self.0, "prompt")?),
            "PreToolUse" if is_change => Event::BeforeChange(self.change()?),
            "PostToolUse" if is_change => Event::AfterChange(self.change()?),
            "PostToolUse" => return Ok(self.result()?.map(Event::Result)),
            "PostToolUseFailure" if self.is_shell() => Event::Result(self.shell_failure()?),
            "PostToolBatch" => {
                let calls = self.0["tool_calls"].as_array().context("`tool_calls` is not a list")?;
                Event::TurnEnd(calls.iter().map(|call| Payload(call).delivery()).collect())
            }
            _ => return Ok(None),
        };
        Ok(Some(event))
    }

    fn change(&self) -> Result<Change> {
        let input = self.input();
        let is_edit = self.tool() == "Edit";
        let old = if is_edit { Some(required(input, "old_string")?) } else { None };
        let new = required(input, if is_edit { "new_string" } else { "content" })?;
        let hunk = Hunk { path: required(input, "file_path")?.into(), old, new, file_then: None };
        let original = string(&self.response()["originalFile"]);
        Ok(Change { id: self.call_id(), tool: self.tool().into(), hunks: vec![hunk], original })
    }

    fn command(&self) -> Result<Action> {
        required(self.input(), "command").map(Action::Command)
    }

    fn call(&self, action: Action, text: String) -> Call {
        Call { id: self.call_id(), ..Call::new(self.tool(), action, text) }
    }

    fn result(&self) -> Result<Option<Call>> {
        let call = match required(self.0, "tool_name")?.as_str() {
            "Read" => return self.read_result(),
            _ if self.is_shell() => return self.shell_result().map(Some),
            "Grep" => self.grep_result()?,
            "Glob" => Some(self.call(Action::Paths { pattern: None }, self.file_names()?)),
            _ => self.other_result(),
        };
        let Some(mut call) = call else { return Ok(None) };
        // The hook sees these results before Claude Code saves them, so the payload does not say that it will.
        let limit = if self.tool() == "Grep" { GREP_INLINE_LENGTH } else { OTHER_INLINE_LENGTH };
        if call.text.len() > limit && call.text.encode_utf16().nth(limit).is_some() {
            call.preview = Some(preview(&call.text, ""));
        }
        Ok(Some(call))
    }

    fn grep_result(&self) -> Result<Option<Call>> {
        let pattern = string(&self.input()["pattern"]).unwrap_or_default();
        let call = match self.response()["mode"].as_str() {
            Some("content") => {
                let inside = self.input()["path"].as_str().map(PathBuf::from);
                self.call(Action::Search { pattern, inside }, required(self.response(), "content")?)
            }
            Some("files_with_matches") => {
                self.call(Action::Paths { pattern: Some(pattern) }, self.file_names()?)
            }
            _ => return Ok(None),
        };
        Ok(Some(call))
    }

    /// The paths that Grep or Glob found, one on each line.
    fn file_names(&self) -> Result<String> {
        let list = self.response()["filenames"].as_array();
        let names: Option<Vec<&str>> = list.and_then(|names| names.iter().map(Value::as_str).collect());
        Ok(names.context("`filenames` is not a list of strings")?.join("\n"))
    }

    fn other_result(&self) -> Option<Call> {
        let response = self.response();
        let content = text_field(response).map_or(response, |field| &response[field]);
        Some(self.call(Action::Other, text_of(content)?))
    }

    fn read_result(&self) -> Result<Option<Call>> {
        let input = self.input();
        let file = &self.response()["file"];
        let path = PathBuf::from(required(input, "file_path")?);
        let is_ranged = !input["offset"].is_null()
            || !input["limit"].is_null()
            || file["startLine"].as_u64().is_some_and(|line| line != 1);
        let is_paged =
            file["truncatedByTokenCap"] == true || file["numLines"].as_u64() < file["totalLines"].as_u64();
        let extent = match required(self.response(), "type")?.as_str() {
            "file_unchanged" if !is_ranged => Extent::Unchanged,
            "text" if is_ranged => Extent::Range,
            "text" if is_paged => Extent::FirstPage,
            "text" => Extent::Whole,
            _ => return Ok(None),
        };
        let text =
            if matches!(extent, Extent::Unchanged) { String::new() } else { required(file, "content")? };
        let mut call = self.call(Action::File { path, extent }, text);
        if !matches!(file["notText"], Value::Null | Value::Bool(false)) {
            call.refusal = Some(Refusal::NotText);
        }
        Ok(Some(call))
    }

    fn shell_result(&self) -> Result<Call> {
        let response = self.response();
        let mut call = self.call(self.command()?, required(response, "stdout")?);
        if response["isImage"] == true {
            call.text = String::new();
            call.refusal = Some(Refusal::NotText);
        } else if let Some(path) = response["persistedOutputPath"].as_str() {
            let preview = preview(&call.text, path);
            payload::load_saved(&mut call, path, preview);
        } else if is_cut_unannounced(&call.text) {
            call.preview = Some(preview(&call.text, ""));
        }
        if response["interrupted"] == true || !response["backgroundTaskId"].is_null() {
            call.status = Status::Unfinished;
            if let Some(path) = response["backgroundOutputPath"].as_str() {
                call.saved_to = Some(path.into());
            } else if let Some(id) = response["backgroundTaskId"].as_str() {
                // An older Claude Code gives only the task's id, which the file is named after.
                call.saved_to = Some(format!("{id}.output").into());
            }
        }
        Ok(call)
    }

    fn shell_failure(&self) -> Result<Call> {
        let mut call = self.call(self.command()?, required(self.0, "error")?);
        call.is_truncated = call.text.lines().any(is_truncation_notice);
        call.status = Status::Failed;
        call.refusal = Some(Refusal::Failed);
        Ok(call)
    }

    /// For an item of a `PostToolBatch`, whose response is what the model received.
    fn delivery(&self) -> Delivery {
        let mut text = all_text(self.response());
        // The tag that closes a skeleton's cell is on the skeleton's last line.
        if self.tool() == "Read"
            && let Some(end) = text.rfind(CELL_END)
        {
            text.truncate(end);
        }
        // An Edit's error repeats the model's own guess at the text, which shows it nothing of the file.
        if self.tool() == "Edit" && text.contains(TOOL_ERROR) {
            text.clear();
        }
        // A saved result may hold the lines of any file.
        let is_saved_result =
            |path: &PathBuf| path.parent().is_some_and(|it| it.ends_with(SAVED_RESULTS_FOLDER));
        let file =
            self.input()["file_path"].as_str().map(PathBuf::from).filter(|path| !is_saved_result(path));
        Delivery { call_id: self.call_id(), command: string(&self.input()["command"]), file, text }
    }

    pub fn reply(&self, reply: &Reply) -> Value {
        let text = reply.text();
        let response = match reply.effect() {
            Effect::Deny => return payload::denial(text),
            Effect::Note => return payload::note(self.0, text),
            Effect::Source => self.file_response(text),
            Effect::Replace if self.tool() == "Read" => self.notebook_response(text),
            Effect::Replace => self.response_with_text(text),
        };
        json!({"hookSpecificOutput": {"hookEventName": "PostToolUse", REPLACEMENT_FIELD: response}})
    }

    /// The response of a Read that gave this whole text.
    fn file_response(&self, text: &str) -> Value {
        let lines = text.split('\n').count();
        json!({"type": "text", "file": {
            "filePath": self.input()["file_path"],
            "content": text,
            "numLines": lines,
            "startLine": 1,
            "totalLines": lines,
        }})
    }

    /// A notebook is the only response of Read whose lines Claude Code does not number again.
    fn notebook_response(&self, text: &str) -> Value {
        // Any language but Python would add a tag.
        let cell = json!({"cellType": "code", "cell_id": "outline", "language": "python", "source": text});
        json!({"type": "notebook", "file": {"filePath": self.input()["file_path"], "cells": [cell]}})
    }

    fn response_with_text(&self, text: &str) -> Value {
        let mut response = self.response().clone();
        if self.is_shell() {
            response["stdout"] = text.into();
            // With these fields, Claude Code would cut the replacement to a preview too.
            if let Some(fields) = response.as_object_mut() {
                fields.retain(|name, _| !name.starts_with("persistedOutput"));
            }
        } else if matches!(self.tool(), "Grep" | "Glob") && response["mode"] != "content" {
            response["filenames"] = text.split('\n').collect();
        } else {
            let content = match text_field(&response) {
                Some(field) => &mut response[field],
                None => &mut response,
            };
            *content = if content.is_array() { json!([{"type": "text", "text": text}]) } else { text.into() };
        }
        response
    }
}

/// What the model gets of a result that Claude Code has saved to a file.
fn preview(text: &str, saved_to: &str) -> String {
    let start = PROFILE.preview(text);
    format!(
        "<persisted-output>\nOutput too large (30KB). Full output saved to: {saved_to}\n\nPreview (first 2KB):\n{start}\n...\n</persisted-output>"
    )
}

/// With this variable set, a payload no longer says that a long output is cut, but the model still gets a preview.
fn is_cut_unannounced(output: &str) -> bool {
    output.len() > PROFILE.max_output_bytes && std::env::var_os("BASH_MAX_OUTPUT_LENGTH").is_some()
}

/// `... [20052 characters truncated] ...`
fn is_truncation_notice(line: &str) -> bool {
    line.starts_with("... [") && line.ends_with(" characters truncated] ...")
}

fn text_field(response: &Value) -> Option<&'static str> {
    TEXT_FIELDS.into_iter().find(|field| response.get(field).is_some())
}

/// A command's result, as Claude Code would send it.
pub fn command_payload(command: &str, output: &str) -> Value {
    json!({
        "hook_event_name": "PostToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "tool_response": {"stdout": output, "stderr": "", "interrupted": false},
    })
}

/// The text of a reply to [`command_payload`].
pub fn replaced_command_output(reply: &Value) -> Option<String> {
    string(&reply["hookSpecificOutput"][REPLACEMENT_FIELD]["stdout"])
}
