use serde_json::json;

use crate::sandbox::Sandbox;

pub const QUERIES: [&[&str]; 11] = [
    &["source", "shared", "vault_key", "vault_kee"],
    &["source", "app.py", "vault_key"],
    &["explore", "vault key shared"],
    &["uses", "shared"],
    &["uses", "--all", "vault_key"],
    &["impact"],
    &["find", "vault key"],
    &["callers", "shared"],
    &["callees", "main"],
    &["map"],
    &["source", "--json", "shared"],
];

/// Nothing but `secret/` holds the word "classified".
pub fn project() -> Sandbox {
    let secret = "from app import shared\ndef vault_key():\n    shared('classified')\ndef classified_helper():\n    shared(1)\n";
    let steps = "    shared(2)\n".repeat(9);
    let app = format!(
        "from secret.classified import vault_key\ndef shared(x):\n{steps}def main():\n    vault_key()\n{steps}"
    );
    let app = app.replace("secret.classified", "secret");
    let sandbox = Sandbox::committed(&[
        ("app.py", &app),
        ("secret/__init__.py", secret),
        ("secret/classified.py", "def gone(): ...\n"),
    ]);
    sandbox.write("secret/__init__.py", secret.replace("(1)", "(3)"));
    std::fs::remove_file(sandbox.project.join("secret/classified.py")).unwrap();
    sandbox
}

