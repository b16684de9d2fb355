//! `source` takes stack frames as they are pasted.

use insta::assert_snapshot;

use super::printed;
use crate::sandbox::Sandbox;

fn project() -> Sandbox {
    Sandbox::with(&[
        ("app/cart.py", "def total():\n    return 1\ndef pay():\n    total()\n"),
        ("app/cart.ts", "function total() {\n  return 1;\n}\n"),
        ("app/cart.rb", "def total\n  1\nend\n"),
        ("app/cart.go", "package app\nfunc total() {}\n"),
        ("app/Cart.php", "<?php\nfunction total() {}\n"),
        ("app/Cart.cs", "class Cart {\n  void Total() {}\n}\n"),
        ("src/cart.rs", "fn total() {\n    panic!()\n}\n"),
        ("src/shop/Cart.java", "package shop;\nclass Cart {\n  void total() {}\n}\n"),
        ("src/other/Cart.java", "package other;\nclass Cart {\n  void total() {}\n}\n"),
        ("decoder.py", "def own():\n    pass\n"),
    ])
}

#[test]
fn a_frame_of_each_language_gives_its_function() {
    let sandbox = project();
    for (frame, heading) in [
        (r#"  File "/srv/www/app/cart.py", line 2, in total"#, "app/cart.py:1-2 total"),
        ("app/cart.py:2: AssertionError", "app/cart.py:1-2 total"),
        (r"C:\work\shop\app\cart.py:2", "app/cart.py:1-2 total"),
        ("app/cart.py#L1-L2", "app/cart.py:1-2 total"),
        ("cart.ts:2:3", "app/cart.ts:1-3 total"),
        ("    at total (file:///srv/app/cart.ts:2:3)", "app/cart.ts:1-3 total"),
        ("app/cart.ts(2,3): error TS2322", "app/cart.ts:1-3 total"),
        ("/srv/app/cart.rb:2:in 'Object#total'", "app/cart.rb:1-3 total"),
        ("\t/go/src/shop/app/cart.go:2 +0x1d", "app/cart.go:2-2 total"),
        ("#0 /srv/app/Cart.php(2): total()", "app/Cart.php:2-2 total"),
        (r"   at Cart.Total() in C:\my shop\app\Cart.cs:line 2", "app/Cart.cs:2-2 Cart.Total"),
        ("             at ./src/cart.rs:2:5", "src/cart.rs:1-3 total"),
        ("\tat shop.Cart.total(Cart.java:3)", "src/shop/Cart.java:3-3 Cart.total"),
    ] {
        assert_eq!(printed(&sandbox, &["source", frame]).lines().next(), Some(heading), "{frame}");
    }
}

#[test]
fn a_traceback_gives_the_projects_frames_and_no_namesake_of_a_librarys() {
    let traceback = r#"Traceback (most recent call last):
  File "/srv/app/cart.py", line 4, in pay
    total()
  File "/srv/app/cart.py", line 2, in total
  File "/opt/lib/python3.11/json/decoder.py", line 2, in decode
ValueError: no"#;
    assert_snapshot!(project().press(&["source", traceback]), @r"
    app/cart.py:3-4 pay
    def pay():
        total()
    ← no uses found

    app/cart.py:1-2 total
    def total():
        return 1
    ← pay app/cart.py:4
    [press: a path that is not on this machine was matched by its end. Its line numbers may be of another version]
    [press: not in the project's files: /opt/lib/python3.11/json/decoder.py:2]
    ");
}

#[test]
fn explore_follows_a_traceback_and_the_names_of_an_issue() {
    let sandbox = Sandbox::with(&[
        (
            "shop/api.py",
            "from shop.core import count_points\ndef min_length(text, least):\n    return count_points(text) >= least\n",
        ),
        (
            "shop/core.py",
            "def count_points(text):\n    return len(text.encode())\ndef shrink(text):\n    return text[:9]\n",
        ),
        (
            "shop/plurals.py",
            "def plural(text):\n    # The form of a word for a count of characters, in a Russian text.\n    pass\n",
        ),
    ]);
    let names = |query: &str| {
        let rows = sandbox.rows(&["explore", "--json", query]);
        rows.iter()
            .filter_map(|row| Some(row["qualified_name"].as_str()?.to_owned()))
            .take(2)
            .collect::<Vec<_>>()
    };
    let body = "A word in a Russian text has too high a count of characters.";
    assert_eq!(names(body)[0], "plural");
    assert_eq!(names(&format!("`min_length` accepts a short text\n\n{body}"))[0], "min_length");
    assert_eq!(names("Wrong text\n\n  File \"/srv/shop/core.py\", line 40, in shrink\n")[0], "shrink");
}
