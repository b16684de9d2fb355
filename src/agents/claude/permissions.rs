//! The files that the user's `Read(…)` deny and ask rules keep from the agent. `docs/agents/claude.md` has their forms.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::locations::{config_folder, settings_path};
use super::sources::Sources;
use crate::agents::rules::by_folder::{Anchored, ByFolder};
use crate::agents::rules::patterns::{Patterns, escaped};
use crate::agents::settings::read_json;
use crate::agents::{Scope, Session};
use crate::project::Access;
use crate::store::canonical;
use crate::util::text::fits_any;

const LISTS: [&str; 2] = ["deny", "ask"];
const EVERYTHING: &str = "//**";

/// The folders that one settings file's rules may start from.
struct Anchors<'a> {
    /// For `/path`.
    own: &'a [PathBuf],
    /// For `./path` and `path`.
    working: &'a [PathBuf],
}

pub fn restrict(sources: &Sources, session: &Session, access: &mut Access) -> Result<()> {
    let mut sets = Vec::new();
    for source in &sources.all {
        // The folder of a `.claude` is where a session that reads it may have started.
        let own = source.anchors.iter().filter(|_| source.scope.is_some_and(|scope| scope != Scope::User));
        let working: Vec<PathBuf> = sources.working.iter().chain(own).cloned().collect();
        sets.extend(in_settings(&source.settings, &Anchors { own: &source.anchors, working: &working })?);
    }
    if let Some(launch) = &sources.launch {
        let anchors = Anchors { own: &sources.starts(), working: &sources.working };
        sets.extend(in_list(launch.denied.iter().map(String::as_str), &anchors)?);
    }
    sets.into_iter().for_each(|set| access.add(set));

    let (user, known) = (canonical(&config_folder()?), sources.working.clone());
    access.add(ByFolder::new(".claude", &session.folder, move |folder| {
        let is_known = known.iter().any(|working| working.starts_with(folder));
        let own = folder.join(".claude");
        if is_known || !own.is_dir() || canonical(&own) == user { Ok(Vec::new()) } else { in_folder(folder) }
    })?);
    Ok(())
}

/// What a session that started in a folder would be kept from.
fn in_folder(folder: &Path) -> Result<Vec<Anchored>> {
    let (start, mut sets) = ([folder.to_owned()], Vec::new());
    for scope in [Scope::Project, Scope::Local] {
        let settings = read_json(&settings_path(scope, folder)?)?.unwrap_or_default();
        sets.extend(in_settings(&settings, &Anchors { own: &start, working: &start })?);
    }
    Ok(sets)
}

fn in_settings(settings: &Value, anchors: &Anchors<'_>) -> Result<Vec<Anchored>> {
    let mut sets = Vec::new();
    for list in LISTS {
        let rules = settings["permissions"][list].as_array().into_iter().flatten();
        sets.extend(in_list(rules.filter_map(Value::as_str), anchors)?);
    }
    Ok(sets)
}

/// The pattern of a rule about reading. One with none covers everything.
pub fn read_pattern(rule: &str) -> Option<&str> {
    let rule = rule.trim();
    let Some(inside) = rule.strip_prefix("Read(") else {
        return (!rule.contains('(') && fits_any([rule], "Read")).then_some(EVERYTHING);
    };
    inside.strip_suffix(')').map(|pattern| if matches!(pattern, "" | "*") { EVERYTHING } else { pattern })
}

/// A negation reaches only the rules of its own list that start from the same place.
fn in_list<'r>(rules: impl Iterator<Item = &'r str>, anchors: &Anchors<'_>) -> Result<Vec<Anchored>> {
    let mut sets: BTreeMap<Vec<PathBuf>, Patterns> = BTreeMap::new();
    for pattern in rules.filter_map(read_pattern) {
        let pattern = pattern.replace("\\(", "(").replace("\\)", ")").replace("\\\\", "\\");
        let (line, mut folders) = if pattern.starts_with("//") {
            (&pattern[1..], file_system_roots(anchors.working))
        } else if pattern.starts_with("~/") {
            (&pattern[1..], vec![canonical(&etcetera::home_dir()?)])
        } else if pattern.starts_with('/') {
            (pattern.as_str(), anchors.own.to_vec())
        } else {
            // The empty path matches nothing, and keeps this set apart from that of `/path`.
            let folders = anchors.working.iter().cloned().chain([PathBuf::new()]);
            (pattern.strip_prefix("./").unwrap_or(&pattern), folders.collect())
        };
        let line = without_drive(line, pattern.starts_with("//"), &mut folders);
        for (folder, line) in folders.iter().filter_map(|folder| behind_link(folder, line)) {
            sets.entry(vec![folder]).or_default().add(&line);
        }
        // The agent drops this ending first, so `secret/**` covers a folder of that name at any depth.
        let short = line.strip_suffix("/**").filter(|rest| !rest.is_empty()).unwrap_or(line);
        sets.entry(folders).or_default().add(short);
    }
    let anchored = |(mut folders, patterns): (Vec<PathBuf>, Patterns)| {
        folders.retain(|folder| folder.is_absolute());
        folders.sort();
        folders.dedup();
        Anchored { folders, patterns }
    };
    Ok(sets.into_iter().map(anchored).collect())
}

fn file_system_roots(folders: &[PathBuf]) -> Vec<PathBuf> {
    folders.iter().filter_map(|folder| folder.ancestors().last().map(Path::to_owned)).collect()
}

/// On Windows, `//c/work` is `C:\work`.
fn without_drive<'l>(line: &'l str, is_absolute: bool, folders: &mut Vec<PathBuf>) -> &'l str {
    match line.as_bytes() {
        [b'/', drive, b'/', ..] if cfg!(windows) && is_absolute && drive.is_ascii_alphabetic() => {
            *folders = vec![format!("{}:\\", char::from(drive.to_ascii_uppercase())).into()];
            &line[2..]
        }
        _ => line,
    }
}

/// Files are known by their real paths. So where a line leads through a link, this is the same line from its target.
fn behind_link(folder: &Path, line: &str) -> Option<(PathBuf, String)> {
    let names: Vec<&str> = line.split('/').filter(|name| !name.is_empty()).collect();
    let literal = names.iter().take_while(|name| !name.contains(['*', '?', '[', '\\'])).count();
    let written = folder.join(names[..literal].join("/"));
    let is_plain = folder.is_absolute() && !written.components().any(|part| part == Component::ParentDir);
    // The file itself may be gone, with its folders still there.
    let (link, target) = written.ancestors().find_map(|it| Some((it, dunce::canonicalize(it).ok()?)))?;
    if !is_plain || line.starts_with('!') || link == target {
        return None;
    }
    let target = target.join(written.strip_prefix(link).ok()?);
    let rest: String = names[literal..].iter().map(|name| format!("/{name}")).collect();
    Some((target.parent()?.to_owned(), format!("/{}{rest}", escaped(&target.file_name()?.to_string_lossy()))))
}
