use std::fs;
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, files_in, fixture, id_in, large_python, pip_log};

fn install(sandbox: &Sandbox, log: &str) -> Vec<u8> {
    sandbox.payload("PostToolUse", json!({"tool_name": "Bash", "tool_input": {"command": "pip install x"}, "tool_response": {"stdout": log}}))
}

#[track_caller]
fn assert_stashed(sandbox: &Sandbox, reply: Option<Value>, log: &str) {
    assert_eq!(
        sandbox.press(&["show", id_in(reply.unwrap()["updatedToolOutput"]["stdout"].as_str().unwrap())]),
        log
    );
}

#[test]
fn a_bad_payload_gets_no_reply_and_is_logged() {
    let sandbox = Sandbox::skeletons();
    let good = String::from_utf8(install(&sandbox, &pip_log())).unwrap();
    assert!(sandbox.hook_bytes(good.replacen('{', "{\"novel\":[1],", 1).as_bytes()).is_some());
    assert_eq!(sandbox.hook_bytes(good.replace("PostToolUse", "Novel").as_bytes()), None);
    assert_eq!(sandbox.errors(), [""; 0]);
    let (not_json, no_event) = ("the payload is not JSON", "bad payload: `hook_event_name` is missing");
    let texts = [
        (String::new(), not_json),
        ("null".into(), no_event),
        (good[..good.len() / 2].into(), not_json),
        (good.replace("Collecting p3", "\\ud800"), not_json),
        (good.replace("\"pip install x\"", "7"), "bad payload: `command` is missing, or is not a string"),
        (good.replace("{\"stdout\"", "{\"stdout\":[],\"x\""), "bad payload: `stdout` is missing"),
        ("[".repeat(100_000), not_json),
    ];
    let payloads = texts.map(|(text, cause)| (text.into_bytes(), cause));
    let payloads = payloads.into_iter().chain([([good.as_bytes(), b"\xff"].concat(), not_json)]);
    for (count, (payload, cause)) in (1..).zip(payloads) {
        assert_eq!(sandbox.hook_bytes(&payload), None);
        let errors = sandbox.errors();
        assert!(errors.len() == count && errors[count - 1].starts_with(cause), "{errors:?}");
    }
    assert!(
        sandbox
            .finding("errors")
            .is_err_and(|it| it.starts_with("8 in the last day") && it.contains(not_json))
    );
    assert_eq!(sandbox.rows(&["stats", "--json"])[0]["calls"], 1);
}

#[test]
fn the_trace_says_what_was_decided_and_holds_none_of_the_result() {
    let sandbox = Sandbox::new();
    let file = sandbox.home.join("trace");
    let sandbox = sandbox.set("PRESS_TRACE", file.to_str().unwrap());
    sandbox.bash("pip install x", &pip_log()).unwrap();
    let trace = fs::read_to_string(file).unwrap();
    assert!(
        trace.contains("kind: Log") && trace.contains("Bash Replaced") && !trace.contains("Collecting"),
        "{trace}"
    );

    let output = sandbox.set("PRESS_TRACE", "1").start(&["hook"], b"{").wait_with_output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("the payload is not JSON"));
}

#[cfg(target_os = "linux")]
#[test]
fn an_abort_is_logged_and_blocks_nothing() {
    let sandbox = Sandbox::new();
    let mut hook = sandbox.command(crate::sandbox::PRESS).arg("hook").spawn().unwrap();
    // This is more than a pipe holds, so the hook has begun to read when it returns.
    let mut input = hook.stdin.take().unwrap();
    std::io::Write::write_all(&mut input, &vec![b' '; 2 << 20]).unwrap();
    assert!(sandbox.shell(&format!("kill -ABRT {}", hook.id())).status.success());
    assert_eq!(Sandbox::reply_of(hook.wait_with_output().unwrap()), None);
    assert_eq!(sandbox.errors(), ["aborted, as when memory or stack runs out"]);
}

#[test]
fn a_background_build_that_fails_is_logged() {
    let sandbox = Sandbox::with(&[("a.py", "x = 1")]);
    sandbox.press(&["build"]);
    let lock = files_in(&sandbox.store).into_iter().find(|path| path.ends_with("build.lock")).unwrap();
    fs::remove_file(&lock).and_then(|()| fs::create_dir(&lock)).unwrap();
    assert_eq!(sandbox.press(&["build", "--auto"]), "");
    assert!(sandbox.errors()[0].starts_with("cannot write the index"));
}

