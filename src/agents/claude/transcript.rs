//! Turns a session's transcript into the events that a hook would have received.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde_json::{Value, json};

use super::rendered;
use super::wire::Payload;
use crate::agents::payload::all_text;
use crate::agents::settings::items;
use crate::model::{Action, Call, Context, Event, Extent, Hunk};

/// An event in a transcript, and where it happened.
pub struct Step {
    pub context: Context,
    pub folder: Option<PathBuf>,
    pub event: Event,
    /// For a tool's result, the text that the model received.
    pub sent: Option<String>,
}

struct Player<'a> {
    on_step: &'a mut dyn FnMut(Step),
    /// The calls that have no result yet, by their ids.
    open_calls: HashMap<String, Value>,
    /// The results since the model's last message.
    delivered: Vec<Value>,
    /// The latest known text of each file.
    files: HashMap<PathBuf, String>,
}

/// Calls `on_step` for each step, in order. Returns how many rows were not JSON. Rows of unknown kinds are skipped.
pub fn play(path: &Path, on_step: &mut dyn FnMut(Step)) -> Result<usize> {
    let cannot_read = || format!("cannot read {}", path.display());
    let mut player =
        Player { on_step, open_calls: HashMap::new(), delivered: Vec::new(), files: HashMap::new() };
    let mut broken_rows = 0;
    for line in BufReader::new(File::open(path).with_context(cannot_read)?).split(b'\n') {
        let line = line.with_context(cannot_read)?;
        match serde_json::from_slice(&line) {
            Ok(row) => player.play_row(&row),
            Err(_) if line.trim_ascii().is_empty() => {}
            Err(_) => broken_rows += 1,
        }
    }
    Ok(broken_rows)
}

impl Player<'_> {
    fn play_row(&mut self, row: &Value) {
        match row["type"].as_str() {
            Some("assistant") => self.play_model_message(row),
            Some("system") if row["subtype"] == "compact_boundary" => {
                self.send(row, "SessionStart", json!({"source": "compact"}), None);
            }
            Some("user") if blocks(row, "tool_result").next().is_none() && row["isMeta"] != true => {
                self.play_prompt(row);
            }
            Some("user") => {
                for result in blocks(row, "tool_result") {
                    self.play_result(row, result);
                }
            }
            _ => {}
        }
    }

    fn play_model_message(&mut self, row: &Value) {
        if !self.delivered.is_empty() {
            let calls = std::mem::take(&mut self.delivered);
            self.send(row, "PostToolBatch", json!({"tool_calls": calls}), None);
        }
        for call in blocks(row, "tool_use") {
            self.open_calls.insert(all_text(&call["id"]), call.clone());
        }
    }

    fn play_prompt(&mut self, row: &Value) {
        let prompt = match row["message"]["content"].as_str() {
            Some(text) => text.to_owned(),
            None => blocks(row, "text").map(|block| all_text(&block["text"])).collect::<Vec<_>>().join("\n"),
        };
        self.send(row, "UserPromptSubmit", json!({"prompt": prompt}), None);
    }

    fn play_result(&mut self, row: &Value, result: &Value) {
        let Some(call) = self.open_calls.remove(&all_text(&result["tool_use_id"])) else { return };
        let sent = text_without_images(&result["content"]);
        let response = match &row["toolUseResult"] {
            Value::Null => rendered::response(&all_text(&call["name"]), &call["input"], &sent),
            recorded => recorded.clone(),
        };
        let mut payload = json!({
            "tool_use_id": call["id"],
            "tool_name": call["name"],
            "tool_input": call["input"],
            "tool_response": response,
            "error": sent,
        });
        if result["is_error"] == true {
            self.send(row, "PostToolUseFailure", payload.clone(), Some(sent.clone()));
        } else {
            self.send(row, "PreToolUse", payload.clone(), None);
            self.send(row, "PostToolUse", payload.clone(), Some(sent.clone()));
        }
        payload["tool_response"] = sent.into();
        self.delivered.push(payload);
    }

    fn send(&mut self, row: &Value, event_name: &str, mut payload: Value, sent: Option<String>) {
        payload["hook_event_name"] = event_name.into();
        let mut event = match Payload(&payload).event() {
            Ok(Some(event)) => event,
            // A result that press has no part in still counts towards the total, so it needs a step that does nothing.
            _ if sent.is_some() => Event::TurnEnd(Vec::new()),
            _ => return,
        };
        self.follow_files(&mut event, row["toolUseResult"]["originalFile"].as_str());
        (self.on_step)(Step {
            context: Context { session: all_text(&row["sessionId"]), subagent: all_text(&row["agentId"]) },
            folder: row["cwd"].as_str().map(PathBuf::from),
            event,
            sent,
        });
    }

    /// Keeps track of each file's text, as a transcript records the `original` of a change only for a small file.
    fn follow_files(&mut self, event: &mut Event, original: Option<&str>) {
        match event {
            Event::Result(Call { action: Action::File { path, extent: Extent::Whole }, text, .. }) => {
                self.files.insert(path.clone(), text.clone());
            }
            Event::BeforeChange(change) => {
                for hunk in &mut change.hunks {
                    let known = self.files.remove(&hunk.path);
                    hunk.file_then = original.map(str::to_owned).or(known);
                    if let Some(text) = text_after(hunk) {
                        self.files.insert(hunk.path.clone(), text);
                    }
                }
            }
            _ => {}
        }
    }
}

/// The text of a file once a hunk is applied, if that can be known.
fn text_after(hunk: &Hunk) -> Option<String> {
    match &hunk.old {
        Some(old) => Some(hunk.file_then.as_ref()?.replace(old, &hunk.new)),
        None => Some(hunk.new.clone()),
    }
}

/// The blocks of one kind in a row's message.
fn blocks<'r>(row: &'r Value, kind: &'static str) -> impl Iterator<Item = &'r Value> {
    items(&row["message"]["content"]).iter().filter(move |block| block["type"] == kind)
}

fn text_without_images(content: &Value) -> String {
    let Some(blocks) = content.as_array() else { return all_text(content) };
    let texts: Vec<&str> = blocks.iter().filter_map(|block| block["text"].as_str()).collect();
    texts.join("\n")
}
