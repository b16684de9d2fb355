//! Files that are not code: what `source` prints of them, and how the queries count the names in them.

use insta::assert_snapshot;

use super::{ends, printed};
use crate::sandbox::{Sandbox, numbered};

const HELPER: (&str, &str) = ("money.php", "<?php\nfunction money($n) { return $n; }\n");

#[test]
fn templates_and_settings_are_listed_before_documents_and_generated_files() {
    let sandbox = Sandbox::with(&[
        HELPER,
        ("README.md", "# Shop\n\n## Helpers\n\nCall money.\n"),
        ("cart.blade.php", "<p>{{ money(1) }}</p>\n"),
        ("config.yaml", "views:\n  filters:\n    price: money\n"),
        ("Makefile", "check:\n\tphp -r 'money(1);'\n"),
        ("composer.lock", &"\"money\"\n".repeat(11)),
    ]);
    assert_snapshot!(sandbox.press(&["uses", "money"]), @r"
    money.php:2-2 money: no resolved uses
    [press: unresolved: 3 in templates, settings and other files]
    Makefile
    2:	php -r 'money(1);'
    cart.blade.php
    1:<p>{{ money(1) }}</p>
    config.yaml
    … views.filters 2-3
    3:    price: money
    [press: 1 in documents]
    README.md
    … Helpers 3-5
    5:Call money.
    [press: for money, --all also lists 11 in data and generated files]
    … composer.lock ×11
    ");
    assert_snapshot!(sandbox.press(&["source", "money"]), @r"
    money.php:2-2 money
    function money($n) { return $n; }
    ← named in Makefile:2, cart.blade.php:1, config.yaml:3
    ");
}

#[test]
fn no_uses_is_said_only_after_every_file_was_searched() {
    let sandbox = Sandbox::with(&[HELPER, ("README.md", "Call money.\n")]);
    assert_snapshot!(ends(&sandbox.press(&["source", "money"]), 0, 1), @r"
    (2 more lines)
    ← no uses found, 1 in comments and text
    ");
    sandbox.write(
        "legacy.sql",
        "SELECT money(1);".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
    );
    assert_snapshot!(ends(&sandbox.press(&["source", "money"]), 0, 2), @r"
    (2 more lines)
    ← no uses found in the files that were searched, 1 in comments and text
    [press: not searched, as press could not read 1 file: legacy.sql (not text)]
    ");
}

#[test]
fn a_components_template_counts_for_source_too() {
    let sandbox = Sandbox::with(&[
        ("money.ts", "export function money() {}\nmoney();\n"),
        ("Cart.vue", "<template>{{ money(1) }}</template>\n<script>\nlet a;\n</script>\n"),
    ]);
    assert_eq!(sandbox.rows(&["source", "money", "--json"])[0]["unresolved"], 1);
}

#[test]
fn a_literal_is_searched_whole_and_a_dotted_key_is_found_where_it_is_nested() {
    let sandbox = Sandbox::with(&[
        (
            "app.py",
            "def send():\n    retry_limit = get('mail.retry_limit')\n    fail('Error: no mail was sent')\n",
        ),
        ("app.properties", "mail.retry_limit=4\n"),
        ("app.yml", "mail:\n  retry_limit: 4\nsms:\n  retry_limit: 2\n"),
    ]);
    assert_snapshot!(sandbox.press(&["uses", "mail.retry_limit", "Error: no mail"]), @r"
    [press: 1 place in code with the text mail.retry_limit]
    app.py
    … send 1-3
    2:    retry_limit = get('mail.retry_limit')
    [press: unresolved: 2 in templates, settings and other files]
    app.properties
    1:mail.retry_limit=4
    app.yml
    … mail 1-2
    2:  retry_limit: 4
    [press: 1 place in code with the text Error: no mail]
    app.py
    … send 1-3
    3:    fail('Error: no mail was sent')
    [press: mail.retry_limit has no definition here, so it was searched for whole. press uses retry_limit has its last part alone]
    ");
    assert_snapshot!(printed(&sandbox, &["uses", "shop/send.html"]), @r"
    [press: no line that was searched has shop/send.html as whole words]
    --- status 1
    ");
}

#[test]
fn a_file_with_more_lines_than_fit_does_not_crowd_out_the_others() {
    let sandbox =
        Sandbox::with(&[HELPER, ("a.html", &"{{ money(1) }}\n".repeat(20_000)), ("b.html", "money(2)\n")]);
    let answer = sandbox.press(&["uses", "money"]);
    assert!(answer.len() < 30_000);
    assert_snapshot!(ends(&answer, 4, 5), @r"
    money.php:2-2 money: no resolved uses
    [press: unresolved: 20001 in templates, settings and other files]
    a.html
    1:{{ money(1) }}
    (1440 more lines)
    1442:{{ money(1) }}
    … 18558 more, from line 1443
    b.html
    1:money(2)
    [press: not every line fits. For one file or folder's, add --in PATH. --json has them all]
    ");
}

#[test]
fn any_text_file_gives_its_lines_whatever_its_size() {
    let sandbox = Sandbox::with(&[
        ("NOTES", "one\ntwo\n"),
        ("rows.csv", &numbered(1..300_000, "row,#\n")),
        ("empty.txt", ""),
    ]);
    sandbox.write("logo.png", [137, 0, 0]);
    let wanted =
        ["source", "NOTES", "rows.csv:299998-", "empty.txt", "logo.png:1-2", "NOTES:Install", "GONE.md:1-9"];
    assert_snapshot!(printed(&sandbox, &wanted), @r"
    NOTES:1-2 (whole file)
    one
    two

    rows.csv:299998-299999 (of 299999 lines)
    row,299998
    row,299999
    [press: empty.txt is empty]
    [press: cannot print logo.png: not text]
    [press: NOTES has no sections or keys, so ask for its lines. press uses Install finds those with the text]
    [press: the project has no file GONE.md that may be read]
    ");
}

#[test]
fn a_bare_file_name_means_the_one_in_the_working_directory() {
    let sandbox = Sandbox::with(&[("NOTES", "outer\n"), ("web/NOTES", "inner\n")]);
    let output = sandbox.shell("cd web && press source NOTES ../NOTES web/NOTES:1-1");
    assert_snapshot!(String::from_utf8(output.stdout).unwrap(), @r"
    web/NOTES:1-1 (whole file)
    inner

    NOTES:1-1 (whole file)
    outer
    ");
}

#[test]
fn a_miss_names_the_files_that_have_the_name_and_the_repositories_that_are_ignored() {
    let sandbox = Sandbox::committed(&[("a.zig", "fn Boot() void {}\n"), (".gitignore", "/services/\n")]);
    sandbox.git("init -q services/mail");
    assert_snapshot!(printed(&sandbox, &["source", "Boot"]), @r"
    [press: no symbol is named Boot. Try `press find Boot`, or `press explore`]
    [press: Boot is written in a.zig (Zig, which is only searched as text). press uses Boot lists the lines]
    [press: not searched: services/mail (a repository that git ignores; run press inside it)]
    --- status 1
    ");
}

#[cfg(unix)]
#[test]
fn nothing_is_printed_or_searched_that_is_secret_ignored_or_outside() {
    let secret = "password=hunter2\n";
    let sandbox = Sandbox::committed(&[
        (".env", secret),
        ("prod.conf", secret),
        ("was_file.txt", ""),
        ("was_folder/a.txt", ""),
        ("was_folder/a.md", ""),
        (".gitignore", "local.cfg\nwas_folder\n"),
        ("../home/a.txt", secret),
        ("../home/a.md", secret),
    ]);
    sandbox.write("local.cfg", secret);
    sandbox.git("add -f was_folder && git config remote.password hunter2");
    let links = "ln -s prod.conf .env.prod; ln -sf ../home/a.txt was_file.txt; rm -r was_folder; ln -s ../home was_folder";
    assert!(sandbox.shell(links).status.success());
    let paths = ".env .env.prod prod.conf local.cfg was_file.txt was_folder/a.txt was_folder/a.md ../home/a.txt .git/config";
    let ranges: Vec<String> = paths.split(' ').map(|path| format!("{path}:1-99")).collect();
    let wanted: Vec<&str> = ["source"].into_iter().chain(ranges.iter().map(String::as_str)).collect();
    assert_snapshot!(printed(&sandbox, &wanted), @r"
    [press: .env is a file of secrets, which press never prints]
    [press: .env.prod is a file of secrets, which press never prints]
    [press: prod.conf is a file of secrets, which press never prints]
    [press: local.cfg is not one of the project's files, as it is ignored. Read it instead]
    [press: the project has no file was_file.txt that may be read]
    [press: the project has no file was_folder/a.txt that may be read]
    [press: the project has no file was_folder/a.md that may be read]
    [press: the project has no file ../home/a.txt that may be read]
    [press: .git/config is not one of the project's files, as it is ignored. Read it instead]
    --- status 1
    ");
    assert_snapshot!(printed(&sandbox, &["uses", "password"]), @r"
    [press: no symbol is named password. Try `press find password`, or `press explore`]
    [press: not searched: .env (holds secrets), prod.conf (holds secrets)]
    --- status 1
    ");
    assert!(!printed(&sandbox, &["explore", "password"]).contains("a.md"));
}

#[test]
fn a_withheld_file_is_never_opened_so_no_count_tells_what_it_holds() {
    let sandbox = Sandbox::with(&[
        (".claude/settings.json", r#"{"permissions": {"deny": ["Read(./vault/**)"]}}"#),
        ("vault/keys.yaml", "database:\n  pin: alpha\n  user: root\n"),
    ]);
    let about = |word: &str| {
        ["uses", "explore"].map(|query| printed(&sandbox, &[query, word])).concat().replace(word, "WORD")
    };
    assert_eq!(about("alpha"), about("omega"));
    assert_snapshot!(about("alpha") + &printed(&sandbox, &["source", "vault/keys.yaml:database", "keys.yaml"]), @r"
    [press: no symbol is named WORD. Try `press find WORD`, or `press explore`]
    [press: not searched: 1 file withheld by the user's Read rules]
    --- status 1
    [press: no code has any of these words. Try the words that the code would use]
    --- status 1
    [press: vault/keys.yaml:database is withheld]
    [press: keys.yaml is withheld]
    [press: 1 result withheld by the user's Read rules]
    --- status 1
    ");
}

#[test]
fn a_store_inside_the_project_is_not_searched() {
    let mut sandbox = Sandbox::with(&[("a.py", "x = 1\n")]);
    sandbox.store = sandbox.project.join("cache");
    sandbox.bash("pip install p0", &crate::sandbox::pip_log()).unwrap();
    assert!(sandbox.is_stored("Collecting"));
    assert!(!sandbox.output(&["uses", "Collecting"]).status.success());
}

#[test]
fn impact_flags_the_template_that_still_has_an_old_name() {
    let class = |first: &str, tax: u32| {
        format!("class Order:\n    def {first}(self): ...\n    def tax(self): return {tax}\n")
    };
    let template = ("order.html", "{{ order.total }}\n{{ order.tax }}\n");
    let sandbox =
        Sandbox::committed(&[("m.py", &class("total", 1)), template, ("README.md", "The total.\n")]);
    sandbox.write("m.py", class("amount", 2));
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    m.py: Order.amount 2-2 (new), Order.tax 3-3, Order.total (deleted)
    Deleted names that are still written, unresolved:
    order.html: total 1
    Likely used by:
    m.py: Order 1-3
    Changed names in templates, settings and other files:
    order.html: tax 2
    No test is known to reach the change.
    ");
}

#[test]
fn a_method_with_an_everyday_name_is_not_seen_in_settings_that_lack_its_class() {
    let code = "\
class Account:
    def login(self): ...
    def logout(self): ...

def main():
    Account().login()
";
    let sandbox = Sandbox::with(&[
        ("app.py", code),
        ("ci.yaml", "uses: registry/login\nthen: logout\n"),
        ("services.yaml", "class: Account\ncall: login\n"),
        ("page.html", "Please login. {{ account.login }}\n"),
    ]);
    let last_line = |name| sandbox.press(&["source", name]).lines().last().unwrap().to_owned();
    assert_snapshot!(last_line("Account.login"), @"← main app.py:6, named in page.html:1, services.yaml:2");
    // Nothing else uses this one, so it must not seem to be unused.
    assert_snapshot!(last_line("Account.logout"), @"← named in ci.yaml:2");
}
