//! From a name as a user or an agent writes it, to the definitions that it means.

mod frames;
mod miss;
mod paths;
mod sections;
mod selector;

use std::ops::RangeInclusive;
use std::rc::Rc;

use anyhow::{Result, bail, ensure};
use rustc_hash::FxHashSet;

use super::code::Code;
use super::relations::MAX_BASES;
use super::symbol::{OverloadSet, Symbol};
use super::{conventions, outline};
use crate::lang::dialect::Dialect;
use crate::lang::file_type::{FileType, Level};
use crate::project::File;
use crate::syntax::model::mentions::Role;
use crate::syntax::model::outline::{Kind, Region};
use crate::util::groups::grouped;
pub use frames::{Frame, frames};
pub use paths::AtPath;
pub use selector::{Selector, last_part};

impl Code {
    /// Code comes before tests, and a function inside another comes after those that are not.
    pub(super) fn lookup(&self, selector: &Selector<'_>) -> Result<Vec<OverloadSet>> {
        let mut found = Vec::new();
        if let Some(path) = selector.path
            && let Some(line) = selector.first_line()
        {
            found = self.by_line(path, line)?;
        } else {
            for name in selector.spellings() {
                found.extend(self.by_name(selector.path, &name)?);
            }
        }
        // The type may inherit the member.
        if found.is_empty()
            && let Some((owner, member)) = selector.name.rsplit_once('.')
        {
            for owner in self.by_name(selector.path, owner)? {
                found.extend(self.member(&owner, member)?);
            }
        }
        found.sort_by_cached_key(|it| {
            (it.is_test(), it.is_beside_code(), it.is_local(), it.path().to_owned(), it.region)
        });
        found.dedup();
        drop_repetitions(&mut found);

        let scope_and_name =
            |it: &Symbol| (it.path().to_owned(), it.definition().map(|own| own.parent), it.qualified_name());
        Ok(grouped(found, scope_and_name).into_iter().map(|(_, symbols)| OverloadSet(symbols)).collect())
    }

    /// For a file whose definitions are not in the index: a document, a settings file or a dependency's.
    pub(super) fn lookup_in(&self, file: &Rc<File>, selector: &Selector<'_>) -> Vec<OverloadSet> {
        if file.level == Level::Sections {
            return sections::named(file, &selector.name);
        }
        let outline = &file.outline;
        let found: Vec<u32> = match selector.first_line() {
            Some(line) => Vec::from_iter(outline.enclosing(line)),
            None => outline
                .symbols()
                .map(|(index, _)| index)
                .filter(|index| outline.is_named(*index, &selector.name))
                .collect(),
        };
        let overloads = grouped(found, |index| outline.definition(*index).identity()).into_iter();
        overloads
            .map(|(_, all)| OverloadSet(all.into_iter().map(|index| Symbol::defined(file, index)).collect()))
            .collect()
    }

    /// In each file that the path may mean, the innermost definition around the line, or else the innermost block.
    fn by_line(&self, path: &str, line: u32) -> Result<Vec<Symbol>> {
        let mut found = Vec::new();
        for file in self.files_matching(path)? {
            if let Some(index) = file.outline.enclosing(line) {
                found.push(Symbol::defined(&file, index));
            } else if let Some(index) = file.outline.blocks.iter().rposition(|it| it.lines.contains(&line)) {
                found.push(Symbol { file, region: Region::Block(index as u32) });
            }
        }
        Ok(found)
    }

    /// The definitions whose qualified name ends with `name`.
    pub(super) fn by_name(&self, path: Option<&str>, name: &str) -> Result<Vec<Symbol>> {
        let paths = path.map(|path| self.paths_matching(path));
        let mut addresses = self.index.passages_named(last_part(name));
        if name.contains('.') {
            // A definition's own name may have a dot in it.
            addresses.extend(self.index.passages_named(name));
        }
        let mut found = Vec::new();
        for address in addresses {
            if let Some((file, index)) = self.index.definition_named(address, name, paths.as_deref())? {
                found.push(Symbol::defined(&file, index));
            }
        }
        // Within one file an exact name wins. Otherwise `path:save` could never mean the function alone, where a
        // class in that file has a method `save`.
        let is_one_file = paths.is_some_and(|paths| paths.len() == 1);
        if is_one_file && found.iter().any(|it| it.qualified_name() == name) {
            found.retain(|it| it.qualified_name() == name);
        }
        match name.split_once('.') {
            Some((module, rest)) if found.is_empty() && path.is_none() => self.in_module(module, rest),
            _ => Ok(found),
        }
    }

    /// For a name such as `json.loads`, whose first part is a folder, a file or a namespace.
    fn in_module(&self, module: &str, name: &str) -> Result<Vec<Symbol>> {
        let mut found = self.by_name(None, name)?;
        found.retain(|it| {
            conventions::is_module_of(module, it.path())
                || it.file.outline.namespaces.iter().any(|namespace| namespace == module)
        });
        Ok(found)
    }

    /// A type's own member of this name, or else the one that it inherits.
    pub(super) fn member(&self, owner: &Symbol, name: &str) -> Result<Vec<Symbol>> {
        let mut types = vec![owner.clone()];
        for next in 0..MAX_BASES {
            let Some(class) = types.get(next).cloned() else { break };
            let mut found = class.children();
            found.retain(|it| it.own_name() == Some(name));
            if found.is_empty() && class.is_kind(Kind::is_type) {
                found = self.member_written_outside(&class, name)?;
            }
            if !found.is_empty() {
                return Ok(found);
            }
            types.extend(self.targets(&class, Role::Base)?);
        }
        Ok(Vec::new())
    }

    fn member_written_outside(&self, class: &Symbol, name: &str) -> Result<Vec<Symbol>> {
        let mut found = Vec::new();
        for member in self.by_name(None, &format!("{}.{name}", class.qualified_name()))? {
            if member.written_for().is_some() && self.owner(&member)?.as_ref() == Some(class) {
                found.push(member);
            }
        }
        Ok(found)
    }
}

/// Drops each prototype whose definition was found too, and constructors that were found by their class's name.
fn drop_repetitions(found: &mut Vec<Symbol>) {
    let defined: FxHashSet<String> =
        found.iter().filter(|it| !it.is_declaration()).map(Symbol::qualified_name).collect();
    found.retain(|it| !(it.is_declaration() && defined.contains(&it.qualified_name())));
    if found.iter().any(|it| it.is_kind(Kind::is_type)) {
        found.retain(|it| !it.is_constructor());
    }
}

/// The lines of each definition with this name in a saved text. If its path is not known, each language is tried.
pub fn definitions_in_text(text: &str, path: Option<&str>, name: &str) -> Result<Vec<RangeInclusive<u32>>> {
    let types: Vec<FileType> = match path {
        Some(path) => FileType::of(path, text).into_iter().collect(),
        None => Dialect::all().map(FileType::Code).collect(),
    };
    ensure!(!types.is_empty(), "--symbol needs source in a language that press knows. Use --lines");
    let spellings = Selector::parse(name).spellings();
    for file_type in types {
        let outline = match outline::parse(file_type, path.unwrap_or_default(), text) {
            Ok(outline) => outline,
            Err(why) if path.is_some() => bail!("the text cannot be parsed ({why}). Use --lines"),
            Err(_) => continue,
        };
        let mut found = Vec::new();
        for (index, definition) in outline.symbols() {
            if definition.name == name || spellings.iter().any(|name| outline.is_named(index, name)) {
                found.push(definition.lines());
            }
        }
        if !found.is_empty() {
            return Ok(found);
        }
    }
    bail!("the text has no definition named {name}")
}