#[test]
fn a_usage_error_or_a_bad_variable_never_blocks_a_call() {
    let sandbox = Sandbox::new().set("PRESS_MIN_BYTES", "lots");
    assert_eq!(Sandbox::reply_of(sandbox.output(&["hook", "--bogus"])), None);
    assert_eq!(sandbox.hook_bytes(&install(&sandbox, &pip_log())), None);
    assert_eq!(sandbox.errors()[1], "PRESS_MIN_BYTES must be a whole number, not \"lots\"");
    assert!(sandbox.error(&["run", "--", "true"]).contains("PRESS_MIN_BYTES must be a whole number"));
}

#[test]
fn a_bad_cap_is_logged_too() {
    let sandbox = Sandbox::new().set("PRESS_STORE_MAX_MB", "1G");
    assert_eq!(sandbox.hook_bytes(&install(&sandbox, &pip_log())), None);
    assert!(sandbox.set("PRESS_STORE_MAX_MB", "1").errors()[0].starts_with("PRESS_STORE_MAX_MB must be"));
}

#[test]
fn the_hosts_own_small_payloads_pass_through() {
    let sandbox = Sandbox::skeletons();
    let payloads = files_in(&fixture("payloads"));
    assert!(payloads.len() > 50);
    for path in payloads {
        let reply = sandbox.hook_bytes(&fs::read(&path).unwrap());
        assert_eq!(reply.is_some(), path.ends_with("bash-failure-truncated.json"), "{}", path.display());
    }
    let log = sandbox.store.join("projects");
    let rows = files_in(&log).into_iter().map(|path| fs::read_to_string(path).unwrap()).collect::<String>();
    assert!(rows.contains("\"tool\":\"PowerShell\"") && !rows.contains("\"outcome\":\"error\""), "{rows}");
}

#[test]
fn unfinished_and_image_results_pass_through() {
    for (field, value) in
        [("interrupted", json!(true)), ("isImage", json!(true)), ("backgroundTaskId", json!("b1"))]
    {
        assert_eq!(
            Sandbox::new().result(
                "Bash",
                json!({"command": "pip install x"}),
                json!({"stdout": pip_log(), field: value})
            ),
            None
        );
    }
}

