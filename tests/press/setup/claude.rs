use serde_json::{Value, json};

use crate::sandbox::{Sandbox, files_in};

const LOCAL: &str = ".claude/settings.local.json";

fn parsed(sandbox: &Sandbox, path: &str) -> Value {
    serde_json::from_str(sandbox.text(path).trim_start_matches('\u{feff}')).unwrap()
}

#[test]
fn init_registers_once_and_uninstall_leaves_nothing() {
    let sandbox = Sandbox::new();
    sandbox.press(&["init", "--skeleton"]);
    let (first, settings) = (sandbox.text(LOCAL), parsed(&sandbox, LOCAL));
    assert_eq!(
        settings["hooks"],
        serde_json::from_str::<Value>(include_str!("../../../hooks/hooks.json")).unwrap()["hooks"]
    );
    let allowed = "show *,last *,last,source *,explore *,uses *,impact *,impact,find *,callers *,callees *,map *,map,routes *,routes";
    let rules: Vec<String> = allowed.split(',').map(|words| format!("Bash(press {words})")).collect();
    assert_eq!(settings["permissions"], json!({"allow": rules}));
    assert_eq!(settings["env"], json!({"PRESS_SKELETON": "1", "PRESS_GUIDE": "1"}));

    assert!(sandbox.press(&["init"]).contains("already"));
    assert_eq!(sandbox.text(LOCAL), first);
    sandbox.press(&["uninstall", "--purge"]);
    assert!(!sandbox.project.join(".claude").exists() && !sandbox.store.exists());
}

#[test]
fn uninstall_restores_every_byte() {
    let own = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "compress hook"}]}], "PostToolUse": []},
        "permissions": {"allow": ["Bash(press show *)"], "deny": []}, "env": {"PRESS_SKELETON": "0", "PRESS_GUIDE": "0"}, "n": 1.10}"#;
    let pretty = serde_json::to_string_pretty(&serde_json::from_str::<Value>(own).unwrap()).unwrap();
    for original in [
        own.into(),
        "{}".into(),
        format!("\u{feff}{}\r\n", pretty.replace('\n', "\r\n")),
        pretty.replace("  ", "\t"),
    ] {
        let sandbox = Sandbox::with(&[(LOCAL, &original)]);
        sandbox.press(&["init", "--skeleton"]);
        assert_eq!(parsed(&sandbox, LOCAL)["env"]["PRESS_SKELETON"], "1");
        assert!(!original.contains('\r') || !sandbox.text(LOCAL).replace("\r\n", "").contains('\n'));
        sandbox.press(&["uninstall"]);
        assert_eq!(sandbox.text(LOCAL), original);
    }
}

#[test]
fn uninstall_keeps_what_was_added_since() {
    let sandbox = Sandbox::new();
    sandbox.press(&["init"]);
    let mut settings = parsed(&sandbox, LOCAL);
    settings["permissions"]["allow"].as_array_mut().unwrap().push(json!("Bash(ls)"));
    settings["hooks"]["Stop"][0]["hooks"].as_array_mut().unwrap().push(json!({"command": "say done"}));
    sandbox.write(LOCAL, settings.to_string());
    sandbox.press(&["uninstall"]);
    assert_eq!(
        parsed(&sandbox, LOCAL),
        json!({"hooks": {"Stop": [{"hooks": [{"command": "say done"}]}]}, "permissions": {"allow": ["Bash(ls)"]}})
    );
}

#[test]
fn a_file_that_cannot_be_understood_is_refused() {
    for original in ["{\"a\": 1,}", "[]", "{\"hooks\": []}", "{\"permissions\": {\"allow\": \"x\"}}"] {
        let sandbox = Sandbox::with(&[(LOCAL, original)]);
        let output = sandbox.output(&["init"]);
        assert!(
            !output.status.success() && String::from_utf8(output.stderr).unwrap().contains("left as it is")
        );
        assert_eq!(sandbox.text(LOCAL), original);
    }
}

#[cfg(unix)]
#[test]
fn a_symlink_stays_one() {
    let sandbox = Sandbox::with(&[("dotfiles/claude.json", "{}\n")]);
    assert!(
        sandbox
            .shell("mkdir .claude; ln -s ../dotfiles/claude.json .claude/settings.json; press init --project")
            .status
            .success()
    );
    assert!(
        sandbox.project.join(".claude/settings.json").is_symlink()
            && sandbox.text("dotfiles/claude.json").contains("PostToolUse")
    );
}

#[test]
fn a_shell_line_of_the_users_own_that_runs_press_is_neither_doubled_nor_removed() {
    let original =
        json!({"hooks": {"PostToolUse": [{"hooks": [{"command": "audit.sh && /opt/press hook"}]}]}});
    let sandbox = Sandbox::with(&[(LOCAL, &original.to_string())]);
    sandbox.press(&["init"]);
    assert_eq!(parsed(&sandbox, LOCAL)["hooks"]["PostToolUse"], original["hooks"]["PostToolUse"]);
    sandbox.press(&["uninstall"]);
    assert_eq!(parsed(&sandbox, LOCAL), original);
}

#[test]
fn uninstall_goes_on_past_a_file_that_does_not_parse() {
    let sandbox = Sandbox::with(&[(LOCAL, "{")]);
    sandbox.press(&["init", "--user"]);
    let output = sandbox.output(&["uninstall"]);
    assert!(!output.status.success() && String::from_utf8(output.stderr).unwrap().contains("cannot parse"));
    assert_eq!((files_in(&sandbox.home), sandbox.text(LOCAL).as_str()), (vec![], "{"));
}

#[cfg(unix)]
#[test]
fn a_new_settings_file_follows_the_umask() {
    let output = Sandbox::new().shell("umask 022; press init --project >&2; ls -l .claude/settings.json");
    assert!(output.stdout.starts_with(b"-rw-r--r--"), "{output:?}");
}

#[test]
fn purge_spares_what_is_not_presss() {
    let sandbox = Sandbox::with(&[("../store/mine.txt", "keep")]);
    sandbox.press(&["init", "--user"]);
    assert!(sandbox.home.join(".claude/settings.json").exists());
    sandbox.press(&["uninstall", "--purge"]);
    assert_eq!(
        (files_in(&sandbox.store), files_in(&sandbox.home)),
        (vec![sandbox.store.join("mine.txt")], vec![])
    );
}

#[test]
fn doctor_finds_each_fault() {
    let sandbox = Sandbox::with(&[("a.py", "x = 1\n")]);
    let faults = || {
        let output = String::from_utf8(sandbox.output(&["doctor", "--json"]).stdout).unwrap();
        let rows = output.lines().map(|row| serde_json::from_str::<Value>(row).unwrap());
        rows.filter(|row| row["ok"] == false)
            .map(|row| row["check"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(faults(), ["hooks", "allow rules", "index"]);
    sandbox.press(&["init"]);
    assert!(!sandbox.press(&["doctor"]).contains("FAULT"));

    sandbox.press(&["init", "--user"]);
    sandbox.write("a.py", "x = 2\n");
    sandbox.bash("pip install x", &crate::sandbox::pip_log()).unwrap();
    sandbox.deliver("the original after all");
    sandbox.end_turn();
    assert_eq!(faults(), ["hooks", "index", "host"]);
    assert_eq!(sandbox.rows(&["stats", "--json"])[0]["net_tokens"], 0);
}
