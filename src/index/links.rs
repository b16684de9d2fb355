//! What each name in a file stands for. It is stored for each file, so that one file's part can be read alone.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::schema::shortened;
use crate::resolve::{Database, DefId, FileId, Owner, Referent, ResolvedMention};
use crate::syntax::model::mentions::{Mentions, Role};
use crate::syntax::model::outline::{DefinitionKey, Outline};
use crate::util::hash::{NameHash, PathHash};

#[derive(Default, Serialize, Deserialize)]
pub struct Links {
    pub path: String,
    /// In file order. A name has two where it is a definition that overrides, or a variable that is called.
    pub links: Vec<Link>,
    /// The names of fields and variants, in file order. The target of each is its type.
    fields: Vec<Link>,
    /// The bytes of the names that stand for a variable, a module or the standard library.
    others: Vec<u32>,
    /// The indexes in `names` of those that the file imports from outside the project, as far as is known.
    foreign_imports: Vec<u32>,
    /// The names that were sought in a module or a type of the project, which lacks them.
    misses: Vec<Miss>,
    prose: Vec<Range<u32>>,
    names: Vec<Box<str>>,
    /// Each once.
    targets: Vec<LinkTarget>,
    target_paths: Vec<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Link {
    pub byte: u32,
    pub line: u32,
    name: u32,
    pub role: Role,
    /// An index into `targets`.
    target: Option<u32>,
    pub dispatch: Dispatch,
}

/// A definition, by its file's path and its key there.
pub type Target<'a> = (&'a str, DefinitionKey);

#[derive(Serialize, Deserialize)]
struct LinkTarget {
    /// An index into `target_paths`.
    path: u32,
    definition: DefinitionKey,
}

#[derive(Serialize, Deserialize)]
pub struct Miss {
    byte: u32,
    pub path: String,
    /// `None` for the file itself.
    pub definition: Option<DefinitionKey>,
}

/// What else than its target a name may stand for when the code runs.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dispatch {
    /// Nothing else, as in `super.save()`.
    Fixed,
    /// An override of the target.
    Override,
    /// Anything of that name.
    Open,
}

impl Dispatch {
    fn of(resolved: &ResolvedMention) -> Self {
        match resolved.referent {
            Referent::Definition(_) if resolved.is_of_super => Self::Fixed,
            Referent::Definition(_) | Referent::Field(_) | Referent::Other => Self::Override,
            Referent::Likely(_) | Referent::Unknown => Self::Open,
        }
    }
}

