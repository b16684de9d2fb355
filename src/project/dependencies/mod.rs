//! Finds a name in the packages that a project has installed. Nothing is run or fetched, and a build pays nothing.
//!
//! - `packages/` knows where each language keeps its packages, and which file an import means there.
//! - `modules` parses a package's file when it is first needed, and keeps the result in the store.
//! - `follow` goes from a name through imports and re-exports to its definition.
//! - `by_name` searches a package where that leads nowhere.

mod by_name;
mod follow;
mod modules;
mod packages;
mod value;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use super::access::Barrier;
use super::file::{File, Keys, Package};
use super::index::Index;
use crate::index::links::Key;
use crate::lang::dialect::Dialect;
use crate::lang::file_type::Level;
use crate::lang::rules::ModuleStyle;
use crate::resolve::paths::folder_of;
use crate::syntax::model::mentions::{Meaning, Mention, Role};
use crate::syntax::model::outline::Region;
use crate::syntax::model::references::ExprId;
use crate::util::decode::Decoded;
use crate::util::hash::ContentHash;
use follow::{Follower, Found};
use modules::{Module, Modules};
use packages::{Packages, Wanted};
use value::{Part, Value};

/// Files that import one name mostly import the same thing, so this many are enough.
const MAX_IMPORTERS: usize = 12;
const MAX_RESULTS: usize = 6;
/// Code on a longer line is minified, and tells a reader nothing.
const MAX_LINE_BYTES: usize = 2_000;

/// Something in a dependency.
pub struct Installed {
    pub location: Location,
    /// `None` if the agent would have to ask before it reads the file.
    pub file: Option<Rc<File>>,
    /// The definitions in `file`, which are overloads. Without any, it is the whole file or some lines of it.
    pub regions: Vec<Region>,
    /// No export was found that leads to it. It has the name, and is in the right package.
    pub is_by_name: bool,
}

/// All that may be said of something in a file that the agent may not read without asking.
#[derive(Clone, PartialEq)]
pub struct Location {
    pub package: Option<Package>,
    pub path: String,
    pub lines: RangeInclusive<u32>,
    /// `None` for a whole module.
    pub name: Option<String>,
}

impl Index {
    /// Whether a file of the project imports this name from somewhere else. This needs no search.
    pub fn imports_from_outside(&self, name: &str) -> bool {
        !self.current.snapshot.links_with(Key::ForeignImport(name)).is_empty()
    }

    /// `name` has a dot between its parts. It starts with a package, or with a name that the project's code takes
    /// from one. Where several versions are installed, those of `folder` come first.
    pub fn in_dependencies(&self, name: &str, folder: &Path) -> Result<Vec<Installed>> {
        let parts: Vec<&str> = name.split('.').collect();
        if parts.iter().any(|part| part.is_empty() || part.contains(char::is_whitespace)) {
            return Ok(Vec::new());
        }
        let importers = self.importers(parts[0], folder)?;
        Ok(self.follow(|follower| {
            let found = through_importers(follower, &importers, &parts);
            if found.is_empty() { self.by_full_name(follower, &parts, folder) } else { found }
        }))
    }

    /// A member of the base class that one of the project's files names at a byte.
    pub fn inherited_from_dependency(&self, file: &File, byte: u32, member: &str) -> Result<Vec<Installed>> {
        let Some(module) = self.own_module(file)? else { return Ok(Vec::new()) };
        let mut at_byte = module.mentions.all.iter().filter(|it| it.byte == byte);
        let Some(base) = at_byte.find_map(expression_of) else { return Ok(Vec::new()) };
        Ok(self.follow(|follower| follower.mention(&module, base, &["", member])))
    }

