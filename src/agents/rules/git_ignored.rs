//! For an agent that reads no file which a `.gitignore` names, even if git tracks it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use crate::project::{Barrier, Rule};

pub struct GitIgnored {
    root: PathBuf,
    /// The patterns of each folder that has been asked about.
    known: RefCell<FxHashMap<PathBuf, Gitignore>>,
}

impl GitIgnored {
    pub fn in_project(root: &Path) -> Self {
        Self { root: root.to_owned(), known: RefCell::default() }
    }

    fn load(&self, folder: &Path) -> Gitignore {
        let mut builder = GitignoreBuilder::new(folder);
        // A file that is missing has no patterns, and one that is not valid keeps its other lines.
        if folder == self.root {
            builder.add(folder.join(".git/info/exclude"));
        }
        builder.add(folder.join(".gitignore"));
        builder.build().unwrap_or_else(|_| Gitignore::empty())
    }
}

impl Rule for GitIgnored {
    /// The nearest folder that has a pattern for the file decides.
    fn barrier(&self, file: &Path) -> Option<Barrier> {
        let mut known = self.known.borrow_mut();
        for folder in file.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.root)) {
            let patterns = known.entry(folder.to_owned()).or_insert_with(|| self.load(folder));
            let verdict = patterns.matched_path_or_any_parents(file, false);
            if !verdict.is_none() {
                return verdict.is_ignore().then_some(Barrier::Ignored);
            }
        }
        None
    }
}