#[test]
fn a_multibyte_character_may_stand_wherever_text_is_cut() {
    for shift in ["", "a", "aa"] {
        let wide = |count: usize| format!("{shift}{}", "日".repeat(count));
        let sandbox = Sandbox::skeletons();
        sandbox.prompt(&wide(9000));
        assert!(
            sandbox
                .bash(&format!("./job {}", wide(500)), &format!("{0}:1:{0}\n", wide(20)).repeat(900))
                .is_some()
        );
        assert!(
            sandbox
                .bash("grep -rn x .", &format!("{}\n{}", wide(500), "some/folder/a.py:1:x\n".repeat(90)))
                .is_some()
        );
        sandbox.write("big.py", format!("{}def {1}({1}):\n    '''{1}'''\n", large_python(), wide(200)));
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
    sandbox.write(
        "saved.json",
        sandbox.payload(
            "PostToolUse",
            json!({"tool_name": "Bash", "tool_input": {"command": "x"}, "tool_response": response}),
        ),
    );
    for (calls, input) in (1..).zip(["cat saved.json", "head -c 400000000 /dev/zero"]) {
        assert_eq!(
            Sandbox::reply_of(sandbox.shell(&format!("{input} | (ulimit -v 300000; press hook)"))),
            None
        );
        assert_eq!(
            (sandbox.press(&["log"]).lines().count(), sandbox.last_reason().as_str()),
            (calls, "over the size limit")
        );
    }
}

#[test]
fn the_hook_gives_up_at_its_own_deadline() {
    let sandbox = Sandbox::new();
    let mut hook = sandbox.command(crate::sandbox::PRESS).arg("hook").spawn().unwrap();
    let _never_closed = hook.stdin.take();
    assert_eq!(Sandbox::reply_of(hook.wait_with_output().unwrap()), None);
    assert_eq!(sandbox.errors(), ["gave up after 4 s"]);
}

#[cfg(unix)]
#[test]
fn no_stash_means_no_replacement() {
    let blocked = Sandbox::with(&[("../store", "a file in its place")]);
    assert_eq!(blocked.hook_bytes(&install(&blocked, &pip_log())), None);

    let full = Sandbox::new();
    full.write("payload", install(&full, &pip_log()));
    assert_eq!(Sandbox::reply_of(full.shell("ulimit -f 1; press hook < payload")), None);
    assert_stashed(&full, full.hook_bytes(&install(&full, &pip_log())), &pip_log());
}

#[test]
fn a_store_full_of_garbage_recovers() {
    let mut sandbox = Sandbox::skeletons();
    sandbox.press(&["build"]);
    sandbox.prompt("hello");
    let skeleton = sandbox.read("big.py");
    sandbox.end_turn();
    for path in files_in(&sandbox.store).iter().filter(|path| !path.ends_with("root")) {
        fs::write(path, b"\x07\xff\xfe garbage").unwrap();
    }
    sandbox.session = "s2";
    assert_eq!(sandbox.read("big.py"), skeleton);
    assert_eq!(sandbox.press(&["show", "big.py"]), large_python());
    assert!(sandbox.write_denial("big.py", "x").is_some());
}

#[test]
fn a_store_deleted_mid_call_is_survived() {
    let sandbox = Sandbox::new();
    for pause in 0..20 {
        let hook = sandbox.start(&["hook"], &install(&sandbox, &pip_log()));
        std::thread::sleep(Duration::from_micros(pause * 700));
        let _ = fs::remove_dir_all(&sandbox.store);
        Sandbox::reply_of(hook.wait_with_output().unwrap());
    }
    assert_stashed(&sandbox, sandbox.hook_bytes(&install(&sandbox, &pip_log())), &pip_log());
}

fn many_files() -> Sandbox {
    let sandbox = Sandbox::skeletons();
    (0..12).for_each(|n| sandbox.write(&format!("m{n}.py"), large_python() + "def weigh(): ...\n"));
    sandbox
}

#[test]
fn a_killed_build_or_hook_leaves_a_sound_store() {
    let sandbox = many_files();
    for round in 0..14 {
        sandbox.write("m0.py", format!("def round_{round}(): ...\n"));
        let log = format!("{}\n{round}", pip_log());
        for (mut child, pause) in
            [(sandbox.start(&["hook"], &install(&sandbox, &log)), 1), (sandbox.start(&["build"], b""), 25)]
        {
            std::thread::sleep(Duration::from_millis(round * pause));
            child.kill().and_then(|()| child.wait()).unwrap();
        }
        assert_stashed(&sandbox, sandbox.hook_bytes(&install(&sandbox, &log)), &log);
    }
    let survivor = sandbox.press(&["export", "calls"]);
    sandbox.press(&["build", "--force"]);
    assert!(survivor.lines().count() == 11 * 350 && survivor == sandbox.press(&["export", "calls"]));
}

#[test]
fn many_hooks_and_two_builds_run_at_once() {
    let sandbox = many_files();
    let builds = [(); 2].map(|()| sandbox.start(&["build", "--force"], b""));
    let logs: Vec<_> = (0..32).map(|n| format!("{}\n{}", pip_log(), n / 2)).collect();
    let hooks: Vec<_> = logs.iter().map(|log| sandbox.start(&["hook"], &install(&sandbox, log))).collect();
    assert!(sandbox.read("m1.py").is_some());
    for (hook, log) in hooks.into_iter().zip(&logs) {
        assert_stashed(&sandbox, Sandbox::reply_of(hook.wait_with_output().unwrap()), log);
    }
    assert!(
        builds.into_iter().all(|build| build
            .wait_with_output()
            .unwrap()
            .stdout
            .starts_with(b"Indexed 13 files"))
    );
    assert_eq!(sandbox.rows(&["log", "--json", "-n", "99"]).len(), 33);
}

#[test]
fn the_hook_is_deterministic_and_writes_nothing_in_the_project() {
    let [first, second] = [(); 2].map(|()| Sandbox::skeletons());
    assert_eq!(first.read("big.py").unwrap(), second.read("big.py").unwrap());
    assert_eq!(files_in(&first.project), [first.project.join("big.py")]);
}

/// Its parsers are C, and read files that anyone may have written.
#[cfg(target_os = "linux")]
#[test]
fn the_binary_is_placed_at_random() {
    const SHARED_OBJECT: u8 = 3;
    assert_eq!(std::fs::read(crate::sandbox::PRESS).unwrap()[16], SHARED_OBJECT);
}
