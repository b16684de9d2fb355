//! The user's other hooks on a tool's results.
//!
//! Such a hook may take something out of a result, which a view or the stash would bring back.

use std::fmt;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::settings::items;
use crate::shell::{self, Program, Role};
use crate::store::redact::redact_command;
use crate::util::text::{abbreviate, file_name, is_word_part};
use crate::util::variables::Variables;

/// Set to `1`, it says that no hook takes anything out. Otherwise it lists a part of each harmless hook's command.
pub const VARIABLE: &str = "PRESS_HARMLESS_HOOKS";
const MAX_NAME_BYTES: usize = 200;

pub struct OtherHook {
    /// What it runs.
    pub name: String,
    /// Where it is registered.
    pub file: PathBuf,
    /// A list of tools, or a regular expression. Empty for every tool.
    pub matcher: String,
    /// If set, the hook runs only after a command line that has this program.
    pub program: Option<String>,
}

impl fmt::Display for OtherHook {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = redact_command(&self.name);
        write!(formatter, "`{}` in {}", abbreviate(&name, MAX_NAME_BYTES), self.file.display())
    }
}

impl OtherHook {
    /// For code that may act on any tool's result.
    pub fn of_every_tool(name: impl Into<String>, file: &Path) -> Self {
        Self { name: name.into(), file: file.into(), matcher: String::new(), program: None }
    }

    fn of_handler(handler: &Value, group: &Value, file: &Path) -> Self {
        let fields = ["command", "url", "tool", "prompt"].iter().map(|field| &handler[field]);
        let words: Vec<&str> = fields.chain(items(&handler["args"])).filter_map(Value::as_str).collect();
        let mut hook = Self::of_every_tool(words.join(" "), file);
        // A condition such as `"if": "Bash(git commit *)"` narrows a handler to some calls of one tool.
        if let Some((tool, pattern)) = handler["if"].as_str().and_then(|rule| rule.split_once('(')) {
            hook.matcher = tool.into();
            let first_word = pattern.split([' ', '*', ':', ')']).next().unwrap_or_default();
            if !first_word.is_empty() {
                hook.program = Some(first_word.into());
            }
        } else if let Some(matcher) = group["matcher"].as_str() {
            hook.matcher = matcher.into();
        }
        hook
    }

    /// Whether the hook may be given this tool's results.
    pub fn matches(&self, tool: &str) -> bool {
        if self.matcher.trim().is_empty() {
            return true;
        }
        let is_separator = |letter: char| "|, ".contains(letter);
        if self.matcher.chars().all(|letter| is_word_part(letter) || is_separator(letter)) {
            // Some agents match a plain name against a part of the tool's name, so a part counts in all of them.
            return self.matcher.split(is_separator).any(|name| !name.is_empty() && tool.contains(name));
        }
        if let Ok(pattern) = regex::Regex::new(&self.matcher) {
            return pattern.is_match(tool);
        }
        // JavaScript has look-arounds and escapes that Rust lacks. `Edit(*.py)` is valid in neither.
        let may_be_javascript = ["(?", "\\", "{"].iter().any(|sign| self.matcher.contains(sign));
        self.matcher == "*" || may_be_javascript || self.matcher.contains(tool)
    }

    pub fn may_run_after(&self, line: &str) -> bool {
        let Some(program) = &self.program else { return true };
        // A substitution may run any program, and the log has only the start of a long line.
        line.contains(program) || line.contains(['$', '`', '…'])
    }

    /// Whether the user has said, in [`VARIABLE`], that this hook never takes anything out.
    pub fn is_harmless(&self, variables: &Variables) -> bool {
        if let Some(are_all_harmless) = variables.switch(VARIABLE) {
            return are_all_harmless;
        }
        let listed = variables.text(VARIABLE).unwrap_or_default();
        listed.split(',').map(str::trim).any(|part| !part.is_empty() && self.name.contains(part))
    }
}

/// The hooks in one event's list, in the form that Claude Code, Codex and Gemini CLI share.
pub fn in_list(groups: &Value, file: &Path) -> Vec<OtherHook> {
    let mut hooks = Vec::new();
    for group in items(groups) {
        for handler in items(&group["hooks"]) {
            // The agent does not wait for a background hook, and ignores its reply.
            let is_background = handler["async"] == true;
            if !is_background && !runs_only_press(handler) {
                hooks.push(OtherHook::of_handler(handler, group, file));
            }
        }
    }
    hooks
}

/// Whether a handler runs press, and nothing else that could answer the agent.
fn runs_only_press(handler: &Value) -> bool {
    let line = handler["command"].as_str().unwrap_or_default();
    if handler["args"].is_array() {
        return is_press(line) && matches!(handler["args"][0].as_str(), Some("hook" | "build"));
    }
    // The lines that `init` writes are recognised without the cost of parsing them.
    if let Some((program, agent)) = line.trim_end_matches("; exit 0").split_once(" hook --host ")
        && is_press(program)
        && agent.chars().all(is_word_part)
    {
        return true;
    }
    if !line.contains("press") {
        return false;
    }
    let Some(programs) = shell::programs(line) else { return false };
    let runs_press = |it: &Program| (it.is("press hook") || it.is("press build")) && !it.is_piped;
    let is_silent = |it: &Program| it.role == Role::Quiet || it.name == "exit";
    programs.iter().any(runs_press) && programs.iter().all(|it| runs_press(it) || is_silent(it))
}

fn is_press(program: &str) -> bool {
    matches!(file_name(program), "press" | "press.exe")
        || std::env::current_exe().is_ok_and(|own| own == Path::new(program))
}
