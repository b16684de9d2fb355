//! A hook's payload as an event, and a reply as the JSON that the agent accepts.
//!
//! A hook can replace a result only with an error, or with another tool's result. So press writes the view to a
//! file, has the agent read that, and deletes it when the agent reports the read.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use serde_json::{Value, json};

use super::PROFILE;
use super::policies::Policies;
use super::setup::setting;
use super::sources::Sources;
use crate::agents::payload::{self, required};
use crate::agents::{Finding, Session};
use crate::hook::{Effect, Reply};
use crate::model::{Action, Call, Change, Event, Profile, Refusal, Status};
use crate::store::{canonical, create_folder, entries, is_older};
use crate::util::hash::IdHash;

/// Those whose results the hook is given.
pub const TOOLS: &str = "^(run_shell_command|glob|read_file|mcp_press_source|mcp_press_explore)$";
pub const READ: &str = "read_file";
const WRITE: &str = "write_file";
pub const SHELL: &str = "run_shell_command";
const OPENING: &str = "<untrusted_context";
const CLOSING: &str = "</untrusted_context>";
const ESCAPED_CLOSING: &str = "&lt;/untrusted_context&gt;";
const OUTPUT: &str = "\nOutput: ";
const EXIT_CODE: &str = "Exit Code: ";
const SIGNAL: &str = "Signal: ";
/// The lines that may follow a command's output, last first.
const FIELDS: [&str; 4] = ["Process Group PGID: ", "Background PIDs: ", SIGNAL, EXIT_CODE];
const READ_WITHIN: Duration = Duration::from_secs(2);
/// What the user's prompt starts with after another hook's note.
const NOTE_END: &str = "</hook_context>";

/// A command's output, and the agent's own text around it, which a replacement repeats.
struct Framed<'a> {
    before: &'a str,
    output: &'a str,
    after: &'a str,
}

impl<'a> Framed<'a> {
    /// `None` for a command that timed out or went to the background.
    fn of(result: &'a str) -> Option<Self> {
        let tag = if result.starts_with(OPENING) { result.find('\n')? } else { return None };
        let start = result[tag..].starts_with(OUTPUT).then_some(tag + OUTPUT.len())?;
        let mut output = result[start..].strip_suffix(CLOSING)?.strip_suffix('\n')?;
        for field in FIELDS {
            output = output
                .rsplit_once('\n')
                .filter(|(_, last)| last.starts_with(field))
                .map_or(output, |it| it.0);
        }
        Some(Self { before: &result[..start], output, after: &result[start + output.len()..] })
    }

    fn status(&self) -> Status {
        if self.after.contains(SIGNAL) {
            return Status::Unfinished;
        }
        if self.after.contains(EXIT_CODE) { Status::Failed } else { Status::Succeeded }
    }
}

/// `None` where the agent might refuse to read a view there, which would lose the result.
fn views_folder(payload: &Value) -> Option<PathBuf> {
    let folder = Path::new(payload["transcript_path"].as_str()?).parent()?.parent()?.join("press");
    // Inside the project, its ignore rules would apply.
    let project = canonical(Path::new(payload["cwd"].as_str()?));
    (folder.is_absolute() && !canonical(folder.parent()?).starts_with(project)).then_some(folder)
}

/// A command may be given a folder of its own.
pub fn folder(payload: &Value) -> Option<PathBuf> {
    payload::folder(payload).map(|it| it.join(payload["tool_input"]["dir_path"].as_str().unwrap_or_default()))
}

pub fn decode(payload: &Value, session: &Session) -> Result<Option<Event>> {
    let event = match (required(payload, "hook_event_name")?.as_str(), payload["tool_name"].as_str()) {
        ("BeforeAgent", _) => {
            let prompt = required(payload, "prompt")?;
            Event::Prompt(prompt.split_once(NOTE_END).map_or(prompt.as_str(), |(_, own)| own).into())
        }
        ("BeforeTool", Some(WRITE)) => {
            let input = &payload["tool_input"];
            let file = (required(input, "file_path")?, required(input, "content")?);
            Event::BeforeChange(Change::of_whole_files(WRITE, [file]))
        }
        ("AfterTool", Some(READ)) if payload["original_request_name"].is_string() => {
            return delete_view(payload).map(|()| None);
        }
        ("AfterTool", Some(READ | "mcp_press_source" | "mcp_press_explore")) => {
            let text = payload::all_text(&payload["tool_response"]["llmContent"]);
            Event::delivered(payload["tool_input"]["file_path"].as_str(), text)
        }
        ("AfterTool", Some(tool @ (SHELL | "glob"))) if payload["tool_response"]["error"].is_null() => {
            Event::Result(result(payload, tool, session)?)
        }
        _ => return Ok(None),
    };
    Ok(Some(event))
}

