//! What is read from a project's manifests, and what is said of one that cannot be read.

use crate::sandbox::Sandbox;

fn build_warnings(sandbox: &Sandbox) -> String {
    let output = sandbox.output(&["build"]);
    assert!(output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

/// How many calls are resolved. Each project here makes one, into a package that only its manifest leads to.
fn resolved_calls(files: &[(&str, &str)]) -> usize {
    Sandbox::with(files).rows(&["export", "calls"]).len()
}

#[test]
fn a_manifest_that_does_not_parse_gives_one_warning() {
    for (path, text, why) in [
        ("Cargo.toml", "[package]\nname = shop\n", "not valid TOML at line 2"),
        ("pyproject.toml", "[project\n", "not valid TOML at line 1"),
        ("web/package.json", "{\n\"name\": }\n", "not valid JSON at line 2"),
        ("tsconfig.json", "{\"extends\": [}", "not valid JSON at line 1"),
        ("pnpm-workspace.yaml", "packages: a: b\n", "not valid YAML at line 1"),
        ("lerna.json", r#"{"packages": ["libs/[a"]}"#, "a pattern for its workspace's packages is not valid"),
        ("go.mod", "modul example.com/shop\n", "it has no `module` line"),
        ("setup.py", "setup(name=\n", "not valid Python"),
    ] {
        let warnings = build_warnings(&Sandbox::with(&[(path, text)]));
        assert_eq!(warnings.lines().count(), 1, "{path}: {warnings}");
        assert!(warnings.contains(&format!("press: {path}: {why}, so imports")), "{warnings}");
    }
}

#[test]
fn empty_manifests_and_comments_in_a_tsconfig_give_no_warning() {
    let sandbox = Sandbox::with(&[
        ("tsconfig.json", "{\n  // Strict.\n  \"compilerOptions\": {},\n}\n"),
        ("jsconfig.json", ""),
        ("go.mod", "// Keeps this folder out of the module.\n"),
        ("pnpm-workspace.yaml", ""),
        ("pyproject.toml", ""),
        ("setup.py", ""),
    ]);
    assert_eq!(build_warnings(&sandbox), "");
}

#[test]
fn the_warning_lasts_until_the_manifest_is_mended() {
    let sandbox = Sandbox::with(&[("Cargo.toml", "[package"), ("src/lib.rs", "fn total() {}\n")]);
    // A query updates the index too, and has nowhere to warn.
    sandbox.press(&["source", "total"]);
    assert!(build_warnings(&sandbox).contains("Cargo.toml: not valid TOML"));

    sandbox.write("Cargo.toml", "[package]\n");
    assert_eq!(build_warnings(&sandbox), "");
}

#[test]
fn a_pnpm_workspace_lists_its_members_in_any_form_of_yaml() {
    let calls_with = |workspace| {
        resolved_calls(&[
            ("pnpm-workspace.yaml", workspace),
            ("examples/cart/package.json", r#"{"name": "cart", "main": "index.js"}"#),
            ("examples/cart/index.js", "export function total() {}\n"),
            ("app.js", "import { total } from 'cart'\nfunction main() { total() }\n"),
        ])
    };
    assert_eq!(calls_with("packages:\n  - 'examples/*' # all\n"), 1);
    assert_eq!(calls_with("packages: [libs/*, examples/*]\n"), 1);
    assert_eq!(calls_with("packages: ['{libs,examples}/*']\n"), 1);
    assert_eq!(calls_with("packages: ['*']\n"), 0);
}

#[test]
fn setup_py_names_its_root_under_the_empty_key() {
    let calls_with = |setup| {
        resolved_calls(&[
            ("setup.py", setup),
            ("code/python/shop/__init__.py", "def total(): ...\n"),
            ("app.py", "import shop\ndef main():\n    shop.total()\n"),
        ])
    };
    assert_eq!(calls_with("setup(name='shop', package_dir={'': 'code/python'})\n"), 1);
    assert_eq!(
        calls_with("setuptools.setup(\n    package_dir={\n        '': 'code/python',\n    },\n)\n"),
        1
    );
    assert_eq!(calls_with("ROOT = 'code/python'\nsetup(**dict(package_dir={'': ROOT}))\n"), 1);
    assert_eq!(calls_with("setup(\n    package_dir={'other': 'code/python'},\n)\n"), 0);
}

#[test]
fn setup_py_names_a_project_that_others_may_import() {
    let calls_with = |setup| {
        resolved_calls(&[
            ("libs/core/setup.py", setup),
            ("libs/core/shop/__init__.py", "def total(): ...\n"),
            ("app.py", "import shop\ndef main():\n    shop.total()\n"),
        ])
    };
    assert_eq!(calls_with("setuptools.setup(version='1', name='Shop')\n"), 1);
    assert_eq!(calls_with("NAME = 'shop'\nsetup(name=NAME)\n"), 1);
    assert_eq!(calls_with("speedups = Extension(\n    name='shop',\n)\nsetup(name='core')\n"), 0);
}
