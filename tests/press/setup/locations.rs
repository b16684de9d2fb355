//! Set-up: which settings files and store press uses, and how it is switched off.

use serde_json::json;

use crate::sandbox::{Sandbox, pip_log};

const LOCAL: &str = ".claude/settings.local.json";
const SHARED: &str = ".claude/settings.json";

fn env(variables: serde_json::Value) -> String {
    json!({"env": variables}).to_string()
}

#[test]
fn with_no_arguments_press_answers_a_payload_and_otherwise_gives_its_usage() {
    let sandbox = Sandbox::new();
    let bare = |input: &[u8]| sandbox.start(&[], input).wait_with_output().unwrap();
    assert_eq!(Sandbox::reply_of(bare(&sandbox.payload("UserPromptSubmit", json!({"prompt": "hi"})))), None);
    let call = json!({"tool_name": "Bash", "tool_input": {"command": "pip install x"}, "tool_response": {"stdout": pip_log()}});
    assert!(Sandbox::reply_of(bare(&sandbox.payload("PostToolUse", call))).is_some());
    let usage = bare(b"");
    assert!(usage.status.code() == Some(2) && String::from_utf8(usage.stderr).unwrap().contains("Usage:"));
}

#[test]
fn off_means_off_however_it_is_spelt() {
    for value in ["0", "off", "OFF", "false", "no"] {
        let sandbox = Sandbox::new().set("PRESS", value);
        assert!(sandbox.bash("pip install x", &pip_log()).is_none() && !sandbox.store.exists());
    }
    assert!(Sandbox::skeletons().set("PRESS_SKELETON", "true").read("big.py").is_some());
    assert!(
        Sandbox::new().set("PRESS", "maybe").finding("variables").unwrap_err().contains("neither on nor off")
    );
}

#[test]
fn a_command_line_can_switch_press_off_for_itself() {
    let sandbox = Sandbox::new();
    for command in [
        "PRESS=0 pip install x",
        "env PRESS=off pip install x",
        "export PRESS='0'; pip install x",
        "$env:PRESS = 0; pip install x",
    ] {
        assert_eq!(sandbox.bash(command, &pip_log()), None, "{command}");
    }
    assert!(
        !sandbox.is_stored("Collecting")
            && sandbox.error(&["last"]).contains("PRESS=0 is on the command line")
    );
    assert!(sandbox.bash("CYPRESS=0 PRESS=1 pip install x", &pip_log()).is_some());
}

#[test]
fn in_a_subfolder_the_shared_file_is_its_own_and_the_local_one_the_roots() {
    let mut sandbox = Sandbox::committed(&[("web/a.py", "x = 1")]);
    sandbox.press(&["init", "--project"]);
    sandbox.project.push("web");
    assert_eq!(sandbox.finding("hooks").unwrap_err(), "not registered. Run `press init`");
    sandbox.press(&["init", "--project"]);
    assert!(sandbox.finding("hooks").unwrap().ends_with("project/web/.claude/settings.json"));
    sandbox.press(&["uninstall"]);
    sandbox.press(&["init"]);
    assert!(sandbox.finding("hooks").unwrap().ends_with("project/.claude/settings.local.json"));
    assert!(!sandbox.project.join(".claude").exists() && !sandbox.project.join("..").join(SHARED).exists());
}

#[test]
fn in_a_worktree_the_local_file_is_the_main_checkouts() {
    let mut sandbox = Sandbox::committed(&[("a.py", "x = 1")]);
    sandbox.git("worktree add -q ../tree");
    sandbox.project.set_file_name("tree");
    sandbox.press(&["init"]);
    assert!(sandbox.finding("hooks").unwrap().ends_with("project/.claude/settings.local.json"));
}

#[test]
fn git_does_not_stage_the_local_file() {
    let sandbox = Sandbox::committed(&[("a.py", "x = 1")]);
    sandbox.write(".git/info/exclude", "mine");
    sandbox.press(&["init"]);
    sandbox.press(&["init", "--skeleton"]);
    assert_eq!(sandbox.shell("git add -A; git status --short").stdout, b"");
    sandbox.press(&["uninstall"]);
    assert_eq!(sandbox.text(".git/info/exclude"), "mine");
}

