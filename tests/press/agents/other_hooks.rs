//! Where another hook is given a result, press neither replaces nor saves it.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, pip_log};

const SHARED: &str = ".claude/settings.json";
const REASON: &str = "another hook may take something out of it";

fn hooks(matcher: &str, handler: Value) -> String {
    json!({"hooks": {"PostToolUse": [{"matcher": matcher, "hooks": [handler]}]}}).to_string()
}

fn masking(matcher: &str) -> String {
    hooks(matcher, json!({"type": "command", "command": "./mask-customers"}))
}

#[track_caller]
fn is_left_alone(sandbox: &Sandbox) -> bool {
    let view = sandbox.bash("pip install x", &format!("{}\ncustomer_name", pip_log()));
    assert_eq!(view.is_some(), sandbox.is_stored("customer_name"));
    assert!(view.is_some() || sandbox.last_reason() == REASON, "{}", sandbox.last_reason());
    view.is_none()
}

#[test]
fn a_hook_counts_for_the_tools_that_it_matches() {
    for (matcher, matches) in [
        ("Bash", true),
        ("", true),
        ("*", true),
        ("Read|Bash", true),
        ("Read, Bash", true),
        ("^Ba.*", true),
        ("^(?!Edit)", true),
        ("Edit|Write", false),
        ("Write(*.ts)|Edit(*.ts)", false),
        ("Read", false),
        ("mcp__.*", false),
    ] {
        assert_eq!(is_left_alone(&Sandbox::with(&[(SHARED, &masking(matcher))])), matches, "{matcher}");
    }
}

#[test]
fn a_hook_does_not_count_if_it_is_press_runs_in_the_background_or_is_for_other_calls() {
    for (handler, counts) in [
        (json!({"command": "/opt/bin/press", "args": ["hook"]}), false),
        (json!({"command": "command -v press >/dev/null && press hook || true"}), false),
        (json!({"command": "./notify", "async": true}), false),
        (json!({"command": "./lint", "if": "Bash(git commit *)"}), false),
        (json!({"command": "./lint", "if": "Edit(*.py)"}), false),
        (json!({"command": "./mask", "if": "Bash(pip *)"}), true),
        (json!({"command": "./mask", "if": "Bash(*install*)"}), true),
        (json!({"command": "press hook | ./mask"}), true),
        (json!({"command": "./mask; press hook"}), true),
        (json!({"command": "./compress hook"}), true),
        (json!({"type": "http", "url": "http://localhost:9/mask"}), true),
    ] {
        assert_eq!(
            is_left_alone(&Sandbox::with(&[(SHARED, &hooks("", handler.clone()))])),
            counts,
            "{handler}"
        );
    }
}

#[test]
fn a_hook_is_found_in_any_settings_file_plugin_skill_or_subagent() {
    let header = |matcher: &str| {
        format!(
            "---\nname: a\nhooks:\n  PostToolUse:\n    - matcher: \"{matcher}\"\n      hooks:\n        - command: ./mask\n---\nText.\n"
        )
    };
    let inline =
        json!({"name": "mask", "hooks": serde_json::from_str::<Value>(&masking("Bash")).unwrap()["hooks"]});
    for (file, text, counts) in [
        (".claude/settings.local.json", masking("Bash"), true),
        ("../home/.claude/settings.json", masking("Bash"), true),
        ("../home/.claude/remote-settings.json", masking("Bash"), true),
        ("../home/on/hooks/hooks.json", masking("Bash"), true),
        ("../home/on/hooks/hooks.json", r#"{"modules": ["./register.js"]}"#.into(), true),
        ("../home/on/.claude-plugin/plugin.json", inline.to_string(), true),
        ("../home/on/hooks/hooks.json", masking("Edit|Write"), false),
        ("../home/off/hooks/hooks.json", masking("Bash"), false),
        (".claude/skills/audit/SKILL.md", header("Bash"), true),
        ("../home/.claude/agents/auditor.md", header("Bash"), true),
        ("../home/.claude/agents/team/support.md", header("Bash"), true),
        (".claude/commands/team/support.md", header("Bash"), true),
        (".claude/agents/writer.md", header("Edit|Write"), false),
    ] {
        let sandbox = Sandbox::with(&[
            (file, &text),
            (SHARED, r#"{"enabledPlugins": {"on@m": true, "off@m": false}}"#),
        ]);
        let copy = |name: &str| json!([{"installPath": sandbox.home.join(name)}]);
        let installed = json!({"version": 2, "plugins": {"on@m": copy("on"), "off@m": copy("off")}});
        sandbox.write("../home/.claude/plugins/installed_plugins.json", installed.to_string());
        assert_eq!(is_left_alone(&sandbox), counts, "{file}: {text}");
    }
}

#[cfg(unix)]
#[test]
fn a_hook_is_found_on_the_clients_command_line() {
    let (settings, agents) = (masking("Bash"), format!("{{\"auditor\": {}}}", masking("Bash")));
    for flags in [
        ["--settings", &settings],
        ["--plugin-dir", "mask"],
        ["--plugin-dir", "a.zip"],
        ["--agents", &agents],
        ["--add-dir", "../lib"],
    ] {
        let skill = format!("---\n{settings}\n---\n");
        let mut sandbox = Sandbox::with(&[
            ("mask/hooks/hooks.json", &settings),
            ("../lib/.claude/skills/a/SKILL.md", &skill),
        ]);
        let _client = crate::agents::claude::sessions::start(&mut sandbox, "", &flags);
        assert!(is_left_alone(&sandbox), "{flags:?}");
    }
}

#[test]
fn a_read_gets_no_skeleton_and_is_not_saved() {
    let sandbox = Sandbox::skeletons();
    sandbox.write(SHARED, masking("Read"));
    assert!(sandbox.read("big.py").is_none() && !sandbox.is_stored("task_7"));
    assert!(!is_left_alone(&sandbox));
}

#[test]
fn press_run_is_a_command_of_the_hosts_shell() {
    let sandbox =
        Sandbox::with(&[(SHARED, &masking("Bash")), ("pip", "#!/bin/sh\ncat log\n"), ("log", &pip_log())]);
    assert_eq!(
        sandbox.shell("chmod +x pip; CLAUDECODE=1 press run -- ./pip install x").stdout,
        pip_log().as_bytes()
    );
    assert!(!sandbox.is_stored("Collecting"));
    assert!(sandbox.shell("press run -- ./pip install x").stdout.starts_with("… 80 lines".as_bytes()));
}

#[test]
fn doctor_and_init_name_the_hook_and_the_variable_that_turns_views_back_on() {
    let sandbox = Sandbox::with(&[(SHARED, &masking("Bash"))]);
    let warning = String::from_utf8(sandbox.output(&["init"]).stderr).unwrap();
    for text in [warning, sandbox.finding("other hooks").unwrap()] {
        assert!(text.contains("`./mask-customers` in") && text.contains("PRESS_HARMLESS_HOOKS"), "{text}");
    }
    assert!(!sandbox.press(&["doctor"]).contains("FAULT"));

    for (value, is_harmless) in
        [("1", true), ("notify, mask-customers", true), ("notify", false), ("0", false)]
    {
        let sandbox = Sandbox::with(&[(SHARED, &masking("Bash"))]).set("PRESS_HARMLESS_HOOKS", value);
        assert_eq!(is_left_alone(&sandbox), !is_harmless, "{value}");
    }
    let formatting = Sandbox::with(&[(SHARED, &masking("Edit|Write"))]);
    assert_eq!(formatting.finding("other hooks").unwrap(), "none on these results");
}
