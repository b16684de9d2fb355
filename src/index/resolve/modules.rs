//! An import's specifier to a file, in each of the styles that a language may have.

use rustc_hash::FxHashMap;

use super::Unit;
use super::packages::{Packages, folder_of, join};
use super::value::{At, FileId, Value};
use crate::syntax::language::ModuleStyle;
use crate::syntax::references::{Expr, ScopeKind};
use crate::text::{Word, file_name};

const MAX_MODULE_DEPTH: usize = 64;

#[derive(Clone)]
enum Child<'a> {
    File(FileId),
    Folder(&'a str),
}

pub struct Modules<'a> {
    units: &'a [Unit],
    files: FxHashMap<&'a str, FileId>,
    packages: Packages,
    /// For dotted names: what each folder holds, and the folders that a first part may be found in.
    children: FxHashMap<(&'a str, Word), Child<'a>>,
    roots: FxHashMap<Word, Vec<&'a str>>,
    /// The project's own folder, for when it is itself a package.
    root_name: Word,
    /// For declared modules: where each file is declared.
    parents: FxHashMap<FileId, At>,
}

fn stem(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or_default()
}

impl<'a> Modules<'a> {
    pub fn of(units: &'a [Unit], manifests: &[(String, String)], root_name: &str) -> Self {
        let mut modules = Self {
            units,
            files: units.iter().map(|unit| unit.path.as_str()).zip(0..).collect(),
            packages: Packages::of(manifests),
            children: FxHashMap::default(),
            roots: FxHashMap::default(),
            root_name: Word::of(root_name),
            parents: FxHashMap::default(),
        };
        let in_style = |style| (0..).zip(units).filter(move |(_, unit)| unit.language.modules.style == style);
        for (file, unit) in in_style(ModuleStyle::Dotted) {
            modules.add_dotted(file, unit);
        }
        for (_, unit) in
            in_style(ModuleStyle::Dotted).filter(|(_, unit)| stem(&unit.path) == unit.language.modules.index)
        {
            let package = folder_of(&unit.path);
            if !modules.is_package(folder_of(package), unit) {
                modules.roots.entry(Word::of(file_name(package))).or_default().push(folder_of(package));
            }
        }
        for (file, unit) in in_style(ModuleStyle::Declared) {
            for expression in &unit.references.expressions {
                if let Expr::Submodule { name, is_path, scope } = expression
                    && let Some(child) = modules.declared(At { file, scope: *scope }, name, *is_path)
                {
                    modules.parents.entry(child).or_insert(At { file, scope: *scope });
                }
            }
        }
        modules
    }

    /// Units come sorted, so a source file is met before its stub, and a module before a folder of its name.
    fn add_dotted(&mut self, file: FileId, unit: &'a Unit) {
        let folder = folder_of(&unit.path);
        self.children.entry((folder, Word::of(stem(&unit.path)))).or_insert(Child::File(file));
        for inner in
            std::iter::successors(Some(folder), |it| Some(folder_of(it))).take_while(|it| !it.is_empty())
        {
            self.children
                .entry((folder_of(inner), Word::of(file_name(inner))))
                .or_insert(Child::Folder(inner));
        }
    }

    fn is_package(&self, folder: &str, unit: &Unit) -> bool {
        self.children.contains_key(&(folder, Word::of(&unit.language.modules.index)))
    }

    fn folder_value(&self, folder: &str) -> Value {
        let indexes = crate::syntax::language::all()
            .iter()
            .filter(|language| language.modules.style == ModuleStyle::Dotted);
        match indexes
            .filter_map(|language| self.children.get(&(folder, Word::of(&language.modules.index))))
            .next()
        {
            Some(Child::File(file)) => Value::Module(At::top(*file)),
            _ => Value::Folder(folder.into()),
        }
    }

    pub fn in_folder(&self, folder: &str, name: Word) -> Option<Value> {
        Some(match self.children.get(&(folder, name))? {
            Child::File(file) => Value::Module(At::top(*file)),
            Child::Folder(inner) => self.folder_value(inner),
        })
    }

    /// A submodule of the package that this file stands for.
    pub fn inside(&self, file: FileId, name: Word) -> Option<Value> {
        let unit = self.units.get(file as usize)?;
        let is_package = unit.language.modules.style == ModuleStyle::Dotted
            && stem(&unit.path) == unit.language.modules.index;
        self.in_folder(folder_of(&unit.path), name).filter(|_| is_package)
    }

    /// The root of the workspace crate with this name.
    pub fn package(&self, name: Word) -> Option<FileId> {
        self.files.get(self.packages.crates.get(&name)?.as_str()).copied()
    }

    pub fn resolve(&self, from: At, specifier: &str) -> Value {
        let Some(unit) = self.units.get(from.file as usize) else { return Value::Foreign };
        match unit.language.modules.style {
            ModuleStyle::Dotted => self.dotted(unit, specifier),
            ModuleStyle::Declared => self.relative_module(from, specifier).map(Value::Module),
            ModuleStyle::Paths => self.by_path(unit, specifier).map(|file| Value::Module(At::top(file))),
        }
        .unwrap_or(
            if specifier.starts_with('.') || unit.language.modules.style == ModuleStyle::Declared {
                Value::Unknown
            } else {
                Value::Foreign
            },
        )
    }

