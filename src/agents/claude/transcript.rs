//! A session's transcript, as the events that a hook would have received.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use serde_json::{Value, json};

use super::locations::config_folder;
use super::rendered;
use super::wire::Payload;
use crate::agents::Step;
use crate::agents::payload::all_text;
use crate::model::{Action, Call, Context, Event, Extent};
use crate::store::{canonical, entries};

/// The client cuts a longer name of a folder of transcripts, and adds a hash.
const MAX_NAME_LENGTH: usize = 200;

/// Those in some files and folders, or with none given, this project's.
pub fn find(root: &Path, given: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let expand = |path: &PathBuf| if path.is_dir() { in_folder(path) } else { vec![path.clone()] };
    let projects = config_folder()?.join("projects");
    let (place, files) = match given.first() {
        Some(first) => (format!("in {}", first.display()), given.iter().flat_map(expand).collect()),
        None => (format!("in {} for {}", projects.display(), root.display()), of_project(&projects, root)),
    };
    ensure!(!files.is_empty(), "no transcripts are {place}. Name some: press replay FILE.jsonl");
    Ok(files)
}

/// Those of the sessions that started at a project's root, or in any folder of it.
fn of_project(projects: &Path, root: &Path) -> Vec<PathBuf> {
    let letter =
        |unit: u16| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from);
    let start: String = root.to_string_lossy().encode_utf16().map(letter).take(MAX_NAME_LENGTH).collect();
    let mut transcripts = Vec::new();
    for folder in entries(projects) {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        if !name.strip_prefix(&start).is_some_and(|rest| rest.is_empty() || rest.starts_with('-')) {
            continue;
        }
        // `app/web` and `app-web` have the same name, so only the rows can tell.
        let is_own = |file: &PathBuf| first_folder(file).map_or(name == start, |it| it.starts_with(root));
        transcripts.extend(in_folder(&folder).into_iter().filter(is_own));
    }
    transcripts
}

fn first_folder(transcript: &Path) -> Option<PathBuf> {
    let mut lines = BufReader::new(File::open(transcript).ok()?).split(b'\n').map_while(Result::ok);
    lines.find_map(|line| {
        Some(canonical(Path::new(serde_json::from_slice::<Value>(&line).ok()?["cwd"].as_str()?)))
    })
}

/// The transcripts in a folder, those of subagents too.
fn in_folder(folder: &Path) -> Vec<PathBuf> {
    let is_transcript = |path: &PathBuf| path.extension().is_some_and(|end| end == "jsonl");
    let own = entries(folder);
    let subagents = own.iter().flat_map(|session| entries(&session.join("subagents")));
    own.iter().cloned().chain(subagents).filter(is_transcript).collect()
}

/// Plays each step in order. Returns how many rows were not JSON; rows of unknown kinds are passed over.
pub fn play(path: &Path, each: &mut dyn FnMut(Step, Option<String>)) -> Result<usize> {
    let cannot_read = || format!("cannot read {}", path.display());
    let (mut calls, mut delivered, mut broken) = (HashMap::<String, Value>::new(), Vec::<Value>::new(), 0);
    let mut files = HashMap::new();
    for line in BufReader::new(File::open(path).with_context(cannot_read)?).split(b'\n') {
        let line = line.with_context(cannot_read)?;
        let Ok(row) = serde_json::from_slice::<Value>(&line) else {
            broken += usize::from(!line.trim_ascii().is_empty());
            continue;
        };
        let mut send = |event: &str, mut fields: Value, sent: Option<String>| {
            fields["hook_event_name"] = event.into();
            let context =
                Context { session: all_text(&row["sessionId"]), subagent: all_text(&row["agentId"]) };
            let mut event = Payload(&fields).event().unwrap_or_default();
            if let Some(event) = &mut event {
                follow_files(&mut files, event, row["toolUseResult"]["originalFile"].as_str());
            }
            // A result that press has no part in still counts towards the total.
            if let Some(event) = event.or(sent.is_some().then(|| Event::TurnEnd(Vec::new()))) {
                each(Step { context, folder: row["cwd"].as_str().map(PathBuf::from), event }, sent);
            }
        };
        let content = &row["message"]["content"];
        let blocks = |kind: &'static str| {
            content.as_array().into_iter().flatten().filter(move |block| block["type"] == kind)
        };
        match row["type"].as_str() {
            Some("assistant") => {
                if !delivered.is_empty() {
                    send("PostToolBatch", json!({"tool_calls": std::mem::take(&mut delivered)}), None);
                }
                calls.extend(blocks("tool_use").map(|call| (all_text(&call["id"]), call.clone())));
            }
            Some("system") if row["subtype"] == "compact_boundary" => {
                send("SessionStart", json!({"source": "compact"}), None);
            }
            Some("user") if blocks("tool_result").next().is_none() && row["isMeta"] != true => {
                let prompt = blocks("text")
                    .map(|block| all_text(&block["text"]))
                    .chain(content.as_str().map(str::to_owned));
                send("UserPromptSubmit", json!({"prompt": prompt.collect::<Vec<_>>().join("\n")}), None);
            }
            Some("user") => {
                for result in blocks("tool_result") {
                    let Some(call) = calls.remove(&all_text(&result["tool_use_id"])) else { continue };
                    let sent = text_blocks(&result["content"]);
                    let response = match &row["toolUseResult"] {
                        Value::Null => rendered::response(&all_text(&call["name"]), &call["input"], &sent),
                        recorded => recorded.clone(),
                    };
                    let mut fields = json!({"tool_use_id": call["id"], "tool_name": call["name"], "tool_input": call["input"], "tool_response": response, "error": sent});
                    let has_failed = result["is_error"] == true;
                    if !has_failed {
                        send("PreToolUse", fields.clone(), None);
                    }
                    send(
                        if has_failed { "PostToolUseFailure" } else { "PostToolUse" },
                        fields.clone(),
                        Some(sent.clone()),
                    );
                    fields["tool_response"] = sent.into();
                    delivered.push(fields);
                }
            }
            _ => {}
        }
    }
    Ok(broken)
}

/// Gives a change its file's text at that time. The agent records `original` only for a small file.
fn follow_files(files: &mut HashMap<PathBuf, String>, event: &mut Event, original: Option<&str>) {
    match event {
        Event::Result(Call { action: Action::File { path, extent: Extent::Whole }, text, .. }) => {
            files.insert(path.clone(), text.clone());
        }
        Event::BeforeChange(change) => {
            for change in &mut change.hunks {
                change.file_then = original.map(str::to_owned).or(files.remove(&change.path));
                let after = match &change.old {
                    Some(old) => change.file_then.as_ref().map(|text| text.replace(old, &change.new)),
                    None => Some(change.new.clone()),
                };
                files.extend(after.map(|text| (change.path.clone(), text)));
            }
        }
        _ => {}
    }
}

/// Without images.
fn text_blocks(content: &Value) -> String {
    match content.as_array() {
        Some(blocks) => {
            blocks.iter().filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n")
        }
        None => all_text(content),
    }
}
