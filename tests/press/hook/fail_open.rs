//! Whatever goes wrong, the hook blocks no call, and the log says what happened.

use std::fs;

use insta::assert_snapshot;
use serde_json::json;

use super::install_payload;
use crate::sandbox::{PRESS, Sandbox, files_in, fixture, large_python, pip_log};

fn good_payload(sandbox: &Sandbox) -> String {
    String::from_utf8(install_payload(sandbox, &pip_log())).unwrap()
}

#[test]
fn an_unknown_field_or_event_is_no_error() {
    let sandbox = Sandbox::skeletons();
    let good = good_payload(&sandbox);
    assert!(sandbox.hook_bytes(good.replacen('{', r#"{"novel":[1],"#, 1).as_bytes()).is_some());
    assert_eq!(sandbox.hook_bytes(good.replace("PostToolUse", "Novel").as_bytes()), None);
    assert_eq!(sandbox.errors(), [""; 0]);
}

#[test]
fn a_bad_payload_gets_no_reply_and_is_logged_as_an_error_and_not_as_a_call() {
    const NOT_JSON: &str = "the payload is not JSON";
    let sandbox = Sandbox::skeletons();
    let good = good_payload(&sandbox);
    sandbox.hook_bytes(good.as_bytes()).unwrap();
    let bad: [(Vec<u8>, &str); 8] = [
        ("".into(), NOT_JSON),
        ("null".into(), "bad payload: `hook_event_name` is missing"),
        (good[..good.len() / 2].into(), NOT_JSON),
        (good.replace("Collecting p3", r"\ud800").into(), NOT_JSON),
        (
            good.replace(r#""pip install x""#, "7").into(),
            "bad payload: `command` is missing, or is not a string",
        ),
        (good.replace(r#"{"stdout""#, r#"{"stdout":[],"x""#).into(), "bad payload: `stdout` is missing"),
        ("[".repeat(100_000).into(), NOT_JSON),
        ([good.as_bytes(), b"\xff"].concat(), NOT_JSON),
    ];
    for (count, (payload, cause)) in (1..).zip(bad) {
        assert_eq!(sandbox.hook_bytes(&payload), None);
        let errors = sandbox.errors();
        assert_eq!(errors.len(), count);
        assert!(errors[count - 1].starts_with(cause), "{errors:?}");
    }

    let fault = sandbox.finding("errors").unwrap_err();
    assert!(fault.starts_with("8 in the last day") && fault.contains(NOT_JSON), "{fault}");
    assert_eq!(sandbox.rows(&["stats", "--json"])[0]["calls"], 1);
}

#[test]
fn the_trace_says_what_was_decided_and_holds_none_of_the_result() {
    let sandbox = Sandbox::new();
    let file = sandbox.home.join("trace");
    let sandbox = sandbox.set("PRESS_TRACE", file.to_str().unwrap());
    sandbox.bash("pip install x", &pip_log()).unwrap();

    let trace = fs::read_to_string(file).unwrap();
    assert!(trace.contains("kind: Log") && trace.contains("Bash Replaced"), "{trace}");
    assert!(!trace.contains("Collecting"), "{trace}");
}

#[test]
fn a_trace_to_stderr_gives_the_error() {
    let output = Sandbox::new().set("PRESS_TRACE", "1").start(&["hook"], b"{").wait_with_output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("the payload is not JSON"));
}

#[cfg(target_os = "linux")]
#[test]
fn an_abort_is_logged_and_blocks_nothing() {
    let sandbox = Sandbox::new();
    let mut hook = sandbox.command(PRESS).arg("hook").spawn().unwrap();
    // This is more than a pipe holds, so the hook has begun to read when it returns.
    let mut input = hook.stdin.take().unwrap();
    std::io::Write::write_all(&mut input, &vec![b' '; 2 << 20]).unwrap();
    assert!(sandbox.shell(&format!("kill -ABRT {}", hook.id())).status.success());
    assert_eq!(Sandbox::reply_of(hook.wait_with_output().unwrap()), None);
    assert_eq!(sandbox.errors(), ["aborted, as when memory or stack runs out"]);
}

#[test]
fn the_hook_gives_up_at_its_own_deadline() {
    let sandbox = Sandbox::new();
    let mut hook = sandbox.command(PRESS).arg("hook").spawn().unwrap();
    let _never_closed = hook.stdin.take();
    assert_eq!(Sandbox::reply_of(hook.wait_with_output().unwrap()), None);
    assert_eq!(sandbox.errors(), ["gave up after 4 s"]);
}

#[test]
fn a_usage_error_blocks_nothing() {
    let sandbox = Sandbox::new();
    assert_eq!(Sandbox::reply_of(sandbox.output(&["hook", "--bogus"])), None);
    assert_eq!(sandbox.errors().len(), 1);
}

#[test]
fn a_bad_variable_blocks_no_call_but_fails_a_command() {
    let sandbox = Sandbox::new().set("PRESS_MIN_BYTES", "lots");
    assert_eq!(sandbox.hook_bytes(good_payload(&sandbox).as_bytes()), None);
    assert_eq!(sandbox.errors(), [r#"PRESS_MIN_BYTES must be a whole number, not "lots""#]);
    assert_snapshot!(sandbox.error(&["run", "--", "true"]), @r#"press: PRESS_MIN_BYTES must be a whole number, not "lots""#);
}

#[test]
fn a_bad_cap_is_logged_too() {
    let sandbox = Sandbox::new().set("PRESS_STORE_MAX_MB", "1G");
    assert_eq!(sandbox.hook_bytes(good_payload(&sandbox).as_bytes()), None);
    let mended = sandbox.set("PRESS_STORE_MAX_MB", "1");
    assert_snapshot!(mended.errors().join("\n"), @r#"PRESS_STORE_MAX_MB must be a whole number, not "1G""#);
}

#[test]
fn the_agents_own_small_payloads_pass_through() {
    let sandbox = Sandbox::skeletons();
    let payloads = files_in(&fixture("payloads"));
    assert!(payloads.len() > 50);
    for path in payloads {
        let reply = sandbox.hook_bytes(&fs::read(&path).unwrap());
        assert_eq!(reply.is_some(), path.ends_with("bash-failure-truncated.json"), "{}", path.display());
    }

    // The payloads are from several projects, and `press log` reads only one.
    let logs = files_in(&sandbox.store.join("projects"));
    let rows: String = logs.into_iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    assert!(rows.contains(r#""tool":"PowerShell""#), "{rows}");
    assert!(!rows.contains(r#""outcome":"error""#), "{rows}");
}

#[test]
fn unfinished_and_image_results_pass_through() {
    for response in [
        json!({"stdout": pip_log(), "interrupted": true}),
        json!({"stdout": pip_log(), "isImage": true}),
        json!({"stdout": pip_log(), "backgroundTaskId": "b1"}),
    ] {
        assert_eq!(Sandbox::new().result("Bash", json!({"command": "pip install x"}), response), None);
    }
}

#[test]
fn a_multibyte_character_may_stand_wherever_text_is_cut() {
    for shift in ["", "a", "aa"] {
        let wide = |count: usize| format!("{shift}{}", "日".repeat(count));
        let sandbox = Sandbox::skeletons();
        sandbox.prompt(&wide(9000));

        let log = format!("{0}:1:{0}\n", wide(20)).repeat(900);
        assert!(sandbox.bash(&format!("./job {}", wide(500)), &log).is_some());

        let hits = format!("{}\n{}", wide(500), "some/folder/a.py:1:x\n".repeat(90));
        assert!(sandbox.bash("grep -rn x .", &hits).is_some());

        let name = wide(200);
        let function = format!(
            "\
def {name}({name}):
    '''{name}'''
"
        );
        sandbox.write("big.py", large_python() + &function);
        assert!(sandbox.read("big.py").is_some());
        sandbox.end_turn();
        assert!(sandbox.write_denial("big.py", &format!("… 5-13 {}", wide(99))).is_some());

        assert_eq!(sandbox.press(&["log"]).lines().count(), 4);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn past_a_size_limit_the_hook_refuses_within_a_memory_cap() {
    let sandbox = Sandbox::new();
    let saved = sandbox.project.join("saved");
    fs::File::create(&saved).unwrap().set_len(5 << 30).unwrap();
    let response = json!({"stdout": pip_log(), "persistedOutputPath": saved});
    let call = json!({"tool_name": "Bash", "tool_input": {"command": "x"}, "tool_response": response});
    sandbox.write("saved.json", sandbox.payload("PostToolUse", call));

    for (calls, input) in (1..).zip(["cat saved.json", "head -c 400000000 /dev/zero"]) {
        let output = sandbox.shell(&format!("{input} | (ulimit -v 300000; press hook)"));
        assert_eq!(Sandbox::reply_of(output), None);
        assert_eq!(sandbox.press(&["log"]).lines().count(), calls);
        assert_eq!(sandbox.last_reason(), "over the size limit");
    }
}

#[test]
fn the_hook_writes_nothing_in_the_project() {
    let sandbox = Sandbox::skeletons();
    sandbox.read("big.py").unwrap();
    assert_eq!(files_in(&sandbox.project), [sandbox.project.join("big.py")]);
}
