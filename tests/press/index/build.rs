use std::fs;

use crate::sandbox::{Sandbox, files_in};

pub fn symbols(sandbox: &Sandbox) -> String {
    let rows = sandbox.rows(&["export", "symbols"]);
    let described = rows.iter().map(|row| {
        format!(
            "{} {} {}",
            row["line"],
            row["kind"].as_str().unwrap(),
            row["qualified_name"].as_str().unwrap()
        )
    });
    described.collect::<Vec<_>>().join(", ")
}

#[test]
fn a_symbol_has_all_its_facts() {
    let sandbox = Sandbox::with(&[(
        "a.py",
        "class A:\n    @cached\n    def f(\n        self, x: int\n    ) -> int:\n        '''Doubles.\n\n        More.'''\n",
    )]);
    let expected = serde_json::json!({
        "path": "a.py", "line": 3, "start_line": 2, "end_line": 8, "kind": "method", "name": "f", "qualified_name": "A.f",
        "parent": "A", "local": false, "signature": "def f(self, x: int) -> int", "doc": "Doubles.",
    });
    assert_eq!(sandbox.rows(&["export", "symbols"])[1], expected);
}

#[test]
fn code_that_the_grammars_reject_is_still_indexed() {
    for (path, source, expected) in [
        ("a.py", "class Box[T = int, U = str]:\n    def get(self): ...\n", "1 class Box, 2 method Box.get"),
        ("a.rs", "unsafe extern \"C\" {\n    pub safe fn abs(x: i32);\n}\n", "2 function abs"),
        (
            "a.rs",
            "cfg_rt! {\n    cfg_io! {\n        struct A;\n    }\n    fn f() {}\n}\n",
            "3 struct A, 5 function f",
        ),
        (
            "a.ts",
            "export type * as X from 'x'\ninterface Sink<in T, /** c */ out U> {}\nexport const a = 1\n",
            "2 interface Sink, 3 variable a",
        ),
        (
            "a.ts",
            "export const f: {\n  <A>(a: A): A\n  <A, B>(a: A, b: B): B\n} = g\nexport function h() {}\n",
            "1 variable f, 5 function h",
        ),
        (
            "a.ts",
            "type M<U extends string> = `use \\`${U}\\``\nexport function h() {}\n",
            "1 type M, 2 function h",
        ),
        (
            "a.ts",
            include_str!("../../../fixtures/sources/two-repairs.ts"),
            "1 type M, 2 function f, 18 function f.u, 23 variable h, 30 function y, 31 variable z, 32 interface I",
        ),
        (
            "a.cjs",
            "exports.run = function () {}\nconst View = () => <b/>\n",
            "1 function run, 2 function View",
        ),
    ] {
        assert_eq!(symbols(&Sandbox::with(&[(path, source)])), expected, "{source}");
    }
}

#[test]
fn files_as_people_save_them_give_the_same_symbols() {
    let clean = "# café\nclass Größe:\n    def 测试(self):\n        pass\n";
    for variant in [
        clean.into(),
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        clean.replace("    ", "\t"),
        clean.trim_end().into(),
    ] {
        assert_eq!(
            symbols(&Sandbox::with(&[("данные/a b.py", &variant)])),
            "2 class Größe, 3 method Größe.测试"
        );
    }
    let sandbox = Sandbox::new();
    sandbox.write("latin.py", b"# caf\xe9\ndef f():\n    return '\xe9'\ndef g(): ...\n");
    assert!(String::from_utf8(sandbox.output(&["build"]).stderr).unwrap().contains("latin.py is not UTF-8"));
    assert_eq!(symbols(&sandbox), "2 function f, 4 function g");
}

#[cfg(unix)]
#[test]
fn each_odd_file_costs_one_warning() {
    let sandbox = Sandbox::with(&[
        ("ok.py", "def f(): ...\n"),
        (".gitignore", "ignored.py\n"),
        ("ignored.py", "def g(): ...\n"),
    ]);
    sandbox.write("min.js", "var a=1;".repeat(9000));
    sandbox.write("huge.py", "x = 1\n".repeat(400_000));
    sandbox.write("deep.py", format!("x = {}{}", "(\n".repeat(20_000), ")\n".repeat(20_000)));
    sandbox.write("binary.rs", [0, 159, 146, 150]);
    assert!(
        sandbox
            .shell("mkfifo fifo.py; ln -s gone dangling.py; ln -s loop.py loop.py; ln -s . self")
            .status
            .success()
    );

    let output = sandbox.output(&["build"]);
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && warnings.lines().count() == 7, "{warnings}");
    for name in ["min.js", "huge.py", "deep.py", "binary.rs", "fifo.py", "dangling.py", "loop.py"] {
        assert!(warnings.contains(name), "{warnings}");
    }
    assert_eq!(symbols(&sandbox), "1 function f");
}

#[test]
fn nesting_without_brackets_does_not_overflow() {
    let chain = |link: &str| link.repeat(20_000);
    let sandbox = Sandbox::with(&[
        ("a.py", &format!("def f(): ...\nx = a{}\ny = {}1\n", chain(" \\\n.b()"), chain("lambda: \\\n"))),
        ("b.ts", &format!("type T = A{}\nconst g = {}1\n", chain("\n| A"), chain("a =>\n"))),
    ]);
    assert!(symbols(&sandbox).starts_with("1 function f"));
}

