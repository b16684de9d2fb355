//! The rules of `docs/architecture.md` that a reading of the source can check.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use regex::Regex;

use crate::sandbox::{files_in, fixture};

/// From the top down. A module may import only those after it.
const LAYERS: &[&str] = &[
    "properties",
    "cli",
    "mcp",
    "setup",
    "savings",
    "workspace",
    "agents",
    "hook",
    "render",
    "query",
    "shorten",
    "project",
    "index",
    "resolve",
    "syntax",
    "lang",
    "shell",
    "store",
    "model",
    "util",
];

/// Each file's code without its unit tests, by a module path such as `query::uses`.
fn modules() -> BTreeMap<String, String> {
    let source = fixture("../src");
    let mut modules = BTreeMap::new();
    for file in files_in(&source) {
        let path = file.strip_prefix(&source).unwrap().to_str().unwrap().replace(['/', '\\'], "::");
        let Some(name) = path.strip_suffix("::mod.rs").or(path.strip_suffix(".rs")) else { continue };
        if !["lib", "main", "linking"].contains(&name) && !name.ends_with("::tests") {
            let text = std::fs::read_to_string(&file).unwrap();
            modules
                .insert(name.to_owned(), text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned());
        }
    }
    modules
}

/// The paths that a module names, each from the crate's root.
fn imports(module: &str, code: &str) -> Vec<String> {
    static PATH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:\b(crate|super)::|\buse )([\w:]*)(?:\{([^;]*)\};)?").unwrap());
    let mut imports = Vec::new();
    for found in PATH.captures_iter(&code.replace("use crate::", "crate::").replace("use super::", "super::"))
    {
        let mut start = if found[0].starts_with("crate") { vec![] } else { module.split("::").collect() };
        for part in found.get(1).map(|it| it.as_str()).into_iter().chain(found[2].split("::")) {
            match part {
                "super" => _ = start.pop(),
                "crate" | "" => {}
                _ => start.push(part),
            }
        }
        let names = found.get(3).map_or("self", |names| names.as_str());
        for name in names.split(',').map(str::trim) {
            // Ending each path in `self` lets a module be told from an item in it.
            imports.push([&start[..], &[name, "self"]].concat().join("::"));
        }
    }
    imports
}

/// The file that defines what a path names, even where a `mod.rs` passes it on from a file in its folder.
fn file_of<'a>(path: &str, modules: &'a BTreeMap<String, String>) -> &'a str {
    let deepest = |path: &str| modules.keys().rfind(|file| path.starts_with(&format!("{file}::"))).unwrap();
    let file = deepest(path);
    let item = path[file.len()..].split("::").nth(1).unwrap();
    for import in imports(file, &modules[file]) {
        let inner = deepest(&import);
        let is_item = import.trim_end_matches("::self").ends_with(&format!("::{item}"));
        if is_item && inner.starts_with(&format!("{file}::")) {
            return file_of(&import, modules);
        }
    }
    file
}

#[test]
fn imports_go_downward() {
    let layer =
        |path: &str| LAYERS.iter().position(|layer| path.split("::").next() == Some(layer)).expect(path);
    let mut upward = Vec::new();
    for (module, code) in modules() {
        for import in imports(&module, &code) {
            if layer(&import) < layer(&module) {
                upward.push(format!("{module} imports {import}"));
            }
        }
    }
    assert_eq!(upward, [""; 0]);
}

/// A folder's `mod.rs` may use the files in it, which in turn use the types that it defines.
#[test]
fn no_files_import_each_other_in_a_circle() {
    let modules = modules();
    let mut graph = DiGraphMap::<&str, (), rustc_hash::FxBuildHasher>::default();
    for (module, code) in &modules {
        for import in imports(module, code) {
            let file = file_of(&import, &modules);
            if !file.starts_with(&format!("{module}::")) {
                graph.add_edge(module, file, ());
            }
        }
    }
    let circles: Vec<_> = tarjan_scc(&graph).into_iter().filter(|files| files.len() > 1).collect();
    assert!(circles.is_empty(), "{circles:?}");
}

/// `project/` is the one way to a file's text, the index or the stash, so no feature can go round the read rules.
#[test]
fn only_the_project_module_reads_for_the_agent() {
    let readers = [
        "text::read(",
        "decode::read",
        "index::current(",
        "Snapshot::open(",
        "store.recall(",
        "fs::read",
        "File::open(",
    ];
    // The others read the agents' settings, press's own files, or output that is on its way to the hook.
    let exempt = [
        "project",
        "index",
        "store",
        "agents",
        "setup",
        "util::decode",
        "util::text",
        "cli::shell",
        "cli::run::signals",
        "workspace::failed_command",
        "hook::classify::rules",
    ];
    let mut found = Vec::new();
    for (module, code) in modules() {
        if !exempt.iter().any(|it| module.starts_with(it)) {
            found.extend(readers.iter().filter(|it| code.contains(*it)).map(|it| format!("{module}: {it}")));
        }
    }
    assert_eq!(found, [""; 0]);
}

/// `text_to_compare` checks no rule. The classifier only compares it, and the guard asks before it quotes a line.
#[test]
fn only_the_classifier_and_the_guard_read_files_unchecked() {
    let may = |module: &str| {
        module == "project" || module == "hook::guarding" || module.starts_with("hook::classify::")
    };
    let mut others = modules();
    others.retain(|module, code| code.contains("text_to_compare") && !may(module));
    assert!(others.is_empty(), "{:?}", others.keys());
}

/// `cargo install --git URL` searches the whole repository, and stops if two packages have binaries.
#[test]
fn the_repository_has_one_package() {
    let git = std::process::Command::new("git")
        .args(["ls-files", "*Cargo.toml"])
        .current_dir(fixture(".."))
        .output();
    let listed = String::from_utf8(git.unwrap().stdout).unwrap();
    let others: Vec<&str> = listed.lines().filter(|path| *path != "Cargo.toml").collect();
    assert_eq!(others, [""; 0]);
}
