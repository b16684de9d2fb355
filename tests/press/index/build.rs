//! A build parses only what changed, and mends whatever is wrong with the index.

use std::fs;
use std::path::PathBuf;

use insta::assert_snapshot;

use crate::sandbox::{Sandbox, files_in, numbered};

/// The start of a build's report, without the time that it took.
fn build(sandbox: &Sandbox) -> String {
    sandbox.press(&["build"]).split_inclusive(')').next().unwrap().to_owned()
}

/// tantivy's list of segments, of which each index has one.
fn meta_files(sandbox: &Sandbox) -> Vec<PathBuf> {
    files_in(&sandbox.store).into_iter().filter(|path| path.ends_with("meta.json")).collect()
}

#[test]
fn only_changed_files_are_parsed_even_with_size_and_mtime_kept() {
    let sandbox =
        Sandbox::with(&[("a.py", "def aa(): ...\n"), ("b.py", "def b(): ...\n"), ("c.py", "def c(): ...\n")]);
    // Stamps are relied on only once they are older than any file system's clock tick.
    std::thread::sleep(std::time::Duration::from_millis(3100));
    build(&sandbox);
    assert_eq!(build(&sandbox), "Indexed 3 files (0 parsed, 0 removed)");

    let edited = sandbox.project.join("a.py");
    let modified = edited.metadata().unwrap().modified().unwrap();
    sandbox.write("a.py", "def zz(): ...\n");
    fs::File::options().write(true).open(edited).unwrap().set_modified(modified).unwrap();
    sandbox.remove("c.py");

    assert_eq!(build(&sandbox), "Indexed 2 files (1 parsed, 1 removed)");
    assert_snapshot!(sandbox.symbols(), @r"
    1 function zz
    1 function b
    ");
}

#[test]
fn damage_to_any_file_of_the_index_is_mended() {
    let sandbox = Sandbox::with(&[("a.py", "def f(): f()\n")]);
    let index_files = || {
        let mut paths = files_in(&sandbox.store);
        paths.retain(|path| path.to_str().unwrap().contains("index"));
        paths
    };
    let expected = sandbox.press(&["export", "calls"]);
    let uses = sandbox.press(&["uses", "f"]);
    assert_snapshot!(expected, @r#"{"path":"a.py","line":1,"name":"f","caller":"f","def_path":"a.py","def_line":1,"def_name":"f"}"#);
    // The first checks the whole index, and the second only what it reads.
    for (query, expected) in [(["export", "calls"], expected), (["uses", "f"], uses)] {
        for position in 0..index_files().len() {
            // Each build gives its files new names.
            sandbox.press(&["build", "--force"]);
            let path = &index_files()[position];
            let mut bytes = fs::read(path).unwrap();
            for byte in bytes.iter_mut().step_by(7) {
                *byte ^= 0x55;
            }
            fs::write(path, bytes).unwrap();
            assert_eq!(sandbox.press(&query), expected, "{}", path.display());
        }
    }
}

#[test]
fn damage_that_only_a_lookup_meets_is_mended_before_the_answer() {
    let sandbox = Sandbox::with(&[("a.py", &numbered(0..2_000, "def step_#(): step_0()\n"))]);
    let expected = sandbox.press(&["source", "step_1999"]);
    for is_edited in [false, true] {
        for file in
            files_in(&sandbox.store).iter().filter(|it| it.extension().is_some_and(|it| it == "store"))
        {
            let mut bytes = fs::read(file).unwrap();
            // A segment still opens, as that reads only the end of this file.
            let damaged = bytes.len().saturating_sub(9_000);
            bytes[..damaged].fill(0);
            fs::write(file, bytes).unwrap();
        }
        if is_edited {
            sandbox.write("b.py", "from a import step_1\nstep_1()\n");
        }
        let output = sandbox.output(&["source", "step_1999"]);
        assert_eq!((&*String::from_utf8_lossy(&output.stdout), &output.stderr[..]), (&*expected, &[][..]));
    }
}

#[test]
fn an_index_of_another_version_is_rebuilt() {
    let sandbox = Sandbox::with(&[("a.py", "def f(): ...\n")]);
    build(&sandbox);
    let meta = &meta_files(&sandbox)[0];
    let of_old_version = fs::read_to_string(meta).unwrap().replace(r#""payload": ""#, r#""payload": "old"#);
    fs::write(meta, of_old_version).unwrap();
    assert_eq!(build(&sandbox), "Indexed 1 file (1 parsed, 0 removed)");
}

#[test]
fn the_index_of_a_deleted_project_is_pruned() {
    let sandbox = Sandbox::with(&[("../other/a.py", "def f(): ...\n")]);
    sandbox.press(&["build", "../other"]);
    sandbox.press(&["build"]);
    assert_eq!(meta_files(&sandbox).len(), 2);

    fs::remove_dir_all(sandbox.project.join("../other")).unwrap();
    assert_eq!(sandbox.press(&["build", "--auto"]), "");
    assert_eq!(meta_files(&sandbox).len(), 1);
}

#[test]
fn a_background_build_that_fails_is_logged() {
    let sandbox = Sandbox::with(&[("a.py", "x = 1")]);
    sandbox.press(&["build"]);
    let lock = files_in(&sandbox.store).into_iter().find(|path| path.ends_with("build.lock")).unwrap();
    fs::remove_file(&lock).unwrap();
    fs::create_dir(&lock).unwrap();

    assert_eq!(sandbox.press(&["build", "--auto"]), "");
    assert!(sandbox.errors()[0].starts_with("cannot write the index"));
}
