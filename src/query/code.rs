//! A project's code as one query sees it.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::Result;

use super::route::Routes;
use super::symbol::Symbol;
use crate::index::links::{Links, Target};
use crate::index::{Address, Check, Need, is_damage};
use crate::project::{File, FileChanged, Index, Project, Text};
use crate::syntax::model::outline::Region;

/// A file may change between the update of the index and the reading of its text.
const ATTEMPTS: usize = 4;

pub struct Code {
    pub(super) index: Index,
    pub(super) working_folder: PathBuf,
    pub(super) routes: OnceCell<Routes>,
}

/// Runs a query on the files as they are now. It runs again if one of them changes meanwhile, or the index turns out
/// to be damaged.
pub fn ask<T>(project: &Project, mut need: Need<'_>, query: impl Fn(&Code) -> Result<T>) -> Result<T> {
    for _ in 1..ATTEMPTS {
        let code = Code::of(project, need)?;
        match code.answer(&query) {
            Err(error) if error.is::<FileChanged>() => {}
            Err(error) if is_damage(&error) => need.check = Check::Whole,
            answer => {
                // A process ends after its query, which frees a large index sooner than dropping it would.
                std::mem::forget(code);
                return answer;
            }
        }
    }
    Code::of(project, need)?.answer(query)
}

/// `None` if the index would take a build, or a wait for one.
pub fn ask_if_at_hand<T>(project: &Project, query: impl FnOnce(&Code) -> Result<T>) -> Result<Option<T>> {
    project.index_if_at_hand()?.map(|index| Code::with(index, project).answer(query)).transpose()
}

impl Code {
    pub fn of(project: &Project, need: Need<'_>) -> Result<Self> {
        Ok(Self::with(project.index(need)?, project))
    }

    fn answer<T>(&self, query: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let answer = query(self);
        self.index.ensure_sound()?;
        answer
    }

    fn with(index: Index, project: &Project) -> Self {
        Self { index, working_folder: project.folder().into(), routes: OnceCell::new() }
    }

    /// Every indexed file that may be read, by path.
    pub fn files(&self) -> Result<Vec<Rc<File>>> {
        self.index.files()
    }

    /// Returns `None`, and counts a withheld result, if the file may not be read.
    pub(super) fn symbol(&self, path: &str, region: Region) -> Result<Option<Symbol>> {
        Ok(self.index.file_with(path, region)?.map(|file| Symbol { file, region }))
    }

    /// As [`Self::symbol`], for the target of a link.
    pub(super) fn definition(&self, target: Target<'_>) -> Result<Option<Symbol>> {
        Ok(self.index.target(target)?.map(|(file, index)| Symbol::defined(&file, index)))
    }

    /// As [`Self::symbol`], for the result of a search.
    pub(super) fn passage(&self, address: Address) -> Result<Option<Symbol>> {
        Ok(self.index.passage(address)?.map(|(file, region)| Symbol { file, region }))
    }

    pub(super) fn text(&self, file: &File) -> Result<Rc<Text>> {
        self.index.text(file)
    }

    pub(super) fn links(&self, file: &File) -> Result<Rc<Links>> {
        self.index.links(file)
    }
}