#[test]
fn a_home_folder_and_the_root_are_refused() {
    let sandbox = Sandbox::new();
    for folder in [sandbox.home.to_str().unwrap(), "/"] {
        assert!(sandbox.error(&["build", folder]).contains("home folder"));
    }
}

#[test]
fn a_repository_of_dotfiles_is_not_the_project() {
    let mut sandbox = Sandbox::with(&[("../home/.git/HEAD", ""), ("../home/app/a.py", "def f(): ...\n")]);
    sandbox.project = sandbox.home.join("app");
    assert_eq!(symbols(&sandbox), "1 function f");
}

#[test]
fn only_changed_files_are_parsed_even_with_size_and_mtime_kept() {
    let sandbox =
        Sandbox::with(&[("a.py", "def aa(): ...\n"), ("b.py", "def b(): ...\n"), ("c.py", "def c(): ...\n")]);
    // Stamps are relied on only once they are older than any file system's clock tick.
    std::thread::sleep(std::time::Duration::from_millis(3100));
    sandbox.press(&["build"]);
    assert!(sandbox.press(&["build"]).starts_with("Indexed 3 files (0 parsed, 0 removed)"));
    let modified = sandbox.project.join("a.py").metadata().unwrap().modified().unwrap();
    sandbox.write("a.py", "def zz(): ...\n");
    fs::File::options()
        .write(true)
        .open(sandbox.project.join("a.py"))
        .unwrap()
        .set_modified(modified)
        .unwrap();
    fs::remove_file(sandbox.project.join("c.py")).unwrap();

    assert!(sandbox.press(&["build"]).starts_with("Indexed 2 files (1 parsed, 1 removed)"));
    assert_eq!(symbols(&sandbox), "1 function zz, 1 function b");
}

#[test]
fn damage_to_any_file_of_the_index_is_mended() {
    let sandbox = Sandbox::with(&[("a.py", "def f():\n    f()\n")]);
    let index_files = || {
        files_in(&sandbox.store)
            .into_iter()
            .filter(|path| path.to_str().unwrap().contains("index"))
            .collect::<Vec<_>>()
    };
    let expected = sandbox.press(&["export", "calls"]);
    assert_eq!(expected.lines().count(), 1);
    for index in 0..index_files().len() {
        sandbox.press(&["build", "--force"]);
        let mut bytes = fs::read(&index_files()[index]).unwrap();
        bytes.iter_mut().step_by(7).for_each(|byte| *byte ^= 0x55);
        fs::write(&index_files()[index], bytes).unwrap();
        assert_eq!(sandbox.press(&["export", "calls"]), expected, "file {index}");
    }
}

#[test]
fn an_index_of_another_version_is_rebuilt() {
    let sandbox = Sandbox::with(&[("a.py", "def f(): ...\n")]);
    sandbox.press(&["build"]);
    let meta = files_in(&sandbox.store).into_iter().find(|path| path.ends_with("meta.json")).unwrap();
    fs::write(&meta, fs::read_to_string(&meta).unwrap().replace("\"payload\": \"", "\"payload\": \"old"))
        .unwrap();
    assert!(sandbox.press(&["build"]).contains("(1 parsed"));
}

#[test]
fn the_index_of_a_deleted_project_is_pruned() {
    let sandbox = Sandbox::with(&[("../other/a.py", "def f(): ...\n")]);
    let indexes = || files_in(&sandbox.store).iter().filter(|path| path.ends_with("meta.json")).count();
    sandbox.press(&["build", "../other"]);
    sandbox.press(&["build"]);
    assert_eq!(indexes(), 2);
    fs::remove_dir_all(sandbox.project.join("../other")).unwrap();
    assert_eq!(sandbox.press(&["build", "--auto"]), "");
    assert_eq!(indexes(), 1);
}

#[test]
fn the_ignore_files_of_a_repository_apply_and_those_above_it_do_not() {
    let mut sandbox = Sandbox::committed(&[("a.py", "def kept(): ...\n"), (".gitignore", "trees/*\n")]);
    sandbox.write("../.gitignore", "*\n");
    sandbox.write(".git/info/exclude", "local.py\n");
    sandbox.write("local.py", "def excluded(): ...\n");
    sandbox.git("worktree add -q trees/one");
    assert_eq!(symbols(&sandbox), "1 function kept");
    sandbox.project = sandbox.project.join("trees/one");
    assert_eq!(symbols(&sandbox), "1 function kept");
}

#[test]
fn a_long_run_of_comments_keeps_the_lines_after_it() {
    let source = format!("def f():\n    x = 1\n{}    return x\ndef g(): ...\n", "    # old\n".repeat(20_000));
    assert_eq!(symbols(&Sandbox::with(&[("a.py", &source)])), "1 function f, 20004 function g");
}

#[test]
fn an_empty_git_folder_inside_a_repository_starts_no_project() {
    let sandbox = Sandbox::committed(&[("web/a.py", "x = 1\n"), ("b.py", "y = 1\n")]);
    assert!(sandbox.shell("cd web; mkdir .git; press source y").stdout.starts_with(b"b.py:1-1 y"));
}
