//! Files such as `.geminiignore` and `.cursorignore`.

use std::path::Path;

use anyhow::Result;

use super::by_folder::{Anchored, ByFolder};
use super::patterns::Patterns;
use crate::agents::settings::read_rules_file;

/// The rules of every file with this name, each for its own folder.
pub fn named(name: &'static str, working: &Path) -> Result<ByFolder> {
    ByFolder::new(name, working, move |folder| Ok(Vec::from_iter(read(&folder.join(name), folder)?)))
}

/// The patterns of one file, relative to `folder`. `None` if there is no such file.
pub fn read(file: &Path, folder: &Path) -> Result<Option<Anchored>> {
    let Some(text) = read_rules_file(file)? else { return Ok(None) };
    let mut patterns = Patterns::default();
    for line in text.split(['\n', '\r']).map(str::trim_start) {
        if line.starts_with('#') {
            continue;
        }
        patterns.add(line);
        if !line.starts_with('!')
            && let Some(wider) = with_any_letter_for_negated_class(line)
        {
            patterns.add(&wider);
        }
    }
    Ok(Some(Anchored { folders: vec![folder.to_owned()], patterns }))
}

/// Turns `[!a]` into `?`. [`Patterns`] has no negated classes, but an agent may read the file as git does.
fn with_any_letter_for_negated_class(line: &str) -> Option<String> {
    let (before, rest) = line.split_once("[!").or_else(|| line.split_once("[^"))?;
    let (_class, after) = rest.split_once(']')?;
    Some(format!("{before}?{after}"))
}
