//! The store stays sound when it is damaged, when a process is killed, and when many use it at once.

use std::fs;
use std::process::Child;
use std::time::Duration;

use serde_json::Value;

use crate::hook::install_payload;
use crate::sandbox::{Sandbox, files_in, id_in, large_python, pip_log};

fn start_hook(sandbox: &Sandbox, log: &str) -> Child {
    sandbox.start(&["hook"], &install_payload(sandbox, log))
}

fn reply_of(hook: Child) -> Option<Value> {
    Sandbox::reply_of(hook.wait_with_output().unwrap())
}

/// Waits for the hook, whose reply must name a stash of this log.
#[track_caller]
fn assert_stashes(sandbox: &Sandbox, hook: Child, log: &str) {
    let reply = reply_of(hook).unwrap();
    let view = reply["updatedToolOutput"]["stdout"].as_str().unwrap();
    assert_eq!(sandbox.press(&["show", id_in(view)]), log);
}

#[test]
fn with_a_file_in_the_stores_place_nothing_is_replaced() {
    let sandbox = Sandbox::with(&[("../store", "a file in its place")]);
    assert_eq!(reply_of(start_hook(&sandbox, &pip_log())), None);
}

#[cfg(unix)]
#[test]
fn on_a_full_disk_nothing_is_replaced_and_nothing_is_damaged() {
    let sandbox = Sandbox::new();
    sandbox.write("payload", install_payload(&sandbox, &pip_log()));
    assert_eq!(Sandbox::reply_of(sandbox.shell("ulimit -f 1; press hook < payload")), None);
    assert_stashes(&sandbox, start_hook(&sandbox, &pip_log()), &pip_log());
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
        let hook = start_hook(&sandbox, &pip_log());
        std::thread::sleep(Duration::from_micros(pause * 700));
        let _ = fs::remove_dir_all(&sandbox.store);
        reply_of(hook);
    }
    assert_stashes(&sandbox, start_hook(&sandbox, &pip_log()), &pip_log());
}

/// Beside `big.py`, 12 files of 350 calls each.
fn many_files() -> Sandbox {
    let sandbox = Sandbox::skeletons();
    for n in 0..12 {
        sandbox.write(&format!("m{n}.py"), large_python() + "def weigh(): ...\n");
    }
    sandbox
}

fn kill_after(mut child: Child, milliseconds: u64) {
    std::thread::sleep(Duration::from_millis(milliseconds));
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn a_killed_build_or_hook_leaves_a_sound_store() {
    let sandbox = many_files();
    for round in 0..14 {
        sandbox.write("m0.py", format!("def round_{round}(): ...\n"));
        let log = format!("{}\n{round}", pip_log());
        let hook = start_hook(&sandbox, &log);
        let build = sandbox.start(&["build"], b"");
        kill_after(hook, round);
        kill_after(build, round * 25);
        assert_stashes(&sandbox, start_hook(&sandbox, &log), &log);
    }
    let survivor = sandbox.press(&["export", "calls"]);
    assert_eq!(survivor.lines().count(), 11 * 350);
    sandbox.press(&["build", "--force"]);
    assert!(survivor == sandbox.press(&["export", "calls"]), "a new index has other calls");
}

#[test]
fn many_hooks_and_two_builds_run_at_once() {
    let sandbox = many_files();
    let builds = [sandbox.start(&["build", "--force"], b""), sandbox.start(&["build", "--force"], b"")];
    // Each log is stashed twice.
    let logs: Vec<_> = (0..32).map(|n| format!("{}\n{}", pip_log(), n / 2)).collect();
    let hooks: Vec<_> = logs.iter().map(|log| start_hook(&sandbox, log)).collect();

    assert!(sandbox.read("m1.py").is_some());
    for (hook, log) in hooks.into_iter().zip(&logs) {
        assert_stashes(&sandbox, hook, log);
    }
    for build in builds {
        let output = build.wait_with_output().unwrap();
        assert!(output.stdout.starts_with(b"Indexed 13 files"), "{output:?}");
    }
    assert_eq!(sandbox.rows(&["log", "--json", "-n", "99"]).len(), 33);
}
