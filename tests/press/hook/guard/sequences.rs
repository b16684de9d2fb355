//! The guard holds through any sequence of reads and changes.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::after_skeleton;
use crate::sandbox::seeded;

#[derive(Clone, Debug)]
enum Step {
    Read,
    ReadRange {
        offset: usize,
        limit: usize,
    },
    /// Another program adds a line above this function.
    InsertOutside {
        task: usize,
    },
    /// Another program removes a line of this function.
    DeleteOutside {
        task: usize,
    },
    Edit {
        task: usize,
    },
    EndTurn,
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        1 => Just(Step::Read),
        6 => (1..400usize, 1..700usize).prop_map(|(offset, limit)| Step::ReadRange { offset, limit }),
        2 => (0..50usize).prop_map(|task| Step::InsertOutside { task }),
        2 => (0..50usize).prop_map(|task| Step::DeleteOutside { task }),
        3 => (0..50usize).prop_map(|task| Step::Edit { task }),
        4 => Just(Step::EndTurn),
    ]
}

/// The model is the set of lines that the agent was ever sent. Only lines with a text of their own are tracked.
fn play(steps: &[Step]) {
    let sandbox = after_skeleton();
    let mut seen: BTreeSet<String> = BTreeSet::new();
    let mut sent_this_turn: Vec<String> = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let text = sandbox.text("big.py");
        let lines = text.lines().map(String::from);
        match *step {
            Step::Read => {
                assert_eq!(sandbox.read("big.py"), None);
                sent_this_turn.extend(lines);
            }
            Step::ReadRange { offset, limit } => {
                sandbox.read_range("big.py", offset, limit);
                sent_this_turn.extend(lines.skip(offset - 1).take(limit));
            }
            Step::InsertOutside { task } => {
                let start = format!("def task_{task}(");
                sandbox.write("big.py", text.replace(&start, &format!("X{index} = 1\n{start}")));
            }
            Step::DeleteOutside { task } => {
                let line = format!("    total += weigh(items, {task}, 0) * RATE  # step 0\n");
                sandbox.write("big.py", text.replace(&line, ""));
            }
            Step::Edit { task } => {
                let reason =
                    sandbox.edit("big.py", &format!("weigh(items, {task}, 3)"), "0").unwrap_or_default();
                let quoted = reason.lines().filter_map(|line| line.split_once('\t'));
                sent_this_turn.extend(quoted.map(|(_number, line)| line.to_owned()));
            }
            Step::EndTurn => {
                sandbox.end_turn();
                seen.extend(sent_this_turn.drain(..));
            }
        }
        if sandbox.text("big.py").lines().any(|line| line.contains("weigh(") && !seen.contains(line)) {
            assert!(sandbox.write_denial("big.py", &index.to_string()).is_some(), "after step {index}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_first_write_never_passes_over_unseen_lines(steps in prop::collection::vec(step(), 1..10)) {
        play(&steps);
    }
}
