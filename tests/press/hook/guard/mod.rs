//! The agent never overwrites lines that press hid from it.

mod contexts;
mod edits;
mod markers;
mod records;
mod seen;
mod sequences;
mod writes;

use crate::sandbox::Sandbox;

/// On line 56 of `big.py`, in the body of `task_4`.
const HIDDEN: &str = "weigh(items, 4, 2)";

/// The agent has read `big.py`, and got its skeleton.
fn after_skeleton() -> Sandbox {
    let sandbox = Sandbox::skeletons();
    sandbox.read("big.py").unwrap();
    sandbox.end_turn();
    sandbox
}

/// It has then read the file again, and got the source.
fn after_reading_it_all() -> Sandbox {
    let sandbox = after_skeleton();
    sandbox.read("big.py");
    sandbox.end_turn();
    sandbox
}
