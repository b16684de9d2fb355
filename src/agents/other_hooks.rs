//! The user's other hooks on a tool's results. One may take something out, which a view or the stash would bring back.

use std::fmt;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::shell::{self, Program, Role};
use crate::util::text::{abbreviate, file_name, is_word_part};
use crate::util::variables::Variables;

pub const VARIABLE: &str = "PRESS_HARMLESS_HOOKS";
const MAX_NAME_BYTES: usize = 200;

pub struct OtherHook {
    /// What it runs.
    pub name: String,
    /// Where it is registered.
    pub file: PathBuf,
    /// A list of tools, or a regular expression. Empty for every tool.
    pub matcher: String,
    /// It runs only after a command line that has this program.
    pub program: Option<String>,
}

impl fmt::Display for OtherHook {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = crate::store::redact::redact_command(&self.name);
        write!(formatter, "`{}` in {}", abbreviate(&name, MAX_NAME_BYTES), self.file.display())
    }
}

impl OtherHook {
    /// For code that may act on any tool's result.
    pub fn of_every_tool(name: impl Into<String>, file: &Path) -> Self {
        Self { name: name.into(), file: file.into(), matcher: String::new(), program: None }
    }

    /// The agents differ in whether a plain name must be the whole of a tool's, so a part is enough.
    pub fn matches(&self, tool: &str) -> bool {
        let is_separator = |letter: char| "|, ".contains(letter);
        if self.matcher.trim().is_empty() {
            return true;
        }
        if self.matcher.chars().all(|letter| is_word_part(letter) || is_separator(letter)) {
            return self.matcher.split(is_separator).any(|name| !name.is_empty() && tool.contains(name));
        }
        match regex::Regex::new(&self.matcher) {
            Ok(pattern) => pattern.is_match(tool),
            // JavaScript has look-arounds and escapes that Rust lacks. `Edit(*.py)` is valid in neither.
            Err(_) => {
                self.matcher == "*" || ["(?", "\\", "{", tool].iter().any(|it| self.matcher.contains(it))
            }
        }
    }

    pub fn may_run_after(&self, line: &str) -> bool {
        // The agent cannot tell what a substitution runs, and the log has only the start of a long line.
        self.program.as_ref().is_none_or(|program| line.contains(program) || line.contains(['$', '`', '…']))
    }
}

/// The variable is on for all of them, or lists a part of each one's command.
pub fn is_harmless(hook: &OtherHook, variables: &Variables) -> bool {
    variables.switch(VARIABLE).unwrap_or_else(|| {
        let listed = variables.text(VARIABLE).unwrap_or_default();
        listed.split(',').map(str::trim).any(|part| !part.is_empty() && hook.name.contains(part))
    })
}

/// Those in one event's list, in the form that Claude Code, Codex and Gemini CLI share.
pub fn in_list(groups: &Value, file: &Path) -> Vec<OtherHook> {
    let mut hooks = Vec::new();
    for group in groups.as_array().into_iter().flatten() {
        for handler in group["hooks"].as_array().into_iter().flatten() {
            // The agent does not wait for a background hook, and ignores its reply.
            if handler["async"] == true || is_own(handler) {
                continue;
            }
            let words = ["command", "url", "tool", "prompt"].iter().map(|field| &handler[field]);
            let words = words.chain(handler["args"].as_array().into_iter().flatten());
            let name = words.filter_map(Value::as_str).collect::<Vec<_>>().join(" ");
            // `"if": "Bash(git commit *)"` narrows a handler to some calls of one tool.
            let condition = handler["if"].as_str().and_then(|rule| rule.split_once('('));
            let matcher = condition.map_or(group["matcher"].as_str().unwrap_or_default(), |(tool, _)| tool);
            let program = condition.and_then(|(_, pattern)| pattern.split([' ', '*', ':', ')']).next());
            let program = program.filter(|word| !word.is_empty()).map(str::to_owned);
            hooks.push(OtherHook { name, file: file.into(), matcher: matcher.into(), program });
        }
    }
    hooks
}

/// Whether a handler runs press, and nothing else that could answer the agent.
fn is_own(handler: &Value) -> bool {
    let is_press = |program: &str| {
        matches!(file_name(program), "press" | "press.exe")
            || std::env::current_exe().is_ok_and(|own| own == Path::new(program))
    };
    let line = handler["command"].as_str().unwrap_or_default();
    if handler["args"].is_array() {
        return is_press(line) && matches!(handler["args"][0].as_str(), Some("hook" | "build"));
    }
    // The lines that `init` writes need no parse.
    let plain = line.trim_end_matches("; exit 0").split_once(" hook --host ");
    if plain.is_some_and(|(program, agent)| is_press(program) && agent.chars().all(is_word_part)) {
        return true;
    }
    let runs_press = |it: &Program| (it.is("press hook") || it.is("press build")) && !it.is_piped;
    let is_silent = |it: &Program| it.role == Role::Quiet || it.name == "exit";
    line.contains("press")
        && shell::programs(line).is_some_and(|programs| {
            programs.iter().any(runs_press) && programs.iter().all(|it| runs_press(it) || is_silent(it))
        })
}