    /// Runs a search. Where that ends in declarations, the code behind them is added.
    fn follow(&self, search: impl Fn(&Follower<'_>) -> Vec<Found>) -> Vec<Installed> {
        let modules = Modules::new(&self.stored, &self.access);
        let packages = Packages::new(self.root());
        let mut found = search(&Follower::new(&modules, &packages, Wanted::Declarations));
        if found.iter().any(|it| it.value.has_code_elsewhere()) {
            let follower = Follower::new(&modules, &packages, Wanted::Code);
            let beside = follower.behind_declarations(&found);
            found.extend(if beside.is_empty() { search(&follower) } else { beside });
        }
        if let Some(file) = modules.withheld.get().filter(|_| found.is_empty()) {
            // This has the answer say that something is withheld.
            self.admits(&self.stored.relative(file));
        }
        let mut all: Vec<Installed> = Vec::new();
        for installed in found.iter().filter_map(|it| self.installed(it, &modules, &packages)) {
            if all.len() < MAX_RESULTS && !all.iter().any(|known| known.location == installed.location) {
                all.push(installed);
            }
        }
        all
    }

    fn own_module(&self, file: &File) -> Result<Option<Rc<Module>>> {
        let Some(dialect) = Dialect::of(&file.path, &self.text(file)?.whole) else { return Ok(None) };
        let (references, mentions) = self.current.snapshot.names(&file.path)?;
        Ok(Some(Rc::new(Module::of_project(self.root().join(&file.path), dialect, references, mentions))))
    }

    /// The project's files that import a name, or else those that have it. One of each folder comes before the others.
    fn importers(&self, name: &str, folder: &Path) -> Result<Vec<Rc<Module>>> {
        let snapshot = &self.current.snapshot;
        let mut paths = Vec::new();
        for address in snapshot.links_with(Key::ForeignImport(name)) {
            paths.push(snapshot.links(address)?.path);
        }
        if paths.is_empty() {
            let search = self.search(&[name], |path| self.has_links(path))?;
            paths.extend(search.holders.into_iter().map(|it| it.file.path.clone()));
        }
        paths.sort();
        let mut folders = BTreeSet::new();
        let mut ranked: Vec<(bool, bool, &str)> = Vec::new();
        for path in &paths {
            ranked.push((
                !self.root().join(path).starts_with(folder),
                !folders.insert(folder_of(path)),
                path,
            ));
        }
        ranked.sort_unstable();
        let mut importers = Vec::new();
        for (.., path) in ranked.into_iter().take(MAX_IMPORTERS) {
            if let Some(file) = self.file(path)? {
                importers.extend(self.own_module(&file)?);
            }
        }
        Ok(importers)
    }

    /// Tries the working folder, and then each folder that has a manifest.
    fn by_full_name(&self, follower: &Follower<'_>, parts: &[&str], folder: &Path) -> Vec<Found> {
        let found = follower.full_name(folder, parts, None);
        if !found.is_empty() {
            return found;
        }
        let mut starts: Vec<(PathBuf, ModuleStyle)> = Vec::new();
        for path in &self.current.all {
            if let Some(style) = packages::style_of_manifest(path) {
                starts.push((self.root().join(folder_of(path)), style));
            }
        }
        starts.dedup();
        starts
            .iter()
            .flat_map(|(start, style)| follower.full_name(start, parts, Some(*style)))
            .take(MAX_RESULTS)
            .collect()
    }

    /// `None` for what is the project's own, or has no lines.
    fn installed(&self, found: &Found, modules: &Modules<'_>, packages: &Packages) -> Option<Installed> {
        let Value::In(module, part) = &found.value else { return None };
        let path = self.stored.relative(&module.path);
        if module.is_own || (self.is_indexed(&path) && packages.around(&module.path).is_none()) {
            return None;
        }
        let Decoded { text, form } = modules.text(&module.path)?;
        let outline = &module.outline;
        let mut regions = Vec::new();
        let (lines, name) = match *part {
            Part::Definition(index, _) => {
                let overloads =
                    outline.symbols().filter(|(_, it)| it.identity() == outline.definition(index).identity());
                let (indexes, definitions): (Vec<u32>, Vec<_>) = overloads.unzip();
                regions.extend(indexes.into_iter().map(Region::Definition));
                (
                    definitions.first()?.start_line..=definitions.last()?.end_line,
                    Some(outline.qualified_name(index)),
                )
            }
            Part::Statement(byte) => (statement_lines(&text, byte as usize), Some(found.name.clone())),
            Part::Scope(_) => (1..=text.lines().count().max(1) as u32, None),
        };
        let is_minified =
            text.lines().nth(*lines.start() as usize - 1).is_some_and(|line| line.len() > MAX_LINE_BYTES);
        if is_minified && !packages::npm::is_declarations(&module.path) {
            return None;
        }
        let package = packages.around(&module.path).map(|(package, _)| package);
        let location = Location { package: package.clone(), path: path.clone(), lines, name };
        let barrier = if module.path.starts_with(self.root()) {
            self.barrier(&path)
        } else {
            self.access.barrier_outside_project(&module.path)
        };
        if barrier.as_ref().is_some_and(|it| !Barrier::yields_to_approval(it))
            || ContentHash::of(&text) != module.hash
        {
            return None;
        }
        let open = || {
            let (level, hash) = (Level::Definitions, module.hash);
            let file = File {
                path: path.clone(),
                keys: Keys::of(outline),
                outline: outline.clone(),
                level,
                form,
                is_test: false,
                package,
                hash,
            };
            self.known_file(&path)
                .filter(|known| known.hash == hash && known.level >= level)
                .unwrap_or_else(|| self.remember(file, text))
        };
        Some(Installed {
            location,
            file: barrier.is_none().then(open),
            regions,
            is_by_name: found.is_by_name,
        })
    }
}

/// What the first part stands for where the project writes it, and then each further part.
fn through_importers(follower: &Follower<'_>, importers: &[Rc<Module>], parts: &[&str]) -> Vec<Found> {
    let mut found = Vec::new();
    for importer in importers {
        let mentions = &importer.mentions;
        let mut with_name: Vec<_> =
            mentions.all.iter().filter(|it| *mentions.names[it.name as usize] == *parts[0]).collect();
        with_name.sort_by_key(|it| it.role != Role::Import);
        let expressions = with_name.into_iter().filter_map(expression_of);
        let mut results = expressions.take(MAX_IMPORTERS).map(|it| follower.mention(importer, it, parts));
        found.extend(results.find(|it| !it.is_empty()).unwrap_or_default());
    }
    found
}

fn expression_of(mention: &Mention) -> Option<ExprId> {
    match mention.meaning {
        Meaning::Expression(expression) => Some(expression),
        Meaning::Definition(_) | Meaning::Local => None,
    }
}

/// A few lines up to a byte, for a name that is assigned where the outline has no definition.
fn statement_lines(text: &str, byte: usize) -> RangeInclusive<u32> {
    const LINES_ABOVE: u32 = 6;
    let last = text[..text.floor_char_boundary(byte)].matches('\n').count() as u32 + 1;
    last.saturating_sub(LINES_ABOVE).max(1)..=(last + 1).min(text.lines().count() as u32)
}