fn printed(sandbox: &Sandbox, query: &[&str]) -> String {
    let output = sandbox.output(query);
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

fn rules(list: &str, patterns: &[&str]) -> String {
    json!({"permissions": {list: patterns.iter().map(|it| format!("Read({it})")).collect::<Vec<_>>()}})
        .to_string()
}

#[test]
fn a_covered_file_shows_in_no_answer_and_each_says_so() {
    for list in ["deny", "ask"] {
        let sandbox = project();
        for query in QUERIES {
            assert!(printed(&sandbox, query).contains("secret/"), "{query:?}");
        }
        sandbox.write(".claude/settings.json", rules(list, &["./secret/**"]));
        for query in QUERIES {
            let text = printed(&sandbox, query);
            assert!(!text.contains("classified") && !text.contains("secret/"), "{query:?}: {text}");
            assert!(text.contains("withheld by the user's Read rules"), "{query:?}: {text}");
        }
        for name in ["secret/__init__.py", "secret/__init__.py:1-4", "__init__.py:3"] {
            let text = printed(&sandbox, &["source", name]);
            assert!(!text.contains("classified") && text.contains("1 result withheld"), "{text}");
        }
    }
}

/// Each pattern, with the files that the real client then refuses and those that it reads.
pub const FORMS: [(&[&str], &[&str], &[&str]); 10] = [
    (&["./a/**"], &["a/x.py", "deep/a/x.py"], &["aa/x.py"]),
    (&["/b/**"], &["b/x.py"], &["deep/b/x.py"]),
    (&["c"], &["c/x.py", "deep/c/in/x.py"], &[]),
    (&["d/x.py"], &["d/x.py"], &["deep/d/x.py"]),
    (&["e/*"], &["e/x.py", "e/in/x.py"], &["deep/e/x.py"]),
    (&["F/**"], &["f/x.py"], &[]),
    (&["g/**", "!g/x.py"], &["g/x.py"], &[]),
    (&["h/*.py", "!h/x.py"], &["h/y.py"], &["h/x.py"]),
    (&["*.key.py"], &["deep/a.key.py"], &["deep/key.py"]),
    (&["i (old)/**"], &["i (old)/x.py"], &[]),
];

/// A project with every file of [`FORMS`] and all its rules, and whether each file is covered.
pub fn with_every_form() -> (Sandbox, Vec<(&'static str, bool)>) {
    let patterns: Vec<&str> = FORMS.iter().flat_map(|(patterns, ..)| patterns.iter().copied()).collect();
    let sandbox = Sandbox::with(&[(".claude/settings.json", &rules("deny", &patterns))]);
    let mut files = Vec::new();
    for (_, covered, open) in FORMS {
        files.extend(covered.iter().map(|path| (*path, true)).chain(open.iter().map(|path| (*path, false))));
    }
    files.iter().for_each(|(path, _)| sandbox.write(path, "x = 1\n"));
    (sandbox, files)
}

#[test]
fn each_form_of_pattern_covers_what_it_does_in_the_client() {
    let (sandbox, files) = with_every_form();
    for (path, is_covered) in files {
        assert_eq!(printed(&sandbox, &["source", path]).contains("withheld"), is_covered, "{path}");
    }
}

#[test]
fn the_rules_of_every_settings_file_hold_from_any_folder() {
    let is_withheld = |file: &str, settings: &dyn Fn(&Sandbox) -> String| {
        let mut sandbox = Sandbox::with(&[("web/secret/a.py", "x = 1\n"), ("lib/b.py", "")]);
        sandbox.home = sandbox.project.parent().unwrap().to_owned();
        sandbox.write(file, settings(&sandbox));
        ["press source x", "cd lib; press source x"]
            .map(|line| sandbox.shell(line).stdout.ends_with(b"Read rules]\n"))
    };
    let absolute = |sandbox: &Sandbox| rules("deny", &[&format!("/{}/web/**", sandbox.project.display())]);
    assert_eq!(is_withheld("../.claude/settings.json", &absolute), [true; 2]);
    for (file, pattern, expected) in [
        ("../.claude/settings.json", "~/project/web/secret/**", true),
        ("../.claude/settings.json", "./web/secret/**", true),
        ("../.claude/settings.json", "/web/**", false),
        (".claude/settings.local.json", "/web/secret/a.py", true),
        ("web/.claude/settings.json", "/secret/**", true),
        ("lib/.claude/settings.json", "/secret/**", false),
    ] {
        assert_eq!(is_withheld(file, &|_| rules("deny", &[pattern])), [expected; 2], "{file} {pattern}");
    }
    assert_eq!(
        is_withheld(".claude/settings.json", &|_| json!({"permissions": {"deny": ["Read"]}}).to_string()),
        [true; 2]
    );
    assert_eq!(is_withheld(".claude/settings.json", &|_| rules("allow", &["./web/**"])), [false; 2]);
}

#[test]
fn a_worktree_obeys_the_main_checkouts_local_rules() {
    let sandbox = Sandbox::committed(&[("secret/a.py", "x = 1\n")]);
    sandbox.git("worktree add -q ../tree");
    sandbox.write(".claude/settings.local.json", rules("deny", &["./secret/**"]));
    assert!(sandbox.shell("cd ../tree; press source x").stdout.ends_with(b"Read rules]\n"));
}

#[test]
fn rules_that_cannot_be_read_stop_the_query() {
    let sandbox =
        Sandbox::with(&[("a.py", "x = 1\n"), (".claude/settings.json", "{\"permissions\": {\"deny\": [")]);
    assert!(sandbox.error(&["source", "x"]).contains(".claude/settings.json, so nothing is shown"));
    sandbox.write(".claude/settings.json", "");
    assert!(sandbox.press(&["source", "x"]).contains("x = 1"));
    assert!(sandbox.shell("mkfifo .claude/settings.local.json; press source x").status.success());
}

#[cfg(unix)]
#[test]
fn a_rule_may_name_the_project_through_a_link() {
    let sandbox = Sandbox::with(&[("secret/a.py", "x = 1\n"), ("b.py", "y = 1\n")]);
    let link = sandbox.home.join("link");
    std::os::unix::fs::symlink(&sandbox.project, &link).unwrap();
    for pattern in [format!("/{}/secret/**", link.display()), "~/link/secret".into(), "~/link/**/a.py".into()]
    {
        sandbox.write(".claude/settings.json", rules("deny", &[&pattern]));
        let text = sandbox.press(&["source", "x", "y"]);
        assert!(text.contains("y = 1") && !text.contains("x = 1"), "{pattern}");
    }
}
