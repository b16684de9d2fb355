//! The hooks and rules that press needs. `press init` and the plugin both come from this list.

use serde_json::{Value, json};

use crate::text::file_name;

pub const ALLOW_RULES: [&str; 3] = ["Bash(press show *)", "Bash(press last *)", "Bash(press last)"];
const HOOK_SECONDS: u32 = 10;

pub struct Hook {
    pub event: &'static str,
    /// `None` for every tool, or for an event that has none.
    pub tools: Option<&'static str>,
    builds: bool,
}

pub const HOOKS: [Hook; 7] = [
    Hook { event: "SessionStart", tools: None, builds: true },
    Hook { event: "UserPromptSubmit", tools: None, builds: false },
    Hook { event: "PreToolUse", tools: Some("Edit|Write"), builds: false },
    Hook { event: "PostToolUse", tools: None, builds: false },
    Hook { event: "PostToolUseFailure", tools: Some("Bash"), builds: false },
    Hook { event: "PostToolBatch", tools: None, builds: false },
    Hook { event: "Stop", tools: None, builds: true },
];

impl Hook {
    /// An element of the event's list. The exec form spares each call a shell.
    pub fn group(&self, program: &str) -> Value {
        let handler = match self.builds {
            true => {
                json!({"type": "command", "command": program, "args": ["build", "--auto"], "async": true})
            }
            false => {
                json!({"type": "command", "command": program, "args": ["hook"], "timeout": HOOK_SECONDS})
            }
        };
        match self.tools {
            Some(tools) => json!({"matcher": tools, "hooks": [handler]}),
            None => json!({"hooks": [handler]}),
        }
    }
}

/// A handler's program, if it runs press in the exec form that `init` writes.
pub fn press_program(handler: &Value) -> Option<&str> {
    let program = handler["command"].as_str().filter(|it| matches!(file_name(it), "press" | "press.exe"));
    program.filter(|_| matches!(handler["args"][0].as_str(), Some("hook" | "build")))
}

/// Whether a handler is a shell line of the user's own that runs press.
pub fn is_press_line(handler: &Value) -> bool {
    let line = handler["command"].as_str().filter(|_| handler["args"].is_null());
    line.is_some_and(|line| {
        let words: Vec<&str> =
            line.split_whitespace().map(|word| word.trim_matches(['"', '\'', ';', ')'])).collect();
        words.windows(2).any(|pair| file_name(pair[0]) == "press" && matches!(pair[1], "hook" | "build"))
    })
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
        let hooks: Value = HOOKS.iter().map(|hook| (hook.event, json!([hook.group("press")]))).collect();
        assert_eq!(read("hooks/hooks.json"), json!({"hooks": hooks}));
        assert_eq!(read(".claude-plugin/plugin.json")["version"], env!("CARGO_PKG_VERSION"));
    }
}
