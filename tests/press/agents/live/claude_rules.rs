//! press and the real Claude Code agree on what the agent may read, and press undoes no other hook's work.

use serde_json::{Value, json};

use crate::agents::claude::read_rules::{self, rules};
use crate::agents::live::claude::{CURRENT, OLDER, bash, drive, subagent};
use crate::sandbox::{Sandbox, pip_log};

const ALLOW_BASH: [&str; 2] = ["--allowed-tools", "Bash"];
/// From the project's root.
const FILES: [&str; 5] =
    ["web/page.py", "web/secret/key.py", "secret/key.py", "deals/plan.py", "website/site.py"];

fn read(path: &str) -> Value {
    json!({"tool": "Read", "input": {"file_path": format!("${{PROJECT}}/{path}")}})
}

/// After a plain `init`, for a session that starts in `web/`.
fn project() -> Sandbox {
    let mut sandbox = Sandbox::committed(&FILES.map(|path| (path, "x = 'in the file'\n")));
    sandbox.press(&["init"]);
    sandbox.project.push("web");
    sandbox
}

/// The files that the client lets its model Read, which must be those that press prints in the same session.
#[track_caller]
fn readable(sandbox: &Sandbox, version: &str, flags: &[&str]) -> Vec<&'static str> {
    let reads = FILES.map(|path| read(&format!("../{path}")));
    let queries = FILES.map(|path| bash(&format!("press source {path}")));
    let sent = drive(sandbox, version, &[&["--"], flags].concat(), json!([reads, queries].concat()));
    let shown = |sent: &[String]| -> Vec<&str> {
        FILES.into_iter().zip(sent).filter(|(_, text)| text.contains("in the file")).map(|it| it.0).collect()
    };
    let (by_client, by_press) = sent.split_at(FILES.len());
    assert_eq!(shown(by_press), shown(by_client), "{flags:?}: {sent:#?}");
    shown(by_client)
}

