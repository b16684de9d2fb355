//! The read rules and the other hooks of Codex, Gemini CLI and OpenCode, as their settings files have them.

use serde_json::json;

use crate::agents::claude::read_rules::printed;
use crate::agents::wire::{codex, gemini, hook};
use crate::sandbox::{Sandbox, pip_log};

const KEYS: (&str, &str) = ("vault/keys.py", "def unlock():\n    return 42\n");
const POLICY: &str = "../home/.gemini/policies/own.toml";

fn is_withheld(variable: &'static str, files: &[(&str, &str)]) -> bool {
    let sandbox = Sandbox::with(&[&[KEYS, ("open.py", "free = 1\n")], files].concat()).set(variable, "1");
    let text = printed(&sandbox, &["source", "unlock", "free"]);
    assert!(text.contains("free = 1") && text.contains("return 42") != text.contains("withheld"), "{text}");
    text.contains("withheld")
}

fn policy(decision: &str, priority: u32, more: &str) -> String {
    format!("[[rule]]\ntoolName = 'read_file'\ndecision = '{decision}'\npriority = {priority}\n{more}\n")
}

#[test]
fn geminis_lists_of_ignore_files_are_united() {
    let naming =
        |name: &str| json!({"context": {"fileFiltering": {"customIgnoreFilePaths": [name]}}}).to_string();
    let (users, projects) = (naming(".userignore"), naming(".teamignore"));
    for name in [".userignore", ".teamignore"] {
        let files = [
            ("../home/.gemini/settings.json", &users[..]),
            (".gemini/settings.json", &projects),
            (name, "vault/"),
        ];
        assert!(is_withheld("GEMINI_CLI", &files), "{name}");
    }
}