#[test]
fn the_narrowest_settings_win_over_the_shell_and_each_other() {
    let sandbox = Sandbox::with(&[("../home/.claude/settings.json", &env(json!({"PRESS": false})))]);
    assert!(
        sandbox
            .finding("variables")
            .unwrap_err()
            .contains("home/.claude/settings.json switches the hook off")
    );
    sandbox.write(SHARED, env(json!({"PRESS": 1, "PRESS_MIN_BYTES": "lots"})));
    assert!(sandbox.finding("variables").unwrap_err().contains("PRESS_MIN_BYTES must be"));
    sandbox.write(LOCAL, env(json!({"PRESS_MIN_BYTES": 9})));
    assert_eq!(sandbox.set("PRESS", "0").finding("variables").unwrap(), "valid");
}

#[test]
fn the_store_that_the_settings_name_is_the_one_that_is_read_and_purged() {
    let sandbox = Sandbox::new();
    let real = sandbox.home.join("elsewhere");
    sandbox.write(LOCAL, env(json!({"PRESS_STORE_DIR": real})));
    sandbox.press(&["init"]);
    assert!(sandbox.finding("store").unwrap().ends_with("elsewhere"));
    let hooked = sandbox.set("PRESS_STORE_DIR", real.to_str().unwrap());
    hooked.bash("echo hi", "hi");
    assert_eq!(hooked.shell("unset PRESS_STORE_DIR; press last").stdout, b"hi");
    assert!(hooked.shell("unset PRESS_STORE_DIR; press uninstall --purge").status.success());
    assert!(!real.exists() && hooked.text(LOCAL) == env(json!({"PRESS_STORE_DIR": real})));
}

#[test]
fn from_a_subfolder_purge_deletes_the_projects_store_and_no_other() {
    let mut sandbox = Sandbox::with(&[("web/a.py", "x = 1")]);
    sandbox.press(&["build"]);
    let real = sandbox.home.join("elsewhere");
    sandbox.write(SHARED, env(json!({"PRESS_STORE_DIR": real})));
    sandbox.press(&["init"]);
    sandbox.project.push("web");
    sandbox.press(&["uninstall", "--purge"]);
    assert!(!real.exists() && sandbox.store.join("format").exists());
}

#[test]
fn init_says_when_git_tracks_the_local_file() {
    let output = Sandbox::committed(&[(LOCAL, "{}")]).output(&["init"]);
    assert!(output.status.success() && String::from_utf8(output.stderr).unwrap().contains("git rm --cached"));
}

#[test]
fn powershell_is_a_shell_like_bash() {
    let sandbox = Sandbox::new().set("CLAUDE_CODE_USE_POWERSHELL_TOOL", "1");
    let call = |command: &str| {
        sandbox.result("PowerShell", json!({"command": command}), json!({"stdout": pip_log()}))
    };
    assert!(
        call(r".\.venv\Scripts\pip.exe install x").unwrap()["stdout"]
            .as_str()
            .unwrap()
            .starts_with("… 80 lines")
    );
    assert_eq!(call("pip install x; Get-Content log"), None);
    sandbox.hook(
        "PostToolUseFailure",
        json!({"tool_name": "PowerShell", "tool_input": {"command": "x"}, "error": "no"}),
    );
    assert_eq!(sandbox.press(&["last"]), "no");
    sandbox.press(&["init"]);
    assert!(sandbox.text(LOCAL).contains("PowerShell(press show *)"));
    sandbox.press(&["uninstall"]);
    assert!(!sandbox.project.join(".claude").exists());
}

#[test]
fn outside_git_last_remembers_after_a_change_of_folder() {
    let sandbox = Sandbox::with(&[("deep/er/a.txt", "")]);
    std::fs::remove_dir(sandbox.project.join(".git")).unwrap();
    let start = sandbox.project.to_str().unwrap().to_owned();
    let sandbox = sandbox.set("CLAUDE_PROJECT_DIR", &start);
    sandbox.bash("echo hi", "hi");
    assert_eq!(sandbox.shell("unset CLAUDE_PROJECT_DIR; cd deep/er; press last").stdout, b"hi");

    let above = sandbox.project.parent().unwrap().to_str().unwrap().to_owned();
    let sandbox = sandbox.set("CLAUDE_PROJECT_DIR", &above);
    sandbox.bash("echo other", "another session's");
    assert_eq!(sandbox.shell("unset CLAUDE_PROJECT_DIR; press last").stdout, b"hi");
}