fn result(payload: &Value, tool: &str, session: &Session) -> Result<Call> {
    let text = required(&payload["tool_response"], "llmContent")?;
    let mut call = Call::new(tool, Action::Paths { pattern: None }, text.clone());
    if tool == SHELL {
        call.action = Action::Command(required(&payload["tool_input"], "command")?);
        (call.text, call.status) =
            Framed::of(&text).map_or((call.text, Status::Unfinished), |it| (it.output.into(), it.status()));
        let agent = Profile::cutting_at(output_limit(payload)?);
        call.preview = agent.cut(&call.text, call.status).map(str::to_owned);
    }
    let is_readable = |folder: PathBuf| {
        let refusing = || refusing_views(&folder, &Sources::of(session)?);
        !has_unread_view(&folder, payload) && refusing().is_ok_and(|file| file.is_none())
    };
    if !views_folder(payload).is_some_and(is_readable) {
        call.fixed = Some(Refusal::Unsendable);
    }
    Ok(call)
}

/// The arguments of the call that reads a view. With no range, the read stops at 2,000 lines.
fn read_of(view: &Path, lines: usize) -> Value {
    json!({"end_line": lines, "file_path": view.to_string_lossy(), "start_line": 1})
}

/// The file whose rule would keep the agent from reading a view in a folder.
fn refusing_views(folder: &Path, sources: &Sources) -> Result<Option<PathBuf>> {
    let policies = Policies::of(sources)?;
    Ok(policies.refusing(&read_of(&folder.join("view-0.txt"), 1)).map(Path::to_owned))
}

pub fn check_views(session: &Session) -> Finding {
    let project = session.folder.file_name().unwrap_or_default();
    let sources = Sources::of(session)?;
    let folder = sources.home.join("tmp").join(project).join("press");
    if let Some(file) = refusing_views(&folder, &sources)? {
        bail!(
            "{} denies {READ}, through which a shortened result reaches the model, so none is shortened. Allow it for {}",
            file.display(),
            folder.display()
        );
    }
    Ok("no setting or policy denies it".into())
}

fn output_limit(payload: &Value) -> Result<usize> {
    let start = PathBuf::from(required(payload, "cwd")?);
    Ok(match setting(&start, "/tools/truncateToolOutputThreshold")?.and_then(|limit| limit.as_i64()) {
        None => PROFILE.max_output_bytes,
        Some(..=0) => usize::MAX,
        Some(limit) => limit as usize,
    })
}

fn view_prefix(payload: &Value) -> String {
    format!("view-{:x}-", IdHash::of(&payload::context(payload).session))
}

/// A sign that a rule keeps the agent from reading views. Each further one would cost this session a result.
fn has_unread_view(folder: &Path, payload: &Value) -> bool {
    let prefix = view_prefix(payload);
    let is_own =
        |view: &PathBuf| view.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&prefix));
    entries(folder).into_iter().filter(is_own).any(|view| is_older(&view, READ_WITHIN))
}

fn delete_view(payload: &Value) -> Result<()> {
    let file = Path::new(payload["tool_input"]["file_path"].as_str().unwrap_or_default());
    let is_own = views_folder(payload).is_some_and(|folder| file.parent() == Some(&folder));
    if is_own {
        fs::remove_file(file).context("cannot delete a view that the host has read")?;
    }
    Ok(())
}

pub fn encode(payload: &Value, reply: &Reply) -> Result<Value> {
    if reply.effect() == Effect::Deny {
        return Ok(json!({"decision": "deny", "reason": reply.text()}));
    }
    let result = required(&payload["tool_response"], "llmContent")?;
    let text = match Framed::of(&result) {
        Some(Framed { before, after, .. }) => {
            [before, &reply.text().replace(CLOSING, ESCAPED_CLOSING), after].concat()
        }
        None => reply.text().into(),
    };
    let folder = views_folder(payload).context("the payload names no transcript")?;
    let write = || -> Result<PathBuf> {
        create_folder(&folder)?;
        let mut file =
            tempfile::Builder::new().prefix(&view_prefix(payload)).suffix(".txt").tempfile_in(&folder)?;
        file.write_all(text.as_bytes())?;
        Ok(file.keep()?.1)
    };
    let path = write().with_context(|| format!("cannot write a view in {}", folder.display()))?;
    let read = read_of(&path, text.split('\n').count());
    Ok(
        json!({"hookSpecificOutput": {"hookEventName": "AfterTool", "tailToolCallRequest": {"name": READ, "args": read}}}),
    )
}

pub fn command_payload(command: &str, output: &str, scratch: &Path) -> Value {
    json!({
        "hook_event_name": "AfterTool",
        "cwd": scratch.join("project"),
        "transcript_path": scratch.join("chats/session.jsonl"),
        "tool_name": SHELL,
        "tool_input": {"command": command},
        "tool_response": {"llmContent": format!("{OPENING}>{OUTPUT}{output}\n{CLOSING}")},
    })
}

pub fn replaced_command_output(reply: &Value) -> Option<String> {
    let file = reply["hookSpecificOutput"]["tailToolCallRequest"]["args"]["file_path"].as_str()?;
    Some(Framed::of(&fs::read_to_string(file).ok()?)?.output.into())
}
