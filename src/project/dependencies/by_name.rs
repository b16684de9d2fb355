//! Finds a definition by its name alone. Go and PHP need no more, and elsewhere a package may export a name in a way
//! that only running it would show.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::modules::{Module, Modules};
use super::packages::{Wanted, npm};
use super::value::Value;
use crate::lang::dialect::Dialect;
use crate::lang::{Kind, files};
use crate::util::text::whole_words;

const MAX_FILES_READ: usize = 5_000;
const MAX_FILES_PARSED: usize = 24;
/// What stands before a name where it is defined. The bracket ends a Go method's receiver.
const DEFINING_WORDS: [&str; 16] = [
    "def",
    "class",
    "function",
    "function*",
    "const",
    "let",
    "var",
    "interface",
    "type",
    "enum",
    "struct",
    "trait",
    "fn",
    "func",
    "macro_rules!",
    ")",
];

/// The definitions in one file whose whole name is `name`. It may be in a module that is written there.
pub fn defined_in(module: &Rc<Module>, name: &str) -> Vec<Value> {
    let outline = &module.outline;
    let is_it = |index: u32| {
        let parts = name.split('.').count();
        let rest = outline.outwards(index).nth(parts).map(|outer| outline.definition(outer).kind);
        outline.is_named(index, name) && (outline.qualified_name(index) == name || rest == Some(Kind::Module))
    };
    let first = outline.symbols().map(|(index, _)| index).find(|index| is_it(*index));
    Vec::from_iter(first.map(|index| Value::definition(module, index)))
}

/// The definitions of a name in some files. Only those that have the word are parsed.
pub fn in_files(modules: &Modules<'_>, files: Vec<PathBuf>, name: &str) -> Vec<Value> {
    likeliest(modules, files, name)
        .filter_map(|file| modules.load(&file))
        .flat_map(|it| defined_in(&it, name))
        .collect()
}

/// The first definition of a name in a package. Files near `start`, and in its language, come first.
pub fn in_folder(
    modules: &Modules<'_>,
    folder: &Path,
    start: &Module,
    name: &str,
    wanted: Wanted,
) -> Vec<Value> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false).sort_by_file_name(Ord::cmp).filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(files::is_test(&name) || files::is_peripheral(&name) || name == "node_modules")
    });
    let is_alike = |file: &PathBuf| {
        let language = Dialect::of(&file.to_string_lossy(), "").map(Dialect::language_name);
        let declares = wanted == Wanted::Declarations && npm::is_declarations(&start.path);
        language == Some(start.dialect.language_name()) && npm::is_declarations(file) == declares
    };
    let mut files: Vec<PathBuf> =
        walk.build().flatten().map(ignore::DirEntry::into_path).filter(is_alike).collect();
    let shared =
        |file: &Path| file.components().zip(start.path.components()).take_while(|(a, b)| a == b).count();
    files.sort_by_key(|file| {
        (
            npm::is_for_production(file),
            std::cmp::Reverse(shared(file)),
            file.extension() != start.path.extension(),
        )
    });
    files.truncate(MAX_FILES_READ);
    let mut found = likeliest(modules, files, name)
        .filter_map(|file| modules.load(&file))
        .map(|it| defined_in(&it, name));
    found.find(|values| !values.is_empty()).unwrap_or_default()
}

/// The files that have every part of a name. Those that seem to define it come first.
fn likeliest(
    modules: &Modules<'_>,
    files: Vec<PathBuf>,
    name: &str,
) -> impl Iterator<Item = PathBuf> + use<> {
    let own_name = name.rsplit('.').next().unwrap_or(name);
    let mut ranked = Vec::new();
    for file in files {
        let Some(text) = modules.text(&file).map(|it| it.text) else { continue };
        let defines = |at: usize| {
            let before = text[..at].trim_end_matches([' ', '\t']);
            before.ends_with('\n') || DEFINING_WORDS.iter().any(|word| before.ends_with(word))
        };
        if name.split('.').all(|part| whole_words(&text, part).next().is_some()) {
            ranked.push((!whole_words(&text, own_name).any(defines), file));
        }
    }
    ranked.sort_by_key(|(is_unlikely, _)| *is_unlikely);
    ranked.into_iter().take(MAX_FILES_PARSED).map(|(_, file)| file)
}
