//! Which of a transcript's calls the model still has. No hook is told of a rewind, but the transcript shows it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Row<'a> {
    uuid: String,
    parent_uuid: Option<String>,
    subtype: Option<String>,
    #[serde(default)]
    is_sidechain: bool,
    #[serde(borrow)]
    message: Option<Message<'a>>,
}

#[derive(Deserialize)]
struct Message<'a> {
    /// Only the model's messages have an id. Its parallel calls each have a row, and share the id.
    id: Option<String>,
    #[serde(borrow)]
    content: &'a RawValue,
}

#[derive(Deserialize)]
struct Block {
    id: Option<String>,
}

/// The rows of a transcript form a tree, as a rewind starts a new branch.
#[derive(Default)]
struct History {
    /// By the id of each row.
    nodes: FxHashMap<String, Node>,
    /// The latest row with a message, which ends the branch that the model is on.
    leaf: Option<String>,
    /// The calls since the last compaction.
    calls: Vec<ToolCall>,
    /// The ids of the calls before the last compaction.
    compacted: FxHashSet<String>,
}

struct Node {
    parent: Option<String>,
    message_id: Option<String>,
}

struct ToolCall {
    id: String,
    message_id: String,
}

/// The ids of the calls that were made before the last compaction, or on a branch that a rewind has left.
///
/// The file lags a little behind the hooks, so a call that is not in it counts as present.
pub fn dropped_calls(transcript: &Path, is_subagent: bool) -> io::Result<FxHashSet<String>> {
    let file = match File::open(transcript) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(FxHashSet::default()),
        file => file?,
    };
    let mut history = History::default();
    for line in BufReader::new(file).split(b'\n') {
        let line = line?;
        if let Ok(row) = serde_json::from_slice::<Row<'_>>(&line)
            && (is_subagent || !row.is_sidechain)
        {
            history.add(row);
        }
    }
    Ok(history.dropped_calls())
}

impl History {
    fn add(&mut self, row: Row<'_>) {
        if row.subtype.as_deref() == Some("compact_boundary") {
            self.compacted.extend(self.calls.drain(..).map(|call| call.id));
        }
        let mut node = Node { parent: row.parent_uuid, message_id: None };
        if let Some(message) = row.message {
            self.leaf = Some(row.uuid.clone());
            self.add_calls(&message);
            node.message_id = message.id;
        }
        self.nodes.insert(row.uuid, node);
    }

    fn add_calls(&mut self, message: &Message<'_>) {
        let Some(message_id) = &message.id else { return };
        let blocks: Vec<Block> = serde_json::from_str(message.content.get()).unwrap_or_default();
        for id in blocks.into_iter().filter_map(|block| block.id) {
            self.calls.push(ToolCall { id, message_id: message_id.clone() });
        }
    }

    fn dropped_calls(mut self) -> FxHashSet<String> {
        let mut dropped = self.compacted;
        let mut live_messages = FxHashSet::default();
        let mut next = self.leaf;
        while let Some(row_id) = next {
            // With a row missing, the branches cannot be told apart.
            let Some(node) = self.nodes.remove(&row_id) else { return dropped };
            if let Some(id) = node.message_id {
                live_messages.insert(id);
            }
            next = node.parent;
        }
        for call in self.calls {
            if !live_messages.contains(&call.message_id) {
                dropped.insert(call.id);
            }
        }
        dropped
    }
}
