//! What holds for one run of Claude Code: its folders and its flags. A sleeping process stands in for the client.
#![cfg(unix)]

use std::process::Child;

use serde_json::json;

use crate::agents::claude::read_rules::{QUERIES, rules};
use crate::sandbox::Sandbox;

/// Ends with the test.
pub struct Client(Child);

impl Drop for Client {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

/// Each later command and hook is a part of a session that started in `folder`, with these flags.
pub fn start(sandbox: &mut Sandbox, folder: &str, flags: &[&str]) -> Client {
    sandbox.project.push(folder);
    let mut client =
        sandbox.command("sh").args(["-c", "echo; read line", "claude"]).args(flags).spawn().unwrap();
    std::io::Read::read_exact(client.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    sandbox.variables.extend([
        ("CLAUDECODE", "1".into()),
        ("CLAUDE_PID", client.id().to_string()),
        ("CLAUDE_CODE_SESSION_ID", sandbox.session.into()),
    ]);
    Client(client)
}

fn project() -> Sandbox {
    let function = |name: &str| format!("def {name}():\n    return 'in_{name}'\n");
    Sandbox::committed(&[
        ("web/page.py", &function("page")),
        ("web/inner/part.py", &function("part")),
        ("deals/plan.py", &function("plan")),
        ("website/site.py", &function("site")),
    ])
}

/// Those of the project's functions that a line prints, when it ends in a query for all of them.
fn shown_after(sandbox: &Sandbox, line: &str) -> Vec<&'static str> {
    let text =
        String::from_utf8(sandbox.shell(&format!("{line} press source page part plan site")).stdout).unwrap();
    ["page", "part", "plan", "site"].into_iter().filter(|name| text.contains(&format!("in_{name}"))).collect()
}

fn shown(sandbox: &Sandbox) -> Vec<&'static str> {
    shown_after(sandbox, "")
}

#[test]
fn a_session_gets_only_its_own_folder_from_wherever_it_asks_and_a_person_gets_all() {
    let mut sandbox = project();
    assert_eq!(shown_after(&sandbox, "cd web;"), ["page", "part", "plan", "site"]);
    let _client = start(&mut sandbox, "web", &[]);
    for line in ["", "cd inner;", "cd ..;", "cd ../deals;"] {
        assert_eq!(shown_after(&sandbox, line), ["page", "part"], "{line}");
    }
    let note = "[press: 2 results withheld as outside this session's folders]\n";
    assert!(sandbox.press(&["source", "page", "plan", "site"]).ends_with(note));
}

#[test]
fn no_query_prints_what_lies_outside() {
    let mut sandbox = crate::agents::claude::read_rules::project();
    sandbox.git("mv app.py secret/../lib.py && mkdir web && git mv lib.py web/app.py");
    sandbox
        .write("secret/__init__.py", sandbox.text("secret/__init__.py").replace("from app", "from web.app"));
    let _client = start(&mut sandbox, "web", &[]);
    for query in QUERIES {
        let text = crate::agents::claude::read_rules::printed(&sandbox, query);
        assert!(!text.contains("classified") && !text.contains("secret/"), "{query:?}: {text}");
        assert!(text.contains("outside this session's folders"), "{query:?}: {text}");
    }
}

#[test]
fn without_the_clients_process_a_command_keeps_to_its_working_directory() {
    assert_eq!(shown_after(&project().set("CLAUDECODE", "1"), "cd web;"), ["page", "part"]);
}

