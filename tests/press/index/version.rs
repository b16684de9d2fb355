//! The index's version is a hash of the source, so that no change to press can leave a stale index.

use std::fs;

#[path = "../../../build/source_hash.rs"]
mod build_script;

#[test]
fn a_change_to_the_code_the_data_or_a_grammar_changes_the_version() {
    let package = tempfile::tempdir().unwrap();
    let hash_after = |path: &str, text: &str| {
        let path = package.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        build_script::source_hash(package.path()).unwrap()
    };
    for path in
        ["src/resolve/eval/names.rs", "queries/go/references.scm", "grammars/code/go.toml", "Cargo.lock"]
    {
        assert_ne!(hash_after(path, "before"), hash_after(path, "after"), "{path}");
    }
    assert_eq!(hash_after("docs/indexing.md", "before"), hash_after("docs/indexing.md", "after"));
}
