//! A skeleton's markers never enter a file.

use insta::assert_snapshot;

use super::after_reading_it_all;
use crate::sandbox::{Sandbox, large_python};

/// No hook has seen a skeleton of these files, as when it came from another session.
fn unguarded() -> Sandbox {
    let notes = "\
# Notes

None.
";
    Sandbox::with(&[("big.py", &large_python()), ("NOTES.md", notes)])
}

#[test]
fn a_skeleton_is_never_written_back_with_its_markers() {
    let sandbox = unguarded();
    for marker in ["… 5-13", "    # … 5-13 → weigh", "    ... 5-13", "    # ... 5-13 ← main"] {
        for _ in 0..2 {
            let reason = sandbox.write_denial("big.py", &format!("def task_0(items):\n{marker}\n"));
            assert!(reason.unwrap().contains("is a marker"), "{marker}");
        }
    }
}

#[test]
fn a_line_that_only_looks_like_a_marker_may_be_written() {
    let in_a_string = "\
'''
… 5-13
'''
";
    let sandbox = unguarded();
    assert_eq!(sandbox.write_denial("big.py", "# ... 5-13 are valid\n"), None);
    assert_eq!(sandbox.write_denial("big.py", &(large_python() + in_a_string)), None);
    assert_eq!(sandbox.write_denial("NOTES.md", "A marker:\n… 1-2\n"), None);
    assert_eq!(sandbox.write_denial("new.py", "… 1-2\n"), None);
}

#[test]
fn a_marker_may_not_enter_a_file_that_was_all_seen() {
    let sandbox = after_reading_it_all();
    assert_snapshot!(sandbox.write_denial("big.py", "def task_0(items):\n… 5-13\n").unwrap(), @r#"press: "… 5-13" is a marker from this file's skeleton, not source. It stands for hidden lines: Read the file again to get them, or change only a part of it."#);
    assert_snapshot!(sandbox.edit("big.py", "RATE = 2", "    # … 17-25").unwrap(), @r##"press: "# … 17-25" is a marker from this file's skeleton, not source. It stands for hidden lines: Read the file again to get them, or change only a part of it. The same call sent again will pass."##);
    assert_snapshot!(sandbox.edit("big.py", "RATE = 2", "# ... 17-25").unwrap(), @r##"press: "# ... 17-25" is a marker from this file's skeleton, not source. It stands for hidden lines: Read the file again to get them, or change only a part of it. The same call sent again will pass."##);
    assert_eq!(sandbox.edit("big.py", "RATE = 2", "RATE = 2  # ages … 17-25"), None);
}
