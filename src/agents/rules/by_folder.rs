//! Rules that any folder may have for the files in it.
//!
//! A folder's rules are read when one of its files is first asked about.

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::patterns::Patterns;
use crate::project::{Barrier, Rule};

/// Patterns, and the folders that they are relative to.
pub struct Anchored {
    pub folders: Vec<PathBuf>,
    pub patterns: Patterns,
}

impl Rule for Anchored {
    fn barrier(&self, file: &Path) -> Option<Barrier> {
        for folder in &self.folders {
            if file.strip_prefix(folder).is_ok_and(|path| self.patterns.cover(path)) {
                return Some(Barrier::Rule);
            }
        }
        None
    }
}

/// Reads the rules of one folder.
type Load = dyn Fn(&Path) -> Result<Vec<Anchored>>;

pub struct ByFolder {
    /// The name of the file or folder that holds a folder's rules, such as `.geminiignore`.
    name: String,
    load: Box<Load>,
    /// `None` for a folder whose rules cannot be read.
    known: RefCell<FxHashMap<PathBuf, Option<Vec<Anchored>>>>,
    /// Those that have no rules, and none above them. Most are such, and a search asks about every file.
    free: RefCell<FxHashSet<OsString>>,
}

impl ByFolder {
    /// The rules of the working directory and the folders above it are read at once, so a fault in them is an error.
    pub fn new(
        name: &str,
        working: &Path,
        load: impl Fn(&Path) -> Result<Vec<Anchored>> + 'static,
    ) -> Result<Self> {
        let mut known = FxHashMap::default();
        for folder in working.ancestors() {
            let rules = load(folder).with_context(|| format!("nothing is shown until {name} is fixed"))?;
            known.insert(folder.to_owned(), Some(rules));
        }
        Ok(Self { name: name.into(), load: Box::new(load), known: known.into(), free: RefCell::default() })
    }
}

impl Rule for ByFolder {
    fn barrier(&self, file: &Path) -> Option<Barrier> {
        let mut known = self.known.borrow_mut();
        let mut free = self.free.borrow_mut();
        let folders: Vec<&Path> =
            file.ancestors().skip(1).take_while(|it| !free.contains(it.as_os_str())).collect();
        for &folder in &folders {
            if !known.contains_key(folder) {
                known.insert(folder.to_owned(), (self.load)(folder).ok());
            }
            let Some(rules) = &known[folder] else {
                return Some(Barrier::UnreadableRules(folder.join(&self.name)));
            };
            if let Some(barrier) = rules.iter().find_map(|rule| rule.barrier(file)) {
                return Some(barrier);
            }
        }
        let has_none = |folder: &&Path| known[*folder].as_ref().is_some_and(Vec::is_empty);
        free.extend(folders.into_iter().rev().take_while(has_none).map(OsString::from));
        None
    }
}
