//! Files such as `.geminiignore` and `.cursorignore`.

use std::path::Path;

use anyhow::Result;

use super::by_folder::{Anchored, ByFolder};
use super::patterns::Patterns;
use crate::agents::settings::read_rules_file;

/// The patterns of one file, starting in `folder`. `None` if there is no such file.
pub fn read(file: &Path, folder: &Path) -> Result<Option<Anchored>> {
    let Some(text) = read_rules_file(file)? else { return Ok(None) };
    let mut patterns = Patterns::default();
    for line in text.split(['\n', '\r']).map(str::trim_start).filter(|line| !line.starts_with('#')) {
        patterns.add(line);
        // In a client that reads it as git does, `[!a]` is nearly any letter.
        let negated_class = line.split_once("[!").or_else(|| line.split_once("[^"));
        if let Some((before, rest)) = negated_class.filter(|_| !line.starts_with('!'))
            && let Some((_, after)) = rest.split_once(']')
        {
            patterns.add(&format!("{before}?{after}"));
        }
    }
    Ok(Some(Anchored { folders: vec![folder.to_owned()], patterns }))
}

/// The files of this name, each for its own folder.
pub fn named(name: &'static str, working: &Path) -> Result<ByFolder> {
    ByFolder::new(name, working, move |folder| Ok(Vec::from_iter(read(&folder.join(name), folder)?)))
}
