//! Code between two edits: every definition keeps its bounds, and the answer names the broken line.

use insta::assert_snapshot;

use super::{bounds, printed};
use crate::sandbox::Sandbox;

#[test]
fn an_unclosed_bracket_does_not_take_the_definitions_below() {
    let text = "def one(items):\n    log(items,\n    for it in items:\n        pass\n    return 7\n\ndef two(x):\n    return x\n";
    assert_eq!(bounds("a.py", text), "one 1-5, two 7-8; error at 2");
    let text = "package p\nfunc One(x int) int {\n\tif x > 0 {\n\treturn x\n}\nfunc Two() {\n}\n";
    assert_eq!(bounds("a.go", text), "One 2-5, Two 6-7; error at 3");
    let text = "fn one() {\n    let a = [1,\n    run();\n}\nfn two() {\n}\n";
    assert_eq!(bounds("a.rs", text), "one 1-4, two 5-6; error at 2");
    let text =
        "<?php\nclass A {\n  function one() {\n    if ($a) {\n    run();\n  }\n  function two() {\n  }\n}\n";
    assert_eq!(bounds("a.php", text), "A 2-9, A.one 3-6, A.two 7-8; error at 4");
}

#[test]
fn a_lost_closer_ends_the_function_at_its_last_line() {
    let text = "class A {\n  one() {\n    run(); // now\n\n  two() {\n    stop();\n  }\n}\n";
    assert_eq!(bounds("a.ts", text), "A 1-8, A.one 2-3, A.two 5-7; error at 2");
    let text = "class A\n  def one\n    run\n\n  def two\n    stop\n  end\nend\n";
    assert_eq!(bounds("a.rb", text), "A 1-8, A.one 2-3, A.two 5-7; error at 2");
    let text = "namespace n {\nint one() {\n  return 1;\n\nint two() {\n  return 2;\n}\n}\n";
    assert_eq!(bounds("a.cc", text), "one 2-3, two 5-7; error at 2");
}

#[test]
fn a_stray_closer_does_not_end_the_class() {
    let text = "class A {\n  @Override\n  void one() {\n    if (a) {\n      run();\n    }\n    }\n    stop();\n  }\n  void two() {\n  }\n}\n";
    assert_eq!(bounds("A.java", text), "A 1-12, A.one 2-9, A.two 10-11; error at 7");
    let text = "class A\n  def one\n    run\n  end\n  end\n  def two\n  end\nend\n";
    assert_eq!(bounds("a.rb", text), "A 1-8, A.one 2-4, A.two 6-7; error at 5");
}

#[test]
fn a_broken_heading_keeps_its_body() {
    let text = "package p\nfunc One() error\n\tvar a int\n\treturn nil\n}\nfunc Two() {\n}\n";
    assert_eq!(bounds("a.go", text), "One 2-5, Two 6-7; error at 2");
    let text = "@cached\ndef one(a, b:\n    return a\n\ndef two():\n    pass\n";
    assert_eq!(bounds("a.py", text), "one 1-3, two 5-6; error at 2");
    let text = "class A(val a: Int) :\n  Base,\n  Other {\n  fun one(): Int\n    return 1\n  }\n  fun two() {\n  }\n}\n";
    assert_eq!(bounds("A.kt", text), "A 1-9, A.one 4-6, A.two 7-8; error at 4");
}

#[test]
fn an_unclosed_quote_does_not_make_strings_of_the_rest() {
    let text = "fn one() {\n    say(\"a);\n}\nfn two() {\n    say(\"b\");\n}\nfn three() {\n}\n";
    assert_eq!(bounds("a.rs", text), "one 1-3, two 4-6, three 7-8; error at 2");
}

#[test]
fn both_sides_of_a_conflict_are_defined_if_they_can_be() {
    let text = "<<<<<<< HEAD\ndef one():\n    pass\n||||||| base\ndef old():\n    pass\n=======\ndef two():\n    pass\n>>>>>>> other\ndef three():\n    pass\n";
    assert_eq!(bounds("a.py", text), "one 2-3, two 8-9, three 11-12; error at 1");
}

