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
    /// Only the model's messages have one. Each of its parallel calls is a row, and they share it.
    id: Option<String>,
    #[serde(borrow)]
    content: &'a RawValue,
}

#[derive(Deserialize)]
struct Block {
    id: Option<String>,
}

/// A row, reduced to its place in the tree.
struct Node {
    parent: Option<String>,
    message: Option<String>,
}

/// The ids of the calls that were made before the last compaction, or on a branch that a rewind has left.
///
/// The file lags the hooks a little, so a call that is not in it counts as present.
pub fn dropped_calls(transcript: &Path, is_subagents: bool) -> io::Result<FxHashSet<String>> {
    let file = match File::open(transcript) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(FxHashSet::default()),
        file => file?,
    };
    let (mut dropped, mut leaf) = (FxHashSet::default(), None);
    let (mut nodes, mut calls) = (FxHashMap::<String, Node>::default(), Vec::<(String, String)>::new());
    for line in BufReader::new(file).split(b'\n') {
        let line = line?;
        let row = serde_json::from_slice::<Row<'_>>(&line).ok();
        let Some(row) = row.filter(|row| is_subagents || !row.is_sidechain) else { continue };
        if row.subtype.as_deref() == Some("compact_boundary") {
            dropped.extend(calls.drain(..).map(|(call, _)| call));
        }
        let message = row.message.as_ref().and_then(|it| it.id.clone());
        if let (Some(id), Some(Message { content, .. })) = (&message, &row.message) {
            let blocks = serde_json::from_str::<Vec<Block>>(content.get()).unwrap_or_default();
            calls.extend(blocks.into_iter().filter_map(|block| Some((block.id?, id.clone()))));
        }
        if row.message.is_some() {
            leaf = Some(row.uuid.clone());
        }
        nodes.insert(row.uuid, Node { parent: row.parent_uuid, message });
    }
    let mut live = FxHashSet::default();
    while let Some(uuid) = leaf {
        // With a row missing, the branches cannot be told apart.
        let Some(node) = nodes.remove(&uuid) else { return Ok(dropped) };
        live.extend(node.message);
        leaf = node.parent;
    }
    dropped.extend(calls.into_iter().filter(|(_, message)| !live.contains(message)).map(|(call, _)| call));
    Ok(dropped)
}