/// What a file's links are looked up by.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    /// The file uses this definition.
    Definition(Target<'a>),
    /// The file has this definition as a base, with another base after it.
    Mixin(Target<'a>),
    /// The file has this name with [`Dispatch::Open`].
    Name(&'a str),
    /// The file imports this name, and not from a file of the project.
    ForeignImport(&'a str),
}

impl Key<'_> {
    /// The term that stands for the key in the index.
    pub fn number(self) -> u64 {
        match self {
            Self::Definition((path, key)) => shortened(PathHash::of(path).with(key)),
            Self::Mixin((path, key)) => shortened(PathHash::of(path).with(key).with(0_u64)),
            Self::Name(name) => shortened(NameHash::of(name)),
            Self::ForeignImport(name) => shortened(NameHash::of(name).with(0_u64)),
        }
    }
}

/// A file's targets and their paths, as they are collected.
#[derive(Default)]
struct Targets {
    all: Vec<LinkTarget>,
    paths: Vec<String>,
    indexes: FxHashMap<DefId, u32>,
    path_indexes: FxHashMap<FileId, u32>,
}

impl Targets {
    fn index_of(&mut self, db: &Database<'_>, target: DefId) -> u32 {
        *self.indexes.entry(target).or_insert_with(|| {
            let path = *self.path_indexes.entry(target.file).or_insert_with(|| {
                self.paths.push(db.source(target.file).path.to_owned());
                self.paths.len() as u32 - 1
            });
            self.all.push(LinkTarget { path, definition: db.label(target).key });
            self.all.len() as u32 - 1
        })
    }
}

impl Links {
    /// `resolved` has an entry for each of the file's mentions.
    pub(super) fn of(
        db: &Database<'_>,
        file: FileId,
        mentions: Mentions,
        resolved: &[ResolvedMention],
    ) -> Self {
        let Mentions { all, names, mut prose } = mentions;
        prose.sort_by_key(|bytes| bytes.start);
        let mut links = Vec::new();
        let mut fields = Vec::new();
        let mut others = Vec::new();
        let mut foreign_imports = Vec::new();
        let mut misses = Vec::new();
        let mut targets = Targets::default();
        for (mention, resolved) in all.iter().zip(resolved) {
            let mut link = |role: Role, target: Option<DefId>, dispatch: Dispatch| Link {
                byte: mention.byte,
                line: mention.line,
                name: mention.name,
                role,
                target: target.map(|target| targets.index_of(db, target)),
                dispatch,
            };
            let role = resolved.role;
            let dispatch = Dispatch::of(resolved);
            let named = match resolved.referent {
                Referent::Definition(target) | Referent::Likely(target) => Some(target),
                _ => None,
            };
            if role == Role::Import && named.is_none() {
                foreign_imports.push(mention.name);
            }
            if let Some(Owner { file, definition }) = resolved.missed_in
                && role != Role::Override
            {
                let definition = definition.map(|definition| db.label(DefId { file, definition }).key);
                misses.push(Miss { byte: mention.byte, path: db.source(file).path.to_owned(), definition });
            }
            let called = if role == Role::Call { resolved.called } else { None };
            if called.is_some() {
                links.push(link(Role::Call, called, dispatch));
            }
            if matches!(role, Role::Override | Role::Declaration) {
                if named.is_some() {
                    links.push(link(role, named, Dispatch::Fixed));
                }
            } else if let Referent::Field(owner) = resolved.referent {
                fields.push(link(role, Some(owner), dispatch));
            } else if role == Role::Call && named.is_some() && named != called {
                // After `run = helper`, `run()` calls `helper` and also uses the variable `run`.
                links.push(link(Role::Value, named, dispatch));
            } else if called.is_some() {
                // The call's link says it all.
            } else if resolved.referent == Referent::Other && role != Role::Base {
                // A base keeps its link even if it is the library's, as it matters that a type has one.
                others.push(mention.byte);
            } else {
                links.push(link(role, named, dispatch));
            }
        }
        let path = db.source(file).path.to_owned();
        Self {
            path,
            links,
            fields,
            others,
            foreign_imports,
            misses,
            prose,
            names,
            targets: targets.all,
            target_paths: targets.paths,
        }
    }

    /// The numbers of all the [`Key`]s that these links are found by.
    pub(super) fn keys(&self, outline: &Outline) -> Vec<u64> {
        let mut keys = Vec::new();
        for link in self.links.iter().filter(|link| link.role != Role::Definition) {
            if let Some(target) = self.target(link) {
                keys.push(Key::Definition(target).number());
            }
            if link.dispatch == Dispatch::Open {
                keys.push(Key::Name(self.name(link)).number());
            }
        }
        keys.extend(
            self.foreign_imports.iter().map(|&name| Key::ForeignImport(&self.names[name as usize]).number()),
        );
        let bases: Vec<&Link> = self.links.iter().filter(|link| link.role == Role::Base).collect();
        for [base, next] in bases.array_windows() {
            if outline.definition_at(base.byte) == outline.definition_at(next.byte)
                && let Some(target) = self.target(base)
            {
                keys.push(Key::Mixin(target).number());
            }
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// The name as it is written at the link.
    pub fn name(&self, link: &Link) -> &str {
        &self.names[link.name as usize]
    }

    /// The definition that a link leads to.
    pub fn target(&self, link: &Link) -> Option<Target<'_>> {
        Some(self.with_path(&self.targets[link.target? as usize]))
    }

    fn with_path(&self, target: &LinkTarget) -> Target<'_> {
        (&self.target_paths[target.path as usize], target.definition)
    }

    /// The resolved calls, each with its target.
    pub fn calls(&self) -> impl Iterator<Item = (&Link, Target<'_>)> {
        let calls = self.links.iter().filter(|link| link.role == Role::Call);
        calls.filter_map(|link| Some((link, self.target(link)?)))
    }

    /// The links to any of these definitions.
    pub fn to(&self, wanted: &FxHashSet<Target<'_>>) -> impl Iterator<Item = &Link> + use<'_> {
        let is_wanted: Vec<bool> =
            self.targets.iter().map(|it| wanted.contains(&self.with_path(it))).collect();
        self.links.iter().filter(move |link| link.target.is_some_and(|target| is_wanted[target as usize]))
    }

    /// The links with this name that may stand for anything of that name.
    pub fn open(&self, name: &str) -> impl Iterator<Item = &Link> + use<'_> {
        let name = self.names.iter().position(|it| **it == *name).map(|index| index as u32);
        self.links.iter().filter(move |link| Some(link.name) == name && link.dispatch == Dispatch::Open)
    }

    /// The links of the names that start in these bytes.
    pub fn within(&self, bytes: Range<u32>) -> &[Link] {
        let start = self.links.partition_point(|link| link.byte < bytes.start);
        let end = self.links.partition_point(|link| link.byte < bytes.end);
        &self.links[start..end.max(start)]
    }

    /// The link of the field or variant whose name starts at a byte.
    pub fn field(&self, byte: u32) -> Option<&Link> {
        self.fields.binary_search_by_key(&byte, |link| link.byte).ok().map(|found| &self.fields[found])
    }

    /// Where the name that starts at a byte was sought in vain.
    pub fn miss(&self, byte: u32) -> Option<&Miss> {
        self.misses.iter().find(|miss| miss.byte == byte)
    }

    /// Whether any name starts at a byte.
    pub fn has_name_at(&self, byte: u32) -> bool {
        !self.within(byte..byte + 1).is_empty() || self.field(byte).is_some() || self.is_other(byte)
    }

    /// Whether the name at a byte stands for a variable, a module or the standard library.
    pub fn is_other(&self, byte: u32) -> bool {
        self.others.binary_search(&byte).is_ok()
    }

    /// Whether a byte is in a comment, or in a string that is no name.
    pub fn is_prose(&self, byte: u32) -> bool {
        let after = self.prose.partition_point(|bytes| bytes.start <= byte);
        after.checked_sub(1).is_some_and(|last| self.prose[last].contains(&byte))
    }
}
