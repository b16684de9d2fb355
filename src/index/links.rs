//! What each name in a file stands for. It is stored for each file, so that one file's part can be read alone.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::schema::shortened;
use crate::resolve::{FileId, Referent, Resolved, Target, World};
use crate::syntax::model::outline::Outline;
use crate::syntax::model::references::{Mentions, Role};
use crate::util::hash::NameHash;

#[derive(Serialize, Deserialize)]
pub struct Links {
    pub path: String,
    /// In file order. A name has two where it is a definition that overrides, or a variable that is called.
    pub links: Vec<Link>,
    /// The names of fields and variants, in file order. The target of each is its type.
    fields: Vec<Link>,
    /// The bytes of the names that stand for a variable, a module or the standard library.
    others: Vec<u32>,
    prose: Vec<Range<u32>>,
    names: Vec<Box<str>>,
    target_paths: Vec<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Link {
    pub byte: u32,
    pub line: u32,
    name: u32,
    pub role: Role,
    /// Indexes into `target_paths`, and into that file's outline.
    target: Option<(u32, u32)>,
    pub dispatch: Dispatch,
}

/// What else than its target a name may stand for when the code runs.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dispatch {
    Fixed,
    Override,
    /// Anything of that name.
    Open,
}

/// What a file's links are looked up by.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    Definition(&'a str, u32),
    /// Where it is a base, with another base after it.
    Mixin(&'a str, u32),
    /// Where it is written and [`Dispatch::Open`].
    Name(&'a str),
}

impl Key<'_> {
    pub fn number(self) -> u64 {
        shortened(match self {
            Self::Definition(path, index) => NameHash::of(path).with(index),
            Self::Mixin(path, index) => NameHash::of(path).with(index).with(0_u64),
            Self::Name(name) => NameHash::of(name),
        })
    }
}

impl Links {
    /// `resolved` has an entry for each of the file's mentions.
    pub(super) fn of(world: &World<'_>, file: FileId, mentions: Mentions, resolved: &[Resolved]) -> Self {
        let Mentions { all, names, mut prose } = mentions;
        let (mut links, mut fields, mut others) = (Vec::new(), Vec::new(), Vec::new());
        let (mut target_paths, mut path_indexes) = (Vec::new(), FxHashMap::default());
        for (mention, resolved) in all.iter().zip(resolved) {
            let mut link = |role: Role, target: Option<Target>, dispatch: Dispatch| {
                let target = target.map(|Target { file, definition }| {
                    let path = path_indexes.entry(file).or_insert_with(|| {
                        target_paths.push(world.source(file).path.to_owned());
                        target_paths.len() as u32 - 1
                    });
                    (*path, definition)
                });
                Link { byte: mention.byte, line: mention.line, name: mention.name, role, target, dispatch }
            };
            let (named, dispatch) = match resolved.referent {
                Referent::Definition(target) if resolved.is_of_super => (Some(target), Dispatch::Fixed),
                Referent::Definition(target) => (Some(target), Dispatch::Override),
                Referent::Promised(target) => (Some(target), Dispatch::Open),
                Referent::Unknown => (None, Dispatch::Open),
                Referent::Field(_) | Referent::Other => (None, Dispatch::Override),
            };
            let called = resolved.called.filter(|_| resolved.role == Role::Call);
            if called.is_some() {
                links.push(link(Role::Call, called, dispatch));
            }
            match (resolved.role, resolved.referent) {
                (role @ (Role::Override | Role::Declaration), _) => {
                    links.extend(named.map(|_| link(role, named, Dispatch::Fixed)));
                }
                (role, Referent::Field(owner)) => fields.push(link(role, Some(owner), dispatch)),
                (Role::Call, _) if named.is_some() && named != called => {
                    links.push(link(Role::Value, named, dispatch))
                }
                _ if called.is_some() => {}
                // That a type has a base matters, even if it is the library's.
                (role, Referent::Other) if role != Role::Base => others.push(mention.byte),
                (role, _) => links.push(link(role, named, dispatch)),
            }
        }
        prose.sort_by_key(|bytes| bytes.start);
        Self { path: world.source(file).path.to_owned(), links, fields, others, prose, names, target_paths }
    }

    pub(super) fn keys(&self, outline: &Outline) -> Vec<u64> {
        let uses = self.links.iter().filter(|link| link.role != Role::Definition);
        let mut keys = Vec::new();
        for link in uses {
            keys.extend(self.target(link).map(|(path, index)| Key::Definition(path, index).number()));
            keys.extend((link.dispatch == Dispatch::Open).then(|| Key::Name(self.name(link)).number()));
        }
        let bases: Vec<&Link> = self.links.iter().filter(|link| link.role == Role::Base).collect();
        for pair in bases
            .windows(2)
            .filter(|pair| outline.definition_at(pair[0].byte) == outline.definition_at(pair[1].byte))
        {
            keys.extend(self.target(pair[0]).map(|(path, index)| Key::Mixin(path, index).number()));
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// As it is written there.
    pub fn name(&self, link: &Link) -> &str {
        &self.names[link.name as usize]
    }

    /// A path, and an index into that file's outline.
    pub fn target(&self, link: &Link) -> Option<(&str, u32)> {
        link.target.map(|(path, index)| (self.target_paths[path as usize].as_str(), index))
    }

    /// The resolved calls, each with its target.
    pub fn calls(&self) -> impl Iterator<Item = (&Link, (&str, u32))> {
        let calls = self.links.iter().filter(|link| link.role == Role::Call);
        calls.filter_map(|link| Some((link, self.target(link)?)))
    }

    /// The links to any of these definitions.
    pub fn to(&self, targets: &[(&str, u32)]) -> impl Iterator<Item = &Link> + use<'_> {
        let own = |&(path, index): &(&str, u32)| {
            Some((self.target_paths.iter().position(|it| it == path)? as u32, index))
        };
        let targets: Vec<(u32, u32)> = targets.iter().filter_map(own).collect();
        self.links.iter().filter(move |link| link.target.is_some_and(|target| targets.contains(&target)))
    }

    /// The links with this name that may stand for anything of that name.
    pub fn open(&self, name: &str) -> impl Iterator<Item = &Link> + use<'_> {
        let name = self.names.iter().position(|it| **it == *name).map(|index| index as u32);
        self.links.iter().filter(move |link| Some(link.name) == name && link.dispatch == Dispatch::Open)
    }

    /// The links of the names that start in these bytes.
    pub fn within(&self, bytes: Range<u32>) -> &[Link] {
        let [start, end] =
            [bytes.start, bytes.end].map(|byte| self.links.partition_point(|link| link.byte < byte));
        &self.links[start..end.max(start)]
    }

    pub fn field(&self, byte: u32) -> Option<&Link> {
        self.fields.binary_search_by_key(&byte, |link| link.byte).ok().map(|found| &self.fields[found])
    }

    pub fn is_other(&self, byte: u32) -> bool {
        self.others.binary_search(&byte).is_ok()
    }

    pub fn is_prose(&self, byte: u32) -> bool {
        let after = self.prose.partition_point(|bytes| bytes.start <= byte);
        after.checked_sub(1).is_some_and(|last| self.prose[last].contains(&byte))
    }
}