#[test]
#[ignore = "needs the real client"]
fn both_keep_to_the_sessions_folders() {
    for version in [CURRENT, OLDER] {
        assert_eq!(readable(&project(), version, &[]), FILES[..2]);
    }
    assert!(readable(&project(), CURRENT, &["--add-dir", "../deals"]).contains(&"deals/plan.py"));
    for (file, is_added) in
        [("../../state/home/.claude/settings.json", true), (".claude/settings.json", false)]
    {
        let sandbox = project();
        sandbox.write(file, r#"{"permissions": {"additionalDirectories": ["../deals"]}}"#);
        assert_eq!(readable(&sandbox, CURRENT, &[]).contains(&"deals/plan.py"), is_added, "{file}");
    }
}

#[test]
#[ignore = "needs the real client"]
fn both_obey_the_rules_of_the_command_line_and_anchor_them_alike() {
    let (relative, anchored) = (rules("deny", &["./secret/key.py"]), rules("ask", &["/secret/**"]));
    for (file, flags, withheld) in [
        ("unread.json", &["--disallowedTools", "Read(/secret/**)"][..], "web/secret/key.py"),
        ("unread.json", &["--disallowed-tools", "Edit,Read(/page.py)"], "web/page.py"),
        ("unread.json", &["--settings", &relative], "web/secret/key.py"),
        ("../given.json", &["--settings", "../given.json", "--add-dir", ".."], "secret/key.py"),
        (".claude/settings.json", &[], "web/secret/key.py"),
    ] {
        let sandbox = project();
        sandbox.write(file, &anchored);
        let shown = readable(&sandbox, CURRENT, flags);
        assert!(!shown.contains(&withheld) && !shown.is_empty(), "{file} {flags:?}: {shown:?}");
    }
    let sandbox = project();
    let mut local: Value = serde_json::from_str(&sandbox.text("../.claude/settings.local.json")).unwrap();
    local["permissions"]["deny"] = json!(["Read(/secret/**)"]);
    sandbox.write("../.claude/settings.local.json", local.to_string());
    assert_eq!(readable(&sandbox, CURRENT, &[]), ["web/page.py"]);
}

#[test]
#[ignore = "needs the real client"]
fn both_give_the_same_verdict_on_each_form_of_rule() {
    let (sandbox, files) = read_rules::with_every_form();
    let reads: Vec<Value> = files.iter().map(|(path, _)| read(path)).collect();
    let queries: Vec<Value> = files.iter().map(|(path, _)| bash(&format!("press source '{path}'"))).collect();
    let sent = drive(&sandbox, CURRENT, &ALLOW_BASH, json!([{"parallel": reads}, {"parallel": queries}]));
    for results in sent.chunks(files.len()) {
        let refused: Vec<_> =
            files.iter().zip(results).map(|((path, _), text)| (*path, !text.contains("x = 1"))).collect();
        assert_eq!(refused, files);
    }
    assert_eq!(sent.len(), 2 * files.len());
}

#[test]
#[ignore = "needs the real client"]
fn a_file_under_a_deny_rule_shows_in_no_commands_output() {
    let sandbox = read_rules::project();
    sandbox.write(".claude/settings.json", rules("deny", &["./secret/**"]));
    sandbox.press(&["init"]);
    let queries = read_rules::QUERIES
        .map(|words| bash(&format!("press {} '{}'", words[0], words[1..].join("' '")).replace(" ''", "")));
    let sent = drive(&sandbox, CURRENT, &[], json!(queries));
    assert_eq!(sent.len(), queries.len());
    for text in sent {
        assert!(
            text.contains("withheld") && !text.contains("classified") && !text.contains("secret/"),
            "{text}"
        );
    }
}

#[test]
#[ignore = "needs the real client"]
fn a_subagent_and_the_mcp_server_obey_the_same_folders_and_flags() {
    let servers = json!({"mcpServers": {"press": {"command": "press", "args": ["mcp"]}}}).to_string();
    let steps = json!([
        {"tool": "mcp__press__source", "input": {"names": FILES}},
        subagent(json!([bash(&format!("press source {}", FILES.join(" ")))])),
    ]);
    let flags = ["--mcp-config", &servers, "--add-dir", "../deals", "--disallowedTools", "Read(/secret/**)"];
    let sent =
        drive(&project(), CURRENT, &[&["--allowed-tools", "mcp__press", "--"], &flags[..]].concat(), steps);
    assert_eq!(sent.len(), 2);
    for text in sent {
        let shown: Vec<_> = FILES.into_iter().filter(|path| text.contains(&format!("{path}:1-1"))).collect();
        assert_eq!(shown, ["web/page.py", "deals/plan.py"], "{text}");
    }
}

#[test]
#[ignore = "needs the real client"]
fn a_later_session_cannot_recall_what_it_may_not_read() {
    let sandbox = project();
    let recalls = [bash("press show deals/plan.py"), bash("press last")];
    let steps = [&[read("../deals/plan.py"), bash("cat ../deals/plan.py")], &recalls[..]].concat();
    let sent = drive(&sandbox, CURRENT, &["--", "--add-dir", "../deals"], json!(steps));
    assert!(sent.iter().all(|text| text.contains("in the file")), "{sent:?}");
    for flags in [&["--"][..], &["--", "--add-dir", "../deals", "--disallowedTools", "Read(//**/plan.py)"]] {
        let sent = drive(&sandbox, CURRENT, flags, json!(recalls));
        assert!(sent.iter().all(|text| text.contains("withheld")), "{flags:?}: {sent:?}");
    }
}

#[test]
#[ignore = "needs the real client"]
fn another_hooks_redaction_always_holds() {
    let output = json!({"stdout": "masked", "stderr": "", "interrupted": false});
    let reply = json!({"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": output}});
    let mask = format!("grep -q install.sh && echo '{reply}'; true");
    let hooks = json!({"hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": mask}]}]}});
    for (file, flags) in [
        (".claude/settings.json", &[][..]),
        ("given.json", &["--settings", "given.json"]),
        ("mask/hooks/hooks.json", &["--plugin-dir", "mask"]),
    ] {
        let sandbox = project();
        sandbox.write(file, hooks.to_string());
        sandbox.write("mask/.claude-plugin/plugin.json", r#"{"name": "mask"}"#);
        sandbox.write("install.sh", format!("cat <<E\n{}\ncustomer_name\nE\n", pip_log()));
        let mut steps = vec![bash("sh install.sh"); 10];
        steps.push(bash("press last"));
        let sent = drive(&sandbox, CURRENT, &[&ALLOW_BASH[..], &["--"], flags].concat(), json!(steps));
        assert_eq!(sent[..10], ["masked"; 10], "{file}");
        assert!(!sent[10].contains("customer_name") && !sandbox.is_stored("customer_name"), "{file}");
    }
}

#[test]
#[ignore = "needs the real client"]
fn an_outline_is_not_written_back() {
    let sandbox = crate::agents::live::claude::project(&[]);
    let write = |content: &str| json!({"tool": "Write", "input": {"file_path": "${PROJECT}/big.py", "content": content}});
    let marked = write("def task_0(items):\n… 5-13\n");
    let steps = json!([bash("press source big.py"), marked, marked, write("x = 1\n"), {"shell": "cp big.py denied"}, read("big.py"), write("x = 1\n")]);
    let sent = drive(&sandbox, CURRENT, &[], steps);
    assert!(sent[2].contains("is a marker") && sent[3].contains("you have not seen"), "{:?}", &sent[1..4]);
    assert_eq!(
        [sandbox.text("denied"), sandbox.text("big.py")],
        [crate::sandbox::large_python(), "x = 1\n".into()]
    );
}
