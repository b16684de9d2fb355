use serde_json::json;

use crate::sandbox::{Sandbox, fixture, pip_log};

const LOCAL: &str = ".claude/settings.local.json";

fn note(sandbox: &Sandbox, event: &str) -> Option<String> {
    let reply = sandbox.hook(event, json!({"source": "startup"}))?;
    assert_eq!(reply["hookEventName"], event);
    Some(reply["additionalContext"].as_str().unwrap().to_owned())
}

#[test]
fn the_note_is_short_and_names_the_queries() {
    let sandbox = Sandbox::with(&[("a.py", "")]).set("PRESS_GUIDE", "1");
    let text = note(&sandbox, "SessionStart").unwrap();
    assert!(tiktoken_rs::o200k_base_singleton().encode_ordinary(&text).len() <= 120);
    assert!(
        ["source", "explore", "uses", "impact"].iter().all(|query| text.contains(&format!("press {query}")))
    );
    assert_eq!(note(&sandbox, "SubagentStart"), Some(text));
}

#[test]
fn there_is_no_note_unless_it_is_on_and_there_is_code_to_read() {
    assert_eq!(note(&Sandbox::with(&[("a.py", "")]), "SessionStart"), None);
    assert_eq!(note(&Sandbox::with(&[("a.swift", "")]).set("PRESS_GUIDE", "1"), "SessionStart"), None);
    assert_eq!(
        note(&Sandbox::with(&[("a.py", "")]).set("PRESS_GUIDE", "1").set("PRESS", "0"), "SessionStart"),
        None
    );
}

#[test]
fn the_note_is_a_cost_and_what_is_served_is_no_saving() {
    let sandbox = Sandbox::with(&[("a.py", "")]).set("PRESS_GUIDE", "1");
    note(&sandbox, "SessionStart").unwrap();
    for line in
        ["press source build", "pip install x; press uses last | head -200", "cd . && press explore install"]
    {
        assert_eq!(sandbox.bash(line, &pip_log()), None, "{line}");
    }
    let total = &sandbox.rows(&["stats", "--json"])[0];
    let cost = total["guide_tokens"].as_i64().unwrap();
    assert!(cost > 80 && total["net_tokens"] == -cost && total["served"] == 3, "{total}");
    assert_eq!(total["served_tokens"], total["result_tokens"]);
    assert!(sandbox.press(&["stats"]).contains("in 3 calls. What that saved cannot be known"));
}

#[test]
fn served_lines_count_as_seen_and_as_a_reread_of_a_skeleton() {
    for query in ["source task_4", "source -n task_4", "explore task_4 --tokens 400"] {
        let sandbox = Sandbox::skeletons();
        sandbox.read("big.py").unwrap();
        sandbox.bash_run(&format!("press {query}"));
        sandbox.end_turn();
        assert_eq!(sandbox.edit("big.py", "weigh(items, 4, 2)", "0"), None, "{query}");
        assert!(sandbox.edit("big.py", "weigh(items, 33, 2)", "0").is_some());
        let total = &sandbox.rows(&["stats", "--json"])[0];
        assert!(
            total["reread_tokens"].as_i64() > Some(0) && total["reread_tokens"] == total["served_tokens"]
        );
    }
}

#[test]
fn no_guide_leaves_out_the_variable_and_its_rules_or_takes_them_back() {
    let (sandbox, never) = (Sandbox::new(), Sandbox::new());
    never.press(&["init", "--no-guide"]);
    let settings: serde_json::Value = serde_json::from_str(&never.text(LOCAL)).unwrap();
    let recalls = ["Bash(press show *)", "Bash(press last *)", "Bash(press last)"];
    assert_eq!(settings["permissions"]["allow"], json!(recalls));
    assert!(settings["env"].is_null() && settings["hooks"]["SubagentStart"].is_null());

    sandbox.press(&["init"]);
    sandbox.press(&["init", "--no-guide"]);
    assert_eq!(sandbox.text(LOCAL), never.text(LOCAL));
    assert!(sandbox.finding("guide").is_ok());
    sandbox.press(&["uninstall"]);
    assert!(!sandbox.project.join(".claude").exists());
}

#[test]
fn no_guide_says_when_another_file_keeps_it_on() {
    let sandbox = Sandbox::new();
    sandbox.press(&["init", "--project"]);
    let warning = String::from_utf8(sandbox.output(&["init", "--no-guide"]).stderr).unwrap();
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

#[test]
fn doctor_wants_the_guide_its_rules_and_its_hooks_together() {
    for (old, new, fault) in [
        ("Bash(press uses *)", "Bash(ls)", "add to permissions.allow: Bash(press uses *)"),
        ("PRESS_GUIDE", "OTHER", "never hears of them"),
        ("SubagentStart", "SubagentStop", "no hook gives it at SubagentStart"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.press(&["init"]);
        sandbox.write(LOCAL, sandbox.text(LOCAL).replace(old, new));
        let detail = sandbox.finding("guide").unwrap_err();
        assert!(detail.contains(fault), "{detail}");
    }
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

#[test]
fn files_in_other_languages_are_counted() {
    let sandbox = Sandbox::with(&[("a.swift", "func Run() {}"), ("b.swift", ""), ("c.zig", "")]);
    let counted = "3 files in languages that press does not index (2 Swift, 1 Zig)";
    for command in [
        &["init"][..],
        &["doctor"],
        &["find", "Run"],
        &["source", "Run"],
        &["explore", "run"],
        &["uses", "Run"],
        &["map"],
    ] {
        assert!(format!("{:?}", sandbox.output(command)).contains(counted), "{command:?}");
    }
}
