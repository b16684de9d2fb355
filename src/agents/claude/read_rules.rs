//! The files that the user's `Read(…)` deny and ask rules keep from Claude Code.
//!
//! `docs/agents/claude.md` lists the forms of pattern.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::folders;
use super::locations::{config_folder, settings_path};
use super::rule::read_pattern;
use super::settings::Settings;
use crate::agents::rules::by_folder::{Anchored, ByFolder};
use crate::agents::rules::patterns::{Patterns, escaped};
use crate::agents::settings::{read_json, strings};
use crate::agents::{Scope, Session};
use crate::project::{Access, Folders};
use crate::store::canonical;

const LISTS: [&str; 2] = ["deny", "ask"];

/// The folders that one settings file's rules may be relative to.
struct Anchors<'a> {
    /// For `/path`.
    own: &'a [PathBuf],
    /// For `./path` and `path`.
    working: &'a [PathBuf],
}

/// One pattern as a line of an ignore file, and the folders that it is relative to.
struct Line {
    text: String,
    folders: Vec<PathBuf>,
}

pub fn restrict(session: &Session, access: &mut Access) -> Result<()> {
    let settings = Settings::of(session)?;
    if session.needs_folders()
        && let Some(folders) = folders::of(session)?
    {
        access.add(Folders(folders));
    }
    for rules in in_session(&settings)? {
        access.add(rules);
    }
    access.add(in_other_folders(&settings, session)?);
    Ok(())
}

/// The rules of the session's settings and command line.
fn in_session(settings: &Settings) -> Result<Vec<Anchored>> {
    let mut rules = Vec::new();
    for layer in &settings.layers {
        let mut working = settings.working.clone();
        // A session that reads a `.claude` folder may have started in the folder that holds it.
        if matches!(layer.scope, Some(Scope::Local | Scope::Project)) {
            working.extend(layer.anchors.iter().cloned());
        }
        rules.extend(in_settings(&layer.content, &Anchors { own: &layer.anchors, working: &working })?);
    }
    if let Some(launch) = &settings.launch {
        let anchors = Anchors { own: &settings.starts(), working: &settings.working };
        rules.extend(in_list(launch.denied.iter().map(String::as_str), &anchors)?);
    }
    Ok(rules)
}

/// The rules of each `.claude` folder above a file, unless the session's settings have them already.
fn in_other_folders(settings: &Settings, session: &Session) -> Result<ByFolder> {
    let user_folder = canonical(&config_folder()?);
    let working = settings.working.clone();
    ByFolder::new(".claude", &session.folder, move |folder| {
        let is_loaded = working.iter().any(|it| it.starts_with(folder));
        let claude_folder = folder.join(".claude");
        if is_loaded || !claude_folder.is_dir() || canonical(&claude_folder) == user_folder {
            return Ok(Vec::new());
        }
        in_folder(folder)
    })
}

/// The rules of a session that starts in this folder.
fn in_folder(folder: &Path) -> Result<Vec<Anchored>> {
    let start = [folder.to_owned()];
    let mut rules = Vec::new();
    for scope in [Scope::Project, Scope::Local] {
        let settings = read_json(&settings_path(scope, folder)?)?.unwrap_or_default();
        rules.extend(in_settings(&settings, &Anchors { own: &start, working: &start })?);
    }
    Ok(rules)
}

fn in_settings(settings: &Value, anchors: &Anchors<'_>) -> Result<Vec<Anchored>> {
    let mut rules = Vec::new();
    for list in LISTS {
        rules.extend(in_list(strings(&settings["permissions"][list]), anchors)?);
    }
    Ok(rules)
}

/// Groups one list's patterns by their folders, as a negation cancels only those that start from the same place.
fn in_list<'r>(rules: impl Iterator<Item = &'r str>, anchors: &Anchors<'_>) -> Result<Vec<Anchored>> {
    let mut groups: BTreeMap<Vec<PathBuf>, Patterns> = BTreeMap::new();
    for pattern in rules.filter_map(read_pattern) {
        let line = Line::of(pattern, anchors)?;
        for folder in &line.folders {
            if let Some(real) = behind_link(folder, &line.text) {
                groups.entry(real.folders).or_default().add(&real.text);
            }
        }
        // Claude Code drops this ending first, so `secret/**` covers a folder of that name at any depth.
        let text = match line.text.strip_suffix("/**") {
            Some(rest) if !rest.is_empty() => rest,
            _ => &line.text,
        };
        groups.entry(line.folders).or_default().add(text);
    }
    let mut anchored = Vec::new();
    for (mut folders, patterns) in groups {
        folders.retain(|folder| folder.is_absolute());
        folders.sort();
        folders.dedup();
        anchored.push(Anchored { folders, patterns });
    }
    Ok(anchored)
}

impl Line {
    fn of(pattern: &str, anchors: &Anchors<'_>) -> Result<Self> {
        let pattern = pattern.replace("\\(", "(").replace("\\)", ")").replace("\\\\", "\\");
        if pattern.starts_with("//") {
            return Ok(Self::absolute(&pattern[1..], anchors));
        }
        if pattern.starts_with("~/") {
            return Ok(Self { text: pattern[1..].into(), folders: vec![canonical(&etcetera::home_dir()?)] });
        }
        if pattern.starts_with('/') {
            return Ok(Self { text: pattern, folders: anchors.own.to_vec() });
        }
        let mut folders = anchors.working.to_vec();
        // The empty path is dropped later. Until then it keeps this group apart from that of `/path`.
        folders.push(PathBuf::new());
        Ok(Self { text: pattern.strip_prefix("./").unwrap_or(&pattern).into(), folders })
    }

    /// `path` starts at the root of the file system. On Windows, `/c/work` is `C:\work`.
    fn absolute(path: &str, anchors: &Anchors<'_>) -> Self {
        if cfg!(windows)
            && let [b'/', drive, b'/', ..] = path.as_bytes()
            && drive.is_ascii_alphabetic()
        {
            let root = format!("{}:\\", char::from(drive.to_ascii_uppercase()));
            return Self { text: path[2..].into(), folders: vec![root.into()] };
        }
        let roots = anchors.working.iter().filter_map(|folder| folder.ancestors().last());
        Self { text: path.into(), folders: roots.map(Path::to_owned).collect() }
    }
}

/// If a line leads through a link, gives the same line for the link's target. press knows files by their real paths.
fn behind_link(folder: &Path, line: &str) -> Option<Line> {
    let names: Vec<&str> = line.split('/').filter(|name| !name.is_empty()).collect();
    let literal_count = names.iter().take_while(|name| !name.contains(['*', '?', '[', '\\'])).count();
    let (literal, wild) = names.split_at(literal_count);
    let written = folder.join(literal.join("/"));
    let goes_up = written.components().any(|part| part == Component::ParentDir);
    if !folder.is_absolute() || goes_up || line.starts_with('!') {
        return None;
    }
    // The file itself may be gone while its folders are still there.
    let (existing, real) = written.ancestors().find_map(|it| Some((it, dunce::canonicalize(it).ok()?)))?;
    if existing == real {
        return None;
    }
    let target = real.join(written.strip_prefix(existing).ok()?);
    let mut text = format!("/{}", escaped(&target.file_name()?.to_string_lossy()));
    for name in wild {
        text.push('/');
        text.push_str(name);
    }
    Some(Line { text, folders: vec![target.parent()?.to_owned()] })
}
