//! A tool's response, worked back from what the model received. A subagent's transcript has only that.

use serde_json::{Value, json};

use crate::util::text::leading_number;

const SAVED_TO: &str = "Full output saved to: ";
const PREVIEW: &str = "Preview (first 2KB):\n";
const NO_OUTPUT: &str = "completed with no output)";
const REMINDER: &str = "<system-reminder>";

pub fn response(tool: &str, input: &Value, sent: &str) -> Value {
    let sent = sent.rsplit_once(&format!("\n\n{REMINDER}")).map_or(sent, |(text, _)| text);
    let saved =
        sent.strip_prefix("<persisted-output>").and_then(|it| it.split_once(SAVED_TO)?.1.lines().next());
    let paths = || {
        sent.lines()
            .filter(|line| !line.starts_with("Found ") && *line != "No files found")
            .collect::<Vec<_>>()
    };
    match (tool, input["output_mode"].as_str().unwrap_or("files_with_matches")) {
        ("Bash" | "PowerShell", _) => match saved {
            Some(path) => {
                json!({"stdout": sent.split_once(PREVIEW).map_or("", |it| it.1), "persistedOutputPath": path})
            }
            None if sent.starts_with('(') && sent.ends_with(NO_OUTPUT) => json!({"stdout": ""}),
            None => json!({"stdout": sent}),
        },
        // The preview is all that there is to go by, and no view of it would be sent.
        _ if saved.is_some() => Value::Null,
        ("Read", _) => file(sent).unwrap_or_default(),
        ("Grep", "content") => json!({"mode": "content", "content": sent}),
        ("Grep", mode) => json!({"mode": mode, "filenames": paths()}),
        ("Glob", _) => json!({"filenames": paths()}),
        _ => sent.into(),
    }
}

/// From lines that are numbered as `12<TAB>text`, or by an older client `    12→text`.
fn file(sent: &str) -> Option<Value> {
    let numbered = |line| {
        let (number, rest) = leading_number(str::trim_start(line))?;
        Some((number, rest.strip_prefix(['\t', '→']).or(rest.is_empty().then_some(""))?))
    };
    let lines: Vec<(usize, &str)> = sent.split('\n').map_while(numbered).collect();
    let content = lines.iter().map(|(_, text)| *text).collect::<Vec<_>>().join("\n");
    // The agent ends a first page with a notice.
    let is_paged = sent.trim_end().split('\n').count() > lines.len();
    Some(
        json!({"type": "text", "file": {"content": content, "startLine": lines.first()?.0, "truncatedByTokenCap": is_paged}}),
    )
}
