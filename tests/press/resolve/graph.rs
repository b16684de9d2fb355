//! Each project in `fixtures/graphs/` is one file, in which `=== PATH` starts a source file.
//! A line's `caller => A.f, other.py:g` comment gives the definition that it is in, or `top`, and all that its calls
//! reach, with a path for those in other files. `f#2` is the second definition of that name in its file.
//! A line without a comment has no edge.

use std::collections::BTreeSet;

use crate::sandbox::{Sandbox, fixture};

/// Each path of a file in `fixtures/graphs/`, with its text.
pub fn project(name: &str) -> Vec<(String, String)> {
    let archive = std::fs::read_to_string(fixture("graphs").join(format!("{name}.txt"))).unwrap();
    let files = archive.split("=== ").skip(1).map(|file| file.split_once('\n').unwrap());
    files.map(|(path, source)| (path.to_owned(), source.to_owned())).collect()
}

fn check(name: &str) {
    let (sandbox, mut expected) = (Sandbox::new(), BTreeSet::new());
    for (path, source) in project(name) {
        sandbox.write(&path, &source);
        for (number, line) in (1..).zip(source.lines()) {
            let comment = line.rsplit_once("# ").or(line.rsplit_once("// ")).map_or("", |(_, it)| it);
            let Some((caller, targets)) = comment.split_once(" => ") else { continue };
            for target in targets.split(", ") {
                let (file, name) = target.split_once(':').unwrap_or((&path, target));
                expected.insert(format!("{path}:{number} {caller} => {file}:{name}"));
            }
        }
    }
    let symbols = sandbox.rows(&["export", "symbols"]);
    let edge = |row: &serde_json::Value| {
        let caller = row["caller"].as_str().unwrap_or("top");
        let edge =
            format!("{}:{} {caller} => {}:{}", row["path"], row["line"], row["def_path"], row["def_name"])
                .replace('"', "");
        let mut namesakes = symbols
            .iter()
            .filter(|it| it["path"] == row["def_path"] && it["qualified_name"] == row["def_name"]);
        let numbered =
            format!("{edge}#{}", namesakes.position(|it| it["line"] == row["def_line"]).unwrap() + 1);
        if expected.contains(&edge) && numbered.ends_with("#1") { edge } else { numbered }
    };
    let found: BTreeSet<_> = sandbox.rows(&["export", "calls"]).iter().map(edge).collect();
    let (wrong, missing): (Vec<_>, Vec<_>) =
        (found.difference(&expected).collect(), expected.difference(&found).collect());
    assert!(
        !expected.is_empty() && wrong.is_empty() && missing.is_empty(),
        "wrong: {wrong:#?}\nmissing: {missing:#?}"
    );
}

macro_rules! graphs {
    ($($name:ident),*) => {
        pub const PROJECTS: &[&str] = &[$(stringify!($name)),*];
        $(#[test]
        fn $name() {
            check(stringify!($name));
        })*
    };
}

graphs!(
    python,
    rust,
    typescript,
    go,
    java,
    csharp,
    c,
    cpp,
    kotlin,
    ruby,
    php,
    python_layouts,
    rust_layouts,
    typescript_layouts
);

#[test]
fn a_long_chain_of_calls_keeps_its_edges() {
    let class = "class Query:\n    def step(self) -> 'Query': ...\n";
    let sandbox = Sandbox::with(&[("a.py", &format!("{class}(Query()\n{})\n", ".step()\n".repeat(200)))]);
    assert_eq!(sandbox.rows(&["export", "calls"]).len(), 201);
}

#[test]
fn a_new_export_satisfies_an_old_call_and_a_moved_callee_keeps_its_edges() {
    let sandbox = Sandbox::with(&[("a.ts", "import { f } from './b'\nf()\n"), ("b.ts", "")]);
    let lines = || {
        sandbox
            .rows(&["export", "calls"])
            .iter()
            .map(|row| row["def_line"].as_u64().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(lines(), [0; 0]);
    sandbox.write("b.ts", "export function f() {}\n");
    assert_eq!(lines(), [1]);
    sandbox.write("b.ts", "function g() {}\nexport function f() {}\n");
    assert_eq!(lines(), [2]);
}

#[test]
fn a_long_list_of_globs_gives_each_name_its_own_module() {
    let (sandbox, each) =
        (Sandbox::new(), |line: &str| (0..40).map(|n| line.replace('#', &n.to_string())).collect::<String>());
    sandbox.write("index.ts", each("export * from './m#'\n"));
    sandbox.write("lib.rs", each("mod m#;\npub use m#::*;\n"));
    for (n, next) in (0..40).map(|n| (n, (n + 1) % 40)) {
        sandbox.write(
            &format!("m{n}.ts"),
            format!("import {{ f{next} }} from './index'\nexport function f{n}() {{ f{next}() }}\n"),
        );
        sandbox.write(&format!("m{n}.rs"), format!("use crate::*;\npub fn f{n}() {{ f{next}() }}\n"));
    }
    assert_eq!(sandbox.rows(&["export", "calls"]).len(), 80);
    sandbox.write("m3.ts", "export function f7() {}\n");
    let calls = sandbox.rows(&["export", "calls"]);
    let moved = calls.iter().find(|it| it["path"] == "m6.ts").unwrap();
    assert_eq!((calls.len(), moved["def_path"].as_str()), (78, Some("m3.ts")));
}
