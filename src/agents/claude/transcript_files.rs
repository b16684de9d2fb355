//! Finds the transcripts of past sessions.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::Value;

use super::locations::config_folder;
use crate::store::{canonical, entries};

/// Claude Code cuts a longer name of a folder of transcripts, and adds a hash.
const MAX_NAME_LENGTH: usize = 200;

/// The transcripts in the given files and folders. If none are given, those of the project at `root`.
pub fn find(root: &Path, given: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let projects = config_folder()?.join("projects");
    let mut files = Vec::new();
    for path in given {
        if path.is_dir() {
            files.extend(in_folder(path));
        } else {
            files.push(path.clone());
        }
    }
    let place = match given.first() {
        Some(first) => format!("in {}", first.display()),
        None => {
            files = of_project(&projects, root);
            format!("in {} for {}", projects.display(), root.display())
        }
    };
    ensure!(!files.is_empty(), "no transcripts are {place}. Name some: press replay FILE.jsonl");
    Ok(files)
}

/// The transcripts of the sessions that started at a project's root, or in any folder below it.
fn of_project(projects: &Path, root: &Path) -> Vec<PathBuf> {
    let root_name = folder_name(root);
    let mut transcripts = Vec::new();
    for folder in entries(projects) {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        if !name.strip_prefix(&root_name).is_some_and(|rest| rest.is_empty() || rest.starts_with('-')) {
            continue;
        }
        for transcript in in_folder(&folder) {
            // `app/web` and `app-web` get the same name, so only the rows can tell them apart.
            let is_in_project = match first_working_folder(&transcript) {
                Some(start) => start.starts_with(root),
                None => name == root_name,
            };
            if is_in_project {
                transcripts.push(transcript);
            }
        }
    }
    transcripts
}

/// Claude Code names a folder of transcripts after the session's path, with `-` for all but letters and digits.
fn folder_name(start: &Path) -> String {
    let letter = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii_alphanumeric() => char::from(byte),
        _ => '-',
    };
    start.to_string_lossy().encode_utf16().map(letter).take(MAX_NAME_LENGTH).collect()
}

fn first_working_folder(transcript: &Path) -> Option<PathBuf> {
    for line in BufReader::new(File::open(transcript).ok()?).split(b'\n') {
        let row: Value = serde_json::from_slice(&line.ok()?).unwrap_or_default();
        if let Some(folder) = row["cwd"].as_str() {
            return Some(canonical(Path::new(folder)));
        }
    }
    None
}

/// The transcripts in a folder, with those of its sessions' subagents.
fn in_folder(folder: &Path) -> Vec<PathBuf> {
    let mut files = entries(folder);
    for session in files.clone() {
        files.extend(entries(&session.join("subagents")));
    }
    files.retain(|path| path.extension().is_some_and(|end| end == "jsonl"));
    files
}