    fn dotted(&self, unit: &Unit, specifier: &str) -> Option<Value> {
        let upwards = || {
            std::iter::successors(Some(folder_of(&unit.path)), |it| (!it.is_empty()).then(|| folder_of(it)))
        };
        let dotted = specifier.trim_start_matches('.');
        let mut parts = dotted.split('.').map(str::trim).filter(|part| !part.is_empty()).map(Word::of);
        let start = match specifier.len() - dotted.len() {
            0 => {
                let first = parts.next()?;
                // The folders that a script or a test run would have on its path, then other source roots.
                let own = upwards().filter(|folder| !self.is_package(folder, unit)).chain(["src"]);
                let shared = |root: &&str| {
                    root.split('/').zip(unit.path.split('/')).take_while(|(a, b)| a == b).count()
                };
                let other =
                    self.roots.get(&first).and_then(|roots| roots.iter().copied().rev().max_by_key(shared));
                let found: Vec<Value> =
                    own.chain(other).filter_map(|root| self.in_folder(root, first)).collect();
                let itself =
                    (first == self.root_name && self.is_package("", unit)).then(|| self.folder_value(""));
                found
                    .iter()
                    .find(|it| matches!(it, Value::Module(_)))
                    .or(found.first())
                    .cloned()
                    .or(itself)?
            }
            dots => self.folder_value(upwards().nth(dots - 1)?),
        };
        parts.try_fold(start, |package, part| match package {
            Value::Module(module) => self.inside(module.file, part),
            Value::Folder(folder) => self.in_folder(&folder, part),
            _ => None,
        })
    }

    /// The modules around a scope, innermost first.
    pub fn outwards(&self, from: At) -> impl Iterator<Item = At> {
        let scope = |at: &At| &self.units[at.file as usize].references.scopes[at.scope as usize];
        let outer = move |at: &At| {
            scope(at).parent.map(|scope| At { scope, ..*at }).or(self.parents.get(&at.file).copied())
        };
        std::iter::successors(Some(from), outer)
            .take(MAX_MODULE_DEPTH)
            .filter(move |at| scope(at).kind == ScopeKind::Module)
    }

    fn relative_module(&self, from: At, word: &str) -> Option<At> {
        let modules = &self.units[from.file as usize].language.modules;
        match Some(word) {
            word if word == modules.top.as_deref() => self.outwards(from).last(),
            word if word == modules.parent.as_deref() => self.outwards(from).nth(1),
            _ => self.outwards(from).next(),
        }
    }

    /// The file of a module that is declared here without a body.
    pub fn declared(&self, from: At, name: &str, is_path: bool) -> Option<FileId> {
        let unit = self.units.get(from.file as usize)?;
        let scopes =
            std::iter::successors(Some(from.scope), |&scope| unit.references.scopes[scope as usize].parent);
        let mut inline: Vec<&str> = scopes
            .filter_map(|scope| unit.references.scopes[scope as usize].module_name.as_deref())
            .collect();
        inline.reverse();
        let (folder, inline) = (folder_of(&unit.path), inline.join("/"));
        let (index, extension) = (&unit.language.modules.index, unit.path.rsplit('.').next()?);
        let name = name.trim_start_matches("r#");
        let names = if is_path {
            vec![name.to_owned()]
        } else {
            vec![format!("{name}.{extension}"), format!("{name}/{index}.{extension}")]
        };
        // A crate's root and an index file have their modules beside them, and other files in a folder.
        let folders = [join(folder, stem(&unit.path)), folder.to_owned()];
        let folders = &folders[usize::from(is_path && inline.is_empty())..];
        let mut paths =
            folders.iter().flat_map(|folder| names.iter().map(|name| join(&join(folder, &inline), name)));
        paths.find_map(|path| self.files.get(path.as_str()).copied().filter(|file| *file != from.file))
    }

    fn by_path(&self, unit: &Unit, specifier: &str) -> Option<FileId> {
        let folder = folder_of(&unit.path);
        let paths = if specifier.starts_with('.') {
            vec![join(folder, specifier)]
        } else {
            self.packages.paths(folder, specifier)
        };
        let extensions: Vec<&String> =
            unit.language.grammars.iter().flat_map(|grammar| &grammar.extensions).collect();
        paths.iter().find_map(|path| {
            // A specifier names the compiled file, whose source has another extension.
            let bare = path
                .rsplit_once('.')
                .filter(|(_, end)| extensions.iter().any(|known| known == end))
                .map_or(path.as_str(), |(bare, _)| bare);
            let index = join(path, &unit.language.modules.index);
            let stems = [bare.to_owned(), format!("{bare}.d"), format!("{index}.d")];
            let candidates = [&stems[0], &index, &stems[1], &stems[2]]
                .into_iter()
                .flat_map(|stem| extensions.iter().map(move |end| format!("{stem}.{end}")));
            std::iter::once(path.clone())
                .chain(candidates)
                .find_map(|path| self.files.get(path.as_str()).copied())
        })
    }
}
