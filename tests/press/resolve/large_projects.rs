//! Projects that are too long to write out as cases. Each passes a limit in the resolver, and must keep its edges.

use super::graph::Graph;
use crate::sandbox::{Sandbox, numbered};

#[test]
fn a_long_chain_of_calls_keeps_its_edges() {
    let steps = ".step()\n".repeat(200);
    let source = format!(
        "\
class Query:
    def step(self) -> 'Query': ...

(Query()
{steps})
"
    );
    let sandbox = Sandbox::new();
    sandbox.write("a.py", source);
    assert_eq!(Graph::of(&sandbox).edges.len(), 201);
}

/// In TypeScript and Rust, 40 modules behind one list of globs. Each has a function that calls the next one's.
fn ring_of_modules() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("index.ts", numbered(0..40, "export * from './m#'\n"));
    sandbox.write("lib.rs", numbered(0..40, "mod m#; pub use m#::*;\n"));
    for own in 0..40 {
        let next = (own + 1) % 40;
        let typescript = format!(
            "\
import {{ f{next} }} from './index'
export function f{own}() {{ f{next}() }}
"
        );
        sandbox.write(&format!("m{own}.ts"), typescript);
        sandbox.write(&format!("m{own}.rs"), format!("use crate::*; pub fn f{own}() {{ f{next}() }}\n"));
    }
    sandbox
}

#[test]
fn a_long_list_of_globs_gives_each_name_its_own_module() {
    let edges = Graph::of(&ring_of_modules()).edges;
    assert_eq!(edges.len(), 80);
    for edge in edges {
        assert!(edge.target_path.starts_with(&edge.target.replace('f', "m")), "{edge:?}");
    }
}

#[test]
fn a_name_is_followed_to_another_module_of_a_long_list_of_globs() {
    let sandbox = ring_of_modules();
    Graph::of(&sandbox);

    // This removes `f3` and its call of `f4`, and puts a second `f7` earlier in the list.
    sandbox.write("m3.ts", "export function f7() {}\n");
    let edges = Graph::of(&sandbox).edges;
    assert_eq!(edges.len(), 78);
    assert_eq!(edges.iter().find(|edge| edge.path == "m6.ts").unwrap().target_path, "m3.ts");
}

#[test]
fn a_function_that_hundreds_of_c_files_define_is_resolved_only_within_each() {
    let program = "\
void setup(void) {}
int main(void) { setup(); }
";
    let sandbox = Sandbox::new();
    for n in 0..300 {
        sandbox.write(&format!("m{n}.c"), program);
    }
    sandbox.write("setup.h", "void setup(void);\n");
    sandbox.write("other.c", "void setup(void); void run(void) { setup(); }\n");

    let edges = Graph::of(&sandbox).edges;
    assert_eq!(edges.len(), 300);
    for edge in edges {
        assert_eq!(edge.path, edge.target_path);
    }
}

#[test]
fn a_ruby_module_that_hundreds_of_files_reopen_has_all_their_classes() {
    let sandbox = Sandbox::new();
    for own in 0..300 {
        let other = 299 - own;
        let source = format!(
            "\
module App
  class C{own}; end
end
App::C{other}.new
"
        );
        sandbox.write(&format!("m{own}.rb"), source);
    }
    assert_eq!(Graph::of(&sandbox).edges.len(), 300);
}

#[test]
fn many_mixins_named_through_their_own_module_are_all_found() {
    let modules = numbered(0..30, "module M#; def f#; end; end\n");
    let includes = numbered(0..30, "include App::M#; include Outside#\n");
    let classes = numbered(0..30, "class C#; include M#; def run; f#; end; end\n");
    let source = format!(
        "\
module App
{modules}
{includes}
class Base
{includes}
{classes}
end
end
"
    );
    let sandbox = Sandbox::new();
    sandbox.write("a.rb", source);
    assert_eq!(Graph::of(&sandbox).edges.len(), 30);
}

#[test]
fn fields_that_are_all_assigned_from_one_another_leave_the_other_calls_resolved() {
    let tangle: String =
        (0..900).map(|n| format!("  def f{n}; @a{} = @a{}.next; done; end\n", n % 30, n / 30)).collect();
    let source = format!(
        "\
class A
  def done; end
{tangle}
end
"
    );
    let sandbox = Sandbox::new();
    sandbox.write("a.rb", source);
    assert_eq!(Graph::of(&sandbox).edges.len(), 900);
}
