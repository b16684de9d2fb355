//! What a model receives from the real Claude Code, which silently ignores a reply of the wrong shape.
//!
//! Run `tests/install-clients`, then `cargo test -- --ignored`.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::agents::claude::failed_commands;
use crate::hook::command_chains;
use crate::sandbox::{Sandbox, files_in, fixture, large_python, pip_log};
use crate::shorten::cut_diff;

pub const CURRENT: &str = "2.1.358";
pub const OLDER: &str = "2.1.287";
const NOTE: &str = "Prefer these shell commands";
const HIDDEN: &str = "weigh(items, 4, 2)";

fn client(version: &str) -> PathBuf {
    let packages = fixture("../target/clients").join(version).join("node_modules/@anthropic-ai");
    let found = files_in(&packages)
        .into_iter()
        .find(|path| path.ends_with("claude") && !path.to_string_lossy().contains("musl"));
    found.expect("run tests/install-clients first")
}

/// A project after `press init`.
pub fn project(flags: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with(&[("big.py", &large_python())]);
    sandbox.press(&[&["init"], flags].concat());
    sandbox
}

/// The result of each call, subagents' too, in order.
pub fn drive(sandbox: &Sandbox, version: &str, options: &[&str], steps: Value) -> Vec<String> {
    let [script, state] = ["script.json", "state"].map(|name| sandbox.home.with_file_name(name));
    std::fs::write(&script, steps.to_string()).unwrap();
    let mut command = sandbox.command("python3");
    command.arg(fixture("../tests/drive-claude")).arg("--claude").arg(client(version)).args([
        "--project",
        ".",
        "--state",
        state.to_str().unwrap(),
    ]);
    command.args([
        "--env",
        &format!("PRESS_STORE_DIR={}", sandbox.store.display()),
        "--permission-mode",
        "acceptEdits",
    ]);
    let output = command.arg(script).args(options).output().unwrap();
    assert!(
        output.status.success(),
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
    texts(&serde_json::from_slice::<Value>(&output.stdout).unwrap())
}

fn texts(played: &Value) -> Vec<String> {
    let steps = played["steps"].as_array().into_iter().flatten().filter(|step| step["tool"].is_string());
    steps
        .flat_map(|step| {
            if step["tool"] == "Agent" {
                texts(step)
            } else {
                step["text"].as_str().map(String::from).into_iter().collect()
            }
        })
        .collect()
}

/// The first request to the model that holds a call with this text, and so all that its context had by then.
pub fn request_before(sandbox: &Sandbox, called: &str) -> String {
    let requests: Vec<Value> = serde_json::from_str(&sandbox.text("../state/requests.json")).unwrap();
    let has_call = |message: &Value| message["role"] == "assistant" && message.to_string().contains(called);
    requests
        .iter()
        .find(|request| request["messages"].as_array().unwrap().iter().any(has_call))
        .unwrap()
        .to_string()
}

fn read() -> Value {
    json!({"tool": "Read", "input": {"file_path": "${PROJECT}/big.py"}})
}

fn edit(old: &str, new: &str) -> Value {
    json!({"tool": "Edit", "input": {"file_path": "${PROJECT}/big.py", "old_string": old, "new_string": new}})
}

pub fn bash(command: &str) -> Value {
    json!({"tool": "Bash", "input": {"command": command}})
}

fn numbered_source() -> String {
    (1..)
        .zip(large_python().split('\n'))
        .map(|(number, line)| format!("{number}\t{line}"))
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
#[ignore = "needs the real client"]
fn a_skeleton_has_true_numbers_and_asking_again_gives_the_source() {
    for version in [CURRENT, OLDER] {
        let ranged =
            json!({"tool": "Read", "input": {"file_path": "${PROJECT}/big.py", "offset": 56, "limit": 1}});
        let sent = drive(&project(&["--skeleton"]), version, &[], json!([read(), read(), ranged]));
        assert!(
            sent[0].starts_with("<cell id=\"outline\">[press: skeleton")
                && sent[0].contains("\n51\tdef task_4(items):\n"),
            "{}",
            sent[0]
        );
        assert!(
            !sent[0].contains(HIDDEN) && sent[1].starts_with(&numbered_source()),
            "{version}: {}",
            sent[1]
        );
        assert!(sent[2].starts_with(&format!("56\t    total += {HIDDEN}")));
    }
}

#[test]
#[ignore = "needs the real client"]
fn the_guard_holds_in_a_subagent_after_compaction_and_after_lines_move() {
    let write =
        json!({"tool": "Write", "input": {"file_path": "${PROJECT}/big.py", "content": "gone = 1\n"}});
    let changes = [
        edit("RATE = 2", "RATE = 3"),
        write.clone(),
        write,
        edit(HIDDEN, "0"),
        json!({"shell": "cp big.py after-denials"}),
        edit(HIDDEN, "0"),
    ];
    let after = |between: &[Value]| json!([&[read()], between, &changes].concat());
    let agent = json!([{"tool": "Agent", "input": {"description": "edit", "prompt": "edit", "run_in_background": false}, "steps": after(&[])}]);
    // After either, the host itself refuses a Write until any part of the file is Read.
    let glance = json!({"tool": "Read", "input": {"file_path": "${PROJECT}/big.py", "limit": 2}});
    let moved = after(&[json!({"shell": "sed -i '1i import os' big.py"}), glance.clone()]);
    for (name, steps) in [
        ("plain", after(&[])),
        ("subagent", agent),
        ("compacted", after(&[json!({"prompt": "/compact"}), glance])),
        ("moved", moved),
    ] {
        let sandbox = project(&["--skeleton"]);
        let sent = drive(&sandbox, CURRENT, &[], steps);
        let [shown, _, write, hidden, retry] = sent.last_chunk().unwrap();

        assert!(
            sent[0].contains("[press: skeleton") && !shown.contains("press:") && !retry.contains("press:"),
            "{name}: {sent:?}"
        );
        assert!(
            write.contains("Read the file again") && hidden.contains(&format!("total += {HIDDEN}")),
            "{name}: {sent:?}"
        );
        let expected = large_python().replace("RATE = 2", "RATE = 3");
        assert_eq!(sandbox.text("after-denials").trim_start_matches("import os\n"), expected, "{name}");
        assert_eq!(
            sandbox.text("big.py").trim_start_matches("import os\n"),
            expected.replace(HIDDEN, "0"),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs the real client"]
fn a_guess_that_the_host_echoes_is_no_sight_of_the_file() {
    let guess = format!("    total = 0\n    total += {HIDDEN} * RATE  # step 2\n    wrong()");
    let sent =
        drive(&project(&["--skeleton"]), CURRENT, &[], json!([read(), edit(&guess, "0"), edit(HIDDEN, "0")]));
    assert!(sent[1].contains(HIDDEN) && sent[2].contains("press: this Edit"), "{:?}", &sent[1..]);
}

#[test]
#[ignore = "needs the real client"]
fn a_recall_needs_no_permission_and_is_not_shrunk() {
    let mut first = read();
    first["capture"] = json!({"ID": "press show (\\w+)"});
    let sent = drive(
        &project(&["--skeleton"]),
        CURRENT,
        &[],
        json!([first, bash("press show ${ID}"), edit(HIDDEN, "0"), bash("press stats")]),
    );
    assert_eq!(sent[1], large_python().trim_end());
    assert!(!sent[2].contains("press:") && sent[3].contains("approval"), "{sent:?}");
}

#[test]
#[ignore = "needs the real client"]
fn switched_off_a_read_arrives_byte_for_byte() {
    let unhooked = drive(&Sandbox::with(&[("big.py", &large_python())]), CURRENT, &[], json!([read()]));
    assert!(unhooked[0].starts_with(&numbered_source()));
    assert_eq!(drive(&project(&[]), CURRENT, &[], json!([read()])), unhooked);
    assert_eq!(drive(&project(&["--skeleton"]), CURRENT, &["--env", "PRESS=0"], json!([read()])), unhooked);
}

#[test]
#[ignore = "needs the real client"]
fn searches_and_listings_are_grouped() {
    let sandbox = project(&[]);
    sandbox.write("src/billing/monthly/tasks.py", large_python());
    (0..40).for_each(|n| sandbox.write(&format!("src/billing/monthly/part_{n}.txt"), "needle\n"));
    let grouped = "src/billing/monthly/tasks.py\n… task_1 15-25\n18:    total";
    let embedded = drive(&sandbox, CURRENT, &[], json!([bash("grep -rn 'items, 1' src")]));
    assert!(embedded[0].starts_with(grouped), "{embedded:?}");

    let steps = json!([
        {"tool": "Grep", "input": {"pattern": "items, 1", "path": "src", "output_mode": "content", "head_limit": 40}},
        {"tool": "Glob", "input": {"pattern": "**/*.txt"}},
        {"tool": "Grep", "input": {"pattern": "needle"}},
    ]);
    let sent = drive(&sandbox, CURRENT, &["--allowed-tools", "Grep,Glob"], steps);
    assert!(sent[0].starts_with(grouped) && sent[0].contains("limit: 40"), "{sent:?}");
    assert!(
        sent[1..]
            .iter()
            .all(|text| text.contains("src/billing/monthly/: part_") && text.matches(".txt").count() == 40),
        "{sent:?}"
    );
}

#[test]
#[ignore = "needs the real client"]
fn logs_are_trimmed_digested_or_kept_for_last_and_then_accounted_for() {
    let sandbox = project(&[]);
    sandbox.write("log", pip_log());
    sandbox.write("setup.sh", "cat log; exit $1");
    let steps = json!([bash("sh setup.sh 0"), bash("seq 1 9000"), bash("sh setup.sh 3"), bash("press last")]);
    let sent = drive(&sandbox, CURRENT, &["--allowed-tools", "Bash(sh *),Bash(seq *)"], steps);

    assert!(
        sent[0].starts_with("… 80 lines: Collecting ×40, Downloading ×40\nSuccessfully installed"),
        "{sent:?}"
    );
    assert!(
        sent[1].contains("\n9000\n[press: digest of 9000 lines") && !sent[1].contains("persisted-output"),
        "{sent:?}"
    );
    assert_eq!([&sent[2], &sent[3]], [&format!("Exit code 3\n{}", pip_log()); 2]);
    assert_eq!(sandbox.rows(&["stats", "--json"])[0]["replaced"], 2);
    assert!(sandbox.press(&["doctor"]).contains("none of the last 2 replacements was ignored"));
}

#[test]
#[ignore = "needs the real client"]
fn replay_reads_the_clients_own_transcripts() {
    let sandbox = Sandbox::with(&[("big.py", &large_python()), ("log", &pip_log()), ("setup.sh", "cat log")]);
    drive(
        &sandbox,
        CURRENT,
        &["--allowed-tools", "Bash(sh *)"],
        json!([read(), bash("sh setup.sh"), edit(HIDDEN, "0")]),
    );
    let config = sandbox.project.join("../state/home/.claude");
    let transcript = files_in(&config.join("projects"))
        .into_iter()
        .find(|path| path.extension().is_some_and(|end| end == "jsonl"))
        .unwrap();
    std::fs::write(
        &transcript,
        std::fs::read_to_string(&transcript).unwrap() + "{\"type\":\"novel\"}\n{\"type\":\"us",
    )
    .unwrap();

    let rows = sandbox.set("CLAUDE_CONFIG_DIR", config.to_str().unwrap()).rows(&["replay", "--json"]);
    assert_eq!((&rows[0]["replaced"], &rows[1]["replaced"]), (&json!(1), &json!(2)));
    assert!(rows[1]["denial_tokens"].as_i64() > Some(0));
}

#[test]
#[ignore = "needs the real client"]
fn the_plugin_is_valid_and_works() {
    let (sandbox, plugin) = (Sandbox::with(&[("big.py", &large_python())]), fixture(".."));
    for manifest in ["plugin.json", "marketplace.json"] {
        let mut validate = sandbox.command(client(CURRENT));
        validate
            .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
            .args(["plugin", "validate", "--strict"]);
        let output = validate.arg(plugin.join(".claude-plugin").join(manifest)).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    let sent = drive(
        &sandbox,
        CURRENT,
        &["--plugin-dir", plugin.to_str().unwrap(), "--env", "PRESS_SKELETON=1", "--env", "PRESS_GUIDE=1"],
        json!([read(), edit(HIDDEN, "0")]),
    );
    assert!(request_before(&sandbox, "big.py").contains(NOTE));
    assert!(sent[0].contains("[press: skeleton") && sent[1].contains("press: this Edit"), "{sent:?}");
}

#[test]
#[ignore = "needs the real client"]
fn the_note_reaches_the_agent_a_subagent_and_the_agent_after_compaction() {
    let sandbox = project(&[]);
    let agent = json!({"tool": "Agent", "input": {"description": "look", "prompt": "look", "run_in_background": false}, "steps": [bash("press source task_2")]});
    let steps =
        json!([bash("press source task_1"), agent, {"prompt": "/compact"}, bash("press source task_3")]);
    let sent = drive(&sandbox, CURRENT, &[], steps);
    assert_eq!(sent.iter().filter(|text| text.starts_with("big.py:")).count(), 3, "{sent:?}");

    let [main, subagent, compacted] =
        [1, 2, 3].map(|n| request_before(&sandbox, &format!("press source task_{n}")));
    assert!(!subagent.contains("task_1") && !compacted.contains("weigh(items, 1, 0)"));
    assert_eq!([main, subagent, compacted].map(|request| request.matches(NOTE).count()), [1; 3]);
}

#[test]
#[ignore = "needs the real client"]
fn a_chain_with_a_query_needs_no_permission_and_an_edit_from_its_output_succeeds() {
    let sandbox = project(&["--skeleton"]);
    let mut chain = bash("ls && press source task_4 RATE; grep -c def big.py; press uses RATE | head -3");
    chain["capture"] = json!({"LINES": "(    total = 0\n.*\n.*\n.*# step 2)"});
    let steps = json!([
        read(),
        chain,
        edit("${LINES}", "    total = 9"),
        bash("press source task_4"),
        bash("press export symbols")
    ]);
    let sent = drive(&sandbox, CURRENT, &[], steps);

    assert!(
        sent[1].starts_with("big.py\nbig.py:51-61 task_4\n") && sent[1].contains("RATE: 350 values"),
        "{}",
        sent[1]
    );
    assert!(sent[3].contains("    total = 9\n    total += weigh(items, 4, 3)"), "{:?}", &sent[2..]);
    assert!(sent[4].contains("approval"));
}

#[test]
#[ignore = "needs the real client"]
fn the_model_hears_once_of_a_call_that_its_edit_left_behind() {
    let sandbox = project(&[]);
    sandbox.write("mail.py", "def send(to):\n    return 1\n");
    sandbox.write("job.py", "from mail import send\nsend('a')\n");
    let file = "${PROJECT}/mail.py";
    let steps = json!([
        {"tool": "Read", "input": {"file_path": file}},
        {"tool": "Edit", "input": {"file_path": file, "old_string": "(to)", "new_string": "(to, retries)"}},
        bash("echo one"),
        bash("echo two")
    ]);
    drive(&sandbox, CURRENT, &[], steps);
    let request = request_before(&sandbox, "echo two");
    assert_eq!(request.matches("send needs an argument for retries: job.py:2").count(), 1);
}

fn prompt_ends() -> Value {
    json!({"prompt": null})
}

pub fn subagent(steps: Value) -> Value {
    json!({"tool": "Agent", "input": {"description": "work", "prompt": "work", "run_in_background": false}, "steps": steps})
}

fn transcript(sandbox: &Sandbox) -> PathBuf {
    let mut files = files_in(&sandbox.home.with_file_name("state").join("home/.claude/projects")).into_iter();
    files.rfind(|path| path.extension().is_some_and(|end| end == "jsonl")).unwrap()
}

/// The client writes its transcript on a timer, and the mock answers sooner than any model.
fn pause() -> Value {
    json!({"shell": "sleep 1"})
}

#[test]
#[ignore = "needs the real client"]
fn what_a_compaction_removed_no_longer_counts_as_seen() {
    for flags in [&["--skeleton"][..], &["--skeleton", "--no-guide"]] {
        let other = "weigh(items, 5, 2)";
        let steps =
            json!([read(), read(), edit(HIDDEN, "0"), {"prompt": "/compact"}, pause(), edit(other, "0")]);
        let sent = drive(&project(flags), CURRENT, &[], steps);
        assert!(
            !sent[2].contains("press:") && sent[3].contains("press: this Edit"),
            "{flags:?}: {:?}",
            &sent[2..]
        );
    }
}

#[test]
#[ignore = "needs the real client"]
fn what_a_rewind_removed_no_longer_counts_as_seen() {
    for rewinds in [false, true] {
        let sandbox = project(&["--skeleton"]);
        let parallel = json!({"parallel": [bash("ls"), read(), bash("pwd")]});
        drive(&sandbox, CURRENT, &[], json!([read(), prompt_ends(), parallel]));
        let rows = std::fs::read_to_string(transcript(&sandbox)).unwrap();
        let mut rows = rows.lines().map(|row| serde_json::from_str::<Value>(row).unwrap());
        let first_answer = rows.find(|row| row["message"]["content"][0]["text"] == "Done.").unwrap();
        let mut options = vec!["--", "--resume", first_answer["sessionId"].as_str().unwrap()];
        if rewinds {
            options.extend(["--resume-session-at", first_answer["uuid"].as_str().unwrap()]);
        }
        let sent = drive(&sandbox, CURRENT, &options, json!([pause(), edit(HIDDEN, "0")]));
        assert_eq!(sent[0].contains("press: this Edit"), rewinds, "{sent:?}");
    }
}

#[test]
#[ignore = "needs the real client"]
fn init_doctor_and_uninstall_agree_with_the_client_in_a_subfolder_and_a_worktree() {
    for (start, flags) in
        [("project/web", &[][..]), ("project/web", &["--project"]), ("tree", &[]), ("tree/web", &[])]
    {
        let mut sandbox = Sandbox::committed(&[("web/big.py", &large_python()), ("big.py", &large_python())]);
        sandbox.git("worktree add -q ../tree");
        sandbox.project = sandbox.home.with_file_name(start);
        let is_hooked =
            |sandbox: &Sandbox| drive(sandbox, CURRENT, &[], json!([read()]))[0].contains("[press: skeleton");

        sandbox.press(&[&["init", "--skeleton"], flags].concat());
        assert!(is_hooked(&sandbox) && sandbox.finding("hooks").is_ok(), "{start} {flags:?}");
        sandbox.press(&["uninstall"]);
        assert!(!is_hooked(&sandbox) && sandbox.finding("hooks").is_err(), "{start} {flags:?}");
    }
}

#[test]
#[ignore = "needs the real client"]
fn a_run_is_accounted_for_once_and_outside_git_last_follows_a_change_of_folder() {
    let sandbox = project(&[]);
    std::fs::remove_dir(sandbox.project.join(".git")).unwrap();
    sandbox.write("deep/a.txt", "");
    let steps = json!([
        bash("press run -- seq 1 30000"),
        bash("cd deep"),
        bash("press last 2 | tail -n +15000 | head -1")
    ]);
    let sent = drive(&sandbox, CURRENT, &["--allowed-tools", "Bash"], steps);
    assert!(
        sent[0].contains("\n30000\n[press: digest") && sent[0].len() <= 2000 && sent[2] == "15000",
        "{sent:?}"
    );
    let total = &sandbox.rows(&["stats", "--json"])[0];
    assert!(total["calls"] == 3 && total["saved_tokens"].as_i64() < Some(1000), "{total}");
}

#[test]
#[ignore = "needs the real client"]
fn replay_finds_a_subagents_savings_under_a_long_path_with_an_emoji() {
    let mut sandbox = Sandbox::new();
    let root = sandbox.project.clone();
    sandbox.project.push(format!("😀{}", "a".repeat(220)));
    [("big.py", large_python()), ("log", pip_log()), ("setup.sh", "cat log".into())]
        .iter()
        .for_each(|(path, text)| sandbox.write(path, text));
    let steps = json!([subagent(json!([read(), bash("sh setup.sh"), bash("seq 1 9000")]))]);
    drive(&sandbox, CURRENT, &["--allowed-tools", "Bash"], steps);

    let config = sandbox.home.with_file_name("state").join("home/.claude");
    sandbox.project = root;
    let rows = sandbox.set("CLAUDE_CONFIG_DIR", config.to_str().unwrap()).rows(&["replay", "--json"]);
    assert_eq!((&rows[0]["replaced"], &rows[1]["replaced"]), (&json!(2), &json!(3)));
}

const ALLOW_BASH: &[&str] = &["--", "--allowedTools", "Bash"];

#[test]
#[ignore = "needs the real client"]
fn a_chain_is_judged_part_by_part() {
    let sandbox = project(&[]);
    command_chains::add_files(&sandbox);
    let sent = drive(&sandbox, CURRENT, ALLOW_BASH, json!([bash(command_chains::CHAIN)]));
    assert!(sent[0].starts_with("src/billing/ledger_totals.py\n1:total_0"), "{}", sent[0]);
    assert!(sent[0].contains(&format!("{}… 80 lines", command_chains::news())), "{}", sent[0]);
}

#[test]
#[ignore = "needs the real client"]
fn a_cut_diff_becomes_contents_that_lead_to_its_hunks() {
    let sandbox = cut_diff::repository();
    sandbox.press(&["init"]);
    cut_diff::change_much(&sandbox);
    let mut diff = bash("git diff");
    diff["capture"] = json!({"ID": "press show (\\w+)", "A": "(\\d+)-\\d+ big.py", "B": "(\\d+) big.py"});
    let sent = drive(&sandbox, CURRENT, &[], json!([diff, bash("press show ${ID} --lines ${A}:${B}")]));
    assert!(sent[0].contains("big.py +2 -2: task_7, task_9\n"), "{}", sent[0]);
    assert!(
        sent[1].starts_with("diff --git a/big.py") && sent[1].contains("+    total += 1 * RATE"),
        "{}",
        sent[1]
    );
}

fn failing_project(flags: &[&str]) -> Sandbox {
    let sandbox = project(flags);
    failed_commands::add_failing_cargo(&sandbox);
    sandbox
}

#[test]
#[ignore = "needs the real client"]
fn by_default_a_cut_failure_gets_a_hint_that_works() {
    let sandbox = failing_project(&[]);
    let steps =
        json!([bash("./cargo test"), bash("./cargo test || true"), bash("press run -- ./cargo test")]);
    let sent = drive(&sandbox, CURRENT, ALLOW_BASH, steps);
    assert!(request_before(&sandbox, "|| true").contains("this failure was cut"));
    assert_eq!([0, 1, 2].map(|at| sent[at].contains(failed_commands::ENDING)), [false, true, true]);
}

#[test]
#[ignore = "needs the real client"]
fn with_the_trap_a_long_failure_arrives_with_its_ending() {
    for version in [CURRENT, OLDER] {
        let steps = json!([
            bash("echo 'it'\\''s' | wc -c; ./cargo test"),
            bash("press last | wc -l"),
            bash("mkdir sub && cd sub"),
            bash("pwd"),
            bash("../cargo")
        ]);
        let sent = drive(&failing_project(&["--failures"]), version, ALLOW_BASH, steps);
        assert!(
            sent[0].starts_with("Exit code 101\n5\n") && sent[0].contains(failed_commands::ENDING),
            "{}",
            sent[0]
        );
        assert!(sent[4].contains(failed_commands::ENDING), "{}", sent[4]);
        assert!(sent[0].len() < 600 && sent[3].contains("/project/sub"), "{sent:?}");
        assert!(
            sent[1].starts_with(&(failed_commands::failing_log().lines().count() + 1).to_string()),
            "{}",
            sent[1]
        );
    }
}

#[test]
#[ignore = "needs the real client"]
fn with_the_trap_rules_and_the_users_own_hooks_still_hold() {
    let own = json!({
        "permissions": {"allow": ["Bash(touch allowed)"], "deny": ["Bash(./cargo *)"]},
        "hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "cat > \"$CLAUDE_PROJECT_DIR/heard\""}]}]},
    });
    let sandbox = Sandbox::with(&[(".claude/settings.local.json", &own.to_string())]);
    failed_commands::add_failing_cargo(&sandbox);
    sandbox.press(&["init", "--failures"]);
    let sent = drive(&sandbox, CURRENT, &[], json!([bash("./cargo test"), bash("touch allowed")]));
    assert!(sent[0].contains("has been denied") && sandbox.project.join("allowed").exists(), "{sent:?}");
    assert!(sandbox.text("heard").contains("touch allowed"));
}

#[test]
#[ignore = "needs the real client"]
fn with_the_trap_background_and_timed_out_output_arrives_as_it_is_written() {
    let line = "echo early; until [ -e go ]; do sleep 0.1; done; ./cargo test";
    let inputs =
        [json!({"command": line, "run_in_background": true}), json!({"command": line, "timeout": 1000})];
    for (version, input) in
        [CURRENT, OLDER].into_iter().flat_map(|it| inputs.clone().map(|input| (it, input)))
    {
        let steps = json!([
            {"tool": "Bash", "input": input, "capture": {"FILE": "(/\\S+\\.output)"}},
            bash("until [ -s ${FILE} ]; do sleep 0.1; done; cat ${FILE}"),
            bash("touch go; until grep -q 'exited with code' ${FILE}; do sleep 0.1; done; grep -c '\\.ok\\| ok$' ${FILE}"),
        ]);
        let sent = drive(&failing_project(&["--failures"]), version, ALLOW_BASH, steps);
        assert!(sent[1].starts_with("early") && sent[2].starts_with("900"), "{version}: {sent:?}");
    }
}
