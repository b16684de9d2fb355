//! Rules that any folder may have for the files in it. A folder's are read when one of those is first asked about.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use rustc_hash::FxHashMap;

use super::patterns::Patterns;
use crate::project::{Barrier, Rule};

/// Patterns, and the folders that they start in.
pub struct Anchored {
    pub folders: Vec<PathBuf>,
    pub patterns: Patterns,
}

impl Rule for Anchored {
    fn barrier(&self, file: &Path) -> Option<Barrier> {
        let mut paths = self.folders.iter().filter_map(|folder| file.strip_prefix(folder).ok());
        paths.any(|path| self.patterns.cover(path)).then_some(Barrier::Rule)
    }
}

type Load = dyn Fn(&Path) -> Result<Vec<Anchored>>;

pub struct ByFolder {
    /// What in a folder holds its rules.
    name: String,
    load: Box<Load>,
    /// `None` for a folder whose rules cannot be read.
    known: RefCell<FxHashMap<PathBuf, Option<Vec<Anchored>>>>,
}

impl ByFolder {
    /// The rules of the working directory and above are read at once, so that a fault in them is an error.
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
        file.ancestors().skip(1).find_map(|folder| {
            if !known.contains_key(folder) {
                known.insert(folder.to_owned(), (self.load)(folder).ok());
            }
            match &known[folder] {
                Some(rules) => rules.iter().find_map(|rule| rule.barrier(file)),
                None => Some(Barrier::UnreadableRules(folder.join(&self.name))),
            }
        })
    }
}
