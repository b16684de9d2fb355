//! The hooks and rules that press needs. `press init` and the plugin both come from this list.

use serde_json::{Value, json};

use crate::agents::settings::hooks::group_of;
use crate::util::text::file_name;
use crate::util::variables::Variables;

/// The tools that run a command line. A rule for one does not cover the other.
pub const SHELLS: [&str; 2] = ["Bash", "PowerShell"];
/// These commands only read the stash.
pub const RECALLS: [&str; 3] = ["show *", "last *", "last"];
/// These commands only read the index, and obey the user's Read rules.
pub const QUERIES: [&str; 10] = [
    "source *",
    "explore *",
    "uses *",
    "impact *",
    "impact",
    "find *",
    "callers *",
    "callees *",
    "map *",
    "map",
];
const HOOK_SECONDS: u32 = 10;

/// Those that the agent has.
pub fn shells(variables: &Variables) -> &'static [&'static str] {
    let has_powershell = variables.switch("CLAUDE_CODE_USE_POWERSHELL_TOOL").unwrap_or(cfg!(windows));
    if has_powershell { &SHELLS } else { &SHELLS[..1] }
}

/// The rules that allow some commands of press.
pub fn rules(commands: &[&str], shells: &[&str]) -> Vec<String> {
    shells
        .iter()
        .flat_map(|shell| commands.iter().map(move |words| format!("{shell}(press {words})")))
        .collect()
}

pub struct Hook {
    pub event: &'static str,
    /// `None` for every tool, or for an event that has none.
    pub tools: Option<&'static str>,
    /// The command of press that it runs.
    pub action: &'static str,
    pub gives_guide: bool,
    /// Without one that is not, press only does less.
    pub is_required: bool,
}

const fn hook(event: &'static str, tools: Option<&'static str>, action: &'static str) -> Hook {
    Hook { event, tools, action, gives_guide: false, is_required: true }
}

pub const HOOKS: [Hook; 10] = [
    hook("SessionStart", None, "build"),
    hook("UserPromptSubmit", None, "hook"),
    hook("PreToolUse", Some("Edit|Write"), "hook"),
    hook("PostToolUse", None, "hook"),
    hook("PostToolUseFailure", Some("Bash|PowerShell"), "hook"),
    hook("PostToolBatch", None, "hook"),
    hook("Stop", None, "build"),
    SESSION_START,
    Hook { is_required: false, ..hook("DirectoryAdded", None, "hook") },
    Hook { gives_guide: true, is_required: false, ..hook("SubagentStart", None, "hook") },
];
/// It also sets the trap for failing commands.
pub const SESSION_START: Hook =
    Hook { gives_guide: true, is_required: false, ..hook("SessionStart", None, "hook") };

impl Hook {
    pub fn is_only_for_guide(&self) -> bool {
        self.gives_guide && self.event != SESSION_START.event
    }

    /// An element of the event's list. The exec form spares each call a shell.
    pub fn group(&self, program: &str) -> Value {
        let handler = match self.action {
            "build" => {
                json!({"type": "command", "command": program, "args": ["build", "--auto"], "async": true})
            }
            action => {
                json!({"type": "command", "command": program, "args": [action], "timeout": HOOK_SECONDS})
            }
        };
        group_of(self.tools, handler)
    }
}

/// A handler's program, if it runs press in the exec form that `init` writes.
pub fn press_program(handler: &Value) -> Option<&str> {
    let program = handler["command"].as_str().filter(|it| matches!(file_name(it), "press" | "press.exe"));
    program.filter(|_| matches!(handler["args"][0].as_str(), Some("hook" | "build")))
}

/// The commands of press that a handler runs, in the exec form or on a shell line of the user's own.
pub fn press_actions(handler: &Value) -> Vec<&str> {
    if !handler["args"].is_null() {
        return Vec::from_iter(press_program(handler).and(handler["args"][0].as_str()));
    }
    let line = handler["command"].as_str().unwrap_or_default();
    let words: Vec<&str> =
        line.split_whitespace().map(|word| word.trim_matches(['"', '\'', ';', ')'])).collect();
    let runs =
        words.windows(2).filter(|pair| file_name(pair[0]) == "press" && matches!(pair[1], "hook" | "build"));
    runs.map(|pair| pair[1]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plugin_registers_the_same_hooks_as_init() {
        let read = |path| {
            serde_json::from_slice::<Value>(
                &std::fs::read(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap(),
            )
            .unwrap()
        };
        let groups =
            |event| HOOKS.iter().filter(|it| it.event == event).map(|it| it.group("press")).collect();
        let hooks: Value = HOOKS.iter().map(|hook| (hook.event, Value::Array(groups(hook.event)))).collect();
        assert_eq!(read("hooks/hooks.json"), json!({"hooks": hooks}));
        assert_eq!(read(".claude-plugin/plugin.json")["version"], env!("CARGO_PKG_VERSION"));
    }
}
