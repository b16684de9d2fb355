//! The resolver's only way to the project, which notes all that it is asked.
//!
//! A file has to be resolved again only if the answer to one of its questions may have changed.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::imports::Manifests;
use super::offers::Offer;
use super::questions::Question;
use super::value::{At, FileId};
use super::world::World;
use crate::lang::language::Language;
use crate::syntax::model::references::{Binding, Expr, ExprId, FILE_SCOPE, Scope};
use crate::util::hash::NameHash;

pub const MAX_PLACES: usize = 64;

pub struct Reader<'a> {
    world: &'a World<'a>,
    /// The file that is being resolved. Any change to it has it resolved again.
    own: FileId,
    /// How many of the tables of offers it sees.
    stages: usize,
    asked: RefCell<FxHashSet<NameHash>>,
}

impl<'a> Reader<'a> {
    pub fn new(world: &'a World<'a>, own: FileId, stages: usize) -> Self {
        Self { world, own, stages, asked: RefCell::default() }
    }

    pub fn into_questions(self) -> FxHashSet<NameHash> {
        self.asked.into_inner()
    }

    fn note(&self, question: Question<'_>) {
        self.asked.borrow_mut().insert(question.key());
    }

    fn note_about(&self, file: FileId, question: impl FnOnce(NameHash) -> Question<'a>) {
        if file != self.own && !self.is_library(file) {
            self.note(question(self.key(file)));
        }
    }

    pub fn scope(&self, at: At) -> &'a Scope {
        self.note_about(at.file, |file| Question::Scope(file, at.scope));
        &self.world.references(at.file).scopes[at.scope as usize]
    }

    pub fn parent(&self, at: At) -> Option<At> {
        self.scope(at).parent.map(|scope| At { scope, ..at })
    }

    /// A scope, and then each around it in its file.
    pub fn outwards(&self, from: At) -> impl Iterator<Item = At> {
        std::iter::successors(Some(from), |&at| self.parent(at))
    }

    /// In a library, which never changes.
    pub fn scopes_after(&self, at: At) -> impl Iterator<Item = At> + use<> {
        debug_assert!(self.is_library(at.file));
        (at.scope + 1..self.world.references(at.file).scopes.len() as u32)
            .map(move |scope| At { scope, ..at })
    }

    pub fn bindings(&self, at: At, name: NameHash) -> &'a [Binding] {
        self.note_about(at.file, |file| Question::Bindings(file, at.scope, name));
        self.world.references(at.file).bindings_of(at.scope, name)
    }

    /// Each name that a scope binds, once.
    pub fn bound_names(&self, at: At) -> impl Iterator<Item = NameHash> + use<'a> {
        self.note_about(at.file, |file| Question::Names(file, at.scope));
        let bindings = &self.world.references(at.file).bindings[at.scope as usize];
        bindings.chunk_by(|a, b| a.name == b.name).map(|same| same[0].name)
    }

    /// It is part of the answer that gave its id.
    pub fn expression(&self, file: FileId, id: ExprId) -> &'a Expr {
        &self.world.references(file).expressions[id as usize]
    }

    /// The scope of a definition that is a type alias. That too is told by the binding that gave the definition.
    pub fn alias(&self, file: FileId, definition: u32) -> Option<At> {
        let aliases = &self.world.references(file).aliases;
        let found = aliases.binary_search_by_key(&definition, |(definition, _)| *definition).ok()?;
        Some(At { file, scope: aliases[found].1 })
    }

    /// The scopes that offer a name on a shelf, in order of stage and path.
    pub fn offered(&self, shelf: NameHash, name: NameHash) -> impl Iterator<Item = At> + use<'a> {
        self.note(Question::Offers(shelf, name));
        self.offers(shelf, name)
    }

    /// The same, for a name that is tried on many shelves: it makes one question of them all.
    pub fn offered_anywhere(&self, shelf: NameHash, name: NameHash) -> impl Iterator<Item = At> + use<'a> {
        self.note(Question::OffersOf(name));
        self.offers(shelf, name)
    }

    /// The same, but of more than `MAX_PLACES` only the nearest. A module may be reopened by every file of a project.
    pub fn offered_near(
        &self,
        file: FileId,
        shelf: NameHash,
        name: NameHash,
    ) -> impl Iterator<Item = At> + use<'a> {
        self.note(Question::OffersOf(name));
        self.world.tables[..self.stages]
            .iter()
            .flat_map(move |table| table.near(file, shelf, name, MAX_PLACES))
    }

    /// Whether a folder or namespace holds another of this name.
    pub fn has_inner(&self, shelf: NameHash, name: NameHash) -> bool {
        let name = Offer::of_inner(shelf, name, FILE_SCOPE).name;
        self.note(Question::Presence(name));
        self.offers(shelf, name).next().is_some()
    }

    fn offers(&self, shelf: NameHash, name: NameHash) -> impl Iterator<Item = At> + use<'a> {
        self.world.tables[..self.stages].iter().flat_map(move |table| table.get(shelf, name))
    }

    pub fn stages(&self) -> usize {
        self.stages
    }

    pub fn file(&self, path: &str) -> Option<FileId> {
        self.note(Question::File(path));
        self.world.file_with(NameHash::of(path))
    }

    /// A change to a manifest has all the files of its language resolved again.
    pub fn manifests(&self) -> &'a Manifests {
        &self.world.manifests
    }

    pub fn path(&self, file: FileId) -> &'a str {
        self.world.source(file).path
    }

    pub fn key(&self, file: FileId) -> NameHash {
        self.world.source(file).key
    }

    pub fn dialect(&self, file: FileId) -> crate::lang::dialect::Dialect {
        self.world.source(file).dialect
    }

    pub fn language(&self, file: FileId) -> &'static Language {
        self.world.source(file).language
    }

    pub fn is_library(&self, file: FileId) -> bool {
        self.world.is_library(file)
    }

    pub fn library(&self, file: FileId) -> Option<At> {
        self.world.library_of(file).map(At::top)
    }
}
