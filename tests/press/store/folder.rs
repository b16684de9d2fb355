//! The store's folder: where it may be, what else may be in it, and which release wrote it.

use std::fs;

use insta::assert_snapshot;

use super::cap::{capped, stash_large};
use crate::sandbox::{Sandbox, files_in, fixture, pip_log};

#[test]
fn a_store_in_a_shared_folder_removes_only_its_own_files() {
    let foreign = ["contexts/notes.md", "guard/rules", "projects/app/main.py", "stash/ideas.txt"];
    let sandbox = capped();
    for path in foreign {
        sandbox.write(&format!("../store/{path}"), "keep");
        let file = fs::File::options().write(true).open(sandbox.store.join(path)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    stash_large(&sandbox, 0..8);
    sandbox.prompt("hello");
    sandbox.press(&["build"]);
    sandbox.press(&["uninstall", "--purge"]);
    assert_eq!(files_in(&sandbox.store), foreign.map(|path| sandbox.store.join(path)));
}

#[test]
fn a_relative_store_is_refused() {
    let sandbox = Sandbox::new().set("PRESS_STORE_DIR", "~/store");
    assert_eq!(sandbox.bash("pip install x", &pip_log()), None);
    assert_snapshot!(sandbox.error(&["doctor"]), @r#"press: PRESS_STORE_DIR must be an absolute path, not "~/store""#);
    assert!(files_in(&sandbox.project).is_empty());
}

/// `fixtures/stores/N` was written by the first release of format N, and is never regenerated.
#[test]
fn a_store_of_each_released_format_opens_whole() {
    let sandbox = Sandbox::new();
    let released = fixture("stores/1");
    for path in files_in(&released) {
        let inside = path.strip_prefix(&released).unwrap();
        sandbox.write(&format!("../store/{}", inside.display()), fs::read(&path).unwrap());
    }
    assert_eq!(sandbox.press(&["show", "0a96d5bc"]), include_str!("../../../samples/pip-install.txt"));
    let total = &sandbox.rows(&["stats", "--all", "--json"])[0];
    assert_eq!(total["calls"], 2);
    assert_eq!(total["replaced"], 1);
}

#[test]
fn a_store_from_a_newer_release_is_not_touched() {
    let sandbox = Sandbox::with(&[("../store/format", "2\n")]);
    assert_eq!(sandbox.bash("pip install x", &pip_log()), None);
    assert!(sandbox.error(&["last"]).contains("newer press"));
    assert_eq!(files_in(&sandbox.store).len(), 1);
}
