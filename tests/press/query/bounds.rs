//! Valid code that a grammar rejects or misreads still gets its right bounds.

use insta::assert_snapshot;

use super::bounds;
use crate::sandbox::Sandbox;

#[test]
fn a_heredoc_belongs_to_its_constant() {
    let text = "A = [<<~X, <<~Y]\n  one\nX\n  two\nY\nB = 1\n";
    assert_eq!(bounds("a.rb", text), "A 1-5, B 6-6");
}

#[test]
fn a_python_line_in_brackets_may_be_indented_less() {
    let text = "class A:\n    def one(self):\n        x = (a +  # (\n    b, ')')\n        return x\n    def two(self):\n        pass\n";
    assert_eq!(bounds("a.py", text), "A 1-7, A.one 2-5, A.two 6-7");
}

#[test]
fn an_old_style_c_function_may_return_a_pointer() {
    let text = "static char **\nskip(s, n)\n  char *s; /* text */\n  int n;\n{\n  return s + n;\n}\nint two() {\n}\n";
    assert_eq!(bounds("a.c", text), "skip 1-7, two 8-9");
}

#[test]
fn a_macro_may_stand_for_a_loop_with_no_braces() {
    let text =
        "int sum(void)\n{\n\tfor_each_cpu(i)\n\t\tn += at(i)->count;\n\treturn n;\n}\nint two() {\n}\n";
    assert_eq!(bounds("a.c", text), "sum 1-6, two 7-8");
}

#[test]
fn unreals_annotations_define_nothing() {
    let text = "UCLASS(meta = (Name = \"a)\"))\nclass GAME_API ADoor : public AActor\n{\n\tGENERATED_BODY()\npublic:\n\tUFUNCTION(BlueprintCallable)\n\tvoid Open();\n};\n";
    assert_eq!(bounds("A.h", text), "ADoor 2-8, ADoor.Open 7-7");
}

#[test]
fn a_function_that_a_macro_defines_has_its_name_and_takes_no_calls_by_it() {
    let text = "SYSCALL_DEFINE2(kill, pid_t, pid,\n\t\tint, sig)\n{\n\treturn send(pid);\n}\nPHP_FUNCTION(strlen)\n{\n\tstrlen(a);\n}\nint send(int pid) {\n}\n";
    assert_eq!(bounds("a.c", text), "kill 1-5, strlen 6-9, send 10-11");
    let answer = Sandbox::with(&[("a.c", text)]).press(&["source", "send", "strlen"]);
    assert_snapshot!(answer, @r"
    a.c:10-11 send
    int send(int pid) {
    }
    ← kill a.c:4

    a.c:6-9 strlen
    PHP_FUNCTION(strlen)
    {
    	strlen(a);
    }
    ← maybe a.c:8
    ");
}

#[test]
fn a_broken_function_with_a_macro_does_not_swallow_those_below() {
    let text = "API Result *one(int a) {\n  if (a) {\n    return 1;\n  else\n    return 0;\n}\nint two(void) {\n  return 2;\n}\n";
    assert_eq!(bounds("a.c", text), "one 1-6, two 7-9; error at 2");
}
