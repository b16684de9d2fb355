//! What was seen holds for one context, and only for as long as the model still has it.

use serde_json::{Value, json};

use super::{HIDDEN, after_reading_it_all};
use crate::sandbox::{Sandbox, large_python};

#[test]
fn what_the_agent_saw_does_not_vouch_for_its_subagent() {
    let mut sandbox = after_reading_it_all();
    sandbox.agent = Some("helper");
    assert!(sandbox.edit("big.py", HIDDEN, "0").is_some());
}

#[test]
fn what_one_session_saw_does_not_vouch_for_another() {
    let mut sandbox = after_reading_it_all();
    sandbox.session = "fork";
    assert!(sandbox.write_denial("big.py", "a").is_some());
    assert_eq!(sandbox.edit("big.py", "RATE = 2", "RATE = 3"), None);
}

#[test]
fn another_conversations_skeleton_does_not_stop_one_that_read_the_file_before() {
    let mut sandbox = Sandbox::with(&[("big.py", &large_python())]);
    sandbox.bash_run("cat big.py");
    sandbox.end_turn();
    sandbox.session = "other";
    let mut sandbox = sandbox.set("PRESS_SKELETON", "1");
    sandbox.read("big.py").unwrap();
    assert!(sandbox.write_denial("big.py", "a").is_some());
    sandbox.session = "s1";
    assert_eq!(sandbox.write_denial("big.py", "a"), None);
}

#[test]
fn a_compaction_takes_away_what_was_seen_and_what_was_denied() {
    let sandbox = after_reading_it_all();
    let compact = || sandbox.hook("SessionStart", json!({"source": "compact"}));
    sandbox.hook("SessionStart", json!({"source": "resume"}));
    assert_eq!(sandbox.write_denial("big.py", "a"), None);
    compact();
    assert!(sandbox.write_denial("big.py", "a").is_some());
    compact();
    assert!(sandbox.write_denial("big.py", "a").is_some());
}

/// A row of a transcript: a tool call, in a message of the model's.
fn row(uuid: &str, parent: Option<&str>, message: &str, call: &str) -> Value {
    json!({"uuid": uuid, "parentUuid": parent, "message": {"id": message, "content": [{"id": call}]}})
}

/// The transcript has the rows `skeleton` and `source`, for the two Reads, and then these. Its last line is torn.
fn is_still_seen(later: &[Value]) -> bool {
    let reads = [row("skeleton", None, "m1", "call1"), row("source", Some("skeleton"), "m2", "call2")];
    let transcript: String = reads.iter().chain(later).map(|row| format!("{row}\n")).collect();
    let sandbox = after_reading_it_all();
    sandbox.write("../home/session.jsonl", transcript + "{\"torn");
    sandbox.write_denial("big.py", "a").is_none()
}

#[test]
fn a_read_that_the_transcript_leads_back_to_is_still_seen() {
    assert!(is_still_seen(&[row("next", Some("source"), "m3", "x")]));
}

#[test]
fn one_of_several_parallel_calls_may_lie_off_the_transcripts_chain() {
    let parallel = row("parallel", Some("skeleton"), "m2", "x");
    assert!(is_still_seen(&[parallel, row("next", Some("parallel"), "m3", "y")]));
}

#[test]
fn a_broken_chain_in_the_transcript_takes_nothing_away() {
    assert!(is_still_seen(&[row("next", Some("lost"), "m3", "x")]));
}

#[test]
fn the_transcript_shows_a_rewind_that_no_hook_was_told_of() {
    assert!(!is_still_seen(&[row("next", Some("skeleton"), "m3", "x")]));
}

#[test]
fn the_transcript_shows_a_compaction_that_no_hook_was_told_of() {
    let boundary = json!({"uuid": "boundary", "parentUuid": null, "subtype": "compact_boundary"});
    assert!(!is_still_seen(&[boundary, row("next", Some("source"), "m3", "x")]));
}