#[test]
fn gemini_does_not_read_a_tracked_file_that_git_ignores() {
    let sandbox = Sandbox::committed(&[KEYS]).set("GEMINI_CLI", "1");
    sandbox.write(".gitignore", "vault/\n");
    assert!(printed(&sandbox, &["source", "unlock"]).contains("withheld as named in .gitignore"));
    sandbox.write(".gemini/settings.json", r#"{"context": {"fileFiltering": {"respectGitIgnore": false}}}"#);
    assert!(printed(&sandbox, &["source", "unlock"]).contains("return 42"));
}

#[test]
fn an_odd_line_of_an_ignore_file_stops_neither_the_query_nor_the_other_lines() {
    for lines in ["[\n{a\nvault/\n", "\u{feff}vault\r\n", "vault/[!x]eys.py"] {
        assert!(is_withheld("GEMINI_CLI", &[(".geminiignore", lines)]), "{lines}");
    }
    assert!(!is_withheld("GEMINI_CLI", &[(".geminiignore", "#vault\n{vault,x}\n")]));
}

#[test]
fn geminis_policies_hold_by_their_priority() {
    let (on_vault, on_keys) = ("argsPattern = 'vault/'", r#"argsPattern = '"file_path":".*keys\.py"'"#);
    for (rules, expected) in [
        (policy("deny", 100, on_vault), true),
        (policy("ask_user", 100, r#"argsPattern = '{\x00"file_path":"vault/'"#), true),
        (policy("deny", 100, on_vault).replace("'read_file'", "['glob', '*']"), true),
        (policy("deny", 100, on_vault) + &policy("allow", 50, on_keys), true),
        (policy("deny", 100, on_vault) + &policy("allow", 200, on_keys), false),
        (policy("deny", 100, on_vault) + &policy("allow", 200, "modes = ['yolo']"), true),
        (policy("deny", 100, on_vault) + &policy("deny", 100, "argsPattern = '(?=a'"), true),
        (policy("deny", 100, on_vault).replace("read_file", "write_file"), false),
    ] {
        assert_eq!(is_withheld("GEMINI_CLI", &[(POLICY, &rules)]), expected, "{rules}");
    }
}

#[test]
fn where_gemini_may_not_read_a_view_no_result_is_replaced_and_doctor_says_so() {
    for (rules, is_sent) in
        [(policy("deny", 1, ""), false), (policy("deny", 1, "argsPattern = 'vault'"), true)]
    {
        let sandbox = Sandbox::with(&[(POLICY, &rules)]);
        sandbox.press(&["init", "--host", "gemini"]);
        assert_eq!(gemini(&sandbox, "pip install x", &pip_log(), "Exit Code: 1").is_some(), is_sent);
        assert_eq!(sandbox.finding("read tool").is_ok(), is_sent);
        assert!(sandbox.finding("self-test").is_ok());
    }
}

#[test]
fn codexs_deny_entries_hold_outside_its_sandbox_too() {
    for entries in [
        "[permissions.own.filesystem.':workspace_roots']\n'vault' = 'deny'\n'.' = 'write'",
        "[permissions.own.filesystem.':workspace_roots']\n'**/keys.py' = 'deny'",
        "[permissions.own.filesystem]\n':root' = 'read'\n'~/../project/vault/keys.py' = 'deny'",
    ] {
        assert!(is_withheld("CODEX_THREAD_ID", &[("../home/.codex/config.toml", entries)]), "{entries}");
    }
}

#[test]
fn without_its_plugin_opencodes_rules_are_read_from_its_settings() {
    for (config, expected) in [
        (json!({"permission": {"read": {"vault\\*": "deny"}}}), true),
        (json!({"agent": {"plan": {"permission": {"read": {"*.py": "ask", "open.py": "allow"}}}}}), true),
        (json!({"permission": {"edit": "deny", "read": "allow"}}), false),
    ] {
        assert_eq!(is_withheld("OPENCODE", &[("opencode.json", &config.to_string())]), expected, "{config}");
    }
}

#[test]
fn cursorignore_holds_for_the_commands_of_cursors_agent() {
    assert!(is_withheld("CURSOR_AGENT", &[(".cursorignore", "vault/")]));
    assert!(is_withheld("CURSOR_AGENT", &[("vault/.cursorignore", "keys.py")]));
    assert!(!is_withheld("UNRELATED", &[(".cursorignore", "vault/")]));
}

#[test]
fn another_hook_or_plugin_of_any_agent_keeps_press_off_a_result() {
    let listed = |event: &str, matcher: &str| {
        json!({"hooks": {event: [{"matcher": matcher, "hooks": [{"command": "./mask"}]}]}}).to_string()
    };
    let inline = "[[hooks.PostToolUse]]\n[[hooks.PostToolUse.hooks]]\ncommand = './mask'";
    let plugin = "export const A = async () => ({ 'tool.execute.after': mask })";
    for (host, file, text, counts) in [
        ("codex", "../home/.codex/hooks.json", listed("PostToolUse", "Bash"), true),
        ("codex", ".codex/config.toml", inline.into(), true),
        ("codex", "../home/.codex/hooks.json", listed("PostToolUse", "Edit|Write"), false),
        ("gemini", "../home/.gemini/settings.json", listed("AfterTool", "run_shell"), true),
        ("gemini", "../home/.gemini/extensions/a/hooks/hooks.json", listed("AfterTool", "*"), true),
        ("gemini", "../home/.gemini/settings.json", listed("BeforeTool", "read_file"), true),
        ("gemini", "../home/.gemini/settings.json", listed("AfterTool", "write_file|replace"), false),
        ("opencode", ".opencode/plugins/mask.js", plugin.into(), true),
        ("opencode", ".opencode/plugin/mask.ts", "export { A } from '../lib/mask'".into(), true),
        ("opencode", "opencode.jsonc", r#"{"plugin": ["opencode-mask"]}"#.into(), true),
        (
            "opencode",
            ".opencode/plugins/bell.js",
            "import fs from 'node:fs'\nexport const A = ring".into(),
            false,
        ),
    ] {
        let sandbox = Sandbox::with(&[(file, &text)]);
        sandbox.press(&["init", "--host", host]);
        let result = json!({"output": pip_log(), "metadata": {"exit": 0}});
        let call = json!({"event": "result", "tool": "bash", "args": {"command": "pip install x"}, "result": result});
        let is_replaced = match host {
            "codex" => codex(&sandbox, "call_1", "pip install x", &pip_log()).is_some(),
            "gemini" => gemini(&sandbox, "pip install x", &pip_log(), "Exit Code: 1").is_some(),
            _ => hook(&sandbox, host, call).is_some(),
        };
        assert_eq!([is_replaced, sandbox.is_stored("Collecting")], [!counts; 2], "{file}: {text}");
        assert_eq!(sandbox.finding("other hooks").unwrap().contains("mask"), counts, "{file}: {text}");
    }
}
