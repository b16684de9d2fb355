use insta::assert_snapshot;

use super::{ends, printed};
use crate::sandbox::Sandbox;

/// `path:line status role`, for each place.
pub fn places(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let rows = sandbox.rows(&[&["uses", "--json"], arguments].concat());
    let uses = rows.iter().filter(|row| row["row"] == "use");
    uses.map(|row| {
        format!("{}:{} {} {}", row["path"], row["line"], row["status"], row["role"]).replace('"', "")
    })
    .collect()
}

#[test]
fn uses_are_grouped_like_hits_and_the_unresolved_follow() {
    let sandbox = Sandbox::with(&[
        ("auth.py", "def current_user(): ...\n"),
        (
            "api.py",
            "\
from auth import current_user as user

def page(who=Depends(user)):
    # current_user may fail
    return who.current_user

def other(current_user):
    return current_user
",
        ),
        ("page.html", "{{ current_user }}"),
    ]);
    assert_snapshot!(sandbox.press(&["uses", "current_user"]), @r"
    auth.py:1-1 current_user: 1 value, 1 import
    api.py
    1:from auth import current_user as user
    … page 3-5
    3:def page(who=Depends(user)):
    [press: unresolved: 1 place with this name, which may or may not be uses]
    api.py
    … page 3-5
    5:    return who.current_user
    [press: unresolved: 1 in templates, settings and other files]
    page.html
    1:{{ current_user }}
    [press: 1 in comments and text]
    api.py
    … page 3-5
    4:    # current_user may fail
    [press: for current_user, --all also lists 2 resolved to something else (variables or the library ×2)]
    … api.py ×2
    ");
    assert_eq!(places(&sandbox, &["current_user", "--all"]).last().unwrap(), "api.py:8 elsewhere value");
}

#[test]
fn a_trait_has_its_impls_and_a_method_its_overrides_and_the_calls_that_may_reach_it() {
    let sandbox = Sandbox::with(&[
        (
            "lib.rs",
            "\
trait Shape { fn area(&self); }
struct Disc;
impl Shape for Disc {
    fn area(&self) {}
}
fn sum(it: &dyn Shape) { it.area() }
",
        ),
        (
            "a.py",
            "\
class Base:
    def save(self): ...
class Left(Base):
    def save(self): ...
    def __init__(self): ...
class Right(Base):
    def save(self): super().save()
def run(it: Base): it.save()
Left()
",
        ),
        (
            "a.ts",
            "\
interface Sink { put(): void }
class Log implements Sink { put() {} }
const plain = { put() {} }
function fill(sink: Sink) { sink.put() }
",
        ),
    ]);
    assert_eq!(places(&sandbox, &["Shape"]), ["lib.rs:3 resolved base", "lib.rs:6 resolved type"]);
    assert_eq!(places(&sandbox, &["Shape.area"]), ["lib.rs:4 resolved override", "lib.rs:6 resolved call"]);
    assert_eq!(places(&sandbox, &["Disc.area"]), ["lib.rs:6 indirect call"]);
    assert_eq!(places(&sandbox, &["Left.save"]), ["a.py:8 indirect call"]);
    assert_eq!(places(&sandbox, &["Left.__init__"]), ["a.py:9 indirect call"]);
    assert_eq!(places(&sandbox, &["Log.put"]), ["a.ts:4 indirect call"]);
    assert_eq!(places(&sandbox, &["plain.put"]), ["a.ts:4 unresolved call"]);
}

#[test]
fn a_field_or_a_variant_is_not_lost_behind_a_definition_of_its_name() {
    let sandbox = Sandbox::with(&[
        (
            "lib.rs",
            "\
struct Grep;
enum Tool { Grep }
fn pick() { Tool::Grep; }
fn make() { Grep; }
",
        ),
        (
            "a.py",
            "\
class A:
    def f(self, b):
        self.limit = 1
        return b.limit
class B:
    limit = 2
A().limit
",
        ),
    ]);
    let variant = ["lib.rs:2 resolved value", "lib.rs:3 resolved value"];
    assert_eq!(places(&sandbox, &["Tool::Grep"]), variant);
    assert_eq!(places(&sandbox, &["Grep"]), [&["lib.rs:4 resolved value"][..], &variant].concat());
    assert_eq!(
        places(&sandbox, &["A.limit"]),
        ["a.py:3 resolved value", "a.py:7 resolved value", "a.py:4 unresolved value"]
    );
    assert_snapshot!(sandbox.press(&["uses", "A.limit"]), @r"
    a.py:3 A.limit: 2 places
    a.py
    … A.f 2-4
    3:        self.limit = 1
    … (top level)
    7:A().limit
    [press: unresolved: 1 place with this name, which may or may not be uses]
    a.py
    … A.f 2-4
    4:        return b.limit
    [press: for limit, --all also lists 1 resolved to something else (B.limit ×1)]
    … a.py ×1
    ");
}

#[test]
fn a_field_is_set_in_a_literal_of_its_own_type_only() {
    let source = "\
struct Hook { id: u8 }
struct Job { id: u8 }
fn f(id: u8) {
    Hook { id };
    Hook { id: 1 };
    Job { id };
    Outside { id };
}
";
    let sandbox = Sandbox::with(&[("lib.rs", source)]);
    let expected = [
        "lib.rs:1 resolved value",
        "lib.rs:4 resolved value",
        "lib.rs:5 resolved value",
        "lib.rs:7 unresolved value",
    ];
    assert_eq!(places(&sandbox, &["Hook.id"]), expected);
    assert_snapshot!(sandbox.press(&["uses", "Job.id"]), @r"
    lib.rs:2 Job.id: 2 places
    lib.rs
    2:struct Job { id: u8 }
    … f 3-8
    6:    Job { id };
    [press: unresolved: 1 place with this name, which may or may not be uses]
    lib.rs
    … f 3-8
    7:    Outside { id };
    [press: for id, --all also lists 4 resolved to something else (Hook.id ×3, variables or the library ×1)]
    … lib.rs ×4
    ");
}

#[test]
fn a_name_with_no_definition_gives_every_place() {
    let sandbox = Sandbox::with(&[(
        "a.py",
        "\
import json
def f(dumps):
    return json.dumps(1)
",
    )]);
    assert_eq!(places(&sandbox, &["dumps"]), ["a.py:2 unresolved value", "a.py:3 unresolved call"]);
    assert_eq!(places(&sandbox, &["json.dumps"]), ["a.py:3 unresolved null"]);
    assert_snapshot!(printed(&sandbox, &["uses", "absent"]), @r"
    [press: no symbol is named absent. Try `press find absent`, or `press explore`]
    --- status 1
    ");
}

#[test]
fn a_mixin_a_swapped_field_and_an_object_literal_are_not_taken_for_unused() {
    let python = "\
class Base:
    def step(self): ...
    def run(self): self.step()
class Mixin:
    def step(self): ...
class Both(Mixin, Base): ...
class Null:
    def send(self): ...
class Real:
    def send(self): ...
class User:
    def __init__(self): self.client = Null()
    def go(self): self.client.send()
";
    let sandbox = Sandbox::with(&[
        ("a.py", python),
        ("a.ts", "interface Plugin { setup(): void }\nconst mine: Plugin = { setup() {} }\n"),
    ]);
    assert_eq!(places(&sandbox, &["Mixin.step"]), ["a.py:3 indirect call"]);
    assert_eq!(places(&sandbox, &["Null.send"]), ["a.py:13 resolved call"]);
    assert_eq!(places(&sandbox, &["Real.send"]), ["a.py:13 unresolved call"]);
    assert_eq!(places(&sandbox, &["Plugin.setup"]), ["a.ts:2 resolved override"]);
}

#[test]
fn hundreds_of_names_still_fit() {
    let names: Vec<String> =
        (0..400).map(|n| format!("a_function_with_a_rather_long_name_of_its_own_{n}")).collect();
    let sandbox = Sandbox::with(&[(
        "a.py",
        &names.iter().map(|name| format!("def {name}(): {name}\n")).collect::<String>(),
    )]);
    let text =
        sandbox.press(&["uses"].into_iter().chain(names.iter().map(String::as_str)).collect::<Vec<_>>());
    assert!(text.len() < 30_000);
    assert_snapshot!(ends(&text, 4, 2), @r"
    a.py:1-1 a_function_with_a_rather_long_name_of_its_own_0: 1 value
    a.py
    1:def a_function_with_a_rather_long_name_of_its_own_0(): a_function_with_a_rather_long_name_of_its_own_0
    a.py:2-2 a_function_with_a_rather_long_name_of_its_own_1: 1 value
    (187 more lines)
    64:def a_function_with_a_rather_long_name_of_its_own_63(): a_function_with_a_rather_long_name_of_its_own_63
    [press: 336 more lists did not fit. Ask for fewer names]
    ");
}

#[test]
fn each_of_two_twins_has_the_calls_of_both() {
    let sandbox = Sandbox::with(&[(
        "lib.rs",
        "\
#[cfg(windows)]
fn open() {}
#[cfg(unix)]
fn open() {}
fn run() { open() }
",
    )]);
    assert_eq!(places(&sandbox, &["lib.rs:4"]), ["lib.rs:4 resolved definition", "lib.rs:5 resolved call"]);
}

#[test]
fn past_the_limit_every_use_keeps_its_line_number() {
    let sandbox = Sandbox::with(&[("core.py", "LIMIT = 1\n")]);
    for n in 0..60 {
        sandbox.write(
            &format!("m{n:02}/a.py"),
            format!("from core import LIMIT\n{}", "print('a long line of output', LIMIT)\n".repeat(40)),
        );
    }
    let text = sandbox.press(&["uses", "LIMIT"]);
    assert!(text.chars().count() < 30_000);
    assert_snapshot!(ends(&text, 4, 3), @r"
    core.py:1-1 LIMIT: 2400 values, 60 imports
    m00/a.py
    1:from core import LIMIT
    2:print('a long line of output', LIMIT)
    (588 more lines)
    … m58/a.py: 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41
    … m59/a.py: 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41
    [press: not every line fits. For one file or folder's, add --in PATH. --json has them all]
    ");
    assert_eq!(sandbox.press(&["uses", "LIMIT", "--in", "m59"]).lines().count(), 43);
    assert_eq!(places(&sandbox, &["LIMIT"]).len(), 60 * 41);
}

#[test]
fn an_interface_that_is_met_unsaid_lists_the_methods_that_may_meet_it() {
    let source = "\
package p
type Saver interface {
 Save()
}
type Row struct{}
func (Row) Save() {}
";
    let sandbox = Sandbox::with(&[("a.go", source)]);
    assert_eq!(places(&sandbox, &["Saver.Save"]), ["a.go:6 unresolved definition"]);
}

#[test]
fn a_setter_is_found_where_it_is_assigned_to() {
    let source = "\
class Row
  def size=(n); end
  def clear
    self.size = 0
  end
end
other.size = 1
";
    let sandbox = Sandbox::with(&[("a.rb", source)]);
    assert_eq!(places(&sandbox, &["Row#size="]), ["a.rb:4 resolved call", "a.rb:7 unresolved call"]);
}

#[test]
fn a_file_too_large_to_parse_is_searched_as_text() {
    let too_large = format!("{}\ntotal()\n", "#\n".repeat(1 << 20));
    let sandbox = Sandbox::with(&[("bill.py", "def total(): ...\n"), ("huge.py", &too_large)]);
    assert_snapshot!(sandbox.press(&["uses", "total"]), @r"
    bill.py:1-1 total: no resolved uses
    [press: unresolved: 1 in templates, settings and other files]
    huge.py
    1048578:total()
    ");
}

#[test]
fn an_attribute_is_headed_by_the_line_that_declares_it() {
    let code = "\
class Search
  attr_reader :tree

  def run
    tree
  end
end
";
    let answer = Sandbox::with(&[("search.rb", code)]).press(&["uses", "tree"]);
    assert_eq!(answer.lines().next(), Some("search.rb:2 Search.tree: 1 place"));
}
