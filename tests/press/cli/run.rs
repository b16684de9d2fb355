#![cfg(unix)]

use std::os::unix::process::ExitStatusExt;

use crate::sandbox::{Sandbox, id_in, pip_log};

#[test]
fn a_failing_run_is_trimmed_and_keeps_its_status() {
    let sandbox = Sandbox::with(&[
        ("log", &pip_log()),
        ("pip", "#!/bin/sh\ncat log; echo; echo 'ERROR: no' >&2; exit 3\n"),
    ]);
    let output = sandbox.shell("chmod +x pip; press run -- ./pip install x");
    let view = String::from_utf8(output.stdout).unwrap();

    assert_eq!(output.status.code(), Some(3));
    assert!(view.starts_with("… 80 lines") && view.contains("\nERROR: no\n[press"), "{view}");
    assert_eq!(sandbox.press(&["show", id_in(&view)]), pip_log() + "\nERROR: no\n");
    assert_eq!(sandbox.press(&["last"]), pip_log() + "\nERROR: no\n");
}

#[test]
fn stdin_and_bytes_pass_through() {
    let bytes = b"\xff\x00 not text\r\n".repeat(100);
    assert_eq!(Sandbox::new().start(&["run", "--", "cat"], &bytes).wait_with_output().unwrap().stdout, bytes);
}

#[test]
fn output_past_the_limit_streams_unchanged() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.output(&["run", "--", "sh", "-c", "yes | head -c 40000000"]).stdout,
        b"y\n".repeat(20_000_000)
    );
    assert_eq!(sandbox.last_reason(), "over the size limit");
}

#[test]
fn signals_go_both_ways() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.output(&["run", "--", "sh", "-c", "kill -TERM $$"]).status.signal(), Some(15));
    let output = sandbox.output(&[
        "run",
        "--",
        "sh",
        "-c",
        "trap 'echo caught; exit 7' TERM; kill -TERM $PPID; for n in $(seq 99); do sleep 0.1; done",
    ]);
    assert_eq!((output.status.code(), output.stdout), (Some(7), b"caught\n".into()));
}

#[test]
fn a_missing_program_is_127() {
    assert_eq!(Sandbox::new().output(&["run", "--", "no-such-program"]).status.code(), Some(127));
}

#[test]
fn a_process_in_the_background_is_not_waited_for_and_can_still_print() {
    let script =
        "mkfifo go; press run -- sh -c '(cat go; echo later) & echo started'; echo returned; echo > go";
    assert_eq!(Sandbox::new().shell(script).stdout, b"started\nreturned\n\nlater\n");
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let output = Sandbox::new().shell("trap '' HUP; press run -- sh -c 'kill -HUP $$ $PPID; echo survived'");
    assert_eq!((output.status.code(), output.stdout), (Some(0), b"survived\n".into()));
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_an_error() {
    let output = Sandbox::new().shell("press run -- echo hi > /dev/full");
    assert!(!output.status.success() && String::from_utf8(output.stderr).unwrap().contains("cannot write"));
}
