//! Rebuilds a tool's response from the text that the model received. A subagent's transcript has only that text.

use serde_json::{Value, json};

use super::SHELLS;
use crate::util::text::leading_number;

const SAVED_TO: &str = "Full output saved to: ";
const PREVIEW: &str = "Preview (first 2KB):\n";
const NO_OUTPUT: &str = "completed with no output)";
const REMINDER: &str = "\n\n<system-reminder>";

pub fn response(tool: &str, input: &Value, sent: &str) -> Value {
    let sent = sent.rsplit_once(REMINDER).map_or(sent, |(text, _)| text);
    if SHELLS.contains(&tool) {
        return shell_response(sent);
    }
    if saved_path(sent).is_some() {
        // The transcript has only the preview, and no view of a preview would be sent.
        return Value::Null;
    }
    match tool {
        "Read" => read_response(sent).unwrap_or_default(),
        "Grep" => match input["output_mode"].as_str().unwrap_or("files_with_matches") {
            "content" => json!({"mode": "content", "content": sent}),
            mode => json!({"mode": mode, "filenames": listed_paths(sent)}),
        },
        "Glob" => json!({"filenames": listed_paths(sent)}),
        _ => sent.into(),
    }
}

/// The file that Claude Code saved a large result to.
fn saved_path(sent: &str) -> Option<&str> {
    let (_, rest) = sent.strip_prefix("<persisted-output>")?.split_once(SAVED_TO)?;
    rest.lines().next()
}

fn listed_paths(sent: &str) -> Vec<&str> {
    sent.lines().filter(|line| !line.starts_with("Found ") && *line != "No files found").collect()
}

fn shell_response(sent: &str) -> Value {
    if let Some(path) = saved_path(sent) {
        let preview = sent.split_once(PREVIEW).map_or("", |(_, preview)| preview);
        return json!({"stdout": preview, "persistedOutputPath": path});
    }
    let is_empty = sent.starts_with('(') && sent.ends_with(NO_OUTPUT);
    json!({"stdout": if is_empty { "" } else { sent }})
}

fn read_response(sent: &str) -> Option<Value> {
    let lines: Vec<(usize, &str)> = sent.split('\n').map_while(numbered_line).collect();
    let (first_number, _) = lines.first()?;
    let texts: Vec<&str> = lines.iter().map(|(_, text)| *text).collect();
    // Claude Code ends the first page of a long file with a notice.
    let is_paged = sent.trim_end().split('\n').count() > lines.len();
    let file =
        json!({"content": texts.join("\n"), "startLine": first_number, "truncatedByTokenCap": is_paged});
    Some(json!({"type": "text", "file": file}))
}

/// The number and text of `12<TAB>text`, or of `    12→text` from an older Claude Code.
fn numbered_line(line: &str) -> Option<(usize, &str)> {
    let (number, rest) = leading_number(line.trim_start())?;
    let text = if rest.is_empty() { rest } else { rest.strip_prefix(['\t', '→'])? };
    Some((number, text))
}