#[test]
fn folders_are_added_by_flags_and_by_the_settings_that_the_client_obeys() {
    let adding = json!({"permissions": {"additionalDirectories": ["../deals"]}}).to_string();
    for (file, flags, is_added) in [
        ("unread.json", &["--add-dir", "inner", "../deals", "--verbose"][..], true),
        ("unread.json", &["--add-dir=../deals"], true),
        ("unread.json", &["--settings", &adding], true),
        ("unread.json", &["--", "--add-dir", "../deals"], false),
        ("web/given.json", &["--settings", "given.json"], true),
        ("../home/.claude/settings.json", &[], true),
        ("../home/.claude/settings.json", &["--setting-sources", "project,local"], false),
        ("../home/.claude/settings.json", &["--setting-sources", ""], false),
        (".claude/settings.local.json", &[], true),
        (".claude/settings.json", &[], false),
        ("web/.claude/settings.json", &[], false),
    ] {
        let mut sandbox = project();
        sandbox.write(file, &adding);
        let _client = start(&mut sandbox, "web", flags);
        assert_eq!(shown(&sandbox).contains(&"plan"), is_added, "{file} {flags:?}");
    }
}

#[test]
fn a_repositorys_own_settings_add_a_folder_once_it_is_trusted() {
    let mut sandbox = project();
    sandbox.write("web/.claude/settings.json", r#"{"permissions": {"additionalDirectories": ["../deals"]}}"#);
    let trusted = json!({"projects": {sandbox.project.to_str().unwrap(): {"hasTrustDialogAccepted": true}}});
    sandbox.write("../home/.claude.json", trusted.to_string());
    let _client = start(&mut sandbox, "web", &[]);
    assert_eq!(shown(&sandbox), ["page", "part", "plan"]);
}

#[test]
fn a_folder_that_is_added_later_holds_for_that_client_alone() {
    let mut sandbox = project();
    let (root, _client) = (sandbox.project.clone(), start(&mut sandbox, "web", &[]));
    sandbox.hook("DirectoryAdded", json!({"directory": root.join("deals"), "source": "slash_command"}));
    sandbox.prompt("Go on.");
    assert_eq!(shown(&sandbox), ["page", "part", "plan"]);
    let _resumed = start(&mut sandbox, "", &[]);
    assert_eq!(shown(&sandbox), ["page", "part"]);
}

#[test]
fn rules_on_the_command_line_hold() {
    let (inline, anchored) = (rules("deny", &["./deals/**"]), rules("ask", &["/plan.py"]));
    for flags in [
        &["--disallowedTools", "Read(./deals/**)"][..],
        &["--disallowed-tools", "Edit", "Bash(git push *),Read(/deals/**) WebFetch", "-p"],
        &["--disallowedTools=Read(./deals/**)"],
        &["--settings", &inline],
        &["--settings", "deals/given.json"],
    ] {
        let mut sandbox = project();
        sandbox.write("deals/given.json", &anchored);
        let _client = start(&mut sandbox, "", flags);
        assert_eq!(shown(&sandbox), ["page", "part", "site"], "{flags:?}");
    }
}

#[test]
fn settings_on_the_command_line_that_cannot_be_read_again_stop_the_query() {
    for given in ["gone.json", "/dev/stdin", "{\"permissions\":"] {
        let mut sandbox = project();
        let _client = start(&mut sandbox, "", &["--settings", given]);
        let error = sandbox.error(&["source", "page"]);
        assert!(error.contains("nothing is shown") && error.contains("command line"), "{error}");
    }
}

#[test]
fn a_sandboxed_command_goes_by_what_the_hook_recorded_or_prints_nothing() {
    let mut sandbox = project();
    let settings =
        json!({"env": {"KEY": "made_up_value"}, "permissions": {"deny": ["Read(part.py)"]}}).to_string();
    let _client = start(&mut sandbox, "web", &["--add-dir", "../deals", "--settings", &settings]);
    let refusal = String::from_utf8(sandbox.shell("SANDBOX_RUNTIME=1 press source page").stderr).unwrap();
    assert!(refusal.contains("nothing is shown") && refusal.contains("cannot be seen"), "{refusal}");

    sandbox.prompt("Go on.");
    assert_eq!(shown_after(&sandbox, "SANDBOX_RUNTIME=1"), ["page", "plan"]);
    assert_eq!(shown_after(&sandbox, "SANDBOX_RUNTIME=1 CLAUDE_CODE_SESSION_ID=another"), [""; 0]);
    assert!(!sandbox.is_stored("made_up_value"));
}
