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

pub fn printed(sandbox: &Sandbox, query: &[&str]) -> String {
    let output = sandbox.output(query);
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

pub fn rules(list: &str, patterns: &[&str]) -> String {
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
pub const FORMS: [(&[&str], &[&str], &[&str]); 42] = [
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
    (&["./{{name}}/**"], &["{{name}}/x.py"], &["name/x.py"]),
    (&["j/{x,y}.py"], &["j/{x,y}.py"], &["j/x.py"]),
    (&["k/{x.py"], &["k/{x.py"], &["k/x.py"]),
    (&["#draft.py"], &["#draft.py", "deep/#draft.py"], &["draft.py"]),
    (&["l/?.py"], &["l/x.py", "l/é.py"], &["l/xy.py", "l/😀.py"]),
    (&["m/??.py"], &["m/xy.py", "m/😀.py"], &["m/é.py"]),
    (&["ÉTÉ/**"], &["été/x.py"], &["ete/x.py"]),
    (&["straße/**"], &["STRAßE/x.py"], &["strasse/x.py"]),
    (&["n/[a-c].py"], &["n/b.py", "n/C.py"], &["n/d.py"]),
    (&["o/[!x].py"], &["o/x.py", "o/!.py"], &["o/y.py"]),
    (&["p/[^x].py"], &["p/x.py"], &["p/y.py"]),
    (&["q/[.py"], &[], &["q/[.py"]),
    (&["r/[z-a].py"], &[], &["r/m.py"]),
    (&["s/[id]/**"], &["s/i/x.py"], &["s/[id]/x.py"]),
    (&[r"t/\[id\]/**"], &["t/[id]/x.py"], &["t/i/x.py"]),
    (&[r"u/\*.py"], &["u/*.py"], &["u/x.py"]),
    (&[r"v/\(x\).py"], &["v/(x).py"], &["v/x.py"]),
    (&[r"\!w.py"], &["!w.py"], &["w.py"]),
    (&["x/**/y.py"], &["x/y.py", "x/in/deep/y.py"], &["deep/x/y.py"]),
    (&["**/vault/y.py"], &["vault/y.py", "deep/vault/y.py"], &["vault/in/y.py"]),
    (&["y/a**b.py"], &["y/ab.py", "y/a-b.py"], &["y/ax/b.py"]),
    (&["z/"], &["z/x.py", "deep/z/x.py"], &[]),
    (&["only.py/"], &["deep/only.py/x.py"], &["only.py"]),
    (&["all/**/"], &["all/x.py", "all/in/x.py"], &[]),
    (&["twice//x.py"], &["twice/x.py"], &[]),
    (&["spaced/x.py "], &["spaced/x.py"], &[]),
    (&["dot/./x.py", "up/../side/x.py"], &[], &["dot/x.py", "side/x.py"]),
    (&[r"slash/x.py\"], &[], &["slash/x.py"]),
    (&["/top/*.py", "!top/x.py"], &["top/x.py"], &[]),
    (&["!late/x.py", "late/*.py"], &["late/x.py"], &[]),
    (&["a+b$/x^.py"], &["a+b$/x^.py"], &["aab/x.py"]),
    (&["./", ".", "/", "!"], &[], &["free.py"]),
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
    let error = sandbox.error(&["source", "x"]);
    assert!(error.contains("nothing is shown") && error.contains(".claude/settings.json"), "{error}");
    assert!(sandbox.finding("read rules").unwrap_err().contains(".claude/settings.json"));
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

#[cfg(unix)]
#[test]
fn a_rule_on_a_link_covers_the_file_that_it_leads_to() {
    let sandbox = Sandbox::with(&[("real [1]/a.py", "x = 1\n"), ("real [1]/b.py", "y = 1\n")]);
    sandbox.shell("ln -s 'real [1]/a.py' link.py");
    for pattern in ["/link.py", "./link.py"] {
        sandbox.write(".claude/settings.json", rules("deny", &[pattern]));
        let text = sandbox.press(&["source", "x", "y"]);
        assert!(text.contains("y = 1") && !text.contains("x = 1"), "{pattern}");
    }
}

#[test]
fn a_rule_in_the_roots_local_settings_starts_in_the_sessions_folder() {
    let sandbox = Sandbox::with(&[("web/secret/a.py", "x = 1\n")]);
    sandbox.write(".claude/settings.local.json", rules("deny", &["/secret/**"]));
    assert!(sandbox.shell("cd web; press source x").stdout.ends_with(b"Read rules]\n"));
}

#[test]
fn the_cached_settings_of_a_server_hold() {
    let sandbox = Sandbox::with(&[("secret/a.py", "x = 1\n")]);
    sandbox.write("../home/.claude/remote-settings.json", rules("deny", &["/secret/**"]));
    assert!(printed(&sandbox, &["source", "x"]).contains("withheld"));
    sandbox.write("../home/.claude/remote-settings.json", r#"{"policyHelper": {"path": "/opt/rules"}}"#);
    assert!(sandbox.error(&["source", "x"]).contains("nothing is shown"));
}

#[test]
fn settings_as_an_editor_saves_them_hold() {
    let text = rules("deny", &["./été/**"]);
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{text}\r\n").into_bytes(), format!("// Ours.\n{text}").into_bytes(), utf16]
    {
        let sandbox = Sandbox::with(&[("été/a.py", "x = 1\n")]);
        sandbox.write(".claude/settings.json", bytes);
        assert!(printed(&sandbox, &["source", "x"]).contains("withheld"));
    }
}

#[test]
fn a_subfolders_settings_that_cannot_be_read_withhold_its_files() {
    let sandbox =
        Sandbox::with(&[("web/a.py", "x = 1\n"), ("b.py", "y = 1\n"), ("web/.claude/settings.json", "{")]);
    let text = sandbox.press(&["source", "x", "y"]);
    assert!(
        text.contains("y = 1") && !text.contains("x = 1") && text.contains("web/.claude can be read"),
        "{text}"
    );
}

#[test]
fn a_hint_names_no_function_of_a_covered_file() {
    let caller =
        |name: &str, task: u8| format!("from big import task_{task}\ndef {name}():\n    task_{task}(1)\n");
    let skeleton = |settings: &str| {
        let sandbox = Sandbox::skeletons();
        sandbox.write("deals/plan.py", caller("acquire", 1));
        sandbox.write("page.py", caller("render", 2));
        sandbox.write(".claude/settings.json", settings);
        [sandbox.press(&["source", "big.py"]), sandbox.read("big.py").unwrap()]
    };
    assert!(skeleton("{}").iter().all(|text| text.contains("← acquire")));
    for text in skeleton(&rules("deny", &["./deals/**"])) {
        assert!(text.contains("← render") && !text.contains("acquire"), "{text}");
    }
}

#[test]
fn export_and_outline_obey_the_rules_only_for_an_agent() {
    let sandbox = Sandbox::with(&[
        ("a.py", "def hidden(): ...\n"),
        (".claude/settings.json", &rules("deny", &["a.py"])),
    ]);
    for line in ["press export symbols", "press outline a.py"] {
        let shows = |line: &str| String::from_utf8(sandbox.shell(line).stdout).unwrap().contains("hidden");
        assert!(shows(line) && !shows(&format!("CLAUDECODE=1 {line}")), "{line}");
    }
}

#[test]
fn what_is_withheld_is_not_said_to_be_missing() {
    let sandbox = Sandbox::with(&[
        ("lib.py", "def helper(): ...\n"),
        ("deals/plan.py", "import lib\ndef acquire():\n    lib.helper()\n"),
        (".claude/settings.json", &rules("deny", &["./deals/**"])),
    ]);
    assert_eq!(
        sandbox.press(&["source", "helper", "acquire", "deals/plan.py:1-2", "plan.py"]),
        "lib.py:1-1 helper\ndef helper(): ...\n← 1 withheld\n[press: acquire is withheld]\n\
        [press: deals/plan.py:1-2 is withheld]\n[press: plan.py is withheld]\n\
        [press: 3 results withheld by the user's Read rules]\n"
    );
    assert!(sandbox.press(&["uses", "helper"]).starts_with("lib.py:1-1 helper: 1 withheld\n"));
    assert!(printed(&sandbox, &["find", "acquire"]).contains("no symbol that may be shown matches"));
    assert!(printed(&sandbox, &["explore", "acquire"]).contains("no code that may be shown has"));
    sandbox.git("init -q");
    assert!(
        sandbox.press(&["impact"]).ends_with("No test that may be shown is known to reach the change.\n")
    );
}
