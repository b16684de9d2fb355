//! The hooks and allow rules that press needs in Claude Code. A test holds the plugin to the same hooks.

use crate::agents::claude::{PROFILE, SHELLS};
use crate::agents::settings::strict::Syntax;
use crate::setup::hooks::{Form, Hook, Job, Need, Registration};
use crate::util::text::file_name;
use crate::util::variables::Variables;

/// It gives the guide, records the command line, and sets the trap for failing commands.
pub const SESSION_START: Hook = Hook { need: Need::Optional, ..Hook::at("SessionStart") };
pub const SUBAGENT_START: Hook = Hook { need: Need::ForGuide, ..Hook::at("SubagentStart") };

pub const REGISTRATION: Registration = Registration {
    agent: PROFILE.id,
    syntax: Syntax::Json,
    form: Form::Exec,
    timeout: 10,
    hooks: &[
        Hook { job: Job::Build, ..Hook::at("SessionStart") },
        Hook::at("UserPromptSubmit"),
        Hook { tools: Some("Edit|Write"), ..Hook::at("PreToolUse") },
        Hook::at("PostToolUse"),
        Hook { tools: Some("Bash|PowerShell"), ..Hook::at("PostToolUseFailure") },
        Hook::at("PostToolBatch"),
        Hook { job: Job::Build, ..Hook::at("Stop") },
        SESSION_START,
        Hook { need: Need::Optional, ..Hook::at("DirectoryAdded") },
        SUBAGENT_START,
    ],
    containers: &[ALLOW_LIST, "/permissions", "/env"],
};
pub const ALLOW_LIST: &str = "/permissions/allow";

/// These commands only read the stash.
pub const RECALLS: [&str; 3] = ["show *", "last *", "last"];
/// These commands only read the index, and obey the user's Read rules.
pub const QUERIES: [&str; 12] = [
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
    "routes *",
    "routes",
];

/// The variable that release 0.2 set for `--failures`, to a script of its own. `init` and `uninstall` take that out.
pub const SHELL_PREFIX: &str = "CLAUDE_CODE_SHELL_PREFIX";

pub fn is_own_shell_prefix(prefix: &str) -> bool {
    file_name(prefix) == "press-shell"
}

/// The shell tools that Claude Code has with these variables.
pub fn shells(variables: &Variables) -> &'static [&'static str] {
    let has_powershell = variables.switch("CLAUDE_CODE_USE_POWERSHELL_TOOL").unwrap_or(cfg!(windows));
    if has_powershell { &SHELLS } else { &SHELLS[..1] }
}

/// The rules that allow some commands of press in each shell, such as `Bash(press show *)`.
pub fn allow_rules(commands: &[&str], shells: &[&str]) -> Vec<String> {
    let mut rules = Vec::new();
    for shell in shells {
        for command in commands {
            rules.push(format!("{shell}(press {command})"));
        }
    }
    rules
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde_json::{Value, json};

    use super::*;

    fn read(path: &str) -> Value {
        let bytes = std::fs::read(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        serde_json::from_slice(&bytes).unwrap()
    }

    #[test]
    fn the_plugin_registers_the_same_hooks_as_init() {
        let mut events: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
        for hook in REGISTRATION.hooks {
            events.entry(hook.event).or_default().push(REGISTRATION.group(hook, "press"));
        }
        assert_eq!(read("hooks/hooks.json"), json!({"hooks": events}));
    }

    #[test]
    fn the_plugin_has_the_version_of_the_package() {
        assert_eq!(read(".claude-plugin/plugin.json")["version"], env!("CARGO_PKG_VERSION"));
    }
}
