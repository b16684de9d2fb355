//! `init` turns the guide on and off, and `doctor` checks it.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, fixture};

const LOCAL: &str = ".claude/settings.local.json";

fn without_guide() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.press(&["init", "--no-guide"]);
    sandbox
}

#[test]
fn no_guide_leaves_out_the_variable_and_its_rules() {
    let settings: Value = serde_json::from_str(&without_guide().text(LOCAL)).unwrap();
    let recalls = ["Bash(press show *)", "Bash(press last *)", "Bash(press last)"];
    assert_eq!(settings["permissions"]["allow"], json!(recalls));
    assert!(settings["env"].is_null());
    assert!(settings["hooks"]["SubagentStart"].is_null());
}

#[test]
fn no_guide_takes_back_what_an_earlier_init_added() {
    let sandbox = Sandbox::new();
    sandbox.press(&["init"]);
    sandbox.press(&["init", "--no-guide"]);
    assert_eq!(sandbox.text(LOCAL), without_guide().text(LOCAL));
    assert!(sandbox.finding("guide").is_ok());

    sandbox.press(&["uninstall"]);
    assert!(!sandbox.project.join(".claude").exists());
}

#[test]
fn no_guide_says_when_another_file_keeps_it_on() {
    let sandbox = Sandbox::new();
    sandbox.press(&["init", "--project"]);
    let warning = sandbox.warnings(&["init", "--no-guide"]);
    assert!(warning.contains(".claude/settings.json sets PRESS_GUIDE=1"), "{warning}");
}

#[test]
fn a_set_up_from_release_1_is_sound_and_init_adds_the_guide() {
    let sandbox =
        Sandbox::with(&[(LOCAL, &std::fs::read_to_string(fixture("settings/release-1.json")).unwrap())]);
    sandbox.press(&["build"]);
    assert!(sandbox.press(&["doctor"]).contains("off, so the agent is not told"));
    sandbox.press(&["init"]);
    assert!(sandbox.press(&["doctor"]).contains("on, and the queries are allowed"));
}

/// What `doctor` says of the guide after one replacement in the settings that `init` wrote.
fn fault_after_replacing(old: &str, new: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.press(&["init"]);
    sandbox.write(LOCAL, sandbox.text(LOCAL).replace(old, new));
    sandbox.finding("guide").unwrap_err()
}

#[test]
fn doctor_wants_the_guide_its_rules_and_its_hooks_together() {
    assert_snapshot!(fault_after_replacing("Bash(press uses *)", "Bash(ls)"), @"on, but each query would ask for permission. Run `press init`, or add to permissions.allow: Bash(press uses *)");
    assert_snapshot!(fault_after_replacing("PRESS_GUIDE", "OTHER"), @"the queries are allowed, but PRESS_GUIDE is not set, so the agent never hears of them. Run `press init`, or set it to 0");
    assert_snapshot!(fault_after_replacing("SubagentStart", "SubagentStop"), @"on, but no hook gives it at SubagentStart. Run `press init`");
}

#[test]
fn beside_the_plugin_init_adds_no_hooks() {
    let sandbox =
        Sandbox::with(&[("../home/.claude/settings.json", r#"{"enabledPlugins": {"press@press": true}}"#)]);
    sandbox.press(&["init"]);
    assert!(!sandbox.text(LOCAL).contains("hooks") && !sandbox.press(&["doctor"]).contains("FAULT"));
    assert_eq!(sandbox.finding("guide").unwrap(), "on, and the queries are allowed");
    sandbox.press(&["uninstall"]);
    assert!(!sandbox.project.join(".claude").exists());
}
