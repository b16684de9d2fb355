//! Namespaces and partial types, whose members may be in any file. Each is a shelf of offers.

use super::evaluate::Evaluator;
use super::exports::DEFAULT_EXPORT;
use super::imports::{folder_of, folder_shelf};
use super::offers::Offer;
use super::reader::{MAX_PLACES, Reader};
use super::value::{At, FileId, Found, Value};
use crate::lang::files::{extension, is_test};
use crate::lang::rules::ModuleStyle;
use crate::syntax::model::references::{
    Binding, Condition, FILE_SCOPE, Glob, Name, Origin, Reach, ScopeKind, Space,
};
use crate::util::hash::NameHash;

/// Names that no code can have, for the parts of a type that have bases, and for the globs of a whole project.
const BASES: &str = ":";
const PROJECT_GLOBS: &str = "*";

impl Reader<'_> {
    /// `None` in a language without namespaces.
    pub fn top_shelf(&self, file: FileId) -> Option<NameHash> {
        let modules = &self.language(file).modules;
        match modules.style {
            ModuleStyle::Namespaces => Some(NameHash::of(&modules.family)),
            ModuleStyle::Folders => Some(folder_shelf(&modules.family, folder_of(self.path(file)))),
            _ => None,
        }
    }

    pub fn is_namespace(&self, at: At) -> bool {
        let style = self.language(at.file).modules.style;
        matches!(style, ModuleStyle::Namespaces | ModuleStyle::Folders)
            && matches!(self.scope(at).kind, ScopeKind::Module | ScopeKind::Namespace)
    }

    /// That of the namespace or named type that a scope adds to.
    pub fn shelf_of(&self, at: At) -> Option<NameHash> {
        let (scope, Some(parent)) = (self.scope(at), self.parent(at)) else { return self.top_shelf(at.file) };
        if !matches!(scope.kind, ScopeKind::Namespace | ScopeKind::Qualifier | ScopeKind::Type) {
            return None;
        }
        let shelf = self.shelf_of(parent)?.with(scope.name?);
        let is_generic = self.language(at.file).names.generics_apart && !scope.type_parameters.is_empty();
        Some(if is_generic { shelf.with(scope.type_parameters.len() as u64) } else { shelf })
    }

    fn is_header(&self, file: FileId) -> bool {
        self.language(file).modules.headers.iter().any(|it| it == extension(self.path(file)))
    }

    pub fn namespace_offers(&self, at: At) -> Vec<Offer> {
        let scope = self.scope(at);
        let is_open = self.is_namespace(at) || scope.partial || scope.kind == ScopeKind::Qualifier;
        let Some(shelf) = self.shelf_of(at).filter(|_| is_open) else { return Vec::new() };
        let offer = |shelf: NameHash, name: NameHash| Offer { shelf, name, scope: at.scope };
        let mut offers = Vec::new();
        for binding in self.bound_names(at).flat_map(|name| self.bindings(at, name)) {
            if binding.origin == Origin::TypeParameter || !(binding.is_shared() || scope.partial) {
                continue;
            }
            let is_private =
                binding.reach == Reach::File && (binding.is_declaration || !self.is_header(at.file));
            offers.push(offer(if is_private { shelf.with(self.key(at.file)) } else { shelf }, binding.name));
        }
        if scope.partial && !scope.bases.is_empty() {
            offers.push(offer(shelf, NameHash::of(BASES)));
        }
        let top = self.top_shelf(at.file).unwrap_or(shelf);
        if scope.globs.iter().any(|glob| glob.reach == Reach::Project) {
            offers.push(offer(top, NameHash::of(PROJECT_GLOBS)));
        }
        let outer =
            self.parent(at).filter(|_| scope.kind == ScopeKind::Namespace).and_then(|it| self.shelf_of(it));
        if let Some((outer, name)) = outer.zip(scope.name) {
            offers.push(Offer::of_inner(outer, name, at.scope));
            // What an import of the folder gets. A test may be in another package beside it.
            if self.language(at.file).modules.style == ModuleStyle::Folders
                && !is_test(crate::util::text::file_name(self.path(at.file)))
            {
                offers.push(offer(outer, NameHash::of(DEFAULT_EXPORT)));
            }
        }
        offers
    }

    /// The globs that other files give to every file of their project.
    pub fn project_globs(&self, at: At) -> Vec<(At, Glob)> {
        let top =
            (at.scope == FILE_SCOPE && !self.is_library(at.file)).then(|| self.top_shelf(at.file)).flatten();
        let Some(top) = top else { return Vec::new() };
        let givers = self
            .offered(top, NameHash::of(PROJECT_GLOBS))
            .filter(|it| self.are_in_one_project(it.file, at.file));
        let globs = givers.flat_map(|giver| self.scope(giver).globs.iter().map(move |glob| (giver, *glob)));
        globs.filter(|(_, glob)| glob.reach == Reach::Project).collect()
    }

    /// The scopes, in any file, that add a member of this name to a type.
    pub fn parts_with(&self, owner: At, name: NameHash) -> Vec<At> {
        let Some(shelf) = self.shelf_of(owner).filter(|_| !self.is_library(owner.file)) else {
            return Vec::new();
        };
        let parts = self.offered_near(owner.file, shelf, name);
        parts.filter(|part| *part != owner && self.are_in_one_project(part.file, owner.file)).collect()
    }

    /// The scopes that give a type its bases.
    pub fn parts_with_bases(&self, owner: At) -> Vec<At> {
        match self.shelf_of(owner).filter(|_| self.scope(owner).partial && !self.is_library(owner.file)) {
            Some(shelf) => self
                .offered(shelf, NameHash::of(BASES))
                .filter(|it| self.are_in_one_project(it.file, owner.file))
                .collect(),
            None => vec![owner],
        }
    }

    /// Whether two scopes are of one type.
    pub fn is_same_type(&self, a: At, b: At) -> bool {
        a == b || (self.scope(a).partial && self.scope(b).partial && self.shelf_of(a) == self.shelf_of(b))
    }

    pub fn are_in_one_project(&self, a: FileId, b: FileId) -> bool {
        let project = |file| self.manifests().project_of(self.dialect(file), self.path(file));
        a == b || project(a) == project(b)
    }

    /// The scopes that offer a name to a file, less those that only their own file can know of.
    fn places(&self, asker: FileId, shelf: NameHash, name: NameHash) -> Vec<At> {
        let mut places: Vec<At> = self.offered_anywhere(shelf.with(self.key(asker)), name).collect();
        let own = places.clone();
        places.extend(self.offered_near(asker, shelf, name).filter(|it| !own.contains(it)));
        if !self.language(asker).modules.headers.is_empty()
            && !places.iter().any(|it| self.is_header(it.file))
        {
            let written =
                || places.iter().filter(|it| it.file == asker).flat_map(|it| self.bindings(*it, name));
            if written().next().is_none() || written().any(|it| !it.is_declaration) {
                places.retain(|it| it.file == asker);
            }
        }
        places
    }
}

