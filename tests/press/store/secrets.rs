//! What reaches the store. `src/store/redact/tests.rs` has the formats. Every credential here is made up.

use serde_json::json;

use crate::sandbox::{Sandbox, files_in, large_python, pip_log};

/// A secret that no pattern could tell from a word.
const PLAIN: &str = "sunflower";
const NEVER: &str = "a file of secrets, which press never stashes";
const SECRET_FILES: [&str; 3] = [".env", "app/.env.production", "home/.aws/credentials"];

fn with_secret_files() -> Sandbox {
    let sandbox = Sandbox::new();
    for path in SECRET_FILES {
        sandbox.write(path, format!("login: {PLAIN}\n"));
    }
    sandbox
}

#[test]
fn a_read_of_a_file_of_secrets_is_never_stashed_and_show_says_so() {
    let sandbox = with_secret_files();
    for path in SECRET_FILES {
        sandbox.read(path);
        assert!(sandbox.error(&["show", path]).contains(NEVER), "{path}");
    }
    assert!(!sandbox.is_stored(PLAIN));
}

#[test]
fn a_command_that_prints_a_file_of_secrets_is_never_stashed_and_last_says_so() {
    let sandbox = with_secret_files();
    for command in [
        "cat .env",
        "head -3 app/.env.*",
        "grep login \"$PWD/.env\"",
        "grep -rn login .",
        "while read l; do echo $l; done < .env",
        "for f in .env; do cat $f; done",
        "find . -name .env | xargs cat",
        "cat .e*",
        "python3 -c \"print(open('.env').read())\"",
        "cd home/.aws && cat credentials",
        "git diff --no-index /dev/null .env",
    ] {
        let (output, _) = sandbox.bash_run(command);
        assert!(output.contains(PLAIN), "{command}");
        assert!(sandbox.error(&["last"]).contains(NEVER), "{command}");
    }
    assert!(!sandbox.is_stored(PLAIN));
}

#[test]
fn the_grep_tools_hits_in_a_file_of_secrets_are_never_stashed() {
    let sandbox = with_secret_files();
    let response = json!({"mode": "content", "content": format!(".env:1:login: {PLAIN}\n").repeat(99)});
    assert_eq!(sandbox.result("Grep", json!({"pattern": "login"}), response), None);
    assert!(!sandbox.is_stored(PLAIN));
}

#[test]
fn a_template_of_such_a_file_is_stashed() {
    let sandbox = Sandbox::with(&[(".env.example", "DEBUG=1\n")]);
    sandbox.read(".env.example");
    assert_eq!(sandbox.press(&["show", ".env.example"]), "DEBUG=1\n");
}

#[test]
fn a_command_may_use_a_file_of_secrets_without_printing_it() {
    assert!(Sandbox::new().bash("source .env && pip install x | tail -99", &pip_log()).is_some());
}

#[test]
fn a_pattern_or_a_flag_that_looks_like_such_a_file_is_none() {
    let sandbox = Sandbox::with(&[("src/a", "")]);
    let hits = "src/billing/a.ts:1:x\n".repeat(60);
    for command in ["grep -rn process.env src", "rg -n item.key", "grep -rn x src --exclude=.env"] {
        assert!(sandbox.bash(command, &hits).is_some(), "{command}");
    }
    sandbox.bash("jq .env settings.json", "{}");
    assert_eq!(sandbox.press(&["last"]), "{}");
}

#[test]
fn a_diff_or_a_heading_gives_away_a_file_of_secrets() {
    let diff = "\
--- /dev/null
+++ b/.env
@@ -0,0 +1 @@
+A=";
    let hits_under_a_path = "\
app/.env.local
3:A=";
    let heading_of_tail = "==> .netrc <==\n";
    for start in [diff, hits_under_a_path, heading_of_tail] {
        let sandbox = Sandbox::new();
        sandbox.bash("./report", &format!("{start}{PLAIN}"));
        assert!(!sandbox.is_stored(PLAIN), "{start}");
    }
}

#[test]
fn a_password_on_a_command_line_is_not_logged() {
    let sandbox = Sandbox::new();
    sandbox.bash(&format!("PGPASSWORD={PLAIN} psql; mysql -p{PLAIN}; curl -u me:{PLAIN} localhost"), "ok");
    assert_eq!(
        sandbox.rows(&["log", "--json"])[0]["command"],
        "PGPASSWORD=[redacted] psql; mysql -p[redacted]; curl -u me:[redacted] localhost"
    );
    assert!(!sandbox.is_stored(PLAIN));
}

#[test]
fn credentials_in_a_file_a_prompt_a_command_or_its_output_reach_no_file() {
    let secret = "Zq9".repeat(12);
    let function = format!(
        "\
def call(key='ghp_{secret}'):
    '''postgres://u:{secret}@db'''
"
    );
    let sandbox = Sandbox::skeletons();
    sandbox.write("big.py", large_python() + &function);
    sandbox.press(&["build"]);
    sandbox.prompt(&format!("use sk-ant-{secret}"));
    assert_eq!(sandbox.read("big.py"), None);
    let command = format!("curl -H 'Authorization: Bearer {secret}' x; pip install y");
    assert_eq!(sandbox.bash(&command, &format!("{}\nghp_{secret}", pip_log())), None);
    sandbox.end_turn();

    assert!(sandbox.press(&["last"]).ends_with("\n[redacted]"));
    // The index is compressed, so it is also asked.
    assert!(!sandbox.press(&["export", "symbols"]).contains("Zq9"));
    for path in files_in(&sandbox.store) {
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).to_lowercase();
        assert!(!text.contains("zq9zq9"), "{}", path.display());
    }
}

#[cfg(unix)]
#[test]
fn the_store_is_private_under_any_umask() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::skeletons();
    assert!(sandbox.shell("umask 0; press build; press run -- echo hi").status.success());
    sandbox.prompt("hello");
    sandbox.read("big.py").unwrap();
    sandbox.end_turn();
    for path in files_in(&sandbox.store) {
        let mode = path.parent().unwrap().metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o700, "{}", path.display());
    }
}

#[test]
fn a_variable_in_a_header_does_not_cost_a_file_its_skeleton() {
    let sandbox = Sandbox::skeletons();
    let text = format!("H = {{'X-Api-Key': settings.service_api_key}}\n{}", large_python());
    sandbox.write("big.py", &text);
    assert!(sandbox.read("big.py").is_some());
    assert_eq!(sandbox.press(&["show", "big.py"]), text);
}

#[test]
fn a_project_keeps_its_index_whatever_its_name() {
    for name in ["flask-proj-inventory-service".into(), format!("ghp_{}", "Zq9".repeat(12))] {
        let mut sandbox =
            Sandbox::with(&[(&format!("{name}/.git/HEAD"), ""), (&format!("{name}/a.py"), "x = 1")]);
        sandbox.project.push(name);
        sandbox.press(&["build"]);
        assert!(sandbox.press(&["build"]).contains("(0 parsed"));
    }
}
