//! Rules that any folder may have for the files in it.
//!
//! A folder's rules are read when one of its files is first asked about.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use rustc_hash::FxHashMap;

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
        Ok(Self { name: name.into(), load: Box::new(load), known: known.into() })
    }
}

impl Rule for ByFolder {
    fn barrier(&self, file: &Path) -> Option<Barrier> {
        let mut known = self.known.borrow_mut();
        for folder in file.ancestors().skip(1) {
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
        None
    }
}
