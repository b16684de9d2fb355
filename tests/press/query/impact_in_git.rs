//! `impact` sees every change, whatever git has been told or is in the middle of.

use insta::assert_snapshot;

use super::printed;
use crate::sandbox::Sandbox;

const COMMIT: &str = "-c user.name=test -c user.email=test@example.invalid commit -qam next";

fn functions(first: u32, second: u32) -> String {
    format!("def first():\n    return {first}\n\n\n\n\ndef second():\n    return {second}\n")
}

fn project() -> Sandbox {
    let sandbox =
        Sandbox::committed(&[("a.py", &functions(1, 1)), ("b.py", &functions(1, 1)), ("app.cfg", "a\n")]);
    sandbox.git("branch -M main");
    sandbox
}

#[test]
fn a_change_in_a_submodule_counts_until_the_project_has_committed_it() {
    let sandbox = project();
    sandbox.git("clone -q . ../part && git -c protocol.file.allow=always submodule -q add ../part ext");
    sandbox.git(COMMIT);
    sandbox.write("ext/a.py", functions(2, 1));
    let uncommitted = sandbox.press(&["impact"]);
    assert_snapshot!(uncommitted, @r"
    Changed since HEAD:
    ext/a.py: first 1-2
    No test is known to reach the change.
    ");

    sandbox.git(&format!("-C ext {COMMIT}"));
    assert_eq!(sandbox.press(&["impact"]), uncommitted);
    sandbox.git(COMMIT);
    assert_eq!(sandbox.press(&["impact"]), "No definition has changed since HEAD.\n");
    assert_eq!(sandbox.press(&["impact", "HEAD~1"]), uncommitted.replace("HEAD", "HEAD~1"));
}

#[test]
fn a_file_that_git_does_not_watch_is_compared_all_the_same() {
    let sandbox = project();
    sandbox.git("update-index --assume-unchanged a.py app.cfg && git update-index --skip-worktree b.py");
    assert_eq!(sandbox.press(&["impact"]), "No definition has changed since HEAD.\n");
    sandbox.write("a.py", functions(2, 1));
    sandbox.write("b.py", functions(1, 2));
    sandbox.write("app.cfg", "b\n");
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    a.py: first 1-2
    b.py: second 7-8
    [press: also changed, and not followed: app.cfg]
    No test is known to reach the change.
    ");
}

#[test]
fn a_file_outside_a_sparse_checkout_is_not_deleted() {
    let sandbox = project();
    sandbox.git("sparse-checkout set --no-cone /a.py");
    assert_eq!(sandbox.press(&["impact"]), "No definition has changed since HEAD.\n");
}

#[cfg(unix)]
#[test]
fn a_change_that_a_clean_filter_drops_is_seen() {
    let sandbox = project();
    sandbox.write(".git/info/attributes", "*.py filter=strip\n");
    sandbox.git("config filter.strip.clean 'sed /DEBUG/d'");
    sandbox.write("a.py", functions(1, 1) + "    log(DEBUG)\n");
    // With an old time, git trusts what it has noted of the file.
    sandbox.git("--version && touch -t 202001010000 a.py && git add a.py && git diff --quiet HEAD");
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    a.py: second 7-9
    [press: compared with what git's filter stores, so more may seem changed: a.py]
    No test is known to reach the change.
    ");
}

#[cfg(unix)]
#[test]
fn an_encrypted_file_counts_only_when_git_sees_a_change() {
    let sandbox = project();
    sandbox.write(".git/info/attributes", "a.py filter=hide\n");
    sandbox.git(
        "config filter.hide.clean 'tr a-z n-za-m' && touch -t 202001010000 a.py && git add --renormalize .",
    );
    sandbox.git("commit -qm hidden");
    assert_eq!(sandbox.press(&["impact"]), "No definition has changed since HEAD.\n");
    sandbox.write("a.py", functions(2, 1));
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    a.py: first 1-2, second 7-8
    [press: 1 file could not be parsed as of HEAD: a.py (git stores it through a filter). Every definition there counts as changed, and deleted ones are not found]
    No test is known to reach the change.
    ");
}

#[test]
fn during_a_merge_the_conflict_is_named_and_the_other_branchs_work_is_not_yours() {
    let sandbox = project();
    sandbox.git("branch feature");
    sandbox.write("a.py", functions(2, 1));
    sandbox.write("b.py", functions(1, 2));
    sandbox.git(&format!("{COMMIT} && git checkout -q feature"));
    sandbox.write("a.py", functions(3, 1));
    sandbox.git(&format!("{COMMIT} && ! git merge -q main"));
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    a.py: (top level), first 1-5
    b.py: second 7-8
    [press: a merge has conflicts, so what it brings counts as changed: a.py]
    No test is known to reach the change.
    ");
    assert!(!sandbox.press(&["impact", "main"]).contains("b.py"));
}

#[test]
fn a_shallow_clone_with_no_merge_base_says_so() {
    let mut sandbox = project();
    sandbox.git("branch feature");
    sandbox.write("b.py", functions(1, 2));
    sandbox.git(&format!(
        "{COMMIT} && git clone -q --depth=1 --no-single-branch -b feature file://$PWD ../shallow"
    ));
    sandbox.project = sandbox.project.with_file_name("shallow");
    assert_snapshot!(printed(&sandbox, &["impact", "origin/main"]), @r"
    --- stderr
    press: this shallow clone has no commit that HEAD shares with origin/main, so your changes cannot be told from that branch's. Run `git fetch --unshallow`, or give no revision for the changes that are not committed
    --- status 1
    ");
}
