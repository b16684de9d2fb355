use std::fs;

use serde_json::json;

use crate::sandbox::{Sandbox, files_in, fixture, id_in, large_python, pip_log};

#[test]
fn show_prints_lines_bytes_and_symbols() {
    let sandbox = Sandbox::with(&[("src/a.py", "class A:\n    def f(self):\n        return 'é'\nx = 1")]);
    sandbox.read("src/a.py");
    sandbox.write("src/a.py", "changed since");
    let show = |flag, value| sandbox.press(&["show", "src/a.py", flag, value]);

    assert_eq!(show("--lines", "3:"), "        return 'é'\nx = 1");
    assert_eq!(show("--lines", ":1"), "class A:\n");
    assert_eq!(show("--range", "6:8"), "A:");
    assert_eq!(show("--symbol", "A.f"), "    def f(self):\n        return 'é'\n");
    assert!(sandbox.error(&["show", "src/a.py", "--lines", "9:10"]).contains("only 4 lines"));
    assert!(sandbox.error(&["show", "src/a.py", "--symbol", "g"]).contains("no definition named g"));
}

#[test]
fn show_never_reads_a_live_file() {
    let sandbox = Sandbox::with(&[(".env", "secret")]);
    for path in [".env", "../project/.env", "../format"] {
        assert!(sandbox.error(&["show", path]).contains("Read"));
    }
}

#[test]
fn an_id_works_from_any_folder() {
    let mut sandbox = Sandbox::new();
    let view = sandbox.bash("pip install x", &pip_log()).unwrap();
    sandbox.project = sandbox.home.clone();
    assert_eq!(sandbox.press(&["show", id_in(&view)]), pip_log());
    assert!(sandbox.error(&["last"]).contains("0 commands"));
}

#[test]
fn last_counts_commands_failed_ones_too_but_not_recalls() {
    let sandbox = Sandbox::new();
    sandbox.bash("seq 1 9000", &"line\n".repeat(9000));
    assert_eq!(
        sandbox.hook(
            "PostToolUseFailure",
            json!({"tool_name": "Bash", "tool_input": {"command": "pip install x"}, "error": pip_log()})
        ),
        None
    );
    sandbox.bash("press last", "recalled");
    assert_eq!(sandbox.press(&["last"]), pip_log());
    assert_eq!(sandbox.press(&["last", "2"]), "line\n".repeat(9000));
    assert!(sandbox.error(&["last", "3"]).contains("2 commands"));
}

#[test]
fn last_keeps_a_command_that_was_chained_with_a_recall() {
    let sandbox = Sandbox::new();
    sandbox.bash("press last | head -1; pytest", "3 passed");
    assert_eq!(sandbox.press(&["last"]), "3 passed");
}

