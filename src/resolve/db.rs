//! The project as the resolver sees it. A file's references are loaded only when they are first needed.
//!
//! After the project's own files come the libraries: for each language, a built-in file that declares its standard
//! containers, such as `grammars/code/python.library.pyi`.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::def_map::DefMap;
use super::manifests::Manifests;
use super::value::{DefId, FileId};
use crate::lang::dialect::Dialect;
use crate::lang::language::Language;
use crate::syntax::model::references::{Label, References};
use crate::util::hash::PathHash;

/// Gives the stored references of the file at a path.
pub type Loader<'a> = &'a (dyn Fn(&str) -> References + Sync);

pub struct SourceFile<'a> {
    pub path: &'a str,
    /// Stands for the file in what is stored, as its `FileId` changes when others come and go.
    pub path_hash: PathHash,
    pub dialect: Dialect,
    pub(super) language: &'static Language,
    references: OnceLock<References>,
    /// The length of the path of the nearest folder above it that has a manifest of its language.
    pub(super) project: OnceLock<Option<usize>>,
}

pub struct Database<'a> {
    /// The project's files in order of path, then the libraries of their languages.
    pub(super) sources: Vec<SourceFile<'a>>,
    project_files: usize,
    by_path: FxHashMap<PathHash, FileId>,
    load: Loader<'a>,
    pub(super) manifests: Manifests,
    /// One for each stage that is done.
    pub(super) def_maps: Vec<DefMap>,
}

impl<'a> SourceFile<'a> {
    /// `references` are given for a file that has just been parsed. Those of any other are loaded on demand.
    pub fn new(path: &'a str, dialect: Dialect, references: Option<References>) -> Self {
        let references = references.map_or_else(OnceLock::new, OnceLock::from);
        Self {
            path,
            path_hash: PathHash::of(path),
            dialect,
            language: dialect.language(),
            references,
            project: OnceLock::new(),
        }
    }
}

impl<'a> Database<'a> {
    /// `sources` are sorted by path.
    pub fn new(mut sources: Vec<SourceFile<'a>>, load: Loader<'a>, manifests: Manifests) -> Self {
        let project_files = sources.len();
        let by_path = sources.iter().map(|source| source.path_hash).zip(0..).collect();
        let mut libraries: Vec<&'static str> =
            sources.iter().filter_map(|it| it.language.library.as_deref()).collect();
        libraries.sort_unstable();
        libraries.dedup();
        let library =
            |name| SourceFile::new(name, Dialect::of(name, "").expect("a library is in its language"), None);
        sources.extend(libraries.into_iter().map(library));
        Self { sources, project_files, by_path, load, manifests, def_maps: Vec::new() }
    }

    /// The project's own files, without the libraries.
    pub fn files(&self) -> std::ops::Range<FileId> {
        0..self.project_files as FileId
    }

    pub fn source(&self, file: FileId) -> &SourceFile<'a> {
        &self.sources[file as usize]
    }

    pub fn file_with(&self, path: PathHash) -> Option<FileId> {
        self.by_path.get(&path).copied()
    }

    pub fn references(&self, file: FileId) -> &References {
        let source = self.source(file);
        source.references.get_or_init(|| {
            if !self.is_library(file) {
                return (self.load)(source.path);
            }
            let text = source.language.library_text().expect("a library has a text");
            // A library is small and built in, so it is given as long as it takes.
            let deadline = Instant::now() + Duration::from_secs(3600);
            crate::syntax::extract(source.dialect, source.path, text, deadline)
                .expect("built-in library")
                .references
        })
    }

    pub fn label(&self, of: DefId) -> &Label {
        &self.references(of.file).labels[of.definition as usize]
    }

    pub(super) fn is_library(&self, file: FileId) -> bool {
        file as usize >= self.project_files
    }

    pub(super) fn library_of(&self, file: FileId) -> Option<FileId> {
        let language = self.source(file).language;
        (self.files().end..self.sources.len() as FileId)
            .find(|&it| std::ptr::eq(self.source(it).language, language))
    }
}
