//! What the commands do with no project, or with nobody to read them.

use crate::sandbox::Sandbox;

#[cfg(unix)]
#[test]
fn a_closed_pipe_is_a_quiet_success() {
    let sandbox = Sandbox::with(&[("a.py", &"def f(): ...\n".repeat(3000))]);
    let output = sandbox.shell("(press export symbols; echo $? >&2) | head -1");
    assert_eq!(String::from_utf8(output.stderr).unwrap(), "0\n");
}

#[test]
fn the_demo_the_manual_and_completions_need_no_project() {
    let sandbox = Sandbox::new();
    let demo = sandbox.press(&["demo"]);
    assert_eq!(demo.matches("identical").count(), 6);
    assert!(demo.contains("is_id needs an argument for strict: src/store/mod.rs:"), "{demo}");
    assert!(sandbox.press(&["man"]).contains(".SS callers"));
    assert!(sandbox.press(&["completions", "zsh"]).contains("--skeleton"));
    assert!(!sandbox.store.exists());
}