#[test]
fn a_store_in_a_shared_folder_removes_only_its_own_files() {
    let foreign = ["contexts/notes.md", "guard/rules", "projects/app/main.py", "stash/ideas.txt"];
    let sandbox = Sandbox::new().set("PRESS_STORE_MAX_MB", "1");
    for path in foreign {
        sandbox.write(&format!("../store/{path}"), "keep");
        let file = fs::File::options().write(true).open(sandbox.store.join(path)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    (0..8).for_each(|n| _ = sandbox.bash("cat big", &format!("{n}\n").repeat(100_000)));
    sandbox.prompt("hello");
    sandbox.press(&["build"]);
    sandbox.press(&["uninstall", "--purge"]);
    assert_eq!(files_in(&sandbox.store), foreign.map(|path| sandbox.store.join(path)));
}

#[test]
fn a_relative_store_is_refused() {
    let sandbox = Sandbox::new().set("PRESS_STORE_DIR", "~/store");
    assert_eq!(sandbox.bash("pip install x", &pip_log()), None);
    assert!(sandbox.error(&["doctor"]).contains("absolute path") && files_in(&sandbox.project).is_empty());
}

#[test]
fn the_cap_holds_and_an_evicted_id_says_so() {
    let sandbox = Sandbox::new().set("PRESS_STORE_MAX_MB", "1");
    let oldest = sandbox.bash("pip install x", &pip_log()).unwrap();
    (0..8).for_each(|n| _ = sandbox.bash("cat big", &format!("{n}\n").repeat(100_000)));
    let size: u64 =
        files_in(&sandbox.store.join("stash")).iter().map(|path| path.metadata().unwrap().len()).sum();

    assert!((600_000..=1 << 20).contains(&size), "{size}");
    assert!(sandbox.error(&["show", id_in(&oldest)]).contains("was evicted"));
    assert!(sandbox.error(&["show", "0123abcd"]).contains("unknown id"));
    assert_eq!(sandbox.bash("./huge", &"line\n".repeat(300_000)), None);
}

#[test]
fn the_contexts_records_count_towards_the_cap() {
    let mut sandbox = Sandbox::skeletons().set("PRESS_STORE_MAX_MB", "1");
    for session in
        ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"].into_iter().chain(["long"; 14])
    {
        sandbox.session = session;
        sandbox.bash("cat x", &(0..3000).map(|n| format!("{n}\n")).collect::<String>());
        sandbox.end_turn();
    }
    let size =
        |part| files_in(&sandbox.store.join(part)).iter().map(|it| it.metadata().unwrap().len()).sum::<u64>();
    assert!(
        size("contexts") > 400_000 && size("contexts") + size("stash") <= 1 << 20,
        "{}",
        size("contexts")
    );
}

#[test]
fn after_the_clock_is_set_back_the_newest_text_is_still_the_last_to_go() {
    let sandbox = Sandbox::new().set("PRESS_STORE_MAX_MB", "1");
    let big = |n| _ = sandbox.bash("cat big", &format!("{n}\n").repeat(100_000));
    (0..4).for_each(big);
    let next_year = std::time::SystemTime::now() + std::time::Duration::from_secs(365 * 86_400);
    for path in files_in(&sandbox.store) {
        fs::File::options().write(true).open(&path).unwrap().set_modified(next_year).unwrap();
        if path.extension().is_some_and(|it| it == "jsonl") {
            fs::rename(&path, path.with_file_name("2999-01-01.jsonl")).unwrap();
        }
    }
    let view = sandbox.bash("pip install x", &pip_log()).unwrap();
    (4..6).for_each(big);
    assert_eq!(
        [sandbox.press(&["show", id_in(&view)]), sandbox.press(&["last", "3"])],
        [pip_log(), pip_log()]
    );
    assert!(sandbox.error(&["last", "7"]).contains("was evicted"));
}

#[test]
fn a_damaged_entry_is_reported_and_mended_by_the_next_stash() {
    let sandbox = Sandbox::new();
    let view = sandbox.bash("pip install x", &pip_log()).unwrap();
    let entry = sandbox.store.join("stash").join(id_in(&view));
    fs::write(&entry, &fs::read(&entry).unwrap()[..500]).unwrap();

    assert!(sandbox.error(&["show", id_in(&view)]).contains("damaged"));
    assert_eq!(sandbox.bash("pip install x", &pip_log()), Some(view));
}

#[cfg(unix)]
#[test]
fn credentials_reach_no_file_and_the_store_is_private_under_any_umask() {
    use std::os::unix::fs::PermissionsExt;
    let secret = "Zq9".repeat(12);
    let sandbox = Sandbox::skeletons();
    sandbox.write(
        "big.py",
        large_python() + &format!("def call(key='ghp_{secret}'):\n    '''postgres://u:{secret}@db'''\n"),
    );
    assert!(sandbox.shell("umask 0; press build; press run -- echo hi").status.success());
    sandbox.prompt(&format!("use sk-ant-{secret}"));
    assert_eq!(sandbox.read("big.py"), None);
    assert_eq!(
        sandbox.bash(
            &format!("curl -H 'Authorization: Bearer {secret}' x; pip install y"),
            &format!("{}\nghp_{secret}", pip_log())
        ),
        None
    );
    sandbox.end_turn();

    assert!(sandbox.press(&["last"]).ends_with("\n[redacted]"));
    // The index is compressed, so it is also asked.
    assert!(!sandbox.press(&["export", "symbols"]).contains("Zq9"));
    for path in files_in(&sandbox.store) {
        assert!(
            !String::from_utf8_lossy(&fs::read(&path).unwrap()).to_lowercase().contains("zq9zq9"),
            "{}",
            path.display()
        );
        assert_eq!(path.parent().unwrap().metadata().unwrap().permissions().mode() & 0o777, 0o700);
    }
}

/// `fixtures/stores/N` was written by the first release of format N, and is never regenerated.
#[test]
fn a_store_of_each_released_format_opens_whole() {
    let sandbox = Sandbox::new();
    for path in files_in(&fixture("stores/1")) {
        sandbox.write(
            &format!("../store/{}", path.strip_prefix(fixture("stores/1")).unwrap().display()),
            fs::read(&path).unwrap(),
        );
    }
    assert_eq!(sandbox.press(&["show", "0a96d5bc"]), include_str!("../../../samples/pip-install.txt"));
    let total = &sandbox.rows(&["stats", "--all", "--json"])[0];
    assert_eq!((&total["calls"], &total["replaced"]), (&json!(2), &json!(1)));
}

#[test]
fn a_store_from_a_newer_release_is_not_touched() {
    let sandbox = Sandbox::with(&[("../store/format", "2\n")]);
    assert_eq!(sandbox.bash("pip install x", &pip_log()), None);
    assert!(sandbox.error(&["last"]).contains("newer press"));
    assert_eq!(files_in(&sandbox.store).len(), 1);
}