impl<'a> Evaluator<'a> {
    /// A member of a namespace, as code in the scope `from` sees it.
    pub fn in_namespace(&mut self, from: At, shelf: NameHash, name: Name) -> Found {
        if name.word == NameHash::of(DEFAULT_EXPORT)
            && self.world.language(from.file).modules.style == ModuleStyle::Folders
        {
            return self.main_package(from.file, shelf);
        }
        let is_library = self.world.is_library(from.file);
        let places = if is_library { vec![from] } else { self.world.places(from.file, shelf, name.word) };
        let space =
            if name.space == Space::Field { self.names(from.file).variable_space() } else { name.space };
        let wanted = |this: &Self, at: At| {
            let bindings = this.world.bindings(at, name.word).iter();
            bindings.filter(move |it| it.space == space && it.is_shared()).map(move |it| (at, it))
        };
        let mut bindings: Vec<(At, &'a Binding)> = places.iter().flat_map(|&at| wanted(self, at)).collect();
        self.keep_main_part(from.file, &mut bindings);
        if places.len() >= MAX_PLACES && bindings.len() > 1 {
            // The others are not all in sight, so only the file's own is sure.
            bindings.retain(|(at, it)| at.file == from.file && !it.is_declaration);
            if bindings.is_empty() {
                return Found::default();
            }
        }
        // Under `#ifdef _WIN32`, a `close` stands in for the one that the usual build has from outside.
        let is_stand_in = !self.world.language(from.file).modules.headers.is_empty()
            && name.condition == Condition::USUAL
            && bindings.iter().all(|(_, it)| it.condition != Condition::USUAL);
        let found = self.among_rivals(from.file, bindings, name.condition, |_, _, found| found);
        if found.exists() && is_stand_in && !space.is_type() {
            return found.doubted();
        }
        if found.exists() || is_library {
            return found;
        }
        let may_be_namespace = name.space == Space::Type || !self.names(from.file).types_apart;
        match may_be_namespace && self.world.has_inner(shelf, name.word) {
            true => Value::Namespace(shelf.with(name.word)).into(),
            false => found,
        }
    }

    /// A folder may also hold a program that generates its code.
    fn main_package(&self, asker: FileId, folder: NameHash) -> Found {
        let program = self.world.language(asker).modules.program.as_deref().map(NameHash::of);
        let main = self
            .world
            .offered(folder, NameHash::of(DEFAULT_EXPORT))
            .find(|&at| self.world.scope(at).name != program);
        main.and_then(|at| self.world.shelf_of(at)).map_or(Value::Missing, Value::Namespace).into()
    }

    /// The extension methods of a name that code in a scope sees.
    pub fn extensions(&mut self, from: At, name: NameHash) -> Vec<Value> {
        let (mut shelves, mut globs) = (Vec::new(), Vec::new());
        for at in self.world.outwards(from).filter(|at| self.world.is_namespace(*at)) {
            shelves.extend(self.world.shelf_of(at));
            globs.extend(
                self.world.scope(at).globs.iter().map(|glob| (at, *glob)).chain(self.world.project_globs(at)),
            );
        }
        for (at, glob) in globs {
            if let Value::Namespace(shelf) = self.value(at.file, glob.module)
                && !shelves.contains(&shelf)
            {
                shelves.push(shelf);
            }
        }
        let name = Name::plain(name, Space::Extension);
        let found: Vec<Found> =
            shelves.into_iter().map(|shelf| self.in_namespace(At::top(from.file), shelf, name)).collect();
        found.iter().filter(|it| it.value.is_function()).flat_map(|it| it.value.parts()).cloned().collect()
    }
}