#[test]
fn a_definition_is_printed_with_the_whole_conflict_that_it_meets() {
    let text = "<<<<<<< HEAD\nfunction one(a) {\n=======\nfunction one(a, b) {\n>>>>>>> other\n  return a;\n}\nfunction two() {\n  one(1);\n}\n";
    assert_snapshot!(printed(&Sandbox::with(&[("a.js", text)]), &["source", "one"]), @r"
    a.js:1-7 one
    <<<<<<< HEAD
    function one(a) {
    =======
    function one(a, b) {
    >>>>>>> other
      return a;
    }
    ← two a.js:9
    [press: a.js has a syntax error at line 1, or syntax that press does not know. Definitions there may have wrong bounds]
    ");
}

#[test]
fn a_member_that_is_missing_from_a_broken_file_gets_the_error_too() {
    let sandbox = Sandbox::with(&[("a.py", "class A:\n    def one(self):\n        pass\n    LIMIT = [1,\n")]);
    assert_snapshot!(printed(&sandbox, &["source", "A.two"]), @r"
    [press: a.py has a syntax error at line 4, or syntax that press does not know. Definitions there may have wrong bounds]
    [press: no symbol is named A.two. A has: one]
    --- status 1
    ");
}

#[test]
fn an_error_outside_the_printed_lines_is_named_too() {
    let sandbox =
        Sandbox::with(&[("a.c", "int one(void) {\n  return 1;\n}\nint two(void) {\n  run(1,\n}\n")]);
    assert!(sandbox.press(&["source", "one"]).contains("a.c has a syntax error at line 5"));
}

#[test]
fn a_break_in_a_branch_that_the_usual_build_skips_is_named() {
    let text = "\
#ifdef RARE
int one(int a) {
  if (a > 0 && ready(a)
    return 1;
  return 0;
}
#else
int two(int a) {
  return a;
}
#endif
";
    assert_eq!(bounds("a.c", text), "one 2-6, two 8-10; error at 3");
}

#[test]
fn a_call_that_is_begun_under_an_annotation_does_not_take_the_class() {
    let text = "\
public class Page
private constructor(private val tags: Tags) :
  Tagged by tags, Named {
  @Throws(Failure::class)
      log(items,
  public fun write(out: Out) {
    out.flush()
  }

  public companion object {
    public fun empty(): Page = Page()
  }
}
";
    assert_eq!(bounds("a.kt", text), "Page 1-13, Page.write 6-8, Page.empty 11-11; error at 4");
}

#[test]
fn a_docstring_that_lacks_a_quote_does_not_turn_the_rest_inside_out() {
    let text = "\
class Cart:
    def one(self):
        \"\"Adds up the lines.

        It isn't rounded.
        \"\"\"
        return 1

    def two(self):
        \"\"\"Rounds it.\"\"\"
        return 2

    def three(self):
        \"\"\"Prints it.

        With its currency.
        \"\"\"
        return 3
";
    assert_eq!(bounds("a.py", text), "Cart 1-18, Cart.one 2-7, Cart.two 9-11, Cart.three 13-18; error at 3");
}

#[test]
fn a_heredoc_at_the_margin_does_not_hide_the_layout() {
    let text = "\
module Mail
  class Part
    def one(items)
      log(items,
      items.size
    end

    def two(name)
<<-TEXT
name: #{name}
TEXT
    end
  end
end
";
    assert_eq!(
        bounds("a.rb", text),
        "Mail 1-14, Mail.Part 2-13, Mail.Part.one 3-6, Mail.Part.two 8-12; error at 4"
    );
}

#[test]
fn a_lost_end_inside_a_method_does_not_take_the_class() {
    let text = "\
module Shop
  class Cart
    def one
      @items.each do |item|
        if item.ready?
          item.send
        end

      @items.clear
    end

  protected

    def two
      2
    end
  end
end
";
    assert_eq!(
        bounds("a.rb", text),
        "Shop 1-18, Shop.Cart 2-17, Shop.Cart.one 3-10, Shop.Cart.two 14-16; error at 3"
    );
}

#[test]
fn tabs_among_spaces_do_not_hide_the_layout() {
    let text = "\
class A {
    class B {
        void one(boolean quoted) {
            if (quoted)
                run();
            }
        }
    }
    class C {
\t\tvoid two() {
\t\t\tstop();
\t\t}
    }
    void three() {
    }
}
";
    assert_eq!(
        bounds("A.java", text),
        "A 1-16, A.B 2-8, A.B.one 3-7, A.C 9-13, A.C.two 10-12, A.three 14-15; error at 4"
    );
}

#[test]
fn a_conflict_is_named_in_a_macro_but_not_in_a_string() {
    let text = "\
only_on_unix! {
    fn one() {
<<<<<<< HEAD
        run();
=======
        stop();
>>>>>>> other
    }
    fn two() {}
}
";
    assert_eq!(bounds("a.rs", text), "one 2-8, two 9-9; error at 3");
    let text = "\
def one():
    return \"\"\"
<<<<<<< HEAD
=======
>>>>>>> other
\"\"\"
";
    assert_eq!(bounds("a.py", text), "one 1-6");
}

#[test]
fn a_parameter_that_is_cut_short_does_not_take_the_function_below() {
    // The parser's own guess depends on how long the names are.
    let text = "\
internal inline fun CompressedBundle.appendRange(
  firstEntry: EntryIndex,
  offset: Int,
  entryCo
): AppendResult {
  ensure(!sealed) { \"shut\" }
  stream.write(firstEntry, offset, entryCount)
  return flushFinishedEntries()
}

internal inline fun CompressedBundle.appendPlainText(source: String): AppendResult {
  ensure(!sealed) { \"shut\" }
  stream.writeText(source)
  return flushFinishedEntries()
}
internal inline fun CompressedBundle.countEntries() = list.count()

internal inline fun CompressedBundle.describeSelf() = \"bundle($list)\"
";
    assert_eq!(
        bounds("a.kt", text).replace("CompressedBundle.", ""),
        "appendRange 1-9, appendPlainText 11-15, countEntries 16-16, describeSelf 18-18; error at 4"
    );
}
