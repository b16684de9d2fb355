//! A project as one agent may see it. This is the only way to a file's text, the index or a saved result, so the
//! user's rules hold in one place, for the queries, `press show`, the MCP server and the hook alike.

mod access;
mod dependencies;
mod file;
mod history;
mod index;
mod opening;
mod origin;
mod outlines;
mod paths;
mod recall;
mod search;

use std::cell::OnceCell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, anyhow};

use crate::index::Need;
use crate::store::log::Entry;
use crate::store::{ProjectStore, Store};
use crate::util::text;
pub use access::{Access, Barrier, Folders, Owner, Rule, Viewer};
pub use dependencies::{Installed, Location};
pub use file::{File, Text};
pub use history::{Base, ChangedSource};
pub use index::{FileChanged, Index};
pub use opening::Unopened;
pub use outlines::{NoOutline, Outlines};
pub use paths::{expand_glob, files_below};
pub use search::{Holder, TextSearch};

pub struct Project {
    store: Store,
    stored: ProjectStore,
    /// Where relative paths start.
    folder: PathBuf,
    viewer: Box<dyn Viewer>,
    /// Loaded when first needed, which in most calls of the hook is never.
    access: OnceCell<Result<Rc<Access>, String>>,
}

impl Project {
    pub fn new(store: Store, stored: ProjectStore, folder: PathBuf, viewer: Box<dyn Viewer>) -> Self {
        Self { store, stored, folder, viewer, access: OnceCell::new() }
    }

    pub fn root(&self) -> &Path {
        &self.stored.root
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// With `/` on every system. A path outside the project stays absolute.
    pub fn relative(&self, path: &Path) -> String {
        self.stored.relative(path)
    }

    pub fn log(&self, entry: Entry) {
        self.stored.log(&self.store, entry);
    }

    pub fn has_code(&self) -> bool {
        crate::index::check_root(self.root()).is_ok() && crate::index::has_code(self.root())
    }

    /// The paths of some of the source files that may be read, evenly spread. It needs no index.
    pub fn source_sample(&self) -> Vec<String> {
        let mut paths = crate::index::source_sample(self.root());
        paths.retain(|path| self.may_read(&self.root().join(path)));
        paths
    }

    /// An error where the agent has rules that cannot be read.
    fn access(&self) -> Result<Rc<Access>> {
        let load = || self.viewer.access().map(Rc::new).map_err(|error| format!("{error:#}"));
        self.access.get_or_init(load).clone().map_err(|error| anyhow!(error))
    }

    /// `file` has its links resolved.
    pub fn may_read(&self, file: &Path) -> bool {
        self.access().is_ok_and(|access| access.barrier(file).is_none())
    }

    /// For a file that the agent has let this session read, wherever it lies.
    pub fn may_read_again(&self, file: &Path) -> bool {
        self.access().is_ok_and(|access| access.barrier(file).is_none_or(|it| it.yields_to_approval()))
    }

    /// The name of a hook that may take something out of this tool's results.
    pub fn other_hook(&self, tool: &str, command: Option<&str>) -> Result<Option<String>> {
        self.viewer.other_hook(tool, command)
    }

    /// The index of the files as they are now.
    pub fn index(&self, need: Need<'_>) -> Result<Index> {
        let access = self.access()?;
        Ok(Index::new(self.stored.clone(), crate::index::current(&self.store, &self.stored, need)?, access))
    }

    /// As [`Self::index`], unless that would take a build or a wait.
    pub fn index_if_at_hand(&self) -> Result<Option<Index>> {
        let access = self.access()?;
        let current = crate::index::current_if_at_hand(&self.store, &self.stored)?;
        Ok(current.map(|current| Index::new(self.stored.clone(), current, access)))
    }

    /// A file's text, to be shown to the agent.
    pub fn read(&self, file: &Path, most_bytes: usize) -> Result<String> {
        match self.access()?.barrier(file) {
            Some(barrier) => Err(anyhow!("it is withheld {barrier}")),
            None => Ok(text::read(file, most_bytes)?),
        }
    }

    /// All of a file that the agent has let this session read.
    pub fn read_again(&self, file: &Path, most_bytes: usize) -> Result<String> {
        if self.may_read_again(file) {
            Ok(text::read(file, most_bytes)?)
        } else {
            self.read(file, most_bytes)
        }
    }
}

/// A file's text, for the hook to compare with a result or a change. No rule is checked, so a caller that quotes it must
/// first ask [`Project::may_read`].
pub fn text_to_compare(file: &Path, most_bytes: usize) -> io::Result<String> {
    text::read(file, most_bytes)
}
